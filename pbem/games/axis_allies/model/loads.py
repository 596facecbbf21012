"""A transport's stats list its full loads, and it holds any part of one of them (SE-8.1, ED-8.1)."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

from pbem.games.axis_allies.model.units import Stats, Unit

Cargo = Counter[str]
"""How many units of each kind."""


def kinds_of(units: Iterable[Unit]) -> Cargo:
    return Counter(unit.kind for unit in units)


def full_loads(ship: Stats) -> list[Cargo]:
    unmixed = [Counter({kind: most}) for kind, most in ship.carries.items()]
    return [*unmixed, *map(Counter, ship.carries_mixed)]


def can_hold(ship: Stats, cargo: Cargo) -> bool:
    return not cargo or any(cargo <= load for load in full_loads(ship))


def bulk(ship: Stats, cargo: Cargo) -> Fraction:
    """Returns how many shiploads the cargo would make if no kinds were mixed."""
    return sum((Fraction(count, ship.carries.get(kind) or 1) for kind, count in cargo.items()), Fraction())


def fullest_load(ship: Stats, waiting: Cargo, aboard: Iterable[Unit] = ()) -> Cargo:
    """Returns those of the waiting units that best fill the room beside what is aboard."""
    held = kinds_of(aboard)
    loads = [waiting & (load - held) for load in full_loads(ship) if held <= load]
    return max(loads, key=lambda load: bulk(ship, load), default=Counter())


def pack(ship: Stats, cargo: Cargo) -> list[Cargo]:
    """Divides the cargo among few ships. A kind that no ship carries is left as a load of its own."""
    loads, left = [], +cargo
    while load := fullest_load(ship, left):
        loads.append(load)
        left -= load
    return loads + [Counter({kind: count}) for kind, count in left.items()]
