"""Cuts a passage into clauses, and tells those that may give orders from plans, questions and banter."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pbem.games.aeto.mentions import Mention, mentions_in
from pbem.games.aeto.play import AetoPlay
from pbem.games.aeto.scenario import GERMANY, enemy_of
from pbem.games.aeto.wordings import ANOTHER_TIME, MUSING, REFERENCES, SPELLINGS

_SENTENCE = re.compile(r"(?<=[.!?;])(?<!\bSt\.) +|(?=\banyway\b)", re.IGNORECASE)
_PAUSE = re.compile(
    r"(?<=[,)])(?!\d{3}\b) *| *(?=\()| +(?=(?:[-+&/|\u2013\u2014]|n|and|then|but|so|plus|which|"
    r"because|since|while|where|(?:al)?though|"
    r"to (?:replace|make up|make good|help|keep|teach|avenge|meet) \D\w*) )",
    re.IGNORECASE,
)
_REASON = re.compile(
    r"(?:because|since|so that|(?:al)?though|to (?:replace|make|help|keep|teach|avenge))\b", re.IGNORECASE
)
_NOUNS = ("planes", "escort", "unit", "leader", "general", "hits", "modifier")
_THINGS = ("unit", "number", "odds", "nation", "place")


@dataclass
class Clause:
    text: str
    sentence: int
    mentions: list[Mention]
    is_vague: bool = False  # it speaks of another time, and may mean the orders beside it


def plain(text: str) -> str:
    for pattern, words in SPELLINGS:
        text = re.sub(pattern, words, text.replace("\u2019", "'"), flags=re.IGNORECASE)
    return " ".join(text.split())


def clauses_in(text: str, play: AetoPlay, seats: Sequence[str]) -> list[Clause]:
    """Returns the clauses of a plain passage, each with only those mentions that an order may use."""
    clauses: list[Clause] = []
    for number, sentence in enumerate(_SENTENCE.split(text)):
        parts = [each for each in _PAUSE.split(sentence) if re.search(r"\w", each)]
        found = [
            Clause(it, number, mentions_in(REFERENCES.sub(_blank, it), play.scenario.vocabulary))
            for it in parts
        ]
        _leave_out_other_times(found, play.season // 4)
        for clause in found:
            is_a_request = re.search(r"(?i)\b(?:please|pls|plz)\b", sentence)
            is_asking = sentence.endswith("?") and not is_a_request
            if is_asking or MUSING.search(clause.text) or _REASON.match(clause.text):
                clause.mentions = []
            _tell_sides(clause, play, seats)
            _deny(clause, is_first=not clauses)
            _set_others_aside(clause)
            clauses += _at_each_verb(clause)
    return clauses


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _leave_out_other_times(sentence: list[Clause], year: int) -> None:
    other_year = re.compile(rf"\bin (?!{year})(?:19|20)\d\d\b")
    at = next(
        (
            at
            for at, each in enumerate(sentence)
            if ANOTHER_TIME.search(each.text) or other_year.search(each.text)
        ),
        len(sentence),
    )
    mentions = [each for clause in sentence[at:] for each in clause.mentions]
    for clause in sentence[at:]:
        clause.mentions = []
        clause.is_vague = not any(it.means("unit", "nation", "place") or it.is_telling for it in mentions)


def _tell_sides(clause: Clause, play: AetoPlay, seats: Sequence[str]) -> None:
    """Gives each unit its arm, and marks the enemy's units and seats."""
    scenario, enemy = play.scenario, enemy_of(play.side(seats[0]))
    for each in clause.mentions:
        owners = [each.name] if each.means("nation") and each.name in scenario.seats else []
        if each.means("unit"):
            types = scenario.vocabulary.names["unit"].meanings(each.name)
            each.arm = scenario.unit("", types[-1]).arm if types else "land"
            owners = (
                [GERMANY] if "SS" in each.name else [it for name in types for it in scenario.owners(name)]
            )
            owners = [each.nation] if each.nation in scenario.nations else owners
        each.is_enemy = {play.side(owner) for owner in owners} == {enemy}


def _deny(clause: Clause, is_first: bool) -> None:
    """Puts one mention, of what is denied, in the place of "no air" or of a whole clause with "not"."""
    while no := next((each for each in clause.mentions if each.means("no") and each.kind == "word"), None):
        at = clause.mentions.index(no)
        end = at + 1
        while (
            end < len(clause.mentions)
            and clause.mentions[end].means(*_NOUNS)
            and not clause.mentions[end].number
        ):
            end += 1
        if end == at + 1:
            at, end = 0, len(clause.mentions)
        denied = clause.mentions[at:end]
        no.kind, no.senses = "denial", {sense for each in denied for sense in (each.kind, *each.senses)}
        is_bare = not any(each.is_unknown for each in denied)
        no.senses |= {"bare"} if is_bare else set()
        # "But not this month" takes back what stands before it.
        no.is_optional = (
            is_first
            or not is_bare
            or bool(no.senses & {*_NOUNS, "night fighters"})
            or any(it.is_telling for it in denied)
        )
        clause.mentions[at:end] = [no]


def _set_others_aside(clause: Clause) -> None:
    """Takes the verbs from a clause about what the enemy does. Its figures may still fill an order."""
    mentions = clause.mentions
    opening = next(
        (
            each
            for each in mentions
            if each.means("others", *_THINGS) or each.is_telling or each.name in ("i", "we", "my", "our")
        ),
        None,
    )
    if not opening:
        return
    is_enemy = opening.is_enemy and (opening.means("nation") or opening.nation)
    has_own_part = any(
        each.means("conquer", "night", "day", "odds", "surprise") or each.name in (":", "me", "my")
        for each in mentions
    )
    if opening.means("others") or (is_enemy and opening.before in ("", "and", "but") and not has_own_part):
        clause.mentions = [
            each for each in mentions if each.means(*_THINGS, "denial", "hit") and not each.is_telling
        ]
        for each in clause.mentions:
            each.is_optional = True
            each.senses |= {"theirs"}


def _at_each_verb(clause: Clause) -> Iterator[Clause]:
    """Cuts a clause that runs on, as "lost 1 Ju-88 build 2 Me-109" does."""
    start = offset = 0
    for at, each in enumerate(clause.mentions):
        above = clause.mentions[start:at]
        has_order = any(it.is_telling for it in above) and any(it.means(*_THINGS, "window") for it in above)
        if (
            each.is_telling
            and has_order
            and each.before not in ("for", "to", "on", "of", "in", "as")
            and not any(it.means("dice", "eps") for it in above)
        ):
            yield Clause(clause.text[offset : each.start], clause.sentence, above)
            start, offset = at, each.start
    yield Clause(clause.text[offset:], clause.sentence, clause.mentions[start:], clause.is_vague)
