"""The map of an Axis & Allies game is drawn from plain data. See docs/developing/maps.md.

Unit icons, colours, and each board's outlines and regions are files in templates/axis_allies/map/.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from pbem.reports.maps.axis_allies import fronts, views
from pbem.reports.maps.axis_allies.board import Data, MapBoard, Scene, read_board, read_scene, require
from pbem.reports.maps.axis_allies.drawing import COLOURS, DEFAULT, Box, Drawing, find_drawing
from pbem.reports.maps.axis_allies.palette import assign_colours
from pbem.reports.maps.axis_allies.picture import DrawnMap, draw


@dataclass(frozen=True)
class PositionMap:
    """One position, ready to be drawn. The methods that return bytes return a PNG."""

    drawing: Drawing
    board: MapBoard
    scene: Scene
    whole = "the world"
    kinds_of_space = ("a territory", "a sea zone")

    @property
    def spaces(self) -> Collection[str]:
        return self.drawing.numbers

    @property
    def regions(self) -> Mapping[str, Box]:
        return self.drawing.regions

    def world(self) -> bytes:
        return self.picture().png()

    def region(self, name: str) -> bytes:
        require([name], self.regions, "region")
        return self.picture(self.regions[name]).png()

    def around(self, spaces: Sequence[str]) -> bytes:
        """Draws those spaces and their neighbours, or the whole world if they span more than half of it."""
        return self.close_up(spaces).png()

    def in_words(self, spaces: Sequence[str]) -> str:
        return ""

    def fighting(self, most: int = 2) -> list[tuple[list[str], bytes]]:
        """Returns up to two close-ups, each with the battle spaces that it holds."""
        groups = views.battle_groups(list(dict(self.scene.battles)), self.board, self.drawing)
        return [(spaces, self.around(spaces)) for spaces in groups[:most]]

    def fronts(self, power: str, enemies: Collection[str], most: int) -> list[bytes]:
        return [each.png() for each in self.front_pictures(power, enemies, most)]

    def front_pictures(self, power: str, enemies: Collection[str], most: int) -> list[DrawnMap]:
        """Draws close-ups of the battles that the power has yet to fight, or else of its fronts."""
        found = islice(fronts.views_of(power, enemies, self.board, self.scene, self.drawing), most)
        return [draw(self.board, self.scene, view) for view in found]

    def picture(self, box: Box | None = None) -> DrawnMap:
        view = views.close_up(box, self.drawing) if box else views.whole(self.drawing)
        return draw(self.board, self.scene, view)

    def close_up(self, spaces: Sequence[str]) -> DrawnMap:
        if not spaces:
            raise ValueError("A close-up needs at least one space.")
        require(spaces, self.drawing.numbers, "space")
        box = views.surroundings(spaces, self.board, self.drawing)
        focus = frozenset(spaces).union(*(self.board.neighbours[space] for space in spaces))
        return draw(self.board, self.scene, views.close_up(box, self.drawing, focus))


def map_of(scenario: Data, scene: Data, drawing_name: str | None = None) -> PositionMap | None:
    """Returns None if the drawing does not fit the scenario. Raises ValueError for a name that it lacks."""
    drawing = find_drawing(drawing_name or DEFAULT)
    board = read_board(scenario, drawing) if drawing else None
    return PositionMap(drawing, board, read_scene(scene, board)) if drawing and board else None


def colours(powers: Sequence[str], drawing_name: str | None = None) -> dict[str, str]:
    """Returns each power's "#rrggbb", as its territories have it on the map."""
    assigned = assign_colours(powers, COLOURS) if find_drawing(drawing_name or DEFAULT) else {}
    return {power: each.land for power, each in assigned.items()}
