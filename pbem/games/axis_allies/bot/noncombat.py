"""The bot moves its troops, warships and aircraft to where they gain most and risk least."""

from collections.abc import Mapping, Sequence

from pbem.games.axis_allies.bot import distances
from pbem.games.axis_allies.bot.deployment import Deployment, Mover
from pbem.games.axis_allies.bot.estimates import Combatant, defence
from pbem.games.axis_allies.bot.evaluation import Evaluation
from pbem.games.axis_allies.bot.placing import new_ships, new_troops, room_at_complexes
from pbem.games.axis_allies.combat.forces import by_piece
from pbem.games.axis_allies.economy.placement import usable_complexes
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.carriers import carriers_in, is_airfield, own_aircraft, welcomes
from pbem.games.axis_allies.movement.routes import Route, in_range

DECK = "deck"
AT_HOME = 1.5  # what an aircraft gains by keeping with troops that it can attack with, in IPCs
ON_DECK = 1.5  # what a fighter gains by keeping with the fleet, in IPCs

Routes = dict[int, Mapping[str, Route]]  # by unit, then by where they end


def deploy_warships(board: Evaluation) -> None:
    """Sends warships to guard our transports, or towards the enemy if there are none."""
    charges: dict[str, float] = {}
    for unit in board.all_mine():
        if board.stats(unit).carries:
            charges[unit.space] = charges.get(unit.space, 0) + 1
    if board.harbour:
        charges[board.harbour[1]] = charges.get(board.harbour[1], 0) + 0.7
    pull = distances.attraction(board, charges, 0.6, lambda _, step: step in board.book.sea) or board.sea_pull
    zones = filter(board.book.sea.__contains__, board.spaces())
    ships = [unit for zone in zones for unit in board.idle(zone, "sea") if not board.stats(unit).carries]
    movers, routes = _surface_movers(board, ships, pull)
    fighters = [unit for unit in own_aircraft(board) if board.stats(unit).lands_on_deck]
    for mover in movers:
        if deck := board.stats(mover.unit).deck:
            mover.combatants = defence(board, [mover.unit, *fighters[:deck]])
            fighters = fighters[deck:]
            mover.appeal = _within_reach_of_fighters(board, mover)

    def fixed(zone: str) -> list[Combatant]:
        staying = (u for u in board.holders(zone) if u not in ships)
        launched = new_ships(board) if board.harbour and zone == board.harbour[1] else []
        return [
            *defence(board, (u for u in staying if u.owner != board.power or not board.flies(u))),
            *launched,
        ]

    _give_orders(board, Deployment(board, movers, fixed, {}).settled(), routes)


def _within_reach_of_fighters(board: Evaluation, carrier: Mover) -> dict[str, float]:
    """Keeps a carrier to the zones that fighters with nowhere else to go can reach."""
    appeal = dict(carrier.appeal)
    for fighter in own_aircraft(board):
        if fighter.start == carrier.unit.space:
            reach = in_range(board, fighter)
            if not any(is_airfield(board, space) for space in reach):
                appeal = {zone: gain for zone, gain in appeal.items() if zone in reach} or appeal
    return appeal


def deploy_troops_and_aircraft(board: Evaluation) -> None:
    territories = (name for name in board.spaces() if name in board.book.land and not board.is_besieged(name))
    troops = [unit for space in territories for unit in board.idle(space, "land")]
    movers, routes = _surface_movers(board, troops, board.troop_pull)
    aircraft, room = _air_movers(board)
    moving = {mover.unit for mover in (*movers, *aircraft)}

    def fixed(space: str) -> list[Combatant]:
        launched = new_ships(board) if board.harbour and space == board.harbour[1] else []
        return [*defence(board, (unit for unit in board.holders(space) if unit not in moving)), *launched]

    everyone = [*movers, *aircraft, *new_troops(board)]
    _give_orders(board, Deployment(board, everyone, fixed, room | room_at_complexes(board)).settled(), routes)


