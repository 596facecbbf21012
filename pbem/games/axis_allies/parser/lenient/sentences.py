"""Each clause of a sentence goes to the part of the lenient reader that its topic calls for."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from enum import IntEnum, auto
from itertools import takewhile

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.parser.lenient.answers import read_answer, read_defence
from pbem.games.axis_allies.parser.lenient.asides import without_asides, without_chance_names
from pbem.games.axis_allies.parser.lenient.clauses import Clause, Topic
from pbem.games.axis_allies.parser.lenient.conditions import take_condition
from pbem.games.axis_allies.parser.lenient.corrections import read_correction
from pbem.games.axis_allies.parser.lenient.cues import HANDING_OVER
from pbem.games.axis_allies.parser.lenient.draft import Draft
from pbem.games.axis_allies.parser.lenient.finder import find_mentions
from pbem.games.axis_allies.parser.lenient.headings import is_for_another_time, read_heading
from pbem.games.axis_allies.parser.lenient.landings import before_the_rest_go_home, with_put_down_as_a_landing
from pbem.games.axis_allies.parser.lenient.mentions import Mentions, Units
from pbem.games.axis_allies.parser.lenient.moves import read_moves
from pbem.games.axis_allies.parser.lenient.placements import is_a_placement, read_placement
from pbem.games.axis_allies.parser.lenient.plans import read_plan
from pbem.games.axis_allies.parser.lenient.purchases import (
    is_a_purchase,
    read_aimed_research,
    read_purchase,
    read_research,
)
from pbem.games.axis_allies.parser.lenient.splitter import clauses_of
from pbem.games.axis_allies.parser.lenient.talk import is_talk, may_be_talk
from pbem.games.axis_allies.parser.lenient.voyages import land_the_cargo
from pbem.games.axis_allies.parser.lenient.words import Word, cues_of, is_prose


class Found(IntEnum):
    NOTHING = auto()  # it is talk, or says that something is not done
    MEANING = auto()  # orders, a heading or a correction
    FAILURE = auto()  # it seems to be an order, but none was found


def read_sentence(draft: Draft, words: Sequence[Word]) -> Found:
    if not words or is_for_another_time(draft, words):
        draft.pass_over(words)
        return Found.NOTHING
    words = with_put_down_as_a_landing(draft, without_asides(without_chance_names(draft, words)))
    if read_answer(draft, words):
        return Found.MEANING
    outer = draft.context.condition
    found = Found.NOTHING
    for clause in clauses_of(take_condition(draft, words), draft.is_defending):
        flies = any(draft.forces.flies(kind) for word in clause.words for kind in word.kinds)
        with before_the_rest_go_home(draft) if flies and clause.topic is Topic.ORDER else nullcontext():
            outcome = _read_clause(draft, clause)
        if outcome is Found.FAILURE and clause.topic is Topic.RETREAT and found is Found.MEANING:
            outcome = Found.NOTHING  # the offer says that it is left out
        found = max(found, outcome)
        if outcome is Found.NOTHING:
            draft.pass_over(clause.words)
    if found is Found.NOTHING and _may_end_the_turn(draft, words):
        draft.ending, found = draft.line, Found.MEANING
    if words[-1].cue != ":":
        draft.context.condition = outer if outer and outer.open else None
    return found


def _may_end_the_turn(draft: Draft, words: Sequence[Word]) -> bool:
    """Tells whether words below the placement are some way of handing over, as "now touch to you" is."""
    has_placed = any(isinstance(entry.form, forms.Place) for entry in draft.turn)
    if not has_placed or draft.ending or cues_of(words) & {"not", "later", "if", "?"}:
        return False
    return bool(HANDING_OVER.search(" ".join(word.text for word in words)))


def _read_clause(draft: Draft, clause: Clause) -> Found:
    context, said = draft.context, find_mentions(draft.forces, clause.words)
    if clause.topic is Topic.WHOLE_ORDER:
        _note_the_end(draft, said)
        return Found.MEANING
    if read_aimed_research(draft, clause.words):
        return Found.MEANING
    if clause.topic in (Topic.LOSSES, Topic.RETREAT):
        return _plan(draft, clause)
    if read_defence(draft, clause):
        return Found.MEANING
    if read_correction(draft, said, clause.topic is Topic.CORRECTION):
        return Found.MEANING
    if clause.topic is Topic.REMARK or said.has("scratch"):
        return Found.NOTHING
    if not is_prose(clause.words) and (_offers_a_choice(said) or _lacks_a_space(said)):
        return Found.FAILURE
    if said.has("otherwise") and context.last_condition:
        context.condition = replace(context.last_condition, taken=not context.last_condition.taken)
    if said.has("noncombat") and not _attacks_first(draft, clause.words):
        context.fought, context.block = True, None
    return _orders(draft, said)


def _note_the_end(draft: Draft, said: Mentions) -> None:
    if said.has("end turn") or (said.has("done") and draft.choose([True, False])):
        draft.ending = draft.line


def _offers_a_choice(said: Mentions) -> bool:
    return said.has("or") and len(said.spots) > 1


def _lacks_a_space(said: Mentions) -> bool:
    """Tells whether units are sent to a name that is not on the map, as in "3 infantry to Xanadu"."""
    telling = [word for word in said.words if word.cue not in ("the", ".", "!")]
    is_unknown = len(telling) > 2 and telling[-1].is_unknown and telling[-2].text in ("to", ">", "in", "into")
    return is_unknown and bool(said.named) and not said.has_lead("to", "land")


def _attacks_first(draft: Draft, words: Sequence[Word]) -> bool:
    """Tells whether "afterwards" or the like follows an attack in the same clause."""
    before = list(takewhile(lambda word: word.cue != "noncombat", words))
    targets = [word.spaces for word in before if word.spaces and word.spaces[0] not in draft.forces.attackers]
    joins = cues_of(before) & {"escort", "too"} and draft.context.target
    return bool(joins) or any(all(map(draft.context.is_unfriendly, spaces)) for spaces in targets)


def _plan(draft: Draft, clause: Clause) -> Found:
    if read_plan(draft, clause):
        return Found.MEANING
    is_an_order = clause.has("retreat") and bool(draft.context.attacked) and not is_prose(clause.words)
    return Found.FAILURE if is_an_order else Found.NOTHING


def _orders(draft: Draft, said: Mentions) -> Found:
    if said.has("research", "dice") and not said.units and read_research(draft, said.words):
        return Found.MEANING
    if land_the_cargo(draft, said) and not said.named:
        return Found.MEANING
    before = len(draft.entries)
    read = _reader_for(draft, said)
    if not read:
        return Found.MEANING if read_heading(draft, said) else Found.NOTHING
    if read(draft, said):
        return Found.MEANING
    return Found.NOTHING if may_be_talk(said) and len(draft.entries) == before else Found.FAILURE


def _reader_for(draft: Draft, said: Mentions) -> Callable[[Draft, Mentions], bool] | None:
    """Returns what reads the clause's kind of order, or None if it is a heading or talk."""
    if said.ends_in_a_colon and not said.named:
        return None
    if is_a_purchase(draft, said):
        return _buy
    if is_a_placement(draft, said):
        return _place
    if not said.units:
        return _move if _supply_aircraft(draft, said) else None
    return None if is_talk(draft, said) else _move


