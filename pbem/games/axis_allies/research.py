"""Weapons development (SE-3.1 to SE-3.4)."""

from pbem.dice.source import Purpose
from pbem.games.axis_allies import hooks
from pbem.games.axis_allies.economy import need_capital
from pbem.games.axis_allies.orders import forms
from pbem.games.axis_allies.play import Play
from pbem.games.axis_allies.state import Engagement
from pbem.games.reading.problems import illegal

BREAKTHROUGH = 6


def research(play: Play, order: forms.Research) -> None:
    if play.turn.agenda:
        raise illegal("research-twice", "Research dice are all bought at once.", "Use one line.", "SE-3.1")
    play.echo(order)
    if not order.dice:
        return
    play.book.enforce(hooks.RESEARCH, play)
    need_capital(play, "research")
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
