"""Optional rules. Every module here has one, called `rule`, and nothing else need name it."""

from importlib import import_module
from pkgutil import iter_modules

from pbem.games.axis_allies.rule import Rule

OPTIONS: tuple[Rule, ...] = tuple(
    sorted(
        (import_module(f"{__name__}.{module.name}").rule for module in iter_modules(__path__)),
        key=lambda rule: (rule.rank, rule.name),
    )
)
