"""Reads a mail, and lets the rules settle its ambiguities.

Where exactly one reading of a word is legal it is taken, and the receipt shows it. Otherwise we ask.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import NamedTuple

from pbem.games.axis_allies.combat.questions import attacks_ahead
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.parser.context import SenderFacts
from pbem.games.axis_allies.parser.lines import ParsedLine
from pbem.games.axis_allies.parser.phrase import Ambiguity, Key
from pbem.games.axis_allies.parser.reader import ParsedMail, read_mail
from pbem.games.axis_allies.turn.added_orders import open_pregame
from pbem.games.axis_allies.turn.phases import phase_number, phases
from pbem.games.protocol import Order, Reading
from pbem.text.problems import Problem, ProblemKind
from pbem.text.words import listed

MOST_READINGS = 128  # of one line, or of a heading with its lines
MOST_LINES_TRIED = 12_000  # over all the readings of a mail
MOST_ORDERS_JUDGED = 6_000

Judge = Callable[[Sequence[Order]], Sequence[Problem]]


class _Trial(NamedTuple):
    picks: dict[Key, str]
    orders: tuple[str, ...]
    own: list[Problem]  # of the lines in doubt
    others: int


def sender_of(position: Position, seats: Sequence[str]) -> SenderFacts:
    state = position.state
    question = position.turn.question
    pregame = open_pregame(position)
    asked = tuple(seat for seat in seats if question and seat in question.seats)
    battles = [state.turn.battle.space] if state.turn.battle else attacks_ahead(position)
    names = [phase.name for phase in phases(position)]
    return SenderFacts(
        tuple(seats),
        position.power,
        asked,
        tuple(space for space in battles if any(unit.owner in asked for unit in state.at(space))),
        fought=phase_number(position) > names.index("combat"),
        bought=bool(position.purchase),
        waiting=state.turn.bought,
        prelude=pregame.decision.id if pregame else "",
        owners=state.owners,
        units={space: [(u.owner, u.kind) for u in state.at(space)] for space in sorted(state.stacks)},
    )


def read_strictly(
    position: Position, text: str, sender: SenderFacts, judge: Judge
) -> tuple[Reading, ParsedMail, dict[Key, str]]:
    """Returns the reading, the mail's lines as first parsed, and the meaning taken for each ambiguity."""
    reader = _Disambiguator(position, text, sender, judge)
    mail = reader.read({})
    return reader.reading(mail), mail, reader.picks


