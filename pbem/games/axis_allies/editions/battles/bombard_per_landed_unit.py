"""One ship at most bombards for each unit that comes ashore (ED-12.3)."""

from collections.abc import Iterator

from pbem.games.axis_allies.combat.battle_orders import BOMBARDING, bombard_clauses
from pbem.games.axis_allies.combat.clauses import CHECK_CLAUSE
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import CITES, Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.declaration import landing_at
from pbem.games.protocol import Event
from pbem.text.problems import illegal
from pbem.text.words import counted

rule = Rule(
    "bombard-per-landed-unit",
    "One ship may bombard for each unit that lands",
    explains={"ED-12.3": "One ship may bombard for each unit that lands. What it hits still fires back."},
)


@rule.on(BOMBARDING)
def the_strongest(ships: list[Unit], position: Position, troops: int) -> list[Unit]:
    return sorted(ships, key=lambda ship: -position.stats(ship).support)[:troops]


@rule.on(CHECK_CLAUSE)
def check(play: Play, order: forms.Attack | forms.Defend) -> None:
    if not (isinstance(order, forms.Attack) and isinstance(order.clause, forms.Bombard)):
        return
    clauses = bombard_clauses(play, order.space)
    named = sum(max(group.count, 0) for clause in clauses for group in clause.force)
    landing = len(landing_at(play, order.space))
    if order.clause.force and named > landing > 0:
        reason = (
            f"You land {counted(landing, 'unit')} in {order.space}, and name {named} ships to bombard it. "
            "One ship may fire for each unit that lands."
        )
        raise illegal("no-support", reason, f"Name {landing} at most.", "ED-12.3")


@rule.on(CITES)
def cite(position: Position, event: Event) -> Iterator[str]:
    if event.kind == "volley" and event.data["purpose"] == "support":
        yield "ED-12.3"
