"""Who a mail is from, and for which game. Address and key must both match."""

import re

from sqlmodel import select

from pbem.canonical import digest
from pbem.judge.post import Post
from pbem.judge.tickets import Ticket, tickets_in
from pbem.mail.addresses import mailbox
from pbem.mail.incoming import Incoming
from pbem.store import inbox
from pbem.store.tables import GameRow, Mail, MailStatus, Member

_DATE = re.compile(rb"^date:.*", re.IGNORECASE | re.MULTILINE)


class TurnedAway(Exception):
    """The text says why, for the host."""


def identify(post: Post, mail: Mail, incoming: Incoming) -> tuple[Member, Ticket]:
    """Raises TurnedAway, having told whoever should know. A stranger is never answered."""
    session, sender = post.session, mailbox(incoming.sender)
    if incoming.automatic:
        raise TurnedAway(incoming.automatic)
    if not sender or sender == mailbox(post.settings.address or ""):
        raise TurnedAway("it is from no usable address")
    keyed = [
        (member, ticket)
        for ticket in list(tickets_in(*incoming.tags, incoming.subject))[:10]
        if (member := session.exec(select(Member).where(Member.key == ticket.key)).first())
    ]
    member, ticket = next(((m, t) for m, t in keyed if m.mailbox == sender), (None, None))
    mail.fingerprint = _fingerprint(incoming, member)
    if inbox.has_fingerprint(
        session, mail.fingerprint, MailStatus.JUDGED, MailStatus.IGNORED, MailStatus.DEFERRED
    ):
        mail.fingerprint = ""  # or a first copy that is still waiting would be taken for the repeat
        raise TurnedAway("it is a repeat")
    if member and ticket:
        return member, ticket
    if keyed:
        owner = keyed[0][0]
        post.to_member(
            owner, "key-misused", session.get_one(GameRow, owner.game_id).step, sender=incoming.sender
        )
        raise TurnedAway("its key belongs to another address")
    if known := session.exec(select(Member).where(Member.mailbox == sender)).first():
        post.to_address(known.address, "no-key", incoming.message_id)
    raise TurnedAway("it has no key")


def _fingerprint(incoming: Incoming, member: Member | None) -> str:
    """A mail without the key never counts as the first copy of one with it."""
    identity = incoming.message_id or f"{incoming.subject} {_DATE.findall(incoming.headers)}"
    return digest([member.id if member else mailbox(incoming.sender), identity, incoming.text])
