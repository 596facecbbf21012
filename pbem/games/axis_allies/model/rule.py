"""A rule is a set of handlers on hooks. docs/developing/house-rules.md walks through writing one.

Each hook is declared beside the code that calls it, and `pbem/rules.py` lists them all.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Concatenate, Generic, Literal, NamedTuple, ParamSpec, TypeVar

from pbem.games.axis_allies.model.state import PendingAction
from pbem.games.protocol import Data
from pbem.text.problems import Problem

CLASSIC_ONLY = frozenset({"classic"})
"""An option has these `editions` if it rests on Classic's own units, board or rules."""

T = TypeVar("T")
P = ParamSpec("P")
F = TypeVar("F", bound=Callable[..., object])


class Hook(Generic[F]):
    """A place where rules can change the game. `F` is the type of the functions that it takes."""


class Value(Hook[Callable[Concatenate[T, P], T]], Generic[T, P]):
    """A hook whose functions are given a value and return it, changed or not."""


class Veto(Hook[Callable[P, Problem | None]], Generic[P]):
    """A hook whose functions return why a thing may not be done, or None."""


class Reaction(Hook[Callable[P, None]], Generic[P]):
    """A hook whose functions change the position."""


class Listing(Hook[Callable[P, Iterable[T]]], Generic[T, P]):
    """A hook whose functions each yield what they have to add."""


class ReportLine(NamedTuple):
    """A line of a report. Events hold only facts, so that rewording one changes no record."""

    text: str
    style: Literal["item", "heading"] = "item"
    rolls: tuple[int, ...] = ()  # their faces are shown after the text
    hitting: tuple[int, ...] = ()  # the faces to mark
    after: str = ""  # follows the faces, such as ": 2 hits"
    power: str = ""  # whose colour it has
    brief: bool = False  # it also stands in the summary at the top
    strike: tuple[str, ...] = ()  # for the map: from where, if anywhere, to the space that was hit


# The types that are left open here are all built on rules, so this module cannot name them.
Reader = Callable[[Any, Any], bool]  # the parser's Context and Phrase
OrderHandler = Callable[[Any, T], None]  # a Play and the order
Resolver = Callable[[Any, PendingAction], None]  # a Play
Formatter = Callable[[Any, Data], Iterable[ReportLine]]  # a Rulebook


class Wording(NamedTuple):
    rule: str
    example: str
    read: Reader
    meaning: str = ""  # for Help, which otherwise names the rule


@dataclass(frozen=True, eq=False)
class Rule:
    """An option, a house rule or a part of an edition: a set of functions on hooks."""

    name: str
    summary: str
    conflicts: frozenset[str] = frozenset()
    rank: int = 0  # rules run by rank, then the edition's before options, and options by name
    number: int | None = None  # the default, for an option that is written NAME=N
    values: tuple[str, ...] = ()  # the words that it can be set to, as in bids=allies
    sets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by edition: options that it turns on
    replaces: frozenset[str] = frozenset()  # the rules of an edition that it turns off
    brings: tuple[str, ...] = ()  # the rules of other editions that it turns on
    editions: frozenset[str] = frozenset()  # those that an option is for; with none, it is for all
    amends: Mapping[str, str] = field(default_factory=dict)  # the rule number to cite in place of another
    explains: Mapping[str, str] = field(default_factory=dict)  # a sentence for a rule number, for replays
    forgets: bool = False  # its slot in the state is emptied as each turn ends
    barrage: str = ""  # a mission that it adds, on which ships fire at a territory from outside any battle
    handlers: dict[object, list[Callable[..., Any]]] = field(default_factory=dict)
    wordings: list[Wording] = field(default_factory=list)
    orders: dict[type, OrderHandler[Any]] = field(default_factory=dict)
    resolvers: dict[str, Resolver] = field(default_factory=dict)
    formatters: dict[str, Formatter] = field(default_factory=dict)

    def on(self, hook: Hook[F]) -> Callable[[F], F]:
        return _decorator(self.handlers.setdefault(hook, []).append)

    def reads(self, example: str, meaning: str = "") -> Callable[[Reader], Reader]:
        """Adds a reader for a new order. It is tried on each sentence, after the sentence's heading.

        It returns False, or says the order into the context and returns True, or raises Refused. It must
        read what `forms.canonical` writes, with no position. In a game without the rule it is tried on
        chat and unreadable lines, so that the player can be told which option the order needs.
        """
        return _decorator(lambda read: self.wordings.append(Wording(self.name, example, read, meaning)))

    def carries_out(self, *forms: type[T]) -> Callable[[OrderHandler[T]], OrderHandler[T]]:
        """Adds the function that carries out a new order. It may raise Refused, and rolls nothing.

        An order with no phase belongs to no turn. Any seat may send it at any time, and it is carried out
        before the rest of its mail, with its seat in `play.in_hand`. It is made public, unless the function
        adds it to `play.secrets`: there it stands, and goes into `play.used` whenever it is obeyed.
        """
        return _decorator(lambda handler: self.orders.update(dict.fromkeys(forms, handler)))

    def settles(self, kind: str) -> Callable[[Resolver], Resolver]:
        """Adds the function that rolls for an action on the agenda. A unit's mission puts one there."""
        return _decorator(lambda handler: self.resolvers.update({kind: handler}))

    def tells(self, kind: str) -> Callable[[Formatter], Formatter]:
        """Adds the function that puts a kind of event into words when a report is written."""
        return _decorator(lambda handler: self.formatters.update({kind: handler}))

    def announces(self, kind: str, text: str, about: str = "power", brief: bool = True) -> None:
        """Tells a kind of event in one line, in the colour of the power that it is `about`.

        `text` names the event's facts, as in "{power} gets {units}." If `brief`, the summary has it too.
        """

        def tell(book: Any, it: Data) -> Iterator[ReportLine]:
            facts = it | {"units": book.describe(it.get("units", {}))}
            yield ReportLine(text.format(**facts), power=it.get(about, ""), brief=brief)

        self.formatters[kind] = tell


def _decorator(register: Callable[[F], None]) -> Callable[[F], F]:
    def decorate(handler: F) -> F:
        register(handler)
        return handler

    return decorate
