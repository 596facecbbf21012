"""The judge's desk: each stored mail is judged in one transaction, and a fault stops no other."""

import logging
import traceback
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlmodel import Session, and_, col, or_, select

from pbem.games.reading.problems import Fault, Problem, Refused
from pbem.judge import bots
from pbem.judge.hearing import Hearing, Voice
from pbem.judge.identity import TurnedAway, identify
from pbem.judge.post import Post
from pbem.judge.table import Table
from pbem.mail.incoming import read_mail
from pbem.settings import DeskSettings
from pbem.store import inbox
from pbem.store.database import Store, StoreTrouble
from pbem.store.tables import GameRow, Mail, MailStatus, Member

log = logging.getLogger(__name__)

BOT_MAILS_A_ROUND = 40
"""For each game, so that one played by bots alone leaves the judge time for the others."""


Compare = Callable[[Session, Member, int, str, bool], list[str]]
"""Finds what was typed into a quote of our letter. Only whoever renders letters can."""


def wall_clock() -> datetime:
    return datetime.now(UTC)


@dataclass
class _Progress:
    """How far a mail had got, in plain values that outlive its transaction."""

    mail_id: int = 0
    game_id: int | None = None
    member_id: int | None = None
    message_id: str = ""
    hearing: Hearing | None = None


class Desk:
    def __init__(
        self,
        store: Store,
        settings: DeskSettings,
        compare: Compare,
        clock: Callable[[], datetime] = wall_clock,
    ) -> None:
        self.store, self.settings, self.compare, self.clock = store, settings, compare, clock

    def deliver(self, raw: bytes) -> str:
        """Takes a mail as if it had been fetched, and says what became of it."""
        with self.store.writing() as session:
            number = inbox.receive(session, raw, self.clock()).id
        self.work()
        with self.store.reading() as session:
            mail = session.get_one(Mail, number)
            return mail.status if mail.status == MailStatus.SET_ASIDE else f"{mail.status}: {mail.note}"

    def work(self, stopping: Callable[[], bool] = lambda: False) -> None:
        """Judges all that waits, oldest first, and lets the bots move."""
        moves: Counter[int] = Counter()
        while not stopping() and (self._judge_next() or self._summon_bots(moves)):
            pass

    def retry_faults(self) -> None:
        """At start-up, when the code may have been mended: mail that a game cannot go on without."""
        with self.store.writing() as session:
            blocking = or_(
                Mail.bot != "", and_(GameRow.bound_orders != "", GameRow.bound_orders == Mail.fingerprint)
            )
            for mail in session.exec(
                select(Mail).join(GameRow).where(Mail.status == MailStatus.SET_ASIDE, blocking)
            ).all():
                mail.status = MailStatus.WAITING

    def _summon_bots(self, moves: Counter[int]) -> bool:
        with self.store.writing() as session:
            rows = session.exec(select(GameRow).where(col(GameRow.bot_awaited))).all()
            summoned = [
                row.id
                for row in rows
                if moves[row.id] < BOT_MAILS_A_ROUND and bots.summon(session, row, self.clock())
            ]
        moves.update(summoned)
        return bool(summoned)

    def _judge_next(self) -> bool:
        progress = _Progress()
        try:
            with self.store.writing() as session:
                if not (mail := inbox.next_waiting(session)):
                    return False
                progress.mail_id = mail.id
                post = Post(session, self.settings, self.clock())
                mail.status, mail.note = (
                    _judge_bot(post, mail, progress)
                    if mail.bot
                    else _judge_mail(post, mail, progress, self.compare)
                )
        except StoreTrouble:
            raise  # not the mail's fault: it waits, and will roll the same dice
        except Exception:
            if not progress.mail_id:
                raise
            self._set_aside(progress, traceback.format_exc())
        else:
            log.info("Mail %d %s: %s.", mail.id, mail.status, mail.note)
        return True

    def _set_aside(self, progress: _Progress, trace: str) -> None:
        draft = progress.hearing.draft if progress.hearing else None
        with self.store.writing() as session:
            post, mail = Post(session, self.settings, self.clock()), session.get_one(Mail, progress.mail_id)
            told_before = bool(mail.note)
            mail.status, mail.note, mail.game_id = MailStatus.SET_ASIDE, trace, progress.game_id
            row = session.get(GameRow, progress.game_id) if progress.game_id else None
            if row and draft and draft.dice.link:
                row.bound_orders = mail.fingerprint = draft.orders_hash
            held = bool(row and row.bound_orders)
            where = f" in the game {row.name}{', which is on hold' * held}" if row else ""
            post.to_host(f"Mail {mail.id} was set aside after a fault{where}.", trace)
            if row and not told_before:
                for member in session.exec(select(Member).where(Member.game_id == row.id)).all():
                    if (sender := member.id == progress.member_id) or member.is_gm:
                        answering = progress.message_id if sender else ""
                        post.to_member(member, "fault", row.step, answering, held=held, yours=sender)


def _judge_bot(post: Post, mail: Mail, progress: _Progress) -> tuple[MailStatus, str]:
    progress.game_id = mail.game_id
    table = Table(post.session, post.session.get_one(GameRow, mail.game_id))
    mail.text = bots.write(table, mail.bot)
    progress.hearing = Hearing(post, table, Voice((mail.bot,), table.step.step))
    return MailStatus.JUDGED, f"{table.row.name}, {progress.hearing.hear(mail.text)}"


def _judge_mail(post: Post, mail: Mail, progress: _Progress, compare: Compare) -> tuple[MailStatus, str]:
    incoming = read_mail(mail.raw or b"")
    mail.headers, mail.text = incoming.headers, incoming.text
    try:
        member, ticket = identify(post, mail, incoming)
    except TurnedAway as turned_away:
        return MailStatus.IGNORED, str(turned_away)
    mail.game_id = progress.game_id = member.game_id
    progress.member_id, progress.message_id = member.id, incoming.message_id
    table = Table(post.session, post.session.get_one(GameRow, member.game_id))
    inside = (
        compare(post.session, member, ticket.step, incoming.quote, post.settings.plus_addressing)
        if incoming.quote
        else []
    )
    voice = Voice(
        tuple(member.seats),
        ticket.step,
        member,
        incoming.message_id,
        incoming.subject,
        incoming.in_reply_to,
        incoming.unread,
        tuple(inside[:50]),
    )
    progress.hearing = hearing = Hearing(post, table, voice)
    if incoming.refusal:
        problem = Problem("past-limit", incoming.refusal, "Send your orders alone.", fault=Fault.UNREADABLE)
        hearing.refuse(Refused([problem]), "")
        return MailStatus.JUDGED, f"{table.row.name}, refused: {problem.code}"
    return MailStatus.JUDGED, f"{table.row.name}, {hearing.hear(incoming.text, incoming.signature)}"
