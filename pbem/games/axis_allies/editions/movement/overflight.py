"""A gun fires at the enemy aircraft that fly over it on their way to a battle or a raid (SE-9.1, SE-9.5)."""

from collections.abc import Iterator

from pbem.games.axis_allies.combat.raids import fly_over
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import FIRE_OVERHEAD, Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.state import PendingAction
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.carriers import own_aircraft
from pbem.games.axis_allies.movement.declaration import IN_PASSING

rule = Rule("guns-fire-at-overflights", "A gun fires at aircraft that fly over it in a combat move")


@rule.on(FIRE_OVERHEAD)
def any_enemy_gun(fires: bool, position: Position, space: str) -> bool:
    return fires or bool(position.enemy_gun(space))


@rule.on(IN_PASSING)
def under_fire(play: Play, unit: Unit, space: str) -> Iterator[PendingAction]:
    if play.flies(unit) and play.enemy_gun(space):
        yield PendingAction("overflight")


@rule.settles("overflight")
def overflights(play: Play, _: PendingAction) -> None:
    """Rolls one pool for each gun and destination, in route order. A raid or strike has its own."""
    strikes = ("raid", *play.book.resolvers)
    declared = [(each.space, each.kind if each.kind in strikes else "") for each in play.turn.agenda]
    flying = [unit for unit in own_aircraft(play) if unit.moved_in == "combat"]
    declared += [(unit.space, unit.mission) for unit in flying]
    ahead = {unit.id: list(filter(play.enemy_gun, dict.fromkeys(unit.path[1:-1]))) for unit in flying}
    for space, mission in dict.fromkeys(declared):
        on_mission = {unit.id: ahead[unit.id] for unit in flying if unit.mission == mission}
        fly_past_guns(play, space, on_mission)


def fly_past_guns(play: Play, space: str, ahead: dict[int, list[str]]) -> None:
    """Rolls for aircraft that are bound for one space. `ahead` has the guns that each has yet to pass."""
    while flight := [u for u in play.mine(space) if ahead.get(u.id)]:
        firsts = [ahead[unit.id][0] for unit in flight]
        gun = next((g for g in firsts if all(g not in ahead[unit.id][1:] for unit in flight)), firsts[0])
        pool = [unit for unit in flight if gun in ahead[unit.id]]
        for unit in pool:
            ahead[unit.id].remove(gun)
        fly_over(play, gun, pool)
