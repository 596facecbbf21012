"""A mail's orders are sorted by who may give them now, which stay secret, and which are answers."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from pbem.games.axis_allies.combat.clauses import check_clauses, take_standing_orders
from pbem.games.axis_allies.combat.questions import attacks_ahead, undecided
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import ParsedOrder, Play
from pbem.games.axis_allies.model.state import Question, Side
from pbem.games.axis_allies.turn.added_orders import (
    is_anytime_order,
    open_pregame,
    settle_due,
    take_anytime_orders,
    take_pregame,
)
from pbem.games.axis_allies.turn.decisions import question_id, turn_id
from pbem.games.axis_allies.turn.lapsing_answers import mark_answers
from pbem.games.axis_allies.turn.phases import next_power, phase_names
from pbem.games.axis_allies.turn.player_totals import mismatch
from pbem.games.protocol import Order
from pbem.text.problems import Problem, late
from pbem.text.words import listed


def take_orders(
    play: Play, held: Sequence[ParsedOrder], new: Sequence[ParsedOrder], seen: Container[str]
) -> list[Problem]:
    """Fills the play's secrets and queue. `seen` is the decisions that the sender had been told of."""
    if play.state.winner:
        reason = f"The game is over: the {play.state.winner} won."
        over = Problem("game-over", reason, "No more orders can be given.", "SE-17.2")
        return [over.on(new[0].order.line)] if new else []
    play.secrets = [
        given
        for given in held
        if isinstance(given.form, forms.Attack | forms.Defend) or is_anytime_order(given.form)
    ]
    play.queue = [given for given in held if given not in play.secrets]
    problems: list[Problem] = []
    if pregame := open_pregame(play):
        new, problems = take_pregame(play, pregame, new, seen)
    apart = forms.Defend | forms.Answer | forms.Title | forms.Treasury
    for_turn = [given for given in new if not (isinstance(given.form, apart) or is_anytime_order(given.form))]
    problems += take_anytime_orders(play, new)
    mark_answers(play, new, seen)
    problems += [*take_standing_orders(play, new, _destinations(for_turn)), *check_titles(play, new)]
    if problem := _not_now(play, for_turn, seen):
        problems.append(problem)
        for_turn = []
    problems += _out_of_sequence(play, for_turn)
    if play.turn.question and play.turn.question.side == "attacker":
        for_turn = _take_clauses(play, new, for_turn, problems, seen)
    problems += _take_answers(play, new, seen)
    _start_afresh(play, new)
    settle_due(play, for_turn)
    _enqueue(play, for_turn)
    return problems


def _destinations(orders: Sequence[ParsedOrder]) -> Iterator[str]:
    for _, form in orders:
        match form.order if isinstance(form, forms.If) else form:
            case forms.Move(destination=space) | forms.Place(space=space) | forms.Land(zone=space):
                yield space
            case forms.Voyage(legs=legs):
                yield from (leg.space for leg in legs)


def _not_your_turn(order: Order, whose: str) -> Problem:
    fix = (
        "You will get a mail when your turn comes. Defend orders can be sent at any time, "
        f'and a whole turn with no dice can be left ahead under "As {order.seat}:".'
    )
    return Problem("not-your-turn", f"{whose}, not {order.seat}.", fix, "SE-1.1", line=order.line)


def _out_of_sequence(play: Play, orders: Sequence[ParsedOrder]) -> Iterator[Problem]:
    """Objects if the orders after End turn are not the next power's, whatever the dice do."""
    for (ending, form), (order, _) in pairwise(orders):
        ended = isinstance(form, forms.EndTurn)
        due = next_power(play, ending.seat) if ended else ending.seat
        if order.seat != due:
            yield _not_your_turn(order, f"By then it is the turn of {due}")
            return


def _not_now(play: Play, orders: Sequence[ParsedOrder], seen: Container[str]) -> Problem | None:
    if not orders:
        return None
    first, question = orders[0].order, play.turn.question
    if first.seat != play.power:
        return _not_your_turn(first, f"It is the turn of {play.power}")
    if turn_id(play.state) not in seen:
        return late(first.line)
    if (
        question
        and question.side == "defender"
        and not all(isinstance(form, forms.Undo) for _, form in orders)
    ):
        reason = f"Your turn is waiting for {listed(question.seats)} to answer."
        return Problem(
            "waiting", reason, "Send these orders once you have the battle report.", line=first.line
        )
    return None


def _take_clauses(
    play: Play,
    new: Sequence[ParsedOrder],
    for_turn: list[ParsedOrder],
    problems: list[Problem],
    seen: Container[str],
) -> list[ParsedOrder]:
    """Takes the attacker's answer in a paused battle, and returns the orders for after the battles."""
    ending = next(
        (n for n, (_, form) in enumerate(for_turn) if isinstance(form, forms.EndTurn)), len(for_turn)
    )
    clauses = [given for given in for_turn[:ending] if isinstance(given.form, forms.Attack)]
    answered = any(_is_answer(play, form, "attacker") for _, form in new)
    if clauses and question_id(play.state) not in seen:
        problems.append(late(clauses[0].order.line))
    elif not answered and not all(isinstance(form, forms.Undo | forms.Attack) for _, form in for_turn):
        reason, fix = "A battle is waiting for your answer.", "Start with press on, or with retreat."
        problems.append(Problem("waiting", reason, fix, line=for_turn[0].order.line))
    problems += check_clauses(play, clauses)
    play.secrets += clauses
    return [given for given in for_turn if given not in clauses]


