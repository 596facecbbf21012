"""The sealed bids are opened together, and decide who plays which side.

A report knows a bidder by the side that they held while bidding.
"""

from collections.abc import Iterator, Sequence

from pbem.games.axis_allies.model.play import ParsedOrder, Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import ReportLine
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.state import PendingAction
from pbem.games.axis_allies.options.club.bids.orders import (
    BIDDING,
    Bid,
    other_side,
    rule,
    side_bid_for,
    sides,
    unclear,
)
from pbem.games.axis_allies.setup import SETUP
from pbem.games.axis_allies.turn.added_orders import PREGAME, Pregame
from pbem.games.axis_allies.turn.phases import phase_number
from pbem.games.protocol import BadSetup, Choice, Data, Decision
from pbem.record.dice.source import Purpose
from pbem.text.problems import Problem, illegal
from pbem.text.words import counted, listed

SUGGESTED = 12
BOT_BIDS = range(6, 19)
KEEPS_ON = 3  # in a tie, the highest face on which nobody changes sides
_OPENING = PendingAction("bids")


def progress(position: Position) -> Data:
    """Returns `awaited`, the sides that have yet to bid, and after that `won`, the bid to be placed.

    It is empty once play has begun, as it can while a GM has the option off.
    """

    return position.slot(rule) if position.turn_number == 1 and not phase_number(position) else {}


@rule.on(SETUP)
def call_for_bids(play: Play) -> None:
    found = sides(play.book)
    if len(found) != 2:
        raise BadSetup(f"The option {rule.name} needs two sides, and this scenario has {listed(found)}.")
    if side_bid_for(play.book) not in found:
        raise BadSetup(f"The bid cannot be for the {side_bid_for(play.book)}: the sides are {listed(found)}.")
    play.state.slots[rule.name] = {"awaited": found}
    play.state.sides_changed = False


@rule.on(PREGAME)
def wait_for_bids(position: Position) -> Iterator[Pregame]:
    awaited = progress(position).get("awaited")
    if not awaited:
        return
    book, prize = position.book, side_bid_for(position.book)
    prompt = (
        "The sides are not settled yet. Bid the extra IPCs that you would want in order to play the "
        f"{prize}. The lower bid takes the {prize} and gets that much in units or cash, and the other "
        f"player takes the {other_side(book)}. A tie is rolled for. Your bid is secret, and you can change "
        "it, until both are in."
    )
    choices = (
        Choice(str(Bid(SUGGESTED)), "or any other number"),
        Choice(str(Bid(0)), f"you would play the {prize} with nothing extra"),
    )
    seats = tuple(power for power in book.powers if book.side[power] in awaited)
    decision = Decision(
        BIDDING, seats, f"{listed(awaited)} to bid", prompt, choices, str(Bid(0)), by_side=True
    )
    waiting = Problem(
        "bids-open",
        "Only bids are taken until both are in, since the sides may change hands.",
        f"Send a bid alone, like: {Bid(SUGGESTED)}",
        rule.name,
    )
    bot_answers = [str(Bid(amount)) for amount in BOT_BIDS]
    yield Pregame(rule.name, decision, Bid, _seal, waiting, sealed=True, bot_answers=bot_answers)


def _seal(play: Play, bids: Sequence[ParsedOrder]) -> None:
    """Seals a mail's bids. Nothing here may hang on the other side's, since a dry run goes this way too."""
    new: dict[str, ParsedOrder] = {}
    for given in bids:
        if new.setdefault(play.book.side[given.order.seat], given).form != given.form:
            reason, fix = "This mail has two different bids.", "Send only the one that you mean."
            raise unclear("two-bids", reason, fix).on(given.order.line)
    replaced = [given for side, given in _sealed(play).items() if side in new]
    play.secrets = [*(given for given in play.secrets if given not in replaced), *new.values()]
    before = progress(play)["awaited"]
    awaited = play.decided("yet to bid", lambda: [side for side in before if side not in new])
    play.state.slots[rule.name] = {"awaited": awaited}
    if not awaited:
        play.turn.agenda = (_OPENING,)
        return
    for side, given in new.items():
        if side not in before:
            play.warn("This takes the place of your side's earlier bid.", given.order.seat)
    for side in before:
        if side not in awaited:
            play.report("bid-sealed", side=side)


def _sealed(play: Play) -> dict[str, ParsedOrder]:
    return {play.book.side[given.order.seat]: given for given in play.secrets if isinstance(given.form, Bid)}


@rule.settles(_OPENING.kind)
def open_the_bids(play: Play, action: PendingAction) -> None:
    prize, other, sealed = side_bid_for(play.book), other_side(play.book), _sealed(play)
    bids = {side: form.amount for side, (_, form) in sealed.items() if isinstance(form, Bid)}
    facts = {"side": prize, "other": other}
    play.used += [given.order for given in sealed.values()]
    play.report("bids-opened", **facts, bids={side: bids[side] for side in (prize, other)})
    changed = bids[other] < bids[prize]
    if bids[other] == bids[prize]:
        roll = play.roll(Purpose("bid", label="tied bids"), 1)
        play.report("bids-tied", **facts, roll=roll.number, keeps_on=KEEPS_ON)
        changed = roll.faces[0] > KEEPS_ON
    won = min(bids.values())
    play.report("bid-won", **facts, changed=changed, amount=won)
    play.state.sides_changed = changed
    play.state.slots[rule.name] = {"won": won}
    # Standing orders, given while a GM had the option off, must not pass to the opponent with their seat.
    play.secrets = [] if changed else [given for given in play.secrets if given not in sealed.values()]


@rule.carries_out(Bid)
def too_late(play: Play, bid: Bid) -> None:
    reason = "No bids are open: they are made before the game's first turn, and are final once both are in."
    raise illegal("bids-closed", reason, "Leave this line out.", rule.name)


rule.announces("bid-sealed", "The {side} have bid. The bid is sealed until both are in.")


@rule.tells("bids-opened")
def tell_bids(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    for side in (it["side"], it["other"]):
        yield ReportLine(f"The player who held the {side} bid {it['bids'][side]}.", brief=True)


@rule.tells("bids-tied")
def tell_tie(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    keeps = it["keeps_on"]
    stakes = f"on 1 to {keeps} the sides stay, and on {keeps + 1} to 6 they change"
    yield ReportLine(f"It is a tie, so a die decides: {stakes}.", brief=True)
    yield ReportLine(f"Roll {it['roll']}, for the tie:", rolls=(it["roll"],))


@rule.tells("bid-won")
def tell_sides(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    side, other = it["side"], it["other"]
    if it["changed"]:
        outcome = (
            f"The sides change: the player who held the {other} now plays the {side}, "
            f"and the player who held the {side} now plays the {other}."
        )
    else:
        outcome = (
            f"The sides stay: the player who held the {side} plays the {side}, and the other the {other}."
        )
    yield ReportLine(outcome, brief=True)
    gain = f"{counted(it['amount'], 'IPC')} in units or cash" if it["amount"] else "nothing extra"
    yield ReportLine(f"The {side} get {gain}.", brief=True)
