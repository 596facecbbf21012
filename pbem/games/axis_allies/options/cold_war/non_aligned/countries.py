"""Only some may enter a non-aligned country, and one that is attacked or chosen joins a side."""

from collections.abc import Iterator
from dataclasses import dataclass

from pbem.games.axis_allies.combat.battle_orders import publish
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import ParsedOrder, Play
from pbem.games.axis_allies.model.position import CROSS, STEP, Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, ReportLine, Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.state import PendingAction
from pbem.games.axis_allies.model.units import Unit, tally
from pbem.games.axis_allies.movement.declaration import ATTACK_DECLARED
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.tokens import shapes
from pbem.games.axis_allies.setup import TABLE_FAULTS
from pbem.games.axis_allies.turn.phases import PHASES, Phase, with_check
from pbem.games.protocol import Data
from pbem.scenario_files.errors import ScenarioError, stray_keys, unknown
from pbem.text.problems import Problem, illegal
from pbem.text.words import listed

rule = Rule(
    "non-aligned",
    "Nobody may cross a non-aligned country, and only the Communists may attack one, which then joins the "
    "West with another of the West's choice. A nuclear strike lets the other side choose one",
    editions=CLASSIC_ONLY,
)

_USUAL = {"power": "Non-aligned", "attackers": "Communists", "protector": "Europe"}
_CHOOSING = ("choose", "chooses", "chose", "choice", "choosing")
_LOOSELY = ("pick", "picks", "select", "selects", "give", "gives", "claim", "claims")
_JOINING = ("join", "joins")


@dataclass(frozen=True, slots=True)
class Choose(forms.Added):
    country: str
    power: str

    def __str__(self) -> str:
        return f"Choose {self.country} for {self.power}"


@dataclass(frozen=True, slots=True)
class Protect(forms.Added):
    """A standing order: whom a country joins when it is attacked."""

    country: str  # empty for any
    power: str

    def __str__(self) -> str:
        return f"Protect {self.country or 'any country'} for {self.power}"


def setting(book: Rulebook, name: str) -> str:
    return str(book.table(rule).get(name, _USUAL[name]))


@rule.on(TABLE_FAULTS)
def check_table(book: Rulebook, table: Data) -> Iterator[ScenarioError]:
    yield from stray_keys(table, _USUAL)
    wanted = {
        "power": ("a power with no seat", book.owners[len(book.powers) :]),
        "attackers": ("a side", tuple(book.side.values())),
        "protector": ("a power", book.powers),
    }
    for key, (what, known) in wanted.items():
        if key in table and table[key] not in known:
            yield unknown((key,), str(table[key]), what, known)


def is_non_aligned(position: Position, space: str) -> bool:
    return position.state.owners.get(space) == setting(position.book, "power")


def countries(position: Position) -> list[str]:
    """Returns the non-aligned countries, the richest first and then by name."""
    land, nobody = position.book.land, setting(position.book, "power")
    left = (name for name, owner in position.state.owners.items() if owner == nobody)
    return sorted(left, key=lambda name: (-land[name].value, name))


def noted(position: Position) -> Data:
    """Returns the rule's data, to read only.

    `joined` has each country that came to a power unconquered, and `owed` each side's choices to come.
    `picks` are those made since the side's last orders: each is one ally's wish, or two that differ.
    """
    return {"joined": {}, "owed": {}, "picks": [], "granted": 0} | position.slot(rule)


def slot(play: Play) -> Data:
    """Returns the rule's data, to be changed."""
    play.state.slots[rule.name] = noted(play)
    return play.state.slots[rule.name]


def hand_over(play: Play, country: str, power: str, why: str) -> None:
    """Gives a country to a power. It is no conquest, so a side on turn has held it from the turn's start."""
    previous, play.state.owners[country] = play.state.owners[country], power
    army = [unit for unit in play.state.at(country) if unit.owner == previous]
    for unit in army:
        play.state.change(unit, owner=power)
    play.report("joined", space=country, owner=power, previous=previous, why=why, units=tally(army))
    if play.book.allied(power, play.power) or play.book.allied(previous, play.power):
        play.turn.held_at_start = play.turn.held_at_start | {country: power}


