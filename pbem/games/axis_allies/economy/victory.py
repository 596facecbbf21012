"""The conditions of victory decide who has won (SE-17)."""

from collections.abc import Iterable
from fractions import Fraction

from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Value
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.scenario import Victory

VICTORIES: Value[tuple[Victory, ...], [Rulebook]] = Value()
"""Gives the ways to win."""
VICTORY: Value[str, [Position]] = Value()
"""Gives the side that has won as a turn ends, or an empty string."""


def victories(book: Rulebook) -> tuple[Victory, ...]:
    """Returns the ways to win. One by victory cities is given as the territories to hold."""
    cities = tuple(name for name, land in book.land.items() if land.city)
    return tuple(
        victory.model_copy(update={"hold": victory.cities, "of": cities}) if victory.cities else victory
        for victory in book.value(VICTORIES, book.scenario.victory, book)
    )


def held(position: Position, side: str, territories: Iterable[str]) -> list[str]:
    owners = position.state.owners
    return [name for name in territories if name in owners and position.book.side[owners[name]] == side]


def side_income(position: Position, side: str) -> int:
    return sum(map(position.income, position.book.powers_of(side)))


def check_victory(play: Play) -> None:
    """Looks for a winner as a turn ends. If both sides qualify, the one that has just moved wins."""
    book = play.book
    met = [
        victory
        for victory in victories(book)
        if (victory.after == "turn" or play.power == book.powers[-1])
        and len(held(play, victory.side, victory.of)) >= victory.hold
        and held(play, victory.side, victory.and_all) == list(victory.and_all)
        and (not victory.income or side_income(play, victory.side) >= victory.income)
    ]
    met.sort(key=lambda victory: victory.side != book.side[play.power])
    side = play.state.winner = book.value(VICTORY, met[0].side if met else "", play)
    if side:
        how = next((victory for victory in met if victory.side == side), None)
        capitals = held(play, side, how.of) if how else []
        best = [] if how and how.cities else _best(play)  # victory cities name no best power (ED-18.1)
        play.report("victory", side=side, capitals=capitals, income=side_income(play, side), best=best)


def _best(position: Position) -> list[str]:
    """Returns the winning powers whose income grew by the largest share (SE-17.4)."""
    book = position.book
    growth = {}
    for power in book.powers_of(position.state.winner):
        at_start = sum(land.value for land in book.land.values() if land.owner == power)
        growth[power] = Fraction(position.income(power), at_start or 1)
    return [power for power in growth if growth[power] == max(growth.values())]
