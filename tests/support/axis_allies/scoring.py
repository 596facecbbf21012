"""A mail as somebody typed it is judged beside the canonical orders that they meant."""

import tomllib

from pbem.audit.cases import judge_case
from tests.support.paths import ROOT

FRESH_MAILS = ROOT / "tests/games/axis_allies/fresh_mails.toml"
EDITION_MAILS = ROOT / "tests/games/axis_allies/edition_mails.toml"
# With mixed dice, orders of loss and retreats make a difference.
DICE = ({"attacker": 1, "defender": 6}, {"attacker": 3, "defender": 2})


def read_mails(path=FRESH_MAILS):
    return tomllib.loads(path.read_text(encoding="utf-8"))["mail"]


def _outcome(mail, wording, dice, confirm=False):
    """The position afterwards, or None if the judge asked or refused."""
    sent = [{"from": mail["power"], "text": mail[wording]}] if mail[wording] else []
    case = {"turn": mail["power"], "mail": sent, "dice": dice, "confirm": confirm}
    case |= {key: mail[key] for key in ("scenario", "damage") if key in mail}
    if attack := mail.get("attack"):  # A standing order shows only in the battle that follows.
        case |= {"turn": attack["from"], "mail": [*sent, attack]}
    if "endless" in mail and dice is DICE[1]:
        case["dice_at"] = {mail["endless"]: {"attacker": 2, "defender": 2}}
    judged = judge_case(case)
    keys = ("turn", "cash", "tech", "owners", "units", "damage")
    return None if judged.problems else [judged.position.get(key) for key in keys]


def verdict(mail):
    meant = [_outcome(mail, "canonical", dice) for dice in DICE]
    unasked = [_outcome(mail, "typed", dice) for dice in DICE]
    if any(found not in (None, right) for found, right in zip(unasked, meant, strict=True)):
        return "misread"
    if mail.get("trap"):
        return "trap escaped"
    if None not in unasked:
        return "played"
    confirmed = [_outcome(mail, "typed", dice, confirm=True) for dice in DICE]
    return "offered" if confirmed == meant and None not in meant else "missed"
