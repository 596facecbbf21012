"""Reads the places of a move: where from, by which way and where to, in any sequence."""

from pbem.games.wif.names import Spot
from pbem.games.wif.parsing import WifLine

BASE = Spot("")
"""This goal is the port that the units last left."""

_HOME = "(?:to )?(?:base|port|home)"


def take_places(line: WifLine, to_each: bool) -> tuple[Spot | None, list[str], list[Spot]]:
    """Takes the origin, the places on the way and the goals, once the units are taken. Raises Refused."""
    via = []
    found = line.take("(?:via|through|by way of) {place}")
    while found:
        via.append(found.name("place"))
        found = line.take("(?:via|through|_) (?:and )?{place}")
    marked_origin = line.take_spot("from|out of")
    goal = line.take_spot(f"to|into|for|>|-(?= {{_:place}})|{_HOME} (?:at|in|to)")
    while goal and goal.section is None and (further := line.take_spot(">|-")):  # "> Biscay > Africa 3"
        via.append(goal.place)
        goal = further
    line.take("(?<=_ )(?:back|down)|(?:back|down)(?= _| to| home)")
    is_home, returns = line.take(_HOME), line.opening.typed("verb").lower() == "return"
    if not goal and line.has("(?:to|into|>) (?:{section}|convoy|{n})"):
        goal = Spot("", line.take_section())
    origin = marked_origin or line.take_spot()
    if not goal and (is_home or returns):
        goal = line.take_spot() or BASE
        if not is_home:
            line.guesses.append(f"I took that for a return to {goal.place or 'base'}.")
    goals = [line.need(goal, "That does not say where to.")]
    if to_each and origin and not marked_origin and origin.place in line.play.scenario.areas:
        return None, via, _with_other_goals(line, [*goals, origin])  # it was the second of the list
    return origin, via, _with_other_goals(line, goals) if to_each else goals


def _with_other_goals(line: WifLine, first: list[Spot]) -> list[Spot]:
    """Takes the rest of "to A, B and C section 2", in which the last section serves for those before."""
    goals = [*first, *iter(line.take_spot, None)]
    shared = line.take_section() if goals[-1].section is None else goals[-1].section
    return [Spot(goal.place, shared if goal.section is None else goal.section) for goal in goals]
