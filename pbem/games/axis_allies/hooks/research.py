"""Weapons development."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from pbem.games.axis_allies.rule import Reaction, Value, Veto
from pbem.games.axis_allies.technologies import Technology
from pbem.games.axis_allies.units import Stats

if TYPE_CHECKING:
    from pbem.games.axis_allies.play import Play
    from pbem.games.axis_allies.position import Position
    from pbem.games.axis_allies.state import Engagement

TECHNOLOGIES: Value[Mapping[str, Technology], [Mapping[str, Stats]]] = Value()
"""All that a power can have, by name, given the game's kinds of unit."""
RESEARCH: "Veto[[Position]]" = Veto()
"""Buying research dice of any sort."""
RESEARCH_TABLE: Value[tuple[str, ...], [str]] = Value()
"""A power's table: six rows for one die, or eleven for the sum of two."""
REPEAT: "Value[str | None, [Position, str]]" = Value()
"""What a row gives to a power that has it already. None is another roll, and an empty string is nothing."""
WORKS_AT_ONCE: Value[bool, []] = Value()
"""If not, a discovery waits in `turn.discovered` until the turn ends."""
RESEARCHED: "Reaction[[Play, int]]" = Reaction()
"""Given the number of breakthroughs, once one lot of dice has been rolled and followed up."""
HOPES: "Value[tuple[str, ...], [Position, Engagement]]" = Value()
"""The technologies that an engagement could bring, which a rehearsal supposes that it does."""
