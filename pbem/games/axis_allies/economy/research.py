"""A power pays for dice to develop weapons (SE-3.1 to SE-3.4)."""

from collections.abc import Callable

from pbem.games.axis_allies.economy.buying import need_capital
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Listing, Reaction, Value, Veto
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.state import PendingAction
from pbem.games.axis_allies.model.units import HOPED_FOR
from pbem.record.dice.source import Purpose
from pbem.text.problems import illegal

RESEARCH: Veto[[Position]] = Veto()
"""Forbids buying research dice of any sort."""
RESEARCH_AIM: Veto[[Position, str]] = Veto()
"""Forbids research for the technology or chart that an order names, which is "" if it names none."""
RESEARCH_TABLE: Value[tuple[str, ...], [str]] = Value()
"""Gives a power's table: six rows for one die, or eleven for the sum of two."""
HOW_TO_RESEARCH: Listing[str, [Rulebook]] = Listing()
"""Gives sentences for Rules, in place of the one about each table of technologies."""
DISCOVERED: Reaction[[Play, str]] = Reaction()
"""Runs with a technology that the power on turn has just been given."""
RESEARCHED: Reaction[[Play, int]] = Reaction()
"""Runs with the number of breakthroughs, once one lot of dice has been rolled and followed up."""
POSSIBLE_TECHNOLOGIES: Value[tuple[str, ...], [Position, PendingAction]] = Value()
"""Gives the technologies that an action could bring. A dry run supposes that it does."""

BREAKTHROUGH = 6


def research(play: Play, order: forms.Research) -> None:
    buy_dice(play, order, PendingAction("research", dice=order.dice, aim=order.aim))


def buy_dice(play: Play, order: forms.Form, attempt: PendingAction) -> None:
    if any(other.kind == attempt.kind for other in play.turn.agenda):
        raise illegal("research-twice", "Research dice are all bought at once.", "Use one line.", "SE-3.1")
    play.echo(order)
    if not attempt.dice:
        return
    play.book.enforce(RESEARCH, play)
    need_capital(play, "research")
    play.book.enforce(RESEARCH_AIM, play, attempt.aim)
    price, cash = play.book.scenario.research_cost, play.state.cash[play.power]
    cost = attempt.dice * price
    if cost > cash:
        reason = f"That research costs {cost} IPCs, and {play.power} has {cash}."
        raise illegal("cannot-afford", reason, f"Each die costs {price}: roll fewer.", "SE-3.1")
    play.credit(play.power, -cost, "research")
    play.turn.researched += cost
    play.turn.agenda += (attempt,)


def roll_dice(play: Play, attempt: PendingAction, follow_up: Callable[[Play], None]) -> None:
    """Rolls the dice and follows up each breakthrough. The roll and its event are named for the attempt."""
    roll = play.roll(Purpose(attempt.kind, side="attacker", power=play.power), attempt.dice)
    breakthroughs = roll.faces.count(BREAKTHROUGH)
    play.report(attempt.kind, power=play.power, roll=roll.number, breakthroughs=breakthroughs)
    for _ in range(breakthroughs):
        follow_up(play)
    play.book.react(RESEARCHED, play, breakthroughs)


def table_of(book: Rulebook, power: str) -> tuple[str, ...]:
    """Returns a power's research table. One that the scenario gives it comes before any rule's."""
    own = next(each.research for each in book.scenario.powers if each.name == power)
    return own or book.value(RESEARCH_TABLE, book.scenario.research, power)


def dice_for(table: tuple[str, ...]) -> int:
    return len(table) // 5


def discover(play: Play, technology: str) -> None:
    play.turn.discovered += (technology,)
    play.state.tech[play.power] += (technology,)
    play.book.react(DISCOVERED, play, technology)


def awaited(position: Position) -> tuple[str, ...]:
    """Returns what the power on turn has discovered, and cannot use yet."""
    working = position.state.tech[position.power]
    return tuple(name for name in position.turn.discovered if name not in working)


def developed(position: Position, power: str) -> tuple[str, ...]:
    """Returns a power's technologies, working or not, but for any whose option has been turned off."""
    names = position.state.tech[power] + (awaited(position) if power == position.power else ())
    return tuple(name for name in names if name in position.book.technologies)


def listing(position: Position, power: str, upgrades: bool = False) -> list[str]:
    """Returns the technologies proper, or the upgrades."""
    known = position.book.technologies
    return [name for name in developed(position, power) if known[name].upgrade == upgrades]


def suppose_breakthroughs(play: Play, attempt: PendingAction) -> None:
    """Gives the power, for a dry run, all that the dice might find, at no higher prices."""
    for name in play.book.value(POSSIBLE_TECHNOLOGIES, (), play, attempt):
        if name not in developed(play, play.power):
            discover(play, name + HOPED_FOR if play.book.technologies[name].surcharge else name)


def prices_in_doubt(position: Position) -> bool:
    """Says whether the dice could give prices other than those with no luck and those with all."""
    book, found = position.book, position.turn.discovered
    usual = [book.stats(kind, ()).cost for kind in book.kinds]
    cuts = [name for name in found if [book.stats(kind, (name,)).cost for kind in book.kinds] != usual]
    return len(cuts) > 1 or any(name.endswith(HOPED_FOR) for name in found)
