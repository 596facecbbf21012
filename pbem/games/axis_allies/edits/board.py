"""A GM adds, removes and moves units, allows an illegal move, or changes who holds a space."""

from collections import Counter
from itertools import takewhile

from pbem import work
from pbem.games.axis_allies.edits.treasury import power_called
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.forms import Force, Group
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.state import Waiver
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.select_units import ranked
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.setup import add_unit
from pbem.text.problems import ambiguous, illegal
from pbem.text.words import listed

MOST_UNITS = 2_000  # on the board


def check_room(play: Play, more: int) -> None:
    """Raises Refused if the board cannot take so many more units."""
    # Only a new ruling is held to this, so that every record still verifies.
    if work.is_limited() and len(list(play.state.units())) + more > MOST_UNITS:
        raise illegal("past-limit", f"A ruling can bring the board up to {MOST_UNITS:,} units.", "Add fewer.")


def _only_owner(play: Play, kind: str, space: str) -> str:
    there = play.state.at(space)
    owners = {unit.owner for unit in there if unit.kind == kind} or {unit.owner for unit in there}
    if not owners:
        return play.state.owners.get(space, "")
    return owners.pop() if len(owners) == 1 else ""


def _owned(play: Play, force: Force, space: str, owner: str = "") -> Force:
    """Gives each group its owner: the last one named, or else the only power that it could be."""
    groups = []
    for group in force:
        owner = group.owner or owner or _only_owner(play, group.kind, space)
        if not owner:
            reason = f"That does not say whose {play.book.plural(group.kind)} they are."
            raise ambiguous("whose", reason, "Name the power after the count.")
        groups.append(Group(group.kind, group.count, owner))
    return tuple(groups)


def _pick(play: Play, group: Group, space: str) -> list[Unit]:
    units = [unit for unit in play.state.at(space) if (unit.owner, unit.kind) == (group.owner, group.kind)]
    if len(units) < group.count:
        reason = f"{group.owner} has {play.book.some(len(units), group.kind)} in {space}."
        raise illegal("no-units", reason, "Check it against the position.")
    return [unit for alike in ranked(play, units) for unit in alike][: group.count]


def add(play: Play, phrase: Phrase) -> str:
    force = phrase.exact_force()
    phrase.need("to", "in")
    space = phrase.place()
    check_room(play, sum(group.count for group in force))
    force = _owned(play, force, space)
    for group in force:
        for _ in range(group.count):
            arrive(play, add_unit(play, group.kind, group.owner, space))
    return f"Add {forms.spell(force)} to {space}"


def arrive(play: Play, unit: Unit) -> None:
    """Marks an attacker's unit that a ruling put on this turn's battlefield as having had its fight."""
    if unit.owner == play.power and unit.space in play.turn.fronts and not unit.moved_in:
        flies = play.flies(unit)
        play.state.change(unit, fought=True, done=not flies, moved_in="combat")


def _all_of(play: Play, phrase: Phrase) -> tuple[Force, str]:
    """Counts out the units that "all" means, so that the report says just what went."""
    phrase.skip("all")
    owner = phrase.step().power if phrase.peek().power else ""
    kinds = phrase.step().units if phrase.peek().units else ()
    if not kinds and not phrase.take("everything"):
        phrase.take_prose("units", "forces", "pieces")
    phrase.need("from", "in")
    space = phrase.place()
    there = [u for u in play.state.at(space) if owner in ("", u.owner) and (not kinds or u.kind in kinds)]
    if not there:
        raise illegal("no-units", f"There are no such units in {space}.", "Check it against the position.")
    counts = Counter((unit.kind, unit.owner) for unit in there)
    force = tuple(Group(kind, count, power) for (kind, power), count in counts.items())
    if len(kinds) != 1 and (kinds or not all(play.stats(unit).fights for unit in there)):
        reason = f"I cannot tell whether that means all of these: {forms.spell(force)}."
        raise ambiguous("ambiguous", reason, "Name those that go, with their counts.")
    return force, space


