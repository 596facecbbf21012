"""The bot's transports ferry troops to the war."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from pbem.games.axis_allies.bot import distances
from pbem.games.axis_allies.bot.distances import surface_routes
from pbem.games.axis_allies.bot.draft import force
from pbem.games.axis_allies.bot.estimates import Combatant, defence
from pbem.games.axis_allies.bot.evaluation import Evaluation
from pbem.games.axis_allies.bot.placing import new_ships
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.loads import fullest_load, kinds_of
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.routes import Route

SEAWORTHY = 0.5  # the enemy's chance that a fleet will sail into
SPREAD = 4  # the weight of open country, against that of the way to the front
OPEN_COUNTRY = 3
TRIFLE = 3  # a likely loss that is no reason to keep out of a zone, in IPCs

Merit = tuple[float, int, float]  # safety, then the kind of trip, then how well it is served
FETCHING, CARRYING, DELIVERING = range(3)


class Trip(NamedTuple):
    ship: Unit
    route: Route
    troops: Sequence[Unit] = ()  # aboard already, or all in one territory

    @property
    def zone(self) -> str:
        return self.route[-1]

    def voyage(self, position: Position, landing: str = "") -> forms.Voyage:
        boarding = [unit for unit in self.troops if unit.aboard is None]
        port = boarding[0].space if boarding else ""
        stop = next((n for n, zone in enumerate(self.route) if port in position.book.borders[zone]), 0)
        legs = [
            *_sail(self.route[: stop + 1]),
            *([forms.Load(force(boarding), port)] if boarding else []),
            *_sail(self.route[stop:]),
            *([forms.Unload(force(self.troops), landing)] if landing else []),
        ]
        holding = force(own_cargo(position, self.ship))
        owner = "" if self.ship.owner == position.power else self.ship.owner
        return forms.Voyage(position.turn.phase, self.ship.space, tuple(legs), holding, owner)


def _sail(route: Route) -> list[forms.Leg]:
    return [forms.Sail(route[-1], route[1:-1])] if len(route) > 1 else []


def own_cargo(position: Position, ship: Unit) -> list[Unit]:
    return [unit for unit in position.state.passengers(ship) if unit.owner == position.power]


def peaceful_routes(position: Position, ship: Unit) -> list[Route]:
    """Returns a ship's routes that meet no enemy, with a round trip to each neighbouring zone."""
    routes = list(surface_routes(position, ship, fighting=False).values())
    return routes + [(*route, ship.space) for route in routes if len(route) == 2]


def best_load(position: Position, ship: Unit, troops: Sequence[Unit]) -> list[Unit]:
    """Picks a mixed load, or else the kind that needs most shiploads, so that none is left for good."""
    stats = position.stats(ship)
    holds = stats.carries
    by_kind = {kind: [unit for unit in troops if unit.kind == kind] for kind in holds}
    if len(mixed := fullest_load(stats, kinds_of(troops))) > 1:
        return [unit for kind, count in mixed.items() for unit in by_kind[kind][:count]]
    kind = max(holds, key=lambda kind: (len(by_kind[kind]) / holds[kind], holds[kind]))
    return by_kind[kind][: holds[kind]]


def trips_for(
    position: Position, ship: Unit, routes: Sequence[Route], waiting: Callable[[str], Sequence[Unit]]
) -> Iterator[Trip]:
    """Yields each route with each load: what is aboard, or else the troops on a coast along the way."""
    if position.state.passengers(ship):
        yield from (Trip(ship, route, own_cargo(position, ship)) for route in routes)
        return
    for route in routes:
        for port in dict.fromkeys(coast for zone in route for coast in position.book.land_beside(zone)):
            if load := best_load(position, ship, waiting(port)):
                yield Trip(ship, route, load)


def gathered(board: Evaluation, zone: str) -> list[Combatant]:
    """Returns the defence of a zone, with the idle warships that could come and are not needed elsewhere."""
    ships = [unit for unit in board.all_mine() if unit.space in board.book.sea]
    sailed = {ship.space for ship in ships if ship.moved_in and board.stats(ship).carries}
    exposed = set() if zone in sailed else {other for other in sailed if board.danger(other) > SEAWORTHY}
    fleet = [unit for unit in board.holders(zone) if unit.owner != board.power or not board.flies(unit)]
    for ship in ships:
        ends = board.sailings.get(ship.id, ())
        if ship.space != zone and not ship.moved_in and zone in ends and exposed.isdisjoint(ends):
            fleet.append(ship)
    decks = sum(board.stats(ship).deck for ship in fleet if ship.owner == board.power)
    fighters = [unit for unit in board.all_mine() if board.stats(unit).lands_on_deck][:decks] if decks else []
    launched = new_ships(board) if board.harbour and zone == board.harbour[1] else []
    return [*defence(board, [*fleet, *fighters]), *launched]


