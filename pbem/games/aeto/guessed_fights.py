"""Each function fills the slots of a raid, an attack or an answer to one, or returns no order."""

from pbem.games.aeto.gazetteer import country_of
from pbem.games.aeto.mentions import Mention
from pbem.games.aeto.scenario import FIGHTERS, ITALY
from pbem.games.aeto.slots import Slots

_AIRCRAFT = (*FIGHTERS, "bomber", "naval aircraft")


def _with(parts: list[str]) -> str:
    return f" with {', '.join(parts)}" if parts else ""


def _ground_forces(slots: Slots) -> list[str]:
    slots.denies("planes", "unit", "leader", "general")
    slots.take("support", "defend", "roll")
    units = slots.forces(lambda it: slots.arm(it) in _AIRCRAFT or "SS" in it.name or it.nation)
    has_ss = any("SS" in each for each in units)
    return units + ["SS general"] * bool(slots.take("leader") or (has_ss and slots.take("general")))


def _strengths(slots: Slots) -> str:
    """Takes the two land strengths, which may stand apart: "I have 25, and he has 10"."""
    pairs = sorted(slots.find("odds"), key=lambda it: it.is_optional) or slots.find("printed")
    if pairs:
        slots.used.add(pairs[0])
        return pairs[0].name
    loose = [
        it
        for it in slots.find("number")
        if it.senses <= {"attack", "defend", "strength", "land", "theirs", "total"}
    ]
    loose = [
        it
        for it in loose
        if it.name != "one"
        and not any(
            it in slots.after(unit)[:2]
            for unit in slots.find("unit")
            if slots.clause_of(unit) is slots.clause_of(it)
        )
    ]
    if len(loose) < 2:
        return ""
    slots.used.update(loose[:2])
    first, second = sorted(loose[:2], key=lambda it: bool(it.senses & {"defend", "theirs"}))
    return f"{first.number} to {second.number}"


def attack(slots: Slots) -> list[str]:
    cues = slots.take("attack")
    has_odds = any(not each.is_optional for each in slots.find("odds"))
    strengths = _strengths(slots) if cues or has_odds else ""
    if not strengths and not (any(each.is_telling for each in cues) and slots.find("unit")):
        return []
    slots.doubt += 0 if strengths else 1
    slots.take("raid", "move", that=lambda it: not it.is_telling)
    place, speaker = slots.place("attack", "odds"), slots.speaker("by")
    land = slots.first("nation", that=lambda it: it.before in ("in", "into"))
    enemy = slots.first(
        "nation", that=lambda it: it.name in slots.play.scenario.seats and not slots.is_friend(it.name)
    )
    land = land or (None if place else slots.first("nation"))
    theirs = slots.take(
        "unit", that=lambda it: it.number and "SS" in it.name and not slots.is_friend("Germany")
    )
    for each in theirs:
        slots.mentions.remove(each)
    modifier, forces = slots.modifier(), _ground_forces(slots)
    slots.take("unit", that=lambda it: slots.arm(it) not in _AIRCRAFT)
    against = f"{enemy.name if enemy else ''} {', '.join(map(slots.written, theirs))}".strip()
    where = f"{place} in {land.name}" if land else place
    return [
        f"Attack {where}{speaker}: {strengths}{_with(forces)}{modifier}"
        + f", against {against}" * bool(against)
    ]


def support(slots: Slots) -> list[str]:
    if not any(each.is_telling for each in slots.take("support")):
        return []
    slots.take("attack", "place")
    forces = _ground_forces(slots)
    return [f"Support{_with(forces)}"] if forces else []


def _escorts(slots: Slots) -> list[Mention]:
    """Takes the fighters, and any Mosquito in a clause that speaks of escorts."""

    def escorts(unit: Mention) -> bool:
        is_said = any(each.means("escort", "support") for each in slots.clause_of(unit).mentions)
        return (
            is_said and (slots.arm(unit) in FIGHTERS or unit.name == "Mosquito")
            if unit.name.startswith("Mosquito")
            else slots.arm(unit) in FIGHTERS
        )

    found = slots.units(escorts)
    return found if len(found) < len(slots.units()) else []


def raid(slots: Slots) -> list[str]:
    cues, night, day = slots.take("raid"), slots.take("night"), slots.take("day")
    if not (cues or night or day or any(each.name == ">" for each in slots.mentions)):
        return []
    if night or day or any(each.is_telling for each in cues):
        slots.take("attack", "roll")
    elif any(each.is_telling for each in slots.find("attack", "support")):
        return []
    slots.take("escort", "unescorted", "support", "night fighters")
    slots.denies("escort")
    place = slots.place("raid")
    land = slots.first(
        "nation", that=lambda it: not slots.is_friend(it.name) and it.name == country_of(place)
    )
    land = land or slots.first("nation", that=lambda it: it.before in ("in", "occupied"))
    if not (land or country_of(place)):
        land = slots.first("nation", that=lambda it: it.name not in slots.seats)
    escorts, total, modifier = _escorts(slots), slots.figure("total"), slots.modifier()
    bombers = slots.forces(lambda it: it not in escorts)
    total = total or slots.figure("strength")
    if (
        not (bombers and (place or land))
        or (night and day)
        or any(slots.arm(it) not in _AIRCRAFT for it in slots.units())
    ):
        return []
    country = land.name if land else country_of(place)
    where = f" on {place}" * bool(
        place
    ) + f" in {'occupied ' * bool(slots.take('occupied'))}{country}" * bool(country)
    is_the_penalty = night and modifier.endswith("-1") and (slots.find("occupied") or country == "USSR")
    return [
        f"{'Night ' if night else 'Day ' if day else ''}raid{where}{slots.speaker('by')}{_with(bombers)}"
        + f", total strength {total}" * bool(total)
        + ("" if is_the_penalty else modifier)
        + f", escorted by {', '.join(map(slots.written, escorts))}" * bool(escorts)
    ]


