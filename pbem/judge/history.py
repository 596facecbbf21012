"""A game's past, whether it comes from the database or from an export."""

import json
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from pbem.games import registry
from pbem.games.protocol import Game, Order
from pbem.record import LoggedRoll, Step


@lru_cache(maxsize=64)
def make_game(scenario: str, options: tuple[tuple[str, str], ...], seats: tuple[str, ...]) -> Game[Any]:
    return registry.create(json.loads(scenario), dict(options), seats)


class History(ABC):
    @abstractmethod
    def at(self, step: int) -> Step: ...

    @abstractmethod
    def orders(self, refs: Sequence[str]) -> tuple[Order, ...]:
        """Those that are known here: all of them in the database, and in an export none."""

    @abstractmethod
    def rules(self, options: Mapping[str, str]) -> Game[Any]:
        """Raises BadSetup."""

    def find_roll(self, number: int, last: Step) -> tuple[Step, LoggedRoll] | None:
        if not 1 <= number <= last.dice.rolls_made:
            return None
        step = self.at(bisect_left(range(last.step + 1), number, key=lambda n: self.at(n).dice.rolls_made))
        return step, step.rolls[number - step.rolls[0].number]

    def timeline(self, last: Step) -> Iterator[Step]:
        """Backwards, through the steps that led to this position, and none that was overruled."""
        while last.step:
            yield last
            last = self.at(last.base)
        yield last
