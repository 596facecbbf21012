"""Buying at the end ("Rule Variants"): units are bought after all moves, and placed at once."""

from collections.abc import Iterator
from dataclasses import replace

from pbem.games.axis_allies import hooks
from pbem.games.axis_allies.phases import Phase, moved
from pbem.games.axis_allies.play import Play
from pbem.games.axis_allies.position import Position
from pbem.games.axis_allies.rule import Rule
from pbem.games.reading.problems import Problem

rule = Rule(
    "buy-at-end",
    "Units are bought after noncombat movement, just before they are placed and income is collected",
    conflicts=frozenset({"scorched-earth"}),
)


@rule.on(hooks.SEQUENCE)
def read_purchases_last(names: tuple[str, ...]) -> tuple[str, ...]:
    rest = tuple(name for name in names if name != "buy")
    at = rest.index("place")
    return (*rest[:at], "buy", *rest[at:])


@rule.on(hooks.PHASES)
def buy_before_placing(phases: tuple[Phase, ...], position: Position) -> tuple[Phase, ...]:
    turn = moved(phases, "buy", before="place")
    return tuple(_after_the_battles(phase) if phase.name == "buy" else phase for phase in turn)


def _after_the_battles(buying: Phase) -> Phase:
    """Players send a purchase with their attacks, and land afterwards. No dice come between the two."""

    def check(play: Play) -> Iterator[Problem]:
        yield from buying.check(play)
        fought = any(unit.moved_in == "combat" or unit.mission for unit in play.state.of(play.power))
        if not play.queue and not fought:
            play.warn("In this game buying comes after combat. If you still mean to attack, send Undo first.")

    return replace(buying, check=check, leaves_open="noncombat")
