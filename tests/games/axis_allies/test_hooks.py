"""Each hook changes the game, shown by a small rule that hangs on it alone."""

from dataclasses import replace

import pytest

import pbem.rules
from pbem.games.axis_allies.combat.battle_orders import ASK_DEFENDERS
from pbem.games.axis_allies.combat.plan import FIRE_PLAN
from pbem.games.axis_allies.combat.retreats import WITHDRAW
from pbem.games.axis_allies.economy.buying import BUY
from pbem.games.axis_allies.economy.capture import CAPITAL_TAKEN, CAPTURE
from pbem.games.axis_allies.economy.placement import PLACE, PLACEMENT_LIMIT
from pbem.games.axis_allies.economy.research import RESEARCH_TABLE
from pbem.games.axis_allies.economy.victory import VICTORY
from pbem.games.axis_allies.editions import RULES
from pbem.games.axis_allies.editions.classic import RAID_DAMAGE
from pbem.games.axis_allies.model.position import BORDERS, INCOME, STEP
from pbem.games.axis_allies.model.rule import Hook, Rule
from pbem.games.axis_allies.model.rulebook import UNIT_KINDS, UNIT_STATS
from pbem.games.axis_allies.model.state import SpaceMark
from pbem.games.axis_allies.movement.carriers import LAND
from pbem.games.axis_allies.movement.declaration import ATTACK_DECLARED, MOVE_FEE
from pbem.games.axis_allies.options import OPTIONS
from pbem.games.axis_allies.scenario.options import rulebook
from pbem.games.axis_allies.setup import SETUP
from pbem.games.axis_allies.turn.decisions import CHOICES, NOTES
from pbem.games.axis_allies.turn.phases import PHASES, TURN_END, Phase
from pbem.games.protocol import BadSetup
from pbem.text.problems import Problem
from tests.support.axis_allies.table import Table, classic

HUNG = set()
VETO = Problem("vetoed", "A house rule forbids that.", "Do something else.")
FRONT = {"Ukraine": "Germany: 1 armor", "Caucasus": "USSR: 1 infantry"}
ATTACK = "Combat: 1 armor from Ukraine to Caucasus"


def on(hook):
    """Makes the function below into a rule."""
    HUNG.add(hook)

    def make(handler):
        rule = Rule(handler.__name__, "A rule for a test")
        rule.on(hook)(handler)
        return rule

    return make


def cash(table, power):
    return table.summary["cash"][power]


@on(UNIT_KINDS)
def militia(kinds):
    return {**kinds, "guard": kinds["infantry"].but(cost=1, plural="", aliases=())}


def test_a_rule_adds_a_kind_of_unit():
    table = Table("UK", rules=[militia], units={"India": "UK: 1 complex"})
    table.send("UK", "Buy: 2 guards\nPlace: 2 guards in India")
    assert (cash(table, "UK"), table.units("India")) == (28, {"UK": {"complex": 1, "guard": 2}})


@on(UNIT_STATS)
def big_transports(stats, kind, technologies):
    return stats.but(cost=10, carries={"infantry": 3}) if kind == "transport" else stats


def test_a_rule_changes_a_price_and_a_capacity():
    units = {"Japan": "Japan: 3 infantry", "Japan SZ": "Japan: 1 transport"}
    table = Table("Japan", rules=[big_transports], units=units)
    table.send("Japan", "Buy: 1 transport\nNoncombat: 3 infantry from Japan to Manchuria by sea")
    assert (cash(table, "Japan"), table.units("Manchuria")) == (15, {"Japan": {"infantry": 3}})


@on(PHASES)
def aid_before_buying(phases, position):
    return (Phase("aid", "Aid", close=lambda play: play.credit(play.power, 6, "aid")), *phases)


def test_a_rule_adds_a_phase():
    table = Table("USSR", rules=[aid_before_buying])
    table.send("USSR", "Buy: 10 infantry")
    assert cash(table, "USSR") == 0


@on(BORDERS)
def tunnel(borders, position, unit, space):
    return {**borders, "Algeria": 2} if space == "Gibraltar" else borders


