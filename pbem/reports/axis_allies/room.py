"""Finds free places on a picture. A place never crosses a border, so nothing put there hides one."""

from math import ceil, dist, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pbem.reports.axis_allies.drawing import NO_SPACE, Box, Plane, Point
from pbem.reports.axis_allies.ground import CELL

Mask = NDArray[np.bool_]
Numbers = NDArray[np.intp]


def _window(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = box
    rows = slice(max(int(top // CELL), 0), max(ceil(bottom / CELL), 0))
    return rows, slice(max(int(left // CELL), 0), max(ceil(right / CELL), 0))


def _runs(free: Mask, length: int, stride: int) -> Mask:
    """Where that many free cells start, `stride` apart. Doubling the run takes few passes."""
    run = 1
    while run < length:
        step = min(run, length - run)
        free = free[step * stride :] & free[: -step * stride]
        run += step
    return free


class Plot(NamedTuple):
    """A search's cells, in a form that can be the key of a cache."""

    bits: bytes
    shape: tuple[int, ...]
    left: int
    top: int

    def search(self) -> "Search":
        free = np.unpackbits(np.frombuffer(self.bits, dtype=np.uint8), count=prod(self.shape))
        return Search(free.view(bool).reshape(self.shape), self.left, self.top)


class Search:
    """Some free cells, whose top left corner is at the given pixel."""

    def __init__(self, free: Mask, left: int, top: int) -> None:
        self.free, self.left, self.top = free, left, top
        # The cells are searched as one long row, so a run must not carry on past the right edge.
        free[:, -1:] = False
        self.area = int(np.count_nonzero(free)) * CELL * CELL
        self._too_large: list[tuple[int, int]] = []

    def plot(self) -> Plot:
        return Plot(np.packbits(self.free).tobytes(), self.free.shape, self.left, self.top)

    def copy(self) -> "Search":
        search = Search(self.free.copy(), self.left, self.top)
        search._too_large = list(self._too_large)
        return search

    def _corners(self, width: int, height: int) -> Numbers | None:
        across, down = width // CELL + 1, height // CELL + 1
        rows, columns = self.free.shape
        if down > rows or across > columns or any(across >= a and down >= d for a, d in self._too_large):
            return None
        found = _runs(_runs(self.free.ravel(), down, columns), across, 1).nonzero()[0]
        if not found.size:
            self._too_large.append((across, down))
            return None
        return found

    def holds(self, width: int, height: int) -> bool:
        return self._corners(width, height) is not None

    def place(self, width: int, height: int, near: Point) -> tuple[int, int] | None:
        """The top left corner that puts the middle of something of that size nearest, if it fits at all."""
        if (corners := self._corners(width, height)) is None:
            return None
        rows, columns = np.divmod(corners, self.free.shape[1])
        left, top = self.left + (CELL - width % CELL) // 2, self.top + (CELL - height % CELL) // 2
        dx = columns - round((near[0] - width / 2 - left) / CELL)
        dy = rows - round((near[1] - height / 2 - top) / CELL)
        best = (dx * dx + dy * dy).argmin()
        return left + int(columns[best]) * CELL, top + int(rows[best]) * CELL

    def take(self, box: Box) -> None:
        left, top, right, bottom = box
        self.free[_window((left - self.left, top - self.top, right - self.left, bottom - self.top))] = False


class Room:
    def __init__(self, cells: Plane) -> None:
        # A cell holds its space's number for as long as it is free.
        self.cells = cells.copy()
        self.taken = np.zeros(cells.shape, dtype=bool)
        self.arrows = np.zeros(cells.shape, dtype=bool)

    def take(self, box: Box) -> None:
        window = _window(box)
        self.cells[window] = NO_SPACE
        self.taken[window] = True

    def search(self, box: Box, number: int) -> Search:
        rows, columns = _window(box)
        return Search(self.cells[rows, columns] == number, columns.start * CELL, rows.start * CELL)

    def search_except(self, box: Box, numbers: set[int]) -> Search:
        rows, columns = _window(box)
        allowed = np.ones(256, dtype=bool)
        allowed[[NO_SPACE, *numbers]] = False
        return Search(allowed.take(self.cells[rows, columns]), columns.start * CELL, rows.start * CELL)

    def off_arrows(self, search: Search) -> Search | None:
        """The same search without the cells that arrows cross, if they cross any."""
        rows, columns = search.free.shape
        crossed = self.arrows[search.top // CELL :, search.left // CELL :][:rows, :columns] & search.free
        return Search(search.free ^ crossed, search.left, search.top) if crossed.any() else None

    def along(self, start: Point, end: Point) -> tuple[Numbers, Numbers]:
        steps = int(dist(start, end)) + 1
        share = np.arange(steps + 1) / steps
        x, y = ((a + (b - a) * share).astype(np.intp) for a, b in zip(start, end, strict=True))
        return self.under(x, y)

    def under(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        """The cells of those pixels."""
        rows, columns = self.cells.shape
        return np.maximum(np.minimum(y // CELL, rows - 1), 0), np.maximum(
            np.minimum(x // CELL, columns - 1), 0
        )
