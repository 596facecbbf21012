"""Reads where a defender's fighters are to land if their carrier sinks (ED-7.3)."""

from collections.abc import Sequence
from itertools import pairwise

from pbem.games.axis_allies.combat.battle_orders import DEFENDERS_CLAUSES
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.phrase import Ambiguities, Phrase
from pbem.games.axis_allies.parser.tokens import END, Token
from pbem.text.problems import unreadable

STRANDED = "stranded"
_GOES = ("land", "to", ">")
_ENDS = (";", ".", ":")
_SINKS = ("sinks", "sink", "sunk", "dies", "die", "down", "lost", "destroyed", "killed", "hit")


def can_be_stranded(book: Rulebook) -> bool:
    return forms.Divert in book.gather(DEFENDERS_CLAUSES)


def is_a_fighter(book: Rulebook, token: Token) -> bool:
    return token.word == "aircraft" or any(book.kinds[kind].lands_on_deck for kind in token.units)


def _is_a_carrier(book: Rulebook, token: Token) -> bool:
    return any(book.kinds[kind].deck for kind in token.units)


def at_landing(phrase: Phrase) -> bool:
    """Tells whether "1 fighter lands" or "fighters to" is next, in a game where they can be stranded."""
    ahead = phrase.ahead(0)
    ahead.skip("all", "surviving", "rest")
    ahead.at += ahead.peek().kind == "number"
    fighters = is_a_fighter(phrase.book, ahead.peek())
    return fighters and ahead.peek(1).word in _GOES and can_be_stranded(phrase.book)


def in_usual_words(context: Context, tokens: Sequence[Token]) -> Sequence[Token]:
    """Rewords a defender's line so that each order for stranded fighters opens with "stranded"."""
    is_a_defence = context.defending or any(token.word == "defend" for token in tokens)
    if not can_be_stranded(context.book) or (context.on_turn in context.sender.seats and not is_a_defence):
        return tokens
    words = list(tokens)
    for at, (count, after) in enumerate(pairwise(tokens)):
        if count.kind == "number" and after.text == STRANDED:
            words[at : at + 2] = after, count
    return _without_condition(context.book, words)


def _without_condition(book: Rulebook, tokens: list[Token]) -> list[Token]:
    """Puts "stranded" before an order, in place of an "if the carrier sinks" before or after it."""
    for start, token in enumerate(tokens):
        phrase = Phrase(book, tokens, Ambiguities()).ahead(start)
        if (zone := _take_sinking(phrase)) is None:
            continue
        if phrase.peek().word in ("", ";", ".") and phrase.peek().kind == "word":
            opens = max((n + 1 for n in range(start) if tokens[n].word in _ENDS), default=0)
            before, order = tokens[:opens], [*tokens[opens:start], *phrase.rest]
        else:
            phrase.skip(",", ":", "then", "-", prose=("its", "their"))
            before, order = tokens[:start], list(phrase.rest)
        if any(each.spaces for each in order):
            return [*before, Token("unknown", STRANDED, token.at), *zone, *order]
    return tokens


def _take_sinking(phrase: Phrase) -> list[Token] | None:
    """Takes "if the carrier in SZ 6 sinks", and returns its "in SZ 6". With no such words, returns None."""
    if not (phrase.take("if") or phrase.take_prose("should")):
        return None
    phrase.skip(prose=("we", "their", "us"))
    lost = bool(phrase.take("lose"))
    phrase.at += phrase.peek().kind == "number"
    zones = [phrase.step()] if phrase.at_place() else []
    if not _is_a_carrier(phrase.book, phrase.step()):
        return None
    if phrase.peek().word == "in" and phrase.peek(1).spaces:
        phrase.step()
        zones = [phrase.step()]
    phrase.skip(prose=("gets", "get", "be", "should"))
    if not (phrase.take_prose(*_SINKS) or lost):
        return None
    return [token for zone in zones for token in (END._replace(word="from", text="from"), zone)]


def take_zone(phrase: Phrase) -> str:
    """Takes the battle's zone out of "stranded fighters in SZ 6 land in Norway", and returns it."""
    tokens = phrase.rest
    for at, token in enumerate(tokens[:4]):
        zone = phrase.peek(at + 1)
        if token.word in _GOES:
            break
        is_where_they_are = token.word == "from" or (token.word == "in" and phrase.peek(at + 2).word in _GOES)
        if is_where_they_are and zone.spaces:
            phrase.go_on_with([*tokens[:at], *tokens[at + 2 :]])
            return phrase.space_of(zone, at_sea=True)
    return ""


def read_divert(phrase: Phrase) -> forms.Divert:
    phrase.example = "stranded fighters land in Norway"
    phrase.skip(":", prose=(STRANDED,))
    places = dict([_read_place(phrase)])
    while _at_another_place(phrase):
        space, count = _read_place(phrase)
        if space in places:
            raise unreadable("unreadable", f"This names {space} twice.", "Name each place once.")
        places[space] = count
    return forms.Divert(tuple(places.items()))


def _skip_to_place(phrase: Phrase) -> int | None:
    """Passes over such words as "1 fighter lands on", and returns the count among them."""
    count = None
    while True:
        if count is None and phrase.peek().kind == "number":
            count = phrase.number()
        elif is_a_fighter(phrase.book, phrase.peek()):
            phrase.step()
        elif not phrase.skip(
            *_GOES,
            "in",
            "on",
            "all",
            "surviving",
            "rest",
            ":",
            prose=(STRANDED, "its", "their", "they", "other"),
        ):
            return count


def _at_another_place(phrase: Phrase) -> bool:
    """Tells whether the list goes on, and if so takes the words that join the next place to it."""
    ahead = phrase.ahead(0)
    ahead.skip(",", "and", "then", "otherwise", prose=("or",))
    start = ahead.at
    _skip_to_place(ahead)
    goes_on = ahead.at_place() or (_is_a_carrier(phrase.book, ahead.peek()) and ahead.peek(1).word == "in")
    if goes_on:
        phrase.at = start
    return goes_on


def _read_place(phrase: Phrase) -> tuple[str, int]:
    count = _skip_to_place(phrase)
    if count == 0:
        raise unreadable("zero-count", "An order cannot be for 0 units.", "Leave that part out.")
    on_deck = _is_a_carrier(phrase.book, phrase.peek())
    if on_deck and phrase.peek(-1).text in ("a", "an", "another"):
        count = None  # that counts the carrier
    phrase.at += on_deck
    phrase.skip("in")
    return phrase.place(at_sea=on_deck), count or 0


def with_earlier(context: Context, space: str, clause: forms.Divert) -> forms.Divert:
    """Adds to a clause the places that one above it in the mail gave to only some of the fighters."""
    earlier = context.diverted.get((context.speaker, space), ())
    if all(count for _, count in earlier):
        clause = forms.Divert(tuple(dict((*earlier, *clause.places)).items()))
    context.diverted = {**context.diverted, (context.speaker, space): clause.places}
    return clause
