"""The chance of each pair of states is carried through the rounds of a battle.

The table has a row for each of the attacker's states and a column for each of the defender's.
"""

from dataclasses import replace
from functools import reduce
from math import prod

import numpy as np

from pbem import work
from pbem.games.axis_allies.combat.fire import casualties
from pbem.games.axis_allies.combat.plan import OTHER_SIDE
from pbem.games.axis_allies.combat.targets import Hit
from pbem.games.axis_allies.model.state import Side
from pbem.games.axis_allies.odds.exchanges import Exchanges, Round, Shots, Stage, Stages
from pbem.games.axis_allies.odds.hits import kept_possible
from pbem.games.axis_allies.odds.leaving import Leaving
from pbem.games.axis_allies.odds.limits import check_cells, check_steps, check_units
from pbem.games.axis_allies.odds.matchup import Matchup
from pbem.games.axis_allies.odds.states import Chances, Mask, Outcomes, SideStates, defended

_CERTAIN = 1 - 1e-9
_BLOCK = 34  # columns


def _visits(arriving: Chances, moves: Chances, moving: Mask) -> Chances:
    """Counts how often each column is reached, if those that are `moving` keep going on by `moves`.

    The system is triangular. numpy has no solver for that, so its general one is given a block at a time.
    """
    visits = arriving.copy()
    for start in reversed(range(0, len(visits), _BLOCK)):
        block = slice(start, start + _BLOCK)
        system = moves[block, block].T * (-1.0 * moving[block])
        system.flat[:: len(system) + 1] += 1
        visits[block] = np.linalg.solve(system, visits[block])
        visits[:start] += (visits[block] * moving[block]) @ moves[block, :start]
    return kept_possible(visits)


def _through(table: Chances, stages: Stages) -> Chances:
    for stage in stages:
        before, table = kept_possible(table), np.zeros_like(table)
        for row in np.flatnonzero(before.any(axis=1)).tolist():
            stage.shots(row).carry(before[row], table)
    return table


class _RowShots(dict[Stage, Shots]):
    """These are each stage's shots for one row, worked out when first asked for."""

    def __init__(self, row: int) -> None:
        self.row = row

    def __missing__(self, stage: Stage) -> Shots:
        return self.setdefault(stage, stage.shots(self.row))


