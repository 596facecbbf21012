"""Lone bombardment ("Rule Variants"): battleships may fire on a coast with no landing. It takes their turn.

Each rolls one die, nobody fires back, and the territory stays with its owner even if its garrison dies.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

from pbem.games.axis_allies.combat import battle_orders, fire
from pbem.games.axis_allies.combat.forces import shelling
from pbem.games.axis_allies.combat.plan import FIRE_PLAN, FIRST_ROUND, FirePhase, FirePlan, Volley, fire_plan
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, ReportLine, Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.state import PendingAction
from pbem.games.axis_allies.model.units import Unit, tally
from pbem.games.axis_allies.movement.select_units import choose, own_units
from pbem.games.axis_allies.odds.reach import FURTHER_ATTACKS
from pbem.games.axis_allies.parser.clauses import gunships
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.moves.resolve import phase_of
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.tokens import coasts
from pbem.games.protocol import Data
from pbem.text.problems import illegal
from pbem.text.words import listed

MISSION = "bombard"
rule = Rule(
    "lone-bombardment",
    "Battleships may bombard a coast with no landing, which takes their turn",
    barrage=MISSION,
    editions=CLASSIC_ONLY,
)


@dataclass(frozen=True, slots=True)
class Bombardment(forms.Added):
    phase: ClassVar[str] = "combat"
    target: str
    force: forms.Force
    origin: str

    def __str__(self) -> str:
        return f"bombard {self.target} with {forms.spell(self.force)} from {self.origin}"


@rule.reads("bombard Okinawa with 2 battleships from Okinawa SZ")
def read(context: Context, phrase: Phrase) -> bool:
    """Reads a bombardment in any word order. With no territory after "bombard", it is a landing's clause."""
    target = _take_target(context, phrase) if phrase.has("bombard") and gunships(context.book) else ""
    if not target:
        return False
    force: forms.Force = ()
    origin = ""
    while not phrase.done:
        phrase.skip("with", "from", "in", ",", ":", "-", "(", ")")
        if phrase.at_group() and not force:
            force = phrase.force()
        elif phrase.at_place() and not origin:
            origin = phrase.place(at_sea=True)
        else:
            raise phrase.puzzled("")
    force = force or gunships(context.book)
    zones = coasts(context.book, target)
    manned = [zone for zone in zones if zone in (*context.spaces_with(force[0].kind), *context.visited)]
    origin = origin or phrase.doubts.settle("origin", "the ships' zone", manned or zones or [target])
    if phase_of(context, attacks=True)[0] != "combat":
        raise illegal("wrong-phase", "That is an attack.", "Put it under Combat:.", rule.name)
    context.say(Bombardment(target, force, origin), phase_of(context, attacks=True)[1])
    return True


def _take_target(context: Context, phrase: Phrase) -> str:
    """Takes the verb and its territory out of the phrase, and returns the territory."""
    terms = phrase.rest
    verb = [term.word for term in terms].index("bombard")
    if verb and not (phrase.at_group() or (phrase.at_place() and phrase.ahead().at_group())):
        return ""
    at = verb + 1 + (phrase.peek(verb + 1).word in (":", "on", "in"))
    named = phrase.peek(at)
    lands = [space for space in named.spaces if space in context.book.land and named.kind == "place"]
    rest = [*terms[:verb], *terms[at + 1 :]]
    # Under its own attack's heading, "bombard Okinawa" asks for the landing's support shots.
    supports = context.target in lands and not any(term.units for term in rest)
    if not lands or supports or any(term.word in ("to", ">") for term in rest):
        return ""
    phrase.go_on_with(rest)
    return phrase.doubts.settle(str(named.at), f'"{named.text}"', lands)


@rule.carries_out(Bombardment)
def declare(play: Play, order: Bombardment) -> None:
    _check_places(play, order.target, order.origin)
    order = replace(order, force=tuple(_counted(play, group, order.origin) for group in order.force))
    for group in order.force:
        if group.kind == forms.AIRCRAFT or not play.kind(group.kind).support:
            reason = f'"{group}" cannot bombard.'
            raise illegal("no-support", reason, "Name battleships.", rule.name)
        for ship, _ in choose(play, group, own_units(play, group, order.origin), _check_idle):
            play.commit(ship, mission=MISSION, target=order.target)
    play.echo(order)


