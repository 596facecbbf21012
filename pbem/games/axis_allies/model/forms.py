"""A form is an order that a player can give. `str` of a form is its canonical wording.

An order's `phase` is the part of the turn that it belongs to, and is empty if it belongs to none.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal

from pbem.text.words import counted

# Records hold canonical text, so a kind that was ever written with no plural must stay so.
PLURALS = {"fighter", "bomber", "transport", "submarine", "carrier", "battleship", "destroyer", "silo"}

ALL = -1
"""As a count: as many as there are."""
EVERYTHING, AIRCRAFT = "units", "aircraft"
"""As kinds: all that fight, and all that fly."""
LANDED, OVERLAND = "landed", "overland"
"""As the way that attackers came into a territory."""


@dataclass(frozen=True, slots=True)
class Group:
    kind: str
    count: int = 0  # no limit, in an order of loss
    owner: str = ""
    came: str = ""  # LANDED or OVERLAND, in an order of loss for a landing

    def __str__(self) -> str:
        return self.spelt(self.came)

    def spelt(self, adjective: str = "") -> str:
        if self.kind == EVERYTHING and adjective:
            return f"{adjective} everything"
        kind = f"{self.kind}s" if self.count not in (0, 1) and self.kind in PLURALS else self.kind
        count = "all" if self.count == ALL else str(self.count or "")
        return " ".join(filter(None, (count, adjective, self.owner, kind)))


Force = tuple[Group, ...]


def count_kinds(force: Force) -> Counter[str]:
    counts: Counter[str] = Counter()
    for group in force:
        counts[group.kind] += group.count
    return counts


def as_force(counts: Mapping[str, int]) -> Force:
    return tuple(Group(kind, count) for kind, count in counts.items())


def spell(force: Force) -> str:
    return ", ".join(map(str, force))


def _optional(words: str, value: object) -> str:
    return f" {words} {value}" if value else ""


def spell_via(spaces: tuple[str, ...]) -> str:
    return _optional("via", ", ".join(spaces))


@dataclass(frozen=True, slots=True)
class Load:
    force: Force
    space: str

    def __str__(self) -> str:
        return f"load {spell(self.force)} from {self.space}"


@dataclass(frozen=True, slots=True)
class Sail:
    space: str
    via: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"sail to {self.space}{spell_via(self.via)}"


@dataclass(frozen=True, slots=True)
class Unload:
    force: Force
    space: str

    def __str__(self) -> str:
        return f"unload {spell(self.force)} in {self.space}"


Leg = Load | Sail | Unload


# The clauses of a battle. A later one replaces an earlier one on the same topic.


@dataclass(frozen=True, slots=True)
class Lose:
    topic: ClassVar[str] = "lose"
    entries: Force

    def __str__(self) -> str:
        return f"lose {spell(self.entries)}"


@dataclass(frozen=True, slots=True)
class Stance:
    topic: ClassVar[str] = "stance"
    name: Literal["fight to the end", "save air", "save air at all costs", "take at all costs"]

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class Retreat:
    to: str = ""
    when: Literal["", "round", "attackers", "defenders", "odds"] = ""  # with none: at the first chance
    number: int = 0  # a round, so many units, or a percentage
    kind: str = ""  # the only kind that is counted

    @property
    def topic(self) -> str:
        return f"retreat {self.when} {self.kind}"

    def __str__(self) -> str:
        units = f"{self.number} {self.kind}" if self.kind else counted(self.number, "unit")
        condition = {
            "": "",
            "round": f" after round {self.number}",
            "attackers": f" if down to {units}",
            "defenders": f" if defenders down to {units}",
            "odds": f" if odds below {self.number}%",
        }[self.when]
        return f"retreat{_optional('to', self.to)}{condition}"


@dataclass(frozen=True, slots=True)
class Subs:
    topic: ClassVar[str] = "subs"
    withdraw: bool
    to: str = ""
    round: int = 0  # with none: at the first chance
    count: int = 0  # with none: all of them

    def __str__(self) -> str:
        if not self.withdraw:
            return "subs stay"
        who = {0: "subs withdraw", 1: "1 sub withdraws"}.get(self.count, f"{self.count} subs withdraw")
        return f"{who}{_optional('to', self.to)}{_optional('after round', self.round)}"


@dataclass(frozen=True, slots=True)
class Submerge(Subs):
    """Submarines leave the battle, and stay in its zone."""

    withdraw: bool = True
    before: bool = False  # that round, and not after it

    @property
    def rounds_first(self) -> int:
        """Returns how many rounds they fight first, at the least."""
        return self.round - self.before

    def __str__(self) -> str:
        who = {0: "subs submerge", 1: "1 sub submerges"}.get(self.count, f"{self.count} subs submerge")
        return f"{who}{_optional('before round' if self.before else 'after round', self.round)}"


@dataclass(frozen=True, slots=True)
class FallBack:
    """Defenders other than submarines withdraw or stay, where a rule lets them leave."""

    kind: str  # or AIRCRAFT
    withdraw: bool = True
    to: str = ""
    round: int = 0  # with none: at the first chance

    @property
    def topic(self) -> str:
        return f"{self.kind} falls back"

    def __str__(self) -> str:
        verb = "withdraw" if self.withdraw else "stay"
        who = f"{self.kind} {verb}" if self.kind == AIRCRAFT else f"{self.kind} {verb}s"
        return f"{who}{_optional('to', self.to)}{_optional('after round', self.round)}"


Places = tuple[tuple[str, int], ...]
"""Spaces, each with the most units that are to go there, or 0 for any number."""


@dataclass(frozen=True, slots=True)
class Divert:
    """Defending fighters that are left with nowhere to stand fly to the first of these that can take them."""

    topic: ClassVar[str] = "stranded"
    places: Places

    def __str__(self) -> str:
        if not any(count for _, count in self.places):
            return f"stranded fighters land in {', '.join(space for space, _ in self.places)}"
        shares = (f"{count or 'the rest'} in {space}" for space, count in self.places)
        return f"stranded fighters land {', '.join(shares)}"


@dataclass(frozen=True, slots=True)
class Intercept:
    topic: ClassVar[str] = "intercept"
    wanted: bool = True
    count: int = 0  # with none: all the fighters

    def __str__(self) -> str:
        if not self.wanted:
            return "do not intercept"
        return f"intercept{_optional('with', self.count and counted(self.count, 'fighter'))}"


@dataclass(frozen=True, slots=True)
class Aim:
    topic: ClassVar[str] = "aim"
    wanted: bool = True
    round: int = 0  # with none: at the first chance

    def __str__(self) -> str:
        if not self.wanted:
            return "do not target aircraft"
        return f"target aircraft{_optional('in round', self.round)}"


@dataclass(frozen=True, slots=True)
class Bombard:
    force: Force = ()  # with none: no bombardment
    origin: str = ""

    @property
    def topic(self) -> str:
        return f"bombard {self.origin}"

    def __str__(self) -> str:
        if not self.force:
            return "no bombardment"
        return f"bombard with {spell(self.force)}{_optional('from', self.origin)}"


@dataclass(frozen=True, slots=True)
class Ask:
    topic: ClassVar[str] = "ask"
    wanted: bool = True

    def __str__(self) -> str:
        return "ask me" if self.wanted else "do not ask me"


@dataclass(frozen=True, slots=True)
class Defaults:
    """This settles every topic as SE-20 would."""

    topic: ClassVar[str] = "defaults"

    def __str__(self) -> str:
        return "defaults"


Clause = Lose | Stance | Retreat | Subs | FallBack | Divert | Intercept | Aim | Bombard | Ask | Defaults


AttackersClause = Stance | Retreat | Bombard


# A player's own figures. They move nothing, and one that is wrong stops the mail.


@dataclass(frozen=True, slots=True)
class Title:
    phase: ClassVar[str] = ""
    power: str
    round: int

    def __str__(self) -> str:
        return f"{self.power} turn {self.round or ''}".strip()


@dataclass(frozen=True, slots=True)
class Treasury:
    """The player states a power's cash, its income or both."""

    phase: ClassVar[str] = ""
    power: str
    figures: tuple[int, ...]

    def __str__(self) -> str:
        return f"{self.power} {'/'.join(map(str, self.figures))} IPCs"


