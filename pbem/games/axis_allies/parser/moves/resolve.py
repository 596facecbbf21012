"""Turns one group of a move into orders. What it leaves unsaid comes from its heading and the board."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.forms import AIRCRAFT, ALL, Force, Group
from pbem.games.axis_allies.parser.context import Context, SpaceHeading
from pbem.games.axis_allies.parser.moves.groups import EXAMPLE, MoveGroup
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.tokens import Token, coasts
from pbem.text.problems import unreadable, write_like

ATTACKING = {"attack", "blitz", "raid", "walk in", "strafe"}


def domains_of(context: Context, force: Sequence[Group]) -> set[str]:
    kinds = context.book.kinds
    return {
        "air" if g.kind == AIRCRAFT else kinds[g.kind].domain if g.kind in kinds else "any" for g in force
    }


def phase_of(context: Context, attacks: bool) -> tuple[str, bool]:
    """Returns the phase of an order, and whether that was worked out for want of a heading."""
    if context.section in ("combat", "noncombat") and not context.condition:
        return context.section, False
    return ("combat" if attacks and not context.fought and not context.condition else "noncombat"), True


def note_arrival(context: Context, phase: str, spaces: Sequence[str]) -> None:
    context.visited += tuple(spaces[-1:])
    if phase == "combat":
        attacked = tuple(space for space in spaces if context.is_unfriendly(space))
        context.attacked += attacked
        target = context.target
        if attacked and context.block and target:
            # A fight offshore is part of the landing that heads it.
            is_offshore = context.block.role == "attack" and attacked[-1] in coasts(context.book, target)
            part_of_it = target in attacked or is_offshore
            context.block = replace(context.block, elsewhere="" if part_of_it else attacked[-1])


class MoveResolver:
    def __init__(self, context: Context, phrase: Phrase, move: MoveGroup, number: int) -> None:
        self.context = context
        self.phrase = phrase
        self.move = move
        self.number = number
        if not move.force:
            raise write_like("no-units", "This names no units to move.", EXAMPLE)
        self.force: Force = tuple(move.force)
        self.domains = domains_of(context, move.force)
        self.flying = self.domains == {"air"}
        self.origin = self._space(move.origin) if move.origin else ""
        self.route = [self._space(token) for token in move.route]
        self.via = [self._space(token) for token in move.via]
        self.way_back: tuple[str, ...] = ()

    def _space(self, token: Token) -> str:
        return self.phrase.space_of(token, at_sea=self.domains in ({"sea"}, {"sea", "air"}))

    def _settle(self, name: str, what: str, readings: Sequence[str]) -> str:
        return self.phrase.doubts.settle(f"{name} {self.number}", what, readings)

    def say(self) -> None:
        block = self.context.block
        if self._only_lands():
            self._come_down()
            return
        if self.flying:
            self._part_attack_from_landing()
        if self.move.landing and "air" not in self.domains:
            self.route.append(self._space(self.move.landing))
        if block and block.role in ("from", "bare") and self.route and not self.origin:
            self.origin = block.space
        elif block and block.role == "from" and not self.route:
            self.route = [self.origin] if self.origin else []
            self.origin = block.space
        self._head_for(block)
        self.origin = self.origin or self._find_origin()
        self._note_doubts()
        self._go()

    def _note_doubts(self) -> None:
        context = self.context
        for group in self.force:
            there = context.sender.units.get(self.origin, ()).count((context.seat, group.kind))
            if group.kind in self.move.perhaps_all and group.count == 1 < there:
                context.guesses += (f"This does not say how many {context.book.plural(group.kind)}.",)
        if self.move.flags & {"and back", "home"} and self.domains != {"air"}:
            context.guesses += ("Only aircraft come back by themselves.",)

    def _only_lands(self) -> bool:
        flags = self.move.flags
        joins_attack = self.context.target and self.origin and self.origin not in self.context.attacked
        lands = "on deck" in flags or (self.flying and bool(flags & {"land", "home"}))
        return (lands and not (self.route or joins_attack)) or (self.flying and "surviving" in flags)

    def _part_attack_from_landing(self) -> None:
        """Splits a flight such as "1 ftr Rus - Ukr - Kar" into an attack and a landing."""
        context, move = self.context, self.move
        if context.fought or len(self.route) < 2 or move.landing or context.is_unfriendly(self.route[-1]):
            return
        way = self.route[:-1]
        targets = [space for space in way if space in context.attacked]
        if not targets and (context.section == "combat" or move.flags & ATTACKING):
            targets = [space for space in way if context.is_unfriendly(space)]
        if targets:
            target = self._settle("target", "the space that they attack", targets)
            self.route, self.way_back = way[: way.index(target) + 1], tuple(way[way.index(target) + 1 :])
            move.landing = move.route[-1]
            move.flags.add("land")

    def _head_for(self, block: SpaceHeading | None) -> None:
        """Makes the heading the destination, unless the line has one of its own."""
        context = self.context
        at_sea = bool(self.route) and self.route[-1] in context.book.sea
        leaves_it = block is not None and block.space == self.origin and block.role != "raid"
        if block and block.role in ("attack", "raid", "to", "bare") and not leaves_it:
            if self.domains == {"sea"} and block.space in context.book.land and not self.route:
                zones = coasts(context.book, block.space) or (block.space,)
                self.route = [self._settle("coast", "the ships' destination", zones)]
            elif not self.route or (at_sea and self.domains == {"land"} and block.space in context.book.land):
                self.route.append(block.space)
        if not self.route and "raid" in self.move.flags and self._enemy_complexes():
            self.route = [self._settle("raid", "the raid's target", self._enemy_complexes())]
        if not self.route:
            fix = f"Write it like: {EXAMPLE}. To buy or place units, start the line with Buy: or Place:"
            reason = f'This does not say where "{forms.spell(self.force)}" should go.'
            raise unreadable("no-destination", reason, fix)

    def _enemy_complexes(self) -> list[str]:
        context = self.context
        return [
            space
            for space, units in context.sender.units.items()
            if any(context.book.kinds[kind].produces for _, kind in units) and context.is_unfriendly(space)
        ]

    def _find_origin(self) -> str:
        held = [self.context.spaces_with(group.kind) for group in self.force]
        found = [space for space in held[0] if all(space in spaces for spaces in held)]
        if self.flying:
            found += self.context.attacked
        found = [space for space in found if space != self.route[-1]]
        if not found:
            raise write_like("no-origin", "This does not say where they come from.", EXAMPLE)
        return self._settle("origin", "where they come from", found)

    def _go(self) -> None:
        context, flags = self.context, self.move.flags
        *way, destination = self.route
        via = (*self.via, *way)
        entered = [destination] if self.flying else [*via, destination]
        phase, floating = phase_of(context, self._attacks(entered) or self._serves_a_landing(destination))
        if "raid" in flags or (context.block == SpaceHeading(destination, "raid") and not self.move.route):
            context.say(forms.Raid(phase, destination, self.force, self.origin, via), floating)
        else:
            context.say(self._move(phase, destination, via), floating)
        note_arrival(context, phase, entered)
        if "strafe" in flags:
            context.say(forms.Attack(destination, forms.Retreat("", "round", 1)))
        aircraft = tuple(group for group in self.force if domains_of(context, [group]) == {"air"})
        if aircraft and phase == "combat":
            context.sorties += (forms.Move(phase, aircraft, self.origin, destination),)
        if aircraft and flags & {"land", "and back", "home"}:
            goes_back = "land" not in flags or ("home" in flags and not self.move.landing)
            field = self.origin if goes_back else self._landing_place()
            flight = forms.Move("noncombat", aircraft, destination, field, self.way_back)
            context.say(replace(flight, survivors=True, home=self.origin), floating=True)

    def _attacks(self, entered: Sequence[str]) -> bool:
        context, book = self.context, self.context.book
        guns_only = all(
            group.kind in book.kinds and not book.kinds[group.kind].fights for group in self.force
        )
        if guns_only or (self.flying and self.origin in context.attacked):
            return False
        if self.domains == {"sea"} and context.target and entered[-1] in book.borders[context.target]:
            return True  # in support of a landing
        kinds = [book.kinds[group.kind] for group in self.force if group.kind in book.kinds]
        armed = len(kinds) < len(self.force) or any(
            stats.attack and stats.domain != "land" for stats in kinds
        )
        passes_under = len(kinds) == len(self.force) and all(stats.submerges for stats in kinds)
        hostile = any(map(context.is_blocked, entered[-1:] if passes_under else entered))
        hostile |= armed and context.is_unfriendly(entered[-1])
        return hostile or bool(self.move.flags & ATTACKING) or entered[-1] == context.target

    def _serves_a_landing(self, zone: str) -> bool:
        """Tells whether transports with no heading sail for a landing. It is tried if nothing else fits."""
        context, book = self.context, self.context.book
        if context.section in ("combat", "noncombat") or context.fought or zone not in book.sea:
            return False
        carries = any(group.kind in book.kinds and book.kinds[group.kind].carries for group in self.force)
        if not (carries and any(map(context.is_unfriendly, book.land_beside(zone)))):
            return False
        phase = self.phrase.doubts.settle(f"phase {self.number}", "the move", ["noncombat"], ["combat"])
        return phase == "combat"

    def _move(self, phase: str, destination: str, via: tuple[str, ...]) -> forms.Move:
        move, book = self.move, self.context.book
        afloat = self.domains == {"land"} and self.origin in book.land and bool(book.sea.keys() & via)
        by_sea = bool(move.flags & {"by sea", "bridge", "unload"}) or afloat
        ship = self.phrase.space_of(move.home, at_sea=True) if move.home and by_sea else ""
        if "bridge" in move.flags and not via and self.origin in book.land:
            between = (zone for zone in coasts(book, self.origin) if zone in book.borders[destination])
            straits = [zone for zone in between if ship in ("", zone)]
            if straits:
                ship = self._settle("bridge", "the transport's zone", straits)
                via = (ship,)
        return forms.Move(phase, self.force, self.origin, destination, via, by_sea, ship)

    def _landing_place(self) -> str:
        move = self.move
        if move.landing:
            return self.phrase.space_of(move.landing, at_sea="on deck" in move.flags)
        if "on deck" not in move.flags:
            reason = "This does not say where they land."
            raise unreadable("no-destination", reason, "Name the space after land.")
        zones = self._decks()
        if not zones:
            reason = "This does not say where the carrier is."
            raise unreadable("no-destination", reason, "Name its sea zone.")
        return self._settle("deck", "the carrier's zone", zones)

    def _decks(self) -> list[str]:
        """Returns where the carrier may be. With no owner named, it is an ally's only if we have none."""
        context, owner = self.context, self.move.deck_owner
        own = context.spaces_with_any(lambda kind: kind.deck)
        visited = [space for space in context.visited if space in context.book.sea]
        if owner == context.seat or (own and not owner):
            return [*own, *visited]
        allied = [
            space
            for space, units in context.sender.units.items()
            for power, kind in dict.fromkeys(units)
            if context.book.kinds[kind].deck and context.book.allied(power, context.seat)
            if owner in ("", power)
        ]
        return allied if owner else [*visited, *allied]

    def _flights_home(self) -> list[forms.Move]:
        """Returns, for "planes return", a flight back to its start for each of this mail's air attacks."""
        says_return = any(token.text.startswith("return") for token in self.phrase.tokens)
        if "home" not in self.move.flags and not says_return:
            return []
        kinds = {group.kind for group in self.force}
        flights = []
        for sortie in self.context.sorties:
            force = tuple(group for group in sortie.force if kinds & {group.kind, AIRCRAFT})
            if force and self.origin in ("", sortie.destination):
                flight = forms.Move("noncombat", force, sortie.destination, sortie.origin)
                flights.append(replace(flight, survivors=True, home=sortie.origin))
        return flights

    def _come_down(self) -> None:
        """Gives the orders by which aircraft land after their attack."""
        context, move = self.context, self.move
        floating = context.section != "noncombat"
        says_where = self.route or move.landing or "on deck" in move.flags
        flights = [] if says_where else self._flights_home()
        for flight in flights:
            context.say(flight, floating)
        if not flights:
            if move.landing or not self.route:
                self.route.append(self._landing_place())
            context.say(self._landing(), floating)
            context.visited += (self.route[-1],)

    def _landing(self) -> forms.Move | forms.Land:
        context, move = self.context, self.move
        *via, destination = (*self.via, *self.route)
        flight = forms.Move("noncombat", self.force, self.origin, destination, tuple(via))
        counted = all(group.count != ALL for group in self.force) and "surviving" not in move.flags
        if counted and "on deck" in move.flags and not via:
            return forms.Land(self.force, destination, self.origin)
        if counted and self.origin:
            return flight
        if "uncounted" in move.flags:
            flight = replace(flight, force=tuple(replace(group, count=ALL) for group in self.force))
        if not self.origin and context.section != "noncombat" and context.indent:
            flight = replace(flight, origin=context.latest_attack)
        return replace(flight, survivors=True, home=self._space(move.home) if move.home else "")
