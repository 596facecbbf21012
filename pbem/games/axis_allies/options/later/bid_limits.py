"""Tournaments keep a bid from being piled up in one place (ED-19.2, ED-19.3)."""

from collections.abc import Iterator

from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.options.club.bids.orders import powers_bid_for
from pbem.games.axis_allies.options.club.bids.placing import BID_UNIT, FLEET_OWNERS, MOST_IN_A_SPACE
from pbem.games.axis_allies.setup import TABLE_FAULTS
from pbem.games.protocol import Data
from pbem.scenario_files.errors import ScenarioError, stray_keys, unknown
from pbem.text.problems import Problem

rule = Rule("bid-limits", "A bid adds one unit to a space at most, and a ship only where its power has one")


@rule.on(MOST_IN_A_SPACE)
def one(most: int) -> int:
    return 1


@rule.on(FLEET_OWNERS)
def with_ships_there(position: Position, zone: str) -> Iterator[str]:
    owners = {ship.owner for ship in position.only("sea", position.state.at(zone))}
    yield from (power for power in powers_bid_for(position.book) if power in owners)


@rule.on(BID_UNIT)
def allowed(position: Position, owner: str, kind: str, space: str) -> Problem | None:
    book = position.book
    if space in book.sea and owner not in with_ships_there(position, space):
        reason = f"A bid goes to sea only where its power has ships, and {owner} has none in {space}."
        return Problem("no-fleet", reason, "Name another zone.", "ED-19.3")
    barred = book.table(rule).get("barred", {})
    if kind in (*barred.get("all", ()), *barred.get(owner, ())):
        reason = f"A bid cannot buy {book.plural(kind)} for {owner}."
        return Problem("barred-unit", reason, "Choose another unit.", "ED-19.2")
    return None


@rule.on(TABLE_FAULTS)
def check_table(book: Rulebook, table: Data) -> Iterator[ScenarioError]:
    yield from stray_keys(table, ("barred",))
    barred = table.get("barred", {})
    if not isinstance(barred, dict) or not all(isinstance(kinds, list) for kinds in barred.values()):
        yield ScenarioError(("barred",), "This is no table of lists.", 'Write it like: { all = ["bomber"] }')
        return
    for power, kinds in barred.items():
        if power not in ("all", *book.powers):
            yield unknown(("barred", power), power, "a power", book.powers)
        strange = (str(kind) for kind in kinds if str(kind) not in book.kinds)
        yield from (unknown(("barred", power), kind, "a kind of unit", book.kinds) for kind in strange)
