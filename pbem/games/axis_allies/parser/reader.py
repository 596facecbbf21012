"""Reads a mail's text as orders, chat and problems."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.parser.context import USUAL_SEQUENCE, Context, Said, SenderFacts
from pbem.games.axis_allies.parser.dispatch import read_line
from pbem.games.axis_allies.parser.lines import ParsedLine
from pbem.games.axis_allies.parser.odds import after_odds, is_question
from pbem.games.axis_allies.parser.phrase import Ambiguities, Key
from pbem.games.axis_allies.parser.tokens import coasts, read_tokens
from pbem.games.axis_allies.parser.wrapping import parse_wrapped, rest_of_question, rest_of_speech
from pbem.games.protocol import Order, Reading
from pbem.text.chat import ASIDE
from pbem.text.problems import Guess, Line, Refused, unreadable
from pbem.text.words import said

MOST_ORDERS = 400
MOST_UNREAD = 50  # lines


@dataclass
class ParsedMail:
    """Holds a mail as it reads with one guess at each of its ambiguities."""

    book: Rulebook
    lines: list[ParsedLine] = field(default_factory=list)
    speech: list[str] = field(default_factory=list)
    spoken: set[int] = field(default_factory=set)  # the indexes of the lines of speech and of questions
    questions: list[Line] = field(default_factory=list)
    remarks: list[Line] = field(default_factory=list)  # chat about the odds

    def reading(self) -> Reading:
        spoken = [(each, parsed.line) for parsed in self.lines for each in parsed.context.said]
        problems = tuple(problem for parsed in self.lines for problem in parsed.problems)
        if problems:
            # An attack's heading is not at fault if the lines under it could not be read.
            spoken = [(each, line) for each, line in spoken if not _is_only_a_heading(each.form)]
        orders = as_orders(self.book, spoken)
        game = self.lines[-1].context.game if self.lines else ""
        asks = self.questions or any(line.text.endswith(("?", ":")) for line in self.remarks)
        tentative = bool(asks) and any(each.form.phase == "combat" for each, _ in spoken)
        guesses = tuple(Guess(parsed.line, note) for parsed in self.lines for note in parsed.context.guesses)
        return Reading(
            orders,
            problems,
            self._chat(),
            tuple(self.speech),
            game,
            tuple(self.questions),
            tentative,
            guesses,
        )

    def _chat(self) -> tuple[Line, ...]:
        above_orders = {n - 1 for n, parsed in enumerate(self.lines) if parsed.context.said}
        chat = list(self.remarks)
        for n, parsed in enumerate(self.lines):
            if parsed.chat or (parsed.lone_place and n not in above_orders):
                chat.append(parsed.line)
            elif not parsed.problems:
                chat += [Line(parsed.line.number, ASIDE + aside) for aside in parsed.asides]
        return tuple(sorted(chat, key=lambda line: line.number))


def _is_only_a_heading(form: forms.Form) -> bool:
    return isinstance(form, forms.Attack) and not form.clause


def read_mail(book: Rulebook, text: str, sender: SenderFacts, trying: Mapping[Key, str]) -> ParsedMail:
    mail = ParsedMail(book)
    lines = text.splitlines()
    context = Context(book, sender, sender.on_turn, sender.fought, sender.bought)
    at = orders = unread = 0
    while at < len(lines):
        speech = said(lines[at])
        if speech is not None:
            pieces = rest_of_speech(context, lines, at)
            mail.speech += filter(None, [" ".join([speech, *pieces]).strip()])
            mail.spoken.update(range(at, at + 1 + len(pieces)))
            at += 1 + len(pieces)
        elif after_odds(lines[at]) is not None:
            asks = is_question(book, lines[at])
            pieces = [lines[at].strip(), *(rest_of_question(context, lines, at) if asks else ())]
            (mail.questions if asks else mail.remarks).append(Line(at + 1, " ".join(pieces)))
            mail.spoken.update(range(at, at + len(pieces)))
            at += len(pieces)
        elif any(map(str.isalnum, lines[at])):
            parsed, at = parse_wrapped(context, lines, at, trying)
            parsed = if_recordable(parsed)
            mail.lines.append(parsed)
            context = parsed.context
            # A standing order is one order, however many powers it is for.
            orders += sum(each.seat == context.said[0].seat for each in context.said)
            unread += bool(parsed.problems)
            if orders > MOST_ORDERS or unread > MOST_UNREAD:
                return _past_limit(mail, too_many_orders=orders > MOST_ORDERS)
        else:
            # A gap or a rule ends a condition, unless that has yet to be given its orders.
            if context.condition and context.said:
                context = context.copy(condition=None)
            at += 1
    return mail


def is_recordable(book: Rulebook, form: forms.Form) -> bool:
    """Tells whether an order's canonical text, which is all that is kept, reads back as the same order."""
    text = forms.canonical(form)
    with suppress(Refused):
        return forms.canonical(read_canonical(book, text)) == text
    return False


