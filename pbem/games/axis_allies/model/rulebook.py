"""A rulebook holds one game's fixed facts: its scenario and the rules in force."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ParamSpec, TypeVar

from pbem.games.axis_allies.model.rule import Listing, Reaction, Rule, Value, Veto
from pbem.games.axis_allies.model.scenario import Scenario
from pbem.games.axis_allies.model.units import HOPED_FOR, Stats, Tally, Technology
from pbem.games.protocol import Data
from pbem.text.names import Names, shared_names
from pbem.text.problems import Problem, Refused
from pbem.text.words import counted

UNIT_KINDS: Value[Mapping[str, Stats], []] = Value()
"""Gives the kinds of unit in the game, by name."""
UNIT_STATS: Value[Stats, [str, tuple[str, ...]]] = Value()
"""Gives the stats of a kind under its owner's technologies. Price and capacity are stats too."""
TECHNOLOGIES: Listing[Technology, [Mapping[str, Stats]]] = Listing()
"""Gives technologies for the game's kinds of unit. One replaces any earlier one of its name."""

_NUMBERED = re.compile(r"SZ (\d+)")

T = TypeVar("T")
P = ParamSpec("P")


class Rulebook:
    def __init__(
        self,
        scenario: Scenario,
        edition: Sequence[Rule],
        options: Sequence[Rule] = (),
        settings: Mapping[str, str] | None = None,
        known: Sequence[Rule] = (),
    ) -> None:
        """Puts the edition's rules and the chosen `options` in force. `known` is every option."""
        self.scenario = scenario
        self.options = tuple(options)
        self.idle_options = [rule for rule in known if rule not in options]
        self._edition, self._known = edition, tuple(known)
        self.numbers = {rule.name: rule.number for rule in known if rule.number is not None}
        self.settings = dict(settings or {})
        self.numbers.update({name: int(value) for name, value in self.settings.items() if value.isdecimal()})

        replaced = {name for option in options for name in option.replaces}
        kept = [rule for rule in edition if rule.name not in replaced]
        self.rules = sorted([*kept, *options], key=lambda rule: rule.rank)

        self._handlers: dict[object, list[Callable[..., Any]]] = {}
        for rule in self.rules:
            for hook, handlers in rule.handlers.items():
                self._handlers.setdefault(hook, []).extend(handlers)
        self._amended = {old: new for rule in self.rules for old, new in rule.amends.items()}
        self.wordings = tuple(wording for rule in self.rules for wording in rule.wordings)
        self.idle_wordings = tuple(wording for rule in self.idle_options for wording in rule.wordings)
        self.barrages = [rule.barrage for rule in self.rules if rule.barrage]
        self.orders = {form: handler for rule in self.rules for form, handler in rule.orders.items()}
        self.resolvers = {kind: handler for rule in self.rules for kind, handler in rule.resolvers.items()}
        # A ruling can turn a rule off, and its old events must still be told.
        every = (*self.idle_options, *self.rules)
        self.formatters = {kind: handler for rule in every for kind, handler in rule.formatters.items()}

        self.land, self.sea = scenario.land, scenario.sea
        self.borders = {name: dict.fromkeys(sorted(s.borders), 1) for name, s in scenario.spaces.items()}
        self.canals = {frozenset(canal.between): canal for canal in scenario.canals}
        self.powers = tuple(power.name for power in scenario.powers if power.seat)  # in turn order
        self.owners = (*self.powers, *(power.name for power in scenario.powers if not power.seat))
        self.original = {
            name: land.owner if land.original is None else land.original for name, land in self.land.items()
        }
        self.side = {power.name: power.side for power in scenario.powers}
        self.capital = {power.name: power.capital for power in scenario.powers}
        self.kinds = dict(self.value(UNIT_KINDS, scenario.units))
        self.technologies = {each.name: each for each in self.gather(TECHNOLOGIES, self.kinds)}
        self._stats: dict[tuple[str, tuple[str, ...]], Stats] = {}

        self.space_names = shared_names(
            tuple((name, space.other_names) for name, space in scenario.spaces.items())
        )
        self.numbered_zones = {int(it[1]): it[0] for it in map(_NUMBERED.fullmatch, self.sea) if it}
        self.power_names = Names({power.name: power.aliases for power in scenario.powers})
        self.technology_names = Names(
            {name: [each.title, *each.aliases] for name, each in self.technologies.items()}
        )
        self.kind_names = Names({kind: self._spellings(kind) for kind in self.kinds})

    def with_option(self, option: Rule) -> "Rulebook":
        options = [rule for rule in self._known if rule is option or rule in self.options]
        return Rulebook(self.scenario, self._edition, options)

    def cites(self, number: str) -> str:
        """Returns the number of the rule that stands in this game in the place of one of Classic's."""
        return self._amended.get(number, number)

    def cited(self, problems: Iterable[Problem]) -> list[Problem]:
        return [replace(problem, rule=self.cites(problem.rule)) for problem in problems]

    def has_rule_on(self, hook: object) -> bool:
        return hook in self._handlers

    def table(self, rule: Rule) -> Data:
        return self.scenario.rules.get(rule.name, {})

    def value(self, hook: Value[T, P], value: T, /, *args: P.args, **kwargs: P.kwargs) -> T:
        for handler in self._handlers.get(hook, ()):
            value = handler(value, *args, **kwargs)
        return value

    def gather(self, hook: Listing[T, P], /, *args: P.args, **kwargs: P.kwargs) -> list[T]:
        return [each for handler in self._handlers.get(hook, ()) for each in handler(*args, **kwargs)]

    def veto(self, hook: Veto[P], /, *args: P.args, **kwargs: P.kwargs) -> Problem | None:
        return next(
            filter(None, (handler(*args, **kwargs) for handler in self._handlers.get(hook, ()))), None
        )

    def enforce(self, hook: Veto[P], /, *args: P.args, **kwargs: P.kwargs) -> None:
        if problem := self.veto(hook, *args, **kwargs):
            raise Refused([problem])

    def react(self, hook: Reaction[P], /, *args: P.args, **kwargs: P.kwargs) -> None:
        for handler in self._handlers.get(hook, ()):
            handler(*args, **kwargs)

    def stats(self, kind: str, technologies: tuple[str, ...]) -> Stats:
        key = (kind, technologies)
        if key not in self._stats:
            improved = self._improved(kind, self.with_lower_levels(technologies))
            self._stats[key] = self.value(UNIT_STATS, improved, kind, technologies)
        return self._stats[key]

    def _improved(self, kind: str, known: tuple[str, ...]) -> Stats:
        stats = self.kinds[kind]
        for name, technology in self.technologies.items():
            if name in known or name + HOPED_FOR in known:
                better = technology.improve(stats, kind)
                dearer = name in known and better != stats
                stats = better.but(cost=better.cost + technology.surcharge) if dearer else better
        return stats

    def with_lower_levels(self, technologies: Iterable[str]) -> tuple[str, ...]:
        levels = (
            (self.technologies[name].needs if name in self.technologies else "", name)
            for name in technologies
        )
        return tuple(dict.fromkeys(name for pair in levels for name in pair if name))

    def title(self, technology: str) -> str:
        """Returns what the rules call a technology, or its bare name if its option is now off."""
        return self.technologies[technology].title if technology in self.technologies else technology

    def option_for(self, technology: str) -> str:
        """Returns the option that would add a technology which this game lacks, or ""."""
        for rule in self.idle_options:
            for handler in rule.handlers.get(TECHNOLOGIES, ()):
                added = {each.name for each in handler(self.kinds)} - set(self.technologies)
                if Names(dict.fromkeys(added, ())).meanings(technology):
                    return rule.name
        return ""

    def as_chosen(self, rule: Rule) -> str:
        value = self.numbers.get(rule.name) or self.settings.get(rule.name)
        return f"{rule.name}={value}" if value else rule.name

    def describe_all(self, counts: Tally) -> str:
        """Describes the units of several powers, as in "UK 1 fighter; USA 2 infantry"."""
        return "; ".join(f"{power} {self.describe(kinds)}" for power, kinds in counts.items()) or "nothing"

    def allied(self, one: str, other: str) -> bool:
        return self.side[one] == self.side[other]

    def powers_of(self, side: str) -> tuple[str, ...]:
        return tuple(power for power in self.powers if self.side[power] == side)

    def enemies_of(self, power: str) -> list[str]:
        return [other for other in self.powers if not self.allied(other, power)]

    def land_beside(self, space: str) -> list[str]:
        return [other for other in self.borders[space] if other in self.land]

    def seas_beside(self, space: str) -> list[str]:
        return [other for other in self.borders[space] if other in self.sea]

    def label(self, kind: str) -> str:
        return self.kinds[kind].label or kind

    def plural(self, kind: str) -> str:
        return self.kinds[kind].plural or f"{self.label(kind)}s"

    def some(self, count: int, kind: str) -> str:
        """Counts units in the players' words, as in "1 AA gun" or "3 fighters"."""
        return counted(count, self.label(kind), self.plural(kind))

    def describe(self, counts: Mapping[str, int]) -> str:
        return ", ".join(self.some(counts[kind], kind) for kind in self.kinds if counts.get(kind))

    def _spellings(self, kind: str) -> Iterable[str]:
        singulars = (kind, self.label(kind), *self.kinds[kind].aliases)
        return (*singulars, self.plural(kind), *(f"{word}s" for word in singulars))
