"""Around the board go the caption, the edges that wrap, units that found no room, and the key."""

import textwrap
from collections.abc import Iterator
from itertools import groupby

import numpy as np
from PIL import Image, ImageDraw

from pbem.reports.maps.axis_allies import counters, labels, strokes
from pbem.reports.maps.axis_allies.board import MapBoard, Scene
from pbem.reports.maps.axis_allies.boxes import Placed, SpriteBox, UnitCount, column, row, single
from pbem.reports.maps.axis_allies.drawing import LAKE, Drawing
from pbem.reports.maps.axis_allies.free_space import FreeSpace
from pbem.reports.maps.axis_allies.palette import FAR_SEA, ICE, INK, NEUTRAL, PAPER, SEA_INK
from pbem.reports.maps.axis_allies.views import CLOSE_UP_WIDTH, OVERLAP, View
from pbem.reports.maps.sprites import Sprite, draw_text, lettering, plate, stamp

# The key's word for a kind of move, where that differs.
WORDS = {"combat": "attack", "noncombat": "move"}
_HATCH = "#a09f9b"


def caption(text: str, view: View) -> Image.Image:
    image = Image.new("RGB", (view.width, 54), INK)
    stamp(image, draw_text(text, 32, PAPER, view.width - 32), 16, 10)
    return image


def name_edges(canvas: Image.Image, free: FreeSpace, spaces: np.ndarray, drawing: Drawing) -> None:
    """Names the zones in the strip of the far side at each edge, and keeps labels off the strips."""
    names = {number: name for name, number in drawing.numbers.items()}
    for left, x, degrees in ((0, 4, 90), (canvas.width - OVERLAP, canvas.width - 4, -90)):
        free.take((left, 0, left + OVERLAP, canvas.height))
        top = 0
        for number, run in groupby(spaces[:, x].tolist()):
            height = len(list(run))
            if number and height > 40:
                lines = textwrap.wrap(f"to {names[number]}", height // 6)
                words = column([single(lettering(line, 13, SEA_INK)) for line in lines], 0)
                strip = Image.new("RGBA", (height, OVERLAP))
                words.stamp(strip, (height - words.width) // 2, (OVERLAP - words.height) // 2)
                stamp(canvas, strip.rotate(degrees, expand=True), left, top)
            top += height


def _in_lines(boxes: list[SpriteBox], view: View) -> tuple[Image.Image, list[tuple[int, int]]]:
    """Sets the boxes in lines across the picture's width. Returns that image, and where each went."""
    gap = round(15 * view.size)
    places = []
    x, y = gap, gap // 2
    tallest = 0
    for box in boxes:
        if x > gap and x + box.width > view.width - gap // 2:
            x, y = gap, y + tallest + gap // 3
            tallest = 0
        places.append((x, y))
        x += box.width + gap
        tallest = max(tallest, box.height)
    image = Image.new("RGB", (view.width, y + tallest + gap // 2), PAPER)
    image.paste(INK, (0, 0, view.width, 2))
    for box, place in zip(boxes, places, strict=True):
        box.stamp(image, *place)
    return image, places


def listing(listed: list[labels.SpaceLabel], view: View) -> tuple[Image.Image, list[Placed]]:
    """Draws a card for each label, to stand under the board."""
    blocks = [
        column([label.headings(view.size)[0], *next(label.bodies(view.size, (7,)))]) for label in listed
    ]
    cards = [labels.card(block) for block in blocks]
    image, places = _in_lines(cards, view)
    rows = zip(listed, cards, places, strict=True)
    return image, [Placed(label.space, card, x, view.height + y) for label, card, (x, y) in rows]


def _line_signs(board: MapBoard, scene: Scene, shown: set[str], size: float) -> Iterator[tuple[str, Sprite]]:
    """Yields the words and the sign for each kind of arrow and each odd border in view."""
    blank = Image.new("RGBA", (round(42 * size), round(22 * size)))
    stroke = np.array([(6, 11), (36, 11)]) * size
    styles = {(move.kind, move.air): move for move in scene.moves if shown.intersection(move.route)}
    for (kind, air), move in sorted(styles.items()):
        word, sign = WORDS.get(kind, kind), blank.copy()
        strokes.arrow(ImageDraw.Draw(sign), stroke, move, board, size)
        yield f"{word} by air" if air else word, sign
    for one, other in filter(shown.intersection, board.connectors):
        canal, sign = board.canals.get((one, other)), blank.copy()
        strokes.connector(ImageDraw.Draw(sign), stroke, bool(canal), size)
        yield f"{canal} canal" if canal else f"{one} borders {other}", sign
    for one, other in filter(shown.intersection, board.barriers):
        sign = blank.copy()
        strokes.barrier(ImageDraw.Draw(sign), [(x * size, 11 * size) for x in range(6, 36)], size)
        yield f"{one} does not border {other}", sign


def _hatched(side: int, size: float) -> Sprite:
    sign = plate(side, side, 1, NEUTRAL)
    for reach in range(0, 2 * side, round(6 * size)):
        ImageDraw.Draw(sign).line([reach, 0, 0, reach], _HATCH)
    return sign


def key(board: MapBoard, scene: Scene, shown: set[str], units: list[UnitCount], view: View) -> Image.Image:
    """Draws the key. That of a close-up has only what the close-up needs."""
    size = 1.25 if view.whole else 1.6 * view.width / CLOSE_UP_WIDTH
    side = round(20 * size)
    entries = []

    def add(words: str, *signs: Sprite) -> None:
        text = single(lettering(words, 14 * size, widest=480 * size))
        entries.append(row([SpriteBox(0, round(22 * size)), *map(single, signs), text], round(4 * size)))

    powers = {scene.owners.get(space) for space in shown} | {each.power for each in units}
    for power, colours in board.colours.items():
        if view.whole or power in powers:
            add(power, plate(side, side, 1, colours.land), counters.flag(colours, size))
    if board.impassable:
        add("impassable", _hatched(side, size))
    else:
        add("neutral", plate(side, side, 1, NEUTRAL))
    for kind in counters.in_order([*(each.kind for each in units), *(board.kinds if view.whole else ())]):
        add(counters.UNITS.get(kind, {}).get("name", kind), counters.unit(kind, size))
    for words, sign in _line_signs(board, scene, shown, size):
        add(words, sign)
    add("corner: no way across", plate(side, side, side / 2, ICE))
    if shown.intersection(board.cities):
        add("victory city", counters.city("name", size))
    if view.whole:
        anyone = next(iter(board.colours.values()), None)
        add("owner and value", counters.badge(anyone, 3, False, size))
        add("capital", counters.badge(anyone, 8, True, size))
        add("impassable ice", plate(side, side, 1, ICE))
        if any(name == LAKE for name, _ in view.drawing.outlines):
            add("impassable lake", plate(side, side, 1, FAR_SEA))
        if scene.battles:
            add("battle", counters.battle("result", size))
        if scene.marks:
            add("left by a rule", counters.tag("mark", size))
        add("The east and west edges join.")
    return _in_lines(entries, view)[0]
