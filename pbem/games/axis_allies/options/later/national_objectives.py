"""A power collects more for each of its objectives that is met as it collects income (ED-17.1, ED-17.2)."""

from collections.abc import Iterator
from functools import lru_cache

from pydantic import BaseModel, NonNegativeInt, PositiveInt

from pbem.games.axis_allies.economy.buying import BONUS_DUE, INCOME_COLLECTED
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import ReportLine, Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.units import Stats
from pbem.games.axis_allies.setup import SETUP, TABLE_FAULTS
from pbem.games.axis_allies.turn.decisions import SECTIONS, Section
from pbem.games.protocol import BadSetup, Data
from pbem.scenario_files.errors import ScenarioError, name_faults, unknown
from pbem.scenario_files.schema import shape_faults
from pbem.text.words import counted, listed

rule = Rule(
    "national-objectives",
    "A power collects more IPCs for each of its objectives that is met",
    editions=frozenset({"anniversary"}),
)


class Objective(BaseModel, extra="forbid", frozen=True):
    name: str
    power: str
    pays: PositiveInt
    of: tuple[str, ...]
    hold: NonNegativeInt = 0  # how many of them; with none, all
    itself: bool = False  # what its allies hold does not count
    no_allied_units: bool = False  # in any territory that it controls
    no_enemy_warships: tuple[str, ...] = ()  # on the surface of these zones

    def is_met(self, position: Position) -> bool:
        state = position.state
        held = [name for name in self.of if position.holds(self.power, name)]
        if self.itself:
            held = [name for name in held if state.owners[name] == self.power]
        if len(held) < (self.hold or len(self.of)):
            return False
        ships = (unit for zone in self.no_enemy_warships for unit in position.enemies(zone, of=self.power))
        if any(_is_surface_warship(position.stats(unit)) for unit in ships):
            return False
        return not (self.no_allied_units and _has_allied_units(position, self.power))

    def __str__(self) -> str:
        some = f"{self.hold} of " if 1 < self.hold < len(self.of) else ""
        land = listed(self.of, "or" if self.hold == 1 else "and")
        text = f"{'it' if self.itself else 'its side'} holds {some}{land}"
        if self.no_enemy_warships:
            text += f", and no enemy surface warship is in {listed(self.no_enemy_warships, 'or')}"
        if self.no_allied_units:
            text += ", and no ally has a unit in any of its territories"
        return text


class _Table(BaseModel, extra="forbid"):
    objectives: tuple[Objective, ...] = ()


def _has_allied_units(position: Position, power: str) -> bool:
    there = (unit for unit in position.state.units() if position.state.owners.get(unit.space) == power)
    return any(unit.owner != power and position.book.allied(unit.owner, power) for unit in there)


def _is_surface_warship(stats: Stats) -> bool:
    return stats.domain == "sea" and stats.attack > 0 and not stats.first_strike


@rule.on(TABLE_FAULTS)
def faults(book: Rulebook, table: Data) -> Iterator[ScenarioError]:
    if misshapen := shape_faults(_Table, table):
        yield from misshapen
        return
    for n, objective in enumerate(_Table.model_validate(table).objectives):
        key = ("objectives", n)
        if objective.power not in book.powers:
            yield unknown((*key, "power"), objective.power, "a power", book.powers)
        yield from name_faults((*key, "of"), objective.of, "a territory", book.land)
        yield from name_faults(
            (*key, "no_enemy_warships"), objective.no_enemy_warships, "a sea zone", book.sea
        )
        if objective.hold > len(objective.of):
            problem = f"Nobody can hold {objective.hold} of {len(objective.of)} territories."
            yield ScenarioError((*key, "hold"), problem, "Lower it, or list more in `of`.")


@rule.on(SETUP)
def check_table(play: Play) -> None:
    if fault := next(iter(faults(play.book, play.book.table(rule))), None):
        raise BadSetup(f"The table [rules.{rule.name}] is faulty. {fault}")


@lru_cache(maxsize=64)
def objectives_of(book: Rulebook, power: str) -> tuple[Objective, ...]:
    return tuple(each for each in _Table.model_validate(book.table(rule)).objectives if each.power == power)


@rule.on(BONUS_DUE)
def as_things_stand(due: int, position: Position, power: str) -> int:
    if not position.holds_capital(power):
        return due
    return due + sum(each.pays for each in objectives_of(position.book, power) if each.is_met(position))


@rule.on(INCOME_COLLECTED)
def pay(play: Play) -> None:
    results = [(each, each.is_met(play)) for each in objectives_of(play.book, play.power)]
    if results:
        facts = [{"name": each.name, "pays": each.pays, "met": met} for each, met in results]
        play.report("objectives", power=play.power, objectives=facts)
        play.credit(play.power, sum(each.pays for each, met in results if met), "objectives")


@rule.tells("objectives")
def tell(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    for each in sorted(it["objectives"], key=lambda each: not each["met"]):
        result = f"met, and pays {counted(each['pays'], 'IPC')}" if each["met"] else "not met"
        yield ReportLine(f"The objective for {each['name']} is {result}.", power=it["power"])


@rule.on(SECTIONS)
def show(position: Position) -> Iterator[Section]:
    book = position.book
    powers = [power for power in book.powers if objectives_of(book, power)]
    terms = [
        (f"{power}, {each.name}", f"{counted(each.pays, 'IPC')} if {each}.")
        for power in powers
        for each in objectives_of(book, power)
    ]
    yield Section("rules", "National objectives, paid with income", terms)
    yield Section(
        "position", "National objectives, as things stand", [(p, _standing(position, p)) for p in powers]
    )


def _standing(position: Position, power: str) -> str:
    if not position.holds_capital(power):
        return "Nothing, without its capital."
    objectives = objectives_of(position.book, power)
    met = ", ".join(f"{each.name} ({each.pays})" for each in objectives if each.is_met(position))
    unmet = ", ".join(f"{each.name} ({each.pays})" for each in objectives if not each.is_met(position))
    return f"Met: {met or 'none'}. Not met: {unmet or 'none'}."
