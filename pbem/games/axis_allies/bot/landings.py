"""Bringing aircraft down, on land or on deck."""

from collections.abc import Sequence
from functools import cache
from math import sqrt

from pbem.games.axis_allies.bot.draft import force
from pbem.games.axis_allies.bot.strength import defence
from pbem.games.axis_allies.bot.survey import SAFE, Survey
from pbem.games.axis_allies.bot.ways import surface_routes
from pbem.games.axis_allies.movement.decks import carriers_in, is_airfield, own_aircraft, welcomes
from pbem.games.axis_allies.movement.routes import flights
from pbem.games.axis_allies.orders import forms
from pbem.games.axis_allies.position import Position
from pbem.games.axis_allies.units import Unit

Berth = tuple[Unit, Unit, str]
"""A fighter, its carrier, and the zone where they meet."""


def _in_range(position: Position, aircraft: Unit) -> list[str]:
    return [route[-1] for _, route in flights(position, aircraft, position.moves_left(aircraft))]


def _room(position: Position, carrier: Unit) -> int:
    """For our own fighters, wherever they are now."""
    guests = sum(rider.owner != position.power for rider in position.state.passengers(carrier))
    return position.stats(carrier).deck - guests


def rescue(survey: Survey) -> set[int]:
    """Brings carriers to the fighters that nothing else can save (SE-7.6). Gives those that must now stay."""
    draft, play = survey.draft, survey.draft.play
    needy = [unit for unit in own_aircraft(play) if unit.id in play.turn.need_decks]
    if not (berths := _most_berths(play, needy)):
        return set()
    for unit in own_aircraft(play):
        if unit.space in play.book.sea and unit not in needy:
            _land(survey, [unit], decks=False)
    meetings = {carrier: zone for _, carrier, zone in berths}
    trips = [
        *meetings.items(),
        *sorted(((f, zone) for f, _, zone in berths), key=lambda trip: -trip[0].spent),
    ]
    draft.add(*(forms.Move("noncombat", force([u]), u.space, zone) for u, zone in trips if u.space != zone))
    return {unit.id for zone in meetings.values() for unit in carriers_in(play, zone, play.power)}


def _most_berths(position: Position, fighters: Sequence[Unit]) -> list[Berth]:
    if not fighters:
        return []
    stations = {
        ship: [zone] if ship.owner != position.power or ship.done else surface_routes(position, ship, False)
        for zone in position.book.sea
        for ship in carriers_in(position, zone, position.power)
    }
    choices: list[list[Berth]] = []
    for fighter in fighters:
        reach = _in_range(position, fighter)
        decks = (ship for ship in stations if welcomes(position, ship, fighter))
        choices.append([(fighter, ship, zone) for ship in decks for zone in stations[ship] if zone in reach])

    @cache
    def best(index: int, promised: tuple[tuple[Unit, str], ...]) -> tuple[Berth, ...]:
        if index == len(choices):
            return ()
        found: tuple[Berth, ...] = ()
        for berth in choices[index]:
            _, ship, zone = berth
            zones = [where for other, where in promised if other == ship]
            if len(zones) < _room(position, ship) and set(zones) <= {zone}:
                found = max(
                    found, (berth, *best(index + 1, tuple(sorted((*promised, (ship, zone)))))), key=len
                )
                if len(found) == len(choices) - index:
                    return found
        return max(found, best(index + 1, promised), key=len)

    return list(best(0, ()))


def land_aircraft(survey: Survey) -> None:
    """Those with least range first, since they have least choice."""
    play = survey.draft.play
    flying = [unit for unit in own_aircraft(play) if unit.moved_in != "noncombat" and not unit.new]
    wings: dict[tuple[int, str, str], list[Unit]] = {}
    for unit in flying:
        wings.setdefault((play.moves_left(unit), unit.space, unit.kind), []).append(unit)
    for key in sorted(wings):
        wing = wings[key]
        while wing:
            wing = wing[_land(survey, wing, decks=True) or len(wing) :]


def _land(survey: Survey, wing: list[Unit], decks: bool) -> int:
    """Sends as many of these like aircraft as the best place has room for, and says how many."""
    play, first = survey.draft.play, wing[0]
    room = {}
    for space in _in_range(play, first):
        if is_airfield(play, space):
            room[space] = len(wing)
        elif decks and space in play.book.sea:
            room[space] = min(len(wing), _deck_space(play, space, wing))
    for space in sorted(
        filter(room.get, room), key=lambda space: -_merit(survey, wing[: room[space]], space)
    ):
        if space == first.space or survey.draft.move(wing[: room[space]], space):
            return room[space]
    return 0


def _deck_space(position: Position, zone: str, wing: list[Unit]) -> int:
    ships = [
        ship for ship in carriers_in(position, zone, position.power) if welcomes(position, ship, wing[0])
    ]
    if not ships:
        return 0
    there = [unit for unit in position.mine(zone) if position.stats(unit).lands_on_deck]
    waiting = len(wing) if zone == wing[0].space else 0
    return max(sum(_room(position, ship) for ship in ships) - max(len(there) - waiting, 0), 0)


def _merit(survey: Survey, wing: list[Unit], space: str) -> float:
    play = survey.draft.play
    nearness = sqrt(survey.air_pull.get(space, 0))
    if space not in survey.threats:
        return nearness + (space in play.book.sea)
    pips = defence(play, wing)
    others = defence(play, (unit for unit in survey.holders(space) if unit not in wing))
    others += survey.recruits(space)
    without, danger = survey.danger_to(space, others), survey.danger_to(space, others + pips)
    if space in play.book.sea:
        return nearness + 1 + 10 * (without - danger) - 8 * max(danger - 0.5, 0)
    stake = survey.worth(space) if play.complex_in(space) else 0
    return nearness + stake * (without - danger) - 10 * max(danger - SAFE, 0) * (0.3 if stake else 1)
