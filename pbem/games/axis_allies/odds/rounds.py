"""The chance of each pair of states is carried through the rounds of a battle.

The table has a row for each of the attacker's states and a column for each of the defender's.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np

from pbem import work
from pbem.games.axis_allies.combat.fire import casualties
from pbem.games.axis_allies.combat.plan import Pool, Volley
from pbem.games.axis_allies.model.state import Side
from pbem.games.axis_allies.odds.hits import Fire, gunfire, kept_possible
from pbem.games.axis_allies.odds.limits import check_cells, check_steps, check_units
from pbem.games.axis_allies.odds.matchup import WHEN_ONLY_AIRCRAFT, Matchup
from pbem.games.axis_allies.odds.states import Chances, Mask, Numbers, Outcomes, SideStates, defended

_CERTAIN = 1 - 1e-9
_BLOCK = 34  # columns
_Pools = tuple[tuple[Pool, ...], tuple[Pool, ...]]  # the attacker's and the defender's


class _Shots(NamedTuple):
    """These are the chances of one exchange of fire, for one row."""

    rows: Numbers  # where the attackers can be left, in rising order and so with their own row last
    shares: Chances  # the chance of each of those, by column
    hits: Chances  # from column to column

    def unhurt(self) -> Chances:
        """Returns the chance of going from column to column with no loss to the attackers."""
        return self.shares[-1:].T * self.hits

    def carry(self, chances: Chances, table: Chances, only_if_hurt: bool = False) -> None:
        count = len(self.rows) - only_if_hurt
        table[self.rows[:count]] += (self.shares[:count] * chances) @ self.hits


class _Exchange(NamedTuple):
    """In an exchange, both sides fire at once."""

    attack: list[Fire]  # under each of the defender's orders of loss
    defence: Fire

    def shots(self, row: int, order: int) -> _Shots:
        return _Shots(*self.defence.fired_at(row), self.attack[order].fired_by(row))


class _Gun(NamedTuple):
    volley: Volley
    attackers: SideStates
    columns: int

    def shots(self, row: int, order: int) -> _Shots:
        rows, chances = gunfire(self.volley, self.attackers, row)
        return _Shots(rows, np.outer(chances, np.ones(self.columns)), np.identity(self.columns))


_Stage = _Gun | _Exchange


def _points_a_row(stage: _Stage, rows: int, columns: int) -> float:
    """Estimates the work to carry one row through a stage. The figures were fitted to timed battles."""
    if isinstance(stage, _Gun):
        return 100 + columns**2 * (0.004 + 6e-5 * int(stage.attackers.aircraft[-1]))
    reached = min(stage.defence.ways, rows)
    mixed_ways = sum(each.ways for each in (stage.attack[0], stage.defence) if each.mixed)
    return 35 + columns**2 * (0.004 + 6e-5 * reached) + 0.003 * columns * mixed_ways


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


class Solver:
    """A solver works out one battle. Making one raises TooBig or TooMuchWork before any real work."""

    def __init__(self, matchup: Matchup, budget: work.Budget = work.ODDS) -> None:
        self.matchup, self._budget, plan = matchup, budget, matchup.plan
        support = sum({v.kind: v.offshore for v in plan.volleys if v.offshore}.values())
        for count in (len(matchup.attackers), len(matchup.defenders), support):
            check_units(count)
        self.attackers, self.defenders = self._states("attacker"), self._states("defender")
        check_steps(len(self.attackers), len(self.defenders), 0)
        check_cells(len(self.attackers) * len(self.defenders))
        if work.is_limited():
            check_cells(len(self.defenders) ** 2)
        self._defended = defended(self.attackers, self.defenders)
        self._orders = 2 if matchup.against_aircraft else 1
        self._exchanges: dict[_Pools, _Exchange] = {}
        named = [number for volley in plan.volleys for number in volley.rounds or ()]
        # From this round on every round is alike. Submarines leave only once one has been fought.
        leaving = [max(after, 1) for after in matchup.subs_leave.values()]
        leaving += [each.after for each in matchup.departures]
        self._steady = max(matchup.round, 1 + max((bool(plan.guns(1)), *named, *leaving)))
        budget.reserve(50 * (self._steady - matchup.round))
        self._rounds = {number: self._round(number) for number in range(matchup.round, self._steady + 1)}
        barrage = tuple(plan.barrage())
        self._barrage: list[_Stage] = [self._exchange((barrage, ()))] if barrage else []

    def points(self, last_round: int | None = None) -> int:
        """Estimates the work that `endings` would take, on the high side."""
        rows, columns = len(self.attackers), len(self.defenders)
        numbers = range(self.matchup.round, self._steady if last_round is None else last_round + 1)
        # The first round starts from one row, or from those that a gun has left.
        reached = min(rows, 1 + int(self.attackers.aircraft[-1]))
        total = rows * columns / 8
        for number in numbers:
            stages = self._rounds[min(number, self._steady)]
            total += 5 * rows + reached * sum(_points_a_row(stage, rows, columns) for stage in stages)
            reached = rows
        if last_round is None:
            stages = self._rounds[self._steady]
            solving = 40 + columns + (len(stages) - 1) * columns**3 * 3e-5
            total += rows * (solving + sum(_points_a_row(stage, rows, columns) for stage in stages))
        return round(total)

    def endings(self, last_round: int | None = None) -> Outcomes:
        """Returns the outcomes of a fight to the end, or of one that is broken off after that round."""
        table = np.zeros((len(self.attackers), len(self.defenders)))
        table[-1, -1] = 1
        # Before the first round a gun fires even if nobody else defends.
        table = self._through(table, [*self._barrage, *self._guns(1)] if self.matchup.round == 1 else [], 0)
        for number in range(self.matchup.round, self._steady if last_round is None else last_round + 1):
            self._all_leave(table, number - 1)
            table = self._one_round(table, min(number, self._steady))
        self._all_leave(table, self._steady - 1 if last_round is None else last_round)
        if last_round is None:
            self._to_the_end(table)
        return Outcomes(table, self.attackers, self.defenders, self.matchup.offshore)

    def _states(self, side: Side) -> SideStates:
        matchup, plan = self.matchup, self.matchup.plan
        plans = [plan]
        if side == "defender" and matchup.against_aircraft:
            plans.append(replace(plan, losses={**plan.losses, side: matchup.against_aircraft}))

        incoming = [v for v in plan.volleys if v.side != side and v.fires_from(matchup.round)]
        return SideStates(
            [casualties(matchup.position, each, side, matchup.units(side), plan.space) for each in plans],
            [v.hit for v in incoming],
            side in matchup.subs_leave,
            matchup.departures if side == "defender" else (),
            self._budget,
        )

    def _guns(self, number: int) -> list[_Stage]:
        return [
            _Gun(volley, self.attackers, len(self.defenders)) for volley in self.matchup.plan.guns(number)
        ]

    def _round(self, number: int, attacking_air: bool = True, defending_air: bool = True) -> list[_Stage]:
        plan = self.matchup.plan
        first, rest = (
            (
                tuple(plan.pools(number, "attacker", early, defending_air)),
                tuple(plan.pools(number, "defender", early, attacking_air)),
            )
            for early in (True, False)
        )
        guns = self._guns(number) if number > 1 else []
        return [*guns, *([self._exchange(first)] if any(first) else []), self._exchange(rest)]

    def _exchange(self, pools: _Pools) -> _Exchange:
        if pools not in self._exchanges:
            attack = [
                Fire(pools[0], self.attackers, self.defenders, self._budget, n) for n in range(self._orders)
            ]
            defence = Fire(pools[1], self.defenders, self.attackers, self._budget)
            check_steps(len(self.attackers), len(self.defenders), attack[0].ways + defence.ways)
            self._exchanges[pools] = _Exchange(attack, defence)
        return self._exchanges[pools]

    def _order(self, row: int) -> int:
        """Says which order of loss the defender follows in a round that starts from this row."""
        return int(self._orders > 1 and self.attackers.only_aircraft[row])

    def _versions(self, number: int) -> Iterator[tuple[Mask | bool, list[_Stage]]]:
        """Yields a round's stages with the cells they hold for, since ships may target aircraft if any."""
        if all(volley.busy_in != number for volley in self.matchup.plan.volleys):
            yield True, self._rounds[number]
            return
        for attacking, defending in product((True, False), repeat=2):
            rows = (self.attackers.aircraft > 0) == attacking
            columns = (self.defenders.aircraft > 0) == defending
            yield rows[:, None] & columns, self._round(number, attacking, defending)

    def _one_round(self, table: Chances, number: int) -> Chances:
        fighting = (self.attackers.size > 0)[:, None] & self._defended
        after = table * ~fighting
        for order, (cells, stages) in product(range(self._orders), self._versions(number)):
            rows = np.array([self._order(row) == order for row in range(len(table))])
            after += self._through(table * (fighting & rows[:, None] & cells), stages, order)
        return after

    def _through(self, table: Chances, stages: list[_Stage], order: int) -> Chances:
        for stage in stages:
            before, table = kept_possible(table), np.zeros_like(table)
            for row in np.flatnonzero(before.any(axis=1)).tolist():
                stage.shots(row, order).carry(before[row], table)
        return table

    def _to_the_end(self, table: Chances) -> None:
        """Fights all later rounds in one pass over the rows, since nothing flows back to a higher row."""
        stages = self._rounds[self._steady]
        # For each order of loss, a table of what each stage has left. The last stage ends the round.
        after = [[*(np.zeros_like(table) for _ in stages[1:]), table] for _ in range(self._orders)]

        for row in reversed(range(len(table))):
            own = self._order(row)

            shots = [stage.shots(row, own) for stage in stages]
            for order, n in product(range(self._orders), range(1, len(stages))):
                if (midway := after[order][n - 1][row]).any():
                    stage = shots[n] if order == own else stages[n].shots(row, order)
                    stage.carry(kept_possible(midway), after[order][n])
            if self.attackers.size[row] and table[row].any():
                self._defenders_leave(table, row, self._steady)
                self._settle(row, shots, after[own])
                self._attacking_subs_leave(table, row, self._steady)

    def _settle(self, row: int, stages: list[_Shots], after: list[Chances]) -> None:
        """Fights all the rounds that cost the attackers nothing, and so stay in the row."""
        table, unhurt = after[-1], [stage.unhurt() for stage in stages]
        stays = reduce(np.matmul, unhurt)
        # It ends where nobody defends, and where neither side can hit.
        fighting = stays.diagonal() < _CERTAIN
        fighting &= self._defended[row]
        fighting &= ~self._drives_off_subs(row, self._steady)
        visits = _visits(table[row], stays, fighting)
        table[row] = visits * ~fighting
        visits *= fighting
        for n, stage in enumerate(stages):
            visits = visits @ unhurt[n - 1] if n else visits
            stage.carry(visits, after[n], only_if_hurt=True)

    def _all_leave(self, table: Chances, fought: int) -> None:
        """Takes out the units that leave after a round, the attacker's first (SE-11.5)."""
        for row in reversed(range(len(table))) if fought else ():
            self._attacking_subs_leave(table, row, fought)
            self._defenders_leave(table, row, fought)

    def _drives_off_subs(self, row: int, fought: int) -> Mask:
        """Returns the columns in which the attacker's submarines leave."""
        after = self.matchup.subs_leave.get("attacker")
        if after is None or fought < after or self.attackers.after_subs_leave[row] == row:
            return np.zeros(len(self.defenders), bool)
        return self.defenders.only_aircraft if after == WHEN_ONLY_AIRCRAFT else self._defended[row]

    def _attacking_subs_leave(self, table: Chances, row: int, fought: int) -> None:
        leaving = table[row] * self._drives_off_subs(row, fought)
        table[row] -= leaving
        table[self.attackers.after_subs_leave[row]] += leaving

    def _defenders_leave(self, table: Chances, row: int, fought: int) -> None:
        if not self.attackers.size[row]:
            return
        after = self.matchup.subs_leave.get("defender")
        driven_off = after != WHEN_ONLY_AIRCRAFT or self.attackers.only_aircraft[row]
        if after is not None and fought >= after and driven_off:
            table[row] = np.bincount(self.defenders.after_subs_leave, table[row], len(self.defenders))
        for each, leads_to in self.defenders.after_departure.items():
            matched = each.unmatched and self.attackers.count(self.matchup.position.power, each.kind)[row]
            if fought >= each.after and not matched:
                table[row] = np.bincount(leads_to, table[row], len(self.defenders))
