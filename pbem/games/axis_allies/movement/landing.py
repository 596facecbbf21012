"""Bringing aircraft down: ordered landings, and those left to the end of the turn (SE-7, SE-15.3)."""

from collections.abc import Iterator

from pbem.games.axis_allies.movement.decks import (
    carriers_in,
    is_airfield,
    most_on_decks,
    nearest_airfield,
    own_aircraft,
    seat,
)
from pbem.games.axis_allies.movement.pieces import travel
from pbem.games.axis_allies.movement.routes import flights
from pbem.games.axis_allies.orders.forms import Group, Move
from pbem.games.axis_allies.play import Play
from pbem.games.axis_allies.units import Unit
from pbem.games.reading.problems import Problem, Refused, illegal
from pbem.games.reading.words import listed


def check_landing_place(play: Play, aircraft: Unit, space: str) -> None:
    """Room on a deck is checked later, with the whole mail."""
    if space in play.book.sea and not play.stats(aircraft).lands_on_deck:
        reason = f"{play.book.plural(aircraft.kind).capitalize()} cannot land at sea."
        raise illegal("no-landing", reason, "Name a territory.", "SE-7.4")
    if space in play.book.land and not is_airfield(play, space):
        reason = f"Aircraft land only where your side has been since the turn began, and not in {space}."
        raise illegal("no-landing", reason, where_to_land(play, aircraft), "SE-7.4")


def where_to_land(play: Play, aircraft: Unit) -> str:
    ends = (route[-1] for _, route in flights(play, aircraft, play.moves_left(aircraft)))
    fields = [space for space in ends if is_airfield(play, space)][:4]
    return f"It can reach {listed(fields, 'or')}." if fields else "It can reach no friendly territory."


def check_decks(play: Play) -> Iterator[Problem]:
    """Fighters flown to sea this phase must have a deck once the mail's moves are all made."""
    arrivals = [
        unit for unit in own_aircraft(play) if unit.space in play.book.sea and unit.moved_in == "noncombat"
    ]
    trial = play.fork()
    for fighter in arrivals:
        if fighter.aboard is None and not seat(trial, fighter):
            some = carriers_in(play, fighter.space, play.power)
            reason = (
                f"There is no {'room on the carriers' if some else 'carrier to land on'} in {fighter.space}."
            )
            fix = "Bring a carrier there in the same mail, or land the fighter elsewhere."
            yield Problem("no-deck", reason, fix, "SE-7.4", line=play.moved_by.get(fighter.id))
            return
    needy = [unit for unit in own_aircraft(play) if unit.id in play.turn.need_decks]
    if most_on_decks(play, needy) < play.turn.decks_owed:
        yield _carrier_must_come(needy)


def _carrier_must_come(needy: list[Unit]) -> Problem:
    where = listed(sorted({unit.space for unit in needy}))
    reason = f"Only a carrier can save your fighters in {where}, so one that can come must come."
    return Problem("carrier-must-come", reason, "Bring the carrier, and land them on it.", "SE-7.6")


def note_decks_owed(play: Play) -> None:
    """After the battles: the attacking fighters that depend on a carrier."""
    needy = [
        unit
        for unit in own_aircraft(play)
        if unit.moved_in == "combat"
        and play.stats(unit).lands_on_deck
        and nearest_airfield(play, unit) is None
    ]
    play.turn.need_decks, play.turn.decks_owed = tuple(unit.id for unit in needy), most_on_decks(play, needy)


def bring_down(play: Play) -> list[Unit]:
    """Lands all that can be landed without an order, and gives the rest."""
    airborne = [
        unit for unit in own_aircraft(play) if unit.aboard is None and not is_airfield(play, unit.space)
    ]
    # A deck goes first to a fighter that was sent to it, then to one with no other way down.
    airborne.sort(
        key=lambda unit: (
            unit.moved_in != "noncombat",
            unit.id not in play.turn.need_decks,
            _can_go_home(play, unit),
        )
    )
    airborne = [unit for unit in airborne if not seat(play, unit)]
    return [unit for unit in airborne if not any(_fly_to(play, unit, home) for home in _homes(play, unit))]


def _can_go_home(play: Play, aircraft: Unit) -> bool:
    reach = (route[-1] for _, route in flights(play, aircraft, play.moves_left(aircraft)))
    return is_airfield(play, aircraft.start) and aircraft.start in reach


def _homes(play: Play, aircraft: Unit) -> list[str]:
    """Where it started or, if its carrier sailed off without it, where that went."""
    if aircraft.path:
        return [aircraft.start]
    ships = [unit for unit in play.state.of(play.power) if play.stats(unit).deck]
    return [ship.space for ship in ships if ship.start == aircraft.space != ship.space]


def _fly_to(play: Play, aircraft: Unit, home: str) -> bool:
    found = flights(play, aircraft, play.moves_left(aircraft))
    route = next((route for _, route in found if route[-1] == home), None)
    if not route:
        return False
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
    doomed = bring_down(play)
    needy = [unit for unit in doomed if unit.id in play.turn.need_decks]
    if doomed and not anyway:
        reason = f"{describe_doomed(play, doomed)} would crash, with no landing order and no way home."
        fix = f"{where_to_land(play, doomed[0])} Land it under Noncombat:, or write End turn anyway."
        if play.turn.placed:
            fix += " To move after placing, start with Undo and give all your moves again."
        raise illegal("would-crash", reason, fix, "SE-15.3", knock_on=True)
    if len(play.turn.need_decks) - len(needy) < play.turn.decks_owed:
        raise Refused([_carrier_must_come(needy)])
    for space in sorted({unit.space for unit in doomed}):
        play.destroy([unit for unit in doomed if unit.space == space], "no landing")


def describe_doomed(play: Play, doomed: list[Unit]) -> str:
    groups = [(unit.kind, unit.space) for unit in doomed]
    return listed(f"{play.book.some(groups.count(key), key[0])} in {key[1]}" for key in dict.fromkeys(groups))


def land_defenders(play: Play) -> None:
    """Fighters that lost their carrier find a deck or an island in that zone, or are lost (SE-10.10)."""
    for zone in play.turn.fronts:
        if zone not in play.book.sea:
            continue
        lost = []
        for fighter in play.enemies(zone):
            if play.stats(fighter).domain != "air" or fighter.aboard is not None or seat(play, fighter):
                continue
            if island := _island(play, zone, fighter.owner):
                play.state.update(fighter, fighter._replace(space=island))
                play.report("diverted", space=zone, to=island, units={fighter.owner: {fighter.kind: 1}})
            else:
                lost.append(fighter)
        play.destroy(lost, "no landing")


def _island(play: Play, zone: str, power: str) -> str:
    owners = play.state.owners
    islands = [
        name
        for name in play.book.borders[zone]
        if len(play.book.borders[name]) == 1 and name in owners and play.book.allied(owners[name], power)
    ]
    return min(islands, key=lambda name: owners[name] != power, default="")
