"""Orders name places, sections and units by these words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from pbem.games.wif.words import NATIONALITIES
from pbem.text.names import Names
from pbem.text.patterns import Vocabulary

Aliases = dict[str, list[str]]

CONVOY = -1
SECTIONS = (4, 3, 2, 1, 0, CONVOY)
EVERYTHING = "everything"
UNSAID = 0  # a count, which is only good where there is just one to choose
KINDS = {
    "convoy point": ("cp", "convoy pt", "merchantman", "merchantmen", "merchant ship"),
    "asw": ("asw unit",),
    "ship": ("surface ship", "warship", "scs"),
    "carrier": ("cv",),
    "transport": ("trs",),
    "amph": (),
    "sub": ("submarine", "u-boat", "boat"),
    "aircraft": ("plane", "air unit"),
    "carrier plane": ("cvp",),
    EVERYTHING: ("all units", "everybody", "everything else", "all forces"),
}
_NO_PLURAL = ("aircraft", "asw", EVERYTHING)
_SPELLINGS = (
    *("section {}", "box {}", "sec {}", "sect {}", "{} box", "{} section", "{} sea box"),
    *("sea box {}", "sea box section {}", "section {} of the sea box", "{} section of the sea box"),
)
_NUMBERS = ("zero", "one 1st first", "two 2nd second", "three 3rd third", "four 4th fourth")
PACKS = ("wolfpack", "wolfpacks", "pack")  # which are all the subs that fit
_RESERVED = frozenset(("all", "base", "box", "convoy", "end", "home", "port", "sea", "section", "via"))
_SPOT = re.compile(r"(.*?)(?:,? (?:section ([0-4])|(convoy section)))?", re.IGNORECASE)


class Spot(NamedTuple):
    """A port, or a section of a sea area. A force that is passing through an area has no section."""

    place: str
    section: int | None = None

    def __str__(self) -> str:
        return f"{self.place} {section_name(self.section)}".strip()


def section_name(section: int | None) -> str:
    if section is None:
        return ""
    return "Convoy Section" if section == CONVOY else f"section {section}"


def spot_written(text: str) -> Spot:
    match = _SPOT.fullmatch(text.strip().replace("\n", " "))
    assert match
    place, number, convoy = match.groups()
    return Spot(place, int(number)) if number else Spot(place, CONVOY if convoy else None)


SECTION_NAMES = {
    section_name(CONVOY): (
        CONVOY,
        ["convoy box", "convoy sec", "cs", "convoy sections", "convoy boxes", "convoy lane", "convoy lanes"],
    ),
    **{
        section_name(n): (
            n,
            [spelling.format(each) for spelling in _SPELLINGS for each in (n, *names.split())],
        )
        for n, names in enumerate(_NUMBERS)
    },
}


def vocabulary_of(places: Aliases, counters: Aliases, owners: list[str]) -> Vocabulary:
    units = {name: [*names, *(f"{each}s" for each in (name, *names))] for name, names in counters.items()}
    taken = {name.casefold() for names in units.values() for name in names}
    for kind, names in KINDS.items():
        spellings = [*names, *(f"{each}s" for each in (kind, *names))]
        if kind == "convoy point":
            spellings.append("convoys")
        if kind == "sub":
            spellings += PACKS
        if kind not in map(str.casefold, units):
            units[kind] = [each for each in spellings if each not in taken]
    names_by_kind = {
        "place": Names(places),
        "unit": Names(units),
        "section": Names({name: spellings for name, (_, spellings) in SECTION_NAMES.items()}),
        "side": Names({owner: NATIONALITIES.get(owner, ()) for owner in owners}),
    }
    return Vocabulary(names_by_kind, speakers="side", shortened="place", reserved=_RESERVED)


@dataclass(frozen=True, slots=True)
class CounterGroup:
    """Some units of a counter's name, or of a kind."""

    name: str
    count: int | None = 1  # None for all
    section: int | None = None
    owner: str = ""  # a side or a nation

    def __str__(self) -> str:
        plural = self.name in KINDS and self.name not in _NO_PLURAL and self.count not in (UNSAID, 1)
        text = f"{self.owner} {self.name}{'s' if plural else ''}".strip()
        if self.name != EVERYTHING and self.count != UNSAID:
            text = f"{self.count or 'all'} {text}"
        return text if self.section is None else f"{text} in {section_name(self.section)}"


Groups = tuple[CounterGroup, ...]


def written(groups: Iterable[CounterGroup]) -> str:
    return ", ".join(map(str, groups))
