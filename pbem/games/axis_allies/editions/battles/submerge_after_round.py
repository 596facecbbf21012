"""Submarines may submerge after a round, unless they face a destroyer (ED-11.3, ED-11.4)."""

from collections.abc import Iterator

from pbem.games.axis_allies.combat import submerging
from pbem.games.axis_allies.combat.battle import STAGES, Stage
from pbem.games.axis_allies.combat.clauses import CHECK_CLAUSE
from pbem.games.axis_allies.combat.questions import BATTLE_CHOICES, UNDECIDED
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.state import Battle, Side
from pbem.games.protocol import Choice
from pbem.text.problems import illegal

rule = Rule(
    "submerge-after-round",
    "Submarines may submerge after a round, if no enemy destroyer is left",
    amends={"SE-11.5": "ED-11.3", "SE-20.4": "ED-11.8"},
    explains={
        "ED-11.3": "After a round, submarines that face no destroyer may submerge: the attacker's "
        "before it may retreat, and the defender's after.",
        "ED-11.8": "Unless ordered otherwise, submarines submerge once they have nothing to fire at.",
    },
)


def _attackers(play: Play, battle: Battle) -> None:
    submerging.submerge(play, battle, "attacker", battle.round)


def _defenders(play: Play, battle: Battle) -> None:
    submerging.submerge(play, battle, "defender", battle.round)


@rule.on(STAGES)
def attacker_decides_first(stages: tuple[Stage, ...]) -> tuple[Stage, ...]:
    usual = {stage.name: stage for stage in stages}
    return (
        usual["fire"],
        Stage("attacker's subs", _attackers),
        usual["ask attacker"],
        Stage("attacker's answer", _attackers),
        usual["retreat"],
        usual["ask defenders"],
        Stage("defender's subs", _defenders, heeds_standing_orders=True),
    )


@rule.on(CHECK_CLAUSE)
def check(play: Play, order: forms.Attack | forms.Defend) -> None:
    submerging.check_subs_attack(play, order, "ED-11.3")
    clause = order.clause
    if isinstance(clause, forms.Submerge) and clause.before and clause.round == 1:
        reason = "In this edition submarines fight one round before they may submerge."
        fix = f"Write: {forms.Submerge(round=1, count=clause.count)}"
        raise illegal("too-soon-to-submerge", reason, fix, "ED-11.3")


@rule.on(UNDECIDED)
def ask(play: Play, space: str) -> list[str]:
    return submerging.without_orders(play, space)


@rule.on(BATTLE_CHOICES)
def offer(position: Position, space: str, side: Side) -> Iterator[Choice]:
    return submerging.choices(position, space, side, forms.Submerge(round=1))
