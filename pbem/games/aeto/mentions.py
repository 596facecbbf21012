"""Finds the things that a clause mentions, in whatever sequence: units, nations, places, figures and cues."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from pbem import work
from pbem.games.aeto import wordings
from pbem.games.aeto.gazetteer import PLACES
from pbem.games.aeto.names import RESERVED
from pbem.games.aeto.wordings import ARTICLES, COUNTS, MEASURES, MEASURES_AFTER, NO_SLIPS, SENSES, TELLING
from pbem.text.names import Names
from pbem.text.patterns import Vocabulary
from pbem.text.spelling import meant_by
from pbem.text.words import NUMBER_WORDS

_TOKEN = re.compile(
    r"\b\d?d(?:6|8|10|20|100)\b(?:[-+]\d)?|(?<![\w-])\d{1,2}-\d(?![\d-])|(?<![\w)])[-+]\d{1,4}|"
    r"hex [a-z]?\d{3,4}|[^\W\d_]+(?:'[^\W\d_]+)?|\d{1,9}|[-:>@.?]",
    re.IGNORECASE,
)
_SHAPES = {"dice": r"\d?d\d.*", "printed": r"\d+-\d", "number": r"[-+]?\d+", "place": "hex .*"}
_NUMBERS = NUMBER_WORDS | COUNTS
_NICKNAMES = Names(
    {name: [it + s for it in each.split(",") for s in ("", "s")] for name, each in wordings.NICKNAMES.items()}
)
_WORDS = NO_SLIPS | {word for phrase in SENSES for word in phrase.split()}
_LONGEST_PHRASE = 4  # words
_AGAINST = ("to", "v", "vs", "versus", "against")
_EVERYDAY = ("Inf", "Arm", "Bomber", "Fighter", "Mtn", "Sub", "heinkel", "fortress", "liberator")
_REACH = 4  # words, between a figure and what it counts or measures


@dataclass(eq=False)
class Mention:
    kind: str  # unit, leader, nation, place, name, number, odds, dice, printed or word
    typed: str
    start: int
    name: str = ""  # as the judge spells it
    senses: set[str] = field(default_factory=set)  # of a number, what it measures
    number: int | None = None  # of a unit, how many
    before: str = ""  # the word before it
    nation: str = ""  # whose units they are
    arm: str = ""  # of a unit
    is_enemy: bool = False  # of a unit, or of a nation with a seat
    is_optional: bool = False  # so that it may be passed over, though it is a unit or a figure

    def means(self, *senses: str) -> bool:
        return self.kind in senses or (self.kind == "word" and not self.senses.isdisjoint(senses))

    @property
    def is_telling(self) -> bool:
        return self.kind == "word" and self.name in TELLING

    @property
    def is_unknown(self) -> bool:
        return (
            self.means("word", "name")
            and self.name.isalpha()
            and not (self.senses or self.name in RESERVED or self.name in wordings.SMALL_WORDS)
        )


def mentions_in(clause: str, vocabulary: Vocabulary) -> list[Mention]:
    found = list(_words(clause, vocabulary))
    for before, each in zip([None, *found], found, strict=False):
        each.before = before.name if before else ""
    _join_tens(found)
    _name_models(found, vocabulary.names["unit"])
    _pair_strengths(found)
    for unit in [each for each in found if each.means("unit")]:
        _gather(unit, found)
    _measure(found)
    for each in found:
        each.is_optional |= each.means("printed") and len(found) == 1  # "my He-177 (the 5-9)"
    return found


@lru_cache(maxsize=16)
def _spellings(*names: Names) -> tuple[str, ...]:
    return (*sorted(wordings.SPELT), *sorted(it for each in names for it in each.words))


def _words(clause: str, vocabulary: Vocabulary) -> Iterator[Mention]:
    tokens = [each for each in _TOKEN.finditer(clause) if each[0].lower() not in ("the", "teh")]
    work.ORDERS.spend(10 + 20 * len(tokens))
    names = {**vocabulary.names, "place": PLACES, "nickname": _NICKNAMES}
    known = _spellings(*names.values())
    words = [_spelt(each[0].lower(), known) for each in tokens]
    at = 0
    while at < len(words):
        end, kind, name = _longest(words, at, names)
        typed = clause[tokens[at].start() : tokens[end - 1].end()]
        if kind == "place" and end == at + 1 and typed.lower() != words[at]:
            typed = words[at].title()  # as it was mended
        mention = Mention(kind, typed, tokens[at].start(), name)
        if kind == "number":
            mention.number = _NUMBERS[name] if name in _NUMBERS else int(name)
            mention.is_optional = name in ("one", *COUNTS)
        if kind == "word" or name == "both":
            mention.senses = set(SENSES.get(name, ()))
        if kind == "night":
            mention.kind, mention.senses = "word", {"night fighters"}
        if mention.is_unknown and typed.istitle() and name not in (*NO_SLIPS, *SENSES):
            mention.kind = "name"
        yield mention
        at = end


def _spelt(word: str, known: Sequence[str]) -> str:
    bare = word.replace("'", "")
    if bare in SENSES or bare in ("thats", "lets"):
        return bare
    word = word.removesuffix("'s")
    is_a_word = word in _WORDS or word in RESERVED or word in _NUMBERS or not word.isalpha()
    return word if is_a_word else meant_by(word, known)


def _longest(words: Sequence[str], at: int, names: dict[str, Names]) -> tuple[int, str, str]:
    """Returns the end, the kind and the name of the longest thing that starts here."""
    found = []
    for kind, each in names.items():
        end, meant = each.exact(words, at)
        if meant and not (words[at:end] == ["us"] and at):
            name = meant[0] if len(meant) == 1 or kind == "place" else words[at].title()
            if kind == "nickname":
                kind = next((it for it in ("leader", "nation", "region") if names[it].meanings(name)), "unit")
            found.append((end, "nation" if kind == "region" else kind, name))
    for end in range(at + 1, min(at + 2 * _LONGEST_PHRASE, len(words) + 1)):
        phrase = " ".join(word for word in words[at:end] if word != "-")
        if phrase in SENSES and phrase not in _NUMBERS and "-" not in (words[at], words[end - 1]):
            found.append((end, "word", phrase))
    shapes = (kind for kind, shape in _SHAPES.items() if re.fullmatch(shape, words[at]))
    found.append((at + 1, "number" if words[at] in _NUMBERS else next(shapes, "word"), words[at]))
    return max(found, key=lambda each: each[0])


def _join_tens(found: list[Mention]) -> None:
    for tens in [each for each in found if each.means("number") and each.name.endswith("ty")]:
        after = found[found.index(tens) + 1 :][:2]
        ones = next((each for each in after if each.name != "-"), None)
        if ones and ones.name in NUMBER_WORDS and NUMBER_WORDS[ones.name] < 10:
            tens.number = (tens.number or 0) + NUMBER_WORDS[ones.name]
            del found[found.index(tens) + 1 : found.index(ones) + 1]


def _name_models(found: list[Mention], units: Names) -> None:
    """Takes "109s" for Me-109s, and "two 4-3" for infantry."""
    for each, after in zip(found, [*found[1:], None], strict=False):
        is_plural = bool(after and after.name == "s")
        is_counted = each.before in (*_NUMBERS, *ARTICLES, "x") or each.before.isdecimal()
        if each.means("printed"):
            before = found[max(found.index(each) - 1, 0)]
            is_alone = not any(it and it.means("unit") for it in (before, after))
            if is_alone and (is_plural or is_counted or each.before == "of" or before.means("nation")):
                each.kind, each.name = "unit", f"{each.name} Inf"
        elif each.name.isdecimal() and (
            is_plural or is_counted or (len(each.name) > 2 and not (after and after.means("eps")))
        ):
            meant = [name for maker in wordings.MAKERS for name in units.meanings(f"{maker}-{each.name}")]
            if len(meant) == 1:
                each.kind, each.name, each.number = "unit", meant[0], None
                each.typed += "s" * is_plural


def _pair_strengths(found: list[Mention]) -> None:
    """Makes one mention of two strengths, as in "36:10" or "my 36 factors against your 10"."""
    numbers = [at for at, each in enumerate(found) if each.means("number")]
    for first, second in pairwise(numbers):
        between = found[first + 1 : second]
        after = found[second + 1 : second + 2]
        is_a_count = any(each.means("unit", "printed", "eps") for each in (*between, *after))
        words = [each.name for each in between]
        is_paired = not set(words).isdisjoint(_AGAINST) or words in ([":"], ["-"], ["on"])
        if is_paired and len(between) <= _REACH and not is_a_count:
            odds = found[first]
            odds.kind, odds.name = "odds", f"{odds.number} to {found[second].number}"
            odds.is_optional = found[second].number == 1
            found[first + 1 : second + 1] = [each for each in between if each.means("nation", "place")]
            return


def _gather(unit: Mention, found: list[Mention]) -> None:
    """Gives a unit the count, printed values, nation and state that stand around it."""
    at = found.index(unit)
    after = found[at + 1 : at + 4]
    if after and after[0].means("printed"):
        unit.name = f"{after[0].name} {unit.name}"
        found.remove(after.pop(0))
    is_times = len(after) > 1 and after[0].name == "x" and after[1].means("number")
    if is_times:
        unit.number = after[1].number
        del found[at + 1 : at + 3]
    for each in reversed(found[max(at - _REACH - 1, 0) : at]):
        if each.means("printed"):
            unit.name = f"{each.name} {unit.name}"
        elif each.means("nation") and not unit.nation and found.index(each) == found.index(unit) - 1:
            unit.nation = each.name
        elif each.means("damaged") and each.before in (*_NUMBERS, *ARTICLES, *"123456789x", "with"):
            unit.senses.add("damaged")
        elif (each.means("number") or each.name in ARTICLES) and not is_times:
            unit.number = 1 if each.number is None else abs(each.number)
            found.remove(each)
            break
        elif each.name in ("x", "of", "my", "our", "more", "new", "unit", "units") or each.is_unknown:
            continue
        else:
            break
        found.remove(each)
    is_plural = unit.typed.lower().endswith("s") and unit.name != "SS"
    unit.is_optional = unit.number is None and (
        is_plural or unit.name in _EVERYDAY or unit.typed.lower() in _EVERYDAY
    )


def _measure(found: list[Mention]) -> None:
    """Gives each word such as "EPs" or "strength" to the nearest figure."""
    for each, after in pairwise(found):
        if each.name in ARTICLES and after.means("eps"):
            each.kind, each.number = "number", 1
    numbers = [at for at, each in enumerate(found) if each.means("number")]
    for at, word in enumerate(found):
        senses = word.senses & {*MEASURES, "attack", "defend", "general"} if word.kind == "word" else set()
        lean = 1.5 if senses & {*MEASURES_AFTER, "general"} else -0.5
        reach = [
            it
            for it in numbers
            if (abs(it - at) <= _REACH or (word.means("escort", "eps") and not numbers[1:]))
            and not any(each.means("unit") for each in found[min(it, at) : max(it, at)])
        ]
        if senses and reach:
            found[min(reach, key=lambda it: abs(it - at) + lean * (it > at))].senses |= senses
    for at in numbers:
        counts_a_stranger = any(each.is_unknown and each.typed.islower() for each in found[at + 1 : at + 2])
        is_talk = sum(each.is_unknown for each in found) > 1 and not any(each.means("unit") for each in found)
        found[at].is_optional |= (counts_a_stranger or is_talk) and not found[at].senses
        found[at].is_optional |= bool(found[at].senses & {"total", "left"})
