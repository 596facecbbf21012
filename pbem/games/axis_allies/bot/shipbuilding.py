"""The bot buys transports for its troops, warships to keep them afloat, and subs to hunt the enemy's."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from pbem.games.axis_allies.bot import distances
from pbem.games.axis_allies.bot.basket import Basket
from pbem.games.axis_allies.bot.estimates import (
    Combatant,
    army,
    attack,
    attacking,
    defence,
    defending,
    estimate,
)
from pbem.games.axis_allies.bot.evaluation import Evaluation
from pbem.games.axis_allies.bot.fleets import SEAWORTHY
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.carriers import own_aircraft

CROWD = 12  # with this many troops waiting for ships, more of them would be no use
MOST_SAVED = 60
MOST_SUBS = 4
WEAR = 0.5  # the share of their price that subs must earn in their first attack


def waiting_troops(board: Evaluation, port: str) -> int:
    near = (port, *board.book.land_beside(port))
    return sum(len(board.spare(space)) for space in near)


def _home_waters(position: Position, port: str) -> tuple[list[str], list[Unit]]:
    """Returns the sea zones within two moves of a port, and our ships in them."""
    near = [space for space, pull in distances.by_sea(position, {port: 1}, 0.5).items() if pull >= 0.25]
    return near, [unit for space in near for unit in position.only("sea", position.mine(space))]


def _transports(board: Evaluation, basket: Basket, fleet: list[Unit], waiting: int) -> list[str]:
    kind = basket.cheapest(lambda stats: stats.carries)
    afloat = sum(bool(board.stats(ship).carries) for ship in fleet)
    # Those that are away come back for what this turn's cash buys.
    wanted = (waiting + 3) // 2 - afloat
    if waiting < CROWD:
        wanted = min(wanted, 1 + basket.cash // 20)
    return [kind] * wanted if kind else []


def buy_convoy(board: Evaluation, basket: Basket) -> None:
    """Buys transports for the troops that wait, with escorts enough to keep them afloat, or else none."""
    if not board.harbour or board.is_hostile(board.harbour[1]):
        return
    port, zone = board.harbour
    near, fleet = _home_waters(board, port)
    waiting = waiting_troops(board, port)
    front = max(near, key=lambda space: board.sea_pull.get(space, 0))

    def danger(where: str, ships: Sequence[str]) -> float:
        allies = [unit for unit in board.holders(where) if unit.owner != board.power]
        return board.reply(where, [*defence(board, allies), *_with_fighters(board, fleet, ships)]).chance

    transports = _affordable(basket, port, _transports(board, basket, fleet, waiting))
    if not (transports or fleet):
        return
    ships = _escorted(basket, port, transports, lambda ships: max(danger(zone, ships), danger(front, ships)))
    if danger(zone, ships) <= SEAWORTHY:
        for kind in ships:
            basket.take(kind)
    elif basket.cash < MOST_SAVED and waiting > 3:
        # Ships launched a few at a time would be sunk a few at a time, so save for a fleet.
        basket.cash = 0


def _affordable(basket: Basket, port: str, ships: list[str]) -> list[str]:
    """Returns as many of the first ships as can be paid for, and built at the port."""
    bills = accumulate(map(basket.price, ships[: basket.board.capacity(port)]))
    return ships[: sum(bill <= basket.cash for bill in bills)]


def _escorted(
    basket: Basket, port: str, transports: list[str], danger: Callable[[list[str]], float]
) -> list[str]:
    """Adds the warships that do most for their price until all are safe, if need be for transports."""
    warships = basket.for_sale(lambda stats: stats.domain == "sea" and stats.defence)
    escorts: list[str] = []
    ships = transports
    while danger(ships) > SEAWORTHY:
        choices = [
            kind for kind in warships if len(_affordable(basket, port, [*escorts, kind])) > len(escorts)
        ]
        gains = {kind: (danger(ships) - danger([*ships, kind])) / basket.price(kind) for kind in choices}
        if not gains:
            break
        escorts.append(max(gains, key=gains.__getitem__))
        ships = _affordable(basket, port, [*escorts, *transports])
    return ships


def _with_fighters(board: Evaluation, fleet: Sequence[Unit], new: Sequence[str]) -> list[Combatant]:
    """Returns the defence of a fleet and of new ships, with our fighters on their decks."""
    kinds = [board.kind(kind) for kind in new]
    decks = sum(stats.deck for stats in (*kinds, *map(board.stats, fleet)))
    fighters = [unit for unit in own_aircraft(board) if board.stats(unit).lands_on_deck][:decks]
    return [*defence(board, [*fleet, *fighters]), *(each for stats in kinds for each in defending(stats))]


def buy_submarines(board: Evaluation, basket: Basket) -> None:
    """Buys subs if they would outlast the enemy's turn, and then have an attack that pays."""
    kind = basket.cheapest(lambda stats: stats.domain == "sea" and stats.first_strike)
    if not kind or any(board.kind(bought).domain == "sea" for bought in basket.kinds):
        return
    most = min(MOST_SUBS, basket.cash // 2 // basket.price(kind))
    zones = dict.fromkeys(zone for site in board.sites for zone in board.book.seas_beside(site))
    profits = {
        (count, zone): _profit_of_subs(board, kind, count, zone)
        for zone in zones
        if not board.is_hostile(zone)
        for count in range(1, most + 1)
    }
    if profits and max(profits.values()) > 0:
        count, _ = max(profits, key=profits.__getitem__)
        for _ in range(count):
            basket.take(kind)


def _profit_of_subs(board: Evaluation, kind: str, count: int, zone: str) -> float:
    stats, garrison = board.kind(kind), board.garrison(zone)
    routes = distances.surface_routes(board, Unit(0, kind, board.power, zone), fighting=True)
    gains = []
    for prey in filter(board.defenders, routes):
        flights = distances.steps_to(board, [prey])
        aircraft = [u for u in own_aircraft(board) if 2 * flights.get(u.space, 99) <= board.stats(u).move]
        ours = attack(board, [*aircraft, *board.only("sea", board.mine(zone))])
        theirs = army(defence(board, board.defenders(prey)))
        without = estimate(army(ours), theirs)
        battle = estimate(army([*ours, *attacking(stats) * count]), theirs)
        so_far = max(without.defenders_lost - without.attackers_lost, 0)
        gains.append(battle.defenders_lost - battle.attackers_lost - so_far)
    if not gains:
        return 0
    risk = board.risk(zone, [*garrison, *defending(stats) * count]) - board.risk(zone, garrison)
    return max(gains) - max(risk, 0) - count * stats.cost * WEAR
