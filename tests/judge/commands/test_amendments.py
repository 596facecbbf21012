"""A reply amends an offer or a refusal. That ends the old list and brings a new one, and plays nothing."""

import pytest

from tests.judge.commands.offering import CLEAN, FAULTY, LISTED, TURN, answer, listed, played
from tests.support.club import FIVE, GERMANY, GM, UK, USSR, text_of, words_of

pytestmark = pytest.mark.slow

FEWER = "Combat: 3 infantry from Caucasus to Ukraine"
SECOND_FIGHTER = "Combat: 1 fighter from Russia to Ukraine"


def but(*dropped, put=None, after=None):
    """Returns the listed turn without some numbers, with others replaced, and with orders after others."""
    orders = []
    for number, order in enumerate(LISTED, 1):
        orders += [] if number in dropped else [(put or {}).get(number, order)]
        orders += [after[number]] if number in (after or {}) else []
    return orders


AMENDMENTS = {
    **dict.fromkeys(
        [
            *("4: 3 inf Cau to Ukr", "Yes, but 4: 3 inf Cau to Ukr", "change 4 to 3 inf Cau to Ukr"),
            *(
                "#4 should be 3 inf Cau to Ukr",
                "4. 3 inf Cau to Ukr",
                "No, 3 inf Cau to Ukr",
                "3 inf Cau to Ukr",
            ),
            *(
                "Combat:\n3 inf Cau to Ukr",
                "Hi,\n\n4: 3 inf Cau to Ukr\n\nThanks,\nBob",
                "3 inf Cau to Ukr\nEnd turn",
            ),
            "Yes but only 3 infantry from Caucasus",
            "Sorry, line 4 should be 3 inf Cau to Ukr",
            "4: 3 infantry, not 5 infantry",
        ],
        but(put={4: FEWER}),
    ),
    **dict.fromkeys(["drop 4", "Yes, but drop 4", "OK without 4", "4: none", "Drop 4 please\n\nBob"], but(4)),
    **dict.fromkeys(["drop 4 and 5", "drop 4-5", "remove 5, 4", "drop 4; drop 5"], but(4, 5)),
    "Not quite. Drop 4. Also 1 ftr Rus to Ukr": but(4, after={3: SECOND_FIGHTER}),
    "scrap 4, and forget the fighter": but(3, 4, 6),
    "drop 2, 4: 3 inf Cau to Ukr": but(2, put={4: FEWER}),
    "4: 3 inf Cau to Ukr\nalso 1 ftr Rus to Ukr": but(put={4: FEWER}, after={4: SECOND_FIGHTER}),
    "4: 3 inf Cau to Ukr, and also 1 ftr Rus to Ukr": but(put={4: FEWER}, after={4: SECOND_FIGHTER}),
    "drop 4\nskip the fighter, rest as written": but(3, 4, 6),
}


@pytest.mark.parametrize(("mail", "kind"), [(TURN, "offer"), (FAULTY, "refusal")])
def test_an_offer_and_a_refusal_take_the_same_amendments(game, mail, kind):
    first = answer(game, mail, kind=kind)
    for amendment, orders in AMENDMENTS.items():
        assert listed(answer(game, amendment, first)) == orders, amendment


@pytest.mark.parametrize("amendment", ["5 should go to Evenki, not Karelia", "5 should go to Evenki"])
def test_an_order_is_given_only_a_new_destination(game, amendment):
    amended = answer(game, amendment, answer(game, TURN))
    assert listed(amended) == but(put={5: "Noncombat: 1 armor from Russia to Evenki"})


