"""A line of orders as words, numbers and marks, and a cursor that reads along it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache

from pbem.games.reading.problems import Refused, unreadable

MAX_COUNT = 999

_TOKEN = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?|\d+|[^\w\s]")
_SAY = re.compile(r"\s*say\s*:(.*)", re.IGNORECASE)
_SIGNS = str.maketrans({"\u2019": "'", **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")})


def tokens(text: str) -> list[str]:
    """Letter case, spacing and the shape of a dash never matter."""
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).translate(_SIGNS).casefold())


def said(line: str) -> str | None:
    """The words of a `Say:` line, which are for everyone and are never orders."""
    return match[1].strip() if (match := _SAY.match(line)) else None


def listed(items: Iterable[str], word: str = "and") -> str:
    """
    >>> listed(["UK", "USA", "USSR"])
    'UK, USA and USSR'
    """
    *rest, last = list(items) or [""]
    return f"{', '.join(rest)} {word} {last}" if rest else last


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count} {one if count == 1 else many or one + 's'}"


@cache
def _squeezed(phrase: str) -> str:
    return "".join(tokens(phrase))


class Cursor:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self.at = 0

    @property
    def done(self) -> bool:
        return self.at >= len(self.words)

    @property
    def next(self) -> str:
        return "" if self.done else self.words[self.at]

    @property
    def rest(self) -> str:
        return " ".join(self.words[self.at :])

    def take(self, *phrases: str) -> str:
        """Steps over the first of the phrases that comes next, however it is spaced or hyphenated."""
        for phrase in phrases:
            if end := self._end_of(_squeezed(phrase)):
                self.at = end
                return phrase
        return ""

    def _end_of(self, letters: str) -> int:
        for at in range(self.at, len(self.words)):
            word = self.words[at]
            if letters.startswith(word):
                letters = letters[len(word) :]
                if not letters:
                    return at + 1
            elif word != "-" or at == self.at:
                break
        return 0

    def need(self, *phrases: str, example: str) -> str:
        if taken := self.take(*phrases):
            return taken
        raise self.puzzled(f'"{phrases[0]}"', example)

    def count(self) -> int | None:
        if not self.next.isdecimal():
            return None
        if len(self.next) > 9 or int(self.next) > MAX_COUNT:
            raise unreadable("too-many", f"No number in an order may be over {MAX_COUNT}.", "Check it.")
        self.at += 1
        return int(self.words[self.at - 1])

    def finish(self, example: str) -> None:
        while self.take(".", "!", ",", ";"):
            pass
        if not self.done:
            raise unreadable("unreadable", f'I could not read "{self.rest}".', f"Write it like: {example}")

    def puzzled(self, wanted: str, example: str) -> Refused:
        found = "the line ends" if self.done else f'it says "{self.rest}"'
        return unreadable("unreadable", f"I expected {wanted} where {found}.", f"Write it like: {example}")
