"""Threats, History, a power's odds, and what reports and replays explain, all by mail."""

import re
from pathlib import Path

import pytest

from pbem import work
from pbem.games.axis_allies.views import battle_rules
from pbem.judge.commands import budget
from tests.judge.commands.cutting import HOST, cut_mail
from tests.support.club import GERMANY, GM, JAPAN, UK, USSR, text_of, words_of
from tests.support.recorded_games import fix_seed

pytestmark = pytest.mark.slow

ALL_IN_REACH = "11 infantry, 7 armor, 5 fighters, 1 bomber"


@pytest.fixture
def game(club, monkeypatch):
    fix_seed(monkeypatch)
    club.new(options=["never-ask"])
    return club


def ask(club, address, question):
    steps = len(club.journal())
    ((to, answer),) = club.reply(address, question).items()
    assert (to, len(club.journal())) == (address, steps)
    return words_of(answer)


def chance(text, goal="take Karelia"):
    return re.search(rf"Chance to {goal}: ([\w .]+%)", text)[1]


def test_threats_covers_every_territory_with_the_worst_first(game):
    answer = ask(game, USSR, "Threats")
    assert "Germany and Japan can attack before the next turn of USSR." in answer
    assert f"Germany can bring {ALL_IN_REACH}: over 99.9% to take it. Or it can strike with a raid." in answer
    assert "Japan can bring 3 infantry, 3 fighters, 1 bomber: 90.5% to take it." in answer
    assert answer.index("Karelia (") < answer.index("Yakut (") < answer.index("Russia (")
    assert "Nothing can attack Kazakh or Novosibirsk before then." in answer
    assert all(space in answer for space, owner in game.show()["owners"].items() if owner == "USSR")


def test_the_threat_to_one_space_can_be_played_as_it_is_shown(game):
    game.reply(USSR, "End turn")
    answer = text_of(game.reply(USSR, "What can hit Karelia?")[USSR])
    assert "Yakut" not in answer
    orders = re.search(r"\n\n((?:    .*\n)+)", answer)[1]
    report = game.reply(GERMANY, f"Combat:\n{orders}")[GERMANY]
    assert f"Attacking: Germany {ALL_IN_REACH}" in words_of(report)


@pytest.mark.parametrize(
    ("line", "place"),
    [
        ("What are my threats?", ""),
        ("Who can attack me next turn?", ""),
        ("Threats to Karelia", "Karelia"),
        ("threats: Kar, Cauc", "Kar, Cauc"),
        ("What could reach the North Sea?", "the North Sea"),
        ("Is Moscow safe?", "Moscow"),
        ("How safe is Karelia?", "Karelia"),
        ("is Karelia in danger next turn", "Karelia"),
        ("Can Germany take Karelia?", "Karelia"),
        ("What can attack Karelia before my next turn?", "Karelia"),
        ("Any threats?", ""),
        ("threats please", ""),
        ("Are my ships safe?", ""),
        ("Karelia threats", "Karelia"),
        ("North Sea threats?", "North Sea"),
        ("What can Germany hit?", ""),
        ("Enough of your threats", None),
        ("Empty threats", None),
        ("Is it safe?", None),
        ("Can somebody take over for a week?", None),
        ("Can I take Ukraine?", None),
        ("Threats are all you have", None),
        ("What can I hit?", None),
    ],
)
def test_ways_of_asking_for_threats(line, place):
    asked = [question.parts for question in cut_mail(line, HOST).questions]
    assert asked == ([] if place is None else [{"places": place}])


def test_threats_uses_the_senders_secret_orders_and_nobody_elses(game):
    questions = "Threats to Anglo-Egypt Sudan, India\nOdds Japan attacks India"
    before = {address: ask(game, address, questions).partition("ODDS")[2] for address in (UK, JAPAN, GM)}
    game.reply(UK, "Defend India: lose fighter, infantry")
    after = {address: ask(game, address, questions).partition("ODDS")[2] for address in before}
    same = {
        address: before[address].split("Game g1")[0] == after[address].split("Game g1")[0]
        for address in before
    }
    assert same == {UK: False, JAPAN: True, GM: True}
    assert after[UK].count("The defender loses fighter, then infantry") == 2