def test_an_order_is_added_where_it_belongs(game):
    offer = answer(game, TURN)
    for amendment, after in {
        "also 1 ftr Rus to Ukr": {4: SECOND_FIGHTER},
        "Yes. 1 ftr Rus to Ukr": {4: SECOND_FIGHTER},
        "1 ftr Rus to Ukr": {4: SECOND_FIGHTER},
        "Yes\nBob\nalso 1 ftr Rus to Ukr": {4: SECOND_FIGHTER},
        "add 2 inf Evenki to Rus": {6: "Noncombat: 2 infantry from Evenki to Russia"},
        "also retreat after round 2": {4: "Battle Ukraine: retreat after round 2"},
    }.items():
        assert listed(answer(game, amendment, offer)) == but(after=after), amendment


def test_what_a_refusal_asks_for_is_added_above_the_end_of_the_turn(game):
    refusal = answer(game, "Buy 8 inf\nEnd turn", kind="refusal")
    assert listed(answer(game, "Place 8 inf Kar", refusal)) == [LISTED[0], *LISTED[-2:]]
    assert listed(answer(game, "End turn anyway", refusal)) == [LISTED[0], "End turn anyway"]


def test_at_the_open_table_a_respelt_order_is_marked_and_another_goes_above_the_end(begin, club):
    begin(players={"Red": USSR, "Blue": GERMANY})
    assert "1. roll 2d6 for Lille  (guess)" in text_of(answer(club, "rol 2d6 for Lille\nEnd turn"))
    orders = listed(answer(club, "also roll 1d8 for rain"))
    assert orders == ["roll 2d6 for Lille", "roll 1d8 for rain", "End turn"]


def test_units_and_attacks_are_skipped_by_name(game):
    offer = answer(game, TURN)
    assert listed(answer(game, "skip the fighter, rest as written", offer)) == but(3, 6)
    assert listed(answer(game, "no attack on Ukraine", offer)) == but(2, 3, 4, 6)


def test_an_amendment_ends_the_old_offer_and_a_yes_plays_the_new_one(game):
    old = answer(game, TURN)
    new = answer(game, "Yes, but 4: 3 inf Cau to Ukr")
    assert "no longer stand" in words_of(answer(game, "Yes", old, kind="refusal"))
    game.reply(USSR, "Yes", new)
    assert played(game)[:4] == [*LISTED[:3], FEWER]


def test_an_amendment_that_is_illegal_ends_the_offer_too_and_can_be_mended(game):
    old = answer(game, TURN)
    refusal = answer(game, "4: 9 inf Cau to Ukr", kind="refusal")
    assert "4. Combat: 9 infantry from Caucasus to Ukraine  (to mend)" in text_of(refusal)
    answer(game, "Yes", old, kind="refusal")
    assert listed(answer(game, "4: 3 inf Cau to Ukr", refusal)) == but(put={4: FEWER})


@pytest.mark.parametrize(
    ("amendment", "reason"),
    [
        ("drop 55", "There is no order 55"),
        ("drop 1-999", "There is no order"),
        ("skip the zeppelin", 'I cannot tell which order "the zeppelin" is'),
        ("also 1 ftr Rus to Ukr\n" * 31, "up to 30 changes"),
    ],
)
def test_an_amendment_that_cannot_be_followed_keeps_the_list(game, amendment, reason):
    answer(game, TURN)
    refusal = answer(game, amendment, kind="refusal")
    assert (reason in words_of(refusal), listed(refusal)) == (True, LISTED)
    assert listed(answer(game, "drop 5")) == but(5)


def test_a_refusal_says_which_order_a_failing_line_became(game):
    words = words_of(answer(game, FAULTY, kind="refusal"))
    assert ("Line 5 (illegal)" in words, "That is order 4 of 8" in words) == (True, True)


def test_a_refusal_of_two_lines_points_into_its_list(game):
    words = words_of(answer(game, FAULTY.replace("1 arm Rus", "9 arm Rus"), kind="refusal"))
    assert ("Line 5 (illegal)" in words, "This is order 4 below" in words) == (True, True)


def test_dropping_every_order_drops_the_offer(game):
    answer(game, TURN)
    assert "are dropped" in words_of(answer(game, "drop 1-8", kind="no-orders"))


