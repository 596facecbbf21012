"""A player's line is put into the words of the orders, with its verb first."""

import re
from collections.abc import Sequence
from typing import Self

from pbem.games.wif.parsing import WifLine
from pbem.games.wif.play import WifPlay
from pbem.games.wif.words import AFTER_A_PLACE, BEFORE_A_VERB, BEFORE_UNITS, MOVES, PARTICLES, VERBS, Verb
from pbem.text.patterns import FILLERS, PatternWord

Words = list[PatternWord]

_UNITS_FOLLOW = (*MOVES, "commit", "lose", "abort", "flip")  # the others take theirs after "with"
_COUNTS = ("all", "both", "every", "each", "x", ">", "-")  # of BEFORE_A_VERB, those that a form reads
_NEW_SENTENCE = re.compile(r"(?:\d|\w{3})[.;!] |\w, then ")
_LONGEST_VERB = max(map(len, VERBS))
_INTENDS = "(?:(?:am|are|is|i'm|we're) going|would like|wants?|intends?) to(?! {_:place}| {_:section})"


def _word(word: str) -> PatternWord:
    return PatternWord(word, word)


def _has_unit(words: Sequence[PatternWord]) -> bool:
    return any("unit" in each.meanings for each in words)


class OrderLine(WifLine):
    """A line of a player's orders, which may begin with its units and have any verb of `words`."""

    def __init__(self, text: str, play: WifPlay, seats: Sequence[str] = ()) -> None:
        super().__init__(text, play, seats)
        words = [self._spelt_out(each) for each in self._words]
        self._words = [
            _word("convoy") if _is_goal_convoys(words, at) else each
            for at, each in enumerate(words)
            if not _is_padding(words, at) and not self._repeats_kind(words, at)
        ]
        while self.has(f"{{place}} {AFTER_A_PLACE}"):
            self.drop(f"{{place}} (?P<idle>{AFTER_A_PLACE})", "idle")

    @property
    def words(self) -> Sequence[PatternWord]:
        return self._words

    @property
    def verbs(self) -> set[str]:
        """Gives the meaning of every verb in the line."""
        found = (_verb_at(self._words, at) for at in range(len(self._words)))
        return {each[0].meaning for each in found if each}

    def _repeats_kind(self, words: Words, at: int) -> bool:
        """Says whether the word is like "boats" in "3 Type VII boats", which names no more units."""
        name = words[at - 1].meanings.get("unit", ("",))[0] if at else ""
        counter = self.play.scenario.counters.get(name)
        if not counter or words[at].meanings.get("unit") != (counter.kind,):
            return False
        return bool(re.search(rf"\w {re.escape(words[at].typed)}\b", re.sub(r"(?i) and ", ", ", self.text)))

    def _spelt_out(self, word: PatternWord) -> PatternWord:
        """Returns the place that initials such as NA stand for, or else the word as it is."""
        if word.meanings or not (
            word.typed.isalpha() and word.typed[0].isupper() and word.typed[-1].isupper()
        ):
            return word
        meant = self.play.scenario.vocabulary.names["place"].initials(word.word)
        return (
            PatternWord("@place.", word.typed, {"place": meant})
            if meant and word.word not in FILLERS
            else word
        )

    def as_command(self) -> Self:
        """Returns the line with "2 subs sail" as "move 2 subs", and "subs strike" as "attack with subs"."""
        line = super().as_command()
        if not _has_unit(line._words):
            return line
        line.drop(f"(?P<idle>{_INTENDS})", "idle")
        words = line._words
        for at, word in enumerate(words):
            if found := _verb_at(words, at):
                verb, end = found
                if _NEW_SENTENCE.search(self.text.partition(word.typed)[0]):
                    break  # what is before it may be the end of a wrapped order
                return line._with(self._verb_first(words[:at], verb, words[at], words[end:]) or words)
            if not (
                word.meanings or word.word.isdecimal() or word.word in FILLERS or word.word in BEFORE_A_VERB
            ):
                break
        return line

    def _verb_first(self, before: Words, verb: Verb, said: PatternWord, after: Words) -> Words:
        """Returns the words as an order has them, or none if they make no order."""
        meaning, units_first = verb.meaning, _has_unit(before)
        if meaning == "leave" and not units_first:  # "Leave the Cruiser in the North Sea"
            return []
        may_be_talk = verb.is_past or (units_first and self.text.endswith("!"))
        if may_be_talk or (meaning == "lose" and units_first and not self.play.fight):
            self.guesses.append(f'I took "{said.typed}" for an order.')
        speaker = before[:1] if before and "side" in before[0].meanings and not _has_unit(before[1:2]) else []
        subject = [
            each for each in before[len(speaker) :] if each.word in _COUNTS or each.word not in BEFORE_A_VERB
        ]
        while meaning in MOVES and after and after[0].word in PARTICLES:
            after = after[1:]
        if meaning == "leave":
            meaning, after = "move", after if after and after[0].word == "from" else [_word("from"), *after]
        gap = (
            [_word("now")] if subject and "place" in subject[-1].meanings else []
        )  # or a number is its section
        if meaning in _UNITS_FOLLOW or not units_first:
            return [*speaker, _word(meaning), *subject, *gap, *after]
        return [*speaker, _word(meaning), *after, _word("with"), *subject]

    def finish(self, example: str) -> None:
        """Takes the name of the sender's side, or of its first nation, if the line opens with it."""
        sides = set(map(self.play.side_of, self.seats))
        for side in sides if len(sides) == 1 else ():
            self.take_speaker(side)
            nations = self.play.scenario.sides.get(side, ())
            if nation := next(filter(self.take_speaker, nations[:1]), ""):
                self.guesses.append(f"I took that for an order of all that you play, not only {nation}.")
        super().finish(example)


def _is_padding(words: Words, at: int) -> bool:
    """Says whether the word is like "remaining" in "the remaining 2 subs"."""
    following = words[at + 1 : at + 2]
    return words[at].word in BEFORE_UNITS and (_has_unit(following) or _has_unit(words[at + 2 : at + 3]))


def _is_goal_convoys(words: Words, at: int) -> bool:
    """Says whether the word is "convoys" in "to the East Coast convoys", which names a section."""
    after_goal = at > 1 and words[at - 2].word in ("to", "into", ">") and "place" in words[at - 1].meanings
    return after_goal and words[at].typed.lower() == "convoys"


def _verb_at(words: Words, at: int) -> tuple[Verb, int] | None:
    """Returns the longest verb that starts here, and the index after it."""
    for end in range(min(at + _LONGEST_VERB, len(words)), at, -1):
        if verb := VERBS.get(tuple(each.word for each in words[at:end])):
            return verb, end
    return None
