"""A game's steps, gathered into turns."""

from collections.abc import Iterator
from dataclasses import dataclass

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
    overruled = frozenset(range(last)) - {step.step for step in table.timeline(table.step)}
    number, begun, steps = 0, game.load(table.at(0).state), list[Step]()
    for step in map(table.at, range(last + 1)):
        steps.append(step)
        state = game.load(step.state)
        if step.step in (0, last) or game.turn_number(state) != game.turn_number(begun):
            summary = game.summary(begun)
            yield Chapter(number, summary["round"], summary["turn"] or "", steps, overruled)
            number, begun, steps = number + 1, state, []
