"""Ships that are told to bombard sail to the zone that the troops land from (SE-12.4)."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pbem.games.axis_allies.combat.battle_orders import able_to_support, named_ships
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.declaration import landing_at
from pbem.games.axis_allies.movement.routes import Route, routes
from pbem.games.axis_allies.movement.select_units import travel
from pbem.text.problems import Problem, Refused, ambiguous, gathering
from pbem.text.words import listed

_NOTE = "ships sent to bombard"


class _Escort(NamedTuple):
    ship: Unit
    route: Route


def bring_support(play: Play) -> Iterator[Problem]:
    """Sails the ships that a bombard clause names and no line has moved."""
    problems: list[Problem] = []
    escorts: list[_Escort] = []
    firing: list[Unit] = []
    for order, form in play.secrets:
        if isinstance(form, forms.Attack) and isinstance(form.clause, forms.Bombard):
            with gathering(problems, order.line):
                escorts += _ships_to_sail(play, form.space, form.clause, firing)
    # The clause is secret until its battle is over, and the move is not.
    if escorts or play.recalls(_NOTE):
        moves: list[list[Any]] = [[ship.id, list(route)] for ship, route in escorts]
        for id, route in play.decided(_NOTE, lambda: moves):
            _sail(play, id, tuple(route))
    yield from problems


def _sail(play: Play, id: int, route: Route) -> None:
    """Moves the ship, and checks the route again, since in an audit it comes from the record."""
    (ship,) = (unit for unit in play.mine(route[0]) if unit.id == id and _is_idle(unit))
    travel(play, ship, routes(play, ship, route[-1], route[1:-1])[0])
    play.echo(forms.Move("combat", (forms.Group(ship.kind, 1),), route[0], route[-1], route[1:-1]))


def _is_idle(ship: Unit) -> bool:
    return not (ship.moved_in or ship.done)


def _ships_to_sail(play: Play, space: str, clause: forms.Bombard, firing: list[Unit]) -> list[_Escort]:
    """Returns the ships that the clause still lacks. All that it claims are added to `firing`."""
    cargo = landing_at(play, space)
    zones = sorted({unit.space for unit in cargo})
    there = named_ships([clause], [s for s in able_to_support(play, zones) if s not in firing], zones)
    firing += there
    if clause.origin in zones:
        return []
    calm = [zone for zone in zones if not play.is_hostile(zone)]
    starts = {ship.start for unit in cargo for ship in play.mine(unit.space) if ship.id == unit.aboard}
    escorts: list[_Escort] = []
    for group in clause.force:
        missing = max(group.count, 1) - sum(group.kind in (ship.kind, forms.EVERYTHING) for ship in there)
        if missing > 0:
            able = [
                _Escort(ship, route)
                for ship in able_to_support(play, [clause.origin] if clause.origin else play.state.stacks)
                if group.kind in (ship.kind, forms.EVERYTHING) and _is_idle(ship) and ship not in firing
                if (route := _way_to(play, ship, calm))
            ]
            chosen = _those_meant(able, starts, group, missing)
            firing += (escort.ship for escort in chosen)
            escorts += chosen
    return escorts


def _way_to(play: Play, ship: Unit, zones: Sequence[str]) -> Route:
    found = []
    for zone in zones:
        try:
            found.append(routes(play, ship, zone, ())[0])
        except Refused:
            continue
    return min(found, key=len, default=())


def _those_meant(able: list[_Escort], starts: set[str], group: forms.Group, missing: int) -> list[_Escort]:
    """Prefers the ships that began beside the transports, and refuses to guess among others."""
    beside = [escort for escort in able if escort.ship.space in starts]
    chosen: list[_Escort] = []
    for tier in (beside, [escort for escort in able if escort not in beside]):
        wanted, zones = missing - len(chosen), sorted({escort.ship.space for escort in tier})
        # "All" is also what a clause with no count says, so it must not sail a fleet.
        if 0 < wanted < len(tier) and (len(zones) > 1 or group.count == forms.ALL):
            what = "ship" if group.kind == forms.EVERYTHING else group.kind
            reason = f"More than one {what} could sail from {listed(zones, 'or')} to bombard."
            first = min(tier, key=lambda escort: escort.ship.space).ship
            example = forms.Bombard((forms.Group(first.kind, wanted),), first.space)
            raise ambiguous("which-unit", reason, f"Say how many, and from where: {example}")
        chosen += tier[:wanted]
    return chosen
