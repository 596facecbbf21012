"""The Larry Harris Tournament Rules 2.0 change a few of the rules of Revised."""

from collections.abc import Iterable, Mapping

from pbem.games.axis_allies.editions import technologies
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.rulebook import TECHNOLOGIES
from pbem.games.axis_allies.model.units import Stats, Technology

rule = Rule(
    "lhtr",
    "The Larry Harris Tournament Rules 2.0 hold, for technology, raids, carriers, transports and AA fire",
    replaces=frozenset({"aa-on-return", "cargo-after-battle", "fighters-on-new-carriers"}),
    brings=("carrier-builds", "fighters-placed-on-carriers", "no-landing-by-retreat"),
    sets={"revised": ("delayed-technology", "raid-cap-per-turn")},
    editions=frozenset({"revised"}),
)


@rule.on(TECHNOLOGIES)
def its_own_two(kinds: Mapping[str, Stats]) -> Iterable[Technology]:
    return technologies.LHTR
