"""The game waits for decisions, and offers answers that are ready to send."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from pbem.games.axis_allies.combat import battle_orders
from pbem.games.axis_allies.combat.forces import opposing
from pbem.games.axis_allies.combat.questions import attacker_choices, attacks_ahead, defender_choices
from pbem.games.axis_allies.economy.placement import unplaced_fate, usable_complexes
from pbem.games.axis_allies.economy.research import RESEARCH
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import Listing, Value
from pbem.games.axis_allies.model.state import Battle, Question, State
from pbem.games.axis_allies.movement import landing
from pbem.games.axis_allies.turn import ready_reply
from pbem.games.axis_allies.turn.added_orders import DECISIONS, due_now, open_pregame
from pbem.games.axis_allies.turn.phases import phase_number, phases_ahead
from pbem.games.protocol import Choice, Decision
from pbem.text.words import listed

CHOICES: Value[tuple[Choice, ...], [Position]] = Value()
"""Gives the orders that are suggested to the power on turn."""
NOTES: Listing[str, [Position]] = Listing()
"""Gives sentences for a report's position, about what a rule is keeping track of."""
SECTIONS: "Listing[Section, [Position]]" = Listing()
"""Gives lists that a rule adds to a report's position, or to the answer to Rules."""


class Section(NamedTuple):
    shown_in: Literal["position", "rules"]
    title: str
    lines: list[tuple[str, str]]  # each a name, and what is said of it


def turn_id(state: State) -> str:
    return f"turn/{state.round}/{state.turn.power}"


def question_id(state: State) -> str:
    battle = state.turn.battle
    return f"{turn_id(state)}/{f'{battle.space}/{battle.round}/{battle.stage}' if battle else 'defence'}"


def open_decisions(position: Position, suggest: bool = True) -> list[Decision]:
    """Returns what may be decided now. To `suggest` orders, the rest of the turn has to be planned."""
    if position.state.winner:
        return []
    if pregame := open_pregame(position):
        return [pregame.decision]
    question, battle = position.turn.question, position.turn.battle
    added = position.book.gather(DECISIONS, position)
    if not question or has_lapsed(position):
        return [_turn(position, awaited=True, suggest=suggest), *added]
    asked = _after_round(position, battle, question) if battle else _defence(position, question)
    return [asked, _turn(position, awaited=False, suggest=False), *added]


def has_lapsed(position: Position) -> bool:
    """Says whether a ruling has left the open question with no battle to be about."""
    question, battle = position.turn.question, position.turn.battle
    if not question:
        return False
    if not battle:
        return not _to_defend(position, question)
    attackers, defenders = position.attackers(battle.space), opposing(position, battle.space)
    present = {unit.owner for unit in (*attackers, *defenders)}
    return not (attackers and defenders) or present.isdisjoint(question.seats)


def _to_defend(position: Position, question: Question) -> list[str]:
    return [
        s for s in attacks_ahead(position) if set(question.seats) & set(battle_orders.leaders(position, s))
    ]


def _turn(position: Position, awaited: bool, suggest: bool) -> Decision:
    power, state = position.power, position.state
    prompt, units = f"{power} has {state.cash[power]} IPCs", position.book.describe(position.turn.bought)
    if not position.book.capital[power]:
        prompt = f"{power} has {units or 'nothing'} to place"
    elif units:
        prompt += f", and {units} to place"
    choices = position.book.value(CHOICES, tuple(_turn_choices(position)), position) if suggest else ()
    title = f"{power} to {'finish the turn' if phase_number(position) else 'move'}, round {state.round}"
    due = due_now(position) if awaited else []
    prompt = " ".join([f"{prompt}.", *(decision.prompt for decision in due)])
    if awaited and state.undo:
        prompt += " Undo takes back your orders since the last dice."
    choices = (*(choice for decision in due for choice in decision.choices), *choices)
    least = "\n".join(map(forms.canonical, [*ready_reply.rescue(position), forms.EndTurn(anyway=True)]))
    return Decision(turn_id(state), (power,), title, prompt, choices, least, awaited)


