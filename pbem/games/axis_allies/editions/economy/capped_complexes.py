"""Every complex places at most its territory's value in a turn (ED-15.1, ED-15.2)."""

from collections.abc import Iterator

from pbem.games.axis_allies.economy.placement import NEW_COMPLEX, PLACEMENT_LIMIT, all_complexes, limit
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.turn.decisions import SECTIONS, Section
from pbem.text.problems import Problem

rule = Rule(
    "capped-complexes",
    "Every complex places at most its territory's value in a turn",
    rank=-1,  # other rules add to this limit, or take from it
    amends={"SE-16.3": "ED-15.1"},
)

LEAST_FOR_EXTRA = 3  # the value that a territory needs, for its complex's extra output (ED-3.7)


@rule.on(PLACEMENT_LIMIT)
def the_value(most: int | None, position: Position, factory: Unit) -> int | None:
    value = position.book.land[factory.space].value
    return value + (position.stats(factory).extra_output if value >= LEAST_FOR_EXTRA else 0)


@rule.on(NEW_COMPLEX)
def worthless_land(position: Position, territory: str) -> Problem | None:
    if position.book.land[territory].value:
        return None
    reason = f"A new complex needs a territory that is worth at least 1, and {territory} is worth nothing."
    return Problem("worthless-site", reason, "Build it elsewhere.", "ED-15.2")


@rule.on(SECTIONS)
def what_each_places(position: Position) -> Iterator[Section]:
    described: dict[str, list[str]] = {
        power: [] for power in position.book.powers if position.book.capital[power]
    }
    for factory in all_complexes(position):
        damage = f" (it has {factory.bombed} damage)" if factory.bombed else ""
        if factory.owner in described:
            described[factory.owner].append(f"{limit(position, factory)} in {factory.space}{damage}")
    lines = [(power, ", ".join(sites)) for power, sites in described.items() if sites]
    yield Section("position", "Units that each complex can place in a turn", lines)
