"""Columns to orders: what a line leaves unsaid comes from its neighbours and from its heading."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from pbem.games.axis_allies.orders import forms
from pbem.games.axis_allies.orders.columns import EXAMPLE, Column, read_columns
from pbem.games.axis_allies.orders.context import Block, Context
from pbem.games.axis_allies.orders.forms import AIRCRAFT, ALL, Force, Group
from pbem.games.axis_allies.orders.phrase import Phrase
from pbem.games.axis_allies.orders.terms import Term, coasts
from pbem.games.axis_allies.orders.voyages import read_voyage
from pbem.games.reading.problems import unreadable

_ATTACKING = {"attack", "blitz", "raid", "walk in", "strafe"}


def _domains(context: Context, force: Sequence[Group]) -> set[str]:
    kinds = context.book.kinds
    return {
        "air" if g.kind == AIRCRAFT else kinds[g.kind].domain if g.kind in kinds else "any" for g in force
    }


def _phase(context: Context, attacks: bool) -> tuple[str, bool]:
    """The phase, and whether it was worked out for want of a heading."""
    if context.section in ("combat", "noncombat") and not context.condition:
        return context.section, False
    return ("combat" if attacks and not context.fought and not context.condition else "noncombat"), True


def _note(context: Context, phase: str, spaces: Sequence[str]) -> None:
    context.visited += tuple(spaces[-1:])
    if phase == "combat":
        context.attacked += tuple(space for space in spaces if context.is_unfriendly(space))


def voyage_line(context: Context, phrase: Phrase) -> None:
    origin, legs, holding, owner = read_voyage(context, phrase)
    stops = [leg.space for leg in legs if not isinstance(leg, forms.Load)]
    phase, floating = _phase(context, any(map(context.is_unfriendly, stops)))
    context.say(forms.Voyage(phase, origin, legs, holding, owner), floating)
    _note(context, phase, stops)


def rocket_line(context: Context, phrase: Phrase) -> None:
    phrase.example = "rocket from Karelia at Germany"
    places = {"from": "", "at": ""}
    while not phrase.done:
        word = phrase.take("from", "in", "to", ">", "-", "on", "attack")
        if not phrase.take("rocket", ":", "(", ")") and not (phrase.peek().kind == "unit" and phrase.step()):
            part = "from" if word == "from" or (not word and not places["from"]) else "at"
            places[part] = phrase.place() if not places[part] else phrase.need("nothing more")
    origin, target = (places["from"], places["at"] or context.target)
    if origin and not target:
        origin, target = "", origin
    guns = [
        space
        for kind, stats in context.book.kinds.items()
        if stats.anti_air
        for space in context.spaces_with(kind)
    ]
    if not target or not (origin or guns):
        raise phrase.puzzled("the name of a space")
    phase, floating = _phase(context, attacks=True)
    context.say(
        forms.Rocket(phase, origin or phrase.doubts.settle("gun", "the gun's territory", guns), target),
        floating,
    )


def move_line(context: Context, phrase: Phrase) -> None:
    if (
        phrase.peek().kind == "unit"
        and phrase.peek(1).kind == "number"
        and context.book.kinds[phrase.peek().units[0]].carries
    ):
        # "transport 2 infantry from ..."
        phrase.step()
        columns = read_columns(phrase)
        columns[0].flags.add("by sea")
    else:
        columns = read_columns(phrase)
    if context.block and context.block.role == "broken":
        return
    columns = _embark(context, columns)
    _share(context, columns)
    for number, column in enumerate(columns):
        if "shot" in column.flags:
            _support(context, phrase, column, columns)
        else:
            _Line(context, phrase, column, number).say()


def _embark(context: Context, columns: list[Column]) -> list[Column]:
    """Troops and the transport named beside them are one voyage, with the ship's zone kept as `home`."""

    def is_ship(column: Column) -> bool:
        kinds = context.book.kinds
        return ("ship" in column.flags and not column.force) or (
            bool(column.force) and all(g.kind in kinds and kinds[g.kind].carries for g in column.force)
        )

    merged: list[Column] = []
    for column in columns:
        before = merged[-1] if merged else Column()
        troops, ship = (before, column) if is_ship(column) else (column, before)
        together = column.linked or not (before.route and column.route)
        if is_ship(ship) and _domains(context, troops.force) == {"land"} and together and not troops.home:
            troops.flags |= {"by sea"} | (ship.flags & _ATTACKING)
            troops.origin, troops.home = troops.origin or ship.origin, ship.origin
            troops.route, troops.via = [*before.route, *column.route], [*before.via, *column.via]
            troops.landing = troops.landing or ship.landing
            merged[-1] = troops
        else:
            merged.append(column)
    return merged