def remove(play: Play, phrase: Phrase) -> str:
    if phrase.peek().word in ("all", "everything"):
        force, space = _all_of(play, phrase)
    else:
        force = phrase.exact_force()
        phrase.need("from", "in")
        space = phrase.place()
    force = _owned(play, force, space)
    for group in force:
        play.state.remove(_pick(play, group, space))
    return f"Remove {forms.spell(force)} from {space}"


def _journey(play: Play, phrase: Phrase, owner: str = "") -> tuple[Force, str, str]:
    force = phrase.exact_force()
    phrase.skip("from", "in")
    origin = phrase.place()
    phrase.need("to", ">", "-")
    return _owned(play, force, origin, owner), origin, phrase.place()


def move(play: Play, phrase: Phrase) -> str:
    force, origin, destination = _journey(play, phrase)
    ships_first = sorted(force, key=lambda group: play.book.kinds[group.kind].domain == "sea")
    for unit in (unit for group in ships_first for unit in _pick(play, group, origin)):
        play.state.move(unit, destination, mission="", target="")
    return f"Move {forms.spell(force)} from {origin} to {destination}"


def allow(play: Play, phrase: Phrase) -> str:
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
    units = forms.count_kinds(force)
    play.state.waivers += (Waiver(force[0].owner, origin, destination, tuple(sorted(units.items()))),)
    return f"Allow {forms.spell(force)} from {origin} to {destination}"


def _named_power(play: Play, phrase: Phrase) -> str:
    """Reads a power's name, and returns "" for nobody."""
    if phrase.take("nothing") or phrase.take_prose("neutral"):
        return ""
    return power_called(play, phrase.step().text)


def give(play: Play, phrase: Phrase) -> str:
    _check_gift(play, phrase)
    territory = phrase.place()
    phrase.need("to")
    owner = _named_power(play, phrase)
    _hand_over(play, territory, owner)
    return f"Give {territory} to {owner or 'nobody'}"


def _check_gift(play: Play, phrase: Phrase) -> None:
    """Refuses what is nothing like a space. It may be a technology of another edition."""
    book, gift = play.book, list(takewhile(lambda token: token.word != "to", phrase.rest))
    name = " ".join(token.text for token in gift)
    is_a_name = bool(gift) and all(token.kind in ("unknown", "unit") for token in gift)
    if is_a_name and not book.space_names.nearest(name):
        known = f"Its technologies are {listed(book.technologies)}. " if book.technologies else ""
        reason = f'"{name}" is neither a territory nor a technology of this game.'
        raise illegal("no-such-gift", reason, f"{known}Reply Board for every territory.")


def _with_owner(owners: dict[str, str], territory: str, owner: str) -> dict[str, str]:
    return {name: power for name, power in (owners | {territory: owner}).items() if power}


def _hand_over(play: Play, territory: str, owner: str) -> None:
    state, turn, book = play.state, play.turn, play.book
    if territory not in book.land:
        raise illegal(
            "impossible", f"Nobody owns a sea zone, and {territory} is one.", "Name a territory.", "SE-1.5"
        )
    # Unless it was fought over this turn, it counts as having been theirs all along.
    if territory not in turn.fronts and state.owners.get(territory) == turn.held_at_start.get(territory):
        turn.held_at_start = _with_owner(turn.held_at_start, territory, owner)
    state.owners = _with_owner(state.owners, territory, owner)
    for unit in state.at(territory):
        stats = play.stats(unit)
        if owner and not stats.fights and (stats.produces or not book.allied(unit.owner, owner)):
            state.change(unit, owner=owner)


def set_space(play: Play, phrase: Phrase) -> str:
    """Sets a space's fighting units and its holder. Its gun and complex stay, and go with the territory."""
    phrase.example = "Set Ukraine to USSR: 2 infantry"
    phrase.take_prose("owner")
    space = phrase.place()
    phrase.take_prose("owner")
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
    """Makes a space hold the wanted units. It keeps any that are there, so that their moves still count."""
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
    if +missing:
        check_room(play, (+missing).total())
    for owner, kind in missing.elements():
        arrive(play, add_unit(play, kind, owner, space))
