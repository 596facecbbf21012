"""Players make a bid, and place the one that wins, with these orders."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.purchases import are_ships, check_kinds
from pbem.games.axis_allies.parser.tokens import Token
from pbem.games.axis_allies.parser.vocabulary import ORDER_WORDS
from pbem.games.axis_allies.setup import TABLE_FAULTS
from pbem.games.protocol import Data
from pbem.scenario_files.errors import ScenarioError, stray_keys, unknown
from pbem.text.problems import Problem, ProblemKind, Refused, ambiguous
from pbem.text.words import counted

rule = Rule(
    "bids",
    "Before the first turn each side sends a sealed bid. The lower takes the Axis (in 1962, the Communists; "
    "in Anniversary or with bids=allies, the Allies) and gets its bid in units or cash",
    values=("axis", "allies"),
)

BIDDING, PLACING = "bids", "bids/placing"  # the decisions
_BID = ("bid", "bids", "bidding")
_PADDING = ("a", "we", "sealed", "side", "side's", "would", "i'd", "be", "make", "change", "play", "take")
_GIVING = ("take", "takes", "give", "gets", "get")
_SECTION = "bid"
_MARKS = (",", ".", "!", ":", "and", "-", "(", ")", "/", "=")


@dataclass(frozen=True, slots=True)
class Bid(forms.Added):
    amount: int

    def __str__(self) -> str:
        return f"Bid {self.amount}"


@dataclass(frozen=True, slots=True)
class Share(forms.Added):
    """What one part of the winning bid is taken as."""


@dataclass(frozen=True, slots=True)
class UnitShare(Share):
    force: forms.Force
    space: str

    def __str__(self) -> str:
        return f"Place bid: {', '.join(map(str, self.force))} in {self.space}"


@dataclass(frozen=True, slots=True)
class CashShare(Share):
    amount: int | None  # None for all that is left
    power: str

    def __str__(self) -> str:
        return f"Place bid: {'rest' if self.amount is None else counted(self.amount, 'IPC')} to {self.power}"


def sides(book: Rulebook) -> list[str]:
    """Returns the sides with seats, in the order of their first turns."""
    return list(dict.fromkeys(book.side[power] for power in book.powers))


def side_bid_for(book: Rulebook) -> str:
    usual = "Axis" if "Axis" in sides(book) else sides(book)[0]
    return book.settings.get(rule.name, "").title() or str(book.table(rule).get("side", usual))


def other_side(book: Rulebook) -> str:
    return next(side for side in sides(book) if side != side_bid_for(book))


def powers_bid_for(book: Rulebook) -> tuple[str, ...]:
    return book.powers_of(side_bid_for(book))


def unclear(code: str, reason: str, fix: str) -> Refused:
    return Refused([Problem(code, reason, fix, rule.name, ProblemKind.AMBIGUOUS)])


@rule.on(TABLE_FAULTS)
def check_table(book: Rulebook, table: Data) -> Iterator[ScenarioError]:
    yield from stray_keys(table, ("side",))
    if "side" in table and table["side"] not in sides(book):
        yield unknown(("side",), str(table["side"]), "a side", sides(book))


@rule.reads("Bid 12")
def read_bid(context: Context, phrase: Phrase) -> bool:
    """Reads a bid. A sentence that only may be one is queried while bids are open, and is chat otherwise."""
    if context.section or not any(term.text in _BID for term in phrase.rest):
        return False
    meant = any(map(_is_a_figure, phrase.rest)) or phrase.has("nothing") or phrase.ends_after(1)
    amount = _amount_bid(context, phrase) if meant and not phrase.count("unit") else None
    if amount is None and meant and context.sender.prelude == BIDDING:
        raise ambiguous("unreadable", "I cannot tell what you bid.", "Write one whole number, like: Bid 12")
    if amount is None:
        return False
    if not context.speaker and len({context.book.side[seat] for seat in context.sender.seats}) > 1:
        reason = "You hold powers of both sides, so I cannot tell whose bid this is."
        raise ambiguous("whose-bid", reason, f"Put a line above it, like: As {context.sender.seats[0]}:")
    context.say_beside_turn(Bid(amount))
    return True


def _is_a_figure(term: Token) -> bool:
    return term.kind == "number" and term.text not in ("a", "an")


def _amount_bid(context: Context, phrase: Phrase) -> int | None:
    """Reads "we bid 12 IPCs for the Axis" and the like. A dash is not passed over: it may be a minus."""
    phrase.take_prose(*(side.casefold() for side in sides(context.book)))
    padding = (*_BID, *_PADDING, side_bid_for(context.book).casefold())
    amounts = []
    while not phrase.done:
        if _is_a_figure(phrase.peek()):
            amounts.append(phrase.need_number("a number"))
        elif phrase.take_prose("nothing", "nil"):
            amounts.append(0)
        elif not (phrase.take_prose(*padding) or phrase.take(":", "=", "ipc", "to")):
            return None
    return amounts[0] if len(amounts) == 1 else None


@rule.reads("Place bid: 2 infantry in Libya, 3 IPCs to Japan")
def read_placing(context: Context, phrase: Phrase) -> bool:
    headed = _read_heading(context, phrase)
    if not (headed or _is_a_share(context, phrase)):
        return False
    powers = powers_bid_for(context.book)
    seat = next((seat for seat in context.sender.seats if seat in powers), "")
    phrase.skip(*_MARKS)
    while not phrase.done:
        share = _money(context, phrase) if _at_money(phrase) else _units(context, phrase)
        context.say_beside_turn(share, seat)
        phrase.skip(*_MARKS)
    return True


def _read_heading(context: Context, phrase: Phrase) -> bool:
    """Reads "Place bid:", "Bid placement:", or "Bid:" before units. A leading "Place" is read already."""
    after = phrase.ahead()
    placing = phrase.peek(-1).word == "place" or phrase.peek(-2).word == "place" or after.take("place")
    listing = after.peek().word == ":" and (after.count("unit") or after.count("place") or after.done)
    if phrase.peek().text != "bid" or not (placing or (listing and context.sender.prelude == PLACING)):
        return False
    phrase.at = after.at
    context.head("place")
    context.section = _SECTION
    return True


def _is_a_share(context: Context, phrase: Phrase) -> bool:
    """Says whether to read the sentence as part of a placing.

    A placing is final, so under its heading whatever may be part of it is read or queried. With no heading,
    only what could be neither a move nor chat is.
    """
    ours = not set(context.sender.seats).isdisjoint(powers_bid_for(context.book))
    due = ours and context.sender.prelude == PLACING
    if context.defending or (phrase.peek().word in ORDER_WORDS and not _at_money(phrase)):
        return False
    named = any(term.power for term in phrase.rest)
    if context.section == _SECTION or (due and context.section == "place"):
        return _may_be_a_share(phrase, named)
    if not due or context.section or phrase.has("from", ">") or phrase.count("unknown"):
        return False
    if _at_money(phrase):
        return phrase.has("ipc") and (named or phrase.has("all", "everything"))
    return phrase.at_group() and not phrase.has("to", "-")


def _may_be_a_share(phrase: Phrase, names_a_power: bool) -> bool:
    figures = any(map(_is_a_figure, phrase.rest))
    if phrase.count("unknown") and not (figures or names_a_power or phrase.count("place")):
        return phrase.has("ipc") and _at_money(phrase)
    money = _at_money(phrase) or phrase.has("ipc", "rest")
    return bool(phrase.count("unit") or money or (figures and phrase.count("place")))


def _at_money(phrase: Phrase) -> bool:
    ahead = phrase.ahead(bool(phrase.peek().power))
    ahead.skip(":", "as", "in", "left", prose=_GIVING)
    if ahead.at_group() and not (ahead.peek().word == "everything" and ahead.has("ipc")):
        return False
    ahead.number()
    return ahead.peek().word in ("ipc", "rest", "all", "everything", "save", "nothing")


def _money(context: Context, phrase: Phrase) -> Share:
    """Reads "3 IPCs to Japan", "Japan: 3 IPCs", "the rest to Japan" or "all in cash"."""
    power = phrase.step().power if phrase.peek().power else ""
    words = ("ipc", "rest", "all", "everything", "save", "left", "nothing", "in", "as", "to", ">", ":")
    phrase.skip(*words, prose=_GIVING)
    amount = phrase.number()
    phrase.skip(*words)
    if not power and phrase.peek().power:
        power = phrase.step().power
    if not (phrase.done or phrase.peek().word in _MARKS):
        raise phrase.puzzled("the power that gets the cash")
    if not power and phrase.peek().word in ("-", "(") and phrase.peek(1).power:
        phrase.step()
        power = phrase.step().power
    return CashShare(amount, power or powers_bid_for(context.book)[0])


def _units(context: Context, phrase: Phrase) -> Share:
    """Reads units and then their space, or a space and then its units."""
    phrase.skip("in", "to")
    first = phrase.step() if phrase.at_place() or phrase.peek().kind == "power" else None
    phrase.skip(":", "-", "(")
    force = phrase.exact_force()
    check_kinds(context, force, phrase.example)
    at_sea = are_ships(context, force)
    if first and first.spaces and not (first.power and (phrase.peek().word == "in" or phrase.at_place())):
        return UnitShare(force, phrase.space_of(first, at_sea))
    if first:  # "Japan: 1 submarine in ..."
        force = tuple(replace(group, owner=group.owner or first.power) for group in force)
    if phrase.done and context.block and context.block.role in ("bare", "to"):
        return UnitShare(force, context.block.space)
    phrase.skip("in", "on", "to", ">", "-", ":", "(")
    return UnitShare(force, phrase.place(at_sea))
