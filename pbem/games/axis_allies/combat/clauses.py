"""A battle's clauses and a defender's standing orders are accepted, unless they could never be obeyed."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from pbem.games.axis_allies.combat import battle_orders, retreats
from pbem.games.axis_allies.combat.battle_orders import DEFENDERS_CLAUSES, able_to_support, named_ships
from pbem.games.axis_allies.combat.forces import arriving, shelling
from pbem.games.axis_allies.combat.idle_losses import check_losses
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import ParsedOrder, Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Listing, Reaction
from pbem.games.axis_allies.model.rulebook import TECHNOLOGIES, UNIT_KINDS, UNIT_STATS, Rulebook
from pbem.games.axis_allies.model.state import Side
from pbem.games.axis_allies.model.units import Stats, Unit
from pbem.games.axis_allies.movement.declaration import landing_at
from pbem.games.protocol import BadSetup, Event
from pbem.text.problems import Line, Problem, Refused, gathering, illegal
from pbem.text.words import listed

CHECK_CLAUSE: Reaction[[Play, forms.Attack | forms.Defend]] = Reaction()
"""Runs for each new clause or standing order, and raises Refused if it could never be obeyed."""
UnitTest = Callable[[str, Stats], bool]
NEEDS: Listing[tuple[str, UnitTest], [Rulebook, forms.Clause, Side]] = Listing()
"""Gives what a clause orders, in words, if only some kinds of unit can obey it, and a test for those."""

_ON_UNITS = {TECHNOLOGIES, UNIT_KINDS, UNIT_STATS}


def check_clauses(play: Play, orders: list[ParsedOrder]) -> Iterator[Problem]:
    """Checks clauses against the moves as declared, or against the battle that has paused."""
    firing: list[Unit] = []
    for order, form in orders:
        if isinstance(form, forms.Attack):
            try:
                _check(play, form, firing)
                check_losses(play, order.seat, form)
            except Refused as refusal:
                yield from (problem.on(order.line) for problem in refusal.problems)


def _check(play: Play, order: forms.Attack, firing: list[Unit]) -> None:
    space = order.space
    if not _is_attacked(play, order):
        fix = "Send units there under Combat:, or leave this out."
        raise illegal("no-battle", f"You have no battle to fight in {space}.", fix, "SE-10.1", knock_on=True)
    match order.clause:
        case forms.Retreat(to=to):
            _check_retreat(play, space, to)
        case forms.Stance(name="save air" | "save air at all costs"):
            play.book.enforce(retreats.RETREAT, play, space)
        case forms.Divert() | forms.Intercept():
            reason = f'Only a defender can order "{order.clause}".'
            raise illegal("not-for-attacker", reason, "Leave this clause out.")
        case forms.Submerge():
            pass  # the edition's rule checks it
        case forms.Subs(withdraw=True, to=to):
            subs = retreats.submarines(play, play.attackers(space))
            if not subs:
                reason = f"You have no submarines in {space}."
                raise illegal("no-subs", reason, "Leave this clause out.", "SE-11.5")
            _check_way(play, space, to, "SE-11.6", subs)
        case forms.Bombard(force=force) as clause if force:
            firing += _ships_to_fire(play, space, clause, firing)
    play.book.react(CHECK_CLAUSE, play, order)


def _is_attacked(play: Play, order: forms.Attack) -> bool:
    space = order.space
    if play.turn.phase != "combat" and all(each.space != space for each in play.turn.agenda):
        return False
    if arriving(play, space) and play.is_contested(space):
        return True
    raided = any(unit.mission == "raid" for unit in play.mine(space))
    return raided or (not order.clause and bool(shelling(play, space)))


def _ships_to_fire(play: Play, space: str, clause: forms.Bombard, firing: list[Unit]) -> list[Unit]:
    zones = {unit.space for unit in landing_at(play, space)}
    able = [ship for ship in able_to_support(play, zones) if ship not in firing]
    ships = named_ships([clause], able, zones)
    if len(ships) < sum(max(group.count, 1) for group in clause.force):
        few = f"Only {len(ships)}" if ships else "None"
        kinds = [play.book.label(kind) for kind in play.book.kinds if play.kind(kind).support]
        reason = (
            f"{few} of those ships can fire on {space}. A {listed(kinds, 'or') or 'ship'} must reach "
            "the zone that the troops land from, with no sea battle there, and supports one landing."
        )
        fix = "Name fewer, or leave this clause out."
        raise illegal("no-support", reason, fix, "SE-12.4", knock_on=True)
    return ships


def _check_retreat(play: Play, space: str, to: str) -> None:
    play.book.enforce(retreats.RETREAT, play, space)
    attackers = retreats.free_to_leave(play, space)
    if not attackers:
        raise illegal(
            "no-retreat", "A raid has no rounds to retreat from.", "Leave this clause out.", "SE-13.1"
        )
    if retreats.on_surface(play, attackers):
        _check_way(play, space, to, "SE-11.2")
    elif to and retreats.is_a_landing(play, space) and retreats.on_surface(play, play.attackers(space)):
        reason = f"Only aircraft may leave the landing in {space}. Land units fight on, however they came."
        raise illegal("no-retreat", reason, "Write retreat without a space, for the aircraft.", "SE-12.6")
    elif to and to not in _ways(play, space) and not any(to in unit.path[:-1] for unit in attackers):
        reason = f"None of your aircraft came from {to}. They break off, and land under Noncombat:."
        raise illegal("bad-retreat", reason, "Write retreat without a space.", "SE-11.3")


def _ways(play: Play, space: str, leaving: Sequence[Unit] = ()) -> list[str]:
    battle = play.turn.battle
    if battle and battle.space == space:
        return retreats.ways_back(play, battle, leaving)
    # Land that a blitz passes through is friendly by the time of the battle.
    at_sea = space in play.book.sea
    ways = [way for way in retreats.approaches(play, space) if not (at_sea and play.is_hostile(way))]
    return retreats.open_to_all(play, space, ways, leaving)


def _check_way(play: Play, space: str, to: str, rule: str, leaving: Sequence[Unit] = ()) -> None:
    ways = _ways(play, space, leaving)
    if not ways or to not in ("", *ways):
        who = "ships" if space in play.book.sea else "land units"
        reason = f"You can leave {space} only for a friendly space that your {who} came in from"
        fix = f"Name {listed(ways, 'or')}." if ways else "There is none: leave this clause out."
        raise illegal("bad-retreat", f"{reason}, and {to} is not one." if to else f"{reason}.", fix, rule)


def take_standing_orders(play: Play, orders: Sequence[ParsedOrder], targets: Iterable[str]) -> list[Problem]:
    """Adds a mail's standing orders to the secrets. `targets` is the spaces that the mail sends units to."""
    problems: list[Problem] = []
    expected = set(targets)
    researching = {order.seat for order, form in orders if form.phase == "research"}
    lines: dict[tuple[Line, forms.Defend], list[ParsedOrder]] = {}
    for form, run in groupby(orders, key=lambda given: given.form):
        if isinstance(form, forms.Defend):
            # An amended list has each power's copy on a line of its own.
            copies = list(run)
            lines.setdefault((copies[0].order.line, form), []).extend(copies)
    for (line, form), copies in lines.items():
        with gathering(problems, line):
            seats = _those_present(play, [given.order.seat for given in copies], form.space, expected)
            seats = able_to_obey(play, seats, form.clause, "defender", researching)
            _check_clause(play, form)
            check_losses(play, seats[0], form)
            for given in copies:
                if given.order.seat in seats:
                    _stand(play, given, form)
    return problems


