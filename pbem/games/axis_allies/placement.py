"""Placing bought units (SE-16)."""

from collections import Counter
from dataclasses import replace

from pbem.games.axis_allies import hooks
from pbem.games.axis_allies.orders import forms
from pbem.games.axis_allies.play import Play
from pbem.games.axis_allies.position import Position
from pbem.games.axis_allies.units import Unit
from pbem.games.reading.problems import illegal
from pbem.games.reading.words import counted, listed


def owned_all_turn(position: Position, territory: str) -> bool:
    return (
        position.state.owners.get(territory) == position.power == position.turn.held_at_start.get(territory)
    )


def usable_complexes(position: Position) -> dict[str, Unit]:
    return {
        unit.space: unit
        for unit in position.state.units()
        if position.book.kinds[unit.kind].produces and not unit.new and owned_all_turn(position, unit.space)
    }


def limit(position: Position, factory: Unit) -> int | None:
    territory = position.book.land[factory.space]
    unlimited = not factory.built and position.book.original[factory.space] == position.power
    usual = None if unlimited else max(territory.value, 1)
    return position.book.value(hooks.PLACEMENT_LIMIT, usual, position, factory)


def room_to_place(position: Position) -> int | None:
    limits = [limit(position, factory) for factory in usable_complexes(position).values()]
    return None if None in limits else sum(filter(None, limits))


def place(play: Play, order: forms.Place) -> None:
    order = replace(order, force=_counted_out(play, order))
    if order.force:
        play.echo(order)
    factories = usable_complexes(play)
    for group in order.force:
        _check_bought(play, group)
        _check_ground(play, group.kind, order.space)
        if play.kind(group.kind).domain == "sea" and play.is_hostile(order.space):
            raise illegal(
                "hostile-zone", f"There are enemy ships in {order.space}.", "Use another zone.", "SE-16.5"
            )
        for _ in range(group.count):
            _place_one(play, group.kind, order, factories)
        play.report("placed", space=order.space, units={play.power: {group.kind: group.count}})


def _counted_out(play: Play, order: forms.Place) -> forms.Force:
    """ "The rest" is what has no place named elsewhere and suits the space."""
    left = Counter(play.turn.bought) - Counter(kind for kind, _ in play.turn.destined)
    for _, form in (
        (*play.run[play.run.index(play.in_hand) + 1 :], *play.queue) if play.in_hand in play.run else ()
    ):
        if isinstance(form, forms.Place):
            left -= Counter({group.kind: max(group.count, 0) for group in form.force})
        elif isinstance(form, forms.EndTurn):
            break
    if order.force:
        return tuple(replace(g, count=left[g.kind] or 1) if g.count == forms.ALL else g for g in order.force)
    at_sea, has_complex = order.space in play.book.sea, bool(play.complex_in(order.space))
    suited = [
        kind
        for kind in play.book.kinds
        if left[kind] and (play.kind(kind).domain == "sea") == at_sea
        if at_sea or play.kind(kind).produces != has_complex
    ]
    # With none that suit, the first of them shows why.
    return tuple(forms.Group(kind, left[kind]) for kind in suited or list(left)[:1])


def check_destination(play: Play, kind: str, space: str) -> None:
    """For a unit bought with its place named. A hostile zone may be cleared in time."""
    _check_ground(play, kind, space)
    if play.kind(kind).produces:
        _check_site(play, space)
    else:
        _sources(play, forms.Place((), space), usable_complexes(play))


def place_destined(play: Play) -> None:
    """As the turn ends, for those that no Place order has sent elsewhere."""
    for (kind, space), count in Counter(play.turn.destined).items():
        if left := min(count, play.turn.bought.get(kind, 0)):
            place(play, forms.Place((forms.Group(kind, left),), space))


def _check_bought(play: Play, group: forms.Group) -> None:
    left = play.turn.bought.get(group.kind, 0) if group.owner in ("", play.power) else 0
    if group.count > left:
        waiting = play.book.describe(play.turn.bought) or "nothing"
        reason = f"That places {replace(group, owner='')}, but what you have left to place is {waiting}."
        fix = "Place only what you bought this turn."
        raise illegal("not-bought", reason, fix, "SE-3.12", knock_on=not play.turn.paid)


def _check_ground(play: Play, kind: str, space: str) -> None:
    ship, at_sea = play.kind(kind).domain == "sea", space in play.book.sea
    if ship and not at_sea:
        zones = [zone for zone in play.book.borders[space] if zone in play.book.sea]
        fix = f"Place it in {listed(zones, 'or')}." if zones else "Name a sea zone beside a complex."
        raise illegal("wrong-terrain", f"Ships are placed at sea, and {space} is land.", fix, "SE-16.5")
    if at_sea and not ship:
        reason = f"New {play.book.plural(kind)} cannot be placed at sea, even on a ship."
        raise illegal("wrong-terrain", reason, "Name a territory with a complex.", "SE-16.6")


def _place_one(play: Play, kind: str, order: forms.Place, factories: dict[str, Unit]) -> None:
    stats = play.kind(kind)
    if stats.produces:
        _check_site(play, order.space)
        source = order.space
    else:
        source = play.picks.among(_sources(play, order, factories))
        play.turn.placed[source] = play.turn.placed.get(source, 0) + 1
    if stats.anti_air and any(play.stats(unit).anti_air for unit in play.state.at(order.space)):
        reason = f"{order.space} has an AA gun already."
        raise illegal("second-gun", reason, "Move that gun out first, or use another complex.", "SE-16.7")
    play.book.enforce(hooks.PLACE, play, kind, source)
    unit = play.state.add(kind, play.power, order.space)
    play.state.update(unit, unit._replace(new=True, done=True, built=stats.produces))
    if (kind, order.space) in (destined := list(play.turn.destined)):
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


def _sources(play: Play, order: forms.Place, factories: dict[str, Unit]) -> list[str]:
    """The complexes that could make one more unit there, those with most room first."""
    near = play.book.borders[order.space] if order.space in play.book.sea else [order.space]
    sites = [site for site in near if site in factories and order.source in ("", site)]
    if not sites:
        where = f"beside {order.space}" if order.space in play.book.sea else f"in {order.space}"
        which = f" in {order.source}" if order.source else ""
        reason = f"There is no complex{which} {where} that {play.power} has owned since the turn began."
        fix = f"You can build at {listed(factories)}." if factories else "You have no complex to build at."
        raise illegal("no-complex", reason, fix, "SE-16.1")
    limits = {site: limit(play, factories[site]) for site in sites}
    unlimited = [site for site, most in limits.items() if most is None]
    room = {site: most - play.turn.placed.get(site, 0) for site, most in limits.items() if most is not None}
    if unlimited or any(left > 0 for left in room.values()):
        return unlimited[:1] or sorted((site for site in room if room[site] > 0), key=lambda s: -room[s])
    allowed = listed(f"{site} can place {counted(most or 0, 'unit')}" for site, most in limits.items())
    raise illegal(
        "over-limit", f"That is too many: {allowed} a turn.", "Place the rest elsewhere.", "SE-16.3"
    )


def forfeit_unplaced(play: Play, anyway: bool) -> None:
    if not play.turn.bought:
        return
    if not anyway:
        reason = f"You have not placed {play.book.describe(play.turn.bought)}, which would be lost."
        fix = "Add them under Place:, or write End turn anyway."
        raise illegal("unplaced", reason, fix, "SE-16.8", knock_on=True)
    play.report("forfeited", units={play.power: play.turn.bought})
    play.turn.bought = {}
