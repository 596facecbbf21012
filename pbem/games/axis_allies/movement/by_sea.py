"""Land units that were ordered over water need a voyage, which is found here."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.forms import Group
from pbem.games.axis_allies.model.loads import Cargo, fullest_load, kinds_of
from pbem.games.axis_allies.model.play import Play, Tie
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.named_twice import is_ordered, recalled
from pbem.games.axis_allies.movement.routes import spread
from pbem.games.axis_allies.movement.select_units import own_units, ranked, too_few
from pbem.games.axis_allies.movement.shared_voyages import (
    leave_room,
    loads_mix,
    record,
    shared_voyages,
    troops_to_come,
)
from pbem.games.axis_allies.movement.transports import landing_zone, sail, to_unload, transports_in
from pbem.text.problems import Problem, Refused, ambiguous, gathering, illegal
from pbem.text.words import listed


def find_voyages(play: Play, order: forms.Move) -> None:
    """Ships land units that were ordered across, onto or off the water with no transport named."""
    for force in [order.force] if loads_mix(play) else [(group,) for group in order.force]:
        # Cargo may have sailed already, on a transport that an earlier line took.
        for group in () if order.origin in play.book.sea and shared_voyages(play, order) else force:
            _check_present(play, group, order.origin)
        to_come = troops_to_come(play, order)
        while force:
            force = _without(force, _ship_some(play, replace(order, force=force), to_come))


def _ship_some(play: Play, order: forms.Move, to_come: Cargo) -> Cargo:
    """Ships one load, and returns it. An earlier line's transport comes first, unless it must go further."""
    shared = shared_voyages(play, order)
    direct, longer = ([each for each in shared if each.is_longer == way] for way in (False, True))
    chosen = play.picks.among([*direct, None, *longer])
    if not chosen:
        load = leave_room(play, forms.count_kinds(order.force), to_come)
        try:
            return _one_voyage(play, replace(order, force=_part(order.force, load)) if load else order)
        except Refused:
            if direct or not longer:
                raise
            chosen = longer[0]
    play.adopt(chosen.play)
    return chosen.cargo


def _check_present(play: Play, group: Group, origin: str) -> None:
    present = len(own_units(play, group, origin))
    if origin in play.book.sea:
        present = sum(u.kind == group.kind and not u.mission for u in play.mine(origin))
    if present < group.count:
        raise too_few(play, group, origin, present)


def _part(force: forms.Force, cargo: Cargo) -> forms.Force:
    """Returns the force with the cargo's numbers, and one group for each kind."""
    groups = {group.kind: group for group in force}
    return tuple(replace(group, count=cargo[kind]) for kind, group in groups.items() if cargo[kind])


def _without(force: forms.Force, cargo: Cargo) -> forms.Force:
    return _part(force, forms.count_kinds(force) - cargo)


class _Tried(NamedTuple):
    voyage: forms.Voyage
    cargo: Cargo
    moves: int
    play: Play
    start: Play
    ship: Unit
    via: tuple[str, ...] = ()  # the zones by which another line sails the ship

    @property
    def carried(self) -> int:
        return self.cargo.total()

    @property
    def zone(self) -> str:
        return landing_zone(self.voyage)

    @property
    def ends(self) -> tuple[str, str, str]:
        return self.voyage.origin, self.voyage.owner, self.zone


def _one_voyage(play: Play, order: forms.Move) -> Cargo:
    """Ships as much of the order's force as one transport can take, and returns what that was."""
    fleet = [ship for zone in sorted(play.state.stacks) for ship in transports_in(play, zone)]
    fleet = [ship for ship in fleet if order.ship in ("", ship.space)]
    sailed_earlier = recalled(play, order.ship)
    problems: list[Problem] = []
    by_ship = {ship: found for ship in fleet if (found := _legal_voyages(play, ship, order, problems))}
    by_ship = {ship: voyages for ship, voyages in by_ship.items() if ship.owner == play.power} or by_ship
    again = [
        tried._replace(via=earlier.order.via)
        for earlier in sailed_earlier
        for tried in _legal_voyages(earlier.play, earlier.ship, order, [])
        if earlier.arrives(tried.play)
    ]
    if not (by_ship or again):
        reason = (
            f"No transport can take {forms.spell(order.force)} from {order.origin} to {order.destination}."
        )
        because = f" {problems[0].reason}" if problems else ""
        raise illegal("no-transport", reason + because, "Check that one with room is within range.", "SE-8.2")
    # Of transports that do not differ, one is enough to try.
    unlike = {ship for ship, *_ in ranked(play, fleet)}
    able = [voyages for ship, voyages in by_ship.items() if ship in unlike]
    if again or _have_rivals(list(by_ship.values()), forms.count_kinds(order.force).total()):
        chosen = _likeliest(play, [*chain.from_iterable(able), *again])
    else:
        chosen = play.picks.among(sorted((first for first, *_ in able), key=lambda tried: -tried.carried))
    # A record may hold such an order that was accepted, so only a new one is asked about.
    if (
        play.rehearsal
        and not order.by_sea
        and order.origin in play.book.land
        and _starts_a_battle(play, chosen)
    ):
        reason = f"That voyage would start a sea battle in {chosen.zone}, where you send no other unit."
        raise ambiguous("which-voyage", reason, f'If you mean it, write "{chosen.voyage}".')
    record(chosen.start, chosen.play, chosen.ship, chosen.voyage, frozenset((*order.via, *chosen.via)))
    play.adopt(chosen.play)
    return chosen.cargo


