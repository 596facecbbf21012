"""A player may ask in plain words what the judge's books hold for their nations."""

import re
from collections.abc import Sequence

from pbem.games.aeto.play import AetoPlay
from pbem.games.aeto.view import summary
from pbem.games.protocol import Data
from pbem.text.lines import bare

_KEPT = (
    r"(?:eps?|economic points|treasury|money|(?:force ?)?pool|dead ?pile|eliminated(?: units| pool| pile)?|"
    r"losses|units|forces|books)(?: (?:total|balance|count|left))?|balance"
)
_ALL_KEPT = rf"(?:(?:my|our|the) )?(?:current )?(?:{_KEPT})(?:(?:,|,? and| &| n) (?:my |our )?(?:{_KEPT}))*"
_ASKS = re.compile(
    r"(?:(?:can|could) you )?(?:(?:show|tell|remind|send)(?: me| us)?(?: of)? )?"
    rf"(?:(?:what|wat|wot)(?:['\u2019]?s| is| are)(?: left)?(?: in)? {_ALL_KEPT}|"
    rf"how (?:many|much) {_ALL_KEPT} (?:do |have |has )?(?:i|we)(?: still)?(?: have| got)*(?: left)?|"
    r"what can (?:i|we) (?:build|buy))(?: now| again| at the moment)?\W*|"
    rf"(?:please )?(?:show|list|tell|remind|send|give)(?: to)?(?: me| us)?(?: (?:the|a) list)?(?: of)? "
    rf"{_ALL_KEPT}(?:\W*|\. and (?:also )?(?:show|tell)[a-z ]*\W*)|{_ALL_KEPT} ?\?+",
    re.IGNORECASE,
)
_PLACES = ("in_play", "pool", "eliminated")


def asks_for_books(line: str) -> bool:
    return len(line) < 150 and any(_ASKS.fullmatch(each) for each in (line.strip(), bare(line)))


def books(play: AetoPlay, seats: Sequence[str]) -> list[Data]:
    """Returns the EPs and units of each seat, and of each of its minors that has any."""
    held = summary(play)
    return [
        {"nation": nation, "eps": held["eps"].get(nation)}
        | {place: list(map(list, held[place].get(nation, {}).items())) for place in _PLACES}
        for nation in play.nations_of(seats)
        if nation in seats or any(nation in held[key] for key in ("eps", *_PLACES))
    ]
