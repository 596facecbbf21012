"""A side rolls all its dice before any casualty is chosen, so that no hit is wasted needlessly (ED-10.1)."""

from dataclasses import replace

from pbem.games.axis_allies.combat.plan import FIRE_PLAN, FirePlan
from pbem.games.axis_allies.combat.targets import narrowest_first
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule

rule = Rule(
    "whole-volley",
    "A side rolls all its dice before any casualty is chosen",
    rank=8,  # it sorts the volleys that other rules have made
)


@rule.on(FIRE_PLAN)
def count_every_hit(plan: FirePlan, position: Position) -> FirePlan:
    volleys = sorted(plan.volleys, key=lambda volley: (volley.step, narrowest_first(volley.targets)))
    return replace(plan, volleys=tuple(volleys), whole_volley=True)
