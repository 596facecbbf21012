"""Moving and landing."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from pbem.games.axis_allies.rule import Reaction, Value, Veto
from pbem.games.axis_allies.units import Unit

if TYPE_CHECKING:
    from pbem.games.axis_allies.play import Play
    from pbem.games.axis_allies.position import Position
    from pbem.games.axis_allies.state import Engagement

BORDERS: "Value[Mapping[str, int], [Position, Unit, str]]" = Value()
"""The spaces that a unit can step to from a space, and what each step costs."""
MOVE_FEE: "Value[int, [Position, Unit]]" = Value()
"""What a unit's combat move costs, once all of them are declared."""
MOVE: "Veto[[Position, Unit, tuple[str, ...]]]" = Veto()
LAND: "Veto[[Position, Unit, Unit]]" = Veto()
"""An aircraft on a carrier."""
ATTACK_DECLARED: "Reaction[[Play, Engagement]]" = Reaction()
