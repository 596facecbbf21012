"""The bot finds what each enemy could bring against each space."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from pbem.games.axis_allies.bot.distances import steps_to, surface_routes
from pbem.games.axis_allies.combat.forces import arriving
from pbem.games.axis_allies.model.loads import fullest_load, kinds_of
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.carriers import own_aircraft
from pbem.games.axis_allies.movement.routes import in_range
from pbem.games.axis_allies.odds.reach import Reach, at_next_attack
from pbem.record.dice.source import NoDice

Threats = dict[str, dict[str, list[Unit]]]  # by the space threatened, then by power


def find_threats(position: Position) -> Threats:
    """Goes by range alone for most spaces, since to try every attack under the rules would take seconds."""
    position = Position(position.book, position.state.copy())
    # Our aircraft may fly off, and leave the way open to a blitz.
    position.state.remove(unit for unit in own_aircraft(position) if unit.space in position.book.land)
    threats: Threats = {}
    for power in position.book.enemies_of(position.power):
        stacks: dict[tuple[str, str], list[Unit]] = defaultdict(list)
        for unit in position.state.of(power):
            if position.stats(unit).fights and not position.is_cargo(unit):
                stacks[unit.space, unit.kind].append(unit.rested())
        for space, units in (*_attacks(position, power, stacks), *_landings(position, stacks)):
            threats.setdefault(space, {}).setdefault(power, []).extend(units)
    _check_complexes(position, threats)
    return threats


def _check_complexes(position: Position, threats: Threats) -> None:
    """Where troops threaten one of our complexes, takes the attack that `Threats` would show a player."""
    play = Play(position.book, position.state, NoDice())
    reach = cache(lambda power: Reach(at_next_attack(play, power)))
    for site in (unit.space for unit in position.all_mine() if position.stats(unit).produces):
        for power, units in threats.get(site, {}).items():
            if position.has("land", units):
                attackers = {unit.id for unit in arriving(reach(power).attack(site), site)}
                units[:] = [unit for unit in position.state.of(power) if unit.id in attackers]


def _attacks(
    position: Position, power: str, stacks: dict[tuple[str, str], list[Unit]]
) -> Iterator[tuple[str, list[Unit]]]:
    fields = [name for name in position.book.land if position.holds(power, name)]
    decks = [space for (space, kind) in stacks if position.kind(kind, power).deck]
    meeting_places = [zone for deck in decks for zone in (deck, *position.book.seas_beside(deck))]
    to_field, to_any = steps_to(position, fields), steps_to(position, [*fields, *meeting_places])
    for stack in stacks.values():
        stats = position.stats(stack[0])
        if stats.domain == "air":
            way_home = to_any if stats.lands_on_deck else to_field
            for space, distance in in_range(position, stack[0]).items():
                least = int(space in position.book.land)
                if distance + max(way_home.get(space, stats.move), least) <= stats.move:
                    yield space, stack
        elif stats.attack:
            yield from ((end, stack) for end in surface_routes(position, stack[0], fighting=True))


def _landings(
    position: Position, stacks: dict[tuple[str, str], list[Unit]]
) -> Iterator[tuple[str, list[Unit]]]:
    """Yields each coast with the troops that are aboard, or could be picked up on the way there."""
    book = position.book
    ships: dict[str, dict[Unit, None]] = defaultdict(dict)
    ports: dict[str, dict[str, None]] = defaultdict(dict)
    for stack in stacks.values():
        if position.stats(stack[0]).carries:
            for zone, route in surface_routes(position, stack[0], fighting=True).items():
                calls = route if len(route) > 1 else (zone, *book.seas_beside(zone))
                passed = dict.fromkeys(port for call in calls for port in book.land_beside(call))
                for coast in book.land_beside(zone):
                    ships[coast] |= dict.fromkeys(stack)
                    ports[coast] |= passed
    for coast, fleet in ships.items():
        # Troops next door are counted already, since they can march there.
        far = [port for port in ports[coast] if port != coast and port not in book.borders[coast]]
        kinds = position.stats(next(iter(fleet))).carries
        waiting = [unit for port in far for kind in kinds for unit in stacks.get((port, kind), ())]
        if troops := _loaded(position, list(fleet), waiting):
            yield coast, troops


def _loaded(position: Position, ships: list[Unit], waiting: list[Unit]) -> list[Unit]:
    troops, left = [], kinds_of(waiting)
    for ship in ships:
        aboard = position.state.passengers(ship)
        troops += [unit for unit in aboard if unit.owner == ship.owner and position.stats(unit).fights]
        if left:
            left -= fullest_load(position.stats(ship), left, aboard)
    for kind, count in (kinds_of(waiting) - left).items():
        troops += [unit for unit in waiting if unit.kind == kind][:count]
    return troops
