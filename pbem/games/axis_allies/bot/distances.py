"""The bot works out where units can get to, and how strongly a distant prize attracts them."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from heapq import heappop, heappush

from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.routes import Route, spread


def surface_routes(position: Position, unit: Unit, fighting: bool) -> dict[str, Route]:
    """Returns a land unit's or ship's routes by where they end. Staying put is one of them."""
    book, owners = position.book, position.state.owners
    afloat = unit.space in book.sea

    def blocked(space: str) -> bool:
        enemies = filter(position.defends, position.enemies(space, of=unit.owner))
        if any(not afloat or _blocks(position, enemy) for enemy in enemies):
            return True
        may_cross = fighting and position.stats(unit).blitzes
        return not (afloat or may_cross or book.allied(owners[space], unit.owner))

    def may_step(origin: str, step: str) -> bool:
        if (step in book.sea) != afloat or position.is_neutral(step):
            return False
        if afloat and position.closed_canal(unit.owner, origin, step):
            return False
        return (origin == unit.space or not blocked(origin)) if fighting else not blocked(step)

    return {route[-1]: route for _, route in spread(position, unit, position.moves_left(unit), may_step)}


def _blocks(position: Position, unit: Unit) -> bool:
    stats = position.stats(unit)
    return stats.domain == "sea" and stats.blocks and not unit.submerged


def attraction(
    position: Position, prizes: Mapping[str, float], fading: float, may_step: Callable[[str, str], bool]
) -> dict[str, float]:
    """Gives each space the worth of its best prize, which fades with each step on the way there."""
    pull: dict[str, float] = {}
    frontier = sorted((-worth, space) for space, worth in prizes.items())
    while frontier:
        worth, space = heappop(frontier)
        if space not in pull:
            pull[space] = -worth
            for step in position.book.borders[space]:
                if step not in pull and may_step(space, step):
                    heappush(frontier, (worth * fading, step))
    return pull


def by_land(position: Position, prizes: Mapping[str, float], fading: float) -> dict[str, float]:
    return attraction(position, prizes, fading, lambda _, step: position.in_the_war(step))


def by_sea(position: Position, prizes: Mapping[str, float], fading: float) -> dict[str, float]:
    """Gives each sea zone the attraction of the coasts of the prizes, which are territories."""
    zones: dict[str, float] = {}
    for territory, worth in prizes.items():
        for zone in position.book.seas_beside(territory):
            zones[zone] = max(worth, zones.get(zone, 0))

    def navigable(origin: str, step: str) -> bool:
        return step in position.book.sea and not position.closed_canal(position.power, origin, step)

    return attraction(position, zones, fading, navigable)


def steps_to(position: Position, places: Iterable[str]) -> dict[str, int]:
    """Gives the length of the flight from each space to the nearest of the places."""
    steps = dict.fromkeys(places, 0)
    frontier = deque(steps)
    while frontier:
        space = frontier.popleft()
        for step in position.book.borders[space]:
            if step not in steps and not position.is_neutral(step):
                steps[step] = steps[space] + 1
                frontier.append(step)
    return steps


def land_masses(position: Position, territories: Iterable[str]) -> list[tuple[str, ...]]:
    """Returns the groups of territories that are joined overland to any of those given."""
    masses: list[tuple[str, ...]] = []
    for territory in territories:
        if not any(territory in mass for mass in masses):
            masses.append(tuple(by_land(position, {territory: 1}, 1)))
    return masses


def marches(position: Position, territory: str, most: int) -> dict[str, int]:
    """Gives the number of steps overland to each territory that is no further off than `most`."""
    steps = {territory: 0}
    for count in range(most):
        edge = [name for name in steps if steps[name] == count]
        for name in (name for origin in edge for name in position.book.land_beside(origin)):
            if position.in_the_war(name):
                steps.setdefault(name, count + 1)
    return steps
