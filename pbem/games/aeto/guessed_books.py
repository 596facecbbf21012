"""Each function fills the slots of orders about units, EPs, nations or the turn, and gives one a line."""

import re

from pbem.games.aeto.mentions import Mention
from pbem.games.aeto.scenario import GREECE, UK
from pbem.games.aeto.slots import Slots
from pbem.text.words import clause

_PURPOSE = re.compile(
    r"\b(?:on|for|from|in respect of) (?!(?:me|us|my|our|this)\b)(?P<what>[^,.;!?()]*?\w)"
    r"(?: (?:please|pls|plz|thanks|thx|this (?:month|turn|season)))* *(?:[,.;!?()]|$)",
    re.IGNORECASE,
)
_MOST_GENERALS = 10  # that one line brings in
_OF_EPS = ("spend", "collect", "has")


def _purpose(slots: Slots, text: str) -> str:
    """Takes the player's own words for what some EPs or dice are for."""
    words = found["what"] if (found := _PURPOSE.search(text)) else ""
    slots.used.update(
        each for each in slots.mentions if each.typed in words.split() and not each.means("unit")
    )
    return words


def _cued(slots: Slots, sense: str) -> bool:
    """Takes the cues for an order, which is the less likely if they are all as often only talk."""
    slots.doubt += 0 if slots.tells(sense) else 0.4
    return bool(slots.take(sense))


def _tries(slots: Slots, sense: str) -> bool:
    """Takes the words of a roll that costs 1 EP."""
    paid = slots.take("number", that=lambda it: it.number == 1 and "eps" in it.senses)
    slots.take("spend")
    return bool(slots.take(sense, "roll", "dice") or paid)


def _greece(slots: Slots) -> str:
    is_named = slots.take("nation", "place", that=lambda it: it.name == GREECE)
    is_news = slots.find("Axis", "Allies") and not slots.find("roll", "eps")
    return (
        "Activate Greece" if is_named and not is_news and UK in slots.seats and _tries(slots, "join") else ""
    )


def _improve(slots: Slots) -> str:
    is_named = slots.take("unit", that=lambda it: it.name == "He-177")
    is_paid_for = slots.tells("improve") and slots.find("eps")  # no other type can be improved
    return "Improve the He-177" if (is_named or is_paid_for) and _tries(slots, "improve") else ""


def _each(slots: Slots, order: str) -> str:
    """Gives an order for each group of units, which is put in the place of {}."""
    speaker = clause("for", slots.speaker())
    return "\n".join(order.format(slots.written(each)) + speaker for each in slots.units())


def _priced(slots: Slots, verb: str) -> str:
    """Gives units with their prices. The grammar tells the price of each from that of them all."""
    units, speaker = slots.units(), clause("for", slots.speaker())
    slots.take("spend", "add", that=lambda it: not it.means("eliminate"))
    is_each = slots.find("number", that=lambda it: "each" in it.senses or it.before in ("at", "@"))
    sums = slots.find("number", that=lambda it: it.before == "for" or it.senses & {"eps", "price"})
    sums = [each for each in sums if each not in slots.used]
    if len(units) == 1 and sums and not is_each:
        slots.used.add(sums[0])
        groups = [f"{slots.written(units[0])} for {sums[0].number} EPs"]
    else:
        groups = [slots.written(each, "at {} each", "eps", "price") for each in units]
    rest = " all free" if verb == "Replenish" and slots.take("free") else ""
    rest += clause(", delay", slots.figure("seasons") if len(units) == 1 else None) + speaker
    is_one_nation = len(slots.seats) == 1 and not any(each.nation for each in units)
    return "\n".join(
        f"{verb} {each}{rest}" for each in ([", ".join(groups)] if is_one_nation else groups) if each
    )


def _free_unit(slots: Slots) -> str:
    is_free = slots.take("free unit", "free") and not slots.find("replenish", "refit")
    slots.take("build", "conquer", "add")
    price = slots.figure("price", "eps") if len(slots.units()) == 1 else None
    note = f"Note {slots.units()[0].name}: price {price}\n" if price else ""
    return note + _each(slots, "Free unit: {}") if is_free else ""


