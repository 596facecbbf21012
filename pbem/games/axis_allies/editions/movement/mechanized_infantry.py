"""One infantry for each armor may move two spaces with it, and blitz (ED-3.7).

It holds for a kind whose stats have `rides_with`, which a technology sets.
"""

from collections import Counter
from collections.abc import Iterator

from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import RANGE, Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.declaration import MOVE_FAULTS
from pbem.games.axis_allies.movement.routes import PASSAGE
from pbem.text.problems import Problem

rule = Rule("mechanized-infantry", "With Mechanized Infantry, one infantry may go along with each armor")


def _escort(position: Position, unit: Unit) -> Unit | None:
    """Returns a unit that began the turn beside this one, and that it could ride with."""
    kind = position.stats(unit).rides_with
    others = position.state.of(unit.owner) if kind else ()
    return next((other for other in others if (other.kind, other.start) == (kind, unit.start)), None)


@rule.on(RANGE)
def keep_up(move: int, position: Position, unit: Unit, phase: str) -> int:
    escort = _escort(position, unit)
    return max(move, position.stats(escort).move) if escort else move


@rule.on(PASSAGE)
def blitz_along(problem: Problem | None, position: Position, unit: Unit, space: str) -> Problem | None:
    escort = _escort(position, unit)
    may_blitz = escort and position.stats(escort).blitzes and position.turn.phase == "combat"
    return None if may_blitz and not position.defenders(space) else problem


@rule.on(MOVE_FAULTS)
def one_for_each(play: Play) -> Iterator[Problem]:
    moved = [unit for unit in play.all_mine() if unit.moved_in == play.turn.phase]
    seats = Counter((unit.kind, unit.path) for unit in moved)
    for unit in moved:
        stats = play.stats(unit)
        if not stats.rides_with or unit.spent <= stats.move:
            continue
        seats[stats.rides_with, unit.path] -= 1
        if seats[stats.rides_with, unit.path] == -1:
            rider, escort = play.book.label(unit.kind), play.book.label(stats.rides_with)
            reason = f"Each {rider} needs its own {escort} to go with it all the way: {', '.join(unit.path)}."
            fix = f"Send more {play.book.plural(stats.rides_with)} by that route, or send fewer {rider}."
            yield Problem("out-of-range", reason, fix, "ED-3.7", line=play.moved_by.get(unit.id))
