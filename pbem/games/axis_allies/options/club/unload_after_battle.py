"""In the AAMC club's reading of SE-8.8, a transport that fought and won may unload what it holds."""

from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.model.state import PendingAction
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.declaration import ATTACK_DECLARED
from pbem.games.axis_allies.movement.transports import MAY_UNLOAD

rule = Rule(
    "unload-after-battle",
    "A transport that fought and won may unload in noncombat movement, where it lies",
    forgets=True,
    editions=CLASSIC_ONLY,
)


@rule.on(MAY_UNLOAD)
def after_a_victory(may: bool, position: Position, ship: Unit) -> bool:
    # No ship retreats into a zone that has a battle (SE-11.4), so one that is still in such a zone stayed.
    won = ship.fought and ship.space in position.turn.fronts and not position.is_hostile(ship.space)
    return may or (won and ship.id not in position.slot(rule).get("assaulting", ()))


@rule.on(ATTACK_DECLARED)
def note_the_assaults(play: Play, action: PendingAction) -> None:
    """Notes the transports that unload in an assault, which still do nothing more (SE-8.7)."""
    for unit in play.mine(action.space):
        if unit.mission == "landing":
            play.state.slots.setdefault(rule.name, {"assaulting": []})["assaulting"].append(unit.aboard)
