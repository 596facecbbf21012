"""Limited industrial damage (Ross Starkey): a complex can cost its owner twice its territory's value at most.

The limit is for one turn, bombers and rockets together. A capital has none while its own power holds it.
"""

from collections.abc import Iterator

from pbem.games.axis_allies.editions.classic import BOMBED, RAID_DAMAGE
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, ReportLine, Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.protocol import Data
from pbem.text.words import counted

rule = Rule(
    "limited-industrial-damage",
    "In one turn, raids and rockets cost at most twice a territory's value, except in a power's own capital",
    forgets=True,
    editions=CLASSIC_ONLY,
)


def _limit(book: Rulebook, territory: str) -> int:
    return 2 * book.land[territory].value


@rule.on(RAID_DAMAGE)
def hold_to_the_limit(damage: int, position: Position, territory: str) -> int:
    if position.book.capital.get(position.state.owners.get(territory, "")) == territory:
        return damage
    done: int = position.slot(rule).get(territory, 0)
    return min(damage, _limit(position.book, territory) - done)


@rule.on(BOMBED)
def keep_count(play: Play, territory: str, rolled: int, damage: int) -> None:
    earlier = play.slot(rule).get(territory, 0)
    play.state.slots.setdefault(rule.name, {})[territory] = earlier + damage
    if damage < rolled:
        play.report("damage-limited", space=territory, rolled=rolled, earlier=earlier)


@rule.tells("damage-limited")
def tell(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    earlier = f", of which it had taken {it['earlier']}" if it["earlier"] else ""
    limit = counted(_limit(book, it["space"]), "IPC")
    yield ReportLine(
        f"The dice came to {it['rolled']}, but the limit for {it['space']} is {limit} a turn{earlier}."
    )