@dataclass(frozen=True, slots=True)
class Cash:
    phase: ClassVar[str] = "buy"
    what: Literal["with", "cost", "save"]
    amount: int
    force: Force = ()  # what that is the cost of; with none, the whole purchase

    def __str__(self) -> str:
        return f"{self.what} {self.amount}{_optional('pays for', spell(self.force))}"


@dataclass(frozen=True, slots=True)
class StatedForces:
    phase: ClassVar[str] = "combat"
    space: str
    side: Literal["attackers", "defenders"]
    force: Force

    def __str__(self) -> str:
        return f"{self.side} in {self.space}: {spell(self.force) or 'none'}"


Checked = Title | Treasury | Cash | StatedForces


# Orders.


@dataclass(frozen=True, slots=True)
class Research:
    phase: ClassVar[str] = "research"
    dice: int
    aim: str = ""  # a technology or a chart, in an edition where the player names one

    def __str__(self) -> str:
        return counted(self.dice, "die", "dice") + _optional("for", self.aim)


@dataclass(frozen=True, slots=True)
class Buy:
    phase: ClassVar[str] = "buy"
    force: Force
    space: str = ""  # where they are to be placed, if the player says so now

    def __str__(self) -> str:
        return f"{spell(self.force) or 'nothing'}{_optional('in', self.space)}"


