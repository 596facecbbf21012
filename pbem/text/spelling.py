"""A line that cannot be read may have a slip in it. One that is mended is only ever offered."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

from pbem import work
from pbem.text.problems import Guess, Line, Problem, ProblemKind

MOST_LINES, MOST_SLIPS = 5, 4  # that are mended in a mail, and tried in a line
_NO_SLIPS = ("you", "your", "not")  # they change what a line means, and "your" is one letter from "four"
_WORD = re.compile(r"[^\W\d_]{3,30}")


def mend(
    text: str, problems: Sequence[Problem], known: Collection[str], check: Callable[[str], Sequence[Problem]]
) -> tuple[str, tuple[Guess, ...]]:
    """Returns the text with those unreadable lines respelt that `check` then passes, and a guess for each."""
    lines = text.splitlines()
    unread = [each.line for each in problems if each.line and each.fault is ProblemKind.UNREADABLE]
    guesses = []
    for line in list(dict.fromkeys(unread))[:MOST_LINES]:
        at = line.number - 1
        for respelt, note in _respellings("".join(lines[at : at + 1]), known):
            if work.ORDERS.spent > work.ORDERS.most // 3:
                break
            left = check("\n".join([*lines[:at], respelt, *lines[at + 1 :]]))
            if not any(each.line and each.line.number == line.number for each in left):
                guesses.append(Guess(Line(line.number, lines[at].strip()), note))
                lines[at] = respelt
                break
    return "\n".join(lines), tuple(guesses)


def meant_by(word: str, known: Sequence[str]) -> str:
    """Returns the first known word that a word is one slip from, or else the word itself.

    A short word may have a letter dropped, added or swapped. A changed one too often makes another word.

    >>> meant_by("biuld", ["build"]), meant_by("built", ["build"])
    ('build', 'built')
    """
    if len(word) < 4 or word in known:
        return word
    for near, _, _ in process.extract(word, known, scorer=OSA.distance, score_cutoff=1):
        is_changed = len(word) == len(near) < 6 and sorted(word) != sorted(near)
        if near[0] == word[0] and len(near) > 3 and not is_changed:
            return near
    return word


def _respellings(line: str, known: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yields the line with one slip put right at a time and then with all, each with a note that says so."""
    slips: dict[str, str] = {}
    for word in dict.fromkeys(_WORD.findall(line[:300])):
        most = 1 if len(word) < 7 else 2
        near = process.extractOne(word.lower(), sorted(known), scorer=OSA.distance, score_cutoff=most)
        if near and near[1] and word.lower() not in _NO_SLIPS and len(slips) < MOST_SLIPS:
            slips[word] = near[0].capitalize() if word[0].isupper() else near[0]
    choices = [{word: meant} for word, meant in slips.items()]
    for chosen in [*choices, slips] if len(slips) > 1 else choices:
        note = " ".join(f'I read "{word}" as {meant}.' for word, meant in chosen.items())
        yield _respelt(line, chosen), note


def _respelt(line: str, slips: Mapping[str, str]) -> str:
    return _WORD.sub(lambda word: slips.get(word[0], word[0]), line)
