import re

import pytest

from pbem.audit.verify import verify
from pbem.games.protocol import BadSetup
from tests.support.club import GERMANY as AXIS
from tests.support.club import UK as ALLIES
from tests.support.club import words_of

PLAYERS = {"Germany": AXIS, "Italy": AXIS, "UK": ALLIES, "USA": ALLIES, "USSR": ALLIES}
RAID = "Night raid on Essen in Germany with 2 Halifax"


def start(club, date):
    return club.new(scenario="aeto", players=PLAYERS, options=[f"start={date}"])


def test_a_game_with_every_kind_of_step_verifies(club):
    opening = start(club, "march-1943")
    club.reply(AXIS, "Germany has 40 EPs\nProclaim night fighters")
    before = club.show()
    assert "Confirm" in words_of(club.reply(ALLIES, f"Check\n{RAID}\nUse Window\n{RAID}")[ALLIES])
    assert club.show() == before
    letters = club.reply(ALLIES, "Confirm")
    assert (club.show()["raid"], club.show()["window"]) == ("intercept", None)
    assert "Use Window for UK" in words_of(letters[ALLIES])
    assert "Use Window for UK" not in words_of(letters[AXIS])

    late = club.reply(AXIS, "Intercept with 1 Me-110 at 1 hex", to=opening[AXIS])
    assert "answers an older message" in words_of(late[AXIS])
    assert club.rolls() == []
    club.rule("Add 5 EPs to Germany")
    asked = club.journal()[-1].step
    club.reply(AXIS, "Intercept with 1 Me-110 at 1 hex")
    club.rule(f"Roll back to step {asked}, new dice")
    assert (club.show()["raid"], club.show()["eps"]) == ("intercept", {"Germany": 45})

    club.rule("Skip the turn of Germany")
    assert (club.show()["raid"], club.show()["window"]) == (None, "March 1943")
    club.reply(AXIS, "Eliminate 1 Me-109\nEnd month")
    club.reply(ALLIES, "End month")
    delay = club.rolls()[-1]
    assert "the return of Me-109" in words_of(club.reply(AXIS, f"Replay {delay['number']}")[AXIS])
    face, season = (3, "Summer 1943") if delay["faces"] == [6] else (6, "Autumn 1943")
    club.rule(f"Set roll {delay['number']} to {face}")
    assert club.show()["returning"] == {"Germany": {"Me-109": {season: 1}}}
    findings = verify(club.export())
    assert findings.passed, findings.wrong


def test_the_seasons_report_gives_each_figure_once(club, load_dice):
    load_dice(**{"": 1})
    start(club, "december-1942")
    club.reply(
        AXIS, "As Germany:\nCollect 7 EPs\nIncome 30 EPs\nEliminate 1 Commando\nAs Italy:\nCollect 9 EPs"
    )
    club.reply(AXIS, "End month\nSpend 2 EPs for Italy")
    words = words_of(club.reply(ALLIES, "End month")[ALLIES])
    for once in (
        "Germany: 37 EPs, after an income of 30",
        "Arrivals: 1 Hs-129",
        "Returns to the pool: 1 Commando",
        "1 Commando, 7 He-111, 7 Ju-88, 12 Me-109",
        "Force pool: 10 4-3 Inf",
        "37 EPs",
        "Italy: 9 EPs",
        "Italy: 7 EPs",
    ):
        assert words.count(once) == 1, once


def test_a_refusal_names_its_rule_and_rolls_nothing(club):
    start(club, "1943")
    letters = club.reply(AXIS, "Attack 20 to 10 with 1 SS by Germany\nNight raid on UK with 1 Hs-129")
    assert (set(letters), club.rolls()) == ({AXIS}, [])
    assert "Hs-129 cannot bomb by night. (Rule A-1.1.)" in words_of(letters[AXIS])


def test_one_ruling_skips_several_defenders(club):
    start(club, "march-1943")
    club.reply(AXIS, "As Germany:\nAttack 30 to 10")
    club.rule("Skip the turn of UK\nSkip the turn of USA\nSkip the turn of USSR")
    assert (club.show()["attack"], club.show()["waiting_for"]) == (None, ["Germany", "Italy"])
    assert len(club.rolls()) == 1


def test_a_start_outside_the_war_is_refused(club):
    with pytest.raises(BadSetup, match="from 1939 to 1950"):
        start(club, "9999")


@pytest.mark.parametrize(
    "question",
    ["whats my ep total and force pool", "How many EPs do I have left?", "Show me my pool", "EPs?"],
)
def test_a_question_about_the_books_is_answered(club, question):
    start(club, "september-1939")
    club.reply(AXIS, "Germany has 40 EPs")
    answer = words_of(club.reply(AXIS, question)[AXIS])
    assert "Germany: 40 EPs" in answer
    assert "1 He-111, 1 Ju-88, 1 Me-109" in answer


@pytest.mark.parametrize("answer", ["55", "55.", "55 on my chart", "I make it 55", "We have 55 left, thanks"])
def test_a_bare_figure_answers_a_question_for_a_value(club, answer):
    start(club, "march-1943")
    club.reply(AXIS, "Transfer 5 EPs from Germany to Italy")
    offer = words_of(club.reply(AXIS, answer)[AXIS])
    assert "Germany has 55 EPs" in offer
    assert "Transfer 5 EPs from Germany to Italy" in offer
    assert len(club.journal()) == 1


@pytest.mark.parametrize("answer", ["Is it 55?", "55 or 60", "drop 1", "Roll 2 dice for weather"])
def test_other_figures_are_not_taken_for_the_value(club, answer):
    start(club, "march-1943")
    club.reply(AXIS, "Transfer 5 EPs from Germany to Italy")
    letter = words_of(club.reply(AXIS, answer)[AXIS])
    assert not re.search(r"Germany has (?!40)\d+ EPs", letter)
