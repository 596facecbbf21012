"""Some defenders besides submarines may leave after a round. Each power orders its own."""

from collections.abc import Iterator, Sequence
from functools import partial

from pbem.games.axis_allies.combat import battle_orders
from pbem.games.axis_allies.combat.battle import DEFENDERS_LEAVE, OPENING_FACTS, ORDERS_USED
from pbem.games.axis_allies.combat.clauses import CHECK_CLAUSE, NEEDS, UnitTest
from pbem.games.axis_allies.combat.forces import Havens, Piece, arriving, by_piece
from pbem.games.axis_allies.combat.plan import Departure
from pbem.games.axis_allies.combat.questions import BATTLE_CHOICES, UNDECIDED, battles_ahead
from pbem.games.axis_allies.combat.retreats import WITHDRAW
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import ParsedOrder, Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.state import Battle, PendingAction, Side
from pbem.games.axis_allies.model.units import Stats, Unit, tally
from pbem.games.axis_allies.movement.carriers import carriers_in, room_for, seat, welcomes
from pbem.games.axis_allies.odds.matchup import DEPARTURES
from pbem.games.protocol import Choice, Data
from pbem.text.problems import illegal
from pbem.text.words import listed

rule = Rule("defender-retreat", "Some defenders may withdraw after a round")


def _able(position: Position, space: str) -> dict[Piece, list[Unit]]:
    return by_piece(unit for unit in position.defenders(space) if position.stats(unit).falls_back)


def _havens(position: Position, space: str) -> Havens:
    """Returns where each kind can go. Those with nowhere, or that face only their own kind, are left out."""
    found = {}
    for piece, units in _able(position, space).items():
        matched = all(enemy.kind == units[0].kind for enemy in arriving(position, space))
        pinned = matched and position.stats(units[0]).falls_back == "unmatched"
        if not pinned and (ways := _ways(position, units)):
            found[piece] = ways
    return found


def _ways(position: Position, units: Sequence[Unit]) -> dict[str, int]:
    book, turn, unit = position.book, position.turn, units[0]
    room = {
        way: _room(position, units, way)
        for way in book.borders[unit.space]
        if way not in turn.fronts and PendingAction("passing", way) not in turn.agenda
        if not position.barrier(unit, (unit.space, way)) and not book.veto(WITHDRAW, position, unit, way)
    }
    best = sorted(room, key=lambda way: (way in book.sea, -len(position.defenders(way)), way))
    return {way: room[way] for way in best if room[way]}


def _room(position: Position, units: Sequence[Unit], way: str) -> int:
    unit, domain = units[0], position.stats(units[0]).domain
    if way in position.book.land:
        return len(units) if position.holds(unit.owner, way) and domain != "sea" else 0
    if domain == "sea":
        barred = position.enemies(way, of=unit.owner) or position.closed_canal(unit.owner, unit.space, way)
        return 0 if barred else len(units)
    decks = (ship for ship in carriers_in(position, way, unit.owner) if welcomes(position, ship, unit))
    return sum(room_for(position, ship, unit, position.state.passengers(ship)) for ship in decks)


def _name_in_orders(book: Rulebook, kind: str) -> str:
    return forms.AIRCRAFT if book.kinds[kind].domain == "air" else kind


def _order_for(play: Play, space: str, piece: Piece) -> ParsedOrder | None:
    owner, kind = piece
    topics = (forms.FallBack(name).topic for name in (kind, _name_in_orders(play.book, kind)))
    return battle_orders.own_order(play, owner, space, *topics)


@rule.on(DEPARTURES)
def departures(play: Play, space: str, havens: Havens | None) -> Iterator[Departure]:
    """Yields those that are ordered to leave. With no order, or one that cannot be obeyed, they stay."""
    if havens is None:
        havens = _havens(play, space)
    for (owner, kind), ways in havens.items():
        found = _order_for(play, space, (owner, kind))
        order = found.clause if found else None
        if isinstance(order, forms.FallBack) and order.withdraw and order.to in ("", *ways):
            way = order.to or next(iter(ways))
            unmatched = play.kind(kind, owner).falls_back == "unmatched"
            yield Departure(owner, kind, way, max(order.round, 1), ways[way], unmatched)


@rule.on(DEFENDERS_LEAVE)
def fall_back(play: Play, battle: Battle) -> None:
    space = battle.space

    def way_out(piece: Piece) -> str:
        # Asked afresh for each, since those before it may have filled a deck.
        for each in departures(play, space, None):
            pinned = each.unmatched and any(unit.kind == each.kind for unit in play.attackers(space))
            if (each.owner, each.kind) == piece and battle.round >= each.after and not pinned:
                return each.to
        return ""

    for piece, units in _able(play, space).items():
        way = play.decided(f"{space} round {battle.round} {' '.join(piece)} leave", partial(way_out, piece))
        if way:
            if found := _order_for(play, space, piece):
                play.used.append(found.order)
            _leave(play, units[: _room(play, units, way)], way)


