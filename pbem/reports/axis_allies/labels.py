"""What has to be shown for one space, and the shapes that it can be arranged in."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from pbem.reports.axis_allies import counters
from pbem.reports.axis_allies.board import Board, Scene
from pbem.reports.axis_allies.icons import UNITS
from pbem.reports.axis_allies.palette import Livery
from pbem.reports.axis_allies.sprites import Sprite, above, beside

# Power, kind and count.
Units = tuple[str, str, int]


@dataclass(frozen=True)
class Stack:
    power: str
    livery: Livery
    flagged: bool
    counts: tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Piece:
    """A sprite, and what a reader learns from it."""

    sprite: Sprite
    named: bool = False
    units: tuple[Units, ...] = ()


@dataclass(frozen=True)
class Label:
    space: str
    # None at sea.
    value: int | None
    owner: Livery | None
    capital: bool
    stacks: tuple[Stack, ...]
    battles: tuple[str, ...]
    marks: tuple[str, ...]

    @property
    def bare(self) -> bool:
        return not (self.stacks or self.battles or self.marks)

    def pointing(self, words: str) -> "Label":
        """With a pointer in place of its units."""
        return replace(self, stacks=(), marks=(words,))


def label(space: str, board: Board, scene: Scene) -> Label:
    owner = scene.owners.get(space)
    present = scene.units.get(space, {})
    order = {kind: n for n, kind in enumerate(UNITS)}
    stacks = [
        Stack(
            power,
            board.liveries[power],
            power != owner,
            tuple(sorted(present[power].items(), key=lambda item: (order.get(item[0], len(order)), item[0]))),
        )
        for power in sorted(board.liveries, key=lambda power: power != owner)
        if power in present
    ]
    return Label(
        space,
        board.values.get(space),
        board.liveries[owner] if owner else None,
        space in board.capitals,
        tuple(stacks),
        tuple(scene.battles.get(space, ())),
        tuple(scene.marks.get(space, ())),
    )


@lru_cache(maxsize=2048)
def _headings(space: str, value: int | None, owner: Livery | None, capital: bool, size: float) -> list[Piece]:
    text = space.upper() if capital else space
    words = len(text.replace("-", " ").split())
    scale = size * (0.93 if value is None else 1)
    names = [counters.name(text, lines, scale, value is None) for lines in range(1, min(words, 3) + 1)]
    if value or owner:
        badge = counters.badge(owner, value or 0, capital, size)
        names = [beside([badge, name], round(3 * size)) for name in names[:2]] + [
            above([badge, name], 1) for name in names
        ]
    return [Piece(name, named=True) for name in names]


def headings(label: Label, size: float) -> list[Piece]:
    """The name and value in each shape that they can take, the widest first."""
    return _headings(label.space, label.value, label.owner, label.capital, size)


@lru_cache(maxsize=4096)
def _rows(stack: Stack, columns: int, size: float) -> list[Piece]:
    rows = []
    lines = -(-len(stack.counts) // columns)
    columns = -(-len(stack.counts) // lines)
    for start in range(0, len(stack.counts), columns):
        counts = stack.counts[start : start + columns]
        sprites = [counters.flag(stack.livery, size)] if stack.flagged else []
        sprites += [counters.counter(stack.livery, kind, count, size) for kind, count in counts]
        rows.append(
            Piece(beside(sprites, 1), units=tuple((stack.power, kind, count) for kind, count in counts))
        )
    return rows


def body(label: Label, columns: int, size: float) -> list[Piece]:
    """Rows of at most that many counters, then the tags."""
    tags = [counters.battle(result, size) for result in label.battles]
    tags += [counters.tag(mark, size) for mark in label.marks]
    return [row for stack in label.stacks for row in _rows(stack, columns, size)] + [
        Piece(tag) for tag in tags
    ]


def widths(label: Label) -> list[int]:
    """The numbers of counters to a row that are worth trying, the best first."""
    most = max((len(stack.counts) for stack in label.stacks), default=1)
    return sorted({min(most, n) for n in (3, 2, 4, 6, 1)}, key=lambda n: (abs(n - 3.1), n))


def blocks(label: Label, size: float) -> Iterator[list[Piece]]:
    """Each way to set the whole label as a column of pieces."""
    for columns in widths(label):
        rows = body(label, columns, size)
        for heading in headings(label, size):
            yield [heading, *rows]


def extent(block: list[Piece]) -> tuple[int, int]:
    return max(piece.sprite.width for piece in block), sum(piece.sprite.height + 1 for piece in block) - 1


def joined(block: list[Piece]) -> Piece:
    if len(block) == 1:
        return block[0]
    units = tuple(units for piece in block for units in piece.units)
    return Piece(above([piece.sprite for piece in block], 1), any(piece.named for piece in block), units)
