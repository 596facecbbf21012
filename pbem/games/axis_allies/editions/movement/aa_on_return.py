"""In Revised a gun also fires at the aircraft that fly over it in noncombat movement (ED-9.3).

The dice are rolled as that phase closes, which a placement or End turn does.
"""

from collections.abc import Iterator
from dataclasses import replace

from pbem.games.axis_allies.editions.movement.overflight import fly_past_guns
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import CITES, Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.state import PendingAction
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement import landing
from pbem.games.axis_allies.movement.carriers import own_aircraft
from pbem.games.axis_allies.movement.routes import FLIGHT_HOME, Route, safest_flight
from pbem.games.axis_allies.turn.pending import BATTLES_OVER, PREVIEW
from pbem.games.axis_allies.turn.phases import PHASES, Phase
from pbem.games.protocol import Event
from pbem.text.problems import Problem
from pbem.text.words import listed

rule = Rule(
    "aa-on-return",
    "A gun also fires at aircraft that fly over it on their way home, or in any noncombat move",
    forgets=True,
    explains={"ED-9.3": "A gun fires at aircraft that fly over it in noncombat movement too."},
)

_ACTION = PendingAction("flights home")


@rule.on(FLIGHT_HOME)
def past_fewest_guns(route: Route, position: Position, aircraft: Unit) -> Route:
    if not any(map(position.enemy_gun, route[1:-1])):
        return route
    return safest_flight(position, aircraft, route[-1], position.moves_left(aircraft))


@rule.on(BATTLES_OVER)
def note_where_flights_ended(play: Play) -> None:
    """Notes how much of each aircraft's path the guns have had their shots at."""
    if flown := {str(unit.id): len(unit.path) for unit in own_aircraft(play) if unit.path}:
        play.state.slots[rule.name] = flown


def _guns_ahead(position: Position) -> dict[Unit, list[str]]:
    """Returns the aircraft that are still to be fired at, and the territories where."""
    flown = position.slot(rule)
    entered = {unit: unit.path[flown.get(str(unit.id), 1) :] for unit in own_aircraft(position)}
    guns = {unit: list(filter(position.enemy_gun, dict.fromkeys(way))) for unit, way in entered.items()}
    return {unit: spaces for unit, spaces in guns.items() if spaces}


@rule.on(PHASES)
def roll_as_noncombat_closes(phases: tuple[Phase, ...], position: Position) -> tuple[Phase, ...]:
    def with_fire(phase: Phase) -> Phase:
        def check(play: Play) -> Iterator[Problem]:
            yield from phase.check(play)
            _warn_of_guns(play)

        return replace(phase, check=check, check_last=_all_can_land, close=_close)

    return tuple(with_fire(phase) if phase.name == "noncombat" else phase for phase in phases)


def _warn_of_guns(play: Play) -> None:
    if not play.queue and (guns := _guns_passed(play)):
        play.warn(
            f"Your aircraft fly over guns in {guns}, which fire when you place or end the turn. "
            "Until then, Undo takes the flights back (ED-9.3)."
        )


@rule.on(PREVIEW)
def warn_in_a_dry_run(play: Play, action: PendingAction, _: bool) -> None:
    if action == _ACTION:
        play.warn(f"Guns in {_guns_passed(play)} will fire at your aircraft in noncombat movement (ED-9.3).")


def _guns_passed(position: Position) -> str:
    return listed(sorted({gun for way in _guns_ahead(position).values() for gun in way}))


def _all_can_land(play: Play) -> Iterator[Problem]:
    """Objects to aircraft that would crash, since no landing can be ordered once the guns have fired."""
    landed = play.fork()
    doomed = landing.bring_down(landed)
    if not (doomed and _guns_ahead(landed)):
        return
    yield from landing.check_rescue(landed, doomed)
    if next((form for _, form in play.queue if isinstance(form, forms.EndTurn)), None) != forms.EndTurn(True):
        reason = (
            f"{landing.describe_doomed(play, doomed)} would crash, with no landing order and no way home. "
            "Guns fire as noncombat movement closes, and no flight can be added afterwards."
        )
        fix = f"{landing.where_to_land(play, doomed[0])} Land it under Noncombat:, or write End turn anyway."
        yield Problem("would-crash", reason, fix, "ED-9.3", knock_on=True)


def _close(play: Play) -> None:
    """Fixes all the flights if any passes a gun, so that aircraft with no orders go home now."""
    landed = play.fork()
    landing.bring_down(landed)
    if _guns_ahead(landed):
        play.adopt(landed)
        play.turn.agenda = (_ACTION,)


@rule.settles(_ACTION.kind)
def fire(play: Play, _: PendingAction) -> None:
    guns = _guns_ahead(play)
    for space in dict.fromkeys(unit.space for unit in guns):
        fly_past_guns(play, space, {unit.id: ahead for unit, ahead in guns.items()})


@rule.on(CITES)
def cite(position: Position, event: Event) -> Iterator[str]:
    if event.kind == "overflight":
        yield "ED-9.3"
