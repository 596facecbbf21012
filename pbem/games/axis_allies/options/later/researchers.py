"""In Anniversary's research, a power keeps its researchers until one of them rolls a 6 (ED-3.4 to ED-3.6)."""

from collections.abc import Iterator
from dataclasses import replace

from pbem.games.axis_allies.economy import research
from pbem.games.axis_allies.economy.research import (
    HOW_TO_RESEARCH,
    POSSIBLE_TECHNOLOGIES,
    RESEARCH,
    RESEARCH_AIM,
)
from pbem.games.axis_allies.editions.technologies import ANNIVERSARY_CHARTS
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.position import CITES, Position
from pbem.games.axis_allies.model.rule import ReportLine, Rule
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.model.state import PendingAction
from pbem.games.axis_allies.parser.context import Context
from pbem.games.axis_allies.parser.phrase import Phrase
from pbem.games.axis_allies.parser.research_aims import AIMS, read_aimed_research
from pbem.games.axis_allies.turn.decisions import CHOICES, NOTES
from pbem.games.axis_allies.turn.phases import PHASES, Phase
from pbem.games.protocol import Choice, Data, Event
from pbem.record.dice.source import Purpose
from pbem.text.names import Names
from pbem.text.problems import Problem
from pbem.text.words import counted, listed

rule = Rule(
    "researchers",
    "Researchers cost 5 IPCs each, and roll every turn until one gets a 6, which brings a technology",
    replaces=frozenset({"without-research"}),
    editions=frozenset({"anniversary"}),
    amends={"SE-3.1": "ED-3.4", "SE-3.2": "ED-3.4", "SE-3.3": "ED-3.5"},
    explains={
        "ED-3.4": "Each researcher rolls. Any 6 brings one technology, and then they all leave.",
        "ED-3.5": "A further die picks from the chart, again if the power has that technology.",
    },
)

_CHARTS = Names(
    {
        "chart 1": ["chart one", "first chart", "chart i", "table 1", "land chart", "land and production"],
        "chart 2": ["chart two", "second chart", "chart ii", "table 2", "naval chart", "air and naval"],
    }
)
_WORDS_FOR_DICE = ("researcher", "researchers", "token", "tokens", "scientist", "scientists")


@rule.reads("Research: 1 die for chart 2", "hires a researcher, and names the chart")
def read(context: Context, phrase: Phrase) -> bool:
    return read_aimed_research(context, phrase, _WORDS_FOR_DICE)


@rule.on(AIMS)
def either_chart(aims: Names | None, book: Rulebook) -> Names:
    return _CHARTS


def _open_charts(position: Position) -> list[str]:
    known = set(research.developed(position, position.power))
    return [name for name, chart in ANNIVERSARY_CHARTS.items() if any(it.name not in known for it in chart)]


def _employed(position: Position, power: str) -> Data:
    """Returns a power's `count` of researchers, and the `chart` that it last named for them."""
    return dict(position.slot(rule).get(power, {"count": 0, "chart": ""}))


@rule.on(RESEARCH)
def something_left(position: Position) -> Problem | None:
    if _open_charts(position):
        return None
    return Problem("no-research", f"{position.power} has every technology.", "Leave this out.", "ED-3.5")


@rule.on(RESEARCH_AIM)
def an_open_chart(position: Position, aim: str) -> Problem | None:
    charts = _open_charts(position)
    if not aim or aim in charts:
        return None
    reason = f"{position.power} has every technology on {aim}."
    return Problem("known-technology", reason, f"Name {listed(charts, 'or')}.", "ED-3.5")


@rule.on(PHASES)
def roll_unasked(phases: tuple[Phase, ...], position: Position) -> tuple[Phase, ...]:
    return tuple(
        replace(it, orders={forms.Research: _hire}, close=_gather) if it.name == "research" else it
        for it in phases
    )


def _hire(play: Play, order: forms.Research) -> None:
    research.research(play, order)
    if order.aim:  # even with no new dice, since the old researchers may be given another chart
        play.book.enforce(RESEARCH_AIM, play, order.aim)
        play.state.slots.setdefault(rule.name, {})[play.power] = _employed(play, play.power) | {
            "chart": order.aim
        }


