"""These are the technologies of Revised, of its tournament rules and of Anniversary (ED-3.3, ED-3.7)."""

from pbem.games.axis_allies.model.units import Stats, Technology, adding, granting

_SHIPYARD_SAVINGS = {
    "battleship": 3,
    "carrier": 3,
    "cruiser": 2,
    "destroyer": 1,
    "transport": 1,
    "submarine": 1,
}


def _with_rockets(unit: Stats, kind: str) -> Stats:
    return unit.but(rocket_range=3) if unit.anti_air else unit


def _as_jets(unit: Stats, kind: str) -> Stats:
    return unit.but(defence=unit.defence + 1, evades_guns=True) if kind == "fighter" else unit


def _with_radar(unit: Stats, kind: str) -> Stats:
    return unit.but(anti_air=unit.anti_air + 1) if unit.anti_air else unit


def _from_better_yards(unit: Stats, kind: str) -> Stats:
    return unit.but(cost=max(unit.cost - _SHIPYARD_SAVINGS.get(kind, 0), 0))


_JETS = ("jet", "jet power", "jet fighter")
_SUBS = ("super sub", "super submarine", "supersubs")
_HEAVY = ("heavy bomber", "heavies", "hb")
_ROCKETS = Technology(
    "rockets",
    "Rockets: in each territory one AA gun can strike a complex 3 spaces away",
    _with_rockets,
    aliases=("rocket",),
)
_SUPER_SUBS = Technology(
    "super-subs", "Super Submarines: submarines attack on 3", adding("submarine", attack=1), aliases=_SUBS
)
_LONG_RANGE = Technology(
    "long-range",
    "Long-Range Aircraft: fighters move 6 and bombers 8",
    adding("air", move=2),
    aliases=("long range air", "lra"),
)

REVISED = (
    Technology(
        "jets",
        "Jet Fighters: fighters defend on 5, and AA guns cannot fire at them",
        _as_jets,
        aliases=_JETS,
    ),
    _ROCKETS,
    _SUPER_SUBS,
    _LONG_RANGE,
    Technology(
        "combined-bombardment",
        "Combined Bombardment: destroyers bombard, hitting on 3",
        granting("destroyer", support=3),
    ),
    Technology(
        "heavy-bombers",
        "Heavy Bombers: a bomber rolls two dice in an attack or raid, and both count",
        adding("bomber", attack_dice=1, raid_dice=1),
        aliases=_HEAVY,
    ),
)
LHTR = (
    Technology(
        "super-subs",
        "Super Submarines: submarines attack and defend on 3",
        adding("submarine", attack=1, defence=1),
        aliases=_SUBS,
    ),
    Technology(
        "heavy-bombers",
        "Heavy Bombers: a bomber rolls two dice and keeps the better, and a raid does 1 more",
        granting("bomber", attack_dice=2, defence_dice=2, raid_dice=2, keeps_best_die=True, raid_bonus=1),
        aliases=_HEAVY,
    ),
)
"""These take the place of Revised's of the same names."""
ANNIVERSARY_CHARTS = {
    "chart 1": (
        Technology(
            "advanced-artillery",
            "Advanced Artillery: each artillery supports two infantry",
            granting("artillery", supports={"infantry": 2}),
        ),
        _ROCKETS,
        Technology(
            "paratroopers",
            "Paratroopers: a bomber can carry one infantry into an attack",
            granting("bomber", drops="infantry"),
        ),
        Technology(
            "factory-production",
            "Increased Factory Production: a complex in a territory worth 3 or more places 2 more units, "
            "and repairs cost half",
            granting("complex", extra_output=2, repairs_per_ipc=2),
        ),
        Technology(
            "war-bonds", "War Bonds: one die's worth of extra IPCs with each income", lambda unit, kind: unit
        ),
        Technology(
            "mechanized-infantry",
            "Mechanized Infantry: one infantry can move two spaces with each armor",
            granting("infantry", rides_with="armor"),
            aliases=("mechanised infantry",),
        ),
    ),
    "chart 2": (
        _SUPER_SUBS,
        Technology("jets", "Jet Fighters: fighters attack on 4", adding("fighter", attack=1), aliases=_JETS),
        Technology(
            "shipyards",
            "Improved Shipyards: battleships and carriers cost 3 less, cruisers 2, and other ships 1",
            _from_better_yards,
        ),
        Technology("radar", "Radar: AA guns hit on 2", _with_radar),
        _LONG_RANGE,
        Technology(
            "heavy-bombers",
            "Heavy Bombers: a bomber rolls two dice in an attack or raid, and keeps the better",
            granting("bomber", attack_dice=2, raid_dice=2, keeps_best_die=True),
            aliases=_HEAVY,
        ),
    ),
}
