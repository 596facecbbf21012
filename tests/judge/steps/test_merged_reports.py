"""Steps with no person awaited between them make one letter, and a digest makes fewer still."""

import re
import sys
from collections import Counter
from contextlib import closing

import pytest

from pbem.audit.export import read_report
from pbem.judge import bots
from pbem.judge.backups.restore import restore_club
from pbem.judge.transaction import transaction
from tests.support.beacon import LoopbackBeacon
from tests.support.club import FIVE, GERMANY, GM, HOST, JAPAN, UK, USA, USSR, Club, html_of, text_of, words_of
from tests.support.counted_games import KINDS, play

pytestmark = pytest.mark.slow

WATCHER = "watcher@example.org"
PASS = "End turn"
ATTACK = "Combat: 5 infantry from Caucasus to Ukraine\nBattle Ukraine: retreat after round 1"
ASKING = f"{ATTACK}\n{PASS}"
BOT_GERMANY = FIVE | {"Germany": "bot"}


def steps_in(letter):
    return [int(step) for step in re.findall(r"Game g1, step (\d+)\. Journal head", words_of(letter))]


def to(address, letters):
    return [letter for letter in letters if letter["To"] == address]


def send(club, address, text):
    club.worker.deliver(club.draft(address, text))
    return club.collect_all()


def pass_turns(club, *addresses):
    return [letter for address in addresses for letter in send(club, address, PASS)]


@pytest.fixture
def solo(club):
    club.new(players=BOT_GERMANY, options=["never-ask"])
    return club


def test_a_turn_and_the_bots_turn_after_it_make_one_letter_with_every_die_and_head(solo):
    letters = solo.reply(USSR, f"{ATTACK}\nSay: For the motherland\n{PASS}")
    journal = solo.journal()[1:]
    assert len(journal) > 2
    assert set(letters) == {USSR, UK, JAPAN, USA, GM}
    assert letters[USSR]["In-Reply-To"]
    assert "Your answer is needed" in words_of(letters[UK])
    for letter in letters.values():
        words = words_of(letter)
        assert steps_in(letter) == [entry.step for entry in journal]
        brief, in_full = words.split("STEP 1: USSR")
        assert brief.count("For the motherland") == in_full.count("For the motherland") == 1
        for entry in journal:
            assert entry.hash in words
            assert entry.hash in html_of(letter).replace("<wbr>", "")
            assert not entry.body["throw"] or words.count(entry.body["throw"]["link"]) == 1
        for roll in solo.rolls():
            assert re.search(rf"(?i)roll {roll['number']}\b|#{roll['number']}\b", words)
    assert solo.wait(days=1) == []


@pytest.mark.parametrize("saved", ["eml", "txt", "html"])
def test_verify_checks_every_head_of_a_merged_letter(solo, pbem, tmp_path, saved):
    letter = solo.reply(USSR, PASS)[UK]
    content = {"eml": letter.raw.decode(), "txt": text_of(letter), "html": html_of(letter)}[saved]
    report = tmp_path / f"report.{saved}"
    report.write_bytes(content.encode())
    (tmp_path / "g1.jsonl").write_text("".join(solo.export()))
    assert [head.hash for head in read_report(report)] == [entry.hash for entry in solo.journal()[1:]]
    assert pbem("verify", "g1.jsonl", "--mail", report)[0] == 0

    report.write_text(text_of(letter).replace(solo.journal()[1].hash, "ab" * 32))
    status, said = pbem("verify", "g1.jsonl", "--mail", report)
    assert status == 1
    assert "your report gives step 1 of g1" in said


def test_a_hosts_own_report_that_knows_nothing_of_merging_loses_no_step(tmp_path):
    (tmp_path / "own/notices").mkdir(parents=True)
    (tmp_path / "own/notices/report.j2").write_text(
        '{% import "parts.j2" as parts with context %}{{ page.lead("Our own report") }}{{ parts.footer() }}'
    )
    with closing(Club(tmp_path, templates=tmp_path / "own")) as club:
        club.new(players=BOT_GERMANY, options=["never-ask"])
        letter = club.reply(USSR, f"{ATTACK}\n{PASS}")[UK]
        assert "Our own report" in words_of(letter)
        assert club.journal()[1].body["throw"]["link"] in words_of(letter)
        assert steps_in(letter) == [entry.step for entry in club.journal()[1:]]


