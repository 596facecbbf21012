"""In the New Research of "Rule Variants", dice upgrade one kind of unit, at a price."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import ClassVar

from pbem.games.axis_allies.economy import research
from pbem.games.axis_allies.economy.research import POSSIBLE_TECHNOLOGIES
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.rule import CLASSIC_ONLY, ReportLine, Rule
from pbem.games.axis_allies.model.rulebook import TECHNOLOGIES, Rulebook
from pbem.games.axis_allies.model.state import PendingAction
from pbem.games.axis_allies.model.units import Improvement, Stats, Technology, adding, granting
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.purchases import read_purchase, read_research
from pbem.games.axis_allies.parser.tokens import Token, split_after
from pbem.games.axis_allies.turn.decisions import CHOICES, offered_after
from pbem.games.protocol import Choice, Data
from pbem.record.dice.source import Purpose
from pbem.text.problems import ambiguous, write_like
from pbem.text.words import counted

EXAMPLE = "Research: 2 dice for upgrades"
_SECTION = "upgrades"
_NAMES = ("upgrade", "upgrades", "upg", "upgr", "upgrading", "new research")
_ORDINARY = ("normal", "ordinary", "regular", "standard")
_ARTICLES = ("a", "an")
_BETWEEN = (",", "and", "/")

rule = Rule(
    "unit-upgrades",
    "Research can upgrade a kind of unit, at a higher price and a refit of 1 IPC for each on the board",
    editions=CLASSIC_ONLY,
)

ATTEMPT = "upgrade-research"
REFIT = 1  # IPCs a unit
CATEGORIES = ("land", "sea", "air", "air", "sea", "land")


@dataclass(frozen=True, slots=True)
class ResearchUpgrades(forms.Added):
    phase: ClassVar[str] = "research"
    dice: int

    def __str__(self) -> str:
        return f"{forms.Research(self.dice)} for upgrades"


@rule.reads(EXAMPLE)
def read(context: Context, phrase: Phrase) -> bool:
    """Reads a line that may have dice of both sorts, as in "Research: 1 die, and 2 for upgrades"."""
    terms = phrase.rest
    named = any(term.text in _NAMES for term in terms)
    under_heading = context.section == _SECTION and phrase.count("number") > 0
    if named and context.section == "buy" and phrase.count("unit"):
        return _read_among_purchases(context, phrase)
    if not (named or under_heading) or phrase.count("place"):
        return False
    if phrase.count("unit"):
        if named and phrase.has("dice"):
            reason = "You cannot choose which unit is upgraded: the dice do."
            raise write_like("unreadable", reason, EXAMPLE)
        return False
    if not phrase.count("number"):
        return _read_heading(context, phrase)
    if not _is_about_dice(context, phrase):
        return False
    _read_lots(context, phrase, all_for_upgrades=not named)
    return True


def _is_about_dice(context: Context, phrase: Phrase) -> bool:
    terms = phrase.rest
    prose = any(term.kind == "unknown" and term.text not in (*_NAMES, *_ORDINARY) for term in terms)
    about_dice = context.section in ("research", _SECTION) or phrase.has("research", "dice")
    leads = terms[0].text in _NAMES and not any(term.text in _ARTICLES for term in terms)
    return not prose and (about_dice or leads) and not phrase.has("save", "left")


def _read_lots(context: Context, phrase: Phrase, all_for_upgrades: bool) -> None:
    lots = _lots(phrase)
    if len(lots) > 1 and phrase.rest[0].text in _NAMES and phrase.has(":"):
        reason = "I cannot tell which of these dice are for upgrades."
        raise ambiguous("ambiguous", reason, f"Give each sort a line of its own: {EXAMPLE}")
    floating = context.section == "buy"
    for lot in lots:
        if not any(term.kind == "number" for term in lot):
            continue
        dice = _dice(context, phrase, lot)
        ordinary = any(term.text in _ORDINARY or term.word == "research" for term in lot)
        upgrades = any(term.text in _NAMES for term in lot) or (all_for_upgrades and not ordinary)
        context.say(ResearchUpgrades(dice) if upgrades and dice else forms.Research(dice), floating)


def _read_among_purchases(context: Context, phrase: Phrase) -> bool:
    """Reads a line like "buy 1 die for upgrades (5), 6 inf"."""
    items = split_after(phrase.rest, _BETWEEN)
    lots = [item for item in items if any(term.text in _NAMES for term in item)]
    if any(term.units for lot in lots for term in lot):
        return False
    for lot in lots:
        dice = _dice(context, phrase, lot)
        context.say(ResearchUpgrades(dice) if dice else forms.Research(0), floating=True)
    phrase.go_on_with([term for item in items if item not in lots for term in item])
    read_purchase(context, phrase)
    return True


def _read_heading(context: Context, phrase: Phrase) -> bool:
    """Reads "Research for upgrades:", with the dice on the next line, or "Upgrades: none"."""
    others = [term.word for term in phrase.rest if term.text not in _NAMES]
    if not set(others) <= {"research", ":", ".", "nothing"}:
        return False
    if "nothing" in others:
        return not context.probing
    if not phrase.has(":"):
        # Alone it may be the end of a wrapped line, whose dice must not be rolled as ordinary ones.
        if context.section == "research":
            raise write_like("unreadable", "This does not say how many dice.", EXAMPLE)
        return False
    context.head(_SECTION)
    return True


def _lots(phrase: Phrase) -> list[list[Token]]:
    """Splits the line into lots of dice at each comma, unless what follows is the cost or has no count."""
    lots: list[list[Token]] = [[]]
    for ahead, term in enumerate(phrase.rest):
        counted = any(each.kind == "number" for each in lots[-1])
        after = phrase.ahead(ahead + 1)
        is_a_cost = after.peek().word in ("cost", "ipc") or after.peek(1).word == "ipc"
        has_count = after.count("number") or after.has("nothing")
        if term.word in _BETWEEN and counted and has_count and not is_a_cost:
            lots.append([])
        else:
            lots[-1].append(term)
    return lots


def _dice(context: Context, phrase: Phrase, lot: list[Token]) -> int:
    """Reads a lot as any research is read, with its cost checked, and returns the number of dice."""
    aside = context.copy()
    aside.condition, aside.speaker = None, ""
    plain = [term for term in lot if term.text not in (*_NAMES, *_ORDINARY)]
    # In "1 die for an upgrade" the article is no count.
    later_counts = [term for term in plain if term.kind == "number"][1:]
    plain = [term for term in plain if not (term in later_counts and term.text in _ARTICLES)]
    read_research(aside, Phrase(context.book, plain, phrase.doubts))
    form = aside.said[-1].form
    assert isinstance(form, forms.Research)
    return form.dice


def _kind_of(upgrade: Technology) -> str:
    return upgrade.name.partition("-")[0]


def _upgrade(name: str, summary: str, improve: Improvement, surcharge: int = 1) -> Technology:
    american = (name.replace("defence", "defense"),)
    title = name.replace("-", " ").title().replace("Aa ", "AA ")
    summary = f"{title}: {summary}, and cost {surcharge} more"
    return Technology(name, summary, improve, upgrade=True, surcharge=surcharge, aliases=american)


def _third_infantry(unit: Stats, kind: str) -> Stats:
    if kind != "transport":
        return unit
    return unit.but(carries=unit.carries | {"infantry": unit.carries.get("infantry", 0) + 1})


def _larger_deck(unit: Stats, kind: str) -> Stats:
    return unit.but(deck=unit.deck + 1, deck_instead={"bomber": 1}) if kind == "carrier" else unit


_UPGRADES = (
    _upgrade("infantry-attack", "infantry attack at +1", adding("infantry", attack=1)),
    _upgrade("infantry-move", "infantry move 1 further", adding("infantry", move=1)),
    _upgrade("armor-defence", "tanks defend at +1", adding("armor", defence=1)),
    _upgrade(
        "armor-withdrawal",
        "defending tanks may withdraw after a round if they face no armor",
        granting("armor", falls_back="unmatched"),
    ),
    _upgrade("aa-defence", "AA guns fire at +1", adding("aa", anti_air=1)),
    _upgrade("aa-second-shot", "AA guns fire twice", adding("aa", anti_air_volleys=1)),
    _upgrade("battleship-defence", "battleships defend at +1", adding("battleship", defence=1), surcharge=2),
    _upgrade(
        "battleship-bombardment",
        "battleships support a landing with two dice",
        adding("battleship", support_dice=1),
    ),
    _upgrade("submarine-move", "submarines move 1 further", adding("submarine", move=1)),
    _upgrade(
        "submarine-first-shot",
        "submarines have the first shot in defence too",
        granting("submarine", defends_first=True),
    ),
    _upgrade("transport-defence", "transports defend at +1", adding("transport", defence=1)),
    _upgrade("transport-capacity", "transports carry 3 infantry", _third_infantry),
    _upgrade("fighter-move", "fighters move 2 further", adding("fighter", move=2)),
    _upgrade("fighter-attack", "fighters attack at +1", adding("fighter", attack=1)),
    _upgrade("bomber-defence", "bombers defend at +1", adding("bomber", defence=1)),
    _upgrade("bomber-attack", "bombers attack at +1", adding("bomber", attack=1)),
    _upgrade("carrier-attack", "carriers attack at +1", adding("carrier", attack=1)),
    _upgrade("carrier-capacity", "carriers hold 3 fighters or 1 bomber", _larger_deck),
    _upgrade("destroyer-defence", "destroyers defend at +1", adding("destroyer", defence=1)),
    _upgrade(
        "destroyer-targeting",
        "destroyers may target aircraft at 3 when they attack",
        granting("destroyer", targets_aircraft_in_attack=3),
    ),
)


def chart(kinds: Container[str]) -> dict[str, tuple[Technology, ...]]:
    """Returns six rows for each category, two to a kind of unit."""
    last_by_land, last_at_sea = ("transport", "destroyer") if "destroyer" in kinds else ("aa", "transport")
    rows = {
        "land": ("infantry", "armor", last_by_land),
        "sea": ("battleship", "submarine", last_at_sea),
        "air": ("fighter", "bomber", "carrier"),
    }
    return {
        category: tuple(upgrade for kind in units for upgrade in _UPGRADES if _kind_of(upgrade) == kind)
        for category, units in rows.items()
    }


@rule.on(TECHNOLOGIES)
def on_offer(kinds: Container[str]) -> list[Technology]:
    return [upgrade for table in chart(kinds).values() for upgrade in table]


@rule.carries_out(ResearchUpgrades)
def buy_dice(play: Play, form: ResearchUpgrades) -> None:
    research.buy_dice(play, form, PendingAction(ATTEMPT, dice=form.dice))


@rule.settles(ATTEMPT)
def roll_dice(play: Play, attempt: PendingAction) -> None:
    research.roll_dice(play, attempt, _roll_for_an_upgrade)


def _roll_for_an_upgrade(play: Play) -> None:
    power, has = play.power, set(research.developed(play, play.power))
    while not has >= {each.name for each in on_offer(play.book.kinds)}:
        first = play.roll(Purpose("upgrade-category", side="attacker", power=power), 1)
        second = play.roll(Purpose("upgrade", side="attacker", power=power), 1)
        category = CATEGORIES[first.faces[0] - 1]
        technology = chart(play.book.kinds)[category][second.faces[0] - 1]
        refit = REFIT * sum(unit.kind == _kind_of(technology) for unit in play.state.of(power))
        repeat, cash = technology.name in has, play.state.cash[power]
        play.report(
            "upgrade",
            power=power,
            rolls=[first.number, second.number],
            category=category,
            name=technology.name,
            new=not repeat and refit <= cash,
            repeat=repeat,
            refit=refit,
            cash=cash,
        )
        if not repeat:
            if refit <= cash:
                play.credit(power, -refit, "the refit")
                research.discover(play, technology.name)
            return


@rule.on(POSSIBLE_TECHNOLOGIES)
def any_upgrade(possible: tuple[str, ...], position: Position, attempt: PendingAction) -> tuple[str, ...]:
    return tuple(each.name for each in on_offer(position.book.kinds)) if attempt.kind == ATTEMPT else possible


@rule.on(CHOICES)
def suggest(choices: tuple[Choice, ...], position: Position) -> tuple[Choice, ...]:
    """Suggests research for upgrades wherever ordinary research is suggested."""
    offer = Choice("Research: <number> dice for upgrades", "optional; keep cash in hand for the refit")
    return offered_after(choices, "Research:", offer)


@rule.tells(ATTEMPT)
def tell_attempt(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    power, found = it["power"], it["breakthroughs"]
    text = f"Roll {it['roll']}, research for upgrades, needing a 6:"
    after = f". {counted(found, 'breakthrough') if found else 'No breakthrough'}."
    yield ReportLine(text, rolls=(it["roll"],), hitting=(research.BREAKTHROUGH,), after=after, power=power)
    if not found:
        yield ReportLine(f"The research of {power} finds no upgrade.", power=power, brief=True)


@rule.tells("upgrade")
def tell_upgrade(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    power, name, (first, second) = it["power"], it["name"], it["rolls"]
    known, title = book.technologies.get(name), book.title(name)
    item = known.summary if known else name
    if it["repeat"]:
        item = f"{power} has {title} already, and rolls again"
    yield ReportLine(
        f"Roll {first}, which category:", rolls=(first,), after=f". {it['category'].title()}.", power=power
    )
    yield ReportLine(f"Roll {second}, which upgrade:", rolls=(second,), after=f". {item}.", power=power)
    if it["new"]:
        yield ReportLine(f"{power} develops {title}.", power=power, brief=True)
    elif not it["repeat"]:
        short = f"the refit costs {counted(it['refit'], 'IPC')}, and it has {it['cash']}"
        yield ReportLine(f"{power} loses {title}: {short}.", power=power, brief=True)
