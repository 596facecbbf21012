"""A state is one set of survivors that a side can have, and a battle ends in one state for each side."""

from collections.abc import Container, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from pbem import work
from pbem.games.axis_allies.combat.casualties import Casualties, Count
from pbem.games.axis_allies.combat.fire import goes_down_with
from pbem.games.axis_allies.combat.plan import Departure, Volley
from pbem.games.axis_allies.combat.targets import Hit, can_hit
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.odds.limits import check_states

Chances = NDArray[np.float64]
Numbers = NDArray[np.intp]
Mask = NDArray[np.bool_]

_State = tuple[Count, tuple[int, ...]]  # and how many of each rank have withdrawn
_NEARLY_CERTAIN = 1 - 1e-15


class SideStates:
    """The states are numbered from the smallest up, so a loss always leads to a lower number.

    Each array has an entry for each state.
    """

    def __init__(
        self,
        orders: Sequence[Casualties],
        targets: Iterable[Hit],
        subs_leaving: Sequence[int],
        departures: Sequence[Departure],
        defenceless: Sequence[str],
        budget: work.Budget,
    ) -> None:
        """Lists the states.

        `orders` are the same units under each order of loss that they may follow. `subs_leaving` has each
        number of submarines that may come to leave.
        """
        first = orders[0]
        self._position = first.position
        self._open: dict[tuple[Hit, tuple[str, ...]], Numbers] = {}
        self.units = [rank[0] for rank in first.ranks]
        stats = [first.position.stats(unit) for unit in self.units]
        leaving = [
            ([n for n, unit in enumerate(self.units) if (unit.owner, unit.kind) == each[:2]], each.room)
            for each in departures
        ]
        leaving += [([n for n, each in enumerate(stats) if each.is_sub], room) for room in subs_leaving]
        helpless = [n for n, unit in enumerate(self.units) if unit.kind in defenceless]
        hits = [(n, kind) for n in range(len(orders)) for kind in sorted(set(targets), key=str)]
        # For each kind of hit, the ranks that would take it before the defenceless.
        protectors = [
            [n for n, u in enumerate(self.units) if n not in helpless and can_hit(first.position, kind, u)]
            for _, kind in (hits if helpless else ())
        ]

        states: list[_State] = [(first.count, (0,) * len(stats))]
        numbers, links = {states[0]: 0}, []
        points = (len(hits) + len(departures) + 1) * (3 + len(stats) // 2 + len(first.order.named))
        for count, gone in states:
            budget.spend(points)
            following = [(orders[n].after_hit(count, kind), gone) for n, kind in hits]
            following += [_departed(count, gone, ranks, room) for ranks, room in leaving]
            exposed = any(not any(count.left[n] for n in ranks) for ranks in protectors)
            following.append((_without(count, helpless) if exposed else count, gone))
            for state in following:
                if state not in numbers:
                    numbers[state] = len(states)
                    states.append(state)
                links.append(numbers[state])
            check_states(len(states))

        left = np.array([count.left for count, _ in states], np.intp)
        spare = np.array([count.spare for count, _ in states], np.intp) if first.count.spare else 0
        rising = (left + spare).sum(axis=1).argsort(kind="stable")
        renumbered = rising.argsort()
        leads_to = renumbered[np.reshape(links, (len(states), -1))[rising]].T
        self.after_hit: dict[tuple[int, Hit], Numbers] = dict(zip(hits, leads_to, strict=False))
        self.after_departure = dict(zip(departures, leads_to[len(hits) :], strict=False))
        self.after_subs_leave = dict(zip(subs_leaving, leads_to[len(hits) + len(departures) :], strict=False))
        self.without_defenceless: Numbers = leads_to[-1]
        self._hit_points: Numbers = (left + spare)[rising]
        self.left: Numbers = left[rising]  # by rank
        self.size: Numbers = self.left.sum(axis=1)
        self.aircraft: Numbers = self.left @ np.array([each.domain == "air" for each in stats], np.intp)
        self.troops: Numbers = self.left @ np.array([each.domain == "land" for each in stats], np.intp)
        self.armed: Numbers = self.left @ np.array(list(map(first.position.defends, self.units)), np.intp)
        self.hunting: Mask = self.left @ np.array([each.hunts_subs for each in stats], np.intp) > 0
        self.only_aircraft: Mask = (self.aircraft == self.size) & (self.size > 0)
        alive = self.left + np.array([gone for _, gone in states], np.intp)[rising]
        self.survivors: Numbers = alive.sum(axis=1)
        # A gun that only takes hits is not counted among the units that are left.
        idle = [n for n in helpless if not stats[n].fights]
        self.idle: Numbers = alive[:, idle].sum(axis=1)
        worth = [_worth(first.position, unit) for unit in self.units]
        self.ipcs_lost: Numbers = (alive[-1] - alive) @ np.array(worth, np.intp)

    def __len__(self) -> int:
        return len(self.size)

    def count(self, owner: str, kind: str) -> Numbers:
        """Counts an owner's units of one kind that fire, in each state."""
        firing = [(unit.owner, unit.kind) == (owner, kind) and not unit.unarmed for unit in self.units]
        return self.left @ np.array(firing, np.intp)

    def firing(self, volley: Volley) -> list[int]:
        """Counts the units that fire a volley, in each state."""
        if volley.offshore:
            return [volley.offshore] * len(self)
        if not volley.pairing:
            return list(self.count(volley.power, volley.kind).tolist())
        pieces = [(volley.power, kind) for kind in (volley.kind, *dict(volley.pairing.givers))]
        by_state = zip(*(self.count(*piece).tolist() for piece in pieces), strict=True)
        return [volley.firing(dict(zip(pieces, counts, strict=True))) for counts in by_state]

    def has(self, kinds: Container[str]) -> Mask:
        return self.left @ np.array([unit.kind in kinds for unit in self.units], np.intp) > 0

    def open_to(self, targets: Hit, but_for: tuple[str, ...] = ()) -> Numbers:
        """Counts how many such hits could fall in each state, leaving out some kinds."""
        if (targets, but_for) not in self._open:
            exposed = [can_hit(self._position, targets, u) and u.kind not in but_for for u in self.units]
            self._open[targets, but_for] = self._hit_points @ np.array(exposed, np.intp)
        return self._open[targets, but_for]


def _without(count: Count, ranks: list[int]) -> Count:
    return count._replace(left=tuple(0 if n in ranks else units for n, units in enumerate(count.left)))


def _departed(count: Count, gone: tuple[int, ...], ranks: list[int], room: int) -> _State:
    staying, away = list(count.left), list(gone)
    for rank in ranks:
        leaving = min(staying[rank], room - sum(away[n] for n in ranks))
        staying[rank] -= leaving
        away[rank] += leaving
    return count._replace(left=tuple(staying)), tuple(away)


def _worth(position: Position, unit: Unit) -> int:
    riders = [rider for rider in position.state.passengers(unit) if goes_down_with(position, unit, rider)]
    return sum(position.stats(each).cost for each in (unit, *riders))


def defended(attackers: SideStates, defenders: SideStates) -> Mask:
    """Says by row and column whether anything is left to fire at. Land units walk in on the unarmed."""
    return np.where((attackers.troops > 0)[:, None], defenders.armed > 0, defenders.size > 0)


class Outcomes:
    """Among a battle's outcomes, a chance is 0 only for what cannot happen, and 1 only for what must."""

    def __init__(
        self, table: Chances, attackers: SideStates, defenders: SideStates, offshore: bool = False
    ) -> None:
        """Attackers that only fire from `offshore` have failed if any defender is left."""
        self.table, self.attackers, self.defenders = table, attackers, defenders
        self._defending = defending = defended(attackers, defenders)
        self._attacking = attacking = (attackers.size > 0)[:, None] & ~(defending & offshore)
        self.attacker_wins = self.chance(attacking & ~defending)
        self.attacker_takes = self.chance((attackers.troops > 0)[:, None] & ~defending)
        self.only_aircraft_win = self.chance(attackers.only_aircraft[:, None] & ~defending)
        self.defender_wins = self.chance(~attacking & defending)
        self.draw = self.chance(~attacking & ~defending)
        self.undecided = self.chance(attacking & defending)
        by_row, by_column = table.sum(axis=1), table.sum(axis=0)
        # Submarines that have withdrawn are survivors too.
        self.attacker_survivors: list[float] = np.bincount(attackers.survivors, by_row).tolist()
        uncounted = np.where(defending, defenders.idle, defenders.size)
        survivors = np.bincount((defenders.survivors - uncounted).ravel(), table.ravel())
        self.defender_survivors: list[float] = survivors.tolist()
        self.attacker_left = float(by_row @ attackers.survivors)
        self.defender_left = float(survivors @ np.arange(len(survivors)))
        self.attacker_ipcs_lost = float(by_row @ attackers.ipcs_lost)
        self.defender_ipcs_lost = float(by_column @ defenders.ipcs_lost)
        self.swing = self.defender_ipcs_lost - self.attacker_ipcs_lost

    def chance(self, of: Mask) -> float:
        inside, outside = float(self.table[of].sum()), float(self.table[~of].sum())
        return min(inside / (inside + outside), _NEARLY_CERTAIN) if outside else 1.0

    def swings(self) -> Numbers:
        """Returns the defender's loss in IPCs less the attacker's, for each ending."""
        return self.defenders.ipcs_lost - self.attackers.ipcs_lost[:, None]

    def margins(self) -> Numbers:
        """Returns the winner's survivors for each ending: negative for the defender, and 0 with no winner."""
        attacking, defending = self._attacking, self._defending
        won = self.attackers.survivors[:, None] * (attacking & ~defending)
        held = np.maximum(self.defenders.survivors - self.defenders.idle, 1)  # guns alone hold too
        return np.asarray(won - held * (defending & ~attacking), np.intp)

    def margin_beyond(self, share: float) -> int:
        """Returns the margin that this share of the endings does not pass."""
        margins = self.margins()
        least = int(margins.min())
        running = np.bincount((margins - least).ravel(), self.table.ravel()).cumsum()
        return least + int(running.searchsorted(share))
