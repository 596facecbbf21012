"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _column(name: str, kind: Any, *constraints: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *constraints, **{"nullable": False, **options})


def _id() -> sa.Column[Any]:
    return _column("id", sa.Integer, primary_key=True)


def _game(**options: Any) -> sa.Column[Any]:
    return _column("game_id", sa.Integer, sa.ForeignKey("game.id"), **options)


def upgrade() -> None:
    op.create_table(
        "game",
        _id(),
        _column("name", sa.String),
        _column("folded_name", sa.String, unique=True),
        _column("created", sa.DateTime),
        _column("scenario", sa.LargeBinary),
        _column("seats", sa.JSON),
        _column("bots", sa.JSON),
        _column("seed", sa.LargeBinary),
        _column("step", sa.Integer),
        _column("bot_awaited", sa.Boolean, index=True),
        _column("beacon_due", sa.Integer, nullable=True),
        _column("bound_orders", sa.String),
    )
    op.create_table(
        "member",
        _id(),
        _game(),
        _column("address", sa.String),
        _column("mailbox", sa.String, index=True),
        _column("key", sa.String, unique=True),
        _column("seats", sa.JSON),
        _column("is_gm", sa.Boolean),
        sa.UniqueConstraint("game_id", "mailbox"),
    )
    op.create_table(
        "entry",
        _game(primary_key=True),
        _column("step", sa.Integer, primary_key=True),
        _column("hash", sa.String),
        _column("body", sa.LargeBinary),
        _column("private", sa.LargeBinary),
    )
    for action in ("UPDATE", "DELETE"):
        op.execute(
            f"CREATE TRIGGER entry_no_{action.lower()} BEFORE {action} ON entry "
            "BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END"
        )
    op.create_table(
        "secret",
        _game(primary_key=True),
        _column("ref", sa.String, primary_key=True),
        _column("seat", sa.String),
        _column("text", sa.String),
        _column("line_number", sa.Integer),
        _column("line_text", sa.String),
    )
    op.create_table(
        "mail",
        _id(),
        _column("arrived", sa.DateTime),
        _column("status", sa.String, index=True),
        _column("raw", sa.LargeBinary, nullable=True),
        _column("headers", sa.LargeBinary),
        _column("text", sa.String),
        _column("fingerprint", sa.String, index=True),
        _game(nullable=True),
        _column("source", sa.String),
        _column("seat", sa.String),
        _column("note", sa.String),
    )
    op.create_table(
        "bookmark",
        _column("mailbox", sa.String, primary_key=True),
        _column("validity", sa.Integer),
        _column("uid", sa.Integer),
    )
    op.create_table(
        "letter",
        _id(),
        _column("created", sa.DateTime),
        _column("recipient", sa.String),
        _column("template", sa.String),
        _column("message_id", sa.String),
        _column("member_id", sa.Integer, sa.ForeignKey("member.id"), nullable=True),
        _column("step", sa.Integer),
        _column("in_reply_to", sa.String),
        _column("details", sa.LargeBinary),
        _column("status", sa.String, index=True),
        _column("sent", sa.DateTime, nullable=True),
        _column("attempts", sa.Integer),
        _column("not_before", sa.DateTime, nullable=True),
        _column("error", sa.String),
    )
    op.create_index("ix_letter_recipient_created", "letter", ["recipient", "created"])
