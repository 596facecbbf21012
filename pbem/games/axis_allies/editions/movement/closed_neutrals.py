"""No unit enters, attacks or flies over a territory that has no owner (ED-6.1)."""

from pbem.games.axis_allies.model.position import ENTER_NEUTRAL
from pbem.games.axis_allies.model.rule import Rule
from pbem.text.problems import Problem

rule = Rule("closed-neutrals", "Neutral and impassable territories cannot be entered or flown over")


@rule.on(ENTER_NEUTRAL)
def keep_out(territory: str) -> Problem:
    reason = f"{territory} is closed: no unit may enter it or fly over it."
    return Problem("closed-territory", reason, "Keep out of it.", "ED-6.1")
