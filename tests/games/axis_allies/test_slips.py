"""A slip leaves a mail played the same, offered or refused, unless it makes another documented order."""

import random
import re

import pytest

from pbem.games.axis_allies.parser.tokens import read_tokens
from pbem.games.protocol import Submission
from tests.support.axis_allies.table import Table

pytestmark = pytest.mark.slow

MAILS = [
    (
        "USSR",
        "Buy: 5 infantry, 1 armor\nCombat:\n3 infantry, 1 armor, 1 fighter from Karelia to Ukraine\n"
        "5 infantry from Caucasus to Ukraine\nBattle Ukraine: lose infantry, armor; retreat to Karelia after "
        "round 2\nNoncombat:\n2 infantry from Russia to Karelia\n"
        "Place: 5 infantry, 1 armor in Russia\nEnd turn",
    ),
    (
        "USSR",
        "buy 8 inf\nAttack Ukraine\n5 inf Cauc\n2 arm Rus via Cauc\nretreat if down to 2 units\n"
        "NCM: 2 inf Eve-Rus\nplace 5 inf Kar, rest Moscow\nEnd turn",
    ),
    (
        "UK",
        "Purchase: 1 carrier, 4 infantry\nraid Germany with 1 bomber from UK\n2 ftr UK -> Baltic Sea\n"
        "surviving fighters land in Karelia\n1 inf Syria to Persia",
    ),
    (
        "Japan",
        "I would just like to buy 5 tanks. My two soldiers in Kwangtung attack China. "
        "The fighter in Japan flies to Manchuria. I place 5 tanks in Japan. That ends my turn.",
    ),
    (
        "Germany",
        "Research: 1 dice\nBuy 9 inf\nThe infantry and the tank in Libya will attack Egypt.\n"
        "if Egypt taken: 1 inf Algeria to Libya\nDefend Ukraine: lose infantry, armor",
    ),
]
WORDS = """not never no maybe later except without unless or only also half some don't was would instead
    cancel tomorrow previously almost nearly twice quickly banana Bob the"""
PROSE = [
    "Do not roll any of this yet.",
    "That was last turn's plan.",
    "Tell me first what you would do.",
    "Leave one of them at home.",
    "Staying home:",
    "Or perhaps the other way round?",
    "Only if my partner agrees.",
    "Sorry, the line above is wrong.",
    "Same again from the other side.",
    "Stop if it goes badly.",
    "Next turn:",
]
PLEASANTRIES = ["Hello Sam,", "Sorry for the delay, the roof was leaking.", "Good luck!"]


def played(seat, text):
    """The orders, or None if the mail is offered or refused."""
    table = Table(seat, board="start")
    reading = table.game.read(text, table.state, [seat])
    submission = Submission(reading.orders, answers=frozenset(table.open))
    if reading.problems or reading.guesses or table.game.foresee(table.state, submission):
        return None
    return [order.text for order in reading.orders if not order.idle]


def some_words(text, seed, count=40):
    words = list(re.finditer(r"[\w']+", text))
    return random.Random(seed).choices(words, k=count)


def misspelt(word, lot):
    at = lot.randrange(len(word))
    letter = lot.choice("aeinrst")
    swapped = word[:at] + word[at + 1 : at + 2] + word[at] + word[at + 2 :]
    return lot.choice([word[:at] + word[at + 1 :], word[:at] + letter + word[at:], swapped])


@pytest.fixture(params=MAILS, ids=lambda mail: mail[1][:20])
def mail(request):
    seat, text = request.param
    meant = played(seat, text)
    assert meant
    return seat, text, meant


def test_a_word_that_is_put_in_changes_no_order_unasked(mail):
    seat, text, meant = mail
    lot = random.Random(1)
    for word in some_words(text, 1):
        changed = f"{text[: word.start()]}{lot.choice(WORDS.split())} {text[word.start() :]}"
        assert played(seat, changed) in (None, meant), changed


def test_a_word_that_is_misspelt_changes_no_order_unasked(mail):
    seat, text, meant = mail
    lot = random.Random(2)
    for word in some_words(text, 2):
        if word[0].isalpha():
            changed = text[: word.start()] + misspelt(word[0], lot) + text[word.end() :]
            assert played(seat, changed) in (None, meant), changed


def test_a_word_that_is_left_out_changes_an_order_only_if_it_was_a_count_or_a_name(mail):
    seat, text, meant = mail
    book = Table(seat).game.book
    for word in re.finditer(r"[\w']+", text):
        changed = text[: word.start()] + text[word.end() :]
        found = played(seat, changed)
        if found not in (None, meant):
            # What is left is another documented order: no line of it is dropped.
            kinds = [token.kind for token in read_tokens(book, word[0])]
            assert kinds in (["number"], ["unit"], ["place"]) or word[0] == "surviving", changed
            assert len(found) == len(meant), changed


def test_a_line_of_prose_that_may_bear_on_the_orders_is_asked_about_wherever_it_stands(mail):
    seat, text, _ = mail
    lines, lot = text.split("\n"), random.Random(3)
    for prose in PROSE:
        for at in {0, len(lines), lot.randint(0, len(lines))}:
            changed = "\n".join([*lines[:at], prose, *lines[at:]])
            assert played(seat, changed) is None, changed


def test_a_pleasantry_above_or_below_is_played_the_same(mail):
    seat, text, meant = mail
    for prose in PLEASANTRIES:
        assert played(seat, f"{prose}\n\n{text}") == played(seat, f"{text}\n\n{prose}") == meant
