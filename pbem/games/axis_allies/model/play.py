"""A play is a step in progress: the changing position, and what is reported and kept secret."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self, TypeVar, cast

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Reaction
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.state import State
from pbem.games.axis_allies.model.units import Unit, tally
from pbem.games.protocol import Data, Event, Order
from pbem.record.dice.source import Dice, Purpose, Roll
from pbem.text.problems import Line, Problem

CREDITED: "Reaction[[Play, str, int, str]]" = Reaction()
"""Runs when a power's cash has changed, with the amount and the reason."""

T = TypeVar("T")
FOR_NOW = "~"


class ParsedOrder(NamedTuple):
    order: Order
    form: forms.Form

    @classmethod
    def made_up(cls, seat: str, form: forms.Form) -> "ParsedOrder":
        """Returns an order that came in no mail."""
        return cls(Order(seat, str(form), Line(0, "")), form)

    @property
    def clause(self) -> forms.Clause | None:
        return self.form.clause if isinstance(self.form, forms.Attack | forms.Defend) else None


class Tie(NamedTuple):
    """Other options at a pick were as likely as the one taken, so we must ask if they are legal too."""

    point: int
    options: Sequence[int]
    given: ParsedOrder
    question: Problem


class Shipment(NamedTuple):
    """The judge found this voyage for a line of the mail, and a later line may add troops to it."""

    given: ParsedOrder
    ship: Unit  # as it was before
    voyage: forms.Voyage
    via: frozenset[str]  # the zones that the player named
    changes: tuple[tuple[Unit, Unit], ...]  # the ship and its cargo, before and after
    report: Event


@dataclass
class Picks:
    """Chooses among like units or complexes that differ. The first is the best guess."""

    plan: dict[int, int] = field(default_factory=dict)
    met: list[int] = field(default_factory=list)  # how many there were to choose from, each time
    topics: dict[Hashable, list[int]] = field(default_factory=dict)  # the times that were about one thing
    ties: list[Tie] = field(default_factory=list)

    def among(self, options: Sequence[T], about: Hashable = None) -> T:
        if len(options) == 1:
            return options[0]
        point = len(self.met)
        self.met.append(len(options))
        if about:
            self.topics.setdefault(about, []).append(point)
        return options[min(self.plan.get(point, 0), len(options) - 1)]


class Play(Position):
    def __init__(
        self, book: Rulebook, state: State, dice: Dice, people: Sequence[frozenset[str]] = ()
    ) -> None:
        super().__init__(book, state.copy())
        self.dice = dice
        self.people = people
        self.rolled = False
        self.rehearsal = False  # a new mail is being checked, before it is carried out
        self.began_in = state.turn.phase
        self.events: list[Event] = []
        self.queue: list[ParsedOrder] = []  # still to be carried out
        self.run: Sequence[ParsedOrder] = ()  # the orders for the phase in hand
        self.stopped: Sequence[ParsedOrder] = ()  # those after a `stop here`
        self.secrets: list[ParsedOrder] = []  # battle clauses and standing orders, oldest first
        self.used: list[Order] = []
        self.picks = Picks()
        self.notes: Data = {}
        self.recorded: Data | None = None  # an audit's notes, in place of the secrets that it lacks
        self.searches = 0  # carried out so far
        self.searched = 0  # points of work spent on other picks than the first
        self.in_hand = ParsedOrder(Order("", "", Line(0, "")), forms.Undo())  # the order being carried out
        self.shipments: tuple[Shipment, ...] = ()
        self.moved_by: dict[int, Line] = {}  # to name the line when units are checked together

    @property
    def line(self) -> Line:
        return self.in_hand.order.line

    def fork(self) -> Self:
        """Returns a copy to try something on."""
        twin = object.__new__(type(self))
        twin.adopt(self)
        twin.state = self.state.copy()
        twin.moved_by = dict(self.moved_by)
        twin.events, twin.queue = list(self.events), list(self.queue)
        twin.secrets, twin.used = list(self.secrets), list(self.used)
        twin.notes = dict(self.notes)
        return twin

    def adopt(self, fork: "Play") -> None:
        vars(self).update(vars(fork))

    def decided(self, about: str, decide: Callable[[], T], for_now: bool = False) -> T:
        """Returns a public result of secret orders, and notes it so that an audit can do without them.

        A note `for_now` is dropped when the battles end, since the orders behind it are then revealed.
        """
        key = f"{FOR_NOW if for_now else ''}{self.turn_number} {about}"
        self.notes[key] = self.recorded[key] if self.recorded and key in self.recorded else decide()
        return cast(T, self.notes[key])

    def recalls(self, about: str) -> bool:
        """Says whether an audit has a note on that subject."""
        return any(f"{mark}{self.turn_number} {about}" in (self.recorded or ()) for mark in ("", FOR_NOW))

    def report(self, kind: str, /, **data: Any) -> None:
        self.events.append(Event(kind, data))

    def echo(self, form: forms.Form) -> None:
        """Reports an order as it was carried out, with the route or complex that the judge chose."""
        self.report("order", seat=self.power, heading=forms.heading(form), text=str(form))

    def commit(self, unit: Unit, **changes: Any) -> Unit:
        """Changes a unit by the order in hand, after which it may not move again."""
        self.moved_by[unit.id] = self.line
        return self.state.change(unit, done=True, **changes)

    def warn(self, text: str, seat: str = "") -> None:
        self.events.append(Event("warning", {"text": text}, (seat or self.power,)))

    def roll(self, purpose: Purpose, count: int) -> Roll:
        self.rolled = True
        return self.dice.roll(replace(purpose, turn=self.turn_number), count)

    def credit(self, power: str, amount: int, reason: str) -> None:
        """Changes a power's cash. Every IPC goes through here, so the events account for all of them."""
        if amount:
            self.state.cash[power] += amount
            self.report("cash", power=power, change=amount, reason=reason, cash=self.state.cash[power])
            self.book.react(CREDITED, self, power, amount, reason)

    def destroy(self, units: Sequence[Unit], cause: str) -> None:
        """Removes units from one space. The caller must add what they carry."""
        if units:
            self.state.remove(units)
            self.report("lost", space=units[0].space, cause=cause, units=tally(units))
