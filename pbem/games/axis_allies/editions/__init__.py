"""An edition is a list of rules. docs/developing/editions.md says how to add one.

Each module in a folder here is one rule, which it calls `rule`.
"""

from importlib import import_module
from pkgutil import iter_modules

from pbem.games.axis_allies.editions import classic
from pbem.games.axis_allies.model.rule import Rule

_FOLDERS = [import_module(f"{__name__}.{name}") for name in ("battles", "economy", "fire", "movement")]
_MODULES = [
    import_module(module.name)
    for folder in _FOLDERS
    for module in iter_modules(folder.__path__, f"{folder.__name__}.")
]
RULES: dict[str, Rule] = {rule.name: rule for rule in (*classic.RULES, *(each.rule for each in _MODULES))}
"""These are the rules of all the editions, by name."""

_SINCE_REVISED = (
    "artillery-support",
    "whole-volley",
    "stalemates",
    "sub-hunters",
    "air-leaves-assault",
    "stranded-fighters-fly",
    "canals",
    "closed-neutrals",
    "installations-stop-blitz",
    "subs-pass-under",
    "mixed-loads",
    "one-landing-place",
    "ships-leave-or-fight",
    "guns-stay-with-liberator",
    "capped-complexes",
)
_REVISED = (
    "aa-by-kind",
    "bombarded-units-do-not-fire",
    "subs-always-fire-first",
    "submerge-after-round",
    "guns-fire-at-overflights",
    "aa-on-return",
    "cargo-after-battle",
    "raids-take-cash",
    "raid-cap-per-bomber",
    "rockets-from-each-territory",
    "fighters-on-new-carriers",
    "unplaced-units-are-lost",
    "chosen-research",
)
_SINCE_ANNIVERSARY = (
    "defenceless-transports",
    "air-needs-destroyer",
    "battles-in-order",
    "submerge-before-fire",
    "bombard-per-landed-unit",
    "overland-retreat",
    "surface-ships-block",
    "no-landing-by-retreat",
    "carrier-builds",
    "fighters-placed-on-carriers",
    "complex-damage",
    "without-research",
)
_ANNIVERSARY = (
    "aa-by-kind",
    "rockets-from-each-territory",
    "unplaced-units-wait",
    "china",
    "twelve-technologies",
    "mechanized-infantry",
    "paratroopers",
    "war-bonds",
)
_SECOND_EDITION_1942 = (
    "aa-batteries",
    "complex-flak",
    "unplaced-units-refund",
)


def _named(*names: str) -> tuple[Rule, ...]:
    return tuple(RULES[name] for name in names)


EDITIONS = {
    "classic": classic.RULES,
    "revised": _named(*_SINCE_REVISED, *_REVISED),
    "anniversary": _named(*_SINCE_REVISED, *_SINCE_ANNIVERSARY, *_ANNIVERSARY),
    "1942-second-edition": _named(*_SINCE_REVISED, *_SINCE_ANNIVERSARY, *_SECOND_EDITION_1942),
}
LATER = frozenset(EDITIONS) - {"classic"}
