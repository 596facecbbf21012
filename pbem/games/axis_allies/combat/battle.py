"""A battle is fought round by round. It can stop between any two stages and go on in a later step."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from pbem.games.axis_allies.combat import battle_orders, retreats
from pbem.games.axis_allies.combat.battle_orders import supporting
from pbem.games.axis_allies.combat.defenceless import is_stalemate, remove_defenceless
from pbem.games.axis_allies.combat.fire import anti_air_fire, fire_round
from pbem.games.axis_allies.combat.forces import Piece, installations, opposing, took_part
from pbem.games.axis_allies.combat.plan import (
    FirePlan,
    OrderOfLoss,
    Volley,
    fire_plan,
    foils_first_strike,
    usual_volleys,
)
from pbem.games.axis_allies.economy.capture import OVERRUN, capture
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import ParsedOrder, Play
from pbem.games.axis_allies.model.rule import Listing, Reaction, Value
from pbem.games.axis_allies.model.state import Battle, Question, Side
from pbem.games.axis_allies.model.units import Unit, tally
from pbem.games.axis_allies.movement.declaration import landing_at
from pbem.games.axis_allies.movement.transports import go_ashore
from pbem.games.protocol import Data


class Stage(NamedTuple):
    """A part of a round. A paused battle keeps the name of its next stage, so a name must never change."""

    name: str
    run: Callable[[Play, Battle], None]
    heeds_standing_orders: bool = False  # which may stay secret after the battle


STAGES: Value[tuple[Stage, ...], []] = Value()
"""Gives the stages of a round, in order."""
OPENING_FACTS: Value[Data, [Play, str]] = Value()
"""Gives further facts for the event that opens the battle in a space. Empty ones are left out."""
GUNS_FIRED: Reaction[[Play, str]] = Reaction()
"""Runs when any gun in a space has had its shot, before the first round."""
ORDERED_FIRE: Value[list[Volley], [Play, Battle, bool]] = Value()
"""Gives a battle's volleys as secret orders change them. The last argument is true if dice follow."""
ROUND_BEGINS: Reaction[[Play, Battle]] = Reaction()

ROUND_FIRED: Reaction[[Play, FirePlan, int]] = Reaction()
"""Runs with the plan and the round's number, once its casualties are removed."""
STAY_IN_STALEMATE: Value[bool, []] = Value()
"""Says whether attackers stay where they are, and do not retreat, once neither side can hit the other."""
DEFENDERS_LEAVE: Reaction[[Play, Battle]] = Reaction()
"""Runs after each round, once defending submarines have had their chance to withdraw."""
ORDERS_USED: Listing[ParsedOrder, [Play, str, Piece]] = Listing()
"""Gives the standing orders that bore on one kind of defender in a battle, to be revealed as it ends."""


def begin(play: Play, space: str) -> Battle:
    """Lands the troops and gathers both sides. No die is rolled."""
    cargo = landing_at(play, space)
    landing = [unit for unit in cargo if not play.is_hostile(unit.space)]
    ships = _support(play, space, landing) if landing and play.defenders(space) else []
    for unit in cargo:
        if unit in landing:
            go_ashore(play, unit)
        else:
            play.state.change(unit, mission="", target="")
    # For the whole battle, even if the ships that foil it are sunk.
    foiled = foils_first_strike(play, play.defenders(space))
    for unit in (*ships, *play.attackers(space)):
        stats = play.stats(unit)
        detected = foiled and stats.first_strike
        play.state.change(unit, fought=True, done=stats.domain != "air", detected=detected)
    defenders, approaches = battle_orders.leaders(play, space), retreats.approaches(play, space)
    return Battle(space, defenders, approaches, bool(landing), tuple(ship.id for ship in ships))