def _legal_voyages(play: Play, ship: Unit, order: forms.Move, problems: list[Problem]) -> list[_Tried]:
    """Returns the ship's shortest voyage to each landing zone, and adds to `problems` why others fail."""
    found: dict[str, _Tried] = {}
    for legs, cargo, moves in _possible_voyages(play, ship, order):
        trial = play.fork()
        sailed: list[forms.Leg] = []
        with gathering(problems):
            sail(trial, ship, legs, sailed)
            owner = "" if ship.owner == play.power else ship.owner
            voyage = forms.Voyage(order.phase, ship.space, tuple(sailed), owner=owner)
            found.setdefault(landing_zone(voyage), _Tried(voyage, cargo, moves, trial, play, ship))
    return list(found.values())


def _have_rivals(by_ship: list[list[_Tried]], wanted: int) -> bool:
    """Says whether there is a choice of landing zones, or of ships that are not all needed."""
    all_needed = sum(voyages[0].carried for voyages in by_ship) <= wanted
    competing = by_ship[:1] if all_needed or len(by_ship[0]) > 1 else by_ship
    return len({tried.ends for voyages in competing for tried in voyages}) > 1


def _starts_a_battle(play: Play, tried: _Tried) -> bool:
    """Says whether the voyage ends among enemy ships that no other order of the mail attacks."""
    attacked = {form.destination for _, form in play.run if isinstance(form, forms.Move)}
    attacked |= {landing_zone(form) for _, form in play.run if isinstance(form, forms.Voyage)}
    return play.is_hostile(tried.zone) and tried.zone not in attacked and not play.mine(tried.zone)


def _likeliest(play: Play, options: list[_Tried]) -> _Tried:
    """Prefers a ship that need not sail, then one that the mail sails that way, then a short voyage."""

    def rank(tried: _Tried) -> tuple[bool, bool, int, bool]:
        ordered = is_ordered(play, tried.voyage.origin, tried.zone)
        return tried.moves > 0, not ordered, tried.moves, _starts_a_battle(play, tried)

    def is_as_likely(tried: _Tried) -> bool:
        # A short voyage into an enemy fleet is no likelier than a longer one to calm water.
        is_safer = _starts_a_battle(play, chosen) and not _starts_a_battle(play, tried)
        return tried.ends != chosen.ends and (is_safer or rank(tried) == rank(chosen))

    options.sort(key=lambda tried: (rank(tried), -tried.carried))
    point = len(play.picks.met)
    at = play.picks.among(range(len(options)))
    chosen = options[at]
    if rivals := [n for n in range(at + 1, len(options)) if is_as_likely(options[n])]:
        choices = listed(dict.fromkeys(f'"{options[n].voyage}"' for n in (at, *rivals)), "or")
        asking = ambiguous("which-voyage", "More than one voyage would do that.", f"Write {choices}.")
        play.picks.ties.append(Tie(point, rivals, play.in_hand, asking.problems[0]))
    return chosen


def _possible_voyages(
    play: Play, ship: Unit, order: forms.Move
) -> Iterator[tuple[list[forms.Leg], Cargo, int]]:
    """Yields every voyage of this ship that geography allows, shortest first, with its load and length."""
    book, wanted = play.book, forms.count_kinds(order.force)
    if order.origin in book.sea:
        kinds = wanted if ship.space == order.origin else ()
        cargo = wanted & kinds_of(unit for kind in kinds for unit in to_unload(play, ship, kind))
        quays = [order.origin]
    else:
        cargo = _room_for(play, ship, wanted)
        quays = list(book.borders[order.origin])
    force = _part(order.force, cargo)
    beaches = [order.destination] if order.destination in book.sea else list(book.borders[order.destination])

    def reach(start: str, moves: int) -> dict[str, int]:
        found = spread(play, ship._replace(space=start), moves, lambda _, zone: zone in book.sea, False)
        return {route[-1]: cost for cost, route in found}

    # Troops land from the last zone named, if they can.
    onward = book.borders[order.via[-1]] if order.via and order.via[-1] not in beaches else {}
    moves = play.moves_left(ship) if ship.owner == play.power else 0
    pairs = [
        (out + on, quay, beach)
        for quay, out in (reach(ship.space, moves) if cargo else {}).items()
        if quay in quays
        for beach, on in reach(quay, moves - out).items()
        if beach in beaches and set(order.via) <= {*reach(quay, moves - out), ship.space}
        if not order.via or order.via[-1] == beach or beach in onward
    ]
    for length, quay, beach in sorted(pairs):
        if legs := _legs(play, ship, order, force, quay, beach):
            yield legs, cargo, length


def _room_for(play: Play, ship: Unit, wanted: Cargo) -> Cargo:
    """Returns what the ship can take. If only its cargo's kind is in the way, loading will say so."""
    stats, aboard = play.stats(ship), play.state.passengers(ship)
    by_number = Counter({kind: most - len(aboard) for kind, most in stats.carries.items()})
    return fullest_load(stats, wanted, aboard) or wanted & by_number


def _legs(
    play: Play, ship: Unit, order: forms.Move, force: forms.Force, quay: str, beach: str
) -> list[forms.Leg]:
    legs: list[forms.Leg] = []
    if quay != ship.space:
        legs.append(forms.Sail(quay))
    if order.origin in play.book.land:
        legs.append(forms.Load(force, order.origin))
    if beach != quay:
        legs.append(forms.Sail(beach, tuple(z for z in order.via if z not in (ship.space, quay, beach))))
    if order.destination in play.book.land:
        legs.append(forms.Unload(force, order.destination))
    return legs
