"""Some of a mail's orders bear on dice. After a ruling that keeps the dice, these may not change unasked."""

from collections.abc import Iterable, Iterator

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.movement.routes import FLIGHT_HOME
from pbem.games.axis_allies.turn.added_orders import open_pregame
from pbem.games.axis_allies.turn.decisions import question_id
from pbem.games.axis_allies.turn.phases import phase_names, phase_number
from pbem.games.protocol import ANY_TURN, DiceOrders


def stakes(position: Position, orders: Iterable[tuple[str, forms.Form]]) -> DiceOrders:
    """Groups the orders that bear on dice by the turn and the choice that they settle."""
    found: DiceOrders = {}
    turn, start = position.turn_number, phase_number(position)
    pregame = open_pregame(position)
    for seat, form in orders:
        text = forms.canonical(form)
        is_asked = position.turn.question and turn == position.turn_number
        if is_asked and isinstance(form, forms.Attack | forms.Defend | forms.Answer):
            found.setdefault((turn, f"answer of {seat} to {question_id(position.state)}"), []).append(text)
        elif isinstance(form, forms.Defend):
            found.setdefault((ANY_TURN, form.space), []).append(f"As {seat}: {text}")
        elif pregame and isinstance(form, pregame.orders) and not pregame.sealed:
            found.setdefault((turn, pregame.decision.id), []).append(text)
        elif form.phase:
            for name in _phases_settled(position, turn, start, form.phase):
                found.setdefault((turn, name), [])
            if (turn, form.phase) in found and not _is_idle(form):
                found[turn, form.phase].append(text)
            if _may_pass_guns(position, form):
                found.setdefault((turn, "flights"), []).append(text)
        if isinstance(form, forms.EndTurn):
            turn, start = turn + 1, 0
    return found


def _phases_settled(position: Position, turn: int, start: int, phase: str) -> Iterator[str]:
    """Yields the phases with dice that an order settles. Earlier ones count: not to attack is a choice."""
    names = phase_names(position)
    # What comes before research can change what its dice find.
    early = names[: names.index("research")]
    for name in names[start : names.index(phase) + 1]:
        # An early phase stays open after a mail has used it, and that mail had its stakes.
        used = name in early and turn == position.turn_number and position.state.undo
        if name in (*early, "research", "combat") and (name == phase or not used):
            yield name


def _may_pass_guns(position: Position, form: forms.Form) -> bool:
    """Says whether this is a noncombat flight, in a game where guns fire at those."""
    book, order = position.book, form.order if isinstance(form, forms.If) else form
    if form.phase != "noncombat" or not book.has_rule_on(FLIGHT_HOME):
        return False
    flying = {
        forms.AIRCRAFT,
        forms.EVERYTHING,
        *(kind for kind in book.kinds if book.kinds[kind].domain == "air"),
    }
    return isinstance(order, forms.Move | forms.Land) and any(group.kind in flying for group in order.force)


def _is_idle(form: forms.Form) -> bool:
    only_a_heading = isinstance(form, forms.Attack) and not form.clause
    return only_a_heading or isinstance(form, forms.Checked) or form == forms.Research(0)
