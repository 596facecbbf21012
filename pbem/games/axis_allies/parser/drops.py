"""Reads an order for bombers to carry paratroopers (ED-3.8)."""

from dataclasses import dataclass
from typing import ClassVar

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.forms import Group, spell_via
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.moves.groups import read_move_groups
from pbem.games.axis_allies.parser.moves.resolve import domains_of, note_arrival
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.tokens import Token
from pbem.text.problems import write_like

EXAMPLE = "drop 1 infantry with 1 bomber from Germany to Karelia"
TROOPS, PLANE = "infantry", "bomber"

_NOUNS = ("paratrooper", "paratroopers", "paratroop", "paratroops", "paras")
_OWN_VERBS = ("paradrop", "paradrops", "airdrop", "airdrops", "parachute", "parachutes")
_LOOSE_VERBS = ("drop", "drops", "carries", "carrying", "airlift", "airlifts")


@dataclass(frozen=True)
class Drop(forms.Added):
    phase: ClassVar[str] = "combat"
    troops: Group
    planes: Group
    origin: str
    destination: str
    via: tuple[str, ...] = ()

    @property
    def flight(self) -> tuple[str, ...]:
        return (self.origin, *self.via, self.destination)

    def __str__(self) -> str:
        way = f"from {self.origin} to {self.destination}{spell_via(self.via)}"
        return f"drop {self.troops} with {self.planes} {way}"


def read_drop(context: Context, phrase: Phrase) -> bool:
    words = [_plain(token) for token in phrase.rest if token.text not in (*_OWN_VERBS, *_LOOSE_VERBS)]
    kinds = context.book.kinds
    domains = {kinds[kind].domain for token in words for kind in token.units if kind in kinds}
    texts = {token.text for token in phrase.rest}
    is_named = not texts.isdisjoint((*_NOUNS, *_OWN_VERBS)) and "land" in domains
    # A transport drops troops too, and a bomber drops bombs.
    is_described = not texts.isdisjoint(_LOOSE_VERBS) and domains == {"air", "land"}
    is_talk = any(token.kind == "unknown" for token in words)
    if (
        not (is_named or is_described)
        or is_talk
        or not phrase.count("place")
        or context.section == "research"
    ):
        return False
    phrase.go_on_with(words)
    order = _read(context, phrase)
    context.say(order, floating=context.section != "combat")
    note_arrival(context, "combat", [order.destination])
    context.sorties += (forms.Move("combat", (order.planes,), order.origin, order.destination),)
    return True


def _plain(token: Token) -> Token:
    if token.text in _NOUNS:
        return token._replace(kind="unit", text=TROOPS, units=(TROOPS,))
    return token._replace(word="to") if token.text == "on" else token


def _read(context: Context, phrase: Phrase) -> Drop:
    parts = read_move_groups(phrase, EXAMPLE)
    force = [group for part in parts for group in part.force]
    troops = [group for group in force if domains_of(context, [group]) != {"air"}]
    planes = [group for group in force if group not in troops] or [Group(PLANE, troops[0].count)]
    origins = [phrase.space_of(part.origin) for part in parts if part.origin]
    bases = [space for space in context.spaces_with(PLANE) if space in context.spaces_with(TROOPS)]
    if not origins and bases:
        origins = [phrase.doubts.settle("airfield", "where the paratroopers start", bases)]
    route = [phrase.space_of(term) for part in parts for term in (*part.via, *part.route)] or [context.target]
    is_counted = all(group.count > 0 and group.kind in context.book.kinds for group in force)
    has_more = any(part.landing or part.flags & {"raid", "and back", "home", "strafe"} for part in parts)
    is_one = (len(planes), len(troops), len(set(origins))) == (1, 1, 1)
    if not (is_one and route[-1] and is_counted) or has_more:
        raise write_like("unreadable", "I cannot read this as one drop of paratroopers.", EXAMPLE)
    return Drop(troops[0], planes[0], origins[0], route[-1], tuple(route[:-1]))
