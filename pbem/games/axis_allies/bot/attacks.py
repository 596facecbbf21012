"""The bot makes the attacks that pay best first, and checks each against the exact odds."""

from pbem import work
from pbem.games.axis_allies.bot.attack_forces import AttackForces, orders_for
from pbem.games.axis_allies.bot.attack_plans import Plan, least_chance, plans
from pbem.games.axis_allies.bot.estimates import defence
from pbem.games.axis_allies.bot.evaluation import SAFE, Evaluation
from pbem.games.axis_allies.bot.raids import fire_rockets, raid
from pbem.games.axis_allies.combat.forces import arriving
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.declaration import declare_combat, landing_at
from pbem.games.axis_allies.odds.answers import OddsPreview
from pbem.games.axis_allies.odds.forecast import reckon
from pbem.games.axis_allies.odds.limits import TooBig
from pbem.games.axis_allies.odds.matchup import matchup
from pbem.games.axis_allies.turn.pending import suppose_success

NEUTRAL_SHARE = 0.06
MOST_EXTRA_AIRCRAFT = 3
EXACT_ODDS = work.Budget(60_000)  # for one battle. In a bigger one luck counts for little


def attack(board: Evaluation) -> None:
    forces = AttackForces(board)
    targets = [*board.prizes, *(zone for zone in board.book.sea if board.defenders(zone))]
    profits = {target: found[0].profit for target in targets if (found := plans(board, forces, target))}
    best_first = sorted(profits, key=lambda target: -profits[target])
    for target in best_first:
        if _is_open(board, target):
            _walk_in(board, forces, target)
        elif board.defenders(target):
            _give_battle(board, forces, target)
    for target in targets:
        if board.is_hostile(target) and board.defenders(target) and board.start.attackers(target):
            # Ships that lie among enemies must fight, and the line stops the mail at those dice.
            board.add(forms.Attack(target))
    raid(board, forces)
    battles = [target for target in best_first if target in board.beaten]
    _send_idle_aircraft(board, forces, battles)
    fire_rockets(board)
    if violation := neutral_to_violate(board):
        board.move([violation[0]], violation[1])
    for target in battles:
        for clause in _clauses(board, target):
            board.add(forms.Attack(target, clause))


def _send_idle_aircraft(board: Evaluation, forces: AttackForces, battles: list[str]) -> None:
    """Shares the aircraft that are left among the battles with no gun, which they shorten."""
    for _ in range(MOST_EXTRA_AIRCRAFT):
        for target in battles:
            if not board.enemy_gun(target) and (aircraft := forces.flying(target)):
                board.add(*orders_for(aircraft[:1], target))


def _give_battle(board: Evaluation, forces: AttackForces, target: str) -> None:
    found = plans(board, forces, target)
    # A rule may forbid splitting a stack, and then everything goes.
    largest = max(found, key=lambda plan: len(plan.detachments), default=None)
    for plan in [found[0], largest] if largest else []:
        trial = board.fork()
        accepted = [trial.add(order) for order in orders_for(plan.detachments, target)]
        for order in forces.bombarding(plan.detachments):
            trial.add(order)
        if not board.is_hostile(target):
            trial.add(forms.Attack(target))  # ships that block nothing are ignored without it
        if _chance(trial, target, plan if all(accepted) else None) >= least_chance(board, target):
            board.adopt(trial)
            board.beaten |= {target}
            return


def _chance(play: Play, target: str, plan: Plan | None) -> float:
    """Returns the odds that a player would be told or, for a battle that is too big, the plan's estimate."""
    trial = play.fork()
    preview = OddsPreview(trial)
    declare_combat(trial)
    trial.turn.agenda = tuple(action for action in trial.turn.agenda if action.space == target)
    suppose_success(trial, False, preview)
    if target not in preview.battles:
        return 0
    try:
        with work.apart(), work.counting():
            endings = reckon(matchup(*preview.battles[target]), budget=EXACT_ODDS)
    except (TooBig, work.TooMuchWork):
        return plan.chance if plan else 0
    return endings.attacker_wins if endings.defender_ipcs_lost else 0  # subs may simply leave


def _clauses(position: Position, target: str) -> list[forms.Clause]:
    """Returns the clauses wanted for a battle. The draft drops any that the rules refuse."""
    if not position.defenders(target) or not (attackers := arriving(position, target)):
        return []
    if target in position.book.capital.values():
        return [forms.Stance("take at all costs")]
    clauses: list[forms.Clause] = []
    if remnant := min(len(attackers) // 4, len(position.defenders(target)) // 2):
        clauses.append(forms.Retreat(when="attackers", number=remnant))
        if target in position.book.land and position.has("air", attackers):
            clauses.append(forms.Stance("save air"))
    return clauses


def _is_open(position: Position, territory: str) -> bool:
    """Says whether an enemy territory has no defender, and no order of ours takes it yet."""
    if territory not in position.book.land or not position.is_hostile(territory):
        return False
    if position.defenders(territory) or landing_at(position, territory):
        return False
    near = (unit for space in (territory, *position.book.borders[territory]) for unit in position.mine(space))
    return not any(territory in unit.path and position.stats(unit).domain == "land" for unit in near)


def _walk_in(board: Evaluation, forces: AttackForces, target: str) -> None:
    for plan in plans(board, forces, target):
        first, *others = plan.detachments
        blitzes = not (others or first.voyage or first.via) and board.stats(first.units[0]).blitzes
        if blitzes and _blitz(board, first.units[0], target):
            return
        if board.add(*orders_for(plan.detachments, target)):
            return


def _blitz(board: Evaluation, tank: Unit, target: str) -> bool:
    """Sends a tank through the target to a second prize, or back home if it would be picked off there."""
    onward = [
        space
        for space in board.book.borders[target]
        if space in board.prizes and _is_open(board, space)
        if board.risk(space, defence(board, [tank])) < board.worth[space]
    ]
    if onward:
        return board.move([tank], max(onward, key=board.worth.__getitem__), (target,))
    return board.danger(target, defence(board, [tank])) > SAFE and board.move([tank], tank.space, (target,))


def neutral_to_violate(board: Evaluation) -> tuple[Unit, str] | None:
    """Sometimes returns a unit to send, and a neutral that opens a new way to the enemy."""
    if board.luck("neutral") >= NEUTRAL_SHARE:
        return None
    for neutral in (name for name in board.book.land if board.is_neutral(name) and not board.closed(name)):
        borders = board.book.land_beside(neutral)
        if any(space in board.prizes for space in borders):
            for space in borders:
                if troops := board.spare(space):
                    return troops[0], neutral
    return None
