"""Reads research, purchases and placement, with the figures that players write beside them."""

from dataclasses import replace

from pbem.games.axis_allies.economy.placement import PLACED_AT_SEA
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.forms import ALL, EVERYTHING, Force
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.tokens import coasts
from pbem.text.problems import Problem, ProblemKind, Refused, write_like

BUY = "Buy: 5 infantry, 1 armor"
PLACE = "Place: 5 infantry, 1 armor in Russia"
_MARKS = (",", ".", ":", "and", "-", "(", ")", "/", "=")


def read_research(context: Context, phrase: Phrase) -> None:
    phrase.example = "Research: 2 dice"
    dice = None
    while not phrase.done:
        if phrase.take("research", "dice", "on", "x", *_MARKS):
            continue
        if dice is None:
            dice = 0 if phrase.take("nothing") else phrase.need_number("a number of dice")
            continue
        phrase.skip("cost", "ipc")
        check_research_cost(context, dice, phrase.need_number("nothing more"))
        phrase.skip("ipc")
    if dice is None:
        raise phrase.puzzled("a number of dice")
    context.say(forms.Research(dice))


def check_research_cost(context: Context, dice: int, cost: int) -> None:
    price = context.book.scenario.research_cost
    if cost != dice * price:
        reason = f"At {price} IPCs a die that costs {dice * price}, not {cost}."
        fix = "Correct the number of dice, or the cost."
        raise Refused([Problem("check-failed", reason, fix, "SE-3.1", ProblemKind.AMBIGUOUS)])


def _buy_dice(context: Context, phrase: Phrase) -> None:
    """Reads research in a list of purchases, as in "buy 1 tech roll (5), 6 inf"."""
    dice = phrase.need_number("a number of dice")
    phrase.skip("research", "dice")
    if phrase.peek(1).kind == "number" and phrase.take("(", "="):
        check_research_cost(context, dice, phrase.need_number("their cost"))
    context.say(forms.Research(dice), floating=True)


def read_purchase(context: Context, phrase: Phrase) -> None:
    phrase.example = BUY
    context.bought = True
    unpriced: Force = ()
    while not phrase.done:
        if phrase.take(*_MARKS, "ipc"):
            continue
        if phrase.take("nothing"):
            context.say(forms.Buy(()))
        elif phrase.peek().kind == "number" and phrase.peek(1).word in ("research", "dice"):
            _buy_dice(context, phrase)
        elif phrase.at_group() or (phrase.peek().kind == "number" and phrase.peek(1).kind == "unknown"):
            force = phrase.exact_force()
            unpriced += force
            sited = phrase.skip("in", "to", ">", "place") or phrase.at_place()
            check_kinds(context, force, BUY)
            context.say(forms.Buy(force, phrase.place(are_ships(context, force)) if sited else ""))
        elif phrase.take("each"):
            price = phrase.need_number("a price")
            context.say(forms.Cash("cost", price, tuple(replace(group, count=1) for group in unpriced[-1:])))
        else:
            context.say(_figure(context, phrase, unpriced))
            unpriced = ()


def _figure(context: Context, phrase: Phrase, unpriced: Force) -> forms.Cash:
    word = phrase.take("with", "save", "left", "cost", "total")
    phrase.skip(":", "=", "ipc", "cost", "(")
    if word == "save" and phrase.take("nothing"):
        return forms.Cash("save", 0)
    amount = phrase.need_number("a number of IPCs" if word else "a unit")
    phrase.skip("ipc")
    if not word and phrase.peek(1).kind != "number":
        word = phrase.take("left", "save", "cost", "total")
    if phrase.take("pays for"):
        force = phrase.exact_force()
        check_kinds(context, force, BUY)
        return forms.Cash("cost", amount, force)
    if word in ("save", "left"):
        return forms.Cash("save", amount)
    first = not any(isinstance(said.form, forms.Buy) for said in context.said)
    if word == "with" or (not word and first):
        return forms.Cash("with", amount)
    return forms.Cash("cost", amount, () if word == "total" else unpriced)


