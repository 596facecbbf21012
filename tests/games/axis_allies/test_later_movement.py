"""In the later editions, threats, suggested orders and reports follow the rules of movement."""

import re

import pytest

from pbem.games.protocol import Submission
from pbem.games.stepping import numbered, take_step
from pbem.record.dice.source import ScriptedDice
from tests.support.axis_allies.bot_games import make_game

LATE, BRITAIN = "anniversary-1941", "United Kingdom"


class Board:
    def __init__(self, scenario, turn, units, ask=False, **position):
        self.game, self.turn = make_game(scenario, *(() if ask else ["never-ask"])), turn
        self.dice = ScriptedDice({"attacker": 1, "defender": 6}, {})
        self.state = self.game.arrange(
            {"board": "empty", "turn": turn, "units": units, **position}, self.dice
        )

    def send(self, text):
        reading = self.game.read(text, self.state, [self.turn])
        assert [*reading.problems, *reading.guesses] == []
        seen = frozenset(decision.id for decision in self.game.decisions(self.state))
        outcome = take_step(
            self.game, self.state, reading, Submission(numbered(reading, 1), (), seen), self.dice
        )
        self.state = outcome.state
        return outcome

    def threat(self, space):
        (place,) = self.game.threats(self.state, space, [self.turn], ())["spaces"]
        return next(iter(place["attacks"]), {})

    @property
    def choices(self):
        return [choice.text for choice in self.game.decisions(self.state)[0].choices]

    @property
    def summary(self):
        return self.game.summary(self.state)


def warnings(outcome):
    return " ".join(event.data["text"] for event in outcome.events if event.kind == "warning")


@pytest.mark.parametrize(("screen", "reaches"), [("battleship", True), ("destroyer", False)])
def test_a_sub_threatens_a_ship_behind_any_screen_but_a_destroyer(screen, reaches):
    units = {"SZ 5": "Germany: 1 submarine", "SZ 6": f"UK: 1 {screen}", "SZ 7": "UK: 1 carrier"}
    assert bool(Board("revised", "UK", units).threat("SZ 7")) == reaches


def test_transports_that_block_nothing_are_still_threatened():
    units = {"SZ 5": "Germany: 1 cruiser, 1 transport", "SZ 6": "UK: 1 submarine", "SZ 7": "UK: 1 transport"}
    attack = Board(LATE, "UK", units).threat("SZ 7")
    assert (attack["units"], attack["odds"]["wins"] > 0) == ("1 cruiser", True)


def test_a_sub_that_lies_beside_a_transport_threatens_it():
    attack = Board(LATE, "UK", {"SZ 6": "UK: 1 transport; Germany: 1 submarine"}).threat("SZ 6")
    assert (attack["units"], attack["orders"]) == ("1 submarine", ["Battle SZ 6:"])


def test_a_landing_threatens_with_a_mixed_load_and_bombards_past_a_transport():
    units = {
        BRITAIN: "UK: 1 infantry",
        **dict.fromkeys(("SZ 3", "SZ 6", "SZ 7"), "UK: 1 transport"),
        "SZ 5": "Germany: 1 transport, 1 cruiser",
        "Germany": "Germany: 1 infantry, 2 armor",
    }
    attack = Board(LATE, "UK", units).threat(BRITAIN)
    assert (attack["units"], attack["sea_battles"]) == ("1 infantry, 1 armor", [])
    assert any(order.startswith("ignore enemy ships") for order in attack["orders"])


@pytest.mark.parametrize(("cover", "lands"), [("", False), (", 1 fighter", True)])
def test_a_landing_past_a_warship_needs_something_to_fight_it(cover, lands):
    units = {
        BRITAIN: "UK: 1 infantry",
        "SZ 6": "UK: 1 destroyer",
        "SZ 5": "Germany: 1 transport",
        "Poland": f"Germany: 1 infantry{cover}",
    }
    assert Board(LATE, "UK", units).threat(BRITAIN).get("sea_battles") == (["SZ 6"] if lands else None)


def test_no_threat_crosses_a_closed_territory():
    units = {"Gibraltar": "UK: 1 infantry", "France": "Germany: 1 armor"}
    assert Board(LATE, "UK", units).threat("Gibraltar") == {}


@pytest.mark.parametrize("technology", ["mechanized-infantry", "paratroopers"])
def test_threats_count_infantry_that_rides_or_is_flown(technology):
    units = {"Poland": "Germany: 3 infantry, 1 armor, 1 bomber", "Karelia": "USSR: 1 infantry"}
    attack = Board(LATE, "USSR", units, tech={"Germany": [technology]}).threat("Karelia")
    assert attack["units"] == "1 infantry, 1 armor, 1 bomber"


