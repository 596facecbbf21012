"""The Selling of "Rule Variants": as a turn begins, buildings and technologies go back for what they cost."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from pbem.games.axis_allies.economy.capture import CAPTURE
from pbem.games.axis_allies.economy.research import RESEARCHED, developed
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.units import Unit
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.vocabulary import EVERYDAY
from pbem.games.axis_allies.turn.decisions import CHOICES
from pbem.games.axis_allies.turn.phases import PHASES, TURN_END, Phase
from pbem.games.protocol import Choice, Data
from pbem.text.problems import Problem, Refused, illegal, unreadable
from pbem.text.words import counted, listed

PHASE = "sell"
EXAMPLE = "Sell: complex in India"
_VERBS = ("sell", "sells", "selling", "sale", "sales")
_IDLE = (":", ",", "and", "-", "=", ".", "!", "/", ")", "research")
_LEAST_PRICE = 4  # a smaller number may be a level
_LONGEST = 5  # terms in a technology's name

rule = Rule(
    "selling",
    "As its turn begins, a power may sell a complex or a technology for what it paid",
    rank=-1,  # before a delayed technology changes the prices
    editions=CLASSIC_ONLY,
)
rule.announces("sale", "{power} sells its {what}.")


@dataclass(frozen=True, slots=True)
class SellBuilding(forms.Added):
    phase: ClassVar[str] = PHASE
    kind: str
    space: str

    def __str__(self) -> str:
        return f"{self.kind} in {self.space}"


@dataclass(frozen=True, slots=True)
class SellTechnology(forms.Added):
    phase: ClassVar[str] = PHASE
    name: str

    def __str__(self) -> str:
        return self.name


def is_building(book: Rulebook, kind: str) -> bool:
    return book.kinds[kind].domain == "land" and not book.kinds[kind].move


@rule.reads(EXAMPLE)
def read(context: Context, phrase: Phrase) -> bool:
    if phrase.peek().text not in _VERBS:
        return context.section == PHASE and _read_under_heading(context, phrase)
    verb = phrase.step().text
    phrase.take_prose("off")
    headed = phrase.done or phrase.peek().word == ":"
    if phrase.done and (context.probing or not (phrase.has(":") or (verb == "sell" and not phrase.has("!")))):
        return False
    if not phrase.done and _is_banter(phrase) and (not headed or phrase.count("unknown") > 1):
        return False
    sales = list(_sales(context, phrase))
    context.head(PHASE if headed else "")
    for sale in sales:
        context.say(sale)
    return bool(sales) or not context.probing


def _read_under_heading(context: Context, phrase: Phrase) -> bool:
    """Reads only what is plainly a sale, since orders that need no heading may follow."""
    is_a_move = phrase.count("place") > 1 or phrase.has("to", ">", "from")
    goods = phrase.count("unit") and not phrase.peek().word
    slip = phrase.book.technology_names.nearest(" ".join(term.text for term in phrase.rest), 80)
    meant = not is_a_move and (goods or slip)
    try:
        sales = list(_sales(context, phrase))
    except Refused:
        if meant:
            raise
        return False
    for sale in sales:
        context.say(sale)
    return True


def _is_banter(phrase: Phrase) -> bool:
    """Says whether it is chat, like "Sell your shares in Germany!". A slip in a name is not."""
    first, prose = phrase.peek(), phrase.count("unknown")
    if phrase.ends_after(1) and (first.word == "nothing" or phrase.at_place()):
        return phrase.has("!")
    if first.text in ("me", "us", "you", "your") or (first.text in EVERYDAY and first.units and prose):
        return True
    if phrase.count("unit") or any(_technology(phrase.ahead(n)) for n in range(len(phrase.rest))):
        return False
    names = (phrase.book.technology_names, phrase.book.kind_names)
    strange = (term.text for term in phrase.rest if term.kind == "unknown")
    return not any(each.nearest(word, 75) for word in strange for each in names)


def _sales(context: Context, phrase: Phrase) -> Iterator[forms.Added]:
    kind = ""
    while True:
        if technology := _technology(phrase):
            yield SellTechnology(technology)
        elif phrase.done:
            return
        elif phrase.take(*_IDLE, "nothing") or (phrase.peek(-1).text not in _VERBS and _skip_price(phrase)):
            continue
        elif phrase.at_group():
            kind = _building(phrase)
            phrase.skip("in", "from", "on", "-", ":", "(")
            yield SellBuilding(
                kind, phrase.place() if phrase.at_place() else _only_site(context, phrase, kind)
            )
        elif phrase.at_place() and (kind or phrase.ahead().at_group()):
            space = phrase.place()
            kind = _building(phrase) if phrase.at_group() and not phrase.peek().number else kind
            if not kind:
                raise _not_for_sale(phrase)
            yield SellBuilding(kind, space)
        elif not (kind and phrase.take("in")):
            raise _not_for_sale(phrase)


def _skip_price(phrase: Phrase) -> bool:
    """Skips "(15)" or "for 15 IPCs". The price is the one on record, whatever the player remembers."""
    after = phrase.ahead(0)
    after.skip("(", "ipc")
    if after.peek().number < _LEAST_PRICE or after.ahead().at_group() or after.peek(1).kind == "place":
        return False
    after.step()
    after.skip("ipc")
    phrase.at = after.at
    return True


def _technology(phrase: Phrase) -> str:
    """Reads the longest name of a technology that starts here."""
    names = phrase.book.technology_names
    for length in range(min(_LONGEST, len(phrase.rest)), 0, -1):
        terms = phrase.rest[:length]
        text = " ".join(term.text for term in terms)
        # "Move" is filler to the reader, so a name that ends with it ends here with its hyphen.
        ending = "move" if text.endswith("-") else "s"
        found = names.meanings(text + ending) or names.meanings(text)
        if found and terms[0].text[0].isalnum() and not any(term.word in (",", "and") for term in terms):
            phrase.at += length
            return found[0]
    return ""


def _building(phrase: Phrase) -> str:
    group = phrase.group()
    if group.kind not in phrase.book.kinds or not is_building(phrase.book, group.kind):
        raise illegal("cannot-sell", "Units cannot be sold.", "Sell a complex or a technology.", rule.name)
    if group.count > 1:
        raise unreadable("unreadable", "A sale is of one building.", f"Name each with its place: {EXAMPLE}")
    return group.kind


def _only_site(context: Context, phrase: Phrase, kind: str) -> str:
    """Offers every site of that kind when none is named, for the rules to tell which can be meant."""
    if not phrase.done or not (sites := context.spaces_with(kind)):
        raise phrase.puzzled("the name of a territory")
    return phrase.doubts.settle(f"site {phrase.peek(-1).at}", "which one to sell", sites)


def _not_for_sale(phrase: Phrase) -> Refused:
    text = " ".join(term.text for term in phrase.rest).replace(" - ", "-")
    fix = phrase.book.technology_names.hint(text, f"Write it like: {EXAMPLE}, or Sell: jets")
    return unreadable("unreadable", f'I expected a complex or a technology where it says "{text}".', fix)


def _cannot_sell(reason: str) -> Refused:
    return illegal("cannot-sell", reason, "Leave this out.", rule.name)


@rule.carries_out(SellBuilding)
def sell_building(play: Play, sale: SellBuilding) -> None:
    label = play.book.label(sale.kind)
    there = [unit for unit in play.mine(sale.space) if unit.kind == sale.kind]
    if not there:
        raise _cannot_sell(f"{play.power} has no {label} in {sale.space}.")
    building = next((unit for unit in there if _buyer_and_price(play, unit)[0] == play.power), None)
    if not building:
        raise _cannot_sell(f"{play.power} did not pay for the {label} in {sale.space}, so cannot sell it.")
    _, price = _buyer_and_price(play, building)
    _sell(play, sale, price)
    _receipts(play).pop(str(building.id), None)
    play.destroy([building], "sold")


@rule.carries_out(SellTechnology)
def sell_technology(play: Play, sale: SellTechnology) -> None:
    if play.book.technologies[sale.name].upgrade:
        raise _cannot_sell("Upgrades cannot be sold.")
    if sale.name not in play.state.tech[play.power]:
        raise _cannot_sell(f"{play.power} does not have {sale.name}.")
    price = play.slot(rule).pop(f"{play.power} {sale.name}", None)
    if price is None:
        raise _cannot_sell(
            f"There is no record that {play.power} paid for {sale.name}, so it cannot be sold."
        )
    _sell(play, sale, price)

    play.state.tech[play.power] = tuple(name for name in play.state.tech[play.power] if name != sale.name)


def _sell(play: Play, sale: forms.Added, price: int) -> None:
    play.echo(sale)
    play.report("sale", power=play.power, what=str(sale))
    play.credit(play.power, price, "the sale")


def _check_levels(play: Play) -> Iterator[Problem]:
    """Checks a mail's sales together, so that two levels can be named in either order."""
    above = {play.book.technologies[name].needs: name for name in developed(play, play.power)}
    for given, sale in play.run:
        if isinstance(sale, SellTechnology) and sale.name in above:
            reason = f"{above[sale.name]} needs {sale.name}."
            fix = f"Sell both, or only {above[sale.name]}."
            yield Problem("cannot-sell", reason, fix, rule.name, line=given.line)


