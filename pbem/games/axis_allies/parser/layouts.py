"""Tables, TripleA's history and a club's titles are rewritten as plain lines, on the same line numbers."""

import re
from collections.abc import Sequence
from itertools import pairwise

from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.parser.tables import Tables
from pbem.text.words import said

_LONGEST = 400  # characters; a longer line is prose
_REWORDINGS = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r"^\s*(purchase units|(?:non ?)?combat move|place units|research technology) - \w+\s*$", r"\1:"),
        (r"^\s*turn complete - \w+\s*$", "End turn"),
        (r"^(\s*)\w+ buy nothing\b.*", r"\1Buy nothing"),
        (r"^(\s*)\w+ repair damage of (\d+)x ([^;]+)(?:;.*)?", r"\1Repair: \2 \3"),
        (r"; remaining resources: (\d+) PUs;?\s*$", r", save \1"),
        (r"^(\s*\d.*) placed in ", r"\1 in "),
        (r"\((?:\d{1,3} ?\+ ?){1,20}\d{1,3} ?= ?(\d+)\)", r"(\1)"),
        ("\u2190", "<-"),
        (r"(?<=\d)\.00?\b", ""),
        (r" ?\.{4,} ?", "  "),
        (r"\((\d+) ?(?:/|of) ?\d+(?: ipcs?)?\)", r"(\1)"),
        (r"\bS\.S\.R\b\.?", "SSR"),
        (r" ?\(\d (?:moves?|spaces?)\)", ""),
        (r"^(\W*)(?:starting|opening) (?=ipcs?\b|cash\b)", r"\1"),
        (r"^(\W*)landing(?=\W*$)", r"\1Noncombat"),
        (r"^\s*(?:game history|triplea turn summary\b.*)$", ""),
        # These only tell what followed from the orders there.
        (r"^\s*\w+ collect \d+ PUs; end with \d+ PUs(?: total)?\s*$", ""),
        (r"^\s+(?-i:[A-Z]\w+ take [A-Z][\w .-]+ from [A-Z]\w+)\s*$", ""),
    )
]
_BUYER = re.compile(r"^(\s*)(\w+?)s? buys? (?=\d)", re.IGNORECASE)
# Such as "G1", or "UK2 (30 IPCs)".
_SHORT_TITLE = re.compile(r"[\W_]*([A-Z]{1,4}) ?(\d\d?)[\W_]*(?:(?<=\()(\d+) ?(?i:ipcs?)\W*)?")
_REPAIRS = re.compile(r"\W*repairs?\b", re.IGNORECASE)
_ENTRY = re.compile(r"\D*\d+\D*")
_QUOTED = re.compile(r"\s*>[> ]*(?![\d> ])")


def plain_lines(book: Rulebook, lines: Sequence[str], seats: Sequence[str]) -> list[str]:
    tables = Tables(book)
    plain = []
    lists_repairs = False  # there "UK 2" is two points of damage, and no title
    for line, below in pairwise([*lines, ""]):
        is_repair = lists_repairs and bool(_ENTRY.fullmatch(line))
        lists_repairs = is_repair or bool(_REPAIRS.match(line))
        if not _is_prose(line):
            line = tables.row(_plain(book, line, seats, is_repair), below)
        plain.append(line)
    return plain


def _is_prose(line: str) -> bool:
    return len(line) > _LONGEST or said(line) is not None


def _plain(book: Rulebook, line: str, seats: Sequence[str], is_repair: bool) -> str:
    if _QUOTED.match(line):
        return ""
    for pattern, plain in _REWORDINGS:
        line = pattern.sub(plain, line)
    buyer = _BUYER.match(line)
    if buyer and _is_a_seat(book, buyer[2], seats):
        return f"{buyer[1]}Buy {line[buyer.end() :]}"
    if not is_repair and (title := _SHORT_TITLE.fullmatch(line)):
        meant = _seats_starting(book, title[1], seats)
        cash = f"; {title[3]} IPCs" if title[3] else ""
        return f"{meant[0]} turn {title[2]}{cash}" if len(meant) == 1 else line
    return line


def _is_a_seat(book: Rulebook, name: str, seats: Sequence[str]) -> bool:
    powers = book.power_names.meanings(name) or book.power_names.meanings(f"{name}s")
    return any(power in seats for power in powers)


def _seats_starting(book: Rulebook, letters: str, seats: Sequence[str]) -> list[str]:
    """Returns those of the seats that have a name which starts with these capitals."""
    names = {
        power.name: (power.name, *power.aliases) for power in book.scenario.powers if power.name in seats
    }
    return [seat for seat in names if any(name.upper().startswith(letters) for name in names[seat])]
