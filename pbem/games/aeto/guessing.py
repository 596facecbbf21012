"""A line that is no clean order is searched for the orders that best account for all that it mentions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf
from typing import NamedTuple

from pbem import work
from pbem.games.aeto.clauses import Clause, clauses_in, plain
from pbem.games.aeto.guessed_books import OF_NATIONS, OF_UNITS
from pbem.games.aeto.guessed_fights import ANSWERS, FIGHTS
from pbem.games.aeto.ledger import entries_in
from pbem.games.aeto.orders import ORDERS
from pbem.games.aeto.play import AetoPlay
from pbem.games.aeto.slots import Slots
from pbem.games.aeto.wordings import REFERENCES, RESERVATIONS, SHAPES
from pbem.text.problems import Problem, Refused
from pbem.text.words import listed

_USUAL_ANSWERS = {
    "Defend": "No support",
    "Intercept": "No interception",
    "Second": "Break off",
}  # each gives way to a fuller one
_MOST_CLAUSES = 30
_LONGEST_RUN = 9  # clauses of one order
_AN_ORDER = 1.0  # these costs are weighed against those of the mentions that are passed over
_A_FULL_STOP = 0.4  # within an order
_A_MISSING_VALUE = 1.5
_MOST_FOR_TALK = 2.8  # less than a cue with a name


class Guessed(NamedTuple):
    orders: tuple[str, ...] = ()
    passed_over: tuple[str, ...] = ()
    cost: float = 0

    @property
    def note(self) -> str:
        words = (f'"{each}"' for each in dict.fromkeys(self.passed_over))
        return f"I passed over {listed(words)}." if self.passed_over else ""

    @property
    def is_talk(self) -> bool:
        return not self.orders and self.cost < _MOST_FOR_TALK

    def then(self, other: "Guessed") -> "Guessed":
        # Only units and EPs can be meant twice: "That's all. End of turn" ends one month.
        new = (it for it in other.orders if it not in self.orders or re.search(r"\b\d+ ", it))
        orders = (*self.orders, *new)
        answers = {_USUAL_ANSWERS.get(each.partition(" ")[0]) for each in orders}
        return Guessed(
            tuple(each for each in orders if each not in answers),
            self.passed_over + other.passed_over,
            self.cost + other.cost,
        )


@dataclass
class OrderFinder:
    play: AetoPlay
    seats: Sequence[str]
    _problems: dict[str, Problem | None] = field(default_factory=dict)

    @property
    def stage(self) -> str:
        """Says what the sender's side is being asked, if anything."""
        asked = self.play.asked
        is_asked = asked and self.play.side(asked[1]) in map(self.play.side, self.seats)
        return asked[0].partition("/")[0] if asked and is_asked else ""

    def clauses(self, text: str) -> list[Clause]:
        return clauses_in(plain(text), self.play, self.seats)

    def guess(self, text: str) -> Guessed | None:
        """Returns what a line most likely means, which may be no order, or None if there is no telling."""
        shaped = (
            (it.expand(order),) for shape, order in SHAPES if (it := re.fullmatch(shape, text, re.IGNORECASE))
        )
        for orders in (*shaped, entries_in(text)):
            if orders and not any(map(self.problem, orders)):
                return Guessed(orders)
        clauses = self.clauses(text)
        if (
            RESERVATIONS.search(plain(text))
            or len(clauses) > _MOST_CLAUSES
            or any(each.is_vague for each in clauses)
        ):
            return None
        if _may_name_a_type(clauses):
            return None
        # best[n] accounts for the first n clauses.
        best = [Guessed(passed_over=tuple(REFERENCES.findall(text)))]
        for end in range(1, len(clauses) + 1):
            starts = range(end - 1, max(end - _LONGEST_RUN, 0) - 1, -1)
            ways = (
                best[start].then(it)
                for start in starts
                if best[start].cost < inf
                for it in self._readings(clauses[start:end])
            )
            best.append(min(ways, key=lambda each: round(each.cost, 2), default=Guessed(cost=inf)))
        return best[-1] if best[-1].cost < inf else None

    def problem(self, order: str) -> Problem | None:
        """Returns what stops a text from being read as an order, if anything does."""
        if order not in self._problems:
            self._problems[order] = None
            try:
                ORDERS.read(order, self.play, self.seats)
            except Refused as refusal:
                self._problems[order] = refusal.problems[0]
        return self._problems[order]

    def _readings(self, run: Sequence[Clause]) -> Iterator[Guessed]:
        """Yields each order that a run of clauses could be, and a lone clause as talk."""
        if len(run) == 1:
            yield Guessed((), (_quoted(run[0]),), Slots(run, self.play, self.seats, "").cost())
        if not (run[0].mentions and run[-1].mentions) or work.ORDERS.spent > work.ORDERS.most // 3:
            return
        stage = self.stage
        for fill in (*ANSWERS, *FIGHTS, *OF_UNITS, *OF_NATIONS):
            slots = Slots(run, self.play, self.seats, stage)
            work.ORDERS.spend(1 + len(slots.mentions) // 4)
            orders = tuple(" ".join(each.split()) for each in fill(slots).splitlines())
            cost = slots.cost() if orders else inf
            if cost == inf:
                continue
            codes = {problem.code for problem in map(self.problem, orders) if problem}
            if codes <= {"value-needed", "automatic"}:
                cost += _AN_ORDER + _A_FULL_STOP * (run[-1].sentence - run[0].sentence)
                yield Guessed(orders, tuple(_passed_over(slots)), cost + _A_MISSING_VALUE * len(codes))


def _quoted(clause: Clause) -> str:
    return clause.text.strip(" ,.;:!()-")


def _passed_over(slots: Slots) -> Iterator[str]:
    for clause in slots.clauses:
        if slots.used.isdisjoint(clause.mentions):
            yield _quoted(clause)
            continue
        left = (each for each in clause.mentions if each not in slots.used)
        yield from (each.typed for each in left if each.kind != "word" or each.is_telling)


def _may_name_a_type(clauses: Sequence[Clause]) -> bool:
    """Says whether an unknown name is listed with an order's own, as in "2 Halifax and Whirlwind"."""
    return any(
        any(each.means("unit", "name") and each.before for each in before.mentions[-1:])
        and any(each.is_telling for each in before.mentions)
        and re.fullmatch(r"and [A-Z][a-z]+\W*", clause.text)
        and any(each.means("name") for each in clause.mentions)
        for before, clause in pairwise(clauses)
    )
