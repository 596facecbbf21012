"""A scenario holds powers, units, the board and the conditions of victory."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from pbem.games.axis_allies.model.units import Stats
from pbem.games.protocol import Data


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Power(_Table):
    name: str
    side: str
    cash: NonNegativeInt = 0
    capital: str = ""
    seat: bool = True  # without one it owns land and units, but has no turn and no player
    plays_with: str = ""  # the power whose player it has, unless it is given one. It needs no capital
    may_enter: tuple[str, ...] = ()  # beside its own land, for a power that its edition keeps at home
    tech: tuple[str, ...] = ()  # at the start
    research: tuple[str, ...] = ()  # a table of its own
    aliases: tuple[str, ...] = ()


class Zone(_Table):
    borders: tuple[str, ...]
    aliases: tuple[str, ...] = ()
    units: str = ""

    @property
    def other_names(self) -> tuple[str, ...]:
        return self.aliases


class Territory(Zone):
    value: NonNegativeInt
    owner: str = ""  # at the start of the game; a neutral has none
    original: str | None = None  # whom it is liberated for, if that is not its owner at the start
    city: str = ""  # its victory city

    @property
    def other_names(self) -> tuple[str, ...]:
        return (*self.aliases, self.city) if self.city else self.aliases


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
    cities: NonNegativeInt = 0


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
    edition: str = "classic"  # the first games were stored without one
    map: str = "classic"  # the drawing of its board
    notes: tuple[str, ...] = ()  # paragraphs for the opening mail
    options: tuple[str, ...] = ()
    refuses: tuple[str, ...] = ()  # options
    rules: dict[str, Data] = {}  # the tables that optional rules read, under their names
    research: tuple[str, ...] = ()
    research_cost: NonNegativeInt = 5
    neutral_fee: NonNegativeInt = 3
    new_complexes: NonNegativeInt = 4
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
