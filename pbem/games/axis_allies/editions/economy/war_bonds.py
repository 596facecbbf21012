"""A power with War Bonds rolls for extra IPCs whenever it collects income (ED-3.7)."""

from collections.abc import Iterator

from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import ReportLine, Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.state import PendingAction
from pbem.games.axis_allies.turn.phases import PHASES, Phase
from pbem.games.protocol import Data
from pbem.record.dice.source import Purpose

rule = Rule("war-bonds", "A power with War Bonds adds one die to each income")


def _sell(play: Play) -> None:
    if rule.name in play.state.tech[play.power] and play.holds_capital(play.power):
        play.turn.agenda += (PendingAction(rule.name),)


@rule.on(PHASES)
def before_income(phases: tuple[Phase, ...], position: Position) -> tuple[Phase, ...]:
    at = [phase.name for phase in phases].index("income")
    return (*phases[:at], Phase(rule.name, "War Bonds", close=_sell), *phases[at:])


@rule.settles(rule.name)
def roll(play: Play, action: PendingAction) -> None:
    die = play.roll(Purpose(rule.name, side="attacker", power=play.power), 1)
    play.report(rule.name, power=play.power, roll=die.number)
    play.credit(play.power, die.faces[0], "War Bonds")


@rule.tells(rule.name)
def tell(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    yield ReportLine(f"Roll {it['roll']}, War Bonds:", rolls=(it["roll"],), power=it["power"])
