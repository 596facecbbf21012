"""Each function fills the slots of a raid, an attack or an answer to one. It returns nothing if it cannot."""

from pbem.games.aeto.gazetteer import country_of
from pbem.games.aeto.mentions import Mention
from pbem.games.aeto.scenario import FIGHTERS, ITALY, UK
from pbem.games.aeto.slots import Slots
from pbem.text.words import clause

_AIRCRAFT = (*FIGHTERS, "bomber", "naval aircraft")
_OF_LAND_STRENGTH = {"attack", "defend", "strength", "land", "theirs", "total"}
_USUAL_ANSWERS = {  # each with what a player denies who gives it
    "intercept": ("No interception", "intercept", "night fighters", "planes", "raid", "range"),
    "defend": ("No support", "planes", "defend", "collect"),
    "attack": ("Break off", "hit", "hits"),
}
_AN_ANSWER = -0.9  # from a player who is asked, it is likelier than talk


def _ground_forces(slots: Slots) -> str:
    slots.denies("planes", "unit", "leader", "general")
    slots.take("support", "defend", "roll")
    units = slots.forces(lambda it: it.arm in _AIRCRAFT or "SS" in it.name or it.nation)
    is_led = slots.take("leader") or ("SS" in units and slots.take("general"))
    return f"{units}, SS general" if is_led else units


def _strengths(slots: Slots) -> str:
    """Takes the two land strengths, which may stand apart: "I have 25, and he has 10"."""
    pair = slots.first("odds", that=lambda it: not it.is_optional) or slots.first("odds", "printed")
    if pair:
        return pair.name
    of_units = [it for unit in slots.find("unit") for it in slots.after(unit)[:2] if it in slots.beside(unit)]
    loose = slots.find("number", that=lambda it: it.senses <= _OF_LAND_STRENGTH and it.name != "one")
    both = [each for each in loose if each not in of_units][:2]
    both.sort(key=lambda it: bool(it.senses & {"defend", "theirs"}))
    slots.used.update(both if both[1:] else ())
    return f"{both[0].number} to {both[1].number}" if both[1:] else ""


def _attack(slots: Slots) -> str:
    is_cued = slots.take("attack") or slots.find("odds", that=lambda it: not it.is_optional)
    strengths = _strengths(slots) if is_cued else ""
    if not (strengths or (slots.tells("attack") and slots.find("unit"))):
        return ""
    slots.doubt += 0 if strengths else 1
    slots.take("raid", "move", that=lambda it: not it.is_telling)
    place, speaker = slots.place("attack", "odds"), slots.speaker()
    land = slots.nation(after=("in", "into"))
    enemy = slots.nation([it.name for it in slots.find("nation") if it.is_enemy])
    land = land or ("" if place else slots.nation())
    theirs = slots.take("unit", that=lambda it: it.is_enemy and it.number and "SS" in it.name)
    against = clause(", against", f"{enemy} {', '.join(map(slots.written, theirs))}".strip())
    forces = slots.modifier() + clause("with", _ground_forces(slots))
    slots.take("unit", that=lambda it: it.arm not in _AIRCRAFT)
    return f"Attack {place}{clause('in', land)}{clause('by', speaker)}: {strengths}{forces}{against}"


def _support(slots: Slots) -> str:
    slots.take("attack", "place")
    return clause("Support with", _ground_forces(slots)) if slots.tells("support") else ""


def _escorts(slots: Slots) -> list[Mention]:
    """Takes the fighters that go with bombers. A Mosquito may be either, and so must be called an escort."""
    fighters = slots.units(lambda it: it.arm in FIGHTERS or "Mosquito" in it.name)
    found = [it for it in fighters if "Mosquito" not in it.name or slots.beside(it, "escort", "support")]
    return found if len(found) < len(slots.units()) else []


def _raid(slots: Slots) -> str:
    night, day = slots.take("night"), slots.take("day")
    if night or day or slots.tells("raid"):
        slots.take("attack", "roll")
    elif slots.tells("attack", "support") or not slots.find("raid"):
        return ""
    slots.take("raid", "escort", "unescorted", "support", "night fighters")
    slots.denies("escort")
    place = slots.place("raid")
    country = slots.nation([country_of(place)]) or slots.nation(after=("in", "occupied")) or country_of(place)
    country = country or slots.nation({it.name for it in slots.find("nation")} - set(slots.seats))
    escorts, total, modifier = _escorts(slots), slots.figure("total"), slots.modifier()
    bombers = slots.forces(lambda it: it not in escorts)
    if (
        not (bombers and (place or country))
        or (night and day)
        or slots.units(lambda it: it.arm not in _AIRCRAFT)
    ):
        return ""
    is_occupied = bool(slots.take("occupied"))
    if night and modifier.endswith("-1") and (is_occupied or country == "USSR"):
        modifier = ""  # the judge applies that one itself
    return (
        f"{'Night' if night else 'Day' if day else ''} raid{clause('on', place)}"
        f"{clause('in occupied' if is_occupied else 'in', country)}{clause('by', slots.speaker())}"
        f" with {bombers}{clause(', total strength', total or slots.figure('strength'))}{modifier}"
        f"{clause(', escorted by', ', '.join(map(slots.written, escorts)))}"
    )