def _replenish(slots: Slots) -> str:
    slots.take("eliminate", that=lambda it: it.before in ("from", "i", "we", "of", "my", "season"))
    return _priced(slots, "Replenish") if _cued(slots, "replenish") else ""


def _refit(slots: Slots) -> str:
    slots.take("damaged")
    return _priced(slots, "Refit") if _cued(slots, "refit") else ""


def _build(slots: Slots) -> str:
    if slots.find("build", that=lambda it: it.name.endswith(" price")) and (price := slots.figure("eps")):
        return f"Note BB: price {price}\n{_priced(slots, 'Build')}" if _cued(slots, "build") else ""
    return _priced(slots, "Build") if _cued(slots, "build") else ""


def _add(slots: Slots) -> str:
    is_to_pool = slots.find("add", that=lambda it: it.name.endswith(("pool", "fp")))
    slots.doubt += 0 if slots.tells("add") or not is_to_pool else 1
    return _each(slots, "Add {} to the pool" if is_to_pool else "Add {} to play") if slots.take("add") else ""


def _deplete(slots: Slots) -> str:
    return _each(slots, "Deplete {}") if _cued(slots, "deplete") else ""


def _eliminate(slots: Slots) -> str:
    units, speaker, marks = slots.units(), clause("for", slots.speaker()), slots.take("cut off")
    at = slots.mentions.index
    has_victims = slots.find("unit", that=lambda it: it.is_enemy and slots.mentions[at(it) - 1].is_telling)
    if not (units and _cued(slots, "eliminate")) or has_victims:
        return ""
    slots.take(
        "place", "attack", "raid", "flak", "add", that=lambda it: it.before in ("in", "at", "to", "by", "on")
    )
    is_of_all = any(
        at(mark) < at(units[0])
        or any("all" in each.senses for each in slots.beside(mark))
        or slots.clause_of(mark).sentence > slots.clause_of(units[-1]).sentence
        for mark in marks
    )
    orders = []
    for unit in units:
        after = slots.after(unit)
        some = [it for it in after if it.means("number") and "cut off" in it.senses][:1]
        slots.used.update(some)
        count, _, name = slots.written(unit).partition(" ")
        cut_off = int(count) if is_of_all or set(marks) & set(after) else 0
        cut_off = min(some[0].number or 0, cut_off) if some and not is_of_all else cut_off
        parts = ((int(count) - cut_off, ""), (cut_off, " out of supply"))
        orders += [f"Eliminate {n} {name}{words}{'' if unit.nation else speaker}" for n, words in parts if n]
    return "\n".join(orders)


def _exchange(slots: Slots) -> str:
    units = slots.take("unit") if _cued(slots, "exchange") else []
    return f"Exchange {slots.written(units[0])} for {units[1].name}" if len(units) == 2 else ""


def _base(slots: Slots) -> str:
    kind = ", a port" if slots.take("port") else ", a small island airbase" if slots.take("island") else ""
    is_a_flying_boat = slots.find("unit", that=lambda it: it.name in slots.play.scenario.lists.flying_boats)
    if not (is_a_flying_boat and (slots.take("base") or kind)):
        return ""
    return _each(
        slots,
        f"Base {{}}{clause('at', slots.place('base') or slots.nation(after=('at', 'in', 'to', 'on')))}{kind}",
    )


def _note(slots: Slots) -> str:
    unit = slots.first("unit", that=lambda it: not it.is_enemy and (it.number or 1) == 1)
    slots.take("note", "has")
    slots.doubt += 0.5
    values = "".join(clause(name, slots.figure(name)) for name in ("strength", "rating", "range"))
    at = slots.first("number", that=lambda it: it.before == "at" and slots.find("note"))
    values += clause("price", at.number if at else slots.figure("price", "eps"))
    bare = None if values else slots.first("number", that=lambda it: it.before in ("is", "are"))
    return clause(f"Note {unit.name}:", values or clause("strength", bare and bare.number)) if unit else ""


