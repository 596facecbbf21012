"""Rolling one round of a fire plan (SE-10.2, SE-10.5)."""

from collections.abc import Sequence
from itertools import groupby

from pbem.dice.source import Purpose
from pbem.games.axis_allies.combat.casualties import Casualties, can_hit
from pbem.games.axis_allies.combat.plan import FirePlan, Step, Volley
from pbem.games.axis_allies.play import Play
from pbem.games.axis_allies.position import Position
from pbem.games.axis_allies.state import Loss, Side
from pbem.games.axis_allies.units import Unit

SIDES = 6
_PURPOSES = {Step.ANTI_AIR: "anti-air", Step.SUPPORT: "support"}


def casualties(
    position: Position, plan: FirePlan, side: Side, units: Sequence[Unit], battle: str
) -> Casualties:
    earlier = [
        (loss.owner, loss.kind) for loss in position.turn.losses if (loss.space, loss.side) == (battle, side)
    ]
    return Casualties(position, units, plan.losses[side], earlier)


def shots(position: Position, volley: Volley, own: Sequence[Unit], enemy: Sequence[Unit]) -> int:
    """How many dice the volley has. Every unit that has a target rolls."""
    targets = sum(can_hit(position, volley.targets, unit) for unit in enemy)
    if volley.step == Step.ANTI_AIR:
        return targets * volley.dice
    firing = volley.offshore or sum((unit.owner, unit.kind) == (volley.power, volley.kind) for unit in own)
    return firing * volley.dice if targets else 0


def anti_air_fire(play: Play, plan: FirePlan, aircraft: Sequence[Unit], bound_for: str, purpose: str) -> None:
    """One pool of dice, with the losses by the attacker's order (SE-9.4)."""
    victims = casualties(play, plan, "attacker", aircraft, bound_for)
    for volley in plan.volleys:
        if volley.step == Step.ANTI_AIR and (count := shots(play, volley, (), victims.standing)):
            for _ in range(_roll(play, [(volley, count)], purpose, plan.space, 0)):
                victims.hit(volley.targets)
    _remove(play, victims, "attacker", bound_for, "anti-air")


def fire_round(play: Play, plan: FirePlan, number: int) -> None:
    space = plan.space
    attackers = casualties(play, plan, "attacker", play.attackers(space), space)
    defenders = casualties(play, plan, "defender", play.defenders(space), space)
    volleys = [volley for volley in plan.volleys if volley.fires_in(number) and volley.step != Step.ANTI_AIR]
    replying = list(defenders.standing)
    sunk = _side_fires(
        play, [v for v in volleys if v.side == "attacker"], attackers.standing, defenders, number
    )
    replying = [unit for unit in replying if unit not in sunk]
    _side_fires(play, [v for v in volleys if v.side == "defender"], replying, attackers, number)
    _remove(play, defenders, "defender", space, "battle")
    _remove(play, attackers, "attacker", space, "battle")


def _side_fires(
    play: Play, volleys: Sequence[Volley], own: Sequence[Unit], enemy: Casualties, number: int
) -> list[Unit]:
    """Gives the victims that may not fire back."""
    space = own[0].space if own else ""
    silenced: list[Unit] = []
    targets = list(enemy.standing)
    for _, grouped in groupby(volleys, key=lambda volley: volley.pool or volley):
        # Marked casualties still draw fire, but a first strike's victims are gone (SE-10.5).
        alike = list(grouped)
        left = [unit for unit in targets if alike[0].first_strike or unit not in silenced]
        if group := [(volley, count) for volley in alike if (count := shots(play, volley, own, left))]:
            lead = group[0][0]
            for _ in range(_roll(play, group, _PURPOSES.get(lead.step, "fire"), space, number)):
                if (victim := enemy.hit(lead.targets)) and lead.first_strike:
                    silenced.append(victim)
    return silenced


def _roll(play: Play, group: Sequence[tuple[Volley, int]], kind: str, space: str, number: int) -> int:
    """Rolls one volley or one pool, and gives the hits."""
    lead, dice = group[0]
    firing = [
        {"power": volley.power, "kind": volley.kind, "count": count // volley.dice, "value": volley.value}
        for volley, count in group
    ]
    value, hits, rolls = lead.value, 0, []
    if lead.pool:
        hits, value = divmod(sum(volley.value * count for volley, count in group), SIDES)
        dice = int(value > 0)
    sure = hits
    purpose = Purpose(kind, space, number, lead.side, lead.power, lead.kind if len(group) == 1 else "", value)
    while dice:
        roll = play.roll(purpose, dice)
        rolls.append(roll.number)
        hits += sum(face <= value for face in roll.faces)
        dice = roll.faces.count(lead.repeat_on)
    play.report(
        "volley",
        purpose=kind,
        space=space,
        side=lead.side,
        firing=firing,
        hits_on=value,
        rolls=rolls,
        sure=sure,
        hits=hits,
    )
    return hits


def _remove(play: Play, side: Casualties, name: Side, battle: str, cause: str) -> None:
    """Cargo goes down with its ship, and so do an ally's fighters with an attacking carrier (SE-10.14)."""
    play.turn.losses += tuple(Loss(battle, name, unit.owner, unit.kind) for unit in side.marked)
    lost, drowned = {unit.id for unit in side.marked}, []
    for ship in side.marked:
        for rider in play.state.passengers(ship):
            if play.is_cargo(rider) or (name == "attacker" and rider.owner != ship.owner):
                drowned.append(rider)
            elif rider.id not in lost:
                play.state.update(rider, rider._replace(aboard=None))
    play.destroy(side.marked, cause)
    play.destroy(drowned, "aboard")