def join(play: Play, country: str, power: str, why: str) -> None:
    hand_over(play, country, power, why)
    slot(play)["joined"][country] = power


def grant(play: Play, side: str) -> None:
    """Owes that side one more country of its choice."""
    if left := countries(play):
        kept = slot(play)
        kept["owed"][side] = kept["owed"].get(side, 0) + 1
        kept["granted"] += 1
        play.report("country-owed", side=side, usual=left[min(kept["owed"][side], len(left)) - 1])


@rule.on(CROSS)
def no_crossing(position: Position, unit: Unit, space: str) -> Problem | None:
    if not is_non_aligned(position, space):
        return None
    reason = f"{space} is non-aligned, and nobody may cross it or fly over it."
    return Problem("non-aligned", reason, "Go another way.", rule.name)


@rule.on(STEP)
def no_entry(position: Position, unit: Unit, origin: str, space: str) -> Problem | None:
    attackers = setting(position.book, "attackers")
    if not is_non_aligned(position, space) or position.book.side[unit.owner] == attackers:
        return None
    reason = f"{space} is non-aligned, and only the {attackers} may attack such a country."
    return Problem("non-aligned", reason, "Keep out of it.", rule.name)


def _shots(play: Play) -> Iterator[Problem]:
    """Checks missiles, rockets and bombardments, which attack without entering."""
    for unit in play.all_mine():
        if problem := no_entry(play, unit, unit.space, unit.target):
            yield problem.on(play.moved_by.get(unit.id))


@rule.on(PHASES)
def check_shots(phases: tuple[Phase, ...], position: Position) -> tuple[Phase, ...]:
    return with_check(phases, "combat", _shots)


def _protectors(position: Position) -> tuple[str, ...]:
    """Returns the powers that an attacked country may join, the usual one first."""
    book = position.book
    others = [power for power in book.powers if book.side[power] != setting(book, "attackers")]
    first = min(others, key=lambda power: power != setting(book, "protector"))
    return tuple(sorted(book.powers_of(book.side[first]), key=lambda power: power != first))


@rule.carries_out(Protect)
def stand(play: Play, order: Protect) -> None:
    seat, protectors = play.in_hand.order.seat, _protectors(play)
    if seat not in protectors or order.power not in protectors:
        reason = f"An attacked country joins {listed(protectors, 'or')}, and only they can say which."
        raise illegal("not-your-side", reason, "Leave this line out, or name one of them.", rule.name)
    if order.country and not is_non_aligned(play, order.country):
        raise illegal("aligned", f"{order.country} is not a non-aligned country.", "Name another.", rule.name)

    def outdated(old: ParsedOrder) -> bool:
        mine = old.order.seat == seat
        return mine and isinstance(old.form, Protect) and order.country in ("", old.form.country)

    play.secrets = [*(old for old in play.secrets if not outdated(old)), play.in_hand]


@rule.on(ATTACK_DECLARED)
def turn_to_the_other_side(play: Play, attack: PendingAction) -> None:
    if not is_non_aligned(play, attack.space) or play.power in _protectors(play):
        return
    power = _protectors(play)[0]
    for given in reversed(play.secrets):
        if isinstance(given.form, Protect) and given.form.country in ("", attack.space):
            power = given.form.power
            publish(play, [given])
            break
    join(play, attack.space, power, "attacked")
    grant(play, play.book.side[power])


_WHY = {
    "chosen": "{space} is chosen, and joins {owner}",
    "default": "With no other choice made, {space} joins {owner}",
    "withdrawn": "{space} leaves {previous} again",
    "attacked": "{space} is attacked, and joins {owner}",
}


