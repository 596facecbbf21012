"""Reads battle clauses, for attacker and defender."""

from dataclasses import replace
from itertools import pairwise

from pbem.games.axis_allies.combat.battle_orders import usual_order
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.forms import AIRCRAFT, EVERYTHING, Group
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.retreats import at_save_air, read_retreat, read_round
from pbem.games.axis_allies.parser.stranding import (
    STRANDED,
    at_landing,
    can_be_stranded,
    is_a_fighter,
    read_divert,
    with_earlier,
)
from pbem.games.axis_allies.parser.tokens import END, Token
from pbem.games.axis_allies.parser.vocabulary import CLAUSE_WORDS
from pbem.text.problems import unreadable, write_like

EXAMPLE = "Battle Ukraine: lose infantry, armor; retreat to Karelia after round 2"
_LEAVE = ("withdraw", "retreat")
_LEAVE_OR_STAY = (*_LEAVE, "stay")
_INTERCEPT_OR_NOT = ("intercept", "do not intercept")
_ARRIVALS = dict.fromkeys(("landed", "amphibious", "amphib", "seaborne"), forms.LANDED) | {
    "overland": forms.OVERLAND
}
SUBS_VERBS = ("withdraw", "retreat", "submerge", "do not submerge", "stay")
FIXED_CLAUSES: dict[str, forms.Clause] = {
    "fight to the end": forms.Stance("fight to the end"),
    "save air at all costs": forms.Stance("save air at all costs"),
    "save air": forms.Stance("save air"),
    "take at all costs": forms.Stance("take at all costs"),
    "no bombardment": forms.Bombard(),
    "ask me": forms.Ask(),
    "do not ask me": forms.Ask(wanted=False),
    "defaults": forms.Defaults(),
}


def is_about_subs(phrase: Phrase) -> bool:
    if phrase.peek().word in CLAUSE_WORDS or not phrase.has(*SUBS_VERBS):
        return False
    if phrase.has("submerge", "do not submerge"):
        return True
    names_subs = any(token.kind == "unit" and is_submarine(phrase.book, token) for token in phrase.rest)
    return names_subs and not starts_with_when(phrase)


def is_submarine(book: Rulebook, token: Token) -> bool:
    return any(book.kinds[kind].is_sub for kind in token.units)


def subs_submerge(book: Rulebook) -> bool:
    return any(stats.submerges for stats in book.kinds.values())


def at_rounds(phrase: Phrase) -> bool:
    """Tells whether a count of rounds is next. "2 turns" is none."""
    rounds = phrase.peek(1)
    return phrase.peek().kind == "number" and rounds.word == "round" and rounds.text != "turn"


def starts_with_when(phrase: Phrase) -> bool:
    """Tells whether a retreat has its condition first, or is only a number of rounds to fight."""
    first = phrase.peek().word
    if first in ("after", "if", "odds"):
        return phrase.has("retreat", "withdraw") and not phrase.has("attacked")
    return at_rounds(phrase.after("stay"))


def starts_clause(phrase: Phrase) -> bool:
    ordered = phrase.at_group(owners=True) and phrase.has("first", "last")
    leading = phrase.peek().word in (*CLAUSE_WORDS, "withdraw", "stay")
    special = is_about_subs(phrase) or is_about_aiming(phrase) or is_about_falling_back(phrase, *_LEAVE)
    special = special or is_about_intercepting(phrase)
    return leading or ordered or at_save_air(phrase) or special or starts_with_when(phrase)


def is_about_intercepting(phrase: Phrase) -> bool:
    first, second = _opening(phrase)
    return (second if first.units or first.word == "aircraft" else first).word in _INTERCEPT_OR_NOT


def is_about_stranding(context: Context, phrase: Phrase) -> bool:
    """Tells whether a defender says where its fighters land. From the power on turn, that may be a move."""
    if not can_be_stranded(phrase.book):
        return False
    is_off_turn = context.on_turn not in context.sender.seats
    if phrase.peek().text == STRANDED and phrase.has("land", "to", ">", "in"):
        return is_off_turn or context.defending
    answering = bool(context.sender.battles) and not (context.section or context.speaker)
    return is_off_turn and (context.defending or answering) and _at_landing(phrase)


