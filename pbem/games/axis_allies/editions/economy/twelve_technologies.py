"""Anniversary's technologies exist even in a game without research, for a GM to give (ED-3.7)."""

from collections.abc import Iterable, Mapping

from pbem.games.axis_allies.editions.technologies import ANNIVERSARY_CHARTS
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.rulebook import TECHNOLOGIES
from pbem.games.axis_allies.model.units import Stats, Technology

rule = Rule("twelve-technologies", "There are two charts of six technologies")


@rule.on(TECHNOLOGIES)
def add_the_twelve(kinds: Mapping[str, Stats]) -> Iterable[Technology]:
    return [technology for chart in ANNIVERSARY_CHARTS.values() for technology in chart]