def test_an_attack_that_is_declared_is_shown_and_its_power_makes_no_other(club):
    club.new()
    club.reply(USSR, "End turn")
    club.reply(GERMANY, "Combat: 1 fighter from Finland-Norway to Karelia SZ")
    answer = ask(club, USSR, "Threats")
    assert "Germany is attacking it with 1 fighter" in answer
    assert "Germany can bring" not in answer
    assert "Attacking: Germany 1 fighter -" in ask(club, USSR, "Odds Germany attacks Karelia SZ")


def test_an_enemy_that_could_undo_its_moves_is_still_a_threat(game):
    game.reply(USSR, "End turn")
    game.reply(GERMANY, "Noncombat: 3 infantry from Eastern Europe to Germany")
    assert f"Germany can bring {ALL_IN_REACH}" in ask(game, USSR, "What can hit Karelia?")


def test_a_question_that_has_no_answer_is_told_why(game):
    assert '"Narnia" is not a space.' in ask(game, USSR, "Threats to Narnia")
    assert "You play no power. Name a space" in ask(game, GM, "Threats")
    assert "Nothing that Japan has can reach Karelia." in ask(game, USSR, "Odds Japan attacks Karelia")
    assert "Nobody defends Ukraine against Japan." in ask(game, USSR, "Odds Japan attacks Ukraine")
    assert "Germany can bring 1 bomber: a threat to whatever is put there." in ask(
        game, USSR, "Threats Red Sea"
    )


def test_past_its_limit_threats_names_what_it_left_out_and_the_orders_are_still_played(game, monkeypatch):
    monkeypatch.setitem(vars(work.ORDERS), "most", 60_000)
    game.worker.deliver(game.draft(USSR, "Threats\nEnd turn"))
    (answer,) = (words_of(each) for each in game.collect_all() if each.letter.template == "answer")
    assert re.search(r"past the limit of 60,000 points of work: [\w, ]*Yakut", answer)
    assert "Caucasus (" in answer
    assert game.show()["turn"] == "Germany"


def test_threats_and_history_are_refused_once_an_address_has_had_its_share(game, monkeypatch):
    monkeypatch.setattr(budget, "SECONDS", 0)
    assert "NOT ANSWERED ============ - History - Threats" in ask(game, USSR, "Threats\nHistory")


@pytest.mark.parametrize(
    "question",
    [
        "Odds Germany attacks Karelia",
        "What are the odds of a German attack on Karelia?",
        "Odds of Germany taking Kar with everything",
        "Odds Germany vs Karelia",
    ],
)
def test_a_powers_odds_use_all_that_can_reach(game, question):
    assert f"Attacking: Germany {ALL_IN_REACH} - Defending: USSR 3 infantry" in ask(game, USSR, question)


def test_a_powers_odds_can_suppose_other_units_on_either_side(game):
    supposed = ask(game, USSR, "Odds Germany attacks 19 inf, 3 arm, 2 ftr, 1 aa in Karelia")
    spelt_out = ask(game, USSR, f"Odds {ALL_IN_REACH} vs 19 inf, 3 arm, 2 ftr, 1 aa")
    assert chance(supposed) == chance(spelt_out, "take the territory")
    assert "Attacking: Germany 4 infantry -" in ask(game, USSR, "Odds Germany attacks Karelia with 4 inf")
    assert "Attacking: USSR 3 infantry, 1 armor, 1 fighter -" in ask(game, USSR, "Odds Karelia vs Ukraine")


def test_an_attack_that_was_called_off_shows_its_chance_of_winning(game):
    expected = chance(ask(game, USSR, "Odds 5 inf vs Ukraine"), "take Ukraine")
    orders = "Combat: 5 infantry from Caucasus to Ukraine\nBattle Ukraine: retreat after round 1"
    report = words_of(game.reply(USSR, orders)[GERMANY])
    assert f"Fought to the end, the attack's chance to take it was {expected}. Before the dice" in report


