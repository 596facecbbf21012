"""How two positions differ, in any game."""

from collections.abc import Iterator

from pbem.games.protocol import Data


def changes(before: Data, after: Data) -> list[list[str]]:
    """What differs, with its value before and after."""
    return [list(row) for row in _differences("", before, after)]


def _differences(path: str, before: object, after: object) -> Iterator[tuple[str, str, str]]:
    if isinstance(before, dict) or isinstance(after, dict):
        old, new = (side if isinstance(side, dict) else {} for side in (before, after))
        for key in dict.fromkeys([*old, *new]):
            yield from _differences(
                f"{path}, {key}" if path else key.replace("_", " ").capitalize(), old.get(key), new.get(key)
            )
    elif before != after:
        yield path, _spelt(before), _spelt(after)


def _spelt(value: object) -> str:
    text = ", ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)
    return text or "none"
