"""Ross Starkey's Multinational Naval Air Prohibition: aircraft land only on their own power's carriers."""

from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.carriers import LAND
from pbem.text.problems import Problem

rule = Rule(
    "no-multinational-naval-air",
    "A fighter never lands on the carrier of another power",
    editions=CLASSIC_ONLY,
)


@rule.on(LAND)
def own_carriers_only(position: Position, aircraft: Unit, carrier: Unit) -> Problem | None:
    if aircraft.owner == carrier.owner:
        return None
    reason = f"In this game aircraft of {aircraft.owner} never land on a carrier of {carrier.owner}."
    return Problem("foreign-deck", reason, "Use a carrier of your own, or a territory.", rule.name)