def ferry(board: Evaluation) -> None:
    homeward = _pull_of_waiting_troops(board)
    for zone in filter(board.book.sea.__contains__, board.spaces()):
        _leave_allied_ships(board, zone)
        for planned in board.idle(zone, "sea"):
            # Like ships are not told apart, so an earlier order may have taken this one and left its twin.
            ship = _twin(board, planned) if board.stats(planned).carries else None
            if not ship:
                continue
            trips = _ranked_trips(board, ship, homeward)
            for _, trip, landing in sorted(trips, key=lambda trip: trip[0], reverse=True):
                voyage = trip.voyage(board, landing)
                if not voyage.legs or board.add(voyage):
                    break


def _twin(board: Evaluation, planned: Unit) -> Unit | None:
    load = [unit.kind for unit in board.start.state.passengers(planned)]
    idle = board.idle(planned.space, "sea", planned.kind)
    return next((ship for ship in idle if [u.kind for u in board.state.passengers(ship)] == load), None)


def _pull_of_waiting_troops(board: Evaluation) -> dict[str, float]:
    cut_off = (space for space in board.spaces() if space in board.book.land and space not in board.land_pull)
    waiting = {space: float(min(len(board.idle(space, "land")), 4)) for space in cut_off}
    if board.harbour:
        waiting[board.harbour[0]] = 8
    return distances.by_sea(board, waiting, 0.6)


def _ranked_trips(
    board: Evaluation, ship: Unit, homeward: dict[str, float]
) -> Iterator[tuple[Merit, Trip, str]]:
    pull, routes = board.land_pull, peaceful_routes(board, ship)
    convoy = [unit for unit in board.idle(ship.space, "sea") if board.stats(unit).carries]

    @cache
    def safety(zone: str) -> float:
        if zone not in board.threats:
            return 0
        arriving = defence(board, convoy) if zone != ship.space else []
        reply = board.reply(zone, [*gathered(board, zone), *arriving])
        return -reply.chance if reply.chance > SEAWORTHY and reply.cost > TRIFLE else 0

    @cache
    def demand(territory: str) -> float:
        return pull[territory] + _open_country(board, territory) if territory in pull else 0

    if not board.state.passengers(ship):
        for route in routes:
            yield (safety(route[-1]), FETCHING, homeward.get(route[-1], 0)), Trip(ship, route), ""
    for trip in trips_for(board, ship, routes, cache(board.spare)):
        zone, port = trip.zone, trip.troops[0].space if trip.troops else ship.space
        size = len(trip.troops) ** 0.5
        if port not in pull:
            yield (safety(zone), CARRYING, size * board.sea_pull.get(zone, 0)), trip, ""
        for coast in filter(board.is_friendly, board.book.land_beside(zone) if trip.troops else ()):
            # A voyage has to do better than a march, and a landing better than sailing on.
            better = coast in pull and demand(coast) > 2 * demand(port)
            if better and (pull[coast] > board.sea_pull.get(zone, 0) / 12 or demand(coast) > OPEN_COUNTRY):
                tenable = 0.3 if board.danger(coast, defence(board, trip.troops)) > 0.9 else 1
                # A transport that strays from its harbour delivers only every other turn.
                trips = 1 if board.from_harbour.get(zone, 0) <= 1 else 0.6
                gain = size * (demand(coast) - demand(port)) * tenable * trips
                yield (safety(zone), DELIVERING, gain), trip, coast


def _open_country(board: Evaluation, territory: str) -> float:
    """Returns the worth of the weakly held ground near a territory, shared with our troops there already."""
    near = distances.marches(board, territory, 3)
    worth = sum(
        board.worth[name] * 0.7**steps / (1 + len(board.defenders(name)))
        for name, steps in near.items()
        if name in board.prizes and name not in board.strongholds and board.is_hostile(name)
    )
    troops = sum(len(board.only("land", board.holders(name))) for name, steps in near.items() if steps < 2)
    return SPREAD * worth / (2 + troops)


def _leave_allied_ships(board: Evaluation, zone: str) -> None:
    """Lands troops that a player put aboard an ally's ship, which the bot itself never does."""
    shores = [coast for coast in board.book.land_beside(zone) if coast in board.land_pull]
    for ship in board.state.at(zone):
        troops = own_cargo(board, ship)
        if troops and ship.owner != board.power and board.stats(ship).carries:
            for coast in shores:
                if board.add(Trip(ship, (zone,), troops).voyage(board, coast)):
                    break
