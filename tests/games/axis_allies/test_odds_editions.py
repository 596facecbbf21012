"""The later editions' odds against the engine: over every throw of small battles, and over seeded ones."""

import random
from functools import cache
from math import sqrt

import pytest

from pbem.games import registry
from pbem.games.axis_allies.combat.battle import begin, fight
from pbem.games.axis_allies.model.play import ParsedOrder, Play
from pbem.games.axis_allies.odds.forecast import figures, reckon
from pbem.games.axis_allies.odds.matchup import matchup, with_subs
from pbem.games.axis_allies.odds.result_likelihood import hindsight
from pbem.games.axis_allies.parser.reader import read_canonical
from pbem.games.axis_allies.setup import empty_board, set_units
from pbem.games.protocol import Forces, Submission
from pbem.games.stepping import numbered, take_step
from pbem.record.dice.source import NoDice, Roll, ScriptedDice
from pbem.scenario_loader import load_scenario
from tests.support.axis_allies.odds_by_force import by_force

pytestmark = pytest.mark.slow

REVISED, ANNIVERSARY, SECOND = "revised", "anniversary-1941", "1942-second-edition"
LAND, SEA = "Karelia", "SZ 5"


@cache
def game(scenario, *options):
    return registry.create(load_scenario(scenario), registry.read_options(options), ())


def staged(scenario, space, attackers, defenders, orders="", options=(), tech=()):
    book = game(scenario, *options).book
    play = Play(book, empty_board(book).state, NoDice())
    play.state.tech |= dict.fromkeys(("Germany", "USSR"), tech)
    set_units(play, space, f"Germany: {attackers}; USSR: {defenders}")
    play.turn.power, play.turn.fronts = "Germany", (space,)
    for text in filter(None, f"Battle: fight to the end; {orders}".split("; ")):
        form = read_canonical(book, text.replace(":", f" {space}:"))
        play.secrets.append(ParsedOrder.made_up("Germany" if text.startswith("Battle") else "USSR", form))
    return play


def exact(play, space):
    play = play.fork()
    found = matchup(play, begin(play, space))
    for given in play.secrets:
        if given.order.seat == "Germany" and "submerge" in given.order.text:
            found = with_subs(found, "attacker", given.clause)
    return figures(reckon(found))


def battle(scenario, space, attackers, defenders, *orders, **how):
    name = " ".join((scenario, attackers, "v", defenders, *orders, *how.get("options", ())))
    return pytest.param((scenario, space, attackers, defenders, *orders), how, id=name)


SMALL = [
    battle(REVISED, LAND, "2 inf, 1 art", "2 inf", "Battle: lose 1 infantry, artillery"),
    battle(ANNIVERSARY, LAND, "3 inf, 1 art", "2 inf", tech=("advanced-artillery",)),
    battle(REVISED, LAND, "1 inf, 1 ftr, 1 bmb", "1 inf, 1 aa"),
    battle(REVISED, LAND, "1 ftr, 1 bmb", "2 inf, 1 aa", tech=("jets",), options=("free-aa-losses",)),
    battle(ANNIVERSARY, LAND, "2 ftr, 1 bmb", "2 inf, 1 aa", tech=("radar",), options=("low-luck",)),
    battle(SECOND, LAND, "1 inf, 4 ftr", "1 inf, 1 aa", "Defend: lose infantry", options=("low-luck",)),
    battle(SECOND, LAND, "1 art, 1 ftr", "1 inf, 2 aa", "Defend: lose 1 aa, infantry"),
    battle(REVISED, SEA, "1 sub, 1 dd", "2 sub, 1 trn", "Battle: lose destroyer; Defend: lose submarine"),
    battle(REVISED, SEA, "2 sub, 1 ftr", "1 sub, 1 dd", "Defend: lose destroyer; Defend: subs stay"),
    battle(REVISED, SEA, "1 dd, 1 ftr", "2 sub, 1 trn", "Defend: subs submerge after round 2"),
    battle(REVISED, SEA, "1 sub, 1 bb", "1 dd, 1 bb", "Battle: subs submerge; Battle: lose battleship"),
    battle(REVISED, SEA, "1 bb, 1 ftr", "2 sub", "Defend: 1 sub submerges after round 1"),
    battle(ANNIVERSARY, SEA, "1 sub, 2 ftr", "1 sub, 1 dd, 1 bb", "Defend: subs stay", options=("low-luck",)),
    battle(ANNIVERSARY, SEA, "1 sub, 1 ftr", "1 sub, 1 dd", "Defend: lose destroyer; Defend: subs stay"),
    battle(ANNIVERSARY, SEA, "1 dd, 1 ftr", "2 sub, 1 trn"),
    battle(
        ANNIVERSARY, SEA, "1 sub, 1 ftr", "1 sub, 1 dd, 1 trn", "Defend: lose destroyer; Defend: subs stay"
    ),
    battle(ANNIVERSARY, SEA, "1 ca, 1 bmb", "1 sub, 1 dd, 1 trn", "Defend: subs submerge before round 1"),
    battle(SECOND, SEA, "1 dd, 1 ca", "2 sub, 1 trn", "Defend: subs submerge before round 1"),
    battle(SECOND, SEA, "1 ca, 1 trn", "2 sub, 1 trn", "Defend: 1 sub submerges before round 1"),
    battle(SECOND, SEA, "2 sub", "1 dd, 1 cv, 1 ftr, 1 trn", "Defend: lose destroyer, carrier"),
    battle(SECOND, SEA, "2 sub, 1 dd", "1 cv, 1 ftr", "Defend: lose fighter", options=("low-luck",)),
    battle(SECOND, SEA, "1 sub, 1 ftr", "1 cv, 1 ftr", "Battle: subs submerge after round 2"),
    battle(SECOND, SEA, "2 sub", "1 dd, 2 trn", "Battle: subs submerge after round 1"),
]


