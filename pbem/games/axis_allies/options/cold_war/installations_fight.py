"""Installations in battle (Roger Cooper's 1962): silos, guns and complexes can be taken as casualties.

Guns stack, and all of them defend on 1, though only one fires at aircraft. The others have no defence, so
they stop nobody: land units that find them unguarded capture the complex and destroy the silos.
"""

from collections.abc import Mapping

from pbem.games.axis_allies.combat.battle_orders import USUAL_LOSSES
from pbem.games.axis_allies.combat.forces import installations
from pbem.games.axis_allies.economy.capture import OVERRUN
from pbem.games.axis_allies.editions.classic import one_gun_a_territory
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.model.rulebook import UNIT_KINDS, Rulebook
from pbem.games.axis_allies.model.state import Side
from pbem.games.axis_allies.model.units import Stats

rule = Rule(
    "installations-fight",
    "Silos, AA guns and complexes can be casualties, and are when nothing else is left; "
    "guns stack and defend on 1, but only one fires at aircraft",
    rank=1,  # after the rules that add kinds of unit
    replaces=frozenset({one_gun_a_territory.name}),
    editions=CLASSIC_ONLY,
)


@rule.on(UNIT_KINDS)
def let_them_take_hits(kinds: Mapping[str, Stats]) -> Mapping[str, Stats]:
    return {
        kind: stats
        if stats.fights
        else stats.but(takes_hits=True, defence=stats.defence + bool(stats.anti_air))
        for kind, stats in kinds.items()
    }


@rule.on(OVERRUN)
def destroy_the_silos(play: Play, territory: str) -> None:
    play.destroy(
        [unit for unit in installations(play, territory) if not play.stats(unit).produces], "overrun"
    )


@rule.on(USUAL_LOSSES)
def last_of_all(kinds: tuple[str, ...], book: Rulebook, side: Side, at_sea: bool) -> tuple[str, ...]:
    """Adds guns, then silos, then the complex to the defender's order of loss on land."""
    if at_sea or side == "attacker":
        return kinds
    rest = {kind: stats for kind, stats in book.kinds.items() if stats.domain != "sea" and kind not in kinds}
    return (
        *kinds,
        *sorted(rest, key=lambda kind: (not rest[kind].fights, rest[kind].produces, rest[kind].cost)),
    )