class _Disambiguator:
    def __init__(self, position: Position, text: str, sender: SenderFacts, judge: Judge) -> None:
        self.book = position.book
        self.text = text
        self.sender = sender
        self.judge = judge
        self.picks: dict[Key, str] = {}
        self.usual: set[tuple[Key, str]] = set()
        self.judged: dict[frozenset[tuple[Key, str]], tuple[Reading, list[Problem]]] = {}
        self.trials_left = MOST_LINES_TRIED // (text.count("\n") + len(text) // 80 + 10)

    def read(self, picks: Mapping[Key, str]) -> ParsedMail:
        return read_mail(self.book, self.text, self.sender, {**self.picks, **picks})

    def reading(self, mail: ParsedMail) -> Reading:
        # Judging costs more than reading, and more again with each order that it has to fit in.
        given = sum(len(parsed.context.said) for parsed in mail.lines)
        self.trials_left = min(self.trials_left, MOST_ORDERS_JUDGED // (given + 10))
        self.usual = {(doubt.key, doubt.readings[0]) for parsed in mail.lines for doubt in parsed.doubts}
        queried: list[Problem] = []
        for lines in list(_clusters(mail.lines)):
            queried += self._settle(lines)
        reading = (self.read({}) if self.picks else mail).reading()
        asked = {problem.line for problem in queried}
        orders = tuple(order for order in reading.orders if order.line not in asked)
        return replace(reading, orders=orders, problems=(*reading.problems, *queried))

    def _settle(self, lines: list[ParsedLine]) -> list[Problem]:
        doubts = list({doubt.key: doubt for parsed in lines for doubt in parsed.doubts}.values())
        trials = self._trials(lines, {doubt.key: doubt.readings for doubt in doubts})
        if any(doubt.spare for doubt in doubts) and trials and all(trial.own for trial in trials):
            trials = self._trials(lines, {doubt.key: doubt.readings + doubt.spare for doubt in doubts})
        if not trials:
            return _too_many_ways(lines, doubts)
        fewest = min((len(trial.own), trial.others) for trial in trials)
        best = list({t.orders: t for t in trials if (len(t.own), t.others) == fewest}.values())
        self.picks |= best[0].picks
        differing = [doubt for doubt in doubts if len({trial.picks[doubt.key] for trial in best}) > 1]
        if not differing:
            return []
        if best[0].own:
            return _none_legal(lines, differing[0], best, self.picks)
        readings = [trial.picks[differing[0].key] for trial in best]
        return _query(lines, differing[0], readings, "Each would be legal, so write which you mean in full.")

    def _trials(self, lines: list[ParsedLine], readings: Mapping[Key, Sequence[str]]) -> list[_Trial]:
        """Tries every way to combine these readings, or none if there are too many."""
        if prod(map(len, readings.values())) > min(MOST_READINGS, self.trials_left):
            return []
        numbers = {parsed.line.number for parsed in lines}
        return [
            self._try(dict(zip(readings, way, strict=True)), numbers) for way in product(*readings.values())
        ]

    def _try(self, picks: dict[Key, str], numbers: set[int]) -> _Trial:
        # Most trials take every doubt at its first reading, and one judgement serves them all.
        changed = frozenset(pick for pick in {**self.picks, **picks}.items() if pick not in self.usual)
        if changed not in self.judged:
            self.trials_left -= 1
            reading = self.read(picks).reading()
            self.judged[changed] = reading, [*reading.problems, *self.judge(reading.orders)]
        reading, problems = self.judged[changed]
        own = [problem for problem in problems if problem.line and problem.line.number in numbers]
        return _Trial(picks, tuple(order.text for order in reading.orders), own, len(problems) - len(own))


def _clusters(lines: Sequence[ParsedLine]) -> Iterator[list[ParsedLine]]:
    """Yields each ambiguous line, together with the lines under it if it is a heading."""
    at = 0
    while at < len(lines):
        first = lines[at]
        block = first.context.block
        is_heading = block and (not at or block is not lines[at - 1].context.block)
        end = at + 1
        while first.doubts and is_heading and end < len(lines) and lines[end].context.block is block:
            end += 1
        if first.doubts:
            yield list(lines[at:end])
        at = end


def _query(lines: Sequence[ParsedLine], doubt: Ambiguity, readings: Sequence[str], fix: str) -> list[Problem]:
    line = next(parsed.line for parsed in lines if parsed.line.number == doubt.key[0])
    readings = list(dict.fromkeys(readings))
    some = [*readings[:6], "others"] if len(readings) > 7 else readings
    reason = f"{doubt.what[0].upper()}{doubt.what[1:]} could be {listed(some, 'or')}."
    return [Problem("ambiguous", reason, fix, fault=ProblemKind.AMBIGUOUS, line=line)]


def _too_many_ways(lines: Sequence[ParsedLine], doubts: Sequence[Ambiguity]) -> list[Problem]:
    """Asks about the first word with several usual readings. If there is none, the usual ones stand."""
    doubt = next((doubt for doubt in doubts if len(doubt.readings) > 1), None)
    fix = "There are too many ways to read these orders for me to try them all, so write the names in full."
    return _query(lines, doubt, doubt.readings, fix) if doubt else []


def _none_legal(
    lines: Sequence[ParsedLine], doubt: Ambiguity, best: Sequence[_Trial], picks: dict[Key, str]
) -> list[Problem]:
    """Picks the one reading that has the units, so that its own fault is told, or else asks which."""
    likely = [
        trial for trial in best if not {each.code for each in trial.own} & {"no-units", "wrong-terrain"}
    ]
    if len(likely) == 1 or doubt.spare:
        picks |= (best if doubt.spare else likely)[0].picks
        return []
    tried = (likely or best)[0]
    fix = f"None of them is legal. With {tried.picks[doubt.key]}: {tried.own[0].reason}"
    return _query(lines, doubt, [trial.picks[doubt.key] for trial in best], fix)
