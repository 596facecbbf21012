"""An enemy gun or complex ends a blitz in its territory (ED-6.2)."""

from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.routes import PASSAGE
from pbem.text.problems import Problem
from pbem.text.words import listed

rule = Rule(
    "installations-stop-blitz",
    "An enemy gun or complex stops a blitz",
    rank=1,  # it also stops a unit that another rule lets blitz
)


@rule.on(PASSAGE)
def stop_there(problem: Problem | None, position: Position, unit: Unit, space: str) -> Problem | None:
    if problem or space in position.book.sea or not (standing := position.enemies(space)):
        return problem
    what = listed(dict.fromkeys(position.book.label(each.kind) for each in standing))
    reason = f"A blitz cannot pass the enemy's {what} in {space}."
    return Problem("must-stop", reason, f"Stop in {space}, or go another way.", "ED-6.2")
