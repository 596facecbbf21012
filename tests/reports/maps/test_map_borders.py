"""A false border on the map causes illegal orders, so these read the borders off the picture."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

from pbem.reports.maps.axis_allies import map_of
from pbem.reports.maps.axis_allies.drawing import find_drawing
from pbem.reports.maps.axis_allies.palette import CANAL, GOLD, NEUTRAL, PAPER, RED, SEA
from pbem.reports.maps.axis_allies.views import OVERLAP
from pbem.scenario_loader import load_scenario
from tests.support.map_scenes import (
    classic,
    drawn_scenarios,
    late,
    map_for,
    number,
    opening,
    opening_picture,
    published,
    spaces,
)

pytestmark = pytest.mark.slow

CLASSIC = find_drawing("classic")
SCENARIOS = drawn_scenarios()
every_board = pytest.mark.parametrize("board", SCENARIOS)
SHORTEST_BORDER = 18
NARROWEST_GAP = 6


def borders(scenario):
    return {
        frozenset((name, other)) for name, space in spaces(scenario).items() for other in space["borders"]
    }


def meetings(plane, down, across):
    """Returns the pixels that are in one space while the pixel that far away is in another."""
    here, there = plane[: len(plane) - down, : plane.shape[1] - across], plane[down:, across:]
    y, x = np.divmod(np.flatnonzero(here != there), here.shape[1])
    real = (here[y, x] != 0) & (there[y, x] != 0)
    return y[real], x[real]


def pairs(one, other, drawing=CLASSIC):
    names = [None, *drawing.numbers]
    codes, counts = np.unique(one.astype(int) * 256 + other, return_counts=True)
    found = Counter()
    for code, count in zip(codes, counts, strict=True):
        if code // 256 and code % 256 and code // 256 != code % 256:
            found[frozenset((names[code // 256], names[code % 256]))] += count
    return found


def contacts(plane, drawing=CLASSIC):
    """Counts how many pixels each two spaces have side by side."""
    found = Counter()
    for down, across in ((0, 1), (1, 0)):
        y, x = meetings(plane, down, across)
        found += pairs(plane[y, x], plane[y + down, x + across], drawing)
    return found


def within(plane, reach, drawing=CLASSIC):
    """Returns each two spaces that come nearer to each other than that."""
    y, x = np.divmod(
        np.flatnonzero((plane != np.roll(plane, 1, 0)) | (plane != np.roll(plane, 1, 1))), plane.shape[1]
    )
    wide = np.pad(plane, reach + 1)
    width = wide.shape[1]
    at = (y + reach + 1) * width + x + reach + 1
    edge, wide = np.unique(np.concatenate([at, at - 1, at - width])), wide.ravel()
    here, seen = 256 * wide[edge].astype(int), np.zeros(256 * 256, dtype=bool)
    for down in range(reach):
        for across in range(1 - reach, reach):
            if np.hypot(down, across) < reach:
                seen[here + wide[edge + down * width + across]] = True
    return set(pairs(*seen.reshape(256, 256).nonzero(), drawing))


def linked(picture):
    """Returns the spaces at the two ends of each connector, if it is really painted from end to end."""
    pixels, found = published(picture), set()
    names = [None, *picture.view.drawing.numbers]
    for ends in picture.connectors:
        x, y = np.linspace(*ends, 25).astype(int).T
        if x.min() >= 0 and x.max() < pixels.shape[1]:
            from_end = np.min([np.hypot(x - end[0], y - end[1]) for end in ends], axis=0)
            on_rim = (from_end > 2.5) & (from_end < 6.5)  # of the disc at each end, which is inked
            assert np.isin(pixels[y, x], [number(GOLD), number(CANAL)])[~on_rim].all()
            found.add(frozenset(names[picture.spaces[y[end], x[end]]] for end in (0, -1)))
    return found


def changed(add=(), remove=()):
    scenario = classic()
    for pair in add:
        for one, other in (pair, pair[::-1]):
            spaces(scenario)[one]["borders"].append(other)
    for pair in remove:
        for one, other in (pair, pair[::-1]):
            spaces(scenario)[one]["borders"].remove(other)
    return scenario


@every_board
def test_spaces_touch_or_are_connected_exactly_when_they_border(board):
    picture, scenario = opening_picture(name=board), load_scenario(board)
    touching = contacts(picture.spaces, picture.view.drawing)
    assert linked(picture) == {frozenset(canal["between"]) for canal in scenario["canals"]}
    assert set(touching) | linked(picture) == borders(scenario)
    assert {pair: length for pair, length in touching.items() if length < SHORTEST_BORDER} == {}


@every_board
def test_spaces_that_do_not_border_are_plainly_apart(board):
    picture = opening_picture(name=board)
    drawing = picture.view.drawing
    assert within(picture.spaces, NARROWEST_GAP, drawing) == set(contacts(picture.spaces, drawing))


def test_the_check_for_near_misses_sees_four_corners_and_a_hairline():
    corners = np.array([[1, 2], [3, 4]], dtype=np.uint8).repeat(20, 0).repeat(20, 1)
    hairline = np.array([[1, 2, 3]], dtype=np.uint8).repeat(20, 0).repeat([20, 3, 20], 1)
    assert len(within(corners, NARROWEST_GAP)) == len(contacts(corners)) + 2
    assert len(within(hairline, NARROWEST_GAP)) == len(contacts(hairline)) + 1


@every_board
def test_the_png_has_each_space_in_its_paint_and_a_line_along_each_border(board):
    scene = {**late(3, board), "moves": []}
    drawn = map_for(board, scene)
    picture = drawn.picture()
    pixels, plane = (
        published(picture)[: picture.view.height, OVERLAP:-OVERLAP],
        picture.spaces[:, OVERLAP:-OVERLAP],
    )
    paints = np.zeros(256, dtype=int)
    for name, n in drawn.drawing.numbers.items():
        owner = drawn.board.colours.get(scene["owners"].get(name))
        paints[n] = number(owner.land if owner else NEUTRAL if name in drawn.drawing.land else SEA)
    inked = pixels != paints[plane]
    bare = plane != 0
    for down, across in product(range(-3, 4), repeat=2):
        bare &= plane == np.roll(plane, (down, across), (0, 1))
    for placed in picture.placed:
        left, top, right, bottom = placed.box
        bare[top:bottom, left - OVERLAP : right - OVERLAP] = False
    hatched = np.isin(plane, [drawn.drawing.numbers[name] for name in drawn.board.impassable])
    assert not hatched.any() or 0.08 < inked[bare & hatched].mean() < 0.15
    # What is left over is the canals, and the lines and pins of cards.
    assert inked[bare & ~hatched].mean() < 0.001
    for down, across in ((0, 1), (1, 0)):
        y, x = meetings(plane, down, across)
        assert (inked[y, x] | inked[y + down, x + across]).mean() > 0.98


@every_board
def test_the_edges_repeat_the_far_side_of_the_world(board):
    plane = opening_picture(name=board).spaces
    assert (plane[:, : 2 * OVERLAP] == plane[:, -2 * OVERLAP :]).mean() > 0.99


@pytest.mark.parametrize(
    ("board", "region"), [(board, region) for board in SCENARIOS for region in map_for(board, {}).regions]
)
def test_a_close_up_shows_no_false_border(board, region):
    picture = opening_picture(region, board)
    touching = set(contacts(picture.spaces, picture.view.drawing))
    assert len(touching) > 30
    assert touching <= borders(load_scenario(board))


def test_a_border_that_the_drawing_lacks_gets_a_connector():
    added = [("Eastern Europe", "Turkey"), ("Eire", "United Kingdom"), ("Western USA", "Eastern Canada")]
    scenario = changed(add=[*added, ("Midway SZ", "Mexico SZ")])
    picture = map_of(scenario, opening()).picture()
    assert set(contacts(picture.spaces)) | linked(picture) == borders(scenario)


def test_a_canal_that_the_scenario_lacks_is_not_drawn():
    picture = map_of(changed(remove=[("Red Sea", "Eastern Mediterranean")]), opening()).picture()
    assert linked(picture) == {frozenset(("Caribbean Sea", "West Panama SZ"))}


@pytest.mark.parametrize("box", [None, CLASSIC.regions["Europe"]])
def test_a_contact_that_the_scenario_lacks_is_barred_along_its_whole_length(box):
    removed = [("Karelia", "Ukraine"), ("Baltic Sea", "North Sea"), ("Hawaii SZ", "Mexico SZ")]
    picture = map_of(changed(remove=removed), opening()).picture(box)
    y, x = meetings(picture.spaces, 0, 1)
    down, along = meetings(picture.spaces, 1, 0)
    one = picture.spaces[np.r_[y, down], np.r_[x, along]]
    other = picture.spaces[np.r_[y, down + 1], np.r_[x + 1, along]]
    barred = np.isin(published(picture)[np.r_[y, down], np.r_[x, along]], [number(RED), number(PAPER)])
    lengths, covered = pairs(one, other), pairs(one[barred], other[barred])
    closed = {pair for pair, length in lengths.items() if covered[pair] > 0.5 * length}
    assert closed == {frozenset(pair) for pair in removed[: 2 if box else 3]}
    assert all(covered[pair] == lengths[pair] for pair in closed)
