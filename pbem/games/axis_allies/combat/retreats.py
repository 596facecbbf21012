"""An attacker can retreat from a battle, and submarines can withdraw (SE-11, SE-20.3, SE-20.4)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pbem.games.axis_allies.combat import battle_orders
from pbem.games.axis_allies.combat.fire import casualties, shots
from pbem.games.axis_allies.combat.plan import FirePlan
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import ParsedOrder, Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Value, Veto
from pbem.games.axis_allies.model.state import Battle, Side
from pbem.games.axis_allies.model.units import Unit, tally
from pbem.games.axis_allies.movement.declaration import landing_at

RETREAT: Veto[[Position, str]] = Veto()
"""Forbids the attackers to retreat from a space, in its battle or before it."""
FREE_TO_LEAVE: Value[list[Unit], [Position, str]] = Value()
"""Gives the attackers in a space that a retreat takes out of the battle. The others fight on."""
RETREATS_UNBIDDEN: Value[bool, [Position, FirePlan, int]] = Value()
"""Says whether attackers that have no order about it retreat, and do not fight the round of that number."""
ODDS_ARE_BELOW: Value[bool, [Play, Battle, int]] = Value()
"""Says whether the attack's chance is now below that percentage."""
AIRCRAFT_AT_RISK: Value[bool, [Position, str]] = Value()
"""Says whether the attackers in a space could lose an aircraft in the next round."""
WITHDRAW: Veto[[Position, Unit, str]] = Veto()
"""Forbids a unit to withdraw from a battle to a space."""


def on_surface(position: Position, units: Sequence[Unit]) -> list[Unit]:
    return [unit for unit in units if not position.flies(unit)]


def submarines(position: Position, units: Sequence[Unit]) -> list[Unit]:
    return [unit for unit in units if position.stats(unit).withdraws]


def free_to_leave(position: Position, space: str) -> list[Unit]:
    return position.book.value(FREE_TO_LEAVE, position.attackers(space), position, space)


def is_a_landing(position: Position, space: str) -> bool:
    """Says whether troops have come ashore in the battle for a space, or are sure to."""
    battle = position.turn.battle
    if battle is not None and battle.space == space and battle.amphibious:
        return True
    cargo = landing_at(position, space)
    # After a sea battle the cargo may never land, which leaves the others free to go (SE-12.7).
    in_doubt = all(position.is_hostile(unit.space) for unit in cargo) and position.attackers(space)
    return bool(cargo) and not in_doubt


def approaches(position: Position, space: str) -> tuple[str, ...]:
    """Returns where land units or ships came in from, the most used first (SE-11.2)."""
    units = on_surface(position, position.attackers(space))
    entries = Counter(unit.path[-2] for unit in units if unit.path and unit.aboard is None)
    alike = [entry for entry in entries if (entry in position.book.sea) == (space in position.book.sea)]
    return tuple(sorted(alike, key=lambda entry: (-entries[entry], entry)))


def ways_back(position: Position, battle: Battle, leaving: Sequence[Unit] = ()) -> list[str]:
    """Returns where those units can retreat to, or else where all of them can."""
    fronts = position.turn.fronts if battle.space in position.book.sea else ()
    ways = [way for way in battle.approaches if position.is_friendly(way) and way not in fronts]
    return open_to_all(position, battle.space, ways, leaving)


def open_to_all(position: Position, space: str, ways: list[str], leaving: Sequence[Unit] = ()) -> list[str]:
    """Leaves out any way that is no border, unless a rule opens it to every unit that is leaving."""
    leaving = leaving or on_surface(position, position.attackers(space))
    borders = position.book.borders[space]
    return [way for way in ways if way in borders or all(way in position.exits(u, space) for u in leaving)]


def may_retreat(position: Position, battle: Battle) -> bool:
    if position.book.veto(RETREAT, position, battle.space):
        return False
    only_aircraft = not on_surface(position, free_to_leave(position, battle.space))
    return only_aircraft or bool(ways_back(position, battle))


def escapes(position: Position, zone: str) -> list[str]:
    """Returns where defending subs could go (SE-11.7, SE-11.8), in the order of SE-20.4."""
    subs = submarines(position, position.defenders(zone))
    if not subs:
        return []
    power = subs[0].owner
    open_zones = [
        other
        for other in position.exits(subs[0], zone)
        if other in position.book.sea and other not in position.turn.fronts
        if not position.enemies(other, of=power) and not position.closed_canal(power, zone, other)
        if not position.book.veto(WITHDRAW, position, subs[0], other)
    ]
    return sorted(open_zones, key=lambda other: (not position.state.at(other), other))


def withdraw_attackers(play: Play, battle: Battle) -> None:
    space = battle.space
    subs = submarines(play, play.attackers(space))
    if not subs:
        return
    ways = [way for way in ways_back(play, battle, subs) if not play.book.veto(WITHDRAW, play, subs[0], way)]
    order = next(iter(battle_orders.attack_clauses(play, space, forms.Subs)), None)
    if (order is None or "attacker" in battle.split) and (
        battle_orders.stance(play, space) == "fight to the end" or battle_orders.attacker_asks(play, space)
    ):
        return
    ways.sort(key=lambda zone: (not play.state.at(zone), zone))
    _withdraw(play, battle, subs, ways, order, play.defenders(space))


