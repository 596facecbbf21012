"""Battles of the later editions are fought by mail, with questions that fit the edition."""

import pytest

from pbem.audit.verify import verify
from tests.support.club import words_of

ALLIES, AXIS = "allies@example.org", "axis@example.org"
FIVE = dict.fromkeys(("Germany", "Japan"), AXIS) | dict.fromkeys(("USSR", "UK", "USA"), ALLIES)
SECOND_1942 = "1942-second-edition"


@pytest.fixture
def start(club, tmp_path):
    """Founds a game with just those forces, and the UK on turn. `tables` can take the luck out of it."""

    def found(edition, forces, tables="", options=()):
        path = tmp_path / "battle.toml"
        lines = [
            f'extends = "{edition}"\nclear = ["forces"]',
            'turn_order = ["UK", "Germany", "USSR", "Japan", "USA"]\n[forces]',
            *(f'"{space}" = "{units}"' for space, units in forces.items()),
            tables,
        ]
        path.write_text("\n".join(lines), encoding="utf-8")
        club.new(players=FIVE, scenario=str(path), options=options)

    return found


SUBS = {"SZ 6": "UK: 2 battleship, 1 submarine", "SZ 5": "Germany: 9 submarine"}
HARMLESS_SUBS = "[units.submarine]\ndefence = 0"
HUNT = "Combat: 2 battleships, 1 submarine from SZ 6 to SZ 5"


@pytest.mark.parametrize(("edition", "when"), [("revised", "after"), (SECOND_1942, "before")])
def test_a_defender_is_offered_the_submerging_of_its_edition(club, start, edition, when):
    start(edition, SUBS, HARMLESS_SUBS)
    question = words_of(club.reply(ALLIES, HUNT)[AXIS])
    answer = f"Defend SZ 5: subs submerge {when} round 1"
    assert answer in question
    assert "withdraw" not in question
    report = words_of(club.reply(AXIS, answer)[ALLIES])
    assert "the last defenders submerge" in report
    assert "Submerging: Germany" in report
    assert bool(club.rolls()) == (when == "after")
    assert verify(club.export()).passed


@pytest.mark.parametrize("edition", ["revised", SECOND_1942])
def test_an_attacker_who_is_asked_can_submerge_while_later_plans_stay_secret(club, start, edition):
    start(edition, SUBS, HARMLESS_SUBS)
    club.reply(AXIS, "Defend anywhere: subs submerge after round 3")
    question = words_of(club.reply(ALLIES, f"{HUNT}\nBattle SZ 5: ask me")[ALLIES])
    assert "subs submerge" in question
    assert "withdraw" not in question
    assert "after round 3" not in question
    assert "Submerging: UK 1 submarine" in words_of(club.reply(ALLIES, "subs submerge")[ALLIES])
    assert verify(club.export()).passed
    assert "after round 3" in words_of(club.reply(ALLIES, "press on\nBattle SZ 5: fight to the end")[ALLIES])
    assert verify(club.export()).passed


@pytest.mark.parametrize(
    ("edition", "inland", "answer", "leaving"),
    [
        ("revised", "Karelia", "retreat", "1 fighter"),
        (SECOND_1942, "Finland", "retreat to Finland", "2 infantry, 1 fighter"),
    ],
)
def test_some_attackers_leave_a_landing_and_the_battle_goes_on(club, start, edition, inland, answer, leaving):
    forces = {
        "SZ 6": "UK: 1 transport, 2 infantry",
        inland: "UK: 2 infantry",
        "United Kingdom": "UK: 1 fighter",
        "Norway": "Germany: 12 armor",
    }
    start(edition, forces, f'[owners]\n{inland} = "UK"\n[units.armor]\ndefence = 0')
    moves = [
        "Combat:\ntransport from SZ 6: unload 2 infantry in Norway",
        f"2 infantry from {inland} to Norway\n1 fighter from United Kingdom to Norway",
        "Battle Norway: ask me",
    ]
    question = words_of(club.reply(ALLIES, "\n".join(moves))[ALLIES])
    assert f"take out {leaving}; the rest must fight on" in question
    assert ("lose landed infantry, overland infantry" in question) == (edition != "revised")
    again = words_of(club.reply(ALLIES, answer)[ALLIES])
    assert "Breaking off: UK 1 fighter" in again
    assert "take out" not in again
    assert verify(club.export()).passed
    club.reply(ALLIES, "fight to the end")
    assert club.show()["owners"]["Norway"] == "UK"
    assert verify(club.export()).passed


