"""Finds free places on a picture. A place never crosses a border, so nothing put there hides one."""

from math import ceil, dist
from typing import NamedTuple

import numpy as np

from pbem.reports.maps.axis_allies.drawing import NO_SPACE, Box, Point

CELL = 3  # places are found on a grid of squares of this many pixels


def _window(box: Box) -> tuple[slice, slice]:
    left, top, right, bottom = box
    rows = slice(max(int(top // CELL), 0), max(ceil(bottom / CELL), 0))
    return rows, slice(max(int(left // CELL), 0), max(ceil(right / CELL), 0))


def square(point: Point, reach: float) -> Box:
    x, y = point
    return x - reach, y - reach, x + reach, y + reach


def _run_starts(mask: np.ndarray, length: int) -> np.ndarray:
    """Marks the cells that start a run of that many true cells downwards."""
    run = 1
    while run < length:
        step = min(run, length - run)
        mask = mask[:-step] & mask[step:]
        run += step
    return mask


class FreeArea(NamedTuple):
    """A mask of free cells, kept as bytes so that it can be a cache's key, and the pixel at its top left."""

    cells: bytes
    shape: tuple[int, ...]
    left: int
    top: int

    def place(self, width: int, height: int, near: Point) -> tuple[int, int] | None:
        """Returns the top left pixel that puts the middle of something of that size nearest, if it fits."""
        down, across = ceil(height / CELL), ceil(width / CELL)
        if down > self.shape[0] or across > self.shape[1]:
            return None
        tall_enough = _run_starts(np.frombuffer(self.cells, bool).reshape(self.shape), down)
        corners = _run_starts(tall_enough.T, across)
        if not corners.any():
            return None
        columns, rows = corners.nonzero()
        x, y = self.left + columns * CELL, self.top + rows * CELL
        best = ((x + (width / 2 - near[0])) ** 2 + (y + (height / 2 - near[1])) ** 2).argmin()
        return int(x[best]), int(y[best])

    def without(self, box: Box) -> "FreeArea":
        left, top, right, bottom = box
        mask = np.frombuffer(self.cells, bool).reshape(self.shape).copy()
        mask[_window((left - self.left, top - self.top, right - self.left, bottom - self.top))] = False
        return self._replace(cells=mask.tobytes())


class FreeSpace(NamedTuple):
    """What is still free on one picture. A cell holds its space's number for as long as it is free."""

    cells: np.ndarray

    def take(self, box: Box) -> None:
        self.cells[_window(box)] = NO_SPACE

    def area(self, box: Box, numbers: list[int]) -> FreeArea:
        """Returns what is free of those spaces in the box."""
        rows, columns = window = _window(box)
        wanted = np.zeros(2**16, dtype=bool)  # by a space's number
        wanted[numbers] = True
        mask = wanted.take(self.cells[window])
        return FreeArea(mask.tobytes(), mask.shape, columns.start * CELL, rows.start * CELL)

    def take_line(self, start: Point, end: Point, reach: float) -> None:
        for point in np.linspace(start, end, int(dist(start, end) / CELL) + 2).tolist():
            self.take(square(point, reach))
