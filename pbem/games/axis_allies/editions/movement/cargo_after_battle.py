"""In Revised a transport may still load or unload where it lies after the battles (ED-8.4)."""

from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.state import PendingAction
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.declaration import ATTACK_DECLARED
from pbem.games.axis_allies.movement.select_units import WHAT_IT_DID
from pbem.games.axis_allies.movement.transports import MAY_LOAD, MAY_UNLOAD

rule = Rule(
    "cargo-after-battle",
    "A transport that won a battle may load or unload there, and one that made a landing may unload the rest",
    forgets=True,
)


@rule.on(ATTACK_DECLARED)
def note_who_began_among_enemies(play: Play, _: PendingAction) -> None:
    """Notes the transports that ED-6.7 binds, while the enemies are still there to be seen."""
    if rule.name not in play.state.slots:
        ships = [unit for unit in play.all_mine() if play.stats(unit).carries]
        play.state.slots[rule.name] = {"bound": [ship.id for ship in ships if play.is_hostile(ship.start)]}


def _may_work(position: Position, ship: Unit) -> bool:
    """Says whether the transport won its battle, or made a landing without one."""
    if position.turn.phase != "noncombat" or ship.id in position.slot(rule).get("bound", ()):
        return False
    # No ship retreats into a zone that has a battle, so one that is still in such a zone stayed.
    won = ship.space in position.turn.fronts and not position.is_hostile(ship.space)
    return won if ship.fought else bool(ship.beach)


def _has_loaded(position: Position, ship: Unit) -> bool:
    return ship.fought and any(unit.moved_in == "noncombat" for unit in position.state.passengers(ship))


@rule.on(MAY_UNLOAD)
def unload(may: bool, position: Position, ship: Unit) -> bool:
    return (may or _may_work(position, ship)) and not _has_loaded(position, ship)


@rule.on(MAY_LOAD)
def load(may: bool, position: Position, ship: Unit) -> bool:
    return may or (_may_work(position, ship) and not ship.beach)


@rule.on(WHAT_IT_DID)
def say_what_is_left(usual: tuple[str, str], play: Play, ship: Unit) -> tuple[str, str]:
    if ship.id in play.slot(rule).get("bound", ()):
        return "began among enemy ships", "ED-6.7"
    if play.stats(ship).carries and ship.fought and _may_work(play, ship):
        return "has fought, and so may load or unload where it lies, but not sail or do both,", "ED-8.4"
    return usual
