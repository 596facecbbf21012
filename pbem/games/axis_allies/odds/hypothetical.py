"""A battle that has only been asked about is set up on a copy of the position."""

from collections import Counter
from collections.abc import Sequence

from pbem.games.axis_allies.combat import battle_orders
from pbem.games.axis_allies.combat.clauses import able_to_obey
from pbem.games.axis_allies.combat.forces import shelling
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.forms import AIRCRAFT, ALL, EVERYTHING, Group
from pbem.games.axis_allies.model.play import ParsedOrder, Play
from pbem.games.axis_allies.model.state import Battle
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.odds.limits import check_units
from pbem.games.axis_allies.parser.odds import EXAMPLE, BattleSide, OddsQuestion
from pbem.games.axis_allies.parser.tokens import coasts
from pbem.games.axis_allies.turn.phases import begin_turn
from pbem.text.problems import illegal, unreadable, write_like

Pieces = Counter[tuple[str, str]]  # by owner and kind


def stage(play: Play, asked: OddsQuestion, space: str, seats: Sequence[str]) -> Battle:
    """Sets up the battle in `space`, or on an empty board if that is "". Raises Refused."""
    attacker = _attacker(play, asked, space, seats)
    if attacker != play.power:
        begin_turn(play, attacker)
        play.secrets = [given for given in play.secrets if isinstance(given.form, forms.Defend)]
    play.turn.battle, play.turn.losses = None, ()
    attackers = _pieces(play, asked.attacker, attacker, space)
    defenders = _pieces(play, asked.defender, _defender(play, asked, seats), space)
    gunships = _gunships(play, asked.attacker, attackers, defenders, space)
    attackers -= gunships
    if not space:
        play.state.stacks, play.secrets, play.turn.fronts = {}, [], ()
        space = _anywhere(play, attackers + defenders)
    elif asked.defender.named:
        play.state.remove(play.enemies(space))
    if not attackers and not gunships:
        raise unreadable("no-attackers", "Nothing attacks.", "Name the attacking units.")
    _check_sides(play, attackers, defenders, space)
    _put_offshore(play, gunships, space)
    play.state.remove(play.attackers(space))
    put(play, attackers + defenders, space)
    for party, powers in ((asked.attacker, [attacker]), (asked.defender, battle_orders.leaders(play, space))):
        for power in powers:
            play.state.tech[power] = tuple(dict.fromkeys((*play.state.tech[power], *party.technologies)))
    support = _support(play, asked.attacker, space)
    give_clauses(play, asked, space, seats)
    return Battle(space, battle_orders.leaders(play, space), (), support=tuple(ship.id for ship in support))


def put_defenders(play: Play, asked: OddsQuestion, space: str, seats: Sequence[str]) -> None:
    """Puts the defenders that a question names in place of those that are there."""
    defenders = _pieces(play, asked.defender, _defender(play, asked, seats), space)
    _check_sides(play, Counter(), defenders, space)
    play.state.remove(play.enemies(space))
    put(play, defenders, space)
    for power in battle_orders.leaders(play, space):
        play.state.tech[power] = tuple(dict.fromkeys((*play.state.tech[power], *asked.defender.technologies)))


def _gunships(play: Play, party: BattleSide, attackers: Pieces, defenders: Pieces, space: str) -> Pieces:
    """Returns the attacking ships that would fire on land by themselves, where a rule lets them."""
    kinds = play.book.kinds
    troops = any(kinds[kind].domain == "land" for _, kind in attackers + defenders)
    ashore = space in play.book.land if space else troops
    if not ashore or not play.book.barrages:
        return Counter()
    if attackers:
        return Counter({piece: count for piece, count in attackers.items() if kinds[piece[1]].support})
    shots = [clause for clause in party.clauses if isinstance(clause, forms.Bombard)]
    party.clauses = [clause for clause in party.clauses if clause not in shots]
    groups = [(group, clause.origin) for clause in shots for group in clause.force]
    return _pieces(play, BattleSide(groups), play.power, space)


def _put_offshore(play: Play, gunships: Pieces, space: str) -> None:
    """Puts ships off a coast to fire on it, in place of any that were to do so."""
    play.state.remove(shelling(play, space))
    if not gunships:
        return
    if not (zones := coasts(play.book, space)):
        raise illegal("no-support", f"{space} has no coast.", "Leave out the ships.")
    for ship in put(play, gunships, zones[0]):
        play.state.change(ship, mission=play.book.barrages[0], target=space)


def give_clauses(play: Play, asked: OddsQuestion, space: str, seats: Sequence[str]) -> None:
    """Adds the question's clauses as if they were orders. Those that name no side are the sender's."""
    leaders = battle_orders.leaders(play, space)
    defending = play.power not in seats and any(power in seats for power in leaders)
    attacking = [*asked.attacker.clauses, *(() if defending else asked.clauses)]
    defence = [*asked.defender.clauses, *(asked.clauses if defending else ())]
    for_defenders = forms.Lose | forms.Subs | forms.FallBack | forms.Aim | forms.Defaults
    if odd := [clause for clause in defence if not isinstance(clause, for_defenders)]:
        raise illegal(
            "not-for-defender", f'Only an attacker can order "{odd[0]}".', "Leave it out.", "SE-11.1"
        )
    for clause in attacking:
        able_to_obey(play, [play.power], clause, "attacker")
    for clause in defence if leaders else ():
        able_to_obey(play, list(leaders), clause, "defender")
    given: list[tuple[str, forms.Form]] = [(play.power, forms.Attack(space, clause)) for clause in attacking]
    given += [(power, forms.Defend(space, clause)) for clause in defence for power in leaders]
    play.secrets += [ParsedOrder.made_up(seat, form) for seat, form in given]
    # A new order of loss counts its numbers from now.
    sides = {"attacker": attacking, "defender": defence}
    renewed = [side for side, clauses in sides.items() if any(isinstance(c, forms.Lose) for c in clauses)]
    play.turn.losses = tuple(loss for loss in play.turn.losses if loss.side not in renewed)


