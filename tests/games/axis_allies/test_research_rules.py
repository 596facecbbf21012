"""The options about research: their tables, their orders as typed, rulings and reports."""

import json
import re
from collections import Counter
from functools import cache

import pytest

from pbem.audit.verify import verify
from pbem.games.axis_allies.options import OPTIONS
from pbem.games.axis_allies.options.house.national_research_tables import TABLES
from pbem.games.axis_allies.plugin import create
from pbem.games.protocol import Forces
from pbem.record.dice.source import ScriptedDice
from pbem.scenario_loader import load_scenario
from pbem.text.problems import Refused
from tests.support.axis_allies.table import Table
from tests.support.club import GERMANY, GM, UK, USSR, words_of

pytestmark = pytest.mark.slow


def table_with(*names, turn="UK", **position):
    return Table(turn, rules=[rule for rule in OPTIONS if rule.name in names], **position)


@cache
def plain_game():
    """It knows of the options that it lacks."""
    return create(load_scenario("classic"), {}, ())


def ruling(table, text):
    line, outcome = table.game.edit(table.state, text)
    table.state = outcome.state
    return line


@pytest.mark.parametrize(
    ("power", "chances"),
    [
        ("USA", [3, 3, 9, 9, 3, 9]),
        ("CUS", [3, 3, 9, 9, 3, 9]),
        ("UK", [9, 3, 9, 3, 6, 6]),
        ("USSR", [3, 3, 9, 3, 15, 3]),
        ("Japan", [3, 3, 15, 3, 9, 3]),
        ("Germany", [9, 9, 6, 3, 6, 3]),
    ],
)
def test_a_national_table_gives_its_chances_in_36(power, chances):
    found = Counter(TABLES[power][one + two] for one in range(6) for two in range(6))
    names = ("jets", "rockets", "super-subs", "long-range", "industrial", "heavy-bombers")
    assert [found[name] for name in names] == chances


def with_own_table(rows, *options):
    """For the UK. The USA goes by another name, which no national table has."""
    scenario = json.loads(re.sub(r'(?<=")USA(?=[":])', "Pacifica", json.dumps(load_scenario("classic"))))
    scenario["powers"][2]["research"] = rows
    return create(scenario, dict.fromkeys(options, "on"), ())


@pytest.mark.parametrize(
    ("power", "faces", "found"),
    [("UK", [6, 6], "rockets"), ("Germany", [1, 1], "super-subs"), ("Pacifica", [5], "industrial")],
)
def test_a_power_rolls_on_its_own_table_or_else_its_national_one_or_else_the_usual(power, faces, found):
    table = Table("UK", attacker=[6, *faces])
    table.game = with_own_table(["jets"] * 10 + ["rockets"], "national-research-tables")
    table.state = table.game.arrange({"turn": power}, table.dice)
    table.send(power, "Research: 1 die")
    assert table.summary["tech"][power] == [found]


INFANTRY_AND_ARMOR = "infantry-attack infantry-move armor-defence armor-withdrawal"
SHIPS = "battleship-defence battleship-bombardment submarine-move submarine-first-shot"
TRANSPORTS = "transport-defence transport-capacity"
AIR = "fighter-move fighter-attack bomber-defence bomber-attack carrier-attack carrier-capacity"


@pytest.mark.parametrize(
    ("faces", "others", "rows"),
    [
        ((1, 6), [], f"{INFANTRY_AND_ARMOR} aa-defence aa-second-shot"),
        ((2, 5), [], f"{SHIPS} {TRANSPORTS}"),
        ((3, 4), [], AIR),
        ((1,), ["destroyers"], f"{INFANTRY_AND_ARMOR} {TRANSPORTS}"),
        ((2,), ["destroyers"], f"{SHIPS} destroyer-defence destroyer-targeting"),
    ],
)
def test_each_row_gives_its_upgrade_and_raises_only_that_price(faces, others, rows):
    for category in faces:
        for item, name in enumerate(rows.split(), 1):
            table = table_with("unit-upgrades", *others, attacker=[6, category, item])
            table.send("UK", "Research: 1 die for upgrades")
            assert (table.summary["upgrades"], table.summary["tech"]["UK"]) == ({"UK": [name]}, [])
            book = table.game.book
            rises = {kind: book.stats(kind, (name,)).cost - usual.cost for kind, usual in book.kinds.items()}
            assert +Counter(rises) == {name.split("-")[0]: 2 if name == "battleship-defence" else 1}


def test_a_power_with_every_upgrade_rolls_for_no_more():
    book = table_with("unit-upgrades").game.book
    every = [name for name, each in book.technologies.items() if each.upgrade]
    table = table_with("unit-upgrades", attacker=[6], tech={"UK": every})
    table.send("UK", "Research: 1 die for upgrades")
    assert (len(every), table.summary["cash"]["UK"]) == (18, 25)


