"""Bought units are placed on the board (SE-16)."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Reaction, Value, Veto
from pbem.games.axis_allies.model.units import Unit
from pbem.text.problems import Problem, Refused, illegal
from pbem.text.words import counted, listed

PLACEMENT_LIMIT: Value[int | None, [Position, Unit]] = Value()
"""Gives how many units a complex can place in a turn. None is no limit."""
PLACE: Veto[[Position, str, str]] = Veto()
"""Forbids a territory to build a kind of unit."""
PLACE_IN: Veto[[Position, str, str]] = Veto()
"""Forbids a new unit of a kind to be put in a space, wherever it is built."""
COMPLEXES: Value[list[Unit], [Position]] = Value()
"""Gives the complexes on the board that are ready to build, whoever owns them."""
ROOM_TO_COME: Value[bool, [Play]] = Value()
"""Says whether the purchase in hand brings room to build, so that today's room is no guide."""
OUT_OF_USE: Veto[[Position, str]] = Veto()
"""Forbids the use of a territory's complex this turn."""
WITHOUT_COMPLEX: Value[int | Problem, [Position, str, str]] = Value()
"""Gives how many more of a kind can go in a space without a complex, or why none can go there at all."""
NEW_COMPLEX: Veto[[Position, str]] = Veto()
"""Forbids a new complex in a territory."""
PLACED_AT_SEA: Reaction[[Play, Unit]] = Reaction()
"""Runs to put a new fighter on a carrier, and may raise Refused. With no rule here, none is placed at sea."""
BUILT: Reaction[[Play, Unit, str]] = Reaction()
"""Runs with a unit that has been placed, and the territory that built it."""
UNITS_WAIT: Value[bool, []] = Value()
"""Says whether a power can have units that wait for a later turn, in `state.waiting`."""
UNPLACED_FATE: Value[str, []] = Value()
"""Gives the words for what becomes of units that are not placed, to follow "will be"."""


def unplaced_fate(position: Position) -> str:
    return position.book.value(UNPLACED_FATE, "lost")


def to_place(position: Position, power: str) -> dict[str, int]:
    """Returns what any power has to place, in this turn or its next."""
    return dict(position.turn.bought if power == position.power else position.state.waiting.get(power, {}))


def goes_on_deck(position: Position, kind: str, space: str) -> bool:
    """Says whether a new unit of that kind would be placed on a carrier there."""
    allowed = position.book.has_rule_on(PLACED_AT_SEA)
    return allowed and space in position.book.sea and position.kind(kind).lands_on_deck


def needs_no_deck(play: Play, order: forms.Form) -> bool:
    """Says whether a placement can be made before the mail's carriers are placed."""
    if not isinstance(order, forms.Place):
        return not play.book.has_rule_on(PLACED_AT_SEA)
    kinds = [group.kind for group in order.force]
    has_carriers = any(play.kind(kind).deck for kind in kinds)
    return has_carriers or not any(goes_on_deck(play, kind, order.space) for kind in kinds)


def owned_all_turn(position: Position, territory: str) -> bool:
    return (
        position.state.owners.get(territory) == position.power == position.turn.held_at_start.get(territory)
    )


def all_complexes(position: Position) -> list[Unit]:
    return [unit for unit in position.state.units() if position.book.kinds[unit.kind].produces]


def usable_complexes(position: Position) -> dict[str, Unit]:
    ready = [unit for unit in all_complexes(position) if not unit.new]
    return {
        unit.space: unit
        for unit in position.book.value(COMPLEXES, ready, position)
        if owned_all_turn(position, unit.space) and not position.book.veto(OUT_OF_USE, position, unit.space)
    }


def room_without_complex(position: Position, kind: str, space: str) -> int:
    room = position.book.value(WITHOUT_COMPLEX, 0, position, kind, space)
    return 0 if isinstance(room, Problem) else room


def limit(position: Position, factory: Unit) -> int | None:
    usual = max(position.book.land[factory.space].value, 1)
    return position.book.value(PLACEMENT_LIMIT, usual, position, factory)


def room_to_place(position: Position) -> int | None:
    limits = [limit(position, factory) for factory in usable_complexes(position).values()]
    return None if None in limits else sum(filter(None, limits))


