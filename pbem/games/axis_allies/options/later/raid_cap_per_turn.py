"""All raids and rockets on a territory take at most its value in one power's turn (ED-13.2)."""

from collections.abc import Iterator

from pbem.games.axis_allies.editions.classic import BOMBED, RAID_DAMAGE
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import ReportLine, Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.protocol import Data
from pbem.text.words import counted

rule = Rule(
    "raid-cap-per-turn",
    "In one turn, all raids and rockets on a territory together take at most its value",
    editions=frozenset({"revised"}),
    replaces=frozenset({"raid-cap-per-bomber"}),
    amends={"SE-13.2": "ED-13.2"},
    explains={"ED-13.2": "Raids and rockets take cash, at most the territory's value in one power's turn."},
    forgets=True,
)


@rule.on(RAID_DAMAGE)
def what_is_left(damage: int, position: Position, territory: str) -> int:
    done: int = position.slot(rule).get(territory, 0)
    return min(damage, position.book.land[territory].value - done)


@rule.on(BOMBED)
def keep_count(play: Play, territory: str, rolled: int, damage: int) -> None:
    earlier = play.slot(rule).get(territory, 0)
    play.state.slots.setdefault(rule.name, {})[territory] = earlier + damage
    if damage < rolled:
        play.report("raid-capped", space=territory, rolled=rolled, earlier=earlier)


@rule.tells("raid-capped")
def tell(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    most = counted(book.land[it["space"]].value, "IPC")
    earlier = f", and has already lost {it['earlier']}" if it["earlier"] else ""
    yield ReportLine(
        f"The dice came to {it['rolled']}, but {it['space']} loses at most {most} a turn{earlier}."
    )
