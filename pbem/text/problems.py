"""Says what is wrong with an order, in a form that a player can act on."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import StrEnum

from pbem import work


@dataclass(frozen=True, slots=True)
class Line:
    """Holds a line of a mail as the player typed it, numbered from 1."""

    number: int
    text: str


class ProblemKind(StrEnum):
    UNREADABLE = "unreadable"
    AMBIGUOUS = "ambiguous"
    ILLEGAL = "illegal"
    LATE = "late"


@dataclass(frozen=True, slots=True)
class Problem:
    code: str  # tests match the code, so the wording can improve
    reason: str
    fix: str
    rule: str = ""
    fault: ProblemKind = ProblemKind.ILLEGAL
    line: Line | None = None
    knock_on: bool = False  # it may be no more than the result of a fault on an earlier line
    chancy: bool = False  # losses in this turn's battles could take it away
    sample_reply: str = ""  # what would mend it, once the player has put in their own figures

    def on(self, line: Line | None) -> "Problem":
        return self if self.line else replace(self, line=line)

    @property
    def message(self) -> str:
        rule = f" ({self.rule})" if self.rule else ""
        return f"{self.reason}{rule} {self.fix}"


@dataclass(frozen=True, slots=True)
class Guess:
    """The judge had to guess, mend or pass over something on this line, so the orders are only offered."""

    line: Line
    note: str = ""  # says what it did, if the orders do not show that


class Refused(Exception):
    """The orders cannot be carried out, and nothing has changed."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(" ".join(problem.message for problem in self.problems))

    def on(self, line: Line | None) -> "Refused":
        """Returns the same refusal, with this line given to each problem that has none."""
        return Refused(problem.on(line) for problem in self.problems)


@contextmanager
def gathering(problems: list[Problem], line: Line | None = None) -> Iterator[None]:
    """Adds a refusal's problems to the list, each with this line if it has none, and carries on."""
    try:
        yield
    except Refused as refusal:
        problems += refusal.on(line).problems


def by_line(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(dict.fromkeys(problems), key=lambda problem: problem.line.number if problem.line else 0)


def worth_telling(problems: Iterable[Problem]) -> tuple[Problem, ...]:
    """Returns the problems in the order of their lines, without those that may follow from an earlier one."""
    return tuple(problem for n, problem in enumerate(by_line(problems)) if not (n and problem.knock_on))


def illegal(code: str, reason: str, fix: str, rule: str = "", *, knock_on: bool = False) -> Refused:
    return Refused([Problem(code, reason, fix, rule, knock_on=knock_on)])


def unreadable(code: str, reason: str, fix: str) -> Refused:
    return Refused([Problem(code, reason, fix, fault=ProblemKind.UNREADABLE)])


def write_like(code: str, reason: str, example: str) -> Refused:
    return unreadable(code, reason, f"Write it like: {example}")


def ambiguous(code: str, reason: str, fix: str) -> Refused:
    return Refused([Problem(code, reason, fix, fault=ProblemKind.AMBIGUOUS)])


def late(line: Line) -> Problem:
    return Problem(
        "late",
        "Your mail answers an older message, and the game has moved on since.",
        "Look at the position as it is now, then send your orders in reply to this mail.",
        fault=ProblemKind.LATE,
        line=line,
    )


TOO_MUCH_WORK = Problem(
    "too-much-work",
    f"This mail is past the limit of {work.ORDERS.most:,} points of work to read and check it.",
    "Send it in shorter parts, with names in full, one order to a line, and any long talk after Say:",
    fault=ProblemKind.UNREADABLE,
)
