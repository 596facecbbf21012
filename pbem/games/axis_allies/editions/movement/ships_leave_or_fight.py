"""Ships that begin their turn in a hostile zone leave in combat movement, or attack there (ED-6.7)."""

from collections.abc import Iterator

from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.select_units import WHAT_IT_DID
from pbem.games.axis_allies.turn.decisions import NOTES

rule = Rule(
    "ships-leave-or-fight", "Ships that begin their turn in a hostile zone must leave under Combat, or attack"
)


@rule.on(NOTES)
def shared_waters(position: Position) -> Iterator[str]:
    for zone in () if position.turn.agenda else position.book.sea:
        ships = position.only("sea", position.state.at(zone))
        sides = {position.book.side[ship.owner] for ship in ships}
        blocking = {position.book.side[ship.owner] for ship in ships if position.stats(ship).blocks}
        if len(sides) > 1 and blocking:
            who = "each power" if len(blocking) > 1 else f"each power of the {min(sides - blocking)}"
            what_follows = f"On its turn {who} attacks, unless it leaves under Combat."
            yield f"Both sides have ships in {zone}. {what_follows}"


@rule.on(WHAT_IT_DID)
def began_among_enemies(usual: tuple[str, str], play: Play, ship: Unit) -> tuple[str, str]:
    if play.stats(ship).domain != "sea":
        return usual
    if ship.fought and not ship.path and ship.space in play.turn.fronts:
        return "began among enemy ships, did not leave under Combat, and so has fought them", "ED-6.7"
    if ship.moved_in == "combat" and ship.path and play.enemy_ships(ship.start) and not ship.fought:
        return "began among enemy ships, and has had its move", "ED-6.7"
    return usual
