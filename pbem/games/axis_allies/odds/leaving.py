"""Between rounds, units leave a battle by their orders, and the defenceless are lost without dice."""

from collections.abc import Iterator

import numpy as np

from pbem.games.axis_allies.combat.plan import OTHER_SIDE, FirePhase
from pbem.games.axis_allies.model.state import Side
from pbem.games.axis_allies.odds.matchup import Matchup
from pbem.games.axis_allies.odds.states import Chances, Mask, SideStates, defended


class Leaving:
    """This changes a table of chances in place. `fought` is always the number of rounds so far."""

    def __init__(self, matchup: Matchup, sides: dict[Side, SideStates]) -> None:
        self._matchup, self._sides = matchup, sides
        self._attackers, self._defenders = sides["attacker"], sides["defender"]
        self._defended = defended(self._attackers, self._defenders)
        self._exits = {side: matchup.exits(side) for side in sides}
        self._helpless = self._find_the_helpless()
        self._nothing_to_do = self._helpless is None and not (matchup.departures or any(self._exits.values()))

    def between_rounds(self, table: Chances, over: Chances, fought: int, retreating: bool = False) -> None:
        """Takes out all that leave after a round, the attacker's first (SE-11.5).

        Battles that end without dice are moved to `over`. If the attacker is `retreating`, only those leave
        who decide before it does.
        """
        if self._nothing_to_do:
            return
        rows = list(reversed(range(len(table))))
        for row in rows if fought else ():
            self.remove_defenceless(table, over, row)
        may_leave = not retreating if self._matchup.subs_leave_at_once else fought > 0
        defenders_may = not (retreating and self._matchup.submerges("defender"))
        for row in rows if may_leave else ():
            self.attacking_subs(table, row, fought)
            if defenders_may:
                self.defenders(table, row, fought)
        for row in rows:
            self.remove_defenceless(table, over, row)
        if any(self._exits[side] and self._matchup.submerges(side) for side in self._sides):
            # A stalemate ends the battle before any later order to submerge comes due.
            stuck = ~self._can_hit("attacker") & ~self._can_hit("defender").T
            over += table * stuck
            table *= ~stuck

    def fights_on(self, row: int, fought: int) -> Mask:
        """Returns the columns in which the row goes straight on to another round."""
        fighting: Mask = self._defended[row]
        for columns, _ in self._driven_off(row, fought):
            fighting = fighting & ~columns
        return fighting if self._helpless is None else fighting & ~self._helpless[row]

    def remove_defenceless(self, table: Chances, over: Chances, row: int) -> None:
        if self._helpless is not None:
            ending = table[row] * self._helpless[row]
            table[row] -= ending
            over[row] += np.bincount(self._defenders.without_defenceless, ending, len(ending))

    def attacking_subs(self, table: Chances, row: int, fought: int) -> None:
        for columns, to in self._driven_off(row, fought):
            leaving = table[row] * columns
            table[row] -= leaving
            table[to] += leaving

    def defenders(self, table: Chances, row: int, fought: int) -> None:
        attackers, defenders = self._attackers, self._defenders
        if self._nothing_to_do or not attackers.size[row]:
            return
        for each in self._exits["defender"] if not attackers.hunting[row] else ():
            if fought >= each.after and (attackers.only_aircraft[row] or not each.only_from_aircraft):
                table[row] = np.bincount(defenders.after_subs_leave[each.most], table[row], len(defenders))
        for order, leads_to in defenders.after_departure.items():
            matched = order.unmatched and attackers.count(self._matchup.position.power, order.kind)[row]
            if fought >= max(order.after, 1) and not matched:
                table[row] = np.bincount(leads_to, table[row], len(defenders))

    def _driven_off(self, row: int, fought: int) -> Iterator[tuple[Mask, int]]:
        """Yields the columns in which the attacker's submarines leave, and the row that this leads to."""
        for each in self._exits["attacker"]:
            to = int(self._attackers.after_subs_leave[each.most][row])
            if fought >= each.after and to != row:
                columns = self._defenders.only_aircraft if each.only_from_aircraft else self._defended[row]
                yield columns & ~self._defenders.hunting, to

    def _find_the_helpless(self) -> Mask | None:
        """Returns the cells in which defenceless units are all that can be hit, and nothing hits back."""
        kinds = self._matchup.plan.defenceless
        if not kinds or not self._defenders.has(kinds)[-1]:
            return None
        return self._can_hit("attacker") & ~self._can_hit("attacker", kinds) & ~self._can_hit("defender").T

    def _can_hit(self, side: Side, but_for: tuple[str, ...] = ()) -> Mask:
        """Says, by a side's state and then its enemy's, whether it can hit anything but those kinds."""
        own, enemy = self._sides[side], self._sides[OTHER_SIDE[side]]
        able = np.zeros((len(own), len(enemy)), bool)
        for volley in self._matchup.plan.volleys:
            if (
                volley.side == side
                and volley.step > FirePhase.SUPPORT
                and volley.fires_from(self._matchup.round)
            ):
                firing, exposed = np.array(own.firing(volley)) > 0, enemy.open_to(volley.hit, but_for) > 0
                for asked in volley.only_if:
                    states = firing if asked.side == side else exposed
                    states &= self._sides[asked.side].has(asked.kinds) == asked.present
                able |= firing[:, None] & exposed
        return able
