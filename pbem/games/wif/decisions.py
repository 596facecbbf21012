"""The game waits for decisions, and offers answers that are ready to send, with a usual one."""

from collections import Counter

from pbem.games.protocol import Choice, Decision
from pbem.games.tabletop.forms import AnswerForm, Form, Timing, question_decision
from pbem.games.wif import losses
from pbem.games.wif.impulses import EndImpulse, Pass, hand_over
from pbem.games.wif.interception import (
    FightThrough,
    Intercept,
    NoInterception,
    SailOn,
    StopInArea,
    interceptors,
    open_sections,
)
from pbem.games.wif.names import CONVOY, CounterGroup, section_name
from pbem.games.wif.naval_combat import CombatOver, IncludeSections, possible_combats, why_by_hand
from pbem.games.wif.orders import SideOrder
from pbem.games.wif.parsing import WifLine
from pbem.games.wif.play import WifPlay, named
from pbem.games.wif.scenario import turn_name
from pbem.games.wif.state import OpenQuestion, WifPiece
from pbem.games.wif.stations import best_move
from pbem.games.wif.sub_attack import CommitSubs, SubAttack, possible_attacks
from pbem.games.wif.sub_combat import ChooseCombat, air_cover, combat_types
from pbem.text.words import counted, listed

Answers = list[tuple[Form[WifPlay], str]]
"""Each answer to a question comes with what it means."""

_TYPES = {
    "sub": "subs and escorts both fire",
    "surface": "both sides fire harder",
    "naval air": "only your aircraft fire, and no convoy point is lost",
}
_HOW_TO_FIGHT = (
    "Fight the round by the base game's chart, with plain rolls. Each side enters its own losses with Lose."
)
_MOST_TRIED = 6  # sorts of unit, in search of a move to suggest


def _interceptions(pieces: list[WifPiece], meaning: str) -> Answers:
    """Returns an answer for each of the first few pieces that differ."""
    different = list(dict.fromkeys((piece.counter, piece.spot) for piece in pieces))
    return [(Intercept((CounterGroup(name),), spot), meaning) for name, spot in different[:4]]


def _question(play: WifPlay, question: OpenQuestion) -> tuple[str, str, Answers]:
    """Returns the question's title, its prompt and its answers, of which the first is the usual one."""
    side, area = question.side, question.area
    seat = question.power or side
    force = named(play.with_ids(play.voyage.pieces)) if play.state.voyage else ""
    answers: Answers
    match question.topic:
        case "intercept":
            answers = [
                (NoInterception(), "lets it pass"),
                (NoInterception(whole_impulse=True), "and every other force in this impulse"),
                *_interceptions(play.owned(seat, interceptors(play, side, area)), "flips it, and rolls"),
            ]
            return "may intercept", f"An enemy force has entered {area}: {force}.", answers
        case "intercepted":
            highest = open_sections(play, fighting=True)[-1]
            meaning = f"or any section up to {highest}" if highest else "and then sail on"
            answers = [*_stops(play), (FightThrough(0), meaning)]
            return "must stop or fight", f"Your force has been intercepted in {area}: {force}.", answers
        case "fight":
            why = why_by_hand(play, [piece for piece in play.state.pieces if piece.place == area])
            return "to fight", f"{why} {_HOW_TO_FIGHT}".strip(), [(CombatOver(), "when that is done")]
        case "sail on":
            prompt = f"The fight is over. Your force: {force}."
            if why_by_hand(play, [piece for piece in play.state.pieces if piece.place == area]):
                prompt += " Enter any losses with Lose first."
            return "may sail on", prompt, [(SailOn(), "to where it was bound"), *_stops(play)]
        case "commit":
            subs = play.owned(seat, play.box(side, area, "sub"))
            answers = [(CommitSubs(), "they join the attack")] if subs else []
            prompt = f"Your side's subs are attacking in {area}, where you have {named(subs) or 'none'}."
            return "may commit subs", prompt, [*answers, (CommitSubs(()), "they stay out of it")]
        case "air":
            flights = _interceptions(
                play.owned(seat, air_cover(play, side, area)), "it joins the Convoy Section"
            )
            answers = [(NoInterception(), "no aircraft fly"), *flights]
            return "may send aircraft", f"Subs are attacking your convoys in {area}.", answers
        case "type":
            answers = [(ChooseCombat(each), _TYPES[each]) for each in combat_types(play, side)]
            return "to choose the combat", f"You have won the search in {area}.", answers
        case "losses":
            return _losses(play, side)
    return _sections(play, side)


def answers_to(play: WifPlay, question: OpenQuestion) -> Answers:
    return _question(play, question)[2]


def _stops(play: WifPlay) -> Answers:
    """Returns the ways to stop, first in the section that the force was bound for, if that is here."""
    goal = play.voyage.goal
    wanted = [goal.section, 0, CONVOY] if goal.place == play.voyage.area else [0, CONVOY]
    sections = open_sections(play, fighting=False)
    return [(StopInArea(each), "the move ends there") for each in dict.fromkeys(wanted) if each in sections]


def _losses(play: WifPlay, side: str) -> tuple[str, str, Answers]:
    sunk, aborted = losses.usual(play, side)
    by_section = side == play.active or play.state.combat

    def groups(pieces: list[WifPiece]) -> tuple[CounterGroup, ...]:
        alike = Counter((piece.counter, piece.section if by_section else None) for piece in pieces)
        return tuple(CounterGroup(name, count, section) for (name, section), count in alike.items())

    exposed = named(losses.exposed(play, side))
    prompt = f"Choose {counted(len(sunk), 'unit')} to be sunk and {len(aborted)} to abort, from {exposed}."
    return "to choose losses", prompt, [(losses.LoseUnits(groups(sunk), groups(aborted)), "the usual choice")]


