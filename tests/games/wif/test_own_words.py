"""Orders in a player's own words: played where they are certain, offered where they are guessed."""

import pytest

from tests.support.wif.table import Table

SEA = {
    "North Atlantic section 3": "2 Type VII, 1 Type IX",
    "East Coast section 2": "1 Type VII",
    "Western Approaches section 2": "1 Marconi, 1 Raider",
    "Western Approaches section 3": "2 Cruiser",
}
SAIL = "Move 2 Type VII from Brest to North Atlantic section 3"
NORTH, EAST, WEST = (
    f"Sub attack in {area} with all subs" for area in ("North Atlantic", "East Coast", "Western Approaches")
)
ESCORT = "Move Destroyer from Halifax to East Coast Convoy Section"


def outcome(text, seat="Axis", table=None):
    table = table or Table(None, turn=seat, units=SEA)
    reading = table.game.read(text, table.state, [seat])
    word = "refused" if reading.problems else "offered" if reading.guesses else "played"
    return word, " / ".join(order.text for order in reading.orders)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2 Type VII sail from Brest to the North Atlantic 3 box", SAIL),
        ("Two Type VIIs leave Brest for the North Atlantic, sea box section 3.", SAIL),
        ("The remaining 2 VIIs in Brest are heading out to NA 3", SAIL),
        ("Moving a pair of Type VIIs out of Brest into the 3rd section of the North Atlantic", SAIL),
        ("The Condor rebases to Kiel", "Move Condor to Kiel"),
        (
            "The Italian sub in Brest sorties to Africa 2",
            "Move Italy sub from Brest to African Coast section 2",
        ),
        ("Raider in Western Approaches heads home to Kiel", "Move Raider from Western Approaches to Kiel"),
        ("Sub attack in North Atlantic, East Coast and Western Approaches", f"{NORTH} / {EAST} / {WEST}"),
        ("SSW in NA and WA", f"{NORTH} / {WEST}"),
        ("The wolfpack in the North Atlantic goes after the convoys", NORTH),
        ("A sub attack in North Atlantic", NORTH),
        ("Subs in North Atlantic section 3 attack", f"{NORTH} in section 3"),
        ("Attack your convoys in East Coast with 1 Type VII", "Sub attack in East Coast with 1 Type VII"),
        ("Naval combat in North Sea and Biscay", "Naval combat in North Sea / Naval combat in Bay of Biscay"),
        ("Flip the Raider to initiate combat in Biscay", "Naval combat in Bay of Biscay with 1 Raider"),
        ("Raider in Biscay bombards Liverpool", "Bombard Liverpool with 1 Raider from Bay of Biscay"),
        ("I flip the Raider to intercept", "Intercept with 1 Raider"),
        ("The Raider tries to intercept the convoy", "Intercept with 1 Raider"),
        ("One Type VII aborts", "Abort 1 Type VII"),
        ("Move 2 Type VII boats from Brest to North Atlantic 3", SAIL),
        ("Land impulse. That ends my impulse.", "Land impulse / End impulse"),
        ("Italy takes a combined", "Combined impulse for Italy"),
        (
            "1 Type VII each from Brest to Biscay and Africa section 2",
            "Move 1 Type VII from Brest to Bay of Biscay section 2 / "
            "Move 1 Type VII from Brest to African Coast section 2",
        ),
    ],
)
def test_what_is_certain_is_played(text, meant):
    assert outcome(text) == ("played", meant)


