"""Dice derived from a hash chain that the judge committed to before the game began. See docs/dice.md."""

import hashlib
import hmac
from itertools import count

from pbem.canonical import canonical_json
from pbem.dice.source import Purpose, Roll

LINKS = 4096
_RANGE = 2**32


def link(seed: bytes, chain: int, number: int) -> str:
    """Link 0 is the commitment, and each link is the SHA-256 of the next. None of them shows the seed."""
    if not 0 <= number <= LINKS:
        raise ValueError(f"a chain has no link {number}")
    value = hmac.digest(seed, f"chain {chain}".encode(), "sha256")
    for _ in range(LINKS - number):
        value = hashlib.sha256(value).digest()
    return value.hex()


def face(shown: str, game: str, orders_hash: str, roll: int, purpose: Purpose, sides: int, die: int) -> int:
    stem = f"{game}|{orders_hash}|{roll}|{canonical_json(purpose.data())}|d{sides}|{die}"
    # The top few values would favour the low faces, so they are drawn again.
    fair = _RANGE - _RANGE % sides
    draws = (hmac.digest(bytes.fromhex(shown), f"{stem}|{attempt}".encode(), "sha256") for attempt in count())
    return next(value for draw in draws if (value := int.from_bytes(draw[:4])) < fair) % sides + 1


class ChainDice:
    """The dice of one step. The link is worked out only if a die is wanted."""

    def __init__(
        self, seed: bytes, chain: int, number: int, game: str, orders_hash: str, first_roll: int
    ) -> None:
        self._seed, self._chain, self._number = seed, chain, number
        self._game, self._orders_hash, self._first_roll = game, orders_hash, first_roll
        self.link = ""
        self.rolls: list[Roll] = []

    def roll(self, purpose: Purpose, count: int, sides: int = 6) -> Roll:
        self.link = self.link or link(self._seed, self._chain, self._number)
        number = self._first_roll + len(self.rolls)
        faces = (
            face(self.link, self._game, self._orders_hash, number, purpose, sides, die + 1)
            for die in range(count)
        )
        self.rolls.append(Roll(number, purpose, sides, tuple(faces)))
        return self.rolls[-1]
