"""Buying at the end ("Rule Variants"): units are bought after all moves, and placed at once."""

from collections.abc import Iterator

from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.movement import landing
from pbem.games.axis_allies.parser.context import SEQUENCE
from pbem.games.axis_allies.turn.phases import PHASES, Phase, moved, with_check
from pbem.text.problems import Problem

rule = Rule(
    "buy-at-end",
    "Units are bought after noncombat movement, just before they are placed and income is collected",
    conflicts=frozenset({"scorched-earth"}),
    editions=CLASSIC_ONLY,
)


@rule.on(SEQUENCE)
def read_purchases_last(names: tuple[str, ...]) -> tuple[str, ...]:
    rest = tuple(name for name in names if name != "buy")
    at = rest.index("place")
    return (*rest[:at], "buy", *rest[at:])


@rule.on(PHASES)
def buy_before_placing(phases: tuple[Phase, ...], position: Position) -> tuple[Phase, ...]:
    return with_check(moved(phases, "buy", before="place"), "buy", _close_movement)


def _close_movement(play: Play) -> Iterator[Problem]:
    if play.turn.decks_owed:
        yield from landing.check_rescue(play, landing.bring_down(play.fork()))
    if not play.queue:
        play.warn("In this game buying comes after all moves. If you have more to make, send Undo first.")
