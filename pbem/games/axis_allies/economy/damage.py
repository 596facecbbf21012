"""Where a rule says so, a complex carries bombing damage until its owner pays to repair it."""

from math import ceil

from pbem.games.axis_allies.economy.placement import all_complexes
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Value
from pbem.games.axis_allies.model.rulebook import Rulebook

DAMAGE_LIMIT: Value[int, [Position, str]] = Value()
"""Gives the most damage that a territory's complex can carry."""


def has_damage(book: Rulebook) -> bool:
    """Says whether complexes can be damaged in this game."""
    return book.has_rule_on(DAMAGE_LIMIT)


def damage_limit(position: Position, territory: str) -> int:
    return position.book.value(DAMAGE_LIMIT, 0, position, territory)


def damaged(position: Position) -> dict[str, int]:
    """Returns the points of damage in each territory that has any."""
    return {unit.space: unit.bombed for unit in all_complexes(position) if unit.bombed}


def repair_cost(position: Position, points: int) -> int:
    """Returns what so many points cost the power on turn. Only the turn's whole bill is rounded up."""
    rate = max(position.kind(kind).repairs_per_ipc for kind in position.book.kinds)
    return ceil(points / rate)


def repair_bill(position: Position) -> int:
    """Returns what this turn's repairs have cost."""
    return repair_cost(position, sum(points for _, points in position.turn.repairs))


def why_not_damaged(position: Position, territory: str, points: int) -> str:
    """Says why a case or a ruling cannot put so much damage there, or returns ""."""
    if not has_damage(position.book):
        return "Complexes take no damage in this game."
    if not position.complex_in(territory):
        return f"{territory} has no complex."
    if points > (most := damage_limit(position, territory)):
        return f"The complex in {territory} can carry {most} damage at most."
    return ""


def add_damage(position: Position, territory: str, points: int) -> None:
    """Adds to the damage on a territory's complex, if it has one. A repair adds less than nothing."""
    if factory := position.complex_in(territory):
        position.state.change(factory, bombed=factory.bombed + points)


def cancel_repairs(play: Play) -> None:
    """Takes back this turn's repairs, and refunds them."""
    if not play.turn.repairs:
        return
    play.report("repairs-replaced", power=play.power)
    play.credit(play.power, repair_bill(play), "repair")
    for territory, points in play.turn.repairs:
        add_damage(play, territory, points)
    play.turn.repairs = ()
