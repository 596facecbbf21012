"""Weapons development."""

from typing import TYPE_CHECKING

from pbem.games.axis_allies.rule import Value

if TYPE_CHECKING:
    pass

RESEARCH_TABLE: Value[tuple[str, ...], [str]] = Value()
