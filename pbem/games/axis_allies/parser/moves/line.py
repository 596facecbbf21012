"""Turns a line of moves into orders. Its groups lend each other what they leave unsaid."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.forms import ALL
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.moves.groups import EXAMPLE, MoveGroup, read_move_groups
from pbem.games.axis_allies.parser.moves.resolve import (
    ATTACKING,
    MoveResolver,
    domains_of,
    note_arrival,
    phase_of,
)
from pbem.games.axis_allies.parser.moves.voyages import read_voyages
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.tokens import coasts, shapes
from pbem.text.problems import unreadable, write_like


def voyage_line(context: Context, phrase: Phrase) -> None:
    voyages = read_voyages(context, phrase)
    stops = [leg.space for voyage in voyages for leg in voyage.legs if not isinstance(leg, forms.Load)]
    phase, floating = phase_of(context, any(map(context.is_blocked, stops)))
    for voyage in voyages:
        context.say(replace(voyage, phase=phase), floating)
    note_arrival(context, phase, stops)


def rocket_line(context: Context, phrase: Phrase) -> None:
    phrase.example = "rocket from Karelia at Germany"
    origin = target = ""
    while not phrase.done:
        word = phrase.take("from", "in", "to", ">", "-", "on", "attack")
        if phrase.peek().word in ("rocket", ":", "(", ")") or phrase.peek().kind == "unit":
            phrase.step()
        elif not origin and word in ("from", ""):
            origin = phrase.place()
        elif not target and word != "from":
            target = phrase.place()
        else:
            raise phrase.puzzled("")
    target = target or context.target
    if not target:
        origin, target = "", origin
    sites = context.spaces_with_any(lambda kind: kind.anti_air)
    if not target or not (origin or sites):
        raise phrase.puzzled("the name of a space")
    origin = origin or phrase.doubts.settle("gun", "the gun's territory", sites)
    phase, floating = phase_of(context, attacks=True)
    context.say(forms.Rocket(phase, origin, target), floating)


def move_line(context: Context, phrase: Phrase) -> None:
    # "transport 2 infantry from ..."
    is_a_verb = shapes(phrase.rest[:2]) == ["unit", "number"] and _carries(context, phrase.peek().units[0])
    if is_a_verb:
        phrase.step()
    moves = read_move_groups(phrase)
    if not moves:
        raise write_like("no-units", "This names no units to move.", EXAMPLE)
    if is_a_verb:
        moves[0].flags.add("by sea")
    if context.block and context.block.role == "broken":
        return
    moves = _embark(context, moves)
    moving = [move for move in moves if "shot" not in move.flags]
    _share_forwards(context, moving)
    if not context.target:
        _share_backwards(moving)
    for number, move in enumerate(moves):
        if "shot" in move.flags:
            _support(context, phrase, move, moves)
        else:
            MoveResolver(context, phrase, move, number).say()


def _embark(context: Context, moves: list[MoveGroup]) -> list[MoveGroup]:
    """Joins troops and the transport named beside them into one group, with the ship's zone as `home`."""
    merged: list[MoveGroup] = []
    for move in moves:
        before = merged[-1] if merged else MoveGroup()
        troops, ship = (before, move) if _is_ship(context, move) else (move, before)
        together = move.linked or not (before.route and move.route)
        fits = _is_ship(context, ship) and domains_of(context, troops.force) == {"land"}
        if fits and together and not troops.home:
            troops.flags |= {"by sea"} | (ship.flags & ATTACKING)
            if len(ship.route) == 1 and not (troops.route or ship.via):
                troops.flags.add("bridge")  # it stays where it is, if it can land them from there
            troops.origin = troops.origin or ship.origin
            troops.home = ship.origin
            troops.route, troops.via = [*before.route, *move.route], [*before.via, *move.via]
            troops.landing = troops.landing or ship.landing
            merged[-1] = troops
        else:
            merged.append(move)
    return merged


def _carries(context: Context, kind: str) -> bool:
    return kind in context.book.kinds and bool(context.book.kinds[kind].carries)


def _is_ship(context: Context, move: MoveGroup) -> bool:
    if not move.force:
        return "ship" in move.flags
    return all(_carries(context, group.kind) for group in move.force)


def _share_forwards(context: Context, moving: list[MoveGroup]) -> None:
    """Gives groups the origin or the destination of the one before."""
    for before, move in pairwise(moving):
        if "surviving" in before.flags and domains_of(context, move.force) == {"air"} and not move.origin:
            move.flags.add("surviving")
        if not before.origin or not before.route:
            continue
        destination_first = before.route[-1].at < before.origin.at
        if move.route and not move.origin and "surviving" not in move.flags:
            move.origin = before.origin
        elif destination_first and not (move.route or move.landing):
            _go_with(move, before)


def _share_backwards(moving: list[MoveGroup]) -> None:
    """Gives groups the destination of a later one, as in "3 inf Kar, 5 inf Cau to Ukr"."""
    for after, move in pairwise(reversed(moving)):
        if not move.route and after.route and not (move.landing and "surviving" in move.flags):
            _go_with(move, after)


def _go_with(move: MoveGroup, other: MoveGroup) -> None:
    move.route = other.route[-1:]
    move.flags |= other.flags & ATTACKING


def _support(context: Context, phrase: Phrase, move: MoveGroup, moves: Sequence[MoveGroup]) -> None:
    """Reads "BB shot": the ship fires for the landing, and comes along if it is not there already."""
    target = phrase.space_of(move.route[0], at_sea=False) if move.route else context.latest_attack
    (group,) = move.force
    if target not in context.book.land or group.kind not in context.book.kinds:
        reason = "I cannot tell which landing that shot is for."
        raise unreadable("no-heading", reason, "Put it on the landing's line.")
    escorts = [phrase.space_of(each.home, at_sea=True) for each in moves if each.home]
    starts = dict.fromkeys(escorts or context.spaces_with(group.kind))
    ways = [
        f"{start} to {zone}" for start in starts for zone in coasts(context.book, target) if zone != start
    ]
    way = phrase.doubts.settle("shot", f"the {group.kind}'s move", ["none"], ways)
    if way != "none":
        start, _, zone = way.partition(" to ")
        context.say(forms.Move("combat", (group,), start, zone), floating=context.section != "combat")
    # In Classic, "1 BB shot" has always been read as "BB shot".
    loosely_one = group.count == 1 and context.book.scenario.edition == "classic"
    count = ALL if "uncounted" in move.flags or loosely_one else group.count
    context.say(forms.Attack(target, forms.Bombard((replace(group, count=count),))))
