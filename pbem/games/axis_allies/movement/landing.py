"""Aircraft land by order, or are brought down at the end of the turn (SE-7, SE-15.3)."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from pbem.games.axis_allies.model.forms import Group, Land, Move
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Value
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.carriers import (
    DECKS_TO_COME,
    carriers_in,
    choosiest_first,
    deck_plan,
    goes_to_sea,
    is_airfield,
    is_waiting,
    nearest_airfield,
    own_aircraft,
    seat,
    tied_to_decks,
    turned_away,
    wait_for_deck,
)
from pbem.games.axis_allies.movement.routes import FLIGHT_HOME, flights, in_range, route_to
from pbem.games.axis_allies.movement.select_units import travel
from pbem.text.problems import Problem, Refused, illegal
from pbem.text.words import listed

DIVERT: Value[str, [Position, Unit]] = Value()
"""Gives the territory where a defending fighter lands if it has no deck left, or an empty string."""


def check_landing_place(play: Play, aircraft: Unit, space: str) -> None:
    """Refuses a space where the aircraft cannot land. Room on a deck is checked with the whole mail."""
    if space in play.book.sea and not goes_to_sea(play, aircraft):
        reason = f"{play.book.plural(aircraft.kind).capitalize()} cannot land at sea."
        raise illegal("no-landing", reason, "Name a territory.", "SE-7.4")
    if closed := play.closed(space):
        raise Refused([closed])
    if space in play.book.land and not is_airfield(play, space):
        reason = f"Aircraft cannot land in {space}: your side did not hold it when the turn began."
        raise illegal("no-landing", reason, where_to_land(play, aircraft), "SE-7.4")


def airfields(position: Position, aircraft: Unit) -> list[str]:
    """Returns the territories within range to land in, nearest first."""
    return [space for space in in_range(position, aircraft) if is_airfield(position, space)]


def where_to_land(play: Play, aircraft: Unit) -> str:
    fields = airfields(play, aircraft)[:4]
    return f"It can reach {listed(fields, 'or')}." if fields else "It can reach no friendly territory."


def land_on_decks(play: Play) -> Iterator[Problem]:
    """Lands the fighters flown to sea, once a mail's moves are made. Neither moves again (SE-7.8)."""
    for fighter in choosiest_first(play, own_aircraft(play)):
        if fighter.space not in play.book.sea or fighter.moved_in != "noncombat" or fighter.done:
            continue
        zone = fighter.space
        if not (seat(play, fighter) or wait_for_deck(play, fighter)):
            yield replace(_no_deck(play, fighter), code="no-deck", line=play.moved_by.get(fighter.id))
            return
        here = {unit.id: unit for unit in play.state.at(zone)}
        for unit in here.values():
            if unit.id in (fighter.id, here[fighter.id].aboard):
                play.state.change(unit, done=True)
    waiting = _waiting_for_decks(play)
    if len(play.turn.need_decks) - len(waiting) + len(deck_plan(play, waiting)) < play.turn.decks_owed:
        yield _carrier_must_come(play, waiting)


def _no_deck(play: Play, aircraft: Unit) -> Problem:
    zone, label = aircraft.space, play.book.label(aircraft.kind)
    if veto := turned_away(play, aircraft, [zone]):
        return veto
    some = carriers_in(play, zone, play.power)
    reason = f"There is no {'room on the carriers' if some else 'carrier to land on'} in {zone}."
    if stats := next((play.stats(ship) for ship in some if play.stats(ship).deck_instead), None):
        others = listed((play.book.some(count, kind) for kind, count in stats.deck_instead.items()), "or")
        reason += f" A deck there takes {stats.deck} fighters or {others}, never a mix."
    way = "Fly another fighter off" if some else "Bring one there"
    return Problem("no-deck", reason, f"{way} in the same mail, or land this {label} elsewhere.", "SE-7.4")


def _waiting_for_decks(position: Position) -> list[Unit]:
    needy = position.turn.need_decks
    return [unit for unit in own_aircraft(position) if unit.id in needy and not unit.done] if needy else []


def _carrier_must_come(position: Position, needy: list[Unit]) -> Problem:
    where = listed(sorted({unit.space for unit in needy}))
    reason = f"Only a carrier can save your fighters in {where}, so one that can come must come."
    fix = "Under Noncombat:, bring the carrier with room for them, and land them on it."
    if position.book.has_rule_on(DECKS_TO_COME):
        fix += " If you bought one for them, place it there with room on its deck."
    return Problem("carrier-must-come", reason, fix, "SE-7.6", knock_on=True)


def check_rescue(play: Play, doomed: list[Unit]) -> Iterator[Problem]:
    """Objects if a fighter is left to crash that a carrier could have saved."""
    if zones := sorted({unit.space for unit in doomed if is_waiting(play, unit)}):
        reason = f"Your fighters in {listed(zones)} wait for a new carrier, so it must be placed under them."
        fix = f"Place it in {zones[0]}, with room for them, or start with Undo and land them elsewhere."
        yield Problem("carrier-must-come", reason, fix, "SE-7.7", knock_on=True)
        return
    needy = [unit for unit in doomed if unit.id in play.turn.need_decks]
    if len(play.turn.need_decks) - len(needy) < play.turn.decks_owed:
        yield _carrier_must_come(play, needy)


def rescue(position: Position) -> list[Move | Land]:
    """Returns orders that bring the carriers that must come, clear their decks and land the fighters."""
    return onto_decks(position, _waiting_for_decks(position))


