"""Once the dice can change nothing, a battle ends without them (ED-9.6, ED-10.5 to ED-10.7)."""

from collections.abc import Sequence

from pbem.games.axis_allies.combat.fire import lose, shots
from pbem.games.axis_allies.combat.forces import opposing
from pbem.games.axis_allies.combat.plan import OTHER_SIDE, FirePlan
from pbem.games.axis_allies.combat.targets import can_hit
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.state import Side
from pbem.games.axis_allies.model.units import Unit


def _forces(position: Position, space: str) -> dict[Side, list[Unit]]:
    return {"attacker": position.attackers(space), "defender": opposing(position, space)}


def in_range(position: Position, plan: FirePlan, side: Side, number: int) -> Sequence[Unit]:
    """Returns the enemies that a side could hit, from that round on."""
    forces = _forces(position, plan.space)
    own, enemy = forces[side], forces[OTHER_SIDE[side]]
    to_come = (volley for volley in plan.volleys if volley.side == side and volley.fires_from(number))
    targets = {volley.targets for volley in to_come if shots(position, volley, own, enemy)}
    return [unit for unit in enemy if any(can_hit(position, each, unit) for each in targets)]


def is_stalemate(position: Position, plan: FirePlan, number: int) -> bool:
    return not any(in_range(position, plan, side, number) for side in OTHER_SIDE)


def remove_defenceless(play: Play, plan: FirePlan, side: Side, number: int) -> bool:
    """Removes a side's defenceless units if they are all that can be hit, and nothing can hit back."""
    if not any(unit.kind in plan.defenceless for unit in _forces(play, plan.space)[side]):
        return False
    exposed = in_range(play, plan, OTHER_SIDE[side], number)
    protected = any(unit.kind not in plan.defenceless for unit in exposed)
    # Guns have had their shot before the first round.
    if not exposed or protected or in_range(play, plan.without_guns(), side, number):
        return False
    lose(play, exposed, side, plan.space, "defenceless")
    return True
