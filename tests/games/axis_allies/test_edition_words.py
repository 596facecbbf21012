"""Players and GMs of the later editions write in their own words, and are answered in that edition's."""

import re
from collections import Counter
from contextlib import closing

import pytest

from pbem.audit.cases import judge_case
from tests.support.axis_allies.scoring import EDITION_MAILS, read_mails, verdict
from tests.support.club import FIVE, GERMANY, GM, USSR, Club, words_of

REVISED, ANNIVERSARY, SECOND = "revised", "anniversary-1941", "1942-second-edition"


def judged(scenario, power, text, **position):
    mail = [{"from": power, "text": text}]
    dice = {"attacker": 1, "defender": 6}
    return judge_case({"scenario": scenario, "turn": power, "mail": mail, "dice": dice, **position})


@pytest.mark.slow
def test_mails_written_from_the_boards_alone_are_mostly_understood_and_never_misread():
    counts = Counter(verdict(mail) for mail in read_mails(EDITION_MAILS))
    assert counts["misread"] == 0
    assert counts["played"] + counts["offered"] >= 0.9 * (counts.total() - counts["trap escaped"])


@pytest.mark.parametrize(
    ("scenario", "power", "typed", "meant"),
    [
        (SECOND, "Germany", "2 ss 9-11", "Combat: 2 submarines from SZ 9 to SZ 11"),
        (SECOND, "Germany", "attack 7 with 2 subs from 5", "Combat: 2 submarines from SZ 5 to SZ 7"),
        (SECOND, "Germany", "1 ftr Nor to 7", "Combat: 1 fighter from Norway to SZ 7"),
        (SECOND, "Germany", "Buy 2 ss 12, 3 inf 9", "Buy: 2 submarines, 3 infantry"),
        (SECOND, "Germany", "Buy 1 cv 14 - 3 inf 9", "Buy: 1 carrier, 3 infantry"),
        (SECOND, "UK", "2 ftr UK to Baltic Sea", "Combat: 2 fighters from United Kingdom to SZ 5"),
        (REVISED, "USSR", "3 inf Kar to W Russia", "Combat: 3 infantry from Karelia to West Russia"),
        (REVISED, "Japan", "1 sub z45 to Pearl Harbor", "Combat: 1 submarine from SZ 45 to SZ 52"),
        (REVISED, "Germany", "spend 20 on 4 dice for jets", "Research: 4 dice for jets"),
        (ANNIVERSARY, "Japan", "1 ftr For->Yun", "Combat: 1 fighter from Formosa to Yunnan"),
        (ANNIVERSARY, "Germany", "3 inf Pol-Bal", "Combat: 3 infantry from Poland to Baltic States"),
        (ANNIVERSARY, "Germany", "1 inf Ger-Bal", "Noncombat: 1 infantry from Germany to Balkans"),
    ],
)
def test_shorthand_is_played_as_it_is_meant(scenario, power, typed, meant):
    found, right = judged(scenario, power, typed), judged(scenario, power, meant)
    assert not found.problems
    assert not right.problems
    assert found.position == right.position


def test_aircraft_that_could_attack_either_baltic_are_asked_about():
    assert [problem.code for _, problem in judged(SECOND, "UK", "2 ftr UK to Baltic").problems] == ["confirm"]


@pytest.fixture
def club(tmp_path):
    with closing(Club(tmp_path, creators=(GM,))) as club:
        yield club


def test_letters_speak_of_the_edition(club):
    club.new(scenario=REVISED)
    board = words_of(club.reply(USSR, "Board")[USSR])
    at_sea = board[board.index("At sea") : board.index("Closed to all")]
    zones = [int(number) for number in re.findall(r"- SZ (\d+):", at_sea)]
    assert zones[:6] == [1, 2, 4, 5, 8, 10]
    assert words_of(club.reply(USSR, "Rules")[USSR]).count("Leningrad") == 1
    help_text = words_of(club.reply(USSR, "Help")[USSR])
    assert "Rus -> Wru" in help_text
    assert "chosen-research" not in help_text
    assert '"radar" is neither a territory nor a technology' in words_of(club.rule("Give radar to UK")[GM])


def test_aircraft_alone_are_no_threat_to_submarines(club):
    club.new(scenario=ANNIVERSARY, players=FIVE | {"Italy": GERMANY})
    threats = words_of(club.reply(GERMANY, "Threats z7")[GERMANY])
    assert "USA can bring 2 bombers: the submarines submerge, and none is hit." in threats


@pytest.mark.parametrize(
    ("name", "hint"),
    [("1942", "Did you mean 1942-second-edition or anniversary-1942?"), ("AA50", "anniversary-1941")],
)
def test_a_player_who_misnames_an_edition_is_told_its_name(club, name, hint):
    club.new(scenario=ANNIVERSARY, players=FIVE | {"Germany": GM, "Italy": GM})
    answer = words_of(club.write(GM, f"New game next\nScenario: {name}\nAxis: me")[GM])
    assert f"There is no scenario called {name}." in answer
    assert hint in answer
