"""The answers that a question about a battle offers, ready to send."""

from collections.abc import Iterator

from pbem.games.axis_allies.combat import retreats, tactics
from pbem.games.axis_allies.orders import forms
from pbem.games.axis_allies.position import Position
from pbem.games.axis_allies.state import Battle
from pbem.games.protocol import Choice


def _usual_losses(position: Position, space: str, side: str) -> forms.Lose:
    usual = position.book.scenario.losses
    at_sea = space in position.book.sea
    kinds = (
        (usual.sea_attack if at_sea else usual.land_attack)
        if side == "attacker"
        else tactics.usual_defence(position, space)
    )
    units = position.attackers(space) if side == "attacker" else position.defenders(space)
    named = len({unit.owner for unit in units}) > 1
    groups = {forms.Group(unit.kind, owner=unit.owner if named else "") for unit in units}
    order = [*kinds, *position.book.kinds]
    return forms.Lose(tuple(sorted(groups, key=lambda group: (order.index(group.kind), group.owner))))


def defender_choices(position: Position, space: str) -> Iterator[Choice]:
    losses = _usual_losses(position, space, "defender")
    if len(losses.entries) > 1:
        yield Choice(str(forms.Defend(space, losses)), "the usual order of loss; rearrange it as you like")
    if ways := retreats.escapes(position, space):
        yield Choice(str(forms.Defend(space, forms.Subs(withdraw=False))), "they fight on")
        for way in ways:
            clause = forms.Subs(True, way, 0 if position.turn.battle else 1)
            yield Choice(str(forms.Defend(space, clause)), "the survivors slip away")


def attacker_choices(position: Position, battle: Battle) -> Iterator[Choice]:
    space = battle.space
    attackers = position.attackers(space)
    ways = retreats.ways_back(position, battle) if retreats.on_surface(position, attackers) else [""]
    if retreats.may_retreat(position, battle):
        yield from (Choice(str(forms.Retreat(way)), "break off the attack") for way in ways)
    if subs := retreats.submarines(position, attackers):
        ways = retreats.ways_back(position, battle, subs)
        yield from (Choice(str(forms.Subs(True, way)), "the rest fight on") for way in ways)
    yield Choice(str(_usual_losses(position, space, "attacker")), "fight on, with this order of loss")
    yield Choice("fight to the end", "fight on without stopping")
