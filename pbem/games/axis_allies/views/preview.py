"""A dry run says what orders would do if every attack succeeded, with no dice and no change."""

from collections.abc import Iterator, Sequence

from pbem.games.axis_allies.combat.questions import announce_battles
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import ParsedOrder, Play
from pbem.games.axis_allies.movement import landing
from pbem.games.axis_allies.odds.answers import OddsPreview
from pbem.games.axis_allies.turn.pending import suppose_success
from pbem.games.axis_allies.turn.run import rehearse
from pbem.games.axis_allies.views.recap import tales
from pbem.games.protocol import Event
from pbem.text.problems import Problem

_SPENDING = (
    "research",
    "purchase",
    "refund",
    "neutrality",
    "movement",
    "the sale",
    "repair",
    "unplaced units",
)


def account(play: Play, new: Sequence[ParsedOrder], certain: Sequence[Problem]) -> Iterator[Event]:
    """Yields the routes, cost, odds and warnings. Research is taken to fail, so that prices are today's."""
    power = play.power
    preview = OddsPreview(play)
    # A mail that only answers a question leads to battles that were declared before it.
    declared = play.fork() if play.turn.agenda and new else None
    problems = rehearse(play, new, False, preview)
    yield from _worth_showing(play, {str(form) for _, form in new})
    if declared and not preview.battles:
        announce_battles(declared)
        yield from (event for event in declared.events if event.kind == "declared")
        suppose_success(declared, False, preview)
    yield from (Event("odds", preview.odds_or_limit(space), (power,)) for space in preview.battles)
    notes = [
        f"Line {problem.line.number} works only with the right dice. {problem.message}"
        for problem in problems
        if problem.line and problem not in certain and not (certain and problem.knock_on)
    ]
    ends_turn = any(isinstance(form, forms.EndTurn) for _, form in new)
    if play.power == power and not ends_turn and any(form.phase for _, form in new):
        notes += _unfinished(play)
    yield from (Event("warning", {"text": note}, (power,)) for note in notes)


def _worth_showing(play: Play, written: set[str]) -> Iterator[Event]:
    for event in play.events:
        routed = event.kind == "order" and event.data["text"] not in written
        spent = event.kind == "cash" and event.data["reason"] in _SPENDING
        if routed or spent or event.kind in ("declared", "flew-home", "warning"):
            yield event
        else:
            told = tales(play.book, event)
            yield from (Event("supposed", {"text": line.text}) for line in told if not line.rolls)


def _unfinished(play: Play) -> Iterator[str]:
    if doomed := landing.bring_down(play.fork()):
        yield f"{landing.describe_doomed(play, doomed)} cannot get home, and will need a landing order."
    if play.turn.bought:
        yield f"You will still have to place {play.book.describe(play.turn.bought)}."
    yield "These orders do not end your turn."
