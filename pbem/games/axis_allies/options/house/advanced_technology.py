"""Ross Starkey's Advanced Technology Chart: a second breakthrough in an area gives a second level."""

from collections.abc import Iterable, Mapping

from pbem.games.axis_allies.economy.research import POSSIBLE_TECHNOLOGIES, developed
from pbem.games.axis_allies.editions.classic import REPEATED_DISCOVERY
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.model.rulebook import TECHNOLOGIES
from pbem.games.axis_allies.model.state import PendingAction
from pbem.games.axis_allies.model.units import Improvement, Stats, Technology, adding, granting

rule = Rule(
    "advanced-technology",
    "A technology that is rolled again gives its second level, and after that nothing; "
    "heavy bombers roll three dice only at the second level",
    editions=CLASSIC_ONLY,
)

CONVENTIONAL_BOMBERS = Technology(
    "heavy-bombers", "Heavy Bombers: a bomber rolls two dice in a raid", adding("bomber", raid_dice=1)
)
FURTHER_SAVING = {"land": 0, "sea": 1, "air": 2}


def _second(first: str, summary: str, improve: Improvement) -> Technology:
    return Technology(f"{first}-2", summary, improve, needs=first)


SECOND_LEVEL = {
    technology.needs: technology
    for technology in (
        _second(
            "jets",
            "Advanced Jets: a defending fighter rolls again whenever it rolls a 1",
            granting("fighter", defence_repeats_on=1),
        ),
        _second(
            "rockets",
            "ICBMs: the rocket's range is 5",
            lambda unit, kind: unit.but(rocket_range=unit.rocket_range + 2) if unit.rocket_range else unit,
        ),
        _second(
            "super-subs",
            "Anti-Submarine Warfare: submarines that attack its ships have no first shot",
            granting("sea", foils_first_strike=True),
        ),
        _second(
            "long-range",
            "Air Withdrawal: defending aircraft may withdraw after a round, as submarines do",
            granting("air", falls_back="always"),
        ),
        _second(
            "industrial",
            "Advanced Industry: in all, ships cost 2 less and aircraft 3 less",
            lambda unit, kind: unit.but(cost=max(unit.cost - FURTHER_SAVING[unit.domain], 0)),
        ),
        _second(
            "heavy-bombers",
            "Atomic Bombers: an attacking bomber rolls three dice, in a battle or a raid",
            adding("bomber", attack_dice=2, raid_dice=1),
        ),
    )
}


@rule.on(TECHNOLOGIES)
def chart(kinds: Mapping[str, Stats]) -> Iterable[Technology]:
    return CONVENTIONAL_BOMBERS, *SECOND_LEVEL.values()


@rule.on(REPEATED_DISCOVERY)
def never_roll_again(outcome: str | None, position: Position, first: str) -> str:
    second = SECOND_LEVEL[first].name
    return "" if second in developed(position, position.power) else second


@rule.on(POSSIBLE_TECHNOLOGIES)
def second_levels(possible: tuple[str, ...], position: Position, attempt: PendingAction) -> tuple[str, ...]:
    """Adds the second levels that the dice could bring. One die cannot bring both levels."""
    has = developed(position, position.power)
    firsts = (name for name in possible if name in SECOND_LEVEL and (attempt.dice > 1 or name in has))
    return (*possible, *(SECOND_LEVEL[name].name for name in firsts))
