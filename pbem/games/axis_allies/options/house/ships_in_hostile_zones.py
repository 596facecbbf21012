"""Ships may be placed in hostile zones (SE-18.2).

No battle follows that turn. Ships that stay among enemies on their own turn attack, as they always do.
"""

from collections.abc import Iterator

from pbem.games.axis_allies.editions.classic import no_ships_among_enemies
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.turn.decisions import NOTES

rule = Rule(
    "ships-in-hostile-zones",
    "New ships can be placed among enemy ships; on its own turn each power there must then leave or attack",
    replaces=frozenset({no_ships_among_enemies.name}),
    editions=CLASSIC_ONLY,
)


_WHAT_FOLLOWS = "On its turn each power attacks, unless it leaves under Combat."


@rule.on(NOTES)
def shared_waters(position: Position) -> Iterator[str]:
    for zone in () if position.turn.agenda else position.book.sea:
        ships = position.only("sea", position.state.at(zone))
        if len({position.book.side[ship.owner] for ship in ships}) > 1:
            yield f"Both sides have ships in {zone}. {_WHAT_FOLLOWS}"
