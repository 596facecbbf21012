"""The bare board as one view shows it: which space each pixel is in, and the lines between them."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from pbem.reports.axis_allies.drawing import NO_SPACE, Drawing, Path, Plane
from pbem.reports.axis_allies.palette import recoloured, shades
from pbem.reports.axis_allies.views import View

CELL = 3
STUD = 9
SHALLOW = 255
_FINE = 2


@dataclass(frozen=True, eq=False)
class Ground:
    spaces: Plane
    # The space of each square of CELL pixels, or none if a line runs through it.
    cells: Plane
    # As `spaces`, but with SHALLOW for the water along the coasts.
    base: bytearray
    lines: tuple[NDArray[np.intp], Plane]

    def painted(self, paints: list[int]) -> Plane:
        """The board with each space, by its number, in the given paint."""
        pixels = recoloured(self.base, bytes(paints), self.spaces.shape[1])
        where, ink = self.lines
        pixels.ravel()[where] += ink
        return pixels

    @cached_property
    def contacts(self) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
        """Each pixel on a border, and the two spaces there as 256 * lower + higher."""
        flat, width = self.spaces.ravel(), self.spaces.shape[1]
        across, down = (np.flatnonzero(flat[step:] != flat[:-step]) for step in (1, width))
        across = across[across % width < width - 1]
        where, beside = np.concatenate([across, down]), np.concatenate([across + 1, down + width])
        one, other = flat[where].astype(np.int32), flat[beside].astype(np.int32)
        return where, 256 * np.minimum(one, other) + np.maximum(one, other)


def _flat(path: Path, factor: float = 1) -> list[float]:
    points: list[float] = (path * factor).ravel().tolist()
    return points


@lru_cache(maxsize=4)
def ground(drawing: Drawing, view: View) -> Ground:
    size = (view.width, view.height)
    spaces, shallows = Image.new("L", size, NO_SPACE), Image.new("L", (1, 1) if view.whole else size)
    lines = Image.new("L", (view.width * _FINE, view.height * _FINE))
    fill, pen, wash = ImageDraw.Draw(spaces), ImageDraw.Draw(lines), ImageDraw.Draw(shallows)
    weight = 3 if view.whole else 4
    for line in drawing.sea_lines:
        for path in view.laps(line, drawing):
            pen.line(_flat(path, _FINE), 135, 4)
    for name, ring in drawing.outlines:
        for path in view.laps(ring, drawing):
            fill.polygon(_flat(path), drawing.numbers.get(name, NO_SPACE))
            if name not in drawing.numbers:
                pen.line(_flat(path, _FINE), 70, weight)
            elif name in drawing.land:
                pen.line(_flat(path, _FINE), 235, weight)
    # On the world picture the shallows would cost a tenth of the file.
    for ring in [] if view.whole else drawing.shallows:
        for path in view.laps(ring, drawing):
            wash.polygon(_flat(path), SHALLOW)
    for stud in drawing.studs:
        for path in view.laps(np.array([stud]), drawing):
            fill.circle(_flat(path), STUD * view.scale, NO_SPACE)
            pen.circle(_flat(path, _FINE), STUD * view.scale * _FINE, 0, 215, weight)

    inked = shades(lines.reduce(_FINE))
    base = np.asarray(spaces)
    numbers, rows, columns = base, view.height // CELL, view.width // CELL
    if not view.whole:
        wet = {number for name, number in drawing.numbers.items() if name not in drawing.land}
        water = recoloured(bytearray(base), bytes(SHALLOW * (n in wet) for n in range(256)), view.width)
        base = base | water & np.asarray(shallows)
    where = np.flatnonzero(inked != 0)
    cells = numbers[1::CELL, 1::CELL][:rows, :columns].copy()
    y, x = np.divmod(where, view.width)
    cells[np.minimum(y // CELL, rows - 1), np.minimum(x // CELL, columns - 1)] = NO_SPACE
    return Ground(numbers, cells, bytearray(base), (where, inked.ravel()[where]))
