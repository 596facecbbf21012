"""What the game is waiting for, with answers that are ready to send."""

from collections.abc import Iterator

from pbem.games.axis_allies.combat import retreats, tactics
from pbem.games.axis_allies.combat.defence import battles_ahead
from pbem.games.axis_allies.movement.decks import is_airfield, own_aircraft
from pbem.games.axis_allies.movement.routes import flights
from pbem.games.axis_allies.orders import forms
from pbem.games.axis_allies.phases import phase_number, phases
from pbem.games.axis_allies.placement import usable_complexes
from pbem.games.axis_allies.position import Position
from pbem.games.axis_allies.state import Battle, Question, State
from pbem.games.protocol import Choice, Decision
from pbem.games.reading.words import listed


def turn_id(state: State) -> str:
    return f"turn/{state.round}/{state.turn.power}"


def question_id(state: State) -> str:
    battle = state.turn.battle
    return f"{turn_id(state)}/{f'{battle.space}/{battle.round}/{battle.stage}' if battle else 'defence'}"


def open_decisions(position: Position) -> list[Decision]:
    if position.state.winner:
        return []
    question, battle = position.turn.question, position.turn.battle
    if not question:
        return [_turn(position, awaited=True)]
    asked = _after_round(position, battle, question) if battle else _defence(position, question)
    return [asked, _turn(position, awaited=False)]


def _turn(position: Position, awaited: bool) -> Decision:
    power, state = position.power, position.state
    ahead = [phase.name for phase in phases(position)[phase_number(position) :] if not phase.barred]
    started = phase_number(position) > 0
    prompt = f"{power} has {state.cash[power]} IPCs"
    if position.turn.bought:
        prompt += f", and {position.book.describe(position.turn.bought)} to place"
    choices = [choice for name in ahead for choice in _examples(position, name)]
    if state.undo:
        choices.append(Choice("Undo", "takes back your orders since the last dice"))
    title = f"{power} to {'finish the turn' if started else 'move'}, round {state.round}"
    return Decision(turn_id(state), (power,), title, f"{prompt}.", tuple(choices), "End turn anyway", awaited)


def _examples(position: Position, phase: str) -> Iterator[Choice]:
    book, cash = position.book, position.state.cash[position.power]
    may_spend = position.holds_capital(position.power)
    cheapest = min(book.kinds, key=lambda kind: position.kind(kind).cost)
    most = cash // max(position.kind(cheapest).cost, 1)
    if phase == "research" and may_spend and cash >= book.scenario.research_cost:
        yield Choice("Research: 1 die", f"optional, at {book.scenario.research_cost} IPCs a die")
    elif phase == "buy" and may_spend and most and not position.turn.bought:
        yield Choice(f"Buy: {forms.Group(cheapest, most)}", "or any units that you can pay for")
    elif phase == "combat":
        yield Choice("Combat: <units> from <space> to <space>", "a line a move, and all attacks in one mail")
    elif phase == "noncombat":
        yield from _landings(position)
        yield Choice("Noncombat: <units> from <space> to <space>", "a line a move")
    elif phase == "place" and (sites := list(usable_complexes(position))):
        site = book.capital[position.power] if book.capital[position.power] in sites else sites[0]
        bought = position.turn.bought.items()
        force = tuple(forms.Group(*entry) for entry in bought if position.kind(entry[0]).domain != "sea")
        if force or bought or (may_spend and phase_number(position) < 2):
            yield Choice(
                f"Place: {forms.spell(force) or '<units>'} in {site}", f"you can build at {listed(sites)}"
            )
    elif phase == "end":
        yield Choice("End turn", "nothing else ends it")


def _landings(position: Position) -> Iterator[Choice]:
    airborne = [u for u in own_aircraft(position) if u.moved_in == "combat" and not position.turn.agenda]
    for unit in {(unit.kind, unit.space, unit.spent): unit for unit in airborne}.values():
        ends = [route[-1] for _, route in flights(position, unit, position.moves_left(unit))]
        if fields := sorted(
            (end for end in ends if is_airfield(position, end)), key=lambda end: end != unit.start
        ):
            count = sum(
                (other.kind, other.space, other.spent) == (unit.kind, unit.space, unit.spent)
                for other in airborne
            )
            move = forms.Move("noncombat", (forms.Group(unit.kind, count),), unit.space, fields[0])
            yield Choice(forms.canonical(move), f"to land; the range left is {position.moves_left(unit)}")


def _usual_losses(position: Position, space: str, side: str) -> forms.Lose:
    usual = position.book.scenario.losses
    at_sea = space in position.book.sea
    kinds = (
        (usual.sea_attack if at_sea else usual.land_attack)
        if side == "attacker"
        else tactics.usual_defence(position, space)
    )
    units = position.attackers(space) if side == "attacker" else position.defenders(space)
    named = len({unit.owner for unit in units}) > 1
    groups = {forms.Group(unit.kind, owner=unit.owner if named else "") for unit in units}
    order = [*kinds, *position.book.kinds]
    return forms.Lose(tuple(sorted(groups, key=lambda group: (order.index(group.kind), group.owner))))


def _defender_choices(position: Position, space: str) -> Iterator[Choice]:
    losses = _usual_losses(position, space, "defender")
    if len(losses.entries) > 1:
        yield Choice(str(forms.Defend(space, losses)), "the usual order of loss; rearrange it as you like")
    if ways := retreats.escapes(position, space):
        yield Choice(str(forms.Defend(space, forms.Subs(withdraw=False))), "they fight on")
        for way in ways:
            clause = forms.Subs(True, way, 0 if position.turn.battle else 1)
            yield Choice(str(forms.Defend(space, clause)), "the survivors slip away")


def _defence(position: Position, question: Question) -> Decision:
    spaces = [s for s in battles_ahead(position) if set(question.seats) & set(tactics.leaders(position, s))]
    choices = [Choice("defaults", "your standing orders, then the usual ones")]
    choices += [choice for space in spaces for choice in _defender_choices(position, space)]
    prompt = (
        f"{position.power} attacks {listed(spaces)}. No battle is rolled until the defenders have answered."
    )
    title = f"{listed(question.seats)} to defend, round {position.state.round}"
    return Decision(question_id(position.state), question.seats, title, prompt, tuple(choices), "defaults")


def _after_round(position: Position, battle: Battle, question: Question) -> Decision:
    space = battle.space
    choices = [Choice("press on", "fight one more round")]
    if question.side == "defender":
        choices += _defender_choices(position, space)
        choices.append(Choice(str(forms.Defend(space, forms.Ask(wanted=False))), "fight on without stopping"))
    else:
        ways = (
            retreats.ways_back(position, battle)
            if retreats.on_surface(position, position.attackers(space))
            else [""]
        )
        if retreats.may_retreat(position, battle):
            choices += [Choice(str(forms.Retreat(way)), "break off the attack") for way in ways]
        if retreats.submarines(position, position.attackers(space)):
            choices += [Choice(str(forms.Subs(True, way)), "the rest fight on") for way in ways]
        choices.append(
            Choice(str(_usual_losses(position, space, "attacker")), "fight on, with this order of loss")
        )
        choices.append(Choice("fight to the end", "fight on without stopping"))
    prompt = f"The battle for {space} has paused after round {battle.round}."
    title = f"{listed(question.seats)} to decide in {space}"
    return Decision(question_id(position.state), question.seats, title, prompt, tuple(choices), "press on")
