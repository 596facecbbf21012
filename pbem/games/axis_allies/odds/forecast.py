"""A battle's odds become plain data for the templates, with chances in millionths and means in tenths."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from math import ceil
from typing import TYPE_CHECKING

from pbem import work
from pbem.games.axis_allies.combat.fire import casualties
from pbem.games.axis_allies.combat.forces import by_piece
from pbem.games.axis_allies.combat.plan import FIRE_PLAN
from pbem.games.axis_allies.model.rulebook import UNIT_KINDS, UNIT_STATS
from pbem.games.axis_allies.model.state import Side
from pbem.games.axis_allies.odds.limits import within
from pbem.games.axis_allies.odds.matchup import Matchup
from pbem.games.protocol import Data

if TYPE_CHECKING:
    from pbem.games.axis_allies.odds.states import Outcomes

CERTAIN = 1_000_000
_BARS = 8  # about how many, for the spread of survivors
_IN_BATTLE = {FIRE_PLAN, UNIT_STATS, UNIT_KINDS}
_TAIL = 0.005  # what is rarer than this joins the outermost bar


def millionths(chance: float) -> int:
    """Rounds a chance to millionths, but never makes a thing certain or impossible."""
    return round(chance * CERTAIN) if chance in (0, 1) else min(max(round(chance * CERTAIN), 1), CERTAIN - 1)


def reckon(battle: Matchup, last_round: int | None = None, budget: work.Budget = work.ODDS) -> "Outcomes":
    """Works out a battle's endings, or raises TooBig before starting."""
    from pbem.games.axis_allies.odds.rounds import Solver

    with within(budget):
        solver = Solver(battle, budget)
        budget.reserve(solver.points(last_round))
        return solver.endings(last_round)


def figures(endings: "Outcomes") -> Data:
    """Returns the odds for programs. A list of survivors has the chance of none, of one, and so on."""
    return {
        "attacker_wins": endings.attacker_wins,
        "attacker_takes": endings.attacker_takes,
        "defender_wins": endings.defender_wins,
        "draw": endings.draw,
        "stalemate": endings.undecided,
        "attacker_left": endings.attacker_left,
        "defender_left": endings.defender_left,
        "attacker_survivors": endings.attacker_survivors,
        "defender_survivors": endings.defender_survivors,
        "attacker_ipcs_lost": endings.attacker_ipcs_lost,
        "defender_ipcs_lost": endings.defender_ipcs_lost,
        "ipc_swing": endings.swing,
    }


def forecast(battle: Matchup, endings: "Outcomes", space: str = "") -> Data:
    """Returns the odds for a report. `space` is empty for a battle that is on no board."""
    book, plan = battle.position.book, battle.plan
    listed = {unit.kind for unit in battle.defenders}
    guns = {volley.kind: 1 for volley in plan.guns(battle.round) if volley.kind not in listed}
    support: Counter[str] = Counter()
    for volley in () if battle.offshore else plan.volleys:
        support[volley.kind] += volley.offshore if volley.fires_from(battle.round) else 0
    has_subs = bool(battle.subs("defender"))
    return {
        "space": space,
        "round": battle.round,
        "can_take": battle.can_take,
        "offshore": battle.offshore,
        "attacker": _side(battle, "attacker", endings.attacker_left, endings.attacker_ipcs_lost),
        "defender": _side(battle, "defender", endings.defender_left, endings.defender_ipcs_lost),
        "gun": book.describe(guns),
        "support": book.describe(support),
        "subs_leave": battle.subs_leave.get("defender") if has_subs else None,
        "subs_submerge": battle.submerges("defender"),
        "subs_split": battle.subs_split.get("defender", 0),
        "subs_stay": has_subs and "defender" not in battle.subs_leave,
        "subs_trapped": battle.against_aircraft is not None,
        "usual": book.cites("SE-20"),
        "options": [rule.name for rule in book.options if _IN_BATTLE & rule.handlers.keys()],
        "takes": millionths(endings.attacker_takes),
        "wins": millionths(endings.attacker_wins),
        "only_aircraft_win": millionths(endings.only_aircraft_win),
        "holds": millionths(endings.defender_wins),
        "draw": millionths(endings.draw),
        "stalemate": millionths(endings.undecided),
        "swing": round(endings.swing * 10),
        "spread": list(_spread(endings)),
    }


def _side(battle: Matchup, side: Side, left: float, ipcs_lost: float) -> Data:
    position, book, units = battle.position, battle.position.book, battle.units(side)
    powers = [power for power in book.owners if any(unit.owner == power for unit in units)]
    falling = casualties(position, battle.plan, side, units, battle.plan.space)
    while falling.hit("any"):
        pass
    kinds = [victim.kind for victim in falling.marked]
    runs = [kind for before, kind in pairwise(["", *kinds]) if kind != before]
    guns = [(volley.power, volley.kind) for volley in battle.plan.guns(battle.round) if volley.side == side]
    used = {
        name
        for owner, kind in by_piece(units)
        for name in position.state.tech[owner]
        if book.stats(kind, (name,)) != book.stats(kind, ())
    }
    used |= {
        name
        for owner, kind in guns
        for name in position.state.tech[owner]
        if book.stats(kind, (name,)).anti_air != book.stats(kind, ()).anti_air
    }
    return {
        "powers": powers,
        "units": book.describe(Counter(unit.kind for unit in units)),
        "count": sum(position.stats(u).fights or u.kind not in battle.plan.defenceless for u in units),
        "technologies": [rule.title for name, rule in book.technologies.items() if name in used],
        "loses": [book.label(kind) for kind in runs],
        "own_order": bool(falling.order.named or falling.order.keep_one_land_unit),
        "left": round(left * 10),
        "ipcs_lost": round(ipcs_lost * 10),
    }


def _spread(endings: "Outcomes") -> Iterator[Data]:
    """Groups the winner's survivors into a few ranges, from the attacker's best to the defender's."""
    margins = endings.margins()
    worst, best = endings.margin_beyond(_TAIL), endings.margin_beyond(1 - _TAIL)
    width = ceil((best - worst + 1) / _BARS)
    possible = margins[endings.table > 0]

    def ranges(side: Side, sign: int, first: int, last: int) -> Iterator[Data]:
        starts = range(max(first, 1), max(last, 1) + 1, width)
        for low, above in pairwise([1, *starts[1:], int(abs(margins).max()) + 1]):
            inside = sign * possible[(sign * possible >= low) & (sign * possible < above)]
            if len(inside):
                chance = millionths(endings.chance((sign * margins >= low) & (sign * margins < above)))
                yield {"side": side, "least": int(inside.min()), "most": int(inside.max()), "chance": chance}

    yield from reversed(list(ranges("attacker", 1, worst, best)))
    if endings.draw:
        yield {"side": "", "least": 0, "most": 0, "chance": millionths(endings.draw)}
    if endings.undecided:
        yield {"side": "neither", "least": 0, "most": 0, "chance": millionths(endings.undecided)}
    yield from ranges("defender", -1, -best, -worst)
