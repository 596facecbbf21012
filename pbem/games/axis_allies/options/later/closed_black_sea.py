"""No ship enters or leaves the Black Sea (ED-6.3)."""

from pbem.games.axis_allies.model.position import STEP, Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.text.problems import Problem

BLACK_SEA = "SZ 16"

rule = Rule(
    "closed-black-sea",
    f"No ship enters or leaves the Black Sea, {BLACK_SEA}; aircraft still may",
    editions=frozenset({"anniversary", "1942-second-edition"}),
)


@rule.on(STEP)
def straits_are_shut(position: Position, unit: Unit, origin: str, step: str) -> Problem | None:
    if BLACK_SEA not in (origin, step) or position.stats(unit).domain != "sea":
        return None
    reason = f"No ship may enter or leave the Black Sea, {BLACK_SEA}."
    return Problem("straits-closed", reason, "Keep the ships on their side of the straits.", "ED-6.3")
