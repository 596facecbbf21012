"""The bot compares thousands of battles in a turn, so it estimates them by Lanchester's square law."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from math import sqrt
from typing import NamedTuple

from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.units import Domain, Stats, Unit

STEEPNESS = 1.0  # how fast the odds follow the ratio of strengths
PARTING_SHOT = 0.06  # the hits that a beaten force adds in its last round, for each pip that it began with


class Combatant(NamedTuple):
    """A combatant is a unit as an estimate sees it. Combatants sort in their order of loss."""

    lost_last: bool
    cost: float  # with its cargo
    pips: float  # in sixths of a hit a round
    domain: Domain
    hits_aircraft: bool = True


Army = tuple[Combatant, ...]
"""In the order of loss."""


class Estimate(NamedTuple):
    wins: float
    takes: float  # it wins with a land unit left
    attackers_lost: float  # in IPCs
    defenders_lost: float
    attackers_left: Army  # if they win
    defenders_left: Army  # if they hold


def defending(stats: Stats, cargo: int = 0) -> list[Combatant]:
    return _combatants(stats, _pips(stats, stats.defence, stats.defence_dice), cargo)


def attacking(stats: Stats, bonus: int = 0) -> list[Combatant]:
    return _combatants(stats, _pips(stats, stats.attack + bonus, stats.attack_dice))


def _pips(stats: Stats, value: int, dice: int) -> float:
    return 6 * (1 - (1 - value / 6) ** dice) if stats.keeps_best_die else value * dice


def _combatants(stats: Stats, pips: float, cargo: int = 0) -> list[Combatant]:
    """Returns a unit, after one that costs nothing for each hit that it can take and survive."""
    defenceless = stats.domain == "sea" and not stats.defence
    unit = Combatant(defenceless, stats.cost + cargo, pips, stats.domain, stats.hits != "sea")
    spare_hits = [Combatant(False, 0, 0, stats.domain) for _ in range(stats.hit_points - 1)]
    return [*spare_hits, unit]


def defence(position: Position, units: Iterable[Unit]) -> list[Combatant]:
    found = []
    for unit in units:
        stats = position.stats(unit)
        cargo = position.state.passengers(unit) if stats.carries else ()
        found += defending(stats, sum(position.stats(each).cost for each in cargo))
    return found


def attack(position: Position, units: Iterable[Unit]) -> list[Combatant]:
    kinds = [(unit.kind, position.stats(unit)) for unit in units]
    support: Counter[str] = Counter()
    for _, stats in kinds:
        if stats.supports:
            support.update(stats.supports)
    found = []
    for kind, stats in kinds:
        found += attacking(stats, int(support[kind] > 0))
        support[kind] -= 1
    return found


def army(combatants: Iterable[Combatant]) -> Army:
    return tuple(sorted(combatants))


def price(combatants: Iterable[Combatant]) -> float:
    return sum(each.cost for each in combatants)


@lru_cache(maxsize=2048)
def estimate(attackers: Army, defenders: Army, flak: int = 0) -> Estimate:
    """Estimates a fight to the end. `flak` is what a gun there hits aircraft on."""
    lands = any(each.domain == "land" for each in attackers)
    if not attackers or not defenders:
        return Estimate(float(bool(attackers)), float(lands), 0, 0, attackers, defenders)
    ours, theirs = _strengths(attackers, defenders, flak), _strengths(defenders, attackers)
    shot_down = price(each for each in attackers if each.domain == "air") * flak / 6
    if not ours[0]:
        return Estimate(0, 0, price(attackers) if theirs[0] else 0, 0, (), defenders)
    if not theirs[0]:
        return Estimate(1, float(lands), shot_down, price(defenders), attackers, ())
    # Luck counts for less in a bigger battle.
    exponent = STEEPNESS * sqrt(len(attackers) + len(defenders))
    ratio = ours[0] / theirs[0]
    outsider = min(ratio, 1 / ratio) ** exponent
    wins = (1 if ratio > 1 else outsider) / (1 + outsider)
    our_losses = _losses(ours, theirs, wins, exponent)
    their_losses = _losses(theirs, ours, 1 - wins, exponent)
    left = attackers[round(our_losses) :]
    return Estimate(
        wins,
        wins if any(each.domain == "land" for each in left) else wins * lands / 2,
        wins * (_price_of_first(attackers, our_losses) + shot_down) + (1 - wins) * price(attackers),
        wins * price(defenders) + (1 - wins) * _price_of_first(defenders, their_losses),
        left,
        defenders[round(their_losses) :],
    )


def _strengths(force: Army, enemy: Army, flak: int = 0) -> list[float]:
    """Scores a force after no loss, after one, and so on. Each unit fires while those before it last."""
    only_aircraft = all(each.domain == "air" for each in enemy)
    fire, strengths = 0.0, [0.0]
    for each in reversed(force):
        if each.hits_aircraft or not only_aircraft:
            fire += each.pips * (1 - flak / 6) if each.domain == "air" else each.pips
        strengths.append(strengths[-1] + fire)
    return strengths[::-1]


def _losses(winner: list[float], loser: list[float], chance: float, exponent: float) -> float:
    """Returns how many units a side loses in the middling one of its victories, given both strengths."""
    losers_luck = (chance / (2 - chance)) ** (1 / exponent)
    left = winner[0] - loser[0] * losers_luck
    most = len(winner) - 2
    whole = next((count for count in range(most) if winner[count + 1] < left), most)
    part = (winner[whole] - left) / (winner[whole] - winner[whole + 1] or 1)
    losses: float = whole + part + PARTING_SHOT * (loser[0] - loser[1])
    return min(losses, most)


def _price_of_first(force: Army, count: float) -> float:
    return price(force[: int(count)]) + count % 1 * force[int(count)].cost
