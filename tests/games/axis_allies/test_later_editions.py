"""Games of the later editions are founded, seated and set up as a GM would do it."""

import json
import re

import pytest

from pbem.audit.verify import verify
from pbem.games import registry
from pbem.games.axis_allies.editions import EDITIONS, RULES
from pbem.games.protocol import BadSetup
from pbem.scenario_loader import load_scenario
from tests.support.club import GM, words_of

pytestmark = pytest.mark.slow

ALLIES, AXIS, OTHER = "allies@example.org", "axis@example.org", "other@example.org"
SIX = dict.fromkeys(("Germany", "Japan", "Italy"), AXIS) | dict.fromkeys(("USSR", "UK", "USA"), ALLIES)
FIVE = {power: address for power, address in SIX.items() if power != "Italy"}


def holders(club):
    return words_of(club.reply(GM, "Players")[GM])


def options_of(scenario, *options):
    game = registry.create(load_scenario(scenario), registry.read_options(options), [])
    return {game.book.as_chosen(rule) for rule in game.book.options}


def test_china_goes_to_the_player_of_the_usa(club):
    welcome = words_of(club.new(players=SIX | {"USA": OTHER}, scenario="anniversary-1941")[OTHER])
    assert "USA and China" in welcome


def test_china_can_have_a_player_of_its_own(club):
    letters = club.new(players=SIX | {"China": OTHER}, scenario="anniversary-1941")
    assert "USSR, UK and USA" in words_of(letters[ALLIES])
    assert "You play China" in words_of(letters[OTHER])


@pytest.mark.parametrize(("china", "bots"), [({}, "USA and China"), ({"China": OTHER}, "USA")])
def test_china_changes_hands_with_the_usa_if_they_had_one_player(club, china, bots):
    club.new(players=SIX | china, scenario="anniversary-1941")
    club.confirm(GM, "Replace USA with the bot")
    players = holders(club)
    assert f"A bot: {bots} Nothing" in players, players


@pytest.mark.parametrize(
    ("scenario", "usual"),
    [
        ("revised", {"no-research", "victory-cities=9", "raid-cap-per-turn", "free-aa-losses", "low-luck"}),
        ("anniversary-1941", {"national-objectives", "victory-cities=13"}),
    ],
)
def test_tournament_gives_the_usual_set(scenario, usual):
    assert options_of(scenario, "tournament") == {"tournament", "bids", "bid-limits", *usual}


@pytest.mark.parametrize(
    ("scenario", "option", "cause"),
    [
        ("1942-second-edition", "tournament", "is for anniversary or revised"),
        ("anniversary-1941", "lhtr", "is for revised"),
        ("classic", "researchers", "is for anniversary"),
        ("revised", "destroyers", "is for classic"),
        ("revised", "bids=both", "either on, off, axis or allies"),
        ("revised", "victory-cities=6", "from 7 to 12"),
        ("revised", "victory-cities=13", "from 7 to 12"),
        ("anniversary-1941", "victory-cities", "from 13 to 18"),
    ],
)
def test_an_option_that_does_not_fit_is_refused_with_the_cause(club, scenario, option, cause):
    with pytest.raises(BadSetup, match=cause):
        club.new(players=SIX if "anniversary" in scenario else FIVE, scenario=scenario, options=[option])


def test_a_bid_in_anniversary_can_change_the_sides_china_included(club):
    club.new(players=SIX, scenario="anniversary-1941", options=["tournament"])
    club.reply(ALLIES, "Bid 9")
    prompt = words_of(club.reply(AXIS, "Bid 6")[AXIS])
    assert "The Allies have 6 IPCs to spend" in prompt
    club.reply(AXIS, "Place bid: 1 infantry in Yunnan, 1 infantry in Egypt")
    club.reply(ALLIES, "End turn")
    assert club.show()["units"]["Yunnan"]["China"]["infantry"] == 2
    assert club.show()["turn"] == "USSR"
    assert verify(club.export()).passed


def test_rules_and_reports_name_the_cities_and_say_how_to_research(club):
    club.new(players=FIVE, scenario="revised")
    rules = words_of(club.reply(ALLIES, "Rules")[ALLIES])
    assert "holding 9 of the 12 victory cities" in rules
    assert "Leningrad (Karelia)" in rules
    assert "jets 1; rockets 2" in rules
    report = words_of(club.reply(ALLIES, "Research: 1 die for rockets\nEnd turn")[AXIS])
    assert "research for Rockets, needing a 2" in report
    assert "holding 6 of the 9 cities needed: Berlin" in report
    assert verify(club.export()).passed


def test_a_replay_gives_this_editions_rules_and_not_those_that_they_replace(club):
    club.new(players=SIX, scenario="anniversary-1941", options=["never-ask"])
    club.reply(
        AXIS, "Combat:\n2 subs z7 > z2\nftr Norway > z2\nbmb Ger > z2\n3 inf, 1 art Poland > Baltic States"
    )
    at_sea, on_land = (
        set(re.findall(r"(?:SE|ED)-\d+\.\d+", words_of(club.reply(ALLIES, f"Replay {space}")[ALLIES])))
        for space in ("SZ 2", "Baltic States")
    )
    assert {"ED-4.4", "ED-10.4", "ED-10.5", "ED-11.1"} <= at_sea
    assert at_sea.isdisjoint({"SE-10.5", "SE-10.8", "ED-4.3", "ED-11.2"})
    assert "ED-4.3" in on_land
    assert "ED-4.4" not in on_land


def test_every_rule_of_an_edition_is_on_some_editions_list():
    assert set(RULES.values()) == {rule for rules in EDITIONS.values() for rule in rules}


def test_a_letter_has_the_plural_that_the_record_cannot(club):
    """A GM's own scenario could have a cruiser in a released record, which must still verify."""
    club.new(players=SIX, scenario="anniversary-1941")
    letter = words_of(club.reply(AXIS, "Buy 2 ca")[AXIS])
    assert "Buy: 2 cruisers" in letter
    assert '"Buy: 2 cruiser"' in json.dumps([entry.body for entry in club.journal()])


def test_a_unit_that_the_edition_lacks_is_not_taken_for_another(club):
    club.new(players=FIVE, scenario="revised")
    answer = club.reply(ALLIES, "Buy 1 cruiser")[ALLIES]
    assert answer.letter.template == "refusal"
    assert "destroyer, carrier and battleship" in words_of(answer)
