"""The bot shares units among the spaces that they can reach, weighing progress against the enemy's reply."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from pbem.games.axis_allies.bot.estimates import Combatant, price
from pbem.games.axis_allies.bot.evaluation import Evaluation, some_counts
from pbem.games.axis_allies.model.units import Unit

PASSES = 3
OVERFULL = 1000  # the penalty for each unit that a space has no room for
NEGLIGIBLE = 0.01


@dataclass(eq=False)
class Mover:
    unit: Unit
    combatants: Sequence[Combatant]
    appeal: Mapping[str, float]  # what it gains in IPCs by ending in each space that it can reach
    needs: str = ""  # the kind of room that it takes up, where that is limited


Transfer = Mapping[str, Sequence[Mover]]
"""The movers to take from each space."""


class Deployment:
    """A deployment starts with every unit where it is, and moves groups for as long as that gains."""

    def __init__(
        self,
        board: Evaluation,
        movers: Sequence[Mover],
        fixed: Callable[[str], Sequence[Combatant]],
        room: Mapping[tuple[str, str], int],
    ) -> None:
        """`fixed` gives the other defenders of a space. `room` is by the kind of room, then the space."""
        self.board, self.fixed, self.room = board, cache(fixed), room
        self.limited = {space for _, space in room}
        self.at: dict[str, list[Mover]] = defaultdict(list)
        self._scores: dict[tuple[str, frozenset[Mover]], float] = {}
        for mover in sorted(movers, key=lambda mover: (len(mover.appeal), price(mover.combatants))):
            self.at[self._first_place(mover)].append(mover)
        self.spaces = list(dict.fromkeys(space for mover in movers for space in mover.appeal))

    def _first_place(self, mover: Mover) -> str:
        if mover.unit.space in mover.appeal and not mover.needs:
            return mover.unit.space
        return max(mover.appeal, key=lambda space: self._change(space, [*self.at[space], mover]))

    def settled(self) -> dict[str, list[Mover]]:
        """Returns the movers by the space where they are best left."""
        spaces = sorted(self.spaces, key=lambda space: -self.board.worth.get(space, 0))
        for _ in range(PASSES):
            if not sum(self._draw_to(space) + self._leave(space) for space in spaces):
                break
        return {space: movers for space, movers in self.at.items() if movers}

    def _score(self, space: str, movers: Sequence[Mover]) -> float:
        key = (space, frozenset(movers))
        if key not in self._scores:
            score = sum(mover.appeal[space] for mover in movers)
            if space in self.limited:
                for needs, count in Counter(mover.needs for mover in movers).items():
                    score -= OVERFULL * max(count - self.room.get((needs, space), count), 0)
            if space in self.board.threats:
                defenders = [each for mover in movers for each in mover.combatants]
                score -= self.board.risk(space, [*self.fixed(space), *defenders])
            self._scores[key] = score
        return self._scores[key]

    def _change(self, space: str, movers: Sequence[Mover]) -> float:
        return self._score(space, movers) - self._score(space, self.at[space])

    def _without(self, space: str, leaving: Sequence[Mover]) -> list[Mover]:
        gone = set(leaving)
        return [mover for mover in self.at[space] if mover not in gone]

    def _gain(self, transfer: Transfer, to: str) -> float:
        arriving = [mover for movers in transfer.values() for mover in movers]
        left = sum(self._change(space, self._without(space, movers)) for space, movers in transfer.items())
        return left + self._change(to, [*self.at[to], *arriving])

    def _draw_to(self, to: str) -> bool:
        """Brings the groups that gain most by coming to a space, and says whether any came."""
        best = max(self._transfers(to), key=lambda transfer: self._gain(transfer, to), default=None)
        if not best or self._gain(best, to) < NEGLIGIBLE:
            return False
        for space, movers in best.items():
            self.at[to] += movers
            self.at[space] = self._without(space, movers)
        return True

    def _transfers(self, to: str) -> Iterator[Transfer]:
        """Yields groups from single spaces, and then from several, since it may take all to hold a place."""
        threatened = to in self.board.threats
        largest: dict[str, Sequence[Mover]] = {}
        for space, movers in list(self.at.items()):
            able = [mover for mover in movers if to in mover.appeal] if space != to else []
            if not able:
                continue
            if threatened or space in self.board.threats or any(m.appeal[to] > m.appeal[space] for m in able):
                yield from ({space: group} for group in self._groups(able, to))
            able = self._fitting(able, to)
            if threatened and able:
                # The cheapest unit may stay, to keep the enemy from walking in.
                cheapest = min(able, key=lambda mover: price(mover.combatants))
                groups = filter(None, (able, [mover for mover in able if mover is not cheapest]))
                largest[space] = max(groups, key=lambda group: self._ease(space, group, to))
        order = sorted(largest, key=lambda space: -self._ease(space, largest[space], to))
        for count in range(2, len(order) + 1):
            yield {space: largest[space] for space in order[:count]}

    def _fitting(self, movers: Sequence[Mover], to: str) -> list[Mover]:
        """Returns as many of the movers as a space has room for."""
        if to not in self.limited:
            return list(movers)
        taken, fitting = Counter(mover.needs for mover in self.at[to]), []
        for mover in movers:
            taken[mover.needs] += 1
            if taken[mover.needs] <= self.room.get((mover.needs, to), taken[mover.needs]):
                fitting.append(mover)
        return fitting

    def _ease(self, space: str, group: Sequence[Mover], to: str) -> float:
        """Returns what each of a group gains by the move, leaving aside the reply where it arrives."""
        arrival = sum(mover.appeal[to] for mover in group)
        return (self._change(space, self._without(space, group)) + arrival) / len(group)

    def _groups(self, able: Sequence[Mover], to: str) -> Iterator[Sequence[Mover]]:
        cheapest_first = self._fitting(sorted(able, key=lambda mover: price(mover.combatants)), to)
        for count in some_counts(len(cheapest_first))[1:]:
            yield cheapest_first[:count]
            if count < len(cheapest_first):
                yield cheapest_first[-count:]

    def _leave(self, space: str) -> bool:
        """Scatters a stack that is in danger, each unit to its own best place, if that gains."""
        movers = self.at[space]
        if space not in self.board.threats or len(movers) < 2:
            return False
        staying = [mover for mover in movers if len(mover.appeal) == 1]
        picket = min(movers, key=lambda mover: price(mover.combatants))
        staying = max(staying, staying or [picket], key=lambda group: self._score(space, group))
        after = {space: staying}

        def gain(mover: Mover, to: str) -> float:
            there = after.get(to, self.at[to])
            return self._score(to, [*there, mover]) - self._score(to, there)

        if self.board.risk(space, self._defenders(space)) < 1:
            return False
        for mover in self._without(space, staying):
            gains = {to: gain(mover, to) for to in mover.appeal if to != space}
            best = max(gains, key=gains.__getitem__)
            after[best] = [*after.get(best, self.at[best]), mover]
        if sum(self._change(to, there) for to, there in after.items()) < NEGLIGIBLE:
            return False
        self.at.update(after)
        return True

    def _defenders(self, space: str) -> list[Combatant]:
        return [*self.fixed(space), *(each for mover in self.at[space] for each in mover.combatants)]
