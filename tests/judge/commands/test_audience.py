"""Words reach those whom they were sent to, and where that is in doubt they reach nobody."""

import pytest

from tests.support.club import GERMANY, GM, JAPAN, UK, USA, USSR, text_of, words_of

pytestmark = pytest.mark.slow

RED, BLUE, GREEN = "red@example.org", "blue@example.org", "green@example.org"
ASIDES = [
    *("PS to UK: xyzzy", "P.S. UK, xyzzy", "p.s. for the UK xyzzy", "For UK only\nxyzzy", "@UK xyzzy"),
    *("UK: xyzzy", "**Britain:** xyzzy", "UK only - xyzzy", "(to UK) xyzzy", "Note to my allies: xyzzy"),
    *("And one more thing for UK: xyzzy", "To the GM: xyzzy", "For UK's eyes only: xyzzy", "Psst, UK, xyzzy"),
]
CONFIDENCES = ["and just between us, xyzzy", "Off the record, xyzzy", "Don't tell Germany, but xyzzy"]


@pytest.fixture
def game(club):
    club.new()
    return club


@pytest.fixture
def table(club):
    club.new(scenario="open-table", players={"Red": RED, "Blue": BLUE, "Green": GREEN})
    return club


def assert_asked(club, sender, text, words="Nobody has been sent anything"):
    steps = len(club.journal())
    letters = club.reply(sender, text)
    assert (set(letters), len(club.journal())) == ({sender}, steps), text
    assert words in words_of(letters[sender]), text


@pytest.mark.parametrize(
    ("sender", "opening"),
    [
        (USSR, "Press to all: good game so far."),
        (USSR, "Say: good game so far."),
        (USSR, "Press to Japan and USA: good game so far."),
        (USSR, "Dispute: my tank is missing."),
        (USSR, "Propose: Add 1 infantry to Karelia\nReason: it was left out."),
        (GM, "Ruling: Add 1 infantry to Karelia\nReason: it was left out."),
    ],
)
def test_an_aside_below_words_for_others_is_asked_about(game, sender, opening):
    for aside in (*ASIDES, *CONFIDENCES):
        if not (sender == GM and "allies" in aside):
            assert_asked(game, sender, f"{opening}\n{aside}")
            game.wait(days=1, sending=False)
            game.collect_all()


@pytest.mark.parametrize(
    "text",
    [
        "Press to Japan: peace?\n\nPS to UK: xyzzy\nEnd press",
        "Press to Japan: peace?\nTo all: xyzzy",
        "Press to allies: hold on.\nUK: xyzzy",
        "Press to all: well played. PS to UK: xyzzy",
        "Say: well played (UK only: xyzzy)",
        "For UK only:\nSay: xyzzy",
        "Check\nSay: well played\n@UK xyzzy\nEnd turn",
    ],
)
def test_an_aside_is_found_wherever_it_stands(game, text):
    assert_asked(game, USSR, text)


@pytest.mark.parametrize(
    ("text", "readers"),
    [
        ("Press to UK: hold India.\nPS to UK: and just between us, xyzzy", {UK}),
        ("Press to allies: just between us, xyzzy", {UK, USA}),
        ("Press to Japan: xyzzy\nGermany, as you know, is weak.\n\nUSSR: Bob\nbob@uk.example", {JAPAN}),
        ("Say: @Germany xyzzy, there is only sea between us", {GERMANY, UK, JAPAN, USA, GM}),
        ("Press to all: xyzzy\nPS: good luck to Japan!", {GERMANY, UK, JAPAN, USA, GM}),
        ("Tell UK: xyzzy\n\nCheers,\nBob", {UK}),
        ("Press to Japan: hello\nTell UK: xyzzy", {UK}),
    ],
)
def test_words_with_one_audience_are_sent(game, text, readers):
    game.worker.deliver(game.draft(USSR, text))
    assert {each["To"] for each in game.collect_all() if "xyzzy" in text_of(each)} - {USSR} == readers


@pytest.mark.parametrize(
    "heading",
    ["Tell UK: what do you think?", "Tell Japan: my plan is this:", "Tell UK:", "@Japan have a look"],
)
def test_orders_below_words_for_another_player_are_neither_played_nor_shown(game, heading):
    assert_asked(game, USSR, f"{heading}\nBuy 8 infantry\nEnd turn", words="")


def test_too_many_asides_to_look_through_are_refused(table):
    assert_asked(table, RED, "Say: hello\n" + "Note: well\n" * 501, "past the limit of 500 headings")


@pytest.mark.parametrize("heading", ["Sealed: hold Arras", "Sealed:\nhold Arras\n"])
def test_a_command_below_a_sealed_order_is_asked_about(table, heading):
    commands = [
        "Press to Blue: xyzzy",
        "Tell Blue: xyzzy",
        "Status",
        "Check",
        "Extend 2 days",
        "Dispute: odd",
    ]
    for command in commands:
        assert_asked(table, RED, f"{heading}\n{command}", "Put a line that reads End")
    for aside in ("PS to Blue: xyzzy", "Blue: xyzzy", "@Blue xyzzy", "Just between us, xyzzy"):
        assert_asked(table, RED, f"{heading}\n{aside}")


@pytest.mark.parametrize(
    "text",
    [
        "Sealed:\nhold Arras\nSay: hello",
        "Sealed:\nhold Arras\nPress to Blue: xyzzy\nEnd",
        "Sealed: hold Arras. PS to Blue: xyzzy",
        "Press to all: here is my move:\nSealed: hold Arras",
        "Press to Blue:\nSealed: hold Arras",
        "Say: good luck. Sealed: hold Arras",
        "roll 1d6 for Lille. Sealed: hold Arras",
        "roll 1d6 for Lille. PS to Blue: xyzzy",
        "Dispute: this is odd:\nSealed: hold Arras",
    ],
)
def test_secret_and_public_words_that_run_together_reach_nobody(table, text):
    assert_asked(table, RED, text, words="")
    assert table.journal()[-1].step == 0


def test_what_follows_the_end_of_a_sealed_order_is_not_revealed_with_it(table):
    table.worker.deliver(table.draft(RED, "Sealed:\nhold Arras\nEnd\nPress to Blue: xyzzy"))
    table.collect_all()
    table.reply(BLUE, "Sealed:\nmarch on Lille\n\nBest regards,\nPlugh")
    revealed = words_of(table.reply(GREEN, "Sealed: wait")[GREEN])
    assert "Red hold Arras Blue march on Lille Green wait" in revealed
    assert {mail["To"] for mail in table.sent if "xyzzy" in text_of(mail)} == {RED, BLUE}
