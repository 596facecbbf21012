"""Finds in the position what a move leaves unsaid: its section, its start or its count."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from pbem.games.wif.move_places import BASE
from pbem.games.wif.moving import MoveForce
from pbem.games.wif.names import CONVOY, SECTIONS, UNSAID, CounterGroup, Spot
from pbem.games.wif.play import WifPlay
from pbem.text.problems import Refused


def completed(play: WifPlay, seat: str, move: MoveForce) -> tuple[MoveForce, str]:
    """Returns the legal move that is nearest to this one, with a note, or else the move as it is."""
    fault = fault_of(play, seat, move)
    if fault == "which-section":
        for section in _likely_sections(play, seat, move):
            whole = replace(move, goal=Spot(move.goal.place, section))
            if not fault_of(play, seat, whole):
                return whole, f"It names no section, so I took {whole.goal}."
    all_return = move.goal.place in play.scenario.ports and any(it.count is None for it in move.groups)
    if fault in ("which-units", "how-many") and not (move.origin or all_return):
        ports = dict.fromkeys(piece.spot for piece in play.at(seat, None) if piece.section is None)
        tried = (completed(play, seat, replace(move, origin=port)) for port in ports)
        legal = [(whole, note) for whole, note in tried if not fault_of(play, seat, whole)]
        if len(legal) == 1:
            whole, note = legal[0]
            return whole, f"I took those in {whole.origin}. {note}".strip()
    if fault == "how-many" and all(_is_singular(play, group) for group in move.groups):
        ones = tuple(replace(it, count=1) if it.count == UNSAID else it for it in move.groups)
        whole, note = completed(play, seat, replace(move, groups=ones))
        if not fault_of(play, seat, whole):
            return whole, f"It gives no count, so I took one. {note}".strip()
    return move, ""


def by_force(play: WifPlay, seat: str, move: MoveForce) -> list[MoveForce]:
    """Returns a return to port as a move for each force, if its units are apart or have different bases."""
    is_return = move.goal == BASE or move.goal.place in play.scenario.ports
    if not is_return or fault_of(play, seat, move) not in ("which-units", "which-port"):
        return [move]
    at_sea = [piece for piece in play.at(seat, move.origin) if piece.section is not None and not piece.aboard]
    try:
        pieces = play.pick(move.groups, at_sea, "at sea", lambda piece: move.later or not piece.face_down)
    except Refused:
        return [move]
    forces: defaultdict[tuple[Spot, Spot], Counter[str]] = defaultdict(Counter)
    for piece in pieces:
        forces[piece.spot, Spot(move.goal.place or piece.base)][piece.counter] += 1
    return [
        replace(move, groups=tuple(CounterGroup(*each) for each in force.items()), origin=origin, goal=goal)
        for (origin, goal), force in forces.items()
    ]


def _is_singular(play: WifPlay, group: CounterGroup) -> bool:
    """Says whether a name with no count means one unit, as "the Cruiser" does and "CP" need not."""
    counter = play.scenario.counters.get(group.name)
    return group.count != UNSAID or bool(counter and counter.kind != "convoy point")


def fault_of(play: WifPlay, seat: str, move: MoveForce) -> str:
    """Returns the code of the move's refusal, or nothing if it is legal."""
    try:
        move.plan(play, seat)
    except Refused as refusal:
        return refusal.problems[0].code
    return ""


def _likely_sections(play: WifPlay, seat: str, move: MoveForce) -> Iterator[int]:
    """Yields the Convoy Section for convoy points and what may guard them, and then the highest first."""
    there = play.at(seat, move.origin)
    kinds = {play.kind(piece) for piece in there for group in move.groups if play.fits(piece, group)}
    may_guard = "sub" not in kinds and play.convoy_points(play.side_of(seat), move.goal.place)
    if may_guard or "convoy point" in kinds:
        yield CONVOY
    yield from (section for section in SECTIONS if section != CONVOY)
