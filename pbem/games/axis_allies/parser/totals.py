"""Reads a player's own checks: titles, cash, and who is in a battle. They move nothing."""

from collections.abc import Sequence

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.parser.clauses import at_rounds
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.tokens import Token
from pbem.text.problems import Refused, unreadable

TOTAL = "Total: 5 infantry, 1 armor v. 3 infantry"
_IN_A_TITLE = ("round", "#", "-", ":", ",", ".", "/", "=", "(", ")")
_MONEY = ("ipc", "income", "save", "left", "cost")
_IN_ACCOUNTS = (*_MONEY, "total", "and", "/", ":", "=", "-", ",", ".", "(", ")")


def _is_made_of(tokens: Sequence[Token], words: Sequence[str]) -> bool:
    return all(token.power or token.kind == "number" or token.word in words for token in tokens)


def read_title(context: Context, phrase: Phrase) -> bool:
    """Reads "Game 412 - USSR #1" or "Germany turn 2". Returns False, with nothing read, for anything else."""
    game, title = "", phrase.ahead(0)
    if title.take("game"):
        title.take("#", ":")
        while title.peek().kind != "word" and not title.peek().power:
            game += title.step().text
    if not _is_made_of(title.rest, _IN_A_TITLE):
        return False
    powers = [token.power for token in title.rest if token.power]
    rounds = [token.number for token in title.rest if token.kind == "number"]
    if len(powers) > 1 or len(rounds) > 1 or not _is_title(context, game, title, powers, rounds):
        return False
    context.game = game or context.game
    if powers or rounds:
        context.say(forms.Title("".join(powers), sum(rounds)))
    return True


def _is_title(context: Context, game: str, title: Phrase, powers: list[str], rounds: list[int]) -> bool:
    if game:
        return bool(powers or rounds) or any(map(str.isdecimal, game))  # as "Game on" is not
    if title.peek().word == "#" or at_rounds(title):
        return False  # "#1 Germany" opens an attack, and "1 round" limits one
    if title.has("round", "#"):
        return bool(powers or rounds)
    return bool(title.peek().power and rounds) and not (context.section or context.block)


def read_treasury(context: Context, phrase: Phrase) -> bool:
    """Reads "Rus 27/27" or "collect 27". Returns False, with nothing read, for anything else."""
    if not _is_made_of(phrase.rest, _IN_ACCOUNTS):
        return False
    # Under a purchase, other figures are about that purchase.
    named = phrase.has("income") if context.section == "buy" else phrase.has(*_MONEY)
    if context.section == "research" and phrase.at and not phrase.has("income", "save", "left", "/"):
        return False  # "Research: 10 IPCs" spends them
    if not named and not (phrase.has("/") and phrase.peek().power):
        return False
    power = context.seat
    spent = False
    while not phrase.done:
        if phrase.peek().kind != "number":
            token = phrase.step()
            power = token.power or power
            spent = token.word == "cost" or (spent and token.word in (":", "ipc"))
        elif spent:
            context.say(forms.Cash("cost", phrase.need_number("a number")), floating=True)
            spent = False
        else:
            context.say(forms.Treasury(power, _amounts(phrase)))
    return True


def _amounts(phrase: Phrase) -> tuple[int, ...]:
    """Reads figures such as "27/30". Of a sum such as "24 + 3 = 27", it keeps only the result."""
    total = phrase.need_number("a number")
    sum_of = phrase.ahead(0)
    while sum_of.peek(1).kind == "number" and sum_of.take("and", "-"):
        sum_of.step()
    if sum_of.at > phrase.at and sum_of.take("="):
        phrase.at = sum_of.at
        total = phrase.need_number("a number")
    amounts = [total]
    while phrase.take("/"):
        amounts.append(phrase.need_number("a number"))
    return tuple(amounts)


def _side(phrase: Phrase) -> forms.Force:
    phrase.skip(":", "-", ".", "(")
    if phrase.peek().power and not phrase.at_group():
        phrase.step()
        phrase.skip(":", "-")
    if phrase.take("nothing") or phrase.take_prose("0"):
        return ()
    return phrase.exact_force()


def read_defenders(context: Context, phrase: Phrase, space: str) -> None:
    phrase.example = "vs 3 infantry, 1 armor"
    if not space:
        raise _no_battle()
    context.say(forms.StatedForces(space, "defenders", _side(phrase)), floating=True)


def _names_the_sides(phrase: Phrase) -> bool:
    """Tells whether the next token is part of "USSR v. Germany ---", before their units."""
    token = phrase.peek()
    is_known = bool(token.power or token.word) and token.kind != "unknown"
    return is_known and token.word != "nothing" and not phrase.at_group()


def read_total(context: Context, phrase: Phrase) -> None:
    """Reads both sides after "Total", or one side as in "defenders in Ukraine: ..."."""
    phrase.example = TOTAL
    word = phrase.need("total", "attackers", "defenders", "vs")
    word = phrase.take("attackers", "defenders") or word
    space = phrase.place() if phrase.take("in") else context.latest_attack
    while _names_the_sides(phrase):
        phrase.step()
    if phrase.done:
        context.expecting = "defenders" if word in ("vs", "defenders") else "total"
        return
    if not space:
        raise _no_battle()
    if word in ("total", "attackers"):
        context.say(forms.StatedForces(space, "attackers", _side(phrase)), floating=True)
        phrase.skip(",", ".", "-")
    if word in ("vs", "defenders") or phrase.take("vs"):
        read_defenders(context, phrase, space)
    phrase.finish()


def _no_battle() -> Refused:
    reason = "I cannot tell which battle this is for."
    return unreadable("no-heading", reason, "Put it under the attack's heading.")
