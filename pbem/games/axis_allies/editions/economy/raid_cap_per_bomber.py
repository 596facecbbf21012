"""One bomber or rocket takes at most the territory's value in IPCs (ED-13.1, ED-13.5)."""

from pbem.games.axis_allies.combat.raids import BOMBER_DAMAGE
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule

rule = Rule(
    "raid-cap-per-bomber",
    "One bomber or rocket takes at most the territory's value",
    amends={"SE-13.2": "ED-13.1"},
    explains={"ED-13.1": "A raid takes cash, and each bomber takes at most the territory's value."},
)


@rule.on(BOMBER_DAMAGE)
def at_most_the_value(damage: int, position: Position, territory: str) -> int:
    return min(damage, position.book.land[territory].value)
