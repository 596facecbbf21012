"""Defenders are asked only where they have a real choice, and a question offers answers ready to send."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from pbem.games.axis_allies.combat import battle_orders, retreats
from pbem.games.axis_allies.combat.battle_orders import usual_defence, usual_order
from pbem.games.axis_allies.combat.forces import arriving, opposing, shelling
from pbem.games.axis_allies.combat.raids import raiders
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Listing
from pbem.games.axis_allies.model.state import Battle, Question, Side
from pbem.games.axis_allies.model.units import Unit, tally
from pbem.games.protocol import Choice
from pbem.text.words import listed

UNDECIDED: Listing[str, [Play, str]] = Listing()
"""Gives further defenders who must be asked before the dice, about the battle in a space."""
CONTESTED_RAIDS: Listing[str, [Position]] = Listing()
"""Gives the territories still to be raided where a defender has something to decide."""
BATTLE_CHOICES: Listing[Choice, [Position, str, Side]] = Listing()
"""Gives further answers to offer one side of the battle in a space."""


def battles_ahead(position: Position) -> list[str]:
    """Returns the spaces still to be fought for, and those only to be fired on from the sea."""
    kinds = ("battle", *position.book.barrages)
    spaces = (each.space for each in position.turn.agenda if each.kind in kinds)
    return [space for space in dict.fromkeys(spaces) if opposing(position, space)]


def attacks_ahead(position: Position) -> list[str]:
    """Returns the spaces that defenders may be asked about."""
    return list(dict.fromkeys([*battles_ahead(position), *position.book.gather(CONTESTED_RAIDS, position)]))


def _losses_matter(play: Play, space: str) -> bool:
    units = play.defenders(space)
    owners = {unit.owner for unit in units}
    if len(owners) > 1 and not any(owners <= person for person in play.people):
        return True
    precious = any(
        play.stats(unit).raid_dice or any(map(play.is_cargo, play.state.passengers(unit))) for unit in units
    )
    return precious and len({(unit.owner, unit.kind) for unit in units}) > 1


def undecided(play: Play) -> set[str]:
    """Returns the defenders with a choice that no standing order settles."""
    seats: set[str] = set()
    for space in play.book.gather(CONTESTED_RAIDS, play):
        seats.update(play.book.gather(UNDECIDED, play, space))
    for space in battles_ahead(play):
        powers = battle_orders.leaders(play, space)
        ordered = partial(battle_orders.standing_order, play, powers, space)
        if _losses_matter(play, space) and not ordered(forms.Lose.topic):
            seats.update(powers)
        if space in play.turn.fronts:
            seats.update(play.book.gather(UNDECIDED, play, space))
        if ways := retreats.escapes(play, space):
            order = battle_orders.defence_clause(play, powers, space, forms.Subs)
            unusable = order is not None and order.to not in ("", *ways)
            if unusable or not ordered(forms.Subs.topic):
                seats.update(unit.owner for unit in retreats.submarines(play, play.defenders(space)))
    return seats


def ask_defenders(play: Play) -> None:
    """Asks the defenders once a turn, for all its battles, before their dice."""
    if play.turn.defenders_asked or not attacks_ahead(play):
        return
    play.turn.defenders_asked = True
    if not (askable := [power for power in play.book.owners if battle_orders.may_ask(play, power)]):
        return
    if seats := play.decided("asked", lambda: sorted(undecided(play) & set(askable), key=askable.index)):
        play.turn.question = Question("defender", tuple(seats))
        announce_battles(play)


def announce_battles(play: Play) -> None:
    raided = play.book.gather(CONTESTED_RAIDS, play)
    for space in attacks_ahead(play):
        attackers = [*arriving(play, space), *shelling(play, space)]
        raid = {"raiders": tally(raiders(play, space))} if space in raided else {}
        defenders = tally(opposing(play, space))
        play.report("declared", space=space, attackers=tally(attackers), defenders=defenders, **raid)


def _usual_losses(position: Position, units: list[Unit], kinds: tuple[str, ...]) -> forms.Lose:
    named = len({unit.owner for unit in units}) > 1
    landed = {unit.kind for unit in units if position.has_landed(unit)}
    free = retreats.free_to_leave(position, units[0].space) if landed else []
    apart = landed & {unit.kind for unit in free}

    def came(unit: Unit) -> str:
        return "" if unit.kind not in apart else forms.OVERLAND if unit in free else forms.LANDED

    groups = {forms.Group(unit.kind, 0, unit.owner if named else "", came(unit)) for unit in units}
    order = [*kinds, *position.book.kinds]
    return forms.Lose(
        tuple(sorted(groups, key=lambda group: (order.index(group.kind), group.owner, group.came)))
    )


def defender_choices(position: Position, space: str) -> Iterator[Choice]:
    losses = _usual_losses(position, opposing(position, space), usual_defence(position, space))
    if len(losses.entries) > 1 and space in battles_ahead(position):
        yield Choice(str(forms.Defend(space, losses)), "the usual order of loss; rearrange it as you like")
    if ways := retreats.escapes(position, space):
        yield Choice(str(forms.Defend(space, forms.Subs(withdraw=False))), "they fight on")
        first, *others = ways
        clause = forms.Subs(True, first, 0 if position.turn.battle else 1)
        elsewhere = f"; or name {listed(others, 'or')}" if others else ""
        yield Choice(str(forms.Defend(space, clause)), f"the survivors slip away{elsewhere}")
    yield from position.book.gather(BATTLE_CHOICES, position, space, "defender")


def attacker_choices(position: Position, battle: Battle) -> Iterator[Choice]:
    space = battle.space
    attackers = position.attackers(space)
    if retreats.may_retreat(position, battle):
        leaving = retreats.free_to_leave(position, space)
        ways = retreats.ways_back(position, battle) if retreats.on_surface(position, leaving) else [""]
        meaning = "break off the attack"
        if len(leaving) < len(attackers):
            force = position.book.describe(Counter(unit.kind for unit in leaving))
            meaning = f"take out {force}; the rest must fight on"
        yield from (Choice(str(forms.Retreat(way)), meaning) for way in ways)
    if subs := retreats.submarines(position, attackers):
        ways = retreats.ways_back(position, battle, subs)
        yield from (Choice(str(forms.Subs(True, way)), "the rest fight on") for way in ways)
    yield from position.book.gather(BATTLE_CHOICES, position, space, "attacker")
    usual = usual_order(position.book, "attacker", space in position.book.sea)
    yield Choice(str(_usual_losses(position, attackers, usual)), "fight on, with this order of loss")
    yield Choice("fight to the end", "fight on without stopping")
