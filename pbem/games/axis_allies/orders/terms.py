"""A line's words as terms: counts, units, places, powers and the words of the order language."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pbem.games.axis_allies.orders.vocabulary import WORDS, ZONE_WORDS
from pbem.games.axis_allies.rulebook import Rulebook
from pbem.games.reading.names import Match
from pbem.games.reading.words import NUMBER_WORDS, tokens

Kind = Literal["number", "unit", "place", "power", "word", "unknown"]

_SHORTEST = 3  # letters in a place name that is cut short
_COUNTS = {"a": 1, "an": 1, "both": 2, "another": 1}
_SIGNS = {"+": "and", "&": "and", "$": "ipc", "@": "each"}
_BEFORE_A_PLACE = ("from", "to", "via", "in", ">", "attack")


@dataclass(frozen=True, slots=True)
class Term:
    """One thing said. A few words can be several things, so each keeps its other readings."""

    kind: Kind
    text: str
    at: int = 0  # where it starts in its line
    word: str = ""  # of the vocabulary, or a punctuation mark
    number: int = 0
    units: tuple[str, ...] = ()
    spaces: tuple[str, ...] = ()
    spare: tuple[str, ...] = ()  # spaces that it means only if it cannot mean those
    power: str = ""


END = Term("word", "")


def read_terms(book: Rulebook, text: str, buying: bool = False) -> list[Term]:
    """Without the filler. `buying` tips a word that is both unit and place towards the unit."""
    words, at = tokens(text), 0
    terms: list[Term] = []
    while at < len(words):
        end, term = _number(words, at) or _name(book, words, at)
        term = replace(term, at=at, text=" ".join(words[at:end]).replace(" - ", "-"))
        term = _in_context(term, terms[-1] if terms else END, words[end:][:1], buying)
        buying |= term.word in ("buy", "build")
        repeated = terms and term.word == terms[-1].word and term.word in ("-", "=", ".", "!", "#")
        if term.word != "filler" and not repeated:
            terms.append(term)
        at = end
    return terms


def _number(words: Sequence[str], at: int) -> tuple[int, Term] | None:
    word = words[at]
    if word.isdecimal():
        # The limit is checked where a count is used: a telephone number is only chat.
        return at + 1, Term("number", word, number=int(word[:10]))
    if word not in NUMBER_WORDS and word not in _COUNTS:
        return None
    number, end = {**NUMBER_WORDS, **_COUNTS}[word], at + 1
    if WORDS.exact(words, at)[0] > end:
        return None
    after = end + (words[end : end + 1] == ["-"])
    if number >= 20 and after < len(words) and 0 < NUMBER_WORDS.get(words[after], 0) < 10:
        number, end = number + NUMBER_WORDS[words[after]], after + 1
    return end, Term("number", word, number=number)


def _name(book: Rulebook, words: Sequence[str], at: int) -> tuple[int, Term]:
    if not words[at][0].isalnum():
        return at + 1, Term("word", "", word=_SIGNS.get(words[at], words[at]))
    word, unit = WORDS.exact(words, at), book.kind_names.exact(words, at)
    power = book.power_names.exact(words, at)
    place, spare = _place(book, words, at, plain_word=bool(word[1]), initials=not unit[1])
    end = max(word[0], unit[0], power[0], place[0])
    if end == at:
        return at + 1, Term("unknown", "")
    said, units, powers, spaces = (found if stop == end else () for stop, found in (word, unit, power, place))
    kind: Kind = "word" if said else "unit" if units else "place" if spaces else "power"
    return end, Term(
        kind, "", 0, "".join(said[:1]), 0, units, spaces, spare if spaces else (), "".join(powers[:1])
    )


def _place(
    book: Rulebook, words: Sequence[str], at: int, plain_word: bool, initials: bool
) -> tuple[Match, tuple[str, ...]]:
    """A name or an alias; else any name cut short, or initials. "X SZ" is the sea off X."""
    names = book.space_names
    exact, short = names.exact(words, at), names.shortened(words, at)
    if (end := max(exact[0], short[0])) > at + 1 or len(words[at]) >= _SHORTEST:
        found = exact if exact[0] == end else (at, ()) if plain_word else short
        spare: tuple[str, ...] = ()
    else:
        found = exact
        lands = tuple(space for space in short[1] if space in book.land and space not in found[1])
        spare = lands if exact[1] and len(lands) == 1 else ()
    if not found[1] and initials:
        found = (at + 1, names.initials(words[at]))
    end, spaces = found
    if not spaces:
        return (at, ()), ()
    if (after := ZONE_WORDS.exact(words, end)[0]) > end:
        return (after, tuple(dict.fromkeys(zone for space in spaces for zone in waters(book, space)))), ()
    # "Kar" is Karelia before it is Karelia SZ.
    offshore = {
        zone
        for space in spaces
        if space in book.land
        for zone in names.meanings(f"{space} SZ") + names.meanings(f"{words[at]} SZ")
    }
    zones = tuple(space for space in spaces if space in offshore)
    return (end, tuple(space for space in spaces if space not in zones)), spare or zones


def waters(book: Rulebook, space: str) -> tuple[str, ...]:
    if space in book.sea:
        return (space,)
    named = tuple(zone for zone in book.space_names.meanings(f"{space} SZ") if zone in book.sea)
    return named or coasts(book, space)


def coasts(book: Rulebook, territory: str) -> tuple[str, ...]:
    return tuple(zone for zone in book.borders[territory] if zone in book.sea)


def _in_context(term: Term, before: Term, after: Sequence[str], buying: bool) -> Term:
    """Settles "Car", "WI" and "we" by their neighbours."""
    if term.kind == "unit" and term.spaces:
        counted = before.kind == "number" or before.word in ("x", "and", "lose")
        listed = buying and before.kind != "unit" and before.word not in _BEFORE_A_PLACE
        return term if counted or listed else replace(term, kind="place")
    if term.word == "walk in" and term.spaces and before.word in _BEFORE_A_PLACE:
        return replace(term, kind="place", word="")
    if term.text == "we" and before.word in ("", "if") and before.kind == "word" and after:
        verb = WORDS.meanings(after[0])
        if verb and verb[0] in ("filler", "attack", "buy", "build", "retreat", "taken", "raid", "lose"):
            return replace(term, kind="word", word="filler")
    return term
