"""In combat movement a bomber may carry one infantry to the first hostile territory on its way (ED-3.8).

It holds for aircraft whose stats have `drops`, which a technology sets.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from pbem.games.axis_allies.combat.battle import GUNS_FIRED
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.forms import Group
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.carriers import nearest_airfield, own_aircraft
from pbem.games.axis_allies.movement.routes import Route, length, route_to, routes, spread
from pbem.games.axis_allies.movement.select_units import own_units, travel
from pbem.games.axis_allies.odds.reach import FURTHER_ATTACKS
from pbem.games.axis_allies.parser.drops import EXAMPLE, Drop, read_drop
from pbem.games.axis_allies.turn.decisions import CHOICES, offered_after
from pbem.games.axis_allies.turn.pending import BATTLES_OVER
from pbem.games.protocol import Choice
from pbem.text.problems import illegal

rule = Rule("paratroopers", "With Paratroopers, a bomber may carry one infantry into an attack")

rule.reads(EXAMPLE, "only with the Paratroopers technology")(read_drop)


@rule.carries_out(Drop)
def drop(play: Play, order: Drop) -> None:
    _check(play, order)
    troops, planes = (_unmoved(play, group, order.origin) for group in (order.troops, order.planes))
    route = _route(play, planes[0], order)
    flown = [travel(play, plane, route) for plane in planes]
    for unit, plane in zip(troops, flown, strict=False):
        # It is aboard until the guns have fired, so it is lost with its bomber and opens no line of retreat.
        path = (order.origin, order.destination)
        play.commit(unit, space=order.destination, path=path, moved_in="combat", aboard=plane.id)
    play.echo(replace(order, via=route[1:-1]))


def _check(play: Play, order: Drop) -> None:
    book, carried = play.book, play.kind(order.planes.kind).drops
    if not _can_drop(play):
        reason = f"{play.power} does not have Paratroopers."
        raise illegal("no-technology", reason, "Send the troops overland or by sea.", "ED-3.8")
    if order.troops.kind != carried or order.troops.count > order.planes.count:
        load = book.some(1, carried) if carried else "no troops"
        reason = f"Each {book.label(order.planes.kind)} carries {load}."
        raise illegal("overloaded", reason, "Move the others on a line of their own.", "ED-3.8")
    if order.origin in book.sea or order.destination in book.sea or play.is_friendly(order.destination):
        reason = "Paratroopers go from a territory of your side's to a hostile one."
        raise illegal("wrong-terrain", reason, "Check the names.", "ED-3.8")


def _can_drop(position: Position) -> bool:
    return any(position.kind(kind).drops for kind in position.book.kinds)


def _unmoved(play: Play, group: Group, space: str) -> list[Unit]:
    units = [unit for unit in own_units(play, group, space) if not (unit.path or unit.done)]
    if len(units) < group.count:
        reason = f"Paratroopers start the turn with their bomber, and too few in {space} have yet to move."
        raise illegal("already-moved", reason, "Drop fewer.", "ED-3.8")
    return units[: group.count]


def _clear_route(position: Position, plane: Unit, target: str) -> Route:
    """Returns the shortest flight that enters no hostile territory before the target, if one is in range."""

    def may_step(_: str, to: str) -> bool:
        return to == target or to in position.book.sea or position.is_friendly(to)

    return route_to(target, spread(position, plane, position.moves_left(plane), may_step))


def _route(play: Play, plane: Unit, order: Drop) -> Route:
    clear = () if order.via else _clear_route(play, plane, order.destination)
    route = routes(play, plane, order.destination, order.via or clear[1:-1])[0]
    for space in route[1:-1]:
        if space in play.book.land and play.is_hostile(space):
            reason = f"A bomber with paratroopers stops in the first hostile territory, which is {space}."
            raise illegal("must-stop", reason, f"Drop them in {space}, or go another way.", "ED-3.8")
    return route


def _set_down(play: Play, units: Iterable[Unit]) -> None:
    for unit in units:
        if unit.aboard is not None and unit.space in play.book.land:
            play.state.change(unit, aboard=None)


@rule.on(GUNS_FIRED)
def set_down_to_fight(play: Play, space: str) -> None:
    _set_down(play, play.mine(space))


@rule.on(BATTLES_OVER)
def set_down_where_no_battle_was(play: Play) -> None:
    _set_down(play, play.all_mine())


@rule.on(CHOICES)
def suggest_it(choices: tuple[Choice, ...], position: Position) -> tuple[Choice, ...]:
    if not _can_drop(position):
        return choices
    offer = Choice("Combat: drop 1 infantry with 1 bomber from <space> to <space>", "paratroopers")
    return offered_after(choices, "Combat: <", offer)


@rule.on(FURTHER_ATTACKS)
def fly_troops_in(position: Position, target: str) -> Iterator[forms.Form]:
    if target not in position.book.land or not _can_drop(position):
        return
    for plane in own_aircraft(position):
        kind = position.stats(plane).drops
        if kind and (route := _clear_route(position, plane, target)):
            arrived = plane._replace(space=target, spent=length(position, plane, route))
            if nearest_airfield(position, arrived) is not None:
                yield Drop(Group(kind, 1), Group(plane.kind, 1), plane.space, target)
