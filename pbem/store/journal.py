"""A game's journal: append-only, hash-chained, and holding each step's resulting state.

A game opens from its latest entry, never by judging its history again.
"""

from collections.abc import Iterator

from sqlmodel import Session

from pbem.canonical import digest
from pbem.record import Data, Step
from pbem.store.tables import Entry, GameRow


def append(session: Session, game: GameRow, step: Step, private: list[Data]) -> None:
    body = step.model_dump(mode="json")
    session.add(Entry(game_id=game.id, step=step.step, hash=digest(body), body=body, private=private))
    game.step = step.step


def entry(session: Session, game: GameRow, step: int) -> Entry:
    return session.get_one(Entry, (game.id, step))


def entries(session: Session, game: GameRow, last: int) -> Iterator[Entry]:
    return (entry(session, game, step) for step in range(last + 1))
