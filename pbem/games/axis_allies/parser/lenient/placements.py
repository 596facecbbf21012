"""A clause's units and spaces become the placement of what was bought."""

from collections import Counter
from collections.abc import Sequence

from pbem.games.axis_allies.economy.placement import PLACED_AT_SEA
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.parser.lenient.draft import Draft
from pbem.games.axis_allies.parser.lenient.mentions import ATTACKS, Mentions, Spot, Units
from pbem.games.axis_allies.parser.lenient.words import has_text, is_prose

_ALL_THAT_IS_LEFT = ("everything", "rest", "them")


def is_a_placement(draft: Draft, said: Mentions) -> bool:
    """Tells whether units are placed. With no verb, they must be new and go where they can be built."""
    waiting = draft.forces.waiting
    if not said.items or not (waiting or said.named) or _tells_of_a_move(said):
        return False
    is_implied = said.has("new", "build") or draft.context.section == "place"
    if said.has("place") or (waiting and is_implied):
        return True
    is_talk = is_prose(said.words) and not said.named
    are_new = (
        bool(said.units) and not is_talk and all(set(units.kinds) & set(waiting) for units in said.units)
    )
    return are_new and len(said.spots) <= len(said.units) and _go_where_they_are_built(draft, said)


def _tells_of_a_move(said: Mentions) -> bool:
    lands = said.has("land") and not said.has("place")
    leaves_a_space = len(said.units) == 1 and [spot.lead for spot in said.spots] == ["in", "to"]
    return lands or leaves_a_space or said.has("unload", *ATTACKS) or said.has_lead("from", "via")


def _go_where_they_are_built(draft: Draft, said: Mentions) -> bool:
    forces = draft.forces
    if any(forces.book.kinds[units.kinds[0]].produces for units in said.units):
        return True
    sites = set(forces.with_waters(forces.sites()))
    if any(sites.isdisjoint(spot.spaces) for spot in said.spots):
        return False
    if said.has("offshore") or {spot.lead for spot in said.spots} == {"in"}:
        return True
    is_late = draft.context.fought or not draft.context.target
    return bool(said.spots) and is_late and _are_all_that_wait(draft, said) and draft.choose([True, False])


def _are_all_that_wait(draft: Draft, said: Mentions) -> bool:
    """Tells whether the clause has just as many of each of its kinds as were bought."""
    waiting, counts = draft.forces.waiting, Counter[str]()
    for units in said.units:
        kind = units.kinds[0]
        means_all = units.every or (draft.moves and not units.is_loose)
        counts[kind] += units.count or (waiting[kind] if means_all else 1)
    return all(count == waiting[kind] for kind, count in counts.items())


def read_placement(draft: Draft, said: Mentions) -> bool:
    """Gives the clause's placements, and tells whether it has any."""
    before = len(draft.entries)
    if has_text(said.words, "half") and len(said.spots) == 2:
        half = Counter({kind: count // 2 for kind, count in draft.forces.waiting.items()})
        place(draft, half, said.spots[0])
        place(draft, Counter(draft.forces.waiting), said.spots[1])
        return True
    if not said.units:
        place(draft, Counter(draft.forces.waiting), said.spots[0])
    # Those that are counted come first, so that "everything" is what they leave.
    for units, spot in sorted(_pairs(said), key=lambda pair: not pair[0].count):
        place(draft, _units_meant(draft.forces.waiting, said, units), spot)
    return len(draft.entries) > before


def place_if_only_told_to(draft: Draft) -> bool:
    """Places all that was bought if a mail ends as "Place. Done." does, and tells whether it is such."""
    has_placed = any(isinstance(entry.form, forms.Place) for entry in draft.turn)
    if has_placed or not (draft.ending and draft.told_to_place and draft.forces.waiting):
        return False
    draft.line = draft.ending
    place(draft, Counter(draft.forces.waiting), None)
    return True


def _pairs(said: Mentions) -> list[tuple[Units, Spot | None]]:
    """Pairs units with the space after them, or with the one before if the clause opens with a space."""
    space_first = bool(said.spots) and said.items[0] is said.spots[0]
    spot = said.spots[-1] if said.spots else None
    pairs = []
    for item in said.items if space_first else reversed(said.items):
        if isinstance(item, Spot):
            spot = item
        else:
            pairs.append((item, spot))
    return pairs if space_first else pairs[::-1]


def _units_meant(waiting: Counter[str], said: Mentions, units: Units) -> Counter[str]:
    others = [each for each in said.units if each is not units]
    there = Counter({kind: waiting[kind] for kind in _kinds_meant(waiting, units, others) if waiting[kind]})
    if units.count and len(there) <= 1:
        return Counter({next(iter(there), units.kinds[0]): units.count})
    is_spelt_out = any(each.kinds == units.kinds for each in others)
    return there if there or units.is_loose or is_spelt_out else Counter(units.kinds[:1])


def _kinds_meant(waiting: Counter[str], units: Units, others: Sequence[Units]) -> list[str]:
    """Returns the units' kinds, which for "the rest" are those that the other mentions leave."""
    is_only_troops = units.word.text == "troops" and not (others or units.count)
    if units.word.cue not in _ALL_THAT_IS_LEFT and not is_only_troops:
        return units.kinds
    whole = [each for each in others if each.word.cue not in _ALL_THAT_IS_LEFT and not each.count]
    return [kind for kind in waiting if not any(kind in each.kinds for each in whole)]


def place(draft: Draft, counts: Counter[str], spot: Spot | None) -> None:
    """Places units in a space, and the ships among them in the sea beside it."""
    named = spot.spaces if spot else _implied_spaces(draft)
    groups = [forms.Group(kind, count) for kind, count in counts.items()]
    ships = tuple(group for group in groups if _goes_to_sea(draft, group.kind, named))
    others = tuple(group for group in groups if group not in ships)
    for force, spaces in ((others, _lands(draft, named)), (ships, _zones(draft, named))):
        if force and spaces:
            draft.say(forms.Place(force, draft.choose(spaces)))


def _goes_to_sea(draft: Draft, kind: str, named: list[str]) -> bool:
    """Tells whether a kind is a ship, or a fighter sent to a zone in a game that places them there."""
    book = draft.position.book
    names_a_zone = bool(named) and all(space in book.sea for space in named)
    on_deck = names_a_zone and book.kinds[kind].lands_on_deck and book.has_rule_on(PLACED_AT_SEA)
    return on_deck or draft.forces.domain(kind) == "sea"


def _implied_spaces(draft: Draft) -> list[str]:
    block = draft.context.block
    if block and block.role in ("bare", "to"):
        return [block.space]
    return [entry.form.space for entry in draft.turn if isinstance(entry.form, forms.Place)][-1:]


def _lands(draft: Draft, named: list[str]) -> list[str]:
    """Returns the territories that these spaces may mean, the likeliest first."""
    book, sites = draft.position.book, draft.forces.sites()
    lands = sorted((space for space in named if space in book.land), key=lambda land: land not in sites)
    return lands or [site for site in sites if not named or set(named) & set(book.borders[site])]


def _zones(draft: Draft, named: list[str]) -> list[str]:
    """Returns the sea zones that these spaces may mean, the likeliest first."""
    borders, sites = draft.position.book.borders, draft.forces.sites()
    zones = draft.forces.seas(named or sites)
    return sorted(
        zones, key=lambda zone: (set(sites).isdisjoint(borders[zone]), draft.context.is_unfriendly(zone))
    )
