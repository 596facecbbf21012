"""Cases written outside the project, judged when they lie beside the checkout."""

from copy import deepcopy

import pytest

from pbem.audit.cases import judge_case, read_cases
from tests.support.paths import ROOT

pytestmark = pytest.mark.slow

FOLDER = ROOT.parent / "shared" / "cases"
FILES = [FOLDER / "rules.toml", FOLDER / "typed.toml", FOLDER / "triplea-turns.toml"]
FILES += sorted(FOLDER.glob("editions/*.toml"))
if not all(path.is_file() for path in FILES):
    pytest.skip("there are no outside cases beside the checkout", allow_module_level=True)

CASES = [case for path in FILES for case in read_cases(path)]
AGAINST_THE_RULES = "hard1, round 2, USA"


@pytest.mark.parametrize(
    "case", [pytest.param(case, id=case["name"]) for case in CASES if case["name"] != AGAINST_THE_RULES]
)
def test_the_case_is_met(case):
    assert judge_case(case).unmet == []


@pytest.fixture
def turn():
    """It retreats a battleship to a zone that only a fighter came from, which TripleA allows."""
    return deepcopy(next(case for case in CASES if case["name"] == AGAINST_THE_RULES))


def test_a_retreat_by_a_fighters_way_in_is_refused(turn):
    problems = [problem for _, problem in judge_case(turn).problems if problem.code != "dice-script"]
    assert [(problem.code, problem.rule) for problem in problems] == [("bad-retreat", "SE-11.2")]


def test_that_turn_is_met_once_it_retreats_the_way_the_ships_came(turn):
    mail, units = turn["mail"][-1], turn["expect"]["units"]
    mail["text"] = mail["text"].replace("retreat to North Australia SZ", "retreat to Solomon Islands SZ")
    units["Solomon Islands SZ"] = units.pop("North Australia SZ")
    assert judge_case(turn).unmet == []
