"""The named places where a rule can change the game.

A value hook is given a value and returns it, changed or not. A veto returns a Problem or None.
A reaction changes the position. Rules run in the order of the rulebook, whatever order they were asked for.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar

from pbem.games.axis_allies.units import Stats, Unit
from pbem.games.reading.problems import Problem

if TYPE_CHECKING:
    from pbem.games.axis_allies.combat.plan import FirePlan
    from pbem.games.axis_allies.phases import Phase
    from pbem.games.axis_allies.play import Play
    from pbem.games.axis_allies.state import Engagement, State

T = TypeVar("T")
P = ParamSpec("P")
F = TypeVar("F", bound=Callable[..., object])


@dataclass(frozen=True, eq=False)
class Rule:
    """An option or a technology: one module that hangs functions on hooks."""

    name: str
    summary: str
    conflicts: frozenset[str] = frozenset()
    handlers: dict[object, Callable[..., Any]] = field(default_factory=dict)

    @property
    def title(self) -> str:
        """A technology's summary starts with the name that the rules give it."""
        return self.summary.partition(":")[0]

    def on(self, hook: "Hook[F]") -> Callable[[F], F]:
        def hang(handler: F) -> F:
            self.handlers[hook] = handler
            return handler

        return hang


class Hook(Generic[F]):
    """`F` is the shape of the functions that hang on it."""


class Value(Hook[Callable[Concatenate[T, P], T]], Generic[T, P]):
    pass


class Veto(Hook[Callable[P, Problem | None]], Generic[P]):
    pass


class Reaction(Hook[Callable[P, None]], Generic[P]):
    pass


UNIT_KINDS: Value[Mapping[str, Stats], []] = Value()
UNIT_STATS: Value[Stats, [str, tuple[str, ...]]] = Value()
"""For a kind and its owner's technologies. Price and capacity are stats too."""
PHASES: "Value[tuple[Phase, ...], [State]]" = Value()
BORDERS: "Value[Mapping[str, int], [State, Unit, str]]" = Value()
"""The spaces that a unit can step to from a space, and what each step costs."""
MOVE_FEE: "Value[int, [State, Unit]]" = Value()
"""What a unit's combat move costs, once all of them are declared."""
PLACEMENT_LIMIT: "Value[int | None, [State, Unit]]" = Value()
"""For a complex; None is no limit."""
RESEARCH_TABLE: Value[tuple[str, ...], [str]] = Value()
RAID_DAMAGE: "Value[int, [State, str]]" = Value()
INCOME: "Value[int, [State, str]]" = Value()
"""What one territory pays."""
FIRE_PLAN: "Value[FirePlan, [State]]" = Value()
ASK_DEFENDERS: Value[bool, []] = Value()

BUY: "Veto[[State, str, int]]" = Veto()
MOVE: "Veto[[State, Unit, tuple[str, ...]]]" = Veto()
LAND: "Veto[[State, Unit, Unit]]" = Veto()
"""An aircraft on a carrier."""
PLACE: "Veto[[State, str, str]]" = Veto()
"""A kind of unit, from a territory."""
WITHDRAW: "Veto[[State, Unit, str]]" = Veto()

SETUP: "Reaction[[Play]]" = Reaction()
ATTACK_DECLARED: "Reaction[[Play, Engagement]]" = Reaction()
CAPTURE: "Reaction[[Play, str]]" = Reaction()
CAPITAL_TAKEN: "Reaction[[Play, str]]" = Reaction()
"""Given the power that lost it."""
TURN_END: "Reaction[[Play]]" = Reaction()
VICTORY: "Value[str, [State]]" = Value()
"""The side that has won as a turn ends, or an empty string."""