def _leave(play: Play, units: Sequence[Unit], way: str) -> None:
    for unit in units:
        moved = play.state.move(unit, way, path=(unit.space, way))
        if way in play.book.sea and play.flies(unit):
            seat(play, moved)
    play.report("withdrew", space=units[0].space, to=way, units=tally(units))


@rule.on(OPENING_FACTS)
def record_the_ways_out(facts: Data, play: Play, space: str) -> Data:
    havens = [
        {"power": power, "kind": kind, "ways": [*ways], "room": [*ways.values()]}
        for (power, kind), ways in _havens(play, space).items()
    ]
    return facts | {"havens": havens}


@rule.on(UNDECIDED)
def those_with_no_usable_order(play: Play, space: str) -> Iterator[str]:
    for piece, ways in _havens(play, space).items() if space in play.turn.fronts else ():
        found = _order_for(play, space, piece)
        if not found or (isinstance(found.clause, forms.FallBack) and found.clause.to not in ("", *ways)):
            yield piece[0]


@rule.on(BATTLE_CHOICES)
def offer(position: Position, space: str, side: Side) -> Iterator[Choice]:
    if side == "attacker" or space not in position.turn.fronts:
        return
    book = position.book
    ways_by_name: dict[str, list[str]] = {}
    for (_, kind), ways in _havens(position, space).items():
        ways_by_name.setdefault(_name_in_orders(book, kind), []).extend(ways)
    for name, open_ways in ways_by_name.items():
        yield Choice(str(forms.Defend(space, forms.FallBack(name, withdraw=False))), "they fight on")
        unless = "" if name == forms.AIRCRAFT else f", once no enemy {book.label(name)} is left"
        for way in dict.fromkeys(open_ways):
            clause = forms.FallBack(name, True, way, 0 if position.turn.battle else 1)
            how = "as many as the carriers there can take" if way in book.sea else "the survivors get away"
            yield Choice(str(forms.Defend(space, clause)), how + unless)


@rule.on(ORDERS_USED)
def reveal(play: Play, space: str, piece: Piece) -> Iterator[ParsedOrder]:
    owner, kind = piece
    found = _order_for(play, space, piece)
    if found and isinstance(found.clause, forms.FallBack) and play.kind(kind, owner).falls_back:
        yield found


@rule.on(NEEDS)
def need_the_units(book: Rulebook, clause: forms.Clause, side: Side) -> Iterator[tuple[str, UnitTest]]:
    if isinstance(clause, forms.FallBack):
        who = "aircraft" if clause.kind == forms.AIRCRAFT else book.plural(clause.kind)
        yield f"Withdrawing {who} from a defence", partial(_can_leave, clause.kind)


def _can_leave(named: str, kind: str, stats: Stats) -> bool:
    return bool(stats.falls_back) and named in (kind, forms.AIRCRAFT if stats.domain == "air" else kind)


@rule.on(CHECK_CLAUSE)
def check(play: Play, order: forms.Attack | forms.Defend) -> None:
    clause, space = order.clause, order.space
    if not isinstance(clause, forms.FallBack):
        return
    if isinstance(order, forms.Attack):
        reason = "That is a defender's order. Attackers leave all together, but for submarines."
        raise illegal("not-for-attacker", reason, "Write retreat, or leave this clause out.", "SE-11.3")
    if not clause.to:
        return
    near, reason = _places_to_name(play, space, clause)
    if clause.to not in near:
        fix = f"Name {listed(near, 'or')}." if near else "They have nowhere to go."
        raise illegal("bad-retreat", reason, fix if space else "Check the names.")


def _places_to_name(play: Play, space: str, clause: forms.FallBack) -> tuple[list[str], str]:
    """Returns the spaces that the clause may name, and the reason to give if it names another."""
    book = play.book
    domain = "air" if clause.kind == forms.AIRCRAFT else book.kinds[clause.kind].domain
    if not play.turn.question or space not in battles_ahead(play):
        near = [way for way in book.borders.get(space, book.borders) if way in book.land or domain != "land"]
        sort = "territory" if domain == "land" else "space"
        return near, f"They can go only to an adjacent {sort}, not to {clause.to}."
    reason = f"They cannot go to {clause.to}: it must be next to {space}, friendly and not under attack"
    reason += ", and at sea they need a carrier with room." if domain == "air" else "."
    open_ways = (
        way
        for (_, kind), ways in _havens(play, space).items()
        if clause.kind in (kind, _name_in_orders(book, kind))
        for way in ways
    )
    return list(dict.fromkeys(open_ways)), reason
