"""Keeps what the lines so far say about the next: whose turn, which heading, which battle."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.rule import Value
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.units import Stats

SEQUENCE: Value[tuple[str, ...], []] = Value()
"""Gives the phases that take orders, for the parser, which has no position. Reorder it along with PHASES."""
USUAL_SEQUENCE = ("research", "buy", "combat", "noncombat", "place", "end")


@dataclass(frozen=True, slots=True)
class SenderFacts:
    """Holds all that the parser may know of the game, to fill in what a player leaves unsaid."""

    seats: tuple[str, ...]
    on_turn: str
    asked: tuple[str, ...] = ()  # their seats that have a question to answer
    battles: tuple[str, ...] = ()  # and what it is about
    fought: bool = False  # combat is over for this turn
    bought: bool = False
    waiting: Mapping[str, int] = field(default_factory=dict)  # units that are bought and not yet placed
    prelude: str = ""  # the id of the decision that holds up play
    owners: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, Sequence[tuple[str, str]]] = field(default_factory=dict)  # owner and kind, by space

    def defenders_of(self, space: str) -> Sequence[str]:
        """Returns the seats that a Defend order is for. On their own turn, any may yet send units there."""
        there = {owner for owner, _ in self.units.get(space, ())}
        present = [seat for seat in self.seats if seat in there]
        return present if present and self.on_turn not in self.seats else self.seats


class Said(NamedTuple):
    seat: str
    form: forms.Form
    floating: bool = False  # it stands under no heading of its own, so it goes where its phase is
    sequence: tuple[str, ...] = USUAL_SEQUENCE  # of the phases in this game


@dataclass(frozen=True, slots=True)
class SpaceHeading:
    """Names a space that heads the lines below it."""

    space: str  # empty for anywhere, and for a name that could not be read
    role: str  # "attack", "raid", "defend", "from", "to", "bare" or "broken"
    # A line under it has since attacked here instead, and the clauses that follow are for that.
    elsewhere: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class Condition:
    space: str
    taken: bool
    indent: int  # of its own line
    open: bool = False  # its orders are on the lines below


@dataclass
class Context:
    book: Rulebook
    sender: SenderFacts
    on_turn: str
    fought: bool
    bought: bool
    speaker: str = ""
    section: str = ""
    one_line_purchase: bool = False  # "buy 4 inf", which heads the lines below only loosely
    block: SpaceHeading | None = None
    condition: Condition | None = None
    last_condition: Condition | None = None
    attacked: tuple[str, ...] = ()
    visited: tuple[str, ...] = ()  # every space that this turn's orders send units to
    sorties: tuple[forms.Move, ...] = ()  # the attacks of aircraft
    purchase: forms.Force = ()  # in this turn's orders
    # Where stranded fighters are to land, by speaker and zone.
    diverted: Mapping[tuple[str, str], forms.Places] = field(default_factory=dict)
    expecting: str = ""  # "defenders" after a bare "vs"
    indent: int = 0
    typed: str = ""  # the line in hand, without its bullet
    added: bool = False  # the line in hand has the words of an order that an option adds
    probing: bool = False  # for an order of some rule that the game lacks
    game: str = ""  # as a title names it
    said: tuple[Said, ...] = ()  # by the line in hand
    asides: tuple[range, ...] = ()  # and which of its words are only chat
    guesses: tuple[str, ...] = ()  # and why its orders may not be what is meant

    @classmethod
    def of_no_game(cls, book: Rulebook) -> "Context":
        """Returns a context for text that must read the same in any position."""
        power = book.powers[0]
        return cls(book, SenderFacts((power,), power), power, fought=False, bought=False)

    @property
    def seat(self) -> str:
        return self.speaker or (self.on_turn if self.on_turn in self.sender.seats else self.sender.seats[0])

    @property
    def to_place(self) -> Counter[str]:
        return forms.count_kinds(self.purchase) or Counter(self.sender.waiting)

    @property
    def latest_attack(self) -> str:
        return (self.block.elsewhere if self.block else "") or self.target or "".join(self.attacked[-1:])

    @property
    def defending(self) -> bool:
        return self.block is not None and self.block.role == "defend"

    @property
    def target(self) -> str:
        return self.block.space if self.block and self.block.role in ("attack", "raid") else ""

    def is_unfriendly(self, space: str) -> bool:
        book = self.book
        owner = self.sender.owners.get(space)
        if space in book.land and (owner is None or not book.allied(owner, self.seat)):
            return True
        return any(not book.allied(power, self.seat) for power, _ in self.sender.units.get(space, ()))

    def is_blocked(self, space: str) -> bool:
        """Says whether a space is unfriendly, and not only for ships that can be ignored."""
        book = self.book
        there = self.sender.units.get(space, ())
        enemies = [book.kinds[kind] for power, kind in there if not book.allied(power, self.seat)]
        blocking = any(stats.domain == "sea" and stats.blocks for stats in enemies)
        return blocking if space in book.sea else self.is_unfriendly(space)

    def spaces_with(self, kind: str) -> list[str]:
        return [space for space, units in self.sender.units.items() if (self.seat, kind) in units]

    def spaces_with_any(self, able: Callable[[Stats], object]) -> list[str]:
        """Returns where the sender has units of a kind that passes this test."""
        return [
            space
            for kind, stats in self.book.kinds.items()
            if able(stats)
            for space in self.spaces_with(kind)
        ]

    def copy(self, **changes: Any) -> "Context":
        return Context(**vars(self) | changes)

    def say(self, form: forms.Form, floating: bool = False) -> None:
        if self.condition and not isinstance(form, forms.Defend | forms.Checked):
            form = forms.If(self.condition.space, self.condition.taken, form)
        if isinstance(form, forms.Buy):
            self.purchase += form.force
        seats: Sequence[str] = [self.seat]
        if self.speaker and self.speaker not in self.sender.seats:
            seats = []
        elif not self.speaker and isinstance(form, forms.Defend):
            seats = self.sender.defenders_of(form.space)
        elif not self.speaker and isinstance(form, forms.Answer):
            seats = self.sender.asked or seats
        sequence = self.book.value(SEQUENCE, USUAL_SEQUENCE)
        self.said += tuple(Said(seat, form, floating, sequence) for seat in seats)

    def say_beside_turn(self, form: forms.Added, seat: str = "") -> None:
        """Adds an order that belongs to no turn or condition. It is for `seat` if the sender holds that."""
        if not self.speaker or self.speaker in self.sender.seats:
            usable = seat in self.sender.seats and not self.speaker
            self.said += (Said(seat if usable else self.seat, form),)

    def head(self, section: str) -> None:
        self.section = section
        self.block = None
        self.expecting = ""
        self.fought |= section in ("noncombat", "place")

    def next_turn(self) -> None:
        powers = self.book.powers
        self.on_turn = powers[(powers.index(self.on_turn) + 1) % len(powers)]
        self.head("")
        self.speaker = ""
        self.fought = self.bought = False
        self.attacked = self.visited = self.sorties = self.purchase = ()
        self.last_condition = None
