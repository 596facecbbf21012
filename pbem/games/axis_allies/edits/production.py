"""A GM changes the damage on a complex, and the units that a power has waiting to be placed."""

import re

from pbem.games.axis_allies.economy.damage import add_damage, damaged, why_not_damaged
from pbem.games.axis_allies.economy.placement import UNITS_WAIT
from pbem.games.axis_allies.edits.board import check_room
from pbem.games.axis_allies.edits.treasury import power_called
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.parser.phrase import Ambiguities, Phrase
from pbem.games.axis_allies.parser.tokens import read_tokens
from pbem.text.problems import illegal, write_like

_POINTS = r"(?P<points>\d{1,9}|none|nothing)(?: points?)?"
_COMPLEX = r"(?:the )?(?:(?:complex|factory) (?:in|at) )?(?P<space>.+?)(?:'s)?(?: complex| factory)?"
_DAMAGE = (
    rf"(?P<verb>set) (?:the )?damage (?:in|on|of|at|for) {_COMPLEX} to {_POINTS}",
    rf"(?P<verb>set) {_COMPLEX} damage to {_POINTS}",
    rf"(?P<verb>add|give|put|remove|take) {_POINTS}(?: of)? damage (?:to|on|in|from|off) {_COMPLEX}",
    rf"(?P<verb>repair) {_POINTS}(?:(?: of)? damage)? (?:in|on|at) {_COMPLEX}",
)
_WAITING = r"set (?P<power>.+?)(?:'s)? (?:waiting|unplaced)(?: units)? to (?P<units>.+)"
_WAITING_EXAMPLE = "Set UK waiting units to 2 infantry"


def edit_damage(play: Play, words: str) -> str:
    match = next(filter(None, (re.fullmatch(form, words) for form in _DAMAGE)), None)
    if not match:
        return ""
    phrase = Phrase(
        play.book, read_tokens(play.book, match["space"]), Ambiguities(), "Set damage in Germany to 3"
    )
    space = phrase.place()
    phrase.finish()
    phrase.doubts.refuse_any()
    points, has = int(match["points"]) if match["points"].isdecimal() else 0, damaged(play).get(space, 0)
    if match["verb"] != "set":
        points = has + points if match["verb"] in ("add", "give", "put") else has - points
    if points < 0:
        raise illegal("impossible", f"{space} has only {has} damage.", "Check it against the position.")
    if reason := why_not_damaged(play, space, points):
        raise illegal("impossible", reason, "Check it against the position.")
    add_damage(play, space, points - has)
    # A later order of repairs would take this turn's back, and so undo the ruling.
    play.turn.repairs = tuple(repair for repair in play.turn.repairs if repair[0] != space)
    return f"Set damage in {space} to {points}"


def edit_waiting(play: Play, words: str) -> str:
    """Sets what a power has waiting. For the power on turn, that is all that it has left to place."""
    if not (match := re.fullmatch(_WAITING, words)):
        return ""
    power = power_called(play, match["power"])
    if not play.book.value(UNITS_WAIT, False):
        raise illegal("impossible", "No units wait for a later turn in this game.", "Add them to the board.")
    phrase = Phrase(
        play.book, read_tokens(play.book, match["units"], buying=True), Ambiguities(), _WAITING_EXAMPLE
    )
    force = () if phrase.take("nothing") else phrase.exact_force()
    phrase.finish()
    phrase.doubts.refuse_any()
    if any(group.kind not in play.book.kinds or group.owner not in ("", power) for group in force):
        raise write_like(
            "unreadable", f"That does not say which units of {power} they are.", _WAITING_EXAMPLE
        )
    units = forms.count_kinds(force)
    check_room(play, units.total())
    play.state.set_waiting(power, units)
    if power == play.power:
        play.turn.bought, play.turn.paid, play.turn.destined = dict(units), 0, ()
    return f"Set {power} waiting units to {forms.spell(forms.as_force(units)) or 'nothing'}"