def _counted(play: Play, group: forms.Group, zone: str) -> forms.Group:
    """Turns "all" into the number of ships that have yet to be given a target."""
    if group.kind == forms.EVERYTHING:
        group = replace(group, kind=gunships(play.book)[0].kind)
    idle = sum(ship.kind == group.kind and not ship.mission for ship in play.mine(zone))
    return replace(group, count=idle or 1) if group.count == forms.ALL else group


def _check_places(play: Play, target: str, zone: str) -> None:
    zones = coasts(play.book, target)
    if zone not in zones:
        reason = f"{zone} is not off the coast of {target}." if zones else f"{target} has no coast."
        fix = f"Move the ships to {listed(zones, 'or')} on a line above, and fire from there."
        raise illegal("out-of-range", reason, fix if zones else "Choose another target.", rule.name)
    if not play.enemies(target):
        raise illegal("no-target", f"{target} has no enemy to bombard.", "Choose another target.", rule.name)
    if not any(play.stats(unit).fights for unit in play.defenders(target)):
        play.warn(f"{target} has no enemy troops or aircraft, and a bombardment harms nothing else.")
    if play.is_hostile(zone):
        reason = f"Your ships in {zone} have a sea battle to fight this turn, so they cannot bombard."
        raise illegal("sea-battle", reason, "Fire from another zone, or leave this out.", rule.name)


def _check_idle(ship: Unit) -> None:
    if ship.mission:
        reason = f"That ship is bombarding {ship.target} already, which takes its turn."
        raise illegal("already-moved", reason, "Use another, or leave this out.", rule.name)


@rule.on(FIRE_PLAN)
def one_die_a_ship(plan: FirePlan, position: Position) -> FirePlan:
    ships = Counter(ship.kind for ship in shelling(position, plan.space) if ship.mission == MISSION)
    volleys = []
    for kind, count in ships.items():
        volley = Volley(FirePhase.BARRAGE, "attacker", position.power, kind, position.kind(kind).support)
        volleys.append(replace(volley, targets="garrison", rounds=FIRST_ROUND, offshore=count))
    return replace(plan, volleys=(*volleys, *plan.volleys))


@rule.settles(MISSION)
def bombard(play: Play, action: PendingAction) -> None:
    space = action.space
    ships, powers = shelling(play, space), battle_orders.leaders(play, space)
    garrison = [unit for unit in play.defenders(space) if play.stats(unit).fights]
    by_zone = {ship.space: tally(each for each in ships if each.space == ship.space) for ship in ships}
    play.report("bombardment", space=space, ships=by_zone, garrison=tally(garrison))
    losses = battle_orders.defenders_order_of_loss(play, powers, space, trapped=False)
    plan, present = fire_plan(play, space, {"defender": losses}), play.defenders(space)
    victims = fire.casualties(play, plan, "defender", present, space)
    for pool in plan.barrage():
        fire.fire_pool(play, pool, [], present, victims, space, 0)
    fire.remove_casualties(play, victims, "defender", space, "bombardment")
    for ship in ships:
        play.state.change(ship, fought=True)
    left = [unit for unit in play.state.at(space) if unit in garrison]
    lost = tally(unit for unit in garrison if unit not in left)
    play.report("bombarded", space=space, power=play.power, lost=lost, left=tally(left))
    order = battle_orders.standing_order(play, powers, space, forms.Lose.topic)
    if order and left != garrison:
        battle_orders.publish(play, [order])


@rule.tells("bombardment")
def tell_the_start(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    yield ReportLine(f"Bombardment of {it['space']}", "heading")
    for zone, ships in it["ships"].items():
        yield ReportLine(f"Firing from {zone}: {book.describe_all(ships)}", strike=(zone, it["space"]))
    yield ReportLine(f"Under fire: {book.describe_all(it['garrison'])}")


@rule.tells("bombarded")
def tell_the_end(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    left = "The garrison is gone, but ships take no territory." if it["lost"] else "It has no garrison."
    if it["left"]:
        left = f"Left there: {book.describe_all(it['left'])}."
    text = f"{it['power']} bombards {it['space']}, and destroys {book.describe_all(it['lost'])}. {left}"
    yield ReportLine(text, power=it["power"], brief=True)


@rule.on(FURTHER_ATTACKS)
def fire_from_offshore(position: Position, target: str) -> Iterator[forms.Form]:
    """Offers a bombardment by the ships in each zone off a defended coast."""
    if target in position.book.land and position.defenders(target):
        for zone in coasts(position.book, target):
            ships = Counter(unit.kind for unit in position.mine(zone) if position.stats(unit).support)
            if ships:
                yield Bombardment(target, forms.as_force(ships), zone)
