"""A GM's changes to the position, read and applied."""

import re
from collections import Counter

from pbem.games.axis_allies.movement.pieces import ranked
from pbem.games.axis_allies.orders import forms
from pbem.games.axis_allies.orders.forms import Force, Group
from pbem.games.axis_allies.orders.phrase import Doubts, Phrase
from pbem.games.axis_allies.orders.terms import read_terms
from pbem.games.axis_allies.play import Play
from pbem.games.axis_allies.setup import add_unit, stow
from pbem.games.axis_allies.state import Waiver
from pbem.games.axis_allies.units import Unit
from pbem.games.reading.names import Names
from pbem.games.reading.problems import Refused, ambiguous, illegal, unreadable
from pbem.games.reading.words import listed, tokens

EXAMPLES = "Add 2 USSR infantry to Karelia; Set USSR cash to 30; Give Ukraine to USSR"
MOST_CASH = 9999

_CASH = (
    r"set (?P<power>.+?)(?:'s)? (?:cash|ipcs?) to (?P<amount>-? ?\d+)(?: ipcs?)?",
    r"set (?:the )?(?:cash|ipcs?) (?:of|for) (?P<power>.+?) to (?P<amount>-? ?\d+)(?: ipcs?)?",
    r"(?P<verb>add|give|remove|take) (?P<amount>\d+) (?:ipcs?|cash) (?:to|from) (?P<power>.+)",
    r"(?P<verb>give) (?P<power>.+?) (?P<amount>\d+) (?:ipcs?|cash)",
)
_TECH = r"(?: tech| technology| technologies)"
_TECHNOLOGY = (
    rf"(?P<verb>set) (?P<power>.+?)(?:'s)?{_TECH} to (?P<names>.+)",
    rf"(?P<verb>give|add|remove|take)(?: the)?{_TECH}? (?P<names>.+?){_TECH}? (?:to|from) (?P<power>.+)",
    rf"(?P<verb>give) (?P<power>.+?)(?: the)?{_TECH}? (?P<names>\D+)",
)


def edit(play: Play, text: str) -> str:
    """Applies one line, and gives it in canonical words. Raises Refused."""
    words = " ".join(tokens(text.rstrip(" .;")))
    if line := _cash(play, words) or _technology(play, words):
        return line
    verb, _, rest = words.partition(" ")
    action = {
        "add": _add,
        "put": _add,
        "remove": _remove,
        "take": _remove,
        "move": _move,
        "give": _give,
        "set": _set,
        "allow": _allow,
    }.get(verb)
    if not action:
        raise unreadable("unreadable", "I could not read this as a ruling.", f"They look like: {EXAMPLES}")
    phrase = Phrase(
        play.book, read_terms(play.book, rest, buying=verb != "give"), doubts := Doubts(), EXAMPLES
    )
    before = dict(play.state.stacks)
    try:
        line = action(play, phrase)
        phrase.finish()
    finally:
        if doubt := next((doubt for doubt in doubts.met if len(doubt.readings) > 1), None):
            raise ambiguous(
                "ambiguous", f"{doubt.what} could be {listed(doubt.readings, 'or')}.", "Write it in full."
            )
    for space in (space for space, units in play.state.stacks.items() if units != before.get(space)):
        _tidy(play, space) if space in play.book.sea else None
    return line


def _tidy(play: Play, zone: str) -> None:
    ships = {unit.id for unit in play.state.at(zone)}
    for unit in play.state.at(zone):
        if unit.aboard is not None and unit.aboard not in ships:
            play.state.update(unit, unit._replace(aboard=None))
    stow(play, zone)


def _power(play: Play, name: str) -> str:
    if found := play.book.power_names.meanings(name.removeprefix("the ")):
        return found[0]
    hint = play.book.power_names.hint(name, f"The powers are {listed(play.book.powers)}.")
    raise illegal("no-such-power", f'There is no power called "{name}".', hint)


def _cash(play: Play, words: str) -> str:
    if not (match := next(filter(None, (re.fullmatch(form, words) for form in _CASH)), None)):
        return ""
    power, amount, verb = (
        _power(play, match["power"]),
        int(match["amount"].replace(" ", "")[:10]),
        match.groupdict().get("verb"),
    )
    has = play.state.cash[power]
    cash = amount if not verb else has + amount if verb in ("add", "give") else has - amount
    if not 0 <= cash <= MOST_CASH:
        raise illegal(
            "impossible", f"That would leave {power} with {cash} IPCs.", f"Cash runs from 0 to {MOST_CASH}."
        )
    play.credit(power, cash - has, "ruling")
    if not verb:
        return f"Set {power} cash to {amount}"
    return f"Add {amount} IPCs to {power}" if cash >= has else f"Remove {amount} IPCs from {power}"


