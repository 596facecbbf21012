"""Reads repairs of complexes."""

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.phrase import Phrase

REPAIR = "Repair: 2 in Germany"


def read_repairs(context: Context, phrase: Phrase) -> bool:
    if not phrase.take_prose("repair"):
        return False
    while not phrase.done:
        phrase.skip(":", ",", "and")
        points = forms.ALL if phrase.take("all") else phrase.need_number("a number of points")
        phrase.skip("in")
        context.say(forms.Repair(points, phrase.place()), floating=True)
    return True
