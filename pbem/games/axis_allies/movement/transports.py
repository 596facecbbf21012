"""Transports load, carry and unload their cargo (SE-8)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.forms import Force, Group
from pbem.games.axis_allies.model.loads import can_hold, full_loads, kinds_of
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import STEP, Position
from pbem.games.axis_allies.model.rule import Value
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.named_twice import recalled
from pbem.games.axis_allies.movement.routes import routes
from pbem.games.axis_allies.movement.select_units import check_free, choose, own_units, ranked, travel
from pbem.text.problems import Refused, illegal
from pbem.text.words import listed

MAY_UNLOAD: Value[bool, [Position, Unit]] = Value()
"""Says whether a transport whose turn is otherwise over can still put its cargo ashore."""
MAY_LOAD: Value[bool, [Position, Unit]] = Value()
"""Says whether a transport whose turn is otherwise over can still load where it lies."""
UNLOADING: Value[Unit, [Position, str]] = Value()
"""Gives a transport as it is once it unloads into that territory. It may raise Refused."""


def voyage(play: Play, order: forms.Voyage) -> None:
    owner = order.owner or play.power
    if not play.book.allied(owner, play.power):
        raise illegal("not-yours", f"{owner} is your enemy.", "Use a transport of your own side.", "SE-8.9")
    sailed_earlier = recalled(play, order.origin)
    trials: list[Play] = []
    failures: list[tuple[int, Refused]] = []

    def attempt(start: Play, ship: Unit) -> Play | None:
        trial = start.fork()
        sailed: list[forms.Leg] = []
        try:
            sail(trial, ship, order.legs, sailed)
        except Refused as refusal:
            failures.append((len(sailed), refusal))
            return None
        trial.echo(replace(order, legs=tuple(sailed)))
        return trial

    ships = [ship for ship in transports_in(play, order.origin) if _is_meant(play, ship, order)]
    trials += filter(None, (attempt(play, ship) for ship, *_ in ranked(play, ships)))
    for earlier in sailed_earlier:
        trial = attempt(earlier.play, earlier.ship) if _is_meant(earlier.play, earlier.ship, order) else None
        if trial and earlier.arrives(trial):
            trials.append(trial)
    if not trials:
        raise max(failures, key=lambda failure: failure[0])[1] if failures else _no_such_ship(play, order)
    play.adopt(play.picks.among(trials))


def _is_meant(play: Play, ship: Unit, order: forms.Voyage) -> bool:
    owned = ship.owner == (order.owner or play.power)
    return owned and (not order.holding or _holds(play, ship, order.holding))


def _no_such_ship(play: Play, order: forms.Voyage) -> Refused:
    owner, owners = order.owner or play.power, {ship.owner for ship in transports_in(play, order.origin)}
    if owner in owners:
        reason = f"{owner} has no transport in {order.origin} with just {forms.spell(order.holding)} aboard."
        return illegal("no-units", reason, "Check its cargo against the board in the report.")
    fix = "Check the zone."
    if owners:
        fix = f"To use an ally's, write: {min(owners)} transport in {order.origin}: ..."
    return illegal("no-units", f"{owner} has no transport in {order.origin}.", fix)


def landing_zone(order: forms.Voyage) -> str:
    return [order.origin, *(leg.space for leg in order.legs if isinstance(leg, forms.Sail))][-1]


def transports_in(play: Play, zone: str) -> list[Unit]:
    return [u for u in play.state.at(zone) if play.stats(u).carries and play.book.allied(u.owner, play.power)]


def _holds(play: Play, ship: Unit, force: Force) -> bool:
    """Says whether the ship holds exactly that force, with or without an ally's units beside it."""
    cargo = play.state.passengers(ship)
    wanted = forms.count_kinds(force)
    owners = {group.owner or play.power for group in force}
    return wanted in (Counter(u.kind for u in cargo), Counter(u.kind for u in cargo if u.owner in owners))


def sail(play: Play, ship: Unit, legs: Sequence[forms.Leg], sailed: list[forms.Leg]) -> None:
    """Carries out the legs, and adds each to `sailed` as it goes."""
    # In noncombat movement a later line may put the rest of the load ashore (SE-8.6).
    may_unload = play.book.value(MAY_UNLOAD, ship.moved_in == "noncombat", play, ship)
    only_unloads = may_unload and all(isinstance(leg, forms.Unload) for leg in legs)
    only_loads = play.book.value(MAY_LOAD, False, play, ship) and all(
        isinstance(leg, forms.Load) for leg in legs
    )
    if not (only_unloads or only_loads):
        check_free(play, ship)
    for leg in legs:
        if ship.done and not (only_loads or isinstance(leg, forms.Unload)):
            rule = "SE-8.2" if isinstance(leg, forms.Sail) else "SE-8.5"
            raise illegal("after-unloading", "Unloading ends a transport's turn.", "Unload last.", rule)
        zone = "" if isinstance(leg, forms.Sail) else _same_waters(play, ship, leg.space)
        if zone:
            ship = travel(play, ship, routes(play, ship, zone, ())[0])
            sailed.append(forms.Sail(zone))
        if isinstance(leg, forms.Load):
            _load(play, ship, leg)
            ship = play.state.change(ship, moved_in=play.turn.phase)
        elif isinstance(leg, forms.Unload):
            _unload(play, ship, leg)
            ship = play.book.value(UNLOADING, ship, play, leg.space)
            ship = play.state.change(ship, done=True, moved_in=play.turn.phase)
        elif ship.owner != play.power:
            reason = f"A transport of {ship.owner} sails on its owner's turn."
            raise illegal("not-yours", reason, "Load it now, and unload on a later turn.", "SE-8.9")
        elif leg.space != ship.space or leg.via:
            route = play.picks.among(routes(play, ship, leg.space, leg.via))
            ship, leg = travel(play, ship, route), replace(leg, via=route[1:-1])
        sailed.append(leg)