def check_kinds(context: Context, force: Force, example: str) -> None:
    if vague := next((group for group in force if group.kind not in context.book.kinds), None):
        raise write_like("unreadable", f'"{vague}" does not say which units.', example)


def are_ships(context: Context, force: Force) -> bool:
    return bool(force) and all(context.book.kinds[group.kind].domain == "sea" for group in force)


def read_placement(context: Context, phrase: Phrase, floating: bool = False) -> None:
    """Reads units and then their space, or a space and then its units, as often as the line goes on."""
    phrase.example = PLACE
    heading = context.block.space if context.block and context.block.role in ("bare", "to") else ""
    force: Force = ()
    while not phrase.done:
        phrase.skip(*_MARKS, "in", "to")
        space = phrase.place_after()
        phrase.skip(":", "-", "(")
        force = _to_place(context, phrase, force)
        force += _deck_load(context, phrase)
        if not space and (phrase.skip("in", "on", "to", ">", "-", ":", "(") or phrase.at_place()):
            space = phrase.place(are_ships(context, force))
        source = phrase.place() if phrase.take("from") else ""
        context.say(forms.Place(force, space or heading or _site(context, phrase, force), source), floating)
        if space and (aboard := _deck_load(context, phrase)):
            context.say(forms.Place(aboard, space, phrase.place() if phrase.take("from") else ""), floating)


def _deck_load(context: Context, phrase: Phrase) -> Force:
    """Reads "with 2 fighters" or passes "on the carrier", in a game where fighters are placed at sea."""
    kinds, after = context.book.kinds, phrase.ahead()
    if not context.book.has_rule_on(PLACED_AT_SEA):
        return ()
    if phrase.peek().word in ("on", "to") and any(kinds[kind].deck for kind in after.peek().units):
        phrase.at += 2
    elif phrase.peek().word == "with" and after.at_group():
        phrase.step()
        force = phrase.exact_force()
        check_kinds(context, force, PLACE)
        phrase.skip("on", prose=("board", "deck"))
        return force
    return ()


def _to_place(context: Context, phrase: Phrase, before: Force) -> Force:
    """Reads the units to place. An empty force stands for all that is left."""
    if phrase.at_group():
        start = phrase.at
        force = phrase.force()
        counts = sum(token.kind == "number" for token in phrase.tokens[start : phrase.at])
        uncounted = [group for group in force if group.count == 1][: len(force) - counts]
        if any(context.to_place[group.kind] > 1 for group in uncounted):
            context.guesses += ("This does not say how many to place.",)
    elif phrase.take("rest", "all"):
        force = tuple(replace(group, count=ALL) for group in phrase.force()) if phrase.at_group() else ()
    elif len(before) == 1 and phrase.peek().number and phrase.peek(1).word in ("in", "to"):
        force = (replace(before[0], count=phrase.need_number("a count")),)  # "5 inf in Kar and 3 in Rus"
    elif phrase.peek(-2).word == "in" and phrase.done:
        force = ()  # "Place in Russia"
    else:
        raise phrase.puzzled("a unit")
    if [group.kind for group in force] == [EVERYTHING]:
        return ()
    check_kinds(context, force, PLACE)
    return force


def _site(context: Context, phrase: Phrase, force: Force) -> str:
    """Returns where to place units when no space is named. Any complex may be meant."""
    book = context.book
    found = sites(context, are_ships(context, force))
    if not found or not phrase.done or any(book.kinds[group.kind].produces for group in force):
        raise phrase.puzzled("the name of a space")
    return phrase.doubts.settle(f"site {phrase.peek(-1).at}", "where to place them", found)


def sites(context: Context, at_sea: bool) -> list[str]:
    """Returns the sender's complexes, or the zones off them."""
    lands = context.spaces_with_any(lambda kind: kind.produces)
    return [zone for land in lands for zone in coasts(context.book, land)] if at_sea else lands