class Solver:
    """A solver works out one battle. Making one raises TooBig or TooMuchWork before any real work."""

    def __init__(self, matchup: Matchup, budget: work.Budget = work.ODDS) -> None:
        self.matchup, self._budget, plan = matchup, budget, matchup.plan
        support = sum({v.kind: v.offshore for v in plan.volleys if v.offshore}.values())
        for count in (len(matchup.attackers), len(matchup.defenders), support):
            check_units(count)
        sides = {side: self._states(side) for side in OTHER_SIDE}
        self.attackers, self.defenders = sides.values()
        cells = len(self.attackers) * len(self.defenders)
        check_steps(len(self.attackers), len(self.defenders), 0)
        check_cells(cells)
        if work.is_limited():
            check_cells(len(self.defenders) ** 2)
        named = [number for volley in plan.volleys for number in volley.rounds or ()]
        # From this round on every round is alike.
        leaving = [max(each.after, 1) for side in sides for each in matchup.exits(side)]
        leaving += [each.after for each in matchup.departures]
        self._steady = max(matchup.round, 1 + max((bool(plan.guns(1)), *named, *leaving)))
        budget.reserve(50 * (self._steady - matchup.round))
        exchanges = Exchanges(matchup, sides, budget)
        self._rounds = {number: exchanges.round(number) for number in range(matchup.round, self._steady + 1)}
        # Each version of a round keeps tables of its own. The limit allows for two.
        check_cells(cells * len(self._rounds[self._steady].versions) // 2)
        # Before the first round a gun fires even if nobody else defends.
        self._opening = exchanges.before_the_battle() if matchup.round == 1 else ()
        self._leaving = Leaving(matchup, sides)

    def points(self, last_round: int | None = None) -> int:
        """Estimates the work that `endings` would take, on the high side."""
        rows, columns = len(self.attackers), len(self.defenders)
        numbers = range(self.matchup.round, self._steady if last_round is None else last_round + 1)
        # The first round starts from one row, or from those that the guns have left.
        flak = {volley.hit for volley in self.matchup.plan.guns(1)} or {"flak"}
        reached = min(rows, prod(1 + int(self.attackers.open_to(hit)[-1]) for hit in flak))
        total = rows * columns / 8
        for number in numbers:
            total += 5 * rows + reached * self._rounds[min(number, self._steady)].points(rows, columns)
            reached = rows
        if last_round is None:
            steady = self._rounds[self._steady]
            products = max(len(steady.versions[n]) - 1 for n in steady.in_row(-1))
            total += rows * (40 + columns + products * columns**3 * 3e-5 + steady.points(rows, columns))
        return round(total)

    def endings(self, last_round: int | None = None) -> Outcomes:
        """Returns the outcomes of a fight to the end, or of one that is broken off after that round."""
        table = np.zeros((len(self.attackers), len(self.defenders)))
        over = np.zeros_like(table)
        table[-1, -1] = 1
        table = _through(table, self._opening)
        for number in range(self.matchup.round, self._steady if last_round is None else last_round + 1):
            self._leaving.between_rounds(table, over, number - 1)
            table = self._one_round(table, self._rounds[min(number, self._steady)])
        if last_round is None:
            self._leaving.between_rounds(table, over, self._steady - 1)
            self._to_the_end(table, over)
        else:
            self._leaving.between_rounds(table, over, last_round, retreating=True)
        table += over
        return Outcomes(table, self.attackers, self.defenders, self.matchup.offshore)

    def _states(self, side: Side) -> SideStates:
        matchup, plan = self.matchup, self.matchup.plan
        plans = [plan]
        if side == "defender" and matchup.against_aircraft:
            plans.append(replace(plan, losses={**plan.losses, side: matchup.against_aircraft}))

        incoming = [v for v in plan.volleys if v.side != side and v.fires_from(matchup.round)]
        hits: list[Hit] = [volley.hit for volley in incoming]
        if plan.whole_volley and plan.space in matchup.position.book.sea:
            hits.append("any")  # by which two kinds of hit are shared out
        return SideStates(
            [casualties(matchup.position, each, side, matchup.units(side), plan.space) for each in plans],
            hits,
            [each.most for each in matchup.exits(side)],
            matchup.departures if side == "defender" else (),
            plan.defenceless if side == "defender" else (),
            self._budget,
        )

    def _one_round(self, table: Chances, fire: Round) -> Chances:
        fighting = (self.attackers.size > 0)[:, None] & defended(self.attackers, self.defenders)
        after = table * ~fighting
        for version, stages in enumerate(fire.versions):
            after += _through(table * (fighting & fire.cells(version)), stages)
        return after

    def _to_the_end(self, table: Chances, over: Chances) -> None:
        """Fights all later rounds in one pass over the rows, since nothing flows back to a higher row."""
        fire, leaving, fought = self._rounds[self._steady], self._leaving, self._steady
        # For each version, a table of what each stage has left. The last stage ends the round.
        after = [[*(np.zeros_like(table) for _ in stages[1:]), table] for stages in fire.versions]

        for row in reversed(range(len(table))):
            shots = _RowShots(row)
            for stages, tables in zip(fire.versions, after, strict=True):
                for n in range(1, len(stages)):
                    if (midway := tables[n - 1][row]).any():
                        shots[stages[n]].carry(kept_possible(midway), tables[n])
            if self.attackers.size[row] and table[row].any():
                leaving.remove_defenceless(table, over, row)
                leaving.attacking_subs(table, row, fought)
                leaving.defenders(table, row, fought)
                self._settle(table, shots, after)
                leaving.remove_defenceless(table, over, row)
                leaving.attacking_subs(table, row, fought)

    def _settle(self, table: Chances, shots: _RowShots, after: list[list[Chances]]) -> None:
        """Fights all the rounds that cost the attackers nothing, and so stay in the row."""
        row, fire = shots.row, self._rounds[self._steady]
        versions = fire.in_row(row)
        stages = {stage for n in versions for stage in fire.versions[n]}
        by_stage = {stage: shots[stage].unhurt() for stage in stages}
        unhurt = {n: [by_stage[stage] for stage in fire.versions[n]] for n in versions}
        if len(versions) == 1:
            stays = reduce(np.matmul, unhurt[next(iter(versions))])
        else:
            stays = np.empty((len(self.defenders),) * 2)
            for version, columns in versions.items():
                first, *later = unhurt[version]
                stays[columns] = reduce(np.matmul, later, first[columns])
        # It also ends where neither side can hit.
        fighting = (stays.diagonal() < _CERTAIN) & self._leaving.fights_on(row, self._steady)
        visits = _visits(table[row], stays, fighting)
        table[row] = visits * ~fighting
        for version, columns in versions.items():
            firing = visits * (fighting & columns)
            for n, stage in enumerate(fire.versions[version]):
                firing = firing @ unhurt[version][n - 1] if n else firing
                shots[stage].carry(firing, after[version][n], only_if_hurt=True)
