"""A game's public events are summed up turn by turn, for History."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.views.recap import tales
from pbem.games.protocol import Data, Event
from pbem.text.words import counted


@dataclass
class _Turn:
    taken: list[str] = field(default_factory=list)
    won: list[str] = field(default_factory=list)  # battles that took no ground
    failed: list[str] = field(default_factory=list)
    placed: Counter[str] = field(default_factory=Counter)
    lost: Counter[str] = field(default_factory=Counter)  # how many units, by owner
    news: list[str] = field(default_factory=list)

    def note(self, book: Rulebook, event: Event) -> None:
        it = event.data
        self.news += [tale.text for tale in tales(book, event) if tale.brief]
        self.news += _news(book, event)
        match event.kind:
            case "captured" if it["how"] != "returned":
                self.taken.append(it["space"])
            case "result":
                (self.won if it["result"] == "cleared" else self.failed).append(it["space"])
            case "lost" | "forfeited":
                self.lost.update({owner: sum(kinds.values()) for owner, kinds in it["units"].items()})
            case "placed":
                self.placed += sum(map(Counter, it["units"].values()), Counter())
            case "undone":
                self.placed -= sum(map(Counter, it.get("units", {}).values()), Counter())

    def told(self, book: Rulebook, power: str, number: int, ended: bool) -> Data:
        return {
            "round": number,
            "power": power,
            "ended": ended,
            "taken": self.taken,
            "won": [space for space in self.won if space not in self.taken],
            "failed": self.failed,
            "placed": book.describe(self.placed),
            "lost": dict(self.lost),
            "news": self.news,
        }


def history(position: Position, events: Iterable[Event]) -> Iterator[Data]:
    """Yields what each turn did, from the events that led to the position."""
    book, turn = position.book, _Turn()
    for event in events:
        turn.note(book, event)
        if event.kind == "turn-ended":
            yield turn.told(book, event.data["power"], event.data["round"], ended=True)
            turn = _Turn()
    if turn != _Turn():
        yield turn.told(book, position.power, position.state.round, ended=bool(position.state.winner))


def _news(book: Rulebook, event: Event) -> Iterator[str]:
    it = event.data
    if event.kind in ("technology", "chosen-research") and it["new"]:
        yield f"{it['power']} develops {book.title(it['name'])}."
    elif event.kind == "cash" and it["reason"] in ("raid", "rocket"):
        yield f"A {it['reason']} costs {it['power']} {counted(-it['change'], 'IPC')}."
    elif event.kind == "damage" and it.get("added"):
        yield f"The complex in {it['space']} takes {it['added']} damage."
    elif event.kind == "cash" and it["reason"] == "capital lost":
        yield f"{it['power']} loses {counted(-it['change'], 'IPC')} with its capital."
    elif event.kind == "captured" and it["how"] == "returned":
        yield f"{it['space']} goes back to {it['owner']}."
