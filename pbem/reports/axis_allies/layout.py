"""Gives every label a place, so that none overlaps another or hides a border.

A label goes in its own space if it can: as one block, else row by row, else a little smaller. Failing that it
goes on a card nearby, with a line to its space. If there is no room for a card either, its units are listed
under the map.
"""

from dataclasses import dataclass, replace

from pbem.reports.axis_allies import counters, labels
from pbem.reports.axis_allies.board import Board
from pbem.reports.axis_allies.drawing import Box, Drawing, Point
from pbem.reports.axis_allies.labels import Label, Piece
from pbem.reports.axis_allies.palette import PAPER
from pbem.reports.axis_allies.room import Room, Search
from pbem.reports.axis_allies.views import View

SMALLER = 0.86
REACH = 190
PIN = 4


@dataclass(frozen=True)
class Placed:
    space: str
    piece: Piece
    x: int
    y: int
    # Where a card's line ends, inside its space.
    pin: Point | None = None

    @property
    def box(self) -> tuple[int, int, int, int]:
        return self.x, self.y, self.x + self.piece.sprite.width, self.y + self.piece.sprite.height

    def nearest(self, point: Point) -> Point:
        left, top, right, bottom = self.box
        return min(max(point[0], left + 2), right - 2), min(max(point[1], top + 2), bottom - 2)


def card(block: list[Piece], size: float) -> Piece:
    piece = labels.joined(block)
    return replace(piece, sprite=counters.mounted(piece.sprite, PAPER, _margin(size), 4 * size))


def _margin(size: float) -> tuple[int, int]:
    return round(4 * size), round(3 * size)


class Layout:
    def __init__(self, drawing: Drawing, view: View, room: Room) -> None:
        self.drawing, self.view, self.room = drawing, view, room
        self.placed: list[Placed] = []
        self.listed: list[Label] = []

    def arrange(self, wanted: list[Label], board: Board) -> None:
        land = [label for label in wanted if label.value is not None]
        homeless = [label for label in land if not self._at_home(label)]
        # An island's card claims its place before the zone's own label takes the middle of the water.
        homeless = [label for label in homeless if not self._offshore(label, board)]
        homeless += [label for label in wanted if label.value is None and not self._at_home(label)]
        for label in homeless:
            if not self._shown(label.space):
                # The edge of a close-up cuts this space, so it is only named.
                if not label.bare:
                    self._at_home(label.pointing("\u2026"))
            elif not self._on_card(label, None, REACH):
                self.listed.append(label)
        for label in self.listed:
            short = label if label.bare else label.pointing("see below")
            if not self._at_home(short):
                self._on_card(short, None, 2 * REACH)

    def _lap(self, space: str) -> float:
        x = self.drawing.hearts[space][0]
        return 0 if self.view.whole else self.drawing.beside(x, self.view.middle) - x

    def _heart(self, space: str) -> Point:
        x, y = self.drawing.hearts[space]
        return self.view.point(x + self._lap(space), y)

    def _box(self, space: str) -> Box:
        left, top, right, bottom = self.drawing.boxes[space]
        lap = self._lap(space)
        return (*self.view.point(left + lap, top), *self.view.point(right + lap, bottom))

    def _shown(self, space: str) -> bool:
        x, y = self._heart(space)
        margin = 0 if self.view.whole else 25 * self.view.scale
        return margin <= x < self.view.width - margin and margin <= y < self.view.height - margin

    def _put(self, placed: Placed) -> None:
        self.placed.append(placed)
        self.room.take(placed.box)

    def _at_home(self, label: Label) -> bool:
        search = Search(self.room, self._box(label.space), self.drawing.numbers[label.space])
        if not search.area:
            return False
        for size in (self.view.size, self.view.size * SMALLER):
            found = self._as_block(label, size, search) or self._scattered(label, size, search.area)
            for placed in found:
                self._put(placed)
            if found:
                return True
        return False

    def _as_block(self, label: Label, size: float, search: Search) -> list[Placed]:
        for block in labels.blocks(label, size):
            for x, y in search.places(*labels.extent(block), self._heart(label.space)):
                return [Placed(label.space, labels.joined(block), x, y)]
        return []

    def _scattered(self, label: Label, size: float, area: int) -> list[Placed]:
        """Row by row, for a space that is large enough but crooked."""
        if label.bare:
            return []
        for columns in [n for n in labels.widths(label) if n <= 2]:
            rows = labels.body(label, columns, size)
            if sum(row.sprite.width * row.sprite.height for row in rows) > 0.55 * area:
                continue
            search = Search(self.room, self._box(label.space), self.drawing.numbers[label.space])
            near, found = self._heart(label.space), []
            for choices in [labels.headings(label, size), *([row] for row in rows)]:
                places = (
                    Placed(label.space, piece, x, y)
                    for piece in choices
                    for x, y in search.places(piece.sprite.width, piece.sprite.height, near)
                )
                if not (placed := next(places, None)):
                    break
                search.take(placed.x, placed.y, placed.piece.sprite.width, placed.piece.sprite.height)
                found.append(placed)
            else:
                return found
        return []

    def _offshore(self, label: Label, board: Board) -> bool:
        shores = board.neighbours[label.space]
        if len(shores) != 1 or shores[0] in self.drawing.land or not self._shown(label.space):
            return False
        return self._on_card(label, self.drawing.numbers[shores[0]], REACH)

    def _pin(self, space: str) -> Point:
        """The free spot nearest to the middle of the space."""
        heart, side = self._heart(space), round(PIN * self.view.size)
        search = Search(self.room, self._box(space), self.drawing.numbers[space])
        return next(((x + side / 2, y + side / 2) for x, y in search.places(side, side, heart)), heart)

    def _on_card(self, label: Label, number: int | None, reach: float) -> bool:
        pin = x, y = self._pin(label.space)
        reach, radius = reach * self.view.size, PIN * self.view.size
        search = Search(self.room, (x - reach, y - reach, x + reach, y + reach), number)
        search.take(int(x - 2 * radius), int(y - 2 * radius), int(4 * radius), int(4 * radius))
        offers: list[tuple[float, int, list[Piece], float, int, int]] = []
        for size in (self.view.size, self.view.size * SMALLER):
            across, down = _margin(size)
            # The three smallest shapes are enough to choose from.
            shapes = sorted(labels.blocks(label, size), key=lambda block: sum(labels.extent(block)))[:3]
            for block in shapes:
                width, height = labels.extent(block)
                width, height = width + 2 * across, height + 2 * down
                for left, top in search.places(width, height, pin):
                    end = min(max(x, left), left + width), min(max(y, top), top + height)
                    line = self.room.along(pin, end)
                    cost = len(line[0]) + 4 * int(self.room.taken[line].sum()) + 150 * (self.view.size - size)
                    offers.append((cost, len(offers), block, size, left, top))
            if offers and min(offers)[0] < 30 * self.view.size:
                break
        if not offers:
            return False
        _, _, block, size, left, top = min(offers)
        placed = Placed(label.space, card(block, size), left, top, pin)
        self._put(placed)
        self.room.take((x - radius, y - radius, x + radius, y + radius))
        self.room.cells[self.room.along(pin, placed.nearest(pin))] = 0
        return True
