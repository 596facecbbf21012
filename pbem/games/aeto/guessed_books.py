"""Each function fills the slots of an order about units, EPs, nations or the turn, or returns no order."""

import re

from pbem.games.aeto.mentions import Mention
from pbem.games.aeto.scenario import GREECE
from pbem.games.aeto.slots import Slots

_PURPOSE = re.compile(
    r"\b(?:on|for|from|in respect of) (?!(?:me|us|my|our|this)\b)(?P<what>[^,.;!?()]*\w)", re.IGNORECASE
)
_COURTESY = re.compile(r"(?i)(?: (?:please|pls|plz|thanks|thx|this (?:month|turn|season)))+$")


def _purpose(text: str) -> str:
    found = _PURPOSE.search(text)
    return _COURTESY.sub("", found["what"]) if found else ""


def _cued(slots: Slots, *senses: str) -> bool:
    """Takes the cues for an order, which is the less likely if they are all as often only talk."""
    cues = slots.take(*senses)
    slots.doubt += 0 if any(each.is_telling for each in cues) else 0.4
    return bool(cues)


def _tries(slots: Slots, *senses: str) -> bool:
    """Takes the words of a roll that costs 1 EP."""
    paid = slots.take("number", that=lambda it: it.number == 1 and "eps" in it.senses)
    slots.take("spend")
    return bool(slots.take(*senses, "roll", "dice") or paid)


def greece(slots: Slots) -> list[str]:
    is_named = slots.take("nation", "place", that=lambda it: it.name == GREECE)
    is_news = slots.find("Axis", "Allies") and not slots.find("roll", "eps")
    is_tried = is_named and not is_news and slots.is_friend("UK") and _tries(slots, "join")
    return ["Activate Greece"] if is_tried else []


def improve(slots: Slots) -> list[str]:
    is_named = slots.take("unit", that=lambda it: it.name == "He-177")
    return ["Improve the He-177"] if is_named and _tries(slots, "improve") else []


def _priced(slots: Slots, verb: str) -> list[str]:
    """Gives an order for each type, with its price. A sum for several types only adds them up."""
    units, speaker = slots.units(), slots.speaker()
    is_sum = len(units) == 1 and (units[0].number or 1) > 1
    sums = [
        it
        for it in slots.find("number")
        if "each" not in it.senses and (it.before == "for" or "eps" in it.senses)
    ]
    if (
        is_sum
        and sums
        and not any("each" in it.senses for it in slots.find("number"))
        and sums[0].before not in ("at", "@", "")
    ):
        slots.used.add(sums[0])
        groups = [f"{slots.written(units[0])} for {sums[0].number} EPs"]
    else:
        groups = [slots.written(each, "at {} each", "eps", "price") for each in units]
    if (
        len(units) == 1
        and " EPs" not in groups[0]
        and " each" not in groups[0]
        and (price := slots.figure("eps", "price"))
    ):
        groups = [f"{groups[0]} for {price} EPs"]
    slots.take("spend", "add", that=lambda it: not it.means("eliminate"))
    delay = slots.figure("seasons") if len(units) == 1 else None
    free = " free" * bool(verb == "Replenish" and slots.take("free"))
    if groups and not free and len(slots.seats) == 1 and not any(each.nation for each in units):
        groups = [", ".join(groups)]
    return [f"{verb} {each}{free}{f', delay {delay} seasons' * bool(delay)}{speaker}" for each in groups]


def free_unit(slots: Slots) -> list[str]:
    if not (slots.take("free unit") or (slots.take("free") and not slots.find("replenish", "refit"))):
        return []
    slots.take("build", "conquer", "add")
    return [f"Free unit: {slots.written(each)}{slots.speaker()}" for each in slots.units()]


def replenish(slots: Slots) -> list[str]:
    if not _cued(slots, "replenish"):
        return []
    slots.take("eliminate", that=lambda it: it.before in ("from", "i", "we", "of", "my", "season"))
    return _priced(slots, "Replenish")


