"""Carriers have limited room, which decides where aircraft could still come down (SE-7)."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from pbem import work
from pbem.games.axis_allies.model.loads import can_hold, kinds_of
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Listing, Value, Veto
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.routes import flights, in_range, spread
from pbem.text.problems import Problem

LAND: Veto[[Position, Unit, Unit]] = Veto()
"""Forbids an aircraft to land on a carrier."""
DECKS_TO_COME: "Listing[NewDeck, [Position]]" = Listing()
"""Gives the carriers that are still to be placed, if aircraft may wait at sea for them."""
COUNT_ON_RETREAT: Value[bool, []] = Value()
"""Says whether a zone that an attacking carrier could retreat to counts as a landing place."""

Room = tuple[tuple[str, int], ...]
"""The loads that a deck could still take, and how many of each. See `load_of`."""
Decks = tuple[tuple[Room, frozenset[str]], ...]
"""Each carrier's room, and the zones that would suit the aircraft promised to it."""


class DeckPlace(NamedTuple):
    fighter: Unit
    carrier: Unit
    zone: str


class NewDeck(NamedTuple):
    carrier: Unit  # it is not on the board yet
    zones: frozenset[str]  # where it could be placed
    waiting: tuple[Unit, ...] = ()  # the aircraft that it must be placed under


def carriers_in(position: Position, zone: str, power: str) -> list[Unit]:
    """Returns the carriers to land on, own first, then those with least move to lose (SE-7.7)."""
    new_ones_too = position.book.has_rule_on(DECKS_TO_COME)
    ships = [
        unit
        for unit in position.state.at(zone)
        if position.stats(unit).deck and position.book.allied(unit.owner, power)
        if new_ones_too or not unit.new
    ]
    return sorted(ships, key=lambda ship: (ship.owner != power, not ship.done, -ship.spent))


def load_of(position: Position, aircraft: Unit) -> str:
    """Returns "" for aircraft that any carrier takes, and else the kind. Different loads never mix."""
    return "" if position.stats(aircraft).lands_on_deck else aircraft.kind


def _room(position: Position, carrier: Unit, aboard: Sequence[Unit]) -> Room:
    stats, loads = position.stats(carrier), {load_of(position, unit) for unit in aboard}
    full = {"": stats.deck, **stats.deck_instead}
    return tuple(
        (load, most - len(aboard)) for load, most in full.items() if most > len(aboard) and loads <= {load}
    )


def room_for(position: Position, carrier: Unit, aircraft: Unit, aboard: Sequence[Unit]) -> int:
    """Returns how many aircraft like this one the deck takes, beside those aboard."""
    return dict(_room(position, carrier, aboard)).get(load_of(position, aircraft), 0)


def fits(position: Position, ship: Unit, riders: Sequence[Unit]) -> bool:
    """Says whether the ship can hold all those aircraft or that cargo at once."""
    if all(position.flies(rider) for rider in riders):
        return not riders or room_for(position, ship, riders[0], riders[1:]) > 0
    if position.flies(ship):
        return len(riders) == 1 and (ship.unarmed or riders[0].kind == position.stats(ship).drops)
    return can_hold(position.stats(ship), kinds_of(riders))


def goes_to_sea(position: Position, aircraft: Unit) -> bool:
    """Says whether the carriers of any power on its side are built to take the aircraft."""
    book = position.book
    return position.stats(aircraft).lands_on_deck or any(
        aircraft.kind in position.kind(kind, power).deck_instead
        for power in book.owners
        if book.allied(power, aircraft.owner)
        for kind, stats in book.kinds.items()
        if stats.deck
    )


def welcomes(position: Position, carrier: Unit, aircraft: Unit) -> bool:
    vetoed = position.book.veto(LAND, position, aircraft, carrier)
    return room_for(position, carrier, aircraft, ()) > 0 and not vetoed


def turned_away(position: Position, aircraft: Unit, zones: Iterable[str]) -> Problem | None:
    """Returns why a rule keeps the aircraft off a carrier there that has room for it."""
    reasons = (
        position.book.veto(LAND, position, aircraft, carrier)
        for zone in zones
        for carrier in carriers_in(position, zone, aircraft.owner)
        if room_for(position, carrier, aircraft, position.state.passengers(carrier))
    )
    return next(filter(None, reasons), None)


