"""A fighter may end its move at sea where a carrier that was bought this turn will be placed (ED-7.2)."""

from collections import Counter
from collections.abc import Iterator

from pbem.games.axis_allies.economy.placement import PLACE, PLACE_IN, limit, usable_complexes
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.carriers import (
    DECKS_TO_COME,
    NewDeck,
    is_waiting,
    own_aircraft,
    room_for,
)

rule = Rule(
    "carrier-builds",
    "A fighter may end its move in a zone where a new carrier is then placed under it",
    conflicts=frozenset({"fighters-on-new-carriers"}),
    amends={"SE-7.7": "ED-7.2"},
)


@rule.on(DECKS_TO_COME)
def bought_carriers(position: Position) -> Iterator[NewDeck]:
    """Yields first the carriers that fighters wait for, each tied to its zone, and then the others."""
    bought = Counter({kind: n for kind, n in position.turn.bought.items() if position.kind(kind).deck})
    if not bought:
        return
    waiting = [unit for unit in own_aircraft(position) if is_waiting(position, unit)]
    room, named = _room_to_build(position, bought.total()), list(position.turn.destined)
    for number, kind in enumerate(list(bought.elements()), 1):
        zones = {zone for site in +room for zone in _launched_from(position, kind, site)}
        wanted = [zone for each, zone in named if each == kind]
        if len(wanted) >= bought[kind]:
            zones &= set(wanted)
        if not zones:
            continue
        zone = next((unit.space for unit in waiting if unit.space in zones), "")
        carrier = Unit(-number, kind, position.power, zone or min(zones), new=True)
        riders: list[Unit] = []
        for unit in waiting:
            if unit.space == zone and room_for(position, carrier, unit, riders):
                riders.append(unit)
        waiting = [unit for unit in waiting if unit not in riders]
        yield NewDeck(carrier, frozenset([zone] if zone else zones), tuple(riders))
        bought[kind] -= 1
        if (kind, carrier.space) in named:
            named.remove((kind, carrier.space))
        # A carrier with no zone yet might be built anywhere, so it takes room everywhere.
        sites = [site for site in +room if not zone or zone in position.book.borders[site]]
        room.subtract([max(sites, key=room.__getitem__)] if zone else sites)


def _room_to_build(position: Position, wanted: int) -> Counter[str]:
    """Counts how many more units each complex can place this turn."""
    room: Counter[str] = Counter()
    for site, factory in usable_complexes(position).items():
        most = limit(position, factory)
        room[site] = wanted if most is None else most - position.turn.placed.get(site, 0)
    return room


def _launched_from(position: Position, kind: str, site: str) -> list[str]:
    book = position.book
    if book.veto(PLACE, position, kind, site):
        return []
    return [zone for zone in book.seas_beside(site) if not book.veto(PLACE_IN, position, kind, zone)]
