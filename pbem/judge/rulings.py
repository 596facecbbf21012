"""A ruling as the GM writes it, read and checked against the game before anything is done."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pbem.dice.logged import no_new_dice
from pbem.games.protocol import Order, Reading, Submission
from pbem.games.reading.problems import Fault, Line, Problem, Refused, illegal
from pbem.games.stepping import vet
from pbem.judge.bench import Bench
from pbem.judge.decrees import SEQUENCE, Decree, read_decree
from pbem.judge.petitions import Petition, numbered, open_now
from pbem.judge.table import Table

MOST_LINES = 100
_MARKS = r"[\s*_\u2022-]{0,20}"
_REASON = re.compile(rf"{_MARKS}reasons?{_MARKS}:[\s*_]*(.*)", re.IGNORECASE)
_ORDERS_FOR = re.compile(rf"{_MARKS}(orders for [^:]{{1,60}}):?(.*)", re.IGNORECASE)
_VERBS = "add|remove|move|set|give|change|allow|skip|pause|resume|end|reopen|roll|turn|switch|option|take|put"
_STARTS = re.compile(rf"{_MARKS}(?:\d{{1,2}}[.)] )?((?:{_VERBS})\b.*)", re.IGNORECASE)
_NEXT = re.compile(rf"(?<=[;.])\s+(?=(?:{_VERBS}|orders for)\b|reason ?:)", re.IGNORECASE)
_WRAPPED = 60


@dataclass
class Written:
    lines: list[Line] = field(default_factory=list)
    orders: dict[int, str] = field(default_factory=dict)  # the lines under "Orders for", by number
    reasons: list[str] = field(default_factory=list)
    chat: list[Line] = field(default_factory=list)


def read_ruling(table: Table, lines: Sequence[Line]) -> Written:
    """Sorts the lines under `Ruling:` into the ruling itself, orders for a seat, and the reason."""
    written, under, above = Written(), "", ""
    for number, typed in ((line.number, line.text) for line in lines):
        wrapped = len(above) + len("".join(typed.split()[:1])) >= _WRAPPED and bool(typed.strip())
        pieces = [typed] if under == "orders" or _REASON.match(typed) else _NEXT.split(typed)
        for text in pieces:
            under = _sort(table, written, Line(number, text.strip()), under, wrapped)
        above = typed
    return written


def _sort(table: Table, written: Written, line: Line, under: str, wrapped: bool) -> str:
    """Files one line, and says what the next stands under."""
    text = line.text
    if match := _REASON.match(text):
        written.reasons.append(match[1].strip())
        return "reason"
    if match := _ORDERS_FOR.match(text):
        written.lines.append(Line(line.number, match[1]))
        written.orders[line.number] = f"As {match[1][len('orders for') :].strip()}: {match[2]}"
        return "orders"
    if under == "orders":
        written.orders[line.number] = text
        return under
    command = _STARTS.match(text)
    if not any(map(str.isalnum, text)):
        return ""
    if under == "reason" and not (command and text[0].isupper() and written.reasons[-1]):
        written.reasons[-1] = f"{written.reasons[-1]} {text}".strip()
    elif under == "line" and wrapped and not command:
        written.lines[-1] = Line(written.lines[-1].number, f"{written.lines[-1].text} {text}")
    elif command or not _is_chat(table, text):
        written.lines.append(Line(line.number, command[1] if command else text))
        return "line"
    else:
        written.chat.append(line)
    return under


def _is_chat(table: Table, text: str) -> bool:
    """A line that names a number, a seat or a unit may be a ruling with a slip in it."""
    try:
        if read_decree(text).verb != "edit":
            return False
    except Refused:
        return False
    words = re.findall(r"\w+", text)
    named = len(words) > 2 and any(word.isdecimal() or word in table.game.seats for word in words)
    return not named and bool(table.game.read(text, table.state, table.game.seats).chat)


def prepare(table: Table, written: Written, sender: Sequence[str], reason: str = "") -> Petition:
    """Raises Refused with every problem. No die is rolled, and none can lead to a refusal later."""
    bench = Bench(table, table.step, no_new_dice)
    decrees, problems = _decrees(written)
    problems += _form_problems(written, [decree for decree, _ in decrees], reason)
    lines: list[str] = []
    seats: dict[str, str] = {}
    for decree, line in decrees:
        try:
            lines.append(bench.rule(line.text))
        except Refused as refusal:
            problems += [problem.on(line) for problem in refusal.problems]
        else:
            if decree.verb in ("orders", "skip"):
                seats[bench.seat(read_decree(lines[-1]).name)] = decree.verb
    if not problems:
        problems += _impossible(bench)
    orders: tuple[Order, ...] = ()
    if seats and not problems:
        orders = _orders(bench, written, seats, table)
    if problems:
        raise Refused(sorted(problems, key=lambda problem: problem.line.number if problem.line else 0))
    given = numbered(orders, table.step.step + 1, lines)
    return Petition("ruling", tuple(sender), given, people=table.people, reason=reason or written.reasons[0])


def _decrees(written: Written) -> tuple[list[tuple[Decree, Line]], list[Problem]]:
    decrees, problems = [], []
    for line in written.lines[:MOST_LINES]:
        try:
            decrees.append((read_decree(line.text), line))
        except Refused as refusal:
            problems += [problem.on(line) for problem in refusal.problems]
    return sorted(decrees, key=lambda entry: SEQUENCE.index(entry[0].verb)), problems


def _form_problems(written: Written, decrees: Sequence[Decree], reason: str) -> list[Problem]:
    verbs = [decree.verb for decree in decrees]
    checks = (
        (not written.lines, "empty-ruling", "There is no ruling here.", "Write its lines under Ruling:"),
        (
            len(written.lines) > MOST_LINES,
            "past-limit",
            f"A ruling has up to {MOST_LINES} lines.",
            "Split it.",
        ),
        (
            not (reason or any(written.reasons)),
            "no-reason",
            "Every ruling needs a reason.",
            "Add a line that starts with Reason:",
        ),
        (
            len(written.reasons) > 1,
            "two-reasons",
            "A ruling has one reason.",
            "Join them, or send two rulings.",
        ),
        (verbs.count("back") > 1, "two-rollbacks", "A ruling can roll back once.", "Choose one step."),
        (
            "die" in verbs and bool({"back", "edit", "option", "reopen", "skip", "orders"} & set(verbs)),
            "die-alone",
            "Nobody knows where a changed die leads, so nothing else can be changed with it.",
            "Send the rest as another ruling, once you have the report.",
        ),
    )
    return [Problem(code, why, fix, fault=Fault.ILLEGAL) for failed, code, why, fix in checks if failed]


def _impossible(bench: Bench) -> list[Problem]:
    start: Any = bench.game.load(bench.history.at(bench.base).state)
    before = set(bench.game.faults(start))
    fix = "The lines apply together, so you can mend that in the same ruling."
    return [
        Problem("impossible", f"That would leave an impossible position: {fault}.", fix)
        for fault in bench.game.faults(bench.state)
        if fault not in before
    ]


def _orders(bench: Bench, written: Written, seats: dict[str, str], table: Table) -> tuple[Order, ...]:
    """What the GM sends for seats, or the usual orders for those that are skipped."""
    game, state = bench.game, bench.state
    if len(set(seats.values())) > 1:
        raise illegal("skip-alone", "A ruling either skips a turn or gives orders.", "Send two rulings.")
    if written.orders:
        text = "\n".join(written.orders.get(number, "") for number in range(1, max(written.orders) + 1))
    else:
        awaited = [decision for decision in game.decisions(state) if decision.awaited]
        text = "\n".join(f"As {seat}:\n{d.default}" for d in awaited for seat in d.seats if seat in seats)
    reading: Reading = game.read(text, state, list(seats))
    written.chat += reading.chat
    if not (reading.orders or reading.problems):
        raise illegal("no-orders", "I found no orders for that seat.", "Write them on the lines below.")
    orders = numbered(reading.orders, table.step.step + 1)
    vet(game, state, reading, Submission(orders, bench.held, open_now(bench), table.people))
    return orders