def _technology(play: Play, words: str) -> str:
    known = Names({name: [rule.summary.partition(":")[0]] for name, rule in play.book.technologies.items()})
    for match in filter(None, (re.fullmatch(form, words) for form in _TECHNOLOGY)):
        typed = [] if match["names"] in ("none", "nothing") else re.split(r" , | and ", match["names"])
        names = [name for each in typed for name in known.meanings(each)]
        if len(names) < len(typed) and (match["verb"] == "set" or " tech" in words):
            raise illegal(
                "no-such-technology",
                f'"{match["names"]}" is not a technology.',
                f"They are {listed(play.book.technologies)}.",
            )
        if len(names) == len(typed) and (names or match["verb"] == "set"):
            return _set_technology(play, _power(play, match["power"]), match["verb"], names)
    return ""


def _set_technology(play: Play, power: str, verb: str, names: list[str]) -> str:
    has = play.state.tech[power]
    if verb in ("remove", "take"):
        if lacking := [name for name in names if name not in has]:
            raise illegal("no-such-technology", f"{power} does not have {lacking[0]}.", "Leave this out.")
        play.state.tech[power] = tuple(name for name in has if name not in names)
        return f"Remove {', '.join(names)} from {power}"
    play.state.tech[power] = tuple(dict.fromkeys([*(has if verb != "set" else ()), *names]))
    return (
        f"Set {power} technology to {', '.join(names) or 'none'}"
        if verb == "set"
        else f"Give {', '.join(names)} to {power}"
    )


def _owned(play: Play, force: Force, space: str, owner: str = "") -> Force:
    """A name carries over to the groups after it. With none, it must be plain whose they are."""
    groups = []
    for group in force:
        present = {unit.owner for unit in play.state.at(space) if unit.kind == group.kind}
        present = (
            present
            or {unit.owner for unit in play.state.at(space)}
            or set(filter(None, [play.state.owners.get(space)]))
        )
        owner = group.owner or owner or ("".join(present) if len(present) == 1 else "")
        if not owner:
            raise ambiguous(
                "whose",
                f"That does not say whose {play.book.plural(group.kind)} they are.",
                "Name the power after the count.",
            )
        groups.append(Group(group.kind, group.count, owner))
    return tuple(groups)


def _pick(play: Play, group: Group, space: str) -> list[Unit]:
    units = [unit for unit in play.state.at(space) if (unit.owner, unit.kind) == (group.owner, group.kind)]
    if len(units) < group.count:
        reason = f"{group.owner} has {play.book.some(len(units), group.kind)} in {space}."
        raise illegal("no-units", reason, "Check it against the position.")
    return [unit for alike in ranked(play, units) for unit in alike][: group.count]


def _add(play: Play, phrase: Phrase) -> str:
    force = phrase.exact_force()
    phrase.need("to", "in")
    space = phrase.place()
    for group in (force := _owned(play, force, space)):
        for _ in range(group.count):
            _arrive(play, add_unit(play, group.kind, group.owner, space))
    return f"Add {forms.spell(force)} to {space}"


def _arrive(play: Play, unit: Unit) -> None:
    """The attacker's units that a ruling puts on this turn's battlefield have had their fight."""
    if unit.owner == play.power and unit.space in play.turn.fronts and not unit.moved_in:
        flies = play.stats(unit).domain == "air"
        play.state.update(unit, unit._replace(fought=True, done=not flies, moved_in="combat"))


def _remove(play: Play, phrase: Phrase) -> str:
    force = phrase.exact_force()
    phrase.need("from", "in")
    space = phrase.place()
    for group in (force := _owned(play, force, space)):
        play.state.remove(_pick(play, group, space))
    return f"Remove {forms.spell(force)} from {space}"


def _journey(play: Play, phrase: Phrase, owner: str = "") -> tuple[Force, str, str]:
    force = phrase.exact_force()
    phrase.skip("from", "in")
    origin = phrase.place()
    phrase.need("to", ">", "-")
    return _owned(play, force, origin, owner), origin, phrase.place()


def _move(play: Play, phrase: Phrase) -> str:
    force, origin, destination = _journey(play, phrase)
    ships_first = sorted(force, key=lambda group: play.book.kinds[group.kind].domain == "sea")
    for unit in (unit for group in ships_first for unit in _pick(play, group, origin)):
        for rider in play.state.passengers(unit):
            play.state.update(rider, rider._replace(space=destination))
        play.state.update(unit, unit._replace(space=destination, aboard=None, mission="", target=""))
    return f"Move {forms.spell(force)} from {origin} to {destination}"


