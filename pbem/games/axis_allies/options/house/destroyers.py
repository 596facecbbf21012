"""Destroyers ("Rule Variants"): a new ship, which once in an enemy's turn can target aircraft."""

from collections.abc import Mapping

from pbem.games.axis_allies.combat.battle_orders import USUAL_LOSSES
from pbem.games.axis_allies.economy.buying import BUY
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.model.rulebook import UNIT_KINDS, Rulebook
from pbem.games.axis_allies.model.state import Side
from pbem.games.axis_allies.model.units import Stats
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.text.problems import Problem

rule = Rule(
    "destroyers",
    "Each power may have six destroyers (cost 10, move 2, attack 2, defence 2); "
    "once in an enemy turn they can target aircraft, at 3",
    editions=CLASSIC_ONLY,
)

KIND, MOST = "destroyer", 6
DESTROYER = Stats(
    domain="sea",
    cost=10,
    move=2,
    attack=2,
    defence=2,
    targets_aircraft_in_defence=3,
    aliases=("dd", "des", "dest", "destr", "dst"),
)


@rule.on(UNIT_KINDS)
def add_the_piece(kinds: Mapping[str, Stats]) -> Mapping[str, Stats]:
    """Adds the destroyer, unless the scenario has its own."""
    return {**kinds, KIND: kinds.get(KIND, DESTROYER)}


@rule.on(USUAL_LOSSES)
def before_dearer_units(kinds: tuple[str, ...], book: Rulebook, side: Side, at_sea: bool) -> tuple[str, ...]:
    if not at_sea or KIND in kinds:
        return kinds
    dearer = (n for n, kind in enumerate(kinds) if book.kinds[kind].cost > book.kinds[KIND].cost)
    place = next(dearer, len(kinds))
    return (*kinds[:place], KIND, *kinds[place:])


@rule.on(BUY)
def six_in_play(position: Position, kind: str, count: int) -> Problem | None:
    if kind != KIND:
        return None
    afloat = sum(unit.kind == KIND for unit in position.all_mine())
    if afloat + count <= MOST:
        return None
    reason = f"A power may have {MOST} destroyers in play, and {position.power} would have {afloat + count}."
    fix = f"Buy {MOST - afloat} at most." if afloat < MOST else "Buy something else."
    return Problem("too-many-destroyers", reason, fix, rule.name)


@rule.reads("Buy: 1 destroyer")
def notice_the_piece(context: Context, phrase: Phrase) -> bool:
    """Recognises the word only so that a game without destroyers can say which option has them."""
    if KIND in context.book.kinds:
        return False
    strange = [term for term in phrase.rest if term.kind == "unknown"]
    named = {term.text.removesuffix("s") for term in phrase.rest} & {KIND, "dd"}
    counted = any(term.text.isdecimal() for term in phrase.rest)
    in_an_order = (
        counted or context.section in ("buy", "place") or phrase.has("lose", "from", "target aircraft")
    )
    return bool(named) and len(strange) <= 1 and in_an_order
