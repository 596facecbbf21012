"""Research, buying and income (SE-3, SE-17.1)."""

from collections import Counter
from collections.abc import Iterable

from pbem.dice.source import Purpose
from pbem.games.axis_allies import hooks
from pbem.games.axis_allies.checks import check_cash
from pbem.games.axis_allies.orders import forms
from pbem.games.axis_allies.placement import check_destination, room_to_place
from pbem.games.axis_allies.play import Play
from pbem.games.axis_allies.state import Engagement
from pbem.games.reading.problems import Problem, illegal

BREAKTHROUGH = 6


def _need_capital(play: Play, action: str) -> None:
    if not play.holds_capital(play.power):
        reason = f"{play.power} cannot {action} while the enemy holds {play.book.capital[play.power]}."
        raise illegal("no-capital", reason, "Leave this line out.", "SE-14.7")


def research(play: Play, order: forms.Research) -> None:
    if play.turn.agenda:
        raise illegal("research-twice", "Research dice are all bought at once.", "Use one line.", "SE-3.1")
    play.echo(order)
    if not order.dice:
        return
    _need_capital(play, "research")
    price, cash = play.book.scenario.research_cost, play.state.cash[play.power]
    if order.dice * price > cash:
        reason = f"That research costs {order.dice * price} IPCs, and {play.power} has {cash}."
        raise illegal("cannot-afford", reason, f"Each die costs {price}: roll fewer.", "SE-3.1")
    play.credit(play.power, -order.dice * price, "research")
    play.turn.researched = order.dice * price
    play.turn.agenda = (Engagement("research", dice=order.dice),)


def roll_research(play: Play, attempt: Engagement) -> None:
    power = play.power
    table = play.book.value(hooks.RESEARCH_TABLE, play.book.scenario.research, power)
    roll = play.roll(Purpose("research", side="attacker", power=power), attempt.dice)
    breakthroughs = roll.faces.count(BREAKTHROUGH)
    play.report("research", power=power, roll=roll.number, breakthroughs=breakthroughs)
    for _ in range(breakthroughs):
        known = play.state.tech[power]
        while play.state.tech[power] == known and not set(table) <= set(known):
            roll = play.roll(Purpose("technology", side="attacker", power=power), 1)
            name = table[roll.faces[0] - 1]
            play.report("technology", power=power, roll=roll.number, name=name, new=name not in known)
            if name not in known:
                discover(play, name)


def discover(play: Play, technology: str) -> None:
    play.state.tech[play.power] += (technology,)
    play.turn.discovered += (technology,)


def cancel_purchase(play: Play) -> None:
    """A mail's purchase replaces an earlier mail's."""
    if play.turn.bought:
        play.credit(play.power, play.turn.paid, "refund")
        play.turn.bought, play.turn.paid, play.turn.destined = {}, 0, ()


def buy(play: Play, order: forms.Buy) -> None:
    wanted: Counter[str] = Counter()
    for group in order.force:
        _need_capital(play, "buy")
        if group.owner not in ("", play.power):
            raise illegal(
                "not-yours", f"{play.power} cannot buy for {group.owner}.", "Drop the name.", "SE-1.3"
            )
        wanted[group.kind] += group.count
    bought = Counter(play.turn.bought) + wanted
    for kind in wanted:
        play.book.enforce(hooks.BUY, play.state, kind, bought[kind])
        if play.kind(kind).produces:
            _check_complexes_left(play, bought[kind])
    cost, cash = sum(play.kind(kind).cost * n for kind, n in wanted.items()), play.state.cash[play.power]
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


def _check_complexes_left(play: Play, wanted: int) -> None:
    limit = play.book.scenario.new_complexes
    left = max(limit - sum(unit.built for unit in play.state.units()), 0)
    if wanted > left:
        reason = f"Only {limit} complexes can be built in a game, and the board has {limit - left} of them."
        fix = f"Buy {left} at most." if left else "Buy something else."
        raise illegal("no-complex-left", reason, fix, "SE-19.3")


def check_purchase(play: Play) -> Iterable[Problem]:
    """Buying more than can be placed is legal (SE-3.13), so that only warns."""
    units = sum(count for kind, count in play.turn.bought.items() if not play.kind(kind).produces)
    room = room_to_place(play)
    if room is not None and units > room:
        play.warn(
            f"Your complexes can place {room} of these {units} units. The rest would be lost (SE-16.8)."
        )
    return check_cash(play)


def collect_income(play: Play) -> None:
    if play.holds_capital(play.power):
        play.credit(play.power, play.income(play.power), "income")
    else:
        play.report("no-income", power=play.power, capital=play.book.capital[play.power])
