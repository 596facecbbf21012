"""One step of the game carries out a mail's orders, with the dice that they lead to."""

from collections.abc import Container, Iterator, Sequence
from itertools import product

from pbem.games.axis_allies.combat.questions import announce_battles
from pbem.games.axis_allies.economy.buying import BONUS_DUE
from pbem.games.axis_allies.economy.research import prices_in_doubt
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.forms import write_orders
from pbem.games.axis_allies.model.play import ParsedOrder, Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.turn.accept import this_turn
from pbem.games.axis_allies.turn.pending import BattleViewer, settle, suppose_success
from pbem.games.axis_allies.turn.phases import phase_names, phase_number
from pbem.games.axis_allies.turn.player_totals import mismatch
from pbem.games.axis_allies.turn.unit_search import best_attempt
from pbem.games.protocol import Event, HandBack
from pbem.text.problems import Line, Problem, Refused, worth_telling


def run(play: Play, new: Sequence[ParsedOrder]) -> list[HandBack]:
    """Plays until the orders run out or somebody must be asked. Raises Refused only before the first die."""
    returned: list[ParsedOrder] = []
    problems: list[Problem] = []
    while not play.turn.question:
        if play.turn.agenda:
            settle(play)
            continue
        attempt = best_attempt(play)
        if attempt.misfit and not play.rolled and any(attempt.misfit.order == order for order, _ in new):
            raise Refused(attempt.problems)
        if attempt.misfit:
            cut = [order for order, _ in play.queue].index(attempt.misfit.order)
            returned[:0] = play.queue[cut:]
            play.queue = play.queue[:cut]
            problems[:0] = attempt.problems
            continue
        play.adopt(attempt.play)
        if not play.turn.agenda:
            break
    if play.state.winner and play.queue:
        play.warn("The game ended before the rest of your orders.", play.queue[0].order.seat)
        play.queue = []
    _acknowledge_secrets(play, new)
    returned = [*play.stopped, *returned]
    if not returned:
        return []
    return [HandBack(returned[0].order.seat, tuple(order for order, _ in returned), worth_telling(problems))]


def _acknowledge_secrets(play: Play, new: Sequence[ParsedOrder]) -> None:
    # A Battle line with no clause only fixes the order of the battles.
    clauses = [given for given in play.secrets if given.clause or not isinstance(given.form, forms.Attack)]
    kept = [g for g in (*clauses, *play.queue) if g in new and not isinstance(g.form, forms.Defend)]
    if kept:
        text = write_orders((order.seat, form) for order, form in kept)
        play.events.append(Event("kept", {"text": text}, (kept[0].order.seat,)))


def rehearse(
    play: Play, new: Sequence[ParsedOrder], hopeful: bool = True, viewer: BattleViewer | None = None
) -> list[Problem]:
    """Returns the problems that remain if every die goes the sender's way. No dice could mend those.

    Unless `hopeful`, research fails, and problems that luck might mend are given too.
    """
    # Another seat's waiting orders are secret, so no refusal may hang on them.
    if not any(given in new for given in play.queue):
        play.queue = []
    problems: list[Problem] = []
    trail = [Position(play.book, play.state.copy())]
    lines = {order.line for order, _ in new}
    lucky = False
    while (play.queue or (play.turn.agenda and len(trail) > 1)) and not play.state.winner:
        if play.turn.agenda:
            announce_battles(play)
            suppose_success(play, hopeful, viewer)
            lucky = True
            # What the next power can do depends on too much.
            play.queue = this_turn(play.queue)
            trail.append(Position(play.book, play.state.copy()))
        figures = {order.line for order, form in play.queue if isinstance(form, forms.Cash)}
        attempt = best_attempt(play)
        found = [problem for problem in attempt.problems if problem.line in lines]
        problems += [p for p in found if not (hopeful and lucky and _may_mend(play, p, figures))]
        if lucky and any(problem.code == "cannot-afford" for problem in attempt.problems):
            return problems
        play.adopt(attempt.play)
        trail.append(Position(play.book, play.state.copy()))
    return [*problems, *_check_treasuries(new, trail)]


def _check_treasuries(orders: Sequence[ParsedOrder], trail: Sequence[Position]) -> Iterator[Problem]:
    """Checks stated incomes and cash, in either order, against any moment and outcome of the first turn."""
    ended = len(this_turn(orders))
    for number, (order, form) in enumerate(orders):
        if number >= ended and form.phase:
            return
        if isinstance(form, forms.Treasury) and not _could_be(form, trail):
            income, cash = trail[0].income(form.power), trail[0].state.cash[form.power]
            now = f"{form.power} has an income of {income} and {cash} IPCs"
            if bonus := _bonuses(form.power, trail[:1])[0]:
                now += f", with a bonus of {bonus} to come"
            stated = "/".join(map(str, form.figures))
            yield mismatch(f"{now}, and these orders cannot make that {stated}.", order.line)


def _could_be(stated: forms.Treasury, trail: Sequence[Position]) -> bool:
    """Says whether the turn could leave the power with an income and cash that fit the figures."""
    power, figures = stated.power, stated.figures
    earned = [position.income(power) for position in trail]
    held = {position.state.cash[power] for position in trail}
    own_turn = [position for position in trail if position.power == power == trail[0].power]
    unpaid = [last for last in own_turn[-1:] if "income" in phase_names(last)[phase_number(last) :]]
    for land, bonus in product(range(min(earned), max(earned) + 1), _bonuses(power, trail)):
        treasuries = (*held, *(position.state.cash[power] + land + bonus for position in unpaid))
        for income, cash in product({land, land + bonus}, treasuries):
            if figures in ((income,), (cash,)) or (len(figures) > 1 and set(figures) == {income, cash}):
                return True
    return False


def _bonuses(power: str, trail: Sequence[Position]) -> range:
    """Returns what the power might be paid beside its territories' income, however its battles go."""
    due = [position.book.value(BONUS_DUE, 0, position, power) for position in trail]
    return range(min(due), max(due) + 1)


def _may_mend(play: Play, problem: Problem, figures: Container[Line | None]) -> bool:
    """Says whether other dice could take the problem away, so that winning all is not its best case."""
    if problem.code == "check-failed":
        return problem.line in figures and prices_in_doubt(play)
    if problem.code == "no-deck":
        return any(unit.fought and play.stats(unit).deck for unit in play.state.units())
    if problem.code == "cannot-afford":
        return bool(play.turn.researched)  # to win every battle is the best case for cash
    return problem.chancy or problem.code in ("would-crash", "carrier-must-come")
