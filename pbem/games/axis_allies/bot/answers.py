"""The bot answers a question as a defender before the battles, or in a battle that has paused."""

from collections.abc import Iterator

from pbem.games.axis_allies.bot.estimates import army, attack, defence, estimate
from pbem.games.axis_allies.combat import retreats
from pbem.games.axis_allies.combat.questions import battles_ahead
from pbem.games.axis_allies.game import AxisAllies
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.state import State
from pbem.games.axis_allies.model.units import Stats
from pbem.games.protocol import Order, Submission
from pbem.text.problems import Line

LOSING = 0.4
LAST = 100


def answer(game: AxisAllies, state: State, seat: str) -> list[forms.Form]:
    position, battle = Position(game.book, state), state.turn.battle
    wishes: list[forms.Form] = []
    if battle and seat == position.power:
        if _attackers_chance(position, battle.space) < LOSING and retreats.may_retreat(position, battle):
            wishes.append(forms.Attack(battle.space, forms.Retreat()))
    else:
        for space in [battle.space] if battle else battles_ahead(position):
            wishes += [forms.Defend(space, clause) for clause in _defence(position, space, seat)]
    allowed = [form for form in wishes if _allowed(game, state, seat, form)]
    return allowed or [forms.Answer("press on" if battle else "defaults")]


def _attackers_chance(position: Position, space: str) -> float:
    attackers, defenders = (
        attack(position, position.attackers(space)),
        defence(position, position.defenders(space)),
    )
    return estimate(army(attackers), army(defenders)).wins


def _defence(position: Position, space: str, seat: str) -> Iterator[forms.Clause]:
    units = position.defenders(space)
    if all(unit.owner != seat for unit in units):
        return
    if any(unit.owner == seat for unit in retreats.submarines(position, units)):
        helpless = not retreats.on_surface(position, position.attackers(space))
        leave = helpless or _attackers_chance(position, space) > 1 - LOSING
        if any(position.stats(unit).submerges for unit in units):
            yield forms.Submerge() if leave else forms.Subs(withdraw=False)
        elif retreats.escapes(position, space):
            yield forms.Subs(withdraw=leave)
    worth: dict[str, int] = {}
    for unit in units:
        cargo = filter(position.is_cargo, position.state.passengers(unit))
        # A carrier takes its fighters down with it, so its deck counts too.
        price = sum(position.stats(each).cost for each in (unit, *cargo)) + position.stats(unit).deck
        value = price + _fighting_value(position.stats(unit))
        worth[unit.kind] = min(value, worth.get(unit.kind, value))
    if len(worth) > 1 and not position.turn.battle:
        # The order stands for later battles there, so it ranks the kinds that are absent as well.
        ashore = space in position.book.land
        for kind, stats in position.book.kinds.items():
            belongs = stats.domain != "sea" if ashore else stats.domain == "sea" or stats.lands_on_deck
            if stats.fights and belongs:
                worth.setdefault(kind, stats.cost + stats.deck + _fighting_value(stats))
        yield forms.Lose(tuple(forms.Group(kind) for kind in sorted(worth, key=worth.__getitem__)))


def _fighting_value(stats: Stats) -> int:
    """Returns what keeps a unit from being lost early. A ship that cannot fire is lost last (ED-10.4)."""
    return LAST if stats.domain == "sea" and not stats.defence else 2 * stats.defence


def _allowed(game: AxisAllies, state: State, seat: str, form: forms.Form) -> bool:
    text = forms.canonical(form)
    asked = frozenset(decision.id for decision in game.decisions(state))
    return not game.foresee(state, Submission((Order(seat, text, Line(1, text)),), answers=asked))
