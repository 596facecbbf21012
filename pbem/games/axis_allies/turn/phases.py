"""A turn is a list of phases that rules can reorder, add to and close (SE-2.1)."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pbem.games.axis_allies.combat.clauses import check_clauses
from pbem.games.axis_allies.combat.support import bring_support
from pbem.games.axis_allies.economy import buying, placement, research
from pbem.games.axis_allies.economy.victory import check_victory
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import OrderHandler, Reaction, Value
from pbem.games.axis_allies.model.state import Turn
from pbem.games.axis_allies.movement import declaration, landing, moves, transports
from pbem.games.axis_allies.movement.declaration import MOVE_FAULTS
from pbem.games.axis_allies.turn.player_totals import check_cash, check_forces
from pbem.text.problems import Problem, Refused

PHASES: "Value[tuple[Phase, ...], [Position]]" = Value()
"""Gives the phases of this turn, in order."""
SITS_OUT: Value[bool, [Position, str]] = Value()
"""Says whether a power's turn is skipped. The turn still ends, so TURN_END and victory are not skipped."""
UNPLACED: Reaction[[Play, bool]] = Reaction()
"""Runs at End turn if bought units are not placed, with whether it said "anyway". It may raise Refused."""
TURN_BEGINS: Reaction[[Position]] = Reaction()
"""Runs as a turn is set up, also for one that is only tried out, so it changes nothing but `turn`."""
TURN_END: Reaction[[Play]] = Reaction()


def _nothing(play: Play, form: forms.Checked | None = None) -> None:
    """Does nothing. A player's own figure is compared once the phase's orders are all in."""


@dataclass(frozen=True)
class Phase:
    name: str
    title: str
    orders: Mapping[type, OrderHandler[Any]] = field(default_factory=dict)  # with none it runs by itself
    start: Callable[[Play], None] = _nothing  # before a mail's orders for this phase
    check: Callable[[Play], Iterable[Problem]] = lambda play: ()  # after them, taken together
    check_last: Callable[[Play], Iterable[Problem]] = lambda play: ()  # as a later order closes it
    close: Callable[[Play], None] = _nothing  # as the turn moves on. What needs dice goes on the agenda
    one_mail: bool = False  # it closes behind the mail that uses it
    divisible: bool = False  # after the dice, its first orders can stand while later ones go back
    goes_first: Callable[[Play, Any], bool] | None = None  # orders that others in the mail may rest on
    barred: Problem | None = None  # why it is skipped this turn


def carry_out(play: Play, phase: Phase, form: forms.Form) -> None:
    (phase.orders.get(type(form)) or play.book.orders[type(form)])(play, form)


def _check_purchase(play: Play) -> Iterable[Problem]:
    buying.warn_of_excess(play)
    return check_cash(play)


def _check_combat(play: Play) -> Iterator[Problem]:
    yield from bring_support(play)
    yield from declaration.check_combat_moves(play)
    yield from check_clauses(play, play.secrets)
    yield from check_forces(play)


def _check_noncombat(play: Play) -> Iterator[Problem]:
    yield from play.book.gather(MOVE_FAULTS, play)
    yield from landing.land_on_decks(play)


def _check_aircraft(play: Play) -> Iterable[Problem]:
    """Checks on aircraft that are still in the air, since placing closes noncombat movement."""
    if play.queue and not play.turn.decks_owed:
        return ()
    doomed = landing.bring_down(play.fork())
    if doomed and not play.queue:
        play.warn(
            f"{landing.describe_doomed(play, doomed)} cannot get home, and placing has closed noncombat "
            "movement. Send Undo, then your moves with the landings, then the placement."
        )
    return landing.check_rescue(play, doomed)


def _end_turn(play: Play, order: forms.EndTurn) -> None:
    try:
        trial = play.fork()
        placing = next(phase for phase in phases(play) if phase.name == "place")
        landing.destine_carriers(trial)
        for destined in placement.destined_orders(trial):
            carry_out(trial, placing, destined)
        if not (order.anyway and play.turn.destined and _cannot_end(trial)):
            play.adopt(trial)
    except Refused:
        if not order.anyway:
            raise
    play.echo(order)
    landing.land_everything(play, order.anyway)
    if play.turn.bought:
        play.book.react(UNPLACED, play, order.anyway)


def _cannot_end(play: Play) -> bool:
    """Says whether a rule would refuse the board as it will be once the aircraft are down."""
    landed = play.fork()
    landing.land_everything(landed, True)
    return any(next(phase for phase in phases(play) if phase.name == "end").check(landed))


_MOVES: dict[type, Callable[[Play, Any], None]] = {
    forms.Move: moves.move,
    forms.Voyage: transports.voyage,
    forms.Raid: moves.raid,
    forms.Rocket: moves.rocket,
}

