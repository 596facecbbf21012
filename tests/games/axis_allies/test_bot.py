import os
import re
import subprocess
import sys
from ast import literal_eval
from dataclasses import replace
from functools import cache
from random import Random

import pytest

from pbem.games.axis_allies import plugin
from pbem.games.axis_allies.bot.draft import Draft
from pbem.games.axis_allies.economy.buying import BUY
from pbem.games.axis_allies.economy.placement import PLACE, PLACEMENT_LIMIT
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.forms import write_orders
from pbem.games.axis_allies.model.position import BORDERS, CROSS
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.rulebook import UNIT_STATS
from pbem.games.axis_allies.movement.carriers import LAND
from pbem.games.axis_allies.movement.declaration import ATTACK_DECLARED, MOVE_FEE
from pbem.games.axis_allies.turn.phases import PHASES, TURN_END, Phase, leave_phase
from pbem.games.protocol import BadSetup
from pbem.text.problems import Problem
from tests.support.axis_allies.bot_games import (
    CONFLICTS,
    RIVALS,
    SCENARIOS,
    Table,
    allowed,
    everything,
    pairs,
    scenario_for,
    sketch,
    units_in,
)
from tests.support.axis_allies.table import classic
from tests.support.paths import ROOT

pytestmark = pytest.mark.slow

AXIS, ALLIES = ("Germany", "Japan"), ("USSR", "UK", "USA")


@pytest.fixture(scope="module")
def game():
    """Playing it is itself the audit: see Table.send. benchmarks/bot_games.py plays many more."""
    return Table(3).play(last_round=6)


@cache
def opening(*options, scenario="classic", rounds=1):
    """Played once, for all the tests that read it."""
    return Table(1, options, scenario=scenario).play(rounds)


def assert_played(table, rounds=1):
    assert table.state.round == rounds + 1
    assert table.reported("battle")
    assert table.reported("placed")
    assert not table.reported("forfeited")


def duel(units, cash=0, options=(), owners=()):
    """Germany's turn, with no empty Soviet territory near Caucasus to tempt it from a battle."""
    ours = dict.fromkeys(["Karelia", "Russia", "Persia", *owners], "Germany")
    return sketch("Germany", units, cash, options, owners=ours).finish_turn()


# Whole games


def test_a_game_ends_in_a_victory_for_the_side_that_starts_richer():
    assert Table(1, position={"cash": {"Germany": 120, "Japan": 70}}).play().state.winner == "Axis"


@pytest.mark.parametrize(("passive", "winner"), [(AXIS, "Allies"), (ALLIES, "Axis")])
def test_each_side_beats_an_opponent_who_only_ends_its_turns(passive, winner):
    assert Table(passive=passive).play().summary["winner"] == winner


@pytest.mark.parametrize(
    "wording",
    [
        r"Buy: .*transport",
        r"Buy: .*carrier",
        r"Buy: .*(fighter|bomber)",
        r"raid .* with \d+ bomber",
        r"Battle .*: retreat if",
        r"Defend .*: lose",
    ],
)
def test_a_game_uses_many_kinds_of_order(game, wording):
    assert any(re.search(wording, text) for _, text in game.mails)


def test_a_game_is_fought_by_land_sea_and_air(game):
    battles = game.reported("battle")
    kinds = {kind for battle in battles for force in battle["attackers"].values() for kind in force}
    assert kinds >= {"infantry", "armor", "fighter", "bomber", "submarine", "battleship"}
    landed = {power for battle in battles if battle["amphibious"] for power in battle["attackers"]}
    assert landed >= {"UK", "Japan", "USA"}


def test_aircraft_are_landed_and_purchases_placed(game):
    assert not [text for _, text in game.mails if "anyway" in text]


