"""Research, purchases and placement, with the figures that players write beside them."""

from dataclasses import replace

from pbem.games.axis_allies.orders import forms
from pbem.games.axis_allies.orders.context import Context
from pbem.games.axis_allies.orders.forms import ALL, EVERYTHING, Force
from pbem.games.axis_allies.orders.phrase import Phrase
from pbem.games.reading.problems import unreadable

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
        cost = phrase.need_number("nothing more")
        phrase.skip("ipc")
        if cost != dice * (price := context.book.scenario.research_cost):
            reason = f"At {price} IPCs a die that costs {dice * price}, not {cost}."
            raise unreadable("check-failed", reason, "Correct the number of dice, or the cost.")
    if dice is None:
        raise phrase.puzzled("a number of dice")
    context.say(forms.Research(dice))


def read_purchase(context: Context, phrase: Phrase) -> None:
    phrase.example = BUY
    context.bought = True
    unpriced: Force = ()
    while not phrase.done:
        if phrase.take(*_MARKS, "ipc"):
            continue
        if phrase.take("nothing"):
            context.say(forms.Buy(()))
        elif phrase.at_group() or (phrase.peek().kind == "number" and phrase.peek(1).kind == "unknown"):
            force = phrase.exact_force()
            unpriced += force
            sited = phrase.skip("in", "to", ">", "place") or phrase.at_place()
            ships = all(context.book.kinds[group.kind].domain == "sea" for group in force)
            context.say(forms.Buy(force, phrase.place(ships) if sited else ""))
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
        return forms.Cash("cost", amount, phrase.exact_force())
    if word in ("save", "left"):
        return forms.Cash("save", amount)
    first = not any(isinstance(said.form, forms.Buy) for said in context.said)
    if word == "with" or (not word and first):
        return forms.Cash("with", amount)
    return forms.Cash("cost", amount, () if word == "total" else unpriced)


def read_placement(context: Context, phrase: Phrase, floating: bool = False) -> None:
    """Units and then their space, or a space and then its units, as many times as the line goes on."""
    phrase.example = PLACE
    heading = context.block.space if context.block and context.block.role in ("bare", "to") else ""
    while not phrase.done:
        phrase.skip(*_MARKS, "in", "to")
        space = phrase.place() if phrase.at_place() else ""
        phrase.skip(":", "-", "(")
        force = _to_place(phrase, required=bool(space))
        if force is None:
            raise phrase.puzzled("a unit")
        ships = bool(force) and all(context.book.kinds[group.kind].domain == "sea" for group in force)
        if not space and (
            phrase.skip("in", "on", "to", ">", "-", ":", "(") or phrase.at_place() or not heading
        ):
            space = phrase.place(ships)
        source = phrase.place() if phrase.take("from") else ""
        context.say(forms.Place(force, space or heading, source), floating)


def _to_place(phrase: Phrase, required: bool) -> Force | None:
    """Empty for all that is left."""
    if phrase.at_group():
        force = phrase.force()
        if [group.kind for group in force] == [EVERYTHING]:
            return ()
        if any(group.kind not in phrase.book.kinds for group in force):
            raise unreadable(
                "unreadable", "I could not tell which units that means.", f"Write it like: {PLACE}"
            )
        return force
    if phrase.take("rest", "all"):
        return tuple(replace(group, count=ALL) for group in phrase.force()) if phrase.at_group() else ()
    return () if required and phrase.peek(-2).word == "in" and phrase.done else None