def _attacker(play: Play, asked: OddsQuestion, space: str, seats: Sequence[str]) -> str:
    """Returns the power named, or else the next to move that is hostile, present and the sender's."""
    book, groups = play.book, asked.attacker.groups
    named = {asked.power, *(group.owner for group, _ in groups)} - {""}
    if len(named) > 1:
        raise illegal("two-attackers", "Allies never attack together.", "Name one power's units.", "SE-10.13")
    foes = {group.owner for group, _ in asked.defender.groups if group.owner}
    if space and not asked.defender.named:
        holder = play.state.owners.get(space)
        foes = {holder} if holder else {unit.owner for unit in play.state.at(space)}
    present = {unit.owner for _, origin in groups for unit in play.state.at(origin)}
    on_turn = book.powers.index(play.power)
    return min(
        named or (*book.powers[on_turn:], *book.powers[:on_turn]),
        key=lambda power: (
            any(book.allied(power, foe) for foe in foes),
            power not in present,
            power not in seats,
        ),
    )


def _defender(play: Play, asked: OddsQuestion, seats: Sequence[str]) -> str:
    """Picks an owner for unnamed defenders: the first named, the sender, or the least advanced enemy."""
    enemies = play.book.enemies_of(play.power)
    named = [group.owner for group, _ in asked.defender.groups if group.owner]
    there = [unit.owner for space in asked.spaces for unit in play.enemies(space)]
    likely = [*named, *there, *(power for power in enemies if power in seats)]
    return likely[0] if likely else min(enemies, key=lambda power: len(play.state.tech[power]))


def _pieces(play: Play, party: BattleSide, owner: str, space: str) -> Pieces:
    pieces: Pieces = Counter()
    for group, origin in party.groups:
        power = group.owner or owner
        there = [u for u in play.state.at(origin) if u.owner == power and _is_meant(play, group, u, space)]
        if group.count == ALL or group.kind in (EVERYTHING, AIRCRAFT):
            if not origin:
                raise write_like("no-count", f'"{group}" does not say how many.', EXAMPLE)
            if not there:
                raise illegal("no-units", f"{power} has no such units in {origin}.", "Give their number.")
            there = there if group.count == ALL else there[: group.count]
            pieces.update((power, unit.kind) for unit in there)
        else:
            pieces[power, group.kind] += group.count
            there = there[: group.count]
        # They leave room behind them, which a submarine could withdraw to.
        play.state.remove(there)
    check_units(sum(count for (_, kind), count in pieces.items() if play.book.kinds[kind].fights))
    return pieces


def _is_meant(play: Play, group: Group, unit: Unit, space: str) -> bool:
    stats = play.stats(unit)
    if group.kind == EVERYTHING:
        return stats.fights and stats.domain != ("land" if space in play.book.sea else "sea")
    return group.kind == unit.kind or (group.kind == AIRCRAFT and stats.domain == "air")


def _anywhere(play: Play, pieces: Pieces) -> str:
    """Picks a place for a battle on no board: an open sea, or a coast that is nobody's capital."""
    book = play.book
    if any(book.kinds[kind].domain == "sea" for _, kind in pieces):
        return max(book.sea, key=lambda zone: len(book.borders[zone].keys() & book.sea.keys()))
    capitals = book.capital.values()
    return min(book.land, key=lambda name: (book.sea.keys().isdisjoint(book.borders[name]), name in capitals))


def _check_sides(play: Play, attackers: Pieces, defenders: Pieces, space: str) -> None:
    book = play.book
    if friends := [owner for owner, _ in defenders if book.allied(owner, play.power)]:
        raise illegal("allies", f"{play.power} and {friends[0]} are on the same side.", "Check the powers.")
    if idle := [kind for _, kind in attackers if not book.kinds[kind].fights]:
        raise illegal("cannot-attack", f"{book.some(1, idle[0])} cannot attack.", "Leave it out.")
    wrong = "land" if space in book.sea else "sea"
    if any(book.kinds[kind].domain == wrong for _, kind in attackers + defenders):
        fix = 'Leave out the cargo of a sea battle. For a landing, give battleships as "bombard".'
        raise illegal("wrong-terrain", "Ships and land units never fight in the same battle.", fix, "SE-12.4")


def put(play: Play, pieces: Pieces, space: str) -> list[Unit]:
    return [play.state.add(kind, owner, space) for owner, kind in pieces.elements()]


def _support(play: Play, party: BattleSide, space: str) -> list[Unit]:
    clauses = [clause for clause in party.clauses if isinstance(clause, forms.Bombard) and clause.force]
    if not clauses:
        return []
    zones = coasts(play.book, space)
    if not zones or not play.has("land", play.attackers(space)):
        reason = "Support shots need land units that attack a coast from the sea."
        raise illegal("no-support", reason, "Leave out the bombardment.", "SE-12.4")
    groups = [(group, clause.origin) for clause in clauses for group in clause.force]
    ships = _pieces(play, BattleSide(groups), play.power, zones[0])
    if unable := [kind for _, kind in ships if not play.kind(kind).support]:
        reason = f"{play.book.plural(unable[0]).capitalize()} have no support shot."
        raise illegal("no-support", reason, "Leave them out.", "SE-12.4")
    troops = len(play.only("land", play.attackers(space)))
    return play.book.value(battle_orders.BOMBARDING, put(play, ships, zones[0]), play, troops)
