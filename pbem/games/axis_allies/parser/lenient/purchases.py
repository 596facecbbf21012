"""A clause's units and spaces become research or a purchase."""

from collections import Counter
from collections.abc import Sequence

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.parser.lenient.draft import Draft
from pbem.games.axis_allies.parser.lenient.mentions import ATTACKS, Mentions, Spot, Units
from pbem.games.axis_allies.parser.lenient.placements import place, read_placement
from pbem.games.axis_allies.parser.lenient.words import (
    Word,
    count_unknown,
    cues_of,
    first_figure,
    has_kinds,
    has_text,
    is_prose,
    with_neighbours,
)
from pbem.games.axis_allies.parser.research_aims import AIMS, without_aims


def read_aimed_research(draft: Draft, words: Sequence[Word]) -> bool:
    """Reads research for a technology or chart, whose name may have that of a unit in it."""
    cues = cues_of(words)
    if not cues & {"research", "dice"} or cues & {"not", "if", "later"}:
        return False
    aims, rest = without_aims(draft.position.book, words)
    if not aims and _is_only_a_wish(words):
        return read_research(draft, words)
    return len(aims) == 1 and not has_kinds(rest) and read_research(draft, rest, aims[0])


def _is_only_a_wish(words: Sequence[Word]) -> bool:
    """Tells whether the units in a clause are what its dice are hoped to improve, as in "1 die for jets"."""
    counted = [after.cue for _, word, after in with_neighbours(words) if word.number]
    is_more = cues_of(words) & {"rest", "and", ","} or any(word.spaces for word in words)
    return counted == ["dice"] and has_kinds(words) and not is_more


def read_research(draft: Draft, words: Sequence[Word], aim: str = "") -> bool:
    """Reads a number of dice, or else of IPCs to spend on them, and tells whether there is one."""
    book = draft.position.book
    if not book.has_rule_on(AIMS) and any(each.example.startswith("Research") for each in book.wordings):
        return False  # an option has dice of another sort, and only its own reader can tell which are meant
    counts = [(word.number, after.cue) for _, word, after in with_neighbours(words) if word.number]
    opens_the_turn = any(cue == "dice" for _, cue in counts) and not (draft.moves or is_prose(words))
    cues = cues_of(words)
    if not counts or "nothing" in cues or not (opens_the_turn or "research" in cues):
        return False
    for entry in draft.turn:
        if isinstance(entry.form, forms.Research):
            draft.entries.remove(entry)
    draft.say(forms.Research(_dice(counts, book.scenario.research_cost), aim))
    return True


def _dice(counts: Sequence[tuple[int, str]], price: int) -> int:
    """Returns the dice that are meant by some numbers, each with the cue that follows it."""
    number, cue = next((each for each in counts if each[1] in ("dice", "research")), counts[0])
    return number // price if cue in ("ipc", "on") else number


def is_a_purchase(draft: Draft, said: Mentions) -> bool:
    """Tells whether units are bought, which counted ones are if they open the turn and go nowhere."""
    if not (said.named or (said.has_a_count and said.has("buy", "want", "build"))):
        return False
    if _buys_only_complexes(draft, said):
        return True
    elsewhere = _away_from_complexes(draft, said)
    if said.has_lead("from", "via") or (elsewhere and len(said.spots) > 1):
        return False
    if _has_a_verb_of_buying(draft, said):
        return not (elsewhere and said.has_lead("to"))
    if said.words[0].cue == "place" and _comes_first(draft, said):
        return True  # "P:" or "Commission" is the purchase at the top, and the placement at the foot
    return not elsewhere and _is_a_list_to_buy(draft, said)


def _buys_only_complexes(draft: Draft, said: Mentions) -> bool:
    kinds = [draft.position.book.kinds[units.kinds[0]] for units in said.named]
    return said.has("buy") and bool(kinds) and all(kind.produces for kind in kinds)


