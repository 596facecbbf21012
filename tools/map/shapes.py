"""Small helpers over shapely."""

import math
import random
from collections.abc import Sequence
from itertools import pairwise

import shapely
from shapely import Geometry, Polygon

Shapes = dict[str, Geometry]
Point = Sequence[float]
NO_SPACES = {"ice", "lake"}


def pieces(shape: Geometry, least: float = 0) -> list[Polygon]:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return [part for part in parts if isinstance(part, Polygon) and part.area > least]


def meander(points: Sequence[Point], step: float, sway: float) -> list[Point]:
    """Returns the same path with small bends, so that a cut looks like a frontier."""
    path = [points[0]]
    for start, end in pairwise(points):
        chance = random.Random(f"{start}{end}")
        steps = max(1, round(math.dist(start, end) / step))
        for n in range(1, steps):
            path.append(
                [
                    a + (b - a) * n / steps + chance.uniform(-sway, sway)
                    for a, b in zip(start, end, strict=True)
                ]
            )
        path.append(end)
    return path
