"""The open table behind the judge's protocol."""

from collections.abc import Sequence
from dataclasses import dataclass

from pbem.dice.source import Dice, Purpose
from pbem.games.open_table.orders import EXAMPLE, SEALED, read_orders, read_roll, sealed_words
from pbem.games.protocol import (
    BadSetup,
    Choice,
    Data,
    Decision,
    Event,
    Forces,
    Order,
    Outcome,
    Preview,
    Reading,
    Stakes,
    Submission,
)
from pbem.games.reading.names import Names
from pbem.games.reading.problems import Problem, Refused, late, unreadable
from pbem.games.reading.words import listed


@dataclass(frozen=True, slots=True)
class State:
    round: int = 1  # of sealed orders
    sealed: tuple[str, ...] = ()  # the seats whose orders are in

    @property
    def decision(self) -> str:
        return f"sealed/{self.round}"


@dataclass(frozen=True, slots=True)
class OpenTable:
    title: str
    seats: tuple[str, ...]
    kind = "open_table"
    version = 1

    def setup(self, dice: Dice) -> Outcome[State]:
        return Outcome(State())

    def read(self, text: str, state: State, seats: Sequence[str]) -> Reading:
        return read_orders(text, seats)

    def write(self, orders: Sequence[Order]) -> str:
        return "\n".join(f"As {order.seat}:\n{order.text}" for order in orders)

    def foresee(self, state: State, submission: Submission) -> Sequence[Problem]:
        sealed = [order for order in submission.orders if sealed_words(order)]
        return [late(order.line) for order in sealed if state.decision not in submission.answers]

    def preview(self, text: str, state: State, seats: Sequence[str], held: Sequence[Order]) -> Preview:
        reading = self.read(text, state, seats)
        return Preview(reading, reading.problems)

    def answer(self, state: State, question: str, seats: Sequence[str], held: Sequence[Order]) -> Event:
        raise _no_odds()

    def odds(self, attackers: Forces, defenders: Forces) -> tuple[Data, Event]:
        raise _no_odds()

    def apply(self, state: State, submission: Submission, dice: Dice) -> Outcome[State]:
        if problems := self.foresee(state, submission):
            raise Refused(problems)
        held = {order.seat: order for order in submission.held}
        events, used = [], []
        for order in submission.orders:
            if words := sealed_words(order):
                events.append(
                    Event("standing", {"seat": order.seat, "text": "\n".join(words)}, (order.seat,))
                )
                held[order.seat] = order
            else:
                events.append(_roll(order, dice, state.round))
                used.append(order)
        sealed = (
            [seat for seat in self.seats if seat in held]
            if submission.notes is None
            else submission.notes["sealed"]
        )
        events += [Event("sealed", {"seat": seat}) for seat in sealed if seat not in state.sealed]
        notes = {"sealed": sealed}
        if len(sealed) < len(self.seats):
            return Outcome(
                State(state.round, tuple(sealed)),
                tuple(events),
                tuple(used),
                tuple(held.values()),
                notes=notes,
            )
        opened = [{"seat": seat, "lines": sealed_words(held[seat])} for seat in self.seats]
        events = [event for event in events if event.audience is None]
        events.append(Event("revealed", {"round": state.round, "orders": opened}))
        return Outcome(State(state.round + 1), tuple(events), (*used, *held.values()), notes=notes)

    def decisions(self, state: State) -> Sequence[Decision]:
        waiting = tuple(seat for seat in self.seats if seat not in state.sealed)
        title = f"Sealed orders wanted from {listed(waiting)}" if state.sealed else "The table is open"
        prompt = (
            "Roll whenever you need to. Sealed orders are revealed together when every seat has sent one."
        )
        choices = (
            Choice(EXAMPLE, "any dice, with what they are for"),
            Choice(f"{SEALED}<your orders>", "secret until all are in; you can replace them until then"),
        )
        return [
            Decision(
                state.decision,
                waiting,
                f"{title}, round {state.round}",
                prompt,
                choices,
                f"{SEALED}no orders",
            )
        ]

    def turn_number(self, state: State) -> int:
        return state.round

    def between_turns(self, state: State) -> bool:
        return not state.sealed

    def side(self, seat: str) -> str:
        return seat

    def seat_called(self, name: str) -> str:
        return "".join(Names(dict.fromkeys(self.seats, ())).meanings(name)[:1])

    def spaces_called(self, name: str) -> Sequence[str]:
        return ()

    def stakes(self, state: State, orders: Sequence[Order]) -> Stakes:
        found: Stakes = {}
        for order in (order for order in orders if not sealed_words(order)):
            found.setdefault((state.round, f"{order.seat}: {read_roll(order.text).label}"), []).append(
                order.text
            )
        return found

    def edit(self, state: State, text: str) -> tuple[str, Outcome[State]]:
        reason = "I could not read this as a ruling. An open table has no units, cash or map to change."
        fix = "You can set a die, roll back, send orders for a seat, skip one, pause, or end the game."
        raise unreadable("unreadable", reason, fix)

    def ruled(self, state: State) -> State:
        return state

    def reopened(self, state: State) -> State:
        return state

    def faults(self, state: State) -> Sequence[str]:
        return [f"{seat} has sealed orders but no seat" for seat in state.sealed if seat not in self.seats]

    def summary(self, state: State) -> Data:
        waiting = list(self.decisions(state)[0].seats)
        return {
            "round": state.round,
            "turn": None,
            "waiting_for": waiting,
            "winner": None,
            "seats": list(self.seats),
        }

    def arrange(self, case: Data, dice: Dice) -> State:
        if case:
            raise BadSetup(f"An open table has no position, so a case cannot set {min(case)}.")
        return State()

    def unmet(self, state: State, expect: Data) -> Sequence[str]:
        found = self.summary(state)
        if unknown := set(expect) - set(found):
            raise BadSetup(f"An open table has no {min(unknown)} to expect.")
        return [
            f"{key}: expected {value!r}, found {found[key]!r}"
            for key, value in expect.items()
            if (value or None) != found[key]
        ]

    def view(self, state: State) -> Data:
        return self.summary(state) | {"title": self.title, "sealed": list(state.sealed)}

    def recap(self, state: State, earlier: Sequence[Event], latest: Sequence[Event]) -> Data:
        return {}

    def tell(self, event: Event) -> Sequence[Data]:
        return ()

    def sample(self, state: State, seat: str) -> str:
        return f"{EXAMPLE}\n{SEALED}First Army marches on Lille"

    def dump(self, state: State) -> Data:
        return {"round": state.round, "sealed": list(state.sealed)}

    def load(self, data: Data) -> State:
        return State(data["round"], tuple(data["sealed"]))


def _no_odds() -> Refused:
    reason = "An open table does not know the rules of your game, so it cannot work out odds."
    return unreadable("no-odds", reason, f"It rolls dice, as in: {EXAMPLE}")


def _roll(order: Order, dice: Dice, turn: int) -> Event:
    wanted = read_roll(order.text)
    roll = dice.roll(
        Purpose("roll", power=order.seat, label=wanted.label, turn=turn), wanted.count, wanted.sides
    )
    total = sum(roll.faces) + wanted.modifier
    facts = {"seat": order.seat, "dice": wanted.dice, "label": wanted.label, "modifier": wanted.modifier}
    return Event("rolled", facts | {"roll": roll.number, "total": total})
