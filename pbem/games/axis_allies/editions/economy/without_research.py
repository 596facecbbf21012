"""The later editions have no research, unless the players agree to Anniversary's (ED-2.4)."""

from pbem.games.axis_allies.economy.research import RESEARCH
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.text.problems import Problem

rule = Rule("without-research", "No technology can be developed")


@rule.on(RESEARCH)
def sell_no_dice(position: Position) -> Problem:
    return Problem("no-research", "There is no research in this game.", "Leave this line out.", "ED-2.4")
