"""Tells a mail's talk from what may be its orders, so that a guess can pass over the talk."""

import re
from dataclasses import dataclass

from pbem.games.protocol import Reading
from pbem.games.tabletop.language import LONGEST_ORDER
from pbem.games.tabletop.rolls import MIGHT_ROLL
from pbem.games.wif import words
from pbem.games.wif.guessing import cues
from pbem.games.wif.guessing.passages import Passage, sentences
from pbem.games.wif.guessing.rewording import in_plain_words
from pbem.games.wif.guessing.spelling import Speller
from pbem.games.wif.order_line import OrderLine
from pbem.games.wif.play import WifPlay
from pbem.text.chat import takes_back
from pbem.text.lines import without_bullet
from pbem.text.problems import Problem
from pbem.text.words import said

_PAUSE = re.compile(
    rf"(?i)((?:[,:] | [-\u2013\u2014] |\.{{3}} ?| (?=\(|but |so |and |{cues.REASON}\b))"
    r"(?:(?:but|so(?! that| as)|and|therefore|hence) )*)"
)
_BRACKETS = re.compile(r"\((?:[^() ]+ ){3,}[^()]*\)")
_STOPS = re.compile(r"[\n.,;:!()]| - ")


def asks_for_dice(text: str) -> bool:
    """Says whether the text may want a roll of its own, as "Roll them kindly" does not."""
    return bool(MIGHT_ROLL.match(text) and re.search(r"(?i)\d|\b(?:for(?! me| us)|(?<!the )dic?e)\b", text))


def may_undo(text: str) -> bool:
    """Says whether the text may take back the order beside it, or put it off."""
    text = in_plain_words(text)
    return takes_back(text) or cues.mentions(f"(?:{cues.SUPPOSES}|{cues.HESITATES})", text)


def unless_withdrawn(reading: Reading, text: str, play: WifPlay) -> Reading:
    """Returns a refusal if an order is followed by words such as "just kidding", and by no correction."""
    rows = [row if said(row) is None else "" for row in text.splitlines()]
    for line in dict.fromkeys(order.line for order in reading.orders):
        near = "\n".join(rows[line.number - 1 : line.number + 2])[:LONGEST_ORDER]
        parts = [part.strip() for part in _STOPS.split(near) if part.strip()]
        for at in (at for at, part in enumerate(parts) if at and cues.WITHDRAWS.fullmatch(part)):
            rest = near.partition(parts[at])[2].partition("\n")[0]
            before, after = (
                OrderLine(Speller(play.scenario).spelt_out(it), play) for it in (parts[at - 1], rest)
            )
            if (at == 1 or before.has("{place}|{section}")) and not after.has("{unit}|{place}|{n}"):
                reason, fix = f'"{parts[at]}" takes this back.', "Send just the orders that you mean."
                return Reading(problems=(Problem("withdrawn", reason, fix, line=line),))
    return reading


@dataclass
class TalkFinder:
    play: WifPlay
    speller: Speller

    def without_talk(self, sentence: str, only_reasons: bool = False) -> tuple[str, list[str]]:
        """Returns a sentence without the parts that order nothing, and those parts."""
        talk = [it for it in _BRACKETS.findall(sentence) if not (may_undo(it) or self._line(it).names)]
        pieces = _PAUSE.split(_BRACKETS.sub(lambda found: "" if found[0] in talk else found[0], sentence))
        kept: list[str] = []
        for pause, part, then in zip(["", *pieces[1::2]], pieces[::2], [*pieces[1::2], ""], strict=True):
            line = self._line(part)
            # What leads up to an order with "but" or "so" cannot take it back.
            leads_up = not kept and cues.mentions("(?:but|so|therefore|hence)", then)
            is_doubtful = cues.mentions(f"(?:your|{cues.DOUBT}|{cues.TALK})", line.text)
            acts = (line.verbs or line.has("{section}")) and line.has("{unit}") and not is_doubtful
            opens_reason = cues.mentions(f"^{cues.REASON}", part)
            is_reason = not acts and (opens_reason or (leads_up and (is_doubtful or "but" not in then)))
            names = line.names or line.has("{n}|attacks?|ssw|home") or cues.PASSES.search(line.text)
            if not is_reason and (only_reasons or (names and not cues.NOTHING_TO_DO.fullmatch(line.text))):
                kept += [pause, part]
            elif cues.mentions(cues.SUPPOSES, part) if is_reason else may_undo(part):
                return sentence, []
            else:
                talk.append(part.rstrip(".!"))
        is_past = cues.mentions("last", sentence) and cues.mentions(cues.PAST_VERB, "".join(kept))
        return ("".join(kept[1:]), talk) if kept and "?" not in sentence and not is_past else (sentence, [])

    def _line(self, text: str) -> OrderLine:
        return OrderLine(self.speller.spelt_out(text), self.play)

    def is_talk(self, text: str) -> bool:
        """Says whether a sentence tells of others or of other times before it has named its last place."""
        for talk in re.finditer(rf"(?i)\b(?:(?P<others>{cues.OTHERS})|{cues.NOT_NOW})\b", text):
            if not (talk["others"] and OrderLine(text[: talk.start()], self.play).has("{unit}")):
                return OrderLine(text[talk.start() :], self.play).has("{place}|{section}|attacks?")
        return False

    def is_remark(self, sentence: str) -> bool:
        """Says whether a sentence that gives no order can be passed over, and the rest still offered."""
        text = self.speller.spelt_out(sentence)
        if takes_back(text) or asks_for_dice(sentence):
            return False
        line = OrderLine(text, self.play)
        could_be_order = line.has("{place}|{section}") and (line.has("{unit}|{n}|to {place}") or line.verbs)
        return not could_be_order or self.is_talk(text) or "?" in text or bool(cues.A_LATER_TURN.match(text))

    def is_aside(self, passage: Passage) -> bool:
        """Says whether a passage is talk that need not cost the mail its orders."""
        text = without_bullet(passage.line.text)
        first, *others = text.lower().split() or [""]
        verb = words.VERBS.get((first,))
        if (verb and not verb.is_past) or len(others) < 3 or passage.rows[1:] or len(text) > LONGEST_ORDER:
            return False
        if self._line(text).has("attacks? .*with {n} {unit}") and not cues.mentions(cues.DOUBT, text):
            return False
        return all(
            cues.A_LATER_TURN.match(each)
            or cues.STAYS_PUT.fullmatch(each)
            or (self.is_remark(each) and not may_undo(each))
            for each in sentences(text)
        )
