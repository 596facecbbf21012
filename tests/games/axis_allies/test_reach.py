"""What Threats says can reach a space is accepted as orders, and the rules accept no unit more."""

import pytest

from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.turn.phases import skip_to
from pbem.games.protocol import Submission
from tests.support.axis_allies import bot_games
from tests.support.axis_allies.bot_games import make_game

GAMES = [
    ("classic", (), {}, 0),
    ("classic", (), {"tech": {"Germany": ["long-range"], "USA": ["long-range"]}}, 7),
    ("classic", ("logistics", "panama-one-zone", "lone-bombardment"), {}, 9),
    ("1962", (), {}, 5),
    ("darkest-hour", (), {}, 3),
    ("revised", (), {}, 5),
    ("anniversary-1941", (), {"tech": {"Germany": ["mechanized-infantry", "paratroopers"]}}, 8),
    ("1942-second-edition", (), {}, 7),
]


def faults(game, state, power, lines):
    """Returns what the judge finds wrong with these combat moves, as that power's next turn."""
    reading = game.read("\n".join(f"Combat: {line}" for line in lines), state, [power])
    seen = frozenset(decision.id for decision in game.decisions(state))
    return [*reading.problems, *game.foresee(state, Submission(reading.orders, (), seen))]


def turn_of(game, state, power):
    position = Position(game.book, state.copy())
    if power != position.power:
        skip_to(position, power)
    return position


def distances(book, space):
    found = {space: 0}
    for steps in range(1, 7):
        found = {step: steps for near in found for step in book.borders[near]} | found
    return found


def one_more(position, target):
    """Yields an order for one unit of each stack that is near enough to be worth trying."""
    far = distances(position.book, target)
    for unit in {(unit.space, unit.kind): unit for unit in position.all_mine()}.values():
        stats = position.stats(unit)
        suits = stats.domain != ("land" if target in position.book.sea else "sea")
        if stats.fights and suits and unit.space != target:
            order = f"1 {unit.kind} from {unit.space} to {target}"
            if far.get(unit.space, 9) <= stats.move:
                yield order
            if stats.domain == "land" and far.get(unit.space, 9) <= 4:
                yield f"{order} by sea"


@pytest.mark.slow
@pytest.mark.parametrize(("scenario", "options", "position", "turns"), GAMES)
def test_each_threat_is_a_legal_attack_and_no_unit_can_join_it(scenario, options, position, turns):
    table = bot_games.Table(turns, options, position=position, scenario=scenario)
    for _ in range(turns):
        table.finish_turn()
    game, state, checked = table.game, table.state, 0
    found = game.threats(state, "", [state.turn.power], ())
    assert not found["left_out"]
    for place in found["spaces"]:
        attacks = {attack["power"]: attack for attack in place["attacks"]}
        for power in found["enemies"][state.turn.power]:
            start, orders = turn_of(game, state, power), attacks.get(power, {}).get("orders", [])
            assert not faults(game, start.state, power, orders), (place["space"], orders)
            for order in one_more(start, place["space"]):
                assert faults(game, start.state, power, [*orders, order]), (orders, order)
            checked += bool(orders)
    assert checked > 3


def threat(target, seat, units, options=(), turn=None, **position):
    """Returns the one attack that can be made on a space of an otherwise empty board, or nothing."""
    game = make_game("classic", *options)
    case = {"board": "empty", "turn": turn or seat, "units": units, **position}
    state = game.arrange(case, bot_games.SeededDice(0))
    (place,) = game.threats(state, target, [seat], ())["spaces"]
    (attack,) = place["attacks"] or [{}]
    if attack.get("orders"):
        power = attack["power"]
        assert not faults(game, turn_of(game, state, power).state, power, attack["orders"])
    return attack


def test_armor_blitzes_an_empty_territory_and_not_a_held_one():
    units = {"Russia": "USSR: 1 infantry", "Ukraine": "Germany: 2 armor, 3 infantry"}
    held = {"Karelia": "USSR: 1 infantry", "Caucasus": "USSR: 1 fighter"}
    assert threat("Russia", "USSR", units)["units"] == "2 armor"
    assert threat("Russia", "USSR", units | held) == {}


def test_a_fighter_needs_somewhere_to_land_which_long_range_gives_it():
    units = {"Evenki": "USSR: 1 infantry", "Ukraine": "Germany: 1 fighter"}
    assert threat("Evenki", "USSR", units) == {}
    assert threat("Evenki", "USSR", units, tech={"Germany": ["long-range"]})["units"] == "1 fighter"


