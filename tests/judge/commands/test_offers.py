"""An offer changes nothing, and a Yes that says no more plays exactly the offer that it answers."""

import re
from email import message_from_bytes

import pytest

from pbem.judge.commands import budget
from pbem.text.consent import says_more, split_answer
from tests.judge.commands.offering import CLEAN, FAULTY, LISTED, TURN, answer, listed, played
from tests.support.club import GERMANY, GM, JAPAN, UK, USA, USSR, html_of, text_of, words_of
from tests.support.mail_clients import CLIENTS

pytestmark = pytest.mark.slow

SLIP = "Ruling:\nAdd 2 infantry to Karelia\nRemvoe 1 infantry from Russia\nReason: a wrong setup"
RULED = ["Add 2 USSR infantry to Karelia", "Remove 1 USSR infantry from Russia"]
SIGNATURE = "Bob Smith\nSenior Buyer, Acme Ltd\n12 High Street, Leeds LS1 4AB\nTel 0113 555 1234"
YESES = [
    *("Yes", "yes.", "Y", "YES!", "Yep", "ok", "OK, go ahead", "Yes please", "**Yes**", "Confirm", "Agreed"),
    *(
        "That's right, thanks",
        "Looks good to me",
        "Yes, that's what I meant. Sorry for the typo!",
        "\U0001f44d",
    ),
    *(
        "Hi,\n\nYes please.\n\nThanks,\nBob",
        "Yes - Bob",
        "Yes :)",
        "Perfect, roll it. Wish me luck!",
        "yes\nbob",
    ),
    *("Dear Judge,\nyes, thank you very much.\nKind regards\nBob", "Good catch, yes", "Thanks! Go ahead."),
    *("Yes, thanks for checking", "Yes\n\nSent from my iPhone", f"Yes\n\n{SIGNATURE}", "Sure, play it as is"),
    *(f"Correct.\n\nBest regards,\n{SIGNATURE}", f"Yes\n-- \n{SIGNATURE}", "Yes, all good. Have a nice day"),
]
NOT_YESES = [
    *("Yes, but", "yes?", "Yes, I think", "Yes if UK agrees", "OK, I'll get back to you", "OK let me look"),
    *("Absolutely not", "Exactly wrong", "Yes. Wrong", "Good luck", "Thanks Bob\nand good luck everyone"),
    *(
        "Fine weather today",
        "Right, give me an hour",
        "Yes\nHold on",
        "Yes\nThanks\nbut drop 5",
        "Sure hope so",
    ),
    *(
        "Yes\nBob\nPS leave one in Karelia",
        "Yes\n\nCheers,\nBob\n\nalso 1 ftr Rus to Ukr",
        "Yes to the purchase",
    ),
    *("Yes\nBob\n1 ftr Rus to Ukr", "Thanks", "Ok. Tomorrow", "Yes\nBob\nActually wait"),
]


def test_an_offer_numbers_the_orders_marks_the_guess_and_gives_cost_and_odds(game):
    before = game.show()
    offer = answer(game, TURN)
    assert (listed(offer), game.show(), game.rolls()) == (LISTED, before, [])
    assert [line.strip()[0] for line in text_of(offer).splitlines() if "(guess)" in line] == ["4"]
    for words in ('4 is from "the Caucasus infantry', "pays 24 IPCs", "Chance to take Ukraine:"):
        assert words in words_of(offer)


def test_what_was_typed_stays_text_in_the_html(game):
    page = html_of(answer(game, f"Draft <blink>do not roll</blink> yet:\n{CLEAN}"))
    assert "<blink>" not in page
    assert "do not roll" in page


def test_an_offer_is_the_same_whatever_the_defender_has_ordered_in_secret(game):
    def said():
        return re.sub(r"Game g1, step.*", "", words_of(answer(game, TURN)))

    before = said()
    game.reply(GERMANY, "Defend Ukraine: lose fighter, armor, infantry")
    assert said() == before


def test_an_offer_does_not_stop_the_clock(club):
    club.new(options=["deadline=2d"])
    due = re.search(r"by (\w+ \d+ \w+ \d+, [\d:]+ UTC)", words_of(club.latest(USSR)))[1]
    club.wait(hours=12)
    assert f"Your clock is running: please answer by {due}" in words_of(answer(club, TURN))
    assert USSR in {each["To"] for each in club.wait(hours=37)}
    assert f"it was due {due}" in words_of(answer(club, TURN))


def test_past_the_senders_budget_an_offer_has_no_odds_but_can_be_played(game, monkeypatch):
    monkeypatch.setattr(budget, "SECONDS", 0)
    assert "Chance to take" not in words_of(answer(game, TURN))
    game.reply(USSR, "Yes")
    assert played(game)[:4] == LISTED[:4]


def test_a_yes_plays_an_offer_however_politely_it_is_said(begin, club):
    begin(players={"Red": USSR, "Blue": GERMANY})
    for number, yes in enumerate(YESES):
        answer(club, f"rol 1d6 for hill {number}")
        letters = club.reply(USSR, yes)
        assert played(club) == [f"roll 1d6 for hill {number}"], f"{yes}\n\n{text_of(letters[USSR])}"


