"""Players and GMs of the later editions repair, place, read their reports and write their own objectives."""

import pytest

from pbem.audit.verify import verify
from pbem.games import registry
from pbem.games.axis_allies import plugin
from pbem.games.protocol import BadSetup
from pbem.record.dice.source import ScriptedDice
from pbem.scenario_loader import load_scenario
from pbem.text.problems import Refused
from tests.support.axis_allies.table import Table
from tests.support.club import words_of

ANNIVERSARY, UK = "anniversary-1941", "United Kingdom"
ALLIES, AXIS = "allies@example.org", "axis@example.org"
SIX = dict.fromkeys(("Germany", "Japan", "Italy"), AXIS) | dict.fromkeys(("USSR", "UK", "USA"), ALLIES)


def table_of(scenario, turn, **position):
    table = Table("USSR")
    table.game = registry.create(load_scenario(scenario), {}, [])
    table.state = table.game.arrange({"turn": turn, **position}, ScriptedDice({}, {}))
    return table


def read(text):
    table = table_of(ANNIVERSARY, "UK", damage={UK: 4})
    return table.game.read(text, table.state, ["UK"])


@pytest.mark.parametrize(
    "text",
    [
        "repair 3 in UK",
        "Repair UK: 3",
        "Repairs:\n  3 in London",
        "Repair:\nUK 3",
        "fix 3 damage on the UK factory",
        "3 repairs in UK (3)",
        "Spend 3 IPCs to repair UK",
        "I'll repair 3 points of damage in the UK",
        "Buy: 5 inf\nRepair: 3 in UK",
        "Buy: 4 inf, repair 3 in UK, 1 tank",
        "Buy:\n  3 repairs UK\n  5 inf",
    ],
)
def test_a_repair_in_plain_words_is_played(text):
    reading = read(text)
    assert reading.is_certain
    assert [order.text for order in reading.orders if "Buy" not in order.text] == [f"Repair: 3 in {UK}"]


@pytest.mark.parametrize(
    ("text", "offer"), [("Repair UK", f"Repair: all in {UK}"), ("repair 4 on my IC", f"Repair: 4 in {UK}")]
)
def test_a_repair_that_leaves_something_out_is_offered(text, offer):
    reading = read(text)
    assert reading.guesses
    assert [order.text for order in reading.orders] == [offer]


def test_the_lines_under_a_repair_are_more_repairs_or_other_orders():
    table = table_of("1942-second-edition", "UK", damage={UK: 4, "India": 1})
    reading = table.game.read("Repair: 1 in India\nUK 2\n1 inf India to Burma", table.state, ["UK"])
    assert reading.is_certain
    assert [order.text for order in reading.orders] == [
        "Repair: 1 in India",
        f"Repair: 2 in {UK}",
        "Noncombat: 1 infantry from India to Burma",
    ]


@pytest.mark.parametrize(("scenario", "rule"), [("classic", "SE-13.2"), ("revised", "ED-13.1")])
@pytest.mark.parametrize("text", ["Repair: 2 in UK", "Buy: 3 inf, repair 2 in UK", "Repairs:\n  UK 2"])
def test_a_repair_is_refused_where_raids_take_cash(scenario, rule, text):
    table = table_of(scenario, "UK")
    assert table.game.read(text, table.state, ["UK"]).problems[0].rule == rule


@pytest.mark.parametrize(
    ("scenario", "text", "offer"),
    [
        ("revised", "Research 10 IPCs on jets", "Research: 2 dice for jets"),
        ("revised", "spend 10 on jets research", "Research: 2 dice for jets"),
        ("revised", "Research: 10 for heavy bombers", "Research: 2 dice for heavy-bombers"),
        ("classic", "Research: 10 IPCs", "Research: 2 dice"),
        ("classic", "Research: 1 die for jets", "Research: 1 die"),
    ],
)
def test_research_in_other_words_is_offered(scenario, text, offer):
    table = table_of(scenario, "UK")
    reading = table.game.read(text, table.state, ["UK"])
    assert reading.guesses
    assert [order.text for order in reading.orders] == [offer]


def test_each_technology_of_revised_can_be_asked_for_by_any_name():
    table = table_of("revised", "UK")
    for name, technology in table.game.book.technologies.items():
        for spelling in (name, technology.title, *technology.aliases):
            reading = table.game.read(f"Research: 1 die for {spelling}", table.state, ["UK"])
            assert reading.is_certain
            assert [order.text for order in reading.orders] == [f"Research: 1 die for {name}"]


def test_china_is_told_to_place_at_the_front():
    table = table_of(ANNIVERSARY, "China", board="empty")
    (decision,) = table.game.decisions(table.state)
    assert "3 infantry in Fukien" in decision.choices[-1].text


def test_talk_of_repairs_is_no_order():
    assert [order.text for order in read("Repairs are expensive!\nNo repairs\nBuy: 3 inf").orders] == [
        "Buy: 3 infantry"
    ]