def _defence(position: Position, question: Question) -> Decision:
    spaces = _to_defend(position, question)
    choices = [Choice("defaults", "your standing orders, then the usual ones")]
    for space in spaces:
        there = [seat for seat in question.seats if seat in battle_orders.leaders(position, space)]
        whose = f"for {listed(there, 'or')}: " if len(there) < len(question.seats) else ""
        choices += [Choice(each.text, whose + each.meaning) for each in defender_choices(position, space)]
    prompt = (
        f"{position.power} attacks {listed(spaces)}. "
        "No battle is rolled until the defenders have answered. "
        "An answer that names a space is for that battle only."
    )
    title = f"{listed(question.seats)} to defend, round {position.state.round}"
    return Decision(
        question_id(position.state), question.seats, title, prompt, tuple(choices), "defaults", pace="answer"
    )


def _after_round(position: Position, battle: Battle, question: Question) -> Decision:
    space = battle.space
    choices = [Choice("press on", "fight one more round")]
    if question.side == "defender":
        choices += defender_choices(position, space)
        choices.append(Choice(str(forms.Defend(space, forms.Ask(wanted=False))), "fight on without stopping"))
    else:
        choices += attacker_choices(position, battle)
    prompt = f"The battle for {space} has paused after round {battle.round}."
    title = f"{listed(question.seats)} to decide in {space}"
    # A silent attacker goes back to SE-20 for good. A defender's ask me is a standing order, and stays.
    default = str(forms.Ask(wanted=False)) if question.side == "attacker" else "press on"
    return Decision(
        question_id(position.state), question.seats, title, prompt, tuple(choices), default, pace="answer"
    )


def _turn_choices(position: Position) -> Iterator[Choice]:
    """Yields orders for the power on turn. Those with no <placeholder> are safe, alone or together."""
    ahead = phases_ahead(position)
    cash, price = position.state.cash[position.power], position.book.scenario.research_cost
    may_spend = position.holds_capital(position.power)
    if "research" in ahead and may_spend and cash >= price and not position.book.veto(RESEARCH, position):
        yield Choice("Research: <number> dice", f"optional, at {price} IPCs a die")
    may_buy = "buy" in ahead and may_spend
    purchase = ready_reply.purchase(position) if may_buy and not position.purchase else None
    buys_late = may_buy and "noncombat" in ahead[: ahead.index("buy")]
    if purchase and not buys_late:
        yield Choice(forms.canonical(purchase), "or any units that you can pay for")
    if "combat" in ahead:
        yield Choice("Combat: <units> from <space> to <space>", "a line a move, and all attacks in one mail")
    if "noncombat" in ahead:
        yield Choice("Noncombat: <units> from <space> to <space>", "a line a move")
    if purchase and buys_late:
        yield Choice("Buy: <units>", "after all your moves")
    factories = usable_complexes(position)
    if factories and "place" in ahead and (may_buy or position.turn.bought):
        yield Choice("Place: <units> in <space>", f"you can build at {listed(factories)}")
    yield _ending(position, purchase if buys_late else None)


def offered_after(choices: tuple[Choice, ...], heading: str, *offers: Choice) -> tuple[Choice, ...]:
    """Puts offers after the last choice under a heading. With no such choice, they are left out."""
    at = max((n + 1 for n, choice in enumerate(choices) if choice.text.startswith(heading)), default=0)
    return (*choices[:at], *offers, *choices[at:]) if at else choices


def _ending(position: Position, purchase: forms.Buy | None) -> Choice:
    """Returns all that it takes to end the turn, in one reply."""
    plan = ready_reply.finish(position)
    losses = [position.book.describe(plan.unplaced), landing.describe_doomed(position, plan.crashing)]
    undoes = forms.Undo() in plan.moves
    buying = [purchase] if purchase and not undoes else []
    orders = [*plan.moves, *buying, *plan.placements, forms.EndTurn(anyway=any(losses))]
    meaning = "ready to send, or to change" if len(orders) > 1 else "nothing else ends it"
    if undoes:
        meaning += ". It takes your moves back, since aircraft were left to crash"
    if (fate := unplaced_fate(position)) != "lost" and losses[0]:
        meaning += f". There is no room for {losses.pop(0)}, which will be {fate}"
    if any(losses):
        meaning += f". There is no room for {listed(filter(None, losses))}, which will be lost"
    return Choice(forms.write_orders((position.power, form) for form in orders), meaning)
