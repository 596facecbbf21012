"""A faulty scenario, option or case file is refused with its cause."""

import json
import tomllib

import pytest

from pbem.audit.cases import judge_case, read_cases
from pbem.games import registry
from pbem.games.axis_allies import plugin
from pbem.games.protocol import BadSetup
from pbem.record.dice.source import NoDice
from pbem.scenario_loader import load_scenario
from tests.support.paths import ROOT

CLASSIC = json.dumps(load_scenario("classic"))


def changed(path, value):
    scenario = table = json.loads(CLASSIC)
    *parents, key = path
    for parent in parents:
        table = table[parent]
    if value is None:
        del table[key]
    else:
        table[key] = value
    return scenario


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["powers"], None, "powers: This is missing"),
        (["colour"], "red", "colour"),
        (["powers", 0, "cash"], -1, r"powers\[1\].cash: This must be 0 or more"),
        (["powers", 0, "capital"], "Atlantis", "Atlantis is not a territory"),
        (["powers", 1, "name"], "USSR", "Two powers are called USSR"),
        (["research", 0], "lasers", "lasers is not a technology"),
        (["research"], ["jets"], "research"),
        (["edition"], "deluxe", "deluxe is not an edition"),
        (["options"], ["low-lick"], "Did you mean low-luck"),
        (["victory", 0, "side"], "Martians", "Martians is not a side"),
        (["victory", 0, "hold"], 0, "needs `hold`, `income` or `cities`"),
        (["canals", 0, "between"], ["Red Sea", "Persia"], "Persia is not a sea zone"),
        (["losses", "land_attack"], ["cavalry"], "cavalry is not a kind of unit"),
        (["units", "transport", "carries"], {"cavalry": 1}, "cavalry is not a kind of unit"),
        (["units", "armor", "domain"], "space", "units.armor.domain"),
        (["sea", "Eire"], {"borders": ["North Sea"]}, "Eire is both a territory and a sea zone"),
        (["land", "Eire", "borders"], ["North Sea", "Atlantis"], "Atlantis is not a space"),
        (["land", "Eire", "borders"], [], "North Sea borders Eire, but not the other way round"),
        (["land", "Eire", "owner"], "Ireland", "Ireland is not a power"),
        (["land", "India", "units"], "UK: 2 elephants", 'India: I know no unit called "elephants"'),
        (["land", "India", "units"], "2 infantry", "India: I expected a power"),
        (["land", "India", "units"], "UK: 1 battleship", "a ship on land"),
        (["land", "India", "units"], "UK: 2 aa", "India has two AA guns"),
        (["land", "India", "units"], "Japan: 1 infantry", "Japan has units in India"),
        (["land", "Ukraine", "units"], "USSR: 1 infantry", "USSR has units in Ukraine"),
        (["sea", "Red Sea", "units"], "UK: 1 transport, 3 infantry", "no transport that has room"),
        (["sea", "Red Sea", "units"], "UK: 1 fighter", "Red Sea with no deck"),
        (["sea", "Red Sea", "units"], "USSR: 1 bomber", "Red Sea with no deck"),
    ],
)
def test_a_faulty_scenario_is_refused(path, value, cause):
    with pytest.raises(BadSetup, match=cause):
        registry.create(changed(path, value), {}).setup(NoDice())


def test_a_misspelt_owner_is_one_fault():
    faults = plugin.check(changed(["land", "India", "owner"], "UKK"), json.loads(CLASSIC))
    assert [fault.problem for fault in faults] == ["UKK is not a power."]


@pytest.mark.parametrize(
    ("options", "cause"), [({"no-luck": "on"}, "no option called no-luck"), ({"low-luck": "2"}, "on or off")]
)
def test_a_faulty_option_is_refused(options, cause):
    with pytest.raises(BadSetup, match=cause):
        registry.create(json.loads(CLASSIC), options)


def test_an_option_can_turn_off_what_the_scenario_has_on():
    game = registry.create(changed(["options"], ["low-luck", "never-ask"]), {"low-luck": "off"})
    assert list(game.view(game.setup(NoDice()).state)["options"]) == ["never-ask"]


