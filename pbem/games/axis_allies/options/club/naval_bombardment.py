"""Naval bombardment (Ross Starkey): a unit that a support shot hits is removed at once, and does not fire."""

from pbem.games.axis_allies.combat.plan import FIRE_PLAN
from pbem.games.axis_allies.editions.fire.bombarded_units_do_not_fire import victims_do_not_fire
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule

rule = Rule(
    "naval-bombardment",
    "A unit that is hit by a battleship's support shot does not fire back",
    editions=CLASSIC_ONLY,
)
rule.on(FIRE_PLAN)(victims_do_not_fire)
