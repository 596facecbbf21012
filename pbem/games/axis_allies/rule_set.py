"""Making a game of Axis & Allies from a scenario and options."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from pbem.games.axis_allies import extending
from pbem.games.axis_allies.game import AxisAllies
from pbem.games.axis_allies.options import OPTIONS
from pbem.games.axis_allies.rule import Rule
from pbem.games.axis_allies.rulebook import Rulebook
from pbem.games.axis_allies.scenario import read_scenario
from pbem.games.axis_allies.state import State
from pbem.games.protocol import BadSetup, Bot, Data, Game
from pbem.games.reading.names import Names

options = {rule.name: rule.summary for rule in OPTIONS}
extend = extending.extend


def create(scenario: Data, chosen: Mapping[str, str], seats: Sequence[str]) -> Game[State]:
    facts = read_scenario(scenario)
    pairs = (option.partition("=") for option in facts.options)
    chosen = {name: value or "on" for name, _, value in pairs} | dict(chosen)
    rules = rules_in_force(OPTIONS, chosen)
    if refused := [rule.name for rule in rules if rule.name in facts.refuses]:
        raise BadSetup(f"The scenario {facts.name} cannot be played with the option {refused[0]}.")
    numbers = {rule.name: int(chosen[rule.name]) for rule in rules if chosen[rule.name].isdecimal()}
    return AxisAllies(Rulebook(facts, rules, numbers, OPTIONS))


def rules_in_force(known: Sequence[Rule], chosen: Mapping[str, str]) -> list[Rule]:
    """In the order that they are known in, whatever order they were chosen in."""
    names = [rule.name for rule in known]
    for name, value in chosen.items():
        if name not in names:
            hint = Names(dict.fromkeys(names, ())).hint(name, f"The options are {', '.join(names)}.")
            raise BadSetup(f"There is no option called {name}. {hint}")
        numbered = known[names.index(name)].number is not None
        if value.lower() not in ("on", "off") and not (numbered and re.fullmatch("[1-9][0-9]?", value)):
            wanted = "a number from 1 to 99" if numbered else "either on or off"
            raise BadSetup(f"The option {name} is {wanted}, not {value}.")
    rules = [rule for rule in known if chosen.get(rule.name, "off").lower() != "off"]
    for rule in rules:
        if clash := rule.conflicts & {other.name for other in rules}:
            raise BadSetup(f"The options {rule.name} and {min(clash)} cannot be used together.")
    return rules


def bot(game: Game[Any]) -> Bot | None:
    from pbem.games.axis_allies.bot import write_mail

    assert isinstance(game, AxisAllies)
    return partial(write_mail, game)
