"""The later editions' fire, as players read of it in their mail."""

import pytest

from pbem.audit.verify import verify
from tests.support.club import GERMANY, USSR, words_of
from tests.support.recorded_games import fix_seed

SCENARIO = """
extends = "1942-second-edition"
title = "Fleets"

[forces]
"SZ 4" = "USSR: 2 submarine, 1 destroyer, 2 cruiser"
"SZ 3" = "Germany: 1 submarine, 1 battleship, 3 transport"
Karelia = "USSR: 6 infantry, 2 artillery, 2 fighter, 1 bomber"
Finland = "Germany: 3 infantry, 1 aa"
"""
ORDERS = """
Combat: 2 submarines, 1 destroyer, 2 cruisers from SZ 4 to SZ 3
6 infantry, 2 artillery, 2 fighters, 1 bomber from Karelia to Finland
Battle Finland: retreat if odds below 10%
"""


@pytest.fixture
def fleets(club, tmp_path, monkeypatch):
    fix_seed(monkeypatch)
    (tmp_path / "fleets.toml").write_text(SCENARIO, encoding="utf-8")
    club.new(scenario=str(tmp_path / "fleets.toml"), options=["never-ask"])
    return club


def test_a_report_shows_support_first_hits_and_defenceless_transports(fleets, load_dice):
    load_dice(attacker=2, defender=6)
    report = words_of(fleets.reply(USSR, ORDERS)[GERMANY])
    assert "Germany AA fire on 3 aircraft at 1" in report
    assert "USSR 4 infantry at 1" in report
    assert "USSR 2 infantry with artillery support at 2" in report
    assert "Damaged by a first hit: Germany 1 battleship" in report
    assert "Defenceless, and sunk without dice: Germany 1 transport" in report
    assert report.count("Before the dice, the chance") == 2


def test_a_battle_with_orders_to_submerge_and_to_retreat_on_the_odds_verifies(fleets):
    fleets.reply(GERMANY, "Defend SZ 3: subs submerge before round 1")
    assert "Battle for SZ 3" in words_of(fleets.reply(USSR, ORDERS)[GERMANY])
    assert verify(fleets.export()).passed


def test_a_defender_is_told_in_private_that_transports_go_last(fleets):
    letters = fleets.reply(GERMANY, "Defend SZ 3: lose transport, submarine")
    assert list(letters) == [GERMANY]
    assert "Transports are lost last" in words_of(letters[GERMANY])
    assert "lost last" not in words_of(fleets.reply(GERMANY, "Defend SZ 3: lose sub, transport")[GERMANY])


def test_the_odds_follow_the_senders_order_to_submerge_and_no_one_elses(fleets):
    fleets.reply(GERMANY, "Defend SZ 3: subs submerge before round 1")
    question = "Odds 2 cruisers, 1 fighter vs SZ 3"
    own, other = (words_of(fleets.reply(player, question)[player]) for player in (GERMANY, USSR))
    assert "submerge before any dice" in own
    assert "submerge once only aircraft attack" in other
    assert "(ED-19.4)" in other
    assert "AA fire on the way" not in other
