"""Each attacking artillery lets one attacking infantry hit on 2 (ED-4.3)."""

from collections.abc import Iterator
from dataclasses import replace

from pbem.games.axis_allies.combat.plan import FIRE_PLAN, FirePhase, FirePlan, Pairing, Volley
from pbem.games.axis_allies.model.position import CITES, Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.protocol import Event

rule = Rule(
    "artillery-support",
    "Each attacking artillery lets one infantry hit on 2",
    explains={"ED-4.3": "Each attacking artillery lets one infantry hit on 2. They pair afresh each round."},
)


@rule.on(FIRE_PLAN)
def pair_them(plan: FirePlan, position: Position) -> FirePlan:
    attacking = (volley.kind for volley in plan.volleys if volley.step == FirePhase.ATTACK)
    supports = {kind: position.kind(kind).supports for kind in attacking}

    def split(volley: Volley) -> Iterator[Volley]:
        givers = tuple((kind, each[volley.kind]) for kind, each in supports.items() if volley.kind in each)
        if givers and volley.step == FirePhase.ATTACK:
            yield replace(volley, pairing=Pairing(givers, supported=False))
            yield replace(volley, pairing=Pairing(givers, supported=True), value=volley.value + 1)
        else:
            yield volley

    return replace(plan, volleys=tuple(part for volley in plan.volleys for part in split(volley)))


@rule.on(CITES)
def cite(position: Position, event: Event) -> Iterator[str]:
    if any(each.get("supported") for each in event.data.get("firing", ())):
        yield "ED-4.3"