def _at_landing(phrase: Phrase) -> bool:
    return at_landing(phrase) or any(token.word == "land" for token in _opening(phrase))


def is_about_aiming(phrase: Phrase) -> bool:
    """Tells whether the phrase opens as "target aircraft" or "destroyers target aircraft" does."""
    first, second = _opening(phrase)
    return (second if first.units else first).word in ("target aircraft", "do not target aircraft")


def is_about_falling_back(phrase: Phrase, *verbs: str) -> bool:
    """Tells whether the phrase opens as "armor withdraws" does, of units that are no submarines."""
    first, second = _opening(phrase)
    if first.word in ("aircraft withdraw", "aircraft stay"):
        return True
    verb, who = (first, second) if first.word in verbs else (second, first)
    named = who.word == "aircraft" or (who.kind == "unit" and not is_submarine(phrase.book, who))
    return named and verb.word in verbs and verb.text != "back"


def _opening(phrase: Phrase) -> tuple[Token, Token]:
    """Returns the first two tokens, leaving out counts and where the units are."""
    tokens = (t for t in phrase.rest[:5] if t.word not in ("all", "in") and t.kind not in ("number", "place"))
    return next(tokens, END), next(tokens, END)


def _skip_whole_count(context: Context, phrase: Phrase, space: str) -> None:
    """Passes over a count if it is of all that the sender has there, and otherwise raises Refused."""
    phrase.skip("all")
    if phrase.peek().kind != "number" or phrase.take_prose("both"):
        return
    named = phrase.peek(1)
    seats = [context.speaker] if context.speaker else context.sender.seats
    kinds = _air_kinds(context.book) if named.word.startswith("aircraft") else named.units
    there = sum(owner in seats and kind in kinds for owner, kind in context.sender.units.get(space, ()))
    if not there or phrase.number() != there:
        reason = "A power's units of one kind all obey this order together."
        raise unreadable("unreadable", reason, f"Leave out the number, as in: {phrase.example}")


def read_clauses(context: Context, phrase: Phrase, attacking: bool, space: str) -> list[forms.Clause]:
    phrase.example = EXAMPLE
    found: list[forms.Clause] = []
    while not found or not phrase.done:
        phrase.skip(",", ".", "and", "then", ":", "-", "(", ")")
        clause = read_clause(context, phrase, attacking, space)
        found.append(clause)
        while isinstance(clause, forms.Retreat) and phrase.take_prose("or"):
            found.append(read_retreat(phrase, forms.Retreat(clause.to), conditional=True))
    return found


def read_clause(context: Context, phrase: Phrase, attacking: bool, space: str) -> forms.Clause:
    if fixed := phrase.take(*FIXED_CLAUSES):
        return FIXED_CLAUSES[fixed]
    if is_about_intercepting(phrase):
        return _intercept(phrase)
    if phrase.peek().text == STRANDED or (_at_landing(phrase) and not attacking):
        return with_earlier(context, space, read_divert(phrase))
    if is_about_aiming(phrase):
        return _aim(context, phrase, space)
    if is_about_falling_back(phrase, *(_LEAVE if attacking else _LEAVE_OR_STAY)):
        return _fall_back(context, phrase, space)
    if at_save_air(phrase):
        phrase.step()
        return FIXED_CLAUSES["save air"]
    leaves = phrase.peek().word in ("retreat", "withdraw")
    # A defender at sea who names no units means its submarines.
    if not attacking and space in context.book.sea and (leaves or phrase.peek().word == "stay"):
        return _subs(context, phrase)
    if phrase.take("strafe"):
        order = read_retreat(phrase, forms.Retreat())
        return order if order.when else replace(order, when="round", number=1)
    if starts_with_when(phrase) or (leaves and not is_about_subs(phrase)):
        phrase.take("stay")
        return read_retreat(phrase, forms.Retreat())
    if phrase.take("bombard"):
        return _bombard(phrase)
    if phrase.skip("lose", "ool", ":") or not is_about_subs(phrase):
        return _losses(context, phrase, attacking, space)
    return _subs(context, phrase)


