"""A suggested reply finds a place for each new unit, and moves old units that are in its way."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, groupby

from pbem.games.axis_allies.economy import placement
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Picks, Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.movement.routes import spread
from pbem.games.axis_allies.turn.phases import phases
from pbem.record.dice.source import NoDice
from pbem.text.problems import Refused


def site_for(position: Position, kind: str) -> str:
    """Returns a territory where a unit of that kind could be placed if it were bought, if there is one."""
    play = Play(position.book, position.state, NoDice()).fork()
    play.turn.bought = {kind: 1}
    for site in _capital_first(play):
        trial = _with_placed(play, kind, site)
        if trial and not _breaks_a_limit(play, trial):
            return site
    return ""


def place_all(play: Play) -> list[forms.Place]:
    """Places all that can be placed, and returns the orders."""

    def urgency(kind: str) -> tuple[bool, bool, int]:
        # A new complex may bring room, and only some complexes can launch ships.
        stats = play.kind(kind)
        return not stats.produces, stats.domain != "sea", -stats.cost

    placed: list[tuple[str, str]] = []
    for kind in sorted(play.turn.bought, key=urgency):
        named = Counter(space for bought, space in play.turn.destined if bought == kind)
        anywhere = ((space, play.turn.bought.get(kind, 0)) for space in _spaces_for(play, kind))
        for space, most in chain(named.items(), anywhere):
            placed += [(space, kind)] * _fill(play, kind, space, most)
    return [
        forms.Place(forms.as_force(Counter(kind for _, kind in entries)), space)
        for space, entries in groupby(placed, key=lambda entry: entry[0])
    ]


def moves_for_room(play: Play, kinds: Sequence[str]) -> Iterator[forms.Form]:
    """Yields noncombat moves that might let a new unit of those kinds be placed. They may be illegal."""
    for kind in kinds:
        yield from _out_of_the_way(play, kind)
        yield from _to_free_a_piece(play, kind)


def _out_of_the_way(play: Play, kind: str) -> Iterator[forms.Form]:
    """Yields moves by land and then onto transports, from complexes that may hold no more of the kind."""
    book, one = play.book, (forms.Group(kind, 1),)
    sites = _capital_first(play)
    full = [site for site in sites if book.veto(placement.PLACE_IN, play, kind, site)]
    for site in full:
        for name in filter(play.is_friendly, book.land_beside(site)):
            if name not in sites and not book.veto(placement.PLACE_IN, play, kind, name):
                yield forms.Move("noncombat", one, site, name)
    for site in full:
        for zone in book.seas_beside(site):
            if any(kind in play.stats(ship).carries for ship in play.mine(zone)):
                yield forms.Voyage("noncombat", zone, (forms.Load(one, site),))


def _to_free_a_piece(play: Play, kind: str) -> Iterator[forms.Form]:
    """Yields moves of whole stacks to where the new unit could go, or to others of their kind."""
    trials = ((space, _with_placed(play, kind, space)) for space in _spaces_for(play, kind))
    wanted = [space for space, trial in trials if trial and _breaks_a_limit(play, trial)]
    if not wanted:
        return
    units = [unit for unit in play.all_mine() if unit.kind == kind]
    sizes = Counter(unit.space for unit in units)
    for unit in {unit.space: unit for unit in units if not unit.done}.values():
        in_range = {route[-1] for _, route in spread(play, unit, play.moves_left(unit), lambda *_: True)}
        for to in dict.fromkeys((*wanted, *sizes)):
            if to in in_range and to != unit.space:
                yield forms.Move("noncombat", (forms.Group(kind, sizes[unit.space]),), unit.space, to)


def _fill(play: Play, kind: str, space: str, most: int) -> int:
    """Places as many of those units as the space takes, and returns their number."""
    done, batch = 0, most
    while batch:
        trial = _with_placed(play, kind, space, batch)
        if trial and not _breaks_a_limit(play, trial):
            play.adopt(trial)
            done += batch
            batch = min(batch, most - done)
        else:
            batch //= 2
    return done


def _with_placed(play: Play, kind: str, space: str, count: int = 1) -> Play | None:
    trial = play.fork()
    try:
        placement.place(trial, forms.Place((forms.Group(kind, count),), space))
    except Refused:
        return None
    return trial


def _breaks_a_limit(before: Play, after: Play) -> bool:
    """Says whether the placing adds to what the rules find wrong with the placements taken together."""
    check = next(phase.check for phase in phases(after) if phase.name == "place")
    problems = list(check(after.fork()))
    return bool(problems) and len(problems) > len(list(check(before.fork())))


def _spaces_for(play: Play, kind: str) -> Iterator[str]:
    """Yields the spaces that might take a new unit, the likeliest first."""
    sites = _capital_first(play)
    if play.kind(kind).domain == "sea":
        zones = dict.fromkeys(zone for site in sites for zone in play.book.seas_beside(site))
        yield from sorted(zones, key=lambda zone: (play.is_hostile(zone), not play.mine(zone)))
        return
    yield from sites
    held = [name for name in play.book.land if play.state.owners.get(name) == play.power]
    if not play.book.capital[play.power]:  # such a power needs no complex, and can place at the front
        yield from sorted(held, key=lambda name: _enemies_near(play, name), reverse=True)
        return
    own = [name for name in held if placement.owned_all_turn(play, name)]
    yield from sorted(own, key=lambda name: -play.book.land[name].value)
    taken = sorted(set(held) - set(own))
    yield from (name for name in taken if placement.room_without_complex(play, kind, name))


def _enemies_near(position: Position, territory: str) -> list[tuple[int, int]]:
    """Counts the enemy's territories and units within one step by land, and then within two."""
    beside = position.book.land_beside
    near = {name for name in beside(territory) if not position.is_neutral(name)}
    further = {name for step in near for name in beside(step) if not position.is_neutral(name)}
    hostile = [list(filter(position.is_hostile, names)) for names in (near, further)]
    return [(len(names), sum(len(position.enemies(name)) for name in names)) for names in hostile]


def _capital_first(position: Position) -> Sequence[str]:
    capital = position.book.capital[position.power]
    return sorted(placement.usable_complexes(position), key=lambda site: site != capital)


def what_fits(play: Play) -> Counter[str]:
    """Counts the units that are left to place and could be placed now."""
    trial = play.fork()
    trial.picks = Picks()
    place_all(trial)
    return Counter(play.turn.bought) - Counter(trial.turn.bought)
