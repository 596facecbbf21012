"""Orders are carried out as far as the next dice, choosing among like units so that all of them fit."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from heapq import heappop, heappush
from itertools import takewhile

from pbem import work
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import ParsedOrder, Picks, Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.turn.phases import (
    Phase,
    carry_out,
    leave_phase,
    phase_names,
    phase_number,
    phases,
)
from pbem.games.axis_allies.turn.undo import undo
from pbem.games.protocol import Data
from pbem.text.problems import Problem, Refused
from pbem.text.words import listed

MOST_ORDERS_TRIED = 6_000
"""The bound on the search: this many orders carried out, over all its attempts."""
MOST_POINTS = 300_000
"""The bound on the work of its attempts after the first. All the searches of a step have twice this."""

_DICE_CALLED = "dice called for"
_STOPPED = (
    f"I stopped trying other units and routes at the limit of {MOST_POINTS:,} points of work."
    " If some would fit, name the routes, or send the orders in several mails."
)


@dataclass
class Attempt:
    play: Play
    problems: list[Problem] = field(default_factory=list)
    misfit: ParsedOrder | None = None  # the order that the first problem leaves undone, with all after it
    picks_before: int = 0  # how many picks could have led to that problem

    def fail(self, problem: Problem, given: ParsedOrder, undone_from: ParsedOrder | None = None) -> None:
        if not self.problems:
            self.misfit = undone_from or given
            self.picks_before = len(self.play.picks.met)
        problem = problem.on(given.order.line)
        if problem not in self.problems:
            self.problems.append(problem)


def best_attempt(play: Play) -> Attempt:
    about = f"picks {play.searches}"
    if play.recorded is not None:
        noted = play.recorded.get(f"{play.turn_number} {about}", [])
        found = _attempt(play, dict(noted))
    else:
        found = _with_questions(play, _search(play))
    found.play.searches += 1
    found.play.searched = play.searched
    if plan := found.play.picks.plan:
        # A secret clause can be the reason for a pick.
        found.play.notes[f"{play.turn_number} {about}"] = sorted(map(list, plan.items()))
    return found


@work.measuring()
def _search(play: Play) -> Attempt:
    """Tries the likeliest picks first; then changes one at a time, from the attempt that got furthest."""
    best = latest = _attempt(play, {})
    frontier: list[tuple[int, int, int, dict[int, int]]] = []
    seen: set[frozenset[tuple[int, int]]] = set()
    plan: dict[int, int] = {}
    most = min(play.searched + MOST_POINTS, 2 * MOST_POINTS)
    for _ in range(MOST_ORDERS_TRIED // (len(play.queue) + 10)):
        if not latest.problems:
            return latest
        if len(latest.problems) < len(best.problems):
            best = latest
        for effort, change in _changes(latest):
            changed = plan | change
            key = frozenset(changed.items())
            if key not in seen:
                seen.add(key)
                heappush(frontier, (len(latest.problems), len(plan) + effort, len(seen), changed))
        if not frontier:
            break
        if play.searched >= most:
            best.problems[0] = replace(best.problems[0], fix=f"{best.problems[0].fix} {_STOPPED}")
            break
        plan = heappop(frontier)[-1]
        before = work.ORDERS.spent
        latest = _attempt(play, plan)
        play.searched += work.ORDERS.spent - before
    return best if latest.problems else latest


def _with_questions(play: Play, found: Attempt) -> Attempt:
    """Asks about each pick where another was as likely, fits as well, and leaves the units elsewhere."""
    faults = len(found.problems)

    def is_rival(change: dict[int, int]) -> bool:
        other = _attempt(play, found.play.picks.plan | change)
        return len(other.problems) <= faults and _whereabouts(other.play) != _whereabouts(found.play)

    for tie in found.play.picks.ties:
        if any(problem.line == tie.given.order.line for problem in found.problems):
            continue
        if any(is_rival({tie.point: option}) for option in tie.options):
            # Combat moves go back together.
            first = next((given for given in play.queue if given.form.phase == "combat"), None)
            found.fail(tie.question, tie.given, first if tie.given.form.phase == "combat" else None)
    return found


def _whereabouts(play: Play) -> Counter[tuple[str, ...]]:
    return Counter((unit.space, unit.owner, unit.kind, unit.target) for unit in play.state.units())


def _changes(failed: Attempt) -> Iterator[tuple[int, dict[int, int]]]:
    """Yields other picks before the first problem, with how far each departs: one pick, or a stack's."""
    picks = failed.play.picks
    for point in reversed(range(failed.picks_before)):
        yield from ((1, {point: option}) for option in range(1, picks.met[point]))
    for points in picks.topics.values():
        earlier = [point for point in points if point < failed.picks_before]
        if len(earlier) > 1:
            yield 2, {point: picks.met[point] - 1 for point in earlier}


def _attempt(start: Play, plan: dict[int, int]) -> Attempt:
    play = start.fork()
    play.picks = Picks(plan)
    attempt = Attempt(play)
    # An order that leads to dice may stay secret, if it only closes a phase or is a Battle line.
    note, unseen = f"{_DICE_CALLED} {play.searches}", False
    while not play.turn.agenda and not play.state.winner:
        phase = phases(play)[phase_number(play)]
        unseen = False
        if not phase.orders:
            leave_phase(play)
        elif not play.queue and play.recalls(note):
            play.state.undo = play.state.undo or play.state.copy()
            leave_phase(play)
        elif not play.queue:
            break
        elif _conditions_are_due(play):
            for trouble, given in settle_conditions(play):
                attempt.fail(trouble, given)
        elif problem := _out_of_place(play, play.queue[0]):
            attempt.fail(problem, play.queue.pop(0))
        elif isinstance(play.queue[0].form, forms.Undo):
            undo(play)
        elif isinstance(play.queue[0].form, forms.Stop):
            play.used.append(play.queue[0].order)
            play.stopped, play.queue = play.queue[1:], []
        else:
            play.state.undo = play.state.undo or play.state.copy()
            shown = len(play.used)
            _go_on(attempt, phase)
            unseen = len(play.used) == shown
    is_noted = play.recalls(note) or (unseen and play.turn.agenda and play.recorded is None)
    if is_noted and play.decided(note, lambda: True):
        play.state.undo = None
    return attempt


