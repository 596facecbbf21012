"""The bot drafts its mail on a position, where the rules accept or refuse each order."""

from collections import Counter
from collections.abc import Iterable

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import ParsedOrder, Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.state import State
from pbem.games.axis_allies.model.units import Domain, Unit
from pbem.games.axis_allies.turn.phases import Phase, carry_out, phase_number, phases
from pbem.record.dice.source import NoDice
from pbem.text.problems import Refused


def force(units: Iterable[Unit]) -> forms.Force:
    return forms.as_force(Counter(unit.kind for unit in units))


class Draft(Play):
    """A draft is a mail being written, and the position after it. It keeps only orders that are legal."""

    def __init__(self, book: Rulebook, state: State, *orders: forms.Form) -> None:
        super().__init__(book, state, NoDice())
        self.orders = orders
        self.start = Position(book, state)  # before any of them

    @property
    def phase(self) -> Phase:
        return phases(self)[phase_number(self)]

    def add(self, *orders: forms.Form) -> bool:
        """Adds orders of the current phase, all of them or none, and says which."""
        trial, phase = self.fork(), self.phase
        try:
            for order in orders:
                trial.orders += (order,)
                trial.in_hand = ParsedOrder.made_up(self.power, order)
                carry_out(trial, phase, order)
        except Refused:
            return False
        if any(phase.check(trial)):
            return False
        self.adopt(trial)
        return True

    def move(self, units: list[Unit], destination: str, via: tuple[str, ...] = ()) -> bool:
        """Adds a move of units that stand in one space, and says whether the rules accept it."""
        return self.add(forms.Move(self.turn.phase, force(units), units[0].space, destination, via))

    def idle(self, space: str, domain: Domain, kind: str = "") -> list[Unit]:
        """Returns the fighting units in a space, of any kind or of one, that have had no order this turn."""
        unmoved = (unit for unit in self.mine(space) if not (unit.moved_in or unit.done or unit.fought))
        fighting = (unit for unit in unmoved if self.stats(unit).fights and not self.is_cargo(unit))
        return [unit for unit in self.only(domain, fighting) if kind in ("", unit.kind)]

    def spaces(self) -> list[str]:
        """Returns the spaces where the power has units."""
        return list(dict.fromkeys(unit.space for unit in self.all_mine()))
