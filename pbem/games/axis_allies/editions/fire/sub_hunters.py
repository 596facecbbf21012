"""A destroyer takes the first strike from every enemy submarine, for as long as it is afloat (ED-11.2)."""

from collections.abc import Iterator
from dataclasses import replace

from pbem.games.axis_allies.combat.plan import FIRE_PLAN, OTHER_SIDE, Condition, FirePhase, FirePlan, Volley
from pbem.games.axis_allies.model.position import CITES, Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.protocol import Event

rule = Rule(
    "sub-hunters",
    "Submarines that face a destroyer have no first strike",
    amends={"SE-10.5": "", "SE-10.6": ""},  # `cite` says which of these two holds
    explains={
        "ED-11.1": "Both sides' submarines strike first, together. What they sink does not fire back.",
        "ED-11.2": "A side that has a destroyer suffers no first strike: all that is hit fires back.",
    },
)


@rule.on(FIRE_PLAN)
def foil_first_strikes(plan: FirePlan, position: Position) -> FirePlan:
    def split(volley: Volley) -> Iterator[Volley]:
        enemy = OTHER_SIDE[volley.side]
        striking = volley.first_strike and volley.step > FirePhase.SUPPORT
        if striking and (hunters := plan.hunters(position, enemy)):
            yield replace(volley, only_if=(Condition(enemy, hunters, present=False),))
            yield replace(volley, only_if=(Condition(enemy, hunters, present=True),), first_strike=False)
        else:
            yield volley

    return replace(plan, volleys=tuple(part for volley in plan.volleys for part in split(volley)))


@rule.on(CITES)
def cite(position: Position, event: Event) -> Iterator[str]:
    if event.kind == "battle":
        sides = [position.stats_in(event.data[side]) for side in ("attackers", "defenders")]
        for own, enemy in (sides, sides[::-1]):
            if any(stats.first_strike for stats in own):
                yield "ED-11.2" if any(stats.hunts_subs for stats in enemy) else "ED-11.1"
