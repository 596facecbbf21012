"""Spells out the speller, slips and foreign turns of phrase in a sentence. That is always a guess."""

import re
from collections.abc import Sequence
from functools import cached_property

from rapidfuzz.distance import OSA

from pbem import work
from pbem.games.wif.guessing import cues
from pbem.games.wif.guessing.rewording import in_plain_words
from pbem.games.wif.names import CONVOY, section_name
from pbem.games.wif.scenario import WifScenario
from pbem.games.wif.words import phrase_list
from pbem.text.lines import any_of
from pbem.text.patterns import FILLERS
from pbem.text.words import NUMBER_WORDS, as_typed, tokens

_LEADS = ("from", "to", "in", "into", "at", "via", ">", "x", "the", "send", "move", "fly")

_CORRECTION = re.compile(
    rf"(?i)(?P<old>.+?)\W+{cues.CORRECTS}\W+(?:the )?(?P<new>[a-z\d ]+?)(?: instead)?\W*"
)
_LONGEST = 4  # words in a name that is cut short
_SURE = 6  # letters, from which one word of a name stands for all of it
_KEYWORDS = phrase_list("""attack, intercept, return, search, impulse, section, convoy, convoys,
    surface, nothing""")


class Speller:
    def __init__(self, scenario: WifScenario) -> None:
        self.scenario = scenario

    @cached_property
    def _spellings(self) -> dict[tuple[str, ...], str]:
        """Maps the words of each name and alias to the name."""
        things = self.scenario.areas | self.scenario.ports | self.scenario.counters
        aliases = {name: thing.aliases for name, thing in things.items()}
        aliases[section_name(CONVOY)] = []
        return {
            tuple(word for word in tokens(spelling) if word.isalnum() and word != "of"): name
            for name, others in aliases.items()
            for spelling in (name, *others)
        }

    def spelt_out(self, text: str) -> str:
        """Returns "2 Sunderland Liverpool > North Atlantic" for "2 Sund L'pool -> N Atl"."""
        typed = as_typed(in_plain_words(text))
        lower = [word.casefold() for word in typed]
        plain: list[str] = []
        at = 0
        while at < len(typed):
            known = max(names.exact(lower, at)[0] for names in self.scenario.vocabulary.names.values())
            end, name = self._name(typed, at)
            if end > known:
                plain.append(name)
            else:
                end = max(known, at + 1)
                plain += typed[at:end] if known > at else [_keyword(typed[at])]
            at = end
        return self._around_counters(" ".join(plain))

    def corrected(self, text: str) -> str:
        """Returns "2 subs to Biscay 4" for "2 subs to Biscay 3, sorry, I mean 4"."""
        found = _CORRECTION.fullmatch(text)
        if not found:
            return text
        old, new = (self.spelt_out(found[part]) for part in ("old", "new"))
        pattern = re.sub(r"\d+", lambda _: r"\d+", new)
        for things in (self.scenario.areas | self.scenario.ports, self.scenario.counters):
            any_name = any_of(map(re.escape, things))
            pattern = any_name.join(re.split(any_name, pattern))
        places = list(re.finditer(rf"(?i)\b{pattern}\b", old))
        return old[: places[-1].start()] + new + old[places[-1].end() :] if places else text

    def _around_counters(self, text: str) -> str:
        """Mends what stands next to a counter's name: a count after it, or "2" for "to"."""
        names = (each for name, it in self.scenario.counters.items() for each in (name, *it.aliases))
        counter = rf"\b{any_of(map(re.escape, names))}s?\b"
        area = any_of(map(re.escape, self.scenario.areas))
        text = re.sub(rf"(?i)^({counter}) [,|] (\d+) (?=[,|] \D)", r"\2 \1 ", text)
        text = re.sub(rf"(?i)(?<!\d )({counter}) \( (\d+) \)(?= (?:from|to|>) )", r"\2 \1", text)
        return re.sub(rf"(?i)\b((?:send|move|fly) {counter}) 2 (?={area})", r"\1 to ", text)

    def _name(self, typed: Sequence[str], at: int) -> tuple[int, str]:
        """Returns the end of the words from here that stand for just one name, and that name."""
        before = typed[at - 1].casefold() if at else ""
        is_expected = typed[at][0].isupper() or not before.isalpha() or before in (*_LEADS, *NUMBER_WORDS)
        for end in range(min(at + _LONGEST, len(typed)), at, -1):
            span = [word.casefold().removesuffix("'s") for word in typed[at:end]]
            run = [span[0], *(word for word in span[1:-1] if word not in (".", "of")), *span[1:][-1:]]
            if not all(word[0].isalpha() and word not in FILLERS for word in run):
                continue
            if all(map(cues.is_known, run)):
                continue
            work.ORDERS.spend(len(self._spellings))
            meant = {name for full, name in self._spellings.items() if _stands_for(run, full, is_expected)}
            if len(meant) == 1:
                name = meant.pop()
                is_plural = name in self.scenario.counters and run[-1].endswith("s")
                return end, f"{name}s" if is_plural else name
        return at, ""


def _stands_for(run: Sequence[str], full: Sequence[str], is_expected: bool) -> bool:
    """Says whether the words may be a name that has been cut short, run together, reversed or misspelt."""
    if len(run) > 1:
        is_near = OSA.distance(" ".join(run), " ".join(full)) == 1
        orders = (run, run[::-1]) if run[0] == full[-1] else (run,)
        return len(run) == len(full) and (is_near or any(all(map(_is_like, it, full)) for it in orders))
    word = run[0]
    if _is_slip(word, "".join(full)) or (len(full[-1]) >= _SURE and _is_slip(word, full[-1])):
        return True
    if len(full) > 1:
        return (is_expected or len(word) == len(full)) and _is_run_together(word, full)
    return is_expected and len(word) > 2 and (_is_like(word, full[0]) or _is_like(word.rstrip("sy"), full[0]))


def _is_like(word: str, full: str) -> bool:
    """Says whether a word is a slip for another, or is cut from it as "Sund", "Lpool" and "Hfx" are."""
    if "'" in word or not re.search("[aeiou]", word[1:]):
        return bool(re.match(".*".join(word.replace("'", "")), full))
    is_cut = full.startswith(word) or (len(word) > 4 and word[0] == full[0] and full.endswith(word[1:]))
    return is_cut or _is_slip(word, full)


def _is_slip(word: str, full: str) -> bool:
    most = (len(word) >= 5) + (len(word) >= 9)
    return min(OSA.distance(word, each) for each in (full, f"{full}s")) <= most


def _is_run_together(word: str, full: Sequence[str]) -> bool:
    """Says whether a word is made of the start of each word of a name, as "wapp" and "na" are."""
    if not full:
        return not word
    starts = (n for n in range(1, len(word) + 1) if full[0].startswith(word[:n]))
    return any(_is_run_together(word[n:], full[1:]) for n in starts)


def _keyword(word: str) -> str:
    if cues.is_known(word.casefold()):
        return word
    return next((each for each in _KEYWORDS if _is_slip(word.casefold(), each)), word)
