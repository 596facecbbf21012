"""Puts one picture together."""

from dataclasses import dataclass
from io import BytesIO

import numpy as np
from PIL import Image

from pbem.reports.axis_allies import arrows, crossings, labels, margins, strokes
from pbem.reports.axis_allies.board import Board, Scene
from pbem.reports.axis_allies.drawing import Drawing, Plane
from pbem.reports.axis_allies.ground import SHALLOW, ground
from pbem.reports.axis_allies.layout import Layout, Placed, card
from pbem.reports.axis_allies.palette import ICE, NEUTRAL, SEA, SHALLOWS, palette
from pbem.reports.axis_allies.room import Room
from pbem.reports.axis_allies.views import OVERLAP, View

COMPRESSION = 4


@dataclass(frozen=True)
class Picture:
    pixels: Plane
    # The row at which the board starts. Everything below is measured from there.
    top: int
    spaces: Plane
    placed: list[Placed]
    links: list[crossings.Link]

    def png(self) -> bytes:
        image = Image.fromarray(self.pixels)
        image.putpalette(palette())
        file = BytesIO()
        image.save(file, "PNG", compress_level=COMPRESSION)
        return file.getvalue()


def _paints(drawing: Drawing, board: Board, scene: Scene) -> list[int]:
    paints = [ICE] * 256
    paints[SHALLOW] = SHALLOWS
    for space, number in drawing.numbers.items():
        if space not in drawing.land:
            paints[number] = SEA
        else:
            paints[number] = board.liveries[scene.owners[space]].land if space in scene.owners else NEUTRAL
    return paints


def _listing(listed: list[labels.Label], view: View) -> tuple[Plane, list[Placed]]:
    cards = [
        card([labels.headings(label, view.size)[0], *labels.body(label, 6, view.size)], view.size)
        for label in listed
    ]
    band, places = margins.flow([piece.sprite for piece in cards], view)
    rows = zip(listed, cards, places, strict=True)
    return band, [Placed(label.space, piece, x, view.height + y) for label, piece, (x, y) in rows]


def draw(drawing: Drawing, board: Board, scene: Scene, view: View) -> Picture:
    bare = ground(drawing, view)
    canvas = bare.painted(_paints(drawing, board, scene))
    room = Room(bare.cells)
    if view.whole:
        margins.wrap(canvas, bare, drawing)
        room.take((0, 0, OVERLAP, view.height))
        room.take((view.width - OVERLAP, 0, view.width, view.height))
    crossings.draw_barriers(canvas, room, bare, board, drawing, view)
    arrows.draw_moves(canvas, room, scene.moves, board, drawing, view)
    links = crossings.draw_links(canvas, room, board, drawing, view)

    visible = np.bincount(bare.cells[::2, ::2].ravel(), minlength=256)
    shown = [space for space, number in drawing.numbers.items() if visible[number]]
    layout = Layout(drawing, view, room)
    layout.arrange([labels.label(space, board, scene) for space in shown], board)
    for placed in layout.placed:
        if placed.pin:
            sprite, x, y = strokes.leader(placed.pin, placed.nearest(placed.pin), view.size)
            sprite.stamp(canvas, x, y)
    for placed in layout.placed:
        placed.piece.sprite.stamp(canvas, placed.x, placed.y)

    bands = [margins.caption(scene.caption, view), canvas]
    below: list[Placed] = []
    if layout.listed:
        band, below = _listing(layout.listed, view)
        bands.append(band)
    bands.append(margins.key(board, scene, set(shown), view))
    return Picture(np.concatenate(bands), len(bands[0]), bare.spaces, layout.placed + below, links)
