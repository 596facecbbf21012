"""Enemy subs and transports block nothing, and may be ignored or attacked (ED-6.5, ED-6.6).

The unit table says which ships block. A combat move into a zone of the others attacks them, unless the move
has some other point. A Battle line always attacks them, and an order to ignore them never does.
"""

from collections.abc import Iterator

from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Rule
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.movement.declaration import CHOSEN_BATTLES, MOVE_FAULTS, has_errand, landing_at
from pbem.games.axis_allies.odds.reach import FURTHER_ATTACKS
from pbem.games.axis_allies.parser.ignoring import EXAMPLE, Ignore, read_ignore_or_attack
from pbem.games.axis_allies.turn.decisions import CHOICES, offered_after
from pbem.games.axis_allies.turn.phases import phases_ahead
from pbem.games.protocol import Choice
from pbem.text.problems import Problem, illegal
from pbem.text.words import listed

rule = Rule(
    "surface-ships-block",
    "Only surface warships make a zone hostile; subs and transports may be ignored or attacked",
    amends={"SE-6.1": "ED-6.5"},
    forgets=True,
)


rule.reads(EXAMPLE, "leaves subs and transports there alone")(read_ignore_or_attack)


@rule.carries_out(Ignore)
def ignore(play: Play, order: Ignore) -> None:
    if play.is_hostile(order.zone):
        reason = f"The enemy has a surface warship in {order.zone}, so nothing there can be ignored."
        raise illegal("cannot-ignore", reason, "Leave this out.", "ED-6.6")
    if not play.enemy_ships(order.zone):
        raise illegal("cannot-ignore", f"No enemy ship is in {order.zone}.", "Check the zone.", "ED-6.6")
    play.state.slots.setdefault(rule.name, {"ignored": []})["ignored"].append(order.zone)
    play.echo(order)


def _shared_zones(position: Position) -> list[str]:
    """Returns the zones where the power's units are beside enemy ships that it could ignore."""
    ignored = position.slot(rule).get("ignored", ())
    zones = sorted({unit.space for unit in position.all_mine() if unit.space in position.book.sea})
    return [z for z in zones if position.enemy_ships(z) and not position.is_hostile(z) and z not in ignored]


@rule.on(CHOSEN_BATTLES)
def attacked_zones(play: Play) -> list[str]:
    if not (zones := _shared_zones(play)):
        return []
    # A Battle line is secret until its battle is over, and the attack is not.
    chosen = play.decided("zones attacked", lambda: [zone for zone in zones if _is_attacked(play, zone)])
    return [zone for zone in zones if zone in chosen]


def _is_attacked(play: Play, zone: str) -> bool:
    lines = [form for _, form in play.secrets if isinstance(form, forms.Attack)]
    if any(line.space == zone for line in lines):
        return True
    arrived = [unit for unit in _armed(play, zone) if unit.moved_in == "combat"]
    if any(play.flies(unit) or not has_errand(play, unit) for unit in arrived):
        return True
    # To sink transports costs nothing but the bombardment, so they are spared only if that is ordered.
    shelled = [line.space for line in lines if isinstance(line.clause, forms.Bombard) and line.clause.force]
    bombards = any(unit.space == zone for space in shelled for unit in landing_at(play, space))
    return bool(arrived) and not bombards and not any(play.stats(u).defence for u in play.defenders(zone))


def _armed(position: Position, zone: str) -> list[Unit]:
    return [unit for unit in position.attackers(zone) if position.stats(unit).attack]


@rule.on(MOVE_FAULTS)
def transports_start_no_battle(play: Play) -> Iterator[Problem]:
    for zone in play.turn.fronts if play.turn.phase == "combat" else ():
        if not _armed(play, zone):
            reason = f"Transports cannot attack by themselves, and you have nothing else in {zone}."
            yield Problem(
                "unescorted", reason, "Send a warship or an aircraft too, or do not attack.", "ED-10.6"
            )


@rule.on(MOVE_FAULTS)
def warn_of_ships_left_alone(play: Play) -> list[Problem]:
    zones = _shared_zones(play) if play.turn.phase == "combat" else []
    entered = [zone for zone in zones if any(unit.path for unit in _armed(play, zone))]
    if spared := [zone for zone in entered if zone not in play.turn.fronts]:
        play.warn(
            f"Your orders ignore the enemy ships in {listed(spared)}. "
            f'A line "Battle {spared[0]}" among the combat moves attacks them (ED-6.6).'
        )
    return []


@rule.on(CHOICES)
def suggest_attacks(choices: tuple[Choice, ...], position: Position) -> tuple[Choice, ...]:
    zones = _shared_zones(position) if "combat" in phases_ahead(position) else []
    if not (armed := [zone for zone in zones if _armed(position, zone)]):
        return choices
    meaning = f"attacks the ships beside yours in {listed(armed, 'or')}, which are otherwise ignored"
    return offered_after(choices, "Combat: <", Choice("Battle <zone>", meaning))


@rule.on(FURTHER_ATTACKS)
def attack_or_ignore(position: Position, target: str) -> Iterator[forms.Form]:
    """Has the strongest attack go for ships that it could ignore, and land past any that are in its way."""
    beaches = {unit.space for unit in landing_at(position, target)}
    for zone in _shared_zones(position):
        if zone in beaches:
            yield Ignore(zone)
        elif zone == target and (armed := _armed(position, zone)) and not any(unit.path for unit in armed):
            yield forms.Attack(zone)
