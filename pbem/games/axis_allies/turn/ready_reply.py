"""The judge suggests orders that finish a turn, and that lose no unit which could be saved."""

from collections import Counter
from itertools import islice
from typing import NamedTuple

from pbem.games.axis_allies.economy import placement
from pbem.games.axis_allies.economy.buying import BUY
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import ParsedOrder, Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement import landing
from pbem.games.axis_allies.movement.carriers import is_airfield, is_waiting, own_aircraft
from pbem.games.axis_allies.movement.routes import safest_flight
from pbem.games.axis_allies.turn import ready_placement
from pbem.games.axis_allies.turn.phases import phases_ahead
from pbem.games.axis_allies.turn.unit_search import best_attempt
from pbem.record.dice.source import NoDice

_MOST_TRIED = 12  # moves that might make room for a new unit


class Finish(NamedTuple):
    moves: list[forms.Form]  # after an Undo, if placing has closed the moves
    placements: list[forms.Place]
    crashing: list[Unit]
    unplaced: dict[str, int]


def finish(position: Position) -> Finish:
    """Plans the rest of the turn. It takes orders back only if that saves aircraft."""
    plan = _finish(Play(position.book, position.state, NoDice()))
    if plan.crashing and position.state.undo:
        afresh = _finish(Play(position.book, position.state.undo, NoDice()))
        if len(afresh.crashing) < len(plan.crashing):
            return afresh._replace(moves=[forms.Undo(), *afresh.moves])
    return plan


def purchase(position: Position) -> forms.Buy | None:
    """Returns as many of the cheapest unit as the power can pay for and place in one territory."""
    book, power = position.book, position.power
    kind = min(book.kinds, key=lambda kind: position.kind(kind).cost)
    site = ready_placement.site_for(position, kind)
    factories = placement.usable_complexes(position)
    if site not in factories:
        return None
    most = position.state.cash[power] // max(position.kind(kind).cost, 1)
    room = placement.limit(position, factories[site])
    if room is not None:
        room -= sum(position.turn.bought.values())  # for the units that have waited since an earlier turn
    for count in range(most if room is None else min(most, room), 0, -1):
        if not book.veto(BUY, position, kind, count):
            return forms.Buy((forms.Group(kind, count),), site)
    return None


def rescue(position: Position) -> list[forms.Form]:
    """Returns the orders for carriers that must come for their fighters before the turn goes on."""
    if not position.turn.decks_owed:
        return []
    play = Play(position.book, position.state, NoDice())
    return [*landing.rescue(position)] if any(landing.check_rescue(play, landing.bring_down(play))) else []


class _Moved(NamedTuple):
    orders: list[forms.Form]
    play: Play  # after them


def _finish(play: Play) -> Finish:
    if "noncombat" not in phases_ahead(play):
        return _after_placing(_Moved([], play))
    moved = _Moved([], play)
    for propose in (rescue, _to_airfields, _to_decks):
        if more := propose(moved.play):
            moved = _try(play, [*moved.orders, *more]) or moved
    return _with_room_made(play, moved)


def _try(start: Play, orders: list[forms.Form]) -> _Moved | None:
    """Returns the play after those noncombat moves, or None unless the rules accept them together."""
    trial = start.fork()
    trial.queue = [ParsedOrder.made_up(start.power, form) for form in orders]
    attempt = best_attempt(trial)
    return None if attempt.problems else _Moved(orders, attempt.play)


def _after_placing(moved: _Moved) -> Finish:
    placing = moved.play.fork()
    landing.destine_carriers(placing)
    placements = ready_placement.place_all(placing)
    return Finish(moved.orders, placements, landing.bring_down(moved.play.fork()), placing.turn.bought)


def _with_room_made(start: Play, moved: _Moved) -> Finish:
    """Adds each move that lets more of the purchase be placed, and costs no aircraft."""
    best = _after_placing(moved)
    for order in islice(ready_placement.moves_for_room(moved.play, list(best.unplaced)), _MOST_TRIED):
        if further := _try(start, [*best.moves, order]):
            plan = _after_placing(further)
            places_more = sum(plan.unplaced.values()) < sum(best.unplaced.values())
            if places_more and len(plan.crashing) <= len(best.crashing):
                best = plan
        if not best.unplaced:
            break
    return best


def _airborne(play: Play) -> list[Unit]:
    flying = [unit for unit in own_aircraft(play) if unit.aboard is None and not is_waiting(play, unit)]
    return [unit for unit in flying if not is_airfield(play, unit.space)]


def _to_airfields(play: Play) -> list[forms.Form]:
    flights = Counter((unit.kind, unit.space, _best_airfield(play, unit)) for unit in _airborne(play))
    return [
        forms.Move("noncombat", (forms.Group(kind, count),), space, field)
        for (kind, space, field), count in flights.items()
        if field
    ]


def _best_airfield(play: Play, aircraft: Unit) -> str:
    """Returns the airfield past fewest guns: where it started if that will do, or else the nearest."""

    def drawbacks(field: str) -> tuple[int, bool]:
        route = safest_flight(play, aircraft, field, play.moves_left(aircraft))
        return sum(play.fires_overhead(step) for step in route[1:]), field != aircraft.start

    fields = landing.airfields(play, aircraft)
    if aircraft.start in fields and not any(drawbacks(aircraft.start)):
        return aircraft.start
    return min(fields, key=drawbacks, default="")


def _to_decks(play: Play) -> list[forms.Form]:
    would_crash = landing.bring_down(play.fork())
    return [*landing.onto_decks(play, _airborne(play))] if would_crash else []
