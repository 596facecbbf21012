"""Makes a board's drawing from Natural Earth's outlines.

    pip install --constraint constraints.txt --editable '.[map]'
    npm pack world-atlas@2.0.2 && tar xzf world-atlas-2.0.2.tgz
    python -m tools.map classic package/countries-50m.json

It lists every contact that differs from the borders in the board's scenario, and fails if there is one.
"""

import argparse
import json
import tomllib
from pathlib import Path
from typing import Any

import shapely
from shapely import Geometry

from pbem.resources import shipped
from tools.map import anchors, contacts, earth, land, sea
from tools.map.shapes import Shapes, pieces

BOARDS = Path(__file__).with_name("boards")
DRAWINGS = shipped("templates") / "axis_allies" / "map"


def read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def read_warp(board: str) -> dict[str, Any]:
    """Returns a board's warp. One that is `like` another board's takes from it each key that it lacks."""
    warp = read(BOARDS / board / "warp.toml")
    return read_warp(warp["like"]) | warp if "like" in warp else warp


def path(line: Geometry, tolerance: float = 0.35) -> list[int]:
    """Returns the line's points in tenths of a pixel: x, y, x, y..."""
    return [round(10 * n) for n in shapely.get_coordinates(line.simplify(tolerance)).ravel()]


def outlines(spaces: Shapes) -> list[tuple[str, list[int]]]:
    """Returns the outlines largest first, so that painting them in order needs no holes."""
    rings = [(name, part.exterior) for name, shape in spaces.items() for part in pieces(shape, 20)]
    rings.sort(key=lambda ring: -shapely.Polygon(ring[1]).area)
    return [(name, path(ring)) for name, ring in rings]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("board", choices=sorted(folder.name for folder in BOARDS.iterdir()))
    parser.add_argument("countries", type=Path, help="countries-50m.json from the npm package world-atlas")
    given = parser.parse_args()
    if not given.countries.is_file():
        parser.error(f"{given.countries} is not a file")
    claims, waters = (read(BOARDS / given.board / f"{name}.toml") for name in ("land", "sea"))
    warp = read_warp(given.board)
    scenario = read(shipped("scenarios") / f"{claims['scenario']}.toml")
    board = scenario["land"] | scenario["sea"]
    borders = {frozenset((name, other)) for name, space in board.items() for other in space["borders"]}
    borders -= {frozenset(canal["between"]) for canal in scenario["canals"]}

    dry = land.laid_out(earth.territories(earth.countries(given.countries), claims["claims"]), warp)
    spaces, lines = sea.with_sea_zones(dry, waters, warp["size"])
    if lost := sorted(set(board) - set(spaces)):
        raise SystemExit(f"Not drawn: {', '.join(lost)}")
    dots = contacts.dots(spaces, borders)
    spaces = contacts.widened(spaces, set(scenario["land"]), borders, dots)
    faults = list(contacts.faults(spaces, borders, dots, warp["size"][0]))
    drawing = {
        "size": warp["size"],
        "land": sorted(scenario["land"]),
        "centres": {name: anchors.centre(spaces[name]) for name in sorted(board)},
        "edge_points": {name: anchors.edge_points(spaces[name]) for name in sorted(board)},
        "crossings": [
            [a, b, anchors.crossings(spaces[a], spaces[b], warp["size"][0])]
            for a, b in sorted(map(sorted, borders))
        ],
        "outlines": outlines(spaces),
        "sea_lines": [path(line) for line in shapely.get_parts(lines)],
        "dots": dots,
    }
    file = DRAWINGS / given.board / "outlines.json"
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps(drawing, separators=(",", ":")) + "\n", encoding="utf-8")
    print(*faults, f"{len(faults)} faults, {len(dots)} dots, {file.stat().st_size // 1000} KB", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    raise SystemExit(main())
