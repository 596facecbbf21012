"""The judge plays sub warfare in World in Flames through this class."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, Literal

from pbem.games import counted
from pbem.games.protocol import BadSetup, Bot, Data, Game, Order, Outcome, Reading
from pbem.games.tabletop.forms import Cancel, RollDice
from pbem.games.tabletop.game import FormGame
from pbem.games.tabletop.language import Language
from pbem.games.tabletop.lenient import Rewrite
from pbem.games.tabletop.scenario import START, started
from pbem.games.wif import decisions, impulses, interception, view
from pbem.games.wif.bot import write_mail
from pbem.games.wif.edits import EDITS
from pbem.games.wif.guessing.answers import with_guessed_answer
from pbem.games.wif.guessing.cues import NO_SLIPS
from pbem.games.wif.guessing.mail import MailGuesser
from pbem.games.wif.guessing.talk import unless_withdrawn
from pbem.games.wif.losses import LoseUnits
from pbem.games.wif.moving import MoveForce
from pbem.games.wif.names import Spot, spot_written
from pbem.games.wif.naval_combat import CombatOver, IncludeSections, StartNavalCombat
from pbem.games.wif.order_line import OrderLine
from pbem.games.wif.orders import ImpulseOrder
from pbem.games.wif.parsing import WifLine
from pbem.games.wif.play import WifPlay, named
from pbem.games.wif.scenario import WifScenario, turn_of
from pbem.games.wif.searches import Weather
from pbem.games.wif.seats import seat_for, seats_from, seats_of
from pbem.games.wif.state import WifState
from pbem.games.wif.sub_attack import CommitSubs, SubAttack
from pbem.games.wif.sub_combat import ChooseCombat
from pbem.games.wif.tasks import CarryCargo, Flip, Rebase, Task
from pbem.record.dice.source import Dice, NoDice
from pbem.scenario_files.schema import Part
from pbem.text.problems import Problem, Refused

ORDERS = Language[WifPlay](
    OrderLine,
    (
        *(
            MoveForce,
            SubAttack,
            impulses.EndImpulse,
            impulses.Pass,
            impulses.EndWholeTurn,
            impulses.ChooseAction,
        ),
        *(interception.Intercept, interception.NoInterception, ChooseCombat, LoseUnits, CommitSubs),
        *(interception.StopInArea, interception.FightThrough, CombatOver, interception.SailOn),
        *(StartNavalCombat, IncludeSections, CarryCargo, Task, Rebase, Flip, Weather),
        *(decisions.UsualAnswer, decisions.AskMe, RollDice, Cancel),
    ),
    tried_first=(interception.SailOn, CombatOver, Task, CarryCargo),
)


class _WifCase(Part):
    date: str = ""
    turn: str = ""
    board: Literal["start", "empty"] = "start"
    units: dict[str, str] = {}
    rulings: list[str] = []


class WifGame(FormGame[WifScenario, WifState, WifPlay]):
    kind = "wif"
    version = 2
    scenario_type = WifScenario
    state_type = WifState
    play_type = WifPlay
    orders = ORDERS
    edits = EDITS
    summary_of = staticmethod(view.summary)
    view_of = staticmethod(view.view)
    open_decisions = staticmethod(decisions.open_decisions)
    proceed = staticmethod(decisions.proceed)

    def __init__(self, scenario: Data, chosen: Mapping[str, str], seats: Sequence[str]) -> None:
        super().__init__(started(scenario, chosen))
        self.seats = seats_from(self.scenario, seats)

    def setup(self, dice: Dice) -> Outcome[WifState]:
        seats = [] if self.seats == tuple(self.scenario.sides) else list(self.seats)
        play = self.play(WifState(turn=turn_of(self.scenario.start) or 0, seats=seats), dice)
        impulses.set_up(play)
        return Outcome(play.state)

    @property
    def words(self) -> set[str]:
        return super().words.union(NO_SLIPS)

    def rewrite(
        self, lines: Sequence[str], reading: Reading, state: WifState, seats: Sequence[str]
    ) -> Rewrite:
        play = self.play(state, NoDice())
        if not seats or (play.asked and play.asked[1] in seats and not reading.orders):
            return {}, []
        return MailGuesser(self.orders, play, seats).rewrite(lines, reading)

    def read(self, text: str, state: WifState, seats: Sequence[str]) -> Reading:
        reading, play = super().read(text, state, seats), self.look(state)
        return counted.reading(
            lambda: unless_withdrawn(with_guessed_answer(reading, play, seats), text, play)
        )

    def read_as_written(self, text: str, state: WifState, seats: Sequence[str]) -> Reading:
        reading = super().read_as_written(text, state, seats)
        too_late = dict(self._after_the_end(state, reading.orders))
        orders = tuple(order for order in reading.orders if order not in too_late)
        return replace(reading, orders=orders, problems=(*reading.problems, *too_late.values()))

    def _after_the_end(self, state: WifState, orders: Sequence[Order]) -> Iterator[tuple[Order, Problem]]:
        """Refuses orders below an impulse's end. A side can have two impulses in a row as a turn ends."""
        for _, run in groupby(orders, key=lambda order: self.side(order.seat)):
            endings: dict[str, str] = {}
            for order in run:
                seat, last = order.seat, endings.get(order.seat)
                if last and isinstance(self.orders.read(order.text, self.look(state), [seat]), ImpulseOrder):
                    reason = f'Your impulse ends at "{last}", which is above this.'
                    fix = "Write one of End impulse, End turn and Pass, and put it last."
                    rule = "SSW-2" if last == impulses.Pass.example else "P-1"
                    yield order, Problem("after-the-end", reason, fix, rule, line=order.line)
                elif order.text in impulses.ENDINGS:
                    endings[seat] = order.text

    def suppose(self, play: WifPlay, seats: Sequence[str]) -> str:
        if not seats or play.asked or set(seats) & set(play.to_move):
            return ""
        impulses.give_impulse(play, play.side_of(seats[0]))
        return "if your impulse began now"

    def edit(self, state: WifState, text: str) -> tuple[str, Outcome[WifState]]:
        line, outcome = super().edit(state, text)
        # A ruling can settle only a question whose answer rolls nothing.
        play = self.look(outcome.state)
        decisions.proceed(play)
        return line, Outcome(play.state, (*outcome.events, *play.events))

    def between_turns(self, state: WifState) -> bool:
        return not (self.look(state).has_acted or state.ended)

    def side(self, seat: str) -> str:
        return self.scenario.side_called(seat) or seat

    def seat_called(self, name: str) -> str:
        meant = self.scenario.vocabulary.names["side"].meanings(name)
        if not meant:
            return ""
        is_side = meant[0] in self.scenario.sides and meant[0] not in self.seats
        if is_side and len(seats_of(self.scenario, self.seats, meant[0])) > 1:
            return ""
        return seat_for(self.scenario, self.seats, meant[0])

    def spaces_called(self, name: str) -> Sequence[str]:
        return self.scenario.vocabulary.names["place"].meanings(name)

    def reopened(self, state: WifState) -> WifState:
        play = self.play(state, NoDice())
        play.state.over = False
        play.state.winner = ""
        play.state.endless = True
        impulses.begin_turn(play)
        return play.state

    def faults(self, state: WifState) -> Sequence[str]:
        play = self.look(state)
        moving = state.voyage.pieces if state.voyage else []
        found = []
        for piece in state.pieces:
            why = play.scenario.why_misplaced(piece.counter, piece.spot)
            at_sea = piece.place in play.scenario.areas
            if why and piece.id not in moving and piece.aboard not in moving:
                found.append(f"{piece.counter} is in {piece.spot}, but {why}")
            elif play.kind(piece) == "carrier plane" and at_sea and not piece.aboard:
                found.append(f"{piece.counter} is in {piece.spot} with no carrier")
        return list(dict.fromkeys(found))

    def field_name(self, path: Sequence[str]) -> str:
        match path:
            case ("units", spot, side, counter):
                return f"{side} {counter} in {spot}"
        return ""

    def sample(self, state: WifState, seat: str) -> str:
        play = self.play(state, NoDice())
        self.suppose(play, [seat])
        return write_mail(play, seat) if seat in play.awaited else ""

    def arrange(self, case: Data, dice: Dice) -> WifState:
        wanted = _WifCase.model_validate(case)
        state = self.setup(dice).state
        units = {spot_written(spot): text for spot, text in wanted.units.items()}
        state.pieces = [each for each in state.pieces if wanted.board != "empty" and each.spot not in units]
        lines = [f"Set the date to {wanted.date}"] if "date" in case else []
        lines += [f"Give the impulse to {wanted.turn}"] if "turn" in case else []
        # Rulings with a colon define areas, ports, counters and tables, so they come before the units.
        lines += [line for line in wanted.rulings if ":" in line]
        lines += [f"Add {text} to {spot}" for spot, text in units.items() if text]
        lines += [line for line in wanted.rulings if ":" not in line]
        return self.after_rulings(state, lines)

    def unmet(self, state: WifState, expect: Data) -> Sequence[str]:
        """Compares units as an order would write them. A spot that is mentioned must hold just those."""
        unmet = []
        pieces = {"units": state.pieces, "face_down": [each for each in state.pieces if each.face_down]}
        for key in pieces:
            for written, text in expect.get(key, {}).items():
                spot = spot_written(written)
                there = [each for each in pieces[key] if each.spot == spot]
                if sorted(each.counter for each in there) != _expected(self.look(state), key, spot, text):
                    found = named(there) or "none"
                    unmet.append(f"{key} in {spot}: expected {text or 'none'}, found {found}")
        rest = {key: value for key, value in expect.items() if key not in pieces}
        return [*unmet, *super().unmet(state, rest)]


def _expected(play: WifPlay, key: str, spot: Spot, text: str) -> list[str]:
    """Returns the counter of each unit that a case expects in the spot, sorted. Raises BadSetup."""
    try:
        line = WifLine(text, play)
        groups = line.take_groups()
        line.finish("2 CP, 1 Destroyer")
    except Refused as refusal:
        raise BadSetup(f"{key}: {refusal}") from None
    if spot.place not in play.scenario.areas | play.scenario.ports:
        raise BadSetup(f"{key}: there is no {spot}.")
    return sorted(group.name for group in groups for _ in range(group.count or 1))


options = START
extend, check, describe = WifScenario.extend, WifScenario.check, WifScenario.describe
create = WifGame


def bot(game: Game[Any]) -> Bot | None:
    assert isinstance(game, WifGame)
    return lambda state, seat, lot=None: write_mail(game.play(state, NoDice()), seat)
