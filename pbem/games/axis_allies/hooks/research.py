"""Weapons development."""

from typing import TYPE_CHECKING

from pbem.games.axis_allies.rule import Value, Veto

if TYPE_CHECKING:
    from pbem.games.axis_allies.position import Position

RESEARCH: "Veto[[Position]]" = Veto()
"""Buying research dice of any sort."""
RESEARCH_TABLE: Value[tuple[str, ...], [str]] = Value()
