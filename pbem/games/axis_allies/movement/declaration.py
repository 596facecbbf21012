"""Combat moves are checked together: each needs a point and a way home, and they start battles."""

from collections import Counter
from collections.abc import Iterator

from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Listing, Reaction, Value
from pbem.games.axis_allies.model.state import PendingAction
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.carriers import deck_plan, nearest_airfield, tied_to_decks, turned_away
from pbem.games.axis_allies.movement.routes import in_range
from pbem.text.problems import Problem
from pbem.text.words import counted, listed

MOVE_FEE: Value[int, [Position, Unit]] = Value()
"""Gives what a unit's combat move costs, once all of them are declared."""
MOVE_FAULTS: Listing[Problem, [Play]] = Listing()
"""Gives what is wrong with a mail's combat or noncombat moves, once they are all made."""
IN_PASSING: Listing[PendingAction, [Play, Unit, str]] = Listing()
"""Gives what goes on the agenda because a unit's combat move passes through or over a space."""
ATTACK_DECLARED: Reaction[[Play, PendingAction]] = Reaction()
"""Runs for each action that combat movement has put on the agenda, before any dice."""
CHOSEN_BATTLES: Listing[str, [Play]] = Listing()
"""Gives the sea zones where the combat orders attack ships that they could have left alone."""
HAS_ERRAND: Value[bool, [Play, Unit]] = Value()
"""Says whether the combat move of a ship or an aircraft has a point, even if it attacks nothing."""
MUST_ATTACK: Value[bool, [Position, str]] = Value()
"""Says whether the power's units in a space attack there, even if no order tells them to."""


def movers(play: Play) -> list[Unit]:
    """Returns the units that were given combat orders, in that order."""
    mine = {unit.id: unit for unit in play.all_mine() if unit.moved_in == "combat" or unit.mission}
    return [mine[id] for id in play.moved_by if id in mine]


def landing_at(position: Position, space: str) -> list[Unit]:
    """Returns the cargo that is still to go ashore there."""
    coasts = position.book.borders[space] if space in position.book.land else {}
    return [u for zone in coasts for u in position.mine(zone) if u.mission == "landing" and u.target == space]


def _crossed(position: Position, unit: Unit) -> tuple[str, ...]:
    return () if position.is_cargo(unit) else unit.path[1:]


def _neutrals(play: Play, units: list[Unit]) -> dict[str, Unit]:
    """Returns each neutral that is violated, and the first unit to do it."""
    found: dict[str, Unit] = {}
    for unit in units:
        for space in (*_crossed(play, unit), *([unit.target] if unit.mission == "landing" else [])):
            if play.is_neutral(space):
                found.setdefault(space, unit)
    return found


def _fees(play: Play, units: list[Unit]) -> dict[Unit, int]:
    return {unit: fee for unit in units if (fee := play.book.value(MOVE_FEE, 0, play, unit))}


def choose_battles(play: Play) -> None:
    """Notes the battles that the power picks and could have declined, once its combat moves are made."""
    play.turn.fronts = tuple(play.book.gather(CHOSEN_BATTLES, play))


def check_combat_moves(play: Play) -> Iterator[Problem]:
    choose_battles(play)
    units = movers(play)
    for unit in units:
        if problem := _pointless(play, unit):
            yield problem.on(play.moved_by[unit.id])
    yield from play.book.gather(MOVE_FAULTS, play)
    neutrals = _neutrals(play, units)
    yield from _too_dear(play, _fees(play, units), neutrals)
    yield from _flights_with_no_landing(play, units, neutrals)


def _too_dear(play: Play, fees: dict[Unit, int], neutrals: dict[str, Unit]) -> Iterator[Problem]:
    book, cash = play.book, play.state.cash[play.power]
    toll = len(neutrals) * book.scenario.neutral_fee
    cost = toll + sum(fees.values())
    if cost <= cash:
        return
    line = play.moved_by[[*fees, *neutrals.values()][-1].id]
    costs = f"costs {counted(cost, 'IPC')}, and {play.power} has {cash} left"
    if not fees:
        reason = f"Violating {listed(neutrals)} {costs}."
        yield Problem("cannot-afford", reason, "Buy less, or keep out.", "SE-5.10", line=line)
        return
    payers = Counter((unit.kind, unit.start, fee) for unit, fee in fees.items())
    items = [f"{n * fee} for {book.some(n, kind)} from {start}" for (kind, start, fee), n in payers.items()]
    if toll:
        items.append(f"{toll} for violating {listed(neutrals)}")
    rules = listed(rule.name for rule in book.options if MOVE_FEE in rule.handlers)
    reason = f"Making these moves {costs}. That is {listed(items)}."
    yield Problem("cannot-afford", reason, "Buy less, or send fewer units.", rules, line=line)


