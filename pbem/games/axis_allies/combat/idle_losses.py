"""An order of loss is refused if it names another power's unit that cannot be lost, which must be a slip."""

from pbem.games.axis_allies.combat.forces import arriving, opposing
from pbem.games.axis_allies.combat.questions import battles_ahead
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.rule import Reaction
from pbem.games.axis_allies.model.units import Unit
from pbem.text.problems import illegal
from pbem.text.words import listed

LOSSES_NAMED: Reaction[[Play, str, forms.Lose]] = Reaction()
"""Runs with a seat and the order of loss that it has given, to warn of what cannot be followed."""


def check_losses(play: Play, seat: str, order: forms.Attack | forms.Defend) -> None:
    """Raises Refused for a new order only, since a record may hold such an order that was accepted."""
    if isinstance(order.clause, forms.Lose):
        play.book.react(LOSSES_NAMED, play, seat, order.clause)
    if not (play.rehearsal and isinstance(order.clause, forms.Lose)):
        return
    space, entries = order.space, order.clause.entries
    foreign = [entry for entry in entries if entry.owner not in ("", seat)]
    if enemy := next((entry.owner for entry in foreign if not play.book.allied(entry.owner, seat)), ""):
        reason = f"{enemy} is your enemy, and chooses its own losses."
        raise illegal("idle-losses", reason, "Name units of your own side.", "SE-10.3")
    if isinstance(order, forms.Attack):
        idle = _absent(foreign, arriving(play, space))
    elif space in battles_ahead(play) and not play.book.allied(seat, play.power):
        idle = _absent(foreign, opposing(play, space))
    else:
        # Until there is a battle, a longer list may allow for units that are yet to arrive.
        idle = _absent(foreign, list(play.state.at(space))) if space else []
        idle = idle if len(idle) == len(entries) else []
    if idle:
        reason = f"There is no {listed(idle, 'or')} that you could lose in {space}."
        fix = "A name before a unit is its owner. Leave out the name, or the entry."
        raise illegal("idle-losses", reason, fix, "SE-10.3")


def _absent(entries: list[forms.Group], units: list[Unit]) -> list[str]:
    present = {(unit.owner, unit.kind) for unit in units}
    return [f"{entry.owner} {entry.kind}" for entry in entries if (entry.owner, entry.kind) not in present]
