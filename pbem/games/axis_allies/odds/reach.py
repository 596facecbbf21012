"""A power's strongest attack on a space is found by giving its orders, which the rules accept or refuse."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from pbem import work
from pbem.games.axis_allies.combat.forces import opposing
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.forms import Group
from pbem.games.axis_allies.model.play import ParsedOrder, Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Listing
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.carriers import goes_to_sea, nearest_airfield, nearest_deck
from pbem.games.axis_allies.movement.declaration import choose_battles
from pbem.games.axis_allies.movement.routes import Route, length, spread
from pbem.games.axis_allies.movement.transports import landing_zone
from pbem.games.axis_allies.odds.convoys import best_voyages
from pbem.games.axis_allies.turn.added_orders import skip_pregame
from pbem.games.axis_allies.turn.phases import carry_out, phases, phases_ahead, skip_to
from pbem.text.problems import Refused

FURTHER_ATTACKS: Listing[forms.Form, [Position, str]] = Listing()
"""Gives a rule's own orders that might add to an attack on a space, once ships and land units have moved."""

Chart = dict[str, Route]
"""A shortest route to each space in range."""


def may_yet_attack(position: Position) -> bool:
    """Says whether the power on turn can still make combat moves, if need be after an Undo."""
    undone = Position(position.book, position.state.undo or position.state)
    return "combat" in (*phases_ahead(position), *phases_ahead(undone))


def at_next_attack(play: Play, power: str) -> Play:
    """Returns a copy in which that power is about to make combat moves, on the board as it stands."""
    start = play.fork()
    skip_pregame(start)
    if power != play.power or not may_yet_attack(start):
        skip_to(start, power)
    elif "combat" not in phases_ahead(start) and start.state.undo:
        start.state = start.state.undo.copy()
    start.state.cash[power] += start.turn.paid  # a purchase can be taken back, to pay a fee
    start.secrets = [given for given in play.secrets if isinstance(given.form, forms.Defend)]
    start.turn.phase, start.turn.agenda = "combat", ()
    return start


class Reach:
    """Knows how far each stack of one power could go. `start` is from `at_next_attack`."""

    def __init__(self, start: Play) -> None:
        self.start = start
        self.phase = next(phase for phase in phases(start) if phase.name == "combat")
        free = (unit for unit in start.all_mine() if start.stats(unit).fights and not start.is_cargo(unit))
        stacks = {(unit.space, unit.kind): unit for unit in free}
        self.charts = {unit: _charts(start, unit) for unit in stacks.values()}

    def attack(self, target: str) -> Play:
        """Returns the position with all of them sent against the target. Its events have the orders."""
        if self.phase.barred:
            return self.start.fork()
        # Only cash and decks can make orders clash, so they are seldom checked one by one.
        hasty = _Attack(self, target, careful=False).sent()
        play = hasty if self.allows(hasty) else _Attack(self, target, careful=True).sent()
        choose_battles(play)
        return play

    def accepts(self, orders: Sequence[forms.Form]) -> bool:
        """Says whether the rules would take these as the whole of the power's combat moves."""
        play: Play | None = None if self.phase.barred else self.start
        for order in orders:
            play = play and self.after(play, order)
        return play is not None and self.allows(play)

    def after(self, play: Play, order: forms.Form) -> Play | None:
        """Returns a copy with the order carried out, or None if it is refused."""
        work.ORDERS.spend(60)
        trial = play.fork()
        trial.in_hand = ParsedOrder.made_up(trial.power, order)
        try:
            carry_out(trial, self.phase, order)
        except Refused:
            return None
        return trial

    def allows(self, play: Play) -> bool:
        return not play.moved_by or not any(self.phase.check(play.fork()))


def _charts(position: Position, unit: Unit) -> list[Chart]:
    """Returns where a unit might go. An aircraft has a second chart, for paying to cross neutrals."""
    book, domain = position.book, position.stats(unit).domain

    def chart(may_enter: Callable[[str], bool]) -> Chart:
        found = spread(position, unit, position.moves_left(unit), lambda _, to: may_enter(to))
        return {route[-1]: route for _, route in found}

    if domain == "air":
        return [chart(lambda to: not position.is_neutral(to)), chart(lambda to: not position.closed(to))]
    return [chart(lambda to: (to in book.sea) == (domain == "sea") and not position.closed(to))]


