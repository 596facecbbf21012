"""Mails that were written without sight of the grammar must do what their canonical orders do."""

import json
from pathlib import Path

import pytest

from pbem.audit.cases import judge_case
from pbem.scenario_loader import read_toml

pytestmark = pytest.mark.slow

MAILS = [it for it in read_toml(Path(__file__).with_name("fresh_mails.toml"))["mail"] if "apart" not in it]
ORDERS = [mail for mail in MAILS if mail["canonical"]]
TRAPS = [mail for mail in MAILS if not mail["canonical"]]


def judged(mail, text, confirm):
    # The judge takes quoted lines out before a game sees a mail.
    text = "\n".join(line for line in text.splitlines() if not line.startswith(">"))
    sent = [{"from": mail["seat"], "text": text}] if text else []
    case = {
        "scenario": "aeto",
        "options": [f"start={mail['start']}"],
        "eps": {mail["seat"]: 80},
        "rulings": mail.get("rulings", []),
        "ask": True,
        "confirm": confirm,
        "dice": {"attacker": 1, "defender": 1},
        "mail": [*mail.get("before", []), *sent],
    }
    return judge_case(case)


def result(verdict):
    """The position and the dice, and the figures of each raid, attack and answer."""
    story = verdict.story()
    books = ("built", "eliminated", "eps")  # the position has these, however many lines they took
    events = [event for event in story["events"] if event["kind"] not in books]
    return json.dumps([verdict.position, story["rolls"], events]).lower()


def score(mail):
    meant = judged(mail, mail["canonical"], confirm=True)
    assert not meant.problems, mail["name"]
    at_once = judged(mail, mail["typed"], confirm=False)
    if not at_once.problems:
        return "played" if result(at_once) == result(meant) else "misread"
    after_yes = judged(mail, mail["typed"], confirm=True)
    return "offered" if not after_yes.problems and result(after_yes) == result(meant) else "missed"


def test_none_is_misread_and_nine_in_ten_are_played_or_offered():
    scores = {mail["name"]: score(mail) for mail in ORDERS}
    assert [name for name in scores if scores[name] == "misread"] == []
    missed = [name for name in scores if scores[name] == "missed"]
    assert len(missed) <= len(scores) // 10, missed


@pytest.mark.parametrize("mail", TRAPS, ids=lambda mail: mail["name"])
def test_a_trap_does_nothing_even_after_yes(mail):
    assert result(judged(mail, mail["typed"], confirm=True)) == result(judged(mail, "", confirm=True))
