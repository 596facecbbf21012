"""A power buys units and collects income (SE-3.12, SE-17.1)."""

from collections import Counter

from pbem.games.axis_allies.economy.damage import cancel_repairs
from pbem.games.axis_allies.economy.placement import (
    PLACE,
    ROOM_TO_COME,
    check_destination,
    room_to_place,
    room_without_complex,
    unplaced_fate,
    usable_complexes,
)
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Reaction, Value, Veto
from pbem.text.problems import illegal

BUY: Veto[[Position, str, int]] = Veto()
"""Forbids buying so many of a kind in this turn."""
INCOME_COLLECTED: Reaction[[Play]] = Reaction()
"""Runs when the power on turn has collected for its territories, to pay it anything more."""
BONUS_DUE: Value[int, [Position, str]] = Value()
"""Gives what INCOME_COLLECTED would pay a power as the board stands. A player's totals may include it."""


def need_capital(play: Play, action: str) -> None:
    if not play.holds_capital(play.power):
        reason = f"{play.power} cannot {action} while the enemy holds {play.book.capital[play.power]}."
        raise illegal("no-capital", reason, "Leave this line out.", "SE-14.7")


def cancel_purchase(play: Play) -> None:
    """Refunds an earlier mail's purchase or repairs, which new ones replace."""
    given = {type(form) for _, form in play.run}
    if forms.Repair in given:
        cancel_repairs(play)
    only_repairs = forms.Repair in given and forms.Buy not in given
    if play.purchase and not only_repairs:
        play.credit(play.power, play.turn.paid, "refund")
        play.turn.bought = dict(play.state.waiting.get(play.power, {}))
        play.turn.paid, play.turn.destined = 0, ()


def buy(play: Play, order: forms.Buy) -> None:
    wanted = forms.count_kinds(order.force)
    for group in order.force:
        need_capital(play, "buy")
        if group.owner not in ("", play.power):
            reason = f"{play.power} cannot buy for {group.owner}."
            raise illegal("not-yours", reason, "Drop the name.", "SE-1.3")
    bought = Counter(play.turn.bought) + wanted
    for kind in wanted:
        play.book.enforce(BUY, play, kind, bought[kind])
    cost = sum(play.kind(kind).cost * n for kind, n in wanted.items())
    cash = play.state.cash[play.power]
    if cost > cash:
        prices = " + ".join(f"{play.book.some(n, k)} at {play.kind(k).cost}" for k, n in wanted.items())
        reason = f"That costs {cost} IPCs ({prices}), and {play.power} has {cash}."
        raise illegal("cannot-afford", reason, f"Spend at least {cost - cash} less.", "SE-3.12")
    if order.space:
        for kind in wanted:
            check_destination(play, kind, order.space)
        play.turn.destined += tuple((kind, order.space) for kind in wanted.elements())
    play.echo(order)
    play.credit(play.power, -cost, "purchase")
    play.turn.bought, play.turn.paid = dict(bought), play.turn.paid + cost


def warn_of_excess(play: Play) -> None:
    """Warns of a purchase that cannot all be placed, which is legal (SE-3.13)."""
    if play.book.value(ROOM_TO_COME, False, play):
        return

    needy = {
        kind: count - sum(room_without_complex(play, kind, territory) for territory in play.book.land)
        for kind, count in play.turn.bought.items()
        if not play.kind(kind).produces
    }
    units = sum(max(count, 0) for count in needy.values())
    room, fate = room_to_place(play), unplaced_fate(play)
    if room is not None and units > room:
        which = "these" if units == sum(play.turn.bought[kind] for kind in needy) else "the other"
        rest = f"The rest would be {fate} ({play.book.cites('SE-16.8')})."
        play.warn(f"Your complexes can place {room} of {which} {units} units. {rest}")
    sites = usable_complexes(play)
    for kind in needy:
        if needy[kind] > 0 and sites and all(play.book.veto(PLACE, play, kind, site) for site in sites):
            play.warn(f"None of your complexes can build {play.book.plural(kind)}, so they would be {fate}.")


def collect_income(play: Play) -> None:
    if play.holds_capital(play.power):
        play.credit(play.power, play.income(play.power), "income")
        play.book.react(INCOME_COLLECTED, play)
    else:
        play.report("no-income", power=play.power, capital=play.book.capital[play.power])