class _Attack:
    def __init__(self, reach: Reach, target: str, careful: bool) -> None:
        self.reach, self.target, self.careful = reach, target, careful
        self.play = reach.start.fork()

    def sent(self) -> Play:
        book, target = self.play.book, self.target
        for waiver in self.play.state.waivers:
            if (waiver.power, waiver.destination) == (self.play.power, target):
                self._give(forms.Move("combat", forms.as_force(dict(waiver.units)), waiver.origin, target))
        stacks = self._stacks("sea" if target in book.sea else "land", target)
        armed = [unit for unit in stacks if not self._is_defenceless(unit)]
        # Infantry that rides with armor can go only once that has gone.
        self._send(sorted(armed, key=lambda unit: bool(self.play.stats(unit).rides_with)), target)
        if target in book.land:
            self._land()
        for order in book.gather(FURTHER_ATTACKS, self.play, target):
            self._give(order)
        if opposing(self.play, target) or self.play.moved_by:
            self._fly()
        return self.play

    def _give(self, order: forms.Form) -> bool:
        """Carries out an order if the rules allow it, and says whether they did."""
        trial = self.reach.after(self.play, order)
        if not trial or (self.careful and not self.reach.allows(trial)):
            return False
        if isinstance(order, forms.Attack):
            trial.echo(order)  # it is otherwise kept secret, and the attack needs it
        self.play = trial
        return True

    def _stacks(self, domain: str, to: str) -> list[Unit]:
        """Returns one unit of each stack of that domain that has the space in range."""
        near = (unit for unit, charts in self.reach.charts.items() if to in charts[-1] and unit.space != to)
        return [unit for unit in near if self.play.stats(unit).domain == domain]

    def _send(self, stacks: Sequence[Unit], to: str, via: Route = ()) -> None:
        """Sends as many of each stack as the rules allow, of those that have yet to move."""
        for unit in stacks:
            idle = [u for u in self.play.mine(unit.space) if u.kind == unit.kind and not u.moved_in]
            order = forms.Move("combat", (Group(unit.kind, len(idle)),), unit.space, to, via)
            if idle and not self._give(order) and self.careful:
                for _ in idle[1:]:
                    if not self._give(replace(order, force=(Group(unit.kind, 1),))):
                        break

    def _is_defenceless(self, unit: Unit) -> bool:
        stats = self.play.stats(unit)
        return not (stats.attack or stats.defence)

    def _clear_the_way(self, zone: str, by_air: bool) -> None:
        """Sends what can fight a sea battle for transports that cannot, or that are an ally's."""
        ships = self._stacks("sea", zone)
        self._send([ship for ship in ships if not self.play.stats(ship).carries], zone)
        for aircraft in self._stacks("air", zone):
            if by_air and all(map(self._is_defenceless, self.play.attackers(zone))):
                self._fly_in(aircraft, zone)

    def _gunships(self, zone: str) -> list[Unit]:
        return [unit for unit in self._stacks("sea", zone) if self.play.stats(unit).support]

    def _land(self) -> None:
        play, target = self.play, self.target
        zones = play.book.seas_beside(target)
        lying = {zone: [unit for unit in play.mine(zone) if play.stats(unit).support] for zone in zones}
        support = Counter({zone: len(self._gunships(zone)) + len(lying[zone]) for zone in zones})
        for voyage in best_voyages(play, target, support):
            zone = landing_zone(voyage)
            helpless = any(map(self._is_defenceless, play.only("sea", play.mine(voyage.origin))))
            if (voyage.owner or helpless) and play.is_hostile(zone):
                self._clear_the_way(zone, by_air=helpless)
            self._give(voyage)
        for zone in zones:
            lands = any(unit.target == target for unit in self.play.mine(zone))
            if (lands or play.book.barrages) and play.defenders(target) and not play.is_hostile(zone):
                self._send(self._gunships(zone), zone)

    def _fly(self) -> None:
        for unit in sorted(self._stacks("air", self.target), key=self.play.moves_left):
            self._fly_in(unit, self.target)

    def _fly_in(self, aircraft: Unit, to: str) -> None:
        for via in self._flights(aircraft, to):
            self._send([aircraft], to, via)

    def _flights(self, aircraft: Unit, to: str) -> Iterator[Route]:
        """Yields the vias worth trying. With none, the judge takes the safest way that crosses no neutral."""
        free, paid = (chart.get(to) for chart in self.reach.charts[aircraft])
        if free and self._could_land(aircraft, free):
            yield ()
        if paid and paid != free and self._could_land(aircraft, paid):
            yield paid[1:-1]

    def _could_land(self, aircraft: Unit, route: Route) -> bool:
        play = self.play
        arrived = aircraft._replace(space=route[-1], spent=length(play, aircraft, route))
        violated = {*route, *(space for unit in play.mine(route[-1]) for space in unit.path)}
        if nearest_airfield(play, arrived, violated) is not None:
            return True
        return goes_to_sea(play, aircraft) and nearest_deck(play, arrived) is not None