def onto_decks(position: Position, fighters: list[Unit]) -> list[Move | Land]:
    """Returns orders that land as many of these fighters as carriers can come for."""
    plan = deck_plan(position, fighters)
    orders: list[Move | Land] = []
    for carrier, zone in dict.fromkeys((place.carrier, place.zone) for place in plan):
        for rider in position.state.passengers(carrier):
            fields = airfields(position, rider) if rider.owner == position.power and not rider.done else []
            if fields:
                orders.append(Move("noncombat", (Group(rider.kind, 1),), rider.space, fields[0]))
        if zone != carrier.space and not carrier.new:
            orders.append(Move("noncombat", (Group(carrier.kind, 1),), carrier.space, zone))
    return [*orders, *(Land((Group(unit.kind, 1),), zone, unit.space) for unit, _, zone in plan)]


def note_decks_owed(play: Play) -> None:
    """Notes, after the battles, which fighters depend on a carrier or compete for one."""
    needy = [
        unit
        for unit in own_aircraft(play)
        if unit.moved_in == "combat" and goes_to_sea(play, unit) and nearest_airfield(play, unit) is None
    ]
    if needy:
        needy += tied_to_decks(play)
    play.turn.need_decks = tuple(unit.id for unit in needy)
    play.turn.decks_owed = len(deck_plan(play, needy))


def bring_down(play: Play, all_placed: bool = False) -> list[Unit]:
    """Lands all that can be landed without an order, and gives the rest.

    Until `all_placed`, a carrier that is still to be placed counts as a landing place.
    """
    airborne = [
        unit for unit in own_aircraft(play) if unit.aboard is None and not is_airfield(play, unit.space)
    ]
    # A deck goes first to a fighter with no other way down.
    urgency = {
        u.id: (not u.done, u.id not in play.turn.need_decks, u.start in airfields(play, u)) for u in airborne
    }
    queue = sorted(choosiest_first(play, airborne), key=lambda unit: urgency[unit.id])
    seated = {unit.id for unit in queue if seat(play, unit)}
    airborne = sorted((unit for unit in airborne if unit.id not in seated), key=lambda unit: urgency[unit.id])
    left = [unit for unit in airborne if not any(_fly_to(play, unit, home) for home in _homes(play, unit))]
    return [unit for unit in left if all_placed or not wait_for_deck(play, unit)]


def destine_carriers(play: Play) -> None:
    """Gives each new carrier that fighters count on its zone, as if it had been bought for that place."""
    if not play.book.gather(DECKS_TO_COME, play):
        return
    landed = play.fork()
    bring_down(landed)
    decks = [deck for deck in play.book.gather(DECKS_TO_COME, landed) if deck.waiting]
    owed = Counter((deck.carrier.kind, deck.waiting[0].space) for deck in decks)
    play.turn.destined = tuple((owed | Counter(play.turn.destined)).elements())


def _homes(play: Play, aircraft: Unit) -> list[str]:
    """Returns where the aircraft started or, if its carrier sailed off without it, where that went."""
    if is_waiting(play, aircraft):
        return []
    if aircraft.path:
        return [aircraft.start]
    ships = [unit for unit in play.all_mine() if play.stats(unit).deck]
    return [ship.space for ship in ships if ship.start == aircraft.space != ship.space]


def _fly_to(play: Play, aircraft: Unit, home: str) -> bool:
    route = route_to(home, flights(play, aircraft))
    if not route:
        return False
    route = play.book.value(FLIGHT_HOME, route, play, aircraft)
    trial = play.fork()
    landed = travel(trial, aircraft, route)
    if not is_airfield(trial, home) and not seat(trial, landed):
        return False
    play.adopt(trial)
    play.report(
        "flew-home", text=str(Move("noncombat", (Group(aircraft.kind, 1),), route[0], home, route[1:-1]))
    )
    return True


def land_everything(play: Play, anyway: bool) -> None:
    doomed = bring_down(play, all_placed=True)
    if problems := list(check_rescue(play, doomed)):
        raise Refused(problems)
    if doomed and not anyway:
        reason = f"{describe_doomed(play, doomed)} would crash, with no landing order and no way home."
        fix = f"{where_to_land(play, doomed[0])} Land it under Noncombat:, or write End turn anyway."
        if play.turn.placed:
            fix += " To move after placing, start with Undo and give all your moves again."
        raise illegal("would-crash", reason, fix, "SE-15.3", knock_on=True)
    for space in sorted({unit.space for unit in doomed}):
        play.destroy([unit for unit in doomed if unit.space == space], "no landing")


def describe_doomed(play: Position, doomed: list[Unit]) -> str:
    groups = [(unit.kind, unit.space) for unit in doomed]
    return listed(f"{play.book.some(groups.count(key), key[0])} in {key[1]}" for key in dict.fromkeys(groups))


def land_stranded(play: Play, zone: str) -> None:
    """Lands the defenders that lost their carrier, or destroys them if they cannot land (SE-10.10)."""
    lost = []
    for fighter in choosiest_first(play, play.enemies(zone)):
        if not play.flies(fighter) or fighter.aboard is not None or seat(play, fighter):
            continue
        if field := play.book.value(DIVERT, "", play, fighter):
            play.state.change(fighter, space=field)
            play.report("diverted", space=zone, to=field, units={fighter.owner: {fighter.kind: 1}})
        else:
            lost.append(fighter)
    play.destroy(lost, "no landing")