def with_dice(club, *faces):
    """Returns the report of a ruling that gives the first die of each roll so far that face."""
    lines = (f"Set roll {number} die 1 to {face}" for number, face in enumerate(faces, 1))
    return words_of(club.rule("\n".join(lines))[UK])


@pytest.mark.parametrize(
    ("faces", "told"),
    [
        # The bomber gets through five times in six, and half of its rolls are 4 or more.
        ((6, 4), "of losing no bomber was 83.3%, and of 4 IPCs of damage or more 41.7%."),
        ((1,), "the chance of losing 1 or more to the gun was 16.7%."),
    ],
)
def test_a_raid_shows_how_likely_its_losses_and_damage_were(game, faces, told):
    game.reply(USSR, "End turn")
    game.reply(GERMANY, "Combat: raid Karelia with 1 bomber from Germany")
    assert told in with_dice(game, *faces)


def test_a_replay_names_the_rule_by_which_a_subs_victim_does_not_fire(game):
    game.reply(USSR, "Combat: 1 submarine from Karelia SZ to Baltic Sea")
    with_dice(game, 1)
    replay = ask(game, GERMANY, "Replay Baltic Sea")
    assert "SE-10.5: Attacking submarines fire first, and a ship that they sink does not fire back." in replay
    assert "SE-9.1" not in replay


def test_a_replay_names_the_options_and_technologies_that_bore_on_it(club, monkeypatch):
    fix_seed(monkeypatch)
    club.new(options=["never-ask", "low-luck", "axis-advantage"])
    club.reply(USSR, "Combat: 5 infantry from Caucasus to Ukraine")
    replay = ask(club, GERMANY, "Replay Ukraine")
    for rule in ("SE-10.3: ", "low-luck: Combat values are added", "jets, for Germany: Jet Power"):
        assert rule in replay
    assert "SE-10.5" not in replay


def test_history_has_a_line_for_each_turn_and_leaves_out_what_a_ruling_undid(game):
    assert "Nothing has been played yet." in ask(game, UK, "History")
    game.reply(USSR, "Buy: 8 infantry\nPlace: 8 infantry in Russia\nEnd turn")
    game.reply(GERMANY, "Combat: 1 infantry from Western Europe to Spain\nEnd turn")
    game.reply(UK, "Defend India: lose fighter, infantry")
    history = ask(game, JAPAN, "History")
    assert "- USSR places 8 infantry. - Germany takes Spain. Incomes now: USSR 24, Germany 32," in history
    assert "India" not in history
    game.rule("Roll back to step 1, new dice", reason="a slip")
    history = ask(game, JAPAN, "History")
    assert "Spain" not in history
    assert "Step 4: Roll back to step 1, new dice. Reason: a slip" in history


def test_history_tells_of_battles_and_their_losses(game):
    game.reply(USSR, "Combat: 1 infantry from Caucasus to Ukraine")
    assert re.search(
        r"USSR, so far, fails in Ukraine. Units lost: (Germany 1, )?USSR 1.", ask(game, UK, "History")
    )


def test_a_game_on_the_players_own_tables_has_a_history_and_no_threats(club):
    club.new(players={"Red": USSR, "Blue": UK}, scenario="open-table")
    club.reply(USSR, "Roll 2d6 for the weather")
    answer = ask(club, UK, "History\nThreats")
    assert re.search(r"Step 1, Red: .*weather.* Roll 1\.", answer)
    assert "This game's board is on your own tables." in answer


