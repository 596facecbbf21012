"""Fighters may escort a raid, and the defender's fighters may intercept it (ED-13.6)."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from pbem.games.axis_allies.combat import battle_orders
from pbem.games.axis_allies.combat.battle_orders import DEFENDERS_CLAUSES, usual_order
from pbem.games.axis_allies.combat.fire import casualties, fire_pool, remove_casualties
from pbem.games.axis_allies.combat.forces import by_piece
from pbem.games.axis_allies.combat.plan import FIRE_PLAN, OTHER_SIDE, FirePhase, FirePlan, OrderOfLoss, Volley
from pbem.games.axis_allies.combat.questions import BATTLE_CHOICES, CONTESTED_RAIDS, UNDECIDED
from pbem.games.axis_allies.combat.raids import RAID_DEFENCES, Defence, bombers, fire_at_raid, raiders
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import ParsedOrder, Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import ReportLine, Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.state import PendingAction, Side
from pbem.games.axis_allies.model.units import Stats, Unit, tally
from pbem.games.axis_allies.movement.declaration import MOVE_FAULTS
from pbem.games.axis_allies.movement.moves import JOINS_RAID
from pbem.games.protocol import Choice, Data
from pbem.text.problems import Problem


class _AirBattle(NamedTuple):
    """How an edition fights in the air."""

    bombers_hit_on: int
    hit_interceptors_fire: bool
    guns_fire_first: bool  # and at the escorts too


_BY_EDITION = {
    "anniversary": _AirBattle(bombers_hit_on=0, hit_interceptors_fire=True, guns_fire_first=True),
    "1942-second-edition": _AirBattle(bombers_hit_on=1, hit_interceptors_fire=False, guns_fire_first=False),
}
_ESCORTS_HIT_ON, _INTERCEPTORS_HIT_ON = 1, 2

rule = Rule(
    "escorts",
    "Fighters may escort a raid, and the defender's fighters may intercept it",
    editions=frozenset(_BY_EDITION),
)


@rule.on(JOINS_RAID)
def any_aircraft(joins: bool, stats: Stats) -> bool:
    return stats.domain == "air"


@rule.on(MOVE_FAULTS)
def nothing_to_escort(play: Play) -> Iterator[Problem]:
    escorts = {u.space: u for u in play.all_mine() if u.mission == "raid" and u.id in play.moved_by}
    for space, escort in escorts.items() if play.turn.phase == "combat" else ():
        if not bombers(play, space):
            reason, fix = f"No bomber raids {space}, and fighters only escort.", "Send a bomber too."
            yield Problem("not-a-bomber", reason, fix, "ED-13.6", line=play.moved_by[escort.id])


@rule.on(DEFENDERS_CLAUSES)
def allow() -> list[type[forms.Clause]]:
    return [forms.Intercept]


def _able(position: Position, space: str) -> list[Unit]:
    """Returns the fighters that could intercept a raid that is still to come."""
    if PendingAction("raid", space) not in position.turn.agenda:
        return []
    return [u for u in position.only("air", position.defenders(space)) if not position.stats(u).raid_dice]


def _order(play: Play, owner: str, space: str) -> ParsedOrder | None:
    return battle_orders.own_order(play, owner, space, forms.Intercept.topic)


@rule.on(CONTESTED_RAIDS)
def where_fighters_stand(position: Position) -> list[str]:
    return [
        each.space for each in position.turn.agenda if each.kind == "raid" and _able(position, each.space)
    ]


@rule.on(UNDECIDED)
def ask(play: Play, space: str) -> list[str]:
    return [fighter.owner for fighter in _able(play, space) if not _order(play, fighter.owner, space)]


@rule.on(BATTLE_CHOICES)
def offer(position: Position, space: str, side: Side) -> Iterator[Choice]:
    if side == "defender" and (fighters := _able(position, space)):
        meaning = "your fighters meet the raid"
        if space in position.turn.fronts:
            meaning += ", and then take no part in the battle there"
        if len(fighters) > 1:
            meaning += f"; or send fewer, as in {forms.Intercept(count=1)}"
        yield Choice(str(forms.Defend(space, forms.Intercept())), meaning)
        yield Choice(str(forms.Defend(space, forms.Intercept(wanted=False))), "they stay down, as is usual")


@rule.on(RAID_DEFENCES)
def with_an_air_battle(defences: tuple[Defence, ...], position: Position) -> tuple[Defence, ...]:
    if _BY_EDITION[position.book.scenario.edition].guns_fire_first:
        return _fire_at_all, _air_battle
    return _air_battle, *defences


def _fire_at_all(play: Play, space: str) -> None:
    fire_at_raid(play, space, raiders(play, space))


def _sent_up(play: Play, space: str) -> list[int]:
    sent: list[Unit] = []
    for (owner, _), fighters in by_piece(_able(play, space)).items():
        order = _order(play, owner, space)
        if order and isinstance(order.clause, forms.Intercept) and order.clause.wanted:
            sent += fighters[: order.clause.count or None]
    return [fighter.id for fighter in sent]


def _air_battle(play: Play, space: str) -> None:
    able = _able(play, space)
    if not (able and raiders(play, space)):
        return
    sent = play.decided(f"interceptors {space}", partial(_sent_up, play, space))
    interceptors = [play.state.change(unit, broke_off=True) for unit in able if unit.id in sent]
    if interceptors:
        play.report("intercepted", space=space, units=tally(interceptors))
        _fight(play, space, {"attacker": raiders(play, space), "defender": interceptors})
        orders = (_order(play, unit.owner, space) for unit in interceptors)
        battle_orders.publish(play, [order for order in orders if order])


def _fight(play: Play, space: str, forces: dict[Side, list[Unit]]) -> None:
    style = _BY_EDITION[play.book.scenario.edition]
    losses: dict[Side, OrderOfLoss] = {
        "attacker": battle_orders.attackers_order_of_loss(play, space),
        "defender": OrderOfLoss((), usual_order(play.book, "defender", False)),
    }
    plan = play.book.value(FIRE_PLAN, FirePlan(space, tuple(_volleys(play, forces, style)), losses), play)
    victims = {side: casualties(play, plan, side, units, space) for side, units in forces.items()}
    for side, enemy in OTHER_SIDE.items():
        firing = forces[side] if style.hit_interceptors_fire else victims[side].standing
        for pool in plan.pools(1, side, False, True):
            fire_pool(play, pool, firing, forces[enemy], victims[enemy], space, 1)
    for side in OTHER_SIDE.values():
        remove_casualties(play, victims[side], side, space, "battle")


def _volleys(position: Position, forces: dict[Side, list[Unit]], style: _AirBattle) -> Iterator[Volley]:
    for owner, kind in by_piece(forces["attacker"]):
        stats = position.kind(kind, owner)
        jets = stats.attack - position.book.kinds[kind].attack
        value = style.bombers_hit_on if stats.raid_dice else _ESCORTS_HIT_ON + jets
        yield Volley(FirePhase.ATTACK, "attacker", owner, kind, value)
    for owner, kind in by_piece(forces["defender"]):
        yield Volley(FirePhase.DEFENCE, "defender", owner, kind, _INTERCEPTORS_HIT_ON)


@rule.tells("intercepted")
def tell(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    text = f"Intercepting over {it['space']}: {book.describe_all(it['units'])}."
    yield ReportLine(text, power=next(iter(it["units"])), brief=True)
