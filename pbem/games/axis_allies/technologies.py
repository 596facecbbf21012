"""The six technologies (SE-3.5 to SE-3.10). Each is a rule that binds only the powers that have it."""

from collections.abc import Callable

from pbem.games.axis_allies.hooks import UNIT_STATS
from pbem.games.axis_allies.rule import Rule
from pbem.games.axis_allies.units import Stats


def _technology(name: str, summary: str, improve: Callable[[Stats, str], Stats]) -> Rule:
    rule = Rule(name, summary)

    @rule.on(UNIT_STATS)
    def if_known(stats: Stats, kind: str, known: tuple[str, ...]) -> Stats:
        return improve(stats, kind) if name in known else stats

    return rule


TECHNOLOGIES = (
    _technology(
        "jets",
        "Jet Power: fighters defend on 5",
        lambda unit, kind: unit.but(defence=unit.defence + 1) if kind == "fighter" else unit,
    ),
    _technology(
        "rockets",
        "Rockets: once a turn an AA gun can strike a complex 3 spaces away",
        lambda unit, kind: unit.but(rocket_range=unit.rocket_range + 3) if unit.anti_air else unit,
    ),
    _technology(
        "super-subs",
        "Super Submarines: submarines attack on 3",
        lambda unit, kind: unit.but(attack=unit.attack + 1) if kind == "submarine" else unit,
    ),
    _technology(
        "long-range",
        "Long Range Aircraft: fighters move 6 and bombers 8",
        lambda unit, kind: unit.but(move=unit.move + 2) if unit.domain == "air" else unit,
    ),
    _technology(
        "industrial",
        "Industrial Technology: every unit costs 1 less",
        lambda unit, kind: unit.but(cost=max(unit.cost - 1, 0)),
    ),
    _technology(
        "heavy-bombers",
        "Heavy Bombers: an attacking bomber rolls three dice",
        lambda unit, kind: (
            unit.but(attack_dice=unit.attack_dice + 2, raid_dice=unit.raid_dice + 2)
            if kind == "bomber"
            else unit
        ),
    ),
)
