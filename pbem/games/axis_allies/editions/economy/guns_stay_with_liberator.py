"""Land that goes back to a power with its capital leaves its guns with the ally that has them (ED-14.2)."""

from pbem.games.axis_allies.economy.capture import RETURNED_WITH_LAND
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.units import Unit

rule = Rule(
    "guns-stay-with-liberator",
    "Territories and complexes go back to a power whose capital is freed, but the guns in them do not",
    amends={"SE-14.4": "ED-14.2"},
    explains={
        "ED-14.2": "A power whose capital is freed gets back land and complexes, but no guns outside it."
    },
)


@rule.on(RETURNED_WITH_LAND)
def not_the_guns(units: list[Unit], position: Position) -> list[Unit]:
    return [unit for unit in units if not position.stats(unit).anti_air]
