"""A mail's lines to orders: lists, wrapped lines, chat, and putting in their place those with no heading."""

import re
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field

from pbem.games.axis_allies.orders import forms
from pbem.games.axis_allies.orders.context import Block, Context, Said, Sender
from pbem.games.axis_allies.orders.phrase import Doubt, Doubts, Key
from pbem.games.axis_allies.orders.sentences import read_line
from pbem.games.axis_allies.orders.terms import Term, read_terms
from pbem.games.axis_allies.rulebook import Rulebook
from pbem.games.protocol import Order, Reading
from pbem.games.reading.problems import Line, Problem, Refused
from pbem.games.reading.words import said

_BULLET = re.compile(
    r"\s{0,80}(?:[-+*o]\s|[\u2022\u2023\u2043\u2013\u2014\u00b7\u25aa\u25cf\u25cb\u25e6\u25a0\uf0b7\uf0a7]"
    r"|\(?(?:\d{1,2}|[a-h])\)|(?:\d{1,2}|[a-h])\.(?=\s))\s*",
)
_STARRED = re.compile(r"\*[^*\d]+\*[.!]?")
_WRAPPED = 40  # no client wraps a line that would be shorter than this with its next word
_MOST_PIECES = 8
_CARRIES_ON = (
    "from",
    "to",
    ">",
    "via",
    "in",
    "with",
    "and",
    "after",
    "by sea",
    "down to",
    "on",
    ",",
    ";",
    "-",
)
_SEQUENCE = ("research", "buy", "combat", "noncombat", "place", "end")


