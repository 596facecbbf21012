"""Goes through a mail passage by passage, and rewrites as orders those that seem to be meant as some."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from pbem import work
from pbem.games.protocol import Reading
from pbem.games.tabletop.language import LONGEST_ORDER, Language
from pbem.games.tabletop.lenient import Rewrite
from pbem.games.wif.guessing import cues
from pbem.games.wif.guessing.clauses import Clause, ClauseReader
from pbem.games.wif.guessing.incomplete_moves import fault_of
from pbem.games.wif.guessing.orders import OrderGuesser, Orders
from pbem.games.wif.guessing.passages import Passage, passages, sentences
from pbem.games.wif.guessing.rewording import in_plain_words
from pbem.games.wif.guessing.spelling import Speller
from pbem.games.wif.guessing.talk import TalkFinder, asks_for_dice, may_undo
from pbem.games.wif.impulses import ENDINGS, EndImpulse, Pass
from pbem.games.wif.interception import SailOn
from pbem.games.wif.moving import MoveForce
from pbem.games.wif.naval_combat import StartNavalCombat
from pbem.games.wif.order_line import OrderLine
from pbem.games.wif.play import WifPlay
from pbem.games.wif.sub_attack import CommitSubs, SubAttack
from pbem.text.chat import takes_back
from pbem.text.lines import plain
from pbem.text.problems import Guess, ProblemKind, Refused

_FIRM = ("not-your-seat", "talk")  # a line with such a problem was understood, and needs no guess
_LEAD_IN = re.compile(r"^next(?=,| (?:the|i|we|my|send|move)\b)", re.IGNORECASE)  # and not "next turn"


def _is_out_of_work() -> bool:
    """Says whether guessing must stop, so that it never costs a mail the work that its orders need."""
    return work.ORDERS.spent > work.ORDERS.most // 4


@dataclass
class _Meant:
    """Holds what a passage was taken for."""

    passage: Passage
    orders: Orders = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_guess: bool = True
    may_end: bool = False  # it has words such as "that's all", which end the impulse if no order follows
    is_idle: bool = False  # it has units stay, which ends the impulse if the mail orders nothing
    has_unread: bool = False  # a sentence that may be an order was left out


class MailGuesser:
    def __init__(self, language: Language[WifPlay], play: WifPlay, seats: Sequence[str]) -> None:
        """Takes a copy of the position, and leaves in it one seat for the side, with the sender's units."""
        sides = set(map(play.side_of, seats))
        side = play.active if play.active in sides else sides.pop()
        pieces = play.state.pieces
        play.state.pieces = [it for it in pieces if play.side(it) != side or play.owner(it) in seats]
        play.state.seats = []
        self.language, self.play, self.side = language, play, side
        self.speller = Speller(play.scenario)
        self.talk = TalkFinder(play, self.speller)
        self.reader = ClauseReader(play, [side])
        self.guesser = OrderGuesser(play, side)

    def rewrite(self, lines: Sequence[str], reading: Reading) -> Rewrite:
        meant: list[_Meant] = []
        found = passages(lines, reading)
        faults = [(it.line.number, it) for it in reading.problems if it.line]
        unreadable = {number for number, it in faults if it.fault is ProblemKind.UNREADABLE}
        firm = {number for number, it in faults if it.code in _FIRM}
        for passage, below in zip(found, [*found[1:], None], strict=False):
            if _is_out_of_work():
                return {}, []
            if not firm.isdisjoint(passage.numbers):
                continue
            self.guesser.notes = []
            each = self._meant(passage, is_last=not below)
            if not each and passage.number in unreadable and self.talk.is_aside(passage):
                each = _Meant(passage, notes=["I took this for chat."])
            if each:
                each.notes += self.guesser.notes
                meant.append(each)
        self._end_impulse(meant)
        _put_moves_first(meant)
        changes: dict[int, str] = {}
        guesses = []
        has_orders = any(each.orders for each in meant)
        for each in (each for each in meant if each.is_guess and has_orders):
            changes |= dict.fromkeys(each.passage.numbers, "")
            changes[each.passage.number] = "; ".join(map(str, each.orders))
            guesses.append(Guess(each.passage.line, " ".join(dict.fromkeys(each.notes))))
        return changes, guesses

    def _meant(self, passage: Passage, is_last: bool) -> _Meant | None:
        if len(passage.line.text) > LONGEST_ORDER:
            return None
        self.guesser.returns_wait |= bool(cues.AT_TURN_END.match(passage.line.text))
        with suppress(Refused):
            is_heading = not is_last and self._take_heading(passage)
            if passage.orders:
                return self._as_read(passage)
            return _Meant(passage) if is_heading else self._guessed(passage)
        return None

    def _take_heading(self, passage: Passage) -> bool:
        """Keeps what a line such as "From Liverpool:" says of those below it, and says whether it is one."""
        row = passage.rows[0]
        if cues.COLUMNS.fullmatch(row):
            return True
        if not row.endswith(":") and (passage.orders or len(row.split()) > 3):
            return False
        first, *others = self.reader.clauses(self.speller.spelt_out(row))
        is_doubtful = cues.mentions(cues.DOUBT, row) or cues.mentions(cues.TALK, row) or others
        says_something = not first.is_empty or "return" in first.cues
        is_heading = says_something and not is_doubtful and not first.has_stranger
        if row.endswith(":"):
            self.guesser.heading = first if is_heading else Clause()
            return bool(is_heading)
        if not is_heading or first.groups or first.unknown or first.attacks or self.guesser.heading.attacks:
            return False
        self.guesser.heading = first
        return True

    def _as_read(self, passage: Passage) -> _Meant:
        """Returns a passage's orders with what they leave unsaid. If they cannot be meant, it guesses."""
        read = [self.language.read(order.text, self.play, [self.side]) for order in passage.orders]
        if self._is_void(read[0]) and (guessed := self._guessed(passage)) and guessed.orders:
            return guessed
        orders = [each for order in read for each in self.guesser.follow(order)]
        return _Meant(passage, orders, is_guess=list(map(str, orders)) != list(map(str, read)))

    def _guessed(self, passage: Passage) -> _Meant | None:
        meant = _Meant(passage)
        for sentence in map(self.speller.corrected, sentences(passage.line.text)):
            if _is_out_of_work():
                return None
            if meant.orders and cues.mentions(cues.ANSWERS_AHEAD, sentence):
                meant.notes.append(f'I passed over "{sentence}" You will be asked if it comes to that.')
                continue
            orders = self._first_reading(sentence)
            ends = bool(cues.END.search(plain(self.speller.spelt_out(sentence))))
            if orders is None and not self.talk.is_remark(sentence):
                if may_undo(sentence) or asks_for_dice(sentence):
                    return None
                meant.has_unread = True
                meant.notes.append(f'I could not read "{sentence}", and left it out.')
            elif orders is None and not ends:
                meant.notes.append(f'I passed over "{sentence}"')
            meant.is_idle |= orders == []
            meant.orders += orders or []
            meant.may_end = ends or (meant.may_end and not orders)
        if meant.has_unread:
            meant.orders = [order for order in meant.orders if not isinstance(order, EndImpulse)]
            return meant if meant.orders else None
        if meant.is_idle and not (meant.orders or meant.may_end):
            meant.notes.append("That takes no order.")
        return meant if meant.orders or meant.may_end or meant.is_idle else None

    def _first_reading(self, sentence: str) -> Orders | None:
        """Returns the orders of the first version of a sentence that can be read, and notes what it lacks."""
        without = self.talk.without_talk
        versions = [without(sentence, only_reasons=True), (sentence, []), without(sentence)]
        for text, left_out in dict(versions).items():
            if left_out and sentence.startswith(left_out[0]):  # "it" in the order may be a unit of the talk
                groups = self.reader.clauses(self.speller.spelt_out(left_out[0]))[-1].groups
                self.guesser.last_named = Clause(groups) if groups else self.guesser.last_named
            if (orders := self._orders(text)) is not None:
                self.guesser.notes += (f'I passed over "{each}".' for each in left_out)
                return orders
        return None

    def _orders(self, sentence: str) -> Orders | None:
        """Returns the orders of a sentence, which are none if it says to do nothing, or None if unclear."""
        if _is_out_of_work() or takes_back(in_plain_words(sentence)):
            return None
        text = self.speller.spelt_out(_LEAD_IN.sub("", sentence))
        if passes := cues.PASSES.search(text):
            before = text[: passes.start()]
            if not ("?" in text or may_undo(before) or OrderLine(before, self.play).has("{place}")):
                return [Pass()]
        if cues.NOTHING_TO_DO.fullmatch(text) or OrderLine(text, self.play).has("^{side} pass(?:es)?$"):
            return []
        for each in dict.fromkeys((sentence, text)):
            with suppress(Refused):
                order = self.language.read(each, self.play, [self.side])
                if not self._is_void(order):
                    self.guesser.notes += filter(None, [order.guess])
                    return self.guesser.follow(order)
        if "?" in text or cues.mentions(cues.DOUBT, text) or self.talk.is_talk(text):
            return None
        return self.guesser.all_orders(self.reader.clauses(text))

    def _is_void(self, order: object) -> bool:
        """Says whether an order fits nothing in the position, so that its words may mean something else."""
        if isinstance(order, SubAttack):
            has_subs = any(self.play.units(self.side, area, "sub") for area in order.areas)
            return not order.areas or (not has_subs and any(group.count for group in order.groups))
        if isinstance(order, MoveForce):
            return fault_of(self.play, self.side, order) in ("no-units", "which-units")
        is_unasked = not (self.play.asked or self.guesser.last_move or self.guesser.has_attacked)
        return is_unasked and isinstance(order, CommitSubs | SailOn)

    def _end_impulse(self, meant: list[_Meant]) -> None:
        """Ends the impulse where the last words on it say so, unless an order does."""
        last = next((each for each in reversed(meant) if each.orders or each.may_end), None)
        if not last and (last := next((each for each in meant if each.is_idle), None)):
            last.may_end, last.notes = True, ["I took that for the end of your impulse."]
        is_ended = any(str(order) in ENDINGS for each in meant for order in each.orders)
        is_whole = not any(each.has_unread for each in meant)  # or the sender may have more to order
        if last and last.may_end and is_whole and not is_ended and self.side == self.play.active:
            last.orders.append(EndImpulse())


def _put_moves_first(meant: Sequence[_Meant]) -> None:
    """Puts each guessed attack after the mail's last move, as "Sail to A and attack. Sail to B" needs."""
    moving = [each for each in meant if any(isinstance(order, MoveForce) for order in each.orders)]
    if not moving:
        return
    last = moving[-1]
    attacks: Orders = []
    for each in (each for each in moving if each.is_guess):
        attacks += (order for order in each.orders if isinstance(order, SubAttack | StartNavalCombat))
        each.orders = [order for order in each.orders if not isinstance(order, SubAttack | StartNavalCombat)]
    end = max(at for at, order in enumerate(last.orders) if isinstance(order, MoveForce)) + 1
    last.orders[end:end] = attacks
    last.is_guess |= bool(attacks)
