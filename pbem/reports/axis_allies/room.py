"""Finds free places on a picture. A place never crosses a border, so nothing put there hides one."""

from math import ceil, dist

import numpy as np
from numpy.typing import NDArray

from pbem.reports.axis_allies.drawing import Box, Plane, Point
from pbem.reports.axis_allies.ground import CELL


class Room:
    def __init__(self, cells: Plane) -> None:
        # A cell holds its space's number until it is taken.
        self.cells = cells.copy()
        self.taken = np.zeros(cells.shape, dtype=bool)

    def window(self, box: Box) -> tuple[slice, slice]:
        left, top, right, bottom = (max(n, 0) / CELL for n in box)
        return slice(int(top), ceil(bottom)), slice(int(left), ceil(right))

    def take(self, box: Box) -> None:
        window = self.window(box)
        self.cells[window] = 0
        self.taken[window] = True

    def along(self, start: Point, end: Point) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        x, y = np.linspace(start, end, int(dist(start, end)) + 2).astype(np.intp).T
        return self.under(x, y)

    def under(self, x: NDArray[np.intp], y: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The cells of those pixels."""
        rows, columns = self.cells.shape
        return np.maximum(np.minimum(y // CELL, rows - 1), 0), np.maximum(
            np.minimum(x // CELL, columns - 1), 0
        )


class Search:
    """The free cells of one space, or of any if `number` is None, inside a box."""

    def __init__(self, room: Room, box: Box, number: int | None) -> None:
        rows, columns = room.window(box)
        cells = room.cells[rows, columns]
        self.free = cells != 0 if number is None else cells == number
        self.left, self.top = columns.start * CELL, rows.start * CELL
        self._sums: NDArray[np.int32] | None = None

    @property
    def area(self) -> int:
        return int(np.count_nonzero(self.free)) * CELL * CELL

    def _fits(self, across: int, down: int) -> NDArray[np.bool_]:
        if self._sums is None:
            self._sums = np.zeros((self.free.shape[0] + 1, self.free.shape[1] + 1), dtype=np.int32)
            self.free.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, out=self._sums[1:, 1:])
        bands = self._sums[down:] - self._sums[:-down]
        fits: NDArray[np.bool_] = bands[:, across:] - bands[:, :-across] == across * down
        return fits

    def places(self, width: int, height: int, near: Point) -> list[tuple[int, int]]:
        """The top left corner that puts the middle of something of that size nearest, if it fits at all."""
        across, down = ceil((width + 1) / CELL), ceil((height + 1) / CELL)
        if down > self.free.shape[0] or across > self.free.shape[1]:
            return []
        rows, columns = self._fits(across, down).nonzero()
        if not rows.size:
            return []
        left, top = self.left + (across * CELL - width) // 2, self.top + (down * CELL - height) // 2
        dx = columns - (near[0] - width / 2 - left) / CELL
        dy = rows - (near[1] - height / 2 - top) / CELL
        cost = dx * dx + dy * dy
        best = cost.argmin()
        return [(left + int(columns[best]) * CELL, top + int(rows[best]) * CELL)]

    def take(self, x: int, y: int, width: int, height: int) -> None:
        x, y = x - self.left, y - self.top
        self.free[
            max(y, 0) // CELL : ceil((y + height) / CELL), max(x, 0) // CELL : ceil((x + width) / CELL)
        ] = False
        self._sums = None
