"""A fire plan is all that the rules say about who shoots at what, as plain data.

Rules change the plan; a battle only rolls it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

from pbem.games.axis_allies.combat.forces import Piece, by_piece
from pbem.games.axis_allies.combat.targets import Hit, Kinds
from pbem.games.axis_allies.model.forms import Force
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Value
from pbem.games.axis_allies.model.state import Side
from pbem.games.axis_allies.model.units import Unit

FIRE_PLAN: "Value[FirePlan, [Position]]" = Value()
"""Gives who fires at what in a space. The odds follow it too."""

SIDES = 6
OTHER_SIDE: dict[Side, Side] = {"attacker": "defender", "defender": "attacker"}


class FirePhase(IntEnum):
    """The order of fire within a round."""

    BARRAGE = 0  # before the battle, if there is one
    ANTI_AIR = 1
    SUPPORT = 2
    FIRST_SHOT = 3
    ATTACK = 4
    DEFENCE = 5


class Condition(NamedTuple):
    """A side has, or has not, any unit of these kinds as a round begins."""

    side: Side
    kinds: tuple[str, ...]
    present: bool


class Pairing(NamedTuple):
    """A volley is fired only by those of its kind that have support, or only by the others."""

    givers: tuple[tuple[str, int], ...]  # a kind, and how many each one supports
    supported: bool


@dataclass(frozen=True, slots=True)
class Volley:
    """How one power's units of one kind fire."""

    step: FirePhase
    side: Side
    power: str
    kind: str
    value: int
    dice: int = 1  # for each unit; a gun rolls this many for each aircraft
    targets: Hit = "any"
    first_strike: bool = False  # it comes before all other fire, on either side, and its victims never reply
    repeat_on: int = 0  # a face that earns another die
    rounds: frozenset[int] | None = None  # None is every round
    offshore: int = 0  # how many fire, for ships that are not in the battle
    pool: str = ""  # volleys in one pool add their values, and roll one die for what is left over
    busy_in: int = 0  # a round that it sits out if the enemy then has aircraft, to fire at those instead
    best_die: bool = False  # only the best of each unit's dice counts
    opens: bool = False  # it is fired along with the first strikes, though its victims reply
    only_if: tuple[Condition, ...] = ()
    pairing: Pairing | None = None
    most: int = 0  # for guns, the most aircraft that they fire at; 0 is all

    @property
    def hit(self) -> Hit:
        """What its hits are, as casualties take them."""
        if self.step == FirePhase.ANTI_AIR and self.targets in ("air", "any"):
            return "flak"
        return self.targets

    def firing(self, armed: Mapping[Piece, int]) -> int:
        """Returns how many units fire it, given how many its side has that can fire."""
        count = self.offshore or armed.get((self.power, self.kind), 0)
        if not self.pairing:
            return count
        room = sum(armed.get((self.power, kind), 0) * each for kind, each in self.pairing.givers)
        supported = min(count, room)
        return supported if self.pairing.supported else count - supported

    def dice_at(self, aircraft: int) -> int:
        """Returns how many dice a gun has for so many aircraft."""
        return min(aircraft, self.most or aircraft) * self.dice

    def fires_in(self, number: int) -> bool:
        return self.value > 0 and (self.rounds is None or number in self.rounds)

    def fires_from(self, number: int) -> bool:
        """Says whether it fires in that round or any later one."""
        return any(self.fires_in(later) for later in self.rounds or [number] if later >= number)


Pool = tuple[Volley, ...]
"""Volleys that are rolled together. Most are rolled alone."""


class PoolDice(NamedTuple):
    """The dice of one pool."""

    sure: int  # hits that need no die
    dice: int
    value: int
    repeat_on: int
    best_of: int = 1  # so many dice at a time can score only one hit


def throw(firing: Sequence[tuple[Volley, int]]) -> PoolDice:
    """Returns the dice for the volleys of a pool that have any shots, each given with how many."""
    lead, dice = firing[0]
    if not lead.pool:
        return PoolDice(0, dice, lead.value, lead.repeat_on, lead.dice if lead.best_die else 1)
    sure, rest = divmod(sum(volley.value * count for volley, count in firing), SIDES)
    return PoolDice(sure, int(rest > 0), rest, lead.repeat_on)


@dataclass(frozen=True, slots=True)
class OrderOfLoss:
    named: Force  # the player's own list
    usual: tuple[str, ...]  # and after it, kinds in this order
    keep_one_land_unit: bool = False
    last: tuple[str, ...] = ()  # kinds that take a hit only when no other can, whatever is named
    landed_first: bool = False  # within a kind, the units that came from the sea are lost first


class Departure(NamedTuple):
    """Defenders that are to leave a battle, as the odds need to know them."""

    owner: str
    kind: str
    to: str
    after: int  # the round
    room: int
    unmatched: bool  # it waits until no attacker is of its kind


