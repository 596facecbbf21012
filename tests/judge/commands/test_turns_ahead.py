"""A turn with no dice is left in advance by mail, and is played or offered when it comes."""

import re

import pytest

from pbem.audit.verify import verify
from tests.judge.commands.offering import answer, listed, played
from tests.support.club import GERMANY, GM, JAPAN, UK, USA, USSR, text_of, words_of
from tests.support.paths import DOCS

pytestmark = pytest.mark.slow

QUIET = "As UK:\nBuy 2 inf\nNoncombat: 1 inf Syria-Iraq to Persia\nPlace 2 inf in United Kingdom\nEnd turn"
ORDERS = [
    "Buy: 2 infantry",
    "Noncombat: 1 infantry from Syria-Iraq to Persia",
    "Place: 2 infantry in United Kingdom",
    "End turn",
]
ALLIES = {"USSR": USSR, "Germany": GERMANY, "UK": USSR, "Japan": JAPAN, "USA": USSR}
NEWCOMER = "new@example.org"


def send(club, sender, text, to=None):
    """Returns all the letters that a mail brings, of which a player may get several."""
    club.worker.deliver(club.draft(sender, text, to))
    return club.collect_all()


def leave(club, text=QUIET, sender=UK, to=None):
    letter = answer(club, text, to, sender, kind="news")
    assert "Turn left ahead" in letter["Subject"]
    return letter


def reach_the_uk(club, ussr="End turn", germany="End turn"):
    """Plays the two turns before the UK's, and returns the offers that the second brings."""
    send(club, USSR, ussr)
    return [each for each in send(club, GERMANY, germany) if each.letter.template == "offer"]


def assert_comes_back(club, offers, why, to=UK):
    (offer,) = offers
    assert (offer["To"], club.show()["turn"], listed(offer)) == (to, "UK", ORDERS)
    assert why in words_of(offer)
    send(club, to, "Yes", offer)
    assert (club.show()["turn"], played(club)) == ("Japan", ORDERS)


def test_it_is_played_when_its_turn_comes_with_no_dice_and_the_record_verifies(club):
    club.new()
    assert "1 infantry from Syria-Iraq to Persia" in words_of(leave(club))
    club.restart()
    assert not reach_the_uk(club, ussr="Noncombat: 1 inf Yakut to Evenki\nEnd turn")
    assert (club.show()["turn"], played(club), club.rolls()) == ("Japan", ORDERS, [])
    assert "Syria-Iraq to Persia" in words_of(club.latest(USA))
    assert verify(club.export()).passed
    for player in (JAPAN, USA, USSR, GERMANY):
        send(club, player, "End turn")
    assert club.show()["turn"] == "UK"
    assert club.latest(UK).letter.template == "report"


def test_it_survives_a_restart_just_as_its_turn_comes(club):
    club.new()
    leave(club)
    send(club, USSR, "End turn")
    club.worker.work = lambda: club.worker._judge_next()
    send(club, GERMANY, "End turn")
    assert club.show()["turn"] == "UK"
    club.restart()
    assert played(club) == ORDERS


def test_nobody_else_can_see_it(club):
    club.new()
    before = club.export()
    leave(club)
    assert club.export() == before
    assert "Syria-Iraq to Persia" in words_of(club.reply(UK, "Orders")[UK])
    for other in (USSR, GERMANY, GM):
        assert "to Persia" not in words_of(club.reply(other, "Orders\nStatus")[other])
    assert not any("to Persia" in words_of(each) for each in send(club, USSR, "End turn"))