def _is_answer(play: Play, form: forms.Form, side: Side) -> bool:
    """Says whether the order answers the open question. One for some other space does not."""
    if isinstance(form, forms.Attack | forms.Defend) and _side(form) == side:
        spaces = [play.turn.battle.space] if play.turn.battle else attacks_ahead(play)
        return form.space in ("", *spaces)
    return isinstance(form, forms.Answer)


def _side(form: forms.Attack | forms.Defend) -> Side:
    return "attacker" if isinstance(form, forms.Attack) else "defender"


def _take_answers(play: Play, new: Sequence[ParsedOrder], seen: Container[str]) -> list[Problem]:
    question = play.turn.question
    asked = question.seats if question else ()
    in_time = question is not None and question_id(play.state) in seen
    problems = []
    for order, form in new:
        if isinstance(form, forms.Answer) and order.seat not in asked:
            reason, fix = "You have no question to answer now.", "Leave this line out."
            problems.append(Problem("no-question", reason, fix, line=order.line))
        elif isinstance(form, forms.Answer) and not in_time:
            problems.append(late(order.line))
        elif isinstance(form, forms.Answer):
            play.used.append(order)
    if question:
        _note_who_answered(play, question, new, in_time)
    return problems


def _note_who_answered(play: Play, question: Question, new: Sequence[ParsedOrder], in_time: bool) -> None:
    answered = {order.seat for order, form in new if in_time and _is_answer(play, form, question.side)}
    waiting = [seat for seat in question.seats if seat not in answered]
    if not play.turn.battle:
        # Standing orders that crossed the question in the post may have settled it all the same.
        wrote = {order.seat for order, _ in new}
        waiting = [seat for seat in waiting if seat not in wrote or seat in undecided(play)]
    waiting = play.decided("waiting", waiting.copy)
    if done := [seat for seat in question.seats if seat not in waiting]:
        play.report("answered", seats=done)
    play.turn.question = replace(question, seats=tuple(waiting)) if waiting else None


def _start_afresh(play: Play, new: Sequence[ParsedOrder]) -> None:
    """Makes a new order of loss, or order for submarines, count its numbers from now in mid-battle."""
    battle = play.turn.battle
    if not battle:
        return
    orders = [
        f for _, f in new if isinstance(f, forms.Attack | forms.Defend) and f.space in ("", battle.space)
    ]

    def renewed(kind: type[forms.Clause]) -> list[str]:
        sides = sorted({_side(form) for form in orders if isinstance(form.clause, kind)})
        return play.decided(f"renewed {kind.topic}", lambda: [*sides])

    losses, subs = renewed(forms.Lose), renewed(forms.Subs)
    play.turn.losses = tuple(
        loss for loss in play.turn.losses if loss.space != battle.space or loss.side not in losses
    )
    play.turn.battle = replace(battle, split=tuple(side for side in battle.split if side not in subs))


def _enqueue(play: Play, orders: list[ParsedOrder]) -> None:
    """Queues new orders. Those for a phase take the place of any that were waiting for it."""
    if play.turn.question and any(isinstance(form, forms.Undo) for _, form in orders):
        done = (
            "Your orders for after the battles are withdrawn." if play.queue else "There was nothing to undo."
        )
        play.warn(f"{done} Declared attacks and rolled dice stand.")
        play.used += [order for order, form in orders if isinstance(form, forms.Undo)]
        play.queue = []
        orders = [given for given in orders if not isinstance(given.form, forms.Undo)]
    orders = _clauses_with_their_moves(orders)
    if not play.queue or not orders:
        play.queue += orders
        return
    names = phase_names(play)
    ours, theirs = this_turn(orders), this_turn(play.queue)
    renewed = {form.phase for _, form in ours}
    kept = [given for given in theirs if given.form.phase not in renewed]
    merged = sorted([*kept, *ours], key=lambda given: names.index(given.form.phase or names[0]))
    queue = [*merged, *(orders[len(ours) :] or play.queue[len(theirs) :])]
    if dropped := [forms.canonical(given.form) for given in play.queue if given not in queue]:
        play.warn(f"Your new orders took the place of these earlier ones: {' / '.join(dropped)}")
    play.queue = queue


def this_turn(orders: Sequence[ParsedOrder]) -> list[ParsedOrder]:
    ends = (n + 1 for n, (_, form) in enumerate(orders) if isinstance(form, forms.EndTurn))
    return list(orders[: next(ends, len(orders))])


def _clauses_with_their_moves(orders: list[ParsedOrder]) -> list[ParsedOrder]:
    """Puts each Battle line after its turn's combat moves, since it may be written anywhere."""
    arranged: list[ParsedOrder] = []
    while turn := this_turn(orders[len(arranged) :]):
        clauses = [given for given in turn if isinstance(given.form, forms.Attack)]
        rest = [given for given in turn if given not in clauses]
        last = max((n + 1 for n, (_, form) in enumerate(rest) if form.phase == "combat"), default=0)
        arranged += [*rest[:last], *clauses, *rest[last:]] if last else turn
    return arranged


def check_titles(play: Play, orders: Sequence[ParsedOrder]) -> Iterator[Problem]:
    """Checks that a title names its turn. With no moves under it, it may name the sender instead."""
    powers, power, number = play.book.powers, play.power, play.state.round
    moving = any(form.phase for _, form in orders)
    for order, form in orders:
        if isinstance(form, forms.EndTurn):
            ended, power = power, next_power(play, power)
            number += powers.index(power) <= powers.index(ended)
        if isinstance(form, forms.Title):
            named = ("", power) if moving else ("", power, order.seat)
            if form.power not in named or form.round not in (0, number):
                reason = f"The turn here is that of {power} in round {number}."
                yield mismatch(reason, order.line, "If these orders are for it, correct the title.")
