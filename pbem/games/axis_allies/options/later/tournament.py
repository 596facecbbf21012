"""One option stands for what tournaments of Revised or Anniversary usually set (ED-19.1, ED-19.2)."""

from pbem.games.axis_allies.model.rule import Rule

_BOTH = ("bids", "bid-limits")
_SETS = {
    "revised": (*_BOTH, "no-research", "victory-cities=9", "raid-cap-per-turn", "free-aa-losses", "low-luck"),
    "anniversary": (*_BOTH, "national-objectives", "victory-cities=13"),
}

rule = Rule(
    "tournament",
    "The options that this edition's tournaments usually have are on, unless set otherwise",
    editions=frozenset(_SETS),
    sets=_SETS,
)