def fight(play: Play, space: str) -> None:
    """Fights the battle until it ends, or a question stops it."""
    stages = play.book.value(STAGES, _USUAL_STAGES)
    if not play.turn.battle:
        play.turn.battle = replace(_open(play, space), stage=stages[0].name)
    while play.turn.battle and not play.turn.question:
        battle = play.turn.battle
        if not play.attackers(space) or not opposing(play, space):
            _close(play, battle)
            continue
        at = [stage.name for stage in stages].index(battle.stage)
        new_rounds, following = divmod(at + 1, len(stages))
        play.turn.battle = replace(battle, stage=stages[following].name, round=battle.round + new_rounds)
        _go_through(play, battle, stages[at])


def _go_through(play: Play, battle: Battle, stage: Stage) -> None:
    """Runs one stage. An order that did nothing stays secret, so the record notes that nothing was done."""
    about = f"{battle.space} round {battle.round} {battle.stage}"
    before = len(play.events)
    subs = stage.heeds_standing_orders and any(play.stats(u).is_sub for u in play.defenders(battle.space))
    if not play.recalls(about):
        stage.run(play, battle)
    if len(play.events) == before:
        play.decided(about, lambda: "nothing", for_now=not subs)
    if battle.stage == "defender's subs":
        play.book.react(DEFENDERS_LEAVE, play, battle)  # the rules make their own notes


def _support(play: Play, territory: str, landing: list[Unit]) -> list[Unit]:
    zones = [unit.space for unit in landing]
    firing = play.decided(
        f"support {territory}", lambda: [ship.id for ship in supporting(play, territory, zones)], for_now=True
    )
    ships = {ship.id: ship for zone in dict.fromkeys(zones) for ship in play.mine(zone)}
    return [ships[number] for number in firing if number in ships]


def _open(play: Play, space: str) -> Battle:
    battle = begin(play, space)
    attackers, defenders = play.attackers(space), opposing(play, space)
    aircraft = play.only("air", attackers)
    if defenders or (aircraft and play.enemy_gun(space)) or not attackers:
        further = play.book.value(OPENING_FACTS, {}, play, space)
        play.report(
            "battle",
            space=space,
            attackers=tally(attackers),
            defenders=tally(defenders),
            amphibious=battle.amphibious,
            **{name: facts for name, facts in further.items() if facts},
        )
    anti_air_fire(play, plan_for(play, battle), aircraft, space, "anti-air")
    play.book.react(GUNS_FIRED, play, space)
    return battle


def plan_for(play: Play, battle: Battle, rolling: bool = False) -> FirePlan:
    space = battle.space
    trapped = not retreats.escapes(play, space)
    losses: dict[Side, OrderOfLoss] = {
        "attacker": battle_orders.attackers_order_of_loss(play, space),
        "defender": battle_orders.defenders_order_of_loss(play, battle.defenders, space, trapped),
    }
    ships = [
        unit for zone in play.book.borders[space] for unit in play.state.at(zone) if unit.id in battle.support
    ]
    volleys = play.book.value(ORDERED_FIRE, list(usual_volleys(play, space, ships)), play, battle, rolling)
    return fire_plan(play, space, losses, volleys)


def _fire(play: Play, battle: Battle) -> None:
    plan = plan_for(play, battle, rolling=True)
    if _ends_without_dice(play, battle, plan, battle.round):
        return
    if is_stalemate(play, plan, battle.round):
        if play.book.value(STAY_IN_STALEMATE, False):
            _close(play, battle)
        else:
            _break_off(play, battle)
        return
    play.report("round", space=battle.space, number=battle.round)
    play.book.react(ROUND_BEGINS, play, battle)
    fire_round(play, plan, battle.round)
    play.book.react(ROUND_FIRED, play, plan, battle.round)
    _ends_without_dice(play, battle, plan, battle.round + 1)


def _ends_without_dice(play: Play, battle: Battle, plan: FirePlan, coming: int) -> bool:
    """Closes the battle if a side is left defenceless before the coming round. An attacker may yet flee."""
    if not plan.defenceless:
        return False
    ended = remove_defenceless(play, plan, "defender", coming) or (
        not retreats.may_retreat(play, battle) and remove_defenceless(play, plan, "attacker", coming)
    )
    if ended:
        _close(play, battle)
    return ended


