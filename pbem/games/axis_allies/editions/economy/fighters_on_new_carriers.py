"""A new carrier takes on new fighters, or those that stand in its complex's territory (ED-15.4)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

from pbem.games.axis_allies.economy.placement import BUILT, PLACED_AT_SEA, goes_on_deck, place
from pbem.games.axis_allies.editions.economy.fighters_placed_on_carriers import with_room
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import ReportLine, Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.purchases import check_kinds
from pbem.games.axis_allies.turn.decisions import CHOICES, offered_after
from pbem.games.axis_allies.turn.phases import PHASES, Phase
from pbem.games.protocol import Choice, Data
from pbem.text.problems import illegal

rule = Rule(
    "fighters-on-new-carriers",
    "A new carrier may take on new fighters, or those that stand in its complex's territory",
    amends={"SE-16.6": "ED-15.4"},
    forgets=True,
)

EXAMPLE = "Place: 2 fighters from United Kingdom on new carrier in SZ 6"


@dataclass(frozen=True)
class Board(forms.Added):
    """Fighters that are already on the board go aboard a carrier as it is placed."""

    phase: ClassVar[str] = "place"
    force: forms.Force
    origin: str
    zone: str

    @property
    def flight(self) -> tuple[str, ...]:
        return self.origin, self.zone

    def __str__(self) -> str:
        return f"{forms.spell(self.force)} from {self.origin} on new carrier in {self.zone}"


@rule.reads(EXAMPLE, "from the territory that builds the carrier")
def read(context: Context, phrase: Phrase) -> bool:
    """Reads "2 fighters from Japan to SZ 60" under Place:, with or without words for the carrier."""
    phrase.skip("land")
    if context.section != "place" or not phrase.at_group():
        return False
    kinds = context.book.kinds
    force = phrase.force()
    are_fighters = all(group.kind in kinds and kinds[group.kind].lands_on_deck for group in force)
    if not (are_fighters and phrase.take("from") and phrase.at_place()):
        return False
    origin = phrase.place()
    phrase.skip("on", "to", ">", "in")
    if any(kinds[kind].deck for kind in phrase.peek().units):
        phrase.step()
        phrase.skip("in")
    if origin in context.book.sea or not (
        phrase.at_place() and context.book.sea.keys() & {*phrase.peek().spaces}
    ):
        return False
    check_kinds(context, force, EXAMPLE)
    context.say(Board(force, origin, phrase.place(at_sea=True)))
    phrase.finish()
    return True


@rule.on(BUILT)
def note_where(play: Play, unit: Unit, territory: str) -> None:
    if play.stats(unit).deck:
        play.state.slots.setdefault(rule.name, {})[str(unit.id)] = territory


def _new_deck(play: Play, fighter: Unit, zone: str, ships: Iterable[Unit]) -> Unit:
    if carrier := with_room(play, fighter, ships):
        return carrier
    reason = f"Only a new carrier takes on fighters as units are placed, and none in {zone} has room."
    raise illegal("no-deck", reason, "Place a carrier there too, or leave the fighter on land.", "ED-15.4")


@rule.on(PLACED_AT_SEA)
def on_a_new_carrier(play: Play, fighter: Unit) -> None:
    ships = (ship for ship in play.mine(fighter.space) if ship.new)
    play.state.change(fighter, aboard=_new_deck(play, fighter, fighter.space, ships).id)


@rule.carries_out(Board)
def board(play: Play, order: Board) -> None:
    carriers = [ship for ship in play.mine(order.zone) if play.slot(rule).get(str(ship.id)) == order.origin]
    if not carriers:
        reason = f"Fighters board where a carrier is built, and {order.origin} built none in {order.zone}."
        raise illegal("no-deck", reason, "Place the carrier in this mail, from their complex.", "ED-15.4")
    counts = {}
    for kind, count in forms.count_kinds(order.force).items():
        there = [unit for unit in play.mine(order.origin) if unit.kind == kind]
        if len(there) < max(count, 1):
            reason = f"{play.power} has {play.book.some(len(there), kind)} in {order.origin}."
            raise illegal("no-units", reason, "Check it against the position.", "ED-15.4", knock_on=True)
        going = there if count == forms.ALL else there[:count]
        for fighter in going:
            carrier = _new_deck(play, fighter, order.zone, carriers)
            play.state.change(fighter, space=order.zone, aboard=carrier.id, done=True)
        counts[kind] = len(going)
    play.echo(Board(forms.as_force(counts), order.origin, order.zone))
    play.report("boarded-new-carrier", power=play.power, origin=order.origin, zone=order.zone, units=counts)


@rule.on(PHASES)
def old_fighters_too(phases: tuple[Phase, ...], position: Position) -> tuple[Phase, ...]:
    return tuple(
        replace(each, orders={**each.orders, forms.Place: _place}) if each.name == "place" else each
        for each in phases
    )


def _place(play: Play, order: forms.Place) -> None:
    """Takes fighters that were not bought to be old ones, if the order says where they stand."""
    old = tuple(
        group
        for group in order.force
        if goes_on_deck(play, group.kind, order.space) and group.kind not in play.turn.bought
    )
    if old and not order.source:
        reason = f"You have no new {play.book.plural(old[0].kind)} to place."
        fix = f"For old ones, write: {forms.spell(old)} from <space> on new carrier in {order.space}"
        raise illegal("not-bought", reason, fix, "ED-15.4")
    new = tuple(group for group in order.force if group not in old)
    if new or not old:
        place(play, replace(order, force=new))
    if old:
        board(play, Board(old, order.source, order.space))


@rule.tells("boarded-new-carrier")
def tell(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    units = f"{it['power']} {book.describe(it['units'])}"
    yield ReportLine(f"From {it['origin']} onto the new carrier in {it['zone']}: {units}", power=it["power"])


@rule.on(CHOICES)
def suggest(choices: tuple[Choice, ...], position: Position) -> tuple[Choice, ...]:
    if not any(position.kind(kind).deck for kind in position.turn.bought):
        return choices
    order = "Place: <number> fighters from <space> on new carrier in <space>"
    return offered_after(
        choices, "Place: <", Choice(order, "optional, for those that stand where it is built")
    )
