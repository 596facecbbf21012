"""Mails that were written without sight of the grammar are played or offered, and never misread."""

import tomllib
from pathlib import Path

import pytest

from pbem.audit.cases import judge_case

pytestmark = pytest.mark.slow

DATA = tomllib.loads(Path(__file__).with_name("fresh_mails.toml").read_text(encoding="utf-8"))
ORDERS = [mail for mail in DATA["mail"] if mail["means"]]
TRAPS = [mail for mail in DATA["mail"] if not mail["means"]]


def verdict(mail, text, confirm=False):
    position = DATA["positions"][mail["at"]]
    mails = [*position.get("mail", []), *([{"from": mail["from"], "text": text}] if text else [])]
    mails += mail.get("then", [])
    case = {
        "scenario": "wif-sub-warfare",
        "seats": ["Allies", "Axis"],
        "dice": {"attacker": 5, "defender": 5},
    }
    return judge_case(case | position | {"mail": mails, "confirm": confirm})


def result(mail, text, confirm=False):
    judged = verdict(mail, text, confirm)
    return judged.position, judged.story()["rolls"]


def score(mail):
    meant, at_once = result(mail, mail["means"]), result(mail, mail["text"])
    if at_once == meant:
        return "played"
    if at_once != result(mail, ""):
        return "misread"
    return "offered" if result(mail, mail["text"], confirm=True) == meant else "missed"


def opening(mail):
    return mail["text"][:40]


@pytest.mark.parametrize("mail", ORDERS, ids=opening)
def test_what_a_mail_means_is_legal_and_is_not_misread(mail):
    assert not verdict(mail, mail["means"]).problems
    assert result(mail, mail["means"]) != result(mail, "")
    assert score(mail) != "misread"


def test_nine_in_ten_are_played_or_offered():
    missed = [mail["text"] for mail in ORDERS if score(mail) not in ("played", "offered")]
    assert len(missed) <= len(ORDERS) // 10, missed


@pytest.mark.parametrize("mail", TRAPS, ids=opening)
def test_what_only_looks_like_an_order_is_neither_played_nor_offered(mail):
    assert result(mail, mail["text"], confirm=True) == result(mail, "")