@pytest.mark.parametrize(
    ("seat", "text", "meant"),
    [
        ("Axis", "2 Type VII sailed from Brest to North Atlantic 3", SAIL),
        ("Axis", "2 Type VII Brest North Atlantic 3", SAIL),
        ("Axis", "Put 2 Type VII from Brest in North Atlantic 3", SAIL),
        ("Axis", "Move 2 Type VII from Brest quietly into North Atlantic 3, to lie in wait", SAIL),
        ("Axis", f"{SAIL} and attack the convoys there", f"{SAIL} / {NORTH}"),
        ("Axis", f"{SAIL}, then sub attack there. End impulse", f"{SAIL} / {NORTH} / End impulse"),
        (
            "Axis",
            f"{SAIL} and the Marconi to Africa 2",
            f"{SAIL} / Move Marconi from Brest to African Coast section 2",
        ),
        ("Axis", "Subs attack everywhere", f"{EAST} / {NORTH} / {WEST}"),
        ("Axis", "The U-boats strike again in the North Atlantic!", NORTH),
        (
            "Axis",
            "Type VII in East Coast attacks the Destroyers",
            "Naval combat in East Coast with 1 Type VII",
        ),
        ("Axis", "The Raider attacks the Cruisers in Biscay", "Naval combat in Bay of Biscay with 1 Raider"),
        ("Axis", "The Condor stays in Brest, the Raider goes home", "Move Raider to base"),
        ("Axis", f"Italy passes\n{NORTH}", NORTH),
        ("Allies", "The Halifax destroyer escorts the East Coast convoy", ESCORT),
        ("Allies", "Destroyer from Halifax to East Coast as convoy escort", ESCORT),
        ("Allies", f"{ESCORT} to protect the convoys", ESCORT),
        ("Axis", "Move 2 Type VII from Brest to North Atlantic", SAIL),
        ("Axis", "2 viis to n atl 3", SAIL),
        ("Axis", "North Atlantic 3:\n- 2 Type VII", SAIL),
        ("Axis", f"{SAIL}\nWell done!", SAIL),
        (
            "Axis",
            f"{SAIL}\nFrom Kiel:\nRaider to North Sea 2",
            f"{SAIL} / Move Raider from Kiel to North Sea section 2",
        ),
        (
            "Axis",
            "2 VII from Brest to NA 3 and attack. Condor to Biscay 2. That's all.",
            f"{SAIL} / Move Condor to Bay of Biscay section 2 / {NORTH} / End impulse",
        ),
        (
            "Axis",
            "Bring all VIIs back to Kiel",
            "Move 2 Type VII from North Atlantic section 3 to Kiel / "
            "Move 1 Type VII from East Coast section 2 to Kiel",
        ),
        ("Allies", "Move Destroyer from Halifax to East Coast", ESCORT),
        (
            "Allies",
            "Troopship to Liverpool, 1 Cruiser to Halifax",
            "Move Troopship to Liverpool / Move 1 Cruiser from Liverpool to Halifax",
        ),
        ("Allies", "Nothing from me this impulse, pass", "Pass"),
        ("Axis", "You won't like this, but 2 VIIs from Brest go to North Atlantic 3", SAIL),
        ("Axis", "Time to send 2 lovely shiny Type VIIs from Brest to North Atlantic 3", SAIL),
        ("Axis", "Jan/Feb 1942 impulse 1: 2 VII Brest to NA/3 (2 range, 5 mp)", SAIL),
        ("Axis", "I have 2 Type VII in Brest. They go to North Atlantic 3.", SAIL),
        ("Axis", "2 VIIs should sail from Brest to NA 3 to look for your cruisers", SAIL),
        ("Axis", f"{SAIL}\nNext turn the Raider goes to North Sea 4", SAIL),
        ("Axis", f"{SAIL}\nThe Condor is not leaving Brest.", SAIL),
        ("Axis", f"{SAIL}\nYou are doomed. Just kidding!", SAIL),
        ("Axis", "2 VII from Brest to NA 2, sorry, I mean NA 3", SAIL),
        ("Axis", "Not sure this is wise, but 2 VIIs sail from Brest to NA 3", SAIL),
        ("Axis", "2 subs from Brest, all Type VII, to NA 3", SAIL),
        ("Axis", "The Marconi attacks the convoys", "Sub attack in Western Approaches with Marconi"),
        ("Axis", "End of turn returns:\n- Raider to Kiel", "Move Raider to Kiel at the end of the turn"),
        ("Axis", "2 viis brest to na 3 but no attack", f"{SAIL} / End impulse"),
    ],
)
def test_what_is_guessed_is_offered(seat, text, meant):
    assert outcome(text, seat) == ("offered", meant)


@pytest.mark.parametrize(
    "text",
    [
        "Don't move the Condor to Biscay 2",
        "If the weather is fine the Condor flies to Biscay 2",
        "My subs will attack East Coast next impulse",
        "Sub attack in North Atlantic without the Type IX",
        "Move 2 Type VII and Bismarck from Brest to North Atlantic 3",
        "The Raider and the Hipper fly out to cover the North Atlantic convoys",
        "I plan to send the Condor to Biscay 2",
        "send 2 vii and the bismarck to na 3",
        "Last time my subs attacked in East Coast",
        "Condor to Biscay 3, but not yet",
        "Condor to Biscay 3, no",
        "Condor to Biscay 3. Just kidding!",
        "Move Condor to Biscay section 3\nOnly joking",
    ],
)
def test_no_order_is_guessed_past_a_word_that_could_undo_it(text):
    assert outcome(text) == ("refused", "")


def test_a_sentence_that_is_left_out_is_named_and_keeps_the_impulse_open():
    table = Table(None, turn="Axis", units=SEA)
    reading = table.game.read("2 viis brest to na 3. Hipper to North Sea 2. Done.", table.state, ["Axis"])
    assert [order.text for order in reading.orders] == [SAIL]
    assert 'I could not read "Hipper to North Sea 2."' in str(reading.guesses)


@pytest.mark.parametrize(
    "talk",
    [
        "The Condor stays in Brest",
        "Good luck in the North Atlantic!",
        "The Condor is enjoying the sunshine at Brest today.",
        "I hope my subs sink lots of convoys in the North Atlantic",
        "That makes 14.",
    ],
)
@pytest.mark.parametrize(
    "mail", ["{talk}\n{order}\nEnd impulse", "{order}\nEnd impulse\n\n{talk}\n\nCheers, Hans"]
)
def test_a_line_that_names_a_unit_a_place_or_a_figure_is_never_dropped(mail, talk):
    assert outcome(mail.format(talk=talk, order=NORTH)) == ("offered", f"{NORTH} / End impulse")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Send the Liberator", "Intercept with 1 Liberator from Reykjavik"),
        ("Yes, intercept", "Intercept with 1 Liberator from Reykjavik"),
        (
            "Fly the Liberator to North Atlantic Convoy Section",
            "Intercept with 1 Liberator into Convoy Section",
        ),
        ("The Liberator stays on the ground", "No interception"),
        ("Not so fast! The Lib will react.", "Intercept with 1 Liberator from Reykjavik"),
        ("I can't spare it, the Liberator is needed elsewhere", "No interception"),
        ("Pass", "No interception"),
        ("I'll answer tomorrow, no time now", ""),
    ],
)
def test_an_answer_in_plain_words_is_offered(text, meant):
    table = Table(None, turn="Axis", units=SEA)
    table.send("Axis", NORTH)
    word, orders = outcome(text, "Allies", table)
    assert (orders, word == "offered") == (meant, bool(meant))