USUAL_PHASES = (
    Phase("research", "Research", {forms.Research: research.research}, one_mail=True),
    Phase(
        "buy",
        "Buying",
        {forms.Buy: buying.buy, forms.Cash: _nothing},
        buying.cancel_purchase,
        _check_purchase,
    ),
    Phase(
        "combat",
        "Combat movement",
        _MOVES
        | {forms.Attack: lambda play, _: play.secrets.append(play.in_hand), forms.StatedForces: _nothing},
        check=_check_combat,
        close=declaration.declare_combat,
        one_mail=True,
    ),
    Phase(
        "noncombat",
        "Noncombat movement",
        _MOVES | {forms.Land: moves.land},
        check=_check_noncombat,
        divisible=True,
    ),
    Phase(
        "place",
        "Placement",
        {forms.Place: placement.place},
        check=_check_aircraft,
        divisible=True,
        goes_first=placement.needs_no_deck,
    ),
    Phase("end", "The end of the turn", {forms.EndTurn: _end_turn}, one_mail=True),
    Phase("income", "Income", close=buying.collect_income),
)


def phases(position: Position) -> tuple[Phase, ...]:
    return position.book.value(PHASES, USUAL_PHASES, position)


def moved(turn: tuple[Phase, ...], name: str, before: str) -> tuple[Phase, ...]:
    rest = [phase for phase in turn if phase.name != name]
    at = [phase.name for phase in rest].index(before)
    return (*rest[:at], *(phase for phase in turn if phase.name == name), *rest[at:])


def phase_number(position: Position) -> int:
    return phase_names(position).index(position.turn.phase)


def phase_names(position: Position) -> list[str]:
    return [phase.name for phase in phases(position)]


def phases_ahead(position: Position) -> list[str]:
    """Returns the names of this phase and the later ones, but for any that are barred."""
    return [phase.name for phase in phases(position)[phase_number(position) :] if not phase.barred]


def with_check(
    turn: tuple[Phase, ...], name: str, check: Callable[[Play], Iterable[Problem]]
) -> tuple[Phase, ...]:
    """Returns the phases with one more check on the orders for the one named."""

    def checked(phase: Phase) -> Phase:
        return replace(phase, check=lambda play: (*phase.check(play), *check(play)))

    return tuple(checked(phase) if phase.name == name else phase for phase in turn)


def leave_phase(play: Play) -> None:
    turn, number = phases(play), phase_number(play)
    if not turn[number].barred:
        turn[number].close(play)
    if number + 1 < len(turn):
        play.turn.phase = turn[number + 1].name
    else:
        _next_turn(play)


def begin_turn(position: Position, power: str) -> None:
    position.state.turn = Turn(power, "", dict(position.state.owners))
    position.turn.phase = phases(position)[0].name
    position.turn.bought = dict(position.state.waiting.get(power, {}))
    position.book.react(TURN_BEGINS, position)


def _next_turn(play: Play) -> None:
    state = play.state
    play.book.react(TURN_END, play)
    for unit in list(state.units()):
        if unit != unit.rested():
            state.update(unit, unit.rested())
    state.marks = tuple(mark for mark in state.marks if mark.until != play.power)
    state.waivers = tuple(waiver for waiver in state.waivers if waiver.power != play.power)
    for rule in play.book.rules:
        if rule.forgets:
            state.slots.pop(rule.name, None)
    state.undo = None
    play.moved_by = {}
    play.report("turn-ended", power=play.power, round=state.round)
    check_victory(play)
    powers, due = play.book.powers, next_power(play, play.power)
    while not state.winner:
        begin_next_turn(play, powers[(powers.index(play.power) + 1) % len(powers)])
        if play.power == due:
            break
        # A skipped turn still ends, since it may be the one that ends the round.
        play.book.react(TURN_END, play)
        state.marks = tuple(mark for mark in state.marks if mark.until != play.power)
        check_victory(play)


def begin_next_turn(position: Position, power: str) -> None:
    """Begins that power's next turn, in a new round if it has had its turn in this one."""
    if position.book.powers.index(power) <= position.book.powers.index(position.power):
        position.state.round += 1
    begin_turn(position, power)


def skip_to(position: Position, power: str) -> None:
    """Makes it that power's next turn, with the board as it stands."""
    for unit in list(position.state.units()):
        position.state.update(unit, unit.rested())
    position.state.undo = None
    begin_next_turn(position, power)


def next_power(position: Position, after: str) -> str:
    """Returns the next power after that one, of those that still take turns."""
    powers = position.book.powers
    at = powers.index(after) + 1
    waiting = (*powers[at:], *powers[:at])
    playing = (power for power in waiting if not position.book.value(SITS_OUT, False, position, power))
    return next(playing, waiting[0])