def test_what_an_earlier_step_had_for_one_reader_reaches_them_alone(solo):
    letters = solo.reply(USSR, f"Hello all, here goes.\nDefend Karelia: lose fighter first\n{PASS}")
    assert len(steps_in(letters[USSR])) > 1
    assert "Noted for USSR" in words_of(letters[USSR])
    assert "here goes" in words_of(letters[USSR])
    for other in (UK, GM):
        assert "Noted for USSR" not in words_of(letters[other])
        assert "here goes" not in words_of(letters[other])


def test_a_secret_of_an_earlier_step_is_not_shown_to_who_took_the_seat_later(game):
    game.reply(JAPAN, "Digest")
    game.reply(USSR, PASS)
    game.reply(GERMANY, f"Defend Germany: lose bomber first\n{PASS}")
    game.confirm(GM, f"Replace Germany with {JAPAN}")
    offer = next(letter for letter in reversed(game.sent) if letter["To"] == JAPAN)
    game.worker.deliver(game.draft(JAPAN, "Yes", to=offer))
    game.collect_all()
    (letter,) = to(JAPAN, send(game, UK, PASS))
    assert letter.letter.seats == ["Germany", "Japan"]
    assert steps_in(letter) == [1, 2, 3]
    assert "Noted for Germany" not in words_of(letter)


def test_a_bot_that_fails_holds_back_no_report(solo, monkeypatch):
    monkeypatch.setattr(bots, "write", lambda *args: "Buy: 99 battleships")
    letters = send(solo, USSR, PASS)
    assert [steps_in(letter) for letter in to(UK, letters)] == [[1]]
    assert to(HOST, letters)


def stop_before_the_bot(club, monkeypatch):
    """Judges a turn as a daemon would that was killed just after."""
    with monkeypatch.context() as patch:
        patch.setattr(bots, "summon", lambda *args: sys.exit())
        with pytest.raises(SystemExit):
            club.reply(USSR, PASS)
    assert club.collect_all() == []


def test_after_a_crash_between_two_steps_each_is_told_once(solo, monkeypatch):
    stop_before_the_bot(solo, monkeypatch)
    letters = solo.restart()
    assert steps_in(letters[UK]) == [entry.step for entry in solo.journal()[1:]]
    assert solo.restart() == {}


def test_a_report_waits_only_minutes_for_a_bot_and_is_then_not_told_again(solo, monkeypatch):
    stop_before_the_bot(solo, monkeypatch)
    assert [steps_in(letter) for letter in to(UK, solo.wait(minutes=11))] == [[1]]
    assert steps_in(solo.restart()[UK])[0] == 2


def test_a_game_of_bots_alone_is_told_in_letters_of_bounded_length(club, monkeypatch):
    monkeypatch.setattr("pbem.judge.notify.merging.MOST_STEPS", 3)
    monkeypatch.setattr("pbem.judge.pipeline.worker.BOT_MAILS_A_ROUND", 7)
    club.new(players=dict.fromkeys(FIVE, "bot"), options=["never-ask"])
    club.worker.work()
    assert list(map(steps_in, club.collect_all())) == [[1, 2, 3], [4, 5, 6], [7]]


def test_a_question_in_mid_turn_goes_to_those_it_concerns_and_the_others_hear_with_the_result(game):
    game.reply(GERMANY, "Defend Ukraine: ask me")
    assert set(game.reply(USSR, ASKING)) == {USSR, GERMANY, GM}
    letters = game.reply(GERMANY, "Defend Ukraine: lose infantry first")
    assert game.show()["turn"] == "Germany", words_of(letters[GERMANY])
    assert steps_in(letters[UK]) == [2, 3]
    assert steps_in(letters[USSR]) == [3]


