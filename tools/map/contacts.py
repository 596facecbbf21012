"""Makes the drawing's contacts agree with the scenario's borders, and reports those that do not."""

from collections.abc import Iterator
from itertools import combinations

import shapely
from shapely import Geometry, MultiPolygon
from shapely.affinity import translate

from tools.map.shapes import NO_SPACES, Point, Shapes, pieces

Borders = set[frozenset[str]]

SHORTEST_BORDER = 20
NARROWEST_GAP = 7.8
DOT_RADIUS = 9


def _near_without_border(spaces: Shapes, borders: Borders, within: float) -> Iterator[tuple[str, str]]:
    for one, other in combinations(sorted(set(spaces) - NO_SPACES), 2):
        if frozenset((one, other)) not in borders and shapely.dwithin(spaces[one], spaces[other], within):
            yield one, other


def dots(spaces: Shapes, borders: Borders) -> list[Point]:
    """Returns the corners where four spaces border in a ring and not across it, each to get a dot."""
    found: list[Point] = []
    for one, other in _near_without_border(spaces, borders, 1):
        corner = shapely.shortest_line(spaces[one], spaces[other]).centroid
        if not any(corner.distance(shapely.Point(dot)) < DOT_RADIUS for dot in found):
            found.append((round(corner.x, 1), round(corner.y, 1)))
    return found


def widened(spaces: Shapes, land: set[str], borders: Borders, corners: list[Point]) -> Shapes:
    """Widens, at the land's cost, each sliver that alone parts two spaces which do not border."""
    spaces = dict(spaces)
    covered = shapely.MultiPoint(corners).buffer(DOT_RADIUS)
    for pair in list(_near_without_border(spaces, borders, NARROWEST_GAP)):
        giver, other = sorted(pair, key=lambda name: name not in land)
        for _ in range(3):
            gap = shapely.shortest_line(spaces[giver] - covered, spaces[other] - covered)
            if giver in land and gap.length < NARROWEST_GAP - 0.3:
                sliver = min(spaces, key=lambda name: spaces[name].distance(gap.centroid))
                too_near = (spaces[giver] & spaces[other].buffer(NARROWEST_GAP + 0.3)) - covered
                bite = min(pieces(too_near), key=gap.distance, default=too_near)
                spaces[giver] = MultiPolygon(pieces(spaces[giver] - bite, 20))
                spaces[sliver] = MultiPolygon(pieces(spaces[sliver] | bite.buffer(0.1), 20))
    return spaces


def faults(spaces: Shapes, borders: Borders, corners: list[Point], width: int) -> Iterator[str]:
    covered = shapely.MultiPoint(corners).buffer(DOT_RADIUS)
    shapes = {
        name: MultiPolygon(pieces(shape - covered)) for name, shape in spaces.items() if name not in NO_SPACES
    }
    copies: dict[str, Geometry] = {
        name: shapely.GeometryCollection([translate(shape, x) for x in (0, width, -width)])
        for name, shape in shapes.items()
    }
    for one, other in combinations(shapes, 2):
        here, there = shapes[one], copies[other]
        if frozenset((one, other)) in borders:
            length = (here.boundary & there.buffer(0.7)).length
            if length < SHORTEST_BORDER:
                yield f"Missing or short ({length:.0f} px): {one}, {other}"
        elif any(shapely.dwithin(here, copy, NARROWEST_GAP - 0.5) for copy in there.geoms):
            x, y = shapely.shortest_line(here, there).coords[0]
            yield f"False or too near ({here.distance(there):.0f} px) at {x:.0f}, {y:.0f}: {one}, {other}"