def place(play: Play, order: forms.Place) -> None:
    order = replace(order, force=counted_for_placing(play, order))
    if order.force:
        play.echo(order)
    for group in sorted(order.force, key=lambda group: goes_on_deck(play, group.kind, order.space)):
        place_group(play, group, order)


def place_group(play: Play, group: forms.Group, order: forms.Place) -> None:
    factories = usable_complexes(play)
    _check_bought(play, group)
    _check_ground(play, group.kind, order.space)
    for _ in range(group.count):
        _place_one(play, group.kind, order, factories)
    play.report("placed", space=order.space, units={play.power: {group.kind: group.count}})


def later_placements(play: Play) -> Iterator[forms.Place]:
    if play.in_hand not in play.run:
        return
    for _, form in (*play.run[play.run.index(play.in_hand) + 1 :], *play.queue):
        if isinstance(form, forms.EndTurn):
            return
        if isinstance(form, forms.Place):
            yield form


def unassigned(play: Play) -> Counter[str]:
    """Counts the bought units for which neither the purchase nor a later order names a place."""
    left = Counter(play.turn.bought) - Counter(kind for kind, _ in play.turn.destined)
    for later in later_placements(play):
        left -= Counter({group.kind: max(group.count, 0) for group in later.force})
    return left


def counted_for_placing(play: Play, order: forms.Place) -> forms.Force:
    """Turns "all" and "the rest" into numbers. The rest is what is unassigned and suits the space."""
    left = unassigned(play)
    if order.force:
        return tuple(replace(g, count=left[g.kind] or 1) if g.count == forms.ALL else g for g in order.force)
    suited = [kind for kind in play.book.kinds if left[kind] and _suits(play, kind, order.space)]
    # With none that suit, the first of them shows why.
    return tuple(forms.Group(kind, left[kind]) for kind in suited or list(left)[:1])


def _suits(play: Play, kind: str, space: str) -> bool:
    stats, at_sea = play.kind(kind), space in play.book.sea
    if goes_on_deck(play, kind, space):
        has_deck = any(
            play.kind(each).deck for each in (*unassigned(play), *(u.kind for u in play.mine(space)))
        )
        return has_deck and all(later.force for later in later_placements(play))
    if at_sea or stats.domain == "sea":
        return at_sea and stats.domain == "sea"
    return stats.produces != bool(play.complex_in(space)) or bool(room_without_complex(play, kind, space))


def check_destination(play: Play, kind: str, space: str) -> None:
    """Checks the place named with a purchase. A hostile zone passes: it may be cleared in time."""
    _check_ground(play, kind, space)
    if play.kind(kind).produces:
        _check_site(play, space)
    elif not play.book.value(ROOM_TO_COME, False, play) and not play.book.value(
        WITHOUT_COMPLEX, 0, play, kind, space
    ):
        _sources(play, kind, forms.Place((), space), usable_complexes(play))


def destined_orders(play: Play) -> Iterator[forms.Place]:
    """Yields orders for the units that were bought with a place named, and are still to be placed."""
    for kind, space in sorted(dict.fromkeys(play.turn.destined), key=lambda each: goes_on_deck(play, *each)):
        if left := min(play.turn.destined.count((kind, space)), play.turn.bought.get(kind, 0)):
            yield forms.Place((forms.Group(kind, left),), space)


def _check_bought(play: Play, group: forms.Group) -> None:
    left = play.turn.bought.get(group.kind, 0) if group.owner in ("", play.power) else 0
    if group.count > left:
        waiting = play.book.describe(play.turn.bought) or "nothing"
        reason = f"That places {replace(group, owner='')}, but what you have left to place is {waiting}."
        has_unbought = play.turn.bought and not play.turn.paid
        fix = "Place no more than that." if has_unbought else "Place only what you bought this turn."
        raise illegal("not-bought", reason, fix, "SE-3.12", knock_on=not play.turn.paid)


def _check_ground(play: Play, kind: str, space: str) -> None:
    ship, at_sea = play.kind(kind).domain == "sea", space in play.book.sea
    if ship and not at_sea:
        zones = play.book.seas_beside(space)
        fix = f"Place it in {listed(zones, 'or')}." if zones else "Name a sea zone beside a complex."
        raise illegal("wrong-terrain", f"Ships are placed at sea, and {space} is land.", fix, "SE-16.5")
    if at_sea and not ship and not goes_on_deck(play, kind, space):
        reason = f"New {play.book.plural(kind)} cannot be placed at sea, even on a ship."
        raise illegal("wrong-terrain", reason, "Name a territory with a complex.", "SE-16.6")