@dataclass(frozen=True, slots=True)
class Heard:
    """One line, or the pieces of a wrapped one."""

    line: Line
    context: Context  # after it
    problems: tuple[Problem, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    chat: bool = False
    lone_place: bool = False  # a heading if the next line needs one, and else chat

    @property
    def whole(self) -> bool:
        return not (self.problems or self.chat or self.lone_place or self.context.asides)


@dataclass
class Mail:
    """A mail as read with one guess at each of its doubts."""

    heard: list[Heard] = field(default_factory=list)
    speech: list[str] = field(default_factory=list)

    def reading(self) -> Reading:
        spoken = [(each, heard.line) for heard in self.heard for each in heard.context.said]
        orders = tuple(
            Order(each.seat, forms.canonical(each.form), line) for each, line in _in_sequence(spoken)
        )
        used = {n - 1 for n, heard in enumerate(self.heard) if heard.context.said}
        chat: list[Line] = []
        for n, heard in enumerate(self.heard):
            if heard.chat or (heard.lone_place and n not in used):
                chat.append(heard.line)
            elif not heard.problems:
                chat += [Line(heard.line.number, f"... {aside}") for aside in heard.context.asides]
        problems = tuple(problem for heard in self.heard for problem in heard.problems)
        game = self.heard[-1].context.game if self.heard else ""
        return Reading(orders, problems, tuple(chat), tuple(self.speech), game)


def read_mail(book: Rulebook, text: str, sender: Sender, trying: Mapping[Key, str]) -> Mail:
    mail, lines = Mail(), text.splitlines()
    context = Context(book, sender, sender.on_turn, sender.fought, sender.bought)
    at = 0
    while at < len(lines):
        if (speech := said(lines[at])) is not None:
            pieces = _speech(context, lines, at)
            mail.speech += filter(None, [" ".join([speech, *pieces]).strip()])
            at += 1 + len(pieces)
        elif any(map(str.isalnum, lines[at])):
            heard, at = _hear_pieces(context, lines, at, trying)
            mail.heard.append(heard)
            context = heard.context
        else:
            # A gap or a rule ends a condition, unless that has yet to be given its orders.
            if context.condition and context.said:
                context = copy(context)
                context.condition = None
            at += 1
    return mail


def _fills_the_line(line: str, following: str) -> bool:
    return len(line.rstrip()) + 1 + len("".join(following.split()[:1])) > _WRAPPED


def _speech(context: Context, lines: Sequence[str], at: int) -> list[str]:
    """The rest of a long `Say:` that a mail client has wrapped. A line that reads as an order is one."""
    pieces: list[str] = []
    for line, following in zip(lines[at:], lines[at + 1 :], strict=False):
        if (
            len(line) + len("".join(following.split()[:1])) < 65
            or not following.strip()
            or said(following) is not None
        ):
            break
        heard = _hear(context, Line(0, following), {})
        if heard.whole or (heard.problems and not following[0].islower()):
            break
        pieces.append(following.strip())
    return pieces


def _hear_pieces(
    context: Context, lines: Sequence[str], at: int, trying: Mapping[Key, str]
) -> tuple[Heard, int]:
    """Lines are joined only where one of them makes no sense alone and together they do."""
    best = latest = _hear(context, Line(at + 1, lines[at]), trying)
    text, end = lines[at].rstrip(), at + 1
    for after in range(at + 1, min(at + _MOST_PIECES, len(lines))):
        following = lines[after]
        if latest.chat or not _may_carry_on(context.book, lines[after - 1], following):
            break
        if latest.whole and _stands_alone(latest.context, Line(after + 1, following)):
            break
        text = f"{text} {following.strip()}"
        latest = _hear(context, Line(at + 1, text), trying)
        if latest.whole:
            best, end = latest, after + 1
    return best, end


def _may_carry_on(book: Rulebook, line: str, following: str) -> bool:
    if not following.strip() or said(following) is not None or _BULLET.match(following):
        return False
    if _fills_the_line(line, following):
        return True
    ending, start = read_terms(book, line[-40:])[-1:], read_terms(book, following[:40])[:1]
    legs = any(term.word in ("load", "sail", "unload") for term in start)
    return legs or any(term.word in _CARRIES_ON for term in (*ending, *start))


def _stands_alone(context: Context, line: Line) -> bool:
    heard = _hear(context, line, {})
    starts = read_terms(context.book, line.text[:40])[:1]
    leaning = any(term.word in _CARRIES_ON for term in starts) and not line.text.rstrip().endswith(":")
    return heard.whole and not (leaning and not heard.context.said)


def _hear(before: Context, typed: Line, trying: Mapping[Key, str]) -> Heard:
    context, line = copy(before), Line(typed.number, typed.text.strip())
    context.said, context.indent = (), len(typed.text.expandtabs(4)) - len(typed.text.expandtabs(4).lstrip())
    context.asides = ()
    _keep_or_end_condition(context)
    bare = line.text[bullet.end() :] if (bullet := _BULLET.match(line.text)) else line.text
    terms, doubts = read_terms(context.book, bare, context.section == "buy"), Doubts(line.number, trying)
    if lone := _lone_place(context, terms):
        context.block = lone
        return Heard(line, context, lone_place=True)
    try:
        heard = read_line(context, terms, doubts)
    except Refused as refusal:
        if _STARRED.fullmatch(line.text) and any(term.kind == "unknown" for term in terms):
            return Heard(line, _silent(before), chat=True)
        context.said = ()
        return Heard(line, context, tuple(problem.on(line) for problem in refusal.problems))
    return (
        Heard(line, context, doubts=tuple(doubts.met)) if heard else Heard(line, _silent(before), chat=True)
    )


def _silent(before: Context) -> Context:
    context = copy(before)
    context.said, context.asides = (), ()
    return context


def _keep_or_end_condition(context: Context) -> None:
    """A condition covers its own line and those indented under it; if it stands alone, those that follow."""
    condition = context.condition
    if condition and context.indent > condition.indent:
        context.condition = type(condition)(condition.space, condition.taken, condition.indent)
    elif condition and not condition.open:
        context.condition = None


def _lone_place(context: Context, terms: Sequence[Term]) -> Block | None:
    """A name alone may head the lines below, or be how the player signs off."""
    if len(terms) != 1 or len(terms[0].spaces) != 1 or terms[0].kind != "place" or context.section == "buy":
        return None
    space = terms[0].spaces[0]
    return Block(space, "attack" if context.is_unfriendly(space) and not context.fought else "bare")


def _in_sequence(spoken: Sequence[tuple[Said, Line]]) -> list[tuple[Said, Line]]:
    """An order with no heading goes where its phase is, within its turn."""
    arranged: list[tuple[Said, Line]] = []
    turn: list[tuple[Said, Line]] = []
    for entry in spoken:
        turn.append(entry)
        if isinstance(entry[0].form, forms.EndTurn | forms.Undo):
            arranged += [*_merged(turn[:-1]), entry]
            turn = []
    return [*arranged, *_merged(turn)]


def _merged(turn: Sequence[tuple[Said, Line]]) -> list[tuple[Said, Line]]:
    ranks: list[int] = []
    reached = 0
    for each, _ in turn:
        phase = each.form.phase
        own = _SEQUENCE.index(phase) if phase in _SEQUENCE else max([reached, *ranks[-1:]])
        # Those with a heading keep the sequence that they were written in, right or wrong.
        reached = reached if each.floating or not phase else max(reached, own)
        ranks.append(own if each.floating or not phase else reached)
    return [entry for _, entry in sorted(zip(ranks, turn, strict=True), key=lambda pair: pair[0])]


def read_canonical(book: Rulebook, text: str) -> forms.Form:
    """The form behind an order's canonical text, which needs no knowledge of the game."""
    power = book.powers[0]
    context = Context(book, Sender((power,), power), power, fought=False, bought=False)
    read_line(context, read_terms(book, text), Doubts())
    return context.said[-1].form
