"""The bare board as one view shows it: which space each pixel is in, and the lines between them."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from pbem.reports.axis_allies.drawing import NO_SPACE, Drawing, Path, Plane
from pbem.reports.axis_allies.palette import FULL, SHADES
from pbem.reports.axis_allies.views import View

CELL = 3
STUD = 8
SHALLOW = 255
_FINE = 2
_TO_SHADE = [round(level * FULL / 255) for level in range(256)]


@dataclass(frozen=True, eq=False)
class Ground:
    spaces: Plane
    # The space of each square of CELL pixels, or none if a line runs through it.
    cells: Plane
    # As `spaces`, but with SHALLOW for the water along the coasts.
    base: Image.Image
    lines: tuple[NDArray[np.intp], Plane]

    def painted(self, paints: list[int]) -> Plane:
        """The board with each space, by its number, in the given paint."""
        pixels = np.array(self.base.point(paints))
        where, shades = self.lines
        pixels.ravel()[where] += shades
        return pixels

    @cached_property
    def contacts(self) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
        """Each pixel on a border, and the two spaces there as 256 * lower + higher."""
        flat = self.spaces.ravel()
        where = self.lines[0][self.lines[0] < flat.size - self.spaces.shape[1]]
        where, beside = np.tile(where, 2), np.concatenate([where + 1, where + self.spaces.shape[1]])
        one, other = flat[where].astype(np.int32), flat[beside].astype(np.int32)
        return where, 256 * np.minimum(one, other) + np.maximum(one, other)


def _flat(path: Path, factor: float = 1) -> list[float]:
    points: list[float] = (path * factor).ravel().tolist()
    return points


@lru_cache(maxsize=4)
def ground(drawing: Drawing, view: View) -> Ground:
    size = (view.width, view.height)
    spaces, shallows = Image.new("L", size, NO_SPACE), Image.new("L", size)
    lines = Image.new("L", (view.width * _FINE, view.height * _FINE))
    fill, pen, wash = ImageDraw.Draw(spaces), ImageDraw.Draw(lines), ImageDraw.Draw(shallows)
    weight = 3 if view.whole else 4
    for line in drawing.sea_lines:
        for path in view.laps(line, drawing):
            pen.line(_flat(path, _FINE), 120, weight)
    for name, ring in drawing.outlines:
        for path in view.laps(ring, drawing):
            fill.polygon(_flat(path), drawing.numbers.get(name, NO_SPACE))
            if name in drawing.land:
                pen.line(_flat(path, _FINE), 215, weight)
    for ring in drawing.shallows:
        for path in view.laps(ring, drawing):
            wash.polygon(_flat(path), SHALLOW)
    for stud in drawing.studs:
        for path in view.laps(np.array([stud]), drawing):
            fill.circle(_flat(path), STUD * view.scale - 1, NO_SPACE)
            pen.circle(_flat(path, _FINE), STUD * view.scale * _FINE, 0, 215, weight)

    lines = lines.reduce(_FINE)
    numbers = np.asarray(spaces)
    wet = {number for name, number in drawing.numbers.items() if name not in drawing.land}
    base = np.maximum(
        numbers, np.asarray(spaces.point([255 * (n in wet) for n in range(256)])) & np.asarray(shallows)
    )
    crossed = np.asarray(lines.reduce(CELL))[: view.height // CELL, : view.width // CELL] > 12
    cells = numbers[1::CELL, 1::CELL][: view.height // CELL, : view.width // CELL] * ~crossed
    coverage = np.asarray(lines).ravel()
    where = np.flatnonzero(coverage > 255 // (2 * SHADES))
    shades = np.array(_TO_SHADE, dtype=np.uint8)[coverage[where]]
    return Ground(numbers, cells, Image.fromarray(base), (where, shades))
