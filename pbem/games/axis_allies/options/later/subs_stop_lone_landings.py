"""Transports land troops past enemy subs only with a warship of their own power beside them (ED-12.7)."""

from collections.abc import Iterator

from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.declaration import HAS_ERRAND, MOVE_FAULTS, movers
from pbem.text.problems import Problem

rule = Rule(
    "subs-stop-lone-landings",
    "An assault can ignore enemy subs in its zone only if a warship of its own power is there",
    editions=frozenset({"1942-second-edition"}),
)


def _lands_past_subs(play: Play, zone: str) -> bool:
    subs = any(play.stats(ship).is_sub for ship in play.enemy_ships(zone))
    return subs and any(unit.mission == "landing" for unit in play.mine(zone))


@rule.on(HAS_ERRAND)
def escort(has_errand: bool, play: Play, ship: Unit) -> bool:
    is_warship = bool(play.stats(ship).attack) and not play.flies(ship)
    return has_errand or (is_warship and _lands_past_subs(play, ship.space))


@rule.on(MOVE_FAULTS)
def no_escort(play: Play) -> Iterator[Problem]:
    cargo = {unit.space: unit for unit in movers(play) if unit.mission == "landing"}
    for zone, unit in cargo.items():
        escorted = any(play.stats(ship).attack for ship in play.only("sea", play.mine(zone)))
        if _lands_past_subs(play, zone) and not (escorted or play.is_hostile(zone)):
            reason = f"Enemy subs are in {zone}, and no warship of yours is there to cover the landing."
            fix = "Send one there, or land from another zone."
            yield Problem("no-escort", reason, fix, "ED-12.7", line=play.moved_by[unit.id])
