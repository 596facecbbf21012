"""Every board shares these colours, and the powers are given theirs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import dist

import numpy as np
from PIL import Image, ImageColor

from pbem.reports.maps.sprites import INK as INK

PAPER = "#fffdf6"
SEA = "#c1dff5"
SEA_INK = "#10314f"
FAR_SEA = "#a2c6e4"
CANAL = "#d8ecfa"
ICE = "#f4f8fa"
NEUTRAL = "#e5e2d8"
RED = "#e3170a"
GOLD = "#ffd92e"


@dataclass(frozen=True)
class PowerColours:
    """One entry of colours.toml."""

    land: str
    counter: str
    lettering: str
    emblem: str
    usual: Sequence[str] = field(default=(), compare=False)


def assign_colours(powers: Sequence[str], choices: Sequence[PowerColours]) -> dict[str, PowerColours]:
    """Gives known powers their usual colours and the rest what is free. If too few are free, some share."""
    chosen: dict[str, PowerColours] = {}
    for choice in choices:
        if power := next((name for name in choice.usual if name in powers and name not in chosen), None):
            chosen[power] = choice
    free = [choice for choice in choices if choice not in chosen.values()] + list(choices)
    for n, power in enumerate(name for name in powers if name not in chosen):
        chosen[power] = free[n % len(free)]
    return {power: chosen[power] for power in powers}


def blends(pairs: Iterable[tuple[str, str]], count: int) -> np.ndarray:
    """Returns, for each pair of colours, that many RGB values from the one to the other."""
    ends = np.array([[ImageColor.getrgb(colour) for colour in pair] for pair in pairs])
    return np.linspace(ends[:, 0], ends[:, 1], count, axis=1).round().astype(np.uint8)


@lru_cache(maxsize=16)
def png_palette(powers: tuple[PowerColours, ...], count: int) -> Image.Image:
    """Returns the colours to save a map in. Saved in full RGB, it would be twice as large."""
    pairs = [(colour, SEA_INK) for colour in (SEA, FAR_SEA, CANAL)]
    pairs += [(colour, INK) for colour in (ICE, NEUTRAL, PAPER, RED, GOLD)]
    for power in powers:
        pairs += [(power.land, INK), (power.counter, INK), (power.counter, power.lettering)]
    shades = blends(pairs, count)
    kept = np.unique(shades[:, [0, -1]].reshape(-1, 3), axis=0).tolist()
    for shade in shades.reshape(-1, 3).tolist():
        # A colour close to another adds to the file, and Pillow could take it for the other.
        if min(dist(shade, colour) for colour in kept) > 110 / count:
            kept.append(shade)
    palette = Image.new("P", (1, 1))
    palette.putpalette([value for colour in kept[:256] for value in colour])
    return palette
