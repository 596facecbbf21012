"""A side's fire gives the chance of each number of hits, and of each state that they leave the enemy in."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from pbem import work
from pbem.games.axis_allies.combat.plan import SIDES, Pool, PoolDice, Volley, throw
from pbem.games.axis_allies.combat.targets import Hit
from pbem.games.axis_allies.odds.limits import check_cells
from pbem.games.axis_allies.odds.states import Chances, Numbers, SideStates

_LEAST = 1e-50

_NO_HITS = np.ones(1)


def kept_possible(chances: Chances) -> Chances:
    """Raises the tiniest chances, in place, so that no product of them rounds to "impossible"."""
    np.maximum(chances, _LEAST, out=chances, where=chances > 0)
    return chances


class Scores:
    """Scores give the chance of each number of hits, up to `most`, when none is left to kill."""

    def __init__(self, most: int) -> None:
        self.most = most
        self._dice: dict[tuple[int, int, int], list[Chances]] = {}

    def of(self, throws: Iterable[PoolDice]) -> Chances:
        chances = _NO_HITS
        for sure, dice, value, repeat_on, best_of in throws:
            own = self._of_dice(dice // best_of, value, repeat_on, best_of)
            if sure:
                chances = self._added(np.concatenate((np.zeros(sure), own)), chances)
            else:
                chances = own if chances is _NO_HITS else self._added(own, chances)
        return chances

    def _of_dice(self, dice: int, value: int, repeat_on: int, best_of: int) -> Chances:
        known = self._dice.setdefault((value, repeat_on, best_of), [_NO_HITS])
        if len(known) <= dice:
            one_more = self._of_one_die(min(value, SIDES), repeat_on, best_of)
        while len(known) <= dice:
            known.append(kept_possible(self._added(known[-1], one_more)))
        return known[dice]

    def _of_one_die(self, value: int, repeat_on: int, best_of: int) -> Chances:
        if best_of > 1:
            all_miss = ((SIDES - value) / SIDES) ** best_of
            return np.array([all_miss, 1 - all_miss])
        if not 1 <= repeat_on <= SIDES:
            return np.array([(SIDES - value) / SIDES, value / SIDES])
        if repeat_on > value:  # a miss that is rolled again might never have been rolled
            return np.array([(SIDES - 1 - value) / (SIDES - 1), value / (SIDES - 1)])
        runs = float(SIDES) ** -np.arange(self.most + 1)
        chances = np.convolve(runs, np.array([SIDES - value, value - 1]) / SIDES)
        chances[-1] += runs[-1] / SIDES
        return chances

    def _added(self, one: Chances, other: Chances) -> Chances:
        both = np.convolve(one, other)
        if len(both) > self.most + 1:
            both[self.most] = both[self.most :].sum()
        return both[: self.most + 1]


class Fire:
    """This is the fire of one side's pools, rolled in order.

    Hits with different targets do not commute, so each column is one way for all of them to fall.
    """

    def __init__(
        self,
        pools: Sequence[Pool],
        own: SideStates,
        enemy: SideStates,
        budget: work.Budget,
        order: int,
        whole_volley: bool,
    ) -> None:
        """Works out the fire. `order` says which of its orders of loss the enemy follows."""
        runs, kinds = [], []
        for targets, alike_pools in groupby(pools, lambda pool: pool[0].targets):
            budget.reserve(1000 + 15 * len(own))
            scores = _scores(list(alike_pools), own, int(enemy.open_to("any")[-1]))
            kinds.append(targets)
            runs.append((scores, _walk(enemy.after_hit[order, targets], scores.shape[1])))
        self.mixed = len(runs) > 1
        # By our state and way, and by the enemy's state and way.
        chances, leaves = runs[0] if runs else (np.ones((len(own), 1)), np.arange(len(enemy))[:, None])
        for n, (scores, walk) in enumerate(runs[1:], 1):
            cells = leaves.shape[1] * scores.shape[1] * max(len(scores), len(walk))
            check_cells(cells)
            budget.reserve(cells // 12)
            if whole_volley and n == 1 and kinds[1] != "any":
                fallen = _shared_out(enemy, order, (kinds[0], kinds[1]), (leaves.shape[1], walk.shape[1]))
            else:
                fallen = walk[leaves]
            leaves = fallen.reshape(len(walk), -1)
            chances = kept_possible(chances[:, :, None] * scores[:, None, :]).reshape(len(scores), -1)
            firsts: dict[bytes, int] = {}
            alike = np.array([firsts.setdefault(way.tobytes(), n) for n, way in enumerate(leaves.T)])
            kept, by_way = _summed(alike, chances.T)
            leaves, chances = leaves[:, kept], by_way.T
        self.ways, self._leaves, self._chances = leaves.shape[1], leaves, chances
        self._cells = (leaves + len(leaves) * np.arange(len(leaves))[:, None]).ravel()

    def fired_by(self, state: int) -> Chances:
        """Returns the chance that the enemy goes from each of its states to each other."""
        size = len(self._leaves)
        weights = self._chances[state : state + 1].repeat(size, axis=0).ravel()
        moves = np.bincount(self._cells, weights, size * size)
        return np.asarray(moves, float).reshape(size, size)

    def fired_at(self, state: int) -> tuple[Numbers, Chances]:
        """Returns the states that the enemy can be left in, its own last, and their chances by our state."""
        return _summed(self._leaves[state], self._chances.T)


def _shared_out(enemy: SideStates, order: int, kinds: tuple[Hit, Hit], counts: tuple[int, int]) -> Numbers:
    """Returns the states that two kinds of hit leave together, by state and the number of each.

    The order of loss takes them as if they could fall anywhere, until one kind is used up on the units
    that the other cannot hit. That is how `Casualties.take` shares them out.
    """
    start, firsts, seconds = np.indices((len(enemy), *counts))
    only_first, only_second = (enemy.open_to("any") - enemy.open_to(other) for other in kinds[::-1])
    by_first, by_second, by_either = (enemy.after_hit[order, kind] for kind in (*kinds, "any"))
    now: Numbers = start
    for taken in range(sum(counts) - 2):
        following = np.where(only_second[start] - only_second[now] < seconds, by_either[now], by_first[now])
        following = np.where(only_first[start] - only_first[now] < firsts, following, by_second[now])
        now = np.where(taken < firsts + seconds, following, now)
    return now


def _summed(labels: Numbers, rows: Chances) -> tuple[Numbers, Chances]:
    """Returns the labels in rising order, each with the sum of its rows."""
    rising = labels.argsort(kind="stable")
    distinct, starts = np.unique(labels[rising], return_index=True)
    return distinct, np.add.reduceat(rows[rising], starts)


def _scores(pools: Sequence[Pool], own: SideStates, most: int) -> Chances:
    """Returns the chance of each number of hits, for each of our states."""
    scores, by_pool = Scores(most), [_throws(pool, own) for pool in pools]
    by_state = list(zip(*by_pool, strict=True))
    known = {throws: scores.of(filter(None, throws)) for throws in dict.fromkeys(by_state)}
    rows = [known[throws] for throws in by_state]
    table = np.zeros((len(own), max(map(len, rows))))
    for state, row in enumerate(rows):
        table[state, : len(row)] = row
    return kept_possible(table)


def _throws(pool: Pool, own: SideStates) -> list[PoolDice | None]:
    """Returns the dice that a pool throws in each of our states."""
    by_state = list(zip(*map(own.firing, pool), strict=True))
    throws = {}
    for counts in set(by_state):
        firing = [(v, count * v.dice) for v, count in zip(pool, counts, strict=True) if count * v.dice]
        throws[counts] = throw(firing) if firing else None
    return [throws[counts] for counts in by_state]


def _walk(after_hit: Numbers, length: int) -> Numbers:
    """Returns the state that each state becomes after 0, 1, 2... hits."""
    steps = [np.arange(len(after_hit))]
    while len(steps) < length:
        steps.append(after_hit[steps[-1]])
    return np.array(steps).T


def gunfire(volley: Volley, attackers: SideStates, state: int) -> tuple[Numbers, Chances]:
    """Returns the states that a gun can leave the attackers in, their own last, and each one's chance."""
    aircraft = int(attackers.open_to(volley.hit)[state])
    after_hit = attackers.after_hit[0, volley.hit]
    dice = volley.dice_at(aircraft)
    chances = Scores(aircraft).of((throw([(volley, dice)]),) if dice else ())
    left = [state]
    while len(left) < len(chances):
        left.append(after_hit[left[-1]])
    return np.array(left[::-1]), chances[::-1]