def test_mails_depend_on_the_position_alone(game):
    script = "from tests.support.axis_allies.bot_games import Table;"
    script += "print(Table(3).play(last_round=2).mails)"
    elsewhere = subprocess.run(
        [sys.executable, "-c", script],
        cwd=ROOT,
        env={**os.environ, "PYTHONHASHSEED": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    mails = literal_eval(elsewhere.stdout)
    assert len(mails) >= 10
    assert mails == game.mails[: len(mails)]


def test_a_seat_that_is_not_awaited_writes_nothing():
    table = Table()
    assert table.bot(table.state, "Japan") == ""


# Scenarios and options


@pytest.mark.parametrize("scenario", SCENARIOS[1:])
def test_the_bot_plays_each_other_scenario(scenario):
    assert_played(opening(scenario=scenario, rounds=2), rounds=2)


@pytest.mark.parametrize("option", plugin.options)
def test_the_bot_plays_under_each_option(option):
    assert_played(opening(option, scenario=scenario_for(option)))


@pytest.mark.parametrize("pair", pairs("classic")[:5], ids="+".join)
def test_the_bot_plays_under_a_pair_of_options(pair):
    assert_played(opening(*pair))


@pytest.mark.parametrize("first", RIVALS)
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_bot_plays_under_all_options_at_once(scenario, first):
    table = opening(*everything(scenario, first), scenario=scenario)
    assert_played(table)
    left_out = set(allowed(scenario)) - {rule.name for rule in table.game.book.options}
    assert left_out == set(RIVALS) - {first}


@pytest.mark.parametrize("conflict", sorted(map(sorted, CONFLICTS)), ids="+".join)
def test_options_that_conflict_make_no_game(conflict):
    for options in (conflict, conflict[::-1]):
        with pytest.raises(BadSetup, match="cannot be used together"):
            Table(options=options, scenario=scenario_for(*options))


@pytest.mark.parametrize("option", sorted(set(allowed("classic")) - set(allowed("1962"))))
def test_an_option_that_the_scenario_refuses_makes_no_game(option):
    with pytest.raises(BadSetup, match=f"cannot be played with the option {option}"):
        Table(options=[option], scenario="1962")


def test_every_power_buys_after_its_moves_under_buy_at_end():
    table = opening("buy-at-end")
    buyers = {seat for seat, text in table.mails if re.search(r"(?s)Noncombat:.*\nBuy:.*\nPlace:", text)}
    assert buyers == {power for event in table.reported("placed") for power in event["units"]}
    assert buyers == {*AXIS, *ALLIES}


def test_cash_is_kept_back_to_pay_for_an_attack_under_logistics():
    units = {
        "Germany": "Germany: 1 complex",
        "Ukraine": "Germany: 3 infantry, 2 armor",
        "Caucasus": "USSR: 2 infantry",
    }
    table = duel(units, 21, options=["logistics"])
    assert [battle["space"] for battle in table.reported("battle")] == ["Caucasus"]
    assert {"purchase", "movement"} <= {event["reason"] for event in table.reported("cash")}


def test_a_power_with_no_piece_to_spare_still_attacks_under_piece_limits():
    """All ten armor pieces are in use, so a stack may attack only as a whole."""
    islands = ["Australia", "East Indies", "Hawaii", "Madagascar", "Midway", "New Guinea", "New Zealand"]
    islands += ["Okinawa", "Philippines"]
    units = dict.fromkeys(islands, "Germany: 1 armor")
    units |= {"Ukraine": "Germany: 6 armor", "Caucasus": "USSR: 1 infantry"}

    def sent(*options):
        table = duel(units, options=options, owners=islands)
        return [battle["attackers"]["Germany"]["armor"] for battle in table.reported("battle")]

    assert sent() == [4]
    assert sent("piece-limits") == [6]


def test_the_communists_leave_non_aligned_countries_alone():
    table = opening(scenario="1962", rounds=2)
    assert not [event for event in table.reported("joined") if event["why"] == "attacked"]


def test_the_bot_and_the_ledger_follow_a_country_that_joins_the_west():
    units = {"Kazakh": "USSR: 9 infantry", "Afghanistan": "Non-aligned: 1 infantry"}
    table = sketch("USSR", units, scenario="1962")
    table.send("USSR", "Combat: 9 infantry from Kazakh to Afghanistan")
    assert table.play(last_round=1).reported("joined")[0]["units"] == {"Non-aligned": {"infantry": 1}}


# Rules that the bot has never heard of

NO = Problem("house-rule", "Not in this house.", "Do something else.")


def without(name):
    return lambda phases, state: tuple(replace(p, barred=NO) if p.name == name else p for p in phases)


HOUSE_RULES = {
    "no infantry for sale": (BUY, lambda state, kind, count: NO if kind == "infantry" else None),
    "two of a kind": (BUY, lambda state, kind, count: NO if count > 2 else None),
    "no new armor": (PLACE, lambda state, kind, site: NO if kind == "armor" else None),
    "small complexes": (PLACEMENT_LIMIT, lambda limit, state, factory: 2),
    "one step": (CROSS, lambda state, unit, space: NO),
    "no decks": (LAND, lambda state, fighter, carrier: NO),
    "fuel": (MOVE_FEE, lambda fee, state, unit: fee + (unit.kind == "armor")),
    "mud": (BORDERS, lambda exits, state, unit, space: {s: 1 + (s == "Karelia") for s in exits}),
    "dear and slow": (UNIT_STATS, lambda s, kind, tech: s.but(cost=s.cost + 2, move=min(s.move, 3))),
    "one more phase": (PHASES, lambda ps, state: (*ps[:2], Phase("weather", "Weather"), *ps[2:])),
    "no buying": (PHASES, without("buy")),
    "no noncombat": (PHASES, without("noncombat")),
}


def with_rule(hook, handler):
    rule = Rule("house-rule", "")
    rule.on(hook)(handler)
    return classic(rule)


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_the_bot_keeps_to_a_house_rule(name):
    table = Table(game=with_rule(*HOUSE_RULES[name])).play(last_round=1)
    assert table.state.round == 2
    assert table.reported("battle")
    assert not table.reported("forfeited")


# Single turns


def test_a_weak_force_does_not_attack_and_a_strong_one_does():
    def attacks(force):
        return bool(duel({"Ukraine": f"Germany: {force}", "Caucasus": "USSR: 4 infantry"}).reported("battle"))

    assert not attacks("3 infantry")
    assert attacks("5 infantry, 4 armor")


def test_armor_blitzes_through_one_empty_territory_into_another():
    table = sketch("Germany", {"Libya": "Germany: 1 armor"}).finish_turn()
    assert len(table.reported("captured")) == 2


def test_a_battleship_comes_to_support_a_landing():
    units = {
        "Japan": "Japan: 4 infantry",
        "Japan SZ": "Japan: 2 transports",
        "North Pacific": "Japan: 1 battleship",
        "Soviet Far East": "USSR: 1 infantry",
    }
    table = sketch("Japan", units)
    assert "1 battleship from North Pacific to Soviet Far East SZ" in table.step()
    assert table.reported("battle")[0]["amphibious"]


def test_an_army_is_ferried_to_the_front():
    units = {
        "Eastern USA": "USA: 2 infantry, 1 complex",
        "Eastern USA SZ": "USA: 1 transport",
        "Germany": "Germany: 1 infantry, 1 complex",
    }
    table = sketch(
        "USA", units, owners=dict.fromkeys(["Western Europe", "Finland-Norway", "Algeria"], "UK")
    ).finish_turn()
    assert units_in(table, "Western Europe") == {"USA": {"infantry": 2}}


def test_a_carrier_does_not_sail_off_to_one_battle_while_its_fighters_are_at_another():
    units = {
        "Mexico SZ": "Japan: 1 carrier, 2 fighters, 1 battleship",
        "Caribbean Sea": "USA: 1 transport",
        "Western USA SZ": "USA: 1 submarine",
        "Solomon Islands": "Japan: 1 bomber",
    }
    table = sketch("Japan", units).finish_turn()
    assert table.reported("battle")
    assert "no landing" not in [loss["cause"] for loss in table.reported("lost")]


@pytest.mark.parametrize(("scenario", "wording"), [("classic", r"3 dice$"), ("revised", r"3 dice for ")])
def test_only_the_side_that_is_far_ahead_spends_on_research(scenario, wording):
    def orders(enemy):
        units = {"Germany": "Germany: 9 infantry, 1 complex", "United Kingdom": f"UK: {enemy} infantry"}
        tables = (sketch("Germany", units, 45, scenario=scenario, round=n) for n in range(1, 16))
        return [
            text for table in tables if (text := table.bot(table.state, "Germany")).startswith("Research")
        ]

    assert re.search(wording, orders(enemy=2)[0])
    assert not orders(enemy=9)


def test_a_rocket_is_fired():
    units = {"Karelia": "USSR: 1 aa", "Germany": "Germany: 1 complex"}
    table = sketch("USSR", units, tech={"USSR": ["rockets"]}).finish_turn()
    assert table.summary["cash"]["Germany"] < 32


def test_now_and_then_a_complex_is_built_or_a_neutral_entered():
    units = {"Japan": "Japan: 1 complex", "Manchuria": "Japan: 9 infantry", "Yakut": "USSR: 20 infantry"}
    tables = [sketch("Japan", units, 45, round=number).finish_turn() for number in range(1, 41)]
    assert 0 < sum(any(unit.built for unit in table.state.units()) for table in tables) < 40
    assert 0 < sum("Mongolia" in table.state.owners for table in tables) < 10


def test_a_threatened_capital_keeps_its_garrison():
    units = {"Russia": "USSR: 4 infantry, 1 complex", "Karelia": "Germany: 9 armor"}
    table = sketch("USSR", units, owners={"Karelia": "Germany", "Kazakh": "Japan"}).finish_turn()
    assert units_in(table, "Russia")["USSR"]["infantry"] == 4


def test_a_submarine_under_air_attack_is_withdrawn():
    table = sketch("UK", {"United Kingdom": "UK: 1 fighter", "Baltic Sea": "Germany: 1 submarine"})
    table.send("UK", "Combat: 1 fighter from United Kingdom to Baltic Sea")
    assert table.step() == "Defend Baltic Sea: subs withdraw"


# Standing in for a player


@pytest.mark.parametrize(("attackers", "reply"), [(8, "Battle Caucasus: retreat"), (40, "press on")])
def test_a_paused_attack_goes_on_only_if_it_is_winning(attackers, reply):
    table = sketch("Germany", {"Ukraine": f"Germany: {attackers} infantry", "Caucasus": "USSR: 15 infantry"})
    table.send("Germany", f"Combat: {attackers} infantry from Ukraine to Caucasus\nBattle Caucasus: ask me")
    assert table.step() == reply


def test_a_purchase_already_made_is_kept_and_placed():
    table = Table()
    table.send("USSR", "Buy: 1 complex, 1 aa, 1 infantry")
    placed = [event["units"]["USSR"] for event in table.finish_turn().reported("placed")]
    assert {kind for units in placed for kind in units} == {"complex", "aa", "infantry"}


def test_a_placement_that_stranded_aircraft_is_undone():
    units = {
        "Germany": "Germany: 1 fighter, 1 complex",
        "Ukraine": "Germany: 9 armor",
        "Russia": "USSR: 1 infantry",
    }
    table = sketch("Germany", units, 3, owners={"Caucasus": "Germany"})
    table.send(
        "Germany",
        "Buy: 1 infantry\nCombat:\n9 armor from Ukraine to Russia via Caucasus\n"
        "1 fighter from Germany to Russia",
    )
    table.send("Germany", "Place: 1 infantry in Germany")
    assert table.step().startswith("Undo")
    assert units_in(table, "Caucasus") == {"Germany": {"fighter": 1}}


def test_a_carrier_comes_for_the_fighter_that_depends_on_it():
    units = {
        "Japan": "Japan: 1 fighter",
        "Wake Island SZ": "Japan: 1 carrier",
        "Hawaii SZ": "Japan: 4 battleships",
        "Midway SZ": "USA: 1 transport",
    }
    table = sketch("Japan", units)
    table.send(
        "Japan", "Combat:\n4 battleships from Hawaii SZ to Midway SZ\n1 fighter from Japan to Midway SZ"
    )
    assert table.state.turn.decks_owed == 1
    fleets = table.finish_turn().summary["units"].values()
    assert any({"carrier", "fighter"} <= set(fleet["Japan"]) for fleet in fleets)


def whims(draft, random):
    """Orders for the current phase with no plan behind them. Most are illegal."""
    play, phase = draft, draft.phase.name

    def wander(space, steps):
        for _ in range(steps):
            space = random.choice(list(play.book.borders[space]))
        return space

    units = play.state.of(play.power)
    if phase == "buy":
        yield forms.Buy(tuple(forms.Group(kind, 1) for kind in random.sample(list(play.book.kinds), 2)))
    for unit in random.choices(units, k=60) if units and phase in ("combat", "noncombat", "place") else ():
        one, stats = (forms.Group(unit.kind, 1),), play.stats(unit)
        if phase == "place":
            kind = random.choice([*play.turn.bought, "infantry"])
            yield forms.Place((forms.Group(kind, 1),), wander(unit.space, random.randint(0, 1)))
            continue
        end = wander(unit.space, random.randint(1, max(stats.move, 1)))
        yield forms.Move(phase, one, unit.space, end)
        if phase == "combat" and play.attackers(end):
            yield forms.Attack(end, forms.Ask())


def begin_as_a_player(table, random):
    """Sends legal orders that stop somewhere short of the end of the turn."""
    draft = Draft(table.game.book, table.state)
    while draft.phase.name != "end" and not draft.turn.agenda:
        if not draft.phase.barred and not (draft.phase.name == "buy" and draft.turn.bought):
            for order in whims(draft, random):
                draft.add(order)
        if random.random() < 0.25:
            break
        leave_phase(draft)
    if draft.orders:
        table.send(draft.power, write_orders((draft.power, order) for order in draft.orders))


def play_with_meddling(seed, rounds):
    table, random = Table(seed), Random(seed)
    table.send("Germany", "Defend anywhere: ask me")
    while table.state.round <= rounds and not table.state.winner:
        if not table.state.turn.question and random.random() < 0.6:
            begin_as_a_player(table, random)
        table.step()
    return table


@pytest.mark.parametrize("seed", range(3))
def test_the_bot_finishes_turns_that_a_player_began(seed):
    table = play_with_meddling(seed, rounds=2)
    assert len(table.reported("turn-ended")) == 10
    assert table.reported("paused")


# The audit itself


def lose_a_unit(play):
    play.state.remove(play.state.at("Australia")[:1])


def lose_an_ipc(play):
    play.state.cash["USA"] -= 1


def lose_the_purchase(play, action):
    play.turn.bought.clear()


@pytest.mark.parametrize(
    ("hook", "leak", "complaint"),
    [
        (TURN_END, lose_a_unit, "units unaccounted for"),
        (TURN_END, lose_an_ipc, "IPCs unaccounted for"),
        (ATTACK_DECLARED, lose_the_purchase, "purchases unaccounted for"),
    ],
)
def test_the_ledger_catches_what_vanishes_without_an_event(hook, leak, complaint):
    with pytest.raises(AssertionError, match=complaint):
        Table(game=with_rule(hook, leak)).finish_turn()


def test_the_ledger_follows_refunds_undo_and_forfeits():
    table = Table()
    for text in ("Buy: 2 armor", "Buy: 3 infantry", "Place: 2 infantry in Russia", "Undo", "Buy: 1 fighter"):
        table.send("USSR", text)
    table.send("USSR", "End turn anyway")
    assert table.reported("forfeited") == [{"units": {"USSR": {"fighter": 1}}}]
    assert table.ledger.cash["USSR"] == 24 - 12 + 24