def _those_present(play: Play, seats: list[str], space: str, expected: Container[str]) -> list[str]:
    """Returns those of a sender's powers that a line binds: the ones with units there, or on the way."""
    present = {unit.owner for unit in play.state.at(space)}
    if space in expected:
        present.add(play.power)
    bound = [seat for seat in seats if not space or seat in present]
    if not bound:
        reason = f"{listed(seats, 'or')} has no units in {space}."
        raise illegal("no-units", reason, "Name a space where you have, or write Defend anywhere.")
    return bound


def _check_clause(play: Play, form: forms.Defend) -> None:
    clause = form.clause
    if isinstance(clause, forms.AttackersClause):
        fix = "A defender can give an order of loss, orders for submarines, and ask me."
        raise illegal("not-for-defender", f'Only an attacker can order "{clause}".', fix, "SE-11.1")
    if isinstance(clause, forms.Divert | forms.Intercept):
        _check_in_force(play.book, clause)
    if isinstance(clause, forms.Subs) and clause.to:
        _check_escape(play, form.space, clause.to)
    play.book.react(CHECK_CLAUSE, play, form)


def _check_in_force(book: Rulebook, clause: forms.Clause) -> None:
    if type(clause) in book.gather(DEFENDERS_CLAUSES):
        return
    reason = f'"{clause}" is allowed by no rule of this game.'
    for option in book.idle_options:
        if any(type(clause) in allowed() for allowed in option.handlers.get(DEFENDERS_CLAUSES, ())):
            reason = f'"{clause}" needs the option {option.name}, which this game does not have.'
    raise illegal("option-off", reason, "Leave this clause out. Rules lists the options in force.")


