"""The outbox holds mail that is owed.

A row is written in the transaction that caused it, and stays until it has gone.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple, cast

import sqlalchemy
from sqlalchemy import ColumnElement, bindparam, case
from sqlalchemy.orm import QueryableAttribute, defer
from sqlmodel import Session, col, func, or_, select, update
from sqlmodel.sql.expression import SelectOfScalar

from pbem.store.tables import Letter, LetterStatus, Member

GIVEN_UP = (LetterStatus.FAILED, LetterStatus.BOUNCED, LetterStatus.SET_ASIDE)
OWED = (LetterStatus.QUEUED, LetterStatus.HELD)
UNDELIVERED = (LetterStatus.QUEUED, *GIVEN_UP)
FIRST_WAIT = timedelta(minutes=1)
LONGEST_WAIT = timedelta(hours=1)


class Waiting(NamedTuple):
    """What is needed of a queued letter to decide whether it may go."""

    id: int
    prompt: bool
    caused_by: str
    over_share: bool
    attempts: int


def letters(*conditions: ColumnElement[bool] | bool) -> SelectOfScalar[Letter]:
    """Returns a query for letters, oldest first. Their details may be large, and are loaded only if used."""
    details = cast(QueryableAttribute[Any], Letter.details)
    return select(Letter).options(defer(details)).where(*conditions).order_by(col(Letter.id))


def get(session: Session, number: int) -> Letter:
    return session.exec(letters(Letter.id == number)).one()


def newest(session: Session, *conditions: ColumnElement[bool] | bool) -> Letter | None:
    return session.exec(letters(*conditions).order_by(None).order_by(col(Letter.id).desc()).limit(1)).first()


def waiting(session: Session, now: datetime) -> list[Waiting]:
    """Returns the letters that are due: prompts first, and last those that fail or are over a share."""
    ready = or_(col(Letter.not_before).is_(None), col(Letter.not_before) <= now)
    failures = case((col(Letter.attempts) > 1, Letter.attempts), else_=0)
    query = (
        sqlalchemy.select(*(getattr(Letter, name) for name in Waiting._fields))
        .where(col(Letter.status) == LetterStatus.QUEUED, ready)
        .order_by(failures, col(Letter.prompt).desc(), col(Letter.over_share), col(Letter.id))
    )
    return [Waiting(*row) for row in session.connection().execute(query)]


def last_number(session: Session) -> int:
    return session.exec(select(func.max(Letter.id))).one() or 0


def count_since(
    session: Session, mailbox: str, template: str, since: datetime, caused_by: str | None = None
) -> int:
    """Counts the letters to an address: of every kind if no template is named, and so for the cause."""
    query = select(func.count()).select_from(Letter).where(Letter.mailbox == mailbox, Letter.created >= since)
    if template:
        query = query.where(Letter.template == template)
    if caused_by is not None:
        query = query.where(Letter.caused_by == caused_by)
    return session.exec(query).one()


def queued_for(session: Session, member: int) -> Sequence[Letter]:
    """Returns the letters that a member is owed, with any report that is held."""
    return session.exec(letters(Letter.member_id == member, col(Letter.status).in_(OWED))).all()


def none_went(session: Session, members: Sequence[int], step: int, since: datetime) -> bool:
    recent = (col(Letter.member_id).in_(members), Letter.step >= step, Letter.created >= since)
    return session.exec(select(Letter.id).where(*recent, Letter.status == LetterStatus.SENT)).first() is None


def drop(session: Session, whose: ColumnElement[bool]) -> None:
    owed = col(Letter.status).in_([*OWED, LetterStatus.WITHHELD])
    session.exec(update(Letter).where(whose, owed).values(status=LetterStatus.DROPPED))


def withhold(session: Session, mailbox: str) -> None:
    """Keeps back what its games still owe to an address."""
    owed = (col(Letter.status).in_(OWED), col(Letter.member_id).is_not(None))
    theirs = update(Letter).where(col(Letter.mailbox) == mailbox, *owed)
    session.exec(theirs.values(status=LetterStatus.WITHHELD))


def redirect(session: Session, member: Member) -> None:
    """Sends what is owed to a member's new address, with the press that the old one could not take."""
    press = (Letter.template == "press", Letter.status == LetterStatus.WITHHELD)
    for letter in session.exec(letters(Letter.member_id == member.id, *press)).all():
        retry(letter)
    for letter in queued_for(session, member.id):
        letter.recipient, letter.mailbox = member.address, member.mailbox
        letter.not_before = None


def retry(letter: Letter) -> None:
    letter.status = LetterStatus.QUEUED
    letter.attempts = letter.starts = 0
    letter.not_before = None


def held(session: Session, *conditions: ColumnElement[bool] | bool) -> Sequence[Letter]:
    return session.exec(letters(Letter.status == LetterStatus.HELD, *conditions)).all()


def release(reports: Iterable[Letter], now: datetime) -> None:
    """Queues held reports. They are dated anew, since their wait was no trouble with the mail."""
    for letter in reports:
        letter.created = now
        retry(letter)


def count(session: Session, status: LetterStatus) -> int:
    return session.exec(select(func.count()).select_from(Letter).where(Letter.status == status)).one()


def sent_since(session: Session, since: datetime) -> int:
    return session.exec(select(func.count()).select_from(Letter).where(col(Letter.sent) > since)).one()


def sent_by_cause(session: Session, since: datetime) -> dict[str, int]:
    query = select(Letter.caused_by, func.count()).where(col(Letter.sent) > since)
    return dict(session.exec(query.group_by(col(Letter.caused_by))).all())


def is_postponed_for(session: Session, mailbox: str) -> bool:
    """Says whether a letter to this address is already waiting alone after a failure."""
    postponed = (Letter.status == LetterStatus.QUEUED, col(Letter.not_before).is_not(None))
    query = select(Letter.id).where(Letter.mailbox == mailbox, Letter.attempts > 0, *postponed)
    return session.exec(query).first() is not None


_MARK_SENT = (
    update(Letter)
    .where(col(Letter.id) == bindparam("letter"))
    .values(status=LetterStatus.SENT, sent=bindparam("now"), error="", starts=0)
)


def mark_sent(session: Session, letter: int, now: datetime) -> None:
    session.connection().execute(_MARK_SENT, {"letter": letter, "now": now})


def postpone(letter: Letter, error: str, now: datetime) -> None:
    """Makes a letter wait: after its first failure until the next round, and then for doubling times."""
    wait = min(FIRST_WAIT * (2 ** min(letter.attempts, 10) - 1), LONGEST_WAIT)
    letter.not_before = now + wait
    note_failure(letter, error)


def note_failure(letter: Letter, error: str) -> None:
    letter.attempts += 1
    letter.error = error
