"""Fleets as Roger Cooper's 1962 deploys them: one power chooses its coast, and other ships are rolled for.

The scenario's `[rules.rolled-fleets]` has the tables. The chosen fleet starts on the first of its coasts.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import BaseModel, Field, ValidationError

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, ReportLine, Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.units import Unit, tally
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.tokens import waters
from pbem.games.axis_allies.setup import DEPLOY, TABLE_FAULTS, add_unit, read_stack, stow
from pbem.games.axis_allies.turn.added_orders import DECISION_DUE, DECISIONS
from pbem.games.protocol import BadSetup, Choice, Data, Decision
from pbem.record.dice.source import Purpose
from pbem.scenario_files.errors import Key, ScenarioError, name_faults, unknown
from pbem.text.problems import illegal
from pbem.text.words import listed

rule = Rule(
    "rolled-fleets",
    "A die places each Western ship at the start, and the USSR chooses its coast with its first orders",
    editions=CLASSIC_ONLY,
)

_DECISION = "coast"
_PADDING = ("fleet", "navy", "ships", "coast")


class _Fleet(BaseModel, extra="forbid"):
    power: str
    ships: tuple[str, ...]
    zones: tuple[str, ...] = Field(min_length=1)


class _Rolled(_Fleet):
    zones: tuple[str, ...] = Field(min_length=6, max_length=6)  # by the face of the die


class _FleetTables(BaseModel, extra="forbid"):
    chosen: _Fleet | None = None
    rolled: tuple[_Rolled, ...] = ()


@dataclass(frozen=True, slots=True)
class Deploy(forms.Added):
    zone: str

    def __str__(self) -> str:
        return f"Deploy: {self.zone}"


@rule.on(TABLE_FAULTS)
def check_tables(book: Rulebook, table: Data) -> Iterator[ScenarioError]:
    try:
        tables = _FleetTables.model_validate(table)
    except ValidationError as error:
        fix = "A fleet has a power, ships and zones, and one that is rolled for has six zones."
        yield from (ScenarioError(fault["loc"], f"{fault['msg']}.", fix) for fault in error.errors())
        return
    fleets: dict[Key, _Fleet] = {("rolled", n): fleet for n, fleet in enumerate(tables.rolled)}
    for key, fleet in (fleets | ({("chosen",): tables.chosen} if tables.chosen else {})).items():
        yield from name_faults((*key, "zones"), fleet.zones, "a sea zone", book.sea)
        if fleet.power not in book.powers:
            yield unknown((*key, "power"), fleet.power, "a power", book.powers)
            continue
        for n, ships in enumerate(fleet.ships):
            try:
                _kinds(book, fleet.power, ships)
            except BadSetup as error:
                yield ScenarioError((*key, "ships", n), str(error), 'Write it like: "1 carrier, 1 fighter"')


def _kinds(book: Rulebook, power: str, ships: str) -> Counter[str]:
    return Counter(read_stack(book, f"the fleet of {power}", f"{power}: {ships}")[power])


def _launch(play: Play, power: str, ships: str, zone: str) -> list[Unit]:
    units = [add_unit(play, kind, power, zone) for kind in _kinds(play.book, power, ships).elements()]
    stow(play, zone)
    return units


@rule.on(DEPLOY)
def put_to_sea(play: Play) -> None:
    tables = _FleetTables.model_validate(play.book.table(rule))
    for fleet in tables.rolled:
        play.report("fleet", power=fleet.power, zones=list(fleet.zones))
        side = "attacker" if fleet.power == play.power else "defender"
        for ships in fleet.ships:
            roll = play.roll(Purpose("deployment", side=side, power=fleet.power, label=ships), 1)
            zone = fleet.zones[roll.faces[0] - 1]
            units = tally(_launch(play, fleet.power, ships, zone))[fleet.power]
            play.report("ship-rolled", roll=roll.number, power=fleet.power, units=units, zone=zone)
    if chosen := tables.chosen:
        ids = [u.id for ships in chosen.ships for u in _launch(play, chosen.power, ships, chosen.zones[0])]
        play.state.slots[rule.name] = {"power": chosen.power, "coasts": list(chosen.zones), "ships": ids}


def _undeployed(position: Position) -> list[Unit]:
    """Returns the ships whose coast can still be chosen."""
    kept = position.slot(rule)
    if not kept or position.state.round > 1:
        return []
    if position.book.powers.index(position.power) > position.book.powers.index(kept["power"]):
        return []
    return [unit for unit in position.state.of(kept["power"]) if unit.id in kept["ships"]]


@rule.reads("Deploy: Baltic Sea")
def read_coast(context: Context, phrase: Phrase) -> bool:
    if not phrase.take_prose("deploy", "deploys", "deployment", "coast") or phrase.count("unit"):
        return False
    headed = phrase.peek().word == ":"
    phrase.skip(":", "-", "in", "on", "to", prose=_PADDING)
    if not (headed or phrase.at_place()):
        return False
    term = phrase.peek()
    zones = [zone for space in term.spaces for zone in waters(context.book, space)]
    zone = phrase.place(at_sea=True)
    if zones and zone in context.book.land:
        zone = phrase.doubts.settle("coast", f'"{term.text}"', zones)
    phrase.take_prose(*_PADDING)
    phrase.finish()
    context.say_beside_turn(Deploy(zone))
    return True


@rule.carries_out(Deploy)
def choose_coast(play: Play, order: Deploy) -> None:
    seat, ships = play.in_hand.order.seat, _undeployed(play)
    if not ships or ships[0].owner != seat:
        reason = f"{seat} has no fleet to deploy: a coast is chosen once, with the game's first orders."
        raise illegal("deployed", reason, "Leave this line out.", rule.name)
    coasts = [zone for zone in play.state.slots[rule.name]["coasts"] if not play.enemies(zone, of=seat)]
    if order.zone not in coasts:
        reason = f"The fleet cannot start in {order.zone}."
        raise illegal("no-coast", reason, f"Choose {listed(coasts, 'or')}.", rule.name)
    for unit in {*ships, *(rider for ship in ships for rider in play.state.passengers(ship))}:
        play.state.change(unit, space=order.zone)
    play.report("deployed", power=seat, units=tally(ships)[seat], zone=order.zone)


@rule.on(DECISIONS)
def offer_the_coasts(position: Position) -> Iterator[Decision]:
    if not (ships := _undeployed(position)):
        return
    power, here = ships[0].owner, ships[0].space
    others = [zone for zone in position.state.slots[rule.name]["coasts"] if zone != here]
    prompt = f"The fleet of {power} starts in {here}, unless its first orders choose another coast"
    prompt += f" ({listed((str(Deploy(zone)) for zone in others), 'or')})." if others else "."
    choices = (Choice("Deploy: <sea zone>", "the fleet starts there instead"),)
    title = f"{power} to choose its coast"
    yield Decision(_DECISION, (power,), title, prompt, choices, str(Deploy(here)), awaited=False)


@rule.on(DECISION_DUE)
def leave_it_there(play: Play, decision: Decision) -> None:
    if decision.id == _DECISION:
        del play.state.slots[rule.name]


@rule.tells("fleet")
def tell_table(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    yield ReportLine(f"The fleet of {it['power']}", "heading")
    yield ReportLine("; ".join(f"{face}: {zone}" for face, zone in enumerate(it["zones"], 1)))


@rule.tells("ship-rolled")
def tell_roll(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    text = f"Roll {it['roll']}, {book.describe(it['units'])}:"
    yield ReportLine(text, rolls=(it["roll"],), after=f", to {it['zone']}", power=it["power"])


rule.announces("deployed", "{power} deploys {units} in {zone}.")