def seat(position: Position, aircraft: Unit) -> bool:
    """Puts the aircraft on a carrier in its zone, and says whether one had room."""
    carriers = carriers_in(position, aircraft.space, aircraft.owner)
    if _board(position, aircraft, carriers):
        return True
    choosy = not position.stats(aircraft).lands_on_deck and aircraft.owner == position.power
    return choosy and any(_clear_deck_for(position, aircraft, ship, carriers) for ship in carriers)


def wait_for_deck(position: Position, aircraft: Unit) -> bool:
    """Ends the aircraft's move if a new carrier can be placed under it, and says whether one can."""
    for carrier, zones, waiting in position.book.gather(DECKS_TO_COME, position):
        has_room = aircraft.space in zones and room_for(position, carrier, aircraft, waiting)
        if aircraft in waiting or (has_room and not is_waiting(position, aircraft)):
            position.state.change(aircraft, done=True, moved_in="noncombat")
            return True
    return False


def is_waiting(position: Position, aircraft: Unit) -> bool:
    """Says whether the aircraft has ended its move at sea, with its carrier still to be placed."""
    ended = aircraft.done and aircraft.moved_in == "noncombat"
    return ended and aircraft.aboard is None and aircraft.space in position.book.sea


def _board(position: Position, aircraft: Unit, carriers: Sequence[Unit]) -> bool:
    def could_take_another_load(ship: Unit) -> bool:
        return bool(position.stats(ship).deck_instead) and not position.state.passengers(ship)

    for carrier in sorted(
        carriers, key=lambda ship: (ship.owner != aircraft.owner, could_take_another_load(ship))
    ):
        room = room_for(position, carrier, aircraft, position.state.passengers(carrier))
        if room and welcomes(position, carrier, aircraft):
            position.state.change(aircraft, aboard=carrier.id)
            return True
    return False


def _clear_deck_for(position: Position, aircraft: Unit, carrier: Unit, carriers: Sequence[Unit]) -> bool:
    """Moves fighters to other decks in the zone, at no cost in range, for one that needs a deck alone."""
    riders = position.state.passengers(carrier)
    if any(rider.owner != aircraft.owner or rider.done for rider in riders):
        return False
    trial, others = Position(position.book, position.state.copy()), [s for s in carriers if s != carrier]
    if not (all(_board(trial, rider, others) for rider in riders) and _board(trial, aircraft, [carrier])):
        return False
    position.state.stacks[carrier.space] = trial.state.at(carrier.space)
    return True


def choosiest_first(position: Position, units: Iterable[Unit]) -> list[Unit]:
    """Sorts aircraft that only some decks take before those that any deck takes."""
    return sorted(units, key=lambda unit: position.stats(unit).lands_on_deck)


def own_aircraft(position: Position) -> list[Unit]:
    return position.only("air", position.all_mine())


def is_airfield(position: Position, space: str) -> bool:
    return position.was_friendly(space) and position.is_friendly(space)


def nearest_airfield(position: Position, aircraft: Unit, violated: Container[str] = ()) -> int | None:
    """Returns how far the aircraft must fly to land, if that is within range."""
    found = flights(position, aircraft, violated)
    return next((cost for cost, route in found if is_airfield(position, route[-1])), None)


def tied_to_decks(position: Position, violated: Container[str] = ()) -> list[Unit]:
    """Returns the fighters that stayed out of the fighting, and have no territory within range."""
    return [
        unit
        for unit in own_aircraft(position)
        if not unit.path and unit.space in position.book.sea and not is_waiting(position, unit)
        # One that a rule would not let land where it stands has its place, and competes for no other.
        if all(
            welcomes(position, ship, unit) for ship in position.state.at(unit.space) if ship.id == unit.aboard
        )
        if nearest_airfield(position, unit, violated) is None
    ]


def _decks(position: Position) -> Iterator[tuple[Unit, Room, frozenset[str]]]:
    """Yields each friendly carrier, its room for our fighters, and the zones where it could end the turn."""
    for ship in position.state.units():
        if position.book.kinds[ship.kind].deck and ship in carriers_in(position, ship.space, position.power):
            staying = [u for u in position.state.passengers(ship) if u.owner != position.power or u.done]
            yield ship, _room(position, ship, staying), frozenset(_reachable_zones(position, ship))
    for carrier, zones, waiting in position.book.gather(DECKS_TO_COME, position):
        yield carrier, _room(position, carrier, waiting), zones


