"""Nothing overlaps and nothing is left off."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from pbem.reports.maps.axis_allies import map_of
from pbem.reports.maps.axis_allies.boxes import UnitCount
from pbem.reports.maps.axis_allies.drawing import COLOURS
from pbem.reports.maps.axis_allies.palette import NEUTRAL, PAPER, SEA
from pbem.scenario_loader import load_scenario
from tests.support.map_scenes import (
    classic,
    crowded,
    crowded_capitals,
    drawn_scenarios,
    eastern_front,
    late,
    map_for,
    opening,
    opening_picture,
    packed,
    published,
    spaces,
)

pytestmark = pytest.mark.slow

CLASSIC = classic()
BACKGROUNDS = [SEA, NEUTRAL, PAPER, *(each.land for each in COLOURS if each.usual)]
SCENES = {"opening": opening(), "eastern front": eastern_front(), "crowded": crowded()}
SCENES |= {f"seed {seed}": late(seed) for seed in range(5)}
BOARDS = drawn_scenarios()
POSITIONS = {("classic", name): scene for name, scene in SCENES.items()}
for board in BOARDS[1:]:
    POSITIONS |= {(board, "opening"): opening(board), (board, "crowded"): crowded_capitals(board)}
    POSITIONS |= {(board, f"seed {seed}"): late(seed, board) for seed in range(2)}


def read(picture):
    """Returns what each space's labels say. Every sprite must be in the PNG, whole and uncovered."""
    pixels = published(picture)
    said = {}
    for placed in picture.placed:
        for sprite, says, x, y in placed.sprites:
            if says:
                seen = pixels[y : y + sprite.height, x : x + sprite.width]
                assert seen.shape == sprite.size[::-1], (placed.space, says)
                matches = np.any([seen == on(colour, sprite, picture) for colour in BACKGROUNDS], axis=0)
                # A name must have nothing behind it. Other sprites may, at their round corners.
                solid = np.asarray(sprite.getchannel("A")) == 255
                assert (matches if says == placed.space else matches[solid]).all(), (placed.space, says)
                said.setdefault(placed.space, []).append(says)
    return said


def on(colour, sprite, picture):
    """Returns the sprite as the picture would show it on that colour."""
    image = Image.new("RGB", sprite.size, colour)
    image.paste(sprite, (0, 0), sprite)
    return packed(image.quantize(palette=picture.image, dither=Image.Dither.NONE))


def check(picture, scene, names):
    for one, other in combinations(picture.placed, 2):
        (a, b, c, d), (e, f, g, h) = one.box, other.box
        assert c <= e or g <= a or d <= f or h <= b, (one.space, other.space)
    said = read(picture)
    for name in names:
        stacks = scene["units"].get(name, {})
        units = [
            UnitCount(power, kind, count) for power, stack in stacks.items() for kind, count in stack.items()
        ]
        assert Counter(says for says in said[name] if isinstance(says, UnitCount)) == Counter(units), name
        tags = [battle["result"] for battle in scene["battles"] if battle["space"] == name]
        tags += [mark["name"] for mark in scene.get("marks", []) if mark["space"] == name]
        if points := scene.get("view", {}).get("damage", {}).get(name):
            tags.append(f"{points} damage")
        assert {name, *tags} <= set(said[name])
    return said


def on_the_board(picture):
    return [placed for placed in picture.placed if placed.y < picture.view.height]


@pytest.mark.parametrize(("board", "name"), POSITIONS)
def test_every_space_is_named_and_every_unit_shown_once_with_nothing_over_it(board, name):
    scene, facts = POSITIONS[board, name], spaces(load_scenario(board))
    drawn = map_for(board, scene)
    picture = drawn.picture()
    said = check(picture, scene, facts)
    assert all(each["city"] in said[space] for space, each in facts.items() if each.get("city"))
    assert {placed.space for placed in on_the_board(picture)} == set(facts)
    assert len(picture.png()) < 300_000
    for placed in on_the_board(picture):
        left, top, right, bottom = placed.box
        (beneath,) = np.unique(picture.spaces[top:bottom, left:right])
        x, y = placed.pin or (left, top)
        assert beneath
        assert picture.spaces[int(y), int(x)] == drawn.drawing.numbers[placed.space]


@pytest.mark.parametrize(
    ("board", "name"), [("classic", "eastern front"), *((board, "opening") for board in BOARDS)]
)
def test_a_position_that_games_reach_needs_no_list_under_the_map(board, name):
    picture = map_for(board, POSITIONS[board, name]).picture()
    assert on_the_board(picture) == picture.placed


def test_units_that_find_no_room_are_listed_under_the_map_and_their_space_says_so():
    picture = map_of(CLASSIC, crowded()).picture()
    listed = {placed.space for placed in picture.placed if placed.y >= picture.view.height}
    assert "Gibraltar" in listed
    assert {space for space, says in read(picture).items() if "see below" in says} == listed


@pytest.mark.parametrize(
    ("name", "centre"),
    [
        ("opening", "Hawaii SZ"),
        ("eastern front", "Karelia"),
        ("crowded", "Gibraltar"),
        ("seed 1", "Alaska SZ"),
        ("eastern front", "Karelia SZ"),
    ],
)
def test_a_close_up_holds_a_space_and_its_neighbours_in_full(name, centre):
    drawn = map_of(CLASSIC, SCENES[name])
    picture = drawn.close_up([centre])
    assert not picture.view.whole
    check(picture, SCENES[name], [centre, *spaces(CLASSIC)[centre]["borders"]])
    assert drawn.around([centre]) == picture.png()


@pytest.mark.parametrize("board", BOARDS)
def test_every_space_is_in_some_region(board):
    named = set()
    for region in map_for(board, {}).regions:
        said = read(opening_picture(region, board))
        named |= {space for space, says in said.items() if "has units" not in says}
    assert named == set(spaces(load_scenario(board)))