def _allow(play: Play, phrase: Phrase) -> str:
    phrase.example = "Allow 2 USSR infantry from Russia to Ukraine"
    owner = phrase.step().power if phrase.peek().power else ""
    phrase.skip(":", "to")
    force, origin, destination = _journey(play, phrase, owner)
    for group in force:
        _pick(play, group, origin)
        domain = play.book.kinds[group.kind].domain
        if group.owner != force[0].owner or (
            domain != "air" and (domain == "sea") != (destination in play.book.sea)
        ):
            reason = f"That would leave an impossible position: {group} cannot stand in {destination}."
            raise illegal("impossible", reason, "Allow one power's move, to a space that suits its units.")
    units = Counter[str]()
    for group in force:
        units[group.kind] += group.count
    play.state.waivers += (Waiver(force[0].owner, origin, destination, tuple(sorted(units.items()))),)
    return f"Allow {forms.spell(force)} from {origin} to {destination}"


def _named_power(play: Play, phrase: Phrase) -> str:
    """Empty for nobody."""
    if phrase.take("nothing") or (phrase.peek().text == "neutral" and phrase.step()):
        return ""
    if not phrase.peek().power:
        raise _no_power(play, phrase)
    return phrase.step().power


def _no_power(play: Play, phrase: Phrase) -> Refused:
    name = phrase.peek().text
    hint = play.book.power_names.hint(name, f"The powers are {listed(play.book.powers)}.")
    return illegal("no-such-power", f'There is no power called "{name}".', hint)


def _give(play: Play, phrase: Phrase) -> str:
    territory = phrase.place()
    phrase.need("to")
    owner = _named_power(play, phrase)
    _hand_over(play, territory, owner)
    return f"Give {territory} to {owner or 'nobody'}"


def _hand_over(play: Play, territory: str, owner: str) -> None:
    state, book = play.state, play.book
    if territory not in book.land:
        raise illegal(
            "impossible", f"Nobody owns a sea zone, and {territory} is one.", "Name a territory.", "SE-1.5"
        )
    # Unless it was fought over this turn, it counts as having been theirs all along.
    settled = territory not in play.turn.fronts and state.owners.get(
        territory
    ) == play.turn.held_at_start.get(territory)
    for owners in (state.owners, *([play.turn.held_at_start] if settled else [])):
        owners.update({territory: owner}) if owner else owners.pop(territory, None)
    for unit in state.at(territory):
        if (
            owner
            and not play.stats(unit).fights
            and (play.stats(unit).produces or not book.allied(unit.owner, owner))
        ):
            state.update(unit, unit._replace(owner=owner))


def _set(play: Play, phrase: Phrase) -> str:
    """A space's fighting units, and who holds it. Its gun and complex stay, and go with the territory."""
    phrase.example = "Set Ukraine to USSR: 2 infantry"
    if phrase.peek().text == "owner":
        phrase.step()
    space = phrase.place()
    if phrase.peek().text == "owner":
        phrase.step()
    phrase.need("to", ":")
    holder = owner = _named_power(play, phrase)
    if holder and phrase.done:
        _hand_over(play, space, holder)
        return f"Give {space} to {holder}"
    wanted: dict[str, Force] = {}
    while owner:
        phrase.skip(":", ",", "with")
        wanted[owner] = () if phrase.take("nothing") else phrase.exact_force()
        owner = _named_power(play, phrase) if phrase.take(";") else ""
    _replace_units(play, space, wanted)
    if holder and space in play.book.land:
        _hand_over(play, space, holder)
    stacks = "; ".join(f"{power}: {forms.spell(force) or 'nothing'}" for power, force in wanted.items())
    return f"Set {space} to {stacks or 'nothing'}"


def _replace_units(play: Play, space: str, wanted: dict[str, Force]) -> None:
    """Those that are there already are kept, so that what they did this turn still counts."""
    missing = Counter[tuple[str, str]]()
    for power, force in wanted.items():
        for group in force:
            missing[group.owner or power, group.kind] += group.count
    for unit in play.state.at(space):
        stays = space in play.book.land and not play.stats(unit).fights
        key = next((key for key in +missing if key[1] == unit.kind and (stays or key[0] == unit.owner)), None)
        if key:
            missing[key] -= 1
        elif not stays:
            play.state.remove([unit])
    for owner, kind in missing.elements():
        _arrive(play, add_unit(play, kind, owner, space))