@pytest.mark.parametrize(
    ("scenario", "turn", "position", "placed"),
    [
        (ANNIVERSARY, "UK", {"damage": {UK: 11}}, 8),
        (ANNIVERSARY, "UK", {"damage": {UK: 11}, "cash": {"UK": 12}}, 2),
        (ANNIVERSARY, "UK", {"damage": {UK: 5}, "waiting": {"UK": "2 armor"}}, 8),
        (ANNIVERSARY, "China", {}, 3),
        ("1942-second-edition", "UK", {"damage": {UK: 16}, "cash": {"UK": 9}}, 3),
        ("revised", "Germany", {}, 10),
    ],
)
def test_the_prompts_orders_can_be_sent_together(scenario, turn, position, placed):
    table = table_of(scenario, turn, **position)
    before = len(table.state.of(turn))
    (decision,) = table.game.decisions(table.state)
    table.send(turn, "\n".join(choice.text for choice in decision.choices if "<" not in choice.text))
    assert len(table.state.of(turn)) - before == placed
    assert table.summary["turn"] != turn


@pytest.mark.parametrize(
    ("ruling", "key", "result"),
    [
        ("Set damage in UK to 16", "damage", {UK: 16}),
        ("remove 4 damage from the complex in London", "damage", {}),
        ("Add 2 damage to Italy", "damage", {"Italy": 2, UK: 4}),
        ("Set China waiting units to 2 inf", "waiting", {"China": {"infantry": 2}, "UK": {"armor": 1}}),
        ("Set UK waiting units to nothing", "waiting", {}),
    ],
)
def test_the_gm_rules_on_damage_and_waiting_units(ruling, key, result):
    table = table_of(ANNIVERSARY, "UK", damage={UK: 4}, waiting={"UK": "1 armor"})
    line, outcome = table.game.edit(table.state, ruling)
    assert table.game.summary(outcome.state)[key] == result
    assert table.game.edit(table.state, line)[1].state == outcome.state


@pytest.mark.parametrize(
    ("scenario", "ruling", "cause"),
    [
        (ANNIVERSARY, "Set damage in UK to 17", "16 damage at most"),
        (ANNIVERSARY, "Set damage in Egypt to 1", "no complex"),
        (ANNIVERSARY, "Remove 1 damage from UK", "only 0 damage"),
        ("revised", "Set damage in UK to 1", "no damage in this game"),
        ("revised", "Set UK waiting units to 1 armor", "No units wait"),
    ],
)
def test_an_impossible_ruling_is_refused(scenario, ruling, cause):
    table = table_of(scenario, "UK")
    with pytest.raises(Refused) as refusal:
        table.game.edit(table.state, ruling)
    assert cause in refusal.value.problems[0].reason


@pytest.mark.parametrize("scenario", ["classic", "revised"])
def test_a_game_without_damage_has_no_key_for_it(scenario):
    table = table_of(scenario, "UK")
    assert {"damage", "waiting"}.isdisjoint({*table.summary, *table.game.view(table.state)})


@pytest.mark.parametrize(
    ("change", "key"),
    [
        ({"of": ["Lybia"]}, "of"),
        ({"hold": 2}, "hold"),
        ({"power": "Spain"}, "power"),
        ({"pays": "five"}, "pays"),
    ],
)
def test_a_faulty_objective_is_found_and_starts_no_game(change, key):
    base = load_scenario(ANNIVERSARY)
    objective = {"name": "Africa", "power": "Italy", "pays": 5, "of": ["Libya"]} | change
    scenario = base | {"rules": {"national-objectives": {"objectives": [objective]}}}
    (fault,) = plugin.check(scenario, base)
    assert fault.key[:5] == ("rules", "national-objectives", "objectives", 0, key)
    with pytest.raises(BadSetup):
        registry.create(scenario, {"national-objectives": "on"}, []).setup(ScriptedDice({}, {}))


def test_a_round_of_anniversary_by_mail(club):
    club.new(players=SIX, scenario=ANNIVERSARY, options=["national-objectives", "never-ask"])
    club.rule(f"Remove 1 UK aa from {UK}\nSet damage in {UK} to 15")
    raid = (
        f"Buy: 10 inf\nCombat: raid {UK} with 1 bomber from Germany\nPlace: 9 inf in Germany\nEnd turn anyway"
    )
    report = words_of(club.reply(AXIS, raid)[ALLIES])
    assert f"Germany raids {UK}: 1 damage, and the complex now has 16." in report
    assert f"UK: 0 in {UK} (it has 16 damage)" in report
    assert "Germany has 1 infantry waiting to be placed." in report
    assert "ends its turn with 37 IPCs, 5 of them for objectives." in report
    assert "for Europe is met, and pays 5 IPCs. - The objective for the eastern front is not met." in report
    assert "research" not in report.lower()

    club.reply(ALLIES, "End turn")
    assert f"Repair: 16 in {UK} Buy: 8 infantry in {UK}" in words_of(club.reply(AXIS, "End turn")[ALLIES])
    club.reply(ALLIES, "Repair: 10 in UK\nBuy: 2 inf in UK\nEnd turn")
    assert "it has 3 infantry to place" in words_of(club.reply(AXIS, "End turn")[ALLIES])
    assert "5 IPCs if its side holds Karelia or Caucasus." in words_of(club.reply(ALLIES, "Rules")[ALLIES])
    assert 'under "As China:"' in words_of(
        club.reply(ALLIES, "Noncombat: 1 inf from Hupeh to Sikang")[ALLIES]
    )

    report = words_of(club.reply(ALLIES, "End turn\nAs China:\nPlace: 3 inf in Sikang\nEnd turn")[AXIS])
    assert "China ends its turn." in report
    assert "Germany has 37 IPCs, and 1 infantry to place." in report
    assert (club.show()["round"], club.show()["damage"]) == (2, {UK: 6})
    assert verify(club.export()).passed
