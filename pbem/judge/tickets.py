"""What a plain Reply carries back: the address's key, and the step whose mail it answers."""

import base64
import re
import secrets
from collections.abc import Iterator
from typing import NamedTuple

_TICKET = re.compile(r"(?<![0-9])([0-9]{1,9})-([a-z2-7]{16})(?![a-z0-9])", re.IGNORECASE | re.ASCII)


class Ticket(NamedTuple):
    step: int
    key: str

    def __str__(self) -> str:
        return f"{self.step}-{self.key}"


def new_key() -> str:
    """80 bits, in letters that survive a change of case."""
    return base64.b32encode(secrets.token_bytes(10)).decode().lower()


def tickets_in(*texts: str) -> Iterator[Ticket]:
    for text in texts:
        yield from (Ticket(int(step), key.lower()) for step, key in _TICKET.findall(text))


def without_keys(text: str) -> str:
    """A player's words may be passed on to others, and may have a pasted subject line in them."""
    return _TICKET.sub("(key removed)", text)
