"""A recorded step is judged again, from nothing but what the record shows."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from pbem.audit.dice_proofs import derivation
from pbem.audit.proofs import Wrong, need
from pbem.games.protocol import Data, OmittedNotes, Order, Submission
from pbem.judge.replayable.apply_ruling import apply_line
from pbem.judge.replayable.builder import StepBuilder, public
from pbem.judge.replayable.diff import changes
from pbem.judge.replayable.history import History
from pbem.judge.replayable.request import open_now
from pbem.record.dice.source import Fresh, LoggedDice
from pbem.record.entry import Act, Step, canonical_json
from pbem.text.problems import Line, Refused

_SET_BY_THE_JUDGE = {"dispute": "disputed", "proposal": "proposal", "freeze": "frozen"}
"""The part of the status that an entry of each kind sets with no help from the rules."""

_DIFFERENCES = {
    "events": "the dice and the position agree, but the events are not those recorded",
    "base": "it starts from another step than recorded",
    "decisions": "other decisions are open than recorded",
    "acts": "its acts are not those recorded",
    "status": "what is in force afterwards is not as recorded",
}


def confirm(history: History, step: Step) -> None:
    """Raises Wrong unless the rules give just what the step records."""
    try:
        _compare(history, step)
    except Wrong:
        with suppress(Exception):  # a forged position may not even open
            if any(_holds(history, amended) for amended in _with_omitted_notes(history, step)):
                return
        raise


def _with_omitted_notes(history: History, step: Step) -> Iterator[Step]:
    """Yields the step with each note that it may lack about an order that is still secret."""
    game = history.rules(step.status.options)
    notes = game.omitted_notes(game.load(step.state)) if isinstance(game, OmittedNotes) else ()
    for at, act in enumerate(step.acts):
        for note in notes if set(act.orders) - set(act.used) else ():
            acts = list(step.acts)
            acts[at] = act.model_copy(update={"notes": note | act.notes})
            yield step.model_copy(update={"acts": acts})


def _holds(history: History, step: Step) -> bool:
    try:
        _compare(history, step)
    except Wrong:
        return False
    return True


def _compare(history: History, step: Step) -> None:
    try:
        found = _rejudge(history, step)
    except Wrong:
        raise
    except Exception as error:  # a forged entry can hold anything at all
        raise Wrong(f"it cannot be carried out ({type(error).__name__}: {error})") from None
    for wanted, logged in zip_longest(found.pop("rolls"), step.rolls):
        if wanted != logged:
            raise Wrong(f"roll {(logged or wanted).number} is not the roll that the rules call for")
    state = found.pop("state")
    if canonical_json(state) != canonical_json(step.state):
        raise Wrong(f"the position comes out differently{_first_change(history, step, state)}")
    recorded = dict(step) | {"status": step.status.model_dump(), "acts": _outline(step.acts)}
    for name, value in found.items():
        if canonical_json(value) != canonical_json(recorded[name]):
            raise Wrong(_DIFFERENCES[name])


def _outline(acts: Sequence[Act]) -> list[Any]:
    """Returns the parts of the acts that can be checked. The rest lists orders that may be secret still."""
    return [act.model_dump() if act.line else [act.notes, act.replays] for act in acts]


def _first_change(history: History, step: Step, state: Data) -> str:
    try:
        game = history.rules(step.status.options)
        before, after = (game.summary(game.load(each)) for each in (step.state, state))
        what, recorded, judged = changes(game, before, after)[0]
    except Exception:  # a forged position may not even open
        return ""
    return f" ({what}: {recorded} in the record, {judged} by the rules)"


def _fresh(step: Step) -> Fresh:
    return lambda roll, purpose, sides, die: derivation(step, roll, purpose, sides, die).face


def _rejudge(history: History, step: Step) -> Data:
    """Returns the fields that the step should have, as JSON would hold them."""
    if step.kind == "opening":
        return _opening(history, step)
    last = history.at(step.step - 1)
    builder = StepBuilder(history, last, _fresh(step))
    story: list[Act] | None = None
    for act in step.acts:
        if act.replays:
            if story is None:
                story = builder.story() if builder.replaying else []
            _check_is_next(act, story)
        try:
            _perform(builder, step, act)
        except Refused as refusal:
            raise Wrong(f"the rules refuse it: {refusal}") from None
    if name := _SET_BY_THE_JUDGE.get(step.kind):
        builder.change(**{name: getattr(step.status, name)})
    found = builder.close(step.kind == "ruling", last.decisions)
    return found | {
        "rolls": builder.dice.log,
        "status": builder.status.model_dump(),
        "acts": _outline(builder.acts),
    }


def _opening(history: History, step: Step) -> Data:
    game = history.rules(step.status.options)
    dice = LoggedDice(_fresh(step), 1)
    outcome: Any = game.setup(dice)
    return {
        "events": public(outcome.events),
        "state": game.dump(outcome.state),
        "decisions": {decision.id: 0 for decision in game.decisions(outcome.state)},
        "rolls": dice.log,
    }


def _check_is_next(act: Act, story: list[Act]) -> None:
    first = story.pop(0) if story else None
    same = first and (first.replays, first.line) == (act.replays, act.line)
    if not (first and same and set(act.orders) <= set(first.orders)):
        raise Wrong(f"it does again something that is not the next act of step {act.replays}")


def _perform(builder: StepBuilder, step: Step, act: Act) -> None:
    if act.line:
        apply_line(builder, act.line, act.replays)
        return
    known = {
        order.ref: Order(order.seat, order.text, Line(0, order.ref), order.ref) for order in step.revealed
    }
    if missing := set(act.used) - set(known):
        raise Wrong(f"it uses the order {min(missing)} without revealing it")
    need(set(act.answers) <= open_now(builder), "it answers a decision that is not open")
    submission = Submission(
        tuple(known[ref] for ref in act.used if ref in act.orders),
        tuple(known[ref] for ref in act.used if ref not in act.orders),
        frozenset(act.answers),
        tuple(map(frozenset, act.people)),
        repeated=bool(act.replays),
        notes=act.notes,
    )
    builder.enter(submission, builder.game.apply(builder.state, submission, builder.dice), act.replays)
