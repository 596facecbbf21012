"""A case file describes a position, and says what it expects of the result."""

from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel, NonNegativeInt, PositiveInt

from pbem.games.axis_allies.economy.damage import add_damage, damaged, why_not_damaged
from pbem.games.axis_allies.economy.placement import UNITS_WAIT, to_place
from pbem.games.axis_allies.economy.research import developed, listing
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.units import Tally, tally
from pbem.games.axis_allies.setup import misplaced, read_stack, set_units
from pbem.games.axis_allies.turn.phases import begin_turn
from pbem.games.protocol import BadSetup, Data
from pbem.text.names import Names


class _CasePosition(BaseModel, extra="forbid"):
    turn: str = ""
    cash: dict[str, NonNegativeInt] = {}
    tech: dict[str, tuple[str, ...]] = {}
    owners: dict[str, str] = {}
    units: dict[str, str] = {}
    waiting: dict[str, str] = {}
    damage: dict[str, NonNegativeInt] = {}


class _Start(_CasePosition):
    round: PositiveInt = 1
    board: Literal["start", "empty"] = "start"


class _Expected(_CasePosition):
    round: PositiveInt | None = None
    waiting_for: frozenset[str] | None = None
    winner: str | None = None
    only_units: bool = False


def _named(names: Names, what: str, text: str) -> str:
    found = names.meanings(text)
    if len(found) != 1:
        raise BadSetup(f'There is no {what} called "{text}". {names.hint(text, "")}'.strip())
    return found[0]


def _power(book: Rulebook, text: str) -> str:
    return _named(book.power_names, "power", text)


def _owners(book: Rulebook, table: dict[str, str]) -> dict[str, str]:
    owners = {
        _named(book.space_names, "space", name): owner and _power(book, owner)
        for name, owner in table.items()
    }
    if zones := sorted(set(owners) - set(book.land)):
        raise BadSetup(f"Nobody owns a sea zone, and {zones[0]} is one.")
    return owners


def _by_space(book: Rulebook, table: dict[str, int]) -> dict[str, int]:
    return {_named(book.space_names, "space", name): number for name, number in table.items()}


def _units_of(book: Rulebook, name: str, text: str) -> dict[str, int]:
    power = _power(book, name)
    return read_stack(book, "waiting", f"{power}: {text}")[power] if text else {}


def arrange(position: Position, case: Data) -> None:
    """Changes the opening position into the case's."""
    book, state, start = position.book, position.state, _Start.model_validate(case)
    if start.board == "empty":
        state.stacks = {}
    state.round = start.round
    state.cash |= {_power(book, power): cash for power, cash in start.cash.items()}
    for power, names in start.tech.items():
        if unknown := set(names) - set(book.technologies):
            raise BadSetup(f"{min(unknown)} is not a technology; they are {', '.join(book.technologies)}.")
        state.tech[_power(book, power)] = names
    state.owners = {
        name: owner for name, owner in (state.owners | _owners(book, start.owners)).items() if owner
    }
    for name, text in start.units.items():
        set_units(position, _named(book.space_names, "space", name), text)
    for name, points in _by_space(book, start.damage).items():
        if reason := points and why_not_damaged(position, name, points):
            raise BadSetup(reason)
        add_damage(position, name, points)
    for name, text in start.waiting.items():
        if not book.value(UNITS_WAIT, False):
            raise BadSetup("No units wait for a later turn in this game.")
        state.set_waiting(_power(book, name), _units_of(book, name, text))
    if faults := list(dict.fromkeys(trouble.what for trouble in misplaced(position))):
        raise BadSetup(f"This position is impossible: {'; '.join(faults)}.")
    begin_turn(position, _power(book, start.turn) if start.turn else book.powers[0])


def _stack(book: Rulebook, counts: Tally) -> str:
    return "; ".join(f"{power}: {book.describe(counts[power])}" for power in sorted(counts)) or "nothing"


def _technology(position: Position, power: str, expected: tuple[str, ...]) -> list[str]:
    """Lists a power's technologies, with its upgrades only if one is expected."""
    known = position.book.technologies
    upgrades = any(known[name].upgrade for name in expected if name in known)
    return sorted(developed(position, power) if upgrades else listing(position, power))


def unmet(position: Position, waiting_for: list[str], expect: Data) -> Iterator[str]:
    for what, expected, found in _comparisons(position, waiting_for, _Expected.model_validate(expect)):
        if expected is not None and expected != found:
            yield f"{what}: expected {expected!r}, found {found!r}"


def _comparisons(
    position: Position, waiting_for: list[str], wanted: _Expected
) -> Iterator[tuple[str, object, object]]:
    book, state = position.book, position.state
    yield "the turn", _power(book, wanted.turn) if wanted.turn else None, position.power
    yield "the round", wanted.round, state.round
    yield "the winner", wanted.winner, state.winner
    if wanted.waiting_for is not None:
        yield "who is awaited", sorted(wanted.waiting_for), sorted(waiting_for)
    for power, cash in wanted.cash.items():
        yield f"{power}'s cash", cash, state.cash[_power(book, power)]
    for power, names in wanted.tech.items():
        yield f"{power}'s technology", sorted(set(names)), _technology(position, _power(book, power), names)
    for name, owner in _owners(book, wanted.owners).items():
        yield f"the owner of {name}", owner, state.owners.get(name, "")
    for name, points in _by_space(book, wanted.damage).items():
        yield f"the damage in {name}", points, damaged(position).get(name, 0)
    for name, text in wanted.waiting.items():
        yield f"what {name} has to place", _units_of(book, name, text), to_place(position, _power(book, name))
    units = {_named(book.space_names, "space", name): text for name, text in wanted.units.items()}
    for name, text in (dict.fromkeys(state.stacks if wanted.only_units else (), "") | units).items():
        expected, found = read_stack(book, name, text), tally(state.at(name))
        yield f"the units in {name}", _stack(book, expected), _stack(book, found)
