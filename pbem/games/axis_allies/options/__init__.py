"""Each module in a folder here is one optional rule, which it calls `rule`. Nothing else need name it.

The hooks that a rule can use are listed in pbem/rules.py. A host's own rules go in the folder PBEM_RULES.
"""

from importlib import import_module
from pkgutil import iter_modules

from pbem.games.axis_allies.model.rule import Rule

_NAMES = ("club", "cold_war", "darkest_hour", "house", "later")
_FOLDERS = [import_module(f"{__name__}.{name}") for name in _NAMES]


def running_order(rule: Rule) -> tuple[int, str]:
    return rule.rank, rule.name


OPTIONS: list[Rule] = sorted(
    (
        import_module(module.name).rule
        for folder in _FOLDERS
        for module in iter_modules(folder.__path__, f"{folder.__name__}.")
    ),
    key=running_order,
)
"""These are all the options. `pbem.house_rules` adds those in PBEM_RULES when `pbem` starts."""