def _bombard(phrase: Phrase) -> forms.Bombard:
    phrase.skip("with")
    force = phrase.force(forms.ALL) if phrase.at_group() else _all_that_can_fire(phrase.book)
    return forms.Bombard(force, phrase.place_after("from", "in", at_sea=True))


def _all_that_can_fire(book: Rulebook) -> forms.Force:
    kinds = [kind for kind in book.kinds if book.stats(kind, tuple(book.technologies)).support]
    return (Group(EVERYTHING, forms.ALL),) if len(kinds) > 1 else gunships(book)


def gunships(book: Rulebook) -> forms.Force:
    """Returns all the ships of the kind that bombards best."""
    best_first = sorted(book.kinds.items(), key=lambda each: -each[1].support)
    return tuple(Group(kind, forms.ALL) for kind, stats in best_first if stats.support)[:1]


def _losses(context: Context, phrase: Phrase, attacking: bool, space: str) -> forms.Clause:
    if phrase.take("defaults"):
        return forms.Defaults()
    arrivals = _take_arrivals(phrase)
    if not phrase.at_group(owners=True):
        raise phrase.puzzled("a battle clause or a unit")
    named: list[Group] = []
    last: list[Group] = []
    while phrase.at_group(owners=True):
        names = [token for token in phrase.rest if token.units or token.word in ("everything", "aircraft")]
        groups = zip(phrase.force(0, 0, ("then", "-", ">")), names, strict=False)
        force = [
            each
            for group, name in groups
            for each in _kinds(phrase, replace(group, came=arrivals.get(name.at, "")))
        ]
        subject = phrase.ahead(-1)
        leaves = not attacking and is_about_falling_back(subject, *_LEAVE_OR_STAY)
        if len(force) > 1 and subject.peek().units and (leaves or is_about_aiming(subject)):
            named += force[:-1]  # "lose infantry, armor withdraws"
            phrase.at -= 1
            break
        if phrase.take("first", "last") == "last":
            last.append(force.pop())
        named += force
        start = phrase.at
        phrase.skip(",", "and", "then")
        subs_next = phrase.peek(1).word in SUBS_VERBS
        if subs_next or not phrase.at_group(owners=True):
            phrase.at = start
            break
    others = _left_out(context.book, attacking, space, named, last) if last else []
    return forms.Lose((*named, *others, *last))


def _take_arrivals(phrase: Phrase) -> dict[int, str]:
    """Takes out "landed" and "overland" before units, and returns each by the position of its unit."""
    marks = {mark: unit for mark, unit in pairwise(phrase.rest) if mark.text in _ARRIVALS and unit.units}
    if marks:
        phrase.go_on_with([token for token in phrase.rest if token not in marks])
    return {unit.at: _ARRIVALS[mark.text] for mark, unit in marks.items()}


def _left_out(
    book: Rulebook, attacking: bool, space: str, first: list[Group], last: list[Group]
) -> list[Group]:
    """Returns the kinds that are lost neither first nor last, in their usual order."""
    land, sea = (usual_order(book, "attacker" if attacking else "defender", wet) for wet in (False, True))
    kinds = [*sea[:2], *land, *sea[2:]]
    if space:
        kinds = list(land if space in book.land else sea)
    placed = {group.kind for group in last} | {group.kind for group in first if group == Group(group.kind)}
    return [Group(kind) for kind in dict.fromkeys(kinds) if kind not in placed]


def _kinds(phrase: Phrase, group: Group) -> list[Group]:
    group = replace(group, count=max(group.count, 0))
    if group.kind == EVERYTHING:
        raise write_like("unreadable", "An order of loss names kinds of unit.", EXAMPLE)
    return [Group(kind) for kind in _air_kinds(phrase.book)] if group.kind == AIRCRAFT else [group]


def _air_kinds(book: Rulebook) -> list[str]:
    return [kind for kind, stats in book.kinds.items() if stats.domain == "air"]


