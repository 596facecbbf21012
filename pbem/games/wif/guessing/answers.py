"""A mail with no orders, from a seat that has been asked something, may answer in its own words."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pbem.games.protocol import Order, Reading
from pbem.games.wif import losses
from pbem.games.wif.decisions import answers_to
from pbem.games.wif.guessing import cues
from pbem.games.wif.guessing.cues import mentions
from pbem.games.wif.guessing.spelling import Speller
from pbem.games.wif.interception import Intercept, NoInterception
from pbem.games.wif.names import SECTION_NAMES, CounterGroup, Groups
from pbem.games.wif.naval_combat import IncludeSections
from pbem.games.wif.order_line import OrderLine
from pbem.games.wif.play import WifPlay
from pbem.games.wif.state import OpenQuestion
from pbem.text.problems import Guess, ProblemKind, Refused
from pbem.text.spelling import MOST_LINES

_PARTS = re.compile(r"[.!,;] | (?:so|but) | (?=rather than|instead of)")
_REJECTS = f"(?:{cues.DOUBT}|rather than)"


def with_guessed_answer(reading: Reading, play: WifPlay, seats: Sequence[str]) -> Reading:
    """Returns an offer of the one answer that such a mail suggests, or else the reading as it is."""
    question = play.state.question
    if not (question and play.asked and play.asked[1] in seats) or len(set(map(play.side_of, seats))) > 1:
        return reading
    # "Pass" is an order for an impulse, but here it declines.
    if reading.questions or any(order.text != "Pass" for order in reading.orders):
        return reading
    unread = (each.line for each in reading.problems if each.line and each.fault is not ProblemKind.ILLEGAL)
    lines = [*unread, *(order.line for order in reading.orders), *reading.chat][:MOST_LINES]
    speller = Speller(play.scenario)
    answers = {
        answer: line
        for line in lines
        if (answer := _answer(play, question, speller.spelt_out(line.text[:300])))
    }
    if len(answers) != 1 or any(each.line not in answers.values() for each in reading.problems):
        return reading
    ((answer, line),) = answers.items()
    chat = tuple(each for each in reading.chat if each != line)
    guess = Guess(line, "I took that for your answer.")
    return Reading((Order(play.asked[1], answer, line),), (), chat, reading.said, guesses=(guess,))


def _answer(play: WifPlay, question: OpenQuestion, text: str) -> str:
    if mentions(cues.PUTS_OFF, text):
        return ""
    text = re.sub(r"[^.!?]*\?", "", text)  # a question answers nothing
    if question.topic == "include" and (wanted := _sections(play, text)):
        return str(IncludeSections(wanted))
    if question.topic in ("intercept", "air"):
        return _to_intercept_or_not(play, question, text)
    if question.topic not in ("commit", "include"):
        rejects = f"(?:{_REJECTS}|{cues.IDLE}|save|spare)" if question.topic == "losses" else _REJECTS
        text = " , ".join(part for part in _PARTS.split(text) if not mentions(rejects, part))
    if question.topic == "losses":
        return _losses(play, question, text)
    line = OrderLine(text, play)
    hints = cues.ANSWER_CUES.get(question.topic, {})
    votes = Counter(answer for cue, answer in hints.items() for _ in re.findall(rf"(?i)\b{cue}\b", text))
    cued = [answer for answer, _ in votes.most_common()]
    if not cued or (len(cued) > 1 and question.topic != "type"):
        return ""
    section = line.take("{section}") if question.topic == "intercepted" else None
    return f"{cued[0].removesuffix(' here')} in {section.name('section')}" if section else cued[0]


def _sections(play: WifPlay, text: str) -> tuple[int, ...]:
    parts = (part for part in _PARTS.split(text) if not mentions(f"(?:{_REJECTS}|leave|out|ignore)", part))
    named = OrderLine(" , ".join(parts), play).take_all("{section}")
    return tuple(SECTION_NAMES[found.name("section")][0] for found in named)


def _to_intercept_or_not(play: WifPlay, question: OpenQuestion, text: str) -> str:
    """Returns an interception that any part of the text asks for. "Oh no you don't!" before it is banter."""
    parts = _PARTS.split(text)
    declining = [part for part in parts if mentions(cues.DECLINES, part)]
    willing = " , ".join(part for part in parts if part not in declining)
    if any(mentions(r"intercept\w*", part) for part in declining) or (
        declining and not mentions(cues.AGREES, willing)
    ):
        return NoInterception.example
    return _interception(play, question, OrderLine(willing, play))


def _interception(play: WifPlay, question: OpenQuestion, line: OrderLine) -> str:
    able = [answer for answer, _ in answers_to(play, question) if isinstance(answer, Intercept)]
    names = {name for word in line.names for name in word.meanings.get("unit", ())}
    named = [answer for answer in able if answer.groups[0].name in names]
    says_yes = mentions(cues.AGREES, line.text)
    wanted = named or (able if says_yes and names.isdisjoint(play.scenario.counters) else [])
    return str(wanted[0]) if len(wanted) == 1 else ""


def _losses(play: WifPlay, question: OpenQuestion, text: str) -> str:
    """Returns the loss of the units that a text names. Where it gives no fates, the first sink."""
    to_sink, to_abort = losses.usual(play, question.side)
    fates: dict[bool, list[CounterGroup]] = {True: [], False: []}  # by whether they sink
    last: Groups = ()
    for part in re.split(r"[.!,;] | and ", text):
        try:
            groups = OrderLine(part, play).take_groups()
        except Refused:
            return ""
        last = groups or last
        is_told = to_sink and to_abort and mentions(cues.SUNK, part) != mentions(cues.ABORTED, part)
        for group in groups or (last[-1:] if is_told and mentions("(?:other|another|one)", part) else ()):
            for _ in range(min(group.count or 1, len(to_sink) + len(to_abort) + 1)):
                is_due = not to_abort or len(fates[True]) < len(to_sink)
                sinks = mentions(cues.SUNK, part) if is_told else is_due
                fates[sinks].append(replace(group, count=1))
    sunk, aborted = ([replace(it, count=n) for it, n in Counter(each).items()] for each in fates.values())
    return str(losses.LoseUnits(tuple(sunk), tuple(aborted))) if sunk or aborted else ""
