"""Judging a recorded step again, from nothing but what the record shows."""

from typing import Any

from pbem.dice import chain
from pbem.dice.logged import Fresh, LoggedDice
from pbem.dice.source import Purpose
from pbem.games.protocol import Data, Order, Submission
from pbem.games.reading.problems import Line, Refused
from pbem.judge.bench import Bench, public
from pbem.judge.history import History
from pbem.record import Act, Step


class Differs(Exception):
    """Today's rules do not give what the record says. The text says how."""


def derivation(step: Step, roll: int, purpose: Purpose, sides: int, die: int) -> chain.Derivation:
    throw = step.throw
    if not throw or not throw.link:
        raise Differs("the rules call for a new die, and the record shows no link for it")
    key = chain.key(throw.link, throw.beacon.signature if throw.beacon else "")
    return chain.derive(key, step.game, throw.orders_hash, roll, purpose, sides, die)


def _fresh(step: Step) -> Fresh:
    return lambda roll, purpose, sides, die: derivation(step, roll, purpose, sides, die).face


def rejudge(history: History, step: Step) -> Data:
    """The fields that the step should have, as JSON would hold them. Raises Differs."""
    if step.kind == "opening":
        return _opening(history, step)
    last = history.at(step.step - 1)
    bench = Bench(history, last, _fresh(step))
    story: list[Act] | None = None
    for act in step.acts:
        if act.replays:
            story = bench.story() * bench.replaying if story is None else story
            _check_is_next(act, story)
        try:
            _perform(bench, step, act)
        except Refused as refusal:
            raise Differs(f"the rules refuse it: {refusal}") from None
    found = bench.close(step.kind == "ruling", last.decisions)
    return found | {"rolls": bench.dice.log}


def _opening(history: History, step: Step) -> Data:
    game, dice = history.rules(step.status.options), LoggedDice(_fresh(step), 1)
    outcome: Any = game.setup(dice)
    return {
        "events": public(outcome.events),
        "state": game.dump(outcome.state),
        "decisions": {decision.id: 0 for decision in game.decisions(outcome.state)},
        "rolls": dice.log,
    }


def _check_is_next(act: Act, story: list[Act]) -> None:
    first = story.pop(0) if story else None
    if (
        not first
        or (first.replays, first.line) != (act.replays, act.line)
        or set(act.orders) - set(first.orders)
    ):
        raise Differs(f"it does again something that is not the next act of step {act.replays}")


def _perform(bench: Bench, step: Step, act: Act) -> None:
    if act.line:
        bench.rule(act.line, act.replays)
        return
    known = {
        order.ref: Order(order.seat, order.text, Line(0, order.ref), order.ref) for order in step.revealed
    }
    if missing := set(act.used) - set(known):
        raise Differs(f"it uses the order {min(missing)} without revealing it")
    submission = Submission(
        tuple(known[ref] for ref in act.used if ref in act.orders),
        tuple(known[ref] for ref in act.used if ref not in act.orders),
        frozenset(act.answers),
        tuple(map(frozenset, act.people)),
        repeated=bool(act.replays),
        notes=act.notes,
    )
    bench.enter(submission, bench.game.apply(bench.state, submission, bench.dice), act.replays)
