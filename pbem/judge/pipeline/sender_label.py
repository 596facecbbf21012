"""A new mail is labelled with its sender's queue and the game in which it must keep its place."""

import logging

from sqlalchemy.exc import DatabaseError
from sqlmodel import Session

from pbem.judge.commands.context import Author
from pbem.judge.commands.segment import split_into_blocks
from pbem.judge.pipeline.identify import key_holders
from pbem.judge.stored_game import find_game, game_with_id
from pbem.mail.headers import Headers
from pbem.mail.incoming import read_mail
from pbem.mail.quotes import CUT_LINE
from pbem.store import inbox
from pbem.store.tables import Member, Offer
from pbem.text.addresses import mailbox

log = logging.getLogger(__name__)

# A turn or a longer mail is not read twice, and so keeps its place among its game's.
_MOST_BYTES, _MOST_TEXT = 250_000, 2_000


def label(session: Session, raw: bytes) -> tuple[str, int | None]:
    """Returns the sender that a mail's key proves, and the game that the mail could change."""
    sender, game = inbox.KEYLESS, None
    try:
        holder = _holder(session, raw)
        if isinstance(holder, Offer):
            row = find_game(session, holder.game)
            sender, game = holder.mailbox, row.id if row else None
        elif holder:
            sender, game = holder.mailbox, holder.game_id if holder.seats or holder.is_gm else None
            # Other players need not wait behind a run of questions.
            if game and inbox.has_waiting(session, sender) and _only_asks(session, holder, raw):
                game = None
    except DatabaseError:
        raise
    except Exception:  # it must be stored all the same; the worker will meet the fault, and tell the host
        log.debug("A mail could not be sorted.", exc_info=True)
    return sender, game


def _holder(session: Session, raw: bytes) -> Member | Offer | None:
    head = read_mail(Headers(raw.lstrip(b"\r\n")).block)
    for holder, _ in key_holders(session, head):
        if holder.mailbox == mailbox(head.sender) and (isinstance(holder, Offer) or holder.active):
            return holder
    return None


def _only_asks(session: Session, member: Member, raw: bytes) -> bool:
    """Says whether a mail is plainly a Check, or has nothing in it but questions."""
    above_quote = raw.partition(CUT_LINE.strip("= ").encode())[0].lower()
    is_a_turn = b"end turn" in above_quote and b"check" not in above_quote
    if is_a_turn or len(raw) > _MOST_BYTES:
        return False
    text = read_mail(raw).text.strip()
    if text.partition("\n")[0].strip().lower() == "check":
        return True
    if not text or len(text) > _MOST_TEXT or "end turn" in text.lower():
        return False
    stored = game_with_id(session, member.game_id)
    author = Author(tuple(member.seats), member=member)
    blocks = split_into_blocks(text, stored, author)
    if blocks.actions or blocks.answer or blocks.motion:
        return False
    reading = author.read(stored, blocks.game_text)
    if reading.orders or reading.said:
        return False
    questions = {line.number for line in reading.questions}
    lines = enumerate(blocks.game_text.splitlines(), 1)
    return all(number in questions or not line.strip() for number, line in lines)
