"""Reads a transport's orders, leg by leg."""

from collections import Counter

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.moves.convoys import MOST_SHIPS, cargo_of, fewest_ships, shared_out
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.text.problems import unreadable

EXAMPLE = "transport from Japan SZ: load 2 infantry from Japan; unload 2 infantry in Manchuria"
_BETWEEN = (";", ",", ".", ":", "and", "then", "-")


def is_voyage(phrase: Phrase) -> bool:
    """Tells whether a line starts with a transport, and has it load or unload, or has a colon and legs."""
    ship = next((token for token in phrase.rest[:3] if token.kind == "unit"), None)
    if not ship or not any(phrase.book.kinds[kind].carries for kind in ship.units):
        return False
    lists_legs = phrase.has(":") and (phrase.has("sail") or phrase.rest[-1].word == ":")
    return phrase.has("load", "unload") or lists_legs


def read_voyages(context: Context, phrase: Phrase) -> list[forms.Voyage]:
    """Returns a voyage for each transport on the line. They have no phase yet."""
    phrase.example = EXAMPLE
    placed_later = phrase.peek(2).word in ("in", "from", "with") or phrase.peek(2).kind == "place"
    origin = "" if phrase.peek().power and placed_later else phrase.place_after(at_sea=True)
    ship = phrase.group()
    holding = phrase.exact_force() if phrase.take("with") else ()
    origin = origin or phrase.place_after("from", "in", at_sea=True)
    if not origin:
        origin = phrase.doubts.settle("ship", "the transport's zone", context.spaces_with(ship.kind) or [""])
    if not origin:
        raise phrase.puzzled("the transport's zone")
    holding = holding or (phrase.exact_force() if phrase.take("with") else ())
    legs: list[forms.Leg] = []
    while not legs or not phrase.done:
        phrase.skip(*_BETWEEN)
        legs.append(_leg(context, phrase, legs, holding))
    voyage = forms.Voyage("", origin, tuple(legs), holding, ship.owner)
    if ship.count == 1:
        return [voyage]
    there = context.sender.units.get(origin, ()).count((ship.owner or context.seat, ship.kind))
    if ship.count > MOST_SHIPS or (ship.count == forms.ALL and not there):
        raise unreadable("unreadable", f"I cannot find those transports in {origin}.", "Check the zone.")
    count = there if ship.count == forms.ALL else ship.count
    stats = context.book.kinds[ship.kind]
    if 0 < fewest_ships(cargo_of(voyage), stats) < count:
        context.guesses += ("This does not say what each transport carries.",)
    return shared_out(voyage, count, stats)


def _leg(context: Context, phrase: Phrase, legs: list[forms.Leg], holding: forms.Force) -> forms.Leg:
    verb = phrase.take("load", "sail", "unload", "land", "to", ">")
    if not verb and legs and not isinstance(legs[-1], forms.Sail) and phrase.at_group():
        verb = "load" if isinstance(legs[-1], forms.Load) else "unload"
    if not verb:
        raise phrase.puzzled('"load", "sail" or "unload"')
    if verb == "load":
        space = phrase.place_after()
        force = phrase.exact_force()
        phrase.skip("from", "in")
        return forms.Load(force, space or phrase.place())
    if verb in ("unload", "land"):
        counted = phrase.at_group() and not phrase.take("everything")
        force = phrase.exact_force() if counted else _aboard(legs, holding)
        if not force:
            raise phrase.puzzled("the units to unload")
        named = phrase.skip("in", "to", "on", ">") or phrase.at_place() or not context.target
        return forms.Unload(force, phrase.place() if named else context.target)
    phrase.skip("to", ">")
    *way, end = _zones(phrase, ">", "-")
    via = _zones(phrase, ",", "and") if phrase.take("via") else []
    return forms.Sail(end, (*via, *way))


def _zones(phrase: Phrase, *joiners: str) -> list[str]:
    zones = [phrase.place(at_sea=True)]
    while phrase.peek(1).kind == "place" and phrase.take(*joiners):
        zones.append(phrase.place(at_sea=True))
    return zones


def _aboard(legs: list[forms.Leg], holding: forms.Force) -> forms.Force:
    counts = Counter[str]()
    for leg in (forms.Load(holding, ""), *legs):
        for group in () if isinstance(leg, forms.Sail) else leg.force:
            counts[group.kind] += group.count if isinstance(leg, forms.Load) else -group.count
    return tuple(forms.Group(kind, count) for kind, count in counts.items() if count > 0)
