"""What an address has asked for, in all of its games."""

from sqlmodel import Session

from pbem.store.tables import Correspondent


def wants_text_only(session: Session, mailbox: str) -> bool:
    found = session.get(Correspondent, mailbox)
    return found is not None and found.text_only


def set_text_only(session: Session, mailbox: str, text_only: bool) -> None:
    found = session.get(Correspondent, mailbox) or Correspondent(mailbox=mailbox)
    found.text_only = text_only
    session.add(found)
