"""The examples that players are shown: in the guide and the README."""

import re

import pytest

from pbem.games import registry
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.parser.reader import MOST_ORDERS, MOST_UNREAD, read_kept
from pbem.games.axis_allies.parser.understand import MOST_LINES
from pbem.judge.commands.queries import MOST_OF_A_KIND
from pbem.mail import limits
from pbem.scenario_loader import load_scenario
from pbem.text.words import MAX_COUNT
from tests.judge.commands.cutting import cut_mail
from tests.support.axis_allies.table import Table
from tests.support.paths import ROOT

GUIDE, README = (
    (ROOT / name).read_text(encoding="utf-8") for name in ("docs/players/orders.md", "README.md")
)
BLOCKS = re.findall(r"```orders\n(.*?)```", GUIDE + README, re.DOTALL)


def rows(heading, later=False):
    """Of the guide's table with that first heading: Classic's, or those that link to the later editions."""
    table = re.search(rf"^\| {heading} \|.*\n.*\n((?:\|.*\n)+)", GUIDE, re.MULTILINE)[1]
    lines = [row for row in table.splitlines() if ("/editions/" in row) == later]
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in lines]


def code(cell):
    return re.findall(r"`(.*?)`", cell)


def read(text):
    table = Table("USSR", board="start")
    return table.game.read(text, table.state, ["USSR"])


def orders(text):
    reading = read(text)
    assert (reading.problems, reading.chat, reading.guesses) == ((), (), ())
    return [order.text for order in reading.orders]


def test_the_examples_are_found():
    assert len(BLOCKS) >= 5


@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: block.splitlines()[0])
def test_a_block_is_played_on_the_first_turn_of_the_ussr(block):
    table = Table("USSR", board="start")
    assert orders(block)
    assert table.send("USSR", block).handed_back == ()
    assert table.summary["turn"] == ("Germany" if "End turn" in block else "USSR")


@pytest.mark.parametrize("text", [code(row[0])[0] for row in rows("Order")])
def test_a_move_is_in_canonical_form(text):
    line = f"{'Noncombat' if text.startswith('land') else 'Combat'}: {text}"
    assert orders(line) == [line]


@pytest.mark.parametrize(("clause", "means"), rows("Clause"))
def test_a_clause_is_in_canonical_form_and_its_initials_mean_the_same(clause, means):
    (text,) = code(clause)
    for typed in (text, *filter(str.isupper, code(means))):
        assert orders(f"Battle Ukraine: {typed}") == [f"Battle Ukraine: {text}"]


@pytest.mark.parametrize(
    "line",
    [
        *(f"Combat: {code(row[0])[0]}" for row in rows("Order", later=True)),
        *(f"Battle SZ 6: {code(row[0])[0]}" for row in rows("Clause", later=True)),
    ],
)
def test_an_order_of_the_later_editions_is_in_canonical_form(line):
    book = registry.create(load_scenario("anniversary-1941"), {}, []).book
    assert forms.canonical(read_kept(book, line)) == line


@pytest.mark.parametrize(("typed", "means"), rows("Typed"))
def test_shorthand_is_read_as_the_guide_says(typed, means):
    assert orders(code(typed)[0]) == code(means)[:1]


@pytest.mark.parametrize("text", [code(row[0])[0] for row in rows("Check")])
def test_a_check_matches_the_opening_position(text):
    attack = "\n5 inf Cauc -> Ukr"
    assert set(orders(text + attack)) > set(orders(attack))
    assert Table("USSR", board="start").send("USSR", text + attack).handed_back == ()


@pytest.mark.parametrize("word", [code(row[0])[0] for row in rows("Word")])
def test_the_judge_knows_its_words(word):
    reading = read(word)
    asked = cut_mail(word)
    assert reading.orders == ()
    assert any(
        [
            asked.checks,
            asked.answer,
            asked.motion,
            asked.questions,
            asked.actions,
            reading.said,
            reading.questions,
        ]
    )


def test_the_limits_are_those_in_force():
    stated = (ROOT / "docs/reference/limits.md").read_text(encoding="utf-8")
    assert f"| A mail | {limits.MAX_MEGABYTES} MB;" in stated
    new_text = (limits.MAX_NEW_TEXT, limits.MAX_LINES, limits.MAX_LINE_LENGTH)
    assert "Of new text, {:,} characters in {:,} lines of up to {:,}".format(*new_text) in stated
    assert f"{MOST_ORDERS} orders; {MOST_UNREAD} unreadable lines; numbers to {MAX_COUNT}." in stated
    assert f"Past {MOST_LINES} lines" in stated
    assert f"| Questions | {MOST_OF_A_KIND} maps" in stated