TWO, INDIA = "Research: 2 dice for upgrades", "Sell: complex in India"


@pytest.mark.parametrize(
    ("typed", "orders"),
    [
        ("WD: 2 rolls for unit upgrades", [TWO]),
        ("tech 2 upgrades", [TWO]),
        ("2 upgrade dice (10)", [TWO]),
        ("Upgrades: 2 dice", [TWO]),
        ("research two dice on upgrades, cost 10", [TWO]),
        ("New Research: 2 dice", [TWO]),
        ("New research:\n2 dice", [TWO]),
        (
            "Research for upgrades:\n2 dice\n1 inf Per -> India",
            [TWO, "Noncombat: 1 infantry from Persia to India"],
        ),
        ("Research:\n1 die\n2 dice for upgrades", ["Research: 1 die", TWO]),
        ("Research: 1 die, and 2 for upgrades", ["Research: 1 die", TWO]),
        ("Research: 2 dice for upgrades, 1 normal", [TWO, "Research: 1 die"]),
        ("Research: 2 dice, no upgrades", ["Research: 2 dice"]),
        ("Research: 2 dice\nUpgrades: none", ["Research: 2 dice"]),
        ("Buy:\n3 inf\n2 upgrade rolls", [TWO, "Buy: 3 infantry"]),
        ("I could do with an upgrade", []),
        ("Time to upgrade!", []),
        ("sell the factory in india", [INDIA]),
        ("I sell my India IC.", [INDIA]),
        ("Sell off 1 ic India (15)", [INDIA]),
        ("Sell: complex", [INDIA]),
        ("Sell:\n- complex in India\n- Jet Power\nbuy 1 inf", [INDIA, "Sell: jets", "Buy: 1 infantry"]),
        ("Sell: jets\n1 inf Per -> India", ["Sell: jets", "Noncombat: 1 infantry from Persia to India"]),
        ("Sell: heavy bombers and super subs", ["Sell: heavy-bombers", "Sell: super-subs"]),
        ("sell rockets, long range aircraft", ["Sell: rockets", "Sell: long-range"]),
        ("sell industrial technology", ["Sell: industrial"]),
        ("sell jet fighters", ["Sell: jets"]),
        ("Sell: jets-2; rockets 2", ["Sell: jets-2", "Sell: rockets-2"]),
        ("sell jets and buy 1 inf", ["Sell: jets", "Buy: 1 infantry"]),
        ("Sell: jets\nI hope the jets were worth it\nthanks, Bob", ["Sell: jets"]),
        ("Research: 1 die for an upgrade", ["Research: 1 die for upgrades"]),
        ("Sell: nothing", []),
        ("Sell your shares in Germany!", []),
        ("Sell me your jets!", []),
        ("Selling my car on Monday", []),
        ("Sales: up 20 percent", []),
    ],
)
def test_orders_are_read_as_players_type_them(typed, orders):
    units = {"India": "UK: 1 complex", "Persia": "UK: 1 infantry"}
    table = table_with("unit-upgrades", "selling", "advanced-technology", units=units)
    reading = table.game.read(typed, table.state, ["UK"])
    assert ([order.text for order in reading.orders], reading.problems) == (orders, ())


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("Sell: jest", "Did you mean jets?"),
        ("sell rokets", "Did you mean rockets?"),
        ("Sell:\nrokets", "Did you mean rockets?"),
        ("Sell: complex in Indai", "India"),
        ("sell India", "a complex or a technology"),
        ("Sell: infantry-move", "Upgrades cannot be sold"),
        ("Research: 2 dice for upgrades (15)", "costs 10, not 15"),
        ("Research: 2 dice for upgardes", "upgardes"),
        ("2 dice for infantry upgrades", "cannot choose"),
        ("Research: 2 dice\nfor upgrades", "how many dice"),
        ("Upgrades: 1 die, 2 dice", "which of these"),
    ],
)
def test_an_order_with_a_slip_is_queried(typed, said):
    table = table_with("unit-upgrades", "selling", units={"India": "UK: 1 complex"})
    assert said in table.refusal("UK", typed)[0].message


@pytest.mark.parametrize("chat", ["Sales", "Sell!", "Sell me your jets", "no upgrades", "an upgrade"])
def test_chat_is_not_taken_for_an_order_of_an_option_that_is_off(chat):
    game = plain_game()
    reading = game.read(chat, game.setup(ScriptedDice({}, {})).state, ["USSR"])
    assert (reading.problems, [line.text for line in reading.chat]) == ((), [chat])