def test_a_yes_plays_an_offer_from_every_mail_program(begin, club):
    begin(players={"Red": USSR, "Blue": GERMANY})
    for number, client in enumerate(CLIENTS):
        answer(club, f"rol 1d6 for hill {number}")
        club.reply(USSR, "Yes please", client=client)
        assert played(club) == [f"roll 1d6 for hill {number}"], client


def test_a_reply_that_says_more_or_less_than_yes_plays_nothing(game):
    for reply in NOT_YESES:
        offer = answer(game, TURN)
        assert set(game.reply(USSR, reply, offer)) == {USSR}, reply
        assert len(game.journal()) == 1, reply


def test_a_long_reply_is_searched_for_its_yes_only_at_the_top():
    assert split_answer("thanks " * 30_000 + "yes")[0] is None
    assert says_more("ok " * 200 + "but", lambda text: False)


def test_a_yes_plays_the_offer_that_it_answers_and_only_once(game):
    first = answer(game, TURN)
    answer(game, "Draft:\nBuy 2 ftr", opening(game))
    game.reply(USSR, "Yes", first)
    assert played(game)[:4] == LISTED[:4]
    assert game.show()["turn"] == "Germany"
    again = answer(game, "Yes", first, kind="refusal")
    assert "said Yes to that already" in words_of(again)
    assert "no longer be amended" in words_of(answer(game, "drop 5", first, kind="refusal"))


def opening(club):
    return next(mail for mail in club.sent if mail["To"] == USSR)


def test_a_second_yes_does_not_roll_again(begin, club):
    begin(players={"Red": USSR, "Blue": GERMANY})
    offer = answer(club, "rol 2d6 for Lille")
    club.reply(USSR, "Yes")
    answer(club, "Yes please", offer, kind="refusal")
    assert len(club.rolls()) == 1


def test_a_yes_finds_its_offer_by_the_subject_if_the_server_changed_the_message_id(game):
    offer = answer(game, TURN)
    answer(game, "Draft:\nBuy 2 ftr", opening(game))
    mail = message_from_bytes(game.draft(USSR, "Yes", offer))
    for header in ("In-Reply-To", "References"):
        del mail[header]
    game.deliver(mail.as_bytes())
    assert played(game)[:4] == LISTED[:4]


def test_a_yes_that_is_sent_to_an_ally_with_the_judge_in_copy_plays_nothing(game):
    answer(game, TURN)
    mail = message_from_bytes(game.draft(USSR, "Looks good"))
    mail["Cc"] = mail["To"]
    mail.replace_header("To", UK)
    assert listed(game.deliver(mail.as_bytes())[USSR]) == LISTED
    assert len(game.journal()) == 1
    game.reply(USSR, "Yes")
    assert game.show()["turn"] == "Germany"


def test_a_yes_to_another_letter_plays_nothing_and_points_to_the_offer(game):
    answer(game, TURN)
    assert "Offer 1 is still open" in words_of(answer(game, "Yes", opening(game), kind="no-orders"))


def test_an_offer_lapses_when_the_position_changes(game):
    offer = answer(game, TURN)
    game.rule("Add 3 Germany infantry to Ukraine")
    assert "The position has changed" in words_of(answer(game, "Yes", offer, kind="refusal"))


def test_an_offer_outlasts_talk_and_a_restart(game):
    offer = answer(game, TURN)
    game.reply(JAPAN, "Say: hurry up")
    game.restart()
    game.reply(USSR, "Yes", offer)
    assert game.show()["turn"] == "Germany"


def test_no_drops_an_offer(game):
    offer = answer(game, TURN)
    assert "are dropped" in words_of(answer(game, "No, thanks", kind="no-orders"))
    assert "no longer stand" in words_of(answer(game, "Yes", offer, kind="refusal"))


def test_a_yes_to_a_refusal_plays_nothing_and_brings_the_list_again(game):
    refusal = answer(game, FAULTY, kind="refusal")
    assert listed(answer(game, "Yes", kind="refusal")) == listed(refusal)


def test_words_and_press_wait_with_an_offer_and_go_once(game):
    offer = answer(game, f"Say: for the motherland\n\n{TURN}\nPress to UK: xyzzy")
    assert "These wait for your Yes too" in words_of(offer)
    answer(game, "drop 5")
    long = "and may the winter be long and hard for everybody who has come so far\nto see it"
    game.worker.deliver(game.draft(USSR, f"Yes\nSay: {long}"))
    letters = game.collect_all()
    assert [each["To"] for each in letters if "xyzzy" in text_of(each) and each["To"] != USSR] == [UK]
    report = words_of(next(each for each in letters if each["To"] == JAPAN))
    assert report.count("for the motherland") == 1
    assert " ".join(long.split()) in report


