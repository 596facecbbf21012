"""Attacking transports that are left alone under fire retreat, unless they are told not to (ED-10.6)."""

from pbem.games.axis_allies.combat.retreats import RETREATS_UNBIDDEN
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule

rule = Rule("transports-turn-back", "With no other order, attacking transports retreat once they are alone")


@rule.on(RETREATS_UNBIDDEN)
def alone_under_fire(retreats: bool, position: Position, space: str) -> bool:
    unarmed = not any(position.stats(unit).attack for unit in position.attackers(space))
    return retreats or (unarmed and any(position.stats(unit).defence for unit in position.defenders(space)))
