"""The way from a mail's text to a step, shared by the judge and by case files."""

from dataclasses import replace
from typing import TypeVar

from pbem.dice.source import Dice, DiceNeeded, NoDice
from pbem.games.protocol import Game, Order, Outcome, Reading, Submission
from pbem.games.reading.problems import Refused, worth_telling

S = TypeVar("S")


def numbered(reading: Reading, step: int) -> tuple[Order, ...]:
    """The orders, each with the reference that it keeps in the record."""
    return tuple(replace(order, ref=f"{step}.{n}") for n, order in enumerate(reading.orders, 1))


def take_step(game: Game[S], state: S, reading: Reading, submission: Submission, dice: Dice) -> Outcome[S]:
    """Refuses with every problem at once, and touches `dice` only for orders that cannot be refused."""
    if problems := worth_telling([*reading.problems, *game.foresee(state, submission)]):
        raise Refused(problems)
    try:
        return game.apply(state, submission, NoDice())
    except DiceNeeded:
        pass
    try:
        return game.apply(state, submission, dice)
    except Refused as refusal:
        # Passing this on would let a player see that the dice were bad, and try again.
        raise RuntimeError(f"the rules refused orders after a die was rolled: {refusal}") from refusal
