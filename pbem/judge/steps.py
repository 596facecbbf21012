"""Turning what a game did into a journal entry."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlmodel import Session

from pbem.dice import chain
from pbem.dice.chain import ChainDice
from pbem.games.protocol import Data, Event, Game, Order, Outcome
from pbem.games.reading.problems import Problem
from pbem.judge import seals
from pbem.store import journal
from pbem.store.journal import DiceLog, LoggedRoll, Step, Throw
from pbem.store.tables import GameRow, Secret


def new_chain(row: GameRow, number: int, rolls_made: int = 0) -> DiceLog:
    return DiceLog(chain=number, commitment=chain.link(row.seed, number, 0), rolls_made=rolls_made)


def problem_data(problem: Problem) -> Data:
    return {
        "fault": problem.fault.value,
        "line": problem.line.number if problem.line else 0,
        "typed": problem.line.text if problem.line else "",
        "reason": problem.reason,
        "rule": problem.rule,
        "fix": problem.fix,
    }


class Draft:
    """The next step: its orders are sealed and its dice are fixed, but nothing is written yet."""

    def __init__(self, row: GameRow, game: Game[Any], before: DiceLog, orders: Sequence[Order] = ()) -> None:
        self.row, self.game, self.before, self.orders = row, game, before, orders
        self.sealed = [seals.seal(seals.reveal(row.seed, order)) for order in orders]
        self.orders_hash = seals.orders_hash(self.sealed)
        self.dice = ChainDice(
            row.seed, before.chain, before.links_shown + 1, row.name, self.orders_hash, before.rolls_made + 1
        )

    def record(
        self, session: Session, outcome: Outcome[Any], now: datetime, opened: dict[str, int], **fields: Any
    ) -> Step:
        """`opened` is the decisions that were open before, and `fields` is the rest of the entry."""
        decisions = self.game.decisions(outcome.state)
        events = [*outcome.events, *self._hand_backs(outcome)]
        step = Step(
            game=self.row.name,
            time=now.isoformat(timespec="seconds"),
            rules_version=self.game.version,
            sealed=self.sealed,
            revealed=[seals.reveal(self.row.seed, order) for order in outcome.used],
            held=[order.ref for order in outcome.held],
            throw=self._throw(),
            dice=self._dice_after(),
            events=[{"kind": event.kind, "data": event.data} for event in events if event.audience is None],
            state=self.game.dump(outcome.state),
            decisions={decision.id: opened.get(decision.id, fields["step"]) for decision in decisions},
            **fields,
        )
        private = [
            {"kind": e.kind, "data": e.data, "audience": e.audience} for e in events if e.audience is not None
        ]
        journal.append(session, self.row, step, private)
        for order in outcome.held:
            if order in self.orders:
                session.add(
                    Secret(
                        game_id=self.row.id,
                        ref=order.ref,
                        seat=order.seat,
                        text=order.text,
                        line_number=order.line.number,
                        line_text=order.line.text,
                    )
                )
        self.row.bound_orders = ""
        self.row.bot_awaited = any(d.awaited and set(d.seats) & set(self.row.bots) for d in decisions)
        return step

    def _hand_backs(self, outcome: Outcome[Any]) -> list[Event]:
        return [
            Event(
                "handed-back",
                {"orders": self.game.write(back.orders), "problems": list(map(problem_data, back.problems))},
                (back.seat,),
            )
            for back in outcome.handed_back
        ]

    def _throw(self) -> Throw | None:
        rolls = [
            LoggedRoll(
                number=roll.number, purpose=roll.purpose.data(), sides=roll.sides, faces=list(roll.faces)
            )
            for roll in self.dice.rolls
        ]
        if not rolls:
            return None
        number = self.before.links_shown + 1
        return Throw(
            chain=self.before.chain,
            link_number=number,
            link=self.dice.link,
            orders_hash=self.orders_hash,
            rolls=rolls,
        )

    def _dice_after(self) -> DiceLog:
        if not self.dice.rolls:
            return self.before
        shown, made = self.before.links_shown + 1, self.dice.rolls[-1].number
        if shown == chain.LINKS:
            # Committed in the report that shows the last link, so before any orders that it rolls for.
            return new_chain(self.row, self.before.chain + 1, made)
        return self.before.model_copy(update={"links_shown": shown, "rolls_made": made})