SELLING = Phase(
    PHASE,
    "Selling",
    {SellBuilding: sell_building, SellTechnology: sell_technology},
    check=_check_levels,
)


@rule.on(PHASES)
def sell_first(phases: tuple[Phase, ...], position: Position) -> tuple[Phase, ...]:
    return (SELLING, *phases)


@rule.on(TURN_END)
def note_the_prices(play: Play) -> None:
    for unit in play.all_mine():
        if unit.new and is_building(play.book, unit.kind):
            _receipts(play)[str(unit.id)] = [play.power, play.kind(unit.kind).cost]


@rule.on(CAPTURE)
def remember_the_buyers(play: Play, territory: str) -> None:
    """Writes a receipt for every built complex, so that none can pass for its captor's."""
    for unit in play.state.units():
        if unit.built:
            _receipts(play)[str(unit.id)] = list(_buyer_and_price(play, unit))


@rule.on(RESEARCHED)
def share_out_the_outlay(play: Play, breakthroughs: int) -> None:
    """Shares the turn's research cost among its finds. A second lot of dice changes the shares."""
    if not breakthroughs:
        return
    turn, earlier = _receipts(play).get("breakthroughs", (0, 0))
    breakthroughs += earlier if turn == play.turn_number else 0
    _receipts(play)["breakthroughs"] = [play.turn_number, breakthroughs]
    for name in play.turn.discovered:
        if not play.book.technologies[name].upgrade:
            _receipts(play)[f"{play.power} {name}"] = play.turn.researched // breakthroughs