def refit(slots: Slots) -> list[str]:
    slots.take("damaged")
    return _priced(slots, "Refit") if _cued(slots, "refit") else []


def build(slots: Slots) -> list[str]:
    return _priced(slots, "Build") if _cued(slots, "build") else []


def add(slots: Slots) -> list[str]:
    cues = slots.take("add")
    where = "the pool" if any(each.name in ("pool", "fp") for each in cues) else "play"
    return (
        [f"Add {slots.written(each)} to {where}{slots.speaker()}" for each in slots.units()] if cues else []
    )


def deplete(slots: Slots) -> list[str]:
    units, speaker = slots.units() if _cued(slots, "deplete") else [], slots.speaker()
    return [f"Deplete {slots.written(each)}{speaker}" for each in units]


def eliminate(slots: Slots) -> list[str]:
    units, speaker = slots.units() if _cued(slots, "eliminate") else [], slots.speaker()
    marks = slots.take("cut off")
    slots.take("place")
    slots.take(
        "attack",
        "raid",
        "flak",
        "add",
        that=lambda it: it.before in ("in", "to", "by", "during", "on", "eliminated"),
    )
    cues = [each.name for each in slots.find("eliminate")]
    has_victims = any(
        not slots.is_ours(it) and it.number and slots.mentions[slots.mentions.index(it) - 1].name in cues
        for it in slots.find("unit")
    )
    if not units or has_victims:
        return []
    is_of_all = any(
        slots.mentions.index(mark) < slots.mentions.index(units[0])
        or any("all" in each.senses for each in slots.clause_of(mark).mentions)
        or slots.clause_of(mark).sentence > slots.clause_of(units[-1]).sentence
        for mark in marks
    )
    orders = []
    for unit in units:
        some = next((it for it in slots.after(unit) if it.means("number") and "cut off" in it.senses), None)
        slots.used.update(filter(None, [some]))
        count, _, name = slots.written(unit).partition(" ")
        cut_off = int(count) if is_of_all or set(marks) & set(slots.after(unit)) else 0
        cut_off = min(some.number or 0, cut_off) if some and not is_of_all else cut_off
        parts = ((int(count) - cut_off, ""), (cut_off, " out of supply"))
        orders += [f"Eliminate {n} {name}{words}{'' if unit.nation else speaker}" for n, words in parts if n]
    return orders


def exchange(slots: Slots) -> list[str]:
    units = slots.take("unit", that=slots.is_ours) if _cued(slots, "exchange") else []
    slots.take("improve")
    return [f"Exchange {slots.written(units[0])} for {units[1].name}"] if len(units) == 2 else []


def base(slots: Slots) -> list[str]:
    units = slots.units(lambda it: it.name in slots.play.scenario.lists.flying_boats)
    kind = ", a port" if slots.take("port") else ", a small island airbase" if slots.take("island") else ""
    if not (units and (slots.take("base") or kind)):
        return []
    land = slots.first("nation", that=lambda it: it.name not in slots.seats)
    place = slots.place("base") or (land.name if land else "")
    return [f"Base {slots.written(each)}{f' at {place}' * bool(place)}{kind}" for each in units]


def note(slots: Slots) -> list[str]:
    unit = slots.first("unit", that=lambda it: slots.is_ours(it) and (it.number or 1) == 1)
    slots.take("note", "has")
    values = {name: slots.figure(name) for name in ("strength", "rating", "range")} | {
        "price": slots.figure("price", "eps")
    }
    said = [f"{name} {value}" for name, value in values.items() if value is not None]
    if (
        unit
        and not said
        and (
            bare := slots.first(
                "number", that=lambda it: it.before in ("is", "are") and it.senses <= {"each"}
            )
        )
    ):
        said = [f"strength {bare.number}"]
    slots.doubt += 0.5
    return [f"Note {unit.name}: {', '.join(said)}"] if unit and said else []


