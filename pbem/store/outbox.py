"""Mail that is owed. A row is written in the transaction that caused it, and stays until it has gone."""

from datetime import datetime, timedelta

from sqlmodel import Session, col, func, select

from pbem.store.tables import Letter, LetterStatus

FIRST_WAIT = timedelta(minutes=1)
LONGEST_WAIT = timedelta(hours=1)


def due(session: Session, now: datetime) -> list[Letter]:
    queued = session.exec(select(Letter).where(Letter.status == LetterStatus.QUEUED).order_by(col(Letter.id)))
    return [letter for letter in queued if letter.not_before is None or letter.not_before <= now]


def count_since(session: Session, recipient: str, template: str, since: datetime) -> int:
    recent = (Letter.recipient == recipient, Letter.created >= since, Letter.template == template)
    return session.exec(select(func.count()).select_from(Letter).where(*recent)).one()


def count(session: Session, status: LetterStatus) -> int:
    return session.exec(select(func.count()).select_from(Letter).where(Letter.status == status)).one()


def mark_sent(letter: Letter, now: datetime) -> None:
    letter.status, letter.sent, letter.error = LetterStatus.SENT, now, ""


def give_up(letter: Letter, error: str) -> None:
    letter.status, letter.error = LetterStatus.FAILED, error


def postpone(letter: Letter, error: str, now: datetime) -> None:
    """The first failure is tried again on the next round; after that the waits double."""
    wait = min(FIRST_WAIT * (2 ** min(letter.attempts, 10) - 1), LONGEST_WAIT)
    letter.attempts, letter.not_before, letter.error = letter.attempts + 1, now + wait, error