def test_a_question_that_is_never_answered_holds_a_report_for_three_days(club):
    club.new(options=["answer-deadline=off"])
    club.reply(GERMANY, "Defend Ukraine: ask me")
    club.reply(USSR, ASKING)
    assert not to(UK, club.wait(days=2))
    assert [steps_in(letter) for letter in to(UK, club.wait(days=1))] == [[2]]


def test_a_ruling_is_not_merged_with_the_bots_turn_that_it_brings(solo):
    first, second = to(UK, send(solo, GM, "Ruling:\nSkip the turn of USSR\nReason: silent"))
    assert steps_in(first) == [1]
    assert steps_in(second) == [entry.step for entry in solo.journal()[2:]]


def test_a_new_key_is_not_merged(solo):
    copied = solo.draft(USSR, PASS).replace(b"\nTo:", b"\nCc: friend@example.org\r\nTo:", 1)
    solo.worker.deliver(copied)
    letters = {letter.letter.template: letter for letter in to(USSR, solo.collect_all())}
    assert set(letters) == {"new-key", "report"}
    assert "friend@example.org" in words_of(letters["new-key"])
    assert steps_in(letters["report"])[:2] == [1, 2]


def test_a_digest_comes_when_its_reader_is_awaited(game):
    assert "when you are awaited" in words_of(game.reply(UK, "Digest")[UK])
    (first,) = to(UK, pass_turns(game, USSR, GERMANY))
    (second,) = to(UK, pass_turns(game, UK, JAPAN, USA, USSR, GERMANY))
    assert (steps_in(first), steps_in(second)) == ([1, 2], [3, 4, 5, 6, 7])
    assert "Your answer is needed" in words_of(second)


def test_a_digest_comes_once_in_a_round_whose_turn_was_left_ahead(game):
    game.reply(UK, "Digest")
    game.reply(UK, "As UK:\nEnd turn")
    letters = to(UK, pass_turns(game, USSR, GERMANY, JAPAN, USA, USSR, GERMANY))
    assert list(map(steps_in, letters)) == [[1, 2, 3], [4, 5, 6, 7]]


def test_a_digest_comes_at_the_end_of_a_round_in_which_its_readers_turn_was_skipped(game):
    pass_turns(game, *FIVE.values())
    game.reply(GERMANY, "Digest")
    pass_turns(game, USSR)
    game.rule("Skip the turn of Germany")
    assert list(map(steps_in, to(GERMANY, pass_turns(game, UK, JAPAN, USA)))) == [[8, 9, 10]]


def test_an_observers_digest_comes_once_a_round(game):
    game.let_in(WATCHER, "Watch g1")
    game.reply(WATCHER, "Digest")
    letters = to(WATCHER, pass_turns(game, *FIVE.values(), *FIVE.values()))
    assert list(map(steps_in, letters)) == [[1, 2, 3, 4, 5], [6, 7, 8, 9, 10]]


@pytest.mark.parametrize(
    ("on", "off"),
    [
        ("digest on, please", "Digest off"),
        ("Digest once a round", "no digest"),
        ("Digest: when awaited", "Stop the digest"),
    ],
)
def test_turning_the_digest_off_sends_what_was_held(game, on, off):
    game.reply(USA, on)
    assert not to(USA, pass_turns(game, USSR, GERMANY))
    held, answer = send(game, USA, off)
    assert steps_in(held) == [1, 2]
    assert "Digest off" in answer["Subject"]
    assert list(map(steps_in, to(USA, pass_turns(game, UK)))) == [[3]]