@dataclass(frozen=True, slots=True)
class FirePlan:
    space: str
    volleys: tuple[Volley, ...]
    losses: dict[Side, OrderOfLoss]
    whole_volley: bool = False  # hits are shared out so that as many as possible count
    defenceless: tuple[str, ...] = ()  # kinds that are lost without dice once nothing protects them

    def hunters(self, position: Position, side: Side) -> tuple[str, ...]:
        """Returns the kinds that a side has in the battle which hunt submarines."""
        own = (volley for volley in self.volleys if volley.side == side and not volley.offshore)
        return tuple(sorted({v.kind for v in own if position.kind(v.kind, v.power).hunts_subs}))

    def guns(self, number: int) -> list[Volley]:
        """Returns the guns' volleys before that round, each at the aircraft that the last has left."""
        return [v for v in self.volleys if v.step == FirePhase.ANTI_AIR and v.fires_in(number)]

    def as_round_begins(self, has: Callable[[Side, tuple[str, ...]], bool]) -> "FirePlan":
        """Returns the plan with its conditions settled. `has` says whether a side has any of some kinds."""
        if not any(volley.only_if for volley in self.volleys):
            return self
        met = (
            v for v in self.volleys if all(has(side, kinds) == wanted for side, kinds, wanted in v.only_if)
        )
        return replace(self, volleys=tuple(replace(v, only_if=()) if v.only_if else v for v in met))

    def without_guns(self) -> "FirePlan":
        return replace(self, volleys=tuple(v for v in self.volleys if v.step != FirePhase.ANTI_AIR))

    def barrage(self) -> list[Pool]:
        return _pooled(v for v in self.volleys if v.step == FirePhase.BARRAGE)

    def pools(self, number: int, side: Side, opening: bool, aircraft: bool) -> list[Pool]:
        """Returns a side's opening fire in that round, or the rest of its fire, in the order of rolling.

        `aircraft` is whether the enemy has any as the round begins.
        """
        return _pooled(
            v
            for v in self.volleys
            if v.step > FirePhase.ANTI_AIR
            and (v.side, v.first_strike or v.opens) == (side, opening)
            and v.fires_in(number)
            and not (aircraft and v.busy_in == number)
        )


def _pooled(volleys: Iterator[Volley]) -> list[Pool]:
    return [tuple(pool) for _, pool in groupby(volleys, lambda v: (v.pool, v.targets) if v.pool else id(v))]


FIRST_ROUND = frozenset({1})


def fire_plan(
    position: Position, space: str, losses: dict[Side, OrderOfLoss], volleys: Sequence[Volley] = ()
) -> FirePlan:
    """Returns the plan for those volleys and for the fire of any gun in the space, as the rules change it."""
    powers, kinds = position.book.owners, list(position.book.kinds)
    # Lowest value first (SE-10.4).
    in_order = sorted(
        [*_gun(position, space), *volleys],
        key=lambda volley: (volley.step, volley.value, kinds.index(volley.kind), powers.index(volley.power)),
    )
    return position.book.value(FIRE_PLAN, FirePlan(space, tuple(in_order), losses), position)


def usual_volleys(position: Position, space: str, support: Sequence[Unit]) -> Iterator[Volley]:
    """Yields the fire of both sides in a space, and of the ships that support a landing there."""
    attackers, defenders = position.attackers(space), position.defenders(space)
    for (owner, kind), ships in by_piece(support).items():
        stats = position.kind(kind, owner)
        volley = Volley(FirePhase.SUPPORT, "attacker", owner, kind, stats.support, stats.support_dice)
        yield replace(volley, rounds=FIRST_ROUND, offshore=len(ships))
    foiled = any(unit.detected for unit in attackers) or foils_first_strike(position, defenders)
    for owner, kind in by_piece(attackers):
        stats = position.kind(kind, owner)
        step = FirePhase.FIRST_SHOT if stats.first_strike else FirePhase.ATTACK
        first = stats.first_strike and not foiled
        volley = Volley(step, "attacker", owner, kind, stats.attack, stats.attack_dice, stats.hits, first)
        yield replace(volley, best_die=True) if stats.keeps_best_die else volley
    for owner, kind in by_piece(defenders):
        stats = position.kind(kind, owner)
        volley = Volley(
            FirePhase.DEFENCE, "defender", owner, kind, stats.defence, stats.defence_dice, stats.hits
        )
        first, repeat_on = stats.defends_first, stats.defence_repeats_on
        yield replace(volley, first_strike=first, repeat_on=repeat_on, best_die=stats.keeps_best_die)


def foils_first_strike(position: Position, defenders: Sequence[Unit]) -> bool:
    return any(position.stats(unit).foils_first_strike for unit in defenders)


def _gun(position: Position, space: str) -> list[Volley]:
    """Returns the fire of the best gun in the space, since only one fires at aircraft."""
    if not position.enemy_gun(space):
        return []
    guns = {unit: position.stats(unit) for unit in position.enemies(space)}
    gun = max(guns, key=lambda unit: guns[unit].anti_air * guns[unit].anti_air_volleys)
    volley = Volley(FirePhase.ANTI_AIR, "defender", gun.owner, gun.kind, guns[gun].anti_air, targets="air")
    volley = replace(volley, first_strike=True, rounds=FIRST_ROUND, most=guns[gun].anti_air_shots)
    if any(position.kind(kind).evades_guns for kind in position.book.kinds):
        volley = replace(volley, targets=Kinds(open_to_guns(position), flak=True))
    return [volley] * guns[gun].anti_air_volleys


def open_to_guns(position: Position) -> tuple[str, ...]:
    """Returns the kinds that guns fire at, for the power on turn."""
    kinds = {kind: position.kind(kind) for kind in position.book.kinds}
    return tuple(kind for kind, stats in kinds.items() if stats.domain == "air" and not stats.evades_guns)