def test_only_as_many_fighters_come_as_the_decks_can_take():
    units = {"Hawaii SZ": "USA: 1 transport", "Japan": "Japan: 3 fighter"}
    assert threat("Hawaii SZ", "USA", units) == {}
    attack = threat("Hawaii SZ", "USA", units | {"Japan SZ": "Japan: 1 carrier"})
    assert attack["units"] == "2 fighters, 1 carrier"


def test_a_canal_is_open_to_the_side_that_holds_it():
    units = {"Red Sea": "UK: 1 transport", "Eastern Mediterranean": "Germany: 1 battleship"}
    banks = {"Anglo-Egypt Sudan": "Germany", "Syria-Iraq": "Germany"}
    assert threat("Red Sea", "UK", units, turn="Germany") == {}
    assert threat("Red Sea", "UK", units, turn="Germany", owners=banks)["units"] == "1 battleship"


def test_a_transport_gathers_its_load_from_two_coasts_and_must_get_past_a_fleet():
    units = {
        "United Kingdom": "UK: 1 infantry",
        "Baltic Sea": "Germany: 1 transport",
        "Germany": "Germany: 1 infantry",
        "Western Europe": "Germany: 1 infantry",
    }
    attack = threat("United Kingdom", "UK", units, turn="Germany")
    assert (attack["units"], attack["sea_battles"]) == ("2 infantry", [])
    attack = threat("United Kingdom", "UK", units | {"North Sea": "UK: 1 battleship"}, turn="Germany")
    assert attack["sea_battles"] == ["North Sea"]


def test_fees_limit_an_attack_to_the_cash_in_hand():
    units = {"Caucasus": "USSR: 1 infantry", "Ukraine": "Germany: 5 infantry"}
    assert threat("Caucasus", "USSR", units, ["logistics"], cash={"Germany": 3})["units"] == "3 infantry"


def test_a_power_that_may_not_attack_or_moves_too_late_is_no_threat():
    units = {"Ukraine": "Germany: 1 infantry", "Caucasus": "USSR: 2 infantry"}
    assert threat("Ukraine", "Germany", units, turn="USSR")["units"] == "2 infantry"
    assert threat("Ukraine", "Germany", units, ["russia-restricted"], turn="USSR") == {}
    assert threat("Caucasus", "USSR", units, turn="UK") == {}


def test_a_rocket_is_a_threat_to_a_complex_from_where_its_gun_can_first_move():
    units = {"Russia": "USSR: 1 complex", "Western Europe": "Germany: 1 aa"}
    assert threat("Russia", "USSR", units) == {}
    assert threat("Russia", "USSR", units, tech={"Germany": ["rockets"]})["strikes"] == ["a rocket"]


def test_an_aircraft_crosses_a_neutral_if_its_power_can_pay():
    units = {"Peru SZ": "Japan: 1 transport", "Brazil": "USA: 1 fighter"}
    assert threat("Peru SZ", "Japan", units)["orders"] == [
        "1 fighter from Brazil to Peru SZ via Argentina-Chile"
    ]
    assert threat("Peru SZ", "Japan", units, cash={"USA": 2}) == {}


def test_an_allys_transport_lands_the_troops_that_are_aboard():
    game = make_game("classic")
    units = {"North Sea": "USA: 1 transport", "United Kingdom": "UK: 2 infantry"}
    table = bot_games.Table(game=game, position={"board": "empty", "turn": "UK", "units": units})
    assert not game.threats(table.state, "Western Europe", ["Germany"], ())["spaces"][0]["attacks"]
    table.send("UK", "Noncombat: USA transport in North Sea: load 2 infantry from United Kingdom\nEnd turn")
    for power in ("Japan", "USA", "USSR", "Germany"):
        table.send(power, "End turn")
    (attack,) = game.threats(table.state, "Western Europe", ["Germany"], ())["spaces"][0]["attacks"]
    assert attack["units"] == "2 infantry"


def test_the_options_own_attacks_are_threats():
    units = {"Germany": "Germany: 1 infantry", "Russia": "USSR: 1 infantry, 1 bomber"}
    attack = threat("Germany", "Germany", units, ["soviet-airlift"], turn="USSR")
    assert (attack["units"], attack["odds"]["can_take"]) == ("1 infantry, 1 bomber", True)
    assert threat("Germany", "Germany", units, ["nuclear-strikes"], turn="USSR")["strikes"] == [
        "a nuclear bomber"
    ]
    units = {"Germany": "Germany: 1 infantry", "Karelia SZ": "USSR: 1 battleship"}
    assert threat("Germany", "Germany", units, turn="USSR") == {}
    assert threat("Germany", "Germany", units, ["lone-bombardment"], turn="USSR")["odds"]["offshore"]
