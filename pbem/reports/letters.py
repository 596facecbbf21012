"""An outbox row as a mail: one recipient, and only what that recipient may see."""

import gzip
from email.message import EmailMessage
from typing import Any

from sqlmodel import Session, col, select

from pbem.audit.export import export_lines
from pbem.audit.replay import NoSuchRoll, replays
from pbem.judge.changes import changes
from pbem.judge.motions import must_answer
from pbem.judge.table import Table
from pbem.judge.tickets import Ticket
from pbem.mail.addresses import tagged
from pbem.mail.inline import typed_inside
from pbem.mail.outgoing import compose
from pbem.reports.render import Rendered, render, render_for_terminal
from pbem.resources import shipped
from pbem.store.tables import GameRow, Letter, Member

LARGEST_PLAIN_EXPORT = 8_000_000  # bytes; mail servers refuse much more
CHECKER = "check-dice.html"


def write_letter(session: Session, letter: Letter, sender: str, plus_addressing: bool) -> EmailMessage:
    subject, text, html = _render(session, letter, plus_addressing)
    reply_to, files = None, {}
    if letter.member_id:
        member = session.get_one(Member, letter.member_id)
        ticket, game = Ticket(letter.step, member.key), session.get_one(GameRow, member.game_id).name
        files = _files(session, letter, member)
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
        files=files,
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
        queries = context.get("queries", ())
        if "orders" in queries:
            context["secret_orders"] = table.game.write(
                [o for o in table.held_orders() if o.seat in member.seats]
            )
        if letter.template == "opening" or "help" in queries:
            context["sample"] = table.game.sample(table.state, member.seats[0]) if member.seats else ""
        if letter.template == "report":
            context |= _about_the_ruling(table) if table.step.kind == "ruling" else {}
            context["replays"] = _disputed(table)
        context["replayed"] = [_replayed(table, wanted) for wanted in context.get("replays", ())]
    return render(f"notices/{letter.template}", context)


def _about_the_ruling(table: Table) -> dict[str, Any]:
    before = Table(table.session, table.row, table.step.step - 1)
    return {
        "before": before.game.view(before.state, []),
        "changes": changes(before.summary(), table.summary()),
    }


def _disputed(table: Table) -> list[str]:
    return [str(notice["data"]["roll"]) for notice in table.step.notices if notice["kind"] == "disputed"]


def _replayed(table: Table, wanted: str) -> dict[str, Any]:
    try:
        return {"steps": replays(table, wanted), "missing": ""}
    except NoSuchRoll as missing:
        return {"steps": [], "missing": str(missing)}


def _files(session: Session, letter: Letter, member: Member) -> dict[str, bytes]:
    row, files = session.get_one(GameRow, member.game_id), {}
    if "export" in letter.details.get("queries", ()):
        record = "".join(export_lines(Table(session, row, letter.step))).encode()
        large = len(record) > LARGEST_PLAIN_EXPORT
        files[f"{row.name}-step-{letter.step}.jsonl{'.gz' * large}"] = (
            gzip.compress(record, mtime=0) if large else record
        )
        files[CHECKER] = (shipped("templates") / CHECKER).read_bytes()
    if letter.template == "report":
        table = Table(session, row, letter.step)
        for number in _disputed(table):
            context = seen_by(table, []) | {"replayed": [_replayed(table, number)]}
            files[f"replay-{number}.txt"] = render_for_terminal("replay", context).encode()
    return files


def seen_by(table: Table, seats: list[str]) -> dict[str, Any]:
    """What the templates know of a game."""
    step, awaited = table.step, table.awaited
    return {
        "game": table.row.name,
        "kind": table.game.kind,
        "seats": seats,
        "bots": table.row.bots,
        "step": step,
        "status": table.status,
        "winner": table.summary()["winner"],
        "head": table.entry.hash,
        "rolls": {roll.number: roll for roll in step.rolls},
        "events": step.events,
        "private": [event for event in table.entry.private if set(event["audience"]) & set(seats)],
        "awaited": awaited,
        "mine": [decision for decision in awaited if set(decision.seats) & set(seats)],
        "must_answer": must_answer(table, seats),
        "view": table.game.view(table.state, seats),
    }
