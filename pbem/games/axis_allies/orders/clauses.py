"""Battle clauses, for attacker and defender."""

from dataclasses import replace

from pbem.games.axis_allies.orders import forms
from pbem.games.axis_allies.orders.context import Context
from pbem.games.axis_allies.orders.forms import AIRCRAFT, EVERYTHING, Group
from pbem.games.axis_allies.orders.phrase import Phrase
from pbem.games.axis_allies.orders.vocabulary import CLAUSE_WORDS
from pbem.games.reading.problems import unreadable

EXAMPLE = "Battle Ukraine: lose infantry, armor; retreat to Karelia after round 2"
_FIXED: dict[str, forms.Clause] = {
    "fight to the end": forms.Stance("fight to the end"),
    "save air at all costs": forms.Stance("save air at all costs"),
    "save air": forms.Stance("save air"),
    "take at all costs": forms.Stance("take at all costs"),
    "no bombardment": forms.Bombard(),
    "ask me": forms.Ask(),
    "do not ask me": forms.Ask(wanted=False),
    "defaults": forms.Defaults(),
}


def is_sa(phrase: Phrase) -> bool:
    """Alone, "SA" saves air; with anything else it is a place."""
    return (
        phrase.peek().text == "sa"
        and phrase.peek(1).word in ("", ",", ".", ";", ")")
        and phrase.peek(1).kind == "word"
    )


def is_about_subs(phrase: Phrase) -> bool:
    kinds = [kind for term in phrase.rest if term.kind == "unit" for kind in term.units]
    leading = phrase.peek().word not in CLAUSE_WORDS
    return (
        leading
        and phrase.has("withdraw", "stay", "retreat")
        and any(phrase.book.kinds[k].withdraws for k in kinds)
    )


def starts_clause(phrase: Phrase) -> bool:
    ordered = phrase.at_group(owners=True) and phrase.has("first", "last")
    return phrase.peek().word in CLAUSE_WORDS or is_sa(phrase) or is_about_subs(phrase) or ordered


def read_clauses(context: Context, phrase: Phrase, attacking: bool, space: str) -> list[forms.Clause]:
    phrase.example = EXAMPLE
    found: list[forms.Clause] = []
    while not found or not phrase.done:
        phrase.skip(",", ".", "and", "then", ":", "-", "(", ")")
        found.append(_clause(context, phrase, attacking, space))
    return found


def _clause(context: Context, phrase: Phrase, attacking: bool, space: str) -> forms.Clause:
    if fixed := phrase.take(*_FIXED):
        return _FIXED[fixed]
    if is_sa(phrase):
        phrase.step()
        return _FIXED["save air"]
    if word := phrase.take("retreat", "strafe"):
        return _retreat(phrase, strafing=word == "strafe")
    if phrase.take("bombard"):
        phrase.skip("with")
        force = phrase.force(forms.ALL) if phrase.at_group() else _gunships(phrase)
        return forms.Bombard(
            force, phrase.place(at_sea=True) if phrase.take("from", "in") or phrase.at_place() else ""
        )
    if phrase.skip("lose", "ool", ":") or not is_about_subs(phrase):
        return _losses(context, phrase, attacking, space)
    return _subs(phrase)


def _gunships(phrase: Phrase) -> forms.Force:
    return tuple(Group(kind, forms.ALL) for kind, stats in phrase.book.kinds.items() if stats.support)[:1]