def test_a_defenders_answer_is_offered(opened, load_dice):
    game = opened  # loaded dice do not verify
    load_dice(attacker=1, defender=6)
    game.reply(GERMANY, "Defend Ukraine: ask me")
    game.reply(USSR, "1 inf Cau to Ukr\nBattle Ukraine: retreat after round 2")
    offer = answer(game, "Draft:\nDefend Ukraine: lose fighter\npress on", sender=GERMANY)
    assert ["lose fighter" in order for order in listed(offer)] == [True, False]
    assert "lose armor" in listed(answer(game, "1: lose armor", sender=GERMANY))[0]
    game.reply(GERMANY, "Yes")
    assert game.show()["units"]["Ukraine"]["Germany"] == {"infantry": 2, "armor": 1, "fighter": 1}


def test_an_offer_says_which_of_the_senders_seats_it_is_for_and_an_amendment_keeps_that(club):
    club.new(players={"USSR": USSR, "UK": USSR, "USA": USA, "Germany": GERMANY, "Japan": JAPAN})
    club.reply(USSR, "Offer first")
    offer = answer(club, "As UK:\nDefend anywhere: lose armor, infantry")
    assert "These orders are for UK." in words_of(offer)
    assert "These orders are for UK." in words_of(answer(club, "1: Defend anywhere: lose fighter, armor"))


def test_a_player_can_ask_always_to_be_offered_first_in_every_game(game):
    game.reply(USSR, "Offer first")
    assert listed(answer(game, CLEAN)) == LISTED
    game.reply(USSR, "Yes")
    assert game.show()["turn"] == "Germany"
    game.new("g2", {"Red": USSR, "Blue": GERMANY}, "open-table")
    answer_in_g2 = game.reply(USSR, "roll 2d6 for Lille")[USSR]
    assert (answer_in_g2.letter.template, game.rolls("g2")) == ("offer", [])
    game.reply(USSR, "Play at once")
    game.reply(USSR, "roll 2d6 for Lille")
    assert len(game.rolls("g2")) == 1


def test_offer_first_holds_from_the_mail_that_asks_for_it(game):
    game.worker.deliver(game.draft(USSR, f"Offer first\n{CLEAN}"))
    assert sorted(each.letter.template for each in game.collect_all()) == ["news", "offer"]
    answer(game, CLEAN, opening(game))


def test_a_ruling_with_a_slip_is_offered_with_its_preview(game):
    offer = answer(game, SLIP, sender=GM)
    assert listed(offer) == RULED
    assert 'I read "Remvoe" as Remove' in words_of(offer)
    assert "USSR infantry in Karelia 3 5" in words_of(offer)
    assert "a wrong setup" in words_of(game.reply(GM, "Yes, thanks")[JAPAN])
    assert played(game) == RULED
    answer(game, "Yes", offer, GM, "refusal")


def test_a_proposal_with_a_slip_is_offered_before_the_other_side_hears_of_it(game):
    offer = answer(game, "Propose: Add 2 infantyr to Karelia\nReason: left out")
    assert listed(offer) == RULED[:1]
    game.reply(USSR, "Yes")
    game.reply(GERMANY, "Agree")
    assert game.show()["units"]["Karelia"]["USSR"]["infantry"] == 5


def test_agree_in_reply_to_an_offer_does_not_accept_an_open_proposal(game):
    game.reply(GERMANY, "Propose: Add 9 Germany infantry to Ukraine\nReason: why not")
    answer(game, TURN)
    game.reply(USSR, "Agreed")
    assert played(game)[:4] == LISTED[:4]


@pytest.mark.parametrize(
    ("mail", "line", "fix"),
    [
        (FAULTY, "9 inf Cau to Ukr", "5 infantry"),
        ("Buy 9 inf", "Buy 9 inf", "27 IPCs"),
        ("Battle Ukraine: lose wibble", "Battle Ukraine: lose wibble", "Write it like: Battle"),
    ],
)
def test_a_refusal_is_short_and_leads_with_the_failing_line_and_its_fix(game, mail, line, fix):
    refusal = answer(game, mail, kind="refusal")
    _, _, failing, reason, *_ = text_of(refusal).split("\n\n")
    assert failing.splitlines()[1].strip() == line
    assert fix in " ".join(reason.split())
    assert len(text_of(refusal).splitlines()) - len(listed(refusal)) < 30


@pytest.mark.parametrize("ending", ["Done.", "Finished"])
def test_a_last_word_that_ends_the_turn_is_not_taken_for_a_name(game, ending):
    offer = answer(game, f"Buy 8 inf\nthe new lads all go in Karelia\n{ending}")
    assert listed(offer) == ["Buy: 8 infantry", "Place: 8 infantry in Karelia", "End turn"]


@pytest.mark.parametrize("yes", ["Perfect, fire away", "Let 'em roll"])
def test_a_call_for_the_dice_is_a_yes(game, yes):
    assert game.reply(USSR, yes, answer(game, TURN))[USSR].letter.template == "report"
