"""Battles and raids."""

from typing import TYPE_CHECKING

from pbem.games.axis_allies.rule import Value, Veto
from pbem.games.axis_allies.units import Unit

if TYPE_CHECKING:
    from pbem.games.axis_allies.combat.plan import FirePlan
    from pbem.games.axis_allies.position import Position

FIRE_PLAN: "Value[FirePlan, [Position]]" = Value()
RAID_DAMAGE: "Value[int, [Position, str]]" = Value()
ASK_DEFENDERS: Value[bool, []] = Value()
WITHDRAW: "Veto[[Position, Unit, str]]" = Veto()
