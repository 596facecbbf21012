"""How many hits a side scores, and where they leave the enemy."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from pbem.games.axis_allies.combat.plan import SIDES, Pool, Throw, Volley, throw
from pbem.games.axis_allies.odds.attrition import Attrition, Chances, Numbers
from pbem.games.axis_allies.odds.limits import check_cells

_LEAST = 1e-50
_NO_HITS = np.ones(1)


def kept_possible(chances: Chances) -> Chances:
    """Raises the tiniest chances, in place, so that no product of them rounds to "impossible"."""
    np.maximum(chances, _LEAST, out=chances, where=chances > 0)
    return chances


class Scores:
    """The chance of each number of hits. More than `most` count as `most`, there being no more to kill."""

    def __init__(self, most: int) -> None:
        self.most = most
        self._dice: dict[tuple[int, int], list[Chances]] = {}
        self._throws: dict[tuple[Throw, ...], Chances] = {(): _NO_HITS}

    def of(self, throws: tuple[Throw, ...]) -> Chances:
        if throws not in self._throws:
            sure, dice, value, repeat_on = throws[0]
            own = self._of_dice(dice, value, repeat_on)
            own = np.concatenate((np.zeros(sure), own)) if sure else own
            self._throws[throws] = self._added(own, self.of(throws[1:]))
        return self._throws[throws]

    def _of_dice(self, dice: int, value: int, repeat_on: int) -> Chances:
        if (value, repeat_on) not in self._dice:
            self._dice[value, repeat_on] = [_NO_HITS, self._of_one_die(min(value, SIDES), repeat_on)]
        known = self._dice[value, repeat_on]
        while len(known) <= dice:
            known.append(self._added(known[-1], known[1]))
        return known[dice]

    def _of_one_die(self, value: int, repeat_on: int) -> Chances:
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
        return kept_possible(both[: self.most + 1])


class Fire:
    """One side's pools, rolled in order.

    Hits with different targets do not commute, so each column is one way for all of them to fall.
    """

    def __init__(self, pools: Sequence[Pool], own: Attrition, enemy: Attrition, order: int = 0) -> None:
        """`order` is which of its orders of loss the enemy follows."""
        self.chances: Chances = np.ones((len(own), 1))  # by our standing, and way
        self.leaves: Numbers = np.arange(len(enemy))[:, None]  # by the enemy's standing, and way
        for n, (targets, alike) in enumerate(groupby(pools, lambda pool: pool[0].targets)):
            scores = _scores(list(alike), own, int(enemy.size[-1]))
            walk = _walk(enemy.after_hit[order, targets], scores.shape[1])
            check_cells(self.ways * scores.shape[1] * max(len(own), len(enemy)))
            self.leaves = walk[self.leaves].reshape(len(enemy), -1)
            self.chances = kept_possible(self.chances[:, :, None] * scores[:, None, :]).reshape(len(own), -1)
            if n:
                self._merge_like_ways()
        self._cells = (self.leaves + len(enemy) * np.arange(len(enemy))[:, None]).ravel()
        self._by_way = np.ascontiguousarray(self.chances.T)
        self._weights = np.empty(self.leaves.shape)

    @property
    def ways(self) -> int:
        return int(self.leaves.shape[1])

    def fired_by(self, standing: int) -> Chances:
        """The chance that the enemy goes from each of its standings to each other."""
        size = len(self.leaves)
        self._weights[:] = self.chances[standing]
        return np.asarray(np.bincount(self._cells, self._weights.ravel(), size * size), float).reshape(
            size, size
        )

    def fired_at(self, standing: int) -> tuple[Numbers, Chances]:
        """Where the enemy can be left, that standing itself last; and each one's chance, by our standing."""
        return _summed(self.leaves[standing], self._by_way)

    def _merge_like_ways(self) -> None:
        firsts: dict[bytes, int] = {}
        alike = np.array([firsts.setdefault(way.tobytes(), n) for n, way in enumerate(self.leaves.T)])
        kept, chances = _summed(alike, self.chances.T)
        self.leaves, self.chances = self.leaves[:, kept], np.ascontiguousarray(chances.T)


def _summed(labels: Numbers, rows: Chances) -> tuple[Numbers, Chances]:
    """The labels in rising order, each with the sum of its rows."""
    rising = labels.argsort(kind="stable")
    labels = labels[rising]
    is_first = np.empty(len(labels), bool)
    is_first[0], is_first[1:] = True, labels[1:] != labels[:-1]
    starts = is_first.nonzero()[0]
    return labels[starts], np.add.reduceat(rows[rising], starts)


def _scores(pools: Sequence[Pool], own: Attrition, most: int) -> Chances:
    """By our standing, and number of hits."""
    scores, by_pool = Scores(most), [_throws(pool, own) for pool in pools]
    rows = [scores.of(tuple(filter(None, throws))) for throws in zip(*by_pool, strict=True)]
    table = np.zeros((len(own), max(map(len, rows))))
    for standing, row in enumerate(rows):
        table[standing, : len(row)] = row
    return table


def _throws(pool: Pool, own: Attrition) -> list[Throw | None]:
    """By our standing."""
    units = [[v.offshore] * len(own) if v.offshore else own.count(v.power, v.kind).tolist() for v in pool]
    found: dict[tuple[int, ...], Throw | None] = {}
    for counts in dict.fromkeys(by_standing := list(zip(*units, strict=True))):
        firing = [(v, count * v.dice) for v, count in zip(pool, counts, strict=True) if count * v.dice]
        found[counts] = throw(firing) if firing else None
    return [found[counts] for counts in by_standing]


def _walk(after_hit: Numbers, length: int) -> Numbers:
    """Where each standing is left by 0, 1, 2... hits."""
    steps = [np.arange(len(after_hit))]
    while len(steps) < length:
        steps.append(after_hit[steps[-1]])
    return np.array(steps).T


def gunfire(volley: Volley, attackers: Attrition, standing: int) -> tuple[Numbers, Chances]:
    """Where a gun can leave the attackers, that standing last, and each one's chance. Its dice go by them."""
    aircraft = 0 if volley.targets == "sea" else int(attackers.aircraft[standing])
    dice = aircraft * volley.dice
    chances = Scores(aircraft).of((throw([(volley, dice)]),) if dice else ())
    left = [standing]
    while len(left) < len(chances):
        left.append(attackers.after_hit[0, "air"][left[-1]])
    return np.array(left[::-1]), chances[::-1]
