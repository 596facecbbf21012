"""Raids and rockets damage a complex, which places less until it is repaired (ED-13.3, ED-13.4, ED-5.2)."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from pbem.games.axis_allies.combat.raids import COMPLEX_HIT, Bombing
from pbem.games.axis_allies.economy.buying import need_capital
from pbem.games.axis_allies.economy.damage import (
    DAMAGE_LIMIT,
    add_damage,
    damage_limit,
    damaged,
    repair_bill,
    repair_cost,
)
from pbem.games.axis_allies.economy.placement import PLACEMENT_LIMIT
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import ReportLine, Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.parser.repairs import REPAIR, read_repairs
from pbem.games.axis_allies.turn import ready_reply
from pbem.games.axis_allies.turn.decisions import CHOICES
from pbem.games.axis_allies.turn.phases import phases_ahead
from pbem.games.protocol import Choice, Data
from pbem.text.problems import illegal
from pbem.text.words import listed

rule = Rule(
    "complex-damage",
    "A raid damages a complex, which places one unit less for each point until it is repaired",
    rank=5,  # damage comes off the limit after all that adds to it
    amends={"SE-13.2": "ED-13.3"},
    explains={"ED-13.3": "A raid's dice go on the complex as damage, up to twice the territory's value."},
)
rule.reads(REPAIR, "takes damage off a complex, as you buy")(read_repairs)
rule.announces("repairs-replaced", "{power} takes back its earlier repairs, which the new ones replace.")


@rule.on(DAMAGE_LIMIT)
def twice_the_value(most: int, position: Position, territory: str) -> int:
    return 2 * position.book.land[territory].value


@rule.on(PLACEMENT_LIMIT)
def less_damage(most: int | None, position: Position, factory: Unit) -> int | None:
    return None if most is None else max(most - factory.bombed, 0)


@rule.on(COMPLEX_HIT)
def do_damage(play: Play, bombing: Bombing) -> None:
    space = bombing.space
    before = damaged(play).get(space, 0)
    added = min(bombing.damage, damage_limit(play, space) - before)
    add_damage(play, space, added)
    bombing.report(
        play, power=play.state.owners[space], damage=bombing.damage, added=added, total=before + added
    )


@rule.carries_out(forms.Repair)
def repair(play: Play, order: forms.Repair) -> None:
    need_capital(play, "repair")
    damage = _own_damage(play, order.space)
    points = damage if order.points == forms.ALL else order.points
    if points > damage:
        reason = f"The complex in {order.space} has {damage} damage, and this repairs {points}."
        raise illegal("over-repair", reason, f"Repair {damage} at most.", "ED-5.2")
    paid, cash = repair_bill(play), play.state.cash[play.power]
    play.turn.repairs += ((order.space, points),)
    cost = repair_bill(play) - paid
    if cost > cash:
        reason = f"That repair costs {cost} IPCs, and {play.power} has {cash} left."
        raise illegal("cannot-afford", reason, f"Spend at least {cost - cash} less.", "ED-5.2")
    play.echo(replace(order, points=points))
    add_damage(play, order.space, -points)
    play.report("repaired", power=play.power, space=order.space, points=points, damage=damage - points)
    play.credit(play.power, -cost, "repair")


def _own_complexes(position: Position) -> dict[str, int]:
    """Returns the damage on each of the power's complexes that has any."""
    return {unit.space: unit.bombed for unit in position.all_mine() if unit.bombed}


def _own_damage(play: Play, space: str) -> int:
    """Returns the damage on the power's complex there. Raises Refused if there is none to repair."""
    own = _own_complexes(play)
    if space in own:
        return own[space]
    where = listed(f"{points} in {name}" for name, points in own.items())
    fix = f"Your damage is {where}." if own else "You have nothing to repair, so leave this out."
    factory = play.complex_in(space)
    if not factory or factory.owner != play.power:
        raise illegal("no-complex", f"{play.power} has no complex in {space}.", fix, "ED-5.2")
    raise illegal("no-damage", f"The complex in {space} is not damaged.", fix, "ED-5.2")


@rule.tells("repaired")
def tell_repair(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    left = it["damage"] or "none"
    text = f"{it['power']} repairs {it['points']} damage in {it['space']}, which leaves {left}."
    yield ReportLine(text, power=it["power"], brief=True)


@rule.on(CHOICES)
def suggest(choices: tuple[Choice, ...], position: Position) -> tuple[Choice, ...]:
    """Says how to repair, and puts a repair with the suggested purchase if that lets it be larger."""
    own = Counter(_own_complexes(position))
    for name, points in position.turn.repairs:
        own[name] += points
    if not (own and "buy" in phases_ahead(position) and position.holds_capital(position.power)):
        return choices
    where = listed(f"{points} in {name}" for name, points in own.items())
    price = "1 IPC a point" if repair_cost(position, 2) == 2 else "1 IPC for 2 points"
    meaning = f"optional, at {price}. Your damage is {where}"
    if position.turn.repairs:
        meaning = f"in place of your earlier repairs, before which your damage was {where}"
    offers = [Choice("Repair: <points> in <space>", meaning)]
    if orders := _repair_and_purchase(position):
        meaning = "the repair makes room for them; or any units that you can pay for"
        offers.append(Choice("\n".join(map(forms.canonical, orders)), meaning))
        choices = tuple(choice for choice in choices if not choice.text.startswith("Buy:"))
    at = sum(choice.text.startswith("Research") for choice in choices)
    return (*choices[:at], *offers, *choices[at:])


def _repair_and_purchase(position: Position) -> list[forms.Form]:
    """Returns the smallest repair that gives the largest purchase, with it, if that beats no repair."""
    if position.purchase or position.turn.repairs or phases_ahead(position).index("buy") > 1:
        return []
    best: list[forms.Form] = []
    most = _size(ready_reply.purchase(position))
    for space, damage in _own_complexes(position).items():
        for points in range(1, damage + 1):
            trial = Position(position.book, position.state.copy())
            add_damage(trial, space, -points)
            trial.state.cash[trial.power] -= repair_cost(trial, points)
            purchase = ready_reply.purchase(trial)
            if purchase and _size(purchase) > most:
                best, most = [forms.Repair(points, space), purchase], _size(purchase)
    return best


def _size(purchase: forms.Buy | None) -> int:
    return forms.count_kinds(purchase.force).total() if purchase else 0
