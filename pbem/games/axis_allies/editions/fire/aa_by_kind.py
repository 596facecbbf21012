"""A gun rolls for fighters and for bombers apart, and a hit falls on the kind it was rolled for (ED-9.2)."""

from collections.abc import Iterator
from dataclasses import replace

from pbem.games.axis_allies.combat.plan import FIRE_PLAN, FirePhase, FirePlan, Volley, open_to_guns
from pbem.games.axis_allies.combat.targets import Kinds
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule

rule = Rule(
    "aa-by-kind",
    "A gun rolls for each kind of aircraft apart",
    amends={"SE-9.4": "ED-9.2"},
    explains={"ED-9.2": "A gun rolls for fighters and bombers apart. A hit falls on the kind rolled for."},
)


@rule.on(FIRE_PLAN)
def aim_at_each_kind(plan: FirePlan, position: Position) -> FirePlan:
    def split(volley: Volley) -> Iterator[Volley]:
        if volley.step == FirePhase.ANTI_AIR:
            yield from (replace(volley, targets=Kinds((kind,), flak=True)) for kind in open_to_guns(position))
        else:
            yield volley

    return replace(plan, volleys=tuple(part for volley in plan.volleys for part in split(volley)))
