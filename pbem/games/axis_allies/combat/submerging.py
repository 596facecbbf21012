"""Submarines can submerge, which takes them out of a battle. An edition's rule says when (ED-11)."""

from collections.abc import Iterator
from dataclasses import replace

from pbem.games.axis_allies.combat import battle_orders, retreats
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.state import Battle, Side
from pbem.games.axis_allies.model.units import Unit, tally
from pbem.games.protocol import Choice
from pbem.text.problems import illegal


def _sides(position: Position, space: str, side: Side) -> tuple[list[Unit], list[Unit]]:
    """Returns that side's submarines, and all its enemies."""
    attackers, defenders = position.attackers(space), position.defenders(space)
    own, enemy = (attackers, defenders) if side == "attacker" else (defenders, attackers)
    return [unit for unit in own if position.stats(unit).submerges], enemy


def _is_hunted(position: Position, enemy: list[Unit]) -> bool:
    return any(position.stats(unit).hunts_subs for unit in enemy)


def submerge(play: Play, battle: Battle, side: Side, rounds_fought: int) -> None:
    """Submerges those of a side's submarines that are ordered to or, with no order, have no target."""
    subs, enemy = _sides(play, battle.space, side)
    if not subs or _is_hunted(play, enemy):
        return
    order = _order(play, battle, side)
    if order and not order.withdraw:
        return
    if isinstance(order, forms.Submerge) and side not in battle.split:
        if rounds_fought < order.rounds_first:
            return
        subs = subs[: order.count or None]
        if order.count and play.turn.battle:
            play.turn.battle = replace(play.turn.battle, split=(*battle.split, side))
    elif retreats.on_surface(play, enemy) or (side == "attacker" and _fights_on(play, battle.space)):
        return
    if order:
        play.used += [given.order for given in retreats.as_given(play, battle, side, order)]
    for unit in subs:
        play.state.change(unit, submerged=True)
    play.report("withdrew", space=battle.space, to="", units=tally(subs), submerged=True)


def _order(play: Play, battle: Battle, side: Side) -> forms.Subs | None:
    if side == "defender":
        return battle_orders.defence_clause(play, battle.defenders, battle.space, forms.Subs)
    return next(iter(battle_orders.attack_clauses(play, battle.space, forms.Subs)), None)


def _fights_on(play: Play, space: str) -> bool:
    return battle_orders.stance(play, space) == "fight to the end" or battle_orders.attacker_asks(play, space)


def without_orders(play: Play, space: str) -> list[str]:
    """Returns the owners of the defending submarines, unless a standing order says what those do."""
    if battle_orders.standing_order(play, battle_orders.leaders(play, space), space, forms.Subs.topic):
        return []
    return [unit.owner for unit in _sides(play, space, "defender")[0]]


def choices(position: Position, space: str, side: Side, soonest: forms.Submerge) -> Iterator[Choice]:
    """Yields the answers about a side's submarines. `soonest` is the order to give before any dice."""
    subs, enemy = _sides(position, space, side)
    if not subs:
        return
    order = forms.Submerge() if position.turn.battle else soonest
    meaning = "they leave the battle, and stay in the zone"
    if _is_hunted(position, enemy):
        order, meaning = forms.Submerge(), "as soon as no enemy destroyer is left"
    if side == "attacker":
        yield Choice(str(order), meaning)
    else:
        yield Choice(str(forms.Defend(space, forms.Subs(withdraw=False))), "they fight on")
        yield Choice(str(forms.Defend(space, order)), meaning)


def check_subs_attack(play: Play, order: forms.Attack | forms.Defend, rule: str) -> None:
    """Raises Refused if an attacker orders submarines to submerge, and has none in the battle."""
    is_for_own_subs = isinstance(order, forms.Attack) and isinstance(order.clause, forms.Submerge)
    if is_for_own_subs and not _sides(play, order.space, "attacker")[0]:
        raise illegal("no-subs", f"You have no submarines in {order.space}.", "Leave this clause out.", rule)
