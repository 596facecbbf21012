"""A kind of unit has stats, which technologies improve, and each piece on the board has a record."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, NonNegativeInt, PositiveInt

Domain = Literal["land", "sea", "air"]
Targets = Literal["any", "sea", "air"]
Tally = dict[str, dict[str, int]]
"""How many units, by owner and kind."""


class Stats(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    domain: Domain
    cost: NonNegativeInt
    move: NonNegativeInt
    attack: NonNegativeInt = 0
    defence: NonNegativeInt = 0
    attack_dice: NonNegativeInt = 1
    defence_dice: NonNegativeInt = 1
    keeps_best_die: bool = False  # only the best of its dice counts
    hit_points: PositiveInt = 1  # the hits that it takes, in one battle, to destroy it
    supports: dict[str, int] = {}  # how many attackers of each kind it lets hit on one more
    hits: Targets = "any"
    fights: bool = True  # guns and complexes change hands instead
    takes_hits: bool = False  # it can be a casualty, though it does not fight. With a defence, it defends too
    blitzes: bool = False
    rides_with: str = ""  # a kind, with each of which one of these may move as far, and blitz
    drops: str = ""  # a kind, one of which it may fly into a battle
    first_strike: bool = False
    withdraws: bool = False
    submerges: bool = False
    hunts_subs: bool = False  # enemy subs in its battle lose their first strike, and cannot submerge
    blocks: bool = True  # a ship that makes its zone hostile
    lands_on_deck: bool = False
    deck: NonNegativeInt = 0
    carries: dict[str, int] = {}  # a full load of each kind alone
    carries_mixed: tuple[dict[str, int], ...] = ()  # the full loads that mix those kinds
    support: NonNegativeInt = 0  # what its support shot hits on
    anti_air: NonNegativeInt = 0
    anti_air_volleys: NonNegativeInt = 1  # each is fired at the survivors of the last
    anti_air_shots: NonNegativeInt = 0  # the most aircraft that it fires at; 0 is all
    evades_guns: bool = False
    support_dice: NonNegativeInt = 1
    defends_first: bool = False  # it has a first strike when it defends
    defence_repeats_on: NonNegativeInt = 0  # a face that earns it another die when it defends
    foils_first_strike: bool = False  # attackers lose their first strike against a force that has one
    # When it may leave a defence, though it is no sub. "unmatched" is with no enemy of its kind there.
    falls_back: Literal["", "always", "unmatched"] = ""
    targets_aircraft_in_defence: NonNegativeInt = 0  # what it then hits on
    targets_aircraft_in_attack: NonNegativeInt = 0
    deck_instead: dict[str, int] = {}  # other aircraft that its deck takes, in place of all its fighters
    raid_dice: NonNegativeInt = 0
    raid_bonus: NonNegativeInt = 0  # added to its damage in a raid
    rocket_range: NonNegativeInt = 0
    produces: bool = False
    extra_output: NonNegativeInt = 0  # more units that it places, where its territory is worth 3 or more
    repairs_per_ipc: PositiveInt = 1
    label: str = ""
    plural: str = ""
    aliases: tuple[str, ...] = ()

    @property
    def is_sub(self) -> bool:
        return self.withdraws or self.submerges

    def but(self, **changes: object) -> "Stats":
        return self.model_copy(update=changes)


class Unit(NamedTuple):
    id: int
    kind: str
    owner: str
    space: str
    aboard: int | None = None  # the transport or carrier
    built: bool = False  # a complex that the scenario did not start with
    # The rest describes the current turn only.
    path: tuple[str, ...] = ()  # from where it began, once it has moved
    spent: int = 0
    moved_in: str = ""  # the phase of its latest move
    mission: str = ""  # "landing", or a strike such as "raid" or "rocket"
    target: str = ""  # of a mission, if that is not where the unit is
    beach: str = ""  # where a transport has unloaded, if it may unload in only one territory
    fought: bool = False
    done: bool = False  # it may not move again
    new: bool = False
    unarmed: bool = False  # it can be lost in this turn's battle, but does not fire
    detected: bool = False  # it has lost its first strike in this turn's battle
    aimed: bool = False  # it has had this turn's shot at aircraft
    submerged: bool = False  # it has left this turn's battle, and makes no zone hostile
    broke_off: bool = False  # an aircraft that is out of the battle which others fight in its space
    bombed: int = 0  # a complex's points of damage, which outlast the turn

    @property
    def apart(self) -> bool:
        """Says whether it is on a strike of its own, and so in no battle."""
        return self.mission not in ("", "landing")

    @property
    def has_left(self) -> bool:
        """Says whether it is out of this turn's battle, though still in its space."""
        return self.submerged or self.broke_off

    @property
    def start(self) -> str:
        return self.path[0] if self.path else self.space

    def rested(self) -> "Unit":
        return Unit(self.id, self.kind, self.owner, self.space, self.aboard, self.built, bombed=self.bombed)


def tally(units: Iterable[Unit]) -> Tally:
    counts: Tally = {}
    for (owner, kind), count in Counter((unit.owner, unit.kind) for unit in units).items():
        counts.setdefault(owner, {})[kind] = count
    return counts


Improvement = Callable[[Stats, str], Stats]
"""Is given a unit's stats and its kind."""


@dataclass(frozen=True)
class Technology:
    """It improves the units of the powers that have it."""

    name: str
    summary: str  # starts with the name that the rules give it
    improve: Improvement
    needs: str = ""  # the level below, which comes with it
    upgrade: bool = False  # it is listed apart from the technologies proper
    surcharge: int = 0  # on the price of each unit that it improves
    aliases: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return self.summary.partition(":")[0]


def adding(wanted: str, **amounts: int) -> Improvement:
    """Adds to the figures of one kind of unit or one domain. Improvements add up."""

    def improve(unit: Stats, kind: str) -> Stats:
        if wanted not in (kind, unit.domain):
            return unit
        return unit.but(**{name: getattr(unit, name) + amount for name, amount in amounts.items()})

    return improve


def granting(wanted: str, **abilities: Any) -> Improvement:
    """Gives abilities to one kind of unit or one domain."""
    return lambda unit, kind: unit.but(**abilities) if wanted in (kind, unit.domain) else unit


HOPED_FOR = "?"
"""After a name in a rehearsal: the power has the technology's benefit, and not its surcharge."""
