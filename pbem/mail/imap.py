"""Fetching mail."""

import imaplib
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Self

from imapclient import SEEN, IMAPClient
from imapclient.exceptions import LoginError

from pbem.mail.errors import TIMEOUT, MailTrouble, Troubles
from pbem.mail.limits import MAX_BYTES, MAX_HEADER_BYTES, OVERSIZE_MARK
from pbem.settings import Server


@dataclass(frozen=True, slots=True)
class Fetched:
    uid: int
    raw: bytes = field(repr=False)  # it holds a key
    arrived: datetime


class Mailbox:
    """One connection to INBOX. Every failure is a MailTrouble, after which the connection is closed."""

    validity: int
    """UIDVALIDITY. When it changes, the old UIDs mean nothing."""

    def __init__(self, server: Server, timeout: float = TIMEOUT) -> None:
        self._server = server
        self._timeout = timeout
        self._troubles = Troubles("IMAP", server, timeout)
        self._client: IMAPClient | None = None

    def __enter__(self) -> Self:
        server = self._server
        user, password = self._troubles.login()
        context = None if server.security == "none" else ssl.create_default_context()
        try:
            self._client = IMAPClient(
                server.host,
                server.port,
                ssl=server.security == "tls",
                ssl_context=context,
                timeout=self._timeout,
            )
        except (OSError, imaplib.IMAP4.error, ValueError) as error:
            raise self._troubles.explain(error) from None
        with self._connection() as client:
            client.normalise_times = False
            if server.security == "starttls":
                if not client.has_capability("STARTTLS"):
                    raise self._troubles.trouble("does not offer STARTTLS", "PORT", "SECURITY")
                client.starttls(context)
            self._log_in(client, user, password)
            self.validity = int(client.select_folder("INBOX")[b"UIDVALIDITY"])
        return self

    def __exit__(self, *_: object) -> None:
        if self._client:
            with suppress(Exception):
                self._client.logout()
        self._close()

    def uids_after(self, uid: int) -> list[int]:
        """Seen or not, since the host may read this mailbox too."""
        with self._connection() as client:
            client.noop()  # a search alone misses mail that came since the last command
            # `n:*` always matches the last message, even one below n.
            return sorted(found for found in client.search(["UID", f"{uid + 1}:*"]) if found > uid)

    def fetch(self, uid: int) -> Fetched | None:
        """None if the mail is gone. Of one past the size limit, only the start, marked as such."""
        with self._connection() as client:
            facts = client.fetch([uid], ["RFC822.SIZE", "INTERNALDATE"]).get(uid, {})
            if facts.get(b"RFC822.SIZE") is None:
                return None
            oversize = facts[b"RFC822.SIZE"] > MAX_BYTES
            # Bounded either way, as some servers only estimate the size.
            wanted = MAX_HEADER_BYTES if oversize else MAX_BYTES + 1
            answer = client.fetch([uid], [f"BODY.PEEK[]<0.{wanted}>"]).get(uid, {})
            raw = answer.get(b"BODY[]<0>", answer.get(b"BODY[]"))
            if not raw and uid not in self.uids_after(uid - 1):
                return None
            if raw is None:
                raise self._troubles.trouble(f"lists mail {uid} but does not hand it over", "HOST")
            arrived = facts.get(b"INTERNALDATE") or datetime.now(UTC)
            return Fetched(uid, OVERSIZE_MARK + raw if oversize else raw, arrived.astimezone(UTC))

    def mark_seen(self, uid: int) -> None:
        with self._connection() as client:
            client.add_flags([uid], [SEEN], silent=True)

    def _log_in(self, client: IMAPClient, user: str, password: str) -> None:
        if client.has_capability("LOGINDISABLED"):
            raise self._troubles.trouble("takes no password on this connection", "SECURITY")
        try:
            client.login(user, password)
        except LoginError as error:
            # imapclient reports a connection that was lost during the login as a refusal.
            if isinstance(error.__context__, imaplib.IMAP4.abort):
                raise self._troubles.explain(error.__context__) from None
            raise self._troubles.login_refused(str(error).removeprefix("b'").removesuffix("'")) from None

    @contextmanager
    def _connection(self) -> Iterator[IMAPClient]:
        if self._client is None:
            raise self._troubles.trouble("is not connected")
        try:
            yield self._client
        except MailTrouble:
            self._close()
            raise
        except Exception as error:  # imapclient's parser raises whatever a garbled answer leads it to
            self._close()
            raise self._troubles.explain(error) from None

    def _close(self) -> None:
        if self._client:
            with suppress(Exception):
                self._client.shutdown()
        self._client = None
