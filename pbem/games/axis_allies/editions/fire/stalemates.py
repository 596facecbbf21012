"""A battle ends once neither side can hit the other, and everybody stays (ED-10.7)."""

from collections.abc import Iterator

from pbem.games.axis_allies.combat.battle import STAY_IN_STALEMATE
from pbem.games.axis_allies.model.position import CITES, Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.protocol import Event

rule = Rule(
    "stalemates",
    "A battle ends, and everybody stays, once neither side can hit the other",
    explains={"ED-10.7": "A battle ends, and everybody stays, once neither side can hit the other."},
)


@rule.on(STAY_IN_STALEMATE)
def stay(staying: bool) -> bool:
    return True


@rule.on(CITES)
def cite(position: Position, event: Event) -> Iterator[str]:
    if event.kind == "result" and event.data["result"] == "stalemate":
        yield "ED-10.7"
