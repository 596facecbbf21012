"""This is the protocol between the judge and a game, in parts by who needs them. `Game` is their sum.

A game is a pure state machine: state, orders and dice in; a new state and events out. The state is
public. What is secret is always an order, and the judge keeps those between steps.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, Protocol, TypeVar, runtime_checkable

from pbem.record.dice.source import Dice
from pbem.record.entry import Data as Data
from pbem.scenario_files.errors import BadSetup as BadSetup
from pbem.scenario_files.errors import ScenarioError
from pbem.scenario_files.schema import Extension
from pbem.text.problems import Guess, Line, Problem

DiceOrders = dict[tuple[int, str], list[str]]
"""These are the orders that bear on dice, by the number of their turn and what they settle."""
ANY_TURN = 0
"""A standing order has this turn. It settles the fighting in a space, and an empty name is anywhere."""

S = TypeVar("S")
S_contra = TypeVar("S_contra", contravariant=True)


@dataclass(frozen=True, slots=True)
class Order:
    """One order in canonical form. The text is all that a game acts on, and all that the record keeps."""

    seat: str
    text: str
    line: Line
    ref: str = "0.0"  # the step that it came in, and its place there: "12.3"
    idle: bool = field(default=False, compare=False)  # it only heads others or checks a figure
    ahead: bool = field(default=False, compare=False)  # it is left for a turn that has yet to come

    @property
    def step(self) -> str:
        return self.ref.partition(".")[0]


@dataclass(frozen=True, slots=True)
class SealedLine:
    """Words that go into a sealed order as they are, and that everybody will see when it is revealed."""

    line: Line  # without any heading
    runs_on: bool  # it has no heading of its own, and no line below it says where the order ends


@dataclass(frozen=True, slots=True)
class Reading:
    """Every line of a mail, accounted for."""

    orders: tuple[Order, ...] = ()
    problems: tuple[Problem, ...] = ()
    chat: tuple[Line, ...] = ()  # taken as small talk; the sender is told, nobody else
    said: tuple[str, ...] = ()  # under `Say:`, for everyone
    game: str = ""  # the name or number of the game, if a title gives one
    questions: tuple[Line, ...] = ()  # they ask the game something, and order nothing
    tentative: bool = False  # it asks how its own orders would fare, and so is a dry run
    guesses: tuple[Guess, ...] = ()  # with any, the orders are played only once the sender agrees
    sealed: tuple[SealedLine, ...] = ()
    only_values: bool = False  # it gives nothing but figures that a refusal may have asked for

    @property
    def turns_ahead(self) -> dict[str, list[Order]]:
        """Returns the orders that are left for turns to come, by seat."""
        turns: dict[str, list[Order]] = {}
        for order in self.orders:
            if order.ahead:
                turns.setdefault(order.seat, []).append(order)
        return turns

    @property
    def is_certain(self) -> bool:
        """Says whether every line was read as an order, with no fault and no guess."""
        return bool(self.orders) and not any((self.problems, self.guesses, self.chat))


@dataclass(frozen=True, slots=True)
class Preview:
    """A dry run of a mail."""

    reading: Reading
    problems: tuple[Problem, ...]
    events: tuple["Event", ...] = ()  # for the sender alone
    supposed: str = ""  # what had to be supposed, for orders that are not due yet


@dataclass(frozen=True, slots=True)
class Forces:
    """One side of a battle that is on no board, in the words that somebody typed."""

    units: str
    loses: str = ""
    technologies: tuple[str, ...] = ()
    bombard: int = 0  # ships of the strongest kind that fire a support shot
    bombard_cruisers: int = 0


@dataclass(frozen=True, slots=True)
class Submission:
    """One mail's orders, and what else a game needs to carry them out."""

    orders: tuple[Order, ...]
    held: tuple[Order, ...] = ()  # everyone's orders from earlier steps, oldest first
    answers: frozenset[str] = frozenset()  # the open decisions that the sender had been told of
    people: tuple[frozenset[str], ...] = ()  # seats that one person holds together
    repeated: bool = False  # done again after a changed die: what no longer fits is handed back
    notes: Data | None = None  # for an audit, which has only the orders that were used: see Outcome


