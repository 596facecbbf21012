"""The things that stand in a space: its name and value, stacks of units, and tags."""

from functools import lru_cache
from itertools import combinations
from math import cos, pi, sin

from pbem.reports.axis_allies import icons
from pbem.reports.axis_allies.palette import FIRE, FULL, GOLD, PAPER, SHADES, Livery
from pbem.reports.axis_allies.sprites import Sketch, Sprite, above, beside, lettering, shortened

NAME = 14
COUNT = 16


@lru_cache(maxsize=1024)
def _plaque(width: int, height: int, radius: float, paint: int, edge: int) -> Sprite:
    sketch = Sketch(width, height, fine=3)
    sketch.plaque((0, 0, width, height), radius, paint, edge)
    return sketch.sprite()


def mounted(
    content: Sprite, paint: int, margin: tuple[int, int], radius: float, face: int | None = None
) -> Sprite:
    across, down = margin
    pixels = _plaque(content.width + 2 * across, content.height + 2 * down, radius, paint, 1).pixels.copy()
    if face is not None:
        inside = pixels[down:-down, across:-across]
        inside[inside == paint] = face
    content.stamp(pixels, across, down)
    return Sprite(pixels)


def _in_livery(content: Sprite, livery: Livery, size: float) -> Sprite:
    return mounted(content, livery.counter, (round(3 * size), round(1.4 * size)), 3 * size, livery.face)


@lru_cache(maxsize=4096)
def counter(livery: Livery, kind: str, count: int, size: float) -> Sprite:
    number = lettering(str(count), COUNT * size)
    # Figures have no tails, so the foot of the line is spare.
    number = Sprite(number.pixels[: round(16.4 * size)])
    return _in_livery(beside([icons.unit(kind, size), number], round(1.5 * size)), livery, size)


@lru_cache(maxsize=256)
def flag(livery: Livery, size: float) -> Sprite:
    """The emblem that heads a stack which is not the owner's."""
    pixels = icons.emblem(livery.emblem, size).pixels
    return mounted(
        Sprite(pixels), livery.counter, (round(2.4 * size), round(2.4 * size)), 3 * size, livery.face
    )


@lru_cache(maxsize=1024)
def badge(livery: Livery | None, value: int, capital: bool, size: float) -> Sprite:
    """The owner's emblem and the territory's value. It is round, so that it is not taken for a counter."""
    parts = [icons.emblem(livery.emblem, size * 0.9)] if livery else []
    content = beside([*parts, lettering(str(value), 13 * size)], round(size))
    return mounted(content, GOLD if capital else PAPER, (round(4 * size), round(size)), 8 * size)


@lru_cache(maxsize=2048)
def name(text: str, lines: int, size: float, wet: bool = False) -> Sprite:
    """Broken into that many lines, or as many as it has words, as evenly as may be."""
    words = text.replace("-", "- ").split()
    breaks = combinations(range(1, len(words)), min(lines, len(words)) - 1)
    ways = [
        [
            " ".join(words[a:b]).replace("- ", "-")
            for a, b in zip((0, *cuts), (*cuts, len(words)), strict=True)
        ]
        for cuts in breaks
    ]
    rows = min(ways, key=lambda way: max(map(len, way)))
    return above([lettering(row, NAME * size, FULL - 1 if wet else FULL) for row in rows], -round(size))


@lru_cache(maxsize=256)
def battle(result: str, size: float) -> Sprite:
    """A burst, and the result in a word."""
    side = round(22 * size)
    burst = Sketch(side, side, size)
    for paint, outer, inner, edge in ((FIRE, 10.5, 6, 0.8), (GOLD, 5.6, 3.4, 0.25)):
        radii = enumerate([outer, inner] * 8)
        burst.shape([(11 + r * sin(n * pi / 8), 11 - r * cos(n * pi / 8)) for n, r in radii], paint, edge)
    word = lettering("   " + shortened(result, 13 * size, 70 * size), 13 * size)
    plate = mounted(word, GOLD, (round(3 * size), round(size)), 2 * size)
    pixels = beside([burst.sprite(), plate], -round(10 * size)).pixels
    burst.sprite().stamp(pixels, 0, 0)
    return Sprite(pixels)


@lru_cache(maxsize=256)
def tag(text: str, size: float) -> Sprite:
    """Pale lettering on ink, for a mark that a rule has left or a pointer to more units."""
    word = lettering(shortened(text, 12 * size, 90 * size), 12 * size)
    pixels = mounted(word, PAPER, (round(4 * size), round(1.5 * size)), 0).pixels
    pixels[1:-1, 1:-1] ^= SHADES - 1
    return Sprite(pixels)
