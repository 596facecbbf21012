"""What a mail asks of the judge itself, in any game: a dry run, help, the position."""

import re
from dataclasses import dataclass

from pbem.games.protocol import Reading
from pbem.games.reading.names import Names
from pbem.games.reading.problems import Line
from pbem.games.reading.words import tokens

QUERIES = ("help", "status", "board", "rules", "orders")

_WORDS = Names(
    {
        "help": ["help me", "commands", "instructions"],
        "status": ["whose turn", "whose turn is it", "whose move"],
        "board": ["position"],
        "rules": ["options"],
        "orders": ["standing orders"],
        "confirm": ["confirmed", "confirm orders", "confirm these orders", "confirm it"],
    }
)
_POLITE = {"please", "pls", "thanks", "show", "send", "me", "my", "the", "yes", "ok", "i", "it"}
_CHECK = re.compile(
    r"[\W_]{0,20}(?:(?:please|pls|just|can you)\W{1,3}){0,3}(?:check(?:ing)?|dry.?run)(?![a-z])",
    re.IGNORECASE,
)
_CHECK_WORDS = re.compile(
    r"(?:[\W_]{0,5}\b(?:this|these|my|the|orders?|only|please|it|for me)\b){0,6}[\s:,.!?*_-]*", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Requests:
    text: str  # the mail without them, on the same line numbers
    check: bool = False
    confirm: Line | None = None
    queries: tuple[str, ...] = ()


def find_requests(text: str, reading: Reading) -> Requests:
    """Among lines that the game did not take as orders. Whatever might be a Check is one: that is safe."""
    lines, check, confirm, queries = text.splitlines(), False, None, []
    loose = (*reading.chat, *(problem.line for problem in reading.problems if problem.line))
    for number in sorted({line.number for line in loose}):
        typed = lines[number - 1]
        words = [word for word in tokens(typed) if word[0].isalnum()]
        meant = _WORDS.meanings(" ".join(words)) or _WORDS.meanings(
            " ".join(w for w in words if w not in _POLITE)
        )
        if asked := _CHECK.match(typed):
            rest = _CHECK_WORDS.match(typed, asked.end())
            check, lines[number - 1] = True, typed[rest.end() if rest else asked.end() :]
        elif len(words) == 1 and _is_slip(words[0]):
            check, lines[number - 1] = True, ""
        elif meant:
            confirm = Line(number, typed.strip()) if meant[0] == "confirm" else confirm
            queries += [meant[0]] * (meant[0] in QUERIES)
            lines[number - 1] = ""
    # Above orders, "Orders:" is only their heading.
    queries = [
        query
        for query in dict.fromkeys(queries)
        if query != "orders" or not (reading.orders or reading.problems)
    ]
    return Requests("\n".join(lines), check, confirm, tuple(queries))


def _is_slip(word: str) -> bool:
    """ "Chekc" and "chek", but not a Chuck who signs off."""
    return set(word) <= set("check") and len(set(word)) >= 3 and word[0] == "c" and 4 <= len(word) <= 6
