"""Pieces are put on the board from a scenario or a case file, and impossible positions are found."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Listing, Reaction, Rule, Value
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.state import State, Turn
from pbem.games.axis_allies.model.units import Tally, Unit
from pbem.games.axis_allies.movement.carriers import fits
from pbem.games.axis_allies.parser.phrase import Ambiguities, Phrase
from pbem.games.axis_allies.parser.tokens import read_tokens
from pbem.games.axis_allies.turn.phases import begin_turn, phase_number
from pbem.games.protocol import BadSetup, Data
from pbem.scenario_files.errors import ScenarioError, name_faults, stray_keys
from pbem.text.problems import Refused

TABLE_FAULTS: Listing[ScenarioError, [Rulebook, Data]] = Listing()
"""Gives what is wrong with the rule's own table in a scenario file, whether or not the rule is on."""
SETUP: Reaction[[Play]] = Reaction()
"""Runs on the opening position."""
DEPLOY: Reaction[[Play]] = Reaction()
"""Runs after SETUP, for starting units that are rolled for. A case on an empty board skips it."""

SPACE_FAULTS: "Listing[PositionError, [Position, list[Unit]]]" = Listing()
"""Gives why these units, which are aboard nothing, cannot stand in one space together."""
STARTING_UNITS: Value[Tally, [Rulebook, str]] = Value()
"""Gives what the scenario puts in a space."""

_EXAMPLE = "UK: 1 battleship; USA: 1 transport, 2 infantry"
_OWNER_OR_UNITS = "Change its owner or its forces."
MOST_OF_A_KIND = 999


class BadStack(BadSetup):
    def __init__(self, space: str, problem: str, fix: str) -> None:
        super().__init__(f"The units in {space}: {problem} {fix}")
        self.problem, self.fix = problem, fix


class PositionError(NamedTuple):
    what: str
    fix: str


def table_lists(rule: Rule, key: str, what: str, known: Callable[[Rulebook], Collection[str]]) -> None:
    """Declares that a rule's table in a scenario file has one key, which lists some of the known names."""

    @rule.on(TABLE_FAULTS)
    def check(book: Rulebook, table: Data) -> list[ScenarioError]:
        return stray_keys(table, [key]) + name_faults((key,), table.get(key, []), what, known(book))


def empty_board(book: Rulebook) -> Position:
    state = State(
        round=1,
        turn=Turn(book.powers[0], "", {}),
        cash={power.name: power.cash for power in book.scenario.powers},
        tech={power.name: book.with_lower_levels(power.tech) for power in book.scenario.powers},
        owners={name: territory.owner for name, territory in book.land.items() if territory.owner},
    )
    position = Position(book, state)
    begin_turn(position, book.powers[0])
    return position


def read_stack(book: Rulebook, space: str, text: str) -> Tally:
    counts: Tally = {}
    for part in filter(str.strip, text.split(";")):
        name, colon, units = part.partition(":")
        power = book.power_names.meanings(name)
        doubts = Ambiguities()
        phrase = Phrase(book, read_tokens(book, units, buying=True), doubts, _EXAMPLE)
        if not colon:
            raise BadStack(space, "I expected a power and a colon first.", f"Write it like: {_EXAMPLE}")
        if not power:
            hint = book.power_names.hint(name, f"The powers are {', '.join(book.owners)}.")
            raise BadStack(space, f"{name.strip()} is not a power.", hint)
        try:
            force = phrase.exact_force()
            phrase.finish()
            if doubts.met:
                raise BadStack(space, f"{doubts.met[0].what} could be several units.", "Write it in full.")
        except Refused as refusal:
            raise BadStack(space, refusal.problems[0].reason, refusal.problems[0].fix) from refusal
        for group in force:
            mine = counts.setdefault(power[0], {})
            mine[group.kind] = mine.get(group.kind, 0) + group.count
            if mine[group.kind] > MOST_OF_A_KIND:
                raise BadStack(space, f"A stack may have {MOST_OF_A_KIND} of a kind at most.", "Use fewer.")
    return counts


def set_units(position: Position, space: str, text: str) -> None:
    """Replaces what stands in a space. Cargo and fighters are packed tight, on their owner's ships first."""
    _put(position, space, read_stack(position.book, space, text))


def _put(position: Position, space: str, units: Tally) -> None:
    book, state = position.book, position.state
    state.remove(state.at(space))
    for owner, kinds in units.items():
        for kind in Counter(kinds).elements():
            add_unit(position, kind, owner, space)
    if space in book.sea:
        stow(position, space)


def add_unit(position: Position, kind: str, owner: str, space: str) -> Unit:
    """Adds a unit. A complex counts as original where the scenario starts with one."""
    unit = position.state.add(kind, owner, space)
    if not position.book.kinds[kind].produces:
        return unit
    at_start = (each for kinds in _starting_units(position.book, space).values() for each in kinds)
    return position.state.change(unit, built=not any(position.book.kinds[each].produces for each in at_start))


