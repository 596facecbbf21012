"""Every complex has its own fire against raiding bombers, which guns then leave alone (ED-9.7)."""

from collections.abc import Iterator

from pbem.games.axis_allies.combat.plan import FIRST_ROUND, FirePhase, Volley
from pbem.games.axis_allies.combat.raids import FLAK
from pbem.games.axis_allies.model.position import CITES, Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.protocol import Event

rule = Rule(
    "complex-flak",
    "A complex fires one die at each bomber that raids it",
    explains={"ED-9.7": "A complex rolls one die for each bomber that raids it, and hits on 1."},
)


@rule.on(FLAK)
def a_die_for_each_bomber(position: Position, space: str) -> Iterator[Volley]:
    if factory := position.complex_in(space):
        yield Volley(
            FirePhase.ANTI_AIR,
            "defender",
            factory.owner,
            factory.kind,
            1,
            targets="air",
            first_strike=True,
            rounds=FIRST_ROUND,
        )


@rule.on(CITES)
def cite(position: Position, event: Event) -> Iterator[str]:
    if event.kind == "raid":
        yield "ED-9.7"
