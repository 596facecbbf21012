"""Positions for the map's tests and benchmark."""

import random
from functools import cache
from io import BytesIO

import numpy as np
from PIL import Image

from pbem.reports.maps.axis_allies import map_of
from pbem.reports.maps.axis_allies.drawing import DEFAULT
from pbem.scenario_loader import load_scenario, shipped_scenarios

LAND_KINDS = ["infantry", "armor", "fighter", "bomber", "aa", "complex"]
SEA_KINDS = ["infantry", "armor", "fighter", "transport", "submarine", "carrier", "battleship"]
ALLIES, AXIS = ["USSR", "UK", "USA"], ["Germany", "Japan"]


def classic():
    return load_scenario("classic")


def drawn_scenarios():
    """Returns Classic, and every shipped scenario that names another drawing."""
    return [
        "classic",
        *(name for name in shipped_scenarios() if load_scenario(name).get("map", "") not in ("", DEFAULT)),
    ]


def map_for(name, scene):
    scenario = load_scenario(name)
    return map_of(scenario, scene, scenario.get("map"))


def spaces(scenario):
    return scenario["land"] | scenario["sea"]


def kinds_in(scenario, space):
    """Returns the scenario's kinds of unit that a scene puts in that space."""
    usual = [*LAND_KINDS, "artillery"] if space in scenario["land"] else [*SEA_KINDS, "destroyer", "cruiser"]
    return [kind for kind in usual if kind in scenario["units"]]


def opening(scenario_name="classic"):
    board = spaces(load_scenario(scenario_name))
    units = {}
    for name, space in board.items():
        for force in filter(None, space.get("units", "").split("; ")):
            power, stack = force.split(": ")
            units.setdefault(name, {})[power] = {
                item.split()[1]: int(item.split()[0]) for item in stack.split(", ")
            }
    owners = {name: space["owner"] for name, space in board.items() if "owner" in space}
    return {
        "caption": "alpha, round 1: USSR to move",
        "owners": owners,
        "units": units,
        "moves": [],
        "battles": [],
    }


@cache
def opening_picture(region=None, name="classic"):
    drawn = map_for(name, opening(name))
    return drawn.picture(drawn.regions[region] if region else None)


def move(power, route, kind="combat", air=False):
    return {"power": power, "route": route.split(" > "), "kind": kind, "air": air}


def german_turn():
    scene = opening()
    scene["caption"] = "alpha, round 1: UK to move"
    scene["owners"]["Anglo-Egypt Sudan"] = scene["owners"]["Caucasus"] = "Germany"
    scene["units"]["Anglo-Egypt Sudan"] = {"Germany": {"infantry": 1, "armor": 1}}
    scene["units"]["Caucasus"] = {"Germany": {"infantry": 2, "armor": 2}}
    scene["units"]["North Sea"] = {"Germany": {"submarine": 1}}
    scene["moves"] = [
        move("Germany", "Ukraine > Caucasus"),
        move("Germany", "Eastern Europe > Karelia"),
        move("Germany", "Karelia > Eastern Europe", "retreat"),
        move("Germany", "Libya > Anglo-Egypt Sudan"),
        move("Germany", "Baltic Sea > North Sea"),
        move("Germany", "Germany > Western Europe > North Sea", air=True),
        move("Germany", "Germany > Eastern Europe > Ukraine > Caucasus", air=True),
        move("Germany", "North Sea > Western Europe", "noncombat", air=True),
        move("Germany", "Southern Europe > Eastern Europe > Ukraine", "noncombat"),
        move("Germany", "Algeria > Libya", "noncombat"),
    ]
    results = {
        "Caucasus": "taken",
        "Karelia": "retreat",
        "Anglo-Egypt Sudan": "taken",
        "North Sea": "cleared",
    }
    scene["battles"] = [{"space": space, "result": result} for space, result in results.items()]
    return scene


