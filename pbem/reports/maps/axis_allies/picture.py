"""Puts one picture together, and saves it as a PNG."""

from dataclasses import dataclass
from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw

from pbem.reports.maps.axis_allies import labels, legend, strokes
from pbem.reports.maps.axis_allies.background import draw_background, world_background
from pbem.reports.maps.axis_allies.board import MapBoard, Scene
from pbem.reports.maps.axis_allies.boxes import Placed, UnitCount
from pbem.reports.maps.axis_allies.drawing import Path
from pbem.reports.maps.axis_allies.free_space import FreeSpace
from pbem.reports.maps.axis_allies.layout import LabelLayout
from pbem.reports.maps.axis_allies.palette import INK, NEUTRAL, PAPER, SEA, png_palette
from pbem.reports.maps.axis_allies.views import View
from pbem.reports.maps.sprites import stamp

LARGE_FILE = 300_000  # bytes


@dataclass(frozen=True)
class DrawnMap:
    """A finished picture, with the place of everything on it."""

    image: Image.Image
    # The row at which the board starts, below the caption. Every place is measured from there.
    top: int
    # The number of the space at each pixel of the board.
    spaces: np.ndarray
    placed: list[Placed]
    connectors: list[Path]
    view: View

    def png(self) -> bytes:
        quick = self._compressed(4)
        # The highest level saves a sixth, but takes seven times as long.
        return quick if len(quick) < LARGE_FILE else self._compressed(9)

    def _compressed(self, level: int) -> bytes:
        file = BytesIO()
        self.image.save(file, "PNG", compress_level=level)
        return file.getvalue()


def _draw_labels(everything: list[Placed], canvas: Image.Image, paints: dict[str, str], view: View) -> None:
    pen = ImageDraw.Draw(canvas)
    for placed in everything:
        if placed.pin:
            pen.line([placed.pin, placed.nearest(placed.pin)], INK, 2)
            pen.circle(placed.pin, 3 * view.size, PAPER, INK)
    for placed in everything:
        for sprite, says, x, y in placed.sprites:
            if says == placed.space and not placed.pin:
                # A name has no backing of its own, and could not be read over an arrow.
                canvas.paste(paints[placed.space], (x, y, x + sprite.width, y + sprite.height))
            stamp(canvas, sprite, x, y)


def draw(board: MapBoard, scene: Scene, view: View) -> DrawnMap:
    drawing = view.drawing
    bare = world_background(view) if view.whole else draw_background(view)
    paints = {space: NEUTRAL if space in drawing.land else SEA for space in drawing.numbers}
    paints |= {space: board.colours[power].land for space, power in scene.owners.items()}
    canvas = bare.painted(paints, board.impassable.difference(scene.owners), view)
    free = FreeSpace(bare.cells.copy())
    if view.whole:
        legend.name_edges(canvas, free, bare.spaces, drawing)
    pen = ImageDraw.Draw(canvas)
    connectors = strokes.draw_borders(pen, free, bare.spaces, board, view)
    strokes.draw_moves(pen, free, scene.moves, board, view)

    areas = np.bincount(bare.cells[::2, ::2].ravel(), minlength=len(drawing.numbers) + 1)
    shown = [space for space, number in drawing.numbers.items() if areas[number] or space in view.focus]
    layout = LabelLayout(view, free)
    layout.arrange([labels.label(space, board, scene) for space in shown], board)
    placed = layout.placed
    _draw_labels(placed, canvas, paints, view)

    caption = legend.caption(scene.caption, view)
    parts = [caption, canvas]
    if layout.listed:
        listing, below = legend.listing(layout.listed, view)
        parts.append(listing)
        placed += below
    units = [says for each in placed for _, says, _, _ in each.sprites if isinstance(says, UnitCount)]
    parts.append(legend.key(board, scene, set(shown), units, view))

    palette = png_palette(tuple(board.colours.values()), view.shades)
    image = palette.resize((view.width, sum(part.height for part in parts)))
    y = 0
    for part in parts:
        image.paste(part.quantize(palette=palette, dither=Image.Dither.NONE), (0, y))
        y += part.height
    return DrawnMap(image, caption.height, bare.spaces, placed, connectors, view)