def test_a_ruling_gives_and_takes_upgrades_and_levels():
    table = table_with("unit-upgrades", "advanced-technology")
    assert ruling(table, "Give armor-defense to UK") == "Give armor-defence to UK"
    assert ruling(table, "Give UK jets-2") == "Give jets-2 to UK"
    assert (table.summary["tech"]["UK"], table.summary["upgrades"]) == (
        ["jets", "jets-2"],
        {"UK": ["armor-defence"]},
    )
    assert ruling(table, "Remove jets from UK") == "Remove jets, jets-2 from UK"
    assert table.summary["tech"]["UK"] == []


@pytest.mark.parametrize(
    ("name", "option"), [("jets-2", "advanced-technology"), ("fighter-move", "unit-upgrades")]
)
def test_a_ruling_is_told_which_option_a_technology_needs(name, option):
    game = plain_game()
    with pytest.raises(Refused) as refusal:
        game.edit(game.setup(ScriptedDice({}, {})).state, f"Give {name} to UK")
    assert option in refusal.value.problems[0].message


def test_a_ruling_can_take_away_a_discovery_that_is_waiting():
    table = table_with("delayed-technology", attacker=[6, 1])
    table.send("UK", "Research: 1 die")
    ruling(table, "Remove jets from UK")
    table.send("UK", "End turn")
    assert table.summary["tech"]["UK"] == []


def test_the_odds_know_upgrades_and_levels():
    game = table_with("unit-upgrades", "advanced-technology").game

    def odds(attackers, *technologies):
        return game.odds(Forces(attackers, technologies=technologies), Forces("1 infantry"))[0][
            "attacker_wins"
        ]

    assert [odds("1 infantry"), odds("1 infantry", "infantry-attack")] == pytest.approx([0.25, 0.4], abs=1e-3)
    assert odds("1 bomber") == odds("1 bomber", "heavy-bombers") < odds("1 bomber", "heavy-bombers-2")


def test_research_is_suggested_only_where_it_is_allowed():
    def suggested(*options):
        table = table_with(*options)
        (decision,) = table.game.decisions(table.state)
        return [choice.text for choice in decision.choices if choice.text.startswith("Research")]

    assert suggested("unit-upgrades") == ["Research: <number> dice", "Research: <number> dice for upgrades"]
    assert suggested("unit-upgrades", "no-research") == []


def set_rolls(club, *rolls):
    """By rulings, so that the record verifies. One at a time, since each decides whether there is a next."""
    for done, faces in enumerate(rolls):
        roll = club.journal()[-1].body["throw"]["rolls"][done]
        if roll["faces"] != faces:
            number = roll["number"]
            club.rule("\n".join(f"Set roll {number} die {n} to {face}" for n, face in enumerate(faces, 1)))
    return words_of(club.latest(UK))


def test_by_mail_an_upgrade_is_told_and_shown_and_lapses_with_its_option(club):
    club.new(options=["unit-upgrades", "delayed-technology"])
    club.reply(USSR, "Research: 1 die for upgrades")
    report = set_rolls(club, [6], [1], [6])
    assert "USSR develops AA Second Shot." in report
    assert "USSR pays 2 IPCs for the refit" in report
    assert "Of no use to USSR until this turn ends: AA Second Shot" in report
    report = words_of(club.reply(USSR, "End turn")[UK])
    assert "USSR now has AA guns at cost 6." in report
    club.rule("Set option unit-upgrades to off")
    assert "upgrades" not in club.show()
    assert not verify(club.export()).wrong


def test_by_mail_a_technology_is_found_on_a_national_table_and_sold(club):
    club.new(options=["national-research-tables", "advanced-technology"])
    club.rule("Set option selling to on\nAdd 1 USSR complex to Yakut")
    club.reply(USSR, "Sell: complex in Yakut")
    club.reply(USSR, "Research: 3 dice")
    club.rule("Roll back to step 1, keep dice")
    assert "Allow changed orders" in words_of(club.reply(USSR, "Research: 3 dice")[GM])
    assert "USSR sells its complex in Yakut. - USSR gets 15 IPCs for the sale" in words_of(
        club.reply(USSR, "Sell: complex in Yakut")[UK]
    )
    club.reply(USSR, "Research: 3 dice")
    report = set_rolls(club, [6, 6, 6], [1, 2], [6, 6], [2, 1])
    assert "USSR develops Advanced Jets. - USSR has Jet Power already, and loses a breakthrough." in report
    rules = words_of(club.reply(USSR, "Rules")[USSR])
    assert "USSR rolls two dice: jets on 3, 12; rockets on 4;" in rules
    club.reply(USSR, "End turn")
    club.rule("Set option selling to off")
    club.reply(GERMANY, "End turn")
    assert club.show()["turn"] == "UK"
    assert not verify(club.export()).wrong
