"""A game's journal: append-only, hash-chained, and holding each step's resulting state.

A game opens from its latest entry, never by judging its history again. The format is in docs/record.md.
"""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict
from sqlmodel import Session

from pbem.canonical import digest
from pbem.store.tables import Entry, GameRow

FORMAT = 1
Data = dict[str, Any]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class Sealed(_Part):
    ref: str
    seat: str
    hash: str


class Revealed(_Part):
    ref: str
    seat: str
    text: str
    salt: str


class LoggedRoll(_Part):
    number: int
    purpose: dict[str, str | int]
    sides: int
    faces: list[int]


class Throw(_Part):
    """The dice of a step that rolled."""

    chain: int
    link_number: int
    link: str
    orders_hash: str
    rolls: list[LoggedRoll]


class DiceLog(_Part):
    """Where the dice stand after a step."""

    chain: int
    commitment: str
    links_shown: int = 0
    rolls_made: int = 0


class Setup(_Part):
    scenario: str  # as JSON text, which keeps the order of its tables
    options: dict[str, str]
    seats: list[str]
    commitment: str


class Step(_Part):
    format: int = FORMAT
    kind: Literal["opening", "orders"]
    game: str
    step: int
    previous: str  # the hash of the entry before
    time: str
    rules_version: int
    setup: Setup | None = None
    sender: list[str] = []  # seats
    people: list[list[str]] = []  # seats that one person holds together
    answers: list[str] = []  # the open decisions that the sender had been told of
    sealed: list[Sealed] = []  # every order of this step's mail
    revealed: list[Revealed] = []  # those, and earlier ones, that took effect
    held: list[str] = []  # the refs of orders still in force or waiting
    throw: Throw | None = None
    dice: DiceLog
    events: list[Data] = []
    state: Data
    decisions: dict[str, int]  # each open one, and the step that opened it


def append(session: Session, game: GameRow, step: Step, private: list[Data]) -> None:
    body = step.model_dump(mode="json")
    session.add(Entry(game_id=game.id, step=step.step, hash=digest(body), body=body, private=private))
    game.step = step.step


def entry(session: Session, game: GameRow, step: int) -> Entry:
    return session.get_one(Entry, (game.id, step))
