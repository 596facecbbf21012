"""Orders as people type them."""

import textwrap

import pytest

from pbem.games.aeto.orders import ORDERS
from pbem.record.dice.source import NoDice
from pbem.text.problems import Refused
from tests.support.aeto import GAME, send

STATE = GAME.arrange({"date": "October 1943"}, NoDice())
UNDERSTOOD = [
    (
        "UK",
        "bomb essen, germany at night with two halifaxes",
        "Night raid by UK on essen in Germany with 2 Halifax",
    ),
    (
        "UK",
        "1. Night raid with 3 Lancs (30 in all) on Frankfurt am Main, Germany",
        "Night raid by UK on Frankfurt am Main in Germany with 3 Lancaster, total strength 30",
    ),
    (
        "UK",
        "Night raid on Germany with 2 Halifax without escort, DRM -1",
        "Night raid by UK on Germany with 2 Halifax, modifier -1",
    ),
    (
        "UK",
        "Night raid on Germany with 2 Halifax strength 9\nGood luck",
        "Night raid by UK on Germany with 2 Halifax strength 9 each",
    ),
    ("UK", "Attack Caen 20 to 10, defender has 2 SS", "Attack Caen by UK: 20 to 10, against 2 SS"),
    ("UK", "Spend 1 EP to activate Greece", "Activate Greece by UK"),
    ("UK", "I'm using Window this month", "Use Window for UK"),
    (
        "Germany",
        "Germany attacks hex 1234: 36:10 with an SS general and 2 SS panzers",
        "Attack hex 1234 by Germany: 36 to 10 with 2 SS Arm, SS general",
    ),
    (
        "Germany",
        "Build:\n- 2 Me109s\n- 1 He 111 at 12 each",
        "Build 2 Me-109, 1 He-111 at 12 each for Germany",
    ),
    ("Germany", "Refit 3-3 Inf x2 for Rumania at 3 each", "Refit 2 3-3 Inf at 3 each for Rumania"),
    ("Germany", "Hi Bob,\nNice move.\nbuy a V1 for 4 EPs\nCheers,\nAl", "Build 1 V-1 at 4 each for Germany"),
    ("Germany", "Take a Ju-88 as my free unit", "Free unit: 1 Ju-88 for Germany"),
    ("Germany", "Lost 2 3-3 Inf (OoS)", "Eliminate 2 3-3 Inf out of supply for Germany"),
    (
        "Germany",
        "Eliminated out of supply: 1 Me-109, 1 HQ",
        "Eliminate 1 Me-109, 1 HQ, all out of supply for Germany",
    ),
    ("Germany", "Spend 1 EP on the He-177", "Improve the He-177 for Germany"),
    ("Germany", "Spend 5 EPs on forts\nCheers\nAl", "Spend 5 EPs for Germany on forts"),
    ("Germany", "Proclaim nightfighters", "Proclaim night fighters for Germany"),
    (
        "Germany",
        "Intercept with 2 Me-110, 1 Ju-88 at 6 hexes, 1 He-219 at 1 hex",
        "Intercept with 2 Me-110 at 6 hexes, 1 Ju-88 at 6 hexes, 1 He-219 at 1 hex",
    ),
    ("Germany", "Let them through", "No interception"),
    (
        "Germany",
        "Interdict Murmansk convoy with 2 Ju-88 escort value 23",
        "Interdict convoys on Murmansk by Germany with 2 Ju-88, escort 23",
    ),
    ("Germany", "Rumanian units enter Greece", "Move Rumania units into Greece"),
    ("Germany", "Move Bulgarians from European Turkey to Greece", "Move Bulgaria units into Greece"),
    ("Germany", "Poland is conquered by Germany", "Conquer Poland by Germany"),
    ("Germany", "That's all for this month", "End month"),
    ("Germany", "Germany buys 2x Me-109 @ 10", "Build 2 Me-109 at 10 each for Germany"),
    ("Germany", "I'd like to build 1 He-111 (12 EPs)", "Build 1 He-111 at 12 each for Germany"),
    ("Germany", "Rumania now replenishes a 3-3 Inf free", "Replenish 1 3-3 Inf at 0 each for Rumania"),
    ("Germany", "Germany rolls 2d6 for the weather", "roll 2d6 for the weather"),
    ("Germany", "Could you please roll 2d6 for the weather", "roll 2d6 for the weather"),
    ("UK", "The UK tries for Greece", "Activate Greece by UK"),
    ("UK", "Britain wants to use Window", "Use Window for UK"),
    (
        "UK",
        "I will bomb Essen in Germany by night with 2 Halifax",
        "Night raid by UK on Essen in Germany with 2 Halifax",
    ),
    ("UK", "Surprise the Italian fleet off Matapan\nWinston", "Surprise by UK against Italy off Matapan"),
    ("UK", "Withdraw general Wavell\nW. Churchill\nSent by phone", "Withdraw general Wavell for UK"),
    ("Germany", "Attack 36 to 10 at Kursk\nHans Meier", "Attack Kursk by Germany: 36 to 10"),
    (
        "UK",
        "Night raid in Germany with 2 Halifax, 3 Lancaster, total strength 48, on Bad\nKreuznach",
        "Night raid by UK on Bad Kreuznach in Germany with 2 Halifax, 3 Lancaster, total strength 48",
    ),
    ("Germany", "Lose 1 Me-109\nIsolated", "Eliminate 1 Me-109 out of supply for Germany"),
]
UNREADABLE = [
    ("UK", "Night raid on Germany with 2 Halifax and Whirlwind"),
    ("UK", "Night raid on Germany next month with 2 Halifax"),
    ("UK", "Night raid on Essen if clear, Germany, with 2 Halifax"),
    ("UK", "Surprise!"),
    ("UK", "Bring in general Wavell and Alexander, 9 stacked hexes"),
    ("UK", "Don't use Window"),
    ("Germany", "Interdict with 2 Ju-88 and Kranich, escort 23"),
    ("Germany", "Collect -5 EPs"),
    ("Germany", "Spend 5 EPs on forts and 3 on rail"),
    ("Germany", "Spend 5 EPs on forts if Kiev holds"),
    ("Germany", "Improve He-177 and Me-109"),
    ("Germany", "Proclaim night bombers"),
    ("Germany", "No hits"),
    ("Germany", "I'm going to build 2 Me-109 next month"),
    ("Germany", "Eliminate 1 Me-109\nout of suply"),
]
AMBIGUOUS = [
    ("UK", "Night raid on Germany by day with 2 Halifax", "day-or-night"),
    ("UK", "Night raid on Germany with 3 Lancasters strength 31", "each-or-all"),
    ("UK", "Eliminate 1 Mosquito", "which-name"),
    ("Germany", "Refit 2 He-111 for 25 EPs", "each-or-all"),
    ("Germany", "Build Me-109s", "which-units"),
    ("UK USA", "Base 1 PBY at Hull, a port", "which-seat"),
    ("Germany Italy", "Collect 5 EPs", "which-seat"),
]