def test_part_of_the_list_alone_is_offered_and_not_played(game):
    answer(game, FAULTY, kind="refusal")
    assert listed(answer(game, "Buy 8 inf")) == LISTED[:1]


def test_two_numbered_changes_are_not_taken_for_a_list_of_three(game):
    answer(game, "Draft:\nBuy 8 inf\n5 inf Cau to Ukr\n1 ftr Rus to Ukr")
    orders = listed(answer(game, "1: Buy 7 inf\n2: 3 inf Cau to Ukr"))
    assert orders == ["Buy: 7 infantry", FEWER, SECOND_FIGHTER]


@pytest.mark.parametrize(("mail", "kind"), [(TURN, "offer"), (FAULTY, "refusal")])
def test_a_whole_clean_turn_in_reply_is_played_at_once(game, mail, kind):
    answer(game, mail, kind=kind)
    game.reply(USSR, CLEAN.replace("5 inf Cau", "3 inf Cau"))
    assert played(game)[:4] == [*LISTED[:3], FEWER]


def test_the_list_can_be_pasted_and_edited(game):
    offer = answer(game, TURN)
    lines = text_of(offer).split("\n\n")[2].replace("5 infantry", "3 infantry").splitlines()
    assert listed(answer(game, "\n".join(lines[:4] + lines[5:]))) == but(5, put={4: FEWER})
    game.reply(USSR, "\n".join(lines), offer)
    assert played(game)[:4] == [*LISTED[:3], FEWER]


def test_check_above_an_amendment_is_a_dry_run_of_the_whole(game):
    answer(game, TURN)
    assert "3 infantry from Caucasus" in text_of(answer(game, "Check\n4: 3 inf Cau to Ukr", kind="check"))
    game.reply(USSR, "Yes")
    assert played(game)[:4] == [*LISTED[:3], FEWER]


def test_a_question_leaves_an_offer_open(game):
    offer = answer(game, TURN)
    answer(game, "Status", offer, kind="answer")
    answer(game, "what does that mean?", offer, kind="no-orders")
    game.reply(USSR, "Yes", offer)
    assert game.show()["turn"] == "Germany"


ADD, REMOVE = "Add 2 USSR infantry to Karelia", "Remove 1 USSR infantry from Russia"
MORE, TANK = "Add 3 USSR infantry to Karelia", "Add 1 USSR armor to Russia"


@pytest.mark.parametrize(("sender", "heading"), [(GM, "Ruling"), (USSR, "Propose")])
def test_a_ruling_and_a_proposal_are_amended(game, sender, heading):
    text = f"{heading}:\nAdd 2 infantry to Karelia\nRemvoe 1 infantry from Russia\nReason: a wrong setup"
    offer = answer(game, text, sender=sender)
    for amendment, lines in {
        "drop 1": [REMOVE],
        "skip Russia": [ADD],
        "1: add 3 inf to Kar": [MORE, REMOVE],
        "Add 3 infantry to Karelia": [MORE, REMOVE],
        "also add 1 armor to Russia": [ADD, REMOVE, TANK],
        "Yes, but remove 2 infantry from Russia": [ADD, REMOVE.replace("1", "2")],
    }.items():
        new = answer(game, amendment, offer, sender)
        assert (listed(new), "Reason: a wrong setup" in words_of(new)) == (lines, True), amendment
    assert "Reason: my slip" in words_of(answer(game, "Reason: my slip", offer, sender))


def test_a_refused_ruling_is_mended_by_its_number(game):
    answer(game, "Ruling:\nAdd 2 infantry to Qqqq\nAdd 1 armor to Russia\nReason: setup", None, GM, "refusal")
    answer(game, "1: Add 2 infantry to Karelia", sender=GM)
    game.reply(GM, "Yes")
    assert played(game) == [ADD, TANK]


def test_a_ruling_that_lacks_its_reason_needs_only_that(game):
    answer(game, f"Ruling:\n{ADD}", sender=GM, kind="refusal")
    assert listed(answer(game, "Reason: setup", sender=GM)) == [ADD]


