"""Raids and rockets damage a complex, which places less until it is repaired (ED-13.3, ED-13.4, ED-5.2)."""

from collections.abc import Iterator
from dataclasses import replace

from pbem.games.axis_allies.combat.raids import COMPLEX_HIT, Bombing
from pbem.games.axis_allies.economy.buying import need_capital
from pbem.games.axis_allies.economy.damage import DAMAGE_LIMIT, add_damage, damage_limit, damaged, repair_bill
from pbem.games.axis_allies.economy.placement import PLACEMENT_LIMIT
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import ReportLine, Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.parser.repairs import REPAIR, read_repairs
from pbem.games.protocol import Data
from pbem.text.problems import illegal
from pbem.text.words import listed

rule = Rule(
    "complex-damage",
    "A raid damages a complex, which places one unit less for each point until it is repaired",
    rank=5,  # damage comes off the limit after all that adds to it
    amends={"SE-13.2": "ED-13.3"},
    explains={"ED-13.3": "A raid's dice go on the complex as damage, up to twice the territory's value."},
)
rule.reads(REPAIR)(read_repairs)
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


def _own_damage(play: Play, space: str) -> int:
    """Returns the damage on the power's complex there. Raises Refused if there is none to repair."""
    own = {name: points for name, points in damaged(play).items() if play.state.owners[name] == play.power}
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
