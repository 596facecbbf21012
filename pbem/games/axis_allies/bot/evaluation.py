"""The bot judges what is worth taking, and what the enemy's reply would cost it in each space."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from math import log2, sqrt
from random import Random
from typing import NamedTuple

from pbem.games.axis_allies.bot import distances
from pbem.games.axis_allies.bot.draft import Draft
from pbem.games.axis_allies.bot.estimates import (
    Army,
    Combatant,
    army,
    attack,
    defence,
    defending,
    estimate,
    price,
)
from pbem.games.axis_allies.bot.threats import Threats, find_threats
from pbem.games.axis_allies.bot.worth import worths
from pbem.games.axis_allies.economy.placement import limit, usable_complexes
from pbem.games.axis_allies.economy.victory import side_income
from pbem.games.axis_allies.model.units import Unit

SAFE = 0.3  # the enemy's chance that a complex's garrison may leave open
REPLY = 0.7  # the share of its possible gains that the enemy makes, since it cannot attack everywhere
SKIRMISH = 0.45  # and the share of its gains in units, against the least of garrisons
AN_ARMY = 24  # against units that cost so much, it is the whole
GROUND = 0.7  # the share of a territory's worth that is lost with it, since it may be retaken
OUR_CAPITAL = 3  # and the share for a capital, since the game may be lost with it
OPEN_DOOR = 0.6  # the further share for a territory left empty, which costs nothing to take or to cross
IDLENESS = 0.8  # what it costs to keep a unit in a garrison for a turn, in IPCs
FADING = 0.5  # what is left of a prize's attraction one territory further off
MOST_PULL = 25
A_FRONT = 8  # a land mass with prizes of less than this is a sideshow
CAUTION, MOST_CAUTION = 1.15, 1.4
PROGRESS = {
    "land": 0.12,
    "sea": 0.08,
    "air": 0.06,
}  # the share of its cost that a unit gains as the pull doubles


class Reply(NamedTuple):
    """The enemy's best attack on a space has a chance of winning, and a likely cost to us in IPCs."""

    chance: float
    cost: float


