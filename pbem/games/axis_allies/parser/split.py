"""Cuts a line into sentences, each of which is one kind of order or is chat."""

from collections.abc import Iterator, Sequence

from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.parser.clauses import at_rounds, is_submarine
from pbem.games.axis_allies.parser.conditions import ends_with_condition
from pbem.games.axis_allies.parser.phrase import Ambiguities, Phrase
from pbem.games.axis_allies.parser.repairs import at_repair
from pbem.games.axis_allies.parser.retreats import at_save_air, names_odds
from pbem.games.axis_allies.parser.stranding import STRANDED, at_landing
from pbem.games.axis_allies.parser.tokens import END, Token, is_only_a_place, shapes
from pbem.games.axis_allies.parser.vocabulary import CLAUSE_WORDS, HEADINGS

LEGS = ("load", "sail", "unload")
_STOPS = (".", "!")
_PAUSES = (*_STOPS, ",", "and", "then", "-", "(")
_OTHER_ORDERS = ("end turn", "done", "otherwise", "stop here", "defend", "ool", "total", "press on")
_STARTERS = (*HEADINGS, *CLAUSE_WORDS, *_OTHER_ORDERS)
_OPENERS = ("attack", "battle", "raid")


class _PartSentence:
    def __init__(self) -> None:
        self.tokens: list[Token] = []
        self.words: set[str] = set()
        self.kinds: set[str] = set()
        self.places = 0  # those that cannot be powers

    def add(self, token: Token) -> None:
        self.tokens.append(token)
        self.words.add(token.word)
        self.kinds.add("word" if token.text in ("a", "an") else token.kind)
        self.places += is_only_a_place(token)

    def has(self, *words: str) -> bool:
        return not self.words.isdisjoint(words)

    @property
    def is_a_move(self) -> bool:
        return "place" in self.kinds and ("unit" in self.kinds or self.has("everything", "aircraft"))

    @property
    def is_declined(self) -> bool:
        """Tells whether it is no more than "no attacks" or the like."""
        return shapes(self.tokens) in (["nothing", "attack"], ["nothing", "combat"])

    @property
    def is_prose(self) -> bool:
        """Tells whether it reads as talk. One unknown word does not, since it may be a misspelt name."""
        last = self.tokens[-1] if self.tokens else END
        wordy = self.has("courtesy") or (last.kind == "unknown" and last.at > 0)
        return wordy and self.kinds.isdisjoint(("unit", "number"))

    @property
    def says_when(self) -> bool:
        """Tells whether it says when to retreat, as "after round 2" does, and has yet to say "retreat"."""
        counts_down = self.has("round", "down to", "left", "or fewer", "fewer than")
        timed = counts_down or any(map(names_odds, self.tokens))
        return (timed and not self.has("retreat")) or (self.has("strafe") and not self.is_a_move)


def sentences(book: Rulebook, tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """Yields the sentences. A pause that parts two is left out, unless it is a full stop."""
    line = Phrase(book, tokens, Ambiguities())
    so_far = _PartSentence()
    for token in tokens:
        line.step()
        if token.word == ";":
            cut = line.peek().word not in LEGS
        else:
            cut = token.word in _PAUSES and _cuts_at_pause(so_far, token.word, line)
        if not cut or token.word in _STOPS:
            so_far.add(token)
        if cut or (token.word not in _PAUSES and _cuts_with_no_pause(so_far, line)):
            yield so_far.tokens
            so_far = _PartSentence()
    yield so_far.tokens


def _cuts_at_pause(so_far: _PartSentence, pause: str, ahead: Phrase) -> bool:
    after = ahead.peek()
    if after.word == "retreat" and so_far.says_when:
        return False
    if after.word == "otherwise" and any(token.text == STRANDED for token in so_far.tokens):
        return False
    if so_far.has("lose") and at_landing(ahead):  # "lose carrier, fighters land in Norway"
        return True
    if after.word in _STARTERS:
        return (after.word, ahead.peek(1).word) != ("place", "in") or pause in _STOPS
    if _starts_a_clause(so_far, ahead) or (pause != "(" and at_repair(ahead)) or after.word == "courtesy":
        return True
    if after.word == "if":
        return pause in _STOPS or not (so_far.has("retreat", "withdraw") or ends_with_condition(ahead))
    if after.word in _OPENERS and pause not in ("-", "("):
        return so_far.is_prose or so_far.has("to", ">", "attack", "buy", "build", "battle")
    if pause in (*_STOPS, ",") and so_far.is_declined:
        return True
    if so_far.is_prose and (pause in _STOPS or so_far.has("courtesy")):
        return True
    if after.kind == "unknown":
        return pause in _STOPS or so_far.has("end turn")
    return pause in _STOPS and _is_complete(so_far, after)


def _is_complete(so_far: _PartSentence, after: Token) -> bool:
    """Tells whether a full stop here ends an order, as it does not in "3 inf. Kar. to Ukr."."""
    arrived = so_far.is_a_move and so_far.has("to", ">", "-") and so_far.tokens[-1].kind == "place"
    return arrived and (after.kind != "word" or after.word == "surviving")


def _starts_a_clause(so_far: _PartSentence, ahead: Phrase) -> bool:
    subs = ahead.peek(1).word in ("withdraw", "submerge", "stay") and is_submarine(ahead.book, ahead.peek())
    return subs or (at_save_air(ahead) and not so_far.has("via")) or _limits_a_move(so_far, ahead)


def _limits_a_move(so_far: _PartSentence, ahead: Phrase) -> bool:
    """Tells whether a number of rounds follows a move, as in "5 inf Cauc to Ukr for 1 round"."""
    return at_rounds(ahead) and so_far.is_a_move and not so_far.has("retreat", "withdraw", "after")


def _cuts_with_no_pause(so_far: _PartSentence, ahead: Phrase) -> bool:
    after = ahead.peek()
    if after.word == "vs":
        return bool(so_far.places) and not so_far.has("total", "(")
    if after.word == "courtesy":
        return "unknown" not in so_far.kinds
    return after.kind == "number" and _limits_a_move(so_far, ahead)