@rule.tells("joined")
def tell_joined(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    army = "".join(f" with {book.describe(kinds)}" for kinds in it["units"].values())
    text = f"{_WHY[it['why']].format(**it)}{army} (income {book.land[it['space']].value})."
    yield ReportLine(text, power=it["owner"], brief=True)


@rule.tells("country-owed")
def tell_owed(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    example = Choose(it["usual"], book.powers_of(it["side"])[0])
    text = f"The {it['side']} may choose a non-aligned country, now or on the next turn: {example}"
    yield ReportLine(text, brief=True)


def _speaker_for(context: Context, power: str) -> str:
    """Returns the sender's seat on that power's side, for somebody with powers on both."""
    allies = context.book.powers_of(context.book.side[power])
    return next(
        (seat for seat in (context.seat, power, *allies) if seat in allies and seat in context.sender.seats),
        "",
    )


def _for_whom(phrase: Phrase) -> str:
    phrase.skip("to", ">", "-", ",", ":", "(")
    phrase.take_prose(*_JOINING)
    return phrase.step().power if phrase.peek().power else ""


@rule.reads("Choose India for Europe")
def read_choice(context: Context, phrase: Phrase) -> bool:
    subject = phrase.peek()
    if (subject.power or subject.text == "we") and phrase.peek(1).text in (*_CHOOSING, *_LOOSELY):
        phrase.step()
    verb = phrase.step().text if phrase.peek().text in (*_CHOOSING, *_LOOSELY) else ""
    phrase.skip(":", "-")
    if not (_is_a_choice(context, phrase, verb) if verb else _is_a_joining(context, phrase)):
        return False
    chosen = [phrase.place()]
    while True:
        listing = phrase.peek().word in ("and", ",") and phrase.peek(1).kind == "place"
        if listing and not phrase.peek(1).power:
            phrase.step()
            chosen.append(phrase.place())
            continue
        power = _for_whom(phrase) or (subject.power if verb else "") or context.seat
        for country in chosen:
            context.say_beside_turn(Choose(country, power), _speaker_for(context, power))
        if not (phrase.skip("and", ",", ")") and not phrase.done):
            phrase.finish()
            return True
        phrase.take_prose(*_CHOOSING)
        chosen = [phrase.place()]


def _is_a_choice(context: Context, phrase: Phrase, verb: str) -> bool:
    """Says whether a country is chosen. "Choose wisely!" is chat, and "Choose Inda" is a slip."""
    first = phrase.peek()
    if phrase.count("unit") or phrase.has("?"):
        return False
    if first.kind == "place":
        plain = not any(term.kind == "unknown" and term.text not in _CHOOSING for term in phrase.rest)
        return plain or (verb in _CHOOSING and bool(phrase.peek(1).power))
    slip = first.kind == "unknown" and verb in _CHOOSING and phrase.count("unknown") <= 2
    named = any(term.power for term in phrase.rest) or context.book.space_names.nearest(first.text, 80)
    return slip and bool(named)


def _is_a_joining(context: Context, phrase: Phrase) -> bool:
    """Says whether the sentence is like "India joins Europe" or "India for Europe"."""
    joins = phrase.peek(1).text in _JOINING
    if not (phrase.at_place() and phrase.peek(1 + joins).power and phrase.ends_after(2 + joins)):
        return False
    nobody = setting(context.book, "power")
    free = any(context.sender.owners.get(space) == nobody for space in phrase.peek().spaces)
    return free and (joins or not (context.section or context.block))


@rule.reads("Protect any country for USA")
def read_protection(context: Context, phrase: Phrase) -> bool:
    if not phrase.take_prose("protect"):
        return False
    phrase.skip(":")
    anywhere = phrase.skip("all", "anywhere")
    anywhere |= phrase.take_prose("country", "countries")
    if not anywhere and (shapes(phrase.rest)[:1] != ["place"] or not any(t.power for t in phrase.rest[1:])):
        return False
    country = "" if anywhere else phrase.place()
    power = _for_whom(phrase) or context.seat
    phrase.finish()
    context.say_beside_turn(Protect(country, power), _speaker_for(context, power))
    return True