def if_recordable(parsed: ParsedLine) -> ParsedLine:
    """Returns the line, refused if one of its orders could not be kept."""
    for _, form, *_ in parsed.context.said:
        if not is_recordable(parsed.context.book, form):
            reason = f'This comes to "{forms.canonical(form)}", which is not an order.'
            fix = "Check the units, and give each kind of move a line."
            return parsed.refused(unreadable("unreadable", reason, fix))
    return parsed


def _past_limit(mail: ParsedMail, too_many_orders: bool) -> ParsedMail:
    """Returns the mail with no orders for the rules to weigh. Its chat is kept: it may start a ruling."""
    if too_many_orders:
        reason = f"A mail may hold {MOST_ORDERS} orders at most."
        fix = "Join some up, or send several mails."
    else:
        reason = f"I stop after {MOST_UNREAD} lines that I cannot read."
        fix = "Mend those, and send it again."
    *earlier, last = mail.lines
    kept = [parsed for parsed in earlier if parsed.problems or parsed.chat]
    return ParsedMail(
        mail.book, [*kept, replace(last, doubts=()).refused(unreadable("past-limit", reason, fix))]
    )


@lru_cache(maxsize=2 * MOST_ORDERS)
def read_canonical(book: Rulebook, text: str) -> forms.Form:
    """Returns the form behind an order's canonical text, which needs no knowledge of the game."""
    context = Context.of_no_game(book)
    read_line(context, read_tokens(book, text), Ambiguities())
    if not context.said:
        raise unreadable("unreadable", f'"{text}" is not an order.', "Leave it out.")
    return context.said[-1].form


def read_kept(book: Rulebook, text: str) -> forms.Form:
    """Returns the form of an order from an earlier step, whose rule the GM may have turned off since."""
    try:
        return read_canonical(book, text)
    except Refused:
        return forms.Dormant(text)


def as_orders(book: Rulebook, spoken: Sequence[tuple[Said, Line]]) -> tuple[Order, ...]:
    return tuple(
        Order(
            seat,
            forms.canonical(form),
            line,
            idle=_is_only_a_heading(form) or isinstance(form, forms.Checked),
        )
        for (seat, form, *_), line in _in_sequence(book, spoken)
    )


def _in_sequence(book: Rulebook, spoken: Sequence[tuple[Said, Line]]) -> list[tuple[Said, Line]]:
    """Returns the orders with each that has no heading moved to where its phase is, within its turn."""
    arranged: list[tuple[Said, Line]] = []
    turn: list[tuple[Said, Line]] = []
    for entry in spoken:
        turn.append(entry)
        if isinstance(entry[0].form, forms.EndTurn | forms.Undo):
            arranged += [*_merged(_with_support(book, turn[:-1])), entry]
            turn = []
    return [*arranged, *_merged(_with_support(book, turn))]


def _with_support(book: Rulebook, turn: Sequence[tuple[Said, Line]]) -> list[tuple[Said, Line]]:
    """Makes it a combat move where a ship that can bombard sails, under no heading, to a landing's zone."""
    attacks = [each.form for each, _ in turn if each.form.phase == "combat"]
    zones = {zone for form in attacks for zone in _landing_zones(book, form)}
    return [(_as_support(book, each, zones), line) for each, line in turn]


def _as_support(book: Rulebook, order: Said, zones: set[str]) -> Said:
    move = order.form
    if not (order.floating and isinstance(move, forms.Move) and move.destination in zones):
        return order
    can_bombard = any(group.kind in book.kinds and book.kinds[group.kind].support for group in move.force)
    return order._replace(form=replace(move, phase="combat")) if can_bombard else order


def _landing_zones(book: Rulebook, form: forms.Form) -> Sequence[str]:
    if isinstance(form, forms.Voyage) and any(isinstance(leg, forms.Unload) for leg in form.legs):
        return [form.origin, *(leg.space for leg in form.legs if isinstance(leg, forms.Sail))][-1:]
    if isinstance(form, forms.Move) and form.by_sea and form.destination in book.land:
        return form.via[-1:] or coasts(book, form.destination)
    return ()


def _is_postponed(phase: str, sequence: tuple[str, ...]) -> bool:
    """Tells whether a rule has put this phase after the battles, so that a condition does not move it."""
    return phase in USUAL_SEQUENCE and sequence.index(phase) > USUAL_SEQUENCE.index(phase)


def _merged(turn: Sequence[tuple[Said, Line]]) -> list[tuple[Said, Line]]:
    ranks: list[int] = []
    reached = 0
    for each, _ in turn:
        sequence = each.sequence
        inner = each.form.order.phase if isinstance(each.form, forms.If) else ""
        postponed = _is_postponed(inner, sequence)
        phase = inner if postponed else each.form.phase
        own = sequence.index(phase) if phase in sequence else max([reached, *ranks[-1:]])
        loose = each.floating or postponed or not phase
        # Those with a heading keep the sequence that they were written in, right or wrong.
        reached = reached if loose else max(reached, own)
        ranks.append(own if loose else reached)
    return [entry for _, entry in sorted(zip(ranks, turn, strict=True), key=lambda pair: pair[0])]
