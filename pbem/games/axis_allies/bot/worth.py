"""The bot puts a price on each territory, in IPCs, so that ground can be weighed against units."""

from dataclasses import replace

from pbem.games.axis_allies.economy.buying import BONUS_DUE
from pbem.games.axis_allies.economy.victory import held, side_income, victories
from pbem.games.axis_allies.model.position import Position

TURNS_OF_INCOME = 2  # one side gains what the other loses
COMPLEX = 8
CAPITAL = 60  # besides the cash in it
CITY = 6
DECISIVE_CITY = 30  # once a side is within two of winning
WITHIN_REACH = 16  # of an income that wins
DECISIVE_INCOME = 9  # the further turns that income counts for, when it is about to win


def worths(position: Position) -> dict[str, float]:
    book = position.book
    turns = TURNS_OF_INCOME + DECISIVE_INCOME * _nearness_to_winning_income(position)
    city = DECISIVE_CITY if _cities_could_win(position) else CITY
    found: dict[str, float] = {}
    for name, land in book.land.items():
        found[name] = max(turns * land.value, 0.6)
        if position.complex_in(name):
            found[name] += COMPLEX
        if land.city:
            found[name] += city
        if book.has_rule_on(BONUS_DUE) and position.in_the_war(name):
            found[name] += _bonus_at_stake(position, name)
    for power, capital in book.capital.items():
        if capital:
            found[capital] += CAPITAL + position.income(power)
    return found


def _nearness_to_winning_income(position: Position) -> float:
    """Returns 0 while no side is within reach of an income that wins, rising to 1 as one gets there."""
    gaps = [way.income - side_income(position, way.side) for way in victories(position.book) if way.income]
    return min(max(1 - min(gaps, default=WITHIN_REACH) / WITHIN_REACH, 0), 1)


def _cities_could_win(position: Position) -> bool:
    ways = (way for way in victories(position.book) if way.cities)
    return any(len(held(position, way.side, way.of)) + 2 >= way.hold for way in ways)


def _bonus_at_stake(position: Position, territory: str) -> int:
    """Returns how much the bonuses of both sides would shift if a territory changed sides."""
    book, owners = position.book, position.state.owners
    others = book.enemies_of(owners[territory])
    captor = position.power if position.power in others else others[0]
    after = Position(book, replace(position.state, owners=owners | {territory: captor}))
    dues = ([book.value(BONUS_DUE, 0, each, power) for each in (position, after)] for power in book.powers)
    return sum(abs(before - then) for before, then in dues)
