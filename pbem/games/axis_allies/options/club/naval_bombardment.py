"""Naval bombardment (Ross Starkey): a unit that a support shot hits is removed at once, and does not fire."""

from dataclasses import replace

from pbem.games.axis_allies.combat.plan import FIRE_PLAN, FirePhase, FirePlan
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule

rule = Rule(
    "naval-bombardment",
    "A unit that is hit by a battleship's support shot does not fire back",
    editions=CLASSIC_ONLY,
)


@rule.on(FIRE_PLAN)
def victims_do_not_fire(plan: FirePlan, position: Position) -> FirePlan:
    volleys = (replace(v, first_strike=True) if v.step == FirePhase.SUPPORT else v for v in plan.volleys)
    return replace(plan, volleys=tuple(volleys))
