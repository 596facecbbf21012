"""Where sea zones are numbered, players write "SZ 5", "z5", "zone 5" or "5 Sea Zone"."""

from collections.abc import Sequence

from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.text.names import Names

_BEFORE = Names({"sz": ["z", "zone", "zones", "sea zone", "sea zones", "sea", "szs"]})
_AFTER = Names({"sz": ["sea zone", "zone"]})
_BETWEEN = ("#", "-", ".")
_LEADS_TO_A_PLACE = ("from", "to", "via", "in", "into", "at", ">", "attack", "battle", "defend")
_ENDS_A_PLACE = ("", ",", ";", ".", ":", ")", ">", "-", "/", "via", "to", "and", "then")


def zone_number(book: Rulebook, words: Sequence[str], at: int) -> tuple[int, int] | None:
    """Returns where the name of a numbered zone that starts at this index ends, and its number."""
    if not book.numbered_zones:
        return None
    if words[at].isdecimal():
        if _is_where_a_fleet_starts(book, words, at):
            return at + 1, int(words[at][:10])
        end, is_zone = _AFTER.exact(words, at + 1)
        # In "transports x2 SZ 5" the first figure is a count.
        is_a_count = _word(words, end).isdecimal() and at > 0 and words[at - 1] not in _LEADS_TO_A_PLACE
        return (end, int(words[at][:10])) if is_zone and not is_a_count else None
    end, is_zone = _BEFORE.exact(words, at)
    end += _word(words, end) in _BETWEEN
    is_by_sea = words[at] == "sea" and end == at + 1 and at > 0 and words[at - 1] in ("by", "at")
    if not is_zone or is_by_sea or not _word(words, end).isdecimal():
        return None
    return end + 1, int(words[end][:10])


def _is_where_a_fleet_starts(book: Rulebook, words: Sequence[str], at: int) -> bool:
    """Says whether a figure stands as in "the sub from 8", where it can be nothing but a zone."""
    kinds = book.kind_names.spelt(words[at - 2]) if at > 1 and words[at - 1] in ("from", "in") else ()
    return any(book.kinds[kind].domain != "land" for kind in kinds) and is_bare_number(words, at)


def is_bare_number(words: Sequence[str], at: int) -> bool:
    """Says whether the figure at this index counts nothing, as the last in "from SZ 5 to 6" does."""
    return words[at].isdecimal() and _word(words, at + 1) in _ENDS_A_PLACE


def _word(words: Sequence[str], at: int) -> str:
    return words[at] if at < len(words) else ""
