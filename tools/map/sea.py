"""Cuts the water into sea zones."""

from typing import Any

import shapely
from shapely import Geometry, LineString, MultiPoint

from tools.map.shapes import NO_SPACES, Point, Shapes, meander, pieces

CUT_WIDTH = 0.15
FROM_COAST = 14


def landfall(pair: str, near: Point, land: Shapes, coast: Geometry) -> list[Point]:
    """Returns a line's start, straight out from the coast so that no zone comes close to the wrong land."""
    one, other = (land[name].buffer(0.3) for name in pair.split("|"))
    ends = MultiPoint(shapely.get_coordinates(one & other & coast))
    if ends.is_empty:
        raise SystemExit(f"The border {pair} does not reach the coast.")
    end = shapely.Point(shapely.shortest_line(ends, shapely.Point(near)).coords[0])
    at_sea = [
        point
        for point in shapely.points(end.buffer(FROM_COAST).exterior.coords)
        if not any(shape.contains(point) for shape in land.values())
    ]
    clearance = shapely.distance(at_sea, coast)
    clear = [point for point, gap in zip(at_sea, clearance, strict=True) if gap >= 0.8 * clearance.max()]
    return [end.coords[0], min(clear, key=shapely.Point(near).distance).coords[0]]


def cuts(sea: dict[str, Any], land: Shapes, ground: Geometry) -> list[LineString]:
    coast = ground.boundary
    lines = []
    for line in sea["lines"]:
        first, *middle, last = line
        start = landfall(first, line[1], land, coast) if isinstance(first, str) else [first]
        end = landfall(last, line[-2], land, coast) if isinstance(last, str) else [last]
        lines.append(LineString([*start, *middle, *reversed(end)]))
    return lines + [LineString(meander(edge, step=9, sway=3)) for edge in sea["ice"]]


def with_sea_zones(land: Shapes, sea: dict[str, Any], size: list[int]) -> tuple[Shapes, Geometry]:
    """Returns every space, and the lines between sea zones."""
    ground = shapely.union_all(list(land.values()))
    lines = shapely.union_all(cuts(sea, land, ground))
    spaces = dict(land)
    for water in pieces(shapely.box(0, 0, *size) - ground - lines.buffer(CUT_WIDTH, quad_segs=2)):
        names = [name for name, points in sea["zones"].items() if water.intersects(MultiPoint(points))]
        water = water.buffer(CUT_WIDTH * 1.2, join_style="mitre", mitre_limit=2)
        if len(names) > 1:
            print(f"No line parts {', '.join(names)}")
        if not names:
            # A bay that a line has cut off is filled in.
            names = [max(land, key=lambda name: (land[name] & water).area)]
            if water.area > 150:
                print(f"Water at {water.centroid.x:.0f}, {water.centroid.y:.0f} has become {names[0]}")
        spaces[names[0]] = spaces[names[0]] | water if names[0] in spaces else water
    dry = shapely.union_all([shape for name, shape in spaces.items() if name in land or name in NO_SPACES])
    return spaces, shapely.line_merge(lines - dry)