def test_a_rule_adds_a_border_with_its_own_cost():
    table = Table("UK", rules=[tunnel], units={"Gibraltar": "UK: 1 armor, 1 infantry"})
    assert table.codes("UK", "Combat: 1 infantry from Gibraltar to Algeria") == ["out-of-range"]
    table.send("UK", "Combat: 1 armor from Gibraltar to Algeria")
    assert table.summary["owners"]["Algeria"] == "UK"


@on(MOVE_FEE)
def fuel(fee, position, unit):
    return fee + 4


def test_a_rule_charges_for_a_combat_move():
    table = Table("Germany", rules=[fuel], units=FRONT)
    assert table.codes("Germany", f"Buy: 10 infantry\n{ATTACK}") == ["cannot-afford"]
    table.send("Germany", ATTACK)
    assert cash(table, "Germany") == 28


@on(PLACEMENT_LIMIT)
def two_a_turn(limit, position, factory):
    return 2


def test_a_rule_limits_placement():
    table = Table("USSR", rules=[two_a_turn], units={"Russia": "USSR: 1 complex"})
    table.send("USSR", "Buy: 3 infantry\nPlace: 2 infantry in Russia")
    assert table.codes("USSR", "Place: 1 infantry in Russia") == ["over-limit"]


@on(RESEARCH_TABLE)
def backwards(table, power):
    return table[::-1]


def test_a_rule_changes_the_research_table():
    table = Table("USA", rules=[backwards], attacker=6)
    table.send("USA", "Research: 1 die")
    assert table.summary["tech"]["USA"] == ["jets"]


@on(RAID_DAMAGE)
def shelters(damage, position, space):
    return damage // 2


def test_a_rule_changes_raid_damage():
    units = {"Ukraine": "Germany: 1 bomber", "Karelia": "USSR: 1 complex"}
    table = Table("Germany", rules=[shelters], attacker=6, units=units)
    table.send("Germany", "Combat: raid Karelia with 1 bomber from Ukraine")
    assert cash(table, "USSR") == 21


@on(INCOME)
def oil(income, position, territory):
    return income + 5 * (territory == "Caucasus")


@on(INCOME)
def grain(income, position, territory):
    return income + 2 * (territory == "Caucasus")


def test_two_rules_on_income_add_up():
    table = Table("USSR", rules=[oil, grain])
    table.send("USSR", "End turn")
    assert cash(table, "USSR") == 24 + 24 + 7


@on(FIRE_PLAN)
def dug_in(plan, position):
    volleys = [volley for volley in plan.volleys if volley.side == "attacker"]
    for volley in (volley for volley in plan.volleys if volley.side == "defender"):
        volleys.append(replace(volley, value=volley.value + 1, rounds=frozenset({1})))
        volleys.append(replace(volley, rounds=frozenset(range(2, 99))))
    return replace(plan, volleys=tuple(volleys))


@pytest.mark.parametrize(("defender", "left"), [([3], {}), ([4, 3], {"Germany": {"armor": 1}})])
def test_a_rule_changes_a_value_for_one_round(defender, left):
    attacker = [6] * (len(defender) - 1) + [1]
    table = Table("Germany", rules=[dug_in], attacker=attacker, defender=defender, units=FRONT)
    table.send("Germany", ATTACK)
    assert table.units("Caucasus") == left


@on(FIRE_PLAN)
def ones_roll_again(plan, position):
    return replace(plan, volleys=tuple(replace(volley, repeat_on=1) for volley in plan.volleys))


def test_a_rule_lets_a_face_earn_another_die():
    units = FRONT | {"Caucasus": "USSR: 4 infantry"}
    table = Table("Germany", rules=[ones_roll_again], attacker=[1, 1, 3], units=units)
    table.send("Germany", f"{ATTACK}\nBattle Caucasus: retreat after round 1")
    assert table.units("Caucasus") == {"USSR": {"infantry": 1}}


@on(ASK_DEFENDERS)
def silence(asking, position, power):
    return False


