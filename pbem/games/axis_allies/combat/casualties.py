"""An order of loss decides which unit takes a hit (SE-10.3, SE-20.1, SE-20.2)."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from pbem.games.axis_allies.combat.plan import OrderOfLoss
from pbem.games.axis_allies.combat.targets import Hit, Kinds, can_hit, is_flak
from pbem.games.axis_allies.model.forms import LANDED, OVERLAND
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.state import Loss
from pbem.games.axis_allies.model.units import Unit


class Count(NamedTuple):
    """All that decides where a side's next hit falls."""

    left: tuple[int, ...]  # in each rank
    taken: tuple[int, ...]  # under each entry of the player's own list, where that has a limit
    spare: tuple[int, ...]  # the hits that each rank can take without loss; empty if none ever could


class Casualties:
    """One side's units in a battle, as hits fall on them.

    Units that no order of loss can tell apart make a rank. The odds follow the counts alone, by `after_hit`.
    """

    def __init__(
        self,
        position: Position,
        units: Sequence[Unit],
        order: OrderOfLoss,
        earlier: Iterable[Loss] = (),
        damaged: Sequence[int] = (),
    ) -> None:
        """Ranks the units.

        `earlier` is those already lost under this order, and `damaged` has a
        unit's id for each hit that it has survived.
        """
        self.position, self.order = position, order
        self._by_arrival = order.landed_first or any(entry.came for entry in order.named)
        alike: dict[tuple[tuple[int, ...], str], list[Unit]] = {}
        for unit in sorted(units):
            alike.setdefault((self._expendable(unit), unit.kind), []).append(unit)
        self.ranks = [alike[key] for key in sorted(alike)]
        self._domains = [position.stats(rank[0]).domain for rank in self.ranks]
        self._usual = sorted(range(len(self.ranks)), key=lambda rank: self._place(self.ranks[rank][0]))
        self._exposed: dict[Hit, tuple[list[int], list[tuple[int, int]]]] = {}
        riders = {unit.aboard: n for n, rank in enumerate(self.ranks) for unit in rank if unit.aboard}
        # For a rank of aircraft that have troops aboard, the rank of those troops.
        self._carrying = {
            n: riders[rank[0].id]
            for n, rank in enumerate(self.ranks)
            if rank[0].id in riders and (rank[0].unarmed or position.stats(rank[0]).drops)
        }
        self.marked: list[Unit] = []
        self.damaged: list[Unit] = []
        # For each rank, a unit for each hit that it can take and survive.
        self._sturdy = [
            [u for u in rank for _ in range(position.stats(u).hit_points - 1 - damaged.count(u.id))]
            for rank in self.ranks
        ]
        self._last = [n for n, rank in enumerate(self.ranks) if rank[0].kind in order.last]
        taken = (0,) * len(order.named)
        for loss in earlier:
            taken = self._counted(taken, loss.owner, loss.kind, loss.came)
        spare = tuple(map(len, self._sturdy)) if any(self._sturdy) else ()
        self.count = Count(tuple(map(len, self.ranks)), taken, spare)

    @property
    def standing(self) -> list[Unit]:
        left = self.count.left
        return [unit for rank in self._usual if left[rank] for unit in self.ranks[rank][-left[rank] :]]

    def came(self, unit: Unit) -> str:
        """Returns how a unit came into the battle, or an empty string if that makes no difference."""
        if not self._by_arrival:
            return ""
        return LANDED if self.position.has_landed(unit) else OVERLAND

    def hit(self, targets: Hit) -> Unit | None:
        """Marks and returns the unit that takes a hit, or None if the hit has no legal target."""
        rank = self._chosen(self.count, targets)
        if rank is None:
            return None
        if self.count.spare and self.count.spare[rank]:
            victim = self._sturdy[rank][-self.count.spare[rank]]
            self.damaged.append(victim)
        else:
            victim = self.ranks[rank][-self.count.left[rank]]
            self.marked.append(victim)
        self.count = self._without(self.count, rank)
        return victim

    def take(self, hits: Iterable[Hit], whole_volley: bool) -> None:
        """Takes the hits in order, or shares out a whole volley's so that the order of loss is kept."""
        scored = list(hits)
        if not whole_volley or len(set(scored)) < 2:
            for targets in scored:
                self.hit(targets)
            return
        fallen: list[Unit] = []
        while True:
            kinds = (rank[0].kind for rank in self.ranks if self._suffice(scored, [*fallen, rank[0]]))
            if not (victim := self.hit(Kinds(tuple(kinds)))):
                return
            fallen.append(victim)

    def _suffice(self, hits: list[Hit], victims: list[Unit]) -> bool:
        """Says whether each victim can be given a hit of its own."""
        sorts = set(hits)
        takes = [{each for each in sorts if can_hit(self.position, each, unit)} for unit in victims]
        groups = (set(group) for size in range(len(sorts) + 1) for group in combinations(sorts, size))
        return all(
            sum(own <= group for own in takes) <= sum(hit in group for hit in hits) for group in groups
        )

    def after_hit(self, count: Count, targets: Hit) -> Count:
        rank = self._chosen(count, targets)
        if rank is None:
            return count
        count = self._without(count, rank)
        if rank in self._carrying and is_flak(targets):
            left = tuple(max(units - (n == self._carrying[rank]), 0) for n, units in enumerate(count.left))
            return count._replace(left=left)
        return count

    def _open_to(self, targets: Hit) -> tuple[list[int], list[tuple[int, int]]]:
        """Returns the ranks that such a hit can fall on, in the usual order and by the player's own list."""
        leads = [rank[0] for rank in self.ranks]
        usual = [rank for rank in self._usual if can_hit(self.position, targets, leads[rank])]
        if is_flak(targets):  # which would kill an unarmed plane's passenger too
            usual.sort(key=lambda rank: (self._place(leads[rank]), leads[rank].unarmed))
        named = [
            (n, rank)
            for n, entry in enumerate(self.order.named)
            for rank in usual
            if entry.kind == leads[rank].kind and entry.owner in ("", leads[rank].owner)
            if entry.came in ("", self.came(leads[rank]))
        ]
        return usual, named

    def _chosen(self, count: Count, targets: Hit) -> int | None:
        if targets not in self._exposed:
            self._exposed[targets] = self._open_to(targets)
        usual, named = self._exposed[targets]
        left = count.left
        legal = [rank for rank in usual if left[rank]]
        if any(count.spare):
            for rank in legal:
                if count.spare[rank]:
                    return rank
        if self._last:
            legal = [rank for rank in legal if rank not in self._last] or legal
        if self.order.keep_one_land_unit and len(legal) > 1:
            troops = [rank for rank in legal if self._domains[rank] == "land"]
            if sum(left[rank] for rank in troops) == 1:
                legal.remove(troops[0])
        for n, rank in named:
            if rank in legal and not 0 < self.order.named[n].count <= count.taken[n]:
                return rank
        return legal[0] if legal else None

    def _without(self, count: Count, rank: int) -> Count:
        left, taken, spare = count
        if spare and spare[rank]:
            return Count(left, taken, (*spare[:rank], spare[rank] - 1, *spare[rank + 1 :]))
        unit = self.ranks[rank][0]
        fewer = (*left[:rank], left[rank] - 1, *left[rank + 1 :])
        return Count(
            fewer, self._counted(taken, unit.owner, unit.kind, self.came(unit)) if taken else taken, spare
        )

    def _counted(self, taken: tuple[int, ...], owner: str, kind: str, came: str) -> tuple[int, ...]:
        for n, entry in enumerate(self.order.named):
            is_named = entry.kind == kind and entry.owner in ("", owner) and entry.came in ("", came)
            if is_named and not 0 < entry.count <= taken[n]:
                return (*taken[:n], taken[n] + 1, *taken[n + 1 :]) if entry.count > 0 else taken
        return taken

    def _place(self, unit: Unit) -> int:
        """Returns a unit's place in the usual order. Kinds that it leaves out come last, cheapest first."""
        usual = self.order.usual
        return usual.index(unit.kind) if unit.kind in usual else len(usual) + self.position.stats(unit).cost

    def _expendable(self, unit: Unit) -> tuple[int, ...]:
        """Sorts a kind: the unarmed, the landed, the emptiest, the weakest, the shortest of range."""
        position = self.position
        stats = position.stats(unit)
        riders = position.state.passengers(unit) if stats.domain == "sea" or stats.drops else []
        return (
            not unit.unarmed,
            self.came(unit) != LANDED,
            sum(position.stats(rider).cost for rider in riders),
            stats.defence,
            position.moves_left(unit) if stats.domain == "air" else 0,
            position.book.owners.index(unit.owner),
        )
