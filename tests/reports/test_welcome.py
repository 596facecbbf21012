"""A welcome is short, and what it and Help show can be sent in that very game."""

import re

import pytest

from pbem.games import registry
from pbem.scenario_loader import load_scenario
from tests.support.club import GERMANY, GM, USSR, text_of, words_of
from tests.support.paths import ROOT

SCENARIOS = sorted(path.stem for path in (ROOT / "scenarios").glob("*.toml"))
TABLE = ("North", "South")


def seats_of(scenario):
    return registry.create(load_scenario(scenario), {}, TABLE if scenario == "open-table" else ()).seats


SEATS = [(scenario, seat) for scenario in SCENARIOS for seat in seats_of(scenario)]


def address(seat):
    return f"{seat.lower()}@example.org"


def start(club, scenario, options=()):
    return club.new(
        players={seat: address(seat) for seat in seats_of(scenario)}, scenario=scenario, options=options
    )


def mails_in(text):
    """Each run of lines to copy, as far as its note or a blank line, unless it has something to fill in."""
    text = re.sub(r"(?m)^ {10}\(.*(\n {11}.*)*", "", text)
    runs = (run[0] for run in re.finditer(r"(?m)(^    .*\n)+", text))
    return [run for run in runs if not re.search(r"<\w[\w ]*>|[0-9a-f]{64}", run)]


def awaited(club):
    return club.show()["waiting_for"]


def is_played(club, seat, mail):
    """Sends the mail, says whether it was taken at once, and has the GM go back to where the game stood."""
    step = len(club.journal()) - 1
    letter = club.reply(address(seat), mail)[address(seat)]
    taken = letter.letter.template in ("report", "receipt", "answer")
    faults = re.search(r"no longer fit|as chat|cannot answer|There is no map", words_of(letter))
    if len(club.journal()) - 1 > step:
        # A ruling is a letter of its own, so it may come together with a report that was held.
        club.worker.deliver(club.draft(GM, f"Ruling:\nRoll back to step {step}, new dice\nReason: a test"))
        club.collect_all()
    return taken and not faults


@pytest.mark.parametrize(("scenario", "seat"), SEATS)
@pytest.mark.slow
def test_each_example_in_a_welcome_and_in_help_is_played_at_once(club, scenario, seat):
    welcome = start(club, scenario)[address(seat)]
    help_text = text_of(club.reply(address(seat), "Help")[address(seat)])
    lessons = re.split("These are all the other forms|At any time you can also", help_text)[0]
    first, others = mails_in(text_of(welcome)), mails_in(lessons)
    assert first
    assert len(others) >= 2
    while seat not in awaited(club):
        club.rule(f"Skip the turn of {awaited(club)[0]}")
    assert [mail for mail in dict.fromkeys(first + others) if not is_played(club, seat, mail)] == []


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_every_welcome_is_short_and_says_where_the_rest_is(club, scenario):
    for letter in start(club, scenario).values():
        assert len(text_of(letter).splitlines()) < 120
        assert all(f"- {word}: " in text_of(letter) for word in ("Help", "Rules", "Board"))


@pytest.mark.parametrize("scenario", ["classic", "darkest-hour", "1962"])
def test_a_welcome_with_bids_is_short_and_asks_for_one(club, scenario):
    welcome = start(club, scenario, ["bids", "low-luck", "beacon-dice"])[USSR]
    assert len(text_of(welcome).splitlines()) < 120
    assert is_played(club, "USSR", mails_in(text_of(welcome))[0])


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_one_person_with_every_seat_can_send_the_first_example(club, scenario):
    seats = seats_of(scenario)
    welcome = club.new(players=dict.fromkeys(seats, address(seats[-1])), scenario=scenario)[
        address(seats[-1])
    ]
    assert is_played(club, seats[-1], mails_in(text_of(welcome))[0])


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_requests_in_help_name_only_the_games_own_seats(club, scenario):
    start(club, scenario)
    requests = words_of(club.reply(GM, "Help")[GM]).partition("For time and people")[2]
    named = re.findall(
        r"(?:Press to|Replace|orders for|Orders for|turn of) (\w+)|(\w+) is away until", requests
    )
    assert len(named) >= 6
    assert {"".join(names) for names in named} - {"GM"} <= set(seats_of(scenario))


@pytest.mark.parametrize("scenario", ["classic", "darkest-hour", "1962"])
def test_the_gms_examples_fit_the_board(club, scenario):
    start(club, scenario)
    edits = text_of(club.reply(GM, "Help")[GM]).partition("Ruling:\n")[2].partition("Set roll")[0]
    lines = [line for line in edits.splitlines() if line.strip() and "<" not in line]
    assert len(lines) >= 6
    for line in lines:
        assert club.rule(line)[GM].letter.template == "report", line
        club.rule("Roll back to step 0, new dice")


def test_the_dates_in_help_are_within_a_players_allowance(club):
    club.now = club.now.replace(month=6)
    club.new()
    (away,) = re.findall(r"Away until .*", text_of(club.reply(USSR, "Help")[USSR]))
    assert club.reply(USSR, away)[USSR].letter.template == "news"


def test_no_letter_has_a_raw_key_or_an_empty_battle_line(club):
    club.new()
    mail = "Buy: 2 AA guns\nAttack Ukraine:\n3 inf from Karelia\nBattle Ukraine: ask me\n"
    mail += "Noncombat: 1 AA gun from Karelia to Caucasus"
    club.reply(USSR, "Offer first")
    offer = club.reply(USSR, mail)[USSR]
    check = club.reply(USSR, f"Check\n{mail}")[USSR]
    club.reply(USSR, "Yes", to=check)
    club.reply(USSR, "Orders")
    for letter in club.sent:
        assert not re.search(r"(?m)\baa\b|Battle [\w ]+:$", text_of(letter)), text_of(letter)
    assert "2 AA guns" in words_of(offer)
    assert len(club.rolls()) >= 2


def test_orders_as_a_letter_words_them_read_back_the_same():
    game = registry.create(load_scenario("classic"), {})
    state = game.setup(None).state
    orders = game.read(
        "Buy: 2 aa, 1 inf\nAttack Ukraine:\n3 inf from Kar\nNoncombat: 1 aa Kar to Cau", state, ["USSR"]
    ).orders
    written = game.write(orders)
    assert "Battle Ukraine:" in written
    again = game.read(game.worded(written), state, ["USSR"])
    assert again.is_certain
    assert game.write(again.orders) == written


def test_undo_says_what_it_took_back(club):
    club.new()
    club.reply(
        USSR, "Buy: 3 infantry\nNoncombat: 2 armor from Russia to Caucasus\nPlace: 2 infantry in Karelia"
    )
    letters = club.reply(USSR, "Undo")
    for reader in (USSR, GERMANY):
        assert (
            "USSR takes back: buying 3 infantry; moving 2 armor from Russia to Caucasus; "
            "placing 2 infantry in Karelia."
        ) in words_of(letters[reader])
