"""These orders move units by their own power, and send raids and rockets (SE-13)."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.forms import Group
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Value, Veto
from pbem.games.axis_allies.model.state import Waiver
from pbem.games.axis_allies.model.units import Stats, Unit
from pbem.games.axis_allies.movement.by_sea import find_voyages
from pbem.games.axis_allies.movement.carriers import is_airfield, nearest_airfield, nearest_deck, own_aircraft
from pbem.games.axis_allies.movement.landing import check_landing_place
from pbem.games.axis_allies.movement.named_twice import still_to_sail
from pbem.games.axis_allies.movement.routes import (
    ANY_DISTANCE,
    FLIGHT_HOME,
    Route,
    flights,
    in_range,
    length,
    route_to,
    routes,
    safest_flight,
    shot_length,
    spread,
)
from pbem.games.axis_allies.movement.select_units import (
    check_free,
    choose,
    counted_out,
    own_units,
    ranked,
    survivors,
    travel,
)
from pbem.games.axis_allies.movement.shot_down import left_to_land, may_be_lost, warn_of_void
from pbem.text.problems import Refused, ambiguous, illegal
from pbem.text.words import listed

JOINS_RAID: Value[bool, [Stats]] = Value()
"""Says whether a kind of unit may fly in a raid."""
ROCKET: Veto[[Position, Unit, str]] = Veto()
"""Forbids a gun to fire a rocket at a territory."""

# Which aircraft an order to land means, the likeliest first.
_OVER_THE_ZONE, _FLYING_ELSEWHERE, _JUST_ARRIVED, _AT_REST, _ON_DECK_THERE = range(5)


def move(play: Play, order: forms.Move) -> None:
    if order.survivors:
        _send_survivors(play, order)
        return
    force = left_to_land(play, still_to_sail(play, order), order.origin, partial(_can_go, play, order))
    if not force:
        return
    order = replace(order, force=counted_out(play, force, order.origin))
    if _move_by_waiver(play, order):
        return
    at_sea = [space in play.book.sea for space in (order.origin, order.destination)]
    troops = tuple(group for group in order.force if play.kind(group.kind).domain == "land")
    shipped = troops if troops and (order.by_sea or any(at_sea) or _is_overseas(play, order)) else ()
    rest = tuple(group for group in order.force if group not in shipped)
    riding = all(at_sea) and any(play.kind(group.kind).carries for group in rest)
    if shipped and not riding:
        find_voyages(play, replace(order, force=shipped))
    before = play.state.at(order.destination)
    for route, force in send(play, rest, order.origin, order.destination, order.via).items():
        play.echo(replace(order, force=force, via=route[1:-1], by_sea=False, ship=""))
    if riding:
        _check_aboard(play, shipped, [u for u in play.state.at(order.destination) if u not in before])


def _check_aboard(play: Play, cargo: forms.Force, arrived: list[Unit]) -> None:
    """Checks that the transports which arrived hold the land units that were named with them."""
    for group in cargo:
        if sum(unit.kind == group.kind and group.owner in ("", unit.owner) for unit in arrived) < group.count:
            reason = f"Those transports do not have {group} aboard."
            raise illegal("no-units", reason, "Check their cargo against the board in the report.")


def _is_overseas(play: Play, order: forms.Move) -> bool:
    """Says whether the move must mean by sea: it is far beyond a walk, and the power has a transport."""
    book, kinds = play.book, {group.kind for group in order.force}
    troops = play.only("land", play.mine(order.origin))
    if order.via or not troops or order.destination in (order.origin, *book.borders[order.origin]):
        return False
    if not any(play.stats(unit).carries for unit in play.all_mine()):
        return False
    coastal = all(book.sea.keys() & book.borders[end] for end in (order.origin, order.destination))
    for unit in {(u.kind, u.spent): u for u in troops if u.kind in kinds}.values() or troops[:1]:
        walks = spread(play, unit, ANY_DISTANCE, lambda _, step: step in book.land, lawful=False)
        walk = next((cost for cost, route in walks if route[-1] == order.destination), None)
        # One space too far may be a miscount.
        if walk is not None and (walk <= play.moves_left(unit) + 1 or not coastal):
            return False
    return True


def _routes_for(play: Play, unit: Unit, destination: str, via: tuple[str, ...]) -> list[Route]:
    check_free(play, unit)
    if not play.flies(unit):
        return routes(play, unit, destination, via)
    if play.turn.phase != "combat":
        check_landing_place(play, unit, destination)
        if via:
            return routes(play, unit, destination, via)
        if unit.space == destination:
            return [(destination,)]
        return [
            play.book.value(FLIGHT_HOME, route, play, unit) for route in routes(play, unit, destination, ())
        ]
    direct = routes(play, unit, destination, via)
    return direct if via else _round_the_guns(play, unit, direct[0])


def _can_go(play: Play, order: forms.Move, unit: Unit) -> bool:
    try:
        return bool(_routes_for(play, unit, order.destination, order.via))
    except Refused:
        return False


def send(
    play: Play, force: forms.Force, origin: str, destination: str, via: tuple[str, ...], mission: str = ""
) -> dict[Route, forms.Force]:
    """Moves the force, and says which of it took which route."""
    return dispatch(
        play, ((group, own_units(play, group, origin)) for group in force), destination, via, mission
    )


def dispatch(
    play: Play,
    groups: Iterable[tuple[Group, list[Unit]]],
    destination: str,
    via: tuple[str, ...],
    mission: str = "",
) -> dict[Route, forms.Force]:
    """Does as `send` does, given the units that each group may be drawn from."""
    taken: dict[Route, Counter[str]] = {}
    for group, units in groups:
        picked: dict[int, Route] = {}
        for unit, options in choose(
            play, group, units, lambda unit: _routes_for(play, unit, destination, via)
        ):
            if id(options) not in picked:
                picked[id(options)] = play.picks.among(options)
            route = picked[id(options)]
            moved = travel(play, unit, route)
            if mission:
                play.state.change(moved, mission=mission)
            taken.setdefault(route, Counter())[unit.kind] += 1
    return {route: forms.as_force(kinds) for route, kinds in taken.items()}


def _send_survivors(play: Play, order: forms.Move) -> None:
    """Moves as many as are left, which may be none. With no origin, it moves those that can get there."""
    if play.turn.phase == "combat":
        reason = "There are no survivors before the battles."
        raise illegal("wrong-phase", reason, "Put this under Noncombat:.", "SE-2.3")

    able = partial(_can_go, play, order)
    for group in order.force:
        units = survivors(play, order, group)
        if not order.origin:
            # After the dice, those that could get there may be the ones that were lost.
            lost = not play.rehearsal and may_be_lost(play, group.kind)
            units = [unit for unit in units if able(unit)] or ([] if lost else units)
        elif units and group.count != forms.ALL and not left_to_land(play, (group,), order.origin, able):
            continue
        if units:
            wanted = Group(
                units[0].kind, len(units) if group.count == forms.ALL else min(group.count, len(units))
            )
            _echo_flights(play, order.phase, dispatch(play, [(wanted, units)], order.destination, order.via))


def _echo_flights(play: Play, phase: str, taken: dict[Route, forms.Force]) -> None:
    for route, force in taken.items():
        flight = forms.Move(phase, force, route[0], route[-1], route[1:-1])
        play.echo(flight if len(route) > 1 else forms.Land(force, route[0]))


def land(play: Play, order: forms.Land) -> None:
    if order.zone not in play.book.sea:
        raise illegal(
            "wrong-terrain", f"{order.zone} is not a sea zone.", "Name the carrier's zone.", "SE-7.4"
        )
    for group in order.force:
        if play.kind(group.kind).domain != "air":
            raise illegal("no-landing", "Only aircraft land on a carrier.", "Check the unit.", "SE-4.1")
        if order.origin:
            flight = forms.Move(order.phase, (group,), order.origin, order.zone)
            left = left_to_land(play, flight.force, order.origin, partial(_can_go, play, flight))
            origins = Counter({order.origin: left[0].count} if left else {})
        else:
            origins = _who_lands(play, group, order.zone)
        for origin, count in origins.items():
            _echo_flights(
                play, order.phase, send(play, (replace(group, count=count),), origin, order.zone, ())
            )


def _who_lands(play: Play, group: Group, zone: str) -> Counter[str]:
    """Counts the aircraft meant, by where they are. It refuses to guess among equally likely ones."""
    tiers: dict[int, list[Unit]] = {}
    for unit in own_aircraft(play):
        if unit.kind == group.kind and _can_land_in(play, unit, zone):
            tiers.setdefault(_landing_rank(play, unit, zone), []).append(unit)
    origins: Counter[str] = Counter()
    for rank, tier in sorted(tiers.items()):
        wanted = group.count - origins.total()
        spaces = sorted({unit.space for unit in tier})
        # After a battle, one at rest must not be sent in place of one that was shot down.
        stand_in = rank == _AT_REST and bool(play.turn.fronts)
        if stand_in and not play.rehearsal:
            break
        if wanted and (stand_in or (wanted < len(tier) and len(spaces) > 1)):
            start = "Too few are in the air, and others would have to" if stand_in else "They could"
            fix = f"Say which: {forms.Land((replace(group, count=wanted),), zone, spaces[0])}"
            raise ambiguous("which-unit", f"{start} come from {listed(spaces, 'or')}.", fix)
        origins.update(unit.space for unit in tier[:wanted])
    if origins.total() < group.count and may_be_lost(play, group.kind):
        warn_of_void(play, replace(group, count=group.count - origins.total()))
    elif origins.total() < group.count:
        reason = f"You have {play.book.some(origins.total(), group.kind)} within range of {zone}."
        raise illegal("no-units", reason, "Land fewer there.", "SE-7.1", knock_on=True)
    return origins


def _can_land_in(play: Play, aircraft: Unit, zone: str) -> bool:
    if aircraft.done or (aircraft.moved_in == "noncombat" and aircraft.space != zone):
        return False
    return bool(route_to(zone, flights(play, aircraft)))


def _landing_rank(play: Play, aircraft: Unit, zone: str) -> int:
    if aircraft.aboard is not None or is_airfield(play, aircraft.space):
        return _ON_DECK_THERE if aircraft.space == zone else _AT_REST
    if aircraft.space != zone:
        return _FLYING_ELSEWHERE
    return _JUST_ARRIVED if aircraft.moved_in == "noncombat" else _OVER_THE_ZONE


def _move_by_waiver(play: Play, order: forms.Move) -> bool:
    """Makes a move that the GM has allowed, whatever its range or route, and says whether there was one."""
    units = forms.count_kinds(order.force)
    waiver = Waiver(play.power, order.origin, order.destination, tuple(sorted(units.items())))
    in_combat = play.turn.phase == "combat"
    if waiver not in play.state.waivers or in_combat == play.is_friendly(order.destination):
        return False
    left = list(play.state.waivers)
    left.remove(waiver)
    play.state.waivers = tuple(left)
    for group in order.force:
        alike = ranked(play, own_units(play, group, order.origin))
        for unit in [unit for some in alike for unit in some][: group.count]:
            # It costs no range, so that aircraft can land afterwards.
            path = (unit.start, order.destination)
            play.state.move(unit, order.destination, path=path, moved_in=play.turn.phase)
            play.moved_by[unit.id] = play.line
    play.echo(replace(order, via=()))
    play.report("waived", power=play.power, text=str(replace(order, via=())))
    return True


def _round_the_guns(play: Play, aircraft: Unit, direct: Route) -> list[Route]:
    """Returns the safest route that leaves the range to land, then the shortest, for when decks are few."""
    if not any(play.fires_overhead(space) for space in direct[1:-1]):
        return [direct]
    shortest = length(play, aircraft, direct)
    arrived = aircraft._replace(space=direct[-1], spent=aircraft.spent + shortest)

    def safest() -> int:
        longest = play.moves_left(aircraft) - _range_to_keep(play, arrived, aircraft.space)
        return length(play, aircraft, safest_flight(play, aircraft, direct[-1], max(longest, shortest)))

    reaches = (play.decided(f"flight of {aircraft.id} to {direct[-1]}", safest), shortest)
    return list(dict.fromkeys(safest_flight(play, aircraft, direct[-1], reach) for reach in reaches))


def _range_to_keep(play: Play, aircraft: Unit, home: str) -> int:
    """Returns the range for the landing that the mail orders, else for the way home, else for any landing."""
    distance = in_range(play, aircraft)
    ordered = _landings_ordered(play, aircraft, home, distance)
    if within := [cost for cost in ordered if 0 < cost <= play.moves_left(aircraft)]:
        return max(within)
    if home in distance and any(isinstance(form, forms.EndTurn) for _, form in play.queue):
        return distance[home]
    nearest = nearest_airfield(play, aircraft)
    return (nearest_deck(play, aircraft) or 0) if nearest is None else nearest


def _landings_ordered(play: Play, aircraft: Unit, home: str, distance: dict[str, int]) -> Iterator[int]:
    """Yields the length of each flight under Noncombat: that may be meant for this aircraft."""
    for _, given in play.queue:
        form = given.order if isinstance(given, forms.If) else given
        if isinstance(form, forms.Land):
            yield distance.get(form.zone, 0)
        elif isinstance(form, forms.Move) and given.phase == "noncombat":
            named = any(group.kind in (aircraft.kind, forms.AIRCRAFT) for group in form.force)
            if named and form.origin in ("", aircraft.space) and form.home in ("", home):
                yield len(form.via) + 1 if form.via else distance.get(form.destination, 0)


def _check_target(play: Play, target: str, rule: str) -> None:
    if play.turn.phase != "combat":
        raise illegal("wrong-phase", "That is an attack.", "Put it under Combat:.", rule)
    factory = play.complex_in(target)
    if not factory or play.book.allied(factory.owner, play.power):
        raise illegal("no-target", f"There is no enemy complex in {target}.", "Choose another target.", rule)


def raid(play: Play, order: forms.Raid) -> None:
    _check_target(play, order.target, "SE-13.1")
    order = replace(order, force=counted_out(play, order.force, order.origin))
    for stats in (play.kind(group.kind) for group in order.force):
        if not play.book.value(JOINS_RAID, bool(stats.raid_dice), stats):
            escorts = play.book.has_rule_on(JOINS_RAID)
            reason = "Only aircraft raid." if escorts else "Only bombers raid, and they have no escort."
            fix = "Send bombers and their escorts." if escorts else "Send bombers alone."
            raise illegal("not-a-bomber", reason, fix, "SE-13.1")
    for route, force in send(play, order.force, order.origin, order.target, order.via, "raid").items():
        play.echo(replace(order, force=force, via=route[1:-1]))


def rocket(play: Play, order: forms.Rocket) -> None:
    _check_target(play, order.target, "SE-13.4")
    guns = [unit for unit in play.mine(order.origin) if play.stats(unit).anti_air]
    if not guns or order.origin in play.book.sea:
        reason = f"{play.power} has no AA gun on land in {order.origin}."
        raise illegal("no-units", reason, "Fire from a territory where it has one.", "SE-13.6")
    gun, reach = guns[0], play.stats(guns[0]).rocket_range
    if not reach:
        raise illegal("no-rockets", f"{play.power} has not developed rockets.", "Leave this out.", "SE-13.4")
    play.book.enforce(ROCKET, play, gun, order.target)
    if shot_length(play, gun, order.target) > reach:
        reason = f"{order.target} is more than {reach} spaces from {order.origin}."
        raise illegal("out-of-range", reason, "Choose a nearer complex.", "SE-13.4")
    play.commit(gun, mission="rocket", target=order.target)
    play.echo(order)
