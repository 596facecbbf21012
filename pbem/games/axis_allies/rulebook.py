"""One game's fixed facts: its scenario and the rules in force."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ParamSpec, TypeVar

from pbem.games.axis_allies import hooks
from pbem.games.axis_allies.hooks import Rule
from pbem.games.axis_allies.scenario import Scenario
from pbem.games.axis_allies.technologies import TECHNOLOGIES
from pbem.games.axis_allies.units import Stats
from pbem.games.protocol import BadSetup
from pbem.games.reading.names import Names
from pbem.games.reading.problems import Problem, Refused
from pbem.games.reading.words import counted

T = TypeVar("T")
P = ParamSpec("P")


class Rulebook:
    def __init__(self, scenario: Scenario, options: Sequence[Rule] = ()) -> None:
        self.scenario = scenario
        self.options = tuple(options)
        self.technologies = {rule.name: rule for rule in TECHNOLOGIES}
        if unknown := set(scenario.research) - set(self.technologies):
            raise BadSetup(f"The research table names {min(unknown)}, which is not a technology.")
        self._handlers: dict[object, list[Callable[..., Any]]] = {}
        for rule in (*TECHNOLOGIES, *options):
            for hook, handler in rule.handlers.items():
                self._handlers.setdefault(hook, []).append(handler)
        self._stats: dict[tuple[str, tuple[str, ...]], Stats] = {}

        self.land, self.sea = scenario.land, scenario.sea
        self.borders = {name: dict.fromkeys(sorted(s.borders), 1) for name, s in scenario.spaces.items()}
        self.canals = {frozenset(canal.between): canal for canal in scenario.canals}
        self.powers = tuple(power.name for power in scenario.powers)
        self.side = {power.name: power.side for power in scenario.powers}
        self.capital = {power.name: power.capital for power in scenario.powers}
        self.kinds = dict(self.value(hooks.UNIT_KINDS, scenario.units))

        self.space_names = Names({name: space.aliases for name, space in scenario.spaces.items()})
        self.power_names = Names({power.name: power.aliases for power in scenario.powers})
        self.technology_names = Names({name: [rule.title] for name, rule in self.technologies.items()})
        self.kind_names = Names({kind: self._spellings(kind) for kind in self.kinds})

    def value(self, hook: hooks.Value[T, P], value: T, /, *args: P.args, **kwargs: P.kwargs) -> T:
        for handler in self._handlers.get(hook, ()):
            value = handler(value, *args, **kwargs)
        return value

    def veto(self, hook: hooks.Veto[P], /, *args: P.args, **kwargs: P.kwargs) -> Problem | None:
        return next(
            filter(None, (handler(*args, **kwargs) for handler in self._handlers.get(hook, ()))), None
        )

    def enforce(self, hook: hooks.Veto[P], /, *args: P.args, **kwargs: P.kwargs) -> None:
        if problem := self.veto(hook, *args, **kwargs):
            raise Refused([problem])

    def react(self, hook: hooks.Reaction[P], /, *args: P.args, **kwargs: P.kwargs) -> None:
        for handler in self._handlers.get(hook, ()):
            handler(*args, **kwargs)

    def stats(self, kind: str, technologies: tuple[str, ...]) -> Stats:
        key = (kind, technologies)
        if key not in self._stats:
            self._stats[key] = self.value(hooks.UNIT_STATS, self.kinds[kind], kind, technologies)
        return self._stats[key]

    def allied(self, one: str, other: str) -> bool:
        return self.side[one] == self.side[other]

    def label(self, kind: str) -> str:
        return self.kinds[kind].label or kind

    def plural(self, kind: str) -> str:
        return self.kinds[kind].plural or f"{self.label(kind)}s"

    def some(self, count: int, kind: str) -> str:
        """In the players' words: "1 AA gun", "3 fighters"."""
        return counted(count, self.label(kind), self.plural(kind))

    def describe(self, counts: Mapping[str, int]) -> str:
        return ", ".join(self.some(counts[kind], kind) for kind in self.kinds if counts.get(kind))

    def _spellings(self, kind: str) -> Iterable[str]:
        singulars = (kind, self.label(kind), *self.kinds[kind].aliases)
        return (*singulars, self.plural(kind), *(f"{word}s" for word in singulars))
