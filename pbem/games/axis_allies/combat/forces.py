"""Who is in a battle, besides the units that fight in it."""

from pbem.games.axis_allies.movement.declaration import landing_at
from pbem.games.axis_allies.position import Position
from pbem.games.axis_allies.units import Unit


def airborne(position: Position, space: str) -> list[Unit]:
    """Troops that are aboard their aircraft until the guns have fired."""
    return [unit for unit in position.attackers(space) if is_airborne(position, unit)]


def is_airborne(position: Position, unit: Unit) -> bool:
    return unit.aboard is not None and unit.space in position.book.land


def arriving(position: Position, space: str) -> list[Unit]:
    """With the cargo that is still to go ashore."""
    return [
        *position.attackers(space),
        *(landing_at(position, space) if space in position.book.land else []),
    ]


def installations(position: Position, space: str) -> list[Unit]:
    """The enemy's units that can be hit, but are no defence."""
    return [
        unit
        for unit in (position.enemies(space) if space in position.book.land else ())
        if (stats := position.stats(unit)).takes_hits and not (stats.fights or stats.defence)
    ]


def opposing(position: Position, space: str) -> list[Unit]:
    """All that the attacker has still to fire at. Land units walk in on installations that nobody guards."""
    defenders, idle = position.defenders(space), installations(position, space)
    if idle and not defenders and any(position.stats(u).domain == "land" for u in arriving(position, space)):
        return []
    return [*defenders, *idle]