def eps(slots: Slots) -> list[str]:
    is_named = any(each.is_telling for each in slots.find("collect", "has", "spend", "transfer"))
    sum_ = slots.first("number", that=lambda it: "eps" in it.senses and not it.is_optional)
    sum_ = sum_ or slots.first(
        "number",
        that=lambda it: (
            (is_named or slots.find("eps"))
            and it.senses <= {"strength", "price", "eps", "total", "left"}
            and (
                not it.is_optional
                or len(slots.clauses) == 1
                and any(each.name in ("my", "i") for each in slots.mentions)
            )
            and it.name != "one"
        ),
    )
    if not sum_:
        return []
    clause, amount = slots.clause_of(sum_), abs(sum_.number or 0)
    ally = slots.first(
        "nation",
        that=lambda it: (
            slots.is_friend(it.name)
            and (it.before in ("to", ">") or (slots.find("transfer") and it.name not in slots.seats))
            and it.name not in slots.seats[: len(slots.seats) == 1]
        ),
    )
    if ally:
        slots.take("transfer", "has")
        return [f"Transfer {amount} EPs to {ally.name}{slots.speaker('from')}"]
    if slots.take("every season") and slots.take("collect"):
        return [f"Income {amount} EPs{slots.speaker()}"]
    cues = [each for each in clause.mentions if each.means("collect", "spend", "has")] or slots.find(
        "collect", "spend", "has"
    )
    cues.sort(key=lambda it: (not it.is_telling, it.means("has")))
    said = next((it for cue in cues for it in ("spend", "collect", "has") if cue.means(it)), "")
    verb = {"+": "collect", "-": "spend"}.get(sum_.name[0], said)
    purpose = _purpose(clause.text)
    is_at_odds = said not in (verb, "has") and any(each.is_telling for each in cues)
    if is_at_odds or (not verb and any(each.is_unknown or each.is_telling for each in slots.mentions)):
        return []
    slots.take(verb)
    slots.doubt += 0.2
    if verb in ("", "has"):
        return [f"I have {amount} EPs{slots.speaker()}"]
    slots.take("word", "place", that=lambda it: it in clause.mentions and it.typed in purpose)
    return [
        f"{verb.title()} {amount} EPs{slots.speaker()}"
        + f" {'on' if verb == 'spend' else 'from'} {purpose}" * bool(purpose)
    ]


def _countries(slots: Slots) -> list[Mention]:
    """Takes the countries that something befalls. One with a seat counts only if no other is named."""
    named = [
        it
        for it in slots.find("nation")
        if it.name not in slots.seats and it.before not in ("by", "to", "in", "from")
    ]
    named = [it for it in named if it.name in slots.play.scenario.nations]
    found = [it for it in named if it.name not in slots.play.scenario.seats] or [
        it for it in named if not slots.is_friend(it.name)
    ]
    return list({each.name: each for each in slots.take("nation", that=lambda it: it in found)}.values())


def politics(slots: Slots) -> list[str]:
    for sense, verb in (("liberate", "Liberate"), ("conquer", "Conquer"), ("war", "Declare war on")):
        is_entry = slots.find("Axis", "Allies", "join") and not any(it.is_telling for it in slots.find(sense))
        if slots.find(sense) and not is_entry and _cued(slots, sense):
            countries = _countries(slots)
            slots.take("place", "proclaim")
            victor = slots.first(
                "nation",
                that=lambda it: (
                    it.name in slots.play.scenario.seats
                    and (it.name in slots.seats or it.before in ("by", "to"))
                ),
            )
            return [f"{verb} {each.name}{f' by {victor.name}' if victor else ''}" for each in countries]
    sides, joins = slots.take("Axis", "Allies"), slots.take("join")
    if not (sides or any(each.is_telling for each in joins) or (joins and slots.find("war"))):
        return []
    slots.take("war")
    is_ours = not sides or sides[-1].means(slots.play.side(slots.seats[0]))
    slots.doubt += 1.5 * (len({side for each in sides for side in each.senses}) > 1) + 0.2 * (not joins)
    names = [each.name for each in _countries(slots) if each.name not in slots.play.scenario.seats]
    # Activate would pay and roll for Greece.
    return [
        f"{'Activate' if is_ours else 'Declare war on'} {it}"
        for it in names
        if not (is_ours and it == GREECE)
    ]