def _away_from_complexes(draft: Draft, said: Mentions) -> list[Spot]:
    homes = set(draft.forces.with_waters(draft.forces.sites()))
    return [spot for spot in said.spots if homes.isdisjoint(spot.spaces)]


def _comes_first(draft: Draft, said: Mentions) -> bool:
    """Tells whether a clause names no space, and has no move or purchase before it."""
    return not (said.spots or draft.moves or draft.forces.waiting)


def _may_place(draft: Draft, said: Mentions) -> bool:
    return bool(draft.forces.waiting and said.spots)


def _has_a_verb_of_buying(draft: Draft, said: Mentions) -> bool:
    wants = said.has("want") and _comes_first(draft, said)
    builds = said.has("build") and not _may_place(draft, said)
    return said.has("buy") or wants or builds


def _is_a_list_to_buy(draft: Draft, said: Mentions) -> bool:
    """Tells whether units with no verb stand under the purchase's heading, or are counted and come first."""
    context = draft.context
    if said.has("place", "land", "new", "defend") or said.has_lead("to"):
        return False
    if context.section:
        return context.section == "buy"
    if draft.moves or context.block or context.sender.fought or _tells_of_a_move(said):
        return False
    if count_unknown(said.words) > 1 and not first_figure(said.words):
        return False  # "a game with an old fellow"
    has_a_sum = bool(first_figure(said.words)) and not (said.spots or is_prose(said.words))
    return (has_a_sum or said.has_a_count) and not _may_place(draft, said)


def _tells_of_a_move(said: Mentions) -> bool:
    goes_somewhere = bool(said.spots) and said.has("move", *ATTACKS) and not said.has("want")
    return goes_somewhere or said.has(">", "raid") or said.words[0].cue in ("combat", "noncombat")


def read_purchase(draft: Draft, said: Mentions) -> bool:
    """Reads units to buy. Those with no count, as in "the rest on infantry", get what cash is left."""
    forces = draft.forces
    counted = {kind for units in said.units if units.count for kind in units.kinds}
    bought = [
        units
        for units in said.units
        if units.count or (not units.is_loose and counted.isdisjoint(units.kinds))
    ]
    for units in sorted(bought, key=lambda units: _is_open_ended(said, units)):
        kind = min(units.kinds, key=forces.price) if units.is_loose else draft.choose(units.kinds)
        if count := _count(said, units, forces.price(kind), forces.cash):
            draft.say(forms.Buy((forms.Group(kind, count),)))
    draft.context.bought = True
    if len(bought) == 1 and bought[0].count == len(said.spots) > 1:  # "one for India and one for Egypt"
        for spot in said.spots:
            place(draft, Counter(bought[0].kinds[:1]), spot)
    elif _says_where_they_go(said):
        read_placement(draft, said)
    return bool(bought)


def _is_open_ended(said: Mentions, units: Units) -> bool:
    are_many = said.has("all", "rest", "everything") or units.word.text.endswith("s")
    return units.every and not units.count and are_many


def _count(said: Mentions, units: Units, price: int, cash: int) -> int:
    """Returns how many units are bought. A figure behind them is their count, unless it is their price."""
    after = said.words[said.words.index(units.word) + 1 :]
    behind = [word for word in after if word.text[:1].isalnum()]
    if _is_open_ended(said, units):
        most = cash // max(price, 1)
        return next((word.figure for word in behind if word.figure and word.figure <= most), most)
    if units.count:
        return units.count
    if not behind or has_kinds(behind[:2]) or after[0].cue == "(":
        return 1
    is_a_price = behind[0].figure == price and not first_figure(behind[1:3])
    return 1 if is_a_price else behind[0].figure or 1


def _says_where_they_go(said: Mentions) -> bool:
    def is_a_site(spot: Spot) -> bool:
        follows_units = spot is not said.items[0] and (not spot.gap or said.has("all"))
        return follows_units or spot.lead in ("in", "to", "on")

    is_a_purpose = has_text(said.words, "for") and len(said.spots) == 1  # "3 infantry for Karelia"
    return not is_a_purpose and any(map(is_a_site, said.spots))
