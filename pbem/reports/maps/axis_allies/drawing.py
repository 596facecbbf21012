"""Loads a drawing from its folder: outlines and regions, with no owners, values or rules."""

import json
import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pbem.reports.maps.axis_allies.palette import PowerColours
from pbem.resources import shipped

FOLDER = shipped("templates") / "axis_allies" / "map"
DEFAULT = "classic"
LAKE = "lake"  # an outline of this name is water, and no space
NO_SPACE = 0  # spaces are numbered from 1

Point = tuple[float, float]
Box = tuple[float, float, float, float]
Path = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Drawing:
    width: int
    height: int
    numbers: dict[str, int]
    land: frozenset[str]
    centres: dict[str, Point]
    boxes: dict[str, Box]
    # Points just inside each space, where a connector can end.
    edge_points: dict[str, Path]
    # For each two spaces that touch, in both orders: where to cross, as x, y and heading in degrees.
    crossings: dict[tuple[str, str], list[tuple[float, float, float]]]
    outlines: list[tuple[str, Path]]
    sea_lines: list[Path]
    # Corners where four spaces meet.
    dots: list[Point]
    regions: dict[str, Box]

    def wrapped(self, x: float, near: float) -> float:
        """Returns `x`, moved by whole widths of the world to be closest to `near`."""
        return x + self.width * round((near - x) / self.width)

    def span(self, one: str, other: str) -> Path:
        """Returns the shortest way from just inside one space to just inside the other."""
        starts = self.edge_points[one]
        gaps = self.edge_points[other][None, :] - starts[:, None]
        gaps[..., 0] = (gaps[..., 0] + self.width / 2) % self.width - self.width / 2
        here, there = np.unravel_index((gaps**2).sum(axis=2).argmin(), gaps.shape[:2])
        return np.array([starts[here], starts[here] + gaps[here, there]])


def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / name).read_text(encoding="utf-8"))


COLOURS = [PowerColours(**entry) for entry in read_toml("colours.toml")["colours"]]


def find_drawing(name: str) -> Drawing | None:
    # The name comes from a scenario, so it is never trusted as a path.
    names = {path.parent.name for path in FOLDER.glob("*/outlines.json")}
    return _load(name) if name in names else None


def _path(numbers: list[int], unit: float = 0.1) -> Path:
    # In column order, a path's bounds are found many times faster.
    return np.asfortranarray(np.reshape(numbers, (-1, 2)) * float(unit))


@cache
def _load(name: str) -> Drawing:
    data = json.loads((FOLDER / name / "outlines.json").read_bytes())
    width, height = data["size"]
    centres = {space: (x, y) for space, (x, y) in data["centres"].items()}
    outlines = [(space, _path(ring)) for space, ring in data["outlines"]]
    boxes = {}
    for space, (x, _) in centres.items():
        # A zone that the edge of the map cuts in two is labelled in its larger part.
        rings = [ring for owner, ring in outlines if owner == space and abs(ring[0, 0] - x) < width / 2]
        points = np.concatenate(rings)
        boxes[space] = (*points.min(axis=0).tolist(), *points.max(axis=0).tolist())
    crossings = {}
    for one, other, places in data["crossings"]:
        crossings[one, other] = [(x, y, heading) for x, y, heading in places]
        crossings[other, one] = [(x, y, heading + 180) for x, y, heading in places]
    return Drawing(
        width=width,
        height=height,
        numbers={space: number for number, space in enumerate(centres, 1)},
        land=frozenset(data["land"]),
        centres=centres,
        boxes=boxes,
        edge_points={space: _path(points, 1) for space, points in data["edge_points"].items()},
        crossings=crossings,
        outlines=outlines,
        sea_lines=[_path(line) for line in data["sea_lines"]],
        dots=[(x, y) for x, y in data["dots"]],
        regions={region: tuple(box) for region, box in read_toml(f"{name}/regions.toml").items()},
    )
