"""The bot finds the units that could join an attack on a space, and the orders that bring them."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from pbem.games.axis_allies.bot.distances import steps_to, surface_routes
from pbem.games.axis_allies.bot.draft import force
from pbem.games.axis_allies.bot.estimates import defence
from pbem.games.axis_allies.bot.evaluation import Evaluation
from pbem.games.axis_allies.bot.fleets import SEAWORTHY, Trip, gathered, peaceful_routes, trips_for
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.carriers import is_airfield, nearest_airfield, own_aircraft
from pbem.games.axis_allies.movement.routes import Route, in_range
from pbem.games.axis_allies.movement.transports import landing_zone

SAFE_FIELD = 0.7  # the enemy's chance against a territory that aircraft may still count on


class Detachment(NamedTuple):
    """A detachment is one unit under its own power, or one transport's load."""

    units: Sequence[Unit]
    voyage: forms.Voyage | None = None
    via: tuple[str, ...] = ()
    ship: Unit | None = None


class AttackForces:
    def __init__(self, board: Evaluation) -> None:
        self.board = board
        self._surface_routes: dict[str, dict[tuple[str, str], Route]] = {}  # by target, then origin and kind
        self._flights: dict[tuple[str, str], dict[str, int]] = {}  # by origin and kind, then target
        self._lanes: dict[tuple[str, str], list[Route]] = {}
        for unit in {(unit.space, unit.kind): unit for unit in self.board.all_mine()}.values():
            self._chart(unit)

    def _chart(self, unit: Unit) -> None:
        board, stats, key = self.board, self.board.stats(unit), (unit.space, unit.kind)
        if stats.domain == "air":
            self._flights[key] = in_range(board, unit)
        elif stats.carries:
            self._lanes[key] = peaceful_routes(board, unit)
        elif stats.attack and not board.is_cargo(unit):
            for end, route in surface_routes(board, unit, fighting=True).items():
                self._surface_routes.setdefault(end, {})[key] = route

    def marching(self, target: str) -> list[Detachment]:
        """Returns the troops or warships that can reach the target: the cheapest first, and pickets last."""
        board, detachments = self.board, []
        for (origin, kind), route in self._surface_routes.get(target, {}).items():
            if origin == target or (board.kind(kind).deck and self._awaits_fighters(origin)):
                continue
            units = board.idle(origin, board.kind(kind).domain, kind)
            detachments += [Detachment([unit], via=route[1:-1]) for unit in units]
        origins = {each.units[0].space for each in detachments} & board.book.land.keys()
        spare = {unit.id for origin in origins for unit in board.spare(origin)}
        if not board.defenders(target):
            # A capital's garrison comes out only to fight.
            capital = board.book.capital[board.power]
            detachments = [d for d in detachments if d.units[0].space != capital or d.units[0].id in spare]
        return sorted(
            detachments, key=lambda each: (each.units[0].id not in spare, board.stats(each.units[0]).cost)
        )

    def _awaits_fighters(self, zone: str) -> bool:
        gone = (unit for unit in own_aircraft(self.board) if unit.path and unit.start == zone)
        return any(nearest_airfield(self.board, unit) is None for unit in gone)

    def shipped(self, target: str, marching: Sequence[Detachment]) -> list[Detachment]:
        board, zones = self.board, self.board.book.seas_beside(target)
        taken = {detachment.units[0].id for detachment in marching}
        spare = cache(self.board.spare)

        def waiting(port: str) -> list[Unit]:
            return [unit for unit in spare(port) if unit.id not in taken]

        @cache
        def is_exposed(zone: str) -> bool:
            return board.reply(zone, gathered(board, zone)).chance > SEAWORTHY

        def merit(trip: Trip) -> tuple[bool, float, int]:
            # Troops with no enemy to walk to go first.
            return is_exposed(trip.zone), board.land_pull.get(trip.troops[0].space, 0), -len(trip.troops)

        detachments = []
        for (origin, kind), lanes in self._lanes.items():
            routes = [route for route in lanes if route[-1] in zones and not board.is_hostile(route[-1])]
            ships = self.board.idle(origin, "sea", kind) if routes else []
            for ship in ships:
                loaded = [
                    trip
                    for trip in trips_for(board, ship, routes, waiting)
                    if trip.troops and all(board.stats(unit).fights for unit in trip.troops)
                ]
                if loaded:
                    best = min(loaded, key=merit)
                    taken.update(unit.id for unit in best.troops)
                    detachments.append(Detachment(best.troops, best.voyage(board, target), ship=ship))
        return sorted(detachments, key=lambda detachment: -len(detachment.units))

    def flying(self, target: str) -> list[Detachment]:
        """Returns the aircraft that could attack and then land in safety, those with least range first."""
        board, detachments = self.board, []
        for (origin, kind), distance in self._flights.items():
            aircraft = board.idle(origin, "air", kind) if target in distance else []
            if aircraft and origin != target:
                left = board.moves_left(aircraft[0]) - distance[target]
                # The rules would accept a carrier that might retreat back in time, but it seldom does.
                to_deck = origin in board.book.sea and self._decks_stay(origin) and distance[target] <= left
                if to_deck or self._to_safe_field.get(target, left + 1) <= left:
                    detachments += [Detachment([unit]) for unit in aircraft]
        return sorted(detachments, key=lambda detachment: board.moves_left(detachment.units[0]))

    @cached_property
    def _to_safe_field(self) -> dict[str, int]:
        board = self.board
        fields = [space for space in board.book.land if is_airfield(board, space)]
        wing = defence(board, own_aircraft(board)[:2])
        safe = [
            space for space in fields if board.danger(space, [*wing, *board.recruits(space)]) < SAFE_FIELD
        ]
        return steps_to(board, safe or fields)

    def _decks_stay(self, zone: str) -> bool:
        ships = self.board.all_mine()
        return not any(ship.path and ship.start == zone and self.board.stats(ship).deck for ship in ships)

    def bombarding(self, detachments: Sequence[Detachment]) -> Iterator[forms.Move]:
        """Yields the moves that bring battleships to a zone that troops land from."""
        for voyage in [detachment.voyage for detachment in detachments if detachment.voyage][:1]:
            zone = landing_zone(voyage)
            for (origin, kind), route in self._surface_routes.get(zone, {}).items():
                ships = self.board.idle(origin, "sea", kind)
                if ships and origin != zone and self.board.kind(kind).support:
                    yield forms.Move("combat", force(ships), origin, zone, route[1:-1])


def orders_for(detachments: Sequence[Detachment], target: str) -> list[forms.Form]:
    columns: dict[tuple[str, tuple[str, ...]], list[Unit]] = {}
    for detachment in detachments:
        if not detachment.voyage:
            columns.setdefault((detachment.units[0].space, detachment.via), []).extend(detachment.units)
    moves = [forms.Move("combat", force(us), origin, target, via) for (origin, via), us in columns.items()]
    return [*(detachment.voyage for detachment in detachments if detachment.voyage), *moves]
