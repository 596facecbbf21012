"""A matchup is a battle as the odds take it: the fire plan, who is there, and what submarines will do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

from pbem.games.axis_allies.combat import battle_orders, retreats
from pbem.games.axis_allies.combat.battle import plan_for
from pbem.games.axis_allies.combat.forces import Havens, opposing, shelling
from pbem.games.axis_allies.combat.plan import Departure, FirePlan, OrderOfLoss
from pbem.games.axis_allies.combat.targets import can_hit
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Listing, Value
from pbem.games.axis_allies.model.state import Battle, Side
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.odds.limits import MOST_UNITS

DEPARTURES: Listing[Departure, [Play, str, Havens | None]] = Listing()
"""Gives the defenders that are to leave a battle: by those ways or, with None, by the ways on the board."""
SUBS_LEAVE_AT_ONCE: Value[bool, []] = Value()
"""Says whether submarines may leave a battle before its first round."""

AT_ONCE = -1
"""In place of the round that submarines leave after: before any dice."""
WHEN_ONLY_AIRCRAFT = 0
"""In place of the round that submarines leave after: once they face nothing else (SE-20.4)."""


class Exit(NamedTuple):
    """Submarines leave at their first chance once so many rounds are fought."""

    after: int
    most: int = MOST_UNITS
    only_from_aircraft: bool = False


@dataclass(frozen=True, slots=True)
class Matchup:
    position: Position
    plan: FirePlan
    attackers: Sequence[Unit]
    defenders: Sequence[Unit]
    round: int = 1  # the next to be fought
    subs_leave: Mapping[Side, int] = field(default_factory=dict)  # a side that is not here stays
    subs_split: Mapping[Side, int] = field(default_factory=dict)  # how many leave then, if not all
    against_aircraft: OrderOfLoss | None = None  # the defender's, once no ship attacks (SE-20.2)
    departures: Sequence[Departure] = ()
    offshore: bool = False  # the attackers fire a barrage, and no battle follows

    @property
    def can_take(self) -> bool:
        return self.position.has("land", self.attackers)

    @property
    def subs_leave_at_once(self) -> bool:
        return self.position.book.value(SUBS_LEAVE_AT_ONCE, False)

    def exits(self, side: Side) -> list[Exit]:
        if side not in self.subs_leave:
            return []
        after = self.subs_leave[side]
        if after == WHEN_ONLY_AIRCRAFT:
            return [Exit(0, only_from_aircraft=True)]
        after = max(after, 0)
        if side in self.subs_split:
            return [Exit(after, self.subs_split[side]), Exit(after + 1, only_from_aircraft=True)]
        return [Exit(after)]

    def subs(self, side: Side) -> list[Unit]:
        return [unit for unit in self.units(side) if self.position.stats(unit).is_sub]

    def submerges(self, side: Side) -> bool:
        return any(self.position.stats(unit).submerges for unit in self.units(side))

    def units(self, side: Side) -> Sequence[Unit]:
        return self.attackers if side == "attacker" else self.defenders


def matchup(play: Play, battle: Battle) -> Matchup:
    """Describes a fight to the end, under the secret orders that the play holds and SE-20 for the rest."""
    space, plan = battle.space, plan_for(play, battle)
    ships = shelling(play, space)
    if ships and not play.attackers(space):
        garrison = [unit for unit in play.defenders(space) if can_hit(play, "garrison", unit)]
        return Matchup(
            play, replace(plan, volleys=tuple(chain(*plan.barrage()))), ships, garrison, offshore=True
        )
    leaving = play.book.gather(DEPARTURES, play, space, None)
    number = battle.round + (battle.stage != "fire")
    found = Matchup(play, plan, play.attackers(space), opposing(play, space), number, departures=leaving)
    if not found.subs("defender"):
        return found
    order = battle_orders.defence_clause(play, battle.defenders, space, forms.Subs)
    if found.submerges("defender"):
        obeyed = isinstance(order, forms.Submerge) and "defender" in battle.split
        return with_subs(found, "defender", None if obeyed else order)
    if not (ways := retreats.escapes(play, space)):
        return trapped(found)
    usable = order is not None and order.to in ("", *ways)
    return with_subs(found, "defender", order if usable else None)


def trapped(found: Matchup) -> Matchup:
    """Returns the matchup in which the defender's submarines have nowhere to go."""
    order = found.plan.losses["defender"]
    return replace(
        found, against_aircraft=replace(order, usual=battle_orders.subs_first(found.position, order.usual))
    )


def with_subs(found: Matchup, side: Side, order: forms.Subs | None) -> Matchup:
    """Applies a side's order for its submarines, unless that would withdraw only some of them."""
    if order and not order.withdraw:
        return found

    whole = order and not 0 < order.count < len(found.subs(side))
    if isinstance(order, forms.Submerge):
        soonest = AT_ONCE if found.subs_leave_at_once else 1
        leave = {**found.subs_leave, side: order.rounds_first if order.rounds_first > 0 else soonest}
        split = found.subs_split if whole else {**found.subs_split, side: order.count}
        return replace(found, subs_leave=leave, subs_split=split)
    after = max(order.round, 1) if order and whole else WHEN_ONLY_AIRCRAFT
    return replace(found, subs_leave={**found.subs_leave, side: after})
