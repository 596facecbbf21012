"""A view says which part of the board a picture shows, and how large."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import dist

from pbem.reports.maps.axis_allies.board import MapBoard
from pbem.reports.maps.axis_allies.drawing import Box, Drawing, Path, Point

# The world picture repeats this much of the far side at each edge, to show that the map wraps.
OVERLAP = 30
CLOSE_UP_WIDTH = 1050
NARROWEST = 480
SEA_SHOWN = 50  # of a neighbouring sea zone
WIDEST_FIGHT = 760
FRONT_WIDTH = 790  # two pixels to each of a phone's, since every prompt has its own to be drawn


@dataclass(frozen=True)
class View:
    drawing: Drawing
    left: float
    top: float
    width: int
    height: int
    scale: float
    # How large lettering and counters are, against those of the world picture.
    size: float
    whole: bool = False
    shades: int = 8  # steps from a colour to the ink. Fewer keep the world's file small
    # Spaces whose units have to be shown, however little of them is in view.
    focus: frozenset[str] = frozenset()

    def point(self, space: str, x: float, y: float) -> Point:
        """Returns the pixel for a point of a space, which a close-up may show across the edge of the map."""
        if not self.whole:
            centre = self.drawing.centres[space][0]
            x += self.drawing.wrapped(centre, self.left + self.width / self.scale / 2) - centre
        return (x - self.left) * self.scale, (y - self.top) * self.scale

    def in_pixels(self, path: Path) -> list[Path]:
        """Returns the path in the picture's pixels, once for each time that it shows, since the map wraps."""
        points = (path - (self.left, self.top)) * self.scale
        (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        margin = 20 * self.scale
        if bottom < -margin or top > self.height + margin:
            return []
        around = self.drawing.width * self.scale
        shifts = [x for x in (-around, 0, around) if right + x > -margin and left + x < self.width + margin]
        return [points + (x, 0) for x in shifts]  # noqa: RUF005


def whole(drawing: Drawing) -> View:
    return View(drawing, -OVERLAP, 0, drawing.width + 2 * OVERLAP, drawing.height, 1, 1, whole=True, shades=4)


def close_up(box: Box, drawing: Drawing, focus: frozenset[str] = frozenset()) -> View:
    left, top, right, bottom = box
    width = max(right - left, (bottom - top) / 1.8, NARROWEST)
    if width > drawing.width / 2:
        return whole(drawing)
    height = min(max(bottom - top, 0.72 * width), drawing.height)
    top = min(max((top + bottom - height) / 2, 0), drawing.height - height)
    scale = CLOSE_UP_WIDTH / width
    # Few sizes, so that sprites are shared. On a phone, even the least has to be legible.
    size = 2 if scale > 1.75 else 1.65 if scale > 1.28 else 1.4
    left = (left + right - width) / 2
    return View(drawing, left, top, CLOSE_UP_WIDTH, int(height * scale), scale, size, focus=focus)


def front(box: Box, drawing: Drawing, focus: frozenset[str]) -> View:
    """Returns a close-up of exactly that box, with the largest lettering."""
    left, top, right, bottom = box
    scale, height = FRONT_WIDTH / (right - left), bottom - top
    top = min(max(top, 0), drawing.height - height)
    return View(drawing, left, top, FRONT_WIDTH, int(height * scale), scale, 1.5, focus=focus)


def _enclosing(boxes: Iterable[Box], drawing: Drawing) -> Box:
    """Returns the narrowest box around them all, which may lie across the edge of the map."""
    boxes = list(boxes)
    found = []
    for start in sorted({box[0] for box in boxes}):
        right = max(box[2] + (drawing.width if box[0] < start else 0) for box in boxes)
        found.append((start, min(box[1] for box in boxes), right, max(box[3] for box in boxes)))
    return min(found, key=lambda box: box[2] - box[0])


def _near_point(space: str, neighbour: str, drawing: Drawing) -> Point:
    """Returns the middle of the neighbour, or of the near end of a wide sea zone."""
    x, y = drawing.centres[neighbour]
    if neighbour in drawing.land or (space, neighbour) not in drawing.crossings:
        return x, y
    border_x, border_y, _ = drawing.crossings[space, neighbour][0]
    border_x = drawing.wrapped(border_x, x)
    share = min(1, SEA_SHOWN / dist((border_x, border_y), (x, y)))
    return border_x + (x - border_x) * share, border_y + (y - border_y) * share


def surroundings(spaces: Sequence[str], board: MapBoard, drawing: Drawing) -> Box:
    """Returns a box with all of each space, and enough of each neighbour for its name and units."""
    boxes = []
    for space in spaces:
        left, top, right, bottom = drawing.boxes[space]
        boxes.append((left - 20, top - 20, right + 20, bottom + 20))
        for neighbour in board.neighbours[space]:
            x, y = _near_point(space, neighbour, drawing)
            boxes.append((x - 70, y - 65, x + 70, y + 65))
    return _enclosing(boxes, drawing)


def battle_groups(battles: Sequence[str], board: MapBoard, drawing: Drawing) -> list[list[str]]:
    """Returns the battles in one or two groups: the two largest, if they are too scattered for that."""

    def span(one: Box, other: Box) -> float:
        left, top, right, bottom = _enclosing((one, other), drawing)
        return max(right - left, (bottom - top) / 1.5)

    groups: dict[tuple[str, ...], Box] = {
        (space,): surroundings([space], board, drawing) for space in battles
    }
    while len(groups) > 1:
        width, one, other = min((span(groups[a], groups[b]), a, b) for a, b in combinations(groups, 2))
        if width > WIDEST_FIGHT * (1.25 if len(groups) > 2 else 1):
            break
        groups[one + other] = _enclosing((groups.pop(one), groups.pop(other)), drawing)
    ordered = [sorted(group, key=battles.index) for group in groups]
    return sorted(ordered, key=lambda group: (-len(group), battles.index(group[0])))[:2]
