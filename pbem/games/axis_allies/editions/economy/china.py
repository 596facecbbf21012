"""China has no capital or cash, raises infantry from its land, and stays at home (ED-16.1 to ED-16.7).

These rules hold for any power that has a seat and no capital. Its home is the land that is liberated for it.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from pbem.games.axis_allies.economy.buying import BUY
from pbem.games.axis_allies.economy.capture import NEW_OWNER
from pbem.games.axis_allies.economy.placement import OUT_OF_USE, WITHOUT_COMPLEX, room_without_complex
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import INCOME, STEP, Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.declaration import MOVE_FAULTS
from pbem.games.axis_allies.turn.decisions import CHOICES, SECTIONS, Section
from pbem.games.axis_allies.turn.phases import PHASES, TURN_BEGINS, Phase, next_power, phases_ahead
from pbem.games.protocol import Choice
from pbem.text.problems import Problem
from pbem.text.words import listed

rule = Rule("china", "China has no cash, raises infantry from its land, and stays at home")

INFANTRY = "infantry"
TERRITORIES_EACH = 2  # for one new infantry
CROWDED = 3  # units, from which a territory takes no new ones


@lru_cache(maxsize=8)
def _bounds(book: Rulebook) -> dict[str, frozenset[str]]:
    """Returns the territories that each power under these rules may enter."""
    return {
        power.name: frozenset((*_home(book, power.name), *power.may_enter))
        for power in book.scenario.powers
        if power.seat and not power.capital
    }


def _home(book: Rulebook, power: str) -> list[str]:
    return [name for name, original in book.original.items() if original == power]


def _recruits(position: Position, power: str) -> int:
    return sum(position.holds(power, name) for name in _home(position.book, power)) // TERRITORIES_EACH


@rule.on(PHASES)
def no_money(phases: tuple[Phase, ...], position: Position) -> tuple[Phase, ...]:
    if position.power not in _bounds(position.book):
        return phases
    reason = f"{position.power} has no cash: it gets its infantry free, and only places them."
    barred = Problem("no-cash", reason, "Leave this line out.", "ED-16.1")
    return tuple(
        replace(phase, barred=barred) if phase.name in ("research", "buy", "income") else phase
        for phase in phases
    )


@rule.on(BUY)
def no_aircraft_or_ships(position: Position, kind: str, count: int) -> Problem | None:
    """Limits a bid, which is the only way to buy for China."""
    if position.power not in _bounds(position.book) or position.kind(kind).domain == "land":
        return None
    reason = f"{position.power} has its one fighter, and never gets other aircraft or ships."
    return Problem("barred-unit", reason, "Choose another unit.", "ED-16.6")


@rule.on(INCOME)
def no_income(value: int, position: Position, territory: str) -> int:
    return 0 if position.state.owners.get(territory) in _bounds(position.book) else value


@rule.on(NEW_OWNER)
def always_liberated(owner: str, position: Position, territory: str) -> str:
    """Frees China's land for China, and what China takes for an ally, whoever holds a capital."""
    book, original = position.book, position.book.original[territory]
    concerns_china = not _bounds(book).keys().isdisjoint((original, position.power))
    return original if concerns_china and original and book.allied(original, position.power) else owner


@rule.on(TURN_BEGINS)
def raise_infantry(position: Position) -> None:
    if position.power in _bounds(position.book) and (raised := _recruits(position, position.power)):
        position.turn.bought[INFANTRY] = position.turn.bought.get(INFANTRY, 0) + raised


@rule.on(WITHOUT_COMPLEX)
def in_any_uncrowded_territory(
    room: int | Problem, position: Position, kind: str, space: str
) -> int | Problem:
    power = position.power
    if power not in _bounds(position.book):
        return room
    if not (objection := _objection(position, space)):
        return max(position.turn.bought.get(kind, 0), 1)
    sites = listed((name for name in position.book.land if not _objection(position, name)), "or")
    fix = f"Place them in {sites}." if sites else "There is nowhere for them, so they wait for a later turn."
    return Problem("no-site", objection, fix, "ED-16.4", chancy=space in position.turn.fronts)


def _objection(position: Position, space: str) -> str:
    power = position.power
    if position.state.owners.get(space) != power:
        return f"{power} places only in territories that it controls, and {space} is not one."
    there = sum(position.stats(unit).fights and not unit.new for unit in position.mine(space))
    if there >= CROWDED:
        return f"{power} places only where it has fewer than {CROWDED} units, and it has {there} in {space}."
    return ""


@rule.on(OUT_OF_USE)
def no_complexes(position: Position, territory: str) -> Problem | None:
    if position.power not in _bounds(position.book):
        return None
    return Problem("no-complex", f"{position.power} cannot use a complex.", "Leave this out.", "ED-16.7")


@rule.on(STEP)
def stay_at_home(position: Position, unit: Unit, origin: str, destination: str) -> Problem | None:
    bounds = _bounds(position.book).get(unit.owner)
    if bounds is None or destination in bounds:
        return None
    flies = position.flies(unit)
    reason = f"The units of {unit.owner} cannot {'enter or fly over' if flies else 'enter'} {destination}."
    return Problem(
        "out-of-bounds", reason, f"They stay in {listed(sorted(bounds))}.", "ED-16.6" if flies else "ED-16.5"
    )


@rule.on(MOVE_FAULTS)
def never_aboard(play: Play) -> Iterator[Problem]:
    for unit in play.all_mine() if play.power in _bounds(play.book) else ():
        if unit.aboard is not None and unit.id in play.moved_by:
            reason = f"The units of {play.power} never board a transport."
            yield Problem(
                "out-of-bounds", reason, "Move them by land.", "ED-16.5", line=play.moved_by[unit.id]
            )


@rule.on(CHOICES)
def suggest(choices: tuple[Choice, ...], position: Position) -> tuple[Choice, ...]:
    bounds, following = _bounds(position.book), next_power(position, position.power)
    if position.power in bounds and position.turn.bought and "place" in phases_ahead(position):
        sites = listed(
            (name for name in position.book.land if room_without_complex(position, INFANTRY, name)), "or"
        )
        meaning = f"where your moves leave fewer than {CROWDED} of your units: now {sites or 'nowhere'}"
        return (*choices[:-1], Choice("Place: <number> infantry in <space>", meaning), *choices[-1:])
    if following in bounds:
        count = _recruits(position, following) + position.state.waiting.get(following, {}).get(INFANTRY, 0)
        meaning = f"below End turn, if you play it too. As things stand it has {count} infantry to place"
        return (*choices, Choice(f"As {following}:\n<its whole turn>", meaning))
    return choices


@rule.on(SECTIONS)
def explain(position: Position) -> Iterator[Section]:
    for power, bounds in _bounds(position.book).items():
        home = listed(_home(position.book, power))
        lines = [
            ("Its turn", "It has no cash, and neither buys nor researches."),
            (
                "New infantry",
                f"One for every {TERRITORIES_EACH} that its side holds, as its turn begins, of {home}.",
            ),
            ("Placing", f"In any territory that it controls where it has fewer than {CROWDED} units."),
            ("Moving", f"Its units, even in flight, stay in {listed(sorted(bounds))}."),
        ]
        yield Section("rules", power, lines)
