"""Capital elimination ("Rule Variants"): a power whose capital falls is out of the game for good.

Its units stay where they are and defend. Its land earns nothing, and is never liberated for it.
"""

from collections.abc import Iterator
from dataclasses import replace

from pbem.games.axis_allies.combat.battle_orders import ASK_DEFENDERS
from pbem.games.axis_allies.combat.retreats import WITHDRAW
from pbem.games.axis_allies.economy.capture import CAPITAL_TAKEN, CAPTURE, NEW_OWNER
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import INCOME, Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.turn.decisions import NOTES
from pbem.games.axis_allies.turn.phases import PHASES, SITS_OUT, Phase
from pbem.text.problems import Problem

rule = Rule(
    "capital-elimination",
    "A power whose capital falls is out for good: its units defend but never move, its land earns nothing, "
    "and whoever takes that land from the enemy keeps it",
    editions=CLASSIC_ONLY,
)


def is_out(position: Position, power: str) -> bool:
    """Says whether the power's capital has fallen: in play, by a ruling, or before the option was on."""
    holder = position.state.owners.get(position.book.capital[power], power)
    return power in position.slot(rule).get("out", ()) or holder != power


@rule.on(CAPITAL_TAKEN)
def eliminate(play: Play, power: str) -> None:
    out = play.slot(rule).get("out", ())
    if power not in out:
        play.state.slots[rule.name] = {"out": [*out, power]}
        play.report("eliminated", power=power)


def _out_of_the_game(power: str, fix: str) -> Problem:
    return Problem("eliminated", f"{power} lost its capital, and is out of the game.", fix, rule.name)


@rule.on(CAPTURE)
def no_way_back(play: Play, territory: str) -> None:
    """Puts an ally out whose capital is retaken, in case its fall was never recorded."""
    for power in play.book.powers:
        if play.book.capital[power] == territory and play.book.allied(power, play.power):
            eliminate(play, power)


@rule.on(SITS_OUT)
def takes_no_turn(skipped: bool, position: Position, power: str) -> bool:
    return skipped or is_out(position, power)


@rule.on(PHASES)
def can_only_pass(phases: tuple[Phase, ...], position: Position) -> tuple[Phase, ...]:
    """Bars all but End turn, in a turn that had begun when a ruling put its power out."""
    if not is_out(position, position.power):
        return phases
    barred = _out_of_the_game(position.power, "Send only End turn.")
    return tuple(phase if phase.name == "end" else replace(phase, barred=barred) for phase in phases)


@rule.on(ASK_DEFENDERS)
def holds_nobody_up(asking: bool, position: Position, power: str) -> bool:
    return asking and not is_out(position, power)


@rule.on(WITHDRAW)
def stands_fast(position: Position, unit: Unit, space: str) -> Problem | None:
    return _out_of_the_game(unit.owner, "Its units stay and fight.") if is_out(position, unit.owner) else None


@rule.on(INCOME)
def earns_nothing(value: int, position: Position, territory: str) -> int:
    return 0 if is_out(position, position.state.owners[territory]) else value


@rule.on(NEW_OWNER)
def captor_keeps_it(owner: str, position: Position, territory: str) -> str:
    return position.power if is_out(position, owner) else owner


@rule.on(NOTES)
def who_is_out(position: Position) -> Iterator[str]:
    out = (power for power in position.book.powers if is_out(position, power))
    return (f"{power} is out of the game. Its units only defend." for power in out)


rule.announces("eliminated", "{power} is out of the game, and takes no more turns.")
