"""The players agree how many victory cities win the game (ED-18.2)."""

from pbem.games.axis_allies.economy.victory import VICTORIES, held, victories
from pbem.games.axis_allies.editions import LATER
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.scenario import Victory
from pbem.games.axis_allies.setup import SETUP
from pbem.games.protocol import BadSetup

rule = Rule(
    "victory-cities",
    "Either side wins by holding so many victory cities as a round ends",
    number=9,
    editions=LATER,
)


@rule.on(VICTORIES)
def agreed_number(usual: tuple[Victory, ...], book: Rulebook) -> tuple[Victory, ...]:
    agreed = {"cities": book.numbers[rule.name]}
    return tuple(victory.model_copy(update=agreed) if victory.cities else victory for victory in usual)


@rule.on(SETUP)
def can_be_fought_for(play: Play) -> None:
    ways = [victory for victory in victories(play.book) if victory.cities]
    if not ways:
        raise BadSetup(f"The option {rule.name} needs a scenario that is won by victory cities.")
    least = 1 + max(len(held(play, victory.side, victory.of)) for victory in ways)
    most, number = len(ways[0].of), play.book.numbers[rule.name]
    if not least <= number <= most:
        raise BadSetup(
            f"This board has {most} victory cities, and a side starts with {least - 1}. "
            f"Write {rule.name}=N, with a number from {least} to {most}."
        )
