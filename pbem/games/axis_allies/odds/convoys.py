"""A power's transports are given the voyages that land the most troops on one coast."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, product
from typing import NamedTuple

from pbem import work
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.loads import full_loads, kinds_of
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.routes import Route, length, obstacle

_PLANS_KEPT = 24  # of the ways to share the troops among the transports so far

Troop = tuple[str, str]
"""A territory, and a kind of unit that waits there."""


class Trip(NamedTuple):
    """One transport's way to the beach, and the troops that it picks up."""

    ship: Unit
    route: Route
    boarding: tuple[Troop, ...]


def best_voyages(position: Position, target: str, gunships: Counter[str]) -> list[forms.Voyage]:
    """Returns a voyage for each transport that is of use. `gunships` counts the support for each zone."""
    book = position.book
    beaches = sorted(book.seas_beside(target), key=lambda zone: (position.is_hostile(zone), -gunships[zone]))
    if not beaches:
        return []
    waiting = Counter(
        (unit.space, unit.kind)
        for unit in position.only("land", position.all_mine())
        if unit.space in book.land and not unit.path and position.stats(unit).fights
    )
    ships = (unit for unit in position.state.units() if book.allied(unit.owner, position.power))
    choices = [_trips(position, ship, beaches, waiting) for ship in ships if position.stats(ship).carries]
    trips = _share_out(position, sorted(filter(None, choices), key=len), waiting)
    # A ship with cargo is named by it, so it must sail before an empty one can be mistaken for it.
    trips.sort(key=lambda trip: -len(position.state.passengers(trip.ship)))
    return [_voyage(position, trip, target) for trip in trips]


def _lanes(position: Position, ship: Unit, route: Route) -> Iterator[Route]:
    """Yields every legal route that begins so, those that turn back among them."""
    yield route
    left = position.moves_left(ship) - length(position, ship, route)
    for step, price in position.exits(ship, route[-1]).items():
        onward = (*route, step)
        in_range = step in position.book.sea and price <= left
        # A step may cost nothing, so there must be an end to turning back.
        if in_range and route.count(step) < 2 and not obstacle(position, ship, onward):
            yield from _lanes(position, ship, onward)


def _trips(position: Position, ship: Unit, beaches: Sequence[str], waiting: Counter[Troop]) -> list[Trip]:
    """Returns a trip for each load that the ship could land, to the first of the beaches that allows it."""
    is_ours = ship.owner == position.power
    lanes = _lanes(position, ship, (ship.space,)) if is_ours else [(ship.space,)]
    routes = [route for route in lanes if route[-1] in beaches]
    found: dict[tuple[Troop, ...], Trip] = {}
    for route in sorted(routes, key=lambda route: (beaches.index(route[-1]), len(route))):
        calm = [zone for zone in route if is_ours and not position.is_hostile(zone)]
        ports = {port for zone in calm for port in position.book.land_beside(zone)}
        for boarding in _loads(position, ship, [troop for troop in waiting if troop[0] in ports]):
            found.setdefault(boarding, Trip(ship, route, boarding))
    return [trip for trip in found.values() if _landed(position, trip)]


def _loads(position: Position, ship: Unit, near: Sequence[Troop]) -> Iterator[tuple[Troop, ...]]:
    yield ()
    cargo = kinds_of(position.state.passengers(ship))
    for room in (load - cargo for load in full_loads(position.stats(ship)) if cargo <= load):
        alike = [troop for troop in near if troop[1] in room]
        for count in range(1, room.total() + 1):
            work.ORDERS.spend(len(alike) ** count)
            for troops in combinations_with_replacement(alike, count):
                if Counter(kind for _, kind in troops) <= room:
                    yield troops


def _landed(position: Position, trip: Trip) -> list[str]:
    """Returns the kind of each unit that the trip puts ashore."""
    cargo = position.state.passengers(trip.ship)
    aboard = [unit.kind for unit in cargo if unit.owner == position.power and position.stats(unit).fights]
    return [*aboard, *(kind for _, kind in trip.boarding)]


class _Plan(NamedTuple):
    worth: int
    trips: tuple[Trip, ...]


def _share_out(position: Position, choices: Sequence[list[Trip]], waiting: Counter[Troop]) -> list[Trip]:
    """Picks one trip or none for each ship, with no unit on two of them."""
    plans: dict[tuple[Troop, ...], _Plan] = {(): _Plan(0, ())}
    for trips in choices:
        work.ORDERS.spend(3 * len(trips) * len(plans))
        worths = {trip: _worth(position, trip) for trip in trips}
        for (taken, plan), trip in product(list(plans.items()), trips):
            together = tuple(sorted(taken + trip.boarding))
            longer = _Plan(plan.worth + worths[trip], (*plan.trips, trip))
            fits = all(together.count(troop) <= waiting[troop] for troop in trip.boarding)
            if fits and (together not in plans or plans[together].worth < longer.worth):
                plans[together] = longer
        plans = dict(sorted(plans.items(), key=lambda each: -each[1].worth)[:_PLANS_KEPT])
    return list(next(iter(plans.values())).trips)


def _worth(position: Position, trip: Trip) -> int:
    """Ranks loads by their number of units, then by a beach with no sea battle, then by their attack."""
    calm = not position.is_hostile(trip.route[-1])
    return sum(100 + 10 * calm + position.kind(kind).attack for kind in _landed(position, trip))


def _voyage(position: Position, trip: Trip, target: str) -> forms.Voyage:
    ship, ashore = trip.ship, Counter(trip.boarding)
    legs: list[forms.Leg] = []
    for number, zone in enumerate(trip.route):
        if number:
            legs.append(forms.Sail(zone))
        ports = () if position.is_hostile(zone) else position.book.land_beside(zone)
        for port, kind in [troop for troop in ashore if troop[0] in ports]:
            legs.append(forms.Load((forms.Group(kind, ashore.pop((port, kind))),), port))
    legs.append(forms.Unload(forms.as_force(Counter(_landed(position, trip))), target))
    holding = forms.as_force(Counter(unit.kind for unit in position.state.passengers(ship)))
    owner = "" if ship.owner == position.power else ship.owner
    return forms.Voyage("combat", ship.space, tuple(legs), holding, owner)