@dataclass(frozen=True, slots=True)
class Event:
    kind: str
    data: Data = field(default_factory=dict)
    audience: tuple[str, ...] | None = None  # the seats that may see it; None is everyone


@dataclass(frozen=True, slots=True)
class HandBack:
    """Orders that were accepted but can no longer be carried out. Only their seat sees them."""

    seat: str
    orders: tuple[Order, ...]
    problems: tuple[Problem, ...]


@dataclass(frozen=True, slots=True)
class Outcome(Generic[S]):
    """A step's result. An order that is neither used nor held stays secret for good."""

    state: S
    events: tuple[Event, ...] = ()
    used: tuple[Order, ...] = ()  # new or held orders that took effect, which the record now reveals
    held: tuple[Order, ...] = ()  # all that stay in force; a standing order can be both used and held
    handed_back: tuple[HandBack, ...] = ()
    # What orders that stay secret decided, such as who had to be asked. With these and the orders
    # that were used, anybody gets the same state and events.
    notes: Data = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Choice:
    """An answer that is ready to send."""

    text: str
    meaning: str


@dataclass(frozen=True, slots=True)
class Decision:
    """Something that only players can settle: a turn, a defence, a sealed order.

    Its pace sets its deadline: "answer" has the shorter one, and "lull" starts again with every step.
    """

    id: str  # the same for as long as it is open; the judge records the step that opened it
    seats: tuple[str, ...]
    title: str  # a few words for a subject line: "Germany to move"
    prompt: str
    choices: tuple[Choice, ...]
    default: str  # the orders that stand in for a silent seat
    awaited: bool = True  # False while it is open but waits on another decision
    pace: Literal["turn", "answer", "lull"] = "turn"
    by_side: bool = False  # one seat answers for all of its side

    def for_bots(self, bots: Sequence[str], side: Callable[[str], str]) -> list[str]:
        """Returns the seats that a bot is to answer for. It leaves a side's one answer to a person."""
        persons = {side(seat) for seat in self.seats if seat not in bots} if self.by_side else set()
        return [seat for seat in self.seats if self.awaited and seat in bots and side(seat) not in persons]


class Seats(Protocol):
    """Who plays a game. Seating, votes and the lobby need no more than this."""

    @property
    def seats(self) -> tuple[str, ...]: ...

    def side(self, seat: str) -> str: ...

    def seat_called(self, name: str) -> str:
        """Returns the seat that a player means by the name, or an empty string."""


class Judging(Seats, Protocol[S]):
    """What it takes to read orders, carry them out and store the result."""

    @property
    def version(self) -> int:
        """Goes up whenever the same orders and dice could give another result."""

    def setup(self, dice: Dice) -> Outcome[S]: ...

    def read(self, text: str, state: S, seats: Sequence[str]) -> Reading:
        """Reads orders from the holder of `seats`. Nothing secret bears on how they are read."""

    def names_something(self, text: str) -> bool:
        """Says whether the text names a unit or a place, and so is more than a pleasantry."""

    @property
    def words(self) -> Collection[str]:
        """Lists the words of the game's names and orders, by which a slip is mended."""

    def write(self, orders: Sequence[Order]) -> str:
        """Writes orders as a mail that is ready to edit and send."""

    def foresee(self, state: S, submission: Submission) -> Sequence[Problem]:
        """Returns every problem that no dice could mend, in the orders after the first die too."""

    def apply(self, state: S, submission: Submission, dice: Dice) -> Outcome[S]:
        """Raises Refused only before the first die; after it, what does not fit is handed back."""

    def decisions(self, state: S) -> Sequence[Decision]:
        """Returns the open decisions. There are none once the game is over."""

    def turn_number(self, state: S) -> int:
        """Counts turns from 1. Each roll's purpose has it, so that kept faces go only to their own turn."""

    def between_turns(self, state: S) -> bool: ...

    def dump(self, state: S) -> Data: ...

    def load(self, data: Data) -> S:
        """Opens what `dump` gave, in this release or any earlier one."""