def stow(position: Position, zone: str) -> None:
    """Puts cargo and fighters aboard where there is room, but for aircraft that are out on an attack."""
    mixing = [stats for stats in position.book.kinds.values() if stats.carries_mixed]

    def smallness(unit: Unit) -> int:
        # Two infantry that board first would take a ship that each could have shared with a tank.
        return max((stats.carries.get(unit.kind, 0) for stats in mixing), default=0)

    for own_ships_only in (True, False):
        for unit in sorted(position.state.at(zone), key=smallness):
            attacking = unit.moved_in and position.flies(unit)
            if unit.aboard is None and position.stats(unit).domain != "sea" and not attacking:
                _stow(position, unit, own_ships_only)


def _starting_units(book: Rulebook, space: str) -> Tally:
    listed = read_stack(book, space, book.scenario.spaces[space].units)
    return book.value(STARTING_UNITS, listed, book, space)


def _stow(position: Position, unit: Unit, own_ships_only: bool) -> None:
    ships = [ship for ship in position.state.at(unit.space) if position.book.allied(ship.owner, unit.owner)]
    ships = [ship for ship in ships if ship.owner == unit.owner or not own_ships_only]
    for ship in sorted(ships, key=lambda ship: -len(position.state.passengers(ship))):
        if fits(position, ship, [*position.state.passengers(ship), unit]):
            position.state.change(unit, aboard=ship.id)
            return


def opening_position(book: Rulebook) -> Position:
    return Position(book, _opening(book).copy())


@lru_cache(maxsize=8)
def _opening(book: Rulebook) -> State:
    """Builds the opening state once, since reading the forces takes longer than judging most cases."""
    position = empty_board(book)
    for name, space in book.scenario.spaces.items():
        if space.units:
            _put(position, name, _starting_units(book, name))
    return position.state


def misplaced(position: Position) -> Iterator[PositionError]:
    """Yields units that are where they could not be at any moment of any turn."""
    book = position.book
    for unit in position.state.units():
        stats, what = position.stats(unit), f"the {unit.owner} {book.label(unit.kind)} in {unit.space}"
        riders = position.state.passengers(unit)
        if stats.domain == "sea" and unit.space in book.land:
            yield PositionError(f"{what} is a ship on land", "Put it in a sea zone.")
        elif stats.domain == "land" and unit.space in book.sea and unit.aboard is None:
            yield PositionError(
                f"{what} is at sea with no transport that has room", "Add one, or put it ashore."
            )
        elif unit.aboard is not None and all(
            ship.id != unit.aboard for ship in position.state.at(unit.space)
        ):
            yield PositionError(f"{what} is aboard a ship that is not there", "Move them together.")
        elif riders and not fits(position, unit, riders):
            yield PositionError(f"{what} is overloaded", "Take some of its load off.")


def strays(position: Position) -> list[str]:
    return [trouble.what for trouble in stray_troubles(position)]


def stray_troubles(position: Position) -> list[PositionError]:
    """Returns units alone in enemy land. No move leaves them so, but a GM may: they take it on their turn."""
    found = []
    for unit in () if position.turn.agenda else position.state.units():
        holder = position.state.owners.get(unit.space) or unit.owner
        if not unit.moved_in and not position.book.allied(holder, unit.owner):
            what = f"{unit.owner} has units in {unit.space}, which its side does not hold"
            found.append(PositionError(what, _OWNER_OR_UNITS))
    return list(dict.fromkeys(found))


def faults(position: Position) -> list[str]:
    if unknown := [unit for unit in position.state.units() if unit.kind not in position.book.kinds]:
        found = (f"{it.owner} has a {it.kind} in {it.space}, and the game has none" for it in unknown)
        return list(dict.fromkeys(found))
    debts = [f"{power} has {cash} IPCs" for power, cash in position.state.cash.items() if cash < 0]
    return [*dict.fromkeys(trouble.what for trouble in troubles(position)), *debts]


def troubles(position: Position) -> Iterator[PositionError]:
    yield from misplaced(position)
    for space, units in position.state.stacks.items():
        ashore = [unit for unit in units if unit.aboard is None]
        if sum(position.stats(unit).produces for unit in ashore) > 1:
            yield PositionError(f"{space} has two complexes", "Keep one.")
        yield from position.book.gather(SPACE_FAULTS, position, ashore)
        for unit in ashore:
            yield from _cannot_stand(position, unit)


def _cannot_stand(position: Position, unit: Unit) -> Iterator[PositionError]:
    space, at_sea = unit.space, unit.space in position.book.sea
    # A fighter whose carrier has sailed is in the air until its turn ends.
    left_behind = at_sea and unit.owner == position.power and phase_number(position) > 0
    if unit.moved_in or position.turn.agenda or left_behind:
        return
    enemies = position.enemies(space, of=unit.owner)
    if position.is_neutral(space):
        yield PositionError(f"{unit.owner} has units in {space}, which is neutral", _OWNER_OR_UNITS)
    elif not at_sea and any(position.stats(other).fights and not other.moved_in for other in enemies):
        yield PositionError(f"{unit.owner} has units in {space}, which its enemies occupy", _OWNER_OR_UNITS)
    elif at_sea and position.flies(unit):
        fix = "Add a carrier, or land them."
        yield PositionError(f"{unit.owner} has aircraft in {space} with no deck", fix)