@pytest.mark.parametrize(("rules", "awaited"), [([], "USSR"), ([silence], "Germany")])
def test_a_rule_stops_the_questions(rules, awaited):
    table = Table("Germany", rules=rules, units=FRONT | {"Caucasus": "USSR: 1 infantry, 1 bomber"})
    table.send("Germany", ATTACK)
    assert table.summary["waiting_for"] == [awaited]


@on(BUY)
def one_tank(position, kind, count):
    return VETO if kind == "armor" and count > 1 else None


def test_a_rule_vetoes_a_purchase_however_it_is_split():
    table = Table("UK", rules=[one_tank])
    assert table.codes("UK", "Buy: 1 armor\nBuy: 1 armor") == ["vetoed"]
    table.send("UK", "Buy: 1 armor, 2 infantry")
    assert cash(table, "UK") == 19


@on(STEP)
def keep_out_of_japan(position, unit, origin, step):
    return VETO if step == "Japan" else None


@pytest.mark.parametrize(
    "move", ["1 fighter from Manchuria to Japan", "transport from Japan SZ: unload 1 armor in Japan"]
)
def test_a_rule_vetoes_a_move(move):
    units = {"Manchuria": "Japan: 1 fighter", "Japan SZ": "Japan: 1 transport, 1 armor"}
    table = Table("Japan", rules=[keep_out_of_japan], units=units)
    assert table.codes("Japan", f"Noncombat: {move}") == ["vetoed"]


def test_a_vetoed_way_home_does_not_stop_the_turn_from_ending():
    units = {"Japan": "Japan: 1 fighter", "Japan SZ": "USA: 1 transport"}
    table = Table("Japan", rules=[keep_out_of_japan], units=units)
    table.send("Japan", "Combat: 1 fighter from Japan to Japan SZ\nEnd turn anyway")
    assert (table.summary["turn"], table.summary["units"]) == ("USA", {})


@on(LAND)
def own_decks_only(position, aircraft, carrier):
    return VETO if aircraft.owner != carrier.owner else None


def test_a_rule_vetoes_a_landing():
    units = {"United Kingdom": "UK: 1 fighter", "North Sea": "USA: 1 carrier", "Karelia SZ": "UK: 1 carrier"}
    table = Table("UK", rules=[own_decks_only], units=units)
    assert table.codes("UK", "Noncombat: land 1 fighter on carrier in North Sea") == ["no-deck"]
    table.send("UK", "Noncombat: land 1 fighter on carrier in Karelia SZ")
    assert table.units("Karelia SZ") == {"UK": {"carrier": 1, "fighter": 1}}


@on(PLACE)
def no_shipyard_in_india(position, kind, territory):
    return VETO if (kind, territory) == ("transport", "India") else None


def test_a_rule_vetoes_a_placement():
    table = Table("UK", rules=[no_shipyard_in_india], units={"India": "UK: 1 complex"})
    table.send("UK", "Buy: 1 transport, 1 armor\nPlace: 1 armor in India")
    assert table.codes("UK", "Place: 1 transport in Indian Ocean") == ["vetoed"]


@on(WITHDRAW)
def minefield(position, unit, zone):
    return VETO if zone == "Mexico SZ" else None


def test_a_rule_vetoes_a_withdrawal():
    units = {"Wake Island": "Japan: 1 fighter", "Hawaii SZ": "USA: 1 submarine"}
    table = Table("Japan", rules=[minefield], attacker=6, units=units)
    table.send("Japan", "Combat: 1 fighter from Wake Island to Hawaii SZ")
    assert table.codes("USA", "subs withdraw to Mexico SZ") == ["bad-retreat"]
    table.send("USA", "defaults")
    assert table.units("Midway SZ") == {"USA": {"submarine": 1}}


@on(SETUP)
def head_start(play):
    play.state.tech["Japan"] = ("super-subs",)


def test_a_rule_changes_the_opening_position():
    assert Table("USSR", rules=[head_start]).summary["tech"]["Japan"] == ["super-subs"]


