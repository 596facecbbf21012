"""Low luck: a side's values are added, each full 6 is a hit, and one die is rolled for the rest."""

from dataclasses import replace

from pbem.games.axis_allies.combat.plan import FIRE_PLAN, SIDES, FirePlan, Volley
from pbem.games.axis_allies.combat.raids import DAMAGE_DIE
from pbem.games.axis_allies.combat.targets import narrowest_first
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule

rule = Rule(
    "low-luck",
    "Combat values are added: each full 6 is a hit, and one die is rolled for the rest",
    rank=9,  # it pools the volleys that other rules have made
)


@rule.on(FIRE_PLAN)
def pool_the_fire(plan: FirePlan, position: Position) -> FirePlan:
    # Hits can share a pool only if they are alike, so subs, guns and support shots keep their own.
    pooled = [
        replace(_one_die(_unchained(v)), pool=f"{v.step.name} {v.targets} {v.first_strike}")
        for v in plan.volleys
    ]
    # Subs go first, while there are still ships to take their hits.
    pooled.sort(key=lambda volley: (volley.step, narrowest_first(volley.targets), volley.pool))
    return replace(plan, volleys=tuple(pooled))


@rule.on(DAMAGE_DIE)
def three_or_four(face: int, position: Position) -> int:
    """Counts a raid's die as 3 or 4, as tournaments do, except in Classic, where it is rolled in full."""
    if position.book.scenario.edition == "classic":
        return face
    return 3 if face <= SIDES // 2 else 4


def _one_die(volley: Volley) -> Volley:
    """Gives dice of which the best counts their average worth: the better of two at 4 adds 5."""
    if not volley.best_die:
        return volley
    all_miss = (1 - min(volley.value / SIDES, 1)) ** volley.dice
    return replace(volley, value=round(SIDES * (1 - all_miss)), dice=1, best_die=False)


def _unchained(volley: Volley) -> Volley:
    """Raises by a fifth, its average worth, the value of a die that can earn another: a jet at 5 adds 6."""
    if not volley.repeat_on:
        return volley
    return replace(volley, value=round(volley.value * SIDES / (SIDES - 1)), repeat_on=0)
