"""Instant complexes ("Rule Variants"): one that is bought builds at once, and without limit."""

from dataclasses import replace

from pbem.games.axis_allies.economy import placement
from pbem.games.axis_allies.economy.placement import COMPLEXES, PLACEMENT_LIMIT, ROOM_TO_COME
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.turn.phases import PHASES, Phase

rule = Rule(
    "instant-complexes",
    "A new complex can be used on the turn that it is placed, and has no limit",
    editions=CLASSIC_ONLY,
)


def _has_complex(position: Position, force: forms.Force) -> bool:
    return any(position.kind(group.kind).produces for group in force)


@rule.on(COMPLEXES)
def new_ones_too(ready: list[Unit], position: Position) -> list[Unit]:
    return placement.all_complexes(position)


@rule.on(PLACEMENT_LIMIT)
def without_limit(most: int | None, position: Position, factory: Unit) -> int | None:
    return None if factory.built else most


@rule.on(ROOM_TO_COME)
def buys_a_complex(expected: bool, play: Play) -> bool:
    purchases = (form.force for _, form in play.run if isinstance(form, forms.Buy))
    return expected or any(_has_complex(play, force) for force in purchases)


@rule.on(PHASES)
def complexes_go_down_first(phases: tuple[Phase, ...], position: Position) -> tuple[Phase, ...]:
    def placing(phase: Phase) -> Phase:
        return replace(phase, orders={**phase.orders, forms.Place: _place}, goes_first=_places_complex)

    return tuple(placing(phase) if phase.name == "place" else phase for phase in phases)


def _places_complex(play: Play, order: forms.Form) -> bool:
    return isinstance(order, forms.Place) and _has_complex(play, order.force)


def _place(play: Play, order: forms.Place) -> None:
    """Places any complex that the order may need, wherever the mail names it, and then the order's units."""
    if not _has_complex(play, order.force):
        for destined in placement.destined_orders(play):
            if _has_complex(play, destined.force):
                _place(play, destined)
    order = replace(order, force=_counted(play, order))
    if not _has_complex(play, order.force):
        _place_complex_from_rest(play, order.space)
    if order.force:
        play.echo(order)
    for group in sorted(order.force, key=lambda group: not play.kind(group.kind).produces):
        placement.place_group(play, group, order)


def _counted(play: Play, order: forms.Place) -> forms.Force:
    """Lets "the rest" be a complex together with the land and air units that it builds."""
    left = placement.unassigned(play)
    kinds = [kind for kind in play.book.kinds if left[kind] and play.kind(kind).domain != "sea"]
    ashore = tuple(forms.Group(kind, left[kind]) for kind in kinds)
    vacant = order.space in play.book.land and not play.complex_in(order.space)
    if not order.force and vacant and _has_complex(play, ashore):
        return ashore
    return placement.counted_for_placing(play, order)


def _place_complex_from_rest(play: Play, space: str) -> None:
    """Places a complex for this space out of a later "rest in X", if that holds one."""
    near = play.book.borders[space] if space in play.book.sea else [space]
    for later in placement.later_placements(play):
        if not later.force and later.space in near and not play.complex_in(later.space):
            kinds = [group.kind for group in _counted(play, later) if play.kind(group.kind).produces]
            if kinds and placement.owned_all_turn(play, later.space):
                _place(play, forms.Place((forms.Group(kinds[0], 1),), later.space))