def test_the_owner_of_a_carrier_says_where_its_fighter_would_land(club, start):
    forces = {"SZ 6": "UK: 1 submarine", "SZ 5": "Germany: 1 carrier, 1 fighter"}
    start("revised", forces, "[units.submarine]\nattack = 6")
    question = words_of(club.reply(ALLIES, "Combat: 1 submarine from SZ 6 to SZ 5")[AXIS])
    assert "Defend SZ 5: stranded fighters land in Eastern Europe, Germany, Norway" in question
    club.reply(AXIS, "Defend SZ 5: lose carrier; fighters land in Norway")
    assert club.show()["units"]["Norway"] == {"Germany": {"fighter": 1}}
    assert verify(club.export()).passed


@pytest.mark.parametrize("answer", ["intercept", "do not intercept", "defaults"])
def test_a_raided_power_is_asked_whether_to_intercept(club, start, answer):
    target = "Northwestern Europe"
    forces = {"United Kingdom": "UK: 2 bomber, 1 fighter", target: "Germany: 2 fighter, 1 complex"}
    start(SECOND_1942, forces, options=["escorts"])
    raid = f"Combat: raid {target} with 2 bombers, 1 fighter from United Kingdom"
    question = words_of(club.reply(ALLIES, raid)[AXIS])
    assert f"UK raids {target} with 1 fighter, 2 bombers" in question
    assert f"Defend {target}: intercept" in question
    report = words_of(club.reply(AXIS, answer)[ALLIES])
    assert (f"Intercepting over {target}: Germany 2 fighters" in report) == (answer == "intercept")
    assert verify(club.export()).passed


CARRIERS = {"SZ 7": "UK: 1 submarine", "SZ 6": "Germany: 1 carrier, 2 fighter", "SZ 5": "Germany: 1 carrier"}


@pytest.mark.parametrize(
    ("answer", "ashore"),
    [
        ("if the carrier sinks, the fighters land in Norway", 2),
        ("Fighters land in Norway, if my carrier is sunk.", 2),
        ("If the carrier in SZ 6 goes down, its planes fly to SZ 5", 0),
        (
            "Defend SZ 6: if I lose the carrier, land them on the carrier in SZ 5, otherwise in Norway",
            0,
        ),
        ("fighters to SZ 5", 0),
        ("Defend SZ 6: stranded fighters land 1 in SZ 5, the rest in Norway", 1),
        ("Defend SZ 6: lose carrier, 1 fighter lands in Norway and 1 in SZ 5", 1),
        ("1 stranded fighter lands in SZ 5\n1 stranded fighter lands in Norway", 1),
    ],
)
def test_stranded_fighters_are_sent_or_split_in_plain_words(club, start, answer, ashore):
    start(SECOND_1942, CARRIERS, "[units.submarine]\nattack = 6")
    question = words_of(club.reply(ALLIES, "Combat: 1 submarine from SZ 7 to SZ 6")[AXIS])
    assert "stranded fighters land 1 in Northwestern Europe, the rest in Norway" in question
    club.reply(AXIS, answer)
    units = club.show()["units"]
    fighters = [units.get(space, {}).get("Germany", {}).get("fighter", 0) for space in ("Norway", "SZ 5")]
    assert fighters == [ashore, 2 - ashore]
    assert verify(club.export()).passed


def test_a_ruling_on_a_die_strands_fighters_and_only_then_shows_where_they_were_to_land(club, start):
    start(SECOND_1942, CARRIERS, "[units.carrier]\ndefence = 0")
    club.reply(AXIS, "Defend SZ 6: stranded fighters land 1 in SZ 5, the rest in Norway")
    club.reply(ALLIES, "Combat: 1 submarine from SZ 7 to SZ 6\nBattle SZ 6: retreat after round 1")
    miss = 5 if club.rolls()[0]["faces"] == [6] else 6
    assert "stranded fighters" not in words_of(club.rule(f"Set roll 1 to {miss}")[ALLIES])
    assert club.show()["units"]["SZ 6"] == {"Germany": {"carrier": 1, "fighter": 2}}
    report = words_of(club.rule(f"Set roll {club.rolls()[-1]['number']} to 1")[ALLIES])
    assert "1 in SZ 5, the rest in Norway" in report
    assert club.show()["units"]["Norway"] == {"Germany": {"fighter": 1}}
    assert verify(club.export()).passed
    club.rule("Roll back to step 1, new dice")
    assert club.show()["units"]["SZ 6"] == {"Germany": {"carrier": 1, "fighter": 2}}
    assert verify(club.export()).passed
