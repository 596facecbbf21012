"""Where loads may mix, lines that send troops by sea to one territory can share a transport (ED-8.1)."""

from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.loads import Cargo, fullest_load, kinds_of
from pbem.games.axis_allies.model.play import Play, Shipment
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.routes import Route
from pbem.games.axis_allies.movement.transports import landing_zone, sail, to_unload
from pbem.text.problems import Refused


class Shared(NamedTuple):
    """An earlier line's voyage, made again with more troops."""

    play: Play
    cargo: Cargo  # what was added
    is_longer: bool


def loads_mix(play: Play) -> bool:
    return any(stats.carries_mixed for stats in play.book.kinds.values())


def record(start: Play, play: Play, ship: Unit, voyage: forms.Voyage, via: frozenset[str]) -> None:
    """Reports the voyage that led from `start` to `play`, and keeps what is needed to make it again."""
    play.echo(voyage)
    if loads_mix(play) and isinstance(voyage.legs[-1], forms.Unload):
        spaces = {ship.space, *(leg.space for leg in voyage.legs)}
        old, new = ({unit for space in spaces for unit in each.state.at(space)} for each in (start, play))
        changes = tuple(zip(sorted(old - new), sorted(new - old), strict=True))
        play.shipments += (Shipment(play.in_hand, ship, voyage, via, changes, play.events[-1]),)


def troops_to_come(play: Play, order: forms.Move) -> Cargo:
    """Returns the bulky units of later lines that the order's troops should leave room for.

    Those on the same coast are the likeliest, so that two lines are loaded as one would be.
    """
    book = play.book
    if not loads_mix(play) or order.origin in book.sea or order.destination in book.sea:
        return Counter()
    if all(_is_bulky(play, group.kind) for group in order.force):
        return Counter()
    later = [
        form
        for _, form in list(dropwhile(lambda given: given is not play.in_hand, play.run))[1:]
        if isinstance(form, forms.Move) and form.destination == order.destination and form.origin in book.land
        if form.by_sea or form.origin not in book.borders[order.destination]
    ]
    same_coast = [line for line in later if line.origin == order.origin]
    options = [_bulky_units(play, lines) for lines in (same_coast, later, [])]
    return play.picks.among([each for at, each in enumerate(options) if each not in options[:at]])


def _is_bulky(play: Play, kind: str) -> bool:
    """Says whether a transport takes only one unit of the kind."""
    return any(stats.carries.get(kind) == 1 for stats in play.book.kinds.values())


def _bulky_units(play: Play, lines: list[forms.Move]) -> Cargo:
    units: Cargo = Counter()
    for line in lines:
        there = kinds_of(play.mine(line.origin))
        for group in line.force:
            if _is_bulky(play, group.kind):
                units[group.kind] += there[group.kind] if group.count == forms.ALL else group.count
    return +units


def leave_room(play: Play, wanted: Cargo, to_come: Cargo) -> Cargo:
    """Returns a load with room for one of the units to come, and counts that one off. It may be empty."""
    if not to_come or any(_is_bulky(play, kind) for kind in wanted):
        return Counter()
    to_come -= Counter([next(iter(to_come))])
    return Counter([next(iter(wanted))])


def shared_voyages(play: Play, order: forms.Move) -> list[Shared]:
    """Returns the earlier voyages that can take some of the order's troops too, the likeliest first."""
    found = [
        shared
        for shipment in play.shipments
        if shipment.voyage.legs[-1].space == order.destination and order.ship in ("", shipment.ship.space)
        if shipment.given is not play.in_hand
        if all(unit in play.state.at(unit.space) for _, unit in shipment.changes)
        if (shared := _share(play, shipment, order))
    ]
    return sorted(found, key=lambda shared: shared.is_longer)


def _share(play: Play, shipment: Shipment, order: forms.Move) -> Shared | None:
    start, ship, voyage = _taken_back(play, shipment), shipment.ship, shipment.voyage
    loads = [leg for leg in voyage.legs if isinstance(leg, forms.Load)]
    landed = _total([leg for leg in voyage.legs if isinstance(leg, forms.Unload)])
    wanted = forms.count_kinds(order.force)
    if order.origin in play.book.land:
        boarded = [old for old, _ in shipment.changes if old.space in play.book.land]
        cargo = fullest_load(play.stats(ship), wanted, [*start.state.passengers(ship), *boarded])
        loads.append(forms.Load(forms.as_force(cargo), order.origin))
    else:
        aboard = kinds_of(unit for kind in wanted for unit in to_unload(start, ship, kind))
        cargo = wanted & (aboard + _total(loads) - landed) if ship.space == order.origin else Counter()
    unload = forms.Unload(forms.as_force(landed + cargo), order.destination)
    via = shipment.via | set(order.via)
    arrived = next(new for old, new in shipment.changes if old == ship)
    for route in _routes(start, ship, landing_zone(voyage)) if cargo else ():
        if not via <= set(route) or (legs := _legs(start, route, loads)) is None:
            continue
        trial = start.fork()
        sailed: list[forms.Leg] = []
        try:
            sail(trial, ship, [*legs, unload], sailed)
        except Refused:
            continue
        record(
            start, trial, ship, forms.Voyage(voyage.phase, ship.space, (*sailed,), owner=voyage.owner), via
        )
        return Shared(trial, cargo, len(route) - 1 > arrived.spent - ship.spent)
    return None


def _total(legs: list[forms.Load] | list[forms.Unload]) -> Cargo:
    return forms.count_kinds(tuple(group for leg in legs for group in leg.force))


def _taken_back(play: Play, shipment: Shipment) -> Play:
    start = play.fork()
    for old, new in shipment.changes:
        start.state.update(new, old)
    start.events = [event for event in play.events if event is not shipment.report]
    start.shipments = tuple(other for other in play.shipments if other is not shipment)
    return start


def _routes(play: Play, ship: Unit, zone: str) -> Iterator[Route]:
    """Yields every way to the zone within the ship's range, shortest first, even out and back."""
    routes: list[Route] = [(ship.space,)]
    for _ in range(play.moves_left(ship) + 1):
        yield from (route for route in routes if route[-1] == zone)
        routes = [
            (*route, to) for route in routes for to in play.exits(ship, route[-1]) if to in play.book.sea
        ]


def _legs(play: Play, route: Route, loads: list[forms.Load]) -> list[forms.Leg] | None:
    """Returns the legs that follow the route and load at each first chance, or None if a coast is missed."""
    legs: list[forms.Leg] = []
    waiting = {load.space: _total([each for each in loads if each.space == load.space]) for load in loads}
    last = 0
    for at, zone in enumerate(route):
        coasts = [] if play.is_hostile(zone) else [c for c in waiting if zone in play.book.borders[c]]
        if at and (coasts or at == len(route) - 1):
            legs.append(forms.Sail(zone, route[last + 1 : at]))
            last = at
        legs += [forms.Load(forms.as_force(waiting.pop(coast)), coast) for coast in coasts]
    return None if waiting else legs