def _buy(draft: Draft, said: Mentions) -> bool:
    understood = read_purchase(draft, said)
    heads_a_list = said.words[0].cue in ("buy", "build") or draft.context.section == "buy"
    draft.context.head("buy" if heads_a_list else "")
    return understood


def _place(draft: Draft, said: Mentions) -> bool:
    understood = read_placement(draft, said)
    draft.context.head("place")
    return understood


def _move(draft: Draft, said: Mentions) -> bool:
    context, first = draft.context, said.words[0]
    if first.cue in ("combat", "noncombat") and first.text[:3] in ("com", "non", "cm", "nc", "ncm"):
        context.section = first.cue
    elif context.section in ("buy", "place", "research"):
        context.section = ""
    return read_moves(draft, said)


def _supply_aircraft(draft: Draft, said: Mentions) -> bool:
    """Supplies the aircraft of a raid or a landing that names none, and tells whether it is such."""
    if not said.spots:
        return False
    bombers = draft.forces.bombers
    flown = list(dict.fromkeys(flight.kind for flight in draft.forces.flights))
    if said.has("raid") and said.has("with", "from") and bombers:
        said.items.insert(1, Units(bombers, Word("", kinds=tuple(bombers))))
    elif any(word.text.startswith("land") for word in said.words) and flown and not is_prose(said.words):
        said.items.insert(0, Units(flown, Word("", kinds=tuple(flown)), every=True))
    return bool(said.units)