@pytest.mark.parametrize(("forces", "how"), SMALL)
def test_the_odds_are_the_sum_over_every_throw_of_the_engine(forces, how):
    play = staged(*forces, **how)
    counted, found = by_force(play, forces[1]), exact(play, forces[1])
    assert len(counted) == 8
    assert {name: found[name] for name in counted} == pytest.approx(counted, abs=1e-9)


class Seeded:
    def __init__(self):
        self.random = random.Random(20)

    def roll(self, purpose, count, sides=6):
        return Roll(1, purpose, sides, tuple(self.random.choices(range(1, 7), k=count)))


HEAVY = ("heavy-bombers",)
LARGER = [
    battle(REVISED, LAND, "3 inf, 1 art, 2 bmb", "5 inf, 2 bmb, 1 aa", tech=HEAVY, options=("lhtr",)),
    battle(ANNIVERSARY, LAND, "4 inf, 2 art, 1 ftr, 2 bmb", "7 inf, 1 arm, 1 aa", tech=HEAVY),
    battle(SECOND, LAND, "4 inf, 2 art, 4 ftr", "6 inf, 1 arm, 2 aa"),
    battle(REVISED, SEA, "3 sub, 1 dd, 1 ftr, 1 bb", "1 trn, 3 sub, 1 dd, 1 bb", "Battle: lose destroyer"),
    battle(ANNIVERSARY, SEA, "3 sub, 3 ftr, 1 bb", "2 trn, 2 sub, 1 dd, 1 cv, 1 ftr, 1 bb"),
    battle(SECOND, SEA, "2 sub, 1 dd, 2 ftr", "1 trn, 3 sub, 1 cv, 2 ftr", options=("low-luck",)),
]


@pytest.mark.parametrize(("forces", "how"), LARGER)
def test_seeded_battles_agree_with_the_odds(forces, how):
    play, space, runs, left, wins = staged(*forces, **how), forces[1], 300, [], 0
    found, play.dice = exact(play, space), Seeded()
    for _ in range(runs):
        fight(trial := play.fork(), space)
        left.append(len(trial.attackers(space)))
        wins += bool(left[-1] and not trial.defenders(space))
    chance = found["attacker_wins"]
    variance = sum(p * (n - found["attacker_left"]) ** 2 for n, p in enumerate(found["attacker_survivors"]))
    assert 0.1 < chance < 0.9
    assert abs(wins / runs - chance) < 3.5 * sqrt(chance * (1 - chance) / runs)
    assert abs(sum(left) / runs - found["attacker_left"]) < 3.5 * sqrt(variance / runs)


def test_subs_that_sink_a_carrier_are_left_in_a_stalemate_with_its_fighter():
    found, _ = game(ANNIVERSARY).odds(Forces("1 sub"), Forces("1 carrier, 1 fighter"))
    hit, reply = 2 / 6, 2 / 6
    assert found["stalemate"] == pytest.approx(hit / (1 - (1 - hit) * (1 - reply)))


def test_no_more_ships_bombard_than_units_land_and_battleships_fire_first():
    def odds(battleships, cruisers):
        return game(ANNIVERSARY).odds(Forces("2 inf", "", (), battleships, cruisers), Forces("3 inf"))[0]

    assert odds(1, 2) == odds(1, 1)
    assert odds(2, 0)["attacker_wins"] > odds(1, 1)["attacker_wins"] > odds(0, 2)["attacker_wins"]


def played(scenario, units, text, attacker, defender):
    """Returns the chance that the report gives for the UK's one battle."""
    table, dice = game(scenario, "never-ask"), ScriptedDice({"attacker": attacker, "defender": defender}, {})
    state = table.arrange({"board": "empty", "turn": "UK", "units": units}, dice)
    reading, asked = table.read(text, state, ["UK"]), frozenset(each.id for each in table.decisions(state))
    outcome = take_step(table, state, reading, Submission(numbered(reading, 1), (), asked), dice)
    (verdict,) = hindsight(Play(table.book, outcome.state, NoDice()), outcome.events).values()
    return verdict


def test_a_landing_that_aircraft_leave_is_judged_up_to_their_retreat():
    units = {"United Kingdom": "UK: 1 inf, 1 ftr", "SZ 6": "UK: 1 trn", "Norway": "Germany: 1 inf"}
    text = (
        "Combat: 1 infantry from United Kingdom to Norway by sea\n"
        "Combat: 1 fighter from United Kingdom to Norway\nBattle Norway: retreat after round 1"
    )
    verdict = played(REVISED, units, text, 6, [6, 1])
    assert (verdict["kind"], verdict["rounds"], verdict["swing"]) == ("retreat", 1, 0)
    assert verdict["chance"] == round(1e6 * 5 / 6 * 3 / 6)


def test_a_retreat_from_an_escort_counts_that_sinking_it_would_have_ended_the_battle():
    units = {"SZ 6": "UK: 2 cruiser", SEA: "Germany: 1 destroyer, 3 transport"}
    text = "Combat: 2 cruisers from SZ 6 to SZ 5\nBattle SZ 5: retreat after round 1"
    assert played(ANNIVERSARY, units, text, 6, 6)["chance"] == 250_000


def test_a_retreat_comes_before_defending_subs_submerge():
    units = {"United Kingdom": "UK: 1 fighter", SEA: "Germany: 1 submarine"}
    text = "Combat: 1 fighter from United Kingdom to SZ 5\nBattle SZ 5: retreat after round 1"
    assert played(REVISED, units, text, 6, 6)["chance"] == 500_000
