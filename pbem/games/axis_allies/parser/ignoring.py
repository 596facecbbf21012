"""Reads an order to ignore, or to attack, enemy ships that make no zone hostile (ED-6.6)."""

from dataclasses import dataclass
from typing import ClassVar

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.phrase import Phrase

EXAMPLE = "ignore enemy ships in SZ 6"

_VERBS = ("ignore", "ignoring", "ignores", "bypass")
_FILLERS = ("enemy", "ships", "ship", "his", "her", "their", "your", "any", "lone", "s")


@dataclass(frozen=True)
class Ignore(forms.Added):
    phase: ClassVar[str] = "combat"
    zone: str

    def __str__(self) -> str:
        return f"ignore enemy ships in {self.zone}"


def read_ignore_or_attack(context: Context, phrase: Phrase) -> bool:
    """Reads such orders as "ignore the sub in SZ 6", "leave the transport alone" and "attack the sub"."""
    zone = _zone_next(phrase)
    phrase.skip(prose=("i", "we", "will", "do"))
    refrains = bool(phrase.take("not"))
    attacks = bool(phrase.take("attack")) or phrase.take_prose("sink")
    leaves = not attacks and phrase.take_prose("leave")
    if not (attacks or leaves or phrase.take_prose(*_VERBS)) or (refrains and not attacks):
        return False
    start = phrase.at
    while _describes_ships(phrase):
        phrase.step()
    names_ships = phrase.at > start
    alone = phrase.take_prose("alone")
    zone = _zone_next(phrase) or zone or (_zone_in_hand(context) if names_ships else "")
    alone |= phrase.take_prose("alone")
    # "Attack SZ 6" heads a battle, and "ignore my last mail" is only talk.
    if not (zone and phrase.done) or leaves != alone or (attacks and not (names_ships or refrains)):
        return False
    if attacks and not refrains:
        return _say_attack(context, zone)
    # Under Noncombat they are ignored in any case.
    if context.section != "noncombat":
        context.say(Ignore(zone), floating=context.section != "combat")
    return True


def _say_attack(context: Context, zone: str) -> bool:
    # Under the heading of a battle, the ships may be the sender's own.
    if context.target or context.is_blocked(zone) or not context.is_unfriendly(zone):
        return False
    context.say(forms.Attack(zone))
    context.attacked += (zone,)
    return True


def _describes_ships(phrase: Phrase) -> bool:
    token, kinds = phrase.peek(), phrase.book.kinds
    is_a_ship = any(kind in kinds and not kinds[kind].blocks for kind in token.units)
    is_an_owner = bool(token.power and phrase.peek(1).units)
    is_a_filler = token.word in ("all", "and") or token.text in _FILLERS
    return is_a_ship or is_an_owner or is_a_filler or token.kind == "number"


def _zone_next(phrase: Phrase) -> str:
    named = phrase.after("battle", "in")
    if not any(space in phrase.book.sea for space in named.peek().spaces):
        return ""
    phrase.at = named.at
    zone = phrase.place(at_sea=True)
    phrase.skip(":", "-")
    return zone


def _zone_in_hand(context: Context) -> str:
    """Returns the zone with enemy ships that the mail has sent units to, if there is just one."""
    zones = {zone for zone in context.visited if zone in context.book.sea and context.is_unfriendly(zone)}
    return zones.pop() if len(zones) == 1 else ""
