"""Several transports that share a line are each given a voyage, with their part of the cargo."""

from collections import Counter
from dataclasses import replace
from math import ceil

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.loads import fullest_load, pack
from pbem.games.axis_allies.model.units import Stats
from pbem.text.problems import illegal
from pbem.text.words import counted

MOST_SHIPS = 50
_MOST_PACKED = 10 * MOST_SHIPS


def cargo_of(voyage: forms.Voyage) -> Counter[str]:
    """Counts what is carried, which includes what is unloaded with no word of its being aboard."""
    loaded, unloaded = forms.count_kinds(voyage.holding), Counter[str]()
    for leg in voyage.legs:
        if not isinstance(leg, forms.Sail):
            (loaded if isinstance(leg, forms.Load) else unloaded).update(forms.count_kinds(leg.force))
    return loaded | unloaded


def fewest_ships(cargo: Counter[str], ship: Stats) -> int:
    # A line may name any number, and far too many need not be packed to be refused.
    if ship.carries_mixed and cargo.total() <= _MOST_PACKED:
        return len(pack(ship, cargo))
    return _unmixed_fleets(cargo, ship).total()


def _unmixed_fleets(cargo: Counter[str], ship: Stats) -> Counter[str]:
    """Counts the transports that each kind of cargo needs."""
    return Counter({kind: ceil(count / ship.carries.get(kind, count)) for kind, count in cargo.items()})


def shared_out(voyage: forms.Voyage, ships: int, ship: Stats) -> list[forms.Voyage]:
    """Returns the voyage of each ship. All sail together, and the cargo is spread evenly among them."""
    holds = _holds(cargo_of(voyage), ships, ship)
    to_load, to_unload = holds, [hold.copy() for hold in holds]
    aboard = forms.count_kinds(voyage.holding)
    holdings = [_take(hold, aboard) for hold in to_load]
    legs: list[list[forms.Leg]] = [[] for _ in holds]
    for leg in voyage.legs:
        wanted = Counter[str]() if isinstance(leg, forms.Sail) else forms.count_kinds(leg.force)
        for own, hold in zip(legs, to_load if isinstance(leg, forms.Load) else to_unload, strict=True):
            if isinstance(leg, forms.Sail):
                own.append(leg)
            elif force := _take(hold, wanted):
                own.append(replace(leg, force=force))
    return [
        replace(voyage, legs=tuple(own), holding=held)
        for own, held in zip(legs, holdings, strict=True)
        if own
    ]


def _holds(cargo: Counter[str], ships: int, ship: Stats) -> list[Counter[str]]:
    """Returns what each ship carries. Kinds are mixed only as far as the number of ships demands."""
    if (needed := fewest_ships(cargo, ship)) > ships:
        reason = f"That cargo needs {counted(needed, 'transport')}, and the line names {ships}."
        raise illegal("overloaded", reason, "Load less, or send more transports.", "SE-8.1")
    fleets = _unmixed_fleets(cargo, ship)
    if fleets.total() > ships:
        mixed = fullest_load(ship, cargo)
        return [mixed, *_holds(cargo - mixed, ships - 1, ship)]
    for kind, count in cargo.items():
        fleets[kind] = min(count, fleets[kind] + ships - fleets.total())
    holds = [
        Counter({kind: len(range(n, cargo[kind], fleet))})
        for kind, fleet in fleets.items()
        for n in range(fleet)
    ]
    return holds + [Counter() for _ in range(ships - len(holds))]


def _take(hold: Counter[str], wanted: Counter[str]) -> forms.Force:
    """Returns what is in both, and takes it out of both."""
    taken = hold & wanted
    hold -= taken
    wanted -= taken
    return forms.as_force(taken)
