"""Ships may be placed in hostile zones (SE-18.2).

No battle follows that turn. Ships that stay among enemies on their own turn attack, as they always do.
"""

from pbem.games.axis_allies.editions.classic import no_ships_among_enemies
from pbem.games.axis_allies.editions.movement import ships_leave_or_fight
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.turn.decisions import NOTES

rule = Rule(
    "ships-in-hostile-zones",
    "New ships can be placed among enemy ships; on its own turn each power there must then leave or attack",
    replaces=frozenset({no_ships_among_enemies.name}),
    editions=CLASSIC_ONLY,
)

rule.on(NOTES)(ships_leave_or_fight.shared_waters)
