"""Units that are not placed are kept, and may be placed in any later turn (ED-15.6)."""

from collections.abc import Iterator

from pbem.games.axis_allies.economy.placement import UNITS_WAIT, UNPLACED_FATE
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.turn.decisions import NOTES
from pbem.games.axis_allies.turn.phases import TURN_END, UNPLACED
from pbem.games.axis_allies.turn.ready_placement import what_fits
from pbem.text.problems import illegal

rule = Rule(
    "unplaced-units-wait", "Units that are not placed wait for a later turn", amends={"SE-16.8": "ED-15.6"}
)
rule.announces("units-wait", "{power} keeps {units} to place in a later turn.")


@rule.on(UNITS_WAIT)
def they_do(wait: bool) -> bool:
    return True


@rule.on(UNPLACED_FATE)
def kept(fate: str) -> str:
    return "kept for a later turn"


@rule.on(UNPLACED)
def hold_back(play: Play, anyway: bool) -> None:
    # Holding units back is legal, but far more often the Place line has been forgotten.
    if not anyway and (fitting := what_fits(play)):
        reason = f"You have room for {play.book.describe(fitting)}, which you have not placed."
        fix = "Add them under Place:, or write End turn anyway to keep them for a later turn."
        raise illegal("unplaced", reason, fix, "ED-15.6", knock_on=True)
    play.report("units-wait", power=play.power, units=dict(play.turn.bought))


@rule.on(TURN_END)
def keep(play: Play) -> None:
    play.state.set_waiting(play.power, play.turn.bought)


@rule.on(NOTES)
def waiting_units(position: Position) -> Iterator[str]:
    for power, units in position.state.waiting.items():
        if power != position.power:
            yield f"{power} has {position.book.describe(units)} waiting to be placed."
