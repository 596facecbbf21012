"""The GM rolls at each of the tables, in the open and in the record."""

import pytest

from pbem.audit.verify import verify
from tests.support.cli import commands_in
from tests.support.club import GM, UK, USA, words_of

pytestmark = pytest.mark.slow

TABLES = {
    "open-table": {"Red": UK, "Blue": USA},
    "wif-sub-warfare": {"Allies": UK, "Axis": USA},
    "aeto": {"Germany": USA, "Italy": USA, "UK": UK, "USA": UK, "USSR": UK},
}
ROLL = "roll 20d6 for the weather"


@pytest.fixture(params=TABLES)
def table(club, request):
    club.new(scenario=request.param, players=TABLES[request.param])
    yield club
    findings = verify(club.export())
    assert (findings.wrong, findings.passed) == ("", True)


def send(club, address, text):
    """Returns the last letter to each address."""
    club.worker.deliver(club.draft(address, text))
    return {letter["To"]: letter for letter in club.collect_all()}


def rolled(club):
    return [(roll["purpose"]["power"], roll["purpose"]["label"]) for roll in club.rolls()]


def test_a_gm_with_no_seat_rolls_for_all_to_see(table):
    before = table.journal()[-1].body
    letters = send(table, GM, "Hi all,\n\nroll 2d6+1 for good luck\nSay: here goes\n\nCheers,\nAnn")
    (roll,) = table.rolls()
    told = "GM rolls 2d6+1 for good luck: {} {} (+1)".format(*roll["faces"])
    for address in (GM, UK, USA):
        assert told in words_of(letters[address])
        assert "The GM says: here goes" in words_of(letters[address])
    after = table.journal()[-1].body
    assert (after["state"], after["decisions"]) == (before["state"], before["decisions"])
    assert "Every die derives again" in words_of(send(table, UK, "Replay 1")[UK])


def test_the_gm_rolls_on_a_table_that_the_same_ruling_sets(table):
    ruling = "Ruling:\nroll on omens for March\nSet table omens: dice = 1d4; 1-4 = gloom\nReason: a test"
    assert "Table omens: gloom" in words_of(send(table, GM, ruling)[UK])
    assert "Table omens: gloom" in words_of(send(table, GM, "roll on omens for April")[UK])


@pytest.mark.parametrize(("dice", "same"), [("keep", True), ("new", False)])
def test_a_rollback_keeps_the_gms_faces_or_not_as_it_says(table, dice, same):
    send(table, GM, ROLL)
    send(table, GM, f"Ruling: Roll back to step 0, {dice} dice\nReason: a test")
    send(table, GM, ROLL)
    first, second = table.rolls()
    assert (first["faces"] == second["faces"]) is same


def test_a_changed_die_leaves_the_gms_later_roll_as_it_fell(table):
    send(table, GM, "roll 1d6 for the tide")
    send(table, GM, ROLL)
    send(table, GM, "Ruling: Set roll 1 to 6\nReason: a test")
    _, weather, tide, again = table.rolls()
    assert (tide["faces"], again["faces"], again["reuses"]) == ([6], weather["faces"], 2)


def test_a_roll_answers_no_dispute(table):
    send(table, GM, ROLL)
    send(table, UK, "Dispute roll 1: too wet")
    send(table, GM, "roll 1d6 for the tide")
    assert table.journal()[-1].body["status"]["disputed"] == [1]


def test_a_doubtful_roll_is_offered_and_a_checked_one_waits(table):
    assert "Offer" in send(table, GM, f"{ROLL}\nactually, wait")[GM]["Subject"]
    assert "no problems" in send(table, GM, f"Check\n{ROLL}")[GM]["Subject"]
    assert table.rolls() == []
    send(table, GM, "Confirm")
    assert rolled(table) == [("GM", "the weather")]


def test_a_roll_that_is_sent_twice_is_made_once(table):
    letter = table.latest(GM)
    for _ in range(2):
        table.worker.deliver(table.draft(GM, ROLL, to=letter))
    assert len(table.rolls()) == 1


@pytest.mark.parametrize(
    ("sender", "text", "told"),
    [
        (GM, "roll 2d6", "needs its purpose"),
        (GM, "Ruling:\nroll 2d6 for rain\nPause the game", "needs a reason"),
        (UK, f"As GM: {ROLL}", "You do not play GM"),
        (UK, f"Ruling: {ROLL}", "Propose"),
        (UK, f"Propose: {ROLL}", "cannot roll dice"),
    ],
)
def test_a_refused_roll_rolls_nothing(table, sender, text, told):
    assert told in words_of(send(table, sender, text)[sender])
    assert table.rolls() == []


def test_the_host_rolls_at_the_console(table, tmp_path, monkeypatch):
    status, _ = commands_in(tmp_path, monkeypatch)("gm", "g1", ROLL, "--reason", "a new month")
    assert (status, rolled(table)) == (0, [("GM", "the weather")])


def test_a_gm_with_a_seat_rolls_for_it_unless_the_mail_says_otherwise(club):
    club.new(scenario="wif-sub-warfare", players={"Allies": GM, "Axis": USA})
    send(club, GM, "roll 1d6 for my luck")
    report = send(club, GM, "As GM:\nroll 1d6 for the weather")[USA]
    assert "The GM, who also plays Allies, has rolled" in words_of(report)
    for mixed in (f"End impulse\nAs GM: {ROLL}", f"As GM: {ROLL}\nEnd impulse"):
        assert "cannot be mixed with orders" in words_of(send(club, GM, mixed)[GM])
    assert rolled(club) == [("Allies", "my luck"), ("GM", "the weather")]


def test_where_the_judge_keeps_the_board_only_the_rules_roll(club):
    club.new()
    assert "only the rules roll dice" in words_of(club.rule(ROLL)[GM])
