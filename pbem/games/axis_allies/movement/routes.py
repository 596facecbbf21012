"""A unit may go by several routes, and takes the best when the player names none."""

from collections.abc import Callable, Container, Iterable, Iterator
from heapq import heappop, heappush
from itertools import pairwise

from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Value
from pbem.games.axis_allies.model.units import Unit
from pbem.text.problems import Problem, Refused, illegal
from pbem.text.words import counted, listed

Route = tuple[str, ...]
"""From where a unit stands to where it stops, both included."""

ANY_DISTANCE = 1_000

PASSAGE: Value[Problem | None, [Position, Unit, str]] = Value()
"""Gives what keeps a land unit or a ship from going on through a hostile space, in either phase."""
HALT: Value[Problem | None, [Position, Unit, str]] = Value()
"""Gives what keeps a land unit or a ship from ending a noncombat move in a hostile space."""
FLIGHT_HOME: Value[Route, [Position, Unit]] = Value()
"""Gives the route of a noncombat flight for which the player names none. It is given the shortest."""


def length(position: Position, unit: Unit, route: Route) -> int:
    return sum(position.exits(unit, origin)[step] for origin, step in pairwise(route))


def spread(
    position: Position, unit: Unit, reach: int, may_step: Callable[[str, str], bool], lawful: bool = True
) -> Iterator[tuple[int, Route]]:
    """Yields a shortest route to each space within reach, nearest first. A lawful one keeps off barriers."""
    barriers = lawful and position.has_barriers
    frontier: list[tuple[int, Route]] = [(0, (unit.space,))]
    best = {unit.space: 0}
    while frontier:
        cost, route = heappop(frontier)
        here = route[-1]
        if cost > best[here]:
            continue
        yield cost, route
        if cost > reach:
            continue
        for step, price in position.exits(unit, here).items():
            if cost + price <= reach and cost + price < best.get(step, reach + 1) and may_step(here, step):
                if barriers and position.barrier(unit, (*route, step)):
                    continue
                best[step] = cost + price
                heappush(frontier, (cost + price, (*route, step)))


def flights(position: Position, aircraft: Unit, violated: Container[str] = ()) -> Iterator[tuple[int, Route]]:
    """Yields the routes within range that cross no neutral, but for those named."""
    reach = position.moves_left(aircraft)
    return spread(position, aircraft, reach, lambda _, to: to in violated or not position.is_neutral(to))


def in_range(position: Position, aircraft: Unit, violated: Container[str] = ()) -> dict[str, int]:
    """Returns how far it is to each space that the aircraft can reach, the nearest first."""
    return {route[-1]: cost for cost, route in flights(position, aircraft, violated)}


def route_to(destination: str, found: Iterable[tuple[int, Route]]) -> Route:
    return next((route for _, route in found if route[-1] == destination), ())


def shot_length(position: Position, launcher: Unit, target: str) -> int:
    """Returns how far a missile has to fly. It goes as an aircraft would, but over anything."""
    found = spread(position, launcher, ANY_DISTANCE, lambda *_: True, lawful=False)
    return next((cost for cost, route in found if route[-1] == target), ANY_DISTANCE)


def safest_flight(position: Position, aircraft: Unit, destination: str, reach: int) -> Route:
    """Returns the route past fewest guns, then the shortest. The destination must be within reach."""
    frontier: list[tuple[int, int, Route]] = [(0, 0, (aircraft.space,))]
    cheapest: dict[str, int] = {}
    home = aircraft._replace(space=destination)
    back = spread(
        position, home, reach, lambda _, step: step == aircraft.space or not position.is_neutral(step), False
    )
    to_go = {route[-1]: cost for cost, route in back}
    while True:
        guns, cost, route = heappop(frontier)
        here = route[-1]
        if here == destination:
            return route
        if cost >= cheapest.get(here, ANY_DISTANCE):
            continue
        cheapest[here] = cost
        for step, price in position.exits(aircraft, here).items():
            onward, in_reach = (*route, step), cost + price + to_go.get(step, ANY_DISTANCE) <= reach
            if in_reach and not position.barrier(aircraft, onward):
                heappush(frontier, (guns + position.fires_overhead(step), cost + price, onward))