def test_the_example_in_the_docs_is_played(club):
    club.new()
    leave(club, "\n".join(re.findall(r"(?m)^    (.*)", (DOCS / "players/ahead.md").read_text())))
    assert not reach_the_uk(club)
    assert club.show()["turn"] == "Japan"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (QUIET.removeprefix("As UK:\n"), 'can be left ahead under "As UK:"'),
        ("As UK:\nBuy 2 inf", "only one whole turn"),
        ("As UK:\nEnd turn\nBuy 2 inf", "turn"),
        ("As UK:\nBuy 2 inf\nstop here\nPlace 2 inf in United Kingdom\nEnd turn", "only one whole turn"),
        ("As UK:\nResearch: 1 die\nEnd turn", "would roll dice"),
        ("As UK:\nCombat: 1 inf Egypt to Libya\nEnd turn", "would roll dice"),
        ("As UK:\nCombat: 1 ftr United Kingdom to Baltic Sea\nEnd turn", "would roll dice"),
        ("As UK:\nCombat: raid Germany with 1 bomber from United Kingdom\nEnd turn", "would roll dice"),
        ("As UK:\nBuy 20 inf\nEnd turn anyway", "60"),
        ("As UK:\nBuy 2 inf\nEnd turn", "2 infantry"),
        ("As Japan:\nEnd turn", "You do not play Japan"),
    ],
)
def test_other_orders_out_of_turn_are_refused(club, text, reason):
    club.new()
    assert reason in words_of(answer(club, text, sender=UK, kind="refusal"))
    assert not reach_the_uk(club)
    assert club.show()["turn"] == "UK"


@pytest.mark.parametrize(
    "words",
    [
        "Cancel turn ahead",
        "Cancel",
        "Cancel UK",
        "please cancel my UK turn",
        "Cancel orders ahead for UK",
        "Cancel my orders",
        "As UK: cancel",
        "As UK:\nCancel",
    ],
)
def test_it_can_be_cancelled(club, words):
    club.new()
    leave(club)
    assert "is dropped" in words_of(answer(club, words, sender=UK, kind="news"))
    assert not reach_the_uk(club)
    assert club.show()["turn"] == "UK"


def test_only_its_own_seat_can_cancel_it_and_the_refusal_gives_nothing_away(club):
    club.new()
    before = answer(club, "Cancel turn ahead for UK", sender=GERMANY, kind="refusal")
    leave(club)
    after = answer(club, "Cancel turn ahead for UK", sender=GERMANY, kind="refusal")
    assert text_of(before) == text_of(after)
    reach_the_uk(club)
    assert played(club) == ORDERS


def test_a_second_takes_the_place_of_the_first(club):
    club.new()
    leave(club)
    leave(club, "As UK: End turn")
    reach_the_uk(club)
    assert (club.show()["turn"], played(club)) == ("Japan", ["End turn"])


@pytest.mark.parametrize(
    ("move", "space"),
    [("1 inf Caucasus to Persia", "Persia"), ("1 inf Russia to Kazakh", "Kazakh")],
    ids=["named", "bordering"],
)
def test_it_comes_back_after_a_change_in_a_space(club, move, space):
    club.new()
    leave(club)
    assert_comes_back(club, reach_the_uk(club, ussr=f"Noncombat: {move}\nEnd turn"), space)
    assert verify(club.export()).passed


def test_it_comes_back_after_a_change_beside_a_route_that_the_judge_chose(club):
    club.new()
    leave(club, "As UK:\nNoncombat: 1 bomber from United Kingdom to Evenki\nEnd turn")
    (offer,) = reach_the_uk(club, ussr="Noncombat: 1 inf Caucasus to Persia\nEnd turn")
    assert "a change in Caucasus." in words_of(offer)


def test_it_comes_back_after_a_change_in_cash_alone(club, load_dice):
    club.new()
    club.rule("Add 1 German bomber to Finland-Norway\nRemove 1 UK aa from United Kingdom")
    load_dice(attacker=3)
    leave(club, "As UK:\nEnd turn")
    raid = "Combat: raid United Kingdom with 1 bomber from Finland-Norway\nEnd turn"
    (offer,) = reach_the_uk(club, germany=raid)
    assert "a change in the cash of UK." in words_of(offer)


def test_a_change_that_its_writer_had_not_seen_counts(club):
    opening = club.new()[UK]
    send(club, USSR, "Noncombat: 1 inf Russia to Kazakh\nEnd turn")
    leave(club, to=opening)
    assert_comes_back(club, send(club, GERMANY, "End turn")[-1:], "Kazakh")


