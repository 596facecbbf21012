"""These are the words that players use, each under the word of the orders that it stands for."""

import re
from typing import NamedTuple

from pbem.text.lines import any_of


def phrase_list(phrases: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in phrases.split(",")]


def any_phrase(phrases: str) -> str:
    """Returns a pattern for any of the phrases, which are separated by commas."""
    return any_of(phrase_list(phrases))


_VERBS = {
    "move": """move, sail, send, go, head, proceed, sortie, deploy, redeploy, dispatch, despatch, transfer,
        steam, drop, shift, relocate, reposition, station, position, place, put, bring, run, slip, ferry,
        add, pull, cruise, descend, lower, break, enter, patrol, take station, take up station, set sail,
        set out, put to sea, come, travel, leave port""",
    "fly": "fly, take off",
    "leave": "leave, depart",
    "return": "return, rtb, recall, withdraw, retire, pull back, fall back",
    "rebase": "rebase",
    "escort": "escort, guard, protect, cover, reinforce, join, defend, accompany",
    "attack": """attack, strike, hit, hunt, raid, torpedo, go after, prey on, open fire, fire,
        engage, conduct ssw""",
    "search": "search, initiate naval combat, start naval combat, look for",
    "intercept": "intercept, react, scramble, respond, try to intercept, attempt to intercept",
    "commit": "commit",
    "lose": "lose, sink, destroy, eliminate",
    "abort": "abort",
    "flip": "flip, invert, turn over, turn face",
    "bombard": "bombard, shore bombard, shell",
    "invade": "invade",
    "embark": "embark, load, pick up",
    "disembark": "disembark, debark, unload",
    "reorganise": "reorganise, reorganize, reorg",
    "mission": "fly a mission, fly an air mission",
}
_IRREGULAR = {
    "send": "sent",
    "go": "went",
    "fly": "flew",
    "leave": "left",
    "lose": "lost",
    "sink": "sunk",
    "strike": "struck",
    "withdraw": "withdrew",
}


class Verb(NamedTuple):
    meaning: str
    is_past: bool = False  # so it may only tell of what has happened


def _tenses(verb: str) -> dict[str, bool]:
    """Maps each form of a verb to whether it is in the past. Some are no words, and so are never met."""
    stems = {verb.removesuffix("e"), verb + verb[-1]}
    third = re.sub(r"(?<=[^aeiou])y$", "i", verb) + ("es" if re.search(r"(?:[^aeiou]y|ch|o)$", verb) else "s")
    past = [_IRREGULAR.get(verb, ""), *(f"{stem}ed" for stem in stems)]
    present = [verb, third, *(f"{stem}ing" for stem in stems)]
    return dict.fromkeys(filter(None, past), True) | dict.fromkeys(present, False)


VERBS = {
    (form, *rest): Verb(meaning, is_past)
    for meaning, phrases in _VERBS.items()
    for first, *rest in map(str.split, phrase_list(phrases))
    for form, is_past in _tenses(first).items()
}
"""This maps the words of each verb, in every tense, to what it means."""
ANY_VERB = any_phrase(", ".join(sorted({words[0] for words in VERBS})))
"""This is a pattern for the first word of any of them."""


MOVES = ("move", "fly", "leave", "return", "rebase")
PARTICLES = phrase_list("out, off, back, down, up, over, across, away, forth")
"""These add nothing to a verb of movement that they follow."""
BEFORE_A_VERB = phrase_list("""all, both, every, each, x, >, -, +, shall, am, i'm, we're, i'll, we'll, they,
    be, gets, get, ok, okay, so, next, finally, first, meanwhile, lastly, again, let, have""")
"""These may stand among the units that open an order, besides small words."""
BEFORE_UNITS = phrase_list("""remaining, other, new, fresh, lone, single, available, spare, own, those, these,
    more""")
"""These say nothing that a unit's name and count do not."""
AFTER_A_PLACE = any_phrase("sea area, sea zone, sea box, seabox, area, zone")

NATIONALITIES = {
    "Allies": ["Allied"],
    "Commonwealth": ["CW", "British", "Britain", "UK", "Royal Navy"],
    "USA": ["US", "American", "United States"],
    "Free France": ["Free French", "French", "FF"],
    "Germany": ["German", "Germans", "Kriegsmarine"],
    "Italy": ["Italian", "Italians"],
    "Japan": ["Japanese"],
    "USSR": ["Soviet", "Russian"],
}
