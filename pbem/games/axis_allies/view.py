"""The position as programs and reports see it. All of it is public."""

from collections import Counter

from pbem.games.axis_allies import hooks
from pbem.games.axis_allies.decisions import open_decisions
from pbem.games.axis_allies.position import Position
from pbem.games.axis_allies.setup import strays
from pbem.games.axis_allies.units import tally
from pbem.games.axis_allies.victory import held, side_income
from pbem.games.protocol import Data


def waiting_for(position: Position) -> list[str]:
    return [seat for decision in open_decisions(position) if decision.awaited for seat in decision.seats]


def summary(position: Position) -> Data:
    state = position.state
    return {
        "round": state.round,
        "turn": position.power,
        "waiting_for": waiting_for(position),
        "winner": state.winner or None,
        "cash": dict(state.cash),
        "tech": {power: list(names) for power, names in state.tech.items()},
        "owners": dict(sorted(state.owners.items())),
        "units": {space: tally(state.at(space)) for space in sorted(state.stacks)},
    }


def view(position: Position) -> Data:
    book, state = position.book, position.state
    return {
        "title": book.scenario.title,
        "round": state.round,
        "turn": position.power,
        "winner": state.winner,
        "cautions": strays(position),
        "allowed": [
            f"{it.power} may move {book.describe(dict(it.units))} from {it.origin} to {it.destination}"
            for it in state.waivers
        ],
        "owners": list(book.owners),
        "notes": list(book.value(hooks.NOTES, (), position)),
        "examples": [wording.example for wording in book.wordings],
        "to_place": book.describe(position.turn.bought),
        "options": {book.as_chosen(rule): rule.summary for rule in book.options},
        "technologies": {name: rule.summary for name, rule in book.technologies.items()},
        "kinds": {kind: _kind(position, kind) for kind in book.kinds},
        "troops": [kind for kind, stats in book.kinds.items() if stats.domain == "land"],
        "territories": {name: list(book.borders[name]) for name in book.land},
        "zones": {name: list(book.borders[name]) for name in book.sea},
        "canals": [canal.model_dump(mode="json") for canal in book.scenario.canals],
        "powers": [_power(position, power) for power in book.owners],
        "seas": [
            {"name": zone, "units": _stack(position, zone)} for zone in sorted(book.sea) if state.at(zone)
        ],
        "neutrals": [name for name in sorted(book.land) if position.is_neutral(name)],
        "victory": [
            victory.model_dump(mode="json")
            | {"held": held(position, victory), "earning": side_income(position, victory.side)}
            for victory in book.scenario.victory
        ],
    }


def _kind(position: Position, kind: str) -> Data:
    book = position.book
    figures = book.kinds[kind].model_dump(include={"cost", "move", "attack", "defence"})
    return figures | {"label": book.label(kind), "plural": book.plural(kind)}


def _power(position: Position, power: str) -> Data:
    book, state = position.book, position.state
    return {
        "name": power,
        "seated": power in book.powers,
        "side": book.side[power],
        "capital": book.capital[power],
        "cash": state.cash[power],
        "income": position.income(power),
        "army": sum(stats.cost for unit in state.of(power) if not (stats := book.kinds[unit.kind]).produces),
        "tech": list(state.tech[power]),
        "territories": [
            {"name": name, "value": book.land[name].value, "units": _stack(position, name, power)}
            for name, owner in sorted(state.owners.items())
            if owner == power
        ],
    }


def _stack(position: Position, space: str, owner: str = "") -> str:
    """Such as "UK: 1 transport (carrying 2 infantry)". The owner's own units go unnamed."""
    book, parts = position.book, []
    units = position.state.at(space)
    for power in sorted({unit.owner for unit in units}, key=lambda p: (p != owner, book.owners.index(p))):
        alike: Counter[tuple[str, str]] = Counter()
        for unit in units:
            if unit.owner == power and unit.aboard is None:
                riders = tally(position.state.passengers(unit))
                load = " and ".join(
                    book.describe(kinds) + f" of {p}" * (p != power) for p, kinds in riders.items()
                )
                alike[unit.kind, load] += 1
        kinds = list(book.kinds)
        groups = [
            book.some(count, kind) + (f" ({'each ' * (count > 1)}with {load})" if load else "")
            for (kind, load), count in sorted(
                alike.items(), key=lambda entry: (kinds.index(entry[0][0]), entry[0][1])
            )
        ]
        if groups:
            parts.append(f"{power}: " * (power != owner) + ", ".join(groups))
    return "; ".join(parts)
