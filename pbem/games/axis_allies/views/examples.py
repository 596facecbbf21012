"""Help shows each kind of order with the units and spaces of the reader's own game."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from pbem.games.axis_allies.economy.placement import all_complexes
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.forms import Group, canonical
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.movement.carriers import is_airfield, own_aircraft
from pbem.games.axis_allies.movement.routes import flights, in_range
from pbem.games.axis_allies.views.sample_turn import one_step_moves, troop_kinds
from pbem.games.protocol import Choice

_MOST_TRIED = 8  # of each kind


def examples(position: Position, is_legal: Callable[[str], bool]) -> Iterator[Choice]:
    """Yields a legal mail of each kind that the power on turn could send, and then two questions."""
    attacks = one_step_moves(position, "combat")
    kinds = {
        "a try for a new technology": iter(["Research: 1 die"]),
        "via names the route": _flights(position),
        "the judge finds the transports": _shipments(position),
        "a strategic bombing raid": _raids(position),
        "what you lose first, and when you retreat": _battle_lines(attacks),
        "stops the battle after each round": (
            f"{canonical(a)}\nBattle {a.destination}: ask me" for a in attacks
        ),
        "an order that depends on the dice": _conditions(position, attacks),
        "club shorthand is read too": _shorthand(position, attacks),
        "for when you are attacked": iter(["Defend anywhere: lose infantry, bomber, armor; subs stay"]),
        "takes back your orders since the last dice": iter(["Undo"]),
    }
    for meaning, mails in kinds.items():
        if mail := next(filter(is_legal, islice(mails, _MOST_TRIED)), ""):
            yield Choice(mail, meaning)
    for wording in position.book.wordings:
        if is_legal(wording.example):
            yield Choice(wording.example, wording.meaning or f"under {wording.rule}")
        else:
            form = _with_blanks(position.book, wording.example)
            yield Choice(form, wording.meaning or f"where {wording.rule} allows it")
    home = position.book.capital[position.power] or next(filter(position.mine, position.book.land), "")
    yield Choice(f"Map {home}", "or any space or region, for you alone")
    for attack in attacks[:1]:
        yield Choice(f"Odds {forms.spell(attack.force)} vs {attack.destination}", "for you alone")


def _flights(position: Position) -> Iterator[str]:
    for unit in own_aircraft(position):
        for _, route in flights(position, unit):
            if route[1:-1] and is_airfield(position, route[-1]):
                yield canonical(
                    forms.Move("noncombat", (Group(unit.kind, 1),), route[0], route[-1], route[1:-1])
                )


def _shipments(position: Position) -> Iterator[str]:
    book, troops = position.book, troop_kinds(position)
    for zone in dict.fromkeys(ship.space for ship in position.all_mine() if position.stats(ship).carries):
        shores = [name for name in book.borders[zone] if name in book.land]
        further = [name for sea in book.seas_beside(zone) for name in book.land_beside(sea)]
        cargo = (unit for shore in shores for unit in position.mine(shore) if unit.kind in troops)
        for unit in islice(cargo, 1):
            for goal in dict.fromkeys((*shores, *further)):
                if goal != unit.space and position.is_friendly(goal):
                    yield canonical(
                        forms.Move("noncombat", (Group(unit.kind, 1),), unit.space, goal, by_sea=True)
                    )


def _raids(position: Position) -> Iterator[str]:
    targets = {unit.space for unit in all_complexes(position) if position.is_hostile(unit.space)}
    for unit in own_aircraft(position):
        for space in in_range(position, unit) if position.stats(unit).raid_dice else ():
            if space in targets:
                yield canonical(forms.Raid("combat", space, (Group(unit.kind, 1),), unit.space))


def _battle_lines(attacks: list[forms.Move]) -> Iterator[str]:
    for attack in attacks:
        losses = ", ".join(group.kind for group in attack.force)
        yield f"{canonical(attack)}\nBattle {attack.destination}: lose {losses}; retreat after round 2"


def _conditions(position: Position, attacks: list[forms.Move]) -> Iterator[str]:
    shifts = one_step_moves(position, "noncombat")
    for attack in attacks:
        for shift in (move for move in shifts if move.origin != attack.origin):
            yield f"{canonical(attack)}\n{forms.If(attack.destination, True, shift)}"


def _shorthand(position: Position, attacks: list[forms.Move]) -> Iterator[str]:
    for attack in attacks:
        short = {group: (*position.kind(group.kind).aliases, group.kind)[0] for group in attack.force}
        force = ", ".join(f"{group.count} {name}" for group, name in short.items())
        yield f"{force} {_code(position.book, attack.origin)} -> {_code(position.book, attack.destination)}"
        yield f"{force} {attack.origin} -> {attack.destination}"


def _code(book: Rulebook, space: str) -> str:
    """Returns three letters for a space. "Eas" would fit too many, so such a name has a code of its own."""
    aliases = book.scenario.spaces[space].aliases if space.startswith(("East", "West")) else ()
    codes = [alias for alias in aliases if len(alias) == 3]
    return (*codes, space)[0][:3].capitalize()


def _with_blanks(book: Rulebook, example: str) -> str:
    """Turns an example that does not fit the reader's position into a form to fill in."""
    for name in sorted((*book.land, *book.sea), key=len, reverse=True):
        example = re.sub(rf"\b{re.escape(name)}\b", "<name>" if name in book.powers else "<space>", example)
    example = re.sub(r"(?<=[a-z] )[A-Z][\w-]+", "<power>", example)
    return re.sub(r"\b\d+\b", "<number>", example)
