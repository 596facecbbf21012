"""A unit that a bombardment hits is removed at once (ED-12.2)."""

from collections.abc import Iterator
from dataclasses import replace

from pbem.games.axis_allies.combat.plan import FIRE_PLAN, FirePhase, FirePlan
from pbem.games.axis_allies.model.position import CITES, Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.protocol import Event

rule = Rule(
    "bombarded-units-do-not-fire",
    "A unit that is hit by a bombardment does not fire back",
    explains={"ED-12.2": "Ships off the beach bombard before round 1. What they hit never fires."},
)


@rule.on(FIRE_PLAN)
def victims_do_not_fire(plan: FirePlan, position: Position) -> FirePlan:
    volleys = (replace(v, first_strike=True) if v.step == FirePhase.SUPPORT else v for v in plan.volleys)
    return replace(plan, volleys=tuple(volleys))


@rule.on(CITES)
def cite(position: Position, event: Event) -> Iterator[str]:
    if event.kind == "volley" and event.data["purpose"] == "support":
        yield "ED-12.2"