def _place_one(play: Play, kind: str, order: forms.Place, factories: dict[str, Unit]) -> None:
    stats = play.kind(kind)
    source = order.space
    unaided = play.book.value(WITHOUT_COMPLEX, 0, play, kind, order.space)
    if isinstance(unaided, Problem):
        raise Refused([unaided])
    if stats.produces:
        _check_site(play, order.space)
    elif not unaided:
        source = play.picks.among(_sources(play, kind, order, factories))
        play.turn.placed[source] = play.turn.placed.get(source, 0) + 1
    play.book.enforce(PLACE_IN, play, kind, order.space)
    play.book.enforce(PLACE, play, kind, source)
    unit = play.state.add(kind, play.power, order.space)
    unit = play.state.change(unit, new=True, done=True, built=stats.produces)
    play.book.react(BUILT, play, unit, source)
    if goes_on_deck(play, kind, order.space):
        play.book.react(PLACED_AT_SEA, play, unit)
    if (kind, order.space) in play.turn.destined:
        destined = list(play.turn.destined)
        destined.remove((kind, order.space))
        play.turn.destined = tuple(destined)
    play.turn.bought[kind] -= 1
    if not play.turn.bought[kind]:
        del play.turn.bought[kind]


def _check_site(play: Play, territory: str) -> None:
    if not owned_all_turn(play, territory):
        reason = (
            f"A new complex needs a territory that was yours when the turn began, and {territory} was not."
        )
        raise illegal("not-your-territory", reason, "Build it elsewhere.", "SE-16.7")
    if play.complex_in(territory):
        raise illegal(
            "second-complex", f"{territory} has a complex already.", "Build it elsewhere.", "SE-4.3"
        )
    play.book.enforce(NEW_COMPLEX, play, territory)


def _sources(play: Play, kind: str, order: forms.Place, factories: dict[str, Unit]) -> list[str]:
    """Returns the complexes that could make one more unit there, those with most room first."""
    sites = _sites(play, order, factories)
    able = [site for site in sites if not play.book.veto(PLACE, play, kind, site)]
    if not able:
        play.book.enforce(PLACE, play, kind, sites[0])
    limits: dict[str, int] = {}
    for site in able:
        most = limit(play, factories[site])
        if most is None:
            return [site]
        limits[site] = most
    room = {site: most - play.turn.placed.get(site, 0) for site, most in limits.items()}
    if with_room := [site for site in room if room[site] > 0]:
        return sorted(with_room, key=lambda site: -room[site])
    allowed = listed(f"{site} can place {counted(most, 'unit')}" for site, most in limits.items())
    reason = f"That is too many: {allowed} a turn."
    if damage := listed(f"{factories[site].bombed} in {site}" for site in limits if factories[site].bombed):
        fix = "Place the rest elsewhere, or pay for a repair along with your purchase."
        raise illegal("over-limit", f"{reason} That allows for damage: {damage}.", fix, "ED-13.4")
    raise illegal("over-limit", reason, "Place the rest elsewhere.", "SE-16.3")


def _sites(play: Play, order: forms.Place, factories: dict[str, Unit]) -> list[str]:
    """Returns the usable complexes that reach the order's space. Raises Refused if there is none."""
    at_sea = order.space in play.book.sea
    near = play.book.borders[order.space] if at_sea else [order.space]
    meant = [site for site in near if order.source in ("", site)]
    if sites := [site for site in meant if site in factories]:
        return sites
    for site in meant:
        if play.complex_in(site) and owned_all_turn(play, site):
            play.book.enforce(OUT_OF_USE, play, site)
    where = f"beside {order.space}" if at_sea else f"in {order.space}"
    which = f" in {order.source}" if order.source else ""
    reason = f"There is no complex{which} {where} that {play.power} has owned since the turn began."
    fix = f"You can build at {listed(factories)}." if factories else "You have no complex to build at."
    raise illegal("no-complex", reason, fix, "SE-16.1")
