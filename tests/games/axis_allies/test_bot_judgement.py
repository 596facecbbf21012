"""The bot weighs the enemy's reply, and uses each edition's own units and rules."""

import re

import pytest

from pbem.games.axis_allies.bot.estimates import army, attack, defence, estimate
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.odds.answers import on_no_board
from pbem.games.protocol import Forces
from tests.support.axis_allies.bot_games import LATER_SCENARIOS, Table, sketch, units_in

ANNIVERSARY = "anniversary-1941"


def purchase(table):
    return " ".join(re.findall(r"(?m)^(?:Repair|Buy): .*", table.step()))


def battles(table):
    return {battle["space"]: battle for battle in table.finish_turn().reported("battle")}


# The enemy's reply


@pytest.mark.parametrize(
    ("scenario", "attackers", "defenders"),
    [
        ("classic", "2 infantry, 1 armor", "1 infantry"),
        ("classic", "6 infantry, 3 armor, 2 fighters", "9 infantry"),
        ("classic", "8 infantry, 2 armor", "10 infantry, 1 fighter"),
        ("revised", "4 infantry, 4 artillery", "6 infantry, 1 armor"),
    ],
)
def test_an_estimate_is_near_the_exact_odds(scenario, attackers, defenders):
    table = sketch(
        "Germany", {"Germany": f"Germany: {attackers}", "Russia": f"USSR: {defenders}"}, scenario=scenario
    )
    position = Position(table.game.book, table.state)
    ours, theirs = attack(position, table.state.at("Germany")), defence(position, table.state.at("Russia"))
    guess = estimate(army(ours), army(theirs))
    exact, _ = on_no_board(table.game.book, Forces(attackers), Forces(defenders))
    assert guess.wins == pytest.approx(exact["attacker_wins"], abs=0.07)
    assert guess.attackers_lost == pytest.approx(exact["attacker_ipcs_lost"], rel=0.2)


@pytest.mark.parametrize("seed", range(3))
def test_western_europe_and_manchuria_are_held_in_round_one(seed):
    table = Table(seed).finish_turn().finish_turn()
    assert "infantry" in units_in(table, "Western Europe")["Germany"]
    table.finish_turn().finish_turn()
    assert "infantry" in units_in(table, "Manchuria")["Japan"]


def test_a_complex_within_the_enemys_reach_is_garrisoned():
    units = {
        "Germany": "Germany: 9 infantry, 1 complex",
        "Southern Europe": "Germany: 1 complex",
        "Libya": "UK: 2 infantry",
        "Central Mediterranean": "UK: 1 transport",
        "Russia": "USSR: 9 infantry, 1 complex",
    }
    table = sketch("Germany", units, owners={"Libya": "UK"}).finish_turn()
    assert units_in(table, "Southern Europe")["Germany"]["infantry"] >= 2


def test_aircraft_are_not_left_alone_beside_a_tank():
    units = {"Ukraine": "Germany: 1 fighter, 1 bomber", "Caucasus": "USSR: 6 infantry, 2 armor"}
    table = sketch("Germany", units).finish_turn()
    held = {unit.space for unit in table.state.of("Germany")}
    assert len(table.state.of("Germany")) == 2
    assert held.isdisjoint({"Ukraine", "Eastern Europe", "Finland-Norway"})


def test_tanks_take_no_ground_that_would_cost_them_their_lives():
    def attacks(behind):
        units = {"Syria-Iraq": "Germany: 4 armor", "Persia": "UK: 2 infantry", "India": behind}
        africa = ["Anglo-Egypt Sudan", "Belgian Congo", "French Equatorial Africa", "Italian East Africa"]
        owners = dict.fromkeys(["Syria-Iraq", "Kenya-Rhodesia", *africa], "Germany")
        return bool(battles(sketch("Germany", units, owners=owners)))

    assert attacks("UK: 1 aa")
    assert not attacks("UK: 9 infantry, 4 fighters")


def test_an_army_does_not_leave_its_capital_to_fall_for_a_smaller_prize():
    units = {
        "Germany": "Germany: 20 infantry, 1 complex",
        "Southern Europe": "USSR: 1 armor, 1 complex",
        "Eastern Europe": "USSR: 25 infantry, 4 armor",
    }
    table = sketch("Germany", units, owners=dict.fromkeys(["Southern Europe", "Eastern Europe"], "USSR"))
    assert units_in(table.finish_turn(), "Germany")["Germany"]["infantry"] >= 17


def test_a_bomber_raids_only_if_the_damage_is_worth_the_risk():
    def raids(cash):
        units = {"United Kingdom": "UK: 1 bomber", "Germany": "Germany: 5 infantry, 1 aa, 1 complex"}
        table = Table(
            position={"board": "empty", "turn": "UK", "cash": {"UK": 0, "Germany": cash}, "units": units}
        )
        return bool(table.finish_turn().reported("raid"))

    assert raids(30)
    assert not raids(2)


def test_submarines_are_bought_if_they_have_prey():
    def buys_subs(fleet):
        units = {"Germany": "Germany: 9 infantry, 1 complex", "Karelia": "USSR: 9 infantry, 1 complex"}
        return "submarine" in purchase(sketch("Germany", units | fleet, 36))

    assert buys_subs({"North Sea": "UK: 2 transports"})
    assert not buys_subs({})


# The later editions


def test_artillery_is_bought_and_counted_on():
    table = Table(scenario="revised")
    assert "artillery" in purchase(table)

    def attacks(force):
        units = {"Poland": f"Germany: {force}", "Baltic States": "USSR: 6 infantry"}
        return bool(
            battles(sketch("Germany", units, scenario=ANNIVERSARY, owners={"East Poland": "Germany"}))
        )

    assert attacks("5 infantry, 4 artillery")
    assert not attacks("9 infantry")


