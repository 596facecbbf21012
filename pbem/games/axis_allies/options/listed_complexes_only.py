"""Darkest Hour's force lists taken literally: no complex starts where they list none."""

from collections.abc import Iterator

from pbem.games.axis_allies.hooks import STARTING_UNITS, TABLE_FAULTS
from pbem.games.axis_allies.rule import Rule
from pbem.games.axis_allies.rulebook import Rulebook
from pbem.games.axis_allies.units import Tally
from pbem.games.faults import Fault, name_faults, stray_keys
from pbem.games.protocol import Data

rule = Rule("listed-complexes-only", "Darkest Hour starts with no complex in Russia or Southern Europe")


@rule.on(STARTING_UNITS)
def without_the_complex(units: Tally, book: Rulebook, space: str) -> Tally:
    if space not in book.scenario.rules.get(rule.name, {}).get("unlisted", ()):
        return units
    return {
        owner: {kind: count for kind, count in kinds.items() if not book.kinds[kind].produces}
        for owner, kinds in units.items()
    }


@rule.on(TABLE_FAULTS)
def check(book: Rulebook, table: Data) -> Iterator[Fault]:
    yield from stray_keys(table, ["unlisted"])
    yield from name_faults(("unlisted",), table.get("unlisted", []), "a territory", book.land)
