"""In Revised a power names a technology, and needs a die to show its number (ED-3.1 to ED-3.3)."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from pbem.games.axis_allies.economy import research
from pbem.games.axis_allies.economy.research import HOW_TO_RESEARCH, POSSIBLE_TECHNOLOGIES, RESEARCH_AIM
from pbem.games.axis_allies.editions import technologies
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import CITES, Position
from pbem.games.axis_allies.model.rule import ReportLine, Rule
from pbem.games.axis_allies.model.rulebook import TECHNOLOGIES, Rulebook
from pbem.games.axis_allies.model.state import PendingAction
from pbem.games.axis_allies.model.units import Stats, Technology
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.research_aims import AIMS, read_aimed_research
from pbem.games.axis_allies.turn.decisions import CHOICES
from pbem.games.protocol import Choice, Data, Event
from pbem.record.dice.source import Purpose
from pbem.text.names import Names
from pbem.text.problems import Problem, ProblemKind
from pbem.text.words import listed

rule = Rule(
    "chosen-research",
    "A power names a technology before it rolls, and gets it if any die shows its number",
    amends={"SE-3.1": "ED-3.1"},
    explains={"ED-3.1": "Research succeeds if any die shows the number of the technology that was named."},
)


@rule.on(TECHNOLOGIES)
def add_the_six(kinds: Mapping[str, Stats]) -> Iterable[Technology]:
    return technologies.REVISED


@rule.reads("Research: 1 die for jets", "a try for the technology that you name")
def read(context: Context, phrase: Phrase) -> bool:
    return read_aimed_research(context, phrase)


@rule.on(AIMS)
def any_technology(aims: Names | None, book: Rulebook) -> Names:
    return book.technology_names


def _lacking(position: Position) -> list[str]:
    known = research.developed(position, position.power)
    return [name for name in research.table_of(position.book, position.power) if name not in known]


@rule.on(RESEARCH_AIM)
def one_that_is_lacking(position: Position, aim: str) -> Problem | None:
    lacking = _lacking(position)
    if aim in lacking:
        return None
    if not lacking:
        return Problem("no-research", f"{position.power} has every technology.", "Leave this out.", "ED-3.1")
    fix = f"Name {listed(lacking, 'or')}, like: {forms.canonical(forms.Research(1, lacking[0]))}"
    if not aim:
        reason = "In this edition you name the technology before you roll."
        return Problem("which-technology", reason, fix, "ED-3.1", ProblemKind.AMBIGUOUS)
    reason = f"{position.power} has {position.book.title(aim)} already, or cannot develop it."
    return Problem("known-technology", reason, fix, "ED-3.1")


@rule.on(POSSIBLE_TECHNOLOGIES)
def the_one_named(possible: tuple[str, ...], position: Position, attempt: PendingAction) -> tuple[str, ...]:
    return (attempt.aim,) if attempt.kind == "research" else possible


@rule.settles("research")
def roll(play: Play, attempt: PendingAction) -> None:
    power, name = play.power, attempt.aim
    needed = research.table_of(play.book, power).index(name) + 1
    dice = play.roll(Purpose("research", side="attacker", power=power), attempt.dice)
    found = needed in dice.faces
    play.report("chosen-research", power=power, name=name, roll=dice.number, needed=needed, new=found)
    if found:
        research.discover(play, name)


@rule.on(CHOICES)
def suggest(choices: tuple[Choice, ...], position: Position) -> tuple[Choice, ...]:
    lacking = listed(_lacking(position), "or")
    return tuple(
        replace(it, text=f"{it.text} for <technology>", meaning=f"{it.meaning}: {lacking}")
        if it.text.startswith("Research:")
        else it
        for it in choices
        if lacking or not it.text.startswith("Research:")
    )


@rule.on(HOW_TO_RESEARCH)
def numbers_needed(book: Rulebook) -> Iterator[str]:
    needs = "; ".join(f"{name} {n}" for n, name in enumerate(book.scenario.research, 1))
    yield f"Name one technology with your dice. You get it if any of them shows its number: {needs}."


@rule.tells("chosen-research")
def tell(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    power, title = it["power"], book.title(it["name"])
    text = f"Roll {it['roll']}, research for {title}, needing a {it['needed']}:"
    yield ReportLine(text, rolls=(it["roll"],), hitting=(it["needed"],), power=power)
    outcome = "develops" if it["new"] else "fails to develop"
    yield ReportLine(f"{power} {outcome} {title}.", power=power, brief=True)


@rule.on(CITES)
def cite(position: Position, event: Event) -> Iterator[str]:
    if event.kind == "chosen-research":
        yield "ED-3.1"
