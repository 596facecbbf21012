"""Turns a line's words into tokens: counts, units, places, powers and the words of the order language."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.parser.vocabulary import COURTESIES, ORDINALS, WORDS, ZONE_WORDS
from pbem.games.axis_allies.parser.zone_numbers import is_bare_number, zone_number
from pbem.text.names import Match
from pbem.text.words import NUMBER_WORDS
from pbem.text.words import tokens as words_in

Kind = Literal["number", "unit", "place", "power", "word", "unknown"]
_Spare = tuple[str, ...]

_SHORTEST = 3  # letters in a place name that is cut short
_COUNTS = {**NUMBER_WORDS, "a": 1, "an": 1, "both": 2, "another": 1}
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_LONGEST = 12  # words and marks in a name, with its "sea zone"
_KEPT = 200  # characters in a line whose tokens are worth keeping: a mail is read again for each doubt
_SIGNS = {"+": "and", "&": "and", "$": "ipc", "@": "each"}
_BEFORE_A_PLACE = ("from", "to", "via", "in", ">", "attack")
_AFTER_WE = {"filler", "attack", "buy", "build", "retreat", "taken", "raid", "lose", "place"}


class Token(NamedTuple):
    """Stands for one thing said. A few words can be several things, so each keeps its other readings."""

    kind: Kind
    text: str
    at: int = 0  # where it starts in its line
    word: str = ""  # of the vocabulary, or a punctuation mark
    number: int = 0
    units: tuple[str, ...] = ()
    spaces: tuple[str, ...] = ()
    spare: tuple[str, ...] = ()  # spaces that it means only if it cannot mean those
    power: str = ""


END = Token("word", "")


def read_tokens(book: Rulebook, text: str, buying: bool = False) -> tuple[Token, ...]:
    """Returns a line's tokens, without filler. When `buying`, a word for a unit or a place is the unit."""
    return (_read if len(text) > _KEPT else _read_and_keep)(book, text, buying)


def _read(book: Rulebook, text: str, buying: bool) -> tuple[Token, ...]:
    words = words_in(text)
    at = 0
    tokens: list[Token] = []
    while at < len(words):
        end, found = token_at(book, words, at)
        if found.kind == "number" and is_bare_number(words, at) and _leads_to_a_zone(book, tokens):
            found = _zone(book, found.number)
        token = found._replace(text=" ".join(words[at:end]).replace(" - ", "-"), at=at)
        if token.spaces:
            token = _in_context(token, tokens[-1] if tokens else END, "".join(words[end : end + 1]), buying)
        buying |= token.word in ("buy", "build")
        repeated = tokens and token.word == tokens[-1].word and token.word in ("-", "=", ".", "!", "#")
        if token.word != "filler" and not repeated:
            tokens.append(token)
            _reword(tokens)
        at = end
    return tuple(tokens)


_read_and_keep = lru_cache(maxsize=256)(_read)


def token_at(book: Rulebook, words: Sequence[str], at: int) -> tuple[int, Token]:
    """Returns where the count, name or word that starts at this index ends, and its token."""
    if found := zone_number(book, words, at):
        return found[0], _zone(book, found[1])
    return _number(words, at) or _name(book, words, at)


def _zone(book: Rulebook, number: int) -> Token:
    zone = book.numbered_zones.get(number)
    return Token("place", "", spaces=(zone,)) if zone else Token("unknown", "")


def _leads_to_a_zone(book: Rulebook, tokens: Sequence[Token]) -> bool:
    """Says whether the tokens end as "via SZ 5," or "fighter Norway to" does, so that a figure is a zone."""
    third, second, last = (END, END, END, *tokens[-3:])[-3:]
    movers = tokens[-4].units if third.word == "from" and tokens[3:] else third.units
    if second.spaces and last.word in ("to", ">") and any(book.kinds[it].domain == "air" for it in movers):
        return bool(book.numbered_zones)
    is_zone = any(space in book.numbered_zones.values() for space in second.spaces)
    return is_zone and last.word in ("to", "via", ",", ">", "-", "/", "and")


