"""Restricted new industry (Darkest Hour): a bought complex builds no battleships, carriers or bombers."""

from pbem.games.axis_allies.economy.placement import PLACE
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.text.problems import Problem

rule = Rule(
    "restricted-new-industry",
    "A complex bought during the game cannot build battleships, carriers or bombers",
    editions=CLASSIC_ONLY,
)

RESTRICTED = ("battleship", "carrier", "bomber")


@rule.on(PLACE)
def not_at_new_complex(position: Position, kind: str, territory: str) -> Problem | None:
    factory = position.complex_in(territory)
    if kind not in RESTRICTED or not factory or not factory.built:
        return None
    units = position.book.plural(kind)
    reason = f"The complex in {territory} was bought during the game, so it cannot build {units}."
    return Problem("new-industry", reason, "Use a complex that the game began with.", rule.name)