def _share(context: Context, columns: list[Column]) -> None:
    """Columns share a destination in "3 inf Kar, 5 inf Cau to Ukr", and can share an origin too."""
    moving = [column for column in columns if "shot" not in column.flags]
    for before, column in pairwise(moving):
        if "surviving" in before.flags and _domains(context, column.force) == {"air"} and not column.origin:
            column.flags.add("surviving")
        if (
            not column.origin
            and column.route
            and before.route
            and before.origin
            and "surviving" not in column.flags
        ):
            column.origin = before.origin
        if (
            not column.route
            and not column.landing
            and before.route
            and before.origin
            and before.route[-1].at < before.origin.at
        ):
            column.route, column.flags = before.route[-1:], column.flags | (before.flags & _ATTACKING)
    if not context.target:
        for column, after in reversed(list(pairwise(moving))):
            if not column.route and after.route and not (column.landing and "surviving" in column.flags):
                column.route, column.flags = after.route[-1:], column.flags | (after.flags & _ATTACKING)


def _support(context: Context, phrase: Phrase, column: Column, columns: Sequence[Column]) -> None:
    """ "BB shot": a battleship fires for the landing, and comes along if it is not there already."""
    target = context.target or "".join(context.attacked[-1:])
    (group,) = column.force
    if target not in context.book.land or group.kind not in context.book.kinds:
        raise unreadable(
            "no-heading", "I cannot tell which landing that shot is for.", "Put it on the landing's line."
        )
    escorts = [
        phrase.space_of(each.home, at_sea=True) for each in columns if each.home
    ] or context.spaces_with(group.kind)
    ways = [
        f"{start} to {zone}"
        for start in dict.fromkeys(escorts)
        for zone in coasts(context.book, target)
        if zone != start
    ]
    way = phrase.doubts.settle("shot", "the battleship's move", ["none"], ways)
    if way != "none":
        start, _, zone = way.partition(" to ")
        context.say(
            forms.Move("combat", (replace(group, count=max(group.count, 1)),), start, zone),
            context.section != "combat",
        )
    context.say(
        forms.Attack(
            target,
            forms.Bombard(
                (replace(group, count=ALL) if "uncounted" in column.flags or group.count == 1 else group,)
            ),
        )
    )


