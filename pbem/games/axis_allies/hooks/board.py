"""The pieces, the opening position and victory."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from pbem.games.axis_allies.rule import Hook, Reaction, Value
from pbem.games.axis_allies.units import Stats, Tally
from pbem.games.faults import Fault
from pbem.games.protocol import Data

if TYPE_CHECKING:
    from pbem.games.axis_allies.play import Play
    from pbem.games.axis_allies.position import Position
    from pbem.games.axis_allies.rulebook import Rulebook
    from pbem.games.axis_allies.scenario import Victory

UNIT_KINDS: Value[Mapping[str, Stats], []] = Value()
UNIT_STATS: Value[Stats, [str, tuple[str, ...]]] = Value()
"""For a kind and its owner's technologies. Price and capacity are stats too."""
TABLE_FAULTS: "Hook[Callable[[Rulebook, Data], Iterable[Fault]]]" = Hook()
"""What is wrong with the rule's own table in a scenario file, whether or not the rule is on."""
STARTING_UNITS: "Value[Tally, [Rulebook, str]]" = Value()
"""What the scenario puts in a space."""
SETUP: "Reaction[[Play]]" = Reaction()
DEPLOY: "Reaction[[Play]]" = Reaction()
"""After SETUP, for starting units that are rolled for. A case on an empty board skips it."""
NOTES: "Value[tuple[str, ...], [Position]]" = Value()
"""Sentences for a report's position, about what a rule is keeping track of."""
VICTORIES: "Value[tuple[Victory, ...], [Rulebook]]" = Value()
"""The scenario's ways to win."""
VICTORY: "Value[str, [Position]]" = Value()
"""The side that has won as a turn ends, or an empty string."""