@pytest.mark.parametrize("ruling", ["No change", "Roll back to step 0, new dice"])
def test_it_comes_back_after_a_ruling(club, ruling):
    club.new()
    send(club, USSR, "Say: hello")
    leave(club)
    club.rule(ruling)
    assert_comes_back(club, reach_the_uk(club), "There has been a ruling")


def test_it_is_not_played_past_dice_that_a_ruling_has_kept(club):
    club.new()
    reach_the_uk(club)
    send(club, UK, "Research: 1 die")
    club.rule("Roll back to step 0, keep dice")
    leave(club)
    (offer,) = reach_the_uk(club)
    assert "kept some dice" in words_of(offer)
    assert "consent" in words_of(club.reply(UK, "Yes", offer)[UK])


def test_it_is_offered_to_the_seats_new_player(club):
    club.new()
    leave(club)
    club.confirm(GM, f"Replace UK with {NEWCOMER}")
    invitation = next(each for each in club.sent if each["To"] == NEWCOMER)
    send(club, NEWCOMER, "Yes", invitation)
    assert_comes_back(club, reach_the_uk(club), "A seat has changed hands", to=NEWCOMER)


def test_a_bot_that_takes_the_seat_plays_its_own_turn(club):
    club.new()
    leave(club)
    club.confirm(UK, "Substitute bot until 3 Jan")
    assert not reach_the_uk(club)
    assert any("Turn dropped" in each["Subject"] for each in club.sent if each["To"] == UK)
    assert club.show()["turn"] == "Japan"
    assert ORDERS[0] not in "".join(club.export())


def test_one_that_no_longer_fits_comes_back_to_be_amended(club):
    club.new()
    leave(club)
    club.rule("Remove 1 UK infantry from Syria-Iraq")
    (offer,) = reach_the_uk(club)
    assert "(to mend)" in text_of(offer)
    assert "Reply Yes" not in words_of(offer)
    refusal = answer(club, "Yes", offer, UK, kind="refusal")
    send(club, UK, "Yes", answer(club, "drop 2", refusal, UK))
    assert played(club) == [ORDERS[0], *ORDERS[2:]]


def test_one_that_would_now_start_a_battle_rolls_nothing_unasked(club):
    club.new()
    club.rule("Remove 1 German infantry from Algeria\nAdd 1 UK infantry to French West Africa")
    leave(club, "As UK:\nCombat: 1 inf French West Africa to Algeria\nEnd turn")
    (offer,) = reach_the_uk(club, germany="Noncombat: 1 inf Libya to Algeria\nEnd turn")
    assert "Algeria" in words_of(offer)
    assert not club.rolls()


def test_one_mail_plays_a_turn_and_leaves_two(club):
    club.new(players=ALLIES)
    letters = send(club, USSR, f"Buy 1 inf\nPlace 1 inf Russia\nEnd turn\n\n{QUIET}\n\nAs USA:\nEnd turn")
    assert [each["To"] for each in letters if "to Persia" in words_of(each)] == [USSR]
    assert len(club.journal()[-1].body["sealed"]) == 3
    send(club, GERMANY, "End turn")
    assert played(club) == ORDERS
    send(club, JAPAN, "End turn")
    assert (club.show()["round"], club.show()["turn"]) == (2, "USSR")
    assert verify(club.export()).passed


def test_a_faulty_turn_ahead_refuses_its_whole_mail(club):
    club.new(players=ALLIES)
    answer(club, "End turn\nAs UK:\nResearch: 1 die\nEnd turn", kind="refusal")


def test_cancelling_one_power_leaves_the_other(club):
    club.new(players=ALLIES)
    leave(club, f"{QUIET}\nAs USA:\nEnd turn", USSR)
    answer(club, "As USA:\nCancel", kind="news")
    reach_the_uk(club)
    send(club, JAPAN, "End turn")
    assert club.show()["turn"] == "USA"


