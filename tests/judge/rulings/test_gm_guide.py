"""Every ruling that the GM's guide shows is accepted as it is written."""

import re

import pytest

from tests.support.club import FIVE, GM, USSR, words_of
from tests.support.paths import DOCS

pytestmark = pytest.mark.slow

GUIDE = (DOCS / "gm/guide.md").read_text()
# Above is the heading of a ruling; what follows is no ruling, and is tested with the people.
RULINGS = GUIDE.partition("## In every game")[2].partition("## The clock")[0]
LINES = [
    line
    for cell in re.findall(r"^\| (`.*?) \|", RULINGS, re.MULTILINE)
    for line in re.findall("`(.*?)`", cell)
]
IN_ANNIVERSARY = [line for line in LINES if re.search("damage|waiting units", line)]
FIRST = {
    "Allow changed orders for USSR": "Roll back to step 0, keep dice",
    "Set option low-luck to on": "Roll back to step 0, new dice",
    "Resume the game": "Pause the game",
    "Reopen the game": "End the game",
    "Remove jets from Germany": "Give jets to Germany",
}


@pytest.mark.parametrize("line", IN_ANNIVERSARY)
def test_a_line_for_anniversary_is_a_ruling_there(club, line):
    club.new(players=FIVE | {"Italy": FIVE["Germany"]}, scenario="anniversary-1941")
    club.rule("Set damage in Germany to 5\nSet UK waiting units to 1 armor")
    report = club.rule(line)[GM]
    assert club.journal()[-1].body["acts"][0]["line"] == line, words_of(report)


@pytest.mark.parametrize("line", [line for line in LINES if line not in IN_ANNIVERSARY])
def test_a_line_of_the_guide_is_a_ruling_in_its_canonical_words(opened, load_dice, line):
    club = opened
    load_dice(attacker=6, defender=6)
    club.reply(USSR, "5 inf Cauc -> Ukr\nstrafe 1 round")
    if line in FIRST:
        club.rule(FIRST[line])
    report = club.rule(line)[GM]
    assert club.journal()[-1].body["acts"][0]["line"] == line.removesuffix(": End turn"), words_of(report)


def test_the_guides_mail_is_a_ruling(club):
    club.new()
    club.reply(GM, re.search(r"```ruling\n(.*?)```", GUIDE, re.DOTALL)[1])
    assert club.journal()[-1].body["reason"] == "we agreed this at the start"