def _reword(tokens: list[Token]) -> None:
    """Turns the last few tokens into the usual way of saying the same."""
    fourth, third, second, last = (END, END, END, *tokens[-4:])[-4:]
    if last.kind == "unit" and is_only_a_place(second) and third.kind == "number":
        if fourth.word not in ("#", "round"):  # "5 Caucasus inf"
            tokens[-3:-1] = second, third
    elif last.kind == "unit" and second.kind == "number" and third.text in ("take", "takes"):
        del tokens[-3]  # "take 2 inf to Karelia" is no attack
    elif second.word == "vs" and is_only_a_place(last):  # "against Ukraine"
        tokens[-2] = second._replace(word="attack")
    elif second.word == "to" and last.word in ("attack", "buy", "place", "raid", "land", "retreat"):
        del tokens[-2]  # "going to attack"
    elif third.word == "defaults" and third.text.endswith("ool") and second.word == ":" and last.units:
        tokens[-3:-2] = third._replace(word="defend"), third._replace(word="anywhere")


def shapes(tokens: Sequence[Token]) -> list[str]:
    """Returns what each token is, as in ["number", "unit", "from", "place"]."""
    return [token.word or token.kind for token in tokens]


def split_after(tokens: Sequence[Token], words: Sequence[str]) -> list[list[Token]]:
    """Splits a list into its items, each with the word that ends it."""
    items: list[list[Token]] = [[]]
    for token in tokens:
        items[-1].append(token)
        if token.word in words:
            items.append([])
    return items


def is_only_a_place(token: Token) -> bool:
    """Tells whether a token is a place that cannot be a power, as "Germany" can."""
    return token.kind == "place" and not token.power


def _number(words: Sequence[str], at: int) -> tuple[int, Token] | None:
    word = words[at]
    if word.isdecimal():
        # The limit is checked where a count is used: a telephone number is only chat.
        ordinal = _is_round(words, at + 2) and words[at + 1] in _ORDINAL_ENDINGS
        return at + 2 if ordinal else at + 1, Token("number", word, number=int(word[:10]))
    if word in ORDINALS and _is_round(words, at + 1):
        return at + 1, Token("number", word, number=ORDINALS[word])
    if word not in _COUNTS:
        return None
    number = _COUNTS[word]
    end = at + 1
    if WORDS.exact(words, at)[0] > end:
        return None
    after = end + 1 if words[end : end + 1] == ["-"] else end
    if number >= 20 and after < len(words) and 0 < NUMBER_WORDS.get(words[after], 0) < 10:
        number += NUMBER_WORDS[words[after]]
        end = after + 1
    return end, Token("number", word, number=number)


def _is_round(words: Sequence[str], at: int) -> bool:
    return at < len(words) and WORDS.spelt(words[at]) == ("round",)


def _name(book: Rulebook, words: Sequence[str], at: int) -> tuple[int, Token]:
    """Returns the end and the token of the name here. None runs through a count, a comma or "from"."""
    end = at + 1
    while end < min(len(words), at + _LONGEST) and _may_run_on(words[end - 1], words[end]):
        if zone_number(book, words, end):
            break
        end += 1
    length, token = _name_in(book, tuple(words[at:end]))
    return at + length, token


def _may_run_on(word: str, after: str) -> bool:
    if word in ("from", "via") and after != "-":
        return False
    return not (after.isdecimal() or after in ",;:" or (after in ("from", "via") and word != "came"))


@lru_cache(maxsize=1024)
def _name_in(book: Rulebook, words: tuple[str, ...]) -> tuple[int, Token]:
    if not words[0][0].isalnum():
        return 1, Token("word", "", word=_SIGNS.get(words[0], words[0]))
    own = words[: _next_place(book, words)]
    word, unit = WORDS.exact(own, 0), book.kind_names.exact(own, 0)
    power = book.power_names.exact(own, 0)
    place, spare = _place(book, words, plain_word=bool(word[1]), initials=not unit[1])
    end = max(word[0], unit[0], power[0], place[0])
    courtesy = COURTESIES.exact(words, 0)[0]
    if courtesy and courtesy >= end:
        also_places = place[1] if place[0] == courtesy else ()
        return courtesy, Token("unknown", "", word="courtesy", spaces=also_places)
    if not end:
        return 1, Token("unknown", "")
    said, units, powers, spaces = (found if stop == end else () for stop, found in (word, unit, power, place))
    said = ("round",) if words[:end] == ("rd",) else said  # and not R&D
    readings: dict[Kind, tuple[str, ...]] = {"word": said, "unit": units, "place": spaces}
    kind: Kind = next((kind for kind, meant in readings.items() if meant), "power")
    token = Token(kind, "", word="".join(said[:1]), units=units, spaces=spaces, power="".join(powers[:1]))
    return end, token._replace(spare=spare) if spaces else token


