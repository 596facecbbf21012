"""A stored game, opened as it stood after one of its steps."""

import json
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

from sqlmodel import Session, col, select

from pbem.games import registry
from pbem.games.protocol import Decision, Game, Order
from pbem.games.reading.problems import Line
from pbem.store import journal
from pbem.store.tables import GameRow, Member, Secret


@lru_cache(maxsize=64)
def _rules(scenario: str, options: tuple[tuple[str, str], ...], seats: tuple[str, ...]) -> Game[Any]:
    return registry.create(json.loads(scenario), dict(options), seats)


def rules_of(row: GameRow) -> Game[Any]:
    return _rules(row.scenario, tuple(row.options.items()), tuple(row.seats))


def find_game(session: Session, name: str) -> GameRow | None:
    return session.exec(select(GameRow).where(GameRow.folded_name == name.strip().casefold())).first()


class Table:
    def __init__(self, session: Session, row: GameRow, step: int | None = None) -> None:
        self.session, self.row, self.game = session, row, rules_of(row)
        self.entry = journal.entry(session, row, row.step if step is None else step)
        self.step = journal.Step.model_validate(self.entry.body)

    @cached_property
    def state(self) -> Any:
        return self.game.load(self.step.state)

    @cached_property
    def members(self) -> Sequence[Member]:
        return self.session.exec(
            select(Member).where(Member.game_id == self.row.id).order_by(col(Member.id))
        ).all()

    @property
    def awaited(self) -> list[Decision]:
        return [decision for decision in self.game.decisions(self.state) if decision.awaited]

    def held_orders(self) -> tuple[Order, ...]:
        query = select(Secret).where(Secret.game_id == self.row.id, col(Secret.ref).in_(self.step.held))
        found = {
            s.ref: Order(s.seat, s.text, Line(s.line_number, s.line_text), s.ref)
            for s in self.session.exec(query)
        }
        return tuple(found[ref] for ref in self.step.held)

    def open_since(self, step: int) -> frozenset[str]:
        """The decisions that are open now and already were in the mail of that step."""
        return frozenset(
            name for name, opened in self.step.decisions.items() if opened <= step <= self.step.step
        )
