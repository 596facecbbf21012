"""The judge plays AETO's additional rules through this class."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from pbem.games import counted
from pbem.games.aeto import seasons, view
from pbem.games.aeto.books import asks_for_books, books
from pbem.games.aeto.calendar import asks_for_calendar, calendar
from pbem.games.aeto.edits import EDITS
from pbem.games.aeto.guessing import OrderFinder
from pbem.games.aeto.lists import as_orders
from pbem.games.aeto.orders import ORDERS
from pbem.games.aeto.play import AetoPlay
from pbem.games.aeto.scenario import AetoScenario, not_a_date
from pbem.games.aeto.state import AetoState
from pbem.games.aeto.talk import (
    bears_on_orders,
    is_country,
    is_item,
    with_values_asked_for,
    without_doubtful_talk,
)
from pbem.games.aeto.whole_mail import completed
from pbem.games.protocol import BadSetup, Bot, Data, Event, Game, Order, Outcome, Reading
from pbem.games.tabletop.game import FormGame
from pbem.games.tabletop.lenient import Rewrite
from pbem.games.tabletop.odds import asked_about
from pbem.games.tabletop.scenario import START, started
from pbem.record.dice.source import Dice, NoDice
from pbem.scenario_files.schema import Part
from pbem.text.problems import Guess, Line, ProblemKind, Refused

NEVER_ASK = "never-ask"


class _AetoCase(Part):
    date: str = ""
    eps: dict[str, int] = {}
    rulings: list[str] = []


class AetoGame(FormGame[AetoScenario, AetoState, AetoPlay]):
    kind = "aeto"
    version = 2
    scenario_type = AetoScenario
    state_type = AetoState
    play_type = AetoPlay
    orders = ORDERS
    edits = EDITS
    summary_of = staticmethod(view.summary)
    view_of = staticmethod(view.view)
    open_decisions = staticmethod(view.open_decisions)
    proceed = staticmethod(seasons.advance)

    def __init__(self, scenario: Data, chosen: Mapping[str, str], seats: Sequence[str]) -> None:
        others = {name: value for name, value in chosen.items() if name != NEVER_ASK}
        asks_defender = chosen.get(NEVER_ASK, "off") == "off"
        super().__init__(started(scenario, others) | {"asks_defender": asks_defender})
        self.seats = tuple(self.scenario.seats)

    def _begin(self, date: str, dice: Dice) -> Outcome[AetoState]:
        month = self.scenario.month_of(date)
        if month is None:
            raise BadSetup(f'{not_a_date(date)} Write it like "March 1943".')
        play = self.play(AetoState(month=month), dice)
        seasons.set_up(play)
        return Outcome(play.state, tuple(play.events))

    def setup(self, dice: Dice) -> Outcome[AetoState]:
        return self._begin(self.scenario.start, dice)

    def rewrite(
        self, lines: Sequence[str], reading: Reading, state: AetoState, seats: Sequence[str]
    ) -> Rewrite:
        """Puts each list or table that could not be read as it stands as orders."""
        faulty = (each.line for each in reading.problems if each.line)
        unread = {line.number for line in (*reading.chat, *faulty)}
        finder = OrderFinder(self.look(state), seats)
        found = (
            as_orders(lines, partial(is_item, finder=finder), partial(is_country, finder=finder))
            if unread
            else ()
        )
        lists = [changes for changes in found if unread & set(changes)]
        headings = (Line(min(changes), lines[min(changes) - 1]) for changes in lists)
        guesses = [Guess(line, "I read this with the lines around it.") for line in headings]
        return {number: text for changes in lists for number, text in changes.items()}, guesses

    def read(self, text: str, state: AetoState, seats: Sequence[str]) -> Reading:
        reading = super().read(text, state, seats)
        if not reading.problems:
            return reading
        return counted.reading(lambda: with_values_asked_for(reading, OrderFinder(self.look(state), seats)))

    def read_as_written(self, text: str, state: AetoState, seats: Sequence[str]) -> Reading:
        lines = [Line(number, typed) for number, typed in enumerate(text.splitlines(), 1)]
        of_calendar = [line for line in lines if asks_for_calendar(line.text)]
        of_books = [line for line in lines if asks_for_books(line.text)]
        questions = [*of_calendar, *of_books]
        if questions:
            text = "\n".join("" if line in questions else line.text for line in lines)
        reading = super().read_as_written(text, state, seats)
        play = self.play(state, NoDice())
        if new := [order for order in reading.orders if order.text.startswith("New ")]:
            # Other lines may name the new types and nations, so the mail is read again with them known.
            for order in new:
                with suppress(Refused):
                    ORDERS.read(order.text, play, [order.seat]).carry_out(play, order.seat)
            reading = super().read_as_written(text, play.state, seats)
        asked = (*reading.questions, *of_calendar[:1], *of_books[:1])
        reading = replace(completed(reading, play, seats), questions=asked)
        return without_doubtful_talk(reading, OrderFinder(play, seats))

    def names_something(self, text: str) -> bool:
        return super().names_something(text) or bears_on_orders(text, self.scenario.vocabulary)

    def rewordings(self, text: str, state: AetoState, seats: Sequence[str]) -> Iterator[tuple[str, str]]:
        found = OrderFinder(self.look(state), seats).guess(text)
        if found and found.orders:
            yield "; ".join(found.orders), found.note
        elif found and found.is_talk and self._is_unreadable(text, state, seats):
            yield "", "I could not read this, and passed over it."

    def _is_unreadable(self, text: str, state: AetoState, seats: Sequence[str]) -> bool:
        reading = self.read_as_written(text, state, seats)
        return not reading.orders and {each.fault for each in reading.problems} == {ProblemKind.UNREADABLE}

    def answer(self, state: AetoState, question: str, seats: Sequence[str], held: Sequence[Order]) -> Event:
        if asks_for_calendar(question):
            return Event("calendar", {"seasons": calendar(self.look(state))})
        if asks_for_books(question):
            return Event("books", {"nations": books(self.look(state), seats or self.seats)})
        try:
            return super().answer(state, question, seats, held)
        except Refused as refusal:
            if refusal.problems[0].fault is not ProblemKind.UNREADABLE:
                raise
            with counted.within_budget():
                found = OrderFinder(self.look(state), seats or self.seats).guess(asked_about(question) or "")
            if not (found and found.orders):
                raise
            return super().answer(state, f"Odds: {found.orders[0]}", seats, held)

    def between_turns(self, state: AetoState) -> bool:
        return not (state.raid or state.attack) and set(state.done) <= set(state.resting)

    def side(self, seat: str) -> str:
        return self.scenario.seats[seat]

    def seat_called(self, name: str) -> str:
        meant = self.scenario.vocabulary.names["nation"].meanings(name)
        return next((nation for nation in meant if nation in self.seats), "")

    def faults(self, state: AetoState) -> Sequence[str]:
        return [
            f"{nation} is with the {accounts.side}, but {accounts.seat} plays it"
            for nation, accounts in state.nations.items()
            if accounts.side not in ("", self.side(accounts.seat))
        ]

    def sample(self, state: AetoState, seat: str) -> str:
        return f"Collect 40 EPs for {seat}\nroll 2d6 for the weather\nEnd month"

    def arrange(self, case: Data, dice: Dice) -> AetoState:
        wanted = _AetoCase.model_validate(case)
        eps = [f"Set the EPs of {nation} to {amount}" for nation, amount in wanted.eps.items()]
        state = self._begin(wanted.date or self.scenario.start, dice).state
        return self.after_rulings(state, [*eps, *wanted.rulings])


options = START | {NEVER_ASK: "An attack is rolled at once, on the attacker's word for the defence"}
extend, check, describe = AetoScenario.extend, AetoScenario.check, AetoScenario.describe
create = AetoGame


def bot(game: Game[Any]) -> Bot | None:
    """Offers no bot, since the war itself is on the players' tables, where none can see it."""
    return None
