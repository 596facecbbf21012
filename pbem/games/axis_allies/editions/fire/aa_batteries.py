"""Every gun fires at up to three aircraft, and guns that are left alone are destroyed (ED-9.5, ED-9.6)."""

from collections.abc import Iterator
from dataclasses import replace

from pbem.games.axis_allies.combat.plan import FIRE_PLAN, FirePlan
from pbem.games.axis_allies.model.position import CITES, Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.protocol import Event

rule = Rule(
    "aa-batteries",
    "Every gun fires at up to three aircraft. Guns can be casualties, and are never captured",
    amends={"SE-9.1": "ED-9.5", "SE-14.2": "ED-9.6"},
    explains={
        "ED-9.5": "Guns roll three dice each, or one for each aircraft if that is fewer.",
        "ED-9.6": "A gun can be a casualty. Guns with no other defender are destroyed without dice.",
    },
)


@rule.on(FIRE_PLAN)
def all_guns_fire(plan: FirePlan, position: Position) -> FirePlan:
    guns = [unit for unit in position.defenders(plan.space) if position.stats(unit).anti_air]
    if not guns:
        return plan
    most = sum(position.stats(gun).anti_air_shots for gun in guns)
    volleys = (replace(v, most=most) if v.most else v for v in plan.volleys)
    unarmed = sorted({gun.kind for gun in guns if not position.stats(gun).defence})
    return replace(plan, volleys=tuple(volleys), defenceless=(*plan.defenceless, *unarmed))


@rule.on(CITES)
def cite(position: Position, event: Event) -> Iterator[str]:
    if event.kind == "battle" and any(stats.anti_air for stats in position.stats_in(event.data["defenders"])):
        yield "ED-9.6"
