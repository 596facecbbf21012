"""Scorched earth (Darkest Hour): income comes straight after buying, and a capital yields no loot."""

from pbem.games.axis_allies.economy.capture import CAPITAL_LOOT
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.turn.phases import PHASES, Phase, moved

rule = Rule(
    "scorched-earth",
    "Income is collected after buying and before combat, and a fallen capital's cash goes to the bank",
    conflicts=frozenset({"buy-at-end"}),
    editions=CLASSIC_ONLY,
)


@rule.on(PHASES)
def collect_before_combat(phases: tuple[Phase, ...], position: Position) -> tuple[Phase, ...]:
    return moved(phases, "income", before="combat")


@rule.on(CAPITAL_LOOT)
def to_the_bank(treasury: int) -> int:
    return 0
