from dataclasses import replace
from io import BytesIO
from itertools import combinations

import numpy as np
import pytest
from PIL import Image, ImageColor

from pbem.reports.maps.axis_allies import colours, counters, map_of
from pbem.reports.maps.axis_allies.drawing import COLOURS
from pbem.reports.maps.axis_allies.palette import INK, NEUTRAL, PAPER, SEA, assign_colours
from pbem.scenario_loader import load_scenario
from tests.support.map_scenes import classic, drawn_scenarios, opening

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
EYES = {
    "typical": np.eye(3),
    "protanopia": [
        [0.152286, 1.052583, -0.204868],
        [0.114503, 0.786281, 0.099216],
        [-0.003882, -0.048116, 1.051998],
    ],
    "deuteranopia": [
        [0.367322, 0.860646, -0.227968],
        [0.280085, 0.672501, 0.047413],
        [-0.01182, 0.04294, 0.968881],
    ],
    "tritanopia": [
        [1.255528, -0.076749, -0.178779],
        [-0.078411, 0.930809, 0.147602],
        [0.004733, 0.691367, 0.3039],
    ],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
CASTS = [
    ["USSR", "Germany", "UK", "Japan", "USA"],
    ["USSR", "Germany", "CUS", "Japan"],
    ["USSR", "USA", "Europe", "China", "Non-aligned"],
]
CASTS += [[power["name"] for power in load_scenario(name)["powers"]] for name in drawn_scenarios()]
rgb = ImageColor.getrgb


def linear(colour):
    share = np.array(colour) / 255
    return np.where(share > 0.04045, ((share + 0.055) / 1.055) ** 2.4, share / 12.92)


def lab(colour, eye):
    xyz = TO_XYZ @ np.clip(np.array(EYES[eye]) @ linear(colour), 0, 1) / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def closest(shown, eye):
    return min(np.linalg.norm(lab(one, eye) - lab(other, eye)) for one, other in combinations(shown, 2))


def contrast(one, other):
    dark, light = sorted(TO_XYZ[1] @ linear(colour) + 0.05 for colour in (one, other))
    return light / dark


def test_the_simulation_confuses_a_red_and_a_green_that_typical_eyes_do_not():
    pair = [(190, 110, 70), (120, 140, 65)]
    assert closest(pair, "typical") > 40
    assert closest(pair, "deuteranopia") < 6


@pytest.mark.parametrize("eye", EYES)
@pytest.mark.parametrize(("powers", "least"), [*((cast, 17) for cast in CASTS), (list("ABCDEFGH"), 14)])
def test_owners_neutrals_and_sea_stay_apart_for_the_colour_blind(powers, least, eye):
    worn = assign_colours(powers, COLOURS).values()
    assert closest([rgb(SEA), rgb(NEUTRAL), *(rgb(power.land) for power in worn)], eye) >= least
    assert closest([rgb(power.counter) for power in worn], eye) >= least


@pytest.mark.parametrize("power", COLOURS, ids=lambda power: power.emblem)
def test_lettering_stands_out_on_land_and_on_counters(power):
    assert contrast(rgb(power.land), rgb(INK)) >= 4.5
    assert contrast(rgb(power.counter), rgb(power.lettering)) >= 4.5


def test_without_any_colour_each_owner_still_has_its_own_badge():
    plain = [replace(power, counter=PAPER, lettering=INK) for power in COLOURS]
    shapes = [np.asarray(counters.badge(power, 3, False, 1).convert("L")) < 128 for power in plain]
    assert min((one != other).sum() for one, other in combinations(shapes, 2)) >= 12


def test_the_reports_get_the_colours_that_are_on_the_map():
    drawn = map_of(classic(), opening())
    picture = drawn.picture()
    image = np.asarray(Image.open(BytesIO(drawn.world())).convert("RGB"))[picture.top :]
    for power, space in zip(CASTS[0], ["Yakut", "Algeria", "Australia", "Manchuria", "Brazil"], strict=True):
        pixels = image[(picture.spaces == drawn.drawing.numbers[space]).nonzero()]
        assert (pixels == ImageColor.getrgb(colours(CASTS[0])[power])).all(axis=1).mean() > 0.5


def test_china_has_japans_colour_only_where_there_is_no_japan():
    both = colours(["China", "Japan"])
    assert colours(["China"])["China"] == both["Japan"] != both["China"]


def test_a_known_power_keeps_its_colour_and_any_other_takes_a_free_one():
    usual, mixed = colours(CASTS[0]), colours(["Italy", "CUS", "USA", "Germany", "Europe"])
    assert (mixed["USA"], mixed["Germany"]) == (usual["USA"], usual["Germany"])
    assert len(set(mixed.values())) == 5
