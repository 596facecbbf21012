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
STEP: "Veto[[Position, Unit, str, str]]" = Veto()
"""From one space into the next, or onto a beach. Routes that the judge finds go round a refusal."""
CROSS: "Veto[[Position, Unit, str]]" = Veto()
"""Through or over a space, where the unit neither starts nor stops. Routes go round this too."""
RANGE: "Value[int, [Position, Unit, str]]" = Value()
"""How far a unit moves in a phase."""
MOVE_FEE: "Value[int, [Position, Unit]]" = Value()
"""What a unit's combat move costs, once all of them are declared."""
MOVE: "Veto[[Position, Unit, tuple[str, ...]]]" = Veto()
LAND: "Veto[[Position, Unit, Unit]]" = Veto()
"""An aircraft on a carrier."""
MAY_UNLOAD: "Value[bool, [Position, Unit]]" = Value()
"""Whether a transport whose turn is otherwise over can still put its cargo ashore."""
GUNS_STACK: Value[bool, []] = Value()
"""Whether a territory can hold more than one AA gun."""
ATTACK_DECLARED: "Reaction[[Play, Engagement]]" = Reaction()
