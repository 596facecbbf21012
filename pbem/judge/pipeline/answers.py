"""A reply to a check, an offer or a refusal may stand for more than it says: a Yes, a No or an amendment."""

import re
from dataclasses import dataclass, replace
from itertools import islice

from pbem.games.protocol import Order, Reading, Submission
from pbem.judge.commands import ahead, numbered, resends
from pbem.judge.commands.amendments import Amender, Trial
from pbem.judge.commands.changes import Change, Verb, keeps_the_rest, read_changes, without_marks
from pbem.judge.commands.context import MailContext
from pbem.judge.commands.numbered import Item
from pbem.judge.commands.segment import Blocks, split_into_blocks
from pbem.judge.commands.table import CommandKind
from pbem.judge.rulings.parse import read_ruling
from pbem.judge.rulings.validate import prepare
from pbem.store.tables import Letter
from pbem.text.consent import says_more, split_answer
from pbem.text.problems import Line, Refused, illegal
from pbem.text.words import said

_FIGURE = re.compile(r"(?<![\w-])\d+(?![\w-])")  # and not the end of a name, such as Fw-190
_LONGEST_VALUES = 120  # characters


def spell_out(context: MailContext, blocks: Blocks) -> Blocks:
    """Puts the whole mail that a reply stands for in the context, and returns its blocks. Raises Refused."""
    letter = numbered.letter_answered(context)
    if not letter or blocks.motion:
        return blocks
    agrees_or_not = blocks.answer and blocks.answer.verb != "confirm"
    if agrees_or_not and context.stored.status.proposal and letter.template != numbered.OFFER:
        return blocks  # it answers the proposal
    text = _Reply(context, blocks, letter).in_full()
    if text is None:
        return blocks
    context.text = text.strip("\n")
    return split_into_blocks(context.text, context.stored, context.author)


def beside_orders(blocks: Blocks) -> list[str]:
    """Returns as text the actions that wait with a mail's orders, and are done when those are."""
    return [
        f"{each.text}\nEnd press" if each.command.kind is CommandKind.PRESS else each.text
        for each in blocks.actions
    ]


