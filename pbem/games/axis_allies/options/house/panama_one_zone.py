"""From "Rule Variants": to the power that holds Panama, the zones at the canal's two ends are one."""

from collections.abc import Mapping

from pbem.games.axis_allies.model.position import BORDERS, Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.model.units import Unit

rule = Rule(
    "panama-one-zone",
    "Panama's owner crosses the canal for no movement; its allies still pay one move",
    editions=CLASSIC_ONLY,
)


@rule.on(BORDERS)
def cross_for_nothing(
    exits: Mapping[str, int], position: Position, unit: Unit, space: str
) -> Mapping[str, int]:
    for canal in position.book.scenario.canals:
        if canal.name == "Panama" and space in canal.between:
            held = all(position.turn.held_at_start.get(bank) == unit.owner for bank in canal.held_by)
            # A rocket is no crossing, and counts both zones.
            if held and position.stats(unit).domain != "land":
                return {step: 0 if step in canal.between else cost for step, cost in exits.items()}
    return exits
