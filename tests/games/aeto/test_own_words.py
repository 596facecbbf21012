"""Sentences as players write them are played where they are certain, and otherwise offered or refused."""

import textwrap

import pytest

from pbem.record.dice.source import ScriptedDice
from tests.support.aeto import GAME, send

ONES = ScriptedDice({"attacker": 1, "defender": 1}, {})
MONTH = GAME.arrange({"date": "October 1943", "rulings": ["Set Germany to night fighters yes"]}, ONES)
RAID = send(MONTH, "UK", "Night raid on Essen with 3 Lancaster strength 10 each", ONES).state
FIGHT = send(RAID, "Germany", "Intercept with 2 Me-110 at 1 hex", ONES).state
ATTACK = send(MONTH, "USSR", "Attack Kharkov: 30 to 10", ONES).state
ESSEN = "Night raid by UK on Essen in Germany with 3 Lancaster"


def outcome(state, seats, text):
    reading = GAME.read(text, state, seats.split())
    word = "refused" if reading.problems else "offered" if reading.guesses else "played"
    return word, " / ".join(order.text for order in reading.orders)


@pytest.mark.parametrize(
    ("state", "seat", "typed", "meant"),
    [
        (MONTH, "UK", "3 Lancasters bomb Essen tonight", ESSEN),
        (MONTH, "UK", "DR D6 for weather", "roll 1d6 for weather"),
        (MONTH, "UK", "DR (D8) for partisans", "roll 1d8 for partisans"),
        (
            MONTH,
            "UK",
            "Sunderland rebases to Gibraltar (port)",
            "Base 1 Sunderland for UK at Gibraltar, a port",
        ),
        (MONTH, "UK", "Surprise the Italian fleet off Malta", "Surprise by UK against Italy off Malta"),
        (MONTH, "USA", "USA sends 10 EPs to the Soviets", "Transfer 10 EPs from USA to USSR"),
        (MONTH, "Germany", "Transfer 5 EPs to Italy", "Transfer 5 EPs from Germany to Italy"),
        (MONTH, "Germany", "2 Ju-88 eliminated", "Eliminate 2 Ju-88 for Germany"),
        (MONTH, "Germany", "1 Me-109 is depleted", "Deplete 1 Me-109 for Germany"),
        (MONTH, "Germany", "I am building 2 Me-109s", "Build 2 Me-109 for Germany"),
        (MONTH, "Germany", "Activate Vichy France", "Activate Vichy France by Germany"),
        (MONTH, "Germany", "Rumanian units attack Odessa: 12 to 4", "Attack Odessa by Rumania: 12 to 4"),
        (MONTH, "Germany", "Attack Gibraltar: 20 to 10", "Attack Gibraltar by Germany: 20 to 10"),
        (RAID, "Germany", "2 Me-110 intercept at 3 hexes", "Intercept with 2 Me-110 at 3 hexes"),
        (FIGHT, "Germany", "1 Lancaster hit", "Hit 1 Lancaster"),
        (ATTACK, "Germany", "No support, land strength 12", "No support, land strength 12"),
        (ATTACK, "Germany", "2 SS defend Kharkov", "Defend with 2 SS"),
    ],
)
def test_a_plain_sentence_is_played(state, seat, typed, meant):
    assert outcome(state, seat, typed) == ("played", meant)