def _same_waters(play: Play, ship: Unit, territory: str) -> str:
    """Returns a zone on that coast to which the ship has a free step, and so need not be told to sail."""
    coast = play.book.borders[territory] if territory in play.book.land else {}
    if ship.space in coast or ship.done or ship.owner != play.power:
        return ""
    return next(
        (zone for zone, cost in play.exits(ship, ship.space).items() if not cost and zone in coast), ""
    )


def _check_coast(play: Play, ship: Unit, territory: str) -> None:
    coasts = play.book.land_beside(ship.space)
    if territory not in coasts:
        reason = f"The transport is then in {ship.space}, and {territory} is not a coast of that zone."
        fix = f"It can reach {listed(coasts, 'or')} from there." if coasts else "Sail there first."
        raise illegal("not-adjacent", reason, fix, "SE-8.2")


def _load(play: Play, ship: Unit, leg: forms.Load) -> None:
    _check_coast(play, ship, leg.space)
    if play.is_hostile(ship.space):
        raise illegal(
            "hostile-zone", f"Nothing boards in {ship.space}: it is hostile.", "Load elsewhere.", "SE-8.4"
        )

    def fresh(unit: Unit) -> None:
        check_free(play, unit)
        if unit.path:
            reason = f"That {play.book.label(unit.kind)} has moved, and boarding takes a unit's whole move."
            raise illegal("already-moved", reason, "Board on a later turn.", "SE-8.3")

    for group in leg.force:
        _check_room(play, ship, group)
        for unit, _ in choose(play, group, own_units(play, group, leg.space), fresh):
            path = (leg.space, ship.space)
            play.commit(unit, space=ship.space, aboard=ship.id, path=path, moved_in=play.turn.phase)


def _check_room(play: Play, ship: Unit, group: Group) -> None:
    book, stats, cargo = play.book, play.stats(ship), kinds_of(play.state.passengers(ship))
    if can_hold(stats, cargo + Counter({group.kind: group.count})):
        return
    loads = full_loads(stats)
    largest = [load for load in loads if not any(load < other for other in loads)]
    full = listed((book.describe(load).replace(", ", " with ") for load in largest), "or")
    unmixed = "" if stats.carries_mixed else ", never a mix"
    has = f" It has {book.describe(cargo)} aboard." if cargo else ""
    raise illegal("overloaded", f"A transport carries {full}{unmixed}.{has}", "Load less.", "SE-8.1")


def to_unload(play: Play, ship: Unit, kind: str) -> list[Unit]:
    return [u for u in play.state.passengers(ship) if (u.owner, u.kind, u.mission) == (play.power, kind, "")]


def _unload(play: Play, ship: Unit, leg: forms.Unload) -> None:
    _check_coast(play, ship, leg.space)
    assault = play.turn.phase == "combat"
    _check_shore(play, ship, leg.space, assault)
    for group in leg.force:
        own_units(play, replace(group, count=0), ship.space)
        cargo = to_unload(play, ship, group.kind)
        if len(cargo) < group.count:
            reason = f"That transport has {play.book.some(len(cargo), group.kind)} of yours to unload."
            raise illegal("no-units", reason, "Load them first, or unload fewer.", "SE-8.2")
        if assault and not play.kind(group.kind).fights:
            raise illegal(
                "gun-attack", "An AA gun never joins a landing.", "Unload it under Noncombat:.", "SE-5.6"
            )
        # Those that boarded for this attack must land in it; on an ally's ship they must not.
        cargo.sort(key=lambda unit: bool(unit.path) == (ship.owner != play.power))
        for unit in cargo[: group.count]:
            if unit.path and ship.owner != play.power:
                reason = "Units never board and leave an ally's transport in one turn."
                raise illegal("allied-transport", reason, "Unload them on your next turn.", "SE-8.9")
            play.book.enforce(STEP, play, unit, ship.space, leg.space)
            bound = play.commit(unit, mission="landing", target=leg.space, moved_in=play.turn.phase)
            if not assault:
                go_ashore(play, bound)


def _check_shore(play: Play, ship: Unit, territory: str, assault: bool) -> None:
    if closed := play.closed(territory):
        raise Refused([closed])
    if assault and play.is_friendly(territory):
        reason = f"{territory} is friendly, so unloading there is no attack."
        raise illegal("quiet-move", reason, "Put this line under Noncombat:.", "SE-5.2")
    if assault and any(unit.target not in ("", territory) for unit in play.state.passengers(ship)):
        raise illegal(
            "two-landings", "In an attack a transport unloads into one territory.", "Choose one.", "SE-8.6"
        )
    if not assault and not play.is_friendly(territory):
        reason = f"{territory} is not friendly, so landing there is an attack."
        raise illegal("not-friendly", reason, "Put this line under Combat:.", "SE-15.1")
    if play.is_hostile(ship.space) and not (assault and play.attackers(ship.space)):
        reason = f"Cargo cannot land while there are enemy ships in {ship.space}."
        raise illegal(
            "hostile-zone", reason, "Attack them first, on an earlier line under Combat:.", "SE-12.2"
        )


def go_ashore(play: Play, unit: Unit) -> None:
    path = (*unit.path[:1], unit.space, unit.target)
    play.state.change(unit, space=unit.target, aboard=None, path=path, mission="", target="")
