"""The cases keep up with the rules in the manual."""

import re

import pytest

from pbem.games.axis_allies import plugin
from pbem.scenario_loader import shipped_scenarios
from tests.support.axis_allies.table import Table, events
from tests.support.cases import cases_of
from tests.support.paths import ROOT

CITED = {rule for case in cases_of("axis_allies") for rule in case["rules"]}
MANUAL = "".join(
    path.read_text(encoding="utf-8") for path in (ROOT / "docs/games/axis-and-allies").rglob("*.md")
)
DOCUMENTED = set(re.findall(r"\*\*((?:SE|ED)-\d+\.\d+)\*\*", MANUAL))
ONLY_IN_EVENTS = {"SE-17.4"}  # no case can expect an event; see the last test here


def test_every_rule_in_the_manual_is_cited_by_a_case():
    assert sorted(DOCUMENTED - CITED - ONLY_IN_EVENTS) == []


def test_every_option_is_cited_by_a_case():
    assert sorted(set(plugin.options) - CITED) == []


def test_cases_cite_only_what_the_manual_has():
    assert sorted(CITED - DOCUMENTED - set(plugin.options) - {"orders", *shipped_scenarios()}) == []


def test_the_engine_cites_only_what_the_manual_has():
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "pbem/games/axis_allies").rglob("*.py"))
    cited = {rule for source in sources for rule in re.findall(r"(?:SE|ED)-\d+\.\d+", source)}
    assert "SE-5.2" in cited
    assert sorted(cited - DOCUMENTED) == []


@pytest.mark.parametrize(
    ("owners", "best"),
    [
        # Germany gains 16 on 32. Japan's 13 on 25 is fewer IPCs, but a larger share.
        ({"Western USA": "Japan", "India": "Japan"}, ["Japan"]),
        ({"Western USA": "Japan", "China": "Japan"}, ["Germany"]),
    ],
)
def test_se_17_4_the_best_winner_is_the_one_whose_income_grew_by_the_largest_share(owners, best):
    table = Table("Germany", owners={"Russia": "Germany", "United Kingdom": "Germany", **owners})
    (victory,) = events(table.send("Germany", "End turn"), "victory")
    assert (victory["side"], victory["best"]) == ("Axis", best)