@pytest.mark.parametrize(
    ("state", "seat", "typed", "meant"),
    [
        (MONTH, "UK", "3 Lancasters bomb Essen", ESSEN),
        (MONTH, "UK", "Nite raid on Essen with 3 Lancasters", ESSEN),
        (MONTH, "UK", "Night raid: Essen\nBombers: 3 Lancaster", ESSEN),
        (MONTH, "UK", "Night raid on Essen with 3 Lancasters strength 30", f"{ESSEN} strength 10 each"),
        (
            MONTH,
            "UK",
            "Bomber Command hits Essen tonight with 3 Lancs, a Mosquito escorting.",
            f"{ESSEN}, escorted by 1 Mosquito FB",
        ),
        (
            MONTH,
            "UK",
            "Night raid on Lille in ocupied France with 1 Halifax, -1 DRM",
            "Night raid by UK on Lille in occupied France with 1 Halifax",
        ),
        (MONTH, "UK", "I'll pay the 1 EP for another go at Greece", "Activate Greece by UK"),
        (MONTH, "UK", "DR D6 for Greek activation", "Activate Greece by UK"),
        (
            MONTH,
            "UK",
            "Bring Wavell to the map, 9 stacked hexes",
            "Bring in general Wavell for UK, 9 stacked hexes",
        ),
        (MONTH, "UK", "End of October", "End month"),
        (
            MONTH,
            "UK USA",
            "Eliminate 1 Lancaster, 1 B-17",
            "Eliminate 1 Lancaster for UK / Eliminate 1 B-17 for USA",
        ),
        (MONTH, "Germany", "sweden joined the allies", "Declare war on Sweden by Germany"),
        (MONTH, "UK", "sweden joined the allies", "Activate Sweden by UK"),
        (MONTH, "Germany", "Income: 45 EP", "Collect 45 EPs for Germany"),
        (MONTH, "Germany", "Attack Kursk without SS 36 to 10", "Attack Kursk by Germany: 36 to 10"),
        (MONTH, "UK", "Night raid on Germany, Halifax x2", "Night raid by UK on Germany with 2 Halifax"),
        (
            MONTH,
            "Germany",
            "I lose a Ju-87 and order two Me-109",
            "Eliminate 1 Ju-87 for Germany / Build 2 Me-109 for Germany",
        ),
        (MONTH, "Germany", "Poland surrenders", "Conquer Poland by Germany"),
        (MONTH, "Germany", "Collect 40 EPs each season", "Income 40 EPs for Germany"),
        (MONTH, "Germany", "Spend 20 EPs on 2 Me-109", "Build 2 Me-109 at 10 each for Germany"),
        (MONTH, "Germany", "Build 2 He-111 for 24 EPs", "Build 2 He-111 at 12 each for Germany"),
        (
            MONTH,
            "Germany",
            "Attack 36 to 10 with 2 SS and general",
            "Attack by Germany: 36 to 10 with 2 SS, SS general",
        ),
        (
            MONTH,
            "Germany",
            "Attack Orel 36 vs 10, 2 Stukas flying cover",
            "Attack Orel by Germany: 36 to 10 with 2 Ju-87",
        ),
        (
            MONTH,
            "Germany",
            "Losses:\n- 2 Ju-88\n- 1 HQ (OoS)",
            "Eliminate 2 Ju-88 for Germany / Eliminate 1 HQ out of supply for Germany",
        ),
        (MONTH, "Germany", "Lost 1 Me-109 in Rumania", "Eliminate 1 Me-109 for Germany"),
        (MONTH, "Germany", "If you attack Orel, I defend with 2 SS", "Always defend Orel with 2 SS"),
        (
            RAID,
            "Germany",
            "Scramble both Me-110s (3 hexes) and 1 Ju-88 (2 hexes)",
            "Intercept with 2 Me-110 at 3 hexes, 1 Ju-88 at 2 hexes",
        ),
        (
            MONTH,
            "Germany",
            "1 Ju-88 damaged, 1 He-111 eliminated",
            "Deplete 1 Ju-88 for Germany / Eliminate 1 He-111 for Germany",
        ),
        (
            MONTH,
            "UK",
            "Night raid on Essen with 3 Lancaster, 1 Beaufighter escort",
            f"{ESSEN}, escorted by 1 Beaufighter",
        ),
        (RAID, "Germany", "Pass", "No interception"),
        (MONTH, "UK", "Night mission vs Essen w/ 3 Lancs (10 each)", f"{ESSEN} strength 10 each"),
        (MONTH, "UK", "Three Lancasters go to Essen tonight.", ESSEN),
        (RAID, "Germany", "My night fighters stay on the ground.", "No interception"),
        (
            FIGHT,
            "Germany",
            "My Me-110s hit 1 Lancaster, going for a second round",
            "Hit 1 Lancaster / Second round",
        ),
        (
            MONTH,
            "Germany",
            "Lost 2 4-4 Inf. They were out of supply.",
            "Eliminate 2 4-4 Inf out of supply for Germany",
        ),
        (
            MONTH,
            "Germany",
            "Build 1 CV (BB price, 20 EP)",
            "Add 1 CV to the pool for Germany / Build 1 CV at 20 each for Germany",
        ),
        (
            MONTH,
            "Germany",
            "Attack\nTarget: Orel\nAttacker: 30\nDefender: 10\nAir support: none",
            "Attack Orel by Germany: 30 to 10",
        ),
        (RAID, "Germany", "Unit | Qty | Range\nMe-110 | 2 | 3", "Intercept with 2 Me-110 at 3 hexes"),
        (FIGHT, "Germany", "got one lanc, going again", "Hit 1 Lancaster / Second round"),
        (ATTACK, "Germany", "No air. But I do have 1 SS corps in there.", "Defend with 1 SS"),
        (ATTACK, "Germany", "Support with 1 Hs-129", "Defend with 1 Hs-129"),
        (ATTACK, "Germany", "I have 2 SS there, no air", "Defend with 2 SS"),
    ],
)
def test_a_loose_sentence_is_offered(state, seat, typed, meant):
    assert outcome(state, seat, typed) == ("offered", meant)