def withdraw_defenders(play: Play, battle: Battle) -> None:
    space = battle.space
    order = battle_orders.defence_clause(play, battle.defenders, space, forms.Subs)
    subs = submarines(play, play.defenders(space))
    _withdraw(play, battle, subs, escapes(play, space), order, play.attackers(space))


def _withdraw(
    play: Play, battle: Battle, subs: list[Unit], ways: list[str], order: forms.Subs | None, enemy: list[Unit]
) -> None:
    if not subs or not ways or (order and not order.withdraw):
        return
    side: Side = "attacker" if subs[0].owner == play.power else "defender"
    way = ways[0]
    if order and order.to in ("", *ways) and side not in battle.split:
        if battle.round < order.round:
            return
        subs = subs[: order.count or None]
        way = order.to or way
        if order.count and play.turn.battle:
            play.turn.battle = replace(play.turn.battle, split=(*battle.split, side))
    elif on_surface(play, enemy):
        return
    if order:
        play.used += [given.order for given in as_given(play, battle, side, order)]
    _fall_back(play, subs, way)
    play.report("withdrew", space=battle.space, to=way, units=tally(subs))


def as_given(play: Play, battle: Battle, side: Side, clause: forms.Subs) -> list[ParsedOrder]:
    if side == "defender":
        standing = battle_orders.standing_order(play, battle.defenders, battle.space, clause.topic)
        return [standing] if standing else []
    orders = battle_orders.attack_orders(play, battle.space)
    return [given for given in orders if given.clause == clause]


def wants_to_retreat(play: Play, battle: Battle, plan: FirePlan) -> bool:
    space = battle.space
    attackers = play.attackers(space)
    orders = battle_orders.attack_clauses(play, space, forms.Retreat)
    if any(_is_due(play, battle, order) for order in orders):
        return True
    stance = battle_orders.stance(play, space)
    asking = battle_orders.attacker_asks(play, space)
    if stance == "save air at all costs":
        return play.book.value(AIRCRAFT_AT_RISK, _aircraft_at_risk(play, battle, plan), play, space)
    only_aircraft = not on_surface(play, attackers)
    if stance or orders or asking:
        return stance == "save air" and only_aircraft
    saves_air = space in play.book.land and only_aircraft
    return play.book.value(RETREATS_UNBIDDEN, saves_air, play, plan, battle.round + 1)


def _is_due(play: Play, battle: Battle, order: forms.Retreat) -> bool:
    match order.when:
        case "round":
            return battle.round >= order.number
        case "attackers" | "defenders":
            side = play.attackers if order.when == "attackers" else play.defenders
            return sum(order.kind in ("", unit.kind) for unit in side(battle.space)) <= order.number
        case "odds":
            return play.book.value(ODDS_ARE_BELOW, False, play, battle, order.number)
    return True


def _aircraft_at_risk(position: Position, battle: Battle, plan: FirePlan) -> bool:
    """Says whether an aircraft would be lost next round, if every defender hit."""
    attackers, defenders = position.attackers(battle.space), position.defenders(battle.space)
    worst = casualties(position, plan, "attacker", attackers, battle.space)
    for volley in plan.volleys:
        if volley.side == "defender" and volley.fires_in(battle.round + 1):
            dice = shots(position, volley, defenders, attackers)
            # A die that can earn another has no limit to its hits.
            for _ in range(len(attackers) if dice and 0 < volley.repeat_on <= volley.value else dice):
                worst.hit(volley.targets)
    return position.has("air", worst.marked)


def retreat(play: Play, battle: Battle) -> None:
    """Moves the attackers back. Aircraft stay, and fly on from there in noncombat movement (SE-11.3)."""
    leaving = on_surface(play, play.attackers(battle.space))
    way = _way_back(play, battle) if leaving else ""
    play.report("retreated", space=battle.space, to=way, units=tally(play.attackers(battle.space)))
    _fall_back(play, leaving, way)


def retreat_in_part(play: Play, battle: Battle, leaving: Sequence[Unit]) -> None:
    """Takes some attackers out of a battle that the others fight on."""
    space, troops, aircraft = battle.space, on_surface(play, leaving), play.only("air", leaving)
    # The battle may yet pause, and its step must then be checked without the orders that are still secret.
    shown = forms.Retreat | forms.Stance | forms.Lose
    orders = battle_orders.attack_orders(play, space)
    play.used += [given.order for given in orders if isinstance(given.clause, shown)]
    if troops:
        way = _way_back(play, battle)
        play.report("withdrew", space=space, to=way, units=tally(troops))
        _fall_back(play, troops, way)
    if aircraft:
        play.report("withdrew", space=space, to="", units=tally(aircraft))
    for unit in aircraft:
        play.state.change(unit, broke_off=True)


def _way_back(play: Play, battle: Battle) -> str:
    orders = battle_orders.attack_clauses(play, battle.space, forms.Retreat)
    orders.sort(key=lambda order: not _is_due(play, battle, order))
    ways = ways_back(play, battle)
    return next((order.to for order in orders if order.to in ways), ways[0])


def _fall_back(play: Play, units: Sequence[Unit], way: str) -> None:
    for unit in units:
        for rider in play.state.passengers(unit):
            stays = rider.owner == play.power and not play.is_cargo(rider)
            moved = rider._replace(aboard=None) if stays else rider._replace(space=way, mission="", target="")
            play.state.update(rider, moved)
        play.state.change(unit, space=way, aboard=None)
