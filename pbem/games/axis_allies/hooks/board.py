"""The pieces, the opening position and victory."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from pbem.games.axis_allies.rule import Reaction, Value
from pbem.games.axis_allies.units import Stats

if TYPE_CHECKING:
    from pbem.games.axis_allies.play import Play
    from pbem.games.axis_allies.position import Position

UNIT_KINDS: Value[Mapping[str, Stats], []] = Value()
UNIT_STATS: Value[Stats, [str, tuple[str, ...]]] = Value()
"""For a kind and its owner's technologies. Price and capacity are stats too."""
SETUP: "Reaction[[Play]]" = Reaction()
NOTES: "Value[tuple[str, ...], [Position]]" = Value()
"""Sentences for a report's position, about what a rule is keeping track of."""
VICTORY: "Value[str, [Position]]" = Value()
"""The side that has won as a turn ends, or an empty string."""
