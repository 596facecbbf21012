"""The bot raids with the bombers that no battle needs, where the damage is likely to outweigh the losses."""

from itertools import product
from statistics import fmean

from pbem.games.axis_allies.bot.attack_forces import AttackForces
from pbem.games.axis_allies.bot.draft import force
from pbem.games.axis_allies.bot.evaluation import Evaluation
from pbem.games.axis_allies.combat.plan import SIDES
from pbem.games.axis_allies.combat.raids import bomber_damage, raid_plan
from pbem.games.axis_allies.economy.damage import damage_limit, has_damage
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.units import Stats, Unit


def _most_damage(position: Position, factory: Unit) -> int:
    """Returns how many IPCs raids could still cost the owner of a complex."""
    if has_damage(position.book):
        return damage_limit(position, factory.space) - factory.bombed
    return position.state.cash[factory.owner]


def _targets(board: Evaluation) -> dict[str, int]:
    """Returns the enemy's complexes with the damage that each can take, the most first."""
    sites = filter(None, map(board.complex_in, board.prizes))
    found = {site.space: _most_damage(board, site) for site in sites if site.space not in board.beaten}
    return {name: found[name] for name in sorted(found, key=lambda name: -found[name]) if found[name]}


def _likely_damage(position: Position, target: str, stats: Stats, most: float) -> float:
    if not stats.raid_dice:
        return 0
    throws = product(range(1, SIDES + 1), repeat=stats.raid_dice)
    return fmean(min(bomber_damage(position, target, stats, faces), most) for faces in throws)


def raid(board: Evaluation, forces: AttackForces) -> None:
    for target, most in _targets(board).items():
        guns = raid_plan(board, target, {}).guns(1)
        shot_down = max((volley.value for volley in guns), default=0) / SIDES
        left, bombers = float(most), []
        for unit in (detachment.units[0] for detachment in forces.flying(target)):
            stats = board.stats(unit)
            damage = (1 - shot_down) * _likely_damage(board, target, stats, left)
            if damage > shot_down * stats.cost * board.caution:
                bombers.append(unit)
                left -= damage
        for origin in dict.fromkeys(unit.space for unit in bombers):
            wing = force(unit for unit in bombers if unit.space == origin)
            board.add(forms.Raid("combat", target, wing, origin))


def fire_rockets(board: Evaluation) -> None:
    guns = [unit for unit in board.all_mine() if board.stats(unit).rocket_range]
    for target in _targets(board):
        for gun in guns:
            if board.add(forms.Rocket("combat", gun.space, target)):
                break
