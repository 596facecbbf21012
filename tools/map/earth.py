"""Natural Earth's countries, read from TopoJSON and shared out among the territories."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely import Polygon

from tools.map.shapes import Shapes, meander, pieces


def countries(path: Path) -> Shapes:
    topology = json.loads(path.read_text(encoding="utf-8"))
    scale, shift = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, axis=0) * scale + shift for arc in topology["arcs"]]

    def ring(numbers: list[int]) -> Polygon:
        points = np.concatenate([arcs[n] if n >= 0 else arcs[~n][::-1] for n in numbers])
        # Siberia crosses the date line, and has to stay in one piece.
        if np.ptp(points[:, 0]) > 180 or points[:, 0].min() < -179.9:
            points[points[:, 0] < 0, 0] += 360
        return shapely.make_valid(Polygon(points))

    found = {}
    for country in topology["objects"]["countries"]["geometries"]:
        polygons = country["arcs"] if country["type"] == "MultiPolygon" else [country["arcs"]]
        parts = [part for rings in polygons for part in pieces(ring(rings[0]))]
        found[country["properties"]["name"]] = shapely.union_all(parts)
    return found


def territories(earth: Shapes, claims: list[dict[str, Any]]) -> Shapes:
    unclaimed = dict(earth)
    held: dict[str, list[Polygon]] = {}
    for claim in claims:
        cut = shapely.box(-180, -90, 360, 90)
        if corners := claim.get("within"):
            cut = Polygon(meander([*corners, corners[0]], step=1.1, sway=0.22)).buffer(0)
        for name in claim["of"].split(", "):
            held.setdefault(claim["space"], []).extend(pieces(unclaimed[name] & cut))
            unclaimed[name] -= cut
    return {space: shapely.union_all(parts) for space, parts in held.items()}
