"""The game that a mail is for is opened, with the context in which the mail is judged."""

from dataclasses import dataclass

from pbem.judge import bots
from pbem.judge.clock.due import stand_in
from pbem.judge.commands import handover
from pbem.judge.commands.context import Author, Ignored, MailContext
from pbem.judge.notify.reply_token import tokens_in, without_keys
from pbem.judge.pipeline import autoresponders
from pbem.judge.pipeline.identify import Identity
from pbem.judge.steps.commit import StepWriter
from pbem.judge.stored_game import StoredGame
from pbem.judge.transaction import Transaction
from pbem.mail.headers import Headers
from pbem.mail.incoming import Incoming
from pbem.mail.quotes import without_marks
from pbem.store import correspondents
from pbem.store.tables import GameRow, Mail, Member, Source
from pbem.text.addresses import mailbox, tag_of

_DELIVERY_HEADERS = ("delivered-to", "x-original-to", "envelope-to")


@dataclass
class Progress:
    """How far a mail had got, for when it raises."""

    mail_id: int = 0
    game_id: int | None = None
    member_id: int | None = None
    message_id: str = ""
    context: MailContext | None = None


def open_game(tx: Transaction, mail: Mail, progress: Progress) -> StoredGame:
    progress.game_id = mail.game_id
    stored = StoredGame(tx.session, tx.session.get_one(GameRow, mail.game_id))
    StepWriter(tx, stored).note_new_rules()
    return stored.as_at(stored.row.step)


def open_context(tx: Transaction, mail: Mail, identity: Identity, progress: Progress) -> MailContext:
    """Returns the context of a member's mail, or of one that a bot or the clock writes. Raises Ignored."""
    if identity.incoming:
        stored, author, text = _open_for_member(tx, mail, identity, identity.incoming, progress)
    else:
        stored = open_game(tx, mail, progress)
        author, text = _write_for_seat(tx, mail, stored)
    progress.context = MailContext(tx, author, stored, without_marks(without_keys(text)))
    return progress.context


def _open_for_member(
    tx: Transaction, mail: Mail, identity: Identity, incoming: Incoming, progress: Progress
) -> tuple[StoredGame, Author, str]:
    offer = identity.offer
    member = handover.confirmed_by(tx, offer, incoming) if offer else identity.member
    assert member
    mail.game_id, progress.member_id, progress.message_id = member.game_id, member.id, incoming.message_id
    stored = open_game(tx, mail, progress)
    _heard_from(tx, member, incoming)
    seats = tuple(member.seats)
    if offer:  # a Yes stands for the requests that it confirms
        author = Author(seats, stored.row.step, member, message_id=incoming.message_id, confirmed=True)
        return stored, author, "\n\n".join(offer.terms["lines"])
    author = Author(
        seats,
        identity.step,
        member,
        message_id=incoming.message_id,
        subject=incoming.subject,
        answers=incoming.in_reply_to,
        attachments=incoming.unread,
        quotes=bool(incoming.quote),
        mail_id=mail.id,
        echoes=autoresponders.is_instant_echo(tx, mail, member),
        doubt=_why_not_for_the_judge(tx, incoming),
    )
    return stored, author, "" if incoming.refusal else incoming.text


def _why_not_for_the_judge(tx: Transaction, incoming: Incoming) -> str:
    """Returns why a mail's orders may be only a plan that is shown to somebody, or "" for a plain reply."""
    if incoming.forwarded:
        return "This mail was forwarded, so it may not be meant as orders."
    named = {mailbox(address) for address in incoming.to}
    if mailbox(tx.settings.address or "") in named:
        return ""
    if incoming.recipients and not _is_to_an_alias(tx, incoming):
        whom = "somebody else" if named - {mailbox(incoming.sender)} else "yourself" if named else "nobody"
        return f"This mail was addressed to {whom}, and I got only a copy, so it may not be meant as orders."
    return ""


def _is_to_an_alias(tx: Transaction, incoming: Incoming) -> bool:
    """Says whether some address in To is another name for the judge's own."""
    judge = mailbox(tx.settings.address or "")
    if any(tokens_in(*map(tag_of, incoming.to))):
        return True
    if judge in map(mailbox, incoming.recipients):
        return False
    # The judge is not named, so each is either its alias or the open recipient of a blind copy.
    headers = Headers(incoming.headers)
    delivered = {mailbox(address) for name in _DELIVERY_HEADERS for address in headers.all(name)}
    likely = [
        to
        for to in map(mailbox, incoming.to)
        if not judge or to in delivered or to.partition("@")[0] == judge.partition("@")[0]
    ]
    return any(not correspondents.is_known(tx.session, to) for to in likely)


def _write_for_seat(tx: Transaction, mail: Mail, stored: StoredGame) -> tuple[Author, str]:
    if mail.source == Source.BOT:
        mail.text = bots.write(stored, mail.seat)
        return Author((mail.seat,), stored.step.step), mail.text
    policy, orders = stand_in(tx, stored, mail)
    if not orders:
        raise Ignored("its deadline has been met or moved")
    return Author((mail.seat,), stored.step.step, stands_in=policy), orders


def _heard_from(tx: Transaction, member: Member, incoming: Incoming) -> None:
    member.heard = tx.now
    # Many servers date all mail in UTC, which says nothing of where its writer is.
    if incoming.offset and incoming.offset != tx.correspondent(member.mailbox).offset:
        tx.remember(member.mailbox).offset = incoming.offset
