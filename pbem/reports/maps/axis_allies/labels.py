"""A label has what must be shown for one space, and the shapes that it can be arranged in."""

import textwrap
from collections.abc import Iterator
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from PIL import Image, ImageOps

from pbem.reports.maps.axis_allies import counters
from pbem.reports.maps.axis_allies.board import MapBoard, Scene
from pbem.reports.maps.axis_allies.boxes import SpriteBox, UnitCount, column, row, single
from pbem.reports.maps.axis_allies.palette import INK, PAPER, SEA_INK, PowerColours
from pbem.reports.maps.sprites import lettering

CARD_MARGIN = 4


class SpaceLabel(NamedTuple):
    space: str
    value: int | None  # None at sea
    owner: PowerColours | None
    capital: bool
    city: str
    stacks: tuple[tuple[PowerColours, tuple[UnitCount, ...]], ...]
    battles: tuple[str, ...]
    marks: tuple[str, ...]
    damage: int

    def pointing(self, words: str) -> "SpaceLabel":
        """Returns the label with a tag of those words in place of its city, units and marks."""
        if not (self.stacks or self.marks):
            return self
        return self._replace(city="", stacks=(), marks=(words,), damage=0)

    def headings(self, size: float) -> list[SpriteBox]:
        """Returns the name, value and city in each shape that they can take, the widest first."""
        if self.value is None and self.space[-1].isdigit():
            # A zone is looked for by its number, so that is large and never parted from its "SZ".
            return [single(lettering(self.space, 18 * size, SEA_INK), self.space)]
        city = [single(counters.city(self.city, size), self.city)] if self.city else []
        return [column([name, *city]) for name in self._names(size)]

    def _names(self, size: float) -> list[SpriteBox]:
        text = self.space.upper() if self.capital else self.space
        pixels, colour = (13 * size, SEA_INK) if self.value is None else (14 * size, INK)
        lengths = (len(text), ceil(0.65 * len(text)), 1)
        ways = dict.fromkeys(tuple(textwrap.wrap(text, most, break_long_words=False)) for most in lengths)
        names = [
            column([single(lettering(line, pixels, colour), self.space) for line in way], 0) for way in ways
        ]
        if not (self.value or self.owner):
            return names
        badge = single(counters.badge(self.owner, self.value or 0, self.capital, size))
        return [row([badge, name], round(3 * size)) for name in names[:2]] + [
            column([badge, name]) for name in names
        ]

    def bodies(self, size: float, widths: tuple[int, ...] = (3, 4, 2, 6)) -> Iterator[list[SpriteBox]]:
        """Yields the rows of counters and then of tags, for each of those numbers of counters to a row."""
        damage = f"{self.damage} damage"
        tags = [single(counters.damage(damage, size), damage)] if self.damage else []
        tags += [single(counters.battle(result, size), result) for result in self.battles]
        tags += [single(counters.tag(mark, size), mark) for mark in self.marks]
        longest = max((len(units) for _, units in self.stacks), default=1)
        for most in dict.fromkeys(min(longest, width) for width in widths):
            rows = []
            for colours, units in self.stacks:
                boxes = [
                    single(counters.counter(colours, each.kind, each.number, size), each) for each in units
                ]
                flag = [] if colours == self.owner else [single(counters.flag(colours, size))]
                columns = ceil(len(boxes) / ceil(len(boxes) / most))
                rows += [
                    row(flag + boxes[start : start + columns]) for start in range(0, len(boxes), columns)
                ]
            yield rows + tags

    def blocks(self, size: float) -> Iterator[SpriteBox]:
        """Yields each way to set the whole label as one column."""
        headings = _headings(self._replace(stacks=(), battles=(), marks=(), damage=0), size)
        return (column([heading, *rows]) for rows in self.bodies(size) for heading in headings)


_headings = lru_cache(maxsize=1024)(SpaceLabel.headings)  # every picture has many of the same


def label(space: str, board: MapBoard, scene: Scene) -> SpaceLabel:
    owner = scene.owners.get(space)
    stacks = []
    for power in sorted(board.colours, key=lambda power: power != owner):
        stack = scene.units.get(space, {}).get(power, {})
        if present := [kind for kind, count in stack.items() if count > 0]:
            units = tuple(UnitCount(power, kind, stack[kind]) for kind in counters.in_order(present))
            stacks.append((board.colours[power], units))
    return SpaceLabel(
        space,
        board.values.get(space),
        board.colours[owner] if owner else None,
        space in board.capitals,
        board.cities.get(space, ""),
        tuple(stacks),
        tuple(result for place, result in scene.battles if place == space),
        tuple(mark for place, mark in scene.marks if place == space),
        scene.damage.get(space, 0),
    )


def card(block: SpriteBox) -> SpriteBox:
    blank = Image.new("RGBA", (block.width + 2 * CARD_MARGIN - 2, block.height + 2 * CARD_MARGIN - 2), PAPER)
    paper = single(ImageOps.expand(blank, 1, INK))
    return paper._replace(parts=[*paper.parts, *block.at(CARD_MARGIN, CARD_MARGIN)])
