"""The orders of one known sender: read, judged, recorded and answered."""

import re
from dataclasses import dataclass, replace
from typing import Any

from sqlmodel import select

from pbem.games.protocol import Event, Outcome, Reading, Submission
from pbem.games.reading.problems import Fault, Line, Problem, Refused
from pbem.games.stepping import numbered, take_step
from pbem.judge import dry_runs
from pbem.judge.post import Post
from pbem.judge.requests import find_requests
from pbem.judge.steps import Draft, problem_data
from pbem.judge.table import Table
from pbem.judge.tickets import without_keys
from pbem.store.tables import GameRow, Member


@dataclass(frozen=True, slots=True)
class Voice:
    """Who speaks, and in answer to what."""

    seats: tuple[str, ...]
    step: int  # of the mail that they reply to
    member: Member | None = None  # a bot is none
    message_id: str = ""
    subject: str = ""
    answers: str = ""  # the Message-ID that it replies to
    attachments: tuple[str, ...] = ()  # the names of those that could not be read
    in_quote: tuple[str, ...] = ()  # lines typed among our own words, where they cannot be told from ours


_HELD = Problem(
    "held",
    "This game is on hold: the judge failed while it was rolling for an earlier mail, and only that mail's "
    "orders can be tried again.",
    "The host has been told. Send this again after the next report.",
    fault=Fault.LATE,
)
_NO_SEAT = Problem(
    "no-seat", "You hold no seat in this game.", "You can write to everyone with Say: and your words."
)


class Hearing:
    def __init__(self, post: Post, table: Table, voice: Voice) -> None:
        self.post, self.table, self.voice = post, table, voice
        self.draft: Draft | None = None
        self.chat: list[str] = []
        self._handed_back = ""  # the orders that a Confirm stands for

    def hear(self, text: str, set_apart: str = "") -> str:
        """Says what became of the mail. `set_apart` is what looked like a signature or a quote."""
        text = without_keys(text)
        reading = self._read(text)
        requests = find_requests(text, reading)
        if requests.text != "\n".join(text.splitlines()):
            text, reading = requests.text, self._read(requests.text)
        self.chat = [line.text for line in reading.chat]
        queried = [*self._stray_orders(text, set_apart), *self._other_game(reading)]
        if requests.check:
            return self._check(text, queried)
        reading = replace(reading, problems=(*reading.problems, *queried))
        note = "no orders"
        try:
            if requests.confirm:
                text, reading = self._confirm(requests.confirm, reading)
            if reading.orders or reading.problems or reading.said:
                note = self._record(reading, *self._judge(reading))
            elif not requests.queries:
                self.reply("no-orders")
        except Refused as refusal:
            self.refuse(refusal, self._handed_back or text)
            note = f"refused: {', '.join(problem.code for problem in refusal.problems)}"
        if requests.queries:
            self.reply("answer", queries=list(requests.queries))
        return ", ".join([note, *requests.queries])

    def _check(self, text: str, queried: list[Problem]) -> str:
        if member := self.voice.member:
            seats = self.voice.seats or self.table.game.seats
            self.reply(dry_runs.TEMPLATE, **dry_runs.check(self.table, member, seats, text, queried))
        return "a dry run"

    def _confirm(self, line: Line, others: Reading) -> tuple[str, Reading]:
        voice = self.voice
        if others.orders or others.problems or not voice.member:
            fix = "Send Confirm alone, or send all of your orders without it."
            raise Refused([Problem("confirm-alone", "Confirm cannot be mixed with orders.", fix, line=line)])
        details = dry_runs.checked(self.table, voice.member, voice.subject, voice.answers, line)
        self._handed_back = details["text"]
        reading = dry_runs.confirmed(self.table, details, line)
        return details["text"], replace(reading, said=(*reading.said, *others.said))

    def _other_game(self, reading: Reading) -> list[Problem]:
        """A title counts against a mail only if it names another of the sender's games."""
        member, named = self.voice.member, reading.game.casefold()
        if not member or not named:
            return []
        query = select(GameRow.name).join(Member).where(Member.mailbox == member.mailbox)
        titled = re.compile(rf"(.*\D)?{re.escape(named)}")
        fitting = [
            name
            for name in self.table.session.exec(query)
            if titled.fullmatch("".join(name.casefold().split()))
        ]
        if not fitting or self.table.row.name in fitting:
            return []
        reason = (
            f"Your title names the game {fitting[0]}, but you replied to a mail of {self.table.row.name}."
        )
        return [
            Problem(
                "check-failed", reason, "Reply to a mail of the game that you mean.", fault=Fault.AMBIGUOUS
            )
        ]

    def reply(self, template: str, **details: Any) -> None:
        voice = self.voice
        if voice.member:
            unread = {"chat": self.chat, "attachments": voice.attachments, "in_quote": voice.in_quote}
            self.post.to_member(
                voice.member, template, self.table.row.step, voice.message_id, unread=unread, **details
            )

    def refuse(self, refusal: Refused, text: str) -> None:
        if not self.voice.member:
            raise RuntimeError(f"a bot's orders were refused: {refusal}\n{text}")
        self.reply("refusal", problems=list(map(problem_data, refusal.problems)), text=text)

    def _read(self, text: str) -> Reading:
        game = self.table.game
        return game.read(text, self.table.state, self.voice.seats or game.seats)

    def _stray_orders(self, text: str, set_apart: str) -> list[Problem]:
        if not set_apart:
            return []
        reason = "This looks like an order, but it stands in what I took for your signature or a quoted mail."
        fix = "If you meant it, move it up among your orders; if not, delete it."
        more = self._read(f"{text}\n{without_keys(set_apart)}").orders
        lines = dict.fromkeys(order.line for order in more if order.line.number > len(text.splitlines()))
        return [Problem("stray-order", reason, fix, fault=Fault.AMBIGUOUS, line=line) for line in lines]

    def _judge(self, reading: Reading) -> tuple[Outcome[Any], Submission]:
        table = self.table
        if (reading.orders or reading.problems) and not self.voice.seats:
            raise Refused([_NO_SEAT])
        submission = Submission(
            numbered(reading, table.step.step + 1),
            table.held_orders(),
            table.open_since(self.voice.step),
            tuple(frozenset(member.seats) for member in table.members if len(member.seats) > 1),
        )
        self.draft = Draft(table.row, table.game, table.step.dice, submission.orders)
        if table.row.bound_orders not in ("", self.draft.orders_hash):
            raise Refused([_HELD])
        if not (reading.orders or reading.problems):
            return Outcome(table.state, held=submission.held), submission
        return take_step(table.game, table.state, reading, submission, self.draft.dice), submission

    def _record(self, reading: Reading, outcome: Outcome[Any], submission: Submission) -> str:
        assert self.draft
        table, voice = self.table, self.voice
        said = tuple(Event("said", {"seats": list(voice.seats), "text": words}) for words in reading.said)
        step = self.draft.record(
            table.session,
            replace(outcome, events=(*said, *outcome.events)),
            self.post.now,
            table.step.decisions,
            kind="orders",
            step=table.step.step + 1,
            previous=table.entry.hash,
            sender=list(voice.seats),
            people=[sorted(seats) for seats in submission.people],
            answers=sorted(submission.answers),
        )
        if not step.events and not step.throw:
            self.reply("receipt")
            return f"step {step.step}, with a receipt"
        for member in table.members:
            if voice.member and member.id == voice.member.id:
                self.reply("report")
            else:
                self.post.to_member(member, "report", step.step)
        return f"step {step.step}"
