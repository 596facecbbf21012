"""The bot picks the force for an attack by its likely profit, once the enemy has replied."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from pbem.games.axis_allies.bot.attack_forces import AttackForces, Detachment
from pbem.games.axis_allies.bot.estimates import Combatant, Estimate, army, attack, defence, estimate
from pbem.games.axis_allies.bot.evaluation import Evaluation, some_counts
from pbem.games.axis_allies.bot.fleets import gathered
from pbem.games.axis_allies.bot.worth import TURNS_OF_INCOME
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.transports import landing_zone

WORTH_TRYING = 0.72
FOR_A_CAPITAL = 0.55
OVERWHELMING = 4  # times the enemy's forces
USE = {"land": 0.04, "sea": 0.08, "air": 0.13}  # the share of its cost that a unit could gain elsewhere
INITIATIVE = 1.0  # what any attack gains by tying the enemy down, in IPCs
VOYAGE = 0.6  # what a transport could have gained by ferrying
DETOUR = 0.7  # and what it loses for each zone too far from its harbour
SIDESHOW = 0.25  # the share of their cost that troops lose by landing away from the front
ADVANCE = 0.3  # what a unit gains by a step towards the enemy


class Plan(NamedTuple):
    profit: float
    chance: float
    detachments: Sequence[Detachment]


def _is_last_stand(board: Evaluation, target: str) -> bool:
    """Says whether the target is a capital that our side can afford to wear down by lost battles."""
    return target in board.book.capital.values() and board.lead >= OVERWHELMING


def least_chance(board: Evaluation, target: str) -> float:
    if _is_last_stand(board, target):
        return 0
    if board.is_hostile(target) and board.start.attackers(target):
        return 0  # units that lie among enemies must fight
    return FOR_A_CAPITAL if target in board.book.capital.values() else WORTH_TRYING


def plans(board: Evaluation, forces: AttackForces, target: str) -> list[Plan]:
    """Returns the attacks on a space that would pay, the best first."""
    found = (plan for plan in _Planner(board, target).plans(forces) if plan.profit > 0)

    def merit(plan: Plan) -> float:
        kinds = map(board.stats, _units(plan.detachments))
        return plan.profit - sum(USE[stats.domain] * stats.cost for stats in kinds)

    return sorted(found, key=merit, reverse=True)


def _units(detachments: Sequence[Detachment]) -> list[Unit]:
    return [unit for detachment in detachments for unit in detachment.units]


class _Planner:
    def __init__(self, board: Evaluation, target: str) -> None:
        self.board, self.target = board, target
        self.on_land = target in board.book.land
        self.defenders = army(defence(board, board.defenders(target)))
        gun = board.enemy_gun(target)
        self.flak = board.stats(gun).anti_air if gun else 0
        self.present = board.attackers(target)
        self.reserves = cache(self._reserves)

    def plans(self, forces: AttackForces) -> Iterator[Plan]:
        marching = forces.marching(self.target)
        shipped = forces.shipped(self.target, marching) if self.on_land else []
        aircraft = forces.flying(self.target) if self.defenders else []
        needed = least_chance(self.board, self.target)
        if self._battle(_units([*marching, *shipped, *aircraft])).wins < needed:
            return
        relief = self._relief()
        for surface in self._surface_forces(marching, shipped):
            left_behind = cache(
                lambda surface=surface: self._cost_of_leaving(surface) - self._progress(surface)
            )
            for count in some_counts(len(aircraft)):
                detachments = [*surface, *aircraft[:count]]
                battle = self._battle(_units(detachments))
                if battle.wins >= needed:
                    profit = self._profit(battle, _units(detachments)) + relief - left_behind()
                    yield Plan(profit, battle.wins, detachments)

    def _surface_forces(
        self, marching: Sequence[Detachment], shipped: Sequence[Detachment]
    ) -> Iterator[Sequence[Detachment]]:
        if not self.on_land:
            yield []
        yield from (marching[:count] for count in some_counts(len(marching))[1:])
        for count in some_counts(len(shipped))[1:]:
            yield shipped[:count]
            if marching:
                yield [*marching, *shipped[:count]]

    def _battle(self, units: Sequence[Unit]) -> Estimate:
        return estimate(army(attack(self.board, [*self.present, *units])), self.defenders, self.flak)

    def _profit(self, battle: Estimate, units: Sequence[Unit]) -> float:
        board = self.board
        surface = sorted((u for u in units if not board.flies(u)), key=lambda u: -board.stats(u).cost)
        survivors = surface[: sum(each.domain != "air" and each.cost > 0 for each in battle.attackers_left)]
        reply = board.reply(self.target, defence(board, survivors or surface[:1]), self.target)
        ground = battle.takes * board.worth.get(self.target, 0)
        if self.on_land and self.target not in board.book.capital.values():
            # A complex or a city is of no use unless it is kept.
            income = TURNS_OF_INCOME * board.book.land[self.target].value
            ground -= reply.chance * max(ground - income, 0) / 2
        caution = 1 / OVERWHELMING if _is_last_stand(board, self.target) else board.caution
        trade = battle.defenders_lost - caution * battle.attackers_lost
        return INITIATIVE + trade + ground - battle.wins * reply.cost

    def _relief(self) -> float:
        """Returns how much less the enemy can gain next door, once these defenders are gone."""
        board, relief = self.board, 0.0
        for space in board.book.land_beside(self.target) if self.on_land and self.defenders else ():
            if board.is_friendly(space):
                holders = board.holders(space)
                relief += self._least_risk(space, holders, "") - self._least_risk(space, holders, self.target)
        return max(relief, 0) / 2

    def _progress(self, surface: Sequence[Detachment]) -> float:
        """Returns what a force gains by coming nearer to the enemy, or loses by a detour."""
        pull, gain = self.board.goal_pull, 0.0
        for detachment in surface if self.on_land else ():
            origin = detachment.units[0].space
            if detachment.voyage:
                gain -= VOYAGE + DETOUR * max(
                    self.board.from_harbour.get(landing_zone(detachment.voyage), 0) - 1, 0
                )
            if self.target not in self.board.land_pull:
                gain -= SIDESHOW * sum(
                    self.board.stats(unit).cost for unit in detachment.units if detachment.voyage
                )
            elif pull.get(origin, 0) < pull.get(self.target, 0):
                gain += ADVANCE * len(detachment.units)
            elif not detachment.voyage:
                gain -= ADVANCE
        return gain

    def _cost_of_leaving(self, surface: Sequence[Detachment]) -> float:
        """Returns how much more the enemy can gain where the force came from, and against its transports."""
        board, units = self.board, _units(surface)
        cost = self._risk_to_transports(surface)
        origins = dict.fromkeys(unit.space for unit in units if not board.is_cargo(unit))
        for origin in filter(board.threats.__contains__, origins):
            holders = board.holders(origin)
            rest = [unit for unit in holders if unit not in units]
            cost += self._least_risk(origin, rest, self.target) - self._least_risk(
                origin, holders, self.target
            )
        return cost

    def _least_risk(self, space: str, holders: Sequence[Unit], beaten: str) -> float:
        """Returns the risk to a space if it is reinforced, or given up to one unit, whichever is less."""
        everyone = [*defence(self.board, holders), *self.reserves(space)]
        risk = self.board.risk(space, everyone, beaten)
        if space in self.board.strongholds:
            return risk
        return min(risk, self.board.risk(space, sorted(everyone)[:1], beaten) + ADVANCE * len(holders[1:]))

    def _reserves(self, space: str) -> list[Combatant]:
        """Returns the new units and the troops from the rear that could take a garrison's place."""
        board = self.board
        if space in board.book.sea:
            return []
        rear = (near for near in board.book.land_beside(space) if self.target not in board.book.borders[near])
        return [*board.recruits(space), *defence(board, (u for near in rear for u in board.spare(near)))]

    def _risk_to_transports(self, surface: Sequence[Detachment]) -> float:
        board = self.board
        convoys: dict[str, list[Unit]] = {}
        for detachment in surface:
            if detachment.voyage and detachment.ship:
                convoys.setdefault(landing_zone(detachment.voyage), []).append(detachment.ship)
        cost = 0.0
        for zone, ships in convoys.items():
            if zone in board.threats:
                arriving = defence(board, (ship for ship in ships if ship.space != zone))
                risk = board.risk(zone, [*gathered(board, zone), *arriving], self.target)
                cost += max(risk - board.risk(zone, board.garrison(zone)), 0)
        return cost
