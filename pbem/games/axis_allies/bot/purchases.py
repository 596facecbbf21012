"""The bot spends its cash: on research, repairs, a complex, ships, aircraft and troops."""

from collections import Counter

from pbem.games.axis_allies.bot import attacks
from pbem.games.axis_allies.bot.attacks import neutral_to_violate
from pbem.games.axis_allies.bot.basket import Basket
from pbem.games.axis_allies.bot.estimates import defending
from pbem.games.axis_allies.bot.evaluation import SAFE, Evaluation
from pbem.games.axis_allies.bot.placing import building_sites
from pbem.games.axis_allies.bot.shipbuilding import CROWD, buy_convoy, buy_submarines, waiting_troops
from pbem.games.axis_allies.economy.damage import damaged
from pbem.games.axis_allies.economy.placement import room_to_place, usable_complexes
from pbem.games.axis_allies.economy.research import developed, table_of
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.movement.declaration import MOVE_FEE, movers
from pbem.games.axis_allies.turn.phases import phase_number, phases

RESEARCH_SHARE = 0.2
LEAD = 1.5  # with forces so much the larger, a side can spare cash for a gamble
INFANTRY_A_GUN = 3
INFANTRY_A_TANK = 4
A_UNIT = 4  # the IPCs that it takes to fill one place at a complex
RICH = 30  # with less cash than this, nothing goes on research or a complex


def _capital_in_danger(board: Evaluation) -> bool:
    """Says whether the capital would be in danger with only half of the cash spent on its defence."""
    capital, basket = board.book.capital[board.power], Basket(board)
    infantry = _infantry(basket)
    recruits = (
        defending(board.kind(infantry)) * (basket.cash // 2 // basket.price(infantry)) if infantry else []
    )
    return board.danger(capital, recruits[: board.capacity(capital)]) > SAFE


def _infantry(basket: Basket) -> str:
    return basket.cheapest(lambda stats: stats.domain == "land" and stats.fights)


def research(board: Evaluation) -> None:
    cash = board.state.cash[board.power]
    table = table_of(board.book, board.power)
    unknown = [name for name in table if name not in developed(board, board.power)]
    affordable = cash >= RICH and board.lead > LEAD and not _capital_in_danger(board)
    if unknown and board.luck("research") < RESEARCH_SHARE and affordable:
        dice = max(cash // 3 // max(board.book.scenario.research_cost, 1), 1)
        if not board.add(forms.Research(dice)):
            board.add(forms.Research(dice, unknown[-1]))  # a rule may want it named


def buy(board: Evaluation) -> None:
    """Buys this turn's units, unless a player has bought some already."""
    if board.purchase or not board.holds_capital(board.power):
        return
    if not board.turn.repairs:
        _repair(board)
    basket = Basket(board)
    if any(phase.name == "combat" for phase in phases(board)[phase_number(board) :]):
        basket.cash -= _cash_for_moves(board)
    pressed = _capital_in_danger(board)
    if not pressed:
        _complex(board, basket)
        buy_convoy(board, basket)
        buy_submarines(board, basket)
        _aircraft(board, basket)
    _troops(board, basket, pressed)
    if wanted := forms.as_force(basket.kinds):
        board.add(forms.Buy(wanted))


def _repair(board: Evaluation) -> None:
    """Repairs until there is room for what the cash will buy, at the least damaged complexes first."""
    sites = [site for site in board.sites if site in damaged(board)]
    for site in sorted(sites, key=lambda site: damaged(board)[site] / max(board.book.land[site].value, 1)):
        trials = {points: board.fork() for points in range(damaged(board)[site] + 1)}
        legal = [n for n, trial in trials.items() if not n or trial.add(forms.Repair(n, site))]
        board.adopt(trials[max(legal, key=lambda points: _affordable_units(trials[points]))])


def _affordable_units(position: Position) -> float:
    units, room = position.state.cash[position.power] / A_UNIT, room_to_place(position)
    return units if room is None else min(units, room)


def _cash_for_moves(board: Evaluation) -> int:
    """Returns the cash to keep back for this turn's combat moves."""
    book = board.book
    toll = book.scenario.neutral_fee if neutral_to_violate(board) else 0
    if not book.has_rule_on(MOVE_FEE):
        return toll
    trial = Evaluation(book, board.state)
    trial.turn.phase = "combat"
    attacks.attack(trial)
    fees = sum(book.value(MOVE_FEE, 0, trial, unit) for unit in movers(trial))
    return toll + min(fees, trial.state.cash[trial.power] // 2)


def _complex(board: Evaluation, basket: Basket) -> None:
    """Buys a complex for a power that lacks room, and sometimes for one whose troops must cross the sea."""
    ashore = sum(site in board.land_pull for site in usable_complexes(board))
    cramped = basket.room is not None and basket.cash > RICH / 2 + (A_UNIT + 1) * basket.room
    overseas = board.harbour and basket.cash >= RICH + 10 * ashore and board.luck("complex") < 0.5
    if not (cramped or overseas):
        return
    kind = basket.cheapest(lambda stats: stats.produces)
    least = 2 if cramped else 3
    for site in building_sites(board)[:1]:
        sound = (
            site in board.land_pull and board.book.land[site].value >= least and board.danger(site) <= SAFE
        )
        if kind and sound and board.fork().add(forms.Buy((forms.Group(kind, 1),))):
            basket.take(kind)


def _aircraft(board: Evaluation, basket: Basket) -> None:
    domains = Counter(board.stats(unit).domain for unit in board.all_mine())
    stuck = bool(board.harbour and waiting_troops(board, board.harbour[0]) >= CROWD)
    too_few = domains["air"] * 8 < domains["land"]
    if stuck or (too_few and basket.cash >= RICH and board.luck("air") < 0.4):
        bomber = basket.cheapest(lambda stats: stats.raid_dice)
        heavy = bool(bomber) and board.kind(bomber).attack_dice > 1
        fighter = basket.cheapest(lambda stats: stats.domain == "air")
        basket.take(bomber if heavy or board.luck("bomber") < 0.35 else fighter)


def _troops(board: Evaluation, basket: Basket, pressed: bool) -> None:
    """Buys infantry with some artillery and armor, then better units for any cash that finds no room."""
    infantry = _infantry(basket)
    if not infantry:
        return
    artillery = basket.cheapest(lambda stats: stats.supports)
    armor = basket.cheapest(lambda stats: stats.blitzes)
    fighter = basket.cheapest(lambda stats: stats.domain == "air")
    while True:
        shares = {} if pressed else {artillery: INFANTRY_A_GUN, armor: INFANTRY_A_TANK}
        due = (
            kind
            for kind, share in shares.items()
            if basket.kinds[infantry] >= share * (basket.kinds[kind] + 1)
        )
        if not (any(map(basket.take, due)) or basket.take(infantry)):
            break
    for old, new in ((infantry, armor), (infantry, artillery), (artillery, armor), (armor, fighter)):
        while old and new and basket.exchange(old, new):
            pass
