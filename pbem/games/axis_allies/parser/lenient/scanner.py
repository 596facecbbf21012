"""A sentence is cut into words for the lenient reader: cues, numbers and names."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from pbem import work
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.parser.clauses import subs_submerge
from pbem.games.axis_allies.parser.lenient.cues import CUES, NICKNAMES, NO_SLIPS, ONE_LETTER
from pbem.games.axis_allies.parser.lenient.neighbours import settled
from pbem.games.axis_allies.parser.lenient.slips import mend
from pbem.games.axis_allies.parser.lenient.words import COMPASS, NO_WORD, Word, with_neighbours
from pbem.games.axis_allies.parser.tokens import token_at
from pbem.games.axis_allies.parser.vocabulary import EVERYDAY
from pbem.text.words import tokens

_ONE_LETTER = re.compile(rf"(?<=\d)[{''.join(ONE_LETTER)}]\b", re.IGNORECASE)
_SHORT_POINTS = {"nth": "north", "sth": "south"}
_SPELT_OUT = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in ((r"\bhalf a dozen\b", "6"), (r"\ba dozen\b", "12"), (r" n (?=the |\d)", " and "))
]
_JOINED = re.compile(r"(north|south|east|west|[nsew])([a-z]{3,})")


def read_words(book: Rulebook, sentence: str) -> list[Word]:
    work.ORDERS.spend(20 * len(sentence))
    spelt_out = _ONE_LETTER.sub(lambda letter: f" {ONE_LETTER[letter[0].lower()]}", sentence)
    for pattern, plain in _SPELT_OUT:
        spelt_out = pattern.sub(plain, spelt_out)
    words = _cut_and_mend(book, _compass_first(book, tokens(spelt_out)))
    return _counts_first(settled(book, words))


def has_counts_behind(book: Rulebook, text: str) -> bool:
    """Tells whether a line is like "transport 2, infantry 3", whose counts could pass for prices."""
    return any(word.doubtful and word.figure for word in read_words(book, text))


def _cut_and_mend(book: Rulebook, typed: list[str]) -> list[Word]:
    """Returns the words with their slips mended. Each that was mended keeps what was typed."""
    mended = list(typed)
    starts, words = _cut(book, typed)
    telling = {word: at for word, at in zip(words, starts, strict=True) if word.cue != "the"}
    for before, word, after in with_neighbours(list(telling)):
        if word.is_unknown and word.text not in NO_SLIPS:
            mended[telling[word]] = mend(book, before, word.text, after)
    if mended == typed:
        return words
    starts, words = _cut(book, mended)
    for n, (at, end) in enumerate(pairwise([*starts, len(typed)])):
        was = " ".join(typed[at:end])
        if words[n].text not in (was, was.replace("'s", "")):
            words[n] = replace(words[n], typed=was, doubtful=bool(words[n].spaces))
    return words


def _counts_first(words: list[Word]) -> list[Word]:
    """Turns "infantry 2 and fighter 1" round, if every kind has its count behind it."""
    units = [at for at, word in enumerate(words) if word.kinds]
    before, after = [NO_WORD, *words], [*words[1:], NO_WORD]
    if not units or before[units[0]].figure or not (after[units[0]].figure and after[units[-1]].figure):
        return words
    for at in units:
        if after[at].figure:
            words[at : at + 2] = replace(after[at], doubtful=True), words[at]
    return words


def _compass_first(book: Rulebook, words: list[str]) -> list[str]:
    """Turns "USA East" and "Eastusa" into "East USA"."""
    spelt = (
        _SHORT_POINTS.get(word, word) if after.isalpha() else word for word, after in pairwise([*words, ""])
    )
    typed = [part for word in spelt for part in _parted(book, word)]
    for at, (name, point) in enumerate(pairwise(typed)):
        if point in COMPASS and len(name) > 1:
            ends_there = book.space_names.shortened(typed, at + 1)[0] <= at + 2
            if ends_there and book.space_names.shortened([point, name], 0)[0] == 2:
                typed[at : at + 2] = point, name
    return typed


def _parted(book: Rulebook, word: str) -> list[str]:
    """Parts a point of the compass from the name that it is joined to, as in "NSea" or "Westeurope"."""
    joined = _JOINED.fullmatch(word)
    if joined and _word_at(book, [word], 0)[1].is_unknown and word not in NO_SLIPS:
        parts = [joined[1], joined[2]]
        if book.space_names.shortened([*parts, "sz"], 0)[0] >= 2:
            return parts
    return [word]


def _cut(book: Rulebook, typed: Sequence[str]) -> tuple[list[int], list[Word]]:
    """Returns the index at which each word starts, and the words. The longest reading wins."""
    starts, words = [], []
    at = 0
    while at < len(typed):
        end, word = _word_at(book, typed, at)
        starts.append(at)
        words.append(replace(word, text=" ".join(typed[at:end])))
        at = end
    return starts, words


def _word_at(book: Rulebook, typed: Sequence[str], at: int) -> tuple[int, Word]:
    if typed[at] == "%":
        return at + 1, Word("", "odds")
    end, token = token_at(book, typed, at)
    nickname_end, kinds = NICKNAMES.exact(typed, at)
    cue_end, cues = CUES.exact(typed, at)
    if kinds and kinds[0] in book.kinds and nickname_end >= max(end, cue_end):
        return nickname_end, Word("", kinds=kinds)
    if cues and (cue_end > end or (cue_end == end and not token.units)):
        return cue_end, Word("", cues[0])
    if token.kind == "number":
        return end, Word("", number=token.number)
    if token.word == "submerge":
        return end, Word("", "retreat" if typed[at] not in EVERYDAY and subs_submerge(book) else "")
    if token.word:
        return end, Word("", token.word, spaces=token.spaces if token.word in ("courtesy", "walk in") else ())
    is_ambiguous = len(token.spaces) > len({space in book.sea for space in token.spaces})
    spaces = (*token.spaces, *token.spare)
    return end, Word("", kinds=token.units, spaces=spaces, power=token.power, doubtful=is_ambiguous)
