"""The rule sets by name: the only place outside their own packages that knows them."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any, cast

from pbem.games.protocol import BadSetup, Data, Game, RuleSet

KINDS = ("axis_allies", "open_table")


def rule_set(kind: object) -> RuleSet:
    if kind not in KINDS:
        raise BadSetup(f"The scenario's `game` is {kind!r}; it must be one of {', '.join(KINDS)}.")
    return cast(RuleSet, import_module(f"pbem.games.{kind}.rule_set"))


def create(scenario: Data, options: Mapping[str, str], seats: Sequence[str] = ()) -> Game[Any]:
    return rule_set(scenario.get("game")).create(scenario, options, seats)


def read_options(given: Sequence[str]) -> dict[str, str]:
    """`NAME` and `NAME=VALUE`, as typed after --option, to the form that `create` takes."""
    pairs = (option.partition("=") for option in given)
    return {name.strip().lower(): value.strip() or "on" for name, _, value in pairs}
