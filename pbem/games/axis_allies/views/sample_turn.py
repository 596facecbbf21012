"""A newcomer is shown a first turn, made from the board of their own game."""

from collections import Counter
from collections.abc import Iterator

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.turn.phases import phase_names
from pbem.games.axis_allies.turn.ready_placement import place_all
from pbem.games.axis_allies.turn.ready_reply import purchase
from pbem.record.dice.source import NoDice


def sample_turns(position: Position) -> Iterator[list[forms.Form]]:
    """Yields sample turns, the fullest first, since the rules in force may forbid some."""
    bought = purchase(position)
    buy: list[forms.Form] = [forms.Buy(bought.force)] if bought else []
    place: list[forms.Form] = [forms.Place(bought.force, bought.space)] if bought else []
    if position.turn.bought:
        place = _with_waiting_units(position, bought)
    attacks, shifts = one_step_moves(position, "combat"), one_step_moves(position, "noncombat")
    attack = attacks[:1]
    shift = [move for move in shifts if all(move.origin != other.origin for other in attack)][:1]
    sequence = phase_names(position)
    for orders in ([*buy, *attack, *shift, *place], [*buy, *shift, *place], [*buy, *place]):
        yield [*sorted(orders, key=lambda form: sequence.index(form.phase)), forms.EndTurn()]
    yield [forms.EndTurn()]


def _with_waiting_units(position: Position, bought: forms.Buy | None) -> list[forms.Form]:
    """Returns placements for the purchase and for the units that the turn began with."""
    play = Play(position.book, position.state, NoDice())
    play.turn.bought = dict(Counter(play.turn.bought) + forms.count_kinds(bought.force if bought else ()))
    return [*place_all(play)]


def troop_kinds(position: Position) -> list[str]:
    return [kind for kind, stats in position.book.kinds.items() if stats.domain == "land" and stats.fights]


def one_step_moves(position: Position, phase: str) -> list[forms.Move]:
    """Returns the stacks' one-step moves: attacks with the best odds first, or moves to the front."""
    targets = {name for name in position.book.land if position.is_hostile(name) and position.in_the_war(name)}
    troops, found = troop_kinds(position), []
    for origin in position.book.land:
        mine = Counter(unit.kind for unit in position.mine(origin) if unit.kind in troops)
        for target in position.book.land_beside(origin) if mine else ():
            front = not targets.isdisjoint(position.book.borders[target])
            suits = target in targets if phase == "combat" else position.is_friendly(target) and front
            if suits:
                move = forms.Move(phase, forms.as_force(mine), origin, target)
                found.append((len(position.defenders(target)) - mine.total(), move))
    return [move for _, move in sorted(found, key=lambda entry: entry[0])]