def _subs(context: Context, phrase: Phrase) -> forms.Subs:
    submerges = subs_submerge(phrase.book)
    phrase.example = "subs submerge after round 1" if submerges else "subs withdraw to Red Sea after round 1"
    verb = phrase.take(*SUBS_VERBS)
    phrase.skip("all")
    count = phrase.number() or 0
    if phrase.peek().power and phrase.peek(1).units:
        phrase.step()
    if is_submarine(phrase.book, phrase.peek()):
        phrase.step()
    elif count or not verb:
        raise phrase.puzzled("submarines")
    verb = verb or phrase.need("submerge" if submerges else "withdraw", *SUBS_VERBS)
    if verb in ("stay", "do not submerge"):
        return forms.Subs(withdraw=False)
    if verb == "submerge":
        if not submerges:
            reason = "In this edition submarines cannot submerge, but may withdraw."
            raise write_like("unreadable", reason, phrase.example)
        return _submerge(phrase, count)
    order = _withdrawal(phrase, count)
    if not submerges:
        return order
    context.guesses += ("In this edition submarines do not withdraw. They submerge, and stay in the zone.",)
    return forms.Submerge(round=order.round, count=count)


def _withdrawal(phrase: Phrase, count: int) -> forms.Subs:
    order = forms.Subs(True, count=count)
    while True:
        phrase.skip("if it lives")
        if not order.to and (phrase.take("to", ">") or phrase.at_place()):
            order = replace(order, to=phrase.place(at_sea=True))
        elif not order.round and phrase.take("after"):
            order = replace(order, round=read_round(phrase))
        else:
            return order


def _submerge(phrase: Phrase, count: int) -> forms.Submerge:
    if phrase.peek().text == "at" and phrase.peek(1).text == "once":
        phrase.at += 2
    phrase.skip("if it lives", prose=("immediately", "asap"))
    before = phrase.take_prose("before")
    number = read_round(phrase) if before or phrase.take("after") else 0
    phrase.skip("if it lives")
    return forms.Submerge(round=number, count=count, before=before)


def _fall_back(context: Context, phrase: Phrase, space: str) -> forms.FallBack:
    phrase.example = "aircraft withdraw to Russia after round 1"
    _skip_whole_count(context, phrase, space)
    if said := phrase.take("aircraft withdraw", "aircraft stay"):
        kind = AIRCRAFT
        verb = said.removeprefix("aircraft ")
    else:
        verb = phrase.take(*_LEAVE_OR_STAY)
        _skip_whole_count(context, phrase, space)
        kind = phrase.group().kind
        verb = verb or phrase.need(*_LEAVE_OR_STAY)
    order = forms.FallBack(kind, withdraw=verb != "stay")
    while order.withdraw:
        phrase.skip("if it lives")
        if not order.to and (phrase.take("to", ">") or phrase.at_place()):
            carrier = any(phrase.book.kinds[ship].deck for ship in phrase.peek().units)
            on_deck = carrier and phrase.peek(1).word == "in"
            if on_deck:
                phrase.at += 2
            order = replace(order, to=phrase.place(at_sea=on_deck))
        elif not order.round and phrase.take("after"):
            order = replace(order, round=read_round(phrase))
        else:
            break
    return order


def _skip_fighters(phrase: Phrase) -> None:
    phrase.skip("all", "surviving")
    if is_a_fighter(phrase.book, phrase.peek()):
        phrase.step()


def _intercept(phrase: Phrase) -> forms.Intercept:
    phrase.example = "intercept with 2 fighters"
    count = phrase.number()
    _skip_fighters(phrase)
    if phrase.need(*_INTERCEPT_OR_NOT) != "intercept":
        return forms.Intercept(wanted=False)
    phrase.skip("raid")
    if phrase.take("with"):
        if phrase.take("nothing"):
            return forms.Intercept(wanted=False)
        count = phrase.number()
        _skip_fighters(phrase)
    return forms.Intercept(count != 0, count or 0)


def _aim(context: Context, phrase: Phrase, space: str) -> forms.Aim:
    phrase.example = "target aircraft in round 1"
    _skip_whole_count(context, phrase, space)
    if phrase.peek().units:
        phrase.step()
    if phrase.need("target aircraft", "do not target aircraft") != "target aircraft":
        return forms.Aim(wanted=False)
    when = phrase.after(",", "in", "on")
    if "round" not in (when.peek().word, when.peek(1).word):
        return forms.Aim()
    phrase.at = when.at
    return forms.Aim(round=read_round(phrase))
