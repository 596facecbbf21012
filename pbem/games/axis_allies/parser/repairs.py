"""Reads repairs of complexes, on lines of their own or within a purchase."""

from itertools import takewhile

from pbem.games.axis_allies.economy.damage import has_damage
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.purchases import read_purchase, sites
from pbem.games.axis_allies.parser.tokens import Token
from pbem.text.problems import ambiguous, illegal

REPAIR = "Repair: 2 in United Kingdom"
_HEADINGS = ("repair", "repairs")
_VERBS = (*_HEADINGS, "repairing", "repaired", "fix", "fixes", "fixing", "mend")
_SLIPS = ("repiar", "repiars", "repar", "repare", "reapir", "reair", "rapair", "repir")
_NOISE = ("damage", "dmg", "point", "points", "pts", "marker", "markers", "worth", "pay", "paying")
_IN_FULL = ("fully", "full", "completely")
_LINKS = ("in", "on", "to", "from", "ipc", "cost", "x", ":", "-", "=", "(", ")")
_PAUSES = (",", "and", "/", ".")


def at_repair(phrase: Phrase) -> bool:
    """Tells whether "repair", "2 repairs" or "pay 2 to repair" is next.

    In a game without damage, only a whole order counts: the rest is chat.
    """
    if not (has_damage(phrase.book) or _is_entry(phrase)):
        return False
    ahead = phrase.ahead(0)
    ahead.skip("cost", prose=_NOISE + _IN_FULL)
    ahead = ahead.ahead(1 if ahead.peek().kind == "number" else 0)
    ahead.skip("ipc", "to", "on", prose=_NOISE)
    return ahead.peek().text in _VERBS + _SLIPS


def read_repairs(context: Context, phrase: Phrase) -> bool:
    """Reads a sentence of repairs, their heading, or a line under that. Returns False for anything else."""
    said = [token.word or token.text for token in phrase.rest if token.word not in (":", "-", ".", ")")]
    if len(said) == 2 and "nothing" in said and not set(said).isdisjoint(_VERBS):
        return True
    if len(said) == 1 and said[0] in _HEADINGS:
        context.head("repair")
        return True
    says_what = any(token.kind in ("place", "number", "unit") for token in phrase.rest)
    if not (says_what and at_repair(phrase)) and not (context.section == "repair" and _is_entry(phrase)):
        return False
    if not context.section and said[0] in _HEADINGS and phrase.peek(1).word == ":":
        context.head("repair")
    _read_one(context, phrase)
    while phrase.skip(*_PAUSES) and not phrase.done:
        if context.section == "buy" and not _is_entry(phrase):
            read_purchase(context, phrase)
        else:
            _read_one(context, phrase)
    return True


def refuse_repairs(context: Context, phrase: Phrase) -> None:
    """Raises Refused for a repair, or the heading of some, in a game without damage."""
    is_heading = phrase.peek().text in _HEADINGS and phrase.peek(1).word == ":" and phrase.ends_after(2)
    if not has_damage(context.book) and (is_heading or at_repair(phrase)):
        reason = "There is nothing to repair in this game: a raid takes cash, and does a complex no harm."
        raise illegal("no-damage", reason, "Leave this out.", "SE-13.2")


def _is_complex(phrase: Phrase, token: Token) -> bool:
    return any(phrase.book.kinds[kind].produces for kind in token.units)


def _is_entry(phrase: Phrase) -> bool:
    """Tells whether no more than points and a place come before the next pause, as in "2 in Germany"."""
    tokens = takewhile(lambda token: token.word not in _PAUSES, phrase.rest)
    rest = [
        "place" if token.spaces else token.word or token.kind
        for token in tokens
        if token.word not in _LINKS and token.text not in _NOISE + _VERBS and not _is_complex(phrase, token)
    ]
    return set(rest) in ({"number", "place"}, {"all", "place"})


def _read_one(context: Context, phrase: Phrase) -> None:
    """Reads one repair. Its points and its territory may come in either order."""
    points, space = None, ""
    while not phrase.done and not (phrase.peek().word in _PAUSES and (points or space)):
        token = phrase.peek()
        if token.kind == "number" and points is None:
            points = phrase.need_number("a number")
        elif token.kind == "number":
            _check_price(phrase, points or 0)
        elif token.word in ("all", "everything") or token.text in _IN_FULL:
            phrase.step()
            points = points or forms.ALL
        elif _is_complex(phrase, token):
            phrase.step()
        elif token.kind == "place" and not space:
            space = phrase.place()
        elif not phrase.skip(*_LINKS, prose=_VERBS + _SLIPS + _NOISE):
            raise phrase.puzzled("a number of points and a territory")
    if points is None:
        context.guesses += ("This does not say how much to repair.",)
    if points != 0:
        context.say(forms.Repair(points or forms.ALL, space or _site(context, phrase)), floating=True)


def _check_price(phrase: Phrase, points: int) -> None:
    """Reads a second number, which can only be the price: 1 IPC a point, or half that with a technology."""
    price = phrase.need_number("a number")
    if points != forms.ALL and price not in (points, (points + 1) // 2):
        reason = f"This gives both {points} and {price}, and a repair costs 1 IPC a point."
        raise ambiguous("check-failed", reason, f"Give only the points, as in: {REPAIR}")


def _site(context: Context, phrase: Phrase) -> str:
    """Returns the complex that is meant when none is named. The rules tell which ones it could be."""
    if not (own := sites(context, at_sea=False)):
        raise phrase.puzzled("a territory")
    context.guesses += ("This does not say which complex.",)
    return phrase.doubts.settle(f"repair {phrase.peek(-1).at}", "the complex to repair", own)