def routes(position: Position, unit: Unit, destination: str, via: tuple[str, ...]) -> list[Route]:
    """Returns the legal routes that fit the order, best first. Raises Refused if there is none."""
    if via or destination in position.exits(unit, unit.space):
        route = _with_free_steps(position, unit, (unit.space, *via, destination))
        for origin, step in pairwise(route):
            if step not in position.exits(unit, origin):
                fix = "After via, list every space in between, in order; or leave via out."
                raise illegal("not-adjacent", f"{origin} does not border {step}.", fix, "SE-1.6")
        if problem := obstacle(position, unit, route):
            raise Refused([problem])
        return [route]
    if destination == unit.space:
        raise illegal("no-move", f"That starts and ends in {destination}.", "Name another space, or a via.")
    if position.flies(unit):
        legal = [route_to(destination, flights(position, unit, (destination,)))]
    else:
        legal = list(_surface_routes(position, unit, (unit.space,), destination))
    if legal := [route for route in legal if route and not obstacle(position, unit, route)]:
        shortest = min(length(position, unit, route) for route in legal)
        # A way through friendly land comes before a blitz that nobody asked for.
        return sorted(
            (route for route in legal if length(position, unit, route) == shortest),
            key=lambda route: (sum(not position.is_friendly(s) for s in route[1:-1]), len(route), route),
        )
    raise _why_not(position, unit, destination)


def _with_free_steps(position: Position, unit: Unit, named: Route) -> Route:
    """Fills in the steps that cost nothing, so that a player need not name them."""
    route = [named[0]]
    for origin, step in pairwise(named):
        exits = position.exits(unit, origin)
        if step not in exits:
            prices = {via: (exits[via], position.exits(unit, via).get(step)) for via in exits}
            route += [via for via, both in prices.items() if 0 in both and None not in both][:1]
        route.append(step)
    return tuple(route)


def _surface_routes(position: Position, unit: Unit, route: Route, destination: str) -> Iterator[Route]:
    left = position.moves_left(unit) - length(position, unit, route)
    for step, price in position.exits(unit, route[-1]).items():
        if price <= left and step not in route and _terrain_suits(position, unit, step):
            if step == destination:
                yield (*route, step)
            else:
                yield from _surface_routes(position, unit, (*route, step), destination)


def _terrain_suits(position: Position, unit: Unit, space: str) -> bool:
    domain = position.stats(unit).domain
    return domain == "air" or (space in position.book.sea) == (domain == "sea")


def _why_not(position: Position, unit: Unit, destination: str) -> Refused:
    """Explains by what stops the unit on the shortest way that its terrain allows."""
    if not _terrain_suits(position, unit, destination):
        return Refused([_wrong_terrain(position, unit, destination)])
    ways = spread(position, unit, ANY_DISTANCE, lambda _, step: _terrain_suits(position, unit, step), False)
    route = route_to(destination, ways)
    if not route:
        by_land = position.stats(unit).domain == "land"
        reason = f"There is no way {'overland' if by_land else 'by sea'} from {unit.space} to {destination}."
        fix = 'To use a transport, end the line with "by sea".' if by_land else "Check the names."
        return illegal("no-route", reason, fix, "SE-1.6")
    if position.stats(unit).move < length(position, unit, route):
        route = _round_closed(position, unit, route)
    if problem := obstacle(position, unit, route):
        return Refused([problem])
    neutrals = listed(space for space in route[1:-1] if position.is_neutral(space))
    reason = f"The only way within range crosses neutral {neutrals}, and I never violate a neutral unasked."
    return illegal("neutral", reason, f"To pay for it, add: via {', '.join(route[1:-1])}", "SE-5.7")


def _round_closed(position: Position, unit: Unit, route: Route) -> Route:
    """Returns the shortest way to the route's end that keeps out of closed territories, if there is one."""
    if not any(map(position.closed, route)):
        return route

    def may_step(_: str, step: str) -> bool:
        return _terrain_suits(position, unit, step) and not position.closed(step)

    return route_to(route[-1], spread(position, unit, ANY_DISTANCE, may_step, False)) or route


def obstacle(position: Position, unit: Unit, route: Route) -> Problem | None:
    """Returns what stops the unit on a connected route, if anything does."""
    for space in route[1:]:
        if not _terrain_suits(position, unit, space):
            return _wrong_terrain(position, unit, space)
    if closed := position.closed(route[-1]):
        return closed
    needed = length(position, unit, route)
    if needed > position.moves_left(unit):
        return _out_of_range(position, unit, route, needed)
    for end in range(2, len(route) + 1):
        if problem := position.barrier(unit, route[:end]):
            return problem
    domain = position.stats(unit).domain
    if domain == "sea" and (problem := _shut_canal(position, unit, route)):
        return problem
    if position.turn.phase != "combat":
        return next(filter(None, _noncombat_obstacles(position, unit, route)), None)
    if domain == "air":
        return None
    if not position.stats(unit).fights and not all(position.is_friendly(space) for space in route[1:]):
        reason = f"{position.book.plural(unit.kind)} never enter enemy or neutral ground."
        return Problem(
            "gun-attack", reason, "Move it under Noncombat:, once the territory is yours.", "SE-5.6"
        )
    crossed = route[0 if unit.path else 1 : -1]
    stops = (_ruled(PASSAGE, _must_stop, position, unit, space) for space in crossed)
    return next(filter(None, stops), None)


