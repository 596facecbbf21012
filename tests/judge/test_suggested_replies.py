"""What a letter suggests can be sent as it stands, and loses no unit that could have been saved."""

from copy import copy, deepcopy

import pytest

from pbem.judge.stored_game import StoredGame, find_game
from pbem.reports.filters import hang
from tests.support.axis_allies.bot_games import SeededDice, Table, pieces
from tests.support.club import FIVE, JUDGE, POWERS, UK, USSR, text_of, words_of

pytestmark = pytest.mark.slow

AVOIDABLE = ("forfeited", "no landing")


def suggested(letter):
    """The lines under "What you can reply" that have nothing to fill in."""
    block = text_of(letter).partition("WHAT YOU CAN REPLY")[2].split("\n\n")[2]
    return "\n".join(line for line in block.splitlines() if "<" not in line and not line.startswith(" " * 10))


def losses(table, seat, text):
    """Sends a reply on a copy of the table, and returns how many units its end of turn lost."""
    trial = copy(table)
    trial.dice, trial.ledger, trial.events, trial.mails = SeededDice(1), copy(table.ledger), [], []
    for name in ("cash", "units", "unplaced"):
        setattr(trial.ledger, name, deepcopy(getattr(table.ledger, name)))
    text = "\n".join(
        hang(line, "    ") for line in trial.game.worded(text).splitlines()
    )  # as a letter has it
    assert not trial.game.read(text, trial.state, [seat]).guesses
    trial.send(seat, text)
    lost = [event for event in trial.events if event.data.get("cause", event.kind) in AVOIDABLE]
    return sum(pieces(event.data["units"]).total() for event in lost)


@pytest.mark.parametrize(
    ("seed", "scenario", "options"),
    [
        (1, "classic", ()),
        (2, "classic", ("buy-at-end", "restricted-new-industry")),
        (3, "darkest-hour", ()),
        (4, "1962", ()),
    ],
)
def test_every_reply_suggested_in_a_bot_game_is_accepted_and_loses_no_more_than_the_bot(
    seed, scenario, options
):
    table, finishes = Table(seed, options, scenario=scenario), 0
    while table.state.round <= 4 and not table.state.winner:
        decision = next(each for each in table.game.decisions(table.state) if each.awaited)
        seat = decision.seats[0]
        ready = [choice for choice in decision.choices if "<" not in choice.text]
        replies = [c.text for c in ready if not c.meaning.startswith("for ") or seat in c.meaning]
        if decision.pace == "turn":
            replies.append("\n".join(replies))
        lost = max(losses(table, seat, reply) for reply in replies)
        finishes += "Place:" in replies[-1] or "Noncombat:" in replies[-1]
        if lost:
            assert lost <= losses(table, seat, table.bot(table.state, seat)), replies
        table.step()
    assert finishes >= 5


def test_five_players_who_finish_each_turn_with_the_suggested_reply_lose_nothing_by_it(club):
    club.new()
    table = Table()
    for power in POWERS:
        with club.store.reading() as session:
            state = StoredGame(session, find_game(session, "g1")).state
        club.reply(FIVE[power], table.bot(state, power))
        while (now := club.show())["turn"] == power:
            seat = FIVE[now["waiting_for"][0]]
            reply = suggested(club.reply(seat, "Status")[seat])
            answer = reply if "End turn" in reply else reply.splitlines()[0]
            assert club.reply(seat, answer)[seat].letter.template in ("report", "receipt"), answer
    events = [event for entry in club.journal() for event in entry.body["events"]]
    assert sum(event["kind"] == "placed" for event in events) >= 5
    assert [event for event in events if event["kind"] == "forfeited"] == []


def reach_uk(club, ruling="Set UK cash to 80"):
    club.new()
    club.rule(ruling)
    for power in ("USSR", "Germany"):
        club.reply(FIVE[power], "End turn")


def count(club, power, kind):
    return sum(stack.get(power, {}).get(kind, 0) for stack in club.show()["units"].values())


def test_the_suggested_reply_places_ships_and_complexes_too(club):
    reach_uk(club)
    kinds = ("transport", "carrier", "complex", "infantry")
    before = [count(club, "UK", kind) for kind in kinds]
    reply = suggested(club.reply(UK, "Buy: 1 transport, 1 carrier, 1 complex, 1 infantry")[UK])
    assert "anyway" not in reply
    club.reply(UK, reply)
    assert [count(club, "UK", kind) - 1 for kind in kinds] == before
    assert club.show()["turn"] == "Japan"


