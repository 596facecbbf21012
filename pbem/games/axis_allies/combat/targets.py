"""A hit can fall only on some kinds of unit."""

from dataclasses import dataclass
from typing import Literal

from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.units import Targets, Unit


@dataclass(frozen=True, slots=True)
class Kinds:
    """The targets of a hit that can fall on these kinds of unit alone."""

    names: tuple[str, ...]
    flak: bool = False


Hit = Targets | Literal["flak", "garrison"] | Kinds
"""What a hit can fall on. Flak is a gun's, and takes a plane's passenger too. A garrison fights."""


def is_flak(targets: Hit) -> bool:
    return targets.flak if isinstance(targets, Kinds) else targets == "flak"


def can_hit(position: Position, targets: Hit, unit: Unit) -> bool:
    if targets == "any":
        return True
    if isinstance(targets, Kinds):
        return unit.kind in targets.names
    stats = position.stats(unit)
    return (
        stats.fights if targets == "garrison" else stats.domain == ("air" if targets == "flak" else targets)
    )


def narrowest_first(targets: Hit) -> tuple[bool, bool]:
    """Sorts hits so that those with fewest targets fall while there are still some to take them."""
    return targets == "any", isinstance(targets, Kinds)