def omitted_notes(position: Position) -> list[Data]:
    """Returns the notes that a secret order led to this turn's dice, which the first release did not make.

    A note says whether the point to Undo to was dropped, since that release sometimes kept it.
    """
    searches = range(len(position.book.powers) + 1)  # research, or a turn before this one, may come first
    subjects = [f"{position.turn_number} {_DICE_CALLED} {search}" for search in searches]
    return [{subject: dropped} for subject in subjects for dropped in (True, False)]


def _go_on(attempt: Attempt, phase: Phase) -> None:
    """Carries out the next orders if they are for this phase, and else closes it."""
    play = attempt.play
    if play.queue[0].form.phase == phase.name:
        _carry_out(attempt, phase)
        return
    for problem in phase.check_last(play):
        attempt.fail(problem, play.queue[0])
    leave_phase(play)


def _conditions_are_due(play: Play) -> bool:
    this_turn = takewhile(lambda given: not isinstance(given.form, forms.EndTurn), play.queue)
    names = phase_names(play)
    return phase_number(play) > names.index("combat") and any(
        isinstance(form, forms.If) for _, form in this_turn
    )


def _out_of_place(play: Play, given: ParsedOrder) -> Problem | None:
    if given.order.seat != play.power:
        reason = f"By then it is the turn of {play.power}, not {given.order.seat}."
        return Problem("not-your-turn", reason, "Send it when your turn comes.", "SE-1.1", knock_on=True)
    if not given.form.phase:
        return None
    turn = phases(play)
    names = [phase.name for phase in turn]
    number = names.index(given.form.phase)
    if turn[number].barred:
        return turn[number].barred
    if number >= phase_number(play):
        return None
    order = listed(
        (phase.name.capitalize() for phase in turn if phase.orders and phase.name != "end"), "then"
    )
    fix = f"Leave this out. A turn goes {order}, and an order closes the phases before its own."
    if play.state.undo and names.index(play.state.undo.turn.phase) <= number:
        fix = f"A turn goes {order}. Put your orders in that sequence, after Undo if you sent some earlier."
    return Problem("phase-closed", f"{turn[number].title} is over for this turn.", fix, "SE-2.1")


def _carry_out(attempt: Attempt, phase: Phase) -> None:
    """Carries out the run of orders for this phase. Each stands or falls whole, and all are checked."""
    play = attempt.play
    run = list(
        takewhile(lambda given: (given.order.seat, given.form.phase) == (play.power, phase.name), play.queue)
    )
    run = run[:1] if isinstance(run[0].form, forms.EndTurn) else run
    del play.queue[: len(run)]
    first = phase.goes_first
    play.run = sorted(run, key=lambda given: not first(play, given.form)) if first else run
    phase.start(play)
    for given in play.run:
        work.ORDERS.spend(60)
        trial = play.fork()
        trial.in_hand = given
        try:
            carry_out(trial, phase, given.form)
        except Refused as refusal:
            for problem in refusal.problems:
                attempt.fail(problem, given, None if phase.divisible else run[0])
        else:
            play.adopt(trial)
            if given not in play.secrets:
                play.used.append(given.order)
    for problem in phase.check(play):
        culprit = next((given for given in run if given.order.line == problem.line), run[-1])
        attempt.fail(problem, culprit, None if phase.divisible else run[0])
    if phase.one_mail:
        leave_phase(play)
        play.state.undo = None if play.turn.agenda else play.state.undo


def settle_conditions(play: Play) -> Iterator[tuple[Problem, ParsedOrder]]:
    """Takes up or drops each of this turn's conditional orders, once the battles are over."""
    queue: list[ParsedOrder] = []
    for number, given in enumerate(play.queue):
        form = given.form
        if not isinstance(form, forms.If):
            queue.append(given)
        elif problem := _unknowable(play, form):
            yield problem, given
        elif _taken(play, form.space) == form.taken:
            queue.append(ParsedOrder(given.order, form.order))
        else:
            play.warn(f'Left out, as its condition was not met: "{form}".')
        if isinstance(form, forms.EndTurn):
            queue += play.queue[number + 1 :]
            break
    play.queue = queue


def _taken(play: Play, space: str) -> bool:
    return not play.defenders(space) if space in play.book.sea else play.is_friendly(space)


def _unknowable(play: Play, form: forms.If) -> Problem | None:
    names = phase_names(play)
    if form.order.phase in names[: names.index("combat") + 1]:
        reason = "Only what comes after the battles can depend on them."
        return Problem("bad-condition", reason, "Give this order without the condition.", "SE-2.3")
    won = form.space in play.book.land and play.is_friendly(form.space) and not play.was_friendly(form.space)
    if not won and form.space not in play.turn.fronts:
        reason = f"You do not attack {form.space} this turn."
        return Problem("no-battle", reason, "Name a space that you attack.", "SE-10.1", knock_on=True)
    return None