BATTLE = {
    "turn": "Germany",
    "board": "empty",
    "units": {"Ukraine": "Germany: 1 armor", "Caucasus": "USSR: 1 infantry"},
    "dice": {"attacker": 1, "defender": 6},
    "mail": [{"from": "Germany", "text": "Combat: 1 armor from Ukraine to Caucasus"}],
}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"trun": "UK"}, "trun"),
        ({"turn": "Italy"}, 'no power called "Italy"'),
        ({"board": "full"}, "board"),
        ({"scenario": "no-such"}, "neither a scenario"),
        ({"cash": {"UK": -1}}, "cash.UK"),
        ({"tech": {"UK": ["lasers"]}}, "lasers is not a technology"),
        ({"owners": {"North Sea": "UK"}}, "Nobody owns a sea zone"),
        ({"units": {"Ukrain": "Germany: 1 armor"}}, "Did you mean Ukraine"),
        ({"units": {"Red Sea": "UK: 1 armor"}}, "no transport"),
        ({"dice": {"attacker": "six"}}, "dice.attacker"),
        ({"mail": [{"from": "Italy", "text": ""}]}, "A mail is from Italy"),
        ({"mail": [{"from": [], "text": ""}]}, "mail.0.from"),
        ({"expect": {"unit": {}}}, "unit"),
        ({"expect": {"refused": "no"}}, "expect.refused"),
    ],
)
def test_a_faulty_case_fails_with_its_cause(change, cause):
    verdict = judge_case(BATTLE | change)
    assert [problem.code for _, problem in verdict.problems] == ["bad-case"]
    assert cause in verdict.unmet[0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"dice": {"attacker": 1}}, "too few defender dice"),
        ({"dice": {"attacker": [6], "defender": 6}}, "too few attacker dice"),
        ({"dice": {"attacker": 7}}, "cannot show [7]"),
        ({"dice": {"attacker": 6, "defender": 6}}, "settled nothing"),
        ({"dice_at": {"Caucasus": {"attacker": [1, 2]}}}, "[2] at Caucasus were never rolled"),
    ],
)
def test_a_script_that_does_not_fit_fails_even_a_case_that_expects_a_refusal(change, cause):
    verdict = judge_case(BATTLE | change | {"expect": {"refused": True}})
    assert [problem.code for _, problem in verdict.problems] == ["dice-script"]
    assert cause in verdict.unmet[0]


@pytest.mark.parametrize(
    "expect",
    [
        {"refused": True},
        {"problem": "late"},
        {"turn": "UK"},
        {"round": 2},
        {"winner": "Axis"},
        {"waiting_for": []},
        {"cash": {"Germany": 0}},
        {"tech": {"Germany": ["jets"]}},
        {"owners": {"Caucasus": "USSR"}},
        {"units": {"Caucasus": ""}},
        {"units": {"Caucasus": "Germany: 2 armor"}},
        {"only_units": True},
    ],
)
def test_each_kind_of_expectation_can_fail(expect):
    verdict = judge_case(BATTLE | {"expect": expect})
    assert (verdict.problems, len(verdict.unmet)) == ([], 1)


@pytest.mark.parametrize(
    ("expect", "met"),
    [({}, False), ({"refused": True}, True), ({"problem": "no-units"}, True), ({"problem": "late"}, False)],
)
def test_a_refusal_fails_a_case_unless_it_is_the_one_expected(expect, met):
    verdict = judge_case(BATTLE | {"units": {}, "expect": expect})
    assert [(problem["mail"], problem["line"]) for problem in verdict.data()["problems"]] == [(1, 1)]
    assert (verdict.unmet == []) == met


def test_a_file_without_a_case_is_refused(tmp_path):
    path = tmp_path / "cases.toml"
    path.write_text('name = "no heading"')
    with pytest.raises(BadSetup, match="holds no case"):
        read_cases(path)


def test_the_manuals_example_is_met():
    manual = (ROOT / "docs/reference/case-files.md").read_text(encoding="utf-8")
    (case,) = tomllib.loads(manual.split("```")[1].removeprefix("toml"))["case"]
    assert case["expect"]
    assert judge_case(case).unmet == []
