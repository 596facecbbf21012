"""Programs and reports see the position as plain data, all of which is public."""

from collections import Counter
from collections.abc import Iterable

from pbem.games.axis_allies.economy.damage import damaged, has_damage
from pbem.games.axis_allies.economy.placement import UNITS_WAIT, to_place
from pbem.games.axis_allies.economy.research import (
    HOW_TO_RESEARCH,
    RESEARCH,
    awaited,
    developed,
    dice_for,
    listing,
    table_of,
)
from pbem.games.axis_allies.economy.victory import held, side_income, victories
from pbem.games.axis_allies.model.position import ENTER_NEUTRAL, Position
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.scenario import Victory
from pbem.games.axis_allies.model.state import Waiver
from pbem.games.axis_allies.model.units import Unit, tally
from pbem.games.axis_allies.setup import strays
from pbem.games.axis_allies.turn.added_orders import open_pregame
from pbem.games.axis_allies.turn.decisions import NOTES, SECTIONS, open_decisions
from pbem.games.axis_allies.turn.phases import phases
from pbem.games.protocol import Data

FIGURES = ("cost", "move", "attack", "defence")


def waiting_for(position: Position) -> list[str]:
    decisions = open_decisions(position, suggest=False)
    return [seat for decision in decisions if decision.awaited for seat in decision.seats]


def summary(position: Position) -> Data:
    state = position.state
    upgrades = {power: names for power in state.tech if (names := listing(position, power, upgrades=True))}
    return {
        "round": state.round,
        "turn": position.power,
        "waiting_for": waiting_for(position),
        "winner": state.winner or None,
        "cash": dict(state.cash),
        "tech": {power: listing(position, power) for power in state.tech},
        **({"upgrades": upgrades} if upgrades else {}),
        "owners": dict(sorted(state.owners.items())),
        "units": {space: tally(state.at(space)) for space in sorted(state.stacks)},
        **_production(position),
    }


def _in_order(book: Rulebook, spaces: Iterable[str]) -> list[str]:
    """Sorts spaces by name, and then the numbered zones by number."""
    numbers = {zone: number for number, zone in book.numbered_zones.items()}
    return sorted(spaces, key=lambda space: (numbers.get(space, 0), space))


def _production(position: Position) -> Data:
    """Returns the damage on complexes and the units that wait, each only in a game that can have any."""
    facts: Data = {}
    if has_damage(position.book):
        facts["damage"] = damaged(position)
    if position.book.value(UNITS_WAIT, False):
        facts["waiting"] = {
            power: units for power in position.book.powers if (units := to_place(position, power))
        }
    return facts


def view(position: Position) -> Data:
    book, state, pregame = position.book, position.state, open_pregame(position)
    sealed_first = f"{pregame.waiting.reason} {pregame.waiting.fix}" if pregame and pregame.sealed else ""
    return {
        "title": book.scenario.title,
        "map": book.scenario.map,
        "about": list(book.scenario.notes),
        "sequence": [p.name.capitalize() for p in phases(position) if p.orders and p.name != "end"],
        "round": state.round,
        "turn": position.power,
        "winner": state.winner,
        "sealed_first": sealed_first,
        "cautions": strays(position),
        "allowed": [_waiver(position, waiver) for waiver in state.waivers],
        "may_research": not book.veto(RESEARCH, position),
        "owners": list(book.owners),
        "notes": book.gather(NOTES, position),
        "sections": [section._asdict() for section in book.gather(SECTIONS, position)],
        "examples": [wording.example for wording in book.wordings],
        "to_place": book.describe(position.turn.bought),
        "options": {book.as_chosen(rule): rule.summary for rule in book.options},
        "technologies": {name: each.summary for name, each in book.technologies.items()},
        "titles": {name: each.title for name, each in book.technologies.items()},
        "research": _tables(position),
        "how_to_research": book.gather(HOW_TO_RESEARCH, book) if not book.veto(RESEARCH, position) else [],
        "awaited": list(awaited(position)),
        "kinds": {kind: _kind(position, kind) for kind in book.kinds},
        "troops": [kind for kind, stats in book.kinds.items() if stats.domain == "land"],
        "territories": {name: _in_order(book, book.borders[name]) for name in book.land},
        "zones": {name: _in_order(book, book.borders[name]) for name in book.sea},
        "canals": [canal.model_dump(mode="json") for canal in book.scenario.canals],
        "powers": [_power(position, power) for power in book.owners],
        "seas": [
            {"name": zone, "units": _stack(position, zone)}
            for zone in _in_order(book, book.sea)
            if state.at(zone)
        ],
        **_production(position),
        "neutrals_are_closed": book.has_rule_on(ENTER_NEUTRAL),
        "neutrals": [name for name in sorted(book.land) if position.is_neutral(name)],
        "victory": [_victory(position, victory) for victory in victories(book)],
    }


