"""Bombers raid, rockets strike, and guns fire outside battles (SE-13)."""

from collections.abc import Sequence

from pbem.games.axis_allies.combat import battle_orders
from pbem.games.axis_allies.combat.fire import anti_air_fire
from pbem.games.axis_allies.combat.plan import fire_plan
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.rule import Reaction
from pbem.games.axis_allies.model.state import PendingAction
from pbem.games.axis_allies.model.units import Unit, tally
from pbem.record.dice.source import Purpose, Roll

COMPLEX_HIT: Reaction[[Play, str, str, Roll]] = Reaction()
"""Runs with "raid" or "rocket", the territory and the damage roll, to do the damage."""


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


def raid(play: Play, action: PendingAction) -> None:
    space = action.space

    def bombers() -> list[Unit]:
        return [unit for unit in play.mine(space) if unit.mission == "raid"]

    if bombers():
        play.report("raid", space=space, units=tally(bombers()))
        _gun_fires(play, space, bombers(), "anti-air")
    if survivors := bombers():
        _damage(play, "raid", space, survivors[0].kind, sum(play.stats(unit).raid_dice for unit in survivors))
    if space not in play.turn.fronts:
        battle_orders.reveal(play, space)


def rocket(play: Play, action: PendingAction) -> None:
    gun = next(unit for unit in play.state.units() if unit.mission == "rocket")
    play.report("rocket", space=action.space, origin=gun.space)
    _damage(play, "rocket", action.space, gun.kind, 1)


def _damage(play: Play, purpose: str, space: str, kind: str, dice: int) -> None:
    roll = play.roll(Purpose(purpose, space, side="attacker", power=play.power, unit=kind), dice)
    play.book.react(COMPLEX_HIT, play, purpose, space, roll)
