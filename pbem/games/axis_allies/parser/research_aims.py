"""Reads research that is aimed at something, as in "Research: 2 dice for heavy bombers"."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Protocol, TypeVar

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.rule import Value
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.purchases import check_research_cost, read_purchase
from pbem.games.axis_allies.parser.tokens import Token, split_after
from pbem.games.axis_allies.parser.vocabulary import HEDGES
from pbem.text.names import Names
from pbem.text.problems import ambiguous, illegal, write_like
from pbem.text.words import listed

AIMS: Value[Names | None, [Rulebook]] = Value()
"""Gives the names of what research can be aimed at, in a game where the player chooses."""

_Term = TypeVar("_Term", bound="_HasText")
_BETWEEN = (",", "and", ";")
_OF_A_ROLL = ("research", "dice", "on", "x", "cost", "ipc", ",", ".", "!", ":", "-", "(", ")", "=", "/")
_LINKS = ("buy", "to", "in", ">", "with", "and")  # as in "buy 2 dice towards jets"


class _HasText(Protocol):
    @property
    def text(self) -> str: ...


def read_aimed_research(context: Context, phrase: Phrase, words_for_dice: Collection[str] = ()) -> bool:
    """Reads a sentence with dice and an aim, or with one of the other `words_for_dice`."""
    terms = [it._replace(kind="word", word="dice") if it.text in words_for_dice else it for it in phrase.rest]
    has_dice = any(term.word in ("research", "dice") for term in terms)
    if not (has_dice or context.section == "research") or any(term.kind == "place" for term in terms):
        return False
    purchases: list[Token] = []
    if context.section == "buy":
        terms, purchases = _apart_from_units(terms)
    named, rest = without_aims(context.book, terms)
    has_a_number = any(term.kind == "number" for term in rest)
    if has_a_number and not named and not context.probing:
        _refuse_a_technology(phrase, rest)
    if named and not has_a_number and all(term.word in _OF_A_ROLL for term in rest):
        raise write_like("unreadable", "This does not say how many dice.", phrase.example)
    is_ours = named or any(term.text in words_for_dice for term in rest)
    if not is_ours or not has_a_number or any(term.units for term in rest):
        return False
    if len(named) > 1:
        raise ambiguous("ambiguous", f"This could be for {listed(named, 'or')}.", "Name only one.")
    order = forms.Research(_dice(context, phrase, rest), "".join(named))
    context.say(order, floating=context.section != "research")
    phrase.go_on_with(purchases)
    if not phrase.done:
        read_purchase(context, phrase)
    return True


def _refuse_a_technology(phrase: Phrase, terms: Sequence[Token]) -> None:
    """Raises Refused if a technology is named, where only its chart can be."""
    if named := _without(phrase.book.technology_names, terms)[0]:
        reason = f"You choose a chart, and a die picks from it, so you cannot name {named[0]}."
        fix = f"Rules has both charts. Write it like: {phrase.example}"
        raise illegal("which-chart", reason, fix, "ED-3.5")


def _apart_from_units(terms: list[Token]) -> tuple[list[Token], list[Token]]:
    """Splits a list such as "1 die for jets, 6 inf" into its research and its other items."""
    items = split_after(terms, _BETWEEN)

    def is_research(item: list[Token]) -> bool:
        return any(term.word in ("research", "dice") or term.text == "chart" for term in item)

    research = [term for item in items if is_research(item) for term in item]
    return research, [term for item in items if not is_research(item) for term in item]


def without_aims(book: Rulebook, terms: Sequence[_Term]) -> tuple[list[str], list[_Term]]:
    """Returns the aims that are named, and the other tokens."""
    aims = book.value(AIMS, None, book)
    return _without(aims, terms) if aims else ([], list(terms))


def _without(names: Names, terms: Sequence[_Term]) -> tuple[list[str], list[_Term]]:
    """Returns the names that are found, and the other tokens. A name may take up several tokens."""
    named: list[str] = []
    rest: list[_Term] = []
    at = 0
    while at < len(terms):
        texts = (" ".join(term.text for term in terms[at:end]) for end in range(at + 1, at + 5))
        meanings = [names.meanings(text) for text in texts][: len(terms) - at]
        length = max((n for n, meant in enumerate(meanings, 1) if meant), default=0)
        if length and terms[at].text[:1].isalnum():
            named += meanings[length - 1]
            at += length
        else:
            rest.append(terms[at])
            at += 1
    return list(dict.fromkeys(named)), rest


def _dice(context: Context, phrase: Phrase, terms: list[Token]) -> int:
    """Reads the number of dice, and checks any cost. Words that it passes over make the order a guess."""
    known = [term for term in terms if term.kind == "number" or term.word in _OF_A_ROLL]
    others = [term for term in terms if term not in known and term.word not in _LINKS]
    if any(term.text in HEDGES or term.word in ("not", "if", "nothing", "?") for term in others):
        raise phrase.puzzled("a number of dice")
    if others:
        context.guesses += (f'I passed over "{" ".join(term.text for term in others)}".',)
    numbers = [term.number for term in known if term.kind == "number"]
    counts = [
        term.number
        for term, after in pairwise(term for term in known if term.word != "research")
        if term.kind == "number" and after.word == "dice"
    ]
    dice = (counts or numbers)[0]
    numbers.remove(dice)
    for cost in numbers:
        check_research_cost(context, dice, cost)
    return dice if counts or numbers else _dice_or_money(context, dice, {term.word for term in known})


def _dice_or_money(context: Context, number: int, words: Collection[str]) -> int:
    """Returns the dice that a lone number means, as in "10 IPCs on jets" or "2 on jets"."""
    price = context.book.scenario.research_cost
    could_be_a_price = number > 0 and number % price == 0 and "dice" not in words
    if not ("ipc" in words or "cost" in words or could_be_a_price):
        return number
    context.guesses += (f"I took {number} as IPCs, at {price} a die.",)
    return number // price