def _sum_of_eps(slots: Slots) -> Mention | None:
    """Takes a sum. One such as "64 left" only adds up other orders, unless the player calls it theirs."""
    is_mine = any(each.name in ("my", "i") for each in slots.mentions) and not slots.clauses[1:]
    sums = slots.find("number", that=lambda it: it.name != "one" or "eps" in it.senses)
    sums = [it for it in sums if not it.is_optional or (is_mine and it.senses) or it.senses == {"eps"}]
    if not (slots.tells(*_OF_EPS, "transfer") or slots.find("eps")):
        return None
    return slots.first(
        "number", that=lambda it: it in sums and it.senses <= {"eps", "strength", "price", "total", "left"}
    )


def _eps(slots: Slots) -> str:
    if not (found := _sum_of_eps(slots)):
        return ""
    amount = f"{abs(found.number or 0)} EPs"
    allies = {it.name for it in slots.find("nation") if not it.is_enemy} & set(slots.play.scenario.nations)
    ally = slots.nation(allies - set(slots.seats)) if slots.find("transfer") else ""
    if ally := ally or (slots.nation(allies, after=("to", ">")) if slots.seats[1:] else ""):
        slots.take("transfer", "has")
        return f"Transfer {amount} to {ally}{clause('from', slots.speaker())}"
    amount += clause("for", slots.speaker())
    if slots.take("every season") and slots.take("collect"):
        return f"Income {amount}"
    cues = sorted(
        slots.beside(found, *_OF_EPS) or slots.find(*_OF_EPS),
        key=lambda it: (not it.is_telling, it.means("has")),
    )
    said = next((sense for cue in cues for sense in _OF_EPS if cue.means(sense)), "")
    verb = {"+": "collect", "-": "spend"}.get(found.name[0], said)
    is_unclear = not verb and any(each.is_unknown or each.is_telling for each in slots.mentions)
    if is_unclear or (said not in (verb, "has") and slots.tells(said)):
        return ""
    slots.take(verb)
    slots.doubt += -0.4 if verb == "has" else 0.2  # a balance is worth checking, even one that is "left"
    if verb in ("", "has"):
        return f"I have {amount}"
    purpose = _purpose(slots, slots.clause_of(found).text)
    return f"{verb} {amount}{clause('on' if verb == 'spend' else 'from', purpose)}"


def _countries(slots: Slots) -> list[str]:
    """Takes the countries that something befalls. An enemy with a seat counts only if no other is named."""
    scenario = slots.play.scenario
    named = slots.find("nation", that=lambda it: it.before not in ("by", "to", "in", "from"))
    found = [it for it in named if it.name in scenario.nations and it.name not in scenario.seats]
    found = found or [each for each in named if each.is_enemy]
    slots.used.update(found)
    return list(dict.fromkeys(each.name for each in found))


def _conquest(slots: Slots) -> str:
    for sense, verb in (("liberate", "Liberate"), ("conquer", "Conquer"), ("war", "Declare war on")):
        if slots.tells(sense) or (slots.find(sense) and not slots.find("Axis", "Allies", "join")):
            _cued(slots, sense)
            slots.take("place", "proclaim")
            countries = _countries(slots)
            victor = slots.nation(slots.seats) or slots.nation(slots.play.scenario.seats, after=("by", "to"))
            return "\n".join(f"{verb} {each}{clause('by', victor)}" for each in countries)
    return ""


