"""Classic is Larry Harris's Axis & Allies, Second Edition. Later editions replace these rules."""

from collections.abc import Iterable, Iterator, Mapping

from pbem.games.axis_allies.combat.raids import COMPLEX_HIT, Bombing
from pbem.games.axis_allies.combat.retreats import RETREAT, is_a_landing
from pbem.games.axis_allies.economy.buying import BUY
from pbem.games.axis_allies.economy.placement import PLACE_IN, PLACEMENT_LIMIT
from pbem.games.axis_allies.economy.research import (
    POSSIBLE_TECHNOLOGIES,
    developed,
    dice_for,
    discover,
    roll_dice,
    table_of,
)
from pbem.games.axis_allies.editions.movement import overflight
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Reaction, Rule, Value
from pbem.games.axis_allies.model.rulebook import TECHNOLOGIES
from pbem.games.axis_allies.model.state import PendingAction
from pbem.games.axis_allies.model.units import Stats, Technology, Unit, adding
from pbem.games.axis_allies.movement.declaration import MOVE_FAULTS
from pbem.games.axis_allies.movement.landing import DIVERT
from pbem.games.axis_allies.movement.moves import ROCKET
from pbem.games.axis_allies.setup import SPACE_FAULTS, PositionError
from pbem.games.axis_allies.turn.phases import UNPLACED
from pbem.record.dice.source import Purpose
from pbem.text.problems import Problem, illegal

research = Rule("research", "Each 6 on a research die earns a roll on the table of technologies")

SIX_TECHNOLOGIES = (
    Technology(
        "jets", "Jet Power: fighters defend on 5", adding("fighter", defence=1), aliases=("jet fighters",)
    ),
    Technology(
        "rockets",
        "Rockets: once a turn an AA gun can strike a complex 3 spaces away",
        lambda unit, kind: unit.but(rocket_range=unit.rocket_range + 3) if unit.anti_air else unit,
    ),
    Technology("super-subs", "Super Submarines: submarines attack on 3", adding("submarine", attack=1)),
    Technology("long-range", "Long Range Aircraft: fighters move 6 and bombers 8", adding("air", move=2)),
    Technology(
        "industrial",
        "Industrial Technology: every unit costs 1 less",
        lambda unit, kind: unit.but(cost=max(unit.cost - 1, 0)),
    ),
    Technology(
        "heavy-bombers",
        "Heavy Bombers: an attacking bomber rolls three dice",
        adding("bomber", attack_dice=2, raid_dice=2),
    ),
)


REPEATED_DISCOVERY: Value[str | None, [Position, str]] = Value()
"""Gives what a row brings to a power that has it already: None is another roll, and "" is nothing."""
few_new_complexes = Rule(
    "few-new-complexes",
    "Only so many complexes can be built in a game",
    rank=9,  # an option that forbids them gives its own reason first
)
unlimited_original_complexes = Rule(
    "unlimited-original-complexes", "A complex that a power began with places any number of units"
)
no_ships_among_enemies = Rule("no-ships-among-enemies", "New ships cannot be placed in a hostile zone")
one_gun_a_territory = Rule("one-gun-a-territory", "A territory holds one AA gun")
unplaced_units_are_lost = Rule("unplaced-units-are-lost", "Units that are bought and not placed are lost")
no_retreat_from_landings = Rule("no-retreat-from-landings", "Nobody retreats from an amphibious assault")
raids_take_cash = Rule("raids-take-cash", "A raid or rocket takes its damage from the owner's cash")
one_rocket_a_turn = Rule("one-rocket-a-turn", "A power fires one rocket a turn")
fighters_divert_to_islands = Rule(
    "fighters-divert-to-islands", "A fighter whose carrier sank may land on a friendly island in its zone"
)

RAID_DAMAGE: Value[int, [Position, str]] = Value()
"""Gives the damage that a raid or rocket does to the complex in a territory."""
BOMBED: Reaction[[Play, str, int, int]] = Reaction()
"""Runs when a territory's complex has been hit, with what the dice showed and the damage that counted."""


RULES = (
    research,
    few_new_complexes,
    unlimited_original_complexes,
    no_ships_among_enemies,
    one_gun_a_territory,
    unplaced_units_are_lost,
    no_retreat_from_landings,
    raids_take_cash,
    one_rocket_a_turn,
    fighters_divert_to_islands,
    overflight.rule,
)


@research.on(TECHNOLOGIES)
def add_the_six(kinds: Mapping[str, Stats]) -> Iterable[Technology]:
    return SIX_TECHNOLOGIES


@research.on(POSSIBLE_TECHNOLOGIES)
def whole_table(possible: tuple[str, ...], position: Position, attempt: PendingAction) -> tuple[str, ...]:
    return table_of(position.book, position.power) if attempt.kind == "research" else possible


@research.settles("research")
def roll_research(play: Play, attempt: PendingAction) -> None:
    roll_dice(play, attempt, _roll_on_table)


