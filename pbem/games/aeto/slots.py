"""An order takes what it needs from the mentions of some clauses. What it leaves counts against it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from math import inf

from pbem.games.aeto.clauses import Clause
from pbem.games.aeto.mentions import Mention
from pbem.games.aeto.play import AetoPlay
from pbem.games.aeto.wordings import CUES

Test = Callable[[Mention], object]

_BEFORE_A_PLACE = ("on", "at", "in", "over", "off", "near", "to", "into", "against", "vs", ">")
_CIRCUMSTANCES = ("day", "Axis", "Allies", "port", "island", "occupied", "own hex", "multiplied", "free")
_LIKELY_COUNT = 5  # a greater figure after a type is likelier its price or its strength


@dataclass
class Slots:
    clauses: Sequence[Clause]
    play: AetoPlay
    seats: Sequence[str]
    stage: str  # what the sender's side is being asked, if anything
    doubt: float = 0  # which the order adds to its cost, where it rests on little
    used: set[Mention] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.mentions = [each for clause in self.clauses for each in clause.mentions]

    def find(self, *senses: str, that: Test = bool) -> list[Mention]:
        return [each for each in self.mentions if each.means(*senses) and that(each)]

    def take(self, *senses: str, that: Test = bool) -> list[Mention]:
        """Takes every mention of one of these kinds or senses."""
        found = self.find(*senses, that=that)
        self.used.update(found)
        return found

    def tells(self, *senses: str) -> bool:
        """Says whether one of these has a cue that is seldom only talk."""
        return any(each.is_telling for each in self.find(*senses))

    def first(self, *kinds: str, that: Test = bool) -> Mention | None:
        found = [each for each in self.find(*kinds, that=that) if each not in self.used][:1]
        self.used.update(found)
        return found[0] if found else None

    def nation(self, among: Collection[str] | None = None, after: Collection[str] = ()) -> str:
        """Takes the first nation that is among these, if any are given, and follows one of those words."""
        fitting = self.find("nation", that=lambda it: among is None or it.name in among)
        found = self.first("nation", that=lambda it: it in fitting and (not after or it.before in after))
        return found.name if found else ""

    def speaker(self, seats_only: bool = False) -> str:
        """Takes the nation that the order is for, if it is named."""
        own = self.seats if seats_only else self.play.nations_of(self.seats)
        return self.nation(own, {it.before for it in self.mentions} - {*_BEFORE_A_PLACE, "of", "from"} | {""})

    def figure(self, *measures: str) -> int | None:
        found = self.first("number", that=lambda it: it.senses.intersection(measures))
        return found.number if found else None

    def denies(self, *senses: str) -> bool:
        return bool(self.take("denial", that=lambda it: it.senses.intersection(senses)))

    def beside(self, mention: Mention, *senses: str) -> list[Mention]:
        """Lists what its own clause has of these kinds or senses, or else all that it has."""
        clause = self.clause_of(mention)
        return [each for each in clause.mentions if not senses or each.means(*senses)]

    def clause_of(self, mention: Mention) -> Clause:
        return next(each for each in self.clauses if mention in each.mentions)

    def after(self, unit: Mention) -> list[Mention]:
        """Lists what stands between a unit and the next one."""
        rest = self.mentions[self.mentions.index(unit) + 1 :]
        return list(takewhile(lambda it: it.is_optional or not it.means("unit"), rest))

    def units(self, that: Test = bool) -> list[Mention]:
        """Takes the units of the sender's side, but for those with no count, as in "the panzers"."""
        return self.take("unit", that=lambda it: not (it.is_optional or it.is_enemy) and that(it))

    def written(self, unit: Mention, value: str = "", *measures: str) -> str:
        """Writes a group of units, with any figure after it that is bare or has one of the measures."""
        after = [it for it in self.after(unit) if it.means("number") and it not in self.used]
        figures = [
            it for it in after if it.senses <= {*measures, "each"} and (it.senses or not it.is_optional)
        ]
        count = unit.number
        if (
            count is None
            and figures
            and not figures[0].senses
            and figures[0].before not in ("at", "@", "for")
        ):
            is_small = (figures[0].number or 0) <= _LIKELY_COUNT
            if not value or (is_small and (figures[1:] or "price" in measures or "SS" in unit.name)):
                self.used.add(figures[0])
                count = figures.pop(0).number
        text = f"{count or 1} {'damaged' if 'damaged' in unit.senses else ''} {unit.nation} {unit.name}"
        if value and figures:
            self.used.add(figures[0])
            is_each = "each" in figures[0].senses and value.startswith("strength")
            text += f" {value.format(figures[0].number)} {'each' if is_each else ''}"
        return " ".join(text.split())

    def forces(self, that: Test = bool) -> str:
        return ", ".join(
            self.written(it, "strength {}", "strength", "attack", "defend") for it in self.units(that)
        )

    def place(self, *cues: str) -> str:
        """Takes the place that is nearest to a cue or a unit. An unknown one must stand as places do."""
        anchors = [self.mentions.index(each) for each in self.find(*cues, "unit")] or [0]
        leads = {
            *_BEFORE_A_PLACE,
            ":",
            "of" if "interdict" in cues else "",
            *(each.name for each in self.find(*cues)),
        }
        places = self.find("place", that=lambda it: it.before != "from")
        places = places or self.find("name", that=lambda it: it.before and it.before in leads)
        places.sort(key=lambda it: min(abs(self.mentions.index(it) - at) for at in anchors))
        self.used.update(places[:1])
        return places[0].typed if places else ""

    def modifier(self) -> str:
        found = self.first("number", that=lambda it: "modifier" in it.senses or it.name[0] in "+-")
        return f", modifier {found.number:+}" if found else ""

    def cost(self) -> float:
        """Says how unlikely the order is, by what it has left."""
        left = sum(_weight(each) for each in self.mentions if each not in self.used)
        return self.doubt + left + 1.5 * sum(map(self._has_own_verb, self.clauses))

    def _has_own_verb(self, clause: Clause) -> bool:
        """Says whether units were taken from under another verb, as in "I lose 1 Ju-87, and order 2"."""
        used = [each for each in clause.mentions if each in self.used]
        before = clause.mentions[: clause.mentions.index(used[0])] if used and used[0].means("unit") else []
        return any(each.means("build", "eliminate") for each in before)


def _weight(mention: Mention) -> float:
    is_own_unit = mention.means("unit") and not mention.is_enemy
    if is_own_unit or mention.means("number", "odds", "dice", "printed", "leader", "denial", "cut off"):
        return 0.8 if mention.is_optional else inf
    if mention.is_telling or mention.means("night", "night fighters", "escort", "unit"):
        return 2
    if mention.means("nation", "place", *_CIRCUMSTANCES):
        return 0.8
    return 0.3 if mention.means(*CUES) else 0