def eastern_front():
    """A crowded position of the kind that games reach: the Allies massed in Karelia, with their fleets."""
    scene = german_turn()
    scene["caption"] = "alpha, round 8: UK to move"
    scene["units"] |= {
        "Karelia": {
            "USSR": {"infantry": 24, "armor": 5, "fighter": 2, "aa": 1, "complex": 1},
            "UK": {"infantry": 12, "armor": 3, "fighter": 3},
            "USA": {"infantry": 14, "armor": 2, "fighter": 2},
        },
        "Finland-Norway": {"UK": {"infantry": 4, "armor": 1}, "USA": {"infantry": 8, "armor": 2}},
        "Eastern Europe": {
            "Germany": {"infantry": 31, "armor": 9, "fighter": 4, "aa": 1},
            "Japan": {"fighter": 3, "bomber": 1},
        },
        "North Sea": {
            "UK": {"fighter": 1, "transport": 4, "carrier": 1, "battleship": 1},
            "USA": {"infantry": 6, "fighter": 1, "transport": 6},
            "USSR": {"transport": 1, "submarine": 1},
        },
        "United Kingdom": {
            "UK": {"infantry": 8, "armor": 1, "bomber": 1, "aa": 1, "complex": 1},
            "USA": {"infantry": 4, "bomber": 2},
        },
        "Gibraltar": {"UK": {"fighter": 1}, "USA": {"infantry": 2}},
    }
    scene["owners"]["Finland-Norway"] = "UK"
    scene["marks"] = [{"space": "Ukraine", "name": "fallout"}]
    return scene


def crowded(centres=("Karelia", "North Sea", "Gibraltar", "Japan")):
    """Three powers, with every kind of unit, in each of these spaces and their neighbours."""
    scenario, scene = classic(), german_turn()
    chance = random.Random(1)
    for centre in centres:
        for name in [centre, *spaces(scenario)[centre]["borders"]]:
            kinds = LAND_KINDS if name in scenario["land"] else SEA_KINDS
            scene["units"][name] = {
                power: {kind: chance.randint(1, 24) for kind in kinds} for power in ALLIES
            }
    scene["marks"] = [{"space": "Ukraine", "name": "fallout"}]
    return scene


def crowded_capitals(name):
    """Three powers, with every kind of unit, in and around each capital, whose complex is damaged."""
    scenario, scene = load_scenario(name), opening(name)
    board, chance = spaces(scenario), random.Random(1)
    capitals = [power["capital"] for power in scenario["powers"] if power.get("capital")]
    for capital in capitals:
        for space in [capital, *board[capital]["borders"]]:
            if space in scene["owners"] or space in scenario["sea"]:
                kinds = kinds_in(scenario, space)
                scene["units"][space] = {
                    power: {kind: chance.randint(1, 24) for kind in kinds} for power in ALLIES
                }
    return scene | {"view": {"damage": {capital: chance.randint(1, 20) for capital in capitals}}}


def late(seed, scenario_name="classic"):
    """Scattered armies and fleets, with moves and battles all over the world."""
    chance, scenario = random.Random(seed), load_scenario(scenario_name)
    others = [power for power in scenario["powers"] if power["name"] not in ALLIES + AXIS]
    sides = [
        usual + [power["name"] for power in others if power["side"] == side]
        for side, usual in (("Allies", ALLIES), ("Axis", AXIS))
    ]
    board = spaces(scenario)
    scene = {"caption": f"game {seed}, round 9", "owners": {}, "units": {}, "moves": [], "battles": []}
    for name, space in board.items():
        side = chance.choice(sides)
        powers = chance.sample(side, chance.choice([1, 1, 1, 2, len(side)]))
        if "owner" in space:
            scene["owners"][name] = powers[0]
        if chance.random() < (0.7 if "owner" in space else 0.25):
            kinds = kinds_in(scenario, name)
            scene["units"][name] = {
                power: {
                    kind: chance.choice([1, 2, 3, 8, 27])
                    for kind in chance.sample(kinds, chance.randint(1, 4))
                }
                for power in powers
            }
    for _ in range(20):
        air, route = chance.random() < 0.3, [chance.choice(list(board))]
        for _ in range(chance.randint(1, 4 if air else 2)):
            route.append(chance.choice(board[route[-1]]["borders"]))
        kind = chance.choice(["combat", "noncombat", "noncombat", "retreat"])
        scene["moves"].append({"power": "UK", "route": route, "kind": kind, "air": air})
        if kind == "combat":
            scene["battles"].append(
                {"space": route[-1], "result": chance.choice(["taken", "held", "pending"])}
            )
    return scene


def published(picture):
    """Returns the colours of the PNG itself from the top of the board down, each as 0xrrggbb."""
    return packed(Image.open(BytesIO(picture.png())))[picture.top :]


def packed(image):
    rgb = np.asarray(image.convert("RGB")).astype(np.int32)
    return rgb[..., 0] << 16 | rgb[..., 1] << 8 | rgb[..., 2]


def number(colour):
    return int(colour[1:], 16)
