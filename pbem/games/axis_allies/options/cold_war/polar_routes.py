"""Polar routes, from Roger Cooper's 1962: under and over the ice, the northern zones are one move apart."""

from collections.abc import Mapping

from pbem.games.axis_allies.model.position import BORDERS, Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.setup import table_lists

rule = Rule(
    "polar-routes",
    "For subs, aircraft and missiles, the sea zones on the north edge are all one move apart",
    editions=CLASSIC_ONLY,
)

NORTH_EDGE = ("Eastern Canada SZ", "North Sea", "Karelia SZ", "Soviet Far East SZ", "Alaska SZ")
"""Unless the scenario lists its own `zones`."""
table_lists(rule, "zones", "a sea zone", lambda book: book.sea)


@rule.on(BORDERS)
def over_the_pole(exits: Mapping[str, int], position: Position, unit: Unit, space: str) -> Mapping[str, int]:
    book = position.book
    zones = book.table(rule).get("zones", NORTH_EDGE)
    if space not in zones:
        return exits
    # A land unit is asked about a sea zone only when the flight of its missile is measured.
    stats = position.stats(unit)
    if stats.domain == "sea" and not stats.withdraws:
        return exits
    return {zone: 1 for zone in zones if zone != space and zone in book.sea} | dict(exits)
