"""A transport unloads into one territory a turn, in noncombat movement too (ED-8.2)."""

from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.transports import UNLOADING
from pbem.text.problems import illegal

rule = Rule(
    "one-landing-place",
    "A transport unloads into one territory a turn",
    amends={"SE-8.6": "ED-8.2", "SE-8.7": "ED-8.4", "SE-8.8": "ED-8.4"},
)


@rule.on(UNLOADING)
def one_beach(ship: Unit, position: Position, territory: str) -> Unit:
    if ship.beach not in ("", territory):
        reason = f"A transport unloads into one territory a turn, and this one has unloaded in {ship.beach}."
        raise illegal("two-landings", reason, "Unload the rest there, or keep it aboard.", "ED-8.2")
    return ship._replace(beach=territory)
