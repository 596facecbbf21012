"""What is no clean order is reworded until it reads as one. That is a guess, and so it is only offered."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby, islice

from rapidfuzz import fuzz

from pbem import work
from pbem.games.protocol import Reading
from pbem.text.chat import doubtful_chat, naming_chat
from pbem.text.lines import REQUESTS, any_of, is_courtesy, is_wrapped, may_continue, tidy, without_bullet
from pbem.text.markup import without_markup
from pbem.text.patterns import FILLERS
from pbem.text.problems import Guess, Line, Problem, ProblemKind
from pbem.text.spelling import MOST_LINES, mend

_LATER = re.compile(
    r"\W*(?:(?:and|then|my|plans?|ideas?|for|the)\W+){0,4}"
    r"(?:next (?:turn|month|impulse|round|time)|later)\b[^:]{0,30}:",
    re.IGNORECASE,
)
_CORRECTION = re.compile(
    r"(?:\W*\b(?:actually|oops|sorry|no(?=,)|wait(?=[,.!:])|correction|"
    r"scratch that|i meant?|make (?:that|it))\b)+\W*"
    r"(?P<after>.+?)(?:,? instead)?[.!]*|(?P<before>.+?),? instead[.!]*",
    re.IGNORECASE,
)
_DICE = re.compile(r"\b\d{0,3}d\d{1,4}(?: ?[-+] ?\d{1,4})?\b", re.IGNORECASE)
_RESERVATION = re.compile(
    r"\b(?:(?<!see )(?<!check )(?<!for )(?<!decide )(?<!determine )if|unless|maybe|perhaps|instead|actually|"
    r"i meant?|not yet|draft|(?:do not|don't|dont) roll|(?<!for )(?:next turn|later|tomorrow)(?!'))\b|"
    r"\?$",
    re.IGNORECASE,
)
_REQUEST = re.compile(rf"{any_of(REQUESTS)}(.*)\?$", re.IGNORECASE)
_LEADS_ON = re.compile(r"\b(?:will|would|to|not|may|might|can|shall|\w+'ll)$", re.IGNORECASE)
_CONDITION = re.compile(
    r"\b(?:if|unless|only|until|when|once|no|not|never|\w+n['\u2019]t|dont|"
    r"(?:for next|last) (?:month|turn|season|impulse)|"
    r"legal|allowed|aloud|ideal\w*|example|suppos\w+|imagine|hypothetical\w*|in theory)\b",
    re.IGNORECASE,
)
_OF_DICE = re.compile(r"\b(?:roll|rolls|dice|seal|sealed)\b", re.IGNORECASE)
_BREAK = re.compile(r"(?<=[.!?;,:]) | [-\u2013\u2014] | (?=\()")
_TALK = re.compile(
    r"\b(?:you|your|yours|you're|he|his|she|her|they|their|hope|luck|sorry)\b|[!?]$", re.IGNORECASE
)
_ENDS_A_TURN = ("End ", "Pass", "Wait ")
_MOST_BREAKS = 4  # at which one line is tried
_MOST_CHAT = 20  # lines in which an order is sought
_LONGEST_PARAGRAPH = 500  # characters
_MOST_TRIES = 30  # readings of one mail


Rewrite = tuple[dict[int, str], list[Guess]]
"""This holds new text for some of a mail's lines, by their number, and the guesses that it rests on."""