class Editing(Protocol[S]):
    """What a GM's ruling needs, besides `Judging`."""

    def edit(self, state: S, text: str) -> tuple[str, Outcome[S]]:
        """Returns the canonical words of one line of a ruling, and its result. Raises Refused.

        The result may have faults, which a later line can mend.
        """

    def ruled(self, state: S) -> S:
        """Returns the state as it stands after any ruling, which no player can undo."""

    def reopened(self, state: S) -> S:
        """Returns the state in which a game goes on, after the rules had ended it."""

    def faults(self, state: S) -> Sequence[str]:
        """Returns the reasons why this position could never arise, and none for a sound one."""

    def stakes(self, state: S, orders: Sequence[Order]) -> DiceOrders:
        """Returns the orders that bear on dice, which take consent to change after a rollback."""


class Reporting(Protocol[S_contra]):
    """What queries, reports and maps ask of a game. None of it changes the position."""

    @property
    def kind(self) -> str:
        """Names the rule set, and its folder of templates."""

    def spaces_called(self, name: str) -> Sequence[str]: ...

    def preview(self, text: str, state: S_contra, seats: Sequence[str], held: Sequence[Order]) -> Preview:
        """Makes a dry run of a mail, out of turn too. `held` is the sender's own orders only."""

    def answer(self, state: S_contra, question: str, seats: Sequence[str], held: Sequence[Order]) -> Event:
        """Answers one of a reading's questions, or raises Refused. `held` is the sender's own orders."""

    def odds(self, attackers: Forces, defenders: Forces) -> tuple[Data, Event]:
        """Returns the odds of a fight to the end, for programs and for people. Raises Refused."""

    def summary(self, state: S_contra) -> Data:
        """Returns the position for programs, with at least `round`, `turn`, `waiting_for` and `winner`."""

    def field_name(self, path: Sequence[str]) -> str:
        """Names the value under these keys of a summary, or returns an empty string if the keys will do."""

    def view(self, state: S_contra) -> Data:
        """Returns what the game's templates show of the position."""

    def recap(self, state: S_contra, earlier: Sequence[Event], latest: Sequence[Event]) -> Data:
        """Sums up a step's public events, and those before it in the same turn, for reports and maps."""

    def short_recap(self, state: S_contra, earlier: Sequence[Event], latest: Sequence[Event]) -> Data:
        """Sums up the events of any number of turns for a brief, or is empty if they are brief enough."""

    def tell(self, event: Event) -> Sequence[Data]:
        """Puts an event in words, if the game's templates leave its kind to an optional rule."""

    def sample(self, state: S_contra, seat: str) -> str:
        """Returns a legal first mail for the seat, to teach from."""

    def examples(self, state: S_contra, seat: str) -> Sequence[Choice]:
        """Returns orders for Help. Each with no <placeholder> is legal at the start of the seat's turn."""

    def worded(self, orders: str) -> str:
        """Returns canonical orders as a letter shows them."""


class CaseChecking(Protocol[S]):
    """What a case file needs, besides `Judging`."""

    def arrange(self, case: Data, dice: Dice) -> S:
        """Returns the position that a case file describes. Raises BadSetup."""

    def unmet(self, state: S, expect: Data) -> Sequence[str]:
        """Lists how the position differs from what a case file expects. Raises BadSetup."""


class Game(Judging[S], Editing[S], Reporting[S], CaseChecking[S], Protocol[S]):
    """The rules of one game, with its scenario and options. No method changes its arguments."""


