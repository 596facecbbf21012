"""The orders of one known sender: read, judged, recorded and answered."""

from dataclasses import dataclass, replace
from typing import Any

from pbem.games.protocol import Event, Outcome, Reading, Submission
from pbem.games.reading.problems import Fault, Problem, Refused
from pbem.games.stepping import numbered, take_step
from pbem.judge.post import Post
from pbem.judge.steps import Draft, problem_data
from pbem.judge.table import Table
from pbem.judge.tickets import without_keys
from pbem.store.tables import Member


@dataclass(frozen=True, slots=True)
class Voice:
    """Who speaks, and in answer to what."""

    seats: tuple[str, ...]
    step: int  # of the mail that they reply to
    member: Member | None = None  # a bot is none
    message_id: str = ""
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

    def hear(self, text: str, set_apart: str = "") -> str:
        """Says what became of the mail. `set_apart` is what looked like a signature or a quote."""
        reading = self._read(text)
        self.chat = [line.text for line in reading.chat]
        if set_apart and (stray := self._stray_orders(text, set_apart, reading)):
            reading = replace(reading, problems=(*reading.problems, *stray))
        if not (reading.orders or reading.problems or reading.said):
            self.reply("no-orders")
            return "no orders"
        try:
            outcome, submission = self._judge(reading)
        except Refused as refusal:
            self.refuse(refusal, text)
            return f"refused: {', '.join(problem.code for problem in refusal.problems)}"
        return self._record(reading, submission, outcome)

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
        return game.read(without_keys(text), self.table.state, self.voice.seats or game.seats)

    def _stray_orders(self, text: str, set_apart: str, reading: Reading) -> list[Problem]:
        reason = "This looks like an order, but it stands in what I took for your signature or a quoted mail."
        fix = "If you meant it, move it up among your orders; if not, delete it."
        more = self._read(f"{text}\n{set_apart}").orders[len(reading.orders) :]
        lines = dict.fromkeys(order.line for order in more)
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

    def _record(self, reading: Reading, submission: Submission, outcome: Outcome[Any]) -> str:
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
