import json
import shutil
import subprocess
import sys
from hashlib import sha256
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from pbem.reports.maps.axis_allies import colours, counters, drawing, map_of
from pbem.reports.maps.axis_allies.palette import RED
from pbem.reports.maps.sprites import printable
from tests.support.map_scenes import (
    classic,
    drawn_scenarios,
    german_turn,
    map_for,
    move,
    number,
    opening,
    packed,
    published,
)

CLASSIC = classic()


def image(png):
    return Image.open(BytesIO(png))


def with_battles(*names):
    return map_of(CLASSIC, {**opening(), "battles": [{"space": name, "result": "held"} for name in names]})


def changes(before, after):
    """Returns the spaces in which two pictures differ."""
    old, new = before.picture(), after.picture()
    one, other = (published(picture)[: picture.view.height] for picture in (old, new))
    numbers = set(old.spaces[one != other].tolist())
    return {name for name, n in before.drawing.numbers.items() if n in numbers}


def test_a_scenario_with_other_spaces_has_no_map():
    fewer, flooded = classic(), classic()
    del fewer["land"]["Eire"]
    flooded["sea"]["Eire"] = flooded["land"].pop("Eire")
    assert [map_of(scenario, opening()) for scenario in (fewer, flooded, {"name": "open-table"})] == [
        None
    ] * 3


def test_values_and_capitals_come_from_the_scenario():
    scenario = classic()
    scenario["land"]["Brazil"]["value"] = 7
    scenario["powers"][0]["capital"] = "Yakut"
    assert changes(map_of(CLASSIC, opening()), map_of(scenario, opening())) == {"Brazil", "Russia", "Yakut"}


def test_other_powers_and_a_gms_own_unit_are_drawn():
    scenario = {**classic(), "powers": [{"name": "Non-aligned"}, {"name": "Atlantis"}]}
    empty = {"owners": {"Libya": "Atlantis"}}
    pictures = {
        map_of(scenario, {**empty, "units": {"Libya": {"Atlantis": stack}}}).region("Africa")
        for stack in ({}, {"zeppelin": 0}, {"zeppelin": 2}, {"kraken": 2}, {"silo": 2}, {"destroyer": 2})
    }
    assert len(pictures) == 5


@pytest.mark.parametrize(
    "route", ["Libya > Algeria", "Hawaii SZ > Mexico SZ", "Red Sea > Eastern Mediterranean", "Peru > Brazil"]
)
def test_an_attack_is_an_arrow_from_one_space_into_the_next(route):
    drawn = map_of(CLASSIC, {"moves": [move("UK", route)]})
    picture = drawn.picture()
    red = picture.spaces[published(picture)[: picture.view.height] == number(RED)]
    assert all((red == drawn.drawing.numbers[name]).sum() > 10 for name in route.split(" > "))
    assert len(red) < 900


def test_fighting_gets_a_close_up_for_each_of_at_most_two_theatres():
    assert with_battles().fighting() == []
    ((spaces, png),) = with_battles("Ukraine", "Karelia").fighting()
    assert spaces == ["Ukraine", "Karelia"]
    assert image(png).width == 1050
    scattered = with_battles("Brazil", "Ukraine", "Kwangtung", "Karelia", "China", "Manchuria").fighting()
    assert [spaces for spaces, _ in scattered] == [
        ["Kwangtung", "China", "Manchuria"],
        ["Ukraine", "Karelia"],
    ]


def test_battles_on_both_sides_of_the_maps_edge_share_a_close_up():
    ((spaces, png),) = with_battles("Midway SZ", "Western USA SZ").fighting()
    assert (len(spaces), image(png).width) == (2, 1050)


def test_spaces_too_far_apart_for_a_close_up_get_the_whole_world():
    drawn = map_of(CLASSIC, opening())
    assert drawn.around(["Brazil", "India", "Hawaii"]) == drawn.world()


@pytest.mark.parametrize("caption", ["", "W" * 100_000, "Партия\n一\x00", "İstanbul, Łódź"], ids=len)
def test_any_caption_stays_inside_its_band(caption):
    plain, titled = (map_of(CLASSIC, {"caption": words}).picture() for words in ("x", caption))
    assert np.array_equal(published(plain), published(titled))
    assert len(np.unique(packed(titled.image)[: titled.top, -10:])) == 1