def test_a_transport_takes_a_mixed_load():
    units = {
        "Japan": "Japan: 1 infantry, 1 armor",
        "SZ 61": "Japan: 1 transport",
        "Russia": "USSR: 1 infantry",
    }
    assert re.search(
        "load 1 (infantry, 1 armor|armor, 1 infantry)", sketch("Japan", units, scenario="revised").step()
    )


@pytest.mark.parametrize(
    ("space", "kind"), [("Germany", "fighter"), ("SZ 6", "carrier"), ("SZ 5", "submarine")]
)
def test_defenceless_transports_are_sunk(space, kind):
    units = {"SZ 5": "UK: 3 transports"}
    units[space] = "; ".join(filter(None, (units.get(space), f"Germany: 1 {kind}")))
    table = sketch("Germany", units, scenario=ANNIVERSARY).finish_turn()
    assert not table.state.of("UK")


def test_aircraft_hunt_a_submarine_only_with_a_destroyer():
    def hunts(fleet):
        units = {"Germany": "Germany: 2 fighters", "SZ 6": "UK: 1 submarine", **fleet}
        return "SZ 6" in battles(sketch("Germany", units, scenario=ANNIVERSARY))

    assert hunts({"SZ 5": "Germany: 1 destroyer"})
    assert not hunts({})


def test_a_cruiser_bombards():
    units = {"Germany": "Germany: 2 infantry", "SZ 5": "Germany: 1 transport", "SZ 6": "Germany: 1 cruiser"}
    units |= {
        "United Kingdom": "UK: 9 infantry",
        "Karelia": "USSR: 1 infantry",
        "Poland": "Germany: 2 fighters",
    }
    table = sketch(
        "Germany",
        units,
        scenario=ANNIVERSARY,
        owners=dict.fromkeys(["Baltic States", "East Poland"], "Germany"),
    )
    assert "1 cruiser from SZ 6 to SZ 5" in table.step()


def test_a_small_complex_is_filled_with_better_units():
    units = {"Italy": "Italy: 9 infantry, 1 complex", "France": "UK: 1 aa"}
    table = sketch("Italy", units, 30, scenario=ANNIVERSARY, owners={"France": "UK"}).finish_turn()
    assert [event["units"] for event in table.reported("placed")] == [{"Italy": {"armor": 6}}]


@pytest.mark.parametrize(("cash", "repaired"), [(8, []), (40, [7])])
def test_a_complex_is_repaired_as_far_as_the_purchase_needs(cash, repaired):
    units = {"Germany": "Germany: 1 complex", "Russia": "USSR: 1 complex"}
    table = sketch("Germany", units, cash, scenario=ANNIVERSARY, damage={"Germany": 8}).finish_turn()
    assert [event["points"] for event in table.reported("repaired")] == repaired


def test_no_raid_is_made_on_a_complex_that_can_take_no_more_damage():
    def raids(damage):
        units = {"United Kingdom": "UK: 1 bomber", "Germany": "Germany: 5 infantry, 1 aa, 1 complex"}
        table = sketch("UK", units, scenario=ANNIVERSARY, damage={"Germany": damage})
        return bool(table.finish_turn().reported("raid"))

    assert raids(0)
    assert not raids(20)


def test_china_places_its_infantry():
    table = Table(scenario=ANNIVERSARY, position={"turn": "China"}).finish_turn()
    assert sum(event["units"]["China"]["infantry"] for event in table.reported("placed")) == 3


def taken(origin, owners, options=()):
    table = sketch("Germany", {origin: "Germany: 1 infantry"}, 0, options, ANNIVERSARY, owners=owners)
    return [event["space"] for event in table.finish_turn().reported("captured")]


def test_a_victory_city_comes_before_richer_ground():
    owners = {"Fukien": "Germany", "French Indo-China Thailand": "UK", "Kiangsu": "Germany"}
    assert taken("Fukien", owners) == ["Kwangtung"]


def test_an_objective_comes_before_richer_ground():
    owners = {"Bulgaria Romania": "USSR", "France": "UK", "Baltic States": "Germany", "Ukraine": "Germany"}
    assert taken("Poland", owners) == ["Bulgaria Romania"]
    assert taken("Poland", owners, ["national-objectives"]) == ["East Poland"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scenario", "options"),
    [
        *((scenario, ()) for scenario in LATER_SCENARIOS),
        ("anniversary-1942", ("national-objectives", "researchers")),
        ("anniversary-1941", ("tournament",)),
        ("revised", ("tournament",)),
        ("revised", ("lhtr",)),
    ],
)
def test_the_bot_plays_the_later_editions(scenario, options):
    """Playing is itself the audit: see Table.send. benchmarks/bot_games.py plays whole games."""
    table = Table(1, options, scenario=scenario).play(last_round=2)
    assert table.state.round == 3
    assert table.reported("battle")
    assert not [text for _, text in table.mails if "anyway" in text]


def test_a_side_that_is_far_ahead_wears_down_a_capital_that_no_one_attack_could_take():
    def attacks(reserve):
        units = {"Germany": "Germany: 20 infantry", "Eastern Europe": "USSR: 20 infantry", "Brazil": reserve}
        owners = dict.fromkeys(["Eastern Europe", "Southern Europe", "Ukraine", "Finland-Norway"], "USSR")
        return "Germany" in battles(sketch("USSR", units, owners=owners))

    assert attacks("USA: 80 infantry")
    assert not attacks("USA: 1 infantry")
