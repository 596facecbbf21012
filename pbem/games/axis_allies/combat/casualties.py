"""Which unit takes a hit (SE-10.3, SE-20.1, SE-20.2)."""

from collections.abc import Iterable, Sequence

from pbem.games.axis_allies.combat.plan import OrderOfLoss
from pbem.games.axis_allies.position import Position
from pbem.games.axis_allies.units import Targets, Unit


def can_hit(position: Position, targets: Targets, unit: Unit) -> bool:
    return targets in ("any", position.stats(unit).domain)


class Casualties:
    """One side's units in a battle, as hits fall on them."""

    def __init__(
        self,
        position: Position,
        units: Sequence[Unit],
        order: OrderOfLoss,
        earlier: Iterable[tuple[str, str]] = (),
    ) -> None:
        """`earlier` is the owner and kind of each unit already lost under this order."""
        self.position, self.order = position, order
        self.standing = sorted(units, key=self._expendable)
        self.marked: list[Unit] = []
        self._taken = [0] * len(order.named)
        for owner, kind in earlier:
            self._count(owner, kind)

    def hit(self, targets: Targets) -> Unit | None:
        """None if the hit has no legal target, and is wasted."""
        legal = [unit for unit in self.standing if can_hit(self.position, targets, unit)]
        if self.order.keep_one_land_unit and len(legal) > 1:
            troops = [unit for unit in legal if self.position.stats(unit).domain == "land"]
            legal = [unit for unit in legal if unit not in troops] if len(troops) == 1 else legal
        if not legal:
            return None
        named = (
            unit for n in range(len(self._taken)) for unit in legal if self._fits(n, unit.owner, unit.kind)
        )
        victim = next(named, legal[0])
        self._count(victim.owner, victim.kind)
        self.standing.remove(victim)
        self.marked.append(victim)
        return victim

    def _fits(self, n: int, owner: str, kind: str) -> bool:
        entry = self.order.named[n]
        return entry.kind == kind and entry.owner in ("", owner) and not 0 < entry.count <= self._taken[n]

    def _count(self, owner: str, kind: str) -> None:
        for n in range(len(self._taken)):
            if self._fits(n, owner, kind):
                self._taken[n] += 1
                return

    def _expendable(self, unit: Unit) -> tuple[int, ...]:
        """By the usual order; then the emptiest ship, the weakest, and the aircraft with least range."""
        position, usual = self.position, self.order.usual
        stats = position.stats(unit)
        riders = position.state.passengers(unit) if stats.domain == "sea" else []
        return (
            usual.index(unit.kind) if unit.kind in usual else len(usual) + stats.cost,
            sum(position.stats(rider).cost for rider in riders),
            stats.defence,
            position.moves_left(unit) if stats.domain == "air" else 0,
            position.book.powers.index(unit.owner),
            unit.id,
        )
