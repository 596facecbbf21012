"""Making a game of Axis & Allies from a scenario and options."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from pbem.games.axis_allies.game import AxisAllies
from pbem.games.axis_allies.hooks import Rule
from pbem.games.axis_allies.options import OPTIONS
from pbem.games.axis_allies.rulebook import Rulebook
from pbem.games.axis_allies.scenario import read_scenario
from pbem.games.axis_allies.state import State
from pbem.games.protocol import BadSetup, Bot, Data, Game
from pbem.games.reading.names import Names

options = {rule.name: rule.summary for rule in OPTIONS}


def create(scenario: Data, chosen: Mapping[str, str], seats: Sequence[str]) -> Game[State]:
    facts = read_scenario(scenario)
    return AxisAllies(
        Rulebook(facts, rules_in_force(OPTIONS, dict.fromkeys(facts.options, "on") | dict(chosen)))
    )


def rules_in_force(known: Sequence[Rule], chosen: Mapping[str, str]) -> list[Rule]:
    """In the order that they are known in, whatever order they were chosen in."""
    names = [rule.name for rule in known]
    for name, value in chosen.items():
        if name not in names:
            hint = Names(dict.fromkeys(names, ())).hint(name, f"The options are {', '.join(names)}.")
            raise BadSetup(f"There is no option called {name}. {hint}")
        if value.lower() not in ("on", "off"):
            raise BadSetup(f"The option {name} is either on or off, not {value}.")
    rules = [rule for rule in known if chosen.get(rule.name, "off").lower() == "on"]
    for rule in rules:
        if clash := rule.conflicts & {other.name for other in rules}:
            raise BadSetup(f"The options {rule.name} and {min(clash)} cannot be used together.")
    return rules


def bot(game: Game[Any]) -> Bot | None:
    from pbem.games.axis_allies.bot import write_mail

    assert isinstance(game, AxisAllies)
    return partial(write_mail, game)
