"""A game that the first release played is never called wrong, though its rules have changed since."""

from contextlib import closing
from dataclasses import replace

import pytest

from pbem.audit.verify import verify
from pbem.games.open_table.plugin import OpenTable
from pbem.games.tabletop.rolls import LabelledRoll
from tests.support.cli import commands_in
from tests.support.club import GM, UK, USA, Club, words_of
from tests.support.recorded_games import send
from tests.support.stored_games import unpacked


def unverified_steps(findings):
    return {int(line.split()[1]) for line in findings.unverified}


@pytest.mark.parametrize("name", ["long-wif-sub-warfare", "long-aeto"])
def test_most_steps_of_a_long_released_game_are_verified_and_none_is_wrong(name):
    record = unpacked(name, "jsonl").decode().splitlines()
    findings = verify(record)
    assert (findings.wrong, findings.unchecked, len(findings.steps)) == ("", "", len(record))
    assert len(findings.unverified) < len(record) / 2


@pytest.mark.parametrize("name", ["end-turn", "battle-line", "handed-back"])
def test_a_released_battle_that_only_a_secret_order_began_is_verified(name):
    assert verify(unpacked(f"hostile-zone-{name}", "jsonl").decode().splitlines()).passed


def test_a_released_game_of_sub_warfare_enters_the_new_rules_once_and_is_drawn(tmp_path):
    (tmp_path / "club.db").write_bytes(unpacked("wif-sub-warfare", "db"))
    with closing(Club(tmp_path, maps=True)) as club:
        before = len(club.journal())
        send(club, GM, "Map")
        send(club, GM, "roll 2d6 for the weather")
        added = [(entry.body["kind"], entry.body["rules_version"]) for entry in club.journal()[before:]]
        assert added == [("rules", 2), ("ruling", 2)]
        answer = next(each for each in club.collect_all() if each.letter.template == "answer")
        assert [part.get_filename() for part in answer.walk() if part["Content-ID"]] == ["world.png"]
        findings = verify(club.export())
        assert (findings.wrong, unverified_steps(findings) <= set(range(before))) == ("", True)


def test_only_the_old_step_that_differs_is_unverified_in_verify_and_in_replay(club, tmp_path, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(OpenTable, "version", OpenTable.version - 1)
        club.new(scenario="open-table", players={"Red": UK, "Blue": USA})
        club.reply(UK, "roll 2d6 for the weather")
        make = LabelledRoll.make
        older.setattr(LabelledRoll, "make", lambda roll, *given: make(replace(roll, modifier=1), *given))
        club.reply(UK, "roll 2d6 for the tide")
    send(club, USA, "roll 2d6 for the guns")
    club.collect_all()
    findings = verify(club.export())
    assert (findings.wrong, unverified_steps(findings)) == ("", {2})
    assert "the dice and the position agree" in findings.unverified[0]
    assert "the result is the same" in words_of(club.reply(UK, "Replay 1")[UK])
    status, said = commands_in(tmp_path, monkeypatch)("replay", "g1", 2)
    assert (status, "its result is unverified" in said, "does not match" in said) == (0, True, False)
