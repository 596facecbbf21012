"""A mail's lines to orders: headings, whose orders they are, and what is only chat."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pbem.games.axis_allies.orders import forms
from pbem.games.axis_allies.orders.grammar import CLAUSES, Grammar
from pbem.games.axis_allies.rulebook import Rulebook
from pbem.games.protocol import Order, Reading
from pbem.games.reading.problems import Line, Problem, Refused, ambiguous, illegal, unreadable
from pbem.games.reading.words import listed

_SAY = re.compile(r"\s*say\s*:(.*)", re.IGNORECASE)
_HEADINGS = ("research", "buy", "noncombat", "combat", "place")
_ORDER_WORDS = (
    *_HEADINGS,
    "battle",
    "defend",
    "end",
    "undo",
    "raid",
    "rocket",
    "attack",
    "move",
    "otherwise",
)


@dataclass(frozen=True, slots=True)
class Sender:
    """What reading needs to know of the game: whose orders these are, and what they were asked."""

    seats: tuple[str, ...]
    on_turn: str
    asked: tuple[str, ...] = ()  # their seats that have a question to answer
    battles: tuple[str, ...] = ()  # and what it is about


@dataclass
class _Reader:
    book: Rulebook
    sender: Sender
    on_turn: str
    speaking_as: str = ""
    heading: str = ""
    battle: str | None = None  # the space under a Battle or Defend heading; None if it was misspelt
    orders: list[Order] = field(default_factory=list)
    line: Line = field(default=Line(0, ""))

    def read(self, line: Line) -> bool:
        """False for chat."""
        self.line = line
        words = Grammar(self.book, line.text)
        if self._speaker(words) and words.done:
            return True
        if self._whole_line(words) or self._heading(words):
            return True
        if words.starts_clause():
            self._clauses(words)
        elif self._is_chat(words):
            return False
        else:
            self._order(words)
        return True

    def _speaker(self, words: Grammar) -> bool:
        power = self.book.power_names.take(words) if words.take("as") else ()
        if not power or not (words.take(":") or words.done):
            words.at = 0
            return False
        self.speaking_as, self.heading = power[0], ""
        if power[0] not in self.sender.seats:
            fix = f"You can give orders for {listed(self.sender.seats)}."
            raise illegal("not-your-power", f"You do not play {power[0]}.", fix)
        return True

    def _whole_line(self, words: Grammar) -> bool:
        start = words.at
        phrase = words.take("end turn anyway", "end turn", "undo", "press on", "defaults")
        if phrase == "defaults" and self.heading == "defend":
            words.at = start
            return False
        if phrase:
            words.finish(phrase)
            self.heading = ""
        if phrase.startswith("end"):
            self._give(forms.EndTurn(anyway=phrase.endswith("anyway")))
            powers = self.book.powers
            self.on_turn, self.speaking_as = powers[(powers.index(self.on_turn) + 1) % len(powers)], ""
        elif phrase == "undo":
            self._give(forms.Undo())
        elif phrase:
            self._give(forms.Answer("press on" if phrase == "press on" else "defaults"))
        return bool(phrase)

    def _heading(self, words: Grammar) -> bool:
        if not (heading := words.take(*_HEADINGS, "battle", "defend")):
            return False
        self.heading, self.battle = heading, None
        if heading == "defend" and words.take("anywhere"):
            self.battle = ""
        elif heading in ("battle", "defend"):
            self.battle = words.space(CLAUSES)
        words.take(":")
        if heading in ("battle", "defend") and not words.done:
            self._clauses(words)
        elif not words.done:
            self._order(words)
        elif heading == "battle" and self.battle:
            self._give(forms.Attack(self.battle))
        return True

    def _order(self, words: Grammar) -> None:
        match self.heading:
            case "research" | "buy" | "place" | "combat" | "noncombat":
                self._give(words.under(self.heading))
            case "battle":
                self._give(words.movement("combat"))
            case _ if words.next == "land":
                self._give(words.movement("noncombat"))
            case _:
                fix = "Put it under Research:, Buy:, Combat:, Noncombat: or Place:."
                raise unreadable("no-heading", "This looks like an order, but it has no heading.", fix)

    def _clauses(self, words: Grammar) -> None:
        clauses = words.clauses()
        if self.heading in ("battle", "defend"):
            attacking, space = self.heading == "battle", self.battle
        elif len(self.sender.battles) == 1:
            attacking, space = self.on_turn in self.sender.asked, self.sender.battles[0]
        elif self.sender.battles:
            reason = f"That could be for {listed(self.sender.battles, 'or')}."
            raise ambiguous("which-battle", reason, f"Start the line with: Defend {self.sender.battles[0]}:")
        else:
            fix = "Start the line with Battle or Defend and the space, as in: " + CLAUSES
            raise unreadable("no-heading", "I cannot tell which battle this is for.", fix)
        if space is not None:
            for clause in clauses:
                self._give(forms.Attack(space, clause) if attacking else forms.Defend(space, clause))

    def _is_chat(self, words: Grammar) -> bool:
        start = words.at
        if words.take(*_ORDER_WORDS, "retreat", "load", "unload", "sail") or ">" in words.words:
            words.at = start
            return False
        only_places = True
        while not words.done:
            if self.book.kind_names.take(words):
                words.at = start
                return False
            if not self.book.space_names.take(words):
                only_places &= not words.next.isalpha() or words.next in ("from", "to", "in", "via")
                words.at += 1
        words.at = start
        counted = any(word.isdecimal() for word in words.words)
        named = any(word.isalpha() for word in words.words)
        if counted and words.words[start].isdecimal() and self.heading and named:
            return False
        if self.heading == "buy" and words.rest in ("nothing", "none"):
            return False
        return not (only_places and counted and named)

    def _give(self, form: forms.Form) -> None:
        seats: Sequence[str]
        if self.speaking_as:
            seats = [self.speaking_as] if self.speaking_as in self.sender.seats else []
        elif isinstance(form, forms.Defend):
            seats = self.sender.seats
        elif isinstance(form, forms.Answer) and self.sender.asked:
            seats = self.sender.asked
        else:
            seats = [self.on_turn if self.on_turn in self.sender.seats else self.sender.seats[0]]
        self.orders += [Order(seat, forms.canonical(form), self.line) for seat in seats]


def read_orders(book: Rulebook, text: str, sender: Sender) -> Reading:
    reader = _Reader(book, sender, sender.on_turn)
    problems: list[Problem] = []
    chat, said = [], []
    for number, typed in enumerate(text.splitlines(), 1):
        line = Line(number, typed.strip())
        if match := _SAY.match(typed):
            said.append(match[1].strip())
        elif line.text:
            try:
                if not reader.read(line):
                    chat.append(line)
            except Refused as refusal:
                problems += [problem.on(line) for problem in refusal.problems]
    return Reading(tuple(reader.orders), tuple(problems), tuple(chat), tuple(filter(None, said)))


def read_canonical(book: Rulebook, text: str) -> forms.Form:
    """The form behind an order's canonical text."""
    words = Grammar(book, text)
    match words.take(*_HEADINGS, "battle", "defend anywhere", "defend", "end turn", "undo", "press on"):
        case "battle":
            space = words.space(CLAUSES)
            words.take(":")
            return forms.Attack(space, None if words.done else words.clauses()[0])
        case "defend" | "defend anywhere" as heading:
            space = words.space(CLAUSES) if heading == "defend" else ""
            words.take(":")
            return forms.Defend(space, words.clauses()[0])
        case "end turn":
            return forms.EndTurn(anyway=not words.done)
        case "undo":
            return forms.Undo()
        case "press on":
            return forms.Answer("press on")
        case "":
            return forms.Answer("defaults")
        case heading:
            words.take(":")
            return words.under(heading)
