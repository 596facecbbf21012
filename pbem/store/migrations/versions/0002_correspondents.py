"""What each address has asked for."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "correspondent",
        sa.Column("mailbox", sa.String, primary_key=True, nullable=False),
        sa.Column("text_only", sa.Boolean, nullable=False),
    )
