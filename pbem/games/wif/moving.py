"""Naval and air units move by these orders."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pbem.games.tabletop.forms import Form
from pbem.games.wif import interception, sections
from pbem.games.wif.move_places import BASE, take_places
from pbem.games.wif.names import CONVOY, UNSAID, Groups, Spot, written
from pbem.games.wif.orders import ImpulseOrder
from pbem.games.wif.parsing import WifLine, hexes
from pbem.games.wif.play import WifPlay, where
from pbem.games.wif.state import MovingForce, WifPiece
from pbem.games.wif.words import ANY_VERB
from pbem.text.problems import ambiguous, illegal
from pbem.text.words import clause, counted, listed

_LATER = "(?:at|when) (?:end of (?:this )?turn|turn end|turn ends|end)"
_TWO_MOVES = r"{_:unit} (?:\S+ )*(?:to|into|>) {_:place} (?:\S+ )*{_:unit} (?:\S+ )*(?:to|into|>) {_:place}"


@dataclass
class MoveForce(ImpulseOrder):
    opens = (
        r"move|sail|send|fly|return|drop|rebase(?!.* (?:to|onto|>) (?:\d+ |an? )?(?:{_:side} )?{_:unit})|"
        rf"(?=(?:(?:all|both|my|an?|\d+|x|{{_:side}}) )*{{_:unit}}"
        rf"(?: (?!{ANY_VERB} )\S+)* (?:to|>|into) (?!{ANY_VERB} ))"
    )
    example = "Move 3 CP, 1 Destroyer from Halifax to North Atlantic Convoy Section"
    meaning = (
        'To a section (0 to 4), a Convoy Section or a port. Add "via" and areas to choose the way, '
        'or "at the end of the turn" to a return to port'
    )

    groups: Groups = ()
    origin: Spot | None = None
    goal: Spot = BASE  # with no place: its base, or a section of the area that it is in
    via: tuple[str, ...] = ()
    distance: int | None = None
    later: bool = False
    other_goals: tuple[Spot, ...] = ()  # to each of which as many go

    def read(self, line: WifLine) -> None:
        self.later = bool(line.take(_LATER))
        self.distance = line.take_distance()
        to_each = line.take("each(?: of)?|apiece")
        if line.has(_TWO_MOVES):
            raise line.incomplete("That reads as two moves. Give each its own line.")
        groups = line.need_groups(UNSAID)
        self.origin, via, (self.goal, *others) = take_places(line, bool(to_each))
        self.via, self.other_goals = line.areas_only(via), tuple(others)
        self.groups = line.speakers_own(groups)
        if self._answers_attack(line.play, line.seats):
            line.guesses.append("I took that for an interception.")

    def parts(self, play: WifPlay, seats: Sequence[str]) -> Sequence[Form[WifPlay]]:
        if self._answers_attack(play, seats):
            planes = tuple(replace(it, count=1) if it.count == UNSAID else it for it in self.groups)
            return [interception.Intercept(planes, self.origin, self.goal.section, self.distance)]
        moves = (replace(self, goal=goal, other_goals=()) for goal in (self.goal, *self.other_goals))
        return [part for move in moves for part in ImpulseOrder.parts(move, play, seats)]

    def _answers_attack(self, play: WifPlay, seats: Sequence[str]) -> bool:
        """Says whether this is a flight to the convoys about whose air cover the sender has been asked."""
        asked = play.state.attack and all(play.side_of(seat) == play.inactive for seat in seats)
        return bool(asked and self.goal == Spot(play.attack.area, CONVOY))

    def suppose(self, play: WifPlay, seat: str) -> None:
        pieces, goal, _ = self.plan(play, seat)
        if not self.later:
            play.put(pieces, goal, face_down=pieces[0].place in play.scenario.areas)

    def __str__(self) -> str:
        goal = ", ".join(map(str, (self.goal, *self.other_goals))) or "base"
        way = clause("from", self.origin) + clause("to", goal) + clause("via", ", ".join(self.via))
        later = " at the end of the turn" if self.later else ""
        each = " each" if self.other_goals else ""
        return f"Move {written(self.groups)}{each}{way}{later}{hexes(self.distance)}"

    @property
    def start(self) -> Spot | None:
        return self.origin

    def carry_out(self, play: WifPlay, seat: str) -> None:
        play.enter_phase(seat, None if self.later else "movement")
        pieces, goal, route = self.plan(play, seat)
        origin = pieces[0].spot
        if goal.place == origin.place:
            play.tell_of("moved", pieces, origin=str(origin), goal=str(goal), via=[])
            play.put(pieces, goal, face_down=True)
            return
        way = {"origin": str(origin), "goal": str(goal), "via": route if goal.section is None else route[:-1]}
        if self.later:
            play.tell_of("homeward", pieces, **way)
            for piece in pieces:
                piece.homeward = goal.place
            return
        fliers = [piece for piece in pieces if play.kind(piece) == "aircraft"]
        ships = [piece for piece in pieces if piece not in fliers]
        if any(interception.who_may_intercept(play, ships, area) for area in route):
            if fliers:
                play.tell_of("moved", fliers, **way | {"via": []})
            play.tell_of("set-out", ships, **way)
        else:
            play.tell_of("moved", pieces, **way)
        self._go(play, fliers, ships, route, goal)

    def plan(self, play: WifPlay, seat: str) -> tuple[list[WifPiece], Spot, list[str]]:
        """Returns the pieces, their goal and the areas on their way, and changes nothing. Raises Refused."""
        there = play.at(seat, self.origin)
        pieces = play.pick(self.groups, there, where(self.origin), lambda piece: self._able(play, piece))
        carriers = {piece.id for piece in pieces}
        pieces = [piece for piece in pieces if piece.aboard not in carriers]
        places = list(dict.fromkeys(piece.place for piece in pieces))
        if len(places) > 1:
            raise ambiguous("which-units", f"Those are in {listed(places)}.", "Give each force its own line.")
        goal = self._goal(play, play.side_of(seat), pieces)
        for piece in pieces:
            self._check_fit(play, piece, goal)
        if goal.place == places[0]:
            if goal.section is None:
                raise illegal("no-move", f"They are in {goal} already.", "Leave this out.")
            for piece in pieces:
                sections.check_change(play, piece, goal.section)
            return pieces, goal, []
        for piece in pieces:
            if play.kind(piece) == "aircraft":
                self._check_flight(play, piece, goal)
        ships = [piece for piece in pieces if play.kind(piece) != "aircraft"]
        return pieces, goal, self._route(play, ships, goal) if ships else []

    def _go(
        self, play: WifPlay, fliers: list[WifPiece], ships: list[WifPiece], route: list[str], goal: Spot
    ) -> None:
        for piece in (*fliers, *ships):
            piece.moved = True
        from_sea = (fliers or ships)[0].place in play.scenario.areas
        play.put(fliers, goal, face_down=from_sea)
        if ships:
            spent = max(sections.cost(play, piece, piece.section) for piece in ships)
            ids = [piece.id for piece in ships]
            play.state.voyage = MovingForce(
                pieces=ids, ahead=route, goal=goal, spent=spent, from_sea=from_sea
            )
            interception.sail_on(play)

    def _able(self, play: WifPlay, piece: WifPiece) -> bool:
        if self.later:
            return piece.place in play.scenario.areas and not piece.homeward
        there = piece.spot == self.goal or (piece.place == self.goal.place and piece.section == CONVOY)
        return not (piece.face_down or piece.moved or piece.attacked or there)

    def _goal(self, play: WifPlay, side: str, pieces: Sequence[WifPiece]) -> Spot:
        goal = self.goal
        if not goal.place and goal.section is not None:
            goal = Spot(pieces[0].place, goal.section)
        elif not goal.place:
            bases = {piece.base for piece in pieces}
            if len(bases) > 1 or "" in bases:
                raise ambiguous("which-port", "I cannot tell which port is their base.", "Name the port.")
            goal = Spot(bases.pop())
        if goal.place in play.scenario.ports:
            sections.check_friendly(play, side, goal)
        elif goal.section is None:
            fix = f"Write {Spot(goal.place, CONVOY)}, or a section from 0 to 4, as in: {Spot(goal.place, 0)}"
            raise ambiguous("which-section", f"That does not say where in {goal.place}.", fix)
        if self.later and (goal.place in play.scenario.areas or pieces[0].place in play.scenario.ports):
            reason = "Only a return from sea to port can wait for the turn's end."
            raise illegal("not-a-return", reason, "Leave that out.", "P-10")
        return goal

    def _check_fit(self, play: WifPlay, piece: WifPiece, goal: Spot) -> None:
        at_sea = piece.place in play.scenario.areas
        if play.kind(piece) == "carrier plane" and piece.section == CONVOY:
            reason = "In the Convoy Section a carrier plane can only rebase to another carrier there."
            raise illegal("convoy-section", reason, "Move its carrier.", "1.1f")
        if play.kind(piece) == "carrier plane":
            reason = f"{piece.counter} goes where its carrier goes."
            raise illegal("carried", reason, "Move that, or Rebase it.", "P-12")
        if not self.later and (piece.face_down or piece.moved):
            why, until = ("is face down", "turn") if piece.face_down else ("has moved already", "impulse")
            reason = f"{piece.counter} in {piece.spot} {why}."
            raise illegal("cannot-move", reason, f"Wait for the next {until}.", "B-3")
        if piece.attacked and not self.later:
            reason = f"{piece.counter} in {piece.spot} has joined a sub attack, and moves come before that."
            raise illegal("out-of-sequence", reason, "Wait for the next impulse.", "SSW-1")
        if at_sea and goal.place != piece.place and goal.place in play.scenario.areas:
            if piece.section == CONVOY:
                raise sections.cannot_leave_convoy(play, piece)
            reason = "From the sea a force moves only to a lower section, or to a port."
            raise illegal("at-sea", reason, "Return to base first.", "B-3")

    def _check_flight(self, play: WifPlay, piece: WifPiece, goal: Spot) -> None:
        if piece.place in play.scenario.areas:
            distance = sections.flight(play, goal.place, piece.place, self.distance)
            sections.check_reach(play, piece, distance, piece.section, leaving=True)
        elif goal.place in play.scenario.ports:
            distance = sections.flight(play, piece.place, goal.place, self.distance)
            sections.check_reach(play, piece, distance, None)
        elif play.counter(piece).naval_air is None:
            reason = f"{piece.counter} cannot fly naval air missions."
            raise illegal("no-naval-air", reason, "Send an aircraft that can.", "1.1.5")
        else:
            distance = sections.flight(play, piece.place, goal.place, self.distance)
            sections.check_reach(play, piece, distance, goal.section)

    def _route(self, play: WifPlay, ships: Sequence[WifPiece], goal: Spot) -> list[str]:
        """Returns the areas that the ships enter. Raises Refused if they cannot go so far."""
        start = ships[0].place
        leaving = start in play.scenario.areas
        avoid = [area for area in play.scenario.areas if interception.interceptors(play, play.inactive, area)]
        route: list[str] = []
        for place in (*self.via, goal.place):
            starts = route[-1:] or _areas_of(play, start)
            leg = sections.shortest_route(play, starts, _areas_of(play, place), avoid)
            if leg is None:
                reason = f"No sea leads from {start} to {goal.place}."
                raise illegal("no-route", reason, "The GM can add a border.", "B-1")
            route += leg[1:] if route else leg
        if leaving:
            del route[0]
        for piece in ships:
            reach = play.counter(piece).range
            if len(route) > reach:
                areas = counted(len(route), "area")
                reason = f"{piece.counter} has a range of {reach}, and this enters {areas}."
                raise illegal("out-of-range", reason, f"The way is by {listed(route)}.", "B-1")
            section = piece.section if leaving else goal.section
            sections.check_reach(play, piece, len(route), section, leaving=leaving)
        return route


def _areas_of(play: WifPlay, place: str) -> list[str]:
    return play.scenario.ports[place].areas if place in play.scenario.ports else [place]
