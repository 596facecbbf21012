"""Letters show orders in the players' words. The record keeps its own, which can never change."""

import re
from functools import partial

from pbem.games.axis_allies.model.forms import PLURALS
from pbem.games.axis_allies.model.rulebook import Rulebook

_BARE_BATTLE = re.compile(r"\bBattle ([^:\n]+):(?= *$|  \()", re.MULTILINE)


def worded(book: Rulebook, orders: str) -> str:
    """Returns canonical orders with units by their names and no empty Battle line. They read the same."""
    for kind, stats in book.kinds.items():
        if (stats.label or kind not in PLURALS) and kind in orders:
            pattern = rf"(?:\b(\d+) ((?:[\w-]+ ){{0,2}}?))?\b{re.escape(kind)}\b"
            orders = re.sub(pattern, partial(_named, book, kind), orders)
    return _BARE_BATTLE.sub(r"Attack \1", orders)


def _named(book: Rulebook, kind: str, found: re.Match[str]) -> str:
    count, between = found.groups()
    if not count:
        return book.label(kind)
    return f"{count} {between}{book.label(kind) if count == '1' else book.plural(kind)}"
