"""Bombers raid, rockets strike, and guns fire outside battles (SE-13)."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from pbem.games.axis_allies.combat import battle_orders
from pbem.games.axis_allies.combat.fire import anti_air_fire
from pbem.games.axis_allies.combat.plan import FIRE_PLAN, FirePlan, OrderOfLoss, Volley, fire_plan
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Listing, Reaction, Value
from pbem.games.axis_allies.model.state import PendingAction, Side
from pbem.games.axis_allies.model.units import Stats, Unit, tally
from pbem.record.dice.source import Purpose


class Bombing(NamedTuple):
    """The damage roll of a raid or a rocket."""

    purpose: str  # "raid" or "rocket"
    space: str
    roll: int  # its number
    damage: int
    each: tuple[int, ...]  # what each bomber did, if that is not simply what its dice show

    def report(self, play: Play, **facts: object) -> None:
        each = {"each": list(self.each)} if self.each else {}
        play.report("damage", space=self.space, roll=self.roll, **facts, **each)


COMPLEX_HIT: Reaction[[Play, Bombing]] = Reaction()
"""Runs when a raid or rocket has rolled, to do the damage and report it."""
DAMAGE_DIE: Value[int, [Position]] = Value()
"""Is given the face of one die of a raid or rocket, and gives what it counts for."""
BOMBER_DAMAGE: Value[int, [Position, str]] = Value()
"""Gives the damage that one bomber or rocket does in a territory."""
Defence = Callable[[Play, str], None]
RAID_DEFENCES: Value[tuple[Defence, ...], [Position]] = Value()
"""Gives what a raid must get past, in order. Each is run with the territory."""
FLAK: Listing[Volley, [Position, str]] = Listing()
"""Gives the fire that meets a raid on a territory. If there is any, the guns there hold theirs."""


def _gun_fires(play: Play, space: str, aircraft: Sequence[Unit], purpose: str) -> None:
    bound_for = aircraft[0].space
    plan = fire_plan(play, space, {"attacker": battle_orders.attackers_order_of_loss(play, bound_for)})
    anti_air_fire(play, plan, aircraft, bound_for, purpose)


def fly_over(play: Play, space: str, aircraft: Sequence[Unit]) -> None:
    """Lets the gun in a space fire at aircraft that take part in no battle there."""
    play.report("overflight", space=space, to=aircraft[0].space, units=tally(aircraft))
    _gun_fires(play, space, aircraft, "overflight")


def last_shot(play: Play, space: str) -> None:
    """Lets a gun that a blitz is about to take fire at the aircraft that stop there (SE-9.6)."""
    aircraft = play.only("air", play.attackers(space))
    if aircraft and play.enemy_gun(space):
        fly_over(play, space, aircraft)


def raid_plan(position: Position, space: str, losses: dict[Side, OrderOfLoss]) -> FirePlan:
    """Returns the plan for the fire that meets a raid."""
    if flak := position.book.gather(FLAK, position, space):
        return position.book.value(FIRE_PLAN, FirePlan(space, tuple(flak), losses), position)
    return fire_plan(position, space, losses)


def raiders(position: Position, space: str) -> list[Unit]:
    """Returns the bombers that raid a territory, with any escorts."""
    return [unit for unit in position.mine(space) if unit.mission == "raid"]


def bombers(position: Position, space: str) -> list[Unit]:
    return [unit for unit in raiders(position, space) if position.stats(unit).raid_dice]


def fire_at_raid(play: Play, space: str, aircraft: Sequence[Unit]) -> None:
    plan = raid_plan(play, space, {"attacker": battle_orders.attackers_order_of_loss(play, space)})
    anti_air_fire(play, plan, aircraft, space, "anti-air")


def fire_at_bombers(play: Play, space: str) -> None:
    fire_at_raid(play, space, bombers(play, space))


def raid(play: Play, action: PendingAction) -> None:
    space = action.space
    if bombers(play, space):
        play.report("raid", space=space, units=tally(raiders(play, space)))
        for defence in play.book.value(RAID_DEFENCES, (fire_at_bombers,), play):
            defence(play, space)
    if survivors := bombers(play, space):
        _damage(play, "raid", space, survivors)
    if space not in play.turn.fronts:
        battle_orders.reveal(play, space)


def rocket(play: Play, action: PendingAction) -> None:
    gun = next(unit for unit in play.state.units() if (unit.mission, unit.target) == ("rocket", action.space))
    play.report("rocket", space=action.space, origin=gun.space)
    _damage(play, "rocket", action.space, [gun])


def bomber_damage(position: Position, space: str, stats: Stats, faces: Sequence[int]) -> int:
    """Returns the damage that one bomber or rocket does with those dice."""
    counted = [position.book.value(DAMAGE_DIE, face, position) for face in faces]
    damage = (max(counted) if stats.keeps_best_die else sum(counted)) + stats.raid_bonus
    return position.book.value(BOMBER_DAMAGE, damage, position, space)


def _damage(play: Play, purpose: str, space: str, units: Sequence[Unit]) -> None:
    dice = [play.stats(unit).raid_dice if purpose == "raid" else 1 for unit in units]
    roll = play.roll(
        Purpose(purpose, space, side="attacker", power=play.power, unit=units[0].kind), sum(dice)
    )
    faces = iter(roll.faces)
    thrown = [list(islice(faces, count)) for count in dice]
    each = [
        bomber_damage(play, space, play.stats(unit), own) for unit, own in zip(units, thrown, strict=True)
    ]
    is_plain = each == [sum(own) for own in thrown]
    bombing = Bombing(purpose, space, roll.number, sum(each), () if is_plain else tuple(each))
    play.book.react(COMPLEX_HIT, play, bombing)
