"""A line that names a nation, unit or place with a figure or a cue is never taken for chat unasked."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pbem.games.aeto.clauses import plain
from pbem.games.aeto.guessing import OrderFinder
from pbem.games.aeto.mentions import Mention, mentions_in
from pbem.games.aeto.wordings import ANOTHER_TIME, CUES, REFERENCES, RESERVATIONS
from pbem.games.protocol import Reading
from pbem.games.tabletop.language import HELP_OR_SAY
from pbem.text.chat import is_an_afterthought
from pbem.text.lines import is_courtesy
from pbem.text.patterns import Vocabulary
from pbem.text.problems import Line, Problem, ProblemKind

_LONGEST = 300  # characters of a line that are looked at
_MOST_LINES = 40
_NAMES = ("unit", "leader", "nation", "place")
_OF_A_QUESTION = ("raid", "planes", "night fighters", "intercept", "defend", "roll", "decline", "hits", "no")
_SMALL_CUES = ("to", "is", "on", "now", "yes", "has", "have", "more", "new", "off", "please", "pls", "time")


def _mentions(text: str, vocabulary: Vocabulary) -> list[Mention]:
    return mentions_in(REFERENCES.sub("", plain(text[:_LONGEST])), vocabulary)


def bears_on_orders(text: str, vocabulary: Vocabulary) -> bool:
    """Says whether chat could change the orders beside it. An address has towns too, but is no sentence."""
    found = _mentions(text, vocabulary)
    is_a_sentence = any(each.typed.islower() or each.is_telling for each in found)
    is_circumstance = re.search(
        r"(?i)\b(?:by day|day ?(?:light|time)|(?:by|at) night|(?:day|night) raid)\b", text
    )
    return bool(is_circumstance) or any(
        each.means("cut off", "unescorted", "window") or (is_a_sentence and each.means(*_NAMES))
        for each in found
    )


def without_doubtful_talk(reading: Reading, finder: OrderFinder) -> Reading:
    """Refuses the chat that may be an order or an answer. Beside orders, most of it only makes an offer."""
    doubtful = []
    is_signed = False
    for at, line in enumerate(reading.chat[:_MOST_LINES]):
        if is_courtesy(line.text):
            is_signed |= bool(at or reading.orders) and not re.match(
                r"(?i)\W*(?:h[ie]|dear|good [mae])", line.text
            )
        elif not is_signed or is_an_afterthought(line.text):
            found = _mentions(line.text, finder.play.scenario.vocabulary)
            if _is_surely_of_play(found) or (
                not reading.orders and _may_be_an_order(line, found, finder.stage)
            ):
                doubtful.append(line)
    reason = "This may be an order, but I could not read it."
    unread = Problem("unreadable", reason, HELP_OR_SAY, fault=ProblemKind.UNREADABLE)
    chat = tuple(line for line in reading.chat if line not in doubtful)
    return replace(reading, chat=chat, problems=(*reading.problems, *map(unread.on, doubtful)))


def _is_surely_of_play(found: Sequence[Mention]) -> bool:
    """Says so of words that are seldom only talk, though they name no unit."""
    is_measured = any(each.means("number") and each.senses & {"eps", "stacks", "modifier"} for each in found)
    is_terse = len(found) <= 2 and any(
        each.means("hits") or each.name in ("end", "activate") for each in found
    )
    is_politics = any(it.means("nation") for it in found) and any(
        it.is_telling and it.means("conquer", "join") for it in found
    )
    return is_measured or is_terse or is_politics or any(each.means("cut off") for each in found)


def _may_be_an_order(line: Line, found: Sequence[Mention], stage: str) -> bool:
    has_figure = any(each.means("number", "odds", "unit") and each.name != "one" for each in found)
    has_cue = any(
        each.means(*CUES.keys() - {"roll"}, "Axis", "Allies") and each.name not in _SMALL_CUES
        for each in found
    )
    if any(each.means(*_NAMES) for each in found):
        return has_figure or has_cue
    if "?" in line.text or ANOTHER_TIME.search(line.text) or RESERVATIONS.search(line.text):
        return False
    is_cued = any(
        each.is_telling and (has_figure or each.means("window", "proclaim", "general", "end"))
        for each in found
    )
    return is_cued or any(
        each.means("odds", "night fighters", *(_OF_A_QUESTION if stage else ())) for each in found
    )


def with_values_asked_for(reading: Reading, finder: OrderFinder) -> Reading:
    """Says what an unreadable line lacks, or that it is needless, where it is plain which order it is."""

    def clearer(problem: Problem) -> Problem:
        if not problem.line or problem.code != "unreadable":
            return problem
        guessed = finder.guess(problem.line.text[:_LONGEST])
        lacking = next(filter(None, map(finder.problem, guessed.orders if guessed else ())), None)
        return lacking.on(problem.line) if lacking else problem

    return replace(reading, problems=(*map(clearer, reading.problems[:5]), *reading.problems[5:]))


def is_item(text: str, finder: OrderFinder) -> bool:
    """Says whether a line names units and does nothing with them, as one of a list does."""
    found = [each for clause in finder.clauses(text) for each in clause.mentions]
    has_verb = any(it.is_telling and not it.means("support", "general", "defend") for it in found)
    return any(each.means("unit", "leader") for each in found) and not has_verb


def is_country(text: str, finder: OrderFinder) -> bool:
    return [each.kind for each in _mentions(text, finder.play.scenario.vocabulary)] == ["nation"]
