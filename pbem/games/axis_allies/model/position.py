"""A position answers questions about the board in the terms of the rules (SE-1.4, SE-1.5)."""

from collections import Counter
from collections.abc import Iterable, Mapping

from pbem import work
from pbem.games.axis_allies.model.rule import Listing, Rule, Value, Veto
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.scenario import Canal
from pbem.games.axis_allies.model.state import SpaceMark, State, Turn
from pbem.games.axis_allies.model.units import Domain, Stats, Tally, Unit
from pbem.games.protocol import Data, Event
from pbem.text.problems import Problem

RANGE: "Value[int, [Position, Unit, str]]" = Value()
"""Gives how far a unit moves in a phase."""
BORDERS: "Value[Mapping[str, int], [Position, Unit, str]]" = Value()
"""Gives the spaces that a unit can step to from a space, and what each step costs."""
STEP: "Veto[[Position, Unit, str, str]]" = Veto()
"""Forbids a step from one space into the next, or onto a beach. The judge's routes go round it."""
CROSS: "Veto[[Position, Unit, str]]" = Veto()
"""Forbids passing through or over a space where the unit neither starts nor stops."""
ENTER_NEUTRAL: "Veto[[str]]" = Veto()
"""Forbids any unit to enter or fly over a territory that has no owner."""
FIRE_OVERHEAD: "Value[bool, [Position, str]]" = Value()
"""Gives whether aircraft that fly over a space are fired at. The judge's routes avoid such spaces."""
CITES: "Listing[str, [Position, Event]]" = Listing()
"""Gives the numbers, of those that a rule `explains`, that a replay should show for an event."""
INCOME: "Value[int, [Position, str]]" = Value()
"""Gives what one territory pays."""


