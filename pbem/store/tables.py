"""The tables. A change here needs a migration."""

import json
import zlib
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, Dialect, Index, LargeBinary, TypeDecorator, UniqueConstraint
from sqlmodel import Field, SQLModel

from pbem.canonical import canonical_json


class Packed(TypeDecorator[Any]):
    """Plain data, as compressed JSON."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> bytes:
        return zlib.compress(canonical_json(value).encode())

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return json.loads(zlib.decompress(value))


class GameRow(SQLModel, table=True):
    __tablename__ = "game"

    id: int = Field(default=None, primary_key=True)
    name: str
    folded_name: str = Field(unique=True)
    created: datetime
    # Its own copy, so that a changed file changes no game. As text, since the order of its tables matters.
    scenario: str = Field(sa_type=Packed)
    seats: list[str] = Field(sa_type=JSON)
    bots: list[str] = Field(sa_type=JSON)
    seed: bytes = Field(repr=False)
    step: int = 0  # the journal's latest
    bot_awaited: bool = Field(default=False, index=True)
    beacon_due: int | None = None  # while its orders are frozen: when their round comes out, in Unix time
    bound_orders: str = ""  # while the game is held: the hash of the only orders that may roll next


class Member(SQLModel, table=True):
    """One address in one game, whatever roles it holds."""

    __table_args__ = (UniqueConstraint("game_id", "mailbox"),)

    id: int = Field(default=None, primary_key=True)
    game_id: int = Field(foreign_key="game.id")
    address: str
    mailbox: str = Field(index=True)  # the address as it is compared
    key: str = Field(unique=True, repr=False)
    seats: list[str] = Field(sa_type=JSON)
    is_gm: bool = False


class Correspondent(SQLModel, table=True):
    """What an address has asked for, in all of its games."""

    mailbox: str = Field(primary_key=True)
    text_only: bool = False


class Entry(SQLModel, table=True):
    """A step in a game's journal. The database refuses to change or delete one."""

    game_id: int = Field(foreign_key="game.id", primary_key=True)
    step: int = Field(primary_key=True)
    hash: str
    body: dict[str, Any] = Field(sa_type=Packed)  # public, and all that the hash covers
    private: list[dict[str, Any]] = Field(sa_type=Packed)  # events for some seats only


class Secret(SQLModel, table=True):
    """An order in the clear. The journal has only its seal, until it is used."""

    game_id: int = Field(foreign_key="game.id", primary_key=True)
    ref: str = Field(primary_key=True)
    seat: str
    text: str = Field(repr=False)
    line_number: int
    line_text: str = Field(repr=False)


class MailStatus(StrEnum):
    WAITING = "waiting"
    DEFERRED = "deferred"  # until the beacon has been rolled
    JUDGED = "judged"
    IGNORED = "ignored"
    SET_ASIDE = "set aside"


class Source(StrEnum):
    MAIL = "mail"
    BOT = "bot"
    GM = "gm"
    BEACON = "beacon"


class Mail(SQLModel, table=True):
    """A mail as it came; or a bot's orders, a ruling from the command line, or a round of the beacon."""

    id: int = Field(default=None, primary_key=True)
    arrived: datetime
    status: str = Field(default=MailStatus.WAITING, index=True)
    raw: bytes | None = Field(default=None, repr=False)  # dropped some time after it is judged
    headers: bytes = Field(default=b"", repr=False)
    text: str = Field(default="", repr=False)
    fingerprint: str = Field(default="", index=True)  # what a repeat would share with it
    game_id: int | None = Field(default=None, foreign_key="game.id")
    source: str = Source.MAIL
    seat: str = ""  # a bot's
    note: str = ""  # what became of it, or the traceback


class Bookmark(SQLModel, table=True):
    """How far a mailbox has been read."""

    mailbox: str = Field(primary_key=True)
    validity: int
    uid: int


class LetterStatus(StrEnum):
    QUEUED = "queued"
    SENT = "sent"
    FAILED = "failed"


class Letter(SQLModel, table=True):
    """A mail that is owed. Its body is rendered when it is sent, from the journal as at its step."""

    __table_args__ = (Index("ix_letter_recipient_created", "recipient", "created"),)

    id: int = Field(default=None, primary_key=True)
    created: datetime
    recipient: str
    template: str
    message_id: str
    member_id: int | None = Field(default=None, foreign_key="member.id")
    step: int = 0
    in_reply_to: str = ""
    details: dict[str, Any] = Field(sa_type=Packed)  # what the journal does not hold, such as a refusal
    status: str = Field(default=LetterStatus.QUEUED, index=True)
    sent: datetime | None = None
    attempts: int = 0
    not_before: datetime | None = None
    error: str = ""
