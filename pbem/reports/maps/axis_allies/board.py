"""What the map needs from a scenario and a scene is checked against the drawing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from pbem.reports.maps.axis_allies.drawing import COLOURS, Drawing
from pbem.reports.maps.axis_allies.palette import PowerColours, assign_colours

Data = Mapping[str, Any]
Pair = tuple[str, str]


@dataclass(frozen=True)
class MapBoard:
    values: dict[str, int]
    capitals: frozenset[str]
    cities: dict[str, str]
    # Territories that no unit may enter. Classic has neutrals in their place.
    impassable: frozenset[str]
    colours: dict[str, PowerColours]
    neighbours: dict[str, list[str]]
    canals: dict[Pair, str]
    # Borders that the drawing lacks, and contacts in the drawing that are no border.
    connectors: list[Pair]
    barriers: list[Pair]
    kinds: list[str]


@dataclass(frozen=True)
class MoveArrow:
    power: str
    route: tuple[str, ...]
    kind: str
    air: bool


@dataclass(frozen=True)
class Scene:
    caption: str
    owners: dict[str, str]
    units: dict[str, dict[str, dict[str, int]]]
    moves: list[MoveArrow]
    battles: list[Pair]  # each space and result
    marks: list[Pair]  # each space and name
    damage: dict[str, int]  # to the complex in each territory


def pair(one: str, other: str) -> Pair:
    return min(one, other), max(one, other)


def read_board(scenario: Data, drawing: Drawing) -> MapBoard | None:
    """Returns None if the drawing has other spaces than the scenario, or too few colours."""
    land, sea = scenario.get("land", {}), scenario.get("sea", {})
    powers = scenario.get("powers", [])
    same_spaces = set(land) == drawing.land and set(sea) == set(drawing.numbers) - drawing.land
    if not same_spaces or len(powers) > len(COLOURS):
        return None
    neighbours = {name: list(space.get("borders", [])) for name, space in {**land, **sea}.items()}
    borders = {pair(name, other) for name, others in neighbours.items() for other in others}
    touching = {pair(*spaces) for spaces in drawing.crossings}
    canals = {pair(*canal["between"]): canal["name"] for canal in scenario.get("canals", [])}
    unowned = frozenset(name for name, space in land.items() if not space.get("owner"))
    return MapBoard(
        values={name: space.get("value", 0) for name, space in land.items()},
        capitals=frozenset(power["capital"] for power in powers if power.get("capital")),
        cities={name: space["city"] for name, space in land.items() if space.get("city")},
        impassable=frozenset() if scenario.get("edition", "classic") == "classic" else unowned,
        colours=assign_colours([power["name"] for power in powers], COLOURS),
        neighbours=neighbours,
        canals={spaces: name for spaces, name in canals.items() if spaces in borders},
        connectors=sorted(borders - touching),
        barriers=sorted(touching - borders),
        kinds=list(scenario.get("units", {})),
    )


def require(names: Iterable[str], known: Mapping[str, object], what: str) -> None:
    if unknown := sorted(set(names) - set(known)):
        raise ValueError(f"The map has no {what} called {unknown[0]!r}.")


def read_scene(data: Data, board: MapBoard) -> Scene:
    moves = (
        MoveArrow(m["power"], tuple(space for space, _ in groupby(m["route"])), m["kind"], bool(m.get("air")))
        for m in data.get("moves", [])
    )
    scene = Scene(
        caption=data.get("caption", ""),
        owners=dict(data.get("owners", {})),
        units=data.get("units", {}),
        moves=list(dict.fromkeys(moves)),
        battles=list(dict.fromkeys((each["space"], each["result"]) for each in data.get("battles", []))),
        marks=list(dict.fromkeys((each["space"], each["name"]) for each in data.get("marks", []))),
        damage=data.get("view", {}).get("damage", {}),
    )
    crossed = [space for move in scene.moves for space in move.route]
    require(
        [*scene.owners, *scene.units, *dict(scene.battles + scene.marks), *crossed], board.neighbours, "space"
    )
    powers = [power for stacks in scene.units.values() for power in stacks]
    require([*scene.owners.values(), *powers, *(move.power for move in scene.moves)], board.colours, "power")
    return scene