def _next_place(book: Rulebook, words: Sequence[str]) -> int:
    """Returns where a place starts with one letter, as in "inf S Africa", so that it makes no plural."""
    letters = (at for at, word in enumerate(words) if at and len(word) == 1 and word.isalpha())
    return next((at for at in letters if book.space_names.shortened(words, at)[0] > at + 1), len(words))


def _place(book: Rulebook, words: Sequence[str], plain_word: bool, initials: bool) -> tuple[Match, _Spare]:
    """Returns the spaces that the words open with, and spare readings. "X SZ" is the sea off X."""
    names = book.space_names
    (end, spaces), spare = _spelt_or_shortened(book, words, plain_word)
    if not spaces and initials:
        end, spaces = 1, names.initials(words[0])
    if not spaces:
        return (0, ()), ()
    after_zone = ZONE_WORDS.exact(words, end)[0]
    if after_zone > end:
        return (
            after_zone,
            tuple(dict.fromkeys(zone for space in spaces for zone in waters(book, space))),
        ), ()
    # "Kar" is Karelia before it is Karelia SZ.
    lands = (space for space in spaces if space in book.land)
    offshore = {zone for land in lands for zone in names.meanings(f"{land} SZ") + names.spelt(words[0], "sz")}
    zones = tuple(space for space in spaces if space in offshore)
    return (end, tuple(space for space in spaces if space not in zones)), spare or zones


def _spelt_or_shortened(book: Rulebook, words: Sequence[str], plain_word: bool) -> tuple[Match, _Spare]:
    exact, short = book.space_names.exact(words, 0), book.space_names.shortened(words, 0)
    if max(exact[0], short[0]) <= 1 and len(words[0]) < _SHORTEST:
        lands = tuple(space for space in short[1] if space in book.land and space not in exact[1])
        return exact, lands if exact[1] and len(lands) == 1 else ()
    if exact[0] >= short[0]:
        return exact, ()
    return (0, ()) if plain_word else short, ()


def waters(book: Rulebook, space: str) -> tuple[str, ...]:
    if space in book.sea:
        return (space,)
    named = tuple(zone for zone in book.space_names.meanings(f"{space} SZ") if zone in book.sea)
    return named or coasts(book, space)


def coasts(book: Rulebook, territory: str) -> tuple[str, ...]:
    return tuple(zone for zone in book.borders[territory] if zone in book.sea)


def _in_context(token: Token, before: Token, after: str, buying: bool) -> Token:
    """Settles "Car", "WI", "For", "hi" and "we" by their neighbours."""
    if token.kind == "unit":
        counted = before.kind == "number" or before.word in ("x", "and", "lose")
        listed = buying and before.kind != "unit" and before.word not in _BEFORE_A_PLACE
        return token if counted or listed else token._replace(kind="place")
    if token.word == "walk in" and before.word in _BEFORE_A_PLACE:
        return token._replace(kind="place", word="")
    if token.text == "for" and (before.word == ">" or (before.kind == "unit" and after in (">", "-"))):
        return token._replace(kind="place", word="")
    if token.word == "courtesy":
        in_an_order = before.word in _BEFORE_A_PLACE or before.kind == "unit" or after.isdecimal()
        return token._replace(kind="place", word="") if in_an_order else token._replace(spaces=())
    starts_a_sentence = before.kind == "word" and before.word in ("", "if", ".", "!", "then")
    if token.text == "we" and starts_a_sentence and set(WORDS.spelt(after)) & _AFTER_WE:
        return token._replace(kind="word", word="filler")
    return token
