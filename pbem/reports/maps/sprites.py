"""Draws lettering and smooth shapes as sprites: small RGBA images to be stamped on a picture."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from math import ceil

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pbem.resources import shipped

INK = "#161a20"
Sprite = Image.Image
_FINE = 4  # shapes are drawn this much larger and then reduced, to be smooth
_IN_FONT = re.compile("[ -~\xa1-\u017f\u2013\u2014\u2018\u2019\u201c\u201d\u2026]")


def stamp(canvas: Image.Image, sprite: Sprite, x: int, y: int) -> None:
    if canvas.mode == "RGBA":
        canvas.alpha_composite(sprite, (x, y))
    else:
        canvas.paste(sprite, (x, y), sprite)


@cache
def _font(pixels: int) -> ImageFont.FreeTypeFont:
    # The basic layout gives the same result whether or not the host has libraqm.
    file = shipped("templates") / "font" / "RobotoCondensed-Bold.ttf"
    return ImageFont.truetype(file, pixels, layout_engine=ImageFont.Layout.BASIC)


def printable(text: str) -> str:
    """Returns the text on one line. A letter that the font lacks loses its accent, or becomes "?"."""
    letters = []
    for letter in " ".join(unicodedata.normalize("NFC", text[:400]).split()):
        found = _IN_FONT.search(letter + unicodedata.normalize("NFKD", letter)[0])
        letters.append(found[0] if found else "?")
    return "".join(letters)


def draw_text(text: str, pixels: float, colour: str = INK, widest: float = 2000) -> Sprite:
    """Draws a line of text, cut short with an ellipsis if it is wider than `widest`."""
    font = _font(round(pixels))
    text = printable(text)
    while len(text) > 1 and font.getlength(text) > widest:
        fitting = int(len(text) * widest / font.getlength(text))
        text = text[: min(len(text) - 2, fitting)].rstrip() + "\u2026"
    sprite = Image.new("RGBA", (ceil(font.getlength(text)) + 1, round(pixels * 1.1)), f"{colour}00")
    ImageDraw.Draw(sprite).text((0, round(pixels * 0.86)), text, colour, font, "ls")
    return sprite


lettering = lru_cache(maxsize=768)(draw_text)  # for words that the next picture will have too


def plate(width: int, height: int, radius: float, colour: str) -> Sprite:
    """Draws a rectangle with round corners and an inked edge."""
    image = Image.new("RGBA", (width * _FINE, height * _FINE))
    corners = (0, 0, image.width - 1, image.height - 1)
    ImageDraw.Draw(image).rounded_rectangle(corners, radius * _FINE, colour, INK, _FINE)
    return image.reduce(_FINE)


def polygons(shapes: Sequence[tuple[np.ndarray, str]], height: float) -> Sprite:
    """Paints each outline in its colour, on a sprite that is just wide enough."""
    width = max(outline[:, 0].max() for outline, _ in shapes)
    image = Image.new("RGBA", (ceil(width) * _FINE, ceil(height) * _FINE))
    for outline, colour in shapes:
        ImageDraw.Draw(image).polygon(list(outline.ravel() * _FINE), colour)
    return image.reduce(_FINE)
