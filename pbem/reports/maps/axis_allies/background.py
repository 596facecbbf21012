"""A view's background says which space each pixel is in, and draws the lines between them."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from pbem.reports.maps.axis_allies.drawing import LAKE, NO_SPACE
from pbem.reports.maps.axis_allies.free_space import CELL
from pbem.reports.maps.axis_allies.palette import FAR_SEA, ICE, INK, SEA, SEA_INK, blends
from pbem.reports.maps.axis_allies.views import OVERLAP, View

DOT_RADIUS = 9
HATCH_SPACING = 9
_ZOOM = 2  # lines are drawn this much larger and then reduced, to be smooth


class Background(NamedTuple):
    # The number of the space at each pixel.
    spaces: np.ndarray
    # The same for each square of CELL pixels, with NO_SPACE where a line runs through it.
    cells: np.ndarray
    # Each pixel's place in the table of shades that `painted` makes.
    shading: np.ndarray

    def painted(self, paints: Mapping[str, str], hatched: Collection[str], view: View) -> Image.Image:
        """Returns the bare board, given each space's colour in the order of their numbers."""
        pairs = [
            (colour, SEA_INK if colour in (SEA, FAR_SEA) else INK)
            for colour in (ICE, *paints.values(), FAR_SEA)
        ]
        table = np.pad(blends(pairs, view.shades).reshape(-1, 3), ((0, 0), (0, 1))).view(np.uint32).ravel()
        pixels = table.take(self.shading)
        if hatched:
            bare = [view.drawing.numbers[space] * view.shades for space in hatched]
            y, x = np.isin(self.shading, bare, kind="table").nonzero()
            on_line = (x + y) % round(HATCH_SPACING * view.size) == 0
            y, x = y[on_line], x[on_line]
            pixels[y, x] = table[self.shading[y, x] + view.shades // 3]
        return Image.frombytes("RGB", (view.width, view.height), pixels.data, "raw", "RGBX")


def draw_background(view: View) -> Background:
    far_sea = len(view.drawing.numbers) + 1  # the paint of lakes too
    paints = _numbered(view, view.drawing.numbers | {LAKE: far_sea})
    spaces = np.where(paints == far_sea, NO_SPACE, paints)
    ink = np.asarray(_lines(view).point(lambda level: round(level * (view.shades - 1) / 255)))
    rows, columns = view.height // CELL, view.width // CELL
    cells = spaces[1::CELL, 1::CELL][:rows, :columns].copy()
    y, x = np.divmod(np.flatnonzero(ink > 0), view.width)
    cells[np.minimum(y // CELL, rows - 1), np.minimum(x // CELL, columns - 1)] = NO_SPACE
    if view.whole:
        sea = [number for space, number in view.drawing.numbers.items() if space not in view.drawing.land]
        for strip in (paints[:, :OVERLAP], paints[:, -OVERLAP:]):
            strip[np.isin(strip, sea)] = far_sea
    return Background(spaces, cells, paints * view.shades + ink)


# No two close-ups are quite alike, so only the world's is worth keeping.
world_background = lru_cache(maxsize=2)(draw_background)


def _numbered(view: View, numbers: Mapping[str, int]) -> np.ndarray:
    image = Image.new("I;16", (view.width, view.height), NO_SPACE)
    pen = ImageDraw.Draw(image)
    for name, ring in view.drawing.outlines:
        for points in view.in_pixels(ring):
            pen.polygon(points.ravel().tolist(), numbers.get(name, NO_SPACE))
    for dot in view.drawing.dots:
        for (centre,) in view.in_pixels(np.array([dot])):
            pen.circle(centre, DOT_RADIUS * view.scale, NO_SPACE)
    return np.array(image)


def _lines(view: View) -> Image.Image:
    """Returns how much ink each pixel has, from 0 to 255."""
    view = replace(view, width=view.width * _ZOOM, height=view.height * _ZOOM, scale=view.scale * _ZOOM)
    image = Image.new("L", (view.width, view.height))
    pen = ImageDraw.Draw(image)
    weight = 3 if view.whole else 4
    lines = [(line, 135, 4) for line in view.drawing.sea_lines]
    for name, ring in view.drawing.outlines:
        if name in view.drawing.land or name == LAKE:
            lines.append((ring, 235, weight))
        elif name not in view.drawing.numbers:  # ice
            lines.append((ring, 70, weight))
    for line, ink, width in lines:
        for points in view.in_pixels(line):
            pen.line(points.ravel().tolist(), ink, width)
    for dot in view.drawing.dots:
        for (centre,) in view.in_pixels(np.array([dot])):
            pen.circle(centre, DOT_RADIUS * view.scale, 0, 215, weight)
    return image.reduce(_ZOOM)
