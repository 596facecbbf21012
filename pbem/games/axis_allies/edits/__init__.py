"""A GM's changes to the position are read and applied here."""

import re
from collections.abc import Callable

from pbem import work
from pbem.games.axis_allies.edits import board
from pbem.games.axis_allies.edits.production import edit_damage, edit_waiting
from pbem.games.axis_allies.edits.treasury import edit_cash, edit_technology
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.parser.phrase import Ambiguities, Phrase
from pbem.games.axis_allies.parser.tokens import read_tokens
from pbem.games.axis_allies.setup import stow
from pbem.text.problems import unreadable
from pbem.text.words import tokens

EXAMPLES = "Add 2 USSR infantry to Karelia; Set USSR cash to 30; Give Ukraine to USSR"

_VERBS: dict[str, Callable[[Play, Phrase], str]] = {
    "add": board.add,
    "put": board.add,
    "remove": board.remove,
    "take": board.remove,
    "move": board.move,
    "allow": board.allow,
    "give": board.give,
    "set": board.set_space,
}
_LONGEST = 200
_CASH = r"(?:cash|ipcs?|money|treasury)"
_WORDINGS = (
    (r"(?:deduct|subtract|take away|delete) (.+)", r"remove \1"),
    (r"(?:award|grant) (.+)", r"give \1"),
    (rf"(?:set )?(\D+?)(?:'s)? {_CASH} (?:=|is now|becomes) (\d+)(?: ipcs?)?", r"set \1 cash to \2"),
    (r"(\D+?) (?:loses|pays) (\d+) ipcs?", r"remove \2 ipcs from \1"),
    (r"(\D+?) loses (\d+) (.+) (?:in|from) (\D+)", r"remove \2 \1 \3 from \4"),
    (r"(\D+?) (?:gets|gains|receives) (.+)", r"give \1 \2"),
    (r"(\D+?) (?:now )?(?:belongs|goes)(?: back)? to (?:the )?(\D+?)(?: now)?", r"give \1 to \2"),
    (r"((?:give|add) \D*\d+) (?:more|extra) (.+)", r"\1 \2"),
    (r"give (?:the )?(\D+?) (\d+) (?!ipc|cash)(.+) (?:in|at) (\D+)", r"add \2 \1 \3 to \4"),
    (r"((?:give|add|remove|take|set) \D*)jet fighters(\D*)", r"\1jets\2"),
)


def edit(play: Play, text: str) -> str:
    """Applies one line, and gives it in canonical words. Raises Refused."""
    work.ORDERS.spend(100 + 6 * len(text))
    words = _usual_words(" ".join(tokens(text.rstrip(" .;"))))
    if (
        line := edit_cash(play, words)
        or edit_damage(play, words)
        or edit_waiting(play, words)
        or edit_technology(play, words)
    ):
        return line
    verb, _, rest = words.partition(" ")
    if verb not in _VERBS:
        raise unreadable("unreadable", "I could not read this as a ruling.", f"They look like: {EXAMPLES}")
    phrase = Phrase(play.book, read_tokens(play.book, rest, buying=verb != "give"), Ambiguities(), EXAMPLES)
    before = dict(play.state.stacks)
    try:
        line = _VERBS[verb](play, phrase)
        phrase.finish()
    finally:
        # A doubt comes first, since any other refusal may be about the wrong reading.
        phrase.doubts.refuse_any()
    for zone in play.book.sea:
        if play.state.at(zone) != before.get(zone, ()):
            _restow(play, zone)
    return line


def _restow(play: Play, zone: str) -> None:
    ships = {unit.id for unit in play.state.at(zone)}
    for unit in play.state.at(zone):
        if unit.aboard is not None and unit.aboard not in ships:
            play.state.change(unit, aboard=None)
    stow(play, zone)


def _usual_words(words: str) -> str:
    """Turns everyday ways to word a change into the usual ones. Each can mean only one thing."""
    if len(words) > _LONGEST:
        return words
    for wording, usual in _WORDINGS:
        if match := re.fullmatch(wording, words):
            words = match.expand(usual)
    return words