@runtime_checkable
class Auction(Protocol):
    """A game in which two sides' players may bid for who plays which."""

    def sides_changed(self, state: Any) -> bool | None:
        """Says whether the sides have changed players, or returns None in a game without bids."""


@runtime_checkable
class OmittedNotes(Protocol):
    """A game whose released records can lack a note, without which their steps cannot be judged again."""

    def omitted_notes(self, after: Any) -> Sequence[Data]:
        """Returns each note that may be missing from a step that ended in this state."""


@runtime_checkable
class MinorSeats(Protocol):
    """A game with seats that go to the player of another, as China goes to the USA's."""

    def leaders(self) -> dict[str, str]:
        """Returns each such seat, with the seat whose player it has unless it is given one."""


@runtime_checkable
class FreeDice(Protocol):
    """A game on the players' own tables, in which the GM can roll any dice too."""

    def read_rolls(self, text: str, state: Any) -> Reading:
        """Reads a GM's mail, in which nothing but a roll is an order."""

    def roll_wording(self, state: Any, text: str) -> str:
        """Returns the canonical words of one roll, which start with "roll". Raises Refused."""

    def roll_for_gm(self, state: Any, text: str, dice: Dice) -> Event:
        """Makes the roll, which changes no position. It raises Refused only where `roll_wording` does."""


@runtime_checkable
class Planning(Protocol):
    """A game whose whole board the judge keeps, so that it can look ahead and explain the past."""

    def threats(self, state: Any, place: str, seats: Sequence[str], held: Sequence[Order]) -> Data:
        """Says what could attack a place or, with none, all that the seats hold. Raises Refused."""

    def history(self, state: Any, events: Iterable[Event]) -> Sequence[Data]:
        """Sums up each turn, from all the public events that led to the state."""

    def rules_behind(self, state: Any, events: Sequence[Event], space: str) -> dict[str, str]:
        """Words each rule that bore on a step's events, or on those in a space, under the rule's name."""


@runtime_checkable
class TurnsAhead(Protocol):
    """A game in which a turn that rolls no dice can be left in advance."""

    def next_turn(self, state: Any, seat: str) -> int:
        """Returns the number of the seat's next turn, or of this one if it is theirs."""

    def begins_turn(self, state: Any, seat: str) -> bool:
        """Says whether the seat's turn has come, with nothing done in it yet."""

    def depends_on(self, state: Any, orders: Sequence[Order]) -> dict[str, str]:
        """Returns what one seat's whole turn rests on: a name for players, and how that stands now.

        Raises Refused unless the turn could be played on this board to its end, with no dice.
        """


RandomChoice = Callable[[Sequence[str]], str]
"""Picks one of several mails at random, since a game has no randomness of its own."""


class Bot(Protocol):
    def __call__(self, state: Any, seat: str, /, lot: RandomChoice | None = None) -> str:
        """Writes the mail that a player would, from the public state and an awaited seat.

        The same state gives the same mail, unless `lot` picks what opponents must not work out.
        """


class RuleSet(Protocol):
    """What a game's package offers before any game exists."""

    @property
    def options(self) -> Mapping[str, str]:
        """Maps each option's name to its one-line summary."""

    def create(self, scenario: Data, options: Mapping[str, str], seats: Sequence[str]) -> Game[Any]:
        """Makes a game, or raises BadSetup. An option given without a value is "on".

        `seats` are the names that the GM gave, which a scenario with seats of its own ignores.
        """

    def bot(self, game: Game[Any]) -> Bot | None: ...

    def extend(self, base: Data, changes: Data) -> Extension:
        """Returns the whole scenario, without any change that has a fault."""

    def check(self, scenario: Data, base: Data) -> Sequence[ScenarioError]: ...

    def describe(self, scenario: Data) -> Mapping[str, str]:
        """Returns a few labelled lines about a sound scenario."""
