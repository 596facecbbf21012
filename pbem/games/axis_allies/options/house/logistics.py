"""Ross Starkey's Logistics Rule: land units pay for a combat move that no complex supplies."""

from collections import Counter
from collections.abc import Iterator

from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.declaration import MOVE_FEE
from pbem.games.axis_allies.turn.decisions import NOTES
from pbem.games.axis_allies.turn.phases import TURN_END

rule = Rule(
    "logistics",
    "A combat move costs 1 IPC for infantry and 2 for armor or a gun, unless it begins or ends at a complex",
    editions=CLASSIC_ONLY,
)

FEES = {"infantry": 1, "armor": 2, "aa": 2}


@rule.on(MOVE_FEE)
def pay_for_support(fee: int, position: Position, unit: Unit) -> int:
    landing = unit.mission == "landing"
    if not (unit.path or landing):
        return fee  # a gun that fires a rocket from where it stands
    end = unit.target if landing else unit.space
    supplied = _began_at_complex(position, unit) or position.complex_in(end)
    return fee if supplied else fee + FEES.get(unit.kind, 0)


def _began_at_complex(position: Position, unit: Unit) -> bool:
    """Says whether the unit began at a complex. Cargo began where it boarded, however long ago."""
    if not unit.path:
        return unit.id in position.slot(rule).get("supplied", ())
    factory = position.complex_in(unit.start)
    return factory is not None and not factory.new


def _supplied_cargo(position: Position) -> list[Unit]:
    return [u for u in position.state.units() if position.is_cargo(u) and _began_at_complex(position, u)]


@rule.on(TURN_END)
def remember_who_boarded_at_a_complex(play: Play) -> None:
    if cargo := _supplied_cargo(play):
        play.state.slots[rule.name] = {"supplied": [unit.id for unit in cargo]}
    else:
        play.state.slots.pop(rule.name, None)


@rule.on(NOTES)
def show_who_lands_free(position: Position) -> Iterator[str]:
    cargo = Counter((unit.owner, unit.kind, unit.space) for unit in _supplied_cargo(position))
    groups = [f"{owner} {position.book.some(n, kind)} in {zone}" for (owner, kind, zone), n in cargo.items()]
    if groups:
        yield f"Boarded at a complex, and so free to land: {'; '.join(groups)}."
