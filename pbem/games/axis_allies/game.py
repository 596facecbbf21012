"""The judge plays Axis & Allies through this class."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from pbem.games import counted
from pbem.games.axis_allies import setup
from pbem.games.axis_allies.edits import edit
from pbem.games.axis_allies.model import forms, state
from pbem.games.axis_allies.model.forms import write_orders
from pbem.games.axis_allies.model.play import ParsedOrder, Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.state import State
from pbem.games.axis_allies.odds import answers
from pbem.games.axis_allies.odds.threats import threats
from pbem.games.axis_allies.parser.mail_doubts import names_something
from pbem.games.axis_allies.parser.reader import read_kept
from pbem.games.axis_allies.parser.tokens import read_tokens
from pbem.games.axis_allies.parser.turns_ahead import cut_out, with_turn_ahead
from pbem.games.axis_allies.parser.understand import understand
from pbem.games.axis_allies.setup import DEPLOY, SETUP
from pbem.games.axis_allies.turn import run
from pbem.games.axis_allies.turn.accept import take_orders
from pbem.games.axis_allies.turn.added_orders import open_pregame, skip_pregame
from pbem.games.axis_allies.turn.decisions import has_lapsed, open_decisions, question_id, turn_id
from pbem.games.axis_allies.turn.dice_orders import stakes
from pbem.games.axis_allies.turn.phases import begin_next_turn, next_power, phase_names, phase_number, skip_to
from pbem.games.axis_allies.turn.unit_search import omitted_notes
from pbem.games.axis_allies.views import case_files, summary, turns_ahead
from pbem.games.axis_allies.views.battle_rules import rules_behind
from pbem.games.axis_allies.views.examples import examples
from pbem.games.axis_allies.views.history import history
from pbem.games.axis_allies.views.preview import account
from pbem.games.axis_allies.views.recap import recap, short_recap, tales
from pbem.games.axis_allies.views.sample_turn import sample_turns
from pbem.games.axis_allies.views.wording import worded
from pbem.games.protocol import (
    BadSetup,
    Choice,
    Data,
    Decision,
    DiceOrders,
    Event,
    Forces,
    Order,
    Outcome,
    Preview,
    Reading,
    Submission,
)
from pbem.record.dice.source import Dice, DiceNeeded, NoDice
from pbem.text.problems import Problem, Refused, gathering, worth_telling


class AxisAllies:
    kind = "axis_allies"
    version = 1

    def __init__(self, book: Rulebook) -> None:
        self.book = book
        self.seats = book.powers
        self._form = partial(read_kept, book)

    def setup(self, dice: Dice, deploy: bool = True) -> Outcome[State]:
        play = Play(self.book, setup.opening_position(self.book).state, dice)
        self.book.react(SETUP, play)
        if deploy:
            self.book.react(DEPLOY, play)
        if faults := [*setup.strays(play), *setup.faults(play)]:
            raise BadSetup(f"The scenario's opening position is impossible: {'; '.join(faults)}.")
        return Outcome(play.state, tuple(play.events))

    def read(self, text: str, state: State, seats: Sequence[str]) -> Reading:
        return counted.reading(lambda: self._read(text, Position(self.book, state), seats))

    def _read(self, text: str, position: Position, seats: Sequence[str]) -> Reading:
        reading = self._understand(text, position, seats)
        for_now, ahead = cut_out(position, text, reading)
        if ahead:
            reading = self._understand(for_now, position, seats)
        for power, turn in ahead.items():
            later = self._understand(turn, turns_ahead.at_turn_of(position, power), seats)
            reading = with_turn_ahead(self.book, reading, later)
        return reading

    def _understand(self, text: str, position: Position, seats: Sequence[str]) -> Reading:
        def judge(orders: Sequence[Order]) -> Sequence[Problem]:
            return self._rehearse(position.state, self._in_time(position.state, orders))

        reading = understand(position, text, seats, judge)
        return replace(reading, problems=tuple(self.book.cited(reading.problems)))

    def next_turn(self, state: State, seat: str) -> int:
        return turns_ahead.at_turn_of(Position(self.book, state), seat).turn_number

    def begins_turn(self, state: State, seat: str) -> bool:
        is_over_or_held = state.winner or open_pregame(Position(self.book, state))
        return seat == state.turn.power and self.between_turns(state) and not is_over_or_held

    def depends_on(self, state: State, orders: Sequence[Order]) -> dict[str, str]:
        given = [ParsedOrder(order, self._form(order.text)) for order in orders]
        turns_ahead.check_whole(given)
        position = turns_ahead.at_turn_of(Position(self.book, state), orders[0].seat)
        if problems := self._problems(position.state, orders):
            raise Refused(worth_telling(problems))
        try:
            outcome = self.apply(position.state, self._in_time(position.state, orders), NoDice())
        except DiceNeeded:
            raise Refused([turns_ahead.NEEDS_DICE]) from None
        if outcome.state.turn.question:  # the defenders would be asked before the dice
            raise Refused([turns_ahead.NEEDS_DICE])
        return turns_ahead.depends_on(position, given, outcome.events)

    def _in_time(self, state: State, orders: Sequence[Order], held: Sequence[Order] = ()) -> Submission:
        pregame = open_pregame(Position(self.book, state))
        seen = {pregame.decision.id} if pregame else {turn_id(state), question_id(state)}
        return Submission(tuple(orders), tuple(held), frozenset(seen))

    def _problems(self, state: State, orders: Sequence[Order]) -> Sequence[Problem]:
        return self.foresee(state, self._in_time(state, orders))

    def names_something(self, text: str) -> bool:
        return names_something(self.book, text)

    @property
    def words(self) -> set[str]:
        book = self.book
        every = (book.space_names, book.kind_names, book.power_names, book.technology_names)
        return {"ipcs", "cash", "technology"}.union(*(names.words for names in every))

    def write(self, orders: Sequence[Order]) -> str:
        text = write_orders((order.seat, self._form(order.text)) for order in orders)
        is_one_turn_ahead = any(order.ahead for order in orders) and len({each.seat for each in orders}) == 1
        return f"As {orders[0].seat}:\n{text}" if is_one_turn_ahead else text

    def foresee(self, state: State, submission: Submission) -> Sequence[Problem]:
        return counted.problems(lambda: self._rehearse(state, submission))

    def _rehearse(self, state: State, submission: Submission) -> Sequence[Problem]:
        play, new, problems = self._begin(state, submission, NoDice(), rehearsal=True)
        return self.book.cited([*problems, *run.rehearse(play, new)])

    def preview(self, text: str, state: State, seats: Sequence[str], held: Sequence[Order]) -> Preview:
        return counted.preview(lambda: self._preview(text, state, seats, held))

    def _preview(self, text: str, state: State, seats: Sequence[str], held: Sequence[Order]) -> Preview:
        reading, supposed = self.read(text, state, seats), ""
        to_leave = reading if reading.turns_ahead and not self._problems_ahead(state, reading) else None
        moving = [order.seat for order in reading.orders if self._form(order.text).phase]
        pregame = open_pregame(Position(self.book, state))
        due = pregame and any(isinstance(self._form(order.text), pregame.orders) for order in reading.orders)
        if moving and (pregame or moving[0] != state.turn.power) and not (due or state.winner):
            state = turns_ahead.at_turn_of(Position(self.book, state), moving[0]).state
            held = [order for order in held if not self._form(order.text).phase]
            supposed = f"the next turn of {state.turn.power}, with the board as it is now"
            reading = self.read(text, state, seats)
        for_now = self._in_time(state, [order for order in reading.orders if not order.ahead], held)
        problems = list(self._rehearse(state, for_now))
        play, new, _ = self._begin(state, for_now, NoDice())
        events = tuple(account(play, new, problems))
        problems += [] if to_leave else self._problems_ahead(state, reading)
        return Preview(to_leave or reading, worth_telling([*reading.problems, *problems]), events, supposed)

    def _problems_ahead(self, state: State, reading: Reading) -> list[Problem]:
        problems: list[Problem] = []
        for turn in reading.turns_ahead.values():
            with gathering(problems):
                self.depends_on(state, turn)
        return problems

    def answer(self, state: State, question: str, seats: Sequence[str], held: Sequence[Order]) -> Event:
        with counted.within_budget():
            return answers.by_mail(self._as_known_to(state, seats, held), question, seats)

    def threats(self, state: State, place: str, seats: Sequence[str], held: Sequence[Order]) -> Data:
        return threats(self._as_known_to(state, seats, held), place, seats)

    def _as_known_to(self, state: State, seats: Sequence[str], held: Sequence[Order]) -> Play:
        play = Play(self.book, state, NoDice())
        given = (ParsedOrder(order, self._form(order.text)) for order in held if order.seat in seats)
        play.secrets = [each for each in given if isinstance(each.form, forms.Attack | forms.Defend)]
        return play

    def history(self, state: State, events: Iterable[Event]) -> Sequence[Data]:
        return list(history(Position(self.book, state), events))

    def rules_behind(self, state: State, events: Sequence[Event], space: str) -> dict[str, str]:
        return rules_behind(Position(self.book, state), events, space)

    def odds(self, attackers: Forces, defenders: Forces) -> tuple[Data, Event]:
        return answers.on_no_board(self.book, attackers, defenders)

    def apply(self, state: State, submission: Submission, dice: Dice) -> Outcome[State]:
        play, new, problems = self._begin(state, submission, dice)
        try:
            if problems:
                raise Refused(problems)
            handed_back = [
                replace(it, problems=tuple(self.book.cited(it.problems))) for it in run.run(play, new)
            ]
        except Refused as refusal:
            raise Refused(self.book.cited(refusal.problems)) from None
        held = tuple(given.order for given in (*play.secrets, *play.queue))
        used = tuple(dict.fromkeys(play.used))
        return Outcome(play.state, tuple(play.events), used, held, tuple(handed_back), play.notes)

    def _begin(
        self, state: State, submission: Submission, dice: Dice, rehearsal: bool = False
    ) -> tuple[Play, list[ParsedOrder], list[Problem]]:
        play = Play(self.book, state, dice, submission.people)
        play.rolled, play.recorded = submission.repeated, submission.notes
        play.rehearsal = rehearsal
        if has_lapsed(play):
            play.turn.question = None
        held = [ParsedOrder(order, self._form(order.text)) for order in submission.held]
        new = [ParsedOrder(order, self._form(order.text)) for order in submission.orders]
        return play, new, take_orders(play, held, new, submission.answers)

    def decisions(self, state: State) -> Sequence[Decision]:
        return open_decisions(Position(self.book, state))

    def turn_number(self, state: State) -> int:
        return Position(self.book, state).turn_number

    def omitted_notes(self, after: State) -> Sequence[Data]:
        return omitted_notes(Position(self.book, after))

    def between_turns(self, state: State) -> bool:
        return not phase_number(Position(self.book, state))

    def side(self, seat: str) -> str:
        return self.book.side[seat]

    def sides_changed(self, state: State) -> bool | None:
        """Reads it from the state, so that a rollback undoes it and turning the option off does not."""
        return state.sides_changed

    def leaders(self) -> dict[str, str]:
        powers = self.book.scenario.powers
        return {power.name: power.plays_with for power in powers if power.seat and power.plays_with}

    def seat_called(self, name: str) -> str:
        return "".join(self.book.power_names.meanings(name.removeprefix("the "))[:1])

    def spaces_called(self, name: str) -> Sequence[str]:
        terms = read_tokens(self.book, name)
        return (*terms[0].spaces, *terms[0].spare) if len(terms) == 1 else ()

    def stakes(self, state: State, orders: Sequence[Order]) -> DiceOrders:
        return stakes(Position(self.book, state), ((order.seat, self._form(order.text)) for order in orders))

    def edit(self, state: State, text: str) -> tuple[str, Outcome[State]]:
        play = Play(self.book, state, NoDice())
        line = edit(play, text)
        return line, Outcome(play.state, tuple(play.events))

    def ruled(self, state: State) -> State:
        names = phase_names(Position(self.book, state))
        # An option may have added or removed the first phase. No turn rests at research once it has begun.
        begun = state.turn.phase in names and state.turn.phase != "research"
        return replace(state, undo=None, turn=state.turn if begun else replace(state.turn, phase=names[0]))

    def reopened(self, state: State) -> State:
        position = Position(self.book, replace(state.copy(), winner=""))
        begin_next_turn(position, next_power(position, position.power))
        return position.state

    def faults(self, state: State) -> Sequence[str]:
        return setup.faults(Position(self.book, state))

    def summary(self, state: State) -> Data:
        return summary.summary(Position(self.book, state))

    def field_name(self, path: Sequence[str]) -> str:
        match path:
            case ("units", space, owner, kind):
                return self.worded(f"{owner} {kind} in {space}")
            case ("owners", space):
                return f"Owner of {space}"
            case ("tech", seat):
                return f"Technology of {seat}"
        return ""

    def arrange(self, case: Data, dice: Dice) -> State:
        position = Position(self.book, self.setup(dice, case.get("board") != "empty").state)
        case_files.arrange(position, case)
        return position.state

    def unmet(self, state: State, expect: Data) -> Sequence[str]:
        position = Position(self.book, state)
        return list(case_files.unmet(position, summary.waiting_for(position), expect))

    def view(self, state: State) -> Data:
        return summary.view(Position(self.book, state))

    def recap(self, state: State, earlier: Sequence[Event], latest: Sequence[Event]) -> Data:
        return recap(Position(self.book, state), earlier, latest)

    def short_recap(self, state: State, earlier: Sequence[Event], latest: Sequence[Event]) -> Data:
        return short_recap(Position(self.book, state), earlier, latest)

    def tell(self, event: Event) -> Sequence[Data]:
        return [tale._asdict() for tale in tales(self.book, event)]

    def sample(self, state: State, seat: str) -> str:
        start = self._next_turn(state, seat)
        mails = (write_orders((seat, form) for form in orders) for orders in sample_turns(start))
        return next(filter(partial(self._is_legal, start), mails), "")

    def examples(self, state: State, seat: str) -> Sequence[Choice]:
        start = self._next_turn(state, seat)
        return list(examples(start, partial(self._is_legal, start)))

    def _next_turn(self, state: State, seat: str) -> Position:
        """Returns the start of that seat's next turn, with the board as it stands."""
        position = Position(self.book, state.copy())
        skip_pregame(position)
        if seat != position.power or phase_number(position):
            skip_to(position, seat)
        return position

    def _is_legal(self, position: Position, mail: str) -> bool:
        reading = self.read(mail, position.state, [position.power])
        return reading.is_certain and not self._problems(position.state, reading.orders)

    def worded(self, orders: str) -> str:
        return worded(self.book, orders)

    dump = staticmethod(state.dump)
    load = staticmethod(state.load)