def test_a_gun_is_moved_to_make_room_for_a_new_one(club):
    club.new()
    club.reply(USSR, suggested(club.reply(USSR, "Buy: 2 AA guns")[USSR]))
    assert (count(club, "USSR", "aa"), club.show()["turn"]) == (4, "Germany")


def test_a_place_named_with_the_purchase_is_kept(club):
    club.new()
    before = club.show()["units"]["Karelia"]["USSR"]["infantry"]
    club.reply(USSR, suggested(club.reply(USSR, "Buy: 8 infantry in Karelia")[USSR]))
    assert club.show()["units"]["Karelia"]["USSR"]["infantry"] == before + 8


def test_all_that_is_suggested_at_the_start_of_a_turn_makes_one_legal_turn(club):
    club.new()
    before = count(club, "USSR", "infantry")
    club.reply(USSR, suggested(club.reply(USSR, "Status")[USSR]))
    assert (count(club, "USSR", "infantry"), club.show()["turn"]) == (before + 8, "Germany")


def test_a_ship_with_no_coast_to_start_from_is_named_as_lost_and_the_rest_are_placed(club):
    club.new()
    club.rule("Remove 1 USSR complex from Karelia\nAdd 1 Germany submarine to Caspian Sea")
    letter = club.reply(USSR, "Buy: 1 transport, 2 infantry")[USSR]
    assert "no room for 1 transport, which will be lost" in " ".join(text_of(letter).split())
    before = count(club, "USSR", "infantry")
    club.reply(USSR, suggested(letter))
    assert count(club, "USSR", "infantry") == before + 2


def test_placing_too_soon_is_taken_back_to_land_a_bomber_that_cannot_get_home(club):
    reach_uk(club, "Add 1 Germany complex to Libya\nAdd 1 UK bomber to India")
    club.reply(UK, "Buy: 2 infantry\nCombat: raid Libya with 1 bomber from India")
    letter = club.reply(UK, "Place: 2 infantry in United Kingdom")[UK]
    assert suggested(letter).split()[0] == "Undo"
    club.reply(UK, suggested(letter))
    assert (count(club, "UK", "bomber"), club.show()["turn"]) == (2, "Japan")


def test_the_judge_has_a_name(club):
    (sender,) = club.new()[USSR]["From"].addresses
    assert (sender.display_name, sender.addr_spec) == ("PBEM Judge", JUDGE)


def test_a_gun_on_an_island_boards_a_transport_to_make_room_for_a_new_one(club):
    reach_uk(club)
    club.reply(UK, suggested(club.reply(UK, "Buy: 1 AA gun")[UK]))
    assert (count(club, "UK", "aa"), club.show()["turn"]) == (2, "Japan")


def with_few_pieces(club, ruling):
    club.new(options=["piece-limits"])
    club.rule(f"Set USSR cash to 50\n{ruling}")


def test_a_stack_is_moved_to_free_a_piece_for_a_new_unit(club):
    with_few_pieces(club, "Add 1 USSR carrier to North Sea\nAdd 1 USSR carrier to Red Sea")
    club.reply(USSR, suggested(club.reply(USSR, "Buy: 1 carrier")[USSR]))
    assert (count(club, "USSR", "carrier"), club.show()["turn"]) == (3, "Germany")


@pytest.mark.parametrize("purchase", ["1 carrier", "1 carrier in Karelia SZ"])
def test_a_unit_that_no_piece_can_be_freed_for_is_named_as_lost(club, purchase):
    with_few_pieces(club, "Add 1 USSR carrier to Peru SZ\nAdd 1 USSR carrier to Red Sea")
    letter = club.reply(USSR, f"Buy: 2 fighters in Russia, {purchase}")[USSR]
    assert "no room for 1 carrier, which will be lost" in words_of(letter)
    club.reply(USSR, suggested(letter))
    assert (count(club, "USSR", "fighter"), club.show()["turn"]) == (4, "Germany")


def test_the_suggested_purchase_goes_where_there_is_a_piece_for_it(club):
    spaces = (
        "Kazakh",
        "Novosibirsk",
        "India",
        "Persia",
        "China",
        "Sinkiang",
        "Alaska",
        "Brazil",
        "Mexico",
        "Panama",
    )
    spread = "\n".join(f"Add 1 USSR infantry to {space}" for space in spaces)
    with_few_pieces(club, f"Remove 4 USSR infantry from Russia\n{spread}")
    reply = suggested(club.reply(USSR, "Status")[USSR])
    assert "Buy: 16 infantry in Karelia" in reply
    club.reply(USSR, reply)
    assert club.show()["turn"] == "Germany"