def move(slots: Slots) -> list[str]:
    """Checks a move only for a nation that some countries are closed to."""
    nations = slots.play.scenario.nations
    barred = [name for name in nations if nations[name].barred]
    mover = slots.first("unit", that=lambda it: it.nation in barred) or slots.first(
        "nation", that=lambda it: it.name in barred
    )
    goal = slots.first("nation", "place", that=lambda it: it.before != "from")
    slots.take("unit")
    is_said = mover and goal and slots.take("move")
    return [f"Move {mover.nation or mover.name} units into {goal.name}"] if is_said and mover and goal else []


def general(slots: Slots) -> list[str]:
    cues, hexes = slots.take("general"), slots.figure("stacks", "hexes")
    on_map = 0 if slots.denies("general", "on map") else slots.figure("on map")
    on_map = (
        slots.figure("general") if on_map is None and any(it.name == "generals" for it in cues) else on_map
    )
    if not (cues or (hexes and slots.find("stacks"))):
        return []
    slots.take("roll", "has", "join")
    slots.take("number", that=lambda it: it.number == 1 and "general" in it.senses)
    names = [
        it
        for it in slots.find("name")
        if it.before or any(each.means("general") for each in slots.clause_of(it).mentions)
    ]
    name = names[0].typed if names else ""
    if not hexes and slots.take("withdraw"):
        return [f"Withdraw general {name}"]
    counts = f", {hexes} stacked hexes" * bool(hexes) + f", {on_map} on the map" * (on_map is not None)
    return (
        [f"Bring in general {name}{slots.speaker()}{counts}"]
        if hexes or (names and slots.find("roll", "proclaim"))
        else []
    )


def roll(slots: Slots) -> list[str]:
    clause, dice = slots.clauses[-1], slots.first("dice")
    is_called = clause.mentions[:1] and clause.mentions[0].name in ("roll", "dr") and not slots.stage
    purpose = _purpose(re.sub(r"(?i)\bto\b", "for", clause.text, count="for " not in clause.text))
    if dice and not purpose:
        purpose = " ".join(
            each.typed
            for each in slots.mentions
            if each.means("place", "name", "attack") or (each.is_unknown and each.name != "need")
        )
    if not ((dice or is_called) and purpose) or len(slots.clauses) > 2 or "iron ore" in purpose.lower():
        return []
    slots.take("roll")
    slots.used.update(each for each in clause.mentions if each.typed in purpose)
    slots.doubt += 0.3
    return [f"roll {dice.name if dice else '1d6'} for {purpose}"]


def end(slots: Slots) -> list[str]:
    def ends(word: Mention) -> bool:
        others = slots.clause_of(word).mentions
        is_bare = not any(it.is_unknown for it in others)
        is_alone = not any(it.means("unit", "number") or it.is_telling for it in others)
        return is_alone and (is_bare or any(it.means("month", "season") for it in others))

    idles = slots.take("denial", that=lambda it: it.name == "nothing" and {"month", "bare"} <= it.senses)
    if not (slots.take("end") + slots.take("finish", that=ends) or idles):
        return []
    slots.doubt -= 0.9
    is_season = slots.find("season") and not slots.find("month")
    return [f"End {'season' if is_season else 'month'}{slots.seat()}"]


BOOKS = (
    greece,
    improve,
    free_unit,
    replenish,
    refit,
    deplete,
    eliminate,
    exchange,
    base,
    build,
    add,
    general,
    move,
    politics,
    eps,
    note,
    roll,
    end,
)
