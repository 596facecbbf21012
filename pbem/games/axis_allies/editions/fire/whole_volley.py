"""A side rolls all its dice before any casualty is chosen, so that no hit is wasted needlessly (ED-10.1)."""

from collections.abc import Iterator
from dataclasses import replace

from pbem.games.axis_allies.combat.plan import FIRE_PLAN, FirePlan
from pbem.games.axis_allies.combat.targets import narrowest_first
from pbem.games.axis_allies.model.position import CITES, Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.protocol import Event

rule = Rule(
    "whole-volley",
    "A side rolls all its dice before any casualty is chosen",
    amends={"SE-20": "ED-19.4", "SE-10.3": "ED-19.4"},
    explains={
        "SE-4.1": "A unit hits by rolling its value or lower.",
        "ED-4.4": "A battleship sinks at its second hit in a battle, and is whole again afterwards.",
        "ED-19.4": "Each side's order of loss picks its casualties. Without one, the cheapest go first.",
    },
    rank=8,  # it sorts the volleys that other rules have made
)


@rule.on(FIRE_PLAN)
def count_every_hit(plan: FirePlan, position: Position) -> FirePlan:
    volleys = sorted(plan.volleys, key=lambda volley: (volley.step, narrowest_first(volley.targets)))
    return replace(plan, volleys=tuple(volleys), whole_volley=True)


@rule.on(CITES)
def cite(position: Position, event: Event) -> Iterator[str]:
    if event.kind == "first-hit":
        yield "ED-4.4"