def _check_escape(play: Play, space: str, to: str) -> None:
    subs = retreats.submarines(play, play.state.at(space))
    near = play.exits(subs[0], space) if subs else play.book.borders.get(space, play.book.sea)
    zones = [zone for zone in near if zone in play.book.sea]
    if to not in zones or space in play.book.land:
        fix = f"Name {listed(zones, 'or')}." if space in play.book.sea else "Check the names."
        raise illegal("bad-retreat", "Submarines withdraw from one sea zone to the next.", fix, "SE-11.7")
    if play.turn.question and any(each.space == space for each in play.turn.agenda):
        ways = retreats.escapes(play, space)
        if to not in ways:
            reason = f"{to} holds enemy units, has a battle this turn, or lies past a shut canal."
            fix = f"Name {listed(ways, 'or')}." if ways else "Your submarines have nowhere to go."
            raise illegal("bad-retreat", reason, fix, "SE-11.7")


def _stand(play: Play, given: ParsedOrder, form: forms.Defend) -> None:
    seat, answers = given.order.seat, play.turn.answers

    def outdated(old: ParsedOrder) -> bool:
        if not isinstance(old.form, forms.Defend) or old.order.seat != seat:
            return False
        if given.order.ref in answers and old.order.ref not in answers:
            return False  # the standing order holds again after the battle
        return form.space in ("", old.form.space) and form.settles(old.form.clause.topic)

    play.secrets = [*(old for old in play.secrets if not outdated(old)), given]
    play.events.append(Event("standing", {"seat": seat, "text": str(form)}, (seat,)))
    if form.clause == forms.Ask() and not battle_orders.may_ask(play, seat):
        play.warn(
            "You are never asked as a defender in this game, so your standing orders will decide.", seat
        )


def able_to_obey(
    position: Position, powers: list[str], clause: forms.Clause, side: Side, researching: Iterable[str] = ()
) -> list[str]:
    """Returns the powers that have what a clause needs, or may after research. Raises Refused if none."""
    book = position.book
    known = position.state.tech | dict.fromkeys(researching, tuple(book.technologies))
    for what, test in book.gather(NEEDS, book, clause, side):
        able = [power for power in powers if _allows(book, known[power], test)]
        if not able:
            raise _lacks(book, powers[0], what, test)
        powers = able
    return powers


def _lacks(book: Rulebook, power: str, what: str, test: UnitTest) -> Refused:
    if titles := [each.title for name, each in book.technologies.items() if _allows(book, [name], test)]:
        reason = f"{what} needs {listed(titles, 'or')}, which {power} does not have yet."
        return illegal("no-technology", reason, "Leave this clause out.")
    reason = f"{what} is allowed by no rule of this game."
    if options := _options_that_allow(book, test):
        reason = f"{what} needs the option {listed(options, 'or')}, which this game does not have."
    return illegal("option-off", reason, "Leave this clause out. Rules lists the options in force.")


def _allows(book: Rulebook, technologies: Iterable[str], test: UnitTest) -> bool:
    return any(test(kind, book.stats(kind, tuple(technologies))) for kind in book.kinds)


def _options_that_allow(book: Rulebook, test: UnitTest) -> list[str]:
    found = []
    for option in book.idle_options:
        if not _ON_UNITS.isdisjoint(option.handlers):
            with suppress(BadSetup):
                trial = book.with_option(option)
                if _allows(trial, trial.technologies, test):
                    found.append(option.name)
    return found
