"""Transports never fire, are hit last, and are sunk without dice when left alone (ED-10.4 to ED-10.6)."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile

from pbem.games.axis_allies.combat.defenceless import in_range
from pbem.games.axis_allies.combat.idle_losses import LOSSES_NAMED
from pbem.games.axis_allies.combat.plan import FIRE_PLAN, FirePlan
from pbem.games.axis_allies.combat.retreats import RETREATS_UNBIDDEN
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import CITES, Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.movement.declaration import MOVE_FAULTS
from pbem.games.protocol import Event
from pbem.text.problems import Problem

rule = Rule(
    "defenceless-transports",
    "Transports are hit last, and are sunk without dice once nothing protects them",
    amends={"SE-6.4": "ED-10.6", "SE-10.8": "ED-10.4"},
    explains={
        "ED-10.4": "A transport never fires, and takes a hit only when nothing else on its side can.",
        "ED-10.5": "Defending transports that nothing protects are sunk without dice.",
        "ED-10.6": "Attacking transports are sunk without dice only if they have nowhere to retreat to.",
    },
)


def _transports(book: Rulebook) -> tuple[str, ...]:
    ships = {kind: stats for kind, stats in book.kinds.items() if stats.domain == "sea"}
    return tuple(kind for kind, stats in ships.items() if not (stats.attack or stats.defence))


@rule.on(FIRE_PLAN)
def hit_them_last(plan: FirePlan, position: Position) -> FirePlan:
    if plan.space not in position.book.sea:
        return plan
    kinds = _transports(position.book)
    losses = {side: replace(order, last=kinds) for side, order in plan.losses.items()}
    return replace(plan, losses=losses, defenceless=(*plan.defenceless, *kinds))


@rule.on(LOSSES_NAMED)
def warn_if_named_early(play: Play, seat: str, clause: forms.Lose) -> None:
    kinds = _transports(play.book)
    later = dropwhile(lambda entry: entry.kind not in kinds, clause.entries)
    if any(entry.kind not in kinds and play.kind(entry.kind).domain != "land" for entry in later):
        play.warn("Transports are lost last, wherever your order of loss names them (ED-10.4).", seat)


@rule.on(RETREATS_UNBIDDEN)
def flee_when_helpless(retreating: bool, position: Position, plan: FirePlan, number: int) -> bool:
    """Turns transports back once they are under fire, and nothing that is with them has a target."""
    kinds = _transports(position.book)
    under_fire = any(unit.kind in kinds for unit in in_range(position, plan, "defender", number))
    return retreating or (under_fire and not in_range(position, plan, "attacker", number))


@rule.on(MOVE_FAULTS)
def unescorted(play: Play) -> Iterator[Problem]:
    if play.turn.phase != "combat":
        return
    kinds = _transports(play.book)
    moved = {u.space: u for u in play.all_mine() if u.kind in kinds and u.id in play.moved_by}
    for zone, ship in moved.items():
        if play.is_hostile(zone) and not any(play.stats(unit).attack for unit in play.attackers(zone)):
            reason = f"Transports cannot attack by themselves, and there are enemy warships in {zone}."
            fix = "Send a warship or an aircraft too, or keep out."
            yield Problem("unescorted", reason, fix, "ED-10.6", line=play.moved_by[ship.id])


@rule.on(CITES)
def cite(position: Position, event: Event) -> Iterator[str]:
    if (
        event.kind == "lost"
        and event.data["cause"] == "defenceless"
        and event.data["space"] in position.book.sea
    ):
        yield from ("ED-10.5", "ED-10.6")
