"""Darkest Hour's force lists are taken literally: no complex starts where they list none."""

from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.units import Tally
from pbem.games.axis_allies.setup import STARTING_UNITS, table_lists

rule = Rule(
    "listed-complexes-only",
    "Darkest Hour starts with no complex in Russia or Southern Europe",
    editions=CLASSIC_ONLY,
)
table_lists(rule, "unlisted", "a territory", lambda book: book.land)


@rule.on(STARTING_UNITS)
def without_the_complex(units: Tally, book: Rulebook, space: str) -> Tally:
    if space not in book.table(rule).get("unlisted", ()):
        return units
    return {
        owner: {kind: count for kind, count in kinds.items() if not book.kinds[kind].produces}
        for owner, kinds in units.items()
    }
