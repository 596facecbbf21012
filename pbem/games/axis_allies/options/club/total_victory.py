"""Total victory (SE-18.1): a side that wins by capitals must hold all of its own."""

from pbem.games.axis_allies.economy.victory import VICTORIES
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.scenario import Victory

rule = Rule(
    "total-victory", "To win by capitals, a side must also hold all of its own", editions=CLASSIC_ONLY
)


@rule.on(VICTORIES)
def own_capitals_too(victories: tuple[Victory, ...], book: Rulebook) -> tuple[Victory, ...]:
    return tuple(_stricter(victory, book) if victory.hold else victory for victory in victories)


def _stricter(victory: Victory, book: Rulebook) -> Victory:
    own = [book.capital[power] for power in book.powers_of(victory.side)]
    needed_anyway = victory.of if victory.hold == len(victory.of) else ()
    also = dict.fromkeys(name for name in (*victory.and_all, *own) if name not in needed_anyway)
    return victory.model_copy(update={"and_all": tuple(also)})
