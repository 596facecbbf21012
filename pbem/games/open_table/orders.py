"""Reading labelled rolls and sealed orders."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from pbem.games.protocol import Order, Reading
from pbem.games.reading.names import Names
from pbem.games.reading.problems import Line, Problem, Refused, ambiguous, illegal, unreadable
from pbem.games.reading.words import NUMBER_WORDS, listed, said

MOST_DICE = 100
MOST_SIDES = 1000
MOST_ROLLS = 50
LONGEST_LABEL = 200
EXAMPLE = "roll 3d6+1 for the assault on Lille"
SEALED = "Sealed: "

_BULLET = re.compile(r"(?:[-*\u2022]|\d{1,3}[.)])\s+")
_DICE = r"(\d{0,9}) ?d ?(\d{1,9})(?: ?([-+\u2212\u2013]) ?(\d{1,9}))?"
_ROLL = re.compile(rf"roll\b:? ?{_DICE}(?: ?[:,]| for\b:?|$) ?(.*)", re.IGNORECASE)
_COUNT = "|".join([r"\d{1,9}", "an?", *NUMBER_WORDS])
_IN_WORDS = re.compile(
    rf"roll\b:? (?:(?P<count>{_COUNT}) )?(?:(?:(?P<sides>{_COUNT})[ -]sided )?(?:die|dice)\b"
    r"|d(?P<d>\d{1,9})\b)",
    re.IGNORECASE,
)
_UNMARKED = re.compile(rf"roll\b:? ?{_DICE} (?=[^\W\d])(.*)", re.IGNORECASE)
_ARITHMETIC = re.compile(
    r"\b(?:\d*d\d+|x ?\d+|plus|minus|times|twice|thrice|each|drop|keep|highest|lowest|best|worst|re-?roll|"
    r"explod\w+|(?:dis)?advantage|for)\b|^(?:and|or|with|x)\b|[-+] ?\d",
    re.IGNORECASE,
)
_MIGHT_ROLL = re.compile(r"roll\b|.*\b\d{0,9}d\d{1,9}\b", re.IGNORECASE)
_SEALED = re.compile(r"(?:seal|sealed|secret)(?: orders?)? ?(?::(.*)|$)", re.IGNORECASE)
_END = re.compile(r"end(?: of)?(?: sealed)?(?: orders?)?\.?", re.IGNORECASE)
_AS = re.compile(r"as ([^:]{1,60}):(.*)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class LabelledRoll:
    count: int
    sides: int
    modifier: int
    label: str

    @property
    def dice(self) -> str:
        return f"{self.count}d{self.sides}{f'{self.modifier:+}' if self.modifier else ''}"

    def __str__(self) -> str:
        return f"roll {self.dice} for {self.label}"


def _number(word: str) -> int:
    return int(word) if word.isdecimal() else NUMBER_WORDS.get(word.lower(), 1)


def _in_figures(text: str) -> str:
    """From "three six-sided dice" to 3d6. The table does not know its game, so it has no usual die."""
    if not (match := _IN_WORDS.match(text)):
        return text
    count, rest = _number(match["count"] or "1"), text[match.end() :]
    if not (sides := match["sides"] or match["d"]):
        fix = f"For six sides, write: roll {count}d6{rest or ' for ...'}"
        raise ambiguous("which-dice", "That does not say how many sides the dice have.", fix)
    if not match["count"] and match[0].lower().endswith("dice"):
        raise ambiguous("which-dice", "That does not say how many dice.", f"Write it like: {EXAMPLE}")
    return f"roll {count}d{_number(sides)}{rest}"


def _as_roll(text: str) -> re.Match[str] | None:
    """With no "for", the words after the dice are their purpose, unless they might change the roll."""
    unmarked = _UNMARKED.fullmatch(text)
    return _ROLL.fullmatch(text) or (unmarked if unmarked and not _ARITHMETIC.search(unmarked[5]) else None)


def read_roll(text: str) -> LabelledRoll:
    if not (match := _as_roll(_in_figures(text))):
        raise unreadable("unreadable", "I could not read this as a roll.", f"Write it like: {EXAMPLE}")
    count, sides, label = int(match[1] or 1), int(match[2]), match[5].strip()
    if not label:
        reason = "A roll needs its purpose, fixed before the dice."
        raise unreadable("no-purpose", reason, f"Write it like: {EXAMPLE}")
    if not (1 <= count <= MOST_DICE and 2 <= sides <= MOST_SIDES and len(label) <= LONGEST_LABEL):
        reason = f"A roll is of 1 to {MOST_DICE} dice with 2 to {MOST_SIDES} sides, and its purpose has up to"
        raise illegal("past-limit", f"{reason} {LONGEST_LABEL} characters.", "Split it or shorten it.")
    return LabelledRoll(count, sides, int(match[4] or 0) * (1 if match[3] == "+" else -1), label)


def sealed_words(order: Order) -> list[str]:
    """Empty for a roll."""
    return [line.removeprefix(SEALED) for line in order.text.split("\n") if line.startswith(SEALED)]


@dataclass
class _Reader:
    seats: Sequence[str]
    speaking_as: str = ""
    sealing: str = ""  # "paragraph" or "block", while lines belong to a sealed order
    orders: list[Order] = field(default_factory=list)
    sealed: dict[str, tuple[Line, list[str]]] = field(default_factory=dict)

    def read(self, line: Line) -> bool:
        """False for chat."""
        text = " ".join(unicodedata.normalize("NFKC", line.text).split())
        if (match := _AS.fullmatch(text)) and self._speak_as(match[1]):
            text = match[2].strip()
        bare = _BULLET.sub("", text, count=1) if _BULLET.match(text) else text
        if not text:
            self.sealing = self.sealing if self.sealing == "block" else ""
        elif match := _SEALED.fullmatch(text):
            self.sealing = "paragraph" if match[1] and match[1].strip() else "block"
            self._seal(line, (match[1] or "").strip())
        elif self.sealing and _END.fullmatch(text):
            self.sealing = ""
        elif self.sealing == "block" or (self.sealing and not _ROLL.fullmatch(bare)):
            self._seal(line, text)
        elif _MIGHT_ROLL.match(bare):
            self.sealing = ""
            self.orders.append(Order(self._seat(), str(read_roll(bare)), line))
        else:
            return False
        return True

    def _speak_as(self, name: str) -> bool:
        found = Names(dict.fromkeys(self.seats, ())).meanings(name)
        if not found and self.sealing:
            return False
        if not found:
            raise illegal("not-your-seat", f"You do not play {name}.", f"You play {listed(self.seats)}.")
        self.speaking_as, self.sealing = found[0], ""
        return True

    def _seat(self) -> str:
        if not self.speaking_as and len(self.seats) > 1:
            reason = f"You play {listed(self.seats)}, and this could be for any of them."
            raise ambiguous("which-seat", reason, f"Put a line above it such as: As {self.seats[0]}:")
        return self.speaking_as or self.seats[0]

    def _seal(self, line: Line, words: str) -> None:
        self.sealed.setdefault(self._seat(), (line, []))[1].extend(filter(None, [words]))


def read_orders(text: str, seats: Sequence[str]) -> Reading:
    reader = _Reader(seats)
    problems: list[Problem] = []
    chat, spoken = [], []
    for number, typed in enumerate(text.splitlines(), 1):
        line = Line(number, typed.strip())
        try:
            if reader.sealing != "block" and (speech := said(typed)) is not None:
                spoken += [speech] if speech else []
            elif not reader.read(line):
                chat.append(line)
        except Refused as refusal:
            problems += [problem.on(line) for problem in refusal.problems]
    if len(reader.orders) > MOST_ROLLS:
        reason = f"A mail can ask for up to {MOST_ROLLS} rolls."
        problems.append(
            Problem("past-limit", reason, "Send the rest apart.", line=reader.orders[MOST_ROLLS].line)
        )
    for seat, (line, words) in reader.sealed.items():
        if words:
            reader.orders.append(Order(seat, "\n".join(SEALED + each for each in words), line))
        else:
            problems.append(
                Problem("empty", "There is nothing to seal.", "Write your orders after it.", line=line)
            )
    return Reading(tuple(reader.orders), tuple(problems), tuple(chat), tuple(spoken))
