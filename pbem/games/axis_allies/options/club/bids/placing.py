"""The winning bid is taken in units and cash. It is one mail, and all of it stands or none."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbem.games.axis_allies.economy.buying import BUY
from pbem.games.axis_allies.economy.placement import NEW_COMPLEX
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import ParsedOrder, Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Listing, Value, Veto
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.carriers import seat, turned_away
from pbem.games.axis_allies.options.club.bids.auction import progress
from pbem.games.axis_allies.options.club.bids.orders import (
    PLACING,
    CashShare,
    Share,
    UnitShare,
    powers_bid_for,
    rule,
    side_bid_for,
    unclear,
)
from pbem.games.axis_allies.setup import add_unit, stow, troubles
from pbem.games.axis_allies.turn.added_orders import PREGAME, Pregame
from pbem.games.axis_allies.turn.phases import phases
from pbem.games.protocol import Choice, Decision
from pbem.text.problems import Problem, Refused, gathering, illegal
from pbem.text.words import counted, listed

BID_UNIT: Veto[[Position, str, str, str]] = Veto()
"""Forbids a bid to give a power a unit of a kind in a space."""
FLEET_OWNERS: Listing[str, [Position, str]] = Listing()
"""Gives the powers that a bid may add to in a sea zone, in place of those on its coast."""
MOST_IN_A_SPACE: Value[int, []] = Value()
"""Gives how many units a bid may add to one space."""


@rule.on(PREGAME)
def wait_for_the_placing(position: Position) -> Iterator[Pregame]:
    won = progress(position).get("won")
    if not won:
        return
    side, powers = side_bid_for(position.book), powers_bid_for(position.book)
    at_sea = "where it has ships" if position.book.has_rule_on(FLEET_OWNERS) else "beside it"
    prompt = (
        f"The {side} have {counted(won, 'IPC')} to spend, all in one mail. Units go on your side's "
        f"land, or in a sea zone {at_sea} that is free of the enemy. What you leave goes to "
        f"{powers[0]} in cash, unless you name another power."
    )
    choices = (
        *_suggest(position, won),
        *(
            Choice(str(CashShare(None, power)), "in cash; a number of IPCs will do too")
            for power in _with_treasuries(position)
        ),
    )
    title, default = f"{side} to place the bid", str(CashShare(None, powers[0]))
    decision = Decision(PLACING, powers, title, prompt, choices, default, by_side=True)
    waiting = Problem(
        "bid-unplaced",
        f"The first turn begins only when the {side} have placed the bid.",
        "They do that under Place bid: in a mail of its own. Send orders for a turn once you have "
        "the report.",
        rule.name,
    )
    yield Pregame(rule.name, decision, Share, _place_all, waiting)


def _with_treasuries(position: Position) -> list[str]:
    return [power for power in powers_bid_for(position.book) if position.book.capital[power]]


def _suggest(position: Position, won: int) -> Iterator[Choice]:
    """Suggests the cheapest troops, added to the stack of them that faces most enemies."""
    book, powers = position.book, powers_bid_for(position.book)

    def appeal(unit: Unit) -> tuple[int, int]:
        near = book.land_beside(unit.space)
        enemies = (enemy for space in near for enemy in position.enemies(space, of=unit.owner))
        return -book.kinds[unit.kind].cost, sum(enemy.owner in book.powers for enemy in enemies)

    troops = [
        unit
        for unit in position.state.units()
        if unit.owner in powers and position.state.owners.get(unit.space) == unit.owner
        if (stats := position.stats(unit)).domain == "land" and stats.fights and 0 < stats.cost <= won
    ]
    if model := max(troops, key=appeal, default=None):
        count = book.value(MOST_IN_A_SPACE, won // position.stats(model).cost)
        units = UnitShare((forms.Group(model.kind, count),), model.space)
        yield Choice(str(units), "or other units and spaces, a line for each")


def _place_all(play: Play, shares: Sequence[ParsedOrder]) -> None:
    if not shares:
        return
    won, powers = progress(play)["won"], powers_bid_for(play.book)
    if strangers := [order for order, _ in shares if order.seat not in powers]:
        reason = f"The bid is for {listed(powers, 'or')} to place, not {strangers[0].seat}."
        fix = "You will get a mail when it has been placed."
        raise Refused([Problem("not-your-bid", reason, fix, rule.name, line=strangers[0].line)])
    spent = 0
    problems: list[Problem] = []
    for given, share in _in_sequence(play, shares):
        play.in_hand = given
        with gathering(problems, given.order.line):
            left = won - spent
            spent += _place(play, share, left) if isinstance(share, UnitShare) else _pay(play, share, left)
    if problems:
        raise Refused(problems)
    _cash_in(play, _keeper(play, shares), won - spent)
    del play.state.slots[rule.name]


def _in_sequence(
    play: Play, shares: Sequence[ParsedOrder]
) -> list[tuple[ParsedOrder, UnitShare | CashShare]]:
    """Splits the shares by kind of unit, ships first, so that what they carry can be written anywhere."""
    units = [
        (given, UnitShare((group,), given.form.space))
        for given in shares
        if isinstance(given.form, UnitShare)
        for group in given.form.force
    ]
    units.sort(key=lambda entry: play.book.kinds[entry[1].force[0].kind].domain != "sea")
    return [*units, *((given, given.form) for given in shares if isinstance(given.form, CashShare))]


def _keeper(play: Play, shares: Sequence[ParsedOrder]) -> str:
    """Returns the power that gets what is left."""
    named = {
        form.power: order for order, form in shares if isinstance(form, CashShare) and form.amount is None
    }
    if len(named) > 1:
        reason, fix = f"The rest cannot go to both {listed(named)}.", "Say how many IPCs one of them gets."
        raise unclear("two-rests", reason, fix).on([*named.values()][-1].line)
    return next(iter(named), powers_bid_for(play.book)[0])


def _afford(play: Play, what: str, cost: int, left: int) -> None:
    if cost > left:
        won = progress(play)["won"]
        remaining = f", with {left} left" if left < won else ""
        reason = f"The bid is {counted(won, 'IPC')}{remaining}: too little for {what}."
        raise illegal("over-bid", reason, f"Spend at least {cost - left} less.", rule.name)


def _pay(play: Play, money: CashShare, left: int) -> int:
    powers = _with_treasuries(play)
    if money.power not in powers:
        reason = f"{money.power} is not one of the {side_bid_for(play.book)}."
        if money.power in powers_bid_for(play.book):
            reason = f"{money.power} has no treasury."
        raise illegal("not-your-side", reason, f"Give the cash to {listed(powers, 'or')}.", rule.name)
    amount = money.amount or 0
    _afford(play, counted(amount, "IPC"), amount, left)
    _cash_in(play, money.power, amount)
    return amount


def _cash_in(play: Play, power: str, amount: int) -> None:
    if amount:
        play.report("bid-cashed", power=power, amount=amount)
        play.credit(power, amount, "the bid")


def _place(play: Play, units: UnitShare, left: int) -> int:
    """Places one kind of unit, and returns the cost."""
    book, (group,), space = play.book, units.force, units.space
    owner = _owner(play, group, space)
    price = play.kind(group.kind, owner).cost
    cost = price * group.count
    _afford(play, f"{book.some(group.count, group.kind)} at {price}", cost, left)
    book.enforce(BID_UNIT, play, owner, group.kind, space)
    if book.kinds[group.kind].produces and space in book.land:
        book.enforce(NEW_COMPLEX, play, space)
    _check_room(play, group, space)
    _check_as_if_bought(play, owner, group, space)
    trial = play.fork()
    for _ in range(group.count):
        _land(trial, add_unit(trial, group.kind, owner, space))
    known = set(troubles(play))
    if trouble := next((each for each in troubles(trial) if each not in known), None):
        raise illegal("impossible", f"That cannot be: {trouble.what}.", trouble.fix, rule.name)
    play.adopt(trial)
    play.report("bid-placed", power=owner, space=space, units={group.kind: group.count}, cost=cost)
    return cost


def _check_room(play: Play, group: forms.Group, space: str) -> None:
    earlier = (
        it.data["units"] for it in play.events if it.kind == "bid-placed" and it.data["space"] == space
    )
    count = group.count + sum(sum(units.values()) for units in earlier)
    most = play.book.value(MOST_IN_A_SPACE, count)
    if count > most:
        reason = f"A bid adds {counted(most, 'unit')} to a space at most, and this makes {count} in {space}."
        raise illegal("crowded-bid", reason, "Spread it over more spaces, or take cash.", "ED-19.3")


def _land(play: Play, unit: Unit) -> None:
    """Puts a unit that was placed at sea aboard a ship that will have it."""
    domain = play.stats(unit).domain
    if unit.space in play.book.land or domain == "sea":
        return
    if domain == "land":
        stow(play, unit.space)
    elif not seat(play, unit) and (problem := turned_away(play, unit, [unit.space])):
        raise Refused([problem])


def _check_as_if_bought(play: Play, owner: str, group: forms.Group, space: str) -> None:
    """Applies other rules' limits on buying and placing, which they test only on a power's turn."""
    turn = play.fork()
    turn.turn.power = owner
    turn.book.enforce(BUY, turn, group.kind, group.count)
    unit = turn.state.add(group.kind, owner, space)
    turn.state.change(unit, new=True)
    placing = next(phase for phase in phases(turn) if phase.name == "place")
    if problems := list(placing.check(turn)):
        raise Refused(problems)


def _owner(play: Play, group: forms.Group, space: str) -> str:
    fleets = play.book.gather(FLEET_OWNERS, play, space)
    holders = _at_sea(play, space, fleets) if space in play.book.sea else [_holder(play, space)]
    if group.owner and group.owner not in holders:
        reason = f"A unit that the bid puts in {space} belongs to {listed(holders, 'or')}, not {group.owner}."
        raise illegal("wrong-owner", reason, "Name another space, or leave the power out.", rule.name)
    if not group.owner and len(holders) > 1:
        shared = "has ships" if fleets else "is beside land"
        reason = f"{space} {shared} of both {listed(holders)}, so I cannot tell whose this is."
        fix = f"Name the power, like: {UnitShare((replace(group, owner=holders[0]),), space)}"
        raise unclear("whose-unit", reason, fix)
    return group.owner or holders[0]


def _holder(play: Play, territory: str) -> str:
    side, owner = side_bid_for(play.book), play.state.owners.get(territory)
    if owner is None or play.book.side[owner] != side:
        held = f"held by {owner}" if owner else "neutral"
        reason = f"The bid goes on land of the {side}, and {territory} is {held}."
        raise illegal("not-your-territory", reason, "Name a territory of your side.", rule.name)
    return owner


def _at_sea(play: Play, zone: str, fleets: Sequence[str]) -> list[str]:
    book, side = play.book, side_bid_for(play.book)
    ashore = {play.state.owners.get(space) for space in book.borders[zone]}
    fix = f"Name a zone that is beside land of the {side} and free of the enemy."
    holders = [power for power in book.owners if power in (fleets or ashore) and book.side[power] == side]
    if not holders:
        raise illegal("no-coast", f"{zone} is not beside any land of the {side}.", fix, rule.name)
    if play.enemies(zone, of=holders[0]):
        raise illegal("hostile-zone", f"There are enemy units in {zone}.", fix, rule.name)
    return holders


@rule.carries_out(UnitShare, CashShare)
def too_late(play: Play, share: Share) -> None:
    reason = "There is no bid to place: that is done once, before the game's first turn."
    raise illegal("no-bid", reason, "Leave this line out.", rule.name)


rule.announces("bid-placed", "{power} gets {units} in {space}, for {cost} of the bid.")
rule.announces("bid-cashed", "{power} takes {amount} of the bid in cash.")
