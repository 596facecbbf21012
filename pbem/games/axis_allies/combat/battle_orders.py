"""Each side's orders for a battle come from its secret clauses and standing orders."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from typing import TypeVar, cast

from pbem.games.axis_allies.combat.forces import opposing
from pbem.games.axis_allies.combat.plan import OrderOfLoss
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import ParsedOrder, Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Listing, Value
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.state import Battle, Side
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.declaration import landing_at

USUAL_LOSSES: Value[tuple[str, ...], [Rulebook, Side, bool]] = Value()
"""Gives the kinds in a side's usual order of loss, first lost first. The last argument is true at sea."""


ASK_DEFENDERS: Value[bool, [Position, str]] = Value()
"""Says whether a battle may wait for this power's answer."""

BOMBARDING: Value[list[Unit], [Position, int]] = Value()
"""Gives the ships that fire on a territory, of those able and willing, as so many troops are to land."""

DEFENDERS_CLAUSES: Listing[type[forms.Clause], []] = Listing()
"""Gives those of `Divert` and `Intercept` that a defender may order in this game."""

C = TypeVar("C", bound=forms.Clause)


def attack_orders(play: Play, space: str) -> list[ParsedOrder]:
    return [
        given for given in play.secrets if isinstance(given.form, forms.Attack) and given.form.space == space
    ]


def attack_clauses(play: Play, space: str, kind: type[C]) -> list[C]:
    """Returns the attacker's latest clause of that kind on each topic."""
    clauses = [given.clause for given in attack_orders(play, space)]
    return list({clause.topic: clause for clause in clauses if isinstance(clause, kind)}.values())


def bombard_clauses(play: Play, space: str) -> list[forms.Bombard]:
    """Returns those in force. A later one for a zone adds to an earlier one if it names other kinds."""

    def replaces(later: forms.Bombard, earlier: forms.Bombard) -> bool:
        new, old = ({group.kind for group in each.force} or {forms.EVERYTHING} for each in (later, earlier))
        return later.topic == earlier.topic and (forms.EVERYTHING in new | old or not new.isdisjoint(old))

    found: list[forms.Bombard] = []
    for given in attack_orders(play, space):
        if isinstance(clause := given.clause, forms.Bombard):
            found = [*(each for each in found if not replaces(clause, each)), clause]
    return found


def stance(play: Play, space: str) -> str:
    return next((clause.name for clause in attack_clauses(play, space, forms.Stance)), "")


def attacker_asks(play: Play, space: str) -> bool:
    """Says whether `ask me` holds, as it does until it is called off or a later mail says how to fight."""
    asked_in = ""
    for given in attack_orders(play, space):
        if isinstance(given.clause, forms.Ask):
            asked_in = given.order.step if given.clause.wanted else ""
        elif isinstance(given.clause, forms.Stance) and given.order.step != asked_in:
            asked_in = ""
    return bool(asked_in)


def leaders(position: Position, space: str) -> tuple[str, ...]:
    """Returns the defending powers, the one with most units first."""
    counts = Counter(unit.owner for unit in opposing(position, space))
    return tuple(sorted(counts, key=lambda power: (-counts[power], position.book.owners.index(power))))


def own_order(play: Play, power: str, space: str, *topics: str) -> ParsedOrder | None:
    """Returns the latest that the power has written on those topics, for that space or for anywhere."""
    for given in reversed(play.secrets):
        order, form = given
        if not isinstance(form, forms.Defend) or order.seat != power:
            continue
        if form.space in ("", space) and any(map(form.settles, topics)):
            return given
    return None


def standing_order(play: Play, powers: Sequence[str], space: str, topic: str) -> ParsedOrder | None:
    """Returns the order that is followed. One that says `defaults` gives way to an ally's real one."""
    owners = {unit.owner for unit in play.enemies(space) if play.stats(unit).is_sub}
    orders = filter(None, (own_order(play, power, space, topic) for power in powers))
    # What a power says of subs anywhere is about its own.
    found = [
        given
        for given in orders
        if topic != forms.Subs.topic or given.order.seat in owners or cast(forms.Defend, given.form).space
    ]
    return min(found, key=lambda given: isinstance(given.clause, forms.Defaults), default=None)


def defence_clause(play: Play, powers: Sequence[str], space: str, kind: type[C]) -> C | None:
    given = standing_order(play, powers, space, str(kind.topic))
    return given.clause if given and isinstance(given.clause, kind) else None


def usual_order(book: Rulebook, side: Side, at_sea: bool) -> tuple[str, ...]:
    """Returns the order of loss for a side that gives none (SE-20.1, SE-20.2)."""
    usual = book.scenario.losses
    if side == "attacker":
        kinds = usual.sea_attack if at_sea else usual.land_attack
    else:
        kinds = usual.sea_defence if at_sea else usual.land_defence
    return book.value(USUAL_LOSSES, kinds, book, side, at_sea)


def attackers_order_of_loss(play: Play, space: str) -> OrderOfLoss:
    named = next((clause.entries for clause in attack_clauses(play, space, forms.Lose)), ())
    kinds = usual_order(play.book, "attacker", space in play.book.sea)
    return OrderOfLoss(named, kinds, stance(play, space) == "take at all costs")


def defenders_order_of_loss(play: Play, powers: Sequence[str], space: str, trapped: bool) -> OrderOfLoss:
    named = defence_clause(play, powers, space, forms.Lose)
    return OrderOfLoss(named.entries if named else (), usual_defence(play, space, trapped))


