"""One gun in each territory may fire a rocket, and each complex may be fired at once a turn (ED-13.5)."""

from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.moves import ROCKET
from pbem.games.axis_allies.movement.routes import spread
from pbem.text.problems import Problem

rule = Rule(
    "rockets-from-each-territory",
    "One gun in each territory may fire a rocket, each at a different complex",
    amends={"SE-13.4": "ED-13.5", "SE-13.5": "ED-13.5"},
    explains={"ED-13.5": "A rocket rolls one die, which counts as a bomber's does, and nothing fires at it."},
)


@rule.on(ROCKET)
def from_where_it_stands(position: Position, gun: Unit, target: str) -> Problem | None:
    if not gun.moved_in:
        return None
    reason = "A gun makes no combat move, even to fire a rocket."
    return Problem("quiet-move", reason, f"Fire from {gun.start}, or move it under Noncombat:.", "ED-6.8")


@rule.on(ROCKET)
def one_from_and_one_at(position: Position, gun: Unit, target: str) -> Problem | None:
    for other in (unit for unit in position.all_mine() if unit.mission == "rocket"):
        if other.space == gun.space:
            reason = f"One gun in a territory fires a rocket, and {gun.space} fires at {other.target}."
            return Problem("second-rocket", reason, "Choose one target.", "ED-13.5")
        if other.target == target:
            reason = f"A complex takes one rocket a turn, and {other.space} fires at {target}."
            return Problem("second-rocket", reason, "Choose another complex.", "ED-13.5")
    return None


@rule.on(ROCKET)
def not_over_closed_land(position: Position, gun: Unit, target: str) -> Problem | None:
    reach = position.stats(gun).rocket_range
    flights = spread(position, gun, reach, lambda _, step: not position.is_neutral(step), lawful=False)
    if any(route[-1] == target for _, route in flights):
        return None
    reason = f"{target} is more than {reach} spaces from {gun.space}, going round closed territories."
    return Problem("out-of-range", reason, "Choose a nearer complex.", "ED-13.5")
