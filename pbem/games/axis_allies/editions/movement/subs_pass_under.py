"""A submarine passes through a hostile zone in either phase, unless a destroyer is there (ED-6.4)."""

from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.routes import HALT, PASSAGE
from pbem.text.problems import Problem

rule = Rule("subs-pass-under", "A submarine passes under enemy ships, unless one is a destroyer")


@rule.on(PASSAGE)
def pass_under(problem: Problem | None, position: Position, unit: Unit, zone: str) -> Problem | None:
    if not position.stats(unit).submerges:
        return problem
    for ship in position.enemy_ships(zone):
        if position.stats(ship).hunts_subs:
            reason = f"An enemy {position.book.label(ship.kind)} in {zone} stops a submarine there."
            return Problem("must-stop", reason, "Go another way.", "ED-6.4")
    return None


@rule.on(HALT)
def stop_among_enemies(problem: Problem | None, position: Position, unit: Unit, zone: str) -> Problem | None:
    """Lets a submarine stop there only if it blocks no zone itself."""
    stats = position.stats(unit)
    if not stats.submerges:
        return problem
    if not stats.blocks:
        return None
    reason = f"Enemy ships are in {zone}, and a submarine cannot end a noncombat move among them."
    return Problem("not-friendly", reason, "Stop elsewhere, or attack them under Combat:.", "ED-6.4")
