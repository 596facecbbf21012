"""A round is a few exchanges of fire, and which they are can depend on who is left as it begins."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pbem import work
from pbem.games.axis_allies.combat.plan import OTHER_SIDE, Pool, Volley
from pbem.games.axis_allies.combat.targets import Kinds
from pbem.games.axis_allies.model.state import Side
from pbem.games.axis_allies.odds.hits import Fire, gunfire
from pbem.games.axis_allies.odds.limits import check_steps
from pbem.games.axis_allies.odds.matchup import Matchup
from pbem.games.axis_allies.odds.states import Chances, Mask, Numbers, SideStates

_Pools = dict[Side, tuple[Pool, ...]]


class Shots(NamedTuple):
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

    attack: Fire
    defence: Fire

    def shots(self, row: int) -> Shots:
        return Shots(*self.defence.fired_at(row), self.attack.fired_by(row))

    def points(self, rows: int, columns: int) -> float:
        """Estimates the work to carry one row through it. The figures were fitted to timed battles."""
        reached = min(self.defence.ways, rows)
        mixed_ways = sum(each.ways for each in self if each.mixed)
        return 35 + columns**2 * (0.004 + 6e-5 * reached) + 0.003 * columns * mixed_ways


class _Gun(NamedTuple):
    volley: Volley
    attackers: SideStates
    columns: int

    def shots(self, row: int) -> Shots:
        rows, chances = gunfire(self.volley, self.attackers, row)
        return Shots(rows, np.outer(chances, np.ones(self.columns)), np.identity(self.columns))

    def points(self, rows: int, columns: int) -> float:
        return 100 + columns**2 * (0.004 + 6e-5 * int(self.attackers.aircraft[-1]))


Stage = _Gun | _Exchange
Stages = tuple[Stage, ...]


class Round:
    """A round has versions, each a list of stages, and each cell of the table follows one of them."""

    def __init__(self, stages: Sequence[Sequence[Stages]], rows: Numbers, columns: Numbers) -> None:
        """Is given the stages for each class of row and of column, and the class of each row and column."""
        self.versions = list(dict.fromkeys(each for by_column in stages for each in by_column))
        self._rows: list[int] = rows.tolist()
        by_class = [list(map(self.versions.index, each)) for each in stages]
        self._numbers = np.array(by_class)[:, columns]
        self._in_row = [{n: self._numbers[row] == n for n in each} for row, each in enumerate(by_class)]

    def cells(self, version: int) -> Mask:
        return np.asarray(self._numbers[self._rows] == version, bool)

    def in_row(self, row: int) -> dict[int, Mask]:
        """Returns the columns that follow each version, for the versions that the row has."""
        return self._in_row[self._rows[row]]

    def points(self, rows: int, columns: int) -> float:
        """Estimates the work to carry the first row through it."""
        stages = dict.fromkeys(stage for n in self.in_row(-1) for stage in self.versions[n])
        return sum(stage.points(rows, columns) for stage in stages)


class Exchanges:
    """These are the stages of one battle. Fire that several rounds have in common is worked out once."""

    def __init__(self, matchup: Matchup, sides: dict[Side, SideStates], budget: work.Budget) -> None:
        self._matchup, self._plan, self._sides, self._budget = matchup, matchup.plan, sides, budget
        self._fire: dict[tuple[Side, tuple[Pool, ...], int], Fire] = {}

    def before_the_battle(self) -> Stages:
        barrage: _Pools = {"attacker": tuple(self._plan.barrage()), "defender": ()}
        return (*([self._exchange(barrage, 0)] if barrage["attacker"] else []), *self._guns(1))

    def round(self, number: int) -> Round:
        (leading_rows, rows), (leading_columns, columns) = (
            self._classes(side, number) for side in OTHER_SIDE
        )
        stages = [
            [self._stages(number, {"attacker": row, "defender": column}) for column in leading_columns]
            for row in leading_rows
        ]
        return Round(stages, rows, columns)

    def _classes(self, side: Side, number: int) -> tuple[list[int], Numbers]:
        """Groups a side's states by all that the round depends on.

        Returns one state of each class, and the class of each state.
        """
        states, volleys = self._sides[side], self._plan.volleys
        asked = {each.kinds for volley in volleys for each in volley.only_if if each.side == side}
        facts: list[Iterable[object]] = [states.has(kinds).tolist() for kinds in asked]
        facts += [states.firing(v) for v in volleys if v.opens and v.side == side]
        if any(volley.busy_in == number for volley in volleys):
            facts.append((states.aircraft > 0).tolist())
        if side == "attacker" and self._matchup.against_aircraft:
            facts.append(states.only_aircraft.tolist())
        if not facts:
            return [len(states) - 1], np.zeros(len(states), np.intp)
        found: dict[tuple[object, ...], int] = {}
        classes = [found.setdefault(each, len(found)) for each in zip(*facts, strict=True)]
        return [classes.index(n) for n in range(len(found))], np.array(classes)

    def _stages(self, number: int, states: dict[Side, int]) -> Stages:
        """Returns the stages of a round that begins in those states."""
        sides = self._sides
        plan = self._plan.as_round_begins(lambda side, kinds: bool(sides[side].has(kinds)[states[side]]))
        flying = {side: bool(sides[enemy].aircraft[states[enemy]]) for side, enemy in OTHER_SIDE.items()}
        opening = {side: plan.pools(number, side, True, flying[side]) for side in sides}
        first = {side: tuple(pool for pool in opening[side] if pool[0].first_strike) for side in sides}
        rest: _Pools = {}
        for side, enemy in OTHER_SIDE.items():
            # Since their victims reply, these can fire with the rest, at their strength before any strike.
            early = [pool for pool in opening[side] if not pool[0].first_strike]
            if first[enemy]:
                early = [_at_strength(pool, sides[side], states[side]) for pool in early]
            rest[side] = (*filter(None, early), *plan.pools(number, side, False, flying[side]))
        only_aircraft = sides["attacker"].only_aircraft[states["attacker"]]
        order = int(bool(self._matchup.against_aircraft and only_aircraft))
        strikes = [self._exchange(first, order)] if any(first.values()) else []
        return (*(self._guns(number) if number > 1 else ()), *strikes, self._exchange(rest, order))

    def _guns(self, number: int) -> Stages:
        attackers, columns = self._sides["attacker"], len(self._sides["defender"])
        return tuple(
            _Gun(volley, attackers, columns)
            for volley in self._plan.guns(number)
            if not isinstance(volley.targets, Kinds) or attackers.has(volley.targets.names)[-1]
        )

    def _exchange(self, pools: _Pools, order: int) -> _Exchange:
        """Returns the exchange in which the defender follows that one of its orders of loss."""
        attack, defence = (
            self._of("attacker", pools["attacker"], order),
            self._of("defender", pools["defender"], 0),
        )
        check_steps(len(self._sides["attacker"]), len(self._sides["defender"]), attack.ways + defence.ways)
        return _Exchange(attack, defence)

    def _of(self, side: Side, pools: tuple[Pool, ...], order: int) -> Fire:
        key = (side, pools, order)
        if key not in self._fire:
            own, enemy = self._sides[side], self._sides[OTHER_SIDE[side]]
            self._fire[key] = Fire(pools, own, enemy, self._budget, order, self._plan.whole_volley)
        return self._fire[key]


def _at_strength(pool: Pool, own: SideStates, state: int) -> Pool:
    """Fixes the number that fire each volley at what it is in that state."""
    counts = ((volley, own.firing(volley)[state]) for volley in pool)
    return tuple(replace(volley, offshore=count) for volley, count in counts if count)