def usual_defence(position: Position, space: str, trapped: bool = False) -> tuple[str, ...]:
    """Returns the usual order of loss. Subs that can neither hit back nor get away go first (SE-20.2)."""
    kinds = usual_order(position.book, "defender", space in position.book.sea)
    if space in position.book.sea:
        kinds = _with_all_aircraft(position, kinds)
    only_aircraft = all(position.flies(unit) for unit in position.attackers(space))
    return subs_first(position, kinds) if trapped and only_aircraft else kinds


def _with_all_aircraft(position: Position, kinds: tuple[str, ...]) -> tuple[str, ...]:
    """Adds a bomber that a rule has let onto a deck, to be lost before the fighters as on land."""
    flying = [kind for kind, stats in position.book.kinds.items() if stats.domain == "air"]
    at = next((n for n, kind in enumerate(kinds) if kind in flying), len(kinds))
    return (*kinds[:at], *(kind for kind in flying if kind not in kinds), *kinds[at:])


def subs_first(position: Position, kinds: Sequence[str]) -> tuple[str, ...]:
    return tuple(sorted(kinds, key=lambda kind: not position.book.kinds[kind].withdraws))


def consulted(play: Play, battle: Battle) -> list[ParsedOrder]:
    """Returns the standing orders that the battle is fought under."""
    space = battle.space
    topics = [forms.Lose.topic, *([forms.Subs.topic] if space in play.book.sea else [])]
    orders = [standing_order(play, battle.defenders, space, topic) for topic in topics]
    orders += [standing_order(play, [power], space, forms.Ask.topic) for power in battle.defenders]
    return [given for given in orders if given]


def shown_by_now(play: Play, battle: Battle) -> list[ParsedOrder]:
    """Returns the orders that have shaped the battles up to a pause. Plans to leave one have not."""
    asking = bool(attack_clauses(play, battle.space, forms.Ask))
    bled = dict.fromkeys((loss.space, loss.side) for loss in play.turn.losses)

    def has_shown(given: ParsedOrder) -> bool:
        clause = given.clause
        if isinstance(clause, forms.Stance):
            return asking or clause.name == "take at all costs"
        if isinstance(clause, forms.Lose):
            return isinstance(given.form, forms.Defend) and (battle.space, "defender") in bled
        return clause is None or isinstance(clause, forms.Ask | forms.Bombard | forms.Defaults)

    attacks = (given for space, side in bled if side == "attacker" for given in attack_orders(play, space))
    elsewhere = [given for given in attacks if isinstance(given.clause, forms.Lose)]
    here = (*attack_orders(play, battle.space), *consulted(play, battle))
    return [*filter(has_shown, here), *elsewhere]


def reveal(play: Play, space: str, standing: Sequence[ParsedOrder] = ()) -> None:
    """Makes a battle's clauses public once it is over. Standing orders stay in force."""
    spent = attack_orders(play, space)
    play.secrets = [given for given in play.secrets if given not in spent]
    publish(play, [*spent, *standing])


def publish(play: Play, orders: Sequence[ParsedOrder]) -> None:
    for order, form in dict.fromkeys(orders):
        play.used.append(order)
        if not isinstance(form, forms.Attack) or form.clause:
            play.report("clause", seat=order.seat, text=str(form))


def may_ask(position: Position, defender: str) -> bool:
    return position.book.value(ASK_DEFENDERS, True, position, defender)


def able_to_support(play: Play, zones: Iterable[str]) -> list[Unit]:
    """Returns the ships that could fire (SE-12.4). Those that have moved lose nothing, and come first."""
    calm = [zone for zone in sorted(set(zones)) if zone not in play.turn.fronts and not play.is_hostile(zone)]
    idle = (ship for zone in calm for ship in play.mine(zone) if not (ship.fought or ship.apart))
    ships = [ship for ship in idle if play.stats(ship).support]
    return sorted(ships, key=lambda ship: not ship.path)


def named_ships(clauses: Iterable[forms.Bombard], able: list[Unit], zones: Container[str]) -> list[Unit]:
    """Returns as many of the ships that the clauses ask for as there are.

    A clause names either one of the `zones` that the troops land from, or the zone that its ships have left.
    """
    chosen: list[Unit] = []
    for clause in clauses:
        here = clause.origin in zones
        meant = [ship for ship in able if clause.origin in ("", ship.space if here else ship.start)]
        for group in clause.force:
            fit = [
                ship for ship in meant if group.kind in (ship.kind, forms.EVERYTHING) and ship not in chosen
            ]
            chosen += fit if group.count == forms.ALL else fit[: group.count]
    return chosen


def supporting(play: Play, territory: str, zones: Iterable[str]) -> list[Unit]:
    """Returns the ships that fire: with no clause, all that may and are not named for a later landing."""
    zones = set(zones)
    able = able_to_support(play, zones)
    troops = sum(not play.is_hostile(unit.space) for unit in landing_at(play, territory))
    if clauses := bombard_clauses(play, territory):
        return play.book.value(BOMBARDING, named_ships(clauses, able, zones), play, troops)
    for other in play.turn.fronts:
        if other != territory and other in play.book.land:
            theirs = {unit.space for unit in landing_at(play, other)}
            shared = [ship for ship in able if ship.space in theirs]
            promised = named_ships(bombard_clauses(play, other), shared, theirs)
            able = [ship for ship in able if ship not in promised]
    return play.book.value(BOMBARDING, able, play, troops)