class Position:
    """Friend and enemy are meant as the power on turn sees them, unless another is named."""

    def __init__(self, book: Rulebook, state: State) -> None:
        self.book = book
        self.state = state
        # Searches ask some questions so often that an empty hook must not be called.
        self.has_barriers = book.has_rule_on(STEP) or book.has_rule_on(CROSS)

    @property
    def turn(self) -> Turn:
        return self.state.turn

    @property
    def power(self) -> str:
        return self.state.turn.power

    @property
    def turn_number(self) -> int:
        powers = self.book.powers
        return (self.state.round - 1) * len(powers) + powers.index(self.power) + 1

    @property
    def purchase(self) -> Counter[str]:
        """Returns this turn's units that are still to be placed, without any that have waited from before."""
        return Counter(self.turn.bought) - Counter(self.state.waiting.get(self.power))

    def slot(self, rule: Rule) -> Data:
        """Returns what a rule has kept in the state, if anything."""
        return self.state.slots.get(rule.name, {})

    def stats(self, unit: Unit) -> Stats:
        return self.book.stats(unit.kind, self.state.tech[unit.owner])

    def kind(self, kind: str, owner: str = "") -> Stats:
        return self.book.stats(kind, self.state.tech[owner or self.power])

    def stats_in(self, units: Tally) -> list[Stats]:
        """Returns the stats of each power's each kind among these units."""
        return [self.kind(kind, owner) for owner, kinds in units.items() for kind in kinds]

    def flies(self, unit: Unit) -> bool:
        return self.stats(unit).domain == "air"

    def only(self, domain: Domain, units: Iterable[Unit]) -> list[Unit]:
        return [unit for unit in units if self.stats(unit).domain == domain]

    def has(self, domain: Domain, units: Iterable[Unit]) -> bool:
        return any(self.stats(unit).domain == domain for unit in units)

    def moves_left(self, unit: Unit, phase: str = "") -> int:
        """Returns the unit's remaining range in this phase, or in the one named."""
        move = self.book.value(RANGE, self.stats(unit).move, self, unit, phase or self.turn.phase)
        return move - unit.spent

    def mine(self, space: str) -> list[Unit]:
        return [unit for unit in self.state.at(space) if unit.owner == self.power]

    def all_mine(self) -> list[Unit]:
        return self.state.of(self.power)

    def enemies(self, space: str, of: str = "") -> list[Unit]:
        side = self.book.side
        ours = side[of or self.power]
        return [unit for unit in self.state.at(space) if side[unit.owner] != ours]

    def is_cargo(self, unit: Unit) -> bool:
        return unit.aboard is not None and self.stats(unit).domain == "land" and unit.space in self.book.sea

    def has_landed(self, unit: Unit) -> bool:
        """Says whether a land unit came into its territory from the sea in this turn."""
        from_sea = len(unit.path) > 1 and unit.path[-2] in self.book.sea and unit.space in self.book.land
        return from_sea and self.stats(unit).domain == "land"

    def attackers(self, space: str) -> list[Unit]:
        return [
            unit
            for unit in self.mine(space)
            if self.stats(unit).fights and not (self.is_cargo(unit) or unit.apart or unit.has_left)
        ]

    def defends(self, unit: Unit) -> bool:
        """Says whether a unit fights in defence, as a gun does where a rule has it fight."""
        stats = self.stats(unit)
        return stats.fights or bool(stats.takes_hits and (stats.defence or stats.anti_air))

    def defenders(self, space: str) -> list[Unit]:
        return [
            unit
            for unit in self.enemies(space)
            if self.defends(unit) and not (self.is_cargo(unit) or unit.has_left)
        ]

    def is_neutral(self, space: str) -> bool:
        return space in self.book.land and space not in self.state.owners

    def closed(self, space: str) -> Problem | None:
        """Returns why the space is closed to every unit, if it is."""
        return self.book.veto(ENTER_NEUTRAL, space) if self.is_neutral(space) else None

    def enemy_ships(self, zone: str) -> list[Unit]:
        return [ship for ship in self.only("sea", self.enemies(zone)) if not ship.submerged]

    def is_hostile(self, space: str) -> bool:
        """Says whether the enemy owns or occupies a territory, or has a ship that blocks a sea zone."""
        if space in self.book.sea:
            return any(self.stats(ship).blocks for ship in self.enemy_ships(space))
        owner = self.state.owners.get(space)
        return (owner is not None and not self.book.allied(owner, self.power)) or bool(self.defenders(space))

    def is_friendly(self, space: str) -> bool:
        return not self.is_neutral(space) and not self.is_hostile(space)

    def is_contested(self, space: str) -> bool:
        """Says whether to be there is to attack: the space is not friendly, or its ships are not ignored."""
        return not self.is_friendly(space) or (space in self.turn.fronts and bool(self.enemy_ships(space)))

    def in_the_war(self, space: str) -> bool:
        """Says whether a seated power holds the space. To attack anyone else would make a new enemy."""
        return self.state.owners.get(space) in self.book.powers

    def is_marked(self, space: str, name: str) -> bool:
        """Says whether a mark binds the territory's owner. It does not bind a later captor."""
        return SpaceMark(space, name, self.state.owners.get(space, "")) in self.state.marks

    def was_friendly(self, territory: str, to: str = "") -> bool:
        """Says whether the side held the territory when the turn began."""
        owner = self.turn.held_at_start.get(territory)
        return owner is not None and self.book.allied(owner, to or self.power)

    def holds(self, power: str, territory: str) -> bool:
        """Says whether the power's side owns the territory."""
        owner = self.state.owners.get(territory)
        return owner is not None and self.book.allied(owner, power)

    def holds_capital(self, power: str) -> bool:
        return self.holds(power, self.book.capital[power])

    def enemy_gun(self, space: str) -> Unit | None:
        guns = (unit for unit in self.enemies(space) if self.stats(unit).anti_air and unit.aboard is None)
        return next(guns, None)

    def fires_overhead(self, space: str) -> bool:
        return self.book.value(FIRE_OVERHEAD, False, self, space)

    def complex_in(self, space: str) -> Unit | None:
        return next((unit for unit in self.state.at(space) if self.stats(unit).produces), None)

    def exits(self, unit: Unit, space: str) -> Mapping[str, int]:
        work.ORDERS.spend(8)
        return self.book.value(BORDERS, self.book.borders[space], self, unit, space)

    def barrier(self, unit: Unit, route: tuple[str, ...]) -> Problem | None:
        """Returns why a rule closes the last step of a route, or the space that it is taken from."""
        if closed := self.closed(route[-1]):
            return closed
        crossing = self.book.veto(CROSS, self, unit, route[-2]) if len(route) > 2 else None
        return crossing or self.book.veto(STEP, self, unit, route[-2], route[-1])

    def closed_canal(self, power: str, origin: str, destination: str) -> Canal | None:
        canal = self.book.canals.get(frozenset((origin, destination)))
        if canal and not all(self.was_friendly(bank, power) for bank in canal.held_by):
            return canal
        return None

    def income(self, power: str) -> int:
        return sum(
            self.book.value(INCOME, self.book.land[territory].value, self, territory)
            for territory, owner in self.state.owners.items()
            if owner == power
        )
