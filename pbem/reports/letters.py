"""An outbox row as a mail: one recipient, and only what that recipient may see."""

from email.message import EmailMessage
from typing import Any

from sqlmodel import Session, col, select

from pbem.judge.table import Table
from pbem.judge.tickets import Ticket
from pbem.mail.addresses import tagged
from pbem.mail.inline import typed_inside
from pbem.mail.outgoing import compose
from pbem.reports.render import Rendered, render
from pbem.store.tables import GameRow, Letter, Member


def write_letter(session: Session, letter: Letter, sender: str, plus_addressing: bool) -> EmailMessage:
    subject, text, html = _render(session, letter, plus_addressing)
    reply_to = None
    if letter.member_id:
        member = session.get_one(Member, letter.member_id)
        ticket, game = Ticket(letter.step, member.key), session.get_one(GameRow, member.game_id).name
        reply_to = tagged(sender, str(ticket)) if plus_addressing else None
        subject = f"[{game}] {subject}" if plus_addressing else f"[{game}] {subject} [{ticket}]"
    return compose(
        sender=sender,
        to=letter.recipient,
        subject=subject,
        text=text,
        html=html,
        message_id=letter.message_id,
        date=letter.created,
        reply_to=reply_to,
        in_reply_to=letter.in_reply_to or None,
    )


def typed_into_quote(
    session: Session, member: Member, step: int, quote: str, plus_addressing: bool
) -> list[str]:
    """What a player wrote inside an unmarked quote of one of that step's letters."""
    query = select(Letter).where(
        Letter.recipient == member.address, Letter.member_id == member.id, Letter.step == step
    )
    letters = session.exec(query.order_by(col(Letter.id).desc()).limit(10))
    sent = (_render(session, letter, plus_addressing) for letter in letters)
    return min((typed_inside(quote, text, html) for _, text, html in sent), key=len, default=[])


def _render(session: Session, letter: Letter, plus_addressing: bool) -> Rendered:
    context = dict(letter.details)
    # Word of a fault must go out even if the fault keeps the game from opening.
    if letter.member_id and letter.template != "fault":
        member = session.get_one(Member, letter.member_id)
        table = Table(session, session.get_one(GameRow, member.game_id), letter.step)
        context |= seen_by(table, member.seats) | {
            "is_gm": member.is_gm,
            "key_in_subject": not plus_addressing,
        }
        if "orders" in context.get("queries", ()):
            context["secret_orders"] = table.game.write(
                [o for o in table.held_orders() if o.seat in member.seats]
            )
        if letter.template == "opening" or "help" in context.get("queries", ()):
            context["sample"] = table.game.sample(table.state, member.seats[0]) if member.seats else ""
    return render(f"notices/{letter.template}", context)


def seen_by(table: Table, seats: list[str]) -> dict[str, Any]:
    """What the templates know of a game."""
    step, awaited = table.step, table.awaited
    return {
        "game": table.row.name,
        "kind": table.game.kind,
        "seats": seats,
        "bots": table.row.bots,
        "step": step,
        "head": table.entry.hash,
        "rolls": {roll.number: roll for roll in step.throw.rolls} if step.throw else {},
        "events": step.events,
        "private": [event for event in table.entry.private if set(event["audience"]) & set(seats)],
        "awaited": awaited,
        "mine": [decision for decision in awaited if set(decision.seats) & set(seats)],
        "view": table.game.view(table.state, seats),
    }