def _entry(slots: Slots) -> str:
    """Records a country's entry. One that joins the enemy is at war with the sender."""
    sides, joins = slots.take("Axis", "Allies"), slots.take("join")
    if not (sides or slots.tells("join") or (joins and slots.find("war"))):
        return ""
    slots.take("war")
    slots.doubt += (1.5 if slots.find("Axis") and slots.find("Allies") else 0) + (0 if joins else 0.2)
    names = [each for each in _countries(slots) if each not in slots.play.scenario.seats]
    if sides and not sides[-1].means(slots.play.side(slots.seats[0])):
        return "\n".join(f"Declare war on {each}" for each in names)
    return "\n".join(
        f"Activate {each}" for each in names if each != GREECE
    )  # for which that would pay and roll


def _move(slots: Slots) -> str:
    """Checks a move only for a nation that some countries are closed to."""
    barred = [name for name, nation in slots.play.scenario.nations.items() if nation.barred]
    mover = next((it.nation for it in slots.take("unit") if it.nation in barred), "") or slots.nation(barred)
    goal = slots.first("nation", "place", that=lambda it: it.before != "from")
    return f"Move {mover} units into {goal.name}" if mover and goal and slots.take("move") else ""


def _general(slots: Slots) -> str:
    cues, hexes = slots.take("general"), slots.figure("stacks", "hexes")
    on_map = 0 if slots.denies("general", "on map") else slots.figure("on map")
    counted = slots.figure("general")
    on_map = counted if on_map is None and any(it.name == "generals" for it in cues) else on_map
    names = slots.find("name", that=lambda it: it.before or slots.beside(it, "general", "on map"))
    name = names[0].typed if names else ""
    if not (cues or (hexes and slots.find("stacks"))):
        return ""
    if not hexes and slots.take("withdraw"):
        return f"Withdraw general {name}"
    counts = (f", {hexes} stacked hexes" if hexes else "") + (
        "" if on_map is None else f", {on_map} on the map"
    )
    is_called = slots.take("roll", "proclaim", "join") and name
    order = f"Bring in general {name}{clause('for', slots.speaker())}"
    more = min(counted or 1, _MOST_GENERALS) - 1 if counted != on_map and hexes else 0
    return f"{order}{counts}" + f"\n{order}, {hexes} stacked hexes" * more if hexes or is_called else ""


def _roll(slots: Slots) -> str:
    last, dice = slots.clauses[-1], slots.first("dice")
    is_called = last.mentions[0].name in ("roll", "dr") and not slots.stage
    if "iron ore" in last.text.lower():
        slots.doubt -= 1
        return "Roll for iron ore" if slots.take("roll", "eliminate") else ""
    if not (dice or is_called) or slots.clauses[2:]:
        return ""
    purpose = _purpose(slots, last.text if "for " in last.text else last.text.replace(" to ", " for ", 1))
    if dice and not purpose:
        words = slots.take(
            "place", "name", "word", that=lambda it: it.kind != "word" or it.is_unknown or it.is_telling
        )
        purpose = " ".join(each.typed for each in words)
    slots.take("roll")
    slots.doubt += 0.3
    return clause(f"roll {dice.name if dice else '1d6'} for", purpose)


def _end(slots: Slots) -> str:
    def ends(word: Mention) -> bool:
        others = slots.beside(word)
        is_of_the_turn = slots.beside(word, "month", "season") or not any(it.is_unknown for it in others)
        return bool(is_of_the_turn) and not any(it.means("unit", "number") or it.is_telling for it in others)

    idles = slots.take("denial", that=lambda it: it.name == "nothing" and {"month", "bare"} <= it.senses)
    if not (slots.take("end") + slots.take("finish", that=ends) + idles):
        return ""
    slots.doubt -= 0.9  # its words are too slight to outweigh an order's cost
    period = "season" if slots.find("season") and not slots.find("month") else "month"
    return f"End {period}{clause('for', slots.speaker(seats_only=True) if slots.seats[1:] else '')}"


# Of two that fit as well, the first is taken.
OF_UNITS = (_improve, _free_unit, _replenish, _refit, _deplete, _eliminate, _exchange, _base, _build, _add)
OF_NATIONS = (_greece, _general, _move, _conquest, _entry, _eps, _note, _roll, _end)
