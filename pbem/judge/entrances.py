"""Judging one row of the inbox, by where it came from: a person, a bot, `pbem gm` or the beacon."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlmodel import Session

from pbem.games.reading.problems import Fault, Line, Problem, Refused
from pbem.judge import bots
from pbem.judge.clerk import Clerk
from pbem.judge.hearing import Hearing
from pbem.judge.identity import TurnedAway, identify
from pbem.judge.petitions import Petition
from pbem.judge.post import Post
from pbem.judge.ruling_text import read_ruling
from pbem.judge.rulings import prepare
from pbem.judge.table import Table
from pbem.judge.tickets import without_keys
from pbem.judge.voice import Deferred, Voice
from pbem.mail.incoming import read_mail
from pbem.settings import DeskSettings
from pbem.store.tables import GameRow, Mail, MailStatus, Member, Source

Compare = Callable[[Session, Member, int, str, DeskSettings], list[str]]
"""Finds what was typed into a quote of our letter. Only whoever renders letters can."""

_MOST_QUOTED = 50


@dataclass
class Progress:
    """How far a mail had got, for when it raises."""

    mail_id: int = 0
    game_id: int | None = None
    member_id: int | None = None
    message_id: str = ""
    clerk: Clerk | None = None


def judge(post: Post, mail: Mail, progress: Progress, compare: Compare) -> tuple[MailStatus, str]:
    try:
        if mail.source == Source.MAIL:
            return MailStatus.JUDGED, _from_a_person(post, mail, progress, compare)
        table = _open(post, mail, progress)
        entrance = {Source.BOT: _from_a_bot, Source.GM: _from_the_console, Source.BEACON: _from_the_beacon}
        return (
            MailStatus.JUDGED,
            f"{table.row.name}, {entrance[Source(mail.source)](post, table, mail, progress)}",
        )
    except TurnedAway as turned_away:
        return MailStatus.IGNORED, str(turned_away)
    except Refused as refusal:
        return MailStatus.IGNORED, str(refusal)
    except Deferred:
        return MailStatus.DEFERRED, "the game waits for the beacon"


def _open(post: Post, mail: Mail, progress: Progress) -> Table:
    progress.game_id = mail.game_id
    row = post.session.get_one(GameRow, mail.game_id)
    table = Table(post.session, row)
    return Table(post.session, row) if Clerk(post, table).note_new_rules() else table


def _from_a_person(post: Post, mail: Mail, progress: Progress, compare: Compare) -> str:
    incoming = read_mail(mail.raw or b"")
    mail.headers, mail.text = incoming.headers, incoming.text
    member, ticket = identify(post, mail, incoming)
    mail.game_id, progress.member_id, progress.message_id = member.game_id, member.id, incoming.message_id
    table = _open(post, mail, progress)
    inside = (
        compare(post.session, member, ticket.step, incoming.quote, post.settings) if incoming.quote else []
    )
    voice = Voice(
        tuple(member.seats),
        ticket.step,
        member,
        incoming.message_id,
        incoming.subject,
        incoming.in_reply_to,
        incoming.unread,
        tuple(inside[:_MOST_QUOTED]),
    )
    hearing = Hearing(post, table, voice)
    progress.clerk = hearing.clerk
    if incoming.refusal:
        problem = Problem("past-limit", incoming.refusal, "Send your orders alone.", fault=Fault.UNREADABLE)
        return f"{table.row.name}, {hearing.refuse(Refused([problem]), '')}"
    return f"{table.row.name}, {hearing.hear(incoming.text, incoming.signature)}"


def _from_a_bot(post: Post, table: Table, mail: Mail, progress: Progress) -> str:
    mail.text = bots.write(table, mail.seat)
    hearing = Hearing(post, table, Voice((mail.seat,), table.step.step))
    progress.clerk = hearing.clerk
    return hearing.hear(mail.text)


def console_ruling(table: Table, text: str) -> Petition:
    """As `pbem gm` stores it: the reason on the first line. Raises Refused."""
    reason, _, ruling = without_keys(text).partition("\n")
    heading, colon, rest = ruling.partition(":")
    ruling = rest if colon and heading.strip().lower() == "ruling" else ruling
    written = read_ruling(table, [Line(number, line) for number, line in enumerate(ruling.splitlines(), 1)])
    # There is no small talk on a command line.
    written.lines += written.chat
    return prepare(
        table, written, [seat for member in table.members if member.is_gm for seat in member.seats], reason
    )


def _from_the_console(post: Post, table: Table, mail: Mail, progress: Progress) -> str:
    if table.status.frozen:
        raise Deferred
    progress.clerk = Clerk(post, table)
    return f"step {progress.clerk.enter(console_ruling(table, mail.text)).step}"


def _from_the_beacon(post: Post, table: Table, mail: Mail, progress: Progress) -> str:
    if not table.status.frozen or mail.fingerprint not in (beacon_fingerprint(table), table.row.bound_orders):
        raise TurnedAway("its round is no longer awaited")
    progress.clerk = Clerk(post, table)
    return f"step {progress.clerk.thaw(mail.text).step}"


def beacon_fingerprint(table: Table) -> str:
    return f"beacon {table.row.id} {table.step.step}"
