"""Raids and rockets come first, then amphibious assaults, then the other battles (ED-10.2)."""

from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.state import PendingAction
from pbem.games.axis_allies.turn.pending import PRECEDENCE

rule = Rule("battles-in-order", "Raids come first, then amphibious assaults, then the other battles")

_RAID, _ASSAULT, _OTHER = range(3)


@rule.on(PRECEDENCE)
def by_class(usual: int, play: Play, action: PendingAction) -> int:
    if action.kind != "battle":
        return _RAID
    cargo = (unit for unit in play.all_mine() if unit.mission == "landing")
    return _ASSAULT if any(action.space in (unit.space, unit.target) for unit in cargo) else _OTHER
