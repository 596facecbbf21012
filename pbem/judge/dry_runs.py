"""`Check` rolls nothing and changes nothing; `Confirm` submits exactly what was checked."""

import re
from typing import Any

from sqlmodel import col, select

from pbem.canonical import digest
from pbem.games.protocol import Order, Reading
from pbem.games.reading.problems import Fault, Line, Problem, Refused
from pbem.judge.steps import problem_data
from pbem.judge.table import Table
from pbem.store.tables import Letter, Member

TEMPLATE = "check"
_NUMBER = re.compile(r"\bcheck (\d{1,9})\b", re.IGNORECASE)


def _earlier(table: Table, member: Member) -> list[Letter]:
    mine = (Letter.recipient == member.address, Letter.member_id == member.id, Letter.template == TEMPLATE)
    return list(table.session.exec(select(Letter).where(*mine).order_by(col(Letter.id))))


def _position(table: Table) -> str:
    return digest([table.step.state, table.step.decisions])


def check(
    table: Table, member: Member, seats: tuple[str, ...], text: str, more: list[Problem]
) -> dict[str, Any]:
    """The details of the letter that answers it, which is also where a Confirm finds the orders."""
    held = [order for order in table.held_orders() if order.seat in member.seats]
    preview = table.game.preview(text, table.state, seats, held)
    reading = preview.reading
    return {
        "number": len(_earlier(table, member)) + 1,
        "position": _position(table),
        "orders": [[order.seat, order.text, order.line.number, order.line.text] for order in reading.orders],
        "said": list(reading.said),
        "written": table.game.write(reading.orders),
        "text": text.strip("\n"),
        "problems": [problem_data(problem) for problem in (*preview.problems, *more)],
        "foreseen": [{"kind": event.kind, "data": event.data} for event in preview.events],
        "supposed": preview.supposed,
    }


def checked(table: Table, member: Member, subject: str, answers: str, line: Line) -> dict[str, Any]:
    """The check that a Confirm replies to: by its Message-ID or, as some servers change that, its number."""
    earlier, numbers = _earlier(table, member), [int(number) for number in _NUMBER.findall(subject)]
    found = [letter for letter in earlier if letter.message_id == answers]
    found += [letter for letter in earlier if letter.details["number"] in numbers[-1:]]
    if not found:
        fix = "Send your orders with Check at the top, then reply to the answer with Confirm."
        raise Refused([Problem("no-check", "This is not a reply to the answer to a Check.", fix, line=line)])
    return found[0].details


def confirmed(table: Table, details: dict[str, Any], line: Line) -> Reading:
    """Raises Refused unless the orders had no problem and the position is as it was."""
    if details["position"] != _position(table):
        reason, fix = (
            "The position has changed since that Check.",
            "Look at it again, then check or send the orders.",
        )
        raise Refused([Problem("stale-check", reason, fix, fault=Fault.LATE, line=line)])
    if details["problems"] or not (details["orders"] or details["said"]):
        reason = "That Check found problems, or no orders, so there is nothing to confirm."
        raise Refused(
            [Problem("failed-check", reason, "Mend the orders, then check or send them.", line=line)]
        )
    orders = (Order(seat, text, Line(number, typed)) for seat, text, number, typed in details["orders"])
    return Reading(tuple(orders), said=tuple(details["said"]))
