"""Putting in their place the orders that stand under no heading."""

from collections.abc import Sequence

from pbem.games.axis_allies.orders import forms
from pbem.games.axis_allies.orders.context import Said
from pbem.games.reading.problems import Line

_SEQUENCE = ("research", "buy", "combat", "noncombat", "place", "end")


def in_sequence(spoken: Sequence[tuple[Said, Line]]) -> list[tuple[Said, Line]]:
    """An order with no heading goes where its phase is, within its turn."""
    arranged: list[tuple[Said, Line]] = []
    turn: list[tuple[Said, Line]] = []
    for entry in spoken:
        turn.append(entry)
        if isinstance(entry[0].form, forms.EndTurn | forms.Undo):
            arranged += [*_merged(turn[:-1]), entry]
            turn = []
    return [*arranged, *_merged(turn)]


def _merged(turn: Sequence[tuple[Said, Line]]) -> list[tuple[Said, Line]]:
    ranks: list[int] = []
    reached = 0
    for each, _ in turn:
        phase = each.form.phase
        own = _SEQUENCE.index(phase) if phase in _SEQUENCE else max([reached, *ranks[-1:]])
        # Those with a heading keep the sequence that they were written in, right or wrong.
        reached = reached if each.floating or not phase else max(reached, own)
        ranks.append(own if each.floating or not phase else reached)
    return [entry for _, entry in sorted(zip(ranks, turn, strict=True), key=lambda pair: pair[0])]
