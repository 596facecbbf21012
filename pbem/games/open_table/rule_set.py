"""Opening a table for the seats that the GM names."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from pbem.games.open_table.game import OpenTable, State
from pbem.games.protocol import BadSetup, Bot, Data, Game

options: dict[str, str] = {}

MOST_SEATS = 30
_SEAT = re.compile(r"[^\W_][\w .'-]{0,39}")


def create(scenario: Data, chosen: Mapping[str, str], seats: Sequence[str]) -> Game[State]:
    if chosen:
        raise BadSetup(f"An open table has no options, so it cannot have {min(chosen)}.")
    if not 1 <= len(seats) <= MOST_SEATS:
        raise BadSetup(f"An open table has 1 to {MOST_SEATS} seats. Name each with its player's address.")
    for seat in seats:
        if seat.upper() == "GM":
            raise BadSetup("GM cannot name a seat: rulings go under that name.")
        if not _SEAT.fullmatch(seat):
            raise BadSetup(f"{seat!r} cannot name a seat: use up to 40 letters, digits, spaces and hyphens.")
    return OpenTable(str(scenario.get("title", "Open table")), tuple(seats))


def bot(game: Game[Any]) -> Bot | None:
    """The judge does not know what is being played, so it cannot play."""
    return None