def test_a_loose_paragraph_is_offered_however_it_is_wrapped():
    typed = "Sorry for the delay. The RAF goes to Essen by night with 3 Lancasters. That ends my month."
    for width in range(64, 80):
        assert outcome(MONTH, "UK", textwrap.fill(typed, width)) == ("offered", f"{ESSEN} / End month"), width


@pytest.mark.parametrize(
    "typed",
    [
        "I might build 2 Me-109",
        "Last month we lost 2 Ju-88",
        "2 Me-109 eliminated 1 Lancaster",
        "Next month I will attack Kursk 30 to 10",
        "Activate Ruritania",
        "Roll for iron ore",
        "Build 2 Me-109 but not this month",
        "Planned builds\n2 Me-109\n1 Ju-88",
        "Your losses:\n2 Lancaster\n1 Halifax",
    ],
)
def test_what_is_no_order_for_now_is_not_even_offered(typed):
    assert outcome(MONTH, "Germany", typed)[1] == ""


@pytest.mark.parametrize(
    "line", ["Finland makes peace.", "Kharkov will hold.", "The Stukas rest.", "We owe 12."]
)
@pytest.mark.parametrize("mail", ["{}\nEnd month", "End month\n{}", "End month\n\nCheers,\nAl\n\nPS {}"])
def test_a_line_that_names_something_is_never_dropped(mail, line):
    assert outcome(MONTH, "Germany", mail.format(line))[0] != "played"


def test_a_verb_with_a_figure_is_not_taken_for_a_mail_of_chat():
    assert outcome(MONTH, "Germany", "The big assault goes in at dawn, 30 strong")[0] == "refused"


def test_a_place_with_a_figure_is_not_taken_for_a_mail_of_chat():
    assert outcome(MONTH, "Germany", "Kursk it is, with some 36 of mine")[0] == "refused"


def test_a_signature_may_name_a_country():
    mail = "End month\n\nRegards\nDr Hans Meier\nAcme GmbH, Berlin, Germany\n+49 30 1234"
    assert outcome(MONTH, "Germany", mail) == ("played", "End month")


@pytest.mark.parametrize("pause", [" ", "\n"])
def test_the_time_of_a_raid_may_follow_it_among_talk(pause):
    typed = f"2 Halifax bomb Essen.{pause}By day, since I feel lucky."
    assert outcome(MONTH, "UK", typed) == ("offered", "Day raid by UK on Essen in Germany with 2 Halifax")


@pytest.mark.parametrize("typed", ["just roll it", "OK, go ahead and roll", "throw the dice!"])
def test_a_bare_call_for_the_dice_is_offered_as_the_usual_answer(typed):
    assert outcome(ATTACK, "Germany", typed) == ("offered", "No support")
    assert outcome(RAID, "Germany", typed) == ("offered", "No interception")


@pytest.mark.parametrize("typed", ["Attack Orel with 2 Stukas", "2 Ju-87 help me assault Orel"])
def test_an_attack_with_no_strengths_is_asked_for_them(typed):
    (problem,) = GAME.read(typed, MONTH, ["Germany"]).problems
    assert "the strength of the attack and of the defence" in problem.reason


@pytest.mark.parametrize("typed", ["The Finns are marching", "Malta invaded!", "Stukas scrambled"])
def test_a_name_with_a_cue_is_not_taken_for_a_mail_of_chat(typed):
    assert outcome(MONTH, "Germany", typed)[0] != "played"


def test_a_polite_request_for_the_pool_is_a_question():
    reading = GAME.read("Please send to me the list of my force pool.", MONTH, ["USSR"])
    assert (len(reading.questions), reading.chat, reading.problems) == (1, (), ())