def _gather(play: Play) -> None:
    """Puts the old researchers on the agenda, unless they have rolled or are about to with new ones."""
    may_roll = play.holds_capital(play.power) and not play.book.veto(RESEARCH, play)
    if may_roll and _employed(play, play.power)["count"] and not play.turn.researched:
        play.turn.agenda += (PendingAction("research"),)


def _chart(position: Position) -> str:
    charts, named = _open_charts(position), _employed(position, position.power)["chart"]
    return named if named in charts else charts[0]


@rule.on(POSSIBLE_TECHNOLOGIES)
def whole_chart(possible: tuple[str, ...], position: Position, attempt: PendingAction) -> tuple[str, ...]:
    if attempt.kind != "research":
        return possible
    return tuple(technology.name for technology in ANNIVERSARY_CHARTS[_chart(position)])


@rule.settles("research")
def roll(play: Play, attempt: PendingAction) -> None:
    power, chart, employed = play.power, _chart(play), _employed(play, play.power)
    count = employed["count"] + attempt.dice
    dice = play.roll(Purpose("research", side="attacker", power=power), count)
    found = research.BREAKTHROUGH in dice.faces
    play.report("researchers", power=power, roll=dice.number, count=count, chart=chart, found=found)
    slot = play.state.slots.setdefault(rule.name, {})
    slot[power] = employed | {"count": count}
    if found:
        del slot[power]
        _roll_on_chart(play, chart)


def _roll_on_chart(play: Play, chart: str) -> None:
    known = research.developed(play, play.power)
    while True:
        die = play.roll(Purpose("technology", side="attacker", power=play.power), 1)
        name = ANNIVERSARY_CHARTS[chart][die.faces[0] - 1].name
        play.report("technology", power=play.power, roll=die.number, name=name, new=name not in known)
        if name not in known:
            research.discover(play, name)
            return


@rule.on(CHOICES)
def suggest(choices: tuple[Choice, ...], position: Position) -> tuple[Choice, ...]:
    more = "Rules has both charts"
    if count := _employed(position, position.power)["count"]:
        more += f". To see the roll of your {counted(count, 'researcher')} before you buy, send 0 dice alone"
    return tuple(
        replace(it, text=f"{it.text} for {_chart(position)}", meaning=f"{it.meaning}; {more}")
        if it.text.startswith("Research:")
        else it
        for it in choices
    )


@rule.on(HOW_TO_RESEARCH)
def both_charts(book: Rulebook) -> Iterator[str]:
    for name, chart in ANNIVERSARY_CHARTS.items():
        rows = "; ".join(f"{technology.name} on {n}" for n, technology in enumerate(chart, 1))
        yield f"After a 6, one die is rolled on the chart that you named. On {name}: {rows}."


@rule.on(NOTES)
def at_work(position: Position) -> Iterator[str]:
    for power in position.book.powers:
        employed = _employed(position, power)
        if employed["count"]:
            chart = f" on {employed['chart']}" if employed["chart"] else ""
            yield f"{power} has {counted(employed['count'], 'researcher')}{chart}, to roll again at no cost."


@rule.tells("researchers")
def tell(book: Rulebook, it: Data) -> Iterator[ReportLine]:
    power, researchers = it["power"], counted(it["count"], "researcher")
    text = f"Roll {it['roll']}, {researchers}, needing a 6:"
    after = f". A breakthrough, on {it['chart']}." if it["found"] else "."
    yield ReportLine(text, rolls=(it["roll"],), hitting=(research.BREAKTHROUGH,), after=after, power=power)
    if not it["found"]:
        yield ReportLine(
            f"The research of {power} finds nothing, and it keeps {researchers}.", power=power, brief=True
        )


@rule.on(CITES)
def cite(position: Position, event: Event) -> Iterator[str]:
    if event.kind == "researchers":
        yield "ED-3.4"