@dataclass(frozen=True, slots=True)
class Repair:
    phase: ClassVar[str] = "buy"
    points: int  # or ALL
    space: str

    def __str__(self) -> str:
        return f"{'all' if self.points == ALL else self.points} in {self.space}"


@dataclass(frozen=True, slots=True)
class Move:
    phase: str
    force: Force
    origin: str
    destination: str
    via: tuple[str, ...] = ()
    by_sea: bool = False
    ship: str = ""  # where the transport starts
    survivors: bool = False  # of this turn's attacks: counts are then limits, and the origin optional
    home: str = ""  # where the survivors began the turn

    def __str__(self) -> str:
        who = ", ".join(group.spelt("surviving" if self.survivors else "") for group in self.force)
        start = f"{_optional('that came from', self.home)}{_optional('from', self.origin)}"
        by = _optional("on transport from", self.ship) or (" by sea" if self.by_sea else "")
        return f"{who}{start} to {self.destination}{spell_via(self.via)}{by}"


@dataclass(frozen=True, slots=True)
class Voyage:
    phase: str
    origin: str
    legs: tuple[Leg, ...]
    holding: Force = ()
    owner: str = ""

    def __str__(self) -> str:
        holding = _optional("with", spell(self.holding))
        ship = f"{self.owner} transport{holding} in" if self.owner else f"transport{holding} from"
        return f"{ship} {self.origin}: {'; '.join(map(str, self.legs))}"


@dataclass(frozen=True, slots=True)
class Raid:
    phase: str
    target: str
    force: Force
    origin: str
    via: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"raid {self.target} with {spell(self.force)} from {self.origin}{spell_via(self.via)}"


@dataclass(frozen=True, slots=True)
class Rocket:
    phase: str
    origin: str
    target: str

    def __str__(self) -> str:
        return f"rocket from {self.origin} at {self.target}"


@dataclass(frozen=True, slots=True)
class Land:
    phase: ClassVar[str] = "noncombat"
    force: Force
    zone: str
    origin: str = ""

    def __str__(self) -> str:
        return f"land {spell(self.force)}{_optional('from', self.origin)} on carrier in {self.zone}"


@dataclass(frozen=True, slots=True)
class Place:
    phase: ClassVar[str] = "place"
    force: Force  # with none: all that is left and can go there
    space: str
    source: str = ""  # the complex that builds ships, where two could

    def __str__(self) -> str:
        return f"{spell(self.force) or 'rest'} in {self.space}{_optional('from', self.source)}"


