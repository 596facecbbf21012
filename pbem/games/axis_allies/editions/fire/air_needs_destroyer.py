"""Aircraft can hit a submarine only while their side has a destroyer in the battle (ED-11.7)."""

from collections.abc import Iterator
from dataclasses import replace

from pbem.games.axis_allies.combat.plan import FIRE_PLAN, OTHER_SIDE, Condition, FirePlan, Volley
from pbem.games.axis_allies.combat.targets import Kinds
from pbem.games.axis_allies.model.position import CITES, Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.protocol import Event

rule = Rule(
    "air-needs-destroyer",
    "Aircraft can hit submarines only with a destroyer of their own side in the battle",
    explains={"ED-11.7": "Aircraft can hit submarines only while their side has a destroyer in the battle."},
)


@rule.on(FIRE_PLAN)
def hide_the_subs(plan: FirePlan, position: Position) -> FirePlan:
    kinds = position.book.kinds
    visible = Kinds(tuple(kind for kind, stats in kinds.items() if not stats.submerges))
    subs = tuple(kind for kind, stats in kinds.items() if stats.submerges)
    with_subs = {volley.side for volley in plan.volleys if volley.kind in subs}

    def split(volley: Volley) -> Iterator[Volley]:
        own, enemy = volley.side, OTHER_SIDE[volley.side]
        if not (kinds[volley.kind].domain == "air" and volley.targets == "any" and enemy in with_subs):
            yield volley
            return
        among_subs, hunters = Condition(enemy, subs, present=True), plan.hunters(position, own)
        # With no submarine left their hits are like any others, and low luck adds them to the same total.
        yield replace(volley, only_if=(Condition(enemy, subs, present=False),))
        yield replace(volley, only_if=(among_subs, Condition(own, hunters, present=True)))
        yield replace(volley, only_if=(among_subs, Condition(own, hunters, present=False)), targets=visible)

    return replace(plan, volleys=tuple(part for volley in plan.volleys for part in split(volley)))


@rule.on(CITES)
def cite(position: Position, event: Event) -> Iterator[str]:
    if event.kind == "battle":
        sides = [position.stats_in(event.data[side]) for side in ("attackers", "defenders")]
        for own, enemy in (sides, sides[::-1]):
            if any(stats.domain == "air" for stats in own) and any(stats.submerges for stats in enemy):
                yield "ED-11.7"
