"""A game's steps, gathered into turns."""

from collections.abc import Iterator
from dataclasses import dataclass

from pbem.games.protocol import Data
from pbem.judge.table import Table
from pbem.record import Step


@dataclass(frozen=True)
class Chapter:
    number: int  # 0 is the opening
    round: int
    turn: str  # empty in a game where everybody moves at once
    steps: list[Step]
    overruled: frozenset[int]

    @property
    def file(self) -> str:
        return f"turn-{self.number:03}"

    @property
    def title(self) -> str:
        return f"Round {self.round}{f': {self.turn}' * bool(self.turn)}" if self.number else "The opening"

    @property
    def standing(self) -> list[Step]:
        return [step for step in self.steps if step.step not in self.overruled]

    @property
    def ruled(self) -> bool:
        return any(step.kind == "ruling" for step in self.steps)


def chapters(table: Table) -> Iterator[Chapter]:
    """In the order of the journal, so a turn that was rolled back and played again has two."""
    game, last = table.game, table.step.step
    every = [table.at(number) for number in range(last + 1)]
    standing = {step.step for step in table.timeline(table.step)}
    overruled = frozenset(step.step for step in every if step.step not in standing and step.acts)
    groups: list[tuple[Data, list[Step]]] = []
    turn = None
    for step in every:
        # A ruling that goes back belongs to the turn that it goes back to.
        before = game.load(table.at(step.base).state)
        if (this := game.turn_number(before) if step.step else 0) != turn:
            groups.append((game.summary(before), []))
        groups[-1][1].append(step)
        turn = this
    for number, (summary, steps) in enumerate(groups):
        yield Chapter(number, summary["round"], summary["turn"] or "", steps, overruled)
