"""Every rule asks these questions of the position."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from pbem.games.aeto.scenario import AIR, DANZIG, GERMANY, AetoScenario, UnitType
from pbem.games.aeto.state import AetoState, BombingRaid, NationAccounts, Stock, UnitGroup
from pbem.games.protocol import Data
from pbem.games.tabletop.forms import lacking
from pbem.games.tabletop.play import TabletopPlay
from pbem.games.tabletop.scenario import on_turn
from pbem.text.problems import Problem, Refused, gathering, illegal
from pbem.text.words import counted

MOST_CHITS = 50
_ONE_STEP_RULES = {"He-162": "A-6.4", "Me-163": "A-6.5", "He-219": "A-6.7"}


def needs_value(what: str, line: str) -> Refused:
    """Returns the refusal that asks once for a value of the base game, with a line that would give it."""
    fix = f"Reply with your own figure, which I will remember, as in: {line}"
    return Refused(replace(each, rule="R-1", sample_reply=line) for each in lacking(what, fix).problems)


def all_of(checks: Iterable[Callable[[], object]]) -> None:
    """Runs the checks, and raises one Refused for them all, so that one reply can give every value."""
    problems: list[Problem] = []
    for check in checks:
        with gathering(problems):
            check()
    if problems:
        raise Refused(dict.fromkeys(problems))


class AetoPlay(TabletopPlay[AetoScenario, AetoState]):
    turn_word = "month"

    @property
    def turn_number(self) -> int:
        return self.state.round

    @property
    def asked(self) -> tuple[str, str] | None:
        if attack := self.state.attack:
            return f"defend/{self.state.questions}", attack.seats[0]
        if not (raid := self.state.raid):
            return None
        nation = raid.nation if raid.stage == "bomb" else raid.defender
        return f"{raid.stage}/{self.state.questions}", self.accounts(nation).seat

    @property
    def on_turn(self) -> tuple[str, ...]:
        return on_turn(self.scenario.order or [list(self.scenario.seats)], self.state.done)

    @property
    def awaited(self) -> tuple[str, ...]:
        defenders = self.state.attack.seats if self.state.attack else ()
        return tuple(dict.fromkeys([*self.on_turn, *(self.asked[1:] if self.asked else ()), *defenders]))

    @property
    def season(self) -> int:
        return self.scenario.season(self.state.month)

    def accounts(self, nation: str) -> NationAccounts:
        return self.state.nations[nation]

    def stock(self, nation: str, name: str) -> Stock:
        """Returns the nation's stock of a type, to be changed. `known` looks without adding one."""
        return self.accounts(nation).forces.setdefault(name, Stock())

    def known(self, nation: str, name: str) -> Stock:
        return self.accounts(nation).forces.get(name) or Stock()

    def side(self, nation: str) -> str:
        """Returns the nation's side. A minor that has not entered the war counts with its player."""
        return self.accounts(nation).side or self.scenario.seats[self.accounts(nation).seat]

    def country(self, place: str) -> str:
        """Returns the nation that a region is part of, or the place itself if it is no region."""
        if place == DANZIG and self.state.danzig_german:
            return GERMANY
        return self.scenario.regions.get(place, place)

    def ask_about(self, raid: BombingRaid) -> None:
        """Opens the question of the raid's present stage."""
        self.state.raid = raid
        self.state.questions += 1

    def nations_of(self, seats: Sequence[str]) -> list[str]:
        return [name for name in self.scenario.nations if self.accounts(name).seat in seats]

    def check_nation(self, nation: str, allowed: Sequence[str], deed: str, rule: str) -> None:
        if nation not in allowed:
            raise illegal("wrong-nation", f"Only {' or '.join(allowed)} can {deed}.", "Leave this out.", rule)

    def check_eps_known(self, nation: str) -> None:
        if self.accounts(nation).eps is None:
            raise needs_value(f"the EPs of {nation}", f"{nation} has 40 EPs")

    def pay(self, nation: str, amount: int) -> int:
        """Takes the EPs from the nation, and returns what it has left. Raises Refused."""
        accounts = self.accounts(nation)
        if amount:
            self.check_eps_known(nation)
        if amount > max(accounts.eps or 0, 0):
            reason = f"That costs {counted(amount, 'EP')}, and {nation} has {accounts.eps}."
            fix = "If it has more on your table, Collect them first."
            raise illegal("no-eps", reason, fix, knock_on=True)
        accounts.eps = accounts.eps and accounts.eps - amount
        return accounts.eps or 0

    def note(self, nation: str, name: str, values: Data) -> UnitType:
        """Adds to what is known of a type."""
        if name not in self.scenario.units.get(nation, {}) and "arm" not in values:
            known = self.scenario.unit(nation, name).model_dump(exclude_defaults=True, exclude={"aliases"})
            values = known | values
        self.amend({"units": {nation: {name: values}}})
        return self.scenario.unit(nation, name)

    def is_in_scenario(self, name: str) -> bool:
        """Says whether the game began with the type, or with its kind."""
        scenario = self._scenario_of({})
        return bool(scenario.common(name)) or any(name in units for units in scenario.units.values())

    def printed(self, nation: str, name: str) -> UnitType:
        """Returns the type as the scenario has it, without what has been noted since."""
        return self._scenario_of({}).unit(nation, name)

    def check_in_play(self, nation: str, name: str, count: int) -> None:
        """Raises Refused if so many cannot be in play, even with those that the judge was not told of."""
        unit, stock = self.scenario.unit(nation, name), self.known(nation, name)
        untold = 0
        if not unit.whole:
            untold = count if unit.most is None else max(unit.most - stock.total, 0)
        if count > stock.play + untold:
            there = f"at most {stock.play + untold}" if untold else stock.play or "no"
            reason = f"{nation} has {there} {name} in play, and this needs {count}."
            raise illegal("no-units", reason, "Reply Status for the forces.", "R-1", knock_on=True)

    def check_two_steps(self, nation: str, name: str) -> None:
        if self.scenario.unit(nation, name).steps == 1:
            reason = f"{name} has one step, so it is never damaged or depleted."
            raise illegal(
                "one-step", reason, "If it is hit, it is eliminated.", _ONE_STEP_RULES.get(name, "")
            )

    def check_at_full_strength(self, nation: str, name: str, count: int) -> None:
        stock = self.known(nation, name)
        if self.scenario.unit(nation, name).whole and count > stock.play - stock.depleted:
            reason = f"Of the {stock.play} {name} that {nation} has in play, {stock.depleted} are depleted."
            raise illegal("no-units", reason, f'Write "damaged {name}" for those.', "R-13", knock_on=True)

    def once_a_season(self, what: str, rule: str) -> None:
        if self.state.tried.get(what) == self.season:
            reason = f"{what} has had its try in this season."
            raise illegal("tried-already", reason, "Wait for the next.", rule)
        self.state.tried[what] = self.season

    def _owner(self, group: UnitGroup, nations: Sequence[str], side: str) -> str:
        """Returns a nation of that side which has the type, from `nations` if it can be."""
        scenario = self.scenario
        makers = list(scenario.nations) if scenario.common(group.name) else scenario.makers(group.name)
        fitting = [group.nation] if group.nation else [each for each in (*nations, *makers) if each in makers]
        friends = [nation for nation in fitting if self.side(nation) == side]
        if not friends:
            fix = 'In an attack, name your own units first, and the enemy\'s after "against".'
            raise illegal("wrong-side", f"{group} is not a unit of the {side}.", fix)
        return friends[0]

    def formations_of(
        self, groups: Sequence[UnitGroup], nations: Sequence[str], side: str
    ) -> list[UnitGroup]:
        """Returns each group with its nation. Raises Refused unless that side has them in play."""
        if sum(group.count for group in groups) > MOST_CHITS:
            raise illegal("past-limit", f"Up to {MOST_CHITS} units can act together.", "Check the counts.")
        found = []
        totals = Counter[tuple[str, str]]()
        for group in groups:
            nation = self._owner(group, nations, side)
            if group.damaged:
                self.check_two_steps(nation, group.name)
            found.append(replace(group, nation=nation))
            totals[nation, group.name] += group.count
        for (nation, name), count in totals.items():
            self.check_in_play(nation, name, count)
            full = (it.count for it in found if (it.nation, it.name, it.damaged) == (nation, name, False))
            self.check_at_full_strength(nation, name, sum(full))
        return found

    def is_aircraft(self, group: UnitGroup) -> bool:
        return self.scenario.unit(group.nation, group.name).arm in AIR

    def check_aircraft(self, units: Sequence[UnitGroup], rule: str = "") -> None:
        for each in units:
            if not self.is_aircraft(each):
                reason = f"{each.name} is not an aircraft."
                raise illegal("not-aircraft", reason, "For that, use a plain roll.", rule)

    def known_strength(self, group: UnitGroup) -> int | None:
        unit = self.scenario.unit(group.nation, group.name)
        return unit.damaged if group.damaged else unit.strength

    def strength_of(self, group: UnitGroup) -> int:
        """Returns the strength of each of its units, as known, given or given before. Raises Refused."""
        known, given = self.known_strength(group), group.value
        if known is not None and given not in (None, known):
            reason = f"The strength of {group.title} is {known}, not {given}."
            raise illegal("check-failed", reason, "Leave it out.", "R-1")
        if known is not None:
            return known
        if given is not None:
            self.state.strengths[group.title] = given
        if group.title not in self.state.strengths:
            value = "damaged 3" if group.damaged else "strength 6"
            raise needs_value(f"the strength of {group.title}", f"Note {group.name}: {value}")
        return self.state.strengths[group.title]

    def check_strengths(self, groups: Sequence[UnitGroup]) -> None:
        all_of(partial(self.strength_of, group) for group in groups)
