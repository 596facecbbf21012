"""Turns the clauses of a loosely worded mail into orders, one after another, as the position suggests."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from pbem.games.tabletop.forms import Form
from pbem.games.wif.guessing.clauses import Clause, Mention
from pbem.games.wif.guessing.incomplete_moves import by_force, completed, fault_of
from pbem.games.wif.move_places import BASE
from pbem.games.wif.moving import MoveForce
from pbem.games.wif.names import CONVOY, EVERYTHING, UNSAID, CounterGroup, Groups, Spot
from pbem.games.wif.naval_combat import StartNavalCombat
from pbem.games.wif.order_line import OrderLine
from pbem.games.wif.play import WifPlay
from pbem.games.wif.state import WifPiece
from pbem.games.wif.sub_attack import SubAttack, open_areas
from pbem.games.wif.words import MOVES
from pbem.text.problems import Refused

Orders = list[Form[WifPlay]]

_ANY_SUBS = (CounterGroup("sub", UNSAID), CounterGroup("sub", None), CounterGroup(EVERYTHING, None))


@dataclass
class OrderGuesser:
    play: WifPlay  # a copy, in which the mail's moves are made as they are found
    seat: str
    heading: Clause = field(default_factory=Clause)
    last_move: MoveForce | None = None
    last_named: Clause = field(default_factory=Clause)  # whose units "it" and "they" stand for
    has_attacked: bool = False
    returns_wait: bool = False  # for the end of the turn, as a heading has said
    notes: list[str] = field(default_factory=list)

    def all_orders(self, clauses: Sequence[Clause]) -> Orders | None:
        """Returns the orders of a sentence's clauses. If one is unclear, it undoes the moves of the rest."""
        pieces, notes = [piece.model_copy() for piece in self.play.state.pieces], [*self.notes]
        last_move, has_attacked = self.last_move, self.has_attacked
        orders: Orders = []
        for at, clause in enumerate(clauses):
            if clause.is_empty and "idle" not in clause.cues:
                continue
            found = self._orders(clause.bound_like(clauses[at + 1 :]))
            if found is None:
                self.play.state.pieces, self.notes = pieces, notes
                self.last_move, self.has_attacked = last_move, has_attacked
                return None
            orders += found
        return orders if orders or any("idle" in clause.cues for clause in clauses) else None

    def follow(self, order: Form[WifPlay]) -> Orders:
        """Returns the order with what it leaves unsaid, and makes any move in the copy of the position."""
        self.has_attacked = isinstance(order, SubAttack)
        if isinstance(order, SubAttack) and not order.areas:
            areas = (it for it in open_areas(self.play, self.seat) if it in self._areas_of(order.groups))
            return [replace(order, areas=(area,)) for area in areas] or [order]
        if not isinstance(order, MoveForce) or order.other_goals:
            return [order]
        if not order.origin and (port := self._heading_port):
            order = replace(order, origin=Spot(port))
        if self.returns_wait and (order.goal == BASE or order.goal.place in self.play.scenario.ports):
            order = replace(order, later=True)
        move, note = completed(self.play, self.seat, order)
        self.notes += filter(None, [note])
        self.last_move = move
        moves = by_force(self.play, self.seat, move)
        for each in moves:
            with suppress(Refused):
                each.suppose(self.play, self.seat)
        return [*moves]

    @property
    def _heading_port(self) -> str:
        ports = (each.place for each in self.heading.mentions if each.lead != "to")
        is_return = "return" in self.heading.cues
        return "" if is_return else next((port for port in ports if port in self.play.scenario.ports), "")

    def _orders(self, clause: Clause) -> Orders | None:
        """Returns the orders of a clause, which are none if its units stay put, or None if it is unclear."""
        if clause.groups:
            self.last_named = clause
        elif "those" in clause.cues and clause.cues & {*MOVES} and not self.heading.groups:
            origins = [it._replace(lead="from") for it in self.last_named.mentions if not it.lead]
            clause = replace(clause, groups=self.last_named.groups, mentions=origins[:1] + clause.mentions)
        if "idle" in clause.cues and not clause.attacks and self._stays(clause):
            return []
        if clause.has_stranger or self._only_tells_where(clause):
            return None
        if clause.unknown:
            self.notes.append(f'I passed over "{" ".join(clause.unknown)}".')
        clause = self._under_heading(clause)
        has_goal = any(each.lead == "to" for each in clause.mentions) and clause.cues & {*MOVES}
        names_box = any(each.section not in (None, CONVOY) for each in clause.mentions)
        is_elsewhere = names_box and not self._stays(clause)
        is_moving = has_goal or is_elsewhere or any(each.is_port for each in clause.mentions)
        fights = "fight" in clause.cues and (clause.cues & {"convoys"} or not clause.cues & {*MOVES})
        also_attacks = self.has_attacked and not (clause.groups or is_moving or clause.cues & {"return"})
        if (clause.attacks or fights or also_attacks) and not is_moving:
            attack = self._attack(clause)
            return self.follow(attack) if attack else None
        move = self._move(clause)
        if not move:
            return None
        orders = self.follow(move)
        if "now" in clause.cues and (attack := self._attack(replace(clause, groups=[], mentions=[]))):
            orders += self.follow(attack)
        return orders

    def _stays(self, clause: Clause) -> bool:
        """Says whether the units are where the clause has them, so that "sit in section 3" is no move."""
        if not clause.groups or not clause.mentions:
            return True
        place, section = clause.mentions[-1].spot
        there = self.play.at(self.seat, Spot(place, section) if place else None)
        return all(any(self.play.fits(piece, group) for piece in there) for group in clause.groups)

    def _only_tells_where(self, clause: Clause) -> bool:
        """Says whether a clause is like "I have 3 subs in Brest", when they are there."""
        is_bare = [(it.lead, it.is_port) for it in clause.mentions] == [("", True)] and not clause.cues
        return is_bare and self.heading == Clause() and bool(clause.groups) and self._stays(clause)

    def _under_heading(self, clause: Clause) -> Clause:
        """Returns the clause with the verbs of its heading, and with its units and goal if it has none."""
        if "return" in self.heading.cues and clause.attacks:
            return clause
        whole = replace(clause, groups=clause.groups or self.heading.groups, mentions=[], cues={*clause.cues})
        if not any(each.lead == "to" for each in clause.mentions):
            whole.cues |= self.heading.cues
        goals = (each for each in clause.mentions if each.lead != "from" and each.place)
        has_goal = any(each.lead or not each.is_port for each in goals)
        above = [each for each in self.heading.mentions if not has_goal or each.section is None]
        above = [each for each in above if each.place != self._heading_port]
        first = [each for each in above if each.lead != "to"] if not has_goal else []
        for mention in (*first, *clause.mentions, *(each for each in above if each.lead == "to")):
            whole.mention(mention)
        return whole

    def _attack(self, clause: Clause) -> Form[WifPlay] | None:
        areas = tuple(dict.fromkeys(each.place for each in clause.mentions if each.place))
        if not areas and self.last_move and "everywhere" not in clause.cues:
            areas = tuple(area for area in [self.last_move.goal.place] if area in self.play.scenario.areas)
        groups = tuple(group for group in clause.groups if group not in _ANY_SUBS)
        kinds = {self.play.kind(piece) for piece in self._fitting(groups)}
        at_ships = not OrderLine("", self.play).has_only(tuple(clause.enemies), "convoy point")
        has_subs = any(self.play.units(self.seat, area, "sub") for area in areas or [""])
        is_for_subs = self.play.units(self.seat, "", "sub") and (has_subs or "fight" not in clause.cues)
        if "search" in clause.cues or at_ships or kinds - {"sub"} or not is_for_subs:
            areas = areas or tuple(self._areas_of(groups)[:1])
            flipped = tuple(replace(group, count=1) for group in groups[:1])
            return StartNavalCombat(areas, flipped) if areas else None
        names_any = clause.mentions or clause.groups or clause.cues & {"convoys", "everywhere"}
        if not (names_any or (areas and has_subs)):
            return None
        return SubAttack(areas, groups) if groups else SubAttack(areas)

    def _fitting(self, groups: Groups) -> list[WifPiece]:
        own = self.play.at(self.seat, None)
        return [piece for piece in own if any(self.play.fits(piece, group) for group in groups)]

    def _areas_of(self, groups: Groups) -> list[str]:
        return [piece.place for piece in self._fitting(groups) if piece.section not in (None, CONVOY)]

    def _move(self, clause: Clause) -> MoveForce | None:
        groups = tuple(clause.groups)
        if not groups and "convoys" in clause.cues and any(each.is_port for each in clause.mentions):
            groups = (CounterGroup("convoy point", None),)
        way = self._way(clause, groups)
        if not groups or not way:
            return None
        origin, via, goal = way
        if goal.section is None and clause.cues & {"escort", "convoys"} and self._is_area(goal):
            goal = Spot(goal.place, CONVOY)
        is_marked = goal.section is not None or any(each.lead for each in clause.mentions)
        if clause.unknown and not (is_marked or clause.cues & {*MOVES}):
            return None
        move = MoveForce(groups, origin, goal, via, later="later" in clause.cues)
        if not origin and self.last_move and not self._heading_port:
            like_last = replace(move, origin=self.last_move.origin)
            if fault_of(self.play, self.seat, like_last) in ("", "which-section"):
                return like_last
        return move

    def _way(self, clause: Clause, groups: Groups) -> tuple[Spot | None, tuple[str, ...], Spot] | None:
        """Returns the origin if one is named, the areas on the way, and the goal."""
        if [it.lead for it in clause.mentions] == ["from"] and "escort" in clause.cues:  # "covers from A 4"
            clause = replace(clause, mentions=[it._replace(lead="to") for it in clause.mentions])
        stops = [each for each in clause.mentions if each.lead in ("", "to")]
        origins = [each for each in clause.mentions if each.lead == "from"]
        if "there" in clause.cues and self.last_move:
            last = self.last_move.goal
            place = next((each.place for each in stops if self._is_area(each)), last.place)
            section = next((each.section for each in stops if each.section is not None), last.section)
            if place == last.place or "same" in clause.cues:
                stops = [*(it for it in stops if it.place not in ("", place)), Mention("to", place, section)]
        if not origins and (origin := self._origin_among(stops, clause, groups)):
            origins.append(origin)
            stops.remove(origin)
        if not stops and "return" not in clause.cues:
            return None
        goals = [each for each in stops if each.lead == "to"] or stops
        goal = goals[-1].spot if goals else BASE
        passed = [each for each in clause.mentions if each.lead == "via" or each in stops]
        via = [each for each in passed if each.place not in (goal.place, "")]
        if len(origins) > 1 or not all(self._is_area(each) and each.section is None for each in via):
            return None
        if goal.section is None and goal.place in self.play.scenario.areas:
            sections = (each.section for each in stops if each.section is not None)
            goal = Spot(goal.place, next(sections, None))
        origin_spot = origins[0].spot if origins and origins[0].place else None
        return origin_spot, tuple(each.place for each in via), goal

    def _origin_among(self, stops: Sequence[Mention], clause: Clause, groups: Groups) -> Mention | None:
        """Returns the place with no "from" that the units start in, as Brest in "Condor Brest Biscay 2"."""
        unled = [each for each in stops if not each.lead and each.place]
        if "return" in clause.cues:
            return next(filter(self._is_area, unled), None)
        if len(stops) < 2 or not unled:
            return None
        held = {piece.place for piece in self._fitting(groups)}
        ports = [each for each in unled if not self._is_area(each) and each.place in held]
        is_homeward = unled[0] == stops[0] and unled[0].place in held and not self._is_area(stops[-1])
        return unled[0] if is_homeward else (ports or unled)[0]

    def _is_area(self, named: Mention | Spot) -> bool:
        return named.place in self.play.scenario.areas
