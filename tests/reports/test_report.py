"""The turn report: what it says, in what order, and how it is sent."""

import re
from html import unescape

import pytest

from pbem.games.axis_allies.plugin import bot
from pbem.judge.stored_game import StoredGame, find_game
from pbem.reports.filters import hang
from tests.support.club import GERMANY, GM, UK, USSR, html_of, text_of, words_of
from tests.support.recorded_games import fix_seed, play

pytestmark = pytest.mark.slow

ATTACK = "Combat:\n5 infantry from Caucasus to Ukraine\n3 infantry, 1 armor from Karelia to Ukraine"
TURN = f"Buy: 2 infantry\n{ATTACK}\nPlace: 2 infantry in Russia\nEnd turn"


@pytest.fixture
def won(club, load_dice):
    load_dice(attacker=1, defender=6)
    club.new()
    return club.reply(USSR, TURN)


def test_what_happened_and_what_to_do_come_before_the_dice_and_the_position(won):
    words = words_of(won[GERMANY])
    parts = [
        "Your answer is needed by Sun 6 Jan 2030, 00:00 UTC: Germany to move",
        "USSR takes Ukraine. Lost: Germany 3 infantry, 2 armor, 1 fighter.",
        "Please answer by Sun 6 Jan 2030, 00:00 UTC.",
        "Ukraine, round 1",
        "Income Cash Army",
        "Technology",
        "Distance to victory",
        "Ukraine (3): 8 infantry, 1 armor",
    ]
    places = [words.index(part) for part in parts]
    assert places == sorted(places)


def test_dice_are_faces_and_hits_are_marked(won):
    assert "USSR 1 armor at 3 rolled 1*: 1 hit" in words_of(won[UK])
    assert "Germany 2 armor at 2 rolled 6 6: no hit" in words_of(won[UK])
    marked = re.findall("<u [^>]*>(.)</u>", html_of(won[UK]))
    assert marked == ["1"] * 9
    assert re.search(r"Germany 2 armor at 2 rolled <span[^>]*>6 6</span>", html_of(won[UK]))


def test_a_battle_says_how_likely_its_result_was(won):
    battle = words_of(won[UK]).partition("Ukraine: no defender is left")[2].partition("THE POSITION")[0]
    assert re.search(r"\d%", battle)


def test_the_standing_has_each_powers_figures_and_each_way_to_win(won):
    # 19 infantry and the 2 bought; 4 armor, 2 fighters, 2 guns, a transport and a sub.
    army = 21 * 3 + 4 * 5 + 2 * 12 + 2 * 5 + 8 + 8
    words = words_of(won[UK])
    assert f"USSR Allies 27 45 {army}" in words
    assert "0 of 2: need Germany and Japan" in words
    assert "income 54 of 84: need 30 more" in words


def test_technology_and_a_capital_that_has_fallen_are_in_the_standing(club):
    club.new()
    words = words_of(
        club.rule("Give jets to UK\nSet Russia to Germany: 1 infantry\nGive Russia to Germany")[UK]
    )
    assert "- UK: Jet Power" in words
    assert "1 of 2: need 1 of United Kingdom and Eastern USA" in words


def test_a_battle_that_paused_is_summed_up_whole_when_it_ends(club, load_dice):
    load_dice(attacker=3, defender=3)
    club.new()
    paused = club.reply(USSR, f"{ATTACK}\nBattle Ukraine: ask me")
    assert "The battle for Ukraine has paused after round 1." in words_of(paused[GM])
    club.reply(USSR, "press on")
    ended = words_of(club.reply(USSR, "retreat to Caucasus")[UK])
    assert (
        "USSR attacks Ukraine: the attack is called off. Lost: Germany 2 infantry; USSR 2 infantry." in ended
    )


def test_every_mail_of_a_game_is_tidy_and_its_text_says_all_that_its_html_does(club, monkeypatch):
    fix_seed(monkeypatch, 3)
    club.new(players=dict.fromkeys(("USSR", "Germany", "UK", "Japan", "USA"), USSR), gm=USSR)
    monkeypatch.setattr("tests.support.recorded_games.FIVE", dict.fromkeys(club.show()["cash"], USSR))
    play(club, 3, mails=14, secrets=0)
    club.collect_all()
    club.reply(USSR, "Help\nBoard\nLuck\nRules\nOdds 30 infantry, 4 armor, 2 fighters vs 25 infantry, 1 aa")
    assert sum("rolled" in text_of(mail) for mail in club.sent) > 4
    for mail in club.sent:
        text = text_of(mail)
        assert [line for line in text.split("\n") if len(line) > 72 or line != line.rstrip()] == []
        assert "\n\n\n" not in text
        shown = unescape(re.sub("<[^>]*>", " ", html_of(mail).replace("<wbr>", "")))
        assert set(re.findall(r"\w+", shown.lower())) <= set(re.findall(r"\w+", text.lower()))