def _roll_on_table(play: Play) -> None:
    power, table = play.power, table_of(play.book, play.power)
    dice = dice_for(table)
    while any(_outcome(play, row) is not None for row in table):
        roll = play.roll(Purpose("technology", side="attacker", power=power), dice)
        row = table[sum(roll.faces) - dice]
        found = _outcome(play, row)
        wasted = {"wasted": True} if found == "" else {}
        play.report("technology", power=power, roll=roll.number, name=found or row, new=bool(found), **wasted)
        if found:
            discover(play, found)
        if found is not None:
            return


def _outcome(position: Position, row: str) -> str | None:
    known = row in developed(position, position.power)
    return position.book.value(REPEATED_DISCOVERY, None, position, row) if known else row


@few_new_complexes.on(BUY)
def none_left(position: Position, kind: str, count: int) -> Problem | None:
    if not position.kind(kind).produces:
        return None
    limit = position.book.scenario.new_complexes
    left = max(limit - sum(unit.built for unit in position.state.units()), 0)
    if count <= left:
        return None
    reason = f"Only {limit} complexes can be built in a game, and the board has {limit - left} of them."
    fix = f"Buy {left} at most." if left else "Buy something else."
    return Problem("no-complex-left", reason, fix, "SE-19.3")


@unlimited_original_complexes.on(PLACEMENT_LIMIT)
def no_limit(most: int | None, position: Position, factory: Unit) -> int | None:
    is_original = not factory.built and position.book.original[factory.space] == position.power
    return None if is_original else most


@no_ships_among_enemies.on(PLACE_IN)
def hostile_zone(position: Position, kind: str, space: str) -> Problem | None:
    if position.kind(kind).domain != "sea" or not position.is_hostile(space):
        return None
    return Problem("hostile-zone", f"There are enemy ships in {space}.", "Use another zone.", "SE-16.5")


def _guns(position: Position, units: Iterable[Unit]) -> list[Unit]:
    return [unit for unit in units if position.book.kinds[unit.kind].anti_air and unit.aboard is None]


@one_gun_a_territory.on(PLACE_IN)
def second_gun_placed(position: Position, kind: str, space: str) -> Problem | None:
    if not position.kind(kind).anti_air or not _guns(position, position.state.at(space)):
        return None
    fix = "Move that gun out first, or use another complex."
    return Problem("second-gun", f"{space} has an AA gun already.", fix, "SE-16.7")


@one_gun_a_territory.on(MOVE_FAULTS)
def second_gun_moved(play: Play) -> Iterator[Problem]:
    guns = _guns(play, play.state.units())
    for gun in guns:
        if gun.id in play.moved_by and sum(other.space == gun.space for other in guns) > 1:
            reason = f"A territory holds one AA gun, and {gun.space} would have two."
            yield Problem("second-gun", reason, "Send it elsewhere.", "SE-4.3", line=play.moved_by[gun.id])


@one_gun_a_territory.on(SPACE_FAULTS)
def two_guns(position: Position, units: list[Unit]) -> Iterator[PositionError]:
    if len(_guns(position, units)) > 1:
        yield PositionError(f"{units[0].space} has two AA guns", "Keep one.")


@unplaced_units_are_lost.on(UNPLACED)
def forfeit(play: Play, anyway: bool) -> None:
    if not anyway:
        reason = f"You have not placed {play.book.describe(play.turn.bought)}, which would be lost."
        fix = "Add them under Place:, or write End turn anyway."
        raise illegal("unplaced", reason, fix, "SE-16.8", knock_on=True)
    play.report("forfeited", units={play.power: play.turn.bought})
    play.turn.bought = {}


@no_retreat_from_landings.on(RETREAT)
def troops_land(position: Position, space: str) -> Problem | None:
    if not is_a_landing(position, space):
        return None
    reason = f"Nobody may retreat from {space}, aircraft included: troops land there from the sea."
    return Problem("no-retreat", reason, "Leave this clause out.", "SE-12.6")


@raids_take_cash.on(COMPLEX_HIT)
def take_cash(play: Play, bombing: Bombing) -> None:
    space = bombing.space
    damage = play.book.value(RAID_DAMAGE, bombing.damage, play, space)
    victim = next(unit.owner for unit in play.state.at(space) if play.stats(unit).produces)
    paid = min(damage, play.state.cash[victim])
    bombing.report(play, power=victim, damage=damage, paid=paid)
    play.book.react(BOMBED, play, space, bombing.damage, damage)
    play.credit(victim, -paid, bombing.purpose)


@one_rocket_a_turn.on(ROCKET)
def second_rocket(position: Position, gun: Unit, target: str) -> Problem | None:
    if all(unit.mission != "rocket" for unit in position.state.units()):
        return None
    return Problem("second-rocket", "A power fires one rocket a turn.", "Choose one.", "SE-13.4")


@fighters_divert_to_islands.on(DIVERT)
def friendly_island(other: str, position: Position, fighter: Unit) -> str:
    borders, owners = position.book.borders, position.state.owners
    islands = [s for s in borders[fighter.space] if len(borders[s]) == 1 and position.holds(fighter.owner, s)]
    return min(islands, key=lambda name: owners[name] != fighter.owner, default=other)
