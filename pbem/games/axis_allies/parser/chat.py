"""Tells chat from what might be an order. In doubt it is an order, and is understood or queried."""

import re
from itertools import pairwise

from pbem.games.axis_allies.parser.clauses import starts_with_when
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.retreats import at_save_air
from pbem.games.axis_allies.parser.tokens import shapes
from pbem.games.axis_allies.parser.vocabulary import EVERYDAY, MISSPELT, ORDER_WORDS, SPANS
from pbem.text.problems import unreadable

_FOR_UNITS = ("everything", "aircraft", "rest", "surviving", "raid")
_FRAMING = ("#", "vs", "total", "research", "(", ":", "from", "to", "in", "all", "defaults")
_TELEPHONE = re.compile(r"\d{3,} \d{4,}")
_LIMITS_A_BATTLE = re.compile(
    r"\b(stop|pause|wait|hold|let me know|tell me|check with me|get back to me)\b.{0,40} after .{0,20}round"
    r"|\b(max|maximum|at most|no more than|up to) \w+ rounds?\b"
    r"|^(\w+ ){0,2}(strafe|abort|call (off|back)|(get|bail|bug) out (if|when|after|at))\b"
)
_LEAD_IN = r"((actually|no|wait|oops|sorry) ){0,3}"
_TAKES_BACK = re.compile(_LEAD_IN + r"(scratch|scrap|disregard|never mind) (that|above|all)\b")
_CORRECTS = re.compile(_LEAD_IN + r"(make that|mean|meant|correction|ditto|same (from|for|in|to))\b")
_BODY_OF_UNITS = re.compile(r"(\w+ )?(fleet|navy|ships|boats|army) (from|to) ")


def is_chat(context: Context, phrase: Phrase) -> bool:
    """Tells whether a sentence has no unit, arrow or leading order word, and more than counts and places."""
    if _names_units(phrase) or phrase.has(">") or _leads_with_an_order(context, phrase):
        return False
    words = " ".join(token.text for token in phrase.rest if token.text[:1].isalnum())
    _query_afterthought(context, phrase, words)
    if _TELEPHONE.search(words) or _is_an_address(context, phrase):
        return True
    if phrase.count("unknown"):
        return not _may_be_misspelt(context, phrase)
    return not _is_shorthand(context, phrase)


def _is_an_address(context: Context, phrase: Phrase) -> bool:
    """Tells whether a line names one place twice, as "Berlin, Germany" does, and so is no route."""
    if shapes(phrase.rest) != ["place", ",", "place"] or context.block:
        return False
    return not set(phrase.peek().spaces).isdisjoint(phrase.peek(2).spaces)


def _names_units(phrase: Phrase) -> bool:
    places = phrase.count("place")
    specific = places or phrase.count("number")
    if any(token.kind == "unit" and (specific or token.text not in EVERYDAY) for token in phrase.rest):
        return True
    in_prose = phrase.count("unknown") and phrase.peek().kind != "word"
    return phrase.has(*_FOR_UNITS) and bool(places) and not in_prose


def _leads_with_an_order(context: Context, phrase: Phrase) -> bool:
    first = phrase.peek()
    prose = phrase.count("unknown")
    if first.word in ORDER_WORDS:
        return not (first.text in EVERYDAY and prose and not phrase.count("place"))
    if (
        context.sender.asked
        and not prose
        and phrase.has("stay", "withdraw", "submerge", "retreat", "press on")
    ):
        return True
    if first.word == "if" and phrase.has("attacked") and not prose:
        return True
    retreats = bool(context.attacked or context.sender.asked) and starts_with_when(phrase)
    lands = phrase.has("aircraft") and phrase.has("land", "home") and not prose
    return retreats or lands or first.text == "end" or at_save_air(phrase)


def _is_shorthand(context: Context, phrase: Phrase) -> bool:
    """Tells whether a sentence of known words alone could be an order with its units left out."""
    places, counts = phrase.count("place"), phrase.count("number")
    first = phrase.peek().word
    if places and places + counts > 1:
        return True
    if places and phrase.has("!"):
        return False  # "On to Berlin!"
    framed = phrase.has(*_FRAMING) and bool(places or counts or first in ("vs", "total", "defaults"))
    about_money = context.section in ("buy", "research") and bool(counts or phrase.has("nothing"))
    return framed or about_money or (first == "nothing" and phrase.has("research"))


def _may_be_misspelt(context: Context, phrase: Phrase) -> bool:
    if phrase.peek().word == "#" and phrase.peek(1).kind == "number":
        return True
    counts = (after for token, after in pairwise(phrase.rest) if token.text.isdecimal())
    counted = [after.text for after in counts if after.kind == "unknown"]
    if any(context.book.kind_names.nearest(word, 70) for word in counted):
        return True
    if phrase.count("unknown") != 1 or phrase.has("courtesy"):
        return False
    places = phrase.count("place")
    is_a_route = phrase.has("from", "to", "via", "#") and places + phrase.has("#") > 1
    counted = [word for word in counted if word.removesuffix("s") not in SPANS]
    if is_a_route or (counted and (places or context.section)):
        return True
    if meant := MISSPELT.nearest(" ".join(token.text for token in phrase.rest), 80):
        raise unreadable("unreadable", "This may be an order with a slip in it.", f'Did you mean "{meant}"?')
    return False


def _query_afterthought(context: Context, phrase: Phrase, words: str) -> None:
    """Raises Refused for prose that names no unit and yet may qualify an order above it."""
    specific = bool(phrase.count("place") or phrase.count("number"))
    if context.attacked and not context.fought and _LIMITS_A_BATTLE.search(words):
        reason = "This may tell me when to pause or break off a battle."
        fix = f'Write it like "Battle {context.latest_attack}: ask me" or "retreat after round 2".'
    elif (context.visited or context.section) and (
        _TAKES_BACK.match(words) or (specific and _CORRECTS.match(words))
    ):
        reason = "This may change an order above it."
        fix = "Delete this line, and write each order as you mean it."
    elif phrase.count("place") and _BODY_OF_UNITS.match(words):
        reason = "This may be a move, but it does not say which units."
        fix = "Name them, or write: everything from Karelia to Ukraine."
    else:
        return
    raise unreadable("unreadable", reason, f"{fix} If it is chat, start it with Say:")