@on(ATTACK_DECLARED)
def partisans(play, action):
    play.state.add("infantry", "USSR", action.space)


def test_a_rule_reacts_to_an_attack_before_its_dice():
    table = Table("Germany", rules=[partisans], units=FRONT)
    table.send("Germany", f"{ATTACK}\nBattle Caucasus: retreat after round 1")
    assert table.units("Caucasus") == {"USSR": {"infantry": 1}}


@on(CAPTURE)
def ruins(play, territory):
    play.state.marks += (SpaceMark(territory, "ruins", until="UK"),)
    play.state.slots.setdefault("ruins", {})[territory] = play.power


def test_a_rule_reacts_to_a_capture_once_with_a_timed_mark_and_data_of_its_own():
    table = Table("Germany", rules=[ruins], units=FRONT)
    table.send("Germany", f"{ATTACK}\nEnd turn")
    table.state = table.game.load(table.game.dump(table.state))
    assert table.state.marks == (SpaceMark("Caucasus", "ruins", "UK"),)
    table.send("UK", "End turn")
    assert (table.state.marks, table.state.slots) == ((), {"ruins": {"Caucasus": "Germany"}})


@on(CAPITAL_TAKEN)
def surrender(play, loser):
    for unit in play.state.of(loser):
        play.destroy([unit], "surrender")


@pytest.mark.parametrize(("target", "left"), [("Russia", {}), ("Evenki", {"USSR": {"armor": 1}})])
def test_a_rule_reacts_to_the_fall_of_a_capital(target, left):
    units = {"Novosibirsk": "Japan: 1 armor", "Karelia": "USSR: 1 armor"}
    table = Table("Japan", rules=[surrender], owners={"Novosibirsk": "Japan"}, units=units)
    table.send("Japan", f"Combat: 1 armor from Novosibirsk to {target}")
    assert table.units("Karelia") == left


@on(TURN_END)
def upkeep(play):
    play.credit(play.power, -len(play.state.of(play.power)), "upkeep")


def test_a_rule_reacts_to_the_end_of_a_turn():
    table = Table("UK", rules=[upkeep], units={"India": "UK: 3 infantry"})
    table.send("UK", "End turn")
    assert cash(table, "UK") == 57


@on(VICTORY)
def sudden_death(winner, position):
    return "Axis" if position.state.owners["Caucasus"] == "Germany" else winner


def test_a_rule_decides_the_game():
    table = Table("Germany", rules=[sudden_death], units=FRONT)
    table.send("Germany", f"{ATTACK}\nEnd turn")
    assert (table.summary["winner"], table.open) == ("Axis", frozenset())


@on(NOTES)
def weather(position):
    yield f"It is raining in round {position.state.round}."


def test_a_rule_adds_a_note_to_the_position():
    table = Table("UK", rules=[weather])
    assert table.game.view(table.state)["notes"] == ["It is raining in round 1."]


@on(CHOICES)
def brevity(choices, position):
    return choices[-1:]


def test_a_rule_changes_the_suggested_orders():
    table = Table("UK", rules=[brevity])
    assert [choice.text for choice in table.game.decisions(table.state)[0].choices] == ["End turn"]


def test_every_hook_has_a_rule_here_or_among_those_that_ship():
    used = HUNG.union(*(rule.handlers for rule in (*OPTIONS, *RULES.values(), *classic().book.rules)))
    assert [
        name for name, hook in vars(pbem.rules).items() if isinstance(hook, Hook) and hook not in used
    ] == []


def rules_in_force(known, chosen):
    return list(rulebook(classic().book.scenario, chosen, known).options)


def test_rules_run_in_the_order_that_they_are_known_in():
    assert rules_in_force([oil, grain, fuel], {"grain": "on", "fuel": "off", "oil": "on"}) == [oil, grain]


def test_rules_that_conflict_are_refused():
    drought = Rule("drought", "No grain", frozenset({"grain"}))
    with pytest.raises(BadSetup, match="drought and grain"):
        rules_in_force([grain, drought], {"grain": "on", "drought": "on"})