def test_a_ruling_keeps_its_orders_for_a_seat_when_it_is_amended(game):
    game.reply(GM, "Offer first")
    answer(game, f"Ruling:\n{ADD}\nOrders for USSR: Buy 2 inf\nPlace 2 inf Kar\nReason: by phone", sender=GM)
    answer(game, f"also {TANK}", sender=GM)
    game.reply(GM, "Yes")
    units = game.show()["units"]
    assert (units["Karelia"]["USSR"]["infantry"], units["Russia"]["USSR"]["armor"]) == (7, 3)


LONG_TURN = """Draft:
Buy 4 inf, 4 arm
Combat:
3 inf, 1 arm Eastern Europe to Karelia
3 inf, 1 arm Finland to Karelia
3 inf, 2 arm Ukraine to Karelia
2 arm Germany to Karelia
1 ftr Ukraine to Karelia
1 ftr Eastern Europe to Karelia
1 bomber Germany to Karelia
1 ftr Finland to North Sea
1 ftr Western Europe to North Sea
1 ftr Germany to North Sea
1 sub Baltic to North Sea
1 sub West Spain SZ to Western Med
1 battleship Central Med to Western Med
the Libya tank and infantry hit Egypt
Battle Karelia: retreat to Eastern Europe after round 3
Noncombat:
1 bomber Karelia to Germany
1 inf Algeria to Libya
4 inf Germany to Eastern Europe
2 arm Western Europe to Eastern Europe
1 arm Southern Europe to Eastern Europe
Place 4 inf, 4 arm Germany
End turn"""


def test_a_long_turn_takes_several_amendments_within_the_limit_on_work(game):
    game.reply(USSR, "End turn")
    before = listed(answer(game, LONG_TURN, sender=GERMANY))
    reply = "2: 2 inf Eastern Europe to Karelia\nalso 1 inf Southern Europe to Germany\nskip the bomber"
    after = listed(answer(game, reply, sender=GERMANY))
    assert set(after) - set(before) == {
        "Combat: 2 infantry from Eastern Europe to Karelia",
        "Noncombat: 1 infantry from Southern Europe to Germany",
    }
    assert set(before) - set(after) == {before[1], *(order for order in before if "bomber" in order)}


def _attack_two_fleets(club):
    """Has Germany attack a player who holds all three Allies, and returns the question that they get."""
    club.new(players=FIVE | {"USSR": UK, "USA": UK})
    club.reply(UK, "Noncombat: 1 submarine from Karelia SZ to North Sea\nEnd turn")
    attacks = "1 submarine from Baltic Sea to North Sea\n1 battleship from Central Med to East Med"
    return club.reply(GERMANY, f"Combat:\n{attacks}")[UK]


def test_a_defence_is_listed_only_for_the_powers_in_the_battle_and_can_be_amended(club):
    _attack_two_fleets(club)
    offer = answer(club, "East Med sub ducks into the Red Sea if you miss. North Sea sub first", sender=UK)
    amended = answer(club, "drop 1", offer, sender=UK)
    assert listed(amended) == [f"As {power}: Defend North Sea: lose submarine" for power in ("USSR", "UK")]


def test_the_usual_answer_takes_the_place_of_a_refused_defence(club):
    _attack_two_fleets(club)
    refusal = answer(
        club,
        "Defend North Sea: lose transport\nDefend East Med: subs withdraw to Hawaii SZ",
        sender=UK,
        kind="refusal",
    )
    offer = answer(club, "defaults", refusal, sender=UK)
    assert {order.rpartition(": ")[2] for order in listed(offer)} == {"defaults"}


def test_a_question_has_one_line_for_all_the_ways_that_a_submarine_can_leave(club):
    question = words_of(_attack_two_fleets(club))
    assert question.count("Defend North Sea: subs withdraw") == 1
    assert "slip away; or name Karelia SZ)" in question
