"""Draws the things that stand in a space: its value, counters for units, and tags.

To add an icon, see templates/axis_allies/map/unit-icons.toml.
"""

from collections.abc import Iterable
from functools import lru_cache
from math import pi
from typing import Any

import numpy as np

from pbem.reports.maps.axis_allies.boxes import SpriteBox, row, single
from pbem.reports.maps.axis_allies.drawing import Path, read_toml
from pbem.reports.maps.axis_allies.palette import GOLD, INK, PAPER, RED, PowerColours
from pbem.reports.maps.sprites import Sprite, lettering, plate, polygons, printable, stamp

UNITS = read_toml("unit-icons.toml")
EMBLEMS = read_toml("emblems.toml")
ICON_HEIGHT = 14
_TRANSPARENT = "#00000000"
_PENNANT = {"shapes": [{"points": "0,1 10,4.8 1.8,8.6 1.8,13.5 0,13.5"}]}


def _around(x: float, y: float, radii: list[float]) -> Path:
    """Returns a point at each distance from the centre, spread evenly around it."""
    angles = np.linspace(0, 2 * pi, len(radii), endpoint=False)
    return np.column_stack([x + np.sin(angles) * radii, y - np.cos(angles) * radii])


def _outline(shape: dict[str, Any]) -> Path:
    if "circle" in shape:
        x, y, radius = shape["circle"]
        return _around(x, y, [radius] * 24)
    points = np.array([point.split(",") for point in shape["points"].split()], dtype=float)
    if "mirror" in shape:
        points = np.concatenate([points, points[::-1] * (-1, 1)])
        points[:, 0] += shape["mirror"]
    return points


def _icon(icon: dict[str, Any], size: float, colour: str) -> Sprite:
    shapes = [
        (_outline(shape) * size, _TRANSPARENT if shape.get("cut") else colour) for shape in icon["shapes"]
    ]
    return polygons(shapes, ICON_HEIGHT * size)


@lru_cache(maxsize=256)
def unit(kind: str, size: float, colour: str = INK) -> Sprite:
    """Draws the kind's icon or, if it has none, the start of its name, which the key spells out."""
    if kind in UNITS:
        return _icon(UNITS[kind], size, colour)
    return lettering(printable(kind)[:4].upper(), 10 * size, colour)


def in_order(kinds: Iterable[str]) -> list[str]:
    """Sorts kinds of unit as the file of icons does, with the others last."""
    kinds = set(kinds)
    return [kind for kind in UNITS if kind in kinds] + sorted(kinds - set(UNITS))


def _on_plate(content: SpriteBox, colour: str, across: float, down: float, radius: float) -> Sprite:
    """Returns the content on a plate, with margins of `across` and `down`."""
    x, y = round(across), round(down)
    sprite = plate(content.width + 2 * x, content.height + 2 * y, radius, colour)
    content.stamp(sprite, x, y)
    return sprite


@lru_cache(maxsize=512)
def counter(power: PowerColours, kind: str, count: int, size: float) -> Sprite:
    number = lettering(str(count), 16 * size, power.lettering)
    # Figures have no tails, so the foot of the line is spare.
    number = number.crop((0, 0, number.width, round(16.4 * size)))
    face = row([single(unit(kind, size, power.lettering)), single(number)], round(1.5 * size))
    return _on_plate(face, power.counter, 3 * size, 1.4 * size, 3 * size)


@lru_cache(maxsize=128)
def flag(power: PowerColours, size: float, side: float = 19, radius: float = 3) -> Sprite:
    """Draws the power's emblem, which heads a row of counters that are not the owner's."""
    emblem = _icon(EMBLEMS[power.emblem], size, power.lettering)
    sprite = plate(round(side * size), round(side * size), radius * size, power.counter)
    stamp(sprite, emblem, (sprite.width - emblem.width) // 2, (sprite.height - emblem.height) // 2)
    return sprite


@lru_cache(maxsize=256)
def badge(owner: PowerColours | None, value: int, capital: bool, size: float) -> Sprite:
    """Draws the owner's emblem and the territory's value. It is round, so as not to look like a counter."""
    end = SpriteBox(round(3 * size), round(17 * size))
    start = single(flag(owner, size, 17, 9)) if owner else end
    face = row([start, single(lettering(str(value), 13 * size)), end])
    return _on_plate(face, GOLD if capital else PAPER, 0, 0, 9 * size)


@lru_cache(maxsize=32)
def battle(result: str, size: float) -> Sprite:
    """Draws a burst, and the result in a word."""
    burst = polygons([(_around(9, 9, [9, 5] * 8) * size, RED)], 18 * size)
    face = row([single(burst), single(lettering(result, 13 * size, widest=70 * size))])
    return _on_plate(face, GOLD, 2 * size, size, 2 * size)


@lru_cache(maxsize=128)
def city(name: str, size: float) -> Sprite:
    """Draws a pennant, and the name of a victory city."""
    face = row(
        [single(_icon(_PENNANT, size * 0.9, RED)), single(lettering(name, 12 * size, widest=90 * size))]
    )
    return _on_plate(face, PAPER, 3 * size, size, 0)


@lru_cache(maxsize=64)
def damage(words: str, size: float) -> Sprite:
    """Draws a complex in red, and how much damage it has."""
    face = row([single(unit("complex", size, RED)), single(lettering(words, 13 * size))], round(2 * size))
    return _on_plate(face, GOLD, 3 * size, 1.4 * size, 2 * size)


def tag(text: str, size: float) -> Sprite:
    """Draws pale lettering on ink, for a mark that a rule has left or a pointer to more units."""
    return _on_plate(single(lettering(text, 12 * size, PAPER, 90 * size)), INK, 4 * size, 1.5 * size, 0)
