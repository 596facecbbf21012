"""The course of a turn, money, building and conquest."""

from typing import TYPE_CHECKING

from pbem.games.axis_allies.rule import Reaction, Value, Veto
from pbem.games.axis_allies.units import Unit
from pbem.games.protocol import Choice
from pbem.games.reading.problems import Problem

if TYPE_CHECKING:
    from pbem.games.axis_allies.phases import Phase
    from pbem.games.axis_allies.play import Play
    from pbem.games.axis_allies.position import Position

PHASES: "Value[tuple[Phase, ...], [Position]]" = Value()
SEQUENCE: Value[tuple[str, ...], []] = Value()
"""The phases that take orders, for the reader, which has no position. Reorder it along with PHASES."""
SITS_OUT: "Value[bool, [Position, str]]" = Value()
"""Whether a power's turn is skipped. It still ends, so TURN_END and victory are not."""
CHOICES: "Value[tuple[Choice, ...], [Position]]" = Value()
"""The orders that are suggested to the power on turn."""
INCOME: "Value[int, [Position, str]]" = Value()
"""What one territory pays."""
PLACEMENT_LIMIT: "Value[int | None, [Position, Unit]]" = Value()
"""For a complex; None is no limit."""
BUY: "Veto[[Position, str, int]]" = Veto()
PLACE: "Veto[[Position, str, str]]" = Veto()
"""A kind of unit, from a territory."""
OUT_OF_USE: "Veto[[Position, str]]" = Veto()
"""The complex in a territory, this turn."""
BUILDS_AT_ONCE: Value[bool, []] = Value()
"""Whether a complex can be used on the turn that it is placed."""
WITHOUT_COMPLEX: "Value[int | Problem, [Position, str, str]]" = Value()
"""How many more of a kind can go in a space with no complex to make them, or why none. 0 leaves it to one."""
LAUNCH_AMONG_ENEMIES: Value[bool, []] = Value()
"""Whether ships can be placed in a hostile zone."""
NEW_OWNER: "Value[str, [Position, str]]" = Value()
"""Who gets a territory that the power on turn takes."""
PLUNDER: Value[int, []] = Value()
"""What the captor of a capital gets of its treasury. The bank has the rest."""
CAPTURE: "Reaction[[Play, str]]" = Reaction()
CAPITAL_TAKEN: "Reaction[[Play, str]]" = Reaction()
"""Given the power that lost it."""
TURN_END: "Reaction[[Play]]" = Reaction()