def _shut_canal(position: Position, ship: Unit, route: Route) -> Problem | None:
    for origin, step in pairwise(route):
        if canal := position.closed_canal(ship.owner, origin, step):
            reason = f"The {canal.name} canal is shut: your side must have held {listed(canal.held_by)}"
            rule = "SE-6.6" if len(canal.held_by) > 1 else "SE-6.5"
            return Problem("canal-closed", f"{reason} when the turn began.", "Go another way.", rule)
    return None


def _ruled(
    hook: Value[Problem | None, [Position, Unit, str]],
    usual: Callable[[Position, Unit, str], Problem | None],
    position: Position,
    unit: Unit,
    space: str,
) -> Problem | None:
    """Returns the usual objection to a unit in a space, as the rules on the hook change it."""
    problem = usual(position, unit, space)
    if position.book.has_rule_on(hook) and not position.flies(unit) and position.is_hostile(space):
        return position.book.value(hook, problem, position, unit, space)
    return problem


def _noncombat_obstacles(position: Position, unit: Unit, route: Route) -> Iterator[Problem | None]:
    # A ship may be where an earlier line has stopped it.
    goes_on = unit.moved_in == position.turn.phase and position.stats(unit).domain == "sea"
    for space in route[0 if goes_on else 1 : -1]:
        yield _ruled(PASSAGE, _barred_in_noncombat, position, unit, space)
    yield _ruled(HALT, _barred_in_noncombat, position, unit, route[-1])


def _wrong_terrain(position: Position, unit: Unit, space: str) -> Problem:
    if space in position.book.sea:
        fix = "Land units cross water on a transport: name the territory and add by sea."
        return Problem("wrong-terrain", f"{space} is a sea zone.", fix, "SE-8.3")
    zones = position.book.seas_beside(space)
    fix = f"Its coast is on {listed(zones)}." if zones else "Name a sea zone."
    return Problem("wrong-terrain", f"Ships never enter a territory, and {space} is one.", fix, "SE-6.3")


def _out_of_range(position: Position, unit: Unit, route: Route, needed: int) -> Problem:
    left, stats = position.moves_left(unit), position.stats(unit)
    which = f"this {position.book.label(unit.kind)} has {counted(left, 'move')} left"
    can = which if unit.spent else f"{position.book.plural(unit.kind)} can move {left}"
    way = f" via {', '.join(route[1:-1])}" if 2 < len(route) < 10 else ""
    reason = f"Going from {route[0]} to {route[-1]}{way} takes {counted(needed, 'move')}, and {can}."
    fix = "Choose a nearer space." if left else "Leave it where it is."
    return Problem("out-of-range", reason, fix, "SE-7.1" if stats.domain == "air" else "SE-4.1")


def _barred_in_noncombat(position: Position, unit: Unit, space: str) -> Problem | None:
    if position.is_neutral(space):
        reason = f"{space} is neutral, and only a combat move may enter or fly over it."
        return Problem("neutral", reason, "Go another way.", "SE-5.9")
    if not position.flies(unit) and position.is_hostile(space):
        enemy = "Enemy ships are in" if space in position.book.sea else "The enemy holds"
        reason = f"{enemy} {space}, and a noncombat move keeps to friendly spaces."
        return Problem("not-friendly", reason, "Go another way, or attack it under Combat:.", "SE-15.1")
    return None


def _must_stop(position: Position, unit: Unit, space: str) -> Problem | None:
    fix = f"Stop in {space}, or go another way."
    if position.is_friendly(space):
        return None
    if position.is_neutral(space):
        return Problem("must-stop", f"Land units stop in a neutral, and {space} is one.", fix, "SE-5.8")
    if space in position.book.sea:
        return Problem("must-stop", f"Enemy ships block the way in {space}.", fix, "SE-6.1")
    if position.defenders(space):
        return Problem("must-stop", f"Enemy units block the way in {space}.", fix, "SE-5.3")
    if not position.stats(unit).blitzes:
        reason = f"{space} is the enemy's, and {position.book.plural(unit.kind)} cannot blitz through it."
        return Problem("must-stop", reason, fix, "SE-5.4")
    return None
