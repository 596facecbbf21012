"""Checks that the mail settings work, by using them. Nothing is sent and no mail is marked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from ipaddress import ip_address

from pbem.mail.errors import MailTrouble
from pbem.mail.imap import Mailbox
from pbem.mail.smtp import Sender
from pbem.settings import Server, Settings


@dataclass(frozen=True, slots=True)
class Finding:
    name: str
    ok: bool
    detail: str


def checkup(settings: Settings) -> Iterator[Finding]:
    yield _check("IMAP", settings.imap, _read)
    yield _check("SMTP", settings.smtp, _greet)


def exposure(protocol: str, server: Server) -> str:
    """A warning if mail would cross a network unencrypted, else ""."""
    if server.security != "none" or _is_loopback(server.host):
        return ""
    exposed = "the password and players' keys" if server.user else "players' keys"
    return f"Warning: PBEM_{protocol}_SECURITY is none, so {exposed} cross the network unencrypted."


def _check(protocol: str, server: Server, use: Callable[[Server], str]) -> Finding:
    try:
        ok, detail = True, f"{server.host}:{server.port} (security: {server.security}), {use(server)}."
    except MailTrouble as trouble:
        ok, detail = False, str(trouble)
    return Finding(protocol, ok, f"{detail} {exposure(protocol, server)}".strip())


def _read(server: Server) -> str:
    with Mailbox(server) as inbox:
        count = len(inbox.uids_after(0))
    return f"logged in as {server.user}, {count} {'mail' if count == 1 else 'mails'} in INBOX"


def _greet(server: Server) -> str:
    with Sender(server):
        return f"logged in as {server.user}" if server.user else "no login, as PBEM_SMTP_USER is not set"


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower().rstrip(".") == "localhost"
