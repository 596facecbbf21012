"""One step of the game: a mail's orders carried out, with the dice that they lead to."""

from collections.abc import Sequence

from pbem.games.axis_allies.agenda import settle, suppose_success
from pbem.games.axis_allies.orders import forms
from pbem.games.axis_allies.orders.writer import write_orders
from pbem.games.axis_allies.play import Given, Play
from pbem.games.axis_allies.stretch import best_stretch
from pbem.games.protocol import Event, HandBack
from pbem.games.reading.problems import Problem, Refused


def run(play: Play, new: Sequence[Given]) -> list[HandBack]:
    """Until the orders run out or somebody must be asked. Raises Refused only before the first die."""
    returned: list[Given] = []
    problems: list[Problem] = []
    while not play.turn.question:
        if play.turn.agenda:
            settle(play)
            continue
        stretch = best_stretch(play)
        if stretch.misfit and not play.rolled and stretch.misfit in new:
            raise Refused(stretch.problems)
        if stretch.misfit:
            cut = play.queue.index(stretch.misfit)
            returned[:0], play.queue = play.queue[cut:], play.queue[:cut]
            problems[:0] = [problem for problem in stretch.problems if problem not in problems]
            continue
        play.adopt(stretch.play)
        if not play.turn.agenda:
            break
    if play.state.winner and play.queue:
        play.warn("The game ended before the rest of your orders.", play.queue[0].order.seat)
        play.queue = []
    _acknowledge_secrets(play, new)
    if not returned:
        return []
    first, *others = problems
    reasons = (first, *(problem for problem in others if not problem.knock_on))
    return [HandBack(returned[0].order.seat, tuple(given.order for given in returned), reasons)]


def _acknowledge_secrets(play: Play, new: Sequence[Given]) -> None:
    kept = [g for g in (*play.secrets, *play.queue) if g in new and not isinstance(g.form, forms.Defend)]
    if kept:
        text = write_orders((order.seat, form) for order, form in kept)
        play.events.append(Event("kept", {"text": text}, (kept[0].order.seat,)))


def rehearse(play: Play, new: Sequence[Given]) -> list[Problem]:
    """The problems that remain if every die goes the sender's way. No dice could mend those."""
    # Another seat's waiting orders are secret, so no refusal may hang on them.
    if not any(given in new for given in play.queue):
        return []
    problems: list[Problem] = []
    lucky = False
    while play.queue and not play.state.winner:
        if play.turn.agenda:
            suppose_success(play)
            lucky = True
            # What the next power can do depends on too much.
            end = next(
                (n + 1 for n, (_, form) in enumerate(play.queue) if isinstance(form, forms.EndTurn)), None
            )
            play.queue = play.queue[:end]
        stretch = best_stretch(play)
        lines = {given.order.line for given in new}
        problems += [p for p in stretch.problems if p.line in lines and not (lucky and _may_mend(play, p))]
        if lucky and any(problem.code == "cannot-afford" for problem in stretch.problems):
            break
        play.adopt(stretch.play)
    return problems


def _may_mend(play: Play, problem: Problem) -> bool:
    """Whether losses or a retreat could take it away, so that success at everything is not its best case."""
    if problem.code == "no-deck":
        return any(unit.fought and play.stats(unit).deck for unit in play.state.units())
    return problem.code in ("cannot-afford", "would-crash", "carrier-must-come")
