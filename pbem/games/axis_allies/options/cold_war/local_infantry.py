"""In Roger Cooper's 1962, each home territory can raise one infantry a turn without a complex."""

from pbem.games.axis_allies.economy.placement import (
    WITHOUT_COMPLEX,
    owned_all_turn,
    room_without_complex,
    usable_complexes,
)
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.turn.decisions import CHOICES
from pbem.games.axis_allies.turn.phases import phases_ahead
from pbem.games.protocol import Choice
from pbem.text.problems import Problem
from pbem.text.words import listed

rule = Rule(
    "local-infantry",
    "One infantry a turn can be placed in each territory with no working complex that is worth at least 1, "
    "has been the power's all turn, and was originally its own or joined it freely",
    editions=CLASSIC_ONLY,
)

INFANTRY = "infantry"


def _is_home(position: Position, territory: str) -> bool:
    joined = position.state.slots.get("non-aligned", {}).get("joined", {}).get(territory)
    willing = bool(joined) and position.book.allied(joined, position.power)
    return willing or position.book.original[territory] == position.power


def _objection(position: Position, territory: str) -> str:
    if not owned_all_turn(position, territory):
        return f"{position.power} has not held it since the turn began"
    if not _is_home(position, territory):
        return f"it is not an original territory of {position.power}"
    if not position.book.land[territory].value:
        return "it is worth nothing"
    raised = any(unit.new and unit.kind == INFANTRY for unit in position.state.at(territory))
    return "it can raise only 1 infantry a turn" if raised else ""


@rule.on(WITHOUT_COMPLEX)
def one_infantry(room: int | Problem, position: Position, kind: str, space: str) -> int | Problem:
    if kind != INFANTRY or space not in position.book.land:
        return room
    if position.complex_in(space) and space in usable_complexes(position):
        return room
    if objection := _objection(position, space):
        reason = f"{space} has no complex that you can use, and {objection}."
        return Problem("no-complex", reason, "Place it elsewhere.", rule.name)
    return 1


@rule.on(CHOICES)
def suggest(choices: tuple[Choice, ...], position: Position) -> tuple[Choice, ...]:
    ahead = phases_ahead(position)
    may_buy = "buy" in ahead and position.holds_capital(position.power)
    if "place" not in ahead or not (may_buy or position.turn.bought.get(INFANTRY)):
        return choices
    if not (sites := [name for name in position.book.land if room_without_complex(position, INFANTRY, name)]):
        return choices
    offer = Choice("Place: 1 infantry in <space>", f"one each, with no complex, in {listed(sites)}")
    at = next((n for n, choice in enumerate(choices) if "End turn" in choice.text), len(choices))
    return (*choices[:at], offer, *choices[at:])
