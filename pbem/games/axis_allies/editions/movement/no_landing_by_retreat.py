"""An attacking fighter cannot count on its carrier's retreat for a place to land (ED-7.1)."""

from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.movement.carriers import COUNT_ON_RETREAT

rule = Rule(
    "no-landing-by-retreat",
    "A zone that a carrier could retreat to is no landing place for an attacking fighter",
    amends={"SE-7.3": "ED-7.1", "SE-7.6": "ED-7.1"},
)


@rule.on(COUNT_ON_RETREAT)
def never(counts: bool) -> bool:
    return False