def read(seats, text):
    return GAME.read(text, STATE, seats.split())


def understood(seats, text):
    reading = read(seats, text)
    assert not reading.problems
    return [(order.seat, order.text) for order in reading.orders]


@pytest.mark.parametrize(("seat", "typed", "meant"), UNDERSTOOD)
def test_loose_words_mean_the_order(seat, typed, meant):
    assert understood(seat, typed) == [(seat, meant)]


@pytest.mark.parametrize(("seat", "typed"), UNREADABLE)
def test_no_word_is_swallowed_and_no_line_is_dropped(seat, typed):
    assert {problem.fault for problem in read(seat, typed).problems} == {"unreadable"}


@pytest.mark.parametrize(
    ("seat", "typed", "meant"),
    [
        (
            "UK",
            "Night raid on Germany with damagd Halifax",
            "Night raid by UK on Germany with 1 damaged Halifax",
        ),
        ("Germany", "Attack 36 to 10 with Stukka", "Attack by Germany: 36 to 10 with 1 Ju-87"),
        ("Germany", "Attack 36 to 10 at Kursk, Stukka", "Attack Kursk by Germany: 36 to 10 with 1 Ju-87"),
        ("Germany", "UK rolls 2d6 for the weather", "roll 2d6 for the weather"),
        ("Germany", "Biuld 2 Me-109", "Build 2 Me-109 for Germany"),
    ],
)
def test_a_slip_is_mended_and_offered(seat, typed, meant):
    reading = read(seat, typed)
    assert ([order.text for order in reading.orders], reading.problems) == ([meant], ())
    assert [guess.line.text for guess in reading.guesses] == [typed]


