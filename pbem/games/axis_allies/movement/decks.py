"""Room on carriers, and where aircraft could still come down (SE-7)."""

from collections.abc import Container, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from pbem.games.axis_allies import hooks
from pbem.games.axis_allies.movement.routes import flights, spread
from pbem.games.axis_allies.position import Position
from pbem.games.axis_allies.units import Unit

Decks = tuple[tuple[int, frozenset[str]], ...]
"""Each carrier's room, and the zones that would suit the fighters promised to it."""


class Berth(NamedTuple):
    fighter: Unit
    carrier: Unit
    zone: str


def carriers_in(position: Position, zone: str, power: str) -> list[Unit]:
    """Its own first, then those with least move to lose. A new one is no landing place (SE-7.7)."""
    ships = [
        unit
        for unit in position.state.at(zone)
        if position.stats(unit).deck and not unit.new and position.book.allied(unit.owner, power)
    ]
    return sorted(ships, key=lambda ship: (ship.owner != power, not ship.done, -ship.spent))


def welcomes(position: Position, carrier: Unit, aircraft: Unit) -> bool:
    vetoed = position.book.veto(hooks.LAND, position, aircraft, carrier)
    return position.stats(aircraft).lands_on_deck and not vetoed


def seat(position: Position, aircraft: Unit) -> bool:
    """Puts it on a carrier in its zone, if one has room."""
    for carrier in carriers_in(position, aircraft.space, aircraft.owner):
        room = position.stats(carrier).deck - len(position.state.passengers(carrier))
        if room > 0 and welcomes(position, carrier, aircraft):
            position.state.update(aircraft, aircraft._replace(aboard=carrier.id))
            return True
    return False


def own_aircraft(position: Position) -> list[Unit]:
    return [unit for unit in position.state.of(position.power) if position.stats(unit).domain == "air"]


def is_airfield(position: Position, space: str) -> bool:
    return position.was_friendly(space) and position.is_friendly(space)


def nearest_airfield(position: Position, aircraft: Unit, violated: Container[str] = ()) -> int | None:
    """How far it is to land, if that is within range."""
    found = flights(position, aircraft, position.moves_left(aircraft), violated)
    return next((cost for cost, route in found if is_airfield(position, route[-1])), None)


def tied_to_decks(position: Position, violated: Container[str] = ()) -> list[Unit]:
    """Fighters that stayed out of the fighting, and have no territory within range to make way to."""
    return [
        unit
        for unit in own_aircraft(position)
        if not unit.path and unit.space in position.book.sea
        if nearest_airfield(position, unit, violated) is None
    ]


def _berths(position: Position) -> Iterator[tuple[Unit, int, frozenset[str]]]:
    """Each friendly carrier, its room for our fighters, and the zones where it could end the turn."""
    for ship in position.state.units():
        if position.book.kinds[ship.kind].deck and ship in carriers_in(position, ship.space, position.power):
            staying = sum(u.owner != position.power or u.done for u in position.state.passengers(ship))
            yield ship, position.stats(ship).deck - staying, frozenset(_stations(position, ship))


def _stations(position: Position, carrier: Unit) -> list[str]:
    """Before the battles, every one of them is supposed won, or left by a retreat (SE-7.5)."""
    hopeful = position.turn.phase == "combat"

    def contested(zone: str) -> bool:
        return hopeful and position.is_hostile(zone) and bool(position.attackers(zone))

    def may_step(origin: str, zone: str) -> bool:
        open_water = zone in position.book.sea and not position.closed_canal(carrier.owner, origin, zone)
        return open_water and (not position.is_hostile(zone) or contested(zone))

    if carrier.owner != position.power or carrier.done:
        return [carrier.space]
    if contested(carrier.space):
        ships = [unit for unit in position.attackers(carrier.space) if position.stats(unit).domain == "sea"]
        ways_back = [ship.path[-2] for ship in ships if ship.path]
        return [carrier.space, *(zone for zone in ways_back if not position.is_hostile(zone))]
    if carrier.moved_in == "combat":
        return [carrier.space]
    return [route[-1] for _, route in spread(position, carrier, position.moves_left(carrier), may_step)]


def nearest_deck(position: Position, fighter: Unit, violated: Container[str] = ()) -> int | None:
    zones = {
        zone
        for ship, room, zones in _berths(position)
        if room and welcomes(position, ship, fighter)
        for zone in zones
    }
    found = flights(position, fighter, position.moves_left(fighter), violated)
    return next((cost for cost, route in found if route[-1] in zones), None)


def most_on_decks(position: Position, fighters: Sequence[Unit], violated: Container[str] = ()) -> int:
    return len(deck_plan(position, fighters, violated))


def deck_plan(position: Position, fighters: Sequence[Unit], violated: Container[str] = ()) -> list[Berth]:
    """Lands as many as it can, with no deck promised twice and no carrier to two zones (SE-7.6)."""
    if not fighters:
        return []
    berths = list(_berths(position))
    options = []
    for fighter in fighters:
        reach = {route[-1] for _, route in flights(position, fighter, position.moves_left(fighter), violated)}
        options.append(
            [zones & reach if welcomes(position, ship, fighter) else frozenset() for ship, _, zones in berths]
        )

    @cache
    def best(index: int, decks: Decks) -> tuple[tuple[int, int], ...]:
        """Pairs of a fighter's number and a carrier's."""
        ceiling = min(len(options) - index, sum(room for room, _ in decks))
        saved: tuple[tuple[int, int], ...] = ()
        tried = set()
        for n, (room, zones) in enumerate(decks if ceiling else ()):
            # Carriers that are alike to every fighter need trying only once.
            likeness = (room, zones, tuple(later[n] for later in options[index:]))
            if room and (shared := zones & options[index][n]) and likeness not in tried:
                tried.add(likeness)
                taken = (room - 1, shared if room > 1 else frozenset())
                others = best(index + 1, (*decks[:n], taken, *decks[n + 1 :]))
                saved = max(saved, ((index, n), *others), key=len)
                if len(saved) == ceiling:
                    return saved
        return max(saved, best(index + 1, decks), key=len) if ceiling else ()

    pairs = best(0, tuple((room, zones) for _, room, zones in berths))
    plan = []
    for index, n in pairs:
        carrier = berths[n][0]
        zones = frozenset.intersection(*(options[fighter][n] for fighter, deck in pairs if deck == n))
        plan.append(Berth(fighters[index], carrier, carrier.space if carrier.space in zones else min(zones)))
    return plan