def _waiver(position: Position, waiver: Waiver) -> str:
    units = position.book.describe(dict(waiver.units))
    return f"{waiver.power} may move {units} from {waiver.origin} to {waiver.destination}"


def _victory(position: Position, victory: Victory) -> Data:
    return victory.model_dump(mode="json") | {
        "held": held(position, victory.side, victory.of),
        "earning": side_income(position, victory.side),
        "city_in": {name: position.book.land[name].city for name in victory.of if victory.cities},
        "lacking": [name for name in victory.and_all if not held(position, victory.side, [name])],
    }


def _kind(position: Position, kind: str) -> Data:
    book = position.book
    figures = book.kinds[kind].model_dump(include=set(FIGURES))
    return figures | {"label": book.label(kind), "plural": book.plural(kind)}


def _tables(position: Position) -> list[Data]:
    """Describes each research table in use, with the rolls that give each technology."""
    book = position.book
    users: dict[tuple[str, ...], list[str]] = {}
    for power in () if book.veto(RESEARCH, position) else book.powers:
        if table_of(book, power):
            users.setdefault(table_of(book, power), []).append(power)
    tables = []
    for table, powers in users.items():
        rows = list(enumerate(table, dice_for(table)))
        rolls = {name: [n for n, row in rows if row == name] for name in book.technologies if name in table}
        tables.append({"powers": powers, "dice": dice_for(table), "rolls": rolls})
    return tables


def _improved(position: Position, power: str) -> Data:
    """Returns, for each kind, the figures in which a power's units differ from everyone's."""
    book, changes = position.book, {}
    for kind in book.kinds if position.state.tech[power] else ():
        usual, own = book.stats(kind, ()), position.kind(kind, power)
        changes[kind] = {
            name: getattr(own, name) for name in FIGURES if getattr(own, name) != getattr(usual, name)
        }
    return {kind: figures for kind, figures in changes.items() if figures}


def _power(position: Position, power: str) -> Data:
    book, state = position.book, position.state
    # Upgrades are paid for unit by unit, so they add to an army's worth. A cut in prices takes nothing off.
    upgrades = tuple(listing(position, power, upgrades=True))
    army = (book.stats(unit.kind, upgrades) for unit in state.of(power))
    return {
        "name": power,
        "seated": power in book.powers,
        "side": book.side[power],
        "capital": book.capital[power],
        "cash": state.cash[power],
        "income": position.income(power),
        "army": sum(stats.cost for stats in army if not stats.produces),
        "tech": list(developed(position, power)),
        "improved": _improved(position, power),
        "territories": [
            {"name": name, "value": book.land[name].value, "units": _stack(position, name, power)}
            for name, owner in sorted(state.owners.items())
            if owner == power
        ],
    }


def _stack(position: Position, space: str, owner: str = "") -> str:
    """Describes a space's units, as in "UK: 1 transport (with 2 infantry)". The owner's go unnamed."""
    book, kinds, parts = position.book, list(position.book.kinds), []
    units = [unit for unit in position.state.at(space) if unit.aboard is None]
    for power in sorted({unit.owner for unit in units}, key=lambda p: (p != owner, book.owners.index(p))):
        alike = Counter((unit.kind, _load(position, unit)) for unit in units if unit.owner == power)
        groups = []
        for kind, load in sorted(alike, key=lambda key: (kinds.index(key[0]), key[1])):
            count = alike[kind, load]
            carrying = f" (each with {load})" if count > 1 else f" (with {load})"
            groups.append(book.some(count, kind) + (carrying if load else ""))
        parts.append(", ".join(groups) if power == owner else f"{power}: {', '.join(groups)}")
    return "; ".join(parts)


def _load(position: Position, ship: Unit) -> str:
    loads = []
    for power, kinds in tally(position.state.passengers(ship)).items():
        described = position.book.describe(kinds)
        loads.append(described if power == ship.owner else f"{described} of {power}")
    return " and ".join(loads)