@pytest.mark.parametrize(("seats", "typed", "code"), AMBIGUOUS)
def test_nothing_is_guessed(seats, typed, code):
    reading = read(seats, typed)
    assert ([problem.code for problem in reading.problems], reading.orders) == ([code], ())


@pytest.mark.parametrize(
    ("seat", "typed"),
    [
        (
            "UK",
            "Night raid on Lille in occupied France with 2 Halifax, 1 damaged Lancaster, total "
            "strength 23, escorted by 1 Mosquito FB, modifier -1",
        ),
        (
            "Germany",
            "Attack Kursk: 36 to 10 with 2 SS, SS general, 2 Hs-129, 1 Ju-87 strength 3, against USSR "
            "with 2 Il-2 strength 4 each, modifier +1",
        ),
        (
            "Germany",
            "Eliminate 2 4-4 Inf, 1 Me-109, 1 He-111, 1 SS Arm, 1 Commando, 2 5-5 Mech, 1 HQ, all out "
            "of supply",
        ),
        (
            "Germany",
            "Intercept with 2 Me-110 at 3 hexes, 1 Ju-88 at 1 hex, 1 He-219 at 4 hexes, 1 Ju-88 at 2 hexes",
        ),
    ],
)
def test_wrapping_changes_nothing(seat, typed):
    for width in range(64, 80):
        assert understood(seat, textwrap.fill(typed, width)) == understood(seat, typed), width


def test_one_person_with_several_seats():
    text = "Build 1 Me-109\nItaly: collect 5 EPs\nEliminate 1 Sm-79\nItaly ends month"
    assert [seat for seat, _ in understood("Germany Italy", text)] == ["Germany", "Italy", "Italy", "Italy"]
    assert understood("UK USA", "End month") == [("UK", "End month"), ("USA", "End month")]
    assert understood("UK USA", "USA rolls 1d6 for rain") == [("USA", "roll 1d6 for rain")]
    assert [problem.code for problem in read("UK", "End month for USA").problems] == ["not-your-seat"]


def test_talk_is_not_an_order():
    reading = read("Germany", "Hi all,\nSorry for the delay, it has been a long week.\nGood luck!\nAl")
    assert (reading.orders, reading.problems, len(reading.chat)) == ((), (), 4)


@pytest.mark.parametrize(
    "typed", ["I'd like to add that this is fun", "I'm going to move house soon", "Germany rolls badly"]
)
def test_a_wish_or_a_statement_with_only_an_orders_verb_is_talk(typed):
    reading = read("Germany", typed)
    assert (reading.orders, reading.problems, len(reading.chat)) == ((), (), 1)


@pytest.mark.parametrize("name", ["Month", "Night", "EP", "Hit", "Two", "End month"])
def test_a_new_unit_cannot_take_a_word_that_orders_need(name):
    with pytest.raises(Refused) as refusal:
        send(STATE, "UK", f"New unit {name}: fighter", NoDice())
    assert refusal.value.problems[0].code == "reserved-name"


@pytest.mark.parametrize("form", ORDERS.forms, ids=lambda form: form.__name__)
def test_the_example_in_help_is_of_its_form(form):
    assert type(ORDERS.read(form.example, GAME.look(STATE), ["Germany"])) is form