def test_orders_that_were_wrapped_to_fit_can_be_copied_back(club, monkeypatch):
    fix_seed(monkeypatch, 5)
    club.new()
    wrapped = 0
    for _ in range(25):
        with club.store.reading() as session:
            table = StoredGame(session, find_game(session, "g1"))
            game, seat = table.game, table.awaited[0].seats[0]
        mail = bot(game)(table.state, seat)
        copied = "\n".join(hang(line, "    ") for line in mail.splitlines())
        wrapped += copied.count("\n") - mail.strip().count("\n")
        whole, pieces = (game.read(text, table.state, [seat]) for text in (mail, copied))
        assert ([order.text for order in pieces.orders], pieces.problems) == (
            [o.text for o in whole.orders],
            (),
        )
        play(club, 5, mails=1, secrets=0)
    assert wrapped > 5


def test_a_huge_turn_stays_under_gmails_clip_and_is_attached_whole(club, load_dice):
    load_dice(attacker=1, defender=6)
    club.new()
    club.rule("Set Caucasus to USSR: 20 armor\nSet Ukraine to Germany: 999 infantry")
    report = club.reply(USSR, "Combat: 20 armor from Caucasus to Ukraine\nBattle Ukraine: fight to the end")[
        UK
    ]
    assert len(report.get_body(("html",)).get_payload()) < 102_000
    assert "too long to show whole" in html_of(report)
    (attached,) = report.iter_attachments()
    assert attached.get_content().decode() == text_of(report)
    assert text_of(report).count("1*") == 50 * 20


def test_a_games_mails_make_one_thread_and_one_list_for_each_player(club):
    opening, other = club.new("Liège 1914"), club.new("Liege 1914")
    answered = club.draft(USSR, "Buy: 1 infantry", to=opening[USSR])
    letters = club.deliver(answered)
    asked = re.search(rb"Message-ID: (\S+)", answered)[1].decode()
    assert (opening[UK]["References"], opening[UK]["In-Reply-To"]) == (None, None)
    assert (letters[UK]["In-Reply-To"], letters[UK]["References"]) == (opening[UK]["Message-ID"],) * 2
    assert letters[UK]["Auto-Submitted"] == "auto-generated"
    assert letters[USSR]["In-Reply-To"] == asked
    assert letters[USSR]["References"].split() == [opening[USSR]["Message-ID"], asked]
    lists = {str(mail["List-Id"]) for mail in (*opening.values(), *letters.values())}
    assert lists == {"Liège 1914 <li-ge-1914-1.pbem.example.org>"}
    assert other[GM]["List-Id"] == '"Liege 1914" <liege-1914-2.pbem.example.org>'


@pytest.mark.parametrize("asking", ["Text only", "plain text please", "TEXT ONLY!", "No HTML"])
def test_a_player_can_have_text_only_in_all_games_and_change_back(club, asking):
    club.new()
    answer = club.reply(UK, asking)[UK]
    assert "From now on your mail from this judge is plain text" in words_of(answer)
    club.restart()
    letters = club.reply(USSR, "Buy: 1 infantry")
    assert [mail.get_content_type() for mail in (answer, letters[UK], club.new("g2")[UK])] == [
        "text/plain"
    ] * 3
    assert text_of(letters[UK]) == text_of(letters["japan@example.org"])
    assert "USSR buys" in html_of(letters[GERMANY])
    assert "has HTML and pictures" in html_of(club.reply(UK, "HTML")[UK])


def test_odds_are_answered_to_the_asker_alone_and_change_nothing(club):
    club.new()
    letters = club.reply(UK, "Odds 1 infantry vs 1 infantry\nOdds 3 dragons vs 2 infantry")
    assert (set(letters), len(club.journal())) == ({UK}, 1)
    assert letters[UK]["Subject"].startswith("[g1] Odds")
    assert "25.0%" in words_of(letters[UK])
    assert "Line 2 (unreadable): Odds 3 dragons" in words_of(letters[UK])


def test_a_question_beside_orders_does_not_hold_them_up(club):
    club.new()
    club.worker.deliver(club.draft(USSR, "Buy: 8 infantry\n" + "Odds 1 infantry vs 1 infantry\n" * 6))
    assert club.show()["cash"]["USSR"] == 0
    (answer,) = (words_of(mail) for mail in club.collect_all() if "Odds" in mail["Subject"])
    assert "I answer up to 5 questions of a kind in one mail." in answer


@pytest.mark.parametrize(
    "asking",
    [
        "Odds",
        "What are the odds?",
        "Odds Ukraine:",
        "Odds for this attack:",
        "What are the odds if I do this?",
    ],
)
def test_asking_the_odds_of_a_mails_own_attack_is_a_check(club, asking):
    club.new(options=["never-ask"])
    answer = club.reply(USSR, f"{asking}\n{ATTACK}")[USSR]
    assert ("Chance to take Ukraine" in words_of(answer), club.rolls()) == (True, [])
    club.reply(USSR, "Confirm")
    assert club.rolls()


def test_chat_about_odds_and_maps_holds_up_no_attack_and_brings_no_second_mail(club):
    club.new()
    letters = club.reply(USSR, f"Odds are I lose this one!\nMap looks bad for me\n{ATTACK}")
    assert "Battle for Ukraine" in words_of(letters[USSR])
