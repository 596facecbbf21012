"""An attacker may order a retreat when the odds fall below a threshold.

The figure rests on the position and the attacker's own clauses, which the record reveals, so an audit can
work it out again. The defender's secret orders play no part.
"""

from dataclasses import replace

from pbem import work
from pbem.games.axis_allies.combat.battle import begin
from pbem.games.axis_allies.combat.clauses import CHECK_CLAUSE
from pbem.games.axis_allies.combat.retreats import ODDS_ARE_BELOW
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.state import Battle
from pbem.games.axis_allies.odds.limits import TooBig, within
from pbem.games.axis_allies.odds.matchup import Matchup, matchup
from pbem.text.problems import Refused

rule = Rule("retreat-on-odds", "An attacker may order a retreat for when its odds fall below a figure")

_PLACES = 9  # machines differ in about the 15th
_ALL_ROUNDS = 4  # the work for every round, against that for the first: the forces shrink


def _from_here_on(play: Play, battle: Battle) -> Matchup:
    blind = play.fork()
    blind.secrets = [given for given in play.secrets if isinstance(given.form, forms.Attack)]
    return replace(matchup(blind, battle), round=battle.round + 1)


@rule.on(ODDS_ARE_BELOW)
def odds_are_below(below: bool, play: Play, battle: Battle, percentage: int) -> bool:
    """Says whether the attack's chance after the latest round is below the percentage.

    Past the limit of size the attack goes on, since dice have been rolled.
    """
    from pbem.games.axis_allies.odds.rounds import Solver  # numpy is slow to load

    try:
        endings = Solver(_from_here_on(play, battle)).endings()
    except TooBig:
        return False
    # Only land units open a way back or come ashore, so otherwise the attack was only ever an air strike.
    to_take = battle.space in play.book.land and (battle.approaches or battle.amphibious)
    chance = endings.attacker_takes if to_take else endings.attacker_wins
    return round(chance, _PLACES) < percentage / 100


@rule.on(CHECK_CLAUSE)
def check_size(play: Play, order: forms.Attack | forms.Defend) -> None:
    """Refuses the clause, before any die, if its battle is too big to work out after each round."""
    clause, space = order.clause, order.space
    if not (isinstance(order, forms.Attack) and isinstance(clause, forms.Retreat) and clause.when == "odds"):
        return
    from pbem.games.axis_allies.odds.rounds import Solver

    trial = play.fork()
    paused = play.turn.battle
    battle = paused if paused and paused.space == space else begin(trial, space)
    try:
        # This runs each time that the orders are tried, so it counts as work on them.
        points = Solver(_from_here_on(trial, battle), work.ORDERS).points()
        with within(work.ODDS):
            work.ODDS.reserve(_ALL_ROUNDS * points, f"retreat from {space}")
    except TooBig as refusal:
        fix = "Retreat after a round, or when down to so many units."
        raise Refused(replace(problem, fix=fix) for problem in refusal.problems) from refusal
