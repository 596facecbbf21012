"""A turn that is left ahead rolls no dice, and rests on its power's cash and the spaces near its orders."""

import re
from collections.abc import Iterable, Sequence

from pbem.games.axis_allies.economy.placement import UNITS_WAIT
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import ParsedOrder
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.turn.added_orders import due_now, skip_pregame
from pbem.games.axis_allies.turn.phases import skip_to
from pbem.games.protocol import Event
from pbem.text.problems import Problem, illegal

NEEDS_DICE = Problem(
    "ahead-with-dice",
    "This turn would roll dice, and only a turn with no battle, raid or research can be left ahead.",
    "Send it when your turn comes, or leave those out.",
)


def at_turn_of(position: Position, power: str) -> Position:
    """Returns the position at that power's turn, with the board as it stands but for any attackers."""
    later = Position(position.book, position.state.copy())
    skip_pregame(later)
    if power != later.power:
        _remove_attackers(later)
        skip_to(later, power)
    return later


def _remove_attackers(position: Position) -> None:
    """Supposes that the attacks in progress fail, or the next power would find them still to be fought."""
    for space in position.turn.fronts:
        if not position.is_friendly(space):
            attackers = position.mine(space)
            riders = [rider for ship in attackers for rider in position.state.passengers(ship)]
            position.state.remove({*attackers, *riders})


def check_whole(orders: Sequence[ParsedOrder]) -> None:
    """Raises Refused unless the orders are one turn, with its end."""
    turn = [given for given in orders if given.form.phase or isinstance(given.form, forms.Stop)] or orders
    ends = [given for given in turn if isinstance(given.form, forms.EndTurn | forms.Stop)]
    last = turn[-1]
    if ends != [last] or isinstance(last.form, forms.Stop):
        reason = f"It is not the turn of {last.order.seat} yet, and only one whole turn can be left ahead."
        fix = "Make End turn its last line, or send it when your turn comes."
        raise illegal("not-your-turn", reason, fix, "SE-1.1").on(last.order.line)


def depends_on(position: Position, orders: Sequence[ParsedOrder], events: Sequence[Event]) -> dict[str, str]:
    """Describes what the turn rests on. Its `events` have the routes that the judge fills in."""
    book, power = position.book, position.power
    texts = [order.text for order, form in orders if form.phase]
    texts += [event.data["text"] for event in events if event.kind in ("order", "flew-home")]
    used = _spaces_in(book, texts)
    near = used.union(*(book.borders[space] for space in used))
    waiting = {f"what {power} has to place": book.describe(position.turn.bought)}
    return {
        **(waiting if book.value(UNITS_WAIT, False) else {}),
        f"the cash of {power}": str(position.state.cash[power]),
        f"what {power} has to decide": " ".join(decision.id for decision in due_now(position)),
        **{space: _describe(position, space) for space in sorted(near)},
    }


def _spaces_in(book: Rulebook, texts: Iterable[str]) -> set[str]:
    longest_first = sorted(book.borders, key=len, reverse=True)  # so that Japan SZ is not Japan
    return set(re.findall("|".join(map(re.escape, longest_first)), "\n".join(texts)))


def _describe(position: Position, space: str) -> str:
    state = position.state
    units = [f"{unit.id} {unit.owner} {unit.kind} {unit.aboard}" for unit in state.at(space)]
    marks = [mark.name for mark in state.marks if mark.space == space]
    damage = [f"{unit.bombed} damage" for unit in state.at(space) if unit.bombed]
    return ", ".join([state.owners.get(space, ""), *units, *marks, *damage])