def _losses(context: Context, phrase: Phrase, attacking: bool, space: str) -> forms.Clause:
    if phrase.take("defaults"):
        return forms.Defaults()
    if not phrase.at_group(owners=True):
        raise phrase.puzzled("a battle clause or a unit")
    named: list[Group] = []
    last: list[Group] = []
    while phrase.at_group(owners=True):
        force = [each for group in phrase.force(0, 0, ("then", "-", ">")) for each in _kinds(phrase, group)]
        if phrase.take("first", "last") == "last":
            last.append(force.pop())
        named += force
        start = phrase.at
        phrase.skip(",", "and", "then")
        if not phrase.at_group(owners=True) or (
            is_about_subs(phrase) and phrase.peek(1).word in ("withdraw", "stay", "retreat")
        ):
            phrase.at = start
            break
    if last:
        usual, book = context.book.scenario.losses, context.book
        land, sea = (
            (usual.land_attack, usual.sea_attack) if attacking else (usual.land_defence, usual.sea_defence)
        )
        kinds = land if space in book.land else sea if space else (*sea[:2], *land, *sea[2:])
        spoken = {group.kind for group in last} | {
            group.kind for group in named if not group.count and not group.owner
        }
        named += [Group(kind) for kind in dict.fromkeys(kinds) if kind not in spoken]
    return forms.Lose((*named, *last))


def _kinds(phrase: Phrase, group: Group) -> list[Group]:
    group = replace(group, count=max(group.count, 0))
    if group.kind == EVERYTHING:
        raise unreadable("unreadable", "An order of loss names kinds of unit.", f"Write it like: {EXAMPLE}")
    air = [kind for kind, stats in phrase.book.kinds.items() if stats.domain == "air"]
    return [Group(kind) for kind in air] if group.kind == AIRCRAFT else [group]


def _round(phrase: Phrase) -> int:
    """ "round 2", "2 rounds" or "the first round"."""
    phrase.skip("round")
    number = 1 if phrase.take("first") else phrase.number()
    phrase.skip("round")
    if not number:
        raise phrase.puzzled("the number of a round, from 1")
    return number


def _retreat(phrase: Phrase, strafing: bool) -> forms.Retreat:
    order = forms.Retreat("", "round", 1) if strafing else forms.Retreat()
    while True:
        start = phrase.at
        phrase.skip(",", "then", "and", "retreat", "withdraw")
        if not order.to and (phrase.take("to") or (phrase.at_place() and not is_sa(phrase))):
            order = replace(order, to=phrase.place())
        elif (strafing or not order.when) and (
            phrase.take("after") or "round" in (phrase.peek().word, phrase.peek(1).word)
        ):
            order, strafing = replace(order, when="round", number=_round(phrase)), False
        elif not order.when and phrase.take("if"):
            order = _retreat_if(phrase, order)
        else:
            phrase.at = start
            phrase.skip("and back")
            return order


def _retreat_if(phrase: Phrase, order: forms.Retreat) -> forms.Retreat:
    phrase.example = "retreat if down to 3 units"
    if phrase.take("odds"):
        reason = "I cannot retreat on the odds."
        raise unreadable("no-odds", reason, f"Give a round, or a number of units, as in: {phrase.example}")
    theirs = phrase.take("defenders", "attackers") == "defenders"
    phrase.skip("down to")
    number = phrase.need_number("a number of units")
    kind = (
        phrase.doubts.settle(str(phrase.peek().at), "that unit", phrase.step().units)
        if phrase.peek().units
        else ""
    )
    theirs |= phrase.take("defenders", "attackers") == "defenders"
    phrase.skip("left")
    return replace(order, when="defenders" if theirs else "attackers", number=number, kind=kind)


def _subs(phrase: Phrase) -> forms.Subs:
    phrase.example = "subs withdraw to Red Sea after round 1"
    verb = phrase.take("withdraw")
    phrase.skip("all")
    count = phrase.number() or 0
    if phrase.peek().power and phrase.peek(1).units:
        phrase.step()
    if not any(phrase.book.kinds[kind].withdraws for kind in phrase.peek().units):
        raise phrase.puzzled("submarines")
    phrase.step()
    if (verb or phrase.need("withdraw", "retreat", "stay")) == "stay":
        return forms.Subs(withdraw=False)
    order = forms.Subs(True, count=count)
    while True:
        phrase.skip("if it lives")
        if not order.to and (phrase.take("to", ">") or phrase.at_place()):
            order = replace(order, to=phrase.place(at_sea=True))
        elif not order.round and phrase.take("after"):
            order = replace(order, round=_round(phrase))
        else:
            return order