@dataclass(frozen=True, slots=True)
class Attack:
    """This is a `Battle` line. Without a clause it only fixes the order of the battles."""

    phase: ClassVar[str] = "combat"
    space: str
    clause: Clause | None = None

    def __str__(self) -> str:
        return f"Battle {self.space}: {self.clause or ''}".rstrip()


@dataclass(frozen=True, slots=True)
class Defend:
    phase: ClassVar[str] = ""
    space: str  # empty for anywhere
    clause: Clause

    def settles(self, topic: str) -> bool:
        return self.clause.topic in (topic, Defaults.topic)

    def __str__(self) -> str:
        return f"Defend {self.space or 'anywhere'}: {self.clause}"


@dataclass(frozen=True, slots=True)
class Answer:
    """This lets the dice go on, and changes nothing."""

    phase: ClassVar[str] = ""
    words: Literal["press on", "defaults"]

    def __str__(self) -> str:
        return self.words


@dataclass(frozen=True, slots=True)
class Undo:
    phase: ClassVar[str] = ""

    def __str__(self) -> str:
        return "Undo"


@dataclass(frozen=True, slots=True)
class EndTurn:
    phase: ClassVar[str] = "end"
    anyway: bool = False

    def __str__(self) -> str:
        return "End turn anyway" if self.anyway else "End turn"


@dataclass(frozen=True, slots=True)
class Stop:
    """What follows is handed back, and the turn waits for another mail."""

    phase: ClassVar[str] = ""

    def __str__(self) -> str:
        return "stop here"


@dataclass(frozen=True, slots=True)
class If:
    space: str
    taken: bool
    order: "Form"

    @property
    def phase(self) -> str:
        return self.order.phase if self.order.phase in ("place", "end") else "noncombat"

    def __str__(self) -> str:
        phase = self.order.phase
        headed = isinstance(self.order, Place | Buy | Added) and phase not in ("", "combat", "noncombat")
        verb = f"{phase} " if headed else ""
        if isinstance(self.order, Repair):
            verb = "repair "
        return f"if {self.space} {'taken' if self.taken else 'not taken'}: {verb}{self.order}"


@dataclass(frozen=True, slots=True)
class Added:
    """An optional rule's own orders derive from this."""

    phase: ClassVar[str] = ""

    @property
    def flight(self) -> tuple[str, ...]:
        """Returns the spaces of its arrow on the map, if it is a move by air."""
        return ()


@dataclass(frozen=True, slots=True)
class Dormant(Added):
    """This is a standing order of a rule that is now off. It does nothing until the rule is back."""

    text: str

    def __str__(self) -> str:
        return self.text


Form = (
    Research | Repair | Buy | Move | Voyage | Raid | Rocket | Land | Place | EndTurn
    | Attack | Defend | Answer | Undo | Stop | If | Checked | Added
)  # fmt: skip


def heading(form: Form) -> str:
    """Returns the heading that the order stands under, which is empty for one that stands alone."""
    if isinstance(form, Repair):
        return "Repair"
    return "" if isinstance(form, Attack | EndTurn | If) else form.phase.capitalize()


def canonical(form: Form) -> str:
    """Returns one line that reads back as this order."""
    return f"{heading(form)}: {form}" if heading(form) else str(form)


def write_orders(orders: Iterable[tuple[str, Form]]) -> str:
    """Returns the text of these seats' orders. `As` appears only where there are several seats."""
    orders = list(orders)
    several = len({seat for seat, _ in orders}) > 1
    lines: list[str] = []
    speaker = above = ""
    for seat, form in orders:
        if several and seat != speaker:
            lines.append(f"As {seat}:")
            speaker, above = seat, ""
        if isinstance(form, Research | Repair | Buy | Cash) or not heading(form):
            lines.append(canonical(form))
        else:
            if heading(form) != above:
                lines.append(f"{heading(form)}:")
            lines.append(f"  {form}")
        above = heading(form)
        if isinstance(form, EndTurn):
            speaker = ""
    return "\n".join(lines)