class _Line:
    """One column, made into orders."""

    def __init__(self, context: Context, phrase: Phrase, column: Column, number: int) -> None:
        self.context, self.phrase, self.column, self.number = context, phrase, column, number
        if not column.force:
            raise unreadable("no-units", "This names no units to move.", f"Write it like: {EXAMPLE}")
        self.force: Force = tuple(column.force)
        self.domains = _domains(context, column.force)
        self.origin = self._space(column.origin) if column.origin else ""
        self.route = [self._space(term) for term in column.route]
        self.via = [self._space(term) for term in column.via]

    def _space(self, term: Term) -> str:
        return self.phrase.space_of(term, at_sea=self.domains == {"sea"} or {"sea", "air"} == self.domains)

    def say(self) -> None:
        context, column, block = self.context, self.column, self.context.block
        flying = self.domains == {"air"}
        sortie = bool(self.route) or bool(
            context.target and self.origin and self.origin not in context.attacked
        )
        if ("on deck" in column.flags and not sortie) or (
            flying and ("surviving" in column.flags or ("land" in column.flags and not sortie))
        ):
            self._come_down()
            return
        if column.landing and not flying and "air" not in self.domains:
            self.route.append(self._space(column.landing))
        if block and block.role in ("from", "bare") and self.route and not self.origin:
            self.origin = block.space
        elif block and block.role == "from" and not self.route:
            self.origin, self.route = block.space, [self.origin] * bool(self.origin)
        self._head_for(block)
        self.origin = self.origin or self._find_origin()
        self._go()

    def _head_for(self, block: Block | None) -> None:
        """The heading is the destination, unless the line has one of its own."""
        context = self.context
        at_sea = bool(self.route) and self.route[-1] in context.book.sea
        if block and block.role in ("attack", "raid", "to", "bare") and block.space != self.origin:
            if self.domains == {"sea"} and block.space in context.book.land and not self.route:
                zones = coasts(context.book, block.space) or (block.space,)
                self.route = [
                    self.phrase.doubts.settle(f"coast {self.number}", "the ships' destination", zones)
                ]
            elif not self.route or (at_sea and self.domains == {"land"} and block.space in context.book.land):
                self.route.append(block.space)
        if not self.route:
            fix = f"Write it like: {EXAMPLE}. To buy or place units, start the line with Buy: or Place:"
            raise unreadable(
                "no-destination", f'This does not say where "{forms.spell(self.force)}" should go.', fix
            )

    def _find_origin(self) -> str:
        context, kinds = self.context, [group.kind for group in self.force]
        found = [
            space
            for space in context.spaces_with(kinds[0])
            if all(space in context.spaces_with(k) for k in kinds)
        ]
        found += context.attacked if self.domains == {"air"} else ()
        if not (found := [space for space in found if space != self.route[-1]]):
            raise unreadable(
                "no-origin", "This does not say where they come from.", f"Write it like: {EXAMPLE}"
            )
        return self.phrase.doubts.settle(f"origin {self.number}", "where they come from", found)

    def _go(self) -> None:
        context, column, book = self.context, self.column, self.context.book
        *way, destination = self.route
        via = (*self.via, *way)
        flying = self.domains == {"air"}
        hostile = any(map(context.is_unfriendly, [destination] if flying else [*via, destination]))
        guns_only = all(
            group.kind in book.kinds and not book.kinds[group.kind].fights for group in self.force
        )
        homeward = flying and self.origin in context.attacked
        supporting = (
            self.domains == {"sea"} and bool(context.target) and destination in book.borders[context.target]
        )
        attacks = hostile or supporting or bool(column.flags & _ATTACKING) or destination == context.target
        phase, floating = _phase(context, attacks and not guns_only and not homeward)
        if "raid" in column.flags or (context.block == Block(destination, "raid") and not column.route):
            context.say(forms.Raid(phase, destination, self.force, self.origin, via), floating)
        else:
            context.say(self._move(phase, destination, via), floating)
        _note(context, phase, [destination] if flying else [*via, destination])
        if "strafe" in column.flags:
            context.say(forms.Attack(destination, forms.Retreat("", "round", 1)))
        if "air" in self.domains and (column.flags & {"land", "and back"}):
            force = tuple(group for group in self.force if _domains(context, [group]) == {"air"})
            home = self._landing_place() if "land" in column.flags else self.origin
            context.say(
                forms.Move("noncombat", force, destination, home, survivors=True, home=self.origin),
                floating=True,
            )

    def _move(self, phase: str, destination: str, via: tuple[str, ...]) -> forms.Move:
        column, book = self.column, self.context.book
        afloat = (
            self.domains == {"land"} and self.origin in book.land and any(space in book.sea for space in via)
        )
        by_sea = bool(column.flags & {"by sea", "bridge", "unload"}) or afloat
        ship = self.phrase.space_of(column.home, at_sea=True) if column.home and by_sea else ""
        if "bridge" in column.flags and not via and self.origin in book.land:
            straits = [
                zone
                for zone in coasts(book, self.origin)
                if zone in book.borders[destination] and ship in ("", zone)
            ]
            if straits:
                ship = self.phrase.doubts.settle(f"bridge {self.number}", "the transport's zone", straits)
                via = (ship,)
        return forms.Move(phase, self.force, self.origin, destination, via, by_sea, ship)

    def _landing_place(self) -> str:
        context, column = self.context, self.column
        if column.landing:
            return self.phrase.space_of(column.landing, at_sea="on deck" in column.flags)
        if "on deck" not in column.flags:
            raise unreadable(
                "no-destination", "This does not say where they land.", "Name the space after land."
            )
        decks = [kind for kind, stats in context.book.kinds.items() if stats.deck]
        zones = [space for kind in decks for space in context.spaces_with(kind)]
        zones += [space for space in context.visited if space in context.book.sea]
        if not zones:
            raise unreadable(
                "no-destination", "This does not say where the carrier is.", "Name its sea zone."
            )
        return self.phrase.doubts.settle(f"deck {self.number}", "the carrier's zone", zones)

    def _come_down(self) -> None:
        """Aircraft after their attack."""
        context, column = self.context, self.column
        *way, destination = (
            self.route if self.route and not column.landing else [*self.route, self._landing_place()]
        )
        floating, via = context.section != "noncombat", (*self.via, *way)
        counted = all(group.count != ALL for group in self.force) and "surviving" not in column.flags
        if counted and "on deck" in column.flags and not via:
            context.say(forms.Land(self.force, destination, self.origin), floating)
        elif counted and self.origin:
            context.say(forms.Move("noncombat", self.force, self.origin, destination, via), floating)
        else:
            force = (
                tuple(replace(g, count=ALL) for g in self.force)
                if "uncounted" in column.flags
                else self.force
            )
            home = self._space(column.home) if column.home else ""
            origin = self.origin or (
                context.target if context.section != "noncombat" and context.indent else ""
            )
            context.say(
                forms.Move("noncombat", force, origin, destination, via, survivors=True, home=home), floating
            )
        context.visited += (destination,)
