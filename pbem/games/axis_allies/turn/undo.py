"""Undo goes back to the start of the turn, or to its attacks or last dice, and says what it took back."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.state import State
from pbem.games.axis_allies.model.units import tally
from pbem.games.protocol import Event


def undo(play: Play) -> None:
    order = play.queue.pop(0).order
    play.used.append(order)
    if not (earlier := play.state.undo):
        play.warn("There was nothing to undo. Declared attacks and rolled dice stand.")
        return
    play.echo(forms.Undo())
    kept = {unit.id for unit in earlier.units()}
    play.report("undone", units=tally(unit for unit in play.state.units() if unit.id not in kept))
    # It is addressed to the players, since a new public event would keep released games from verifying.
    taken_back = {"seat": play.power, "what": list(_taken_back(play, earlier))}
    play.events.append(Event("taken-back", taken_back, tuple(play.book.powers)))
    for power, cash in earlier.cash.items():
        play.credit(power, cash - play.state.cash[power], "undo")
    play.state, play.moved_by = earlier.copy(), {}


def _taken_back(play: Play, earlier: State) -> Iterator[str]:
    """Yields each purchase, move, placement and sale that has been made since that state."""
    was = {unit.id: unit for unit in earlier.units()}
    bought = Counter(play.turn.bought)
    changes: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for unit in play.state.units():
        before = was.pop(unit.id, None)
        if not before:
            bought[unit.kind] += 1
            changes["placing", f"in {unit.space}"][unit.kind] += 1
        elif before.space != unit.space:
            changes["moving", f"from {before.space} to {unit.space}"][unit.kind] += 1
    for unit in was.values():
        changes["giving up", f"in {unit.space}"][unit.kind] += 1
    if play.turn.repairs != earlier.turn.repairs:
        yield from (f"repairing {points} in {space}" for space, points in play.turn.repairs)
    if since := bought - Counter(earlier.turn.bought):
        yield f"buying {play.book.describe(since)}"
    for (verb, where), kinds in sorted(changes.items()):
        yield f"{verb} {play.book.describe(kinds)} {where}"
