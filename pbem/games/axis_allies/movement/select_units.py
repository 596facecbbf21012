"""An order picks the units that it moves, also where it says "all", "everything" or "surviving"."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.forms import AIRCRAFT, ALL, EVERYTHING, Force, Group
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.rule import Value
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.routes import Route, length
from pbem.text.problems import Problem, Refused, gathering, illegal
from pbem.text.words import listed

T = TypeVar("T")

MOST_SPLITS = 200

WHAT_IT_DID: Value[tuple[str, str], [Play, Unit]] = Value()
"""Gives why a unit cannot move again, as in "has unloaded", and the number of the rule that says so."""


def own_units(play: Play, group: Group, space: str) -> list[Unit]:
    """Returns the units that the group could mean. Raises Refused if there are too few."""
    if group.owner not in ("", play.power):
        reason = f"{play.power} cannot move the units of {group.owner}."
        raise illegal("not-yours", reason, "They move on their owner's turn.", "SE-1.3")
    units = [unit for unit in play.mine(space) if unit.kind == group.kind]
    if len(units) < group.count:
        raise too_few(play, group, space, len(units))
    return units


def too_few(play: Play, group: Group, space: str, found: int) -> Refused:
    book, kind = play.book, group.kind
    have = f"only {book.some(found, kind)}" if found else f"no {book.plural(kind)}"
    alike = [unit for unit in play.all_mine() if unit.kind == kind]
    gone = any(unit.space != space == unit.start for unit in alike)
    elsewhere = sorted({unit.space for unit in alike})
    if found:
        fix = f"Move {found} at most."
    elif partner := _partner_with(play, kind, space):
        fix = f'Those are the units of {partner}. Give its orders below End turn, under "As {partner}:".'
    elif 0 < len(elsewhere) <= 4:
        fix = f"You have {book.plural(kind)} in {listed(elsewhere)}."
    else:
        fix = "Check the space against the board in the report."
    reason = f"{play.power} has {have} {'left in' if gone else 'in'} {space}."
    # An attack that failed on an earlier line would have put them there.
    follows = play.turn.phase != "combat" and not play.was_friendly(space)
    return illegal("no-units", reason, fix, knock_on=follows)


def _partner_with(play: Play, kind: str, space: str) -> str:
    """Returns the power with such units there that goes with the one on turn, as China does, or ""."""
    partners = {power.name for power in play.book.scenario.powers if power.plays_with == play.power}
    return next((u.owner for u in play.state.at(space) if u.kind == kind and u.owner in partners), "")


def check_free(play: Play, unit: Unit) -> None:
    """Raises Refused unless the unit may still move in this phase."""
    stats, label = play.stats(unit), play.book.label(unit.kind)
    if not stats.move:
        reason = f"{play.book.plural(unit.kind).capitalize()} never move."
        raise illegal("cannot-move", reason, "Leave this out.", "SE-4.1")
    if unit.done or (stats.domain == "air" and unit.moved_in == play.turn.phase == "combat"):
        what, rule = play.book.value(WHAT_IT_DID, _what_it_did(play, unit), play, unit)
        fix = "Use another unit, or leave this out."
        raise illegal("already-moved", f"That {label} in {unit.space} {what} this turn.", fix, rule)


def _what_it_did(play: Play, unit: Unit) -> tuple[str, str]:
    stats = play.stats(unit)
    if unit.mission == "rocket":
        return "has fired a rocket", "SE-13.5"
    if unit.apart and unit.done:
        return "has made a strike", "SE-2.3"
    if stats.domain == "air" and unit.done:
        return "has landed on a carrier", "SE-7.8"
    if unit.fought:
        return "has taken part in an attack", "SE-8.8" if stats.carries else "SE-15.1"
    if stats.carries and not play.is_hostile(unit.start):
        return "has unloaded", "SE-8.7" if unit.moved_in == "combat" else "SE-8.2"
    if stats.deck and unit.moved_in != "combat":
        return "has had fighters land on it", "SE-7.8"
    if stats.domain == "land" and any(space in play.book.sea for space in unit.path):
        return "has used its whole move on a transport", "SE-8.3"
    if not unit.path and not stats.fights:
        return "changed hands", "SE-14.2"
    return "has had its move", "SE-2.4"


def ranked(play: Play, units: Sequence[Unit]) -> list[list[Unit]]:
    """Returns sets of units that do not differ, with the likeliest to be meant first."""
    sets: dict[Hashable, list[Unit]] = {}

    def likelihood(unit: Unit) -> tuple[bool, int, int]:
        riders = sum(play.is_cargo(u) or u.owner != unit.owner for u in play.state.passengers(unit))
        return unit.moved_in == play.turn.phase, -unit.spent, riders

    for unit in sorted(units, key=likelihood):
        riders = sorted(rider._replace(id=0, aboard=0) for rider in play.state.passengers(unit))
        sets.setdefault((unit._replace(id=0, aboard=None), tuple(riders)), []).append(unit)
    return list(sets.values())


def choose(
    play: Play, group: Group, units: Sequence[Unit], plan: Callable[[Unit], T]
) -> list[tuple[Unit, T]]:
    """Returns the units for an order, each with what `plan` made of it. `plan` refuses those that cannot."""
    able: list[list[tuple[Unit, T]]] = []
    problems: list[Problem] = []
    for alike in ranked(play, units):
        with gathering(problems):
            planned = plan(alike[0])
            able.append([(unit, planned) for unit in alike])
    found = sum(map(len, able))
    if found < group.count:
        if not found:
            raise Refused(problems[:1])
        why = problems[0]
        reason = f"Only {found} of the {play.book.some(group.count, group.kind)} can do that. {why.reason}"
        raise illegal(why.code, reason, f"Send {found} at most.", why.rule)
    splits = list(islice(_splits(group.count, [len(alike) for alike in able]), MOST_SPLITS))
    split = play.picks.among(splits, about=(units[0].space, group.kind))
    return [entry for alike, count in zip(able, split, strict=True) for entry in alike[:count]]


def _splits(count: int, sizes: list[int]) -> Iterator[tuple[int, ...]]:
    """Yields the ways to draw that many from sets of those sizes, drawing on the earliest sets first."""
    if not sizes:
        yield ()
        return
    for first in range(min(count, sizes[0]), max(count - sum(sizes[1:]), 0) - 1, -1):
        yield from ((first, *rest) for rest in _splits(count - first, sizes[1:]))


def travel(play: Play, unit: Unit, route: Route) -> Unit:
    """Moves a unit along a legal route, with what it carries."""
    for rider in play.state.passengers(unit):
        # A power's own fighters take off before their carrier moves (SE-7.8).
        if rider.owner == unit.owner and not play.is_cargo(rider):
            play.state.change(rider, aboard=None)
    play.moved_by[unit.id] = play.line
    path, spent = (unit.path or route[:1]) + route[1:], unit.spent + length(play, unit, route)
    return play.state.move(unit, route[-1], path=path, spent=spent, moved_in=play.turn.phase)


def _is_meant(play: Play, group: Group, unit: Unit) -> bool:
    stats = play.stats(unit)
    if group.kind == EVERYTHING:
        return stats.fights and not play.is_cargo(unit)
    return stats.domain == "air" if group.kind == AIRCRAFT else unit.kind == group.kind


def _is_free(play: Play, unit: Unit) -> bool:
    try:
        check_free(play, unit)
    except Refused:
        return play.is_cargo(unit) and not unit.mission
    return unit.moved_in != play.turn.phase


def counted_out(play: Play, force: Force, origin: str) -> Force:
    """Turns "all" into the numbers that have yet to move. "Everything" leaves guns behind."""
    groups: list[Group] = []
    for group in force:
        if group.count != ALL and group.kind in play.book.kinds:
            groups.append(group)
            continue
        kinds = Counter(u.kind for u in play.mine(origin) if _is_meant(play, group, u) and _is_free(play, u))
        if not kinds or group.count not in (ALL, kinds.total()):
            has = play.book.describe(kinds) or "none"
            reason = f'For "{group}" in {origin}, those of yours that can still move are: {has}.'
            follows = play.turn.phase != "combat" and not play.was_friendly(origin)
            raise illegal("no-units", reason, "Name the units, or leave this out.", knock_on=follows)
        groups += [replace(group, kind=kind, count=count) for kind, count in kinds.items()]
    return tuple(groups)


def survivors(play: Play, order: forms.Move, group: Group) -> list[Unit]:
    """Returns the units of the group that made a combat move, from the spaces that the order names."""
    return [
        unit
        for unit in play.all_mine()
        if _is_meant(play, group, unit)
        and order.origin in ("", unit.space)
        and order.home in ("", unit.start)
        if unit.moved_in == "combat" and not play.is_cargo(unit)
    ]