def test_letters_that_the_font_lacks_lose_their_accents_or_become_question_marks():
    assert printable("Łódź,\nViệt 一") == "Łódź, Viet ?"


@pytest.mark.parametrize(
    ("ask", "complaint"),
    [
        (lambda: map_of(CLASSIC, {"owners": {"Narnia": "UK"}}), "no space called 'Narnia'"),
        (lambda: map_of(CLASSIC, {"units": {"Peru": {"Inca": {"infantry": 1}}}}), "no power called 'Inca'"),
        (lambda: map_of(CLASSIC, {}).region("Mars"), "no region called 'Mars'"),
        (lambda: map_of(CLASSIC, {}).around(["Narnia"]), "no space called 'Narnia'"),
        (lambda: map_of(CLASSIC, {}).around([]), "at least one space"),
    ],
)
def test_a_name_that_is_not_on_the_map_is_refused(ask, complaint):
    with pytest.raises(ValueError, match=complaint):
        ask()


def test_another_process_draws_the_same_bytes():
    program = (
        "import hashlib; from pbem.reports.maps.axis_allies import map_of;"
        "from tests.support.map_scenes import *;"
        "print(hashlib.sha256(map_of(classic(), german_turn()).region('Europe')).hexdigest())"
    )
    elsewhere = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert elsewhere.stdout.strip() == sha256(map_of(CLASSIC, german_turn()).region("Europe")).hexdigest()


@pytest.mark.parametrize("name", ["atlantis", "../map/classic", "*"])
def test_a_drawing_that_does_not_exist_gives_no_map(name):
    assert map_of(CLASSIC, opening(), name) is None
    assert colours(["UK"], name) == {}


def test_another_board_is_a_folder_and_may_have_300_spaces_and_12_powers(tmp_path, monkeypatch):
    corners = {f"Plot {n}": (n % 20 * 100, n // 20 * 80) for n in range(300)}
    outlines = {
        "size": [2000, 1200],
        "land": list(corners),
        "centres": {name: [x + 50, y + 40] for name, (x, y) in corners.items()},
        "outlines": [
            [name, [10 * n for n in (x, y, x + 100, y, x + 100, y + 80, x, y + 80, x, y)]]
            for name, (x, y) in corners.items()
        ],
        "edge_points": {},
    } | {key: [] for key in ("crossings", "sea_lines", "dots")}
    shutil.copytree(drawing.FOLDER / "classic", tmp_path / "grid")
    (tmp_path / "grid" / "outlines.json").write_text(json.dumps(outlines))
    (tmp_path / "grid" / "regions.toml").write_text("South = [1400, 800, 2000, 1200]")
    monkeypatch.setattr(drawing, "FOLDER", tmp_path)
    powers = list("ABCDEFGHIJKL")
    scenario = {"land": {name: {"value": 1} for name in corners}, "powers": [{"name": p} for p in powers]}
    owners = {name: powers[n % 12] for n, name in enumerate(corners)}

    drawn = map_of(scenario, {"owners": owners}, "grid")
    picture = drawn.picture()
    pixels, land = published(picture), colours(powers, "grid")
    assert len(set(land.values())) == 12
    for name, (x, y) in corners.items():
        assert pixels[y + 5, x + 35] == number(land[owners[name]]), name
    assert {placed.space for placed in picture.placed} == set(corners)
    assert list(drawn.regions) == ["South"]
    assert "Plot 299" in {placed.space for placed in drawn.picture(drawn.regions["South"]).placed}


def test_damage_is_drawn_in_its_territory_alone():
    scene = opening("revised")
    damaged = map_for("revised", scene | {"view": {"damage": {"Russia": 4}}})
    assert changes(map_for("revised", scene), damaged) == {"Russia"}


def test_land_with_no_owner_is_impassable_in_the_later_editions_only():
    assert {"Sahara", "Turkey"} <= map_for("revised", {}).board.impassable
    assert "Gibraltar" not in map_for("revised", {}).board.impassable
    assert not map_for("classic", {}).board.impassable


@pytest.mark.parametrize("name", drawn_scenarios())
def test_every_kind_of_unit_has_an_icon(name):
    assert set(map_for(name, {}).board.kinds) <= set(counters.UNITS)
