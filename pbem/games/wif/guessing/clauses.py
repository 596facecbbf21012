"""Cuts a loosely worded sentence into clauses, each with the units, places and verbs of one order."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import NamedTuple

from pbem.games.wif import words
from pbem.games.wif.guessing import cues
from pbem.games.wif.names import CONVOY, SECTION_NAMES, UNSAID, CounterGroup, Spot
from pbem.games.wif.order_line import OrderLine
from pbem.games.wif.play import WifPlay
from pbem.text.patterns import FILLERS, PatternWord

_BREAK = re.compile(r" ?[,:|()!] ?| (?:and|then|while|but|so|plus|[&+]) ", re.IGNORECASE)
_COUNT_ALONE = re.compile(
    r"\b(?:(?:the )?(?:other|remaining|last) (?P<other>\d+|one|two|three|four)|(?P<rest>the (?:rest|others))|"
    r"(?P<another>another|the (?:other|one|second|third|last))|^(?P<count>\d+|one|two|three|four))"
    r"(?: more| of them)?(?= (?:to|into|>|from|at|in|go|goes|sails?|heads?) )",
    re.IGNORECASE,
)
_LEADS = {
    **dict.fromkeys(("from", "ex"), "from"),
    **dict.fromkeys(("to", "into", "for", "towards", "onto", ">"), "to"),
    **dict.fromkeys(("via", "through"), "via"),
}
_SECTIONS = {"convoy": CONVOY, **{str(number): number for number in range(5)}}
_ATTACKS = {"attack", "search"}


class Mention(NamedTuple):
    """A place or a section, or both, as a clause names it."""

    lead: str  # "from", "to", "via" or nothing
    place: str = ""
    section: int | None = None
    is_port: bool = False

    @property
    def spot(self) -> Spot:
        return Spot(self.place, self.section)


@dataclass
class Clause:
    groups: list[CounterGroup] = field(default_factory=list)  # of the sender's side
    enemies: list[CounterGroup] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    cues: set[str] = field(default_factory=set)  # what its verbs mean, and the keys of `cues.CUES`
    unknown: list[str] = field(default_factory=list)  # words that mean nothing here
    has_stranger: bool = False  # a name or a figure that could not be placed

    @property
    def attacks(self) -> bool:
        return bool(self.cues & _ATTACKS)

    @property
    def is_empty(self) -> bool:
        return not (self.groups or self.mentions or self.attacks)

    @property
    def says_where(self) -> bool:
        return bool(self.mentions or self.cues & {"return", "idle", "there"})

    @property
    def lacks_goal(self) -> bool:
        return {each.lead for each in self.mentions} == {"from"} and self.cues <= {"move", "fly", "leave"}

    def bound_like(self, later: Sequence["Clause"]) -> "Clause":
        """Returns the clause with the goal of a later one, as "1 CP from A and 1 CP from B to C" needs."""
        is_bound = self.cues & {"return", "idle", "escort", "there", *_ATTACKS} or len(self.mentions) != 1
        if is_bound or self.mentions[0].lead == "to" or (self.mentions[0].section is not None):
            return self
        for other in later:
            goals = [each for each in other.mentions if each.lead == "to"]
            if (goals or "return" in other.cues) and other.mentions:
                return replace(self, mentions=self.mentions + goals, cues=self.cues | other.cues)
        return self

    def add(self, other: "Clause") -> None:
        self.groups += other.groups
        self.enemies += other.enemies
        self.cues |= other.cues
        self.unknown += other.unknown
        self.has_stranger |= other.has_stranger
        for mention in other.mentions:
            self.mention(mention)

    def mention(self, new: Mention) -> None:
        """Adds a mention. A section by itself belongs to the place before it, if that can take it."""
        last = self.mentions[-1] if self.mentions and not (self.mentions[-1].is_port or new.is_port) else None
        if last and not new.place and last.section is None and (last.lead == "to" or new.lead != "to"):
            self.mentions[-1] = last._replace(section=new.section)
        elif last and not last.place and new.section is None and not new.lead:
            self.mentions[-1] = last._replace(place=new.place)
        else:
            self.mentions.append(new)


@dataclass
class ClauseReader:
    play: WifPlay
    seats: Sequence[str]
    last_unit: str = ""  # which "the other one" and "2 more" are of

    def clauses(self, sentence: str) -> list[Clause]:
        """Returns the clauses of a sentence that has been spelt out. Raises Refused."""
        clauses = [Clause()]
        for text in self._fragments(sentence):
            part, last = self._fragment(text), clauses[-1]
            has_port = any(each.is_port and each.lead != "to" for each in part.mentions)
            goes_along = last.lacks_goal and not (part.attacks or part.cues & {"idle", "return"} or has_port)
            is_whole = (last.groups or last.attacks) and last.says_where and not goes_along
            new_units = part.groups and not text.lower().startswith(("with ", "using ", "flipping "))
            attacks_too = last.attacks and part.mentions and "there" in part.cues
            part.has_stranger |= _is_listed_with_units(part, text, sentence)
            if is_whole and (new_units or part.attacks or attacks_too or part.cues & {"others", "end"}):
                clauses.append(part)
            else:
                last.add(part)
        if len(clauses) > 1 and clauses[-1].groups and not (clauses[-1].says_where or clauses[-1].attacks):
            clauses[-2].add(clauses.pop())
        return [replace(clause, groups=self._without_repeats(clause.groups)) for clause in clauses]

    def _without_repeats(self, groups: list[CounterGroup]) -> list[CounterGroup]:
        """Returns "the subs (3 VII and the IX)" as only the counters, and "3 subs, all VII" as "3 VII"."""
        counters = self.play.scenario.counters
        kind, *named = groups or [CounterGroup("")]
        if {counters[it.name].kind if it.name in counters else "" for it in named} != {
            kind.name
        } or kind.owner:
            return groups
        if kind.count and len(named) == 1 and not named[0].count:
            return [replace(named[0], count=kind.count)]
        return named if not kind.count or kind.count == sum(it.count or 1 for it in named) else groups

    def _fragments(self, sentence: str) -> Iterator[str]:
        """Yields the pieces between commas and "and", cut too where units follow a goal with no stop."""
        for piece in filter(None, _BREAK.split(sentence)):
            found = OrderLine(_COUNT_ALONE.sub(self._with_unit, piece), self.play).words
            found = _count_beside_unit(found)
            start = 0
            for at, word in enumerate(found):
                self.last_unit = word.meanings.get("unit", (self.last_unit,))[0]
                if self._begins_afresh(found[start:at], found[at:]):
                    yield _typed(found[start:at])
                    start = at
            yield _typed(found[start:])

    def _with_unit(self, count: re.Match[str]) -> str:
        number = "all" if count["rest"] else count["other"] or count["count"] or 1
        named = (it.meanings.get("unit") for it in OrderLine(count.string[: count.start()], self.play).names)
        return f"{number} {[self.last_unit, *(unit[0] for unit in named if unit)][-1]}"

    def _begins_afresh(self, before: Sequence[PatternWord], after: Sequence[PatternWord]) -> bool:
        if len(before) < 3 or not any("unit" in word.meanings for word in before):
            return False
        after_area = set(before[-2].meanings.get("place", ())) & set(self.play.scenario.areas)
        after_port = set(before[-1].meanings.get("place", ())) & set(self.play.scenario.ports)
        has_goal = (
            "section" in before[-1].meanings
            or (after_area and before[-1].word in _SECTIONS)
            or (after_port and _LEADS.get(before[-2].word) == "to")
        )
        units = (word for word in after if not (word.word.isdecimal() or word.word in ("x", "all", "both")))
        return bool(has_goal) and any("unit" in word.meanings for word in list(units)[:1])

    def _fragment(self, text: str) -> Clause:
        line = OrderLine(text, self.play, self.seats)
        clause = Clause(cues=line.verbs | {cue for cue, pattern in cues.CUES.items() if line.has(pattern)})
        if not line.names and cues.END.search(text):
            return Clause(cues={"end"})
        clause.has_stranger = _has_strange_name(line)
        for group in line.take_groups(UNSAID):
            is_convoys = group == CounterGroup("convoy point", None) and cues.mentions("convoys", text)
            if is_convoys:
                clause.cues.add("convoys")
            else:
                (clause.enemies if line.is_enemy(group) else clause.groups).append(group)
        self._take_mentions(line, clause)
        clause.unknown = [word for word in line.other_words if not cues.is_known(word)]
        if "idle" in clause.cues and any(each.lead == "to" for each in clause.mentions):
            clause.cues.remove("idle")
        return clause

    def _take_mentions(self, line: OrderLine, clause: Clause) -> None:
        lead = ""
        for word in line.words:
            if place := word.meanings.get("place"):
                clause.has_stranger |= len(place) > 1
                clause.mention(Mention(lead, place[0], is_port=place[0] in self.play.scenario.ports))
            elif section := word.meanings.get("section"):
                clause.mention(Mention(lead, section=SECTION_NAMES[section[0]][0]))
            elif word.word in _SECTIONS:
                clause.mention(Mention(lead, section=_SECTIONS[word.word]))
            elif word.word.isdecimal():
                clause.has_stranger = True
            is_link = word.word in FILLERS or word.word in cues.OF_THE_FORMS
            lead = _LEADS.get(word.word) or (lead if is_link and word.word not in ("in", "at") else "")


def _typed(found: Sequence[PatternWord]) -> str:
    return " ".join(word.typed for word in found)


def _count_beside_unit(found: Sequence[PatternWord]) -> list[PatternWord]:
    """Returns the words with "2 brave old subs" as "brave old 2 subs"."""
    moved = list(found)
    for at, word in enumerate(found):
        between = list(takewhile(_is_unknown, found[at + 1 :])) if word.word.isdecimal() else []
        end = at + len(between) + 1
        is_section = any("place" in each.meanings for each in found[:at][-1:])
        if between and not is_section and any("unit" in each.meanings for each in found[end : end + 1]):
            moved[at:end] = [*between, word]
    return moved


def _is_unknown(word: PatternWord) -> bool:
    return word.word.isalpha() and not (word.meanings or word.word in FILLERS or cues.is_known(word.word))


def _is_listed_with_units(part: Clause, text: str, sentence: str) -> bool:
    """Says whether a fragment is like "Bismarck" in "Bismarck and 2 Cruiser"."""
    first = text.partition(" ")[0]
    is_name = first.lower() in part.unknown and first[0].isupper()
    return is_name and bool(re.search(rf"and (?:the )?{first}\b|\b{first} and", sentence))


def _has_strange_name(line: OrderLine) -> bool:
    """Says whether a word may be the name of a unit or a place that the game does not have."""
    unknown = {word for word in line.other_words if not cues.is_known(word)}
    found = line.words
    for at, word in enumerate(found):
        before = found[at - 1].word if at else ""
        is_led = (before in (*_LEADS, "in") or (before,) in words.VERBS) and word.typed[0].isupper()
        is_counted = before.isdecimal() and not any(each.meanings for each in found[:at])
        is_listed = not at and any(_LEADS.get(it.word) == "to" for it in found[1:2])
        has_verb = any((it.word,) in words.VERBS for it in found[2:3])
        is_no_name = word.typed.endswith("'s") or (is_listed and has_verb)
        if word.word in unknown and (is_led or is_counted or is_listed) and not is_no_name:
            return True
    return False