def _surface_movers(
    board: Evaluation, units: Sequence[Unit], pull: Mapping[str, float]
) -> tuple[list[Mover], Routes]:
    movers: list[Mover] = []
    routes: Routes = {}
    for space in dict.fromkeys(unit.space for unit in units):
        for alike in by_piece(unit for unit in units if unit.space == space).values():
            ways = distances.surface_routes(board, alike[0], fighting=False)
            appeal = board.appeal(alike[0].kind, ways, pull)
            movers += [Mover(unit, defence(board, [unit]), appeal) for unit in alike]
            routes |= {unit.id: ways for unit in alike}
    return movers, routes


def _air_movers(board: Evaluation) -> tuple[list[Mover], dict[tuple[str, str], int]]:
    """Returns the aircraft that are still to land and have somewhere to, with the room on the decks."""
    airborne = [unit for unit in own_aircraft(board) if unit.moved_in != "noncombat" and not unit.done]
    movers, room = [], {}
    for unit in airborne:
        reach = in_range(board, unit)
        appeal = board.appeal(unit.kind, [s for s in reach if is_airfield(board, s)], board.air_pull)
        for field in appeal:
            appeal[field] += AT_HOME * min(len(board.only("land", board.mine(field))), 4) / 4
        for zone in filter(board.book.sea.__contains__, reach):
            if places := _deck_space(board, zone, unit, airborne):
                room[DECK, zone] = places
                appeal[zone] = board.appeal(unit.kind, [zone], board.air_pull)[zone] + ON_DECK
        if appeal:
            needs = DECK if board.book.sea.keys() & appeal else ""
            movers.append(Mover(unit, defence(board, [unit]), appeal, needs))
    return movers, room


def _deck_space(position: Position, zone: str, aircraft: Unit, airborne: Sequence[Unit]) -> int:
    ships = [s for s in carriers_in(position, zone, position.power) if welcomes(position, s, aircraft)]
    staying = sum(unit not in airborne for ship in ships for unit in position.state.passengers(ship))
    return max(sum(position.stats(ship).deck for ship in ships) - staying, 0)


def _give_orders(board: Evaluation, places: Mapping[str, Sequence[Mover]], routes: Routes) -> None:
    columns: dict[tuple[Route, int], list[Unit]] = {}
    for space, movers in places.items():
        for unit in (mover.unit for mover in movers if mover.unit.space not in ("", space)):
            route = routes[unit.id][space] if unit.id in routes else (unit.space, space)
            columns.setdefault((route, board.moves_left(unit) if board.flies(unit) else -1), []).append(unit)
    # Aircraft with least range go first, as they have least choice. A deck may have to be cleared for one.
    waiting = sorted(columns, key=lambda column: (column[1], column[0][-1] in board.book.sea))
    for _ in range(2):
        waiting = [key for key in waiting if not board.move(columns[key], key[0][-1], key[0][1:-1])]
    for key in waiting:
        for unit in filter(board.flies, columns[key]):
            _land_anywhere(board, unit)


def _land_anywhere(board: Evaluation, aircraft: Unit) -> None:
    """Lands an aircraft whose chosen place the rules have refused."""
    fields = [space for space in in_range(board, aircraft) if is_airfield(board, space)]
    decks = [zone for zone in in_range(board, aircraft) if carriers_in(board, zone, board.power)]
    for space in sorted([*fields, *decks], key=board.danger):
        if space == aircraft.space or board.move([aircraft], space):
            return


def make_room_for_guns(board: Evaluation) -> None:
    """Moves guns off the complexes if a player has bought more, as a territory holds one (SE-4.3)."""
    sites = usable_complexes(board)
    guns = [unit for site in sites for unit in board.state.at(site) if board.stats(unit).anti_air]
    bought = sum(count for kind, count in board.turn.bought.items() if board.kind(kind).anti_air)
    for gun in guns[: max(bought + len(guns) - len(sites), 0)]:
        for end in distances.surface_routes(board, gun, fighting=False):
            if end not in sites and board.move([gun], end):
                break
