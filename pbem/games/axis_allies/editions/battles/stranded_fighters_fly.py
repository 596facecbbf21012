"""A defending fighter whose carrier sank may fly one space, where its owner chooses (ED-7.3)."""

from collections.abc import Iterator
from functools import partial

from pbem.games.axis_allies.combat import battle_orders
from pbem.games.axis_allies.combat.battle_orders import DEFENDERS_CLAUSES
from pbem.games.axis_allies.combat.clauses import CHECK_CLAUSE
from pbem.games.axis_allies.combat.questions import BATTLE_CHOICES, UNDECIDED
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import ParsedOrder, Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.state import Side
from pbem.games.axis_allies.model.units import Unit, tally
from pbem.games.axis_allies.movement.carriers import carriers_in, room_for, seat, welcomes
from pbem.games.axis_allies.turn.pending import BATTLES_OVER
from pbem.games.protocol import Choice
from pbem.text.problems import illegal
from pbem.text.words import listed

rule = Rule(
    "stranded-fighters-fly",
    "A defending fighter whose carrier sank may fly one space",
    amends={"SE-10.10": "ED-7.3", "SE-10.11": "ED-7.3"},
    explains={
        "ED-7.3": "A defending fighter that loses its carrier needs a deck or friendly land within one space."
    },
)

_Landed = dict[str, list[Unit]]
"""The fighters from one battle that have landed so far, by where."""


@rule.on(DEFENDERS_CLAUSES)
def allow() -> list[type[forms.Clause]]:
    return [forms.Divert]


def _has_deck_for(position: Position, fighter: Unit, zone: str) -> bool:
    ships = (ship for ship in carriers_in(position, zone, fighter.owner) if welcomes(position, ship, fighter))
    return any(room_for(position, ship, fighter, position.state.passengers(ship)) for ship in ships)


def _places(position: Position, fighter: Unit) -> list[str]:
    """Returns where it could land, best first: a deck in its zone, the best held land, other decks."""
    book, space = position.book, fighter.space

    def friends(territory: str) -> int:
        units = position.state.at(territory)
        return sum(book.allied(unit.owner, fighter.owner) and position.defends(unit) for unit in units)

    land = [territory for territory in book.land_beside(space) if position.holds(fighter.owner, territory)]
    here, near = (
        [zone for zone in zones if _has_deck_for(position, fighter, zone)]
        for zones in ([space], book.seas_beside(space))
    )
    return [*here, *sorted(land, key=friends, reverse=True), *near]


def _aircraft(position: Position, space: str) -> list[Unit]:
    return position.only("air", position.enemies(space))


def _is_stranded(position: Position, aircraft: Unit) -> bool:
    """Says whether it has lost its carrier or, while it was in the air against a raid, its territory."""
    return aircraft.aboard is None and not position.holds(aircraft.owner, aircraft.space)


def _order(play: Play, fighter: Unit) -> ParsedOrder | None:
    return battle_orders.own_order(play, fighter.owner, fighter.space, forms.Divert.topic)


def _chosen(play: Play, fighter: Unit, places: list[str], landed: _Landed) -> str:
    order = _order(play, fighter)
    for space, most in order.clause.places if order and isinstance(order.clause, forms.Divert) else ():
        there = sum(unit.owner == fighter.owner for unit in landed.get(space, ()))
        if space in places and not 0 < most <= there:
            return space
    return places[0]


@rule.on(BATTLES_OVER)
def land_them(play: Play) -> None:
    for space in play.turn.fronts:
        stranded = [unit for unit in _aircraft(play, space) if _is_stranded(play, unit)]
        orders = [_order(play, unit) for unit in stranded]
        landed: _Landed = {}
        for fighter in stranded:
            landed.setdefault(_land(play, fighter, landed), []).append(fighter)
        for place, fighters in landed.items():
            if not place:
                play.destroy(fighters, "no landing")
            elif place != space:
                play.report("diverted", space=space, to=place, units=tally(fighters))
        battle_orders.publish(play, [it for it in orders if it and isinstance(it.clause, forms.Divert)])


def _land(play: Play, fighter: Unit, landed: _Landed) -> str:
    """Returns where the fighter has landed, or an empty string if it cannot."""
    if not (places := _places(play, fighter)):
        return ""
    place = play.decided(f"fighter {fighter.id} lands", partial(_chosen, play, fighter, places, landed))
    moved = play.state.change(fighter, space=place)
    if place in play.book.sea:
        seat(play, moved)
    return place


def _with_a_choice(position: Position, zone: str) -> list[Unit]:
    aircraft = _aircraft(position, zone) if zone in position.book.sea else []
    return [fighter for fighter in aircraft if len(set(_places(position, fighter)) - {zone}) > 1]


@rule.on(UNDECIDED)
def ask(play: Play, space: str) -> list[str]:
    return [fighter.owner for fighter in _with_a_choice(play, space) if not _order(play, fighter)]


@rule.on(BATTLE_CHOICES)
def offer(position: Position, space: str, side: Side) -> Iterator[Choice]:
    for fighter in _with_a_choice(position, space)[:1] if side == "defender" else ():
        places = tuple(place for place in _places(position, fighter) if place != space)
        meaning = "if their carrier sinks: the first of these that can take them; rearrange it as you like"
        if len(_with_a_choice(position, space)) > 1:
            meaning += f", or split them, as in: {forms.Divert(((places[0], 1), (places[1], 0)))}"
        here = (space,) if len(carriers_in(position, space, fighter.owner)) > 1 else ()
        clause = forms.Divert(tuple((place, 0) for place in (*here, *places)))
        yield Choice(str(forms.Defend(space, clause)), meaning)


@rule.on(CHECK_CLAUSE)
def check(play: Play, order: forms.Attack | forms.Defend) -> None:
    if not (isinstance(order.clause, forms.Divert) and order.space):
        return
    near = play.book.borders[order.space]
    if far := [space for space, _ in order.clause.places if space not in (order.space, *near)]:
        reason = f"A stranded fighter flies one space, and {far[0]} is not next to {order.space}."
        choice = [space for space in near if not play.is_neutral(space)]
        raise illegal("out-of-range", reason, f"Name {listed(choice, 'or')}.", "ED-7.3")
