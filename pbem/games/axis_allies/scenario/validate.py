"""All faults of a scenario are found at once: in its tables, options, forces and rules."""

import re
from collections.abc import Iterator

from pbem.games.axis_allies import setup
from pbem.games.axis_allies.editions import EDITIONS, classic
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.rulebook import TECHNOLOGIES, Rulebook
from pbem.games.axis_allies.model.scenario import Scenario
from pbem.games.axis_allies.options import OPTIONS
from pbem.games.axis_allies.scenario.inherit import SHORTHANDS
from pbem.games.axis_allies.scenario.options import option_faults, rulebook
from pbem.games.protocol import BadSetup, Data
from pbem.games.registry import read_options
from pbem.record.dice.source import ScriptedDice
from pbem.scenario_files import schema
from pbem.scenario_files.errors import Key, ScenarioError, name_faults, unknown


def read_scenario(data: Data) -> Scenario:
    return schema.read(Scenario, data, _meaning_faults)


def check(scenario: Data, base: Data) -> list[ScenarioError]:
    return schema.check(Scenario, scenario, base, _faults, SHORTHANDS)


def describe(scenario: Data) -> dict[str, str]:
    book = _book(Scenario.model_validate(scenario))
    position = setup.opening_position(book)
    lines = {}
    for power in book.owners:
        money = f"{position.state.cash[power]} IPCs, income {position.income(power)}"
        lines[power] = f"{book.side[power]}, {money}, {len(position.state.of(power))} units"
        if power not in book.powers:
            lines[power] += ", no seat"
    return lines | {"Options": ", ".join(map(book.as_chosen, book.options)) or "none"}


def _faults(facts: Scenario) -> list[ScenarioError]:
    faults = [*_meaning_faults(facts), *_option_faults(facts)]
    if facts.edition in EDITIONS and any(power.seat for power in facts.powers):
        book = _book(facts)
        faults += [*_technology_faults(book), *_force_faults(book, facts), *_rule_faults(book)]
    return faults


def _option_faults(facts: Scenario) -> Iterator[ScenarioError]:
    places = {next(iter(read_options([option]))): n for n, option in enumerate(facts.options)}
    for name, fault in option_faults(OPTIONS, read_options(facts.options), facts):
        yield fault._replace(key=("options", places[name]))
    names = [rule.name for rule in OPTIONS]
    yield from name_faults(("refuses",), facts.refuses, "an option", names)
    yield from (unknown(("rules", it), it, "an option", names) for it in facts.rules if it not in names)


def _book(facts: Scenario) -> Rulebook:
    """Returns a rulebook without the options and owners that are unknown."""
    chosen = read_options(facts.options)
    for name, _ in list(option_faults(OPTIONS, chosen, facts)):
        chosen.pop(name, None)
    powers = {power.name for power in facts.powers}
    land = {
        name: it if it.owner in powers else it.model_copy(update={"owner": ""})
        for name, it in facts.land.items()
    }
    return rulebook(facts.model_copy(update={"land": land}), chosen)


def _technology_faults(book: Rulebook) -> Iterator[ScenarioError]:
    for n, power in enumerate(book.scenario.powers):
        for fault in name_faults(("powers", n, "tech"), power.tech, "a technology", book.technologies):
            option = book.option_for(power.tech[int(fault.key[-1])])
            yield fault._replace(fix=f"Add {option} to `options`.") if option else fault


def _force_faults(book: Rulebook, facts: Scenario) -> Iterator[ScenarioError]:
    position = setup.empty_board(book)
    position.state.tech = {
        power: tuple(name for name in names if name in book.technologies)
        for power, names in position.state.tech.items()
    }
    for name, space in book.scenario.spaces.items():
        key = ("land" if name in book.land else "sea", name, "units")
        position.state.stacks = {}
        try:
            setup.set_units(position, name, space.units)
        except setup.BadStack as error:
            yield ScenarioError(key, error.problem, error.fix)
            continue
        if name in book.land and book.land[name].owner != facts.land[name].owner:
            continue  # its owner is unknown, so who may stand there is too
        for trouble in dict.fromkeys([*setup.stray_troubles(position), *setup.troubles(position)]):
            yield ScenarioError(key, f"{trouble.what[0].upper()}{trouble.what[1:]}.", trouble.fix)


def _rule_faults(book: Rulebook) -> Iterator[ScenarioError]:
    faults = [
        fault._replace(key=("rules", rule.name, *fault.key))
        for rule in OPTIONS
        if rule.name in book.scenario.rules
        for handler in rule.handlers.get(setup.TABLE_FAULTS, ())
        for fault in handler(book, book.scenario.rules[rule.name])
    ]
    if faults:
        yield from faults
        return
    play = Play(book, setup.empty_board(book).state, ScriptedDice({"attacker": 1, "defender": 1}, {}))
    try:
        for hook in (setup.SETUP, setup.DEPLOY):
            book.react(hook, play)
    except BadSetup as error:
        table = re.findall(r"\[rules\.([\w-]+)\]", str(error))[:1]
        yield ScenarioError(("rules", *table), str(error), "Correct that table.")


def _meaning_faults(scenario: Scenario) -> Iterator[ScenarioError]:
    if scenario.edition not in EDITIONS:
        yield unknown(("edition",), scenario.edition, "an edition", EDITIONS)
        return
    for faults in (_power_faults, _space_faults, _victory_faults, _unit_faults):
        yield from faults(scenario)
    if scenario.research or classic.research in EDITIONS[scenario.edition]:
        yield from _table_faults(scenario, ("research",), scenario.research)
    for n, canal in enumerate(scenario.canals):
        yield from name_faults(("canals", n, "between"), canal.between, "a sea zone", scenario.sea)
        yield from name_faults(("canals", n, "held_by"), canal.held_by, "a territory", scenario.land)