@pytest.mark.parametrize(
    "orders",
    [
        "Combat: 1 fighter from Russia to SZ 6",
        "Combat: 1 bomber from United Kingdom to SZ 6\nNoncombat: 1 fighter from Russia to SZ 6",
    ],
)
def test_the_suggested_ending_places_the_carrier_under_its_fighter(orders):
    units = {BRITAIN: "UK: 1 complex, 1 bomber", "Russia": "UK: 1 fighter", "SZ 6": "Germany: 1 destroyer"}
    board = Board(LATE, "UK", units | {"SZ 2": "UK: 1 cruiser"})
    board.send(f"Buy: 1 carrier\n{orders}")
    board.send(next(text for text in board.choices if text.endswith("End turn")))
    assert board.summary["units"]["SZ 6"] == {"UK": {"fighter": 1, "carrier": 1}}


def test_a_silent_player_s_turn_can_be_ended_while_a_fighter_waits_for_a_carrier():
    board = Board(LATE, "UK", {BRITAIN: "UK: 1 complex, 1 fighter"})
    board.send("Buy: 1 carrier\nNoncombat: 1 fighter from United Kingdom to SZ 3")
    board.send(board.game.decisions(board.state)[0].default)
    assert board.summary["units"]["SZ 3"] == {"UK": {"fighter": 1, "carrier": 1}}


def test_the_suggested_ending_keeps_a_fighter_from_the_gun_that_it_passed():
    units = {"Russia": "USSR: 1 fighter", "West Russia": "Germany: 1 aa", "Belorussia": "Germany: 1 infantry"}
    board = Board("revised", "USSR", units)
    board.send("Combat: 1 fighter from Russia to Belorussia via West Russia")
    ending = board.send(next(text for text in board.choices if text.endswith("End turn")))
    assert "overflight" not in [event.kind for event in ending.events]
    assert board.summary["units"]["Karelia"] == {"USSR": {"fighter": 1}}


def test_a_flight_over_a_gun_is_warned_of_while_it_can_be_undone_and_bears_on_dice():
    board = Board("revised", "USSR", {"Karelia": "USSR: 1 fighter", "West Russia": "Germany: 1 aa"})
    flight = "Noncombat: 1 fighter from Karelia to Caucasus via West Russia"
    orders = board.game.read(flight, board.state, ["USSR"]).orders
    assert [flight] in board.game.stakes(board.state, orders).values()
    assert "guns in West Russia" in warnings(board.send(flight))


def test_a_player_is_told_of_ships_that_a_bombardment_ignores():
    units = {"SZ 7": "UK: 1 transport, 1 infantry, 1 cruiser", "SZ 6": "Germany: 1 submarine"}
    outcome = Board(LATE, "UK", units).send(
        "Combat:\n1 cruiser from SZ 7 to SZ 6\ntransport from SZ 7: sail to SZ 6; unload 1 infantry in Norway"
    )
    assert "ignore the enemy ships in SZ 6" in warnings(outcome)


@pytest.mark.parametrize(
    ("scenario", "british", "bound"),
    [
        ("revised", "transport", "each power"),
        (LATE, "cruiser", "each power of the Axis"),
        (LATE, "transport", ""),
    ],
)
def test_the_report_names_who_must_leave_or_fight(scenario, british, bound):
    board = Board(scenario, "UK", {"SZ 6": f"UK: 1 {british}; Germany: 1 submarine"})
    found = re.findall(
        r"ships in SZ 6. On its turn (.*) attacks", " ".join(board.game.view(board.state)["notes"])
    )
    assert found == ([bound] if bound else [])


SHARED = {"SZ 6": "UK: 1 destroyer; Germany: 1 submarine, 1 transport, 1 infantry"}


@pytest.mark.parametrize(
    ("scenario", "units", "mail"),
    [
        (LATE, SHARED, "Battle SZ 6: fight to the end"),
        (LATE, SHARED | {"SZ 8": "UK: 1 cruiser"}, "Combat: 1 cruiser from SZ 8 to SZ 6\nEnd turn"),
        ("revised", SHARED, "End turn"),
        ("revised", SHARED, "Battle SZ 6: fight to the end\nEnd turn"),
        ("revised", SHARED, "Buy: 1 infantry\nEnd turn anyway"),
        (
            "revised",
            {"Karelia": "UK: 1 fighter", "West Russia": "Germany: 1 aa"},
            "Noncombat: 1 fighter from Karelia to Caucasus via West Russia\nEnd turn",
        ),
    ],
)
def test_a_step_is_judged_the_same_from_the_orders_that_it_reveals(scenario, units, mail):
    board = Board(scenario, "UK", units, ask=True)
    game, before = board.game, board.state
    outcome = board.send(mail)
    seen = frozenset(decision.id for decision in game.decisions(before))
    audit = game.apply(before, Submission(tuple(outcome.used), (), seen, notes=outcome.notes), board.dice)
    assert game.dump(audit.state) == game.dump(outcome.state)
    assert audit.notes == outcome.notes
