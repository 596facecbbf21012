"""Checks that the set-up works, by using them. Nothing is sent and no mail is marked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path

from jinja2 import FileSystemLoader, TemplateSyntaxError
from sqlmodel import select

from pbem.games.reading.words import counted
from pbem.mail.errors import MailTrouble
from pbem.mail.imap import Mailbox
from pbem.mail.smtp import Sender
from pbem.reports.overrides import HostsTemplates
from pbem.reports.render import environment
from pbem.resources import shipped
from pbem.settings import Server, Settings
from pbem.store import outbox
from pbem.store.database import Store, StoreTrouble
from pbem.store.tables import GameRow, LetterStatus, Mail, MailStatus


@dataclass(frozen=True, slots=True)
class Finding:
    name: str
    ok: bool
    detail: str


def checkup(settings: Settings) -> Iterator[Finding]:
    yield _check("IMAP", settings.imap, _read)
    yield _check("SMTP", settings.smtp, _greet)


def check_database(settings: Settings) -> Finding:
    try:
        with Store(settings.db) as store, store.writing() as session:
            damage = session.connection().exec_driver_sql("PRAGMA quick_check(1)").scalar()
            games = session.exec(select(GameRow)).all()
            queued, failed = (outbox.count(session, s) for s in (LetterStatus.QUEUED, LetterStatus.FAILED))
            aside = len(session.exec(select(Mail.id).where(Mail.status == MailStatus.SET_ASIDE)).all())
    except StoreTrouble as trouble:
        return Finding("Database", False, str(trouble))
    if damage != "ok":
        return Finding("Database", False, f"{settings.db} is damaged: {damage}")
    if held := [game.name for game in games if game.bound_orders]:
        return Finding("Database", False, f"On hold after a fault: {', '.join(held)}. The log has the cause.")
    mail = f"{queued} to send, {failed} refused by the server, {aside} set aside"
    return Finding("Database", True, f"{settings.db} has {counted(len(games), 'game')}. Mail: {mail}.")


def check_templates(overrides: Path | None) -> Finding:
    jinja, ours = environment(overrides), FileSystemLoader(shipped("templates")).list_templates()
    theirs = HostsTemplates(overrides).list_templates() if overrides else []
    try:
        compiled = [jinja.get_template(name) for name in {*ours, *theirs} if name.endswith(".j2")]
    except TemplateSyntaxError as error:
        return Finding("Templates", False, f"{error.filename}, line {error.lineno}: {error.message}")
    said = f"{len(compiled)} found."
    if overrides:
        said += f" From {overrides}: {', '.join(name for name in theirs if name in ours) or 'none'}."
    if others := [name for name in theirs if name not in ours]:
        said += f" Replacing nothing, as no shipped one has that name: {', '.join(others)}."
    return Finding("Templates", bool(compiled), said)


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