def _table_faults(scenario: Scenario, key: Key, table: tuple[str, ...]) -> Iterator[ScenarioError]:
    handlers = [each for rule in EDITIONS[scenario.edition] for each in rule.handlers.get(TECHNOLOGIES, ())]
    technologies = [each.name for handler in handlers for each in handler(scenario.units)]
    yield from name_faults(key, table, "a technology", technologies)
    if len(table) not in (6, 11):
        yield ScenarioError(key, f"This table has {len(table)} rows.", "Give 6 for one die, or 11 for two.")


def _power_faults(scenario: Scenario) -> Iterator[ScenarioError]:
    names = [power.name.lower() for power in scenario.powers]
    leaders = [power.name for power in scenario.powers if power.seat and not power.plays_with]
    if len({power.side for power in scenario.powers if power.seat}) < 2:
        yield ScenarioError(
            ("powers",), "The powers with seats are not on two sides.", "Give one another `side`."
        )
    for n, power in enumerate(scenario.powers):
        key = ("powers", n)
        if names[n] in names[:n]:
            yield ScenarioError((*key, "name"), f"Two powers are called {power.name}.", "Rename one.")
        elif not re.fullmatch(r"[^\W\d_][\w .&'-]{0,39}", power.name) or names[n] in ("gm", "judge"):
            fix = "Use up to 40 letters, digits, spaces and hyphens, and not GM or judge."
            yield ScenarioError((*key, "name"), f'Orders could not name a power called "{power.name}".', fix)
        if power.plays_with and power.plays_with not in leaders:
            yield unknown((*key, "plays_with"), power.plays_with, "a power with a seat of its own", leaders)
        if power.seat and not (power.capital or power.plays_with):
            yield ScenarioError(
                (*key, "capital"), f"{power.name} has no capital.", "Name one, or add seat = false."
            )
        elif power.capital and power.capital not in scenario.land:
            yield unknown((*key, "capital"), power.capital, "a territory", scenario.land)
        yield from name_faults((*key, "may_enter"), power.may_enter, "a territory", scenario.land)
        if power.research:
            yield from _table_faults(scenario, (*key, "research"), power.research)


def _space_faults(scenario: Scenario) -> Iterator[ScenarioError]:
    spaces = scenario.spaces
    powers = [power.name for power in scenario.powers]
    for name, land in scenario.land.items():
        if name in scenario.sea:
            yield ScenarioError(("sea", name), f"{name} is both a territory and a sea zone.", "Rename one.")
        for field, owner in (("owner", land.owner), ("original", land.original)):
            if owner and owner not in powers:
                yield unknown(("land", name, field), owner, "a power", powers)
    for name, space in spaces.items():
        key = ("sea" if name in scenario.sea else "land", name, "borders")
        yield from name_faults(key, space.borders, "a space", spaces)
        for other in space.borders:
            if other == name:
                yield ScenarioError(key, f"{name} borders itself.", "Take it off its own list.")
            elif other in spaces and name not in spaces[other].borders:
                yield ScenarioError(
                    key,
                    f"{name} borders {other}, but not the other way round.",
                    "List the border from both sides or neither; add and remove under [borders] do both.",
                    ("sea" if other in scenario.sea else "land", other, "borders"),
                )


def _victory_faults(scenario: Scenario) -> Iterator[ScenarioError]:
    sides = dict.fromkeys(power.side for power in scenario.powers)
    cities = sum(bool(land.city) for land in scenario.land.values())
    for n, victory in enumerate(scenario.victory):
        key = ("victory", n)
        if victory.side not in sides:
            yield unknown((*key, "side"), victory.side, "a side", sides)
        yield from name_faults((*key, "of"), victory.of, "a territory", scenario.land)
        yield from name_faults((*key, "and_all"), victory.and_all, "a territory", scenario.land)
        if not (victory.hold or victory.income or victory.cities):
            yield ScenarioError(
                key, f"A victory for the {victory.side} needs `hold`, `income` or `cities`.", "Add one."
            )
        elif victory.cities > cities:
            problem = f"Nobody can hold {victory.cities} of {cities} victory cities."
            yield ScenarioError((*key, "cities"), problem, "Lower it, or give more territories a `city`.")
        elif victory.hold > len(victory.of):
            problem = f"Nobody can hold {victory.hold} of {len(victory.of)} territories."
            yield ScenarioError((*key, "hold"), problem, "Lower it, or list more in `of`.")


def _unit_faults(scenario: Scenario) -> Iterator[ScenarioError]:
    for name, order in scenario.losses:
        yield from name_faults(("losses", name), order, "a kind of unit", scenario.units)
    for kind, stats in scenario.units.items():
        key = ("units", kind)
        for field in ("carries", "deck_instead"):
            for load in getattr(stats, field):
                if load not in scenario.units:
                    yield unknown((*key, field, load), load, "a kind of unit", scenario.units)
        for load in dict.fromkeys(load for mix in stats.carries_mixed for load in mix):
            if load not in stats.carries:
                yield unknown((*key, "carries_mixed"), load, "a kind in `carries`", stats.carries)
        for field in ("attack", "defence", "support", "anti_air"):
            if getattr(stats, field) > 6:
                yield ScenarioError((*key, field), "A die has six sides.", "Use a number from 0 to 6.")
        for field in ("move", "attack_dice", "raid_dice", "support_dice", "anti_air_volleys"):
            if getattr(stats, field) > 20:
                yield ScenarioError((*key, field), "This is over the limit of 20.", "Lower it.")