def some_counts(most: int) -> list[int]:
    """Returns the numbers of units that are worth trying, from none to all."""
    return sorted({*range(min(most, 3) + 1), most // 3, most // 2, most * 3 // 4, max(most - 1, 0), most})


class Evaluation(Draft):
    """An evaluation works out only once what depends on enemy units, which stand still during a mail."""

    beaten: frozenset[str] = frozenset()  # the spaces that the draft attacks, whose units will not reply

    def luck(self, topic: str) -> float:
        """Returns a number from 0 to 1 for a choice, which stays the same all through a turn's first mail."""
        state = self.start.state
        seed = f"{topic} {state.round} {self.start.power} {state.next_id} {len(state.stacks)}"
        return Random(seed).random()

    @cached_property
    def worth(self) -> dict[str, float]:
        return worths(self.start)

    @cached_property
    def prizes(self) -> dict[str, float]:
        hostile = filter(self.start.is_hostile, self.book.land)
        return {name: min(self.worth[name] / 2, MOST_PULL) for name in hostile if self.start.in_the_war(name)}

    @cached_property
    def land_pull(self) -> dict[str, float]:
        """Gives the attraction of each territory on the land masses where the war is to be fought."""
        pull = distances.by_land(self.start, self.prizes, FADING)
        masses = distances.land_masses(self.start, self.prizes)
        stakes = {mass: sum(self.prizes.get(name, 0) for name in mass) for mass in masses}
        rich = [mass for mass in masses if stakes[mass] >= A_FRONT] or masses
        contested = [mass for mass in rich if 5 * sum(map(self.start.is_friendly, mass)) >= len(mass)]
        return {name: pull[name] for mass in contested or rich for name in mass}

    @cached_property
    def lead(self) -> float:
        """Gives the price of our side's forces, as a multiple of the enemy's."""
        forces = Counter[bool]()
        for unit in self.start.state.units():
            if self.stats(unit).fights and unit.owner in self.book.powers:
                forces[self.book.allied(unit.owner, self.power)] += self.stats(unit).cost
        return forces[True] / max(forces[False], 1)

    @cached_property
    def caution(self) -> float:
        """Gives how much dearer our losses are than the enemy's, which the poorer side can afford less."""
        ours = side_income(self.start, self.book.side[self.power])
        theirs = sum(map(self.start.income, self.book.enemies_of(self.power)))
        return min(max(CAUTION * sqrt(theirs / max(ours, 1)), 1), MOST_CAUTION)

    @cached_property
    def sea_pull(self) -> dict[str, float]:
        return distances.by_sea(self.start, self.land_pull, 0.75)

    @cached_property
    def air_pull(self) -> dict[str, float]:
        return distances.attraction(self.start, self.prizes, 0.7, lambda _, to: not self.start.is_neutral(to))

    @cached_property
    def troop_pull(self) -> dict[str, float]:
        """Draws troops to the enemy or, where there is no way overland, to the best coast to embark from."""
        book = self.book
        coasts = {
            coast: max(self.sea_pull.get(zone, 0) for zone in book.seas_beside(coast))
            for coast in book.land
            if coast not in self.land_pull and book.seas_beside(coast) and self.start.is_friendly(coast)
        }
        pull = distances.by_land(self.start, coasts, 0.8)
        if self.harbour:
            near = (self.harbour[0], *book.land_beside(self.harbour[0]))
            pull |= distances.by_land(
                self.start, {name: coasts[name] for name in near if name in coasts}, 0.8
            )
        return {space: worth / 10 for space, worth in pull.items()} | self.land_pull

    def appeal(self, kind: str, spaces: Iterable[str], pull: Mapping[str, float]) -> dict[str, float]:
        """Gives what a unit gains in IPCs by standing in each space, from how near that is to a prize."""
        stats = self.kind(kind)
        rate = PROGRESS[stats.domain] * stats.cost
        return {space: rate * log2(pull.get(space, 0) + 1e-6) for space in spaces}

    @cached_property
    def sites(self) -> list[str]:
        """Gives the territories whose complexes can build this turn."""
        return list(usable_complexes(self))

    def capacity(self, site: str) -> int | None:
        """Returns how many units a complex can place in a turn. None is no limit."""
        factory = self.complex_in(site)
        return limit(self, factory) if factory else 0

    @cached_property
    def goal_pull(self) -> dict[str, float]:
        """Gives the attraction of the enemy's complexes and capitals alone."""
        goals = {name: worth for name, worth in self.prizes.items() if name in self.strongholds}
        return distances.by_land(self.start, goals, FADING)

    @cached_property
    def harbour(self) -> tuple[str, str] | None:
        """Gives the complex and the zone that troops are shipped from, if the enemy is overseas."""
        ports = [
            (site, zone)
            for site in usable_complexes(self.start)
            for zone in self.book.seas_beside(site)
            if site not in self.land_pull and zone in self.sea_pull
        ]
        return max(
            ports, key=lambda port: self.book.land[port[0]].value * self.sea_pull[port[1]], default=None
        )

    @cached_property
    def from_harbour(self) -> dict[str, int]:
        return distances.steps_to(self.start, self.harbour[1:] if self.harbour else ())

    @cached_property
    def sailings(self) -> dict[int, Collection[str]]:
        """Gives the zones that each of our warships could move to without a fight."""
        ships = [u for u in self.only("sea", self.start.all_mine()) if not self.stats(u).carries]
        return {ship.id: distances.surface_routes(self.start, ship, fighting=False) for ship in ships}

    @cached_property
    def threats(self) -> Threats:
        return find_threats(self.start)

    @cached_property
    def _waves(self) -> dict[tuple[str, frozenset[str]], list[Army]]:
        return {}

    @cached_property
    def _flak(self) -> dict[str, int]:
        ours = (unit for unit in self.start.state.units() if self.book.allied(unit.owner, self.power))
        return {unit.space: flak for unit in ours if (flak := self.stats(unit).anti_air) and not unit.aboard}

    @cached_property
    def strongholds(self) -> frozenset[str]:
        """Gives the capitals and the territories with a complex, which are worth one attack after another."""
        complexes = filter(self.start.complex_in, self.book.land)
        return frozenset([*complexes, *filter(None, self.book.capital.values())])

    def holders(self, space: str) -> list[Unit]:
        """Returns our side's units that would defend a space, as the draft stands."""
        ours = (unit for unit in self.state.at(space) if self.book.allied(unit.owner, self.power))
        return [unit for unit in ours if self.defends(unit) and not self.is_cargo(unit)]

    def garrison(self, space: str) -> list[Combatant]:
        return defence(self, self.holders(space))

    def waves(self, space: str, beaten: str = "") -> list[Army]:
        """Returns each enemy power's attack on a space, without the units in one more beaten space."""
        key = (space, self.beaten | {beaten})
        if key not in self._waves:
            forces = ([u for u in units if u.space not in key[1]] for units in self.threats[space].values())
            self._waves[key] = [army(attack(self.start, units)) for units in forces if units]
        return self._waves[key]

    def reply(self, space: str, defenders: Iterable[Combatant], beaten: str = "") -> Reply:
        """Weighs the attacks that the enemy could make on those defenders, and returns its best."""
        if space not in self.threats:
            return Reply(0, 0)
        force, waves = army(defenders), self.waves(space, beaten)
        plans = [[wave] for wave in waves]
        if len(waves) > 1 and (space in self.strongholds or len(force) > 5):
            plans.append(waves)
        replies = [self._reply(space, force, plan) for plan in plans]
        return Reply(max((r.chance for r in replies), default=0), max((r.cost for r in replies), default=0))

    def _reply(self, space: str, defenders: Army, waves: Sequence[Army]) -> Reply:
        is_capital = space in self.book.capital.values() and self.start.is_friendly(space)
        stake = (OUR_CAPITAL if is_capital else GROUND) * self.worth.get(space, 0)
        if not defenders:
            taken = space in self.book.land and any(each.domain == "land" for each in waves[0])
            return Reply(taken, taken * (REPLY + OPEN_DOOR) * (stake + 1))
        # To attack a few units, the enemy must leave a few of its own open to our next attack.
        share = min(SKIRMISH + (1 - SKIRMISH) * price(defenders) / AN_ARMY, 1)
        holds, trade = 1.0, 0.0
        for wave in waves:
            battle = estimate(wave, defenders, self._flak.get(space, 0))
            # The defenders of a capital have nowhere better to fall.
            ours = 0 if space == self.book.capital[self.power] else battle.defenders_lost
            trade += holds * (self.caution * ours - battle.attackers_lost)
            holds *= 1 - (battle.takes if stake else battle.wins)
            defenders = battle.defenders_left
        ground = stake * (1 - holds)
        return Reply(1 - holds, max(share * trade + REPLY * ground, REPLY * ground / 2))

    def risk(self, space: str, defenders: Iterable[Combatant], beaten: str = "") -> float:
        return self.reply(space, defenders, beaten).cost

    def danger(self, space: str, more: Iterable[Combatant] = ()) -> float:
        """Estimates the enemy's chance there as the draft stands, with `more` defenders."""
        return self.reply(space, [*self.garrison(space), *more]).chance if space in self.threats else 0

    def recruits(self, territory: str) -> list[Combatant]:
        """Returns the most that this turn's purchase could add to the defence of a territory."""
        if territory not in self.sites:
            return []
        kinds = (self.kind(kind) for kind, count in self.turn.bought.items() for _ in range(count))
        found = [each for s in kinds if s.fights and s.domain != "sea" for each in defending(s)]
        return found[: self.capacity(territory)]

    def is_besieged(self, territory: str) -> bool:
        """Says whether the territory is our capital, and in danger even with all that is there."""
        is_capital = territory == self.book.capital[self.power]
        return is_capital and self.danger(territory, self.recruits(territory)) > SAFE

    def spare(self, territory: str) -> list[Unit]:
        """Returns the idle troops that can leave a territory, which is all but those that it pays to keep."""
        troops = sorted(self.idle(territory, "land"), key=lambda unit: self.stats(unit).cost)
        if not troops or territory not in self.threats:
            return troops
        if self.is_besieged(territory):
            return []
        others = defence(self, (unit for unit in self.holders(territory) if unit not in troops))
        others += self.recruits(territory)

        def cost(count: int) -> float:
            return self.risk(territory, others + defence(self, troops[:count])) + IDLENESS * count

        return troops[min(some_counts(len(troops)), key=cost) :]
