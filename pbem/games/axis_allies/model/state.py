"""The state is the public position, which is stored after every step.

A turn's progress is data, so a battle can stop and go on days later in another process. Fields are
stored by name: add one with a default, and never rename or reuse one.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic import TypeAdapter

from pbem import work
from pbem.games.axis_allies.model.units import Unit
from pbem.games.protocol import Data

Side = Literal["attacker", "defender"]


@dataclass(frozen=True, slots=True)
class PendingAction:
    """Something declared that is still to be settled: research, a raid, a battle."""

    kind: str
    space: str = ""
    dice: int = 0
    aim: str = ""  # of research


@dataclass(frozen=True, slots=True)
class Loss:
    space: str
    side: Side
    owner: str
    kind: str
    came: str = ""  # as in `forms.Group`, if the order of loss tells them apart


@dataclass(frozen=True, slots=True)
class Battle:
    space: str
    defenders: tuple[str, ...]  # the power with most units first
    approaches: tuple[str, ...]  # where land units or ships came from, the most used first
    amphibious: bool = False
    support: tuple[int, ...] = ()  # the ships that fire a support shot
    round: int = 1
    stage: str = "fire"
    damaged: tuple[int, ...] = ()  # a unit's id for each hit that it has survived
    split: tuple[Side, ...] = ()  # the sides that have obeyed an order to withdraw only some of their subs


@dataclass(frozen=True, slots=True)
class Question:
    """Who must answer before the dice go on: defenders before all battles, or one side after a round."""

    side: Side
    seats: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class SpaceMark:
    """A rule's note on a space. It is gone once `until` has ended a turn."""

    space: str
    name: str
    until: str


@dataclass(frozen=True, slots=True)
class Waiver:
    """A move that the GM allows once, though the rules do not. It lapses when its power ends a turn."""

    power: str
    origin: str
    destination: str
    units: tuple[tuple[str, int], ...]


@dataclass(slots=True)
class Turn:
    power: str
    phase: str
    held_at_start: dict[str, str]  # SE-2.5. Copies of the state share it, so replace it whole
    bought: dict[str, int] = field(default_factory=dict)  # and not yet placed
    paid: int = 0
    repairs: tuple[tuple[str, int], ...] = ()  # a territory and its points, for each repair
    researched: int = 0  # IPCs
    discovered: tuple[str, ...] = ()
    destined: tuple[tuple[str, str], ...] = ()  # kind and space, for each unit bought with its place named
    placed: dict[str, int] = field(default_factory=dict)  # by the territory whose complex made them
    agenda: tuple[PendingAction, ...] = ()
    fronts: tuple[str, ...] = ()  # every space with a battle this turn, fought or not
    defenders_asked: bool = False
    answers: tuple[str, ...] = ()  # the refs of the Defend orders that lapse with this turn's battles
    battle: Battle | None = None
    question: Question | None = None
    losses: tuple[Loss, ...] = ()  # counted against the limits in an order of loss
    need_decks: tuple[int, ...] = ()  # the fighters that only a carrier can save (SE-7.6)
    decks_owed: int = 0  # and how many of them can be saved


@dataclass(slots=True)
class State:
    round: int
    turn: Turn
    cash: dict[str, int]
    tech: dict[str, tuple[str, ...]]
    owners: dict[str, str]
    next_id: int = 1
    winner: str = ""
    sides_changed: bool | None = None  # whether the players have swapped; None where no rule could swap them
    marks: tuple[SpaceMark, ...] = ()
    waivers: tuple[Waiver, ...] = ()
    # The units that each power had left to place when its last turn ended. Copies share it: replace it whole.
    waiting: dict[str, dict[str, int]] = field(default_factory=dict)
    slots: dict[str, Data] = field(default_factory=dict)  # each rule's own data, under its name
    undo: "State | None" = None
    stacks: dict[str, tuple[Unit, ...]] = field(default_factory=dict)  # by space, oldest unit first

    def copy(self) -> "State":
        """Returns a copy that shares all that cannot change, since one is made for every order tried."""
        work.ORDERS.spend(15)
        twin = replace(self, cash=dict(self.cash), tech=dict(self.tech), owners=dict(self.owners))
        twin.turn = replace(self.turn, bought=dict(self.turn.bought), placed=dict(self.turn.placed))
        twin.stacks, twin.slots = dict(self.stacks), deepcopy(self.slots)
        return twin

    def at(self, space: str) -> tuple[Unit, ...]:
        stack = self.stacks.get(space, ())
        # Nearly all that the rules do is to look through stacks, so that is where their work is counted.
        work.ORDERS.spend(3 + len(stack) // 12)
        return stack

    def units(self) -> Iterator[Unit]:
        """Yields every unit, in an order that does not depend on how the position came about."""
        work.ORDERS.spend(20 + sum(map(len, self.stacks.values())) // 4)
        return (unit for space in sorted(self.stacks) for unit in self.stacks[space])

    def set_waiting(self, power: str, units: dict[str, int]) -> None:
        everyone = self.waiting | {power: dict(units)}
        self.waiting = {owner: kinds for owner, kinds in sorted(everyone.items()) if kinds}

    def of(self, power: str) -> list[Unit]:
        return [unit for unit in self.units() if unit.owner == power]

    def passengers(self, ship: Unit) -> list[Unit]:
        return [unit for unit in self.at(ship.space) if unit.aboard == ship.id]

    def add(self, kind: str, owner: str, space: str) -> Unit:
        unit = Unit(self.next_id, kind, owner, space)
        self.next_id += 1
        self._put(unit)
        return unit

    def remove(self, units: Iterable[Unit]) -> None:
        for unit in units:
            stack = self.stacks[unit.space]
            at = bisect_left(stack, (unit.id,))
            if left := stack[:at] + stack[bisect_left(stack, (unit.id + 1,), at) :]:
                self.stacks[unit.space] = left
            else:
                del self.stacks[unit.space]

    def update(self, old: Unit, new: Unit) -> Unit:
        self.remove([old])
        self._put(new)
        return new

    def change(self, unit: Unit, **changes: Any) -> Unit:
        return self.update(unit, unit._replace(**changes))

    def move(self, unit: Unit, space: str, **changes: Any) -> Unit:
        """Puts a unit in another space, with all that it carries."""
        for rider in self.passengers(unit):
            self.change(rider, space=space)
        return self.change(unit, space=space, aboard=None, **changes)

    def _put(self, unit: Unit) -> None:
        stack = self.at(unit.space)
        at = bisect_left(stack, (unit.id,))
        self.stacks[unit.space] = (*stack[:at], unit, *stack[at:])


_STATE = TypeAdapter(State)


def dump(state: State) -> Data:
    data: Data = _STATE.dump_python(state, mode="json", exclude={"stacks", "undo"}, exclude_defaults=True)
    data["units"] = [
        {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in unit._asdict().items()
            if value != Unit._field_defaults.get(name, ...)
        }
        for unit in state.units()
    ]
    if state.undo:
        data["undo"] = dump(state.undo)
    return data


def load(data: Data) -> State:
    stacks: dict[str, list[Data]] = {}
    for unit in data["units"]:
        stacks.setdefault(unit["space"], []).append(unit)
    undo = load(data["undo"]) if "undo" in data else None
    return _STATE.validate_python(data | {"stacks": stacks, "undo": undo})
