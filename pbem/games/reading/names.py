"""Names of places, units and seats, as players spell them."""

from collections.abc import Iterable, Mapping

from rapidfuzz import fuzz, process

from pbem.games.reading.words import Cursor, tokens

_LONGEST = 8  # words and hyphens in a name


def _key(text: str) -> str:
    return "".join(word for word in tokens(text) if word.isalnum())


class Names:
    def __init__(self, aliases: Mapping[str, Iterable[str]]) -> None:
        self._meanings: dict[str, tuple[str, ...]] = {}
        for name, others in aliases.items():
            for key in dict.fromkeys(_key(spelling) for spelling in (name, *others)):
                self._meanings[key] = (*self._meanings.get(key, ()), name)
        # A full name is never in doubt, whatever else has it as an alias.
        self._meanings |= {_key(name): (name,) for name in aliases}

    def meanings(self, text: str) -> tuple[str, ...]:
        return self._meanings.get(_key(text), ())

    def take(self, cursor: Cursor) -> tuple[str, ...]:
        """Steps over the longest name that comes next, and gives all that it can mean."""
        found: tuple[str, ...] = ()
        key, start = "", cursor.at
        for at, word in enumerate(cursor.words[start : start + _LONGEST], start):
            if word.isalnum():
                key += word
                if key in self._meanings:
                    found, cursor.at = self._meanings[key], at + 1
            elif word != "-" or not key:
                break
        return found

    def nearest(self, text: str) -> str:
        """What a misspelt name probably meant, for a suggestion; empty if nothing is close."""
        match = process.extractOne(_key(text), list(self._meanings), scorer=fuzz.ratio, score_cutoff=65)
        return self._meanings[match[0]][0] if match else ""

    def hint(self, text: str, otherwise: str) -> str:
        name = self.nearest(text)
        return f"Did you mean {name}?" if name else otherwise