@dataclass
class _Reply:
    context: MailContext
    blocks: Blocks
    letter: Letter

    def __post_init__(self) -> None:
        self.items = [Item(**each) for each in self.letter.details.get("items", ())]
        self.motion: str = self.letter.details.get("motion", "")
        self.speech, words = self._split_off_speech()
        self.answer, self.rest = split_answer(without_marks(words))
        self.typed, self.reason = self.rest, ""  # the same, without the reason of a ruling and with it alone
        if self.motion:
            self.typed, _, self.reason = self.rest.partition("Reason:")
        if self.blocks.answer:
            self.answer = self.blocks.answer.verb != "disagree"

    def in_full(self) -> str | None:
        """Returns the mail that the reply stands for, or None if it is to be read as it is."""
        says_no_more = self.answer is not None and not self._says_more()
        if self.answer and says_no_more and self._can_be_played():
            return "\n".join(["Confirm", *self._requests(), *self.letter.details.get("beside", ())])
        if not self.items or self.motion == "dispute":
            return None
        if says_no_more:
            # A Yes that cannot play the list amends nothing, and so brings it again.
            return self._amended([]) if self.answer else self._withdrawn()
        return self._amended_or_afresh()

    def _can_be_played(self) -> bool:
        """A refusal cannot, and a Yes that was sent to somebody else is asked about once."""
        doubt, guesses = self.context.author.doubt, self.letter.details.get("guesses", ())
        if self.letter.template == numbered.OFFER and self.letter.details["problems"]:
            return False
        if doubt and self.letter.template == numbered.OFFER:
            return any(doubt in guess["note"] for guess in guesses)
        return self.letter.template != numbered.REFUSAL

    def _says_more(self) -> bool:
        names = self.context.stored.game.names_something
        return says_more(self.rest, names) or bool(self.context.read(self.rest).orders)

    def _split_off_speech(self) -> tuple[list[str], str]:
        """Returns the lines of any Say:, and the game's text without them."""
        lines = self.blocks.game_text.split("\n")
        if all(said(line) is None for line in lines):
            return [], self.blocks.game_text
        spoken = " ".join(" ".join(self.context.read(self.blocks.game_text).said).split())
        speech: list[str] = []
        others: list[str] = []
        saying = False
        for line in lines:
            runs_on = bool(line.strip()) and " ".join(line.split()) in spoken
            saying = said(line) is not None or (saying and runs_on)
            (speech if saying else others).append(line)
        return speech, "\n".join(others)

    def _requests(self) -> list[str]:
        """Returns all that the reply has beside its answer."""
        checks = ["Check"] if self.blocks.checks else []
        questions = [each.line.text for each in self.blocks.questions]
        return [*checks, *questions, *beside_orders(self.blocks), *self.speech, ""]

    def _withdrawn(self) -> str:
        numbered.end(self.letter)
        self.context.withdrawn = True
        return "\n".join(self._requests())

    def _amended_or_afresh(self) -> str | None:
        """Tells an amendment from a turn that is sent afresh. In doubt, either is only offered."""
        self.typed = self._as_the_values_asked_for() or self.typed
        changes = list(islice(read_changes(self.typed, bool(self.motion)), 200))
        if self._is_played() and not any(change.numbers and not change.as_listed for change in changes):
            return None
        pasted = [change for change in changes if change.as_listed]
        if len(pasted) > 1 and 2 * len(pasted) > len(self.items):
            return self._afresh(is_sure=len(pasted) >= len(self.items))
        if self.letter.template == numbered.REFUSAL and self._gives_only_values(changes):
            return self._amended([replace(change, verb=Verb.ADD) for change in changes])
        alone = self._read(self.typed)
        size = len(alone.orders) + alone.problems
        if not alone.problems and self._is_the_usual_answer(alone):
            return self._afresh(is_sure=all(item.failed for item in self.items) and self.answer is None)
        if self._opens_a_change(changes, size) or keeps_the_rest(self.typed) or (self.reason and not size):
            return self._amended(changes)
        if not size or (self.motion and not alone.orders):
            return None if self.answer is None else self._amended(changes)
        sound = {item.text for item in self.items if not item.failed}
        is_whole = bool(sound) and sound.issubset(alone.orders)
        if not is_whole and self._is_only_a_part(size, repeats=not sound.isdisjoint(alone.orders)):
            is_news = alone.problems or not sound.issuperset(alone.orders)
            return self._amended(changes) if is_news else self._afresh(is_sure=False)
        if self.answer and size < max(len(self.items), 2):
            return self._amended(changes)
        return self._afresh(is_sure=self.answer is None)

    def _as_the_values_asked_for(self) -> str:
        """Spells out a reply such as "24 on my chart", if it has a figure for each value asked for."""
        sample, figures = self.letter.details.get("sample_reply", ""), _FIGURE.findall(self.typed)
        is_bare = len(self.typed) <= _LONGEST_VALUES and not re.search(r"[?:]", self.typed)
        if not (is_bare and figures and len(figures) == len(_FIGURE.findall(sample))):
            return ""
        if self._read(self.typed).orders or any(
            each.verb is not Verb.NONE for each in read_changes(self.typed, False)
        ):
            return ""
        return _FIGURE.sub(lambda _: figures.pop(0), sample)

    def _gives_only_values(self, changes: list[Change]) -> bool:
        """Says whether the reply is just what the refused orders lacked, and so belongs with them."""
        is_plain = all(change.verb is Verb.NONE and not change.numbers for change in changes)
        return is_plain and not self.motion and self.context.read(self.typed).only_values

    def _is_the_usual_answer(self, reply: Trial) -> bool:
        """Says whether the reply is only an open question's default, which is whole without the list."""
        stored = self.context.stored
        questions = (each for each in stored.game.decisions(stored.state) if each.pace == "answer")
        return not reply.guesses and any(set(reply.orders) == {each.default} for each in questions)

    def _is_played(self) -> bool:
        listed = [Order(item.seat, item.text, Line(item.line, "")) for item in self.items]
        given = resends.orders_given(self.context.stored, self.context.author, listed)
        return bool(given) or self.letter.details.get("ended") == numbered.PLAYED

    def _opens_a_change(self, changes: list[Change], size: int) -> bool:
        """Says whether the reply has words that only an amendment has. A whole turn may have "No attacks"."""
        if any(change.numbers and not change.as_listed for change in changes):
            return True
        marked = [change.verb is not Verb.NONE and not change.as_listed for change in changes]
        if marked and all(marked) and (len(marked) > 1 or size < 2):
            return True
        opens = bool(changes) and changes[0].verb is not Verb.NONE
        return (opens and size < max(len(self.items), 2)) or (any(marked) and 2 * size <= len(self.items))

    def _is_only_a_part(self, size: int, repeats: bool) -> bool:
        """Says whether so many orders, played alone, would be only part of the turn that was listed."""
        in_doubt = sum(item.failed or bool(item.typed) for item in self.items)
        if not repeats and size <= in_doubt < len(self.items):
            return True
        return self.letter.template != numbered.CHECK and 2 * size <= len(self.items)

    def _afresh(self, is_sure: bool) -> str | None:
        """Takes the reply's own orders in place of the list."""
        if self.letter.template == numbered.OFFER and not self.blocks.checks:
            numbered.end(self.letter)
        self.context.offering = bool(self.motion) or not is_sure
        if not self.context.offering and without_marks(self.blocks.game_text) == self.blocks.game_text:
            return None
        return "\n".join([*self._requests(), self._headed(self.typed)])

    def _amended(self, changes: list[Change]) -> str:
        if self._is_played():
            reason = "Those orders have been played, so they can no longer be amended."
            raise illegal("offer-ended", reason, "Reply to my latest mail.")
        numbered.end(self.letter)
        self.context.offering = True
        self.context.amended = bool(changes)
        name_seats = len(self.context.author.seats) > 1 or any(item.ahead for item in self.items)
        amender = Amender(self.items, self._read, self._rehearse, name_seats)
        text = amender.amended(changes)
        if not text.strip():
            return self._withdrawn()
        details = self.letter.details
        waiting = [*details.get("beside", ()), *(f"Say: {words}" for words in details.get("said", ()))]
        return "\n".join([*waiting, *self._requests(), self._headed(text)])

    def _headed(self, text: str) -> str:
        """Gives the lines of a ruling or a proposal their heading, and the new reason or else the old."""
        if not self.motion:
            return text
        reason = self.reason.strip() or self.letter.details.get("reason", "")
        return f"{self.motion.capitalize()}:\n{text}" + (f"\nReason: {reason}" if reason else "")

    def _read(self, text: str) -> Trial:
        return self._try_ruling(text) if self.motion else _trial_of(self.context.read(text))

    def _rehearse(self, text: str) -> Trial:
        if self.motion:
            return self._try_ruling(text)
        stored, reading = self.context.stored, self.context.read(text)
        answers = frozenset(stored.step.decisions)
        for_now = tuple(order for order in reading.orders if not order.ahead)
        problems = list(stored.game.foresee(stored.state, Submission(for_now, (), answers, stored.people)))
        ahead.validate_turns(self.context, reading, problems)
        return _trial_of(replace(reading, problems=(*reading.problems, *problems)))

    def _try_ruling(self, text: str) -> Trial:
        stored = self.context.stored
        written = read_ruling(stored, [Line(number, line) for number, line in enumerate(text.split("\n"), 1)])
        try:
            return Trial(prepare(stored, written, self.context.author.seats, "a trial").lines)
        except Refused as refusal:
            return Trial(problems=len(refusal.problems) if written.lines else 0)


def _trial_of(reading: Reading) -> Trial:
    orders = [order.text for order in reading.orders if not order.idle]
    return Trial(orders, len({problem.line for problem in reading.problems}), len(reading.guesses))