def _pointless(play: Play, unit: Unit) -> Problem | None:
    """Objects to a combat move that ends in no battle, raid or capture, and helps no assault (SE-5.2)."""
    stats, label = play.stats(unit), play.book.label(unit.kind)
    reason, fix = f"The {label} that ends in {unit.space} attacks nothing.", "Move it under Noncombat:."
    if stats.domain == "air" and play.is_hostile(unit.space):
        fix = "Aircraft cannot take an empty territory: send land units too, or raid a complex there."
    quiet = Problem("quiet-move", reason, fix, "SE-5.2")
    if unit.mission:
        return None
    if play.is_cargo(unit):
        reason = f"The {label} that boards in {unit.path[0]} does not land in an attack."
        return Problem(
            "idle-cargo", reason, "Unload it on an enemy coast, or load under Noncombat:.", "SE-8.4"
        )
    if stats.domain == "land":
        return quiet if all(play.is_friendly(space) for space in unit.path[1:]) else None
    if (play.defenders(unit.space) and play.is_contested(unit.space)) or play.is_neutral(unit.space):
        return None
    if stats.domain == "air":
        return None if play.book.value(HAS_ERRAND, _flight_has_point(play, unit), play, unit) else quiet
    return None if has_errand(play, unit) else quiet


def has_errand(play: Play, ship: Unit) -> bool:
    """Says whether a ship's combat move helps an assault, or takes it away from enemy ships."""
    cargo = play.mine(ship.space) if play.stats(ship).support else play.state.passengers(ship)
    assisting = any(other.mission == "landing" for other in cargo)
    # A ship that began among enemies can leave in no other phase.
    return play.book.value(HAS_ERRAND, assisting or bool(play.enemy_ships(ship.start)), play, ship)


def _flight_has_point(play: Play, aircraft: Unit) -> bool:
    """Says whether an unopposed aircraft takes a neutral (SE-5.8) or goes in with land units."""
    space = aircraft.space
    if not play.is_hostile(space):
        return any(play.is_neutral(step) for step in aircraft.path)
    if any(play.stats(unit).takes_hits for unit in play.enemies(space)):
        return True
    troops = play.only("land", play.all_mine())
    return any(space in unit.path or (unit.mission, unit.target) == ("landing", space) for unit in troops)


def _flights_with_no_landing(play: Play, units: list[Unit], violated: dict[str, Unit]) -> Iterator[Problem]:
    aircraft = play.only("air", units)
    stranded = [unit for unit in aircraft if nearest_airfield(play, unit, violated) is None]
    if not stranded:
        return

    def all_land(fighters: list[Unit]) -> bool:
        return len(deck_plan(play, fighters, violated)) == len(fighters)

    saved = [place.fighter for place in deck_plan(play, tied_to_decks(play, violated), violated)]
    if all_land([*saved, *stranded]):
        return
    for unit in stranded:
        if all_land([*saved, unit]):
            saved.append(unit)
            continue
        label, left = play.book.label(unit.kind), counted(play.moves_left(unit), "move")
        reason, rule = f"The {label} would have {left} left in {unit.space}, and nowhere to land.", "SE-7.3"
        if saved and all_land([unit]):
            reason, rule = f"{reason} The decks that it could reach are needed by other fighters.", "SE-7.6"
        elif veto := turned_away(play, unit, in_range(play, unit)):
            reason, rule = f"{reason} {veto.reason}", veto.rule
        fix = "Choose a nearer target or a shorter route, or leave it at home."
        yield Problem("suicide-flight", reason, fix, rule, line=play.moved_by[unit.id])


def declare_combat(play: Play) -> None:
    """Closes combat movement: fees are paid, and all that it leads to goes on the agenda."""
    choose_battles(play)
    units = movers(play)
    play.credit(play.power, -sum(_fees(play, units).values()), "movement")
    agenda = dict.fromkeys(action for unit in units for action in _actions(play, unit))
    # Units that began the turn among enemies, or in their land, and stayed are in a battle too.
    for space in sorted({unit.space for unit in play.all_mine()}):
        must = play.book.value(MUST_ATTACK, play.is_hostile(space), play, space)
        if (must or space in play.turn.fronts) and play.attackers(space):
            agenda[PendingAction("battle", space)] = None
    for unit in units:
        if not play.flies(unit):
            play.state.change(unit, done=True)
    play.turn.agenda = tuple(agenda)
    play.turn.fronts = tuple(each.space for each in agenda if each.kind == "battle")
    _warn_of_fighters_left(play, units)
    for action in agenda:
        play.book.react(ATTACK_DECLARED, play, action)


def _actions(play: Play, unit: Unit) -> Iterator[PendingAction]:
    domain = play.stats(unit).domain
    for space in _crossed(play, unit)[:-1]:
        yield from play.book.gather(IN_PASSING, play, unit, space)
        if play.is_neutral(space) or (domain == "land" and play.is_hostile(space)):
            yield PendingAction("passing", space)
    space = unit.target or unit.space
    if unit.apart:
        yield PendingAction(unit.mission, space)
    # Cargo violates a neutral only if it gets ashore, which may take a sea battle.
    elif play.is_neutral(space) and not unit.target:
        yield PendingAction("passing", space)
    elif play.is_contested(space):
        yield PendingAction("battle", space)


def _warn_of_fighters_left(play: Play, units: list[Unit]) -> None:
    for zone in sorted({unit.start for unit in units if play.stats(unit).deck}):
        if left := [u for u in play.mine(zone) if play.flies(u) and not u.path and u.aboard is None]:
            force = play.book.describe(Counter(unit.kind for unit in left))
            play.warn(
                f"A carrier left {zone} without {force}: fighters attack only when ordered to (SE-7.8)."
            )
