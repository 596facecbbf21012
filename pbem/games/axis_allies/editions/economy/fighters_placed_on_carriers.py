"""A new fighter may be placed on its power's carrier, new or old, beside the complex (ED-15.5)."""

from collections.abc import Iterable

from pbem.games.axis_allies.economy.placement import PLACED_AT_SEA
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.carriers import room_for
from pbem.text.problems import illegal

rule = Rule(
    "fighters-placed-on-carriers",
    "A new fighter may be placed on its power's carrier, new or old, beside the complex",
    amends={"SE-16.6": "ED-15.5"},
)


def with_room(play: Play, fighter: Unit, ships: Iterable[Unit]) -> Unit | None:
    """Returns the first of the ships that has room on deck for the fighter."""
    return next((ship for ship in ships if room_for(play, ship, fighter, play.state.passengers(ship))), None)


@rule.on(PLACED_AT_SEA)
def on_any_own_carrier(play: Play, fighter: Unit) -> None:
    if not (carrier := with_room(play, fighter, play.mine(fighter.space))):
        reason = f"{play.power} has no carrier of its own with room for a new fighter in {fighter.space}."
        raise illegal(
            "no-deck", reason, "Place a carrier there too, or place the fighter on land.", "ED-15.5"
        )
    play.state.change(fighter, aboard=carrier.id)
