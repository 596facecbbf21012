"""Piece limits (SE-19.1, SE-19.2): chips make a stack any height, but each stack needs a piece."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from pbem.games.axis_allies.economy.buying import BUY
from pbem.games.axis_allies.editions.classic import one_gun_a_territory
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.setup import TABLE_FAULTS
from pbem.games.axis_allies.turn.decisions import NOTES
from pbem.games.axis_allies.turn.phases import PHASES, Phase
from pbem.games.protocol import Data
from pbem.scenario_files.errors import ScenarioError, stray_keys
from pbem.text.problems import Problem

rule = Rule(
    "piece-limits",
    "A power has no more stacks of a kind than the box has pieces: 15 infantry, 10 armor, 10 fighters, "
    "3 bombers, 6 transports, 6 submarines, 2 carriers, 3 battleships",
    rank=8,  # it watches the phases that other rules have made
    editions=CLASSIC_ONLY,
)

EACH = {
    "infantry": 15,
    "armor": 10,
    "fighter": 10,
    "bomber": 3,
    "transport": 6,
    "submarine": 6,
    "carrier": 2,
    "battleship": 3,
}
SHARED = {"aa": 12, "complex": 12}


def _pieces(book: Rulebook) -> dict[str, int]:
    return EACH | SHARED | book.table(rule)


def _stacks(position: Position, but_for_new: bool = False) -> dict[str, set[str]]:
    """Returns, by kind, the spaces that need one of the pieces which the power on turn draws on."""
    spaces: dict[str, set[str]] = {}
    power = position.power
    for space, units in position.state.stacks.items():
        for unit in units:
            if (unit.owner == power or unit.kind in SHARED) and not (but_for_new and unit.new):
                spaces.setdefault(unit.kind, set()).add(space)
    return spaces


def _excess(position: Position, but_for_new: bool = False) -> dict[str, int]:
    pieces, stacks = _pieces(position.book), _stacks(position, but_for_new)
    return {kind: len(stacks[kind]) for kind in pieces if len(stacks.get(kind, ())) > pieces[kind]}


def _too_many(play: Play, moving: bool) -> Iterator[Problem]:
    """Objects to more stacks than pieces. A power put over by a withdrawal or ruling may stay over."""
    before = play.slot(rule) if moving else _excess(play, but_for_new=True)
    for kind, count in _excess(play).items():
        if count <= before.get(kind, 0):
            continue
        who = "all powers together" if kind in SHARED else play.power
        reason = (
            f"That would give {who} {play.book.plural(kind)} in {count} spaces, and there are pieces for "
            f"{_pieces(play.book)[kind]}: {', '.join(sorted(_stacks(play)[kind]))}."
        )
        fix = "Keep more of them together." if moving else "Place them where you have some already."
        lines = [play.moved_by.get(unit.id) for unit in play.all_mine() if unit.kind == kind]
        last = max(filter(None, lines), key=lambda line: line.number, default=None) if moving else None
        at_risk = any(unit.kind == kind and unit.moved_in == "combat" for unit in play.all_mine())
        yield Problem("piece-limit", reason, fix, rule.name, line=last or play.line, chancy=at_risk)


def _watch(phase: Phase) -> Phase:
    moving = phase.name in ("combat", "noncombat")

    def start(play: Play) -> None:
        phase.start(play)
        play.state.slots.pop(rule.name, None)
        if excess := _excess(play):
            play.state.slots[rule.name] = excess

    def check(play: Play) -> Iterable[Problem]:
        yield from phase.check(play)
        yield from _too_many(play, moving)

    return replace(phase, start=start if moving else phase.start, check=check)


@rule.on(PHASES)
def count_the_stacks(phases: tuple[Phase, ...], position: Position) -> tuple[Phase, ...]:
    # Purchases that named their place are put there as the turn ends.
    watched = ("combat", "noncombat", "place", "end")
    return tuple(_watch(phase) if phase.name in watched else phase for phase in phases)


@rule.on(BUY)
def none_left_in_the_box(position: Position, kind: str, count: int) -> Problem | None:
    """Forbids buying a unit that never stacks and has no piece, since it could not be placed."""
    book = position.book
    if kind not in SHARED or (book.kinds[kind].anti_air and one_gun_a_territory not in book.rules):
        return None
    pieces, used = _pieces(book)[kind], sum(unit.kind == kind for unit in position.state.units())
    if used + count <= pieces:
        return None
    reason = f"All powers share {book.some(pieces, kind)}, and the board has {used}."
    fix = f"Buy {pieces - used} at most." if used < pieces else "Buy something else."
    return Problem("piece-limit", reason, fix, rule.name)


@rule.on(NOTES)
def pieces_used_up(position: Position) -> Iterator[str]:
    book, stacks = position.book, _stacks(position)
    gone = [book.plural(kind) for kind, n in _pieces(book).items() if len(stacks.get(kind, ())) >= n > 0]
    if gone:
        yield f"{position.power} has no piece for another stack of: {', '.join(gone)}."


@rule.on(TABLE_FAULTS)
def check_table(book: Rulebook, table: Data) -> Iterator[ScenarioError]:
    yield from stray_keys(table, book.kinds)
    for kind, count in table.items():
        if type(count) is not int or count < 0:
            yield ScenarioError((kind,), "This must be a number of pieces.", f"Write it like: {kind} = 4")
