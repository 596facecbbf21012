"""`pbem odds`, as people type it."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from pbem.cli import app
from pbem.games.axis_allies.combat.plan import FIRE_PLAN
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.protocol import Forces
from tests.support.axis_allies.table import classic
from tests.support.paths import ROOT

OUTSIDE = ROOT.parent / "shared" / "cases" / "triplea-odds.json"
BATTLES = json.loads(OUTSIDE.read_text(encoding="utf-8")) if OUTSIDE.is_file() else []
LATER = OUTSIDE.with_name("editions") / "odds.json"
LATER_BATTLES = json.loads(LATER.read_text(encoding="utf-8")) if LATER.is_file() else []
AGAINST_THE_RULES = ("sea-12v12", "all-techs-sea", "R1-baltic")
"""They place a defending submarine's hit before a transport's. SE-10.4 has the lower value first."""


def run(*arguments):
    return CliRunner().invoke(app, ["odds", *map(str, arguments)], catch_exceptions=False)


def odds(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def outside(against_the_rules):
    chosen = [battle for battle in BATTLES if (battle["name"] in AGAINST_THE_RULES) == against_the_rules]
    return pytest.mark.parametrize("battle", [pytest.param(battle, id=battle["name"]) for battle in chosen])


@outside(against_the_rules=False)
def test_a_battle_worked_out_elsewhere_agrees(battle):
    flags = ["--bombard", battle["bombard"]]
    for side in ("attacker", "defender"):
        flags += [f"--{side}-loses", battle[f"{side}_loses"]]
        flags += [word for name in battle[f"{side}_tech"] for word in (f"--{side}-tech", name)]
    found = odds(battle["attackers"], battle["defenders"], *flags)
    assert {name: found[name] for name in battle["exact"]} == pytest.approx(battle["exact"], abs=1e-6)


@pytest.mark.parametrize("battle", [pytest.param(battle, id=battle["name"]) for battle in LATER_BATTLES])
def test_a_battle_of_a_later_edition_worked_out_elsewhere_agrees(battle):
    names = ("scenario", "bombard", "bombard_cruisers", "attacker_loses", "defender_loses")
    flags = [f"--{name.replace('_', '-')}={battle[name]}" for name in names if battle[name]]
    found = odds(battle["attackers"], battle["defenders"], *flags)
    assert {name: found[name] for name in battle["exact"]} == pytest.approx(battle["exact"], abs=0.001)


@outside(against_the_rules=True)
def test_the_others_agree_once_submarines_roll_first_and_only_then(battle):
    rule = Rule("subs-roll-first", "")

    @rule.on(FIRE_PLAN)
    def subs_first(plan, state):
        return replace(plan, volleys=tuple(sorted(plan.volleys, key=lambda v: (v.step, v.targets == "any"))))

    sides = [
        Forces(battle[f"{side}s"], battle[f"{side}_loses"], tuple(battle[f"{side}_tech"]))
        for side in ("attacker", "defender")
    ]
    theirs, ours = (
        {name: game.odds(*sides)[0][name] for name in battle["exact"]} for game in (classic(rule), classic())
    )
    assert theirs == pytest.approx(battle["exact"], abs=1e-6) != ours


def test_one_infantry_against_one_is_as_worked_by_hand():
    # Of the 16 throws in 36 that end it, 4 are the attacker's hit alone, 10 the defender's, and 2 both.
    assert odds("1 infantry", "1 infantry") == {
        "attacker_wins": pytest.approx(4 / 16),
        "attacker_takes": pytest.approx(4 / 16),
        "defender_wins": pytest.approx(10 / 16),
        "draw": pytest.approx(2 / 16),
        "stalemate": 0,
        "attacker_left": pytest.approx(4 / 16),
        "defender_left": pytest.approx(10 / 16),
        "attacker_survivors": pytest.approx([12 / 16, 4 / 16]),
        "defender_survivors": pytest.approx([6 / 16, 10 / 16]),
        "attacker_ipcs_lost": pytest.approx(3 * 12 / 16),
        "defender_ipcs_lost": pytest.approx(3 * 6 / 16),
        "ipc_swing": pytest.approx(-3 * 6 / 16),
    }


@pytest.mark.parametrize(
    "typed",
    [
        ("3inf 1ARM, a bmb", "two men + 1 ftr + AA gun + IC", "--attacker-tech", "Heavy Bombers"),
        ("3x inf, tank, 0 ftr, 1 heavy bomber", "1 inf; 1 ftr; 1 inf; flak"),
        (
            "inf x3, 1 armour and 1 bomber.",
            "2 infantry, 1 fighter, 2 aa",
            "--attacker-tech=rockets,heavy_bombers",
        ),
        (
            "3 inf, 1 arm, 1 bmb",
            "2 inf, 1 ftr, 1 aa",
            "--attacker-tech",
            "heavy",
            "--attacker-loses",
            "INF > tanks",
        ),
    ],
)
def test_ways_of_typing_a_battle_give_the_same_odds(typed):
    clean = ("3 infantry, 1 armor, 1 bomber", "2 infantry, 1 fighter, 1 aa")
    assert odds(*typed) == odds(*clean, "--attacker-tech", "heavy-bombers") != odds(*clean)


def test_an_order_of_loss_is_followed_and_then_the_usual_one():
    battle = ("2 inf, 1 arm, 1 ftr", "3 inf")
    whole = odds(*battle, "--attacker-loses", "fighter, infantry, armor")
    assert odds(*battle, "--attacker-loses", "ftr") == whole != odds(*battle)
    assert whole["attacker_takes"] == whole["attacker_wins"]


def test_under_low_luck_a_sure_thing_is_certain_and_with_dice_it_never_is():
    assert odds("4 armor", "2 infantry", "--option", "low-luck")["attacker_takes"] == 1
    assert "territory: 100%." in run("4 armor", "2 infantry", "--option", "low-luck").stdout
    words = " ".join(run("120 armor", "1 infantry").stdout.split())
    assert "territory: over 99.9%. The defender wins: under 0.1%." in words


def test_the_text_is_tidy_and_says_what_fired():
    text = run("6 inf, 2 ftr", "5 inf, 1 aa", "--bombard", 2, "--defender-tech", "jets").stdout
    assert max(map(len, text.splitlines())) <= 72
    words = " ".join(text.split())
    assert "support shots from 2 battleships - Defending: 5 infantry, and 1 AA gun Chance" in words
    assert "Attacker keeps" in words
    assert "Expected swing: " in words


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("3 infnatry", "1 inf"), "Did you mean infantry?"),
        (("", "1 inf"), "Nothing attacks"),
        (("fighters", "1 inf"), "does not say how many"),
        (("1 ss", "1 trn"), "submarine or battleship"),
        (("1 aa", "1 inf"), "cannot attack"),
        (("1 bb", "1 inf"), "never fight in the same battle"),
        (("1 sub", "1 trn", "--bombard", 1), "Support shots need land units"),
        (("1 inf", "1 inf", "--attacker-tech", "jest"), "Did you mean jets?"),
        (("1 inf", "1 inf", "--defender-loses", "tnaks"), "tnaks"),
        (("1 inf", "1 inf", "--option", "lowluck"), "Did you mean low-luck?"),
        (("1 inf", "1 inf", "--scenario", "open-table"), "cannot work out odds"),
        (("301 inf", "1 inf"), "300 units a side"),
        (("1 inf", "1 inf", "--bombard", 10**9), "300 units a side"),
        (("270 inf, 30 ftr", "300 inf, 1 aa"), "400 million steps"),
    ],
)
def test_a_refusal_names_its_cause(arguments, cause):
    result = run(*arguments, "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr


@pytest.mark.parametrize("arguments", [("1 inf",), ("1 inf", "1 inf", "--bombard", "-1")])
def test_bad_usage_exits_with_2(arguments):
    assert run(*arguments).exit_code == 2


def test_numpy_is_not_loaded_until_odds_are_wanted():
    code = "import sys, pbem.cli, pbem.games.axis_allies.plugin; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
