"""The bot writes its orders as a person would, from the public position alone."""

from collections.abc import Callable, Sequence

from pbem.games.axis_allies.bot import attacks, fleets, noncombat, placing, purchases
from pbem.games.axis_allies.bot.answers import answer
from pbem.games.axis_allies.bot.evaluation import Evaluation
from pbem.games.axis_allies.game import AxisAllies
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.forms import write_orders
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.state import State
from pbem.games.axis_allies.movement.landing import rescue
from pbem.games.axis_allies.turn.added_orders import open_pregame
from pbem.games.axis_allies.turn.pending import suppose_success
from pbem.games.axis_allies.turn.phases import leave_phase
from pbem.games.protocol import RandomChoice


def write_mail(game: AxisAllies, state: State, seat: str, lot: RandomChoice | None = None) -> str:
    """Returns the orders that the bot would mail for a seat, or "" if the seat is not awaited."""
    if not any(decision.awaited and seat in decision.seats for decision in game.decisions(state)):
        return ""
    if pregame := open_pregame(Position(game.book, state)):
        return lot(pregame.bot_answers) if lot and pregame.bot_answers else pregame.decision.choices[0].text
    orders = answer(game, state, seat) if state.turn.question else _turn_orders(game.book, state)
    return write_orders((seat, order) for order in orders)


def _noncombat(board: Evaluation) -> None:
    # Carriers that must come for their fighters (SE-7.6) are not free for anything else.
    board.add(*rescue(board))
    fleets.ferry(board)
    noncombat.deploy_warships(board)
    noncombat.deploy_troops_and_aircraft(board)
    noncombat.make_room_for_guns(board)


def _end(board: Evaluation) -> None:
    if not board.add(forms.EndTurn()):
        board.orders += (forms.EndTurn(anyway=True),)


_PLANS: dict[str, Callable[[Evaluation], None]] = {
    "research": purchases.research,
    "buy": purchases.buy,
    "combat": attacks.attack,
    "noncombat": _noncombat,
    "place": placing.place,
    "end": _end,
}
"""A phase that an option adds has no plan, and is passed over."""


def _turn_orders(book: Rulebook, state: State) -> Sequence[forms.Form]:
    """Writes the orders of the power on turn, from where the turn stands to the next dice or its end."""
    orders = _write(Evaluation(book, state))
    at_a_loss = forms.EndTurn(anyway=True)
    if state.undo and at_a_loss in orders:
        # A player's earlier orders may have stranded aircraft or purchases, which starting again can mend.
        afresh = _write(Evaluation(book, state.undo, forms.Undo()))
        return orders if at_a_loss in afresh else afresh
    return orders


def _write(board: Evaluation) -> Sequence[forms.Form]:
    while True:
        phase, written = board.phase, len(board.orders)
        if not phase.barred and phase.name in _PLANS:
            has_spent = phase.name == "buy" and (board.purchase or board.turn.repairs)
            if not has_spent:  # starting that again would cancel it
                phase.start(board)
            _PLANS[phase.name](board)
        if phase.name == "end":
            return board.orders
        leave_phase(board)
        if board.turn.agenda:
            if phase.one_mail and len(board.orders) > written:
                return board.orders
            # Dice that no order of ours calls for are reached only by writing past them.
            suppose_success(board)