@pytest.mark.parametrize(
    ("writer", "text"),
    [
        (GM, "Ruling:\nPause the game\nReason: a holiday"),
        (GM, "Ruling:\nEnd the game\nReason: enough"),
        (UK, "Dispute roll 1: it looks wrong"),
        (UK, "Dispute: an infantry is missing"),
        (UK, "Propose: Set option low-luck to on"),
    ],
)
def test_what_cannot_wait_comes_by_itself_behind_the_digest_so_far(game, writer, text):
    game.reply(USA, "Digest")
    send(game, USSR, f"{ATTACK}\n{PASS}")
    assert list(map(steps_in, to(USA, send(game, writer, text)))) == [[1], [2]]


def test_a_new_commitment_is_not_held_for_a_digest(club, monkeypatch):
    monkeypatch.setattr("pbem.record.dice.chain.LINKS", 2)
    club.new(scenario="open-table", players={"Red": USSR})
    club.reply(GM, "Digest")
    assert not to(GM, send(club, USSR, "roll d6 for one"))
    held, renewal = to(GM, send(club, USSR, "roll d6 for another"))
    assert (steps_in(held), steps_in(renewal)) == ([1], [2])
    assert "commitment to the next chain" in words_of(renewal)


def test_a_freeze_notice_is_not_held_for_a_digest(tmp_path):
    with LoopbackBeacon(lambda: club.now) as beacon, closing(Club(tmp_path, beacon=beacon.settings)) as club:
        club.new(options=["beacon-dice"])
        club.reply(USA, "Digest")
        send(club, USSR, "Say: good luck")
        held, notice = to(USA, send(club, USSR, ATTACK))
        assert (steps_in(held), steps_in(notice)) == ([1], [2])
        assert "They are now frozen" in words_of(notice)


def test_a_restore_is_not_held_for_a_digest(game):
    game.reply(USA, "Digest")
    game.reply(USSR, PASS)
    with transaction(game.store, game.settings, game.now) as tx:
        restore_club(tx, {})
    held, notice = to(USA, game.collect_all())
    assert (steps_in(held), steps_in(notice)) == ([1], [2])


def test_a_victory_ends_the_wait_for_a_digest(game):
    game.reply(UK, "Digest")
    capitals = ("Germany", "Japan")
    game.rule("\n".join(f"Set {capital} to USSR: 1 infantry\nGive {capital} to USSR" for capital in capitals))
    letters = []
    for _ in FIVE:
        if not game.show()["winner"]:
            letters += pass_turns(game, FIVE[game.show()["turn"]])
    assert game.show()["winner"] == "Allies"
    told = Counter(step for letter in to(UK, letters) for step in steps_in(letter))
    assert told == Counter(entry.step for entry in game.journal()[2:])


def test_a_digest_goes_after_a_week_in_which_nobody_moved(game):
    game.reply(USA, "Digest")
    game.reply(USSR, PASS)
    assert not to(USA, game.wait(days=6))
    assert list(map(steps_in, to(USA, game.wait(days=1)))) == [[1]]


def test_a_digest_goes_when_its_reader_is_given_the_seat_that_is_awaited(game):
    game.reply(JAPAN, "Digest")
    game.reply(USSR, PASS)
    offer = game.confirm(GM, f"Replace Germany with {JAPAN}")[JAPAN]
    game.worker.deliver(game.draft(JAPAN, "Yes", to=offer))
    assert [steps_in(each) for each in to(JAPAN, game.collect_all()) if each.letter.template == "report"] == [
        [1]
    ]


@pytest.mark.parametrize("dispute", ["Dispute roll 1: it looks wrong", "Dispute: an infantry is missing"])
def test_a_gm_with_a_dispute_to_answer_is_told_so_first(game, dispute):
    game.reply(USSR, ATTACK)
    letters = game.reply(UK, dispute)
    assert "round 1 As the GM you have a dispute to answer" in words_of(letters[GM])
    assert "Nothing is needed" not in words_of(letters[GM])
    assert "As the GM" not in words_of(letters[JAPAN])


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_nobody_gets_more_letters_than_the_docs_say(club, kind):
    counts = play(club, kind, rounds=2)
    assert counts.letters[USSR] >= 2
    assert all(count <= counts.allowed(address) for address, count in counts.letters.items())