@dataclass
class LenientReader:
    read_as_written: Callable[[str], Reading]
    words: Callable[[], Collection[str]]  # that a slip may have been meant as
    names: Callable[[str], bool]  # tells whether text names a unit or a place
    has_turns: bool
    own_rewordings: Callable[[str], Iterator[tuple[str, str]]]  # the game's, each with a note
    knows_units: bool = False  # so that any chat which names a unit, a place or a figure is asked about
    rewrite: Callable[[Sequence[str], Reading], Rewrite] | None = None  # the game's, of the mail as a whole
    lines: list[str] = field(default_factory=list)
    reading: Reading = field(default_factory=Reading)
    guesses: list[Guess] = field(default_factory=list)
    tries: int = 0

    def read(self, text: str) -> Reading:
        self.lines, self.reading = text.splitlines(), self.read_as_written(text)
        self._leave_out_later_turns()
        self._follow_corrections()
        self._follow_rewrite()
        self._mend_slips()
        self._reword_paragraphs()
        self._reword()
        guesses = dict.fromkeys((*self.reading.guesses, *self.guesses, *self._doubts()))
        return replace(self.reading, guesses=tuple(guesses))

    def _try(self, changes: dict[int, str]) -> Reading | None:
        """Returns the reading with these lines changed, or None once there have been too many."""
        self.tries += 1
        if self.tries > _MOST_TRIES or work.ORDERS.spent > work.ORDERS.most // 3:
            return None
        return self.read_as_written("\n".join(changes.get(n, line) for n, line in enumerate(self.lines, 1)))

    def _adopt(self, changes: dict[int, str], reading: Reading, line: Line, note: str) -> None:
        self._change(changes, reading)
        self.guesses.append(Guess(line, note))

    def _change(self, changes: dict[int, str], reading: Reading) -> None:
        self.lines = [changes.get(n, typed) for n, typed in enumerate(self.lines, 1)]
        self.reading = reading

    def _unread(self) -> list[Line]:
        faults = (each for each in self.reading.problems if each.fault is not ProblemKind.ILLEGAL)
        return list(dict.fromkeys(each.line for each in faults if each.line))

    def _is_whole(self, line: Line) -> bool:
        """Tells whether a line of the reading is one line of the mail, and not several that were joined."""
        return tidy(line.text) == tidy(without_markup(self.lines[line.number - 1]))

    def _leave_out_later_turns(self) -> None:
        """Leaves out what stands under "Next turn:", or only that heading if all the orders do."""
        orders = [order.line for order in self.reading.orders if not order.text.startswith("Sealed:")]
        first = min((order.line.number for order in self.reading.orders), default=len(self.lines))
        lines = sorted([*self.reading.chat, *self._unread(), *orders], key=lambda line: line.number)
        line = next((line for line in lines if _LATER.match(line.text)), None)
        if not line:
            return
        if line.number > first:
            changes = dict.fromkeys(range(line.number, len(self.lines) + 1), "")
            note = "I left this out, with all that is below it."
        else:
            changes = {line.number: self.lines[line.number - 1].partition(":")[2]}
            note = "These orders would be carried out now."
        if reading := self._try(changes):
            self._adopt(changes, reading, line, note)

    def _follow_corrections(self) -> None:
        """Puts an order such as "Sorry, roll 3d6 for Lille" in the place of the one that it corrects."""
        reading = self.reading
        sealed = {each.line.number for each in reading.sealed}
        faulty = (problem.line for problem in reading.problems if problem.line)
        lines = {*reading.chat, *faulty, *(order.line for order in reading.orders)}
        unsealed = sorted((line for line in lines if line.number not in sealed), key=lambda line: line.number)
        matches = ((line, _CORRECTION.fullmatch(without_bullet(line.text)[:300])) for line in unsealed)
        corrections = [(line, found["after"] or found["before"]) for line, found in matches if found]
        for line, text in corrections[:MOST_LINES]:
            above = [each.line for each in self.reading.orders if each.line.number < line.number]
            if above := [each for each in above if each.number not in sealed and self._is_whole(each)]:
                self._correct(line, text, above)

    def _correct(self, line: Line, text: str, above: list[Line]) -> None:
        old = max(reversed(above), key=lambda each: fuzz.ratio(each.text.lower(), text.lower()))
        if _DICE.fullmatch(text):
            old = next((each for each in reversed(above) if _DICE.search(each.text)), old)
            text = _DICE.sub(text, old.text, count=1)
        changes = {old.number: text, line.number: ""}
        reading = self._try(changes)
        was, now = (_verbs(each, old.number) for each in (self.reading, reading or Reading()))
        if reading and now == was and text != old.text:
            self._adopt(changes, reading, line, f'I put that in the place of "{old.text}".')
        elif _verbs(self.reading, line.number):
            self.guesses.append(Guess(line, "I took this for one more order, and not for a correction."))

    def _follow_rewrite(self) -> None:
        changes, guesses = self.rewrite(self.lines, self.reading) if self.rewrite else ({}, [])
        if changes and (reading := self._try(changes)):
            self._change(changes, reading)
            self.guesses += guesses

    def _mend_slips(self) -> None:
        def faults(reading: Reading) -> list[Problem]:
            # "End trun" is only chat to a reader that does not know it.
            short = (
                Problem("", "", "", fault=ProblemKind.UNREADABLE, line=it) for it in _terse(reading.chat)
            )
            return [*reading.problems, *short]

        def left(text: str) -> list[Problem]:
            reading = self.read_as_written(text)
            return [*reading.problems, *(Problem("", "", "", line=line) for line in reading.chat)]

        if found := faults(self.reading):
            text, guesses = mend("\n".join(self.lines), found, self.words(), left)
            if guesses:
                self.lines, self.reading = text.split("\n"), self.read_as_written(text)
                self.guesses += guesses

    def _rows(self, line: Line) -> range:
        """Returns the numbers of the lines of the mail that a line of the reading was joined from."""
        left, number = len(without_bullet(line.text).split()), line.number
        while left > 0 and number <= len(self.lines):
            left -= len(without_bullet(self.lines[number - 1]).split())
            number += 1
        return range(line.number, number)

    def _reword_paragraphs(self) -> None:
        """Lets the game reword each run of lines that gave no order, as if it were one line."""
        chat = (line for line in self.reading.chat[:_MOST_CHAT] if not is_courtesy(line.text, or_name=True))
        numbers = sorted({n for line in (*self._unread()[:_MOST_CHAT], *chat) for n in self._rows(line)})
        runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda each: each[1] - each[0])]
        for first, *others in [run for run in runs if len(run) > 1][:MOST_LINES]:
            typed = without_bullet(tidy(self.lines[first - 1]))
            for number in others:
                above, below = tidy(self.lines[number - 2]), tidy(self.lines[number - 1])
                runs_on = above.endswith((":", ".", "!")) or may_continue(above, below)
                typed += (" " if runs_on else ", ") + without_bullet(below)
            for text, note in self.own_rewordings(typed) if len(typed) <= _LONGEST_PARAGRAPH else ():
                changes = {first: text} | dict.fromkeys(others, "")
                reading = self._try(changes)
                if reading and _verbs(reading, first):
                    self._adopt(changes, reading, Line(first, typed), note)
                    break

    def _reword(self) -> None:
        unread = self._unread()[:MOST_LINES]
        for line in filter(self._is_whole, [*unread, *self.reading.chat[:_MOST_CHAT]]):
            typed = without_bullet(tidy(line.text))[:300]
            usual = self._rewordings(typed) if line in unread else ()
            for text, note in chain(self.own_rewordings(typed), usual):
                reading = self._try({line.number: text})
                if reading and (_verbs(reading, line.number) if text else reading.orders):
                    self._adopt({line.number: text}, reading, line, note)
                    break

    def _rewordings(self, text: str) -> Iterator[tuple[str, str]]:
        """Yields what a line may have been meant as, each with a note. An empty one is chat."""
        dice = _DICE.search(text)
        if dice and self._is_banter(before := text[: dice.start()]):
            asks = not before or "roll" in before.lower() or text[dice.end() :].startswith(" for ")
            if asks and not self.names(before):
                yield f"roll {text[dice.start() :]}", ""
        plain = re.search(r"(?i)\broll (\w+) (?:die|dice)\b", text)
        if plain and self._is_banter(text[: plain.start()]):
            yield f"roll {plain[1]} six-sided dice{text[plain.end() :]}", "I took the dice to have six sides."
        for pause in islice(_BREAK.finditer(text), _MOST_BREAKS):
            before, after = text[: pause.start()], text[pause.end() :]
            for kept, dropped in ((before, after), (after, before)):
                if self._is_banter(dropped) and not self.names(dropped) and not self._has_order(dropped):
                    yield kept, f'I passed over "{dropped}"'
        opens_as_order = text.partition(" ")[0].lower() in {*self.words()} - FILLERS
        if _TALK.search(text) and not opens_as_order and not re.search(r"\b\d", text):
            yield "", "I took this for chat."

    def _has_order(self, text: str) -> bool:
        return bool(self.read_as_written("\n".join(_BREAK.split(text))).orders)

    def _is_banter(self, text: str) -> bool:
        return not (re.search(r"\d", text) or _CONDITION.search(text))

    def _doubts(self) -> Iterator[Guess]:
        """Yields a guess for each line that could put off, limit or change the orders."""
        reading = self.reading
        sealed = {each.line.number for each in reading.sealed}
        orders = [order for order in reading.orders if order.line.number not in sealed]
        purposes = " ".join(order.text.partition(" for ")[2] for order in orders if order.text[:5] == "roll ")
        places = set(re.findall(r"\b[A-Z]\w{2,}", purposes))

        def names(text: str) -> bool:
            return self.names(text) or not places.isdisjoint(re.findall(r"\w+", text))

        ended = not self.has_turns or any(order.text.startswith(_ENDS_A_TURN) for order in orders)
        yield from doubtful_chat(reading.chat, [order.line for order in reading.orders], names, ended)
        if self.knows_units:
            yield from naming_chat(reading.chat, [order.line for order in reading.orders], names)
        for line in reading.chat if reading.orders else ():
            puts_off = line.number < reading.orders[-1].line.number and _RESERVATION.search(line.text)
            if puts_off or (_OF_DICE.search(line.text) and _CONDITION.search(line.text)):
                yield Guess(line, "I took this for chat.")
        unread = {line.number: line.text for line in (*reading.chat, *(each.line for each in reading.sealed))}
        for line in dict.fromkeys(order.line for order in orders):
            above = unread.get(line.number - 1, "")
            if found := _RESERVATION.search(_REQUEST.sub(r"\1", line.text)):
                yield Guess(line, f'It would be carried out at once, in spite of "{found[0]}".')
            elif line.text[:1].islower() and (is_wrapped(above, line.text) or _LEADS_ON.search(above)):
                yield Guess(line, "It could also be the end of the sentence above it.")


def _verbs(reading: Reading, number: int) -> list[str]:
    """Returns the first word of each order on a line."""
    return [order.text.split()[0] for order in reading.orders if order.line.number == number]


def _terse(chat: Collection[Line]) -> Iterator[Line]:
    """Yields the chat above any sign-off that is as short as an order, or has a heading as short."""
    for at, line in enumerate(chat):
        heading, colon, _ = line.text.partition(":")
        if at and is_courtesy(line.text):
            return
        if not is_courtesy(line.text) and (0 if colon else 1) < len(heading.split()) <= 3:
            yield line
