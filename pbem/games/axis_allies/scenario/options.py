"""A game's optional rules are chosen from its scenario and the GM's options."""

import re
from collections.abc import Iterator, Mapping, Sequence

from pbem.games.axis_allies.editions import EDITIONS, RULES
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.scenario import Scenario
from pbem.games.axis_allies.odds import retreat_threshold
from pbem.games.axis_allies.options import OPTIONS
from pbem.games.axis_allies.options.abilities import ABILITIES
from pbem.games.protocol import BadSetup
from pbem.games.registry import read_options
from pbem.scenario_files.errors import ScenarioError
from pbem.text.names import Names
from pbem.text.words import listed


def rulebook(scenario: Scenario, chosen: Mapping[str, str], known: Sequence[Rule] = OPTIONS) -> Rulebook:
    """Puts the chosen options in force, in the order that they are known in. Raises BadSetup."""
    chosen = _with_those_set(known, chosen, scenario.edition)
    if faults := [str(fault) for _, fault in option_faults(known, chosen, scenario)]:
        raise BadSetup(" ".join(faults))
    known = [rule for rule in known if not rule.editions or scenario.edition in rule.editions]
    options = [rule for rule in known if chosen.get(rule.name, "off").lower() != "off"]
    settings = {rule.name: value for rule in options if (value := chosen[rule.name].lower()) != "on"}
    brought = (RULES[name] for rule in options for name in rule.brings)
    fixed = (*dict.fromkeys((*EDITIONS[scenario.edition], *brought)), *ABILITIES, retreat_threshold.rule)
    return Rulebook(scenario, fixed, options, settings, known)


def _with_those_set(known: Sequence[Rule], chosen: Mapping[str, str], edition: str) -> dict[str, str]:
    """Adds the options that those chosen turn on. What the GM has set stands."""
    on = [rule for rule in known if chosen.get(rule.name, "off").lower() != "off"]
    return read_options([option for rule in on for option in rule.sets.get(edition, ())]) | dict(chosen)


def option_faults(
    known: Sequence[Rule], chosen: Mapping[str, str], scenario: Scenario
) -> Iterator[tuple[str, ScenarioError]]:
    """Yields each fault with its option. Of two that conflict, that is the later."""
    rules = {rule.name: rule for rule in known}
    on: list[Rule] = []
    for name, value in chosen.items():
        if not (rule := rules.get(name)):
            known_ones = f"The options are {', '.join(sorted(rules))}. A host adds house rules in PBEM_RULES."
            hint = Names(dict.fromkeys(rules, ())).hint(name, known_ones)
            yield name, ScenarioError((), f"There is no option called {name}.", hint)
        elif value.lower() == "off":
            continue
        elif not _takes(rule, value.lower()):
            words = listed(["on", "off", *rule.values], "or")
            wanted = "a number from 1 to 99" if rule.number else f"either {words}"
            fix = f"Write {name}={'on' if rule.number is None else rule.number}."
            yield name, ScenarioError((), f"The option {name} is {wanted}, not {value}.", fix)
        elif rule.editions and scenario.edition not in rule.editions:
            editions = listed(sorted(rule.editions), "or")
            problem = f"The option {name} is for {editions}, and this game is {scenario.edition}."
            yield name, ScenarioError((), problem, "Leave it out.")
        elif name in scenario.refuses:
            problem = f"The scenario {scenario.name} cannot be played with the option {name}."
            yield name, ScenarioError((), problem, "Leave it out.")
        elif clash := [it.name for it in on if name in it.conflicts or it.name in rule.conflicts]:
            problem = f"The options {' and '.join(sorted([name, clash[0]]))} cannot be used together."
            yield name, ScenarioError((), problem, "Turn one of them off.")
        else:
            on.append(rule)


def _takes(rule: Rule, value: str) -> bool:
    return value in ("on", *rule.values) or bool(rule.number and re.fullmatch("[1-9][0-9]?", value))
