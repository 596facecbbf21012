"""The bot raids with the bombers that no battle needs, where the damage is likely to outweigh the losses."""

from pbem.games.axis_allies.bot.attack_forces import AttackForces
from pbem.games.axis_allies.bot.draft import force
from pbem.games.axis_allies.bot.evaluation import Evaluation
from pbem.games.axis_allies.economy.damage import damage_limit, has_damage
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.units import Unit

FACES = range(1, 7)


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


def raid(board: Evaluation, forces: AttackForces) -> None:
    for target, most in _targets(board).items():
        gun = board.enemy_gun(target)
        shot_down = board.stats(gun).anti_air / 6 if gun else 0
        left, bombers = float(most), []
        for unit in (detachment.units[0] for detachment in forces.flying(target)):
            stats = board.stats(unit)
            damage = (1 - shot_down) * sum(min(face * stats.raid_dice, left) for face in FACES) / len(FACES)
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
