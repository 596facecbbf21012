"""Victory in Roger Cooper's 1962 is tested as each round ends.

The Communists win by collecting more than the West in a round, and the West by destroying all their units.
"""

from collections.abc import Iterator

from pbem.games.axis_allies.economy.victory import VICTORY
from pbem.games.axis_allies.model.play import CREDITED, Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, ReportLine, Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.turn.decisions import NOTES
from pbem.games.axis_allies.turn.phases import TURN_END
from pbem.games.protocol import Data

rule = Rule(
    "cold-war-victory",
    "As a round ends, the Communists win if they collected more in it than the West, and the West wins if "
    "no Communist unit is left",
    editions=CLASSIC_ONLY,
)

EAST, WEST = "Communists", "West"


def _applies(book: Rulebook) -> bool:
    return {EAST, WEST} <= set(book.side.values())


def _this_round(position: Position) -> dict[str, int]:
    kept = position.slot(rule)
    return dict(kept["collected"]) if kept.get("round") == position.state.round else {}


def _note(play: Play, power: str, amount: int) -> None:
    so_far = _this_round(play)
    so_far[power] = so_far.get(power, 0) + amount
    play.state.slots[rule.name] = {"round": play.state.round, "collected": so_far}


def _collected(position: Position, side: str) -> int:
    """Returns a side's income this round. A power with no turn on record counts what it would collect now."""
    known = _this_round(position)
    return sum(
        known.get(power, position.income(power) if position.holds_capital(power) else 0)
        for power in position.book.powers_of(side)
    )


def _units_left(position: Position) -> int:
    return sum(position.book.side[unit.owner] == EAST for unit in position.state.units())


@rule.on(CREDITED)
def count_income(play: Play, power: str, amount: int, reason: str) -> None:
    if reason == "income" and _applies(play.book):
        _note(play, power, amount)


@rule.on(TURN_END)
def report_the_round(play: Play) -> None:
    if _applies(play.book):
        _note(play, play.power, 0)
        if play.power == play.book.powers[-1]:
            east, west = _collected(play, EAST), _collected(play, WEST)
            play.report("round-income", round=play.state.round, east=east, west=west, units=_units_left(play))


@rule.on(VICTORY)
def who_has_won(side: str, position: Position) -> str:
    if side or not _applies(position.book) or position.power != position.book.powers[-1]:
        return side
    if _collected(position, EAST) > _collected(position, WEST):
        return EAST
    return "" if _units_left(position) else WEST


@rule.on(NOTES)
def how_it_stands(position: Position) -> Iterator[str]:
    if _applies(position.book) and not position.state.winner:
        score = f"{_collected(position, EAST)} to {_collected(position, WEST)}"
        yield f"The {EAST} win by collecting more than the {WEST} in a round: this one stands at {score}."
        yield f"The {WEST} wins by destroying every Communist unit: {_units_left(position)} to go."


@rule.tells("round-income")
def tell_round(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    gone = "" if it["units"] else " No Communist unit is left."
    yield ReportLine(
        f"In round {it['round']} the {EAST} collected {it['east']}, and the {WEST} {it['west']}.{gone}",
        brief=True,
    )
