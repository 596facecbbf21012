"""A scenario file's contents: powers, units, the board and victory."""

from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError

from pbem.games.axis_allies.units import Stats
from pbem.games.protocol import BadSetup, Data


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Power(_Table):
    name: str
    side: str
    cash: NonNegativeInt = 0
    capital: str = ""
    seat: bool = True  # without one it owns land and units, but has no turn and no player
    tech: tuple[str, ...] = ()  # at the start
    research: tuple[str, ...] = ()  # a table of its own
    aliases: tuple[str, ...] = ()


class Zone(_Table):
    borders: tuple[str, ...]
    aliases: tuple[str, ...] = ()
    units: str = ""


class Territory(Zone):
    value: NonNegativeInt
    owner: str = ""  # at the start of the game; a neutral has none
    original: str | None = None  # whom it is liberated for, if that is not its owner at the start


class Canal(_Table):
    name: str
    between: tuple[str, str]
    held_by: tuple[str, ...]


class Victory(_Table):
    side: str
    after: Literal["turn", "round"]
    hold: NonNegativeInt = 0
    of: tuple[str, ...] = ()
    and_all: tuple[str, ...] = ()  # territories that the side must hold as well
    income: NonNegativeInt = 0


class Losses(_Table):
    land_attack: tuple[str, ...]
    land_defence: tuple[str, ...]
    sea_attack: tuple[str, ...]
    sea_defence: tuple[str, ...]


class Scenario(_Table):
    name: str
    game: str
    title: str = "Axis & Allies"
    summary: str = ""
    notes: tuple[str, ...] = ()  # paragraphs for the opening mail
    options: tuple[str, ...] = ()
    refuses: tuple[str, ...] = ()  # options
    rules: dict[str, Data] = {}  # the tables that optional rules read, under their names
    research: tuple[str, ...] = Field(min_length=6, max_length=11)
    research_cost: NonNegativeInt
    neutral_fee: NonNegativeInt
    new_complexes: NonNegativeInt
    powers: tuple[Power, ...] = Field(min_length=2)
    victory: tuple[Victory, ...]
    canals: tuple[Canal, ...] = ()
    losses: Losses
    units: dict[str, Stats]
    land: dict[str, Territory]
    sea: dict[str, Zone]

    @property
    def spaces(self) -> dict[str, Zone]:
        return {**self.land, **self.sea}


def read_scenario(data: Data) -> Scenario:
    try:
        scenario = Scenario.model_validate(data)
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()]
    else:
        faults = [*_doubled_names(scenario), *_border_faults(scenario), *_unknown_names(scenario)]
    if faults:
        raise BadSetup(f"The scenario {data.get('name', '')} cannot be used: {'; '.join(faults)}.")
    return scenario


def _doubled_names(scenario: Scenario) -> Iterator[str]:
    powers = [power.name for power in scenario.powers]
    yield from (f"two powers are called {name}" for name in sorted(set(powers)) if powers.count(name) > 1)
    yield from (
        f"{name} is both a territory and a sea zone" for name in scenario.land if name in scenario.sea
    )


def _border_faults(scenario: Scenario) -> Iterator[str]:
    spaces = scenario.spaces
    for name, space in spaces.items():
        for other in space.borders:
            if other not in spaces:
                yield f"{name} borders {other}, which is not a space"
            elif name not in spaces[other].borders:
                yield f"{name} borders {other}, but not the other way round"


def _unknown_names(scenario: Scenario) -> Iterator[str]:
    territories = [
        *(power.capital for power in scenario.powers if power.seat),
        *(name for victory in scenario.victory for name in (*victory.of, *victory.and_all)),
        *(name for canal in scenario.canals for name in canal.held_by),
    ]
    kinds = [kind for _, order in scenario.losses for kind in order]
    kinds += [kind for stats in scenario.units.values() for kind in stats.carries]
    checks = (
        ("territory", territories, set(scenario.land)),
        ("sea zone", [name for canal in scenario.canals for name in canal.between], set(scenario.sea)),
        ("power", [t.owner for t in scenario.land.values() if t.owner], {p.name for p in scenario.powers}),
        ("side", [victory.side for victory in scenario.victory], {p.side for p in scenario.powers}),
        ("kind of unit", kinds, set(scenario.units)),
    )
    for what, used, known in checks:
        yield from (f"{name} is not a {what}" for name in sorted(set(used) - known))
    for victory in scenario.victory:
        if not (victory.hold or victory.income):
            yield f"a victory for the {victory.side} needs `hold` or `income`"
