"""Roger Cooper's 1962 has its own rule for income from conquests.

Land that was originally an enemy's never pays. Any other that is captured or recaptured misses its owner's
next income. Land that began with no seated power pays whoever holds it.
"""

from collections.abc import Iterator

from pbem.games.axis_allies.economy.capture import CAPTURE
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import INCOME, Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.model.state import SpaceMark
from pbem.games.axis_allies.turn.decisions import NOTES
from pbem.text.words import listed

rule = Rule(
    "occupation-income",
    "Land that was originally the enemy's never pays, and other captured land misses its owner's next income",
    editions=CLASSIC_ONLY,
)

NEWLY_TAKEN = "newly taken"


def _is_occupied(position: Position, territory: str) -> bool:
    book, original = position.book, position.book.original[territory]
    return original in book.powers and not book.allied(original, position.state.owners[territory])


@rule.on(CAPTURE)
def note_the_capture(play: Play, territory: str) -> None:
    others = tuple(mark for mark in play.state.marks if (mark.space, mark.name) != (territory, NEWLY_TAKEN))
    mark = SpaceMark(territory, NEWLY_TAKEN, play.state.owners[territory])
    play.state.marks = others if _is_occupied(play, territory) else (*others, mark)


@rule.on(INCOME)
def unpaid(value: int, position: Position, territory: str) -> int:
    return 0 if _is_occupied(position, territory) or position.is_marked(territory, NEWLY_TAKEN) else value


@rule.on(NOTES)
def what_does_not_pay(position: Position) -> Iterator[str]:
    held = [name for name in sorted(position.state.owners) if position.book.land[name].value]
    if occupied := [name for name in held if _is_occupied(position, name)]:
        yield f"Occupied, and paying nothing: {listed(occupied)}."
    if taken := [name for name in held if position.is_marked(name, NEWLY_TAKEN)]:
        yield f"Newly taken, and left out of the owner's next income: {listed(taken)}."
