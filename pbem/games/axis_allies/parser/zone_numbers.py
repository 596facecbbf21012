"""Where sea zones are numbered, players write "SZ 5", "z5", "zone 5" or "5 Sea Zone"."""

from collections.abc import Sequence

from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.parser.vocabulary import WORDS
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
        if _can_only_be_a_zone(book, words, at):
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


def _can_only_be_a_zone(book: Rulebook, words: Sequence[str], at: int) -> bool:
    """Says whether a figure stands as in "the sub from 8", "sub 4 to 7" or "attack 7 with"."""
    before = _word(words, at - 1)
    if before in ("from", "in"):
        return bool(_domains(book, words, at - 2) - {"land"}) and is_bare_number(words, at)
    if before == "attack":
        return _word(words, at + 1) == "with"
    return _starts_a_voyage(book, words, at) or _starts_a_voyage(book, words, at - 2)


def _starts_a_voyage(book: Rulebook, words: Sequence[str], at: int) -> bool:
    """Says whether ships are followed by two figures, as in "2 subs 9-11", that are no price and balance."""
    if "sea" not in _domains(book, words, at - 1) or _word(words, at + 1) not in ("to", ">", "-"):
        return False
    is_a_purchase = any(WORDS.spelt(word) in (("buy",), ("build",)) for word in words[:at])
    return words[at].isdecimal() and is_bare_number(words, at + 2) and not is_a_purchase


def _domains(book: Rulebook, words: Sequence[str], at: int) -> set[str]:
    return {book.kinds[kind].domain for kind in book.kind_names.spelt(_word(words, at))}


def is_bare_number(words: Sequence[str], at: int) -> bool:
    """Says whether the figure at this index counts nothing, as the last in "from SZ 5 to 6" does."""
    return _word(words, at).isdecimal() and _word(words, at + 1) in _ENDS_A_PLACE


def _word(words: Sequence[str], at: int) -> str:
    return words[at] if 0 <= at < len(words) else ""
