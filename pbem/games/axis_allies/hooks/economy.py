"""The course of a turn, money, building and conquest."""

from typing import TYPE_CHECKING

from pbem.games.axis_allies.rule import Reaction, Value, Veto
from pbem.games.axis_allies.units import Unit
from pbem.games.protocol import Choice

if TYPE_CHECKING:
    from pbem.games.axis_allies.phases import Phase
    from pbem.games.axis_allies.play import Play
    from pbem.games.axis_allies.position import Position

PHASES: "Value[tuple[Phase, ...], [Position]]" = Value()
CHOICES: "Value[tuple[Choice, ...], [Position]]" = Value()
"""The orders that are suggested to the power on turn."""
INCOME: "Value[int, [Position, str]]" = Value()
"""What one territory pays."""
PLACEMENT_LIMIT: "Value[int | None, [Position, Unit]]" = Value()
"""For a complex; None is no limit."""
BUY: "Veto[[Position, str, int]]" = Veto()
PLACE: "Veto[[Position, str, str]]" = Veto()
"""A kind of unit, from a territory."""
CAPTURE: "Reaction[[Play, str]]" = Reaction()
CAPITAL_TAKEN: "Reaction[[Play, str]]" = Reaction()
"""Given the power that lost it."""
TURN_END: "Reaction[[Play]]" = Reaction()
