"""In IAAPA's form of SE-3.4 a discovery waits for the turn's end, so a turn can be one mail."""

from collections.abc import Iterator

from pbem.games.axis_allies.economy.research import DISCOVERED, awaited
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.rule import ReportLine, Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.turn.phases import TURN_END
from pbem.games.protocol import Data

rule = Rule("delayed-technology", "What research finds has no effect until the end of that turn")


@rule.on(DISCOVERED)
def hold_back(play: Play, technology: str) -> None:
    play.state.tech[play.power] = tuple(name for name in play.state.tech[play.power] if name != technology)


@rule.on(TURN_END)
def put_to_work(play: Play) -> None:
    for name in awaited(play):
        play.state.tech[play.power] += (name,)
        play.report("in-service", power=play.power, name=name, new=True)


@rule.tells("in-service")
def tell(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    yield ReportLine(f"From now on {it['power']} has the use of {book.title(it['name'])}.", power=it["power"])