def _ask_defenders(play: Play, battle: Battle) -> None:
    present = {unit.owner for unit in play.defenders(battle.space)}
    asking = [
        power
        for power in battle.defenders
        if power in present and battle_orders.may_ask(play, power)
        if battle_orders.defence_clause(play, [power], battle.space, forms.Ask) == forms.Ask(wanted=True)
    ]
    if asking:
        _pause(play, battle, Question("defender", tuple(asking)))


def _ask_attacker(play: Play, battle: Battle) -> None:
    if battle_orders.attacker_asks(play, battle.space) and not _leaving(play, battle):
        _pause(play, battle, Question("attacker", (play.power,)))


def _obey_answer(play: Play, battle: Battle) -> None:
    """Withdraws the attacker's subs if it was asked, since its answer may have given them new orders."""
    if battle_orders.attack_clauses(play, battle.space, forms.Ask):
        retreats.withdraw_attackers(play, battle)


def _pause(play: Play, battle: Battle, question: Question) -> None:
    play.turn.question = question
    play.used += [given.order for given in battle_orders.shown_by_now(play, battle)]
    attackers, defenders = tally(play.attackers(battle.space)), tally(opposing(play, battle.space))
    play.report("paused", space=battle.space, round=battle.round, attackers=attackers, defenders=defenders)


def _leaving(play: Play, battle: Battle) -> bool:
    return retreats.may_retreat(play, battle) and retreats.wants_to_retreat(
        play, battle, plan_for(play, battle)
    )


def _retreat(play: Play, battle: Battle) -> None:
    if not _leaving(play, battle):
        return
    leaving = retreats.free_to_leave(play, battle.space)
    if len(leaving) < len(play.attackers(battle.space)):
        retreats.retreat_in_part(play, battle, leaving)
    else:
        _break_off(play, battle)


def _break_off(play: Play, battle: Battle) -> None:
    if retreats.may_retreat(play, battle):
        retreats.retreat(play, battle)
    _close(play, battle, retreated=True)


_USUAL_STAGES = (
    Stage("fire", _fire),
    Stage("attacker's subs", retreats.withdraw_attackers),
    Stage("ask defenders", _ask_defenders),
    Stage("defender's subs", retreats.withdraw_defenders, heeds_standing_orders=True),
    Stage("ask attacker", _ask_attacker),
    Stage("attacker's answer", _obey_answer),
    Stage("retreat", _retreat),
)


def _close(play: Play, battle: Battle, retreated: bool = False) -> None:
    space = battle.space
    attackers, defenders = play.attackers(space), opposing(play, space)
    overrun = [] if defenders else installations(play, space)
    falls = is_won(play, space)
    if falls:
        play.book.react(OVERRUN, play, space)
    if battle.defenders:
        result = "retreat" if retreated else "held" if defenders else "cleared" if attackers else "draw"
        if result == "held" and attackers:
            result = "stalemate"
        play.report(
            "result",
            space=space,
            result=result,
            attackers=tally(attackers),
            defenders=tally(defenders),
            **({"overrun": tally(overrun)} if overrun else {}),
        )
    obeyed = battle_orders.consulted(play, battle)
    for piece in took_part(play, space):
        if piece[0] != play.power:
            obeyed += play.book.gather(ORDERS_USED, play, space, piece)
    battle_orders.reveal(play, space, obeyed)
    play.turn.battle = None
    if falls:
        capture(play, space)


def is_won(play: Play, space: str) -> bool:
    """Says whether the territory falls, which needs a land unit and no defender left (SE-14.1)."""
    troops = retreats.on_surface(play, play.attackers(space))
    return space in play.book.land and bool(troops) and not (play.defenders(space) or play.is_friendly(space))
