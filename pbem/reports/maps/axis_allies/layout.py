"""Gives every label a place, so that none overlaps another or hides a border.

A label goes in its own space if it can. Failing that it goes on a card nearby, with a line to its space.
If there is no room for a card either, its units are listed under the map.
"""

from collections.abc import Iterable
from functools import lru_cache
from math import dist

from pbem.reports.maps.axis_allies.board import MapBoard
from pbem.reports.maps.axis_allies.boxes import Placed, SpriteBox, column
from pbem.reports.maps.axis_allies.drawing import Point
from pbem.reports.maps.axis_allies.free_space import FreeArea, FreeSpace, square
from pbem.reports.maps.axis_allies.labels import CARD_MARGIN, SpaceLabel, card
from pbem.reports.maps.axis_allies.views import View

SMALLER = 0.86
SMALLEST = 0.76
REACH = 190
PIN = 4
# A block stands this far back from the borders if it can.
MARGIN = 6
# A row any further than this from the rest could be overlooked.
WIDEST_GAP = 28


# Most spaces are the same from one step to the next.
@lru_cache(maxsize=384)
def _fit(label: SpaceLabel, centre: Point, free: FreeArea, sizes: tuple[float, ...]) -> list[Placed]:
    """Returns the label's parts in its own space: as one block, else a little smaller, else row by row."""
    for size in sizes:
        for block in label.blocks(size):
            if tight := free.place(block.width, block.height, centre):
                roomy = free.place(block.width + 2 * MARGIN, block.height + 2 * MARGIN, centre)
                x, y = (roomy[0] + MARGIN, roomy[1] + MARGIN) if roomy else tight
                return [Placed(label.space, block, x, y)]
    size = sizes[1]
    for rows in label.bodies(size, (3, 2, 1)):
        for heading in label.headings(size):
            if found := _by_rows(label.space, [heading, *rows], centre, free, size):
                return found
    return []


def _gap(one: Placed, other: Placed) -> float:
    point = other.nearest((one.x, one.y))
    return dist(point, one.nearest(point))


def _by_rows(space: str, rows: list[SpriteBox], centre: Point, free: FreeArea, size: float) -> list[Placed]:
    """Places each row as close under the last as it can, for a space that is large enough but crooked."""
    x, y = centre[0], centre[1] - column(rows).height / 2
    found: list[Placed] = []
    for row in rows:
        place = free.place(row.width, row.height, (x, y + row.height / 2))
        if not place:
            return []
        placed = Placed(space, row, *place)
        if found and min(_gap(placed, other) for other in found) > WIDEST_GAP * size:
            return []
        left, top, right, bottom = placed.box
        # Two rows end to end would read as one power's.
        free = free.without((left - 4 * size, top, right + 4 * size, bottom))
        found.append(placed)
        x, y = (left + right) / 2, bottom
    return found


class LabelLayout:
    def __init__(self, view: View, free: FreeSpace) -> None:
        self.drawing, self.view, self.free = view.drawing, view, free
        self.placed: list[Placed] = []
        self.listed: list[SpaceLabel] = []

    def arrange(self, wanted: list[SpaceLabel], board: MapBoard) -> None:
        quiet = [label for label in wanted if label.value is None and not label.battles]
        unplaced = [label for label in wanted if label not in quiet and not self._in_own_space(label)]
        # An island's card claims its place before a quiet zone's label takes the middle of the water.
        for label in [label for label in unplaced if label.value is not None]:
            shores = board.neighbours[label.space]
            if len(shores) == 1 and shores[0] not in board.values and self._on_card(label, shores):
                unplaced.remove(label)
        unplaced += [label for label in quiet if not self._in_own_space(label)]
        # The unplaced keep what room they have for their names, in case they end in the list.
        hosts = {label.space for label in wanted} - {label.space for label in unplaced}
        # On another's territory, a card could be taken for that territory's.
        unowned = hosts - {label.space for label in wanted if label.owner}
        for label in sorted(unplaced, key=lambda label: not label.battles):
            if not (self._shown(label.space) or label.space in self.view.focus):
                # The edge of a close-up cuts this space, and nobody asked for it.
                self._in_own_space(label.pointing("has units"))
            elif not (self._on_card(label, unowned) or self._on_card(label, hosts)):
                self.listed.append(label)
        for label in self.listed:
            short = label.pointing("see below")
            if not self._in_own_space(short):
                self._on_card(short, hosts, 2 * REACH if self.view.whole else REACH)

    def _centre(self, space: str) -> Point:
        return self.view.point(space, *self.drawing.centres[space])

    def _inside(self, space: str) -> FreeArea:
        left, top, right, bottom = self.drawing.boxes[space]
        box = (*self.view.point(space, left, top), *self.view.point(space, right, bottom))
        return self.free.area(box, [self.drawing.numbers[space]])

    def _shown(self, space: str) -> bool:
        x, y = self._centre(space)
        margin = 0 if self.view.whole else 25 * self.view.scale
        return margin <= x < self.view.width - margin and margin <= y < self.view.height - margin

    def _in_own_space(self, label: SpaceLabel) -> bool:
        full = self.view.size
        # A small neutral's bare name reads better small than on a card, and a close-up has size to spare.
        spare = not (label.stacks or label.owner) or full > 1.15 * self.view.scale
        sizes = (full, full * SMALLER, full * SMALLEST) if spare else (full, full * SMALLER)
        found = _fit(label, self._centre(label.space), self._inside(label.space), sizes)
        self.placed += found
        for placed in found:
            self.free.take(placed.box)
        return bool(found)

    def _pin(self, space: str) -> Point:
        """Returns the free spot nearest to the middle of the space."""
        centre = self._centre(space)
        area = self._inside(space)
        for width in (round(2 * PIN * self.view.size), 1):
            if place := area.place(width, width, centre):
                return place[0] + width / 2, place[1] + width / 2
        return centre

    def _on_card(self, label: SpaceLabel, hosts: Iterable[str], reach: float = REACH) -> bool:
        """Puts the label on a card in one of those spaces, as near to its own as there is room."""
        if not self._shown(label.space):
            return False
        pin, size = self._pin(label.space), self.view.size
        area = self.free.area(square(pin, reach * size), [self.drawing.numbers[space] for space in hosts])
        area = area.without(square(pin, 2 * PIN * size))
        for block_size in (size, size * SMALLER):
            offers = []
            for block in label.blocks(block_size):
                if place := area.place(block.width + 2 * CARD_MARGIN, block.height + 2 * CARD_MARGIN, pin):
                    offer = Placed(label.space, block, *place, pin)
                    # The best card is near and compact.
                    offers.append((dist(pin, offer.nearest(pin)) + (block.width + block.height) / 2, offer))
            if offers:
                _, best = min(offers, key=lambda offer: offer[0])
                self.placed.append(best._replace(content=card(best.content)))
                self.free.take(self.placed[-1].box)
                self.free.take(square(pin, PIN * size))
                self.free.take_line(pin, best.nearest(pin), 1)
                return True
        return False
