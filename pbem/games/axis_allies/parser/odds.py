"""Reads a question about the odds, and tells it from an order and from chat that starts the same way."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from pbem import work
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.forms import ALL, EVERYTHING, Group
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.state import Side
from pbem.games.axis_allies.parser.clauses import (
    gunships,
    is_about_aiming,
    is_about_falling_back,
    read_clause,
)
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.phrase import Ambiguities, Phrase
from pbem.games.axis_allies.parser.tokens import END, Token, read_tokens
from pbem.games.axis_allies.parser.vocabulary import CLAUSE_WORDS
from pbem.text.lines import PLEASE, any_of, without_bullet
from pbem.text.problems import Refused, unreadable, write_like

EXAMPLE = "Odds 3 infantry, 1 armor vs 2 infantry, 1 aa"
REACH_EXAMPLE = "Odds Germany attacks Karelia"
LONGEST = 2000  # characters
_IDLE = (*",;:.!?()-/=", "and", "then", "if", "in", "on", "to", ">", "battle", "taken", "courtesy", "by sea")
_TAKING = ("taking", "winning", "capturing", "beating", "beat")
_PROSE = (*_TAKING, "would", "be", "me", "we", "do", "there")
_IMPROVED = {
    **dict.fromkeys(("heavy", "hbmb", "hbmbs"), "heavy-bombers"),
    **dict.fromkeys(("jet", "jets", "jftr", "jftrs"), "jets"),
    "super": "super-subs",
}
"""A unit called by one of these words has that technology."""
_OPENING = re.compile(
    rf"[\s*_]{{0,80}}(?:{any_of(PLEASE)}\s+)?"
    r"(?:what(?:\s+are|\s+is|\s+would\s+be|['\u2019]?s|['\u2019]re)\s+(?:the|my|our)\s+)?"
    r"odds(?![^\W\d_])[\s*_:,-]{0,20}",
    re.IGNORECASE,
)
_THRESHOLD = re.compile(r"(?:\w+\s+){0,3}(?:below|under|than|<)\s*\d", re.IGNORECASE)
_IDIOM = re.compile(r"(?:are|were|aren['\u2019]?t|look|looked|seem|seemed|and|be)\b", re.IGNORECASE)


@dataclass
class BattleSide:
    """Holds one side of the battle that is asked about."""

    groups: list[tuple[Group, str]] = field(default_factory=list)  # each with where it comes from, if said
    named: bool = False  # "nothing" names a side too
    technologies: list[str] = field(default_factory=list)
    clauses: list[forms.Clause] = field(default_factory=list)


@dataclass
class OddsQuestion:
    attacker: BattleSide = field(default_factory=BattleSide)
    defender: BattleSide = field(default_factory=BattleSide)
    spaces: tuple[str, ...] = ()  # all that the battle's place could be
    clauses: list[forms.Clause] = field(default_factory=list)  # for the side that the sender is on
    power: str = ""  # the attacker, as in "Germany attacks Karelia"


def after_odds(line: str) -> str | None:
    """Returns what follows "Odds" or "what are the odds", or None, as for a wrapped "odds below 40%"."""
    bare = without_bullet(line.strip())
    opening = _OPENING.match(bare)
    return bare[opening.end() :] if opening and not _THRESHOLD.match(bare, opening.end()) else None


def is_question(book: Rulebook, line: str) -> bool:
    """Tells whether a line asks for odds, which "Odds are I lose Ukraine" does not."""
    rest = after_odds(line)
    if rest is None:
        return False
    work.ORDERS.spend(4 * len(rest))
    tokens = read_tokens(book, rest)
    if any(token.word == "vs" for token in tokens) and any(token.kind == "number" for token in tokens):
        return True
    named = any(token.kind in ("unit", "place") for token in tokens)
    # One unknown word may be a misspelt name.
    return not _IDIOM.match(rest) and (named or (len(rest.split()) < 3 and not line.rstrip().endswith("!")))


def read_question(book: Rulebook, line: str) -> OddsQuestion:
    """Returns the battle that a line asks about, or raises Refused."""
    work.ORDERS.spend(100 + 8 * len(line))
    rest = after_odds(line)
    return _QuestionReader(book, line if rest is None else rest, EXAMPLE).question()


def is_readable(book: Rulebook, line: str) -> bool:
    try:
        read_question(book, line)
    except Refused:
        return False
    return True


def read_side(book: Rulebook, side: Side, units: str, loses: str) -> BattleSide:
    """Returns a side from its units and an order of loss that may be empty, or raises Refused."""
    reader = _QuestionReader(book, units, "3 infantry, 1 armor", only_units=True)
    party = reader.units_alone(side)
    if loses.strip():
        party.clauses += _QuestionReader(
            book, loses, "infantry, armor, fighter", only_units=True
        ).clauses_alone(side)
    return party


def _tokens(book: Rulebook, text: str, only_units: bool) -> Iterator[Token]:
    """Yields the tokens with "jets" and "super subs" as units, and without any group of 0 units."""
    if len(text) > LONGEST:
        raise unreadable("past-limit", f"A question may have {LONGEST} characters at most.", "Shorten it.")
    tokens = read_tokens(book, text, buying=only_units)
    for before, token, after in zip((END, *tokens), tokens, (*tokens[1:], END), strict=False):
        if token.kind == "number" and not token.number and after.units:
            continue
        if before.kind == "number" and not before.number and token.units:
            continue
        if token.text in ("jet", "jets") and not after.units:
            yield Token("unit", token.text, token.at, units=book.kind_names.meanings("fighter"))
        elif before.text in _IMPROVED and not before.units and token.units:
            yield token._replace(text=f"{before.text} {token.text}")
        elif token.units or not (token.text in _IMPROVED and after.units):
            yield token


class _QuestionReader:
    def __init__(self, book: Rulebook, text: str, example: str, only_units: bool = False) -> None:
        self.book = book
        self.asked = OddsQuestion()
        self.phrase = Phrase(book, list(_tokens(book, text, only_units)), Ambiguities(), example)
        self.side: Side = "attacker"
        self.owner = ""  # as in "Germany: 3 infantry"

    @property
    def party(self) -> BattleSide:
        return self.asked.attacker if self.side == "attacker" else self.asked.defender

    def question(self) -> OddsQuestion:
        while self._more():
            steps = (self._power, self._special, self._units, self._clause, self._change_of_side, self._place)
            if not any(step() for step in steps):
                raise self.phrase.puzzled("units, a space or a clause")
        if self.asked.power and self.asked.attacker.groups == [(Group(EVERYTHING, ALL), "")]:
            self.asked.attacker.groups, self.asked.attacker.named = [], False
        return self.asked

    def units_alone(self, side: Side) -> BattleSide:
        self.side = side
        self.party.named = True
        while self._more():
            if not (self._special() or self._units() or self.phrase.take("with")):
                raise self.phrase.puzzled("a unit")
        return self.party

    def clauses_alone(self, side: Side) -> list[forms.Clause]:
        found: list[forms.Clause] = []
        while self._more():
            clause = self._read_clause(side)
            # A semicolon in a list only parts two entries.
            if found and isinstance(found[-1], forms.Lose) and isinstance(clause, forms.Lose):
                found[-1] = forms.Lose((*found[-1].entries, *clause.entries))
            else:
                found.append(clause)
        return found

    def _more(self) -> bool:
        """Says whether anything is left to read. At the end, it raises Refused for a doubtful name."""
        self.phrase.skip(*_IDLE, prose=_PROSE)
        if not self.phrase.rest:
            self.phrase.doubts.refuse_any()
        return bool(self.phrase.rest)

    def _power(self) -> bool:
        """Reads "Germany attacks" or "a German attack", where the name means a power and no territory."""
        phrase, asked = self.phrase, self.asked
        if asked.power or asked.spaces or asked.attacker.named:
            return False
        at = int(phrase.peek().text in ("a", "an"))
        power = phrase.peek(at).power
        at += 1 + (phrase.peek(at + 1).text in ("can", "could", "will", "would", "to"))
        verb = phrase.peek(at)
        if not power or not (verb.word in ("attack", "vs") or verb.text in _TAKING):
            return False
        # In "Germany vs 3 infantry from Poland", Germany is the battle's place.
        if not any(term.spaces and before.word != "from" for before, term in pairwise(phrase.rest[at:])):
            return False
        phrase.at += at + 1
        asked.power, self.side = power, "defender"
        return True

    def _units(self) -> bool:
        phrase = self.phrase
        owned = phrase.ahead().after(":")
        if phrase.peek().power and owned.peek().kind == "number" and owned.at_group():
            self.owner = phrase.step().power
            phrase.skip(":")
        if phrase.take("nothing"):
            self.party.named = True
            return True
        if not phrase.at_group():
            return False
        force = self._force()
        if force and force[-1].kind in self.book.kinds and self._fires_from_offshore(force[-1]):
            self.asked.attacker.clauses.append(forms.Bombard((force.pop(),)))
        origins = [self._origin()]
        # Counts could be for each place or for all together, so only "everything" or "all" can take several.
        while origins[0] and all(group.count == ALL for group in force) and self._another_origin():
            origins.append(phrase.place())
        self.party.groups += [(group, origin) for origin in dict.fromkeys(origins) for group in force]
        self.party.named |= bool(force)
        return True

    def _force(self) -> list[Group]:
        groups = [self._group()]
        while True:
            following = self.phrase.after(",", "and", "/")
            verb = following.peek(1).word in ("withdraw", "submerge", "stay", "target aircraft")
            if not following.at_group() or (verb and following.peek().units):
                return [replace(group, owner=group.owner or self.owner) for group in groups if group]
            self.phrase.at = following.at
            groups.append(self._group())

    def _group(self) -> Group | None:
        """Reads a group, or returns None for "with heavy bombers", which names only a technology."""
        phrase = self.phrase
        start = phrase.at
        group = phrase.group()
        words = " ".join(token.text for token in phrase.tokens[start : phrase.at]).replace("-", " ").split()
        improved = [_IMPROVED[word] for word in words if word in _IMPROVED]
        self.party.technologies += improved
        only_that = improved and group.count == ALL and phrase.peek().word != "from" and "all" not in words
        return None if only_that else group

    def _fires_from_offshore(self, group: Group) -> bool:
        """Takes the "shots" of "2 BB shots", but not the "bombard" of a clause that follows."""
        phrase = self.phrase
        ends = phrase.peek(1).word != "with" and not phrase.ahead().at_group()
        return bool(self.book.kinds[group.kind].support and ends and phrase.take("shot", "bombard"))

    def _origin(self) -> str:
        phrase = self.phrase
        said = phrase.take("from")
        # In "3 inf Kar vs Ukr" and "Ukr with 3 inf Kar", the battle is somewhere else.
        later = phrase.after("in").ahead()
        elsewhere = self.asked.spaces or later.count("place")
        if not said and not (self.side == "attacker" and elsewhere and later.peek(-1).kind == "place"):
            return ""
        phrase.skip("in")
        origin = phrase.place()
        if phrase.take("via"):
            phrase.place()
            while phrase.peek().word in (",", "and") and phrase.peek(1).kind == "place":
                phrase.at += 2
        return origin

    def _another_origin(self) -> bool:
        """Moves to the next place in "from Karelia and Russia", unless that can only be the battle's."""
        after = self.phrase.ahead(0)
        if not after.skip(",", "and", "/"):
            return False
        said = after.take("from")
        later = after.ahead()
        if not after.at_place() or not (said or self.asked.spaces or later.count("place") or later.has("vs")):
            return False
        self.phrase.at = after.at
        return True

    def _special(self) -> bool:
        """Reads a clause that is for the side just named, or that only a defender can give."""
        phrase = self.phrase
        if is_about_falling_back(phrase, "withdraw", "stay"):
            self.asked.defender.clauses.append(self._read_clause("defender"))
        elif is_about_aiming(phrase):
            self.party.clauses.append(self._read_clause(self.side))
        else:
            return False
        return True

    def _clause(self) -> bool:
        phrase = self.phrase
        lands = tuple(space for space in phrase.peek(1).spaces if space in self.book.land)
        if lands and (phrase.peek().word, phrase.peek(2).word) == ("bombard", "with"):  # a barrage
            self.asked.spaces = lands
            phrase.at += 2
            return True
        opening = phrase.after("attackers", "defenders")
        first, second = opening.peek(), opening.peek(1)
        about_subs = first.units and second.word in ("stay", "withdraw", "submerge")
        if first.word not in (*CLAUSE_WORDS, "ool") and not about_subs:
            return False
        whose = phrase.take("attackers", "defenders")
        if phrase.peek().word == "bombard" and phrase.peek(1).kind == "number" and not phrase.peek(2).units:
            phrase.step()
            count = phrase.need_number("a number of ships")
            clause: forms.Clause = forms.Bombard(
                tuple(Group(g.kind, count) for g in gunships(self.book) if count)
            )
        else:
            clause = self._read_clause("defender" if whose == "defenders" else "attacker")
        if whose == "defenders":
            self.asked.defender.clauses.append(clause)
        elif whose or not isinstance(clause, forms.Lose | forms.Subs):
            self.asked.attacker.clauses.append(clause)
        else:
            self.asked.clauses.append(clause)
        return True

    def _read_clause(self, side: Side) -> forms.Clause:
        example = self.phrase.example
        clause = read_clause(Context.of_no_game(self.book), self.phrase, side == "attacker", "")
        self.phrase.example = example
        return clause

    def _change_of_side(self) -> bool:
        word = self.phrase.take("vs", "attack", "defend", "defenders", "attackers", "with")
        attackers = self.asked.attacker.named
        if word == "vs" and attackers and self.asked.defender.named:
            raise write_like("unreadable", "A battle has only two sides.", EXAMPLE)
        if word in ("vs", "defend", "defenders") or (word == "attack" and attackers):
            self.side, self.owner = "defender", ""
        elif word and not (word == "with" and attackers):
            self.side, self.owner = "attacker", ""
        return bool(word)

    def _place(self) -> bool:
        phrase, asked = self.phrase, self.asked
        if not phrase.at_place() or (asked.spaces and asked.attacker.named):
            return False
        if asked.spaces:  # "Karelia vs Ukraine"
            lands = [space for space in asked.spaces if space in self.book.land]
            origin = phrase.doubts.settle("origin", "The first place", lands or asked.spaces)
            asked.attacker.groups = [(Group(EVERYTHING, ALL), origin)]
            asked.attacker.named = True
        token = phrase.step()
        asked.spaces = (*token.spaces, *(space for space in token.spare if space in self.book.sea))
        if not asked.defender.named:
            self.side = "attacker"
        return True
