"""Submarines may submerge instead of firing, unless they face a destroyer (ED-11.5, ED-11.6)."""

from collections.abc import Iterator

from pbem.games.axis_allies.combat import retreats, submerging
from pbem.games.axis_allies.combat.battle import STAGES, Stage
from pbem.games.axis_allies.combat.clauses import CHECK_CLAUSE
from pbem.games.axis_allies.combat.questions import BATTLE_CHOICES, UNDECIDED
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.state import Battle, Side
from pbem.games.axis_allies.odds.matchup import SUBS_LEAVE_AT_ONCE
from pbem.games.protocol import Choice

rule = Rule(
    "submerge-before-fire",
    "Submarines may submerge before any round, if they face no destroyer",
    conflicts=frozenset({"submerge-after-round"}),
    amends={"SE-11.5": "ED-11.5", "SE-20.4": "ED-11.8"},
    explains={
        "ED-11.5": "Before a round, submarines that face no destroyer may submerge: the attacker's first.",
        "ED-11.8": "Unless ordered otherwise, submarines submerge once they have nothing to fire at.",
    },
)


def _attackers(play: Play, battle: Battle) -> None:
    submerging.submerge(play, battle, "attacker", battle.round - 1)


def _defenders(play: Play, battle: Battle) -> None:
    submerging.submerge(play, battle, "defender", battle.round - 1)


@rule.on(STAGES)
def before_the_dice(stages: tuple[Stage, ...]) -> tuple[Stage, ...]:
    return (
        Stage("attacker submerges", _attackers),
        Stage("defender submerges", _defenders, heeds_standing_orders=True),
        *stages,
    )


@rule.on(SUBS_LEAVE_AT_ONCE)
def in_the_odds_too(at_once: bool) -> bool:
    return True


@rule.on(CHECK_CLAUSE)
def check(play: Play, order: forms.Attack | forms.Defend) -> None:
    submerging.check_subs_attack(play, order, "ED-11.5")


@rule.on(UNDECIDED)
def ask(play: Play, space: str) -> list[str]:
    """Asks nobody about submarines that face only aircraft, since neither can hit the other."""
    return submerging.without_orders(play, space) if retreats.on_surface(play, play.attackers(space)) else []


@rule.on(BATTLE_CHOICES)
def offer(position: Position, space: str, side: Side) -> Iterator[Choice]:
    return submerging.choices(position, space, side, forms.Submerge(round=1, before=True))