def interdict(slots: Slots) -> list[str]:
    if not slots.take("interdict"):
        return []
    slots.take("attack", "raid", "roll", "escort", "has")
    escort = 0 if slots.denies("escort") or slots.take("unescorted") else slots.figure("escort")
    place, modifier, bombers = slots.place("interdict"), slots.modifier(), slots.forces()
    value = "" if escort is None else f", escort {escort}"
    return (
        [f"Interdict convoys{f' on {place}' * bool(place)}{_with(bombers)}{value}{modifier}"]
        if bombers
        else []
    )


def surprise(slots: Slots) -> list[str]:
    italians = slots.take("nation", that=lambda it: it.name == ITALY) or slots.find("fleet")
    cues, caught = slots.take("surprise"), slots.take("intercept")
    if not ((cues and (italians or slots.find("roll", "dice"))) or (caught and italians and not slots.stage)):
        return []
    slots.take("roll", "dice", "attack")
    slots.take("unit", that=lambda it: slots.arm(it) not in _AIRCRAFT)
    place = slots.place("surprise")
    return [f"Surprise the Italian fleet{f' off {place}' * bool(place)}"]


def intercept(slots: Slots) -> list[str]:
    is_asked = slots.stage == "intercept"
    if not (any(each.is_telling for each in slots.take("intercept")) or is_asked):
        return []
    slots.take("raid", "night", "night fighters", "attack", "place", "roll")
    slots.take("unit", that=lambda it: not slots.is_ours(it))
    units = slots.units()
    fighters = [slots.written(each, "at {} hexes", "hexes", "range") for each in units]
    distance = 0 if slots.take("own hex") else slots.figure("hexes", "range")
    of_all = "" if distance is None else f" at {distance} hexes"
    by_day = " by day" * bool(not is_asked and slots.take("day"))
    return [f"Intercept{by_day}{_with(fighters)}{of_all}"] if units else []


def defend(slots: Slots) -> list[str]:
    if slots.stage != "defend":
        place = slots.place("defend") if slots.take("defend", that=lambda it: it.name == "defend") else ""
        forces = _ground_forces(slots) if place else []
        return [f"Always defend {place}{_with(forces)}"] if forces else []
    slots.take("attack", "place", "has", "raid")
    land = slots.figure("land")
    forces = _ground_forces(slots)
    land = land or slots.figure("strength", "defend")
    parts = forces + [f"land strength {land}"] * bool(land)
    return [f"Defend{_with(parts)}"] if parts else []


def usual_answer(slots: Slots) -> list[str]:
    """Declines what the sender is asked, for a denial or a bare call for the dice."""
    answer, *about = {
        "intercept": ("No interception", "intercept", "night fighters", "planes", "raid", "range", "unit"),
        "defend": ("No support", "planes", "unit", "defend", "collect"),
        "attack": ("Break off", "second round", "hit", "hits"),
    }.get(slots.stage, ("",))
    is_declined = slots.denies(*about, "bare") | bool(slots.take("decline", "break off"))
    is_bare = slots.take("roll") and not any(each.is_unknown for each in slots.mentions)
    slots.take(
        *(each for each in about if each not in ("unit", "second round")), "end", that=lambda it: is_declined
    )
    slots.doubt -= 0.9  # any answer is likelier than talk
    return [answer] if answer and (is_declined or (is_bare and slots.stage != "attack")) else []


def air_combat(slots: Slots) -> list[str]:
    """Gives the night fighters' hits, and their choice of another round."""
    if slots.stage != "attack":
        return []
    slots.doubt -= 0.8  # any answer is likelier than talk
    theirs = slots.take("unit", that=lambda it: not slots.is_ours(it)) if slots.take("hit", "hits") else []
    own = [slots.written(each) for each in slots.units()]
    if theirs:
        count = slots.figure("hits")
        return [f"Hit {count} {theirs[0].name}" if count else f"Hit {', '.join(map(slots.written, theirs))}"]
    slots.take("attack", "raid")
    return [f"Second round{_with(own)}"] if slots.take("second round") else []


def press_on(slots: Slots) -> list[str]:
    if slots.stage != "bomb":
        return []
    if slots.take("turn back"):
        return ["Turn back"]
    strength = slots.figure("strength", "left", "total", or_bare=True)
    slots.take("press on", "raid", "unit", "place")
    return [f"Bomb with strength {strength}"] if strength else []


def night_fighters(slots: Slots) -> list[str]:
    is_said = slots.take("night fighters") and slots.take("proclaim")
    slots.take("unit", that=lambda it: not it.number)
    return [f"Proclaim night fighters{slots.seat()}"] if is_said else []


def window(slots: Slots) -> list[str]:
    if not slots.take("window") or not slots.is_friend("UK"):
        return []
    slots.take("proclaim", "spend", "night fighters")
    return [f"Use Window{slots.seat()}"]


def flak(slots: Slots) -> list[str]:
    hits = slots.figure("hits") if slots.take("flak") else None
    column = slots.first("printed")
    times = [each.name for each in slots.take("multiplied")]
    return (
        [f"Flak: {hits} hits {' '.join(times)}{f', column {column.name}' if column else ''}"] if hits else []
    )


FIGHTS = (
    usual_answer,
    air_combat,
    press_on,
    defend,
    surprise,
    intercept,
    interdict,
    raid,
    attack,
    support,
    window,
    night_fighters,
    flak,
)
