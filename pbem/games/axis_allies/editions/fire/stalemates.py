"""A battle ends once neither side can hit the other, and everybody stays (ED-10.7)."""

from pbem.games.axis_allies.combat.battle import STAY_IN_STALEMATE
from pbem.games.axis_allies.model.rule import Rule

rule = Rule(
    "stalemates",
    "A battle ends, and everybody stays, once neither side can hit the other",
    explains={"ED-10.7": "A battle ends, and everybody stays, once neither side can hit the other."},
)


@rule.on(STAY_IN_STALEMATE)
def stay(staying: bool) -> bool:
    return True