def _interdict(slots: Slots) -> str:
    if not (slots.take("interdict") and slots.units()):
        return ""
    slots.take("attack", "raid", "roll", "escort", "has")
    escort = 0 if slots.denies("escort") or slots.take("unescorted") else slots.figure("escort")
    route, modifier = clause("on", slots.place("interdict")), slots.modifier()
    value = "" if escort is None else f", escort {escort}"
    return f"Interdict convoys{route} with {slots.forces()}{modifier}{value}"


def _surprise(slots: Slots) -> str:
    is_at_sea = slots.take("nation", that=lambda it: it.name == ITALY) or slots.find("fleet")
    is_called = slots.take("surprise") and (is_at_sea or slots.find("roll", "dice"))
    is_caught = slots.take("intercept") and is_at_sea and not slots.stage
    slots.take("roll", "dice", "attack", "number", that=lambda it: "eps" not in it.senses)
    slots.take("unit", that=lambda it: it.arm not in _AIRCRAFT)
    return f"Surprise the Italian fleet{clause('off', slots.place())}" if is_called or is_caught else ""


def _intercept(slots: Slots) -> str:
    is_asked = slots.stage == "intercept"
    if not ((slots.tells("intercept") or is_asked) and slots.units()):
        return ""
    slots.take("intercept", "raid", "night", "night fighters", "attack", "place", "roll", "unit")
    fighters = ", ".join(slots.written(each, "at {} hexes", "hexes", "range") for each in slots.units())
    distance = 0 if slots.take("own hex") else slots.figure("hexes", "range")
    by_day = "by day" if slots.take("day") and not is_asked else ""
    return f"Intercept {by_day} with {fighters} {'' if distance is None else f'at {distance} hexes'}"


def _defend(slots: Slots) -> str:
    if slots.stage != "defend":
        place = slots.place("defend") if slots.find("defend", that=lambda it: it.name == "defend") else ""
        return clause(f"Always defend {place} with", _ground_forces(slots)) if place else ""
    slots.take("attack", "place", "has", "raid")
    land, forces = slots.figure("land"), _ground_forces(slots)
    return clause(
        "Defend with", forces + clause(", land strength", land or slots.figure("strength", "defend"))
    )


def _usual_answer(slots: Slots) -> str:
    """Declines what the sender is asked, for a denial or a bare call for the dice."""
    answer, *denied = _USUAL_ANSWERS.get(slots.stage, ("",))
    slots.doubt += _AN_ANSWER
    if slots.denies(*denied, "unit", "second round", "bare") | bool(slots.take("decline", "break off")):
        slots.take(*denied, "end")
        return answer
    is_bare = slots.take("roll") and not any(each.is_unknown for each in slots.mentions)
    return answer if is_bare and slots.stage != "attack" else ""


def _air_combat(slots: Slots) -> str:
    """Gives the night fighters' hits, their choice of another round, or the raider's of going on."""
    slots.doubt += _AN_ANSWER
    if slots.stage == "bomb":
        slots.take("press on", "raid", "unit", "place")
        strength = slots.first("number")
        return (
            "Turn back"
            if slots.take("turn back")
            else clause("Bomb with strength", strength and strength.number)
        )
    if slots.stage != "attack":
        return ""
    own = ", ".join(map(slots.written, slots.units()))
    if slots.take("hit", "hits") and (theirs := slots.take("unit", that=lambda it: it.is_enemy)):
        count = slots.figure("hits")
        return f"Hit {count} {theirs[0].name}" if count else f"Hit {', '.join(map(slots.written, theirs))}"
    slots.take("attack", "raid")
    return f"Second round{clause('with', own)}" if slots.take("second round") else ""


def _proclaim(slots: Slots) -> str:
    slots.take("unit", that=lambda it: not it.number)
    is_said = slots.take("night fighters") and slots.take("proclaim")
    return f"Proclaim night fighters{clause('for', slots.speaker(seats_only=True))}" if is_said else ""


def _window(slots: Slots) -> str:
    slots.take("proclaim", "spend", "night fighters")
    slots.take("nation", "unit", that=lambda it: it.name == UK or it.is_enemy)
    return "Use Window" if slots.take("window") else ""


def _flak(slots: Slots) -> str:
    hits, column = slots.figure("hits") if slots.take("flak") else None, slots.first("printed")
    times = " ".join(each.name for each in slots.take("multiplied"))
    return f"Flak: {hits} hits {times}{clause(', column', column and column.name)}" if hits else ""


# Of two that fit as well, the first is taken.
ANSWERS = (_usual_answer, _air_combat, _defend)
FIGHTS = (_surprise, _intercept, _interdict, _raid, _attack, _support, _window, _proclaim, _flak)
