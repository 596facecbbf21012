"""Submarines that face a destroyer still fire before the rest, so no first strike silences them (ED-11.2)."""

from dataclasses import replace

from pbem.games.axis_allies.combat.plan import FIRE_PLAN, FirePlan
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule

rule = Rule(
    "subs-always-fire-first",
    "Submarines that face a destroyer still fire first, though their victims fire back",
    rank=1,  # after sub-hunters
)


@rule.on(FIRE_PLAN)
def open_the_round(plan: FirePlan, position: Position) -> FirePlan:
    volleys = (
        replace(v, opens=True) if position.kind(v.kind, v.power).first_strike and not v.first_strike else v
        for v in plan.volleys
    )
    return replace(plan, volleys=tuple(volleys))
