"""In Roger Cooper's 1962, ships can sail three zones in noncombat movement."""

from pbem.games.axis_allies.model.position import RANGE, Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.model.units import Unit

rule = Rule("fast-ships", "Ships move 3 in noncombat movement", editions=CLASSIC_ONLY)


@rule.on(RANGE)
def one_zone_further(move: int, position: Position, unit: Unit, phase: str) -> int:
    # Added, so that a ship which another rule has made faster keeps its lead.
    is_faster = phase == "noncombat" and move > 0 and position.stats(unit).domain == "sea"
    return move + 1 if is_faster else move
