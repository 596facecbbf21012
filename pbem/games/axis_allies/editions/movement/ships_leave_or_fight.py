"""Ships that begin their turn in a hostile zone leave in combat movement, or attack there (ED-6.7).

A carrier's fighters may leave too. If the ships all go without them, they attack only when ordered to.
"""

from collections.abc import Iterator

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.declaration import CHOSEN_BATTLES, HAS_ERRAND, MUST_ATTACK
from pbem.games.axis_allies.movement.select_units import WHAT_IT_DID
from pbem.games.axis_allies.turn.decisions import NOTES

rule = Rule(
    "ships-leave-or-fight", "Ships that begin their turn in a hostile zone must leave under Combat, or attack"
)


@rule.on(HAS_ERRAND)
def fighters_leave_too(has_errand: bool, play: Play, unit: Unit) -> bool:
    left = unit.start in play.book.sea and bool(play.enemy_ships(unit.start))
    return has_errand or (play.flies(unit) and left and not play.is_hostile(unit.space))


def _only_fighters_stayed(position: Position, space: str) -> bool:
    units = position.attackers(space) if space in position.book.sea else []
    return bool(units) and all(position.flies(unit) and not unit.path for unit in units)


@rule.on(MUST_ATTACK)
def ships_must(must: bool, position: Position, space: str) -> bool:
    return must and not _only_fighters_stayed(position, space)


@rule.on(CHOSEN_BATTLES)
def fighters_may(play: Play) -> list[str]:
    spaces = sorted({unit.space for unit in play.all_mine()})
    zones = [zone for zone in spaces if _only_fighters_stayed(play, zone) and play.is_hostile(zone)]
    named = {form.space for _, form in play.secrets if isinstance(form, forms.Attack)}
    # A Battle line is secret until its battle is over, and the attack is not.
    chosen = play.decided("fighters attack", lambda: sorted(named & set(zones))) if zones else []
    return [zone for zone in zones if zone in chosen]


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