def _reachable_zones(position: Position, carrier: Unit) -> list[str]:
    """Returns where a carrier could end the turn, if every battle is won or left by a retreat (SE-7.5)."""
    hopeful = position.turn.phase == "combat"

    def contested(zone: str) -> bool:
        return hopeful and position.is_contested(zone) and bool(position.attackers(zone))

    def may_step(origin: str, zone: str) -> bool:
        open_water = zone in position.book.sea and not position.closed_canal(carrier.owner, origin, zone)
        return open_water and (not position.is_hostile(zone) or contested(zone))

    if carrier.owner != position.power or carrier.done:
        return [carrier.space]
    if contested(carrier.space) and not position.book.value(COUNT_ON_RETREAT, True):
        return [carrier.space]
    if contested(carrier.space):
        ships = position.only("sea", position.attackers(carrier.space))
        near = position.exits(carrier, carrier.space)
        ways_back = [ship.path[-2] for ship in ships if ship.path and ship.path[-2] in near]
        return [carrier.space, *(zone for zone in ways_back if not position.is_hostile(zone))]
    if carrier.moved_in == "combat":
        return [carrier.space]
    reach = position.moves_left(carrier, "noncombat")
    return [route[-1] for _, route in spread(position, carrier, reach, may_step)]


def nearest_deck(position: Position, fighter: Unit) -> int | None:
    zones = {
        zone
        for ship, room, zones in _decks(position)
        if load_of(position, fighter) in dict(room) and welcomes(position, ship, fighter)
        for zone in zones
    }
    return next((cost for cost, route in flights(position, fighter) if route[-1] in zones), None)


def deck_plan(position: Position, fighters: Sequence[Unit], violated: Container[str] = ()) -> list[DeckPlace]:
    """Lands as many as it can, with no deck promised twice and no carrier to two zones (SE-7.6)."""
    if not fighters:
        return []
    carriers = list(_decks(position))
    options = []
    for fighter in fighters:
        reach = set(in_range(position, fighter, violated))
        open_to = [zones if welcomes(position, ship, fighter) else frozenset() for ship, _, zones in carriers]
        options.append([zones & reach for zones in open_to])
    loads = [load_of(position, fighter) for fighter in fighters]
    pairs = _assign_decks(loads, options, tuple((room, zones) for _, room, zones in carriers))
    plan = []
    for index, n in pairs:
        carrier = carriers[n][0]
        zones = frozenset.intersection(*(options[fighter][n] for fighter, deck in pairs if deck == n))
        zone = carrier.space if carrier.space in zones else min(zones)
        plan.append(DeckPlace(fighters[index], carrier, zone))
    return plan


def _assign_decks(
    loads: list[str], options: list[list[frozenset[str]]], empty: Decks
) -> tuple[tuple[int, int], ...]:
    """Pairs the most fighters with carriers, by number. `options` has the zones where each two could meet."""

    @cache
    def best(index: int, decks: Decks) -> tuple[tuple[int, int], ...]:
        work.ORDERS.spend(10 + len(decks) * (4 + len(options) // 8))
        ceiling = min(len(options) - index, sum(max(dict(room).values(), default=0) for room, _ in decks))
        saved: tuple[tuple[int, int], ...] = ()
        tried = set()
        for n, (room, zones) in enumerate(decks if ceiling else ()):
            # Carriers that are alike to every fighter need trying only once.
            likeness = (room, zones, tuple(later[n] for later in options[index:]))
            places = dict(room).get(loads[index], 0)
            shared = zones & options[index][n]
            if places and shared and likeness not in tried:
                tried.add(likeness)
                taken = (((loads[index], places - 1),), shared) if places > 1 else ((), frozenset[str]())
                others = best(index + 1, (*decks[:n], taken, *decks[n + 1 :]))
                saved = max(saved, ((index, n), *others), key=len)
                if len(saved) == ceiling:
                    return saved
        return max(saved, best(index + 1, decks), key=len) if ceiling else ()

    return best(0, empty)
