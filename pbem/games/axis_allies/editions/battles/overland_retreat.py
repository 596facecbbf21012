"""Attackers that came overland may retreat from a landing, with the aircraft (ED-12.5)."""

from dataclasses import replace

from pbem.games.axis_allies.combat.plan import FIRE_PLAN, FirePlan
from pbem.games.axis_allies.combat.retreats import FREE_TO_LEAVE, approaches, is_a_landing
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.units import Unit

rule = Rule(
    "overland-retreat",
    "Units that came overland may retreat from an amphibious assault",
    rank=1,  # it adds to what air-leaves-assault allows
    amends={"SE-12.6": "ED-12.5"},
    explains={
        "ED-12.5": "Aircraft and units that came overland may leave a landing together. The rest fight on."
    },
)


@rule.on(FREE_TO_LEAVE)
def overland_units_too(leaving: list[Unit], position: Position, space: str) -> list[Unit]:
    if not is_a_landing(position, space):
        return leaving
    battle = position.turn.battle
    ways = battle.approaches if battle and battle.space == space else approaches(position, space)
    return [unit for unit in position.attackers(space) if not position.has_landed(unit)] if ways else leaving


@rule.on(FIRE_PLAN)
def lose_the_landed_first(plan: FirePlan, position: Position) -> FirePlan:
    if "attacker" not in plan.losses or not any(map(position.has_landed, position.attackers(plan.space))):
        return plan
    return replace(
        plan, losses=plan.losses | {"attacker": replace(plan.losses["attacker"], landed_first=True)}
    )
