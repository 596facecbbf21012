"""The bot puts a price on each territory, in IPCs, so that ground can be weighed against units."""

from pbem.games.axis_allies.economy.victory import side_income, victories
from pbem.games.axis_allies.model.position import Position

TURNS_OF_INCOME = 2  # one side gains what the other loses
COMPLEX = 8
CAPITAL = 40  # besides the cash in it
CITY = 6
WITHIN_REACH = 10  # of the income that wins


def worths(position: Position) -> dict[str, float]:
    book = position.book
    turns = TURNS_OF_INCOME * (2 if _income_could_win(position) else 1)
    found: dict[str, float] = {}
    for name, land in book.land.items():
        found[name] = max(turns * land.value, 0.6)
        if position.complex_in(name):
            found[name] += COMPLEX
        if land.city:
            found[name] += CITY
    for power, capital in book.capital.items():
        if capital:
            found[capital] += CAPITAL + position.income(power)
    return found


def _income_could_win(position: Position) -> bool:
    ways = (way for way in victories(position.book) if way.income)
    return any(side_income(position, way.side) + WITHIN_REACH >= way.income for way in ways)