@rule.on(CHOICES)
def suggest(choices: tuple[Choice, ...], position: Position) -> tuple[Choice, ...]:
    if position.turn.phase != PHASE:
        return choices
    # A sale is for good, so none is offered ready to send.
    sales = [f"{sale} for {counted(price, 'IPC')}" for sale, price in _for_sale(position)]
    offer = Choice("Sell: <what>", f"optional: {listed(sales, 'or')}")
    return (offer, *choices) if sales else choices


def _for_sale(position: Position) -> Iterator[tuple[forms.Added, int]]:
    book, has = position.book, developed(position, position.power)
    for unit in position.all_mine():
        if is_building(book, unit.kind):
            buyer, paid = _buyer_and_price(position, unit)
            if buyer == position.power:
                yield SellBuilding(unit.kind, unit.space), paid
    needed = {book.technologies[name].needs for name in has}
    for name in has:
        price = position.slot(rule).get(f"{position.power} {name}")
        if name not in needed and price is not None:
            yield SellTechnology(name), price


def _receipts(position: Position) -> Data:
    """Returns the receipts. A building goes by its unit's number, and a technology by its power and name."""
    return position.state.slots.setdefault(rule.name, {})


def _buyer_and_price(position: Position, building: Unit) -> tuple[str, int]:
    """Returns who paid what for a building.

    One built before the option was on is its holder's, at today's price, unless it may be a capture.
    """
    if receipt := position.slot(rule).get(str(building.id)):
        return receipt[0], receipt[1]
    holder = position.turn.held_at_start.get(building.space, "")
    if not building.built or position.book.original.get(building.space) not in (holder, None, ""):
        holder = ""
    return holder, position.book.stats(building.kind, position.state.tech.get(holder, ())).cost
