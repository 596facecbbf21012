"""A fire plan is rolled one round at a time (SE-10.2, SE-10.5)."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from pbem.games.axis_allies.combat.casualties import Casualties
from pbem.games.axis_allies.combat.forces import opposing
from pbem.games.axis_allies.combat.plan import OTHER_SIDE, FirePhase, FirePlan, Pool, Volley, throw
from pbem.games.axis_allies.combat.targets import Hit, Kinds, can_hit
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.state import Loss, Side
from pbem.games.axis_allies.model.units import Unit, tally
from pbem.games.protocol import Data
from pbem.record.dice.source import Purpose

_PURPOSES = {FirePhase.BARRAGE: "bombardment", FirePhase.ANTI_AIR: "anti-air", FirePhase.SUPPORT: "support"}
_LONGEST_CHAIN = 100  # fair dice never get there, but a case whose dice all show 1 must end


def casualties(
    position: Position, plan: FirePlan, side: Side, units: Sequence[Unit], battle: str
) -> Casualties:
    earlier = [loss for loss in position.turn.losses if (loss.space, loss.side) == (battle, side)]
    fought = position.turn.battle
    return Casualties(position, units, plan.losses[side], earlier, fought.damaged if fought else ())


def shots(position: Position, volley: Volley, own: Sequence[Unit], enemy: Sequence[Unit]) -> int:
    """Returns how many dice the volley has. Every unit that has a target rolls."""
    targets = sum(can_hit(position, volley.targets, unit) for unit in enemy)
    if volley.step == FirePhase.ANTI_AIR:
        return volley.dice_at(targets)
    for condition in volley.only_if:
        units = own if condition.side == volley.side else enemy
        if any(unit.kind in condition.kinds for unit in units) != condition.present:
            return 0
    armed = Counter((unit.owner, unit.kind) for unit in own if not unit.unarmed)
    return volley.firing(armed) * volley.dice if targets else 0


def anti_air_fire(
    play: Play, plan: FirePlan, aircraft: Sequence[Unit], bound_for: str, purpose: str, number: int = 1
) -> None:
    """Rolls each of the guns' volleys, with the losses by the attacker's order (SE-9.4)."""
    victims = casualties(play, plan, "attacker", aircraft, bound_for)
    for volley in plan.guns(number):
        if count := shots(play, volley, (), victims.standing):
            for _ in range(_roll(play, [(volley, count)], purpose, plan.space, number if number > 1 else 0)):
                victims.hit(volley.hit)
    remove_casualties(play, victims, "attacker", bound_for, "anti-air")


def fire_round(play: Play, plan: FirePlan, number: int) -> None:
    space = plan.space
    if number > 1 and plan.guns(number):
        anti_air_fire(play, plan, play.only("air", play.attackers(space)), space, "anti-air", number)
    sides: dict[Side, Casualties] = {
        "attacker": casualties(play, plan, "attacker", play.attackers(space), space),
        "defender": casualties(play, plan, "defender", opposing(play, space), space),
    }
    flying = {side: play.has("air", units.standing) for side, units in sides.items()}
    present = {side: units.standing for side, units in sides.items()}
    plan = plan.as_round_begins(lambda side, kinds: any(unit.kind in kinds for unit in sides[side].standing))
    for opening in (True, False):
        # Marked casualties still fire and draw fire, but a first strike's victims are gone (SE-10.5).
        left = dict(present)
        for side, enemy in OTHER_SIDE.items():
            pools = plan.pools(number, side, opening, flying[enemy])
            scored = [
                (pool[0], _hits(play, pool, present[side], present[enemy], space, number)) for pool in pools
            ]
            sides[enemy].take((hit for _, hits in scored for hit in hits), plan.whole_volley)
            if any(volley.first_strike and hits for volley, hits in scored):
                left[enemy] = sides[enemy].standing
        present = left
    remove_casualties(play, sides["defender"], "defender", space, "battle")
    remove_casualties(play, sides["attacker"], "attacker", space, "battle")


def fire_pool(
    play: Play, pool: Pool, own: list[Unit], enemy: list[Unit], victims: Casualties, space: str, number: int
) -> None:
    """Rolls the volleys of a pool that have a target in that round, and marks the casualties."""
    victims.take(_hits(play, pool, own, enemy, space, number), whole_volley=False)


def _hits(play: Play, pool: Pool, own: list[Unit], enemy: list[Unit], space: str, number: int) -> list[Hit]:
    counts = [(volley, shots(play, volley, own, enemy)) for volley in pool]
    firing = [(volley, count) for volley, count in counts if count]
    if not firing:
        return []
    return [pool[0].targets] * _roll(play, firing, _PURPOSES.get(firing[0][0].step, "fire"), space, number)


def _described(volley: Volley, dice: int) -> Data:
    facts = {"power": volley.power, "kind": volley.kind, "count": dice // volley.dice, "value": volley.value}
    if volley.pairing and volley.pairing.supported:
        facts["supported"] = True
    if volley.best_die and volley.dice > 1:
        facts["best_of"] = volley.dice
    if volley.step == FirePhase.ANTI_AIR and isinstance(volley.targets, Kinds):
        facts["at"] = list(volley.targets.names)
    if volley.most:
        facts["most"] = volley.most
    return facts


def _roll(play: Play, group: Sequence[tuple[Volley, int]], kind: str, space: str, number: int) -> int:
    """Rolls one volley or one pool, and gives the hits."""
    lead = group[0][0]
    firing = [_described(volley, count) for volley, count in group]
    sure, dice, value, repeat_on, best_of = throw(group)
    hits = sure
    rolls: list[int] = []
    purpose = Purpose(kind, space, number, lead.side, lead.power, lead.kind if len(group) == 1 else "", value)
    while dice and len(rolls) < _LONGEST_CHAIN:
        roll = play.roll(purpose, dice)
        rolls.append(roll.number)
        hits += sum(min(roll.faces[n : n + best_of]) <= value for n in range(0, dice, best_of))
        dice = roll.faces.count(repeat_on)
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


def goes_down_with(position: Position, ship: Unit, rider: Unit) -> bool:
    """Says whether a rider sinks too, as cargo and an attacking ally's fighters do (SE-10.14)."""
    return position.is_cargo(rider) or ship.owner == position.power != rider.owner


def remove_casualties(play: Play, side: Casualties, name: Side, battle: str, cause: str) -> None:
    if side.damaged and (fought := play.turn.battle):
        play.turn.battle = replace(fought, damaged=(*fought.damaged, *(unit.id for unit in side.damaged)))
        play.report("first-hit", space=battle, units=tally(side.damaged))
    lose(play, side.marked, name, battle, cause, side.came)


def lose(
    play: Play,
    units: Sequence[Unit],
    side: Side,
    battle: str,
    cause: str,
    came: Callable[[Unit], str] = lambda _: "",
) -> None:
    """Removes units from a battle, with all that goes down with them."""
    play.turn.losses += tuple(Loss(battle, side, unit.owner, unit.kind, came(unit)) for unit in units)
    lost = {unit.id for unit in units}
    drowned = []
    for ship in units:
        for rider in play.state.passengers(ship):
            if goes_down_with(play, ship, rider) or cause == "anti-air":
                drowned.append(rider)
            elif rider.id not in lost:
                play.state.change(rider, aboard=None)
    play.destroy(units, cause)
    play.destroy(drowned, "aboard")
