"""A mail is read line by line: strictly where that works, and leniently where it does not."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.lenient.certainty import is_certain
from pbem.games.axis_allies.parser.lenient.clauses import REMARKS
from pbem.games.axis_allies.parser.lenient.cues import EVERYDAY_PLACES
from pbem.games.axis_allies.parser.lenient.draft import Draft, Entry
from pbem.games.axis_allies.parser.lenient.placements import place_if_only_told_to
from pbem.games.axis_allies.parser.lenient.scanner import read_words
from pbem.games.axis_allies.parser.lenient.sentences import Found, read_sentence
from pbem.games.axis_allies.parser.lenient.stops import sentences_of
from pbem.games.axis_allies.parser.lenient.words import Word, count_unknown, cues_of
from pbem.games.axis_allies.parser.lines import ParsedLine, parse_line
from pbem.games.axis_allies.parser.phrase import Key
from pbem.games.axis_allies.parser.reader import as_orders, if_recordable, is_recordable
from pbem.games.axis_allies.parser.vocabulary import HEADINGS
from pbem.games.axis_allies.parser.wrapping import parse_wrapped
from pbem.games.protocol import Reading
from pbem.text.chat import ASIDE
from pbem.text.lines import has_bullet, is_wrapped, without_bullet
from pbem.text.problems import Guess, Line, Problem, ProblemKind

FIRM = ("past-limit", "check-failed", "no-if", "no-research", "not-your-turn", "wrong-phase")
"""A line with one of these problems was understood, and no other reading of it is wanted."""
_LEFT_OUT = "I left this out."
UNREAD = Problem(
    "unreadable",
    "I could not tell what these units are to do.",
    "Write it like: 3 infantry from Karelia to Ukraine",
    fault=ProblemKind.UNREADABLE,
)


@dataclass
class MailReader:
    draft: Draft
    lines: Sequence[str]
    loose: Collection[int]  # the lines that are read leniently, though the strict reader understands them
    strict_picks: Mapping[Key, str]  # the meanings that the rules chose for ambiguous words
    problems: list[Problem] = field(default_factory=list)
    chat: list[Line] = field(default_factory=list)
    guesses: list[Guess] = field(default_factory=list)

    def read(self) -> Reading:
        draft, at = self.draft, 0
        while at < len(self.lines):
            if any(map(str.isalnum, self.lines[at])):
                at = self._read_from(at)
                continue
            if self._follows_words(at):
                draft.context.condition = None
                draft.end_paragraph()
            at += 1
        if place_if_only_told_to(draft):
            self.guesses.append(Guess(draft.line, "This does not say where to place."))
        draft.end_turn_if_said()
        self.guesses += (
            Guess(line, f'I changed this by "{later}".') for line, later in draft.changed.items()
        )
        orders = as_orders(draft.position.book, _joined(draft.entries))
        return Reading(orders, tuple(self.problems), tuple(self.chat), guesses=tuple(self.guesses))

    def _follows_words(self, at: int) -> bool:
        """Tells whether the line above this index has words, and is no heading."""
        above = self.lines[at - 1].strip() if at else ""
        return bool(above) and not above.endswith(":")

    def _read_from(self, at: int) -> int:
        """Reads the line at this index, with any that it was wrapped onto, and returns the next index."""
        draft = self.draft
        strict, end = parse_wrapped(draft.context, self.lines, at, self.strict_picks)
        if strict.understood and not strict.context.said and self._follows_words(at):
            draft.end_paragraph()  # at a heading
        if not draft.leaving_out and self._is_firmly_refused(strict):
            self.problems += strict.problems
        elif not draft.leaving_out and self._stands(strict, end):
            self._take(strict)
            self.guesses += (Guess(strict.line, note) for note in strict.context.guesses)
        else:
            if end > at + 1 and not is_wrapped(self.lines[at], self.lines[at + 1]):
                strict = parse_line(draft.context, Line(at + 1, self.lines[at]), self.strict_picks)
                end = at + 1
            while end < len(self.lines) and self._runs_on(self.lines[end - 1], self.lines[end]):
                end += 1
            self._read_leniently(Line(at + 1, " ".join(each.strip() for each in self.lines[at:end])), strict)
        return end

    def _stands(self, strict: ParsedLine, end: int) -> bool:
        """Tells whether the strict reading of a line is kept. `end` is the index of the next line."""
        given = [said.form for said in strict.context.said]
        # The lenient reader knows no option's order, so it cannot better a guess at one.
        is_guessed = strict.context.guesses and not strict.context.added
        if not strict.understood or strict.context.asides or is_guessed:
            return False
        if any(isinstance(form, forms.Defend | forms.Added | forms.Repair) for form in given):
            return True
        if strict.context.added and all(isinstance(form, forms.Research) for form in given):
            return True
        if any(len(each.readings) > 1 and each.key not in self.strict_picks for each in strict.doubts):
            return False  # lines that were read leniently have raised a doubt that the rules never weighed
        # A turn that is corrected further down ends only after the correction.
        below = " ".join(self.lines[end : end + 5])[:500] if forms.EndTurn() in given else ""
        is_corrected = cues_of(read_words(self.draft.position.book, below)) & {"scratch", "make it"}
        return not is_corrected and strict.line.number not in self.loose

    def _is_firmly_refused(self, strict: ParsedLine) -> bool:
        if strict.problems and strict.context.added:
            return True
        # Beside a landing, "BB bombards Karelia" is its support shot, and needs no option.
        supports = self.draft.forces.beaches and "bombard" in strict.line.text.lower()
        is_firm = any(
            each.fault is ProblemKind.ILLEGAL or each.code == "past-limit" for each in strict.problems
        )
        return is_firm and not supports

    def _is_a_failed_order(self, strict: ParsedLine) -> bool:
        """Tells whether a line in which nothing was found is too terse to be talk, as "buy 1 dragon" is."""
        if not strict.problems or self.draft.leaving_out:
            return False
        words = read_words(self.draft.position.book, strict.line.text)
        counts = any(
            word.figure and (after.is_unknown or after.kinds or after.spaces)
            for word, after in pairwise(words)
        )
        is_terse = counts and count_unknown(words) < 2
        is_firm = any(each.code in FIRM or each.fault is ProblemKind.ILLEGAL for each in strict.problems)
        return is_firm or (is_terse and cues_of(words).isdisjoint({*REMARKS, "stay", "make it", "scratch"}))

    def _runs_on(self, above: str, below: str) -> bool:
        """Tells whether a mail program broke a line in mid-sentence. One ending in a name may be whole."""
        if not below[:1].strip() or has_bullet(below) or not is_wrapped(above, below):
            return False
        last = read_words(self.draft.position.book, above[-60:])[-1]
        may_end = last.is_a_name or last.power or last.cue in (")", ":") or last.text == "too"
        is_whole = may_end and last.text not in EVERYDAY_PLACES
        if below[0].isupper() and read_words(self.draft.position.book, below[:20])[0].cue in HEADINGS:
            return False
        return not is_whole or (below[0].islower() and not above[0].islower())

    def _take(self, parsed: ParsedLine) -> None:
        parsed = if_recordable(parsed)
        self.problems += parsed.problems
        self.draft.line = parsed.line
        self.draft.take(parsed.context)

    def _read_leniently(self, line: Line, strict: ParsedLine) -> None:
        draft = self.draft
        draft.start_line()
        sentences = list(sentences_of(without_bullet(line.text)))
        if len(sentences) == 1:
            found = self._read_sentence(line, strict)
        else:
            found = max(self._read_sentence(Line(line.number, text), None) for text in sentences)
        if found is not Found.NOTHING:
            return
        self.guesses = [guess for guess in self.guesses if guess.line.number != line.number]
        self.chat = [each for each in self.chat if each.number != line.number]
        if strict.understood and not draft.leaving_out:
            self._take(strict)
            self.guesses.append(Guess(line))
        elif self._is_a_failed_order(strict):
            self.problems += strict.problems
        elif strict.chat or strict.lone_place:
            self.chat.append(line)
        else:
            self.guesses.append(Guess(line, _LEFT_OUT))

    def _read_sentence(self, line: Line, strict: ParsedLine | None) -> Found:
        """Reads one sentence. `strict` is given if it is the whole line."""
        draft = self.draft
        entries, context = list(draft.entries), draft.context.copy()
        found = self._read_words(line, context, is_whole=strict is not None)
        if found is Found.MEANING or (found is Found.NOTHING and strict):
            return found
        if found is Found.NOTHING and draft.leaving_out:
            self.guesses.append(Guess(line, _LEFT_OUT))
            return found
        draft.entries = entries
        draft.recount()
        return self._fall_back(strict or parse_line(context, line, {}), found)

    def _read_words(self, line: Line, context: Context, is_whole: bool) -> Found:
        """Adds the orders of a sentence that stands in this context, and a guess unless they are certain."""
        draft, book = self.draft, self.draft.position.book
        entries, forces = list(draft.entries), draft.counted()
        draft.line, draft.notes = line, []
        words = read_words(book, without_bullet(line.text))
        found = read_sentence(draft, words)
        if any(word.is_a_name for word in words):
            draft.mused = found is Found.NOTHING
        new = [entry for entry in draft.entries if entry not in entries]
        orders = [entry.form for entry in new]
        if not all(is_recordable(book, order) for order in orders):
            return Found.FAILURE
        if found is not Found.MEANING:
            return found
        is_plain = not (draft.notes or context.condition)
        if is_plain and is_certain(forces, draft.forces, words, orders, context.section):
            return found
        if is_whole or not _agrees(parse_line(context, line, {}), new):
            self.guesses.append(Guess(line, " ".join([*_slips(words), *draft.notes])))
        return found

    def _fall_back(self, strict: ParsedLine, found: Found) -> Found:
        """Takes the strict reading of a sentence in which nothing was found, such as an option's order."""
        has_an_order = any(isinstance(said.form, forms.Added | forms.Answer) for said in strict.context.said)
        if strict.understood and (has_an_order or found is Found.FAILURE):
            self._take(strict)
            self.guesses.append(Guess(strict.line))
            return Found.FAILURE
        if found is Found.FAILURE or self._is_a_failed_order(strict):
            self.problems += strict.problems or [UNREAD.on(strict.line)]
            return Found.FAILURE
        if strict.chat and not self.draft.notes:
            self.chat.append(Line(strict.line.number, ASIDE + strict.line.text))
        else:
            self.guesses.append(Guess(strict.line, _LEFT_OUT))
        return found


def _slips(words: Sequence[Word]) -> list[str]:
    return [f'I read "{word.typed}" as {word.text}.' for word in words if word.typed]


def _agrees(strict: ParsedLine, entries: Sequence[Entry]) -> bool:
    """Tells whether the strict reader is sure of a sentence, and makes the same orders of it."""
    is_clean = strict.understood and not (strict.doubts or strict.context.asides or strict.context.guesses)
    theirs = [forms.canonical(said.form) for said in strict.context.said]
    return is_clean and bool(theirs) and theirs == [forms.canonical(each.form) for each in _joined(entries)]


def _joined(entries: Sequence[Entry]) -> list[Entry]:
    """Joins the orders of a sentence that differ only in their units."""
    joined: dict[object, Entry] = {}
    forces: dict[object, forms.Force] = {}
    for number, entry in enumerate(entries):
        form = entry.form
        if not (isinstance(form, forms.Move | forms.Buy | forms.Place) and form.force):
            joined[number] = entry
            continue
        key = entry.line, replace(form, force=())
        forces[key] = (*forces.get(key, ()), *form.force)
        joined[key] = entry.with_form(replace(form, force=forces[key]))
    return list(joined.values())