def _sections(play: WifPlay, side: str) -> tuple[str, str, Answers]:
    combat = play.state.combat
    assert combat
    choices = combat.choices[side]
    answers: Answers = [(IncludeSections((section,)), "fights the units there") for section in choices]
    usual = (IncludeSections(()), "leaves it out")
    if combat.must:
        usual = (IncludeSections(tuple(choices)), "fights them all")
    prompt = f"You have found the enemy, and may include its {listed(map(section_name, choices))}."
    return "to choose sections", prompt, [usual, *answers]


def _suggestions(play: WifPlay, seat: str) -> list[Choice]:
    """Returns a move that the seat could make, and the attacks that are open to it now or after that."""
    attacks = possible_attacks(play, seat)
    choices = [Choice(attack, "after any moves") for attack in attacks]
    choices += [Choice(combat, "after any sub attacks") for combat in possible_combats(play, seat)]
    if play.phase_of(seat) not in ("start", "movement"):
        return choices
    ready = (piece for piece in play.at(seat, None) if not (piece.face_down or piece.moved))
    sorts = {(piece.counter, piece.spot): piece for piece in ready if piece.section in (None, 0)}
    for piece in list(sorts.values())[:_MOST_TRIED]:
        if move := best_move(play, piece):
            attack = str(SubAttack((move.goal.place,)))
            is_open = move.goal.place not in play.state.attacked and attack not in attacks
            if play.kind(piece) == "sub" and not move.later and is_open:
                choices.insert(0, Choice(attack, "after that move"))
            return [Choice(str(move), "or any other moves, one to a line"), *choices]
    return choices


def _impulse(play: WifPlay) -> Decision:
    state, seats = play.state, play.to_move
    choices = [
        Choice(choice.text, f"for {seat}, {choice.meaning}") if len(seats) > 1 else choice
        for seat in (() if play.asked else seats)
        for choice in _suggestions(play, seat)
    ]
    choices.append(Choice(EndImpulse.example, "when you have finished"))
    if any(play.phase_of(seat) == "start" for seat in seats):
        choices.append(Choice(Pass.example, "does nothing at all"))
    title = f"{listed(seats)} to move, {turn_name(state.turn)}, impulse {state.impulses + 1}"
    prompt = "Move first, then make sub attacks, then naval combat. Help has every form."
    return Decision(play.turn_id, seats, title, prompt, tuple(choices), EndImpulse.example, not play.asked)


def open_decisions(play: WifPlay) -> list[Decision]:
    question = play.state.question
    if play.state.over:
        return []
    if not question:
        return [_impulse(play)]
    title, prompt, answers = _question(play, question)
    title = f"{title} in {question.area}"
    offered = [Choice(str(form), meaning) for form, meaning in answers]
    return [_impulse(play), question_decision(play, title, prompt, offered, UsualAnswer.example)]


def proceed(play: WifPlay) -> None:
    """Drops what losses or a ruling have made pointless, and answers for a seat that is never asked."""
    _drop_pointless(play)
    while play.asked and play.state.question and _needs_no_answer(play, play.state.question, play.asked[1]):
        UsualAnswer().carry_out(play, play.asked[1])
        _drop_pointless(play)
    hand_over(play)


def _drop_pointless(play: WifPlay) -> None:
    state = play.state
    if state.voyage:
        there = (piece for piece in play.with_ids(state.voyage.pieces) if piece.place == play.voyage.area)
        state.voyage.pieces = [piece.id for piece in there]
        if not state.voyage.pieces:
            state.voyage = None
            state.question = state.question if state.combat else None
    if state.attack and not state.attack.tolls:
        boxed = play.box(play.active, state.attack.area)
        state.attack.subs = [sub.id for sub in play.with_ids(state.attack.subs) if sub in boxed]
    gathering = state.question and state.question.topic == "commit"
    if state.attack and not state.attack.subs and not gathering:
        state.attack = state.question = None


def _needs_no_answer(play: WifPlay, question: OpenQuestion, seat: str) -> bool:
    if question.topic == "fight":  # only the players can say that they have fought it
        return False
    if seat in play.state.unasked:
        return True
    if question.topic == "intercept":
        return not play.owned(seat, interceptors(play, question.side, question.area))
    return question.topic == "losses" and not any(losses.usual(play, question.side))


class UsualAnswer(AnswerForm[WifPlay]):
    opens = "(?:use |take )?(?:defaults?|usual(?: answer)?)$"
    example = "Defaults"
    meaning = "The usual answer to any question, which is the first that its mail offers"

    def carry_out(self, play: WifPlay, seat: str) -> None:
        question = play.state.question
        if not question or question.topic == "losses":
            losses.take_losses(play, settled=play.close_question(seat, "losses").side)
        else:
            usual, _ = answers_to(play, question)[0]
            usual.carry_out(play, seat)


class AskMe(SideOrder):
    opens = "(?:(?P<never>never|do not|don't) )?ask me|(?P<always>always) (?:use )?defaults"
    example = "Never ask me"
    meaning = 'You always take the usual answer, which saves mails. "Ask me" undoes it'
    timing = Timing.ANY_TIME
    for_every_seat = True

    def read(self, line: WifLine) -> None:
        line.take("again")
        self.never = "never" in line.opening or "always" in line.opening

    def __str__(self) -> str:
        return self.example if self.never else "Ask me"

    def carry_out(self, play: WifPlay, seat: str) -> None:
        others = set(play.state.unasked) - {seat}
        play.state.unasked = sorted({*others, seat} if self.never else others)
        play.tell_for("asking", seat, never=self.never)