def test_a_replay_does_not_cite_a_first_shot_that_a_technology_took_away(club, monkeypatch):
    fix_seed(monkeypatch)
    club.new(options=["never-ask", "advanced-technology"])
    club.rule("Give Anti-Submarine Warfare to Germany")
    club.reply(USSR, "Combat: 1 submarine from Karelia SZ to Baltic Sea")
    with_dice(club, 1)
    replay = ask(club, GERMANY, "Replay Baltic Sea")
    assert "SE-10.2: A defender that is hit still fires back" in replay
    assert "for Germany: Anti-Submarine Warfare" in replay
    assert "SE-10.5" not in replay


def test_a_player_can_ask_about_their_capital(game):
    assert "THREATS TO RUSSIA" in ask(game, USSR, "Is my capital safe?")


def test_a_question_that_is_said_to_everyone_is_only_said(game):
    report = game.reply(GERMANY, "Say: Is Moscow safe?")[USSR]
    assert "Is Moscow safe?" in words_of(report)


def test_an_enemy_that_moves_after_the_next_turn_is_pointed_out(game):
    game.reply(USSR, "End turn")
    game.reply(GERMANY, "End turn")
    answer = ask(game, USSR, "Is Karelia safe?")
    assert "Nothing can attack Karelia before then." in answer
    assert "For an attack after that turn, ask: Odds Germany attacks Karelia" in answer


def test_a_submarine_that_would_slip_away_is_not_said_to_be_destroyed(game):
    game.rule("Add 1 USSR submarine to Red Sea")
    answer = ask(game, USSR, "What can hit Red Sea?")
    assert "Germany can bring 1 bomber: 100% to destroy or drive off the defenders." in answer


def test_an_empty_coast_behind_a_fleet_needs_a_sea_battle_first(game):
    assert "no fight. The landing needs a win in Western Mediterranean first." in ask(
        game, UK, "What can hit Gibraltar?"
    )


def test_every_rule_that_a_replay_can_cite_is_in_the_manual():
    manual = (Path(__file__).parents[3] / "docs/games/axis-and-allies/rules.md").read_text()
    cited = set(re.findall(r"SE-\d+\.\d+", Path(battle_rules.__file__).read_text()))
    assert [name for name in cited if f"**{name}**" not in manual] == []


def test_a_replay_names_the_rules_for_a_submarine_under_air_attack(game):
    game.rule("Add 1 Germany submarine to Black Sea")
    game.reply(USSR, "Combat: 1 fighter from Karelia to Black Sea")
    replay = ask(game, GERMANY, "Replay Black Sea")
    assert all(f"{rule}: " in replay for rule in ("SE-10.7", "SE-11.7", "SE-11.9"))


def test_a_replay_names_the_rule_by_which_a_capitals_cash_is_taken(game):
    game.rule(
        "Add 40 USSR armor to Karelia\nRemove 3 Germany infantry, 1 armor, 1 fighter from Eastern Europe"
    )
    game.reply(USSR, "Combat: 40 armor from Karelia to Germany via Eastern Europe")
    assert "SE-14.6: A power whose capital falls" in ask(game, UK, "Replay Germany")


def test_a_replay_of_a_whole_step_names_the_rules_for_a_crash_and_for_units_left_unplaced(game):
    game.rule("Add 1 USSR bomber to Soviet Far East\nAdd 1 Germany complex to Ukraine")
    orders = "Buy: 1 infantry\nCombat: raid Ukraine with 1 bomber from Soviet Far East\nEnd turn anyway"
    game.reply(USSR, orders)
    replay = ask(game, UK, "Replay")
    assert all(f"{rule}: " in replay for rule in ("SE-15.3", "SE-16.8"))
    assert "SE-10.10" not in replay


def test_history_reads_only_so_much_and_says_where_it_begins(game, monkeypatch):
    game.reply(USSR, "Buy: 8 infantry in Russia\nEnd turn")
    game.reply(GERMANY, "Combat: 1 infantry from Western Europe to Spain\nEnd turn")
    monkeypatch.setattr("pbem.reports.history.MOST_CHARACTERS", 1)
    history = ask(game, JAPAN, "History")
    assert "This begins at step 2." in history
    assert "Germany takes Spain" in history
    assert "USSR places" not in history
