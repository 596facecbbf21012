"""An order takes what it needs from the mentions of some clauses. What it leaves counts against it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf

from pbem.games.aeto.clauses import Clause
from pbem.games.aeto.mentions import Mention
from pbem.games.aeto.play import AetoPlay
from pbem.games.aeto.wordings import CUES

_BEFORE_A_PLACE = ("on", "at", "in", "over", "off", "near", "to", "into", "against", "vs", ">", "of", "from")
_CIRCUMSTANCES = ("port", "island", "occupied", "own hex", "multiplied", "free")


@dataclass
class Slots:
    clauses: Sequence[Clause]
    play: AetoPlay
    seats: Sequence[str]
    stage: str  # what the sender's side is being asked, if anything
    doubt: float = 0  # that the order adds, where it rests on little
    used: set[Mention] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.mentions = [each for clause in self.clauses for each in clause.mentions]

    def find(self, *senses: str) -> list[Mention]:
        return [each for each in self.mentions if each.means(*senses)]

    def take(self, *senses: str, that: Callable[[Mention], object] = bool) -> list[Mention]:
        """Takes every mention of one of these kinds or senses."""
        found = [each for each in self.find(*senses) if that(each)]
        self.used.update(found)
        return found

    def first(self, *kinds: str, that: Callable[[Mention], object] = bool) -> Mention | None:
        found = next((each for each in self.find(*kinds) if each not in self.used and that(each)), None)
        self.used.update(filter(None, [found]))
        return found

    def figure(self, *measures: str, or_bare: bool = False) -> int | None:
        """Takes the first figure with one of these measures or, failing that and if asked, with none."""
        found = self.first("number", that=lambda it: it.senses.intersection(measures))
        if or_bare and not found:
            found = self.first("number", that=lambda it: not it.senses and it.name != "one")
        return found.number if found else None

    def denies(self, *senses: str) -> bool:
        return bool(self.take("denial", that=lambda it: it.senses.intersection(senses)))

    def clause_of(self, mention: Mention) -> Clause:
        return next(each for each in self.clauses if mention in each.mentions)

    def after(self, mention: Mention) -> list[Mention]:
        """Lists what stands between a unit and the next one."""
        rest = self.mentions[self.mentions.index(mention) + 1 :]
        return rest[
            : next(
                (at for at, each in enumerate(rest) if each.means("unit") and not each.is_optional), len(rest)
            )
        ]

    def is_friend(self, nation: str) -> bool:
        return nation in self.play.state.nations and self.play.side(nation) == self.play.side(self.seats[0])

    def is_ours(self, unit: Mention) -> bool:
        scenario = self.play.scenario
        owners = [
            it
            for name in scenario.vocabulary.names["unit"].meanings(unit.name)
            for it in scenario.owners(name)
        ]
        owners = [unit.nation] if unit.nation in scenario.nations else owners
        return not owners or any(self.is_friend(each) or not self.play.side(each) for each in owners)

    def arm(self, unit: Mention) -> str:
        meant = self.play.scenario.vocabulary.names["unit"].meanings(unit.name)
        return self.play.scenario.unit("", meant[-1]).arm if meant else "land"

    def units(self, that: Callable[[Mention], object] = bool) -> list[Mention]:
        """Takes the units of the sender's side, but for those with no count, as in "the panzers"."""
        return self.take("unit", that=lambda it: not it.is_optional and self.is_ours(it) and that(it))

    def written(self, unit: Mention, value: str = "", *measures: str) -> str:
        """Writes a group of units, with any figure after it that is bare or has one of the measures."""
        figures = [each for each in self.after(unit) if each.means("number") and each not in self.used]
        if (
            unit.number is None
            and figures
            and not figures[0].senses
            and figures[0].before not in ("at", "@", "for")
        ):
            if not value or (
                (figures[0].number or 0) <= 5
                and "hexes" not in measures
                and len(figures) + ("price" in measures) > 1
            ):
                self.used.add(figures[0])
                return f"{figures[0].number} {self.written(unit, value, *measures).partition(' ')[2]}"
        fitting = [
            it
            for it in figures
            if it.senses <= {*measures, "each"} and not (it.is_optional and not it.senses)
        ]
        damaged = "damaged " * ("damaged" in unit.senses)
        text = " ".join(f"{unit.number or 1} {damaged}{unit.nation} {unit.name}".split())
        if not (value and fitting):
            return text
        self.used.add(fitting[0])
        return f"{text} {value.format(fitting[0].number)}{' each' * ('each' in fitting[0].senses and 'each' not in value)}"

    def forces(self, that: Callable[[Mention], object] = bool) -> list[str]:
        return [
            self.written(each, "strength {}", "strength", "attack", "defend") for each in self.units(that)
        ]

    def speaker(self, word: str = "for") -> str:
        """Takes the nation that the order is for, if it is named, and returns words such as " for Italy"."""
        own = self.play.nations_of(self.seats)
        found = self.first("nation", that=lambda it: it.name in own and it.before not in _BEFORE_A_PLACE)
        return f" {word} {found.name}" if found else ""

    def seat(self) -> str:
        """Takes the name of one of the sender's seats, and returns words such as " for UK" if there are several."""
        found = self.first("nation", that=lambda it: it.name in self.seats)
        return f" for {found.name}" if found and len(self.seats) > 1 else ""

    def place(self, *cues: str) -> str:
        """Takes the place that is nearest to a cue or a unit. One that is not known must stand as places do."""
        anchors = [self.mentions.index(each) for each in self.find(*cues, "unit")] or [0]
        leads = {*_BEFORE_A_PLACE, ":", *(each.name for each in self.find(*cues))} - {"of", "from"}
        places = [it for it in self.find("place") if it.before != "from"] or [
            it for it in self.find("name") if it.before in leads
        ]
        places.sort(key=lambda it: min(abs(self.mentions.index(it) - at) for at in anchors))
        self.used.update(places[:1])
        return places[0].typed if places else ""

    def modifier(self) -> str:
        found = self.first("number", that=lambda it: "modifier" in it.senses or it.name[0] in "+-")
        return f", modifier {found.number:+}" if found else ""

    def cost(self) -> float:
        """Says how unlikely the order is, by what it has left."""
        return self.doubt + sum(self._weight(each) for each in self.mentions if each not in self.used)

    def _weight(self, mention: Mention) -> float:
        is_needed = mention.means("number", "odds", "dice", "printed", "leader", "denial", "cut off")
        if is_needed or (mention.means("unit") and self.is_ours(mention)):
            return 0.8 if mention.is_optional else inf
        if mention.is_telling or mention.means("night", "night fighters", "escort", "unit"):
            return 2
        if mention.means("nation", "place", "day", "Axis", "Allies", *_CIRCUMSTANCES):
            return 0.8
        return 0.3 if mention.means(*CUES) else 0
