"""A letter's content as blocks of plain text, so that one wording serves both formats.

Content templates call these methods, and whatever they print besides is dropped. The two layouts then set
the blocks as text and as HTML, and escaping happens there alone.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

Caller = Callable[[], str]


@dataclass
class Block:
    kind: str
    text: str = ""
    items: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)  # the first is the head


def _flowed(text: str, caller: Caller | None) -> str:
    return " ".join((caller() if caller else text).split())


class Page:
    def __init__(self) -> None:
        self.title = ""
        self.blocks: list[Block] = []

    def _add(self, block: Block) -> str:
        self.blocks.append(block)
        return ""

    def subject(self, text: str = "", caller: Caller | None = None) -> str:
        self.title = _flowed(text, caller)
        return ""

    def heading(self, text: str) -> str:
        return self._add(Block("heading", text))

    def subheading(self, text: str) -> str:
        return self._add(Block("subheading", text))

    def lead(self, text: str = "", caller: Caller | None = None) -> str:
        """The one thing to read, if nothing else is."""
        return self._add(Block("lead", _flowed(text, caller)))

    def paragraph(self, text: str = "", caller: Caller | None = None) -> str:
        return self._add(Block("paragraph", _flowed(text, caller)))

    def small_print(self, text: str = "", caller: Caller | None = None) -> str:
        return self._add(Block("small", _flowed(text, caller)))

    def item(self, text: str = "", caller: Caller | None = None) -> str:
        """Items that follow each other make one list."""
        return self._extend("list", [_flowed(text, caller)])

    def verbatim(self, text: str) -> str:
        """Lines to copy, which are never wrapped. Those that follow each other make one block."""
        return self._extend("verbatim", text.splitlines())

    def table(self, head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
        return self._add(Block("table", rows=[list(head), *([str(cell) for cell in row] for row in rows)]))

    def _extend(self, kind: str, items: list[str]) -> str:
        if not self.blocks or self.blocks[-1].kind != kind:
            self._add(Block(kind))
        self.blocks[-1].items += items
        return ""
