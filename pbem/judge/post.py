"""Putting letters in the outbox, inside the transaction that causes them."""

import logging
import secrets
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import Session

from pbem.settings import DeskSettings
from pbem.store import outbox
from pbem.store.tables import Letter, Member

log = logging.getLogger(__name__)

DAILY_CAPS = {
    "no-key": 5,
    "key-misused": 5,
    "no-orders": 20,
    "refusal": 200,
    "check": 200,
    "answer": 100,
    "consent": 10,
    "fault": 20,
    "host-alert": 50,
}
"""A forged sender cannot have somebody flooded, and a responder with no telltale headers runs dry."""


class Post:
    def __init__(self, session: Session, settings: DeskSettings, now: datetime) -> None:
        self.session, self.settings, self.now = session, settings, now

    def to_member(
        self, member: Member, template: str, step: int, in_reply_to: str = "", **details: Any
    ) -> None:
        """It carries the member's key, so it goes to the registered address and nowhere else."""
        self._queue(
            member.address, template, details, member_id=member.id, step=step, in_reply_to=in_reply_to
        )

    def to_address(self, address: str, template: str, in_reply_to: str = "", **details: Any) -> None:
        self._queue(address, template, details, in_reply_to=in_reply_to)

    def to_host(self, headline: str, detail: str = "") -> None:
        log.error("%s%s", headline, f"\n{detail}" if detail else "")
        if self.settings.host_address:
            self.to_address(self.settings.host_address, "host-alert", headline=headline, detail=detail)

    def _queue(self, address: str, template: str, details: dict[str, Any], **fields: Any) -> None:
        cap = DAILY_CAPS.get(template)
        if cap and outbox.count_since(self.session, address, template, self.now - timedelta(days=1)) >= cap:
            log.warning(
                "Not writing to %s: it has had %d mails of the kind %s today.", address, cap, template
            )
            return
        domain = (self.settings.address or "pbem.invalid").rpartition("@")[2]
        message_id = f"<pbem.{secrets.token_hex(12)}@{domain}>"
        self.session.add(
            Letter(
                created=self.now,
                recipient=address,
                template=template,
                message_id=message_id,
                details=details,
                **fields,
            )
        )
