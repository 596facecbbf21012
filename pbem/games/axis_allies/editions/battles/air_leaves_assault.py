"""Aircraft may break off from a landing, and land units fight on (ED-12.4)."""

from pbem.games.axis_allies.combat.retreats import FREE_TO_LEAVE, RETREAT, free_to_leave, is_a_landing
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.text.problems import Problem

rule = Rule(
    "air-leaves-assault",
    "Aircraft may break off from an amphibious assault",
    amends={
        "SE-11.2": "ED-10.8",
        "SE-11.4": "ED-10.8",
        "SE-12.4": "ED-12.1",
        "SE-12.5": "ED-12.1",
        "SE-12.6": "ED-12.4",
    },
    explains={
        "ED-10.8": "Attackers retreat together, to one friendly space that a land unit or ship came from. "
        "A zone with a battle this turn is closed.",
        "ED-12.1": "Ships off the beach bombard once, in round 1, unless a sea battle was fought there.",
        "ED-12.4": "Aircraft may break off from a landing. Troops that came from the sea fight on.",
    },
)


@rule.on(FREE_TO_LEAVE)
def only_aircraft(leaving: list[Unit], position: Position, space: str) -> list[Unit]:
    return position.only("air", leaving) if is_a_landing(position, space) else leaving


@rule.on(RETREAT)
def nobody_can(position: Position, space: str) -> Problem | None:
    if not is_a_landing(position, space) or free_to_leave(position, space):
        return None
    who = "land units cannot retreat, however they came"
    if all(map(position.has_landed, position.attackers(space))):
        who = "they cannot retreat"
    reason = f"Troops land in {space} from the sea, and {who}. You have nothing there that can."
    return Problem("no-retreat", reason, "Leave this clause out.", "SE-12.6")