def test_a_turn_that_is_sent_again_after_it_was_played_is_not_left_for_the_next_round(club):
    opening = club.new()[UK]
    leave(club)
    reach_the_uk(club)
    answer(club, QUIET, opening, UK, kind="refusal")


def test_with_a_digest_the_next_turn_is_left_in_reply_to_a_status(club):
    club.new()
    club.reply(UK, "Digest")
    reach_the_uk(club)
    send(club, UK, "End turn")
    leave(club, to=club.reply(UK, "Status")[UK])


def test_a_standing_order_in_it_holds_at_once(club):
    club.new()
    send(club, UK, QUIET.replace("End turn", "Defend anywhere: subs stay\nEnd turn"))
    assert len(club.journal()[-1].body["held"]) == 1
    reach_the_uk(club)
    assert played(club) == ORDERS


def test_a_guess_is_offered_and_can_be_amended_before_the_turn_is_left(club):
    club.new()
    guess = QUIET.replace("1 inf Syria-Iraq to Persia", "the Syria infantry should wander over to Persia")
    offer = answer(club, guess, sender=UK)
    assert listed(offer) == [f"As UK: {order}" for order in ORDERS]
    leave(club, "Yes", to=answer(club, "drop 2", offer, UK))
    reach_the_uk(club)
    assert played(club) == [ORDERS[0], *ORDERS[2:]]


def test_a_check_leaves_nothing_until_it_is_confirmed(club):
    club.new()
    check = answer(club, f"Check\n{QUIET}", sender=UK, kind="check")
    assert "no standing or waiting orders" in words_of(club.reply(UK, "Orders")[UK])
    leave(club, "Confirm", to=check)
    reach_the_uk(club)
    assert played(club) == ORDERS


def test_an_offer_that_is_pasted_back_is_not_played_for_the_power_on_turn(club):
    club.new(players=ALLIES)
    offer = answer(club, "As UK:\nI'll buy ten men and put them in London. Done.")
    leave(club, "\n".join(re.findall(r"(?m)^ +\d\. .*", text_of(offer))), USSR, offer)


@pytest.mark.parametrize("heading", ["**As UK:**", "as britain -", "As the UK:", "As UK"])
def test_the_heading_may_be_written_in_other_ways(club, heading):
    club.new(players=ALLIES)
    leave(club, f"Hi all,\n\n{heading}\nEnd turn\n\nCheers,\nBob", USSR)


def test_it_may_follow_an_answer_that_brings_its_turn(club, load_dice):
    club.new()
    club.rule("Add 1 UK bomber to Egypt")
    load_dice(attacker=6, defender=1)
    send(club, USSR, "End turn")
    send(club, GERMANY, "Combat: 1 inf Libya to Egypt\nEnd turn")
    send(club, UK, "defaults\nAs UK:\nBuy 2 inf\nPlace 2 inf in United Kingdom\nEnd turn")
    assert (club.show()["turn"], played(club)) == ("Japan", [ORDERS[0], *ORDERS[2:]])


def test_its_report_comes_in_one_letter_with_the_turn_before(club):
    club.new()
    leave(club)
    club.reply(USSR, "End turn")
    letters = club.reply(GERMANY, "End turn")
    assert set(letters) == {USSR, GERMANY, UK, JAPAN, USA, GM}
    assert all("Japan to move" in letter["Subject"] for letter in letters.values())


def test_it_is_never_shown_to_the_enemy_who_gets_the_seat_back_after_a_bid(club):
    club.new(players=ALLIES | {"Japan": GERMANY}, options=["bids"])
    club.reply(GERMANY, "Bid 9")
    club.reply(USSR, "Bid 0")
    leave(club, sender=GERMANY)
    club.rule("Roll back to step 0, new dice")
    club.reply(GERMANY, "Bid 0")
    club.reply(USSR, "Bid 9")
    assert "to Persia" not in words_of(club.reply(USSR, "Orders")[USSR])
    assert not reach_the_uk(club)
    assert club.show()["turn"] == "UK"
