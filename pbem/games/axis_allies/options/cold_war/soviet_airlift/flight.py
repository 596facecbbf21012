"""An airlift is checked and flown here, and its passenger set down."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from pbem.games.axis_allies.combat.battle import GUNS_FIRED, OPENING_FACTS
from pbem.games.axis_allies.combat.forces import arriving
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.forms import Group, spell_via
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.model.units import Unit, tally
from pbem.games.axis_allies.movement.carriers import nearest_airfield, own_aircraft
from pbem.games.axis_allies.movement.moves import dispatch
from pbem.games.axis_allies.movement.routes import in_range
from pbem.games.axis_allies.movement.select_units import check_free, own_units
from pbem.games.axis_allies.odds.reach import FURTHER_ATTACKS
from pbem.games.axis_allies.turn.decisions import CHOICES, offered_after
from pbem.games.axis_allies.turn.pending import BATTLES_OVER
from pbem.games.protocol import Choice, Data
from pbem.text.problems import illegal

EXAMPLE = "airlift 1 infantry with 1 bomber from Russia to Persia"
PASSENGER = "infantry"
POWER = "USSR"

rule = Rule(
    "soviet-airlift",
    f"Once a turn the USSR may fly one infantry in a fighter or bomber: {EXAMPLE}",
    forgets=True,
    editions=CLASSIC_ONLY,
)


@dataclass(frozen=True)
class Airlift(forms.Added):
    phase: str = field()  # type: ignore[misc]  # it goes under either heading
    troops: Group
    plane: Group
    origin: str
    destination: str
    via: tuple[str, ...] = ()

    @property
    def flight(self) -> tuple[str, ...]:
        return (self.origin, *self.via, self.destination)

    def __str__(self) -> str:
        way = f"from {self.origin} to {self.destination}{spell_via(self.via)}"
        return f"airlift {self.troops} with {self.plane} {way}"


@rule.carries_out(Airlift)
def airlift(play: Play, order: Airlift) -> None:
    _check(play, order)
    passenger, plane = (_unmoved(play, group, order.origin) for group in (order.troops, order.plane))
    (route,) = dispatch(play, [(order.plane, [plane])], order.destination, order.via)
    path = (order.origin, order.destination)
    flown = play.commit(passenger, space=order.destination, path=path, moved_in=order.phase)
    if order.phase == "combat":
        # It counts as aboard until the battles end, since a gun that hits the plane kills them both.
        play.state.change(flown, aboard=plane.id)
        plane = next(unit for unit in play.mine(order.destination) if unit.id == plane.id)
        play.state.change(plane, unarmed=True)
    play.state.slots[rule.name] = {"flown": True}
    play.echo(replace(order, via=route[1:-1]))


def _check(play: Play, order: Airlift) -> None:
    if play.power != POWER:
        raise illegal("no-airlift", "Only the USSR has an airlift.", "Go overland or by sea.", rule.name)
    if rule.name in play.state.slots:
        raise illegal("second-airlift", "The USSR has one airlift a turn.", "Choose one.", rule.name)
    if (order.troops.kind, order.troops.count, order.plane.count) != (PASSENGER, 1, 1):
        reason = "An airlift is one infantry in one fighter or bomber."
        raise illegal("overloaded", reason, "Move the others on a line of their own.", rule.name)
    for space in (order.origin, order.destination):
        if space in play.book.sea:
            reason = f"An airlift goes from one territory to another, and {space} is a sea zone."
            raise illegal("wrong-terrain", reason, "Name a territory.", rule.name)
    if order.origin == order.destination:
        raise illegal(
            "no-move", f"That starts and ends in {order.origin}.", "Name another territory.", rule.name
        )


def _unmoved(play: Play, group: Group, space: str) -> Unit:
    units = [unit for unit in own_units(play, group, space) if not unit.path]
    if not units:
        reason = f"The infantry and its plane must start the turn together, and that {group.kind} has moved."
        raise illegal("already-moved", reason, "Airlift it on a later turn.", rule.name)
    unit = min(units, key=lambda unit: unit.done)
    check_free(play, unit)
    return unit


def _airborne(position: Position, units: Iterable[Unit]) -> list[Unit]:
    return [unit for unit in units if unit.aboard is not None and unit.space in position.book.land]


def _set_down(play: Play, units: Iterable[Unit]) -> None:
    for unit in _airborne(play, units):
        play.state.change(unit, aboard=None)


@rule.on(OPENING_FACTS)
def who_was_flown_in(facts: Data, play: Play, space: str) -> Data:
    attackers = play.attackers(space)
    planes = [unit for unit in attackers if unit.unarmed]
    return facts | {"unarmed": tally(planes), "airborne": tally(_airborne(play, attackers))}


@rule.on(GUNS_FIRED)
def set_down_to_fight(play: Play, space: str) -> None:
    _set_down(play, play.attackers(space))


@rule.on(BATTLES_OVER)
def set_down_where_no_battle_was(play: Play) -> None:
    _set_down(play, play.all_mine())


@rule.on(CHOICES)
def suggest_it(choices: tuple[Choice, ...], position: Position) -> tuple[Choice, ...]:
    if position.power != POWER or rule.name in position.state.slots:
        return choices

    offer = Choice("airlift 1 infantry with 1 <plane> from <space> to <space>", "once, under either heading")
    return offered_after(choices, "Noncombat: <", offer)


@rule.on(FURTHER_ATTACKS)
def fly_one_in(position: Position, target: str) -> Iterator[forms.Form]:
    """Offers the airlifts to a territory that no other troops can reach, since the plane cannot fire."""
    if position.power != POWER or target not in position.book.land:
        return
    if position.has("land", arriving(position, target)):
        return
    planes = {(unit.space, unit.kind): unit for unit in own_aircraft(position)}.values()
    for plane in sorted(planes, key=lambda unit: position.stats(unit).attack):
        flown = in_range(position, plane).get(target)
        if flown and nearest_airfield(position, plane._replace(space=target, spent=flown)) is not None:
            yield Airlift("combat", Group(PASSENGER, 1), Group(plane.kind, 1), plane.space, target)
