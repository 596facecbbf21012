"""A `New game` mail is read and checked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import Any

from pbem.games import registry
from pbem.games.protocol import BadSetup, Data, Game
from pbem.judge.lobby.option_words import opens_with_option, read_options
from pbem.judge.members.offers import address_in
from pbem.judge.members.seating import filled_in, seats_called
from pbem.judge.new_game import BOT, check_name, check_players
from pbem.judge.replayable.builder import no_such_seat
from pbem.judge.transaction import Transaction
from pbem.scenario_loader import load_scenario, shipped_scenarios
from pbem.settings import JudgeSettings
from pbem.text.lines import SIGN_OFFS, THANKS, any_of, is_courtesy, is_wrapped, without_bullet
from pbem.text.names import Names
from pbem.text.problems import Line, Problem, Refused, gathering, unreadable
from pbem.text.words import listed

EXAMPLE = "New game NAME\nScenario: classic\nOptions: bids, deadline=3d\nAxis: me\nAllies: friend@example.org"

_HEADING = re.compile(
    r"[\s*_-]*(scenario|options?|gm|game ?master|players?|seats?)\b[\s*_]*[:=]?\s*(.*)", re.IGNORECASE
)
# A key and its value, as in "Scenario: classic", "Axis = me", "UK - bot" or "Japan bob@example.org".
_PAIR = re.compile(r"[\s*_-]*([^:=@]{1,80}?)[\s*_]*(?:[:=]|\s-\s|\s(?=\S+@))\s*(.*)")
_INLINE = re.compile(
    r"[,;]\s*|\s+(?=(?:with |using )?(?:scenario|options?)\b|as\s|against\s|--\w)", re.IGNORECASE
)
_SIGN_OFF = re.compile(rf"{any_of((*THANKS, *SIGN_OFFS))}\b[\w ,.!]{{0,25}}", re.IGNORECASE)
_OTHERS = re.compile(r"(?:the |all )?(?:others?|rest|everyone else)", re.IGNORECASE)


def scenarios(settings: JudgeSettings) -> dict[str, str]:
    """Returns what to load for each scenario's name. Mail can name no other file."""
    own = sorted(settings.scenarios.glob("*.toml")) if settings.scenarios else []
    return {name: name for name in shipped_scenarios()} | {path.stem: str(path) for path in own}


def open_scenario(settings: JudgeSettings, name: str) -> Data:
    """Loads the scenario that a mail names. Raises BadSetup."""
    known = scenarios(settings)
    names = Names(dict.fromkeys(known, ()))
    if not (meant := names.meanings(name)):
        hint = names.hint(name, f"They are {listed(known)}.")
        if fitting := [each for each in known if name.lower() in each.split("-")]:
            hint = f"Did you mean {listed(fitting, 'or')}?"
        raise BadSetup(f"There is no scenario called {name}. {hint}")
    return load_scenario(known[meant[0]])


@dataclass
class GamePlan:
    name: str = ""
    scenario: str = "classic"
    options: dict[str, str] = field(default_factory=dict)
    seats: dict[str, str] = field(default_factory=dict)  # an address, "bot", or empty for an open seat
    gm: str = ""


class _PlanReader:
    def __init__(self, tx: Transaction, sender: str) -> None:
        self.tx, self.sender, self.plan = tx, sender, GamePlan(gm=sender)
        self.named: list[tuple[str, str, Line]] = []
        self.problems: list[Problem] = []
        self.under = ""
        self._width: dict[str, int] = {}  # how many seats the line that filled each was for

    def first_line(self, line: Line) -> None:
        self.plan.name, *parts = (part.strip(' "\u201c\u201d') for part in _INLINE.split(line.text))
        for part in filter(None, parts):
            part = re.sub(r"(?i)^(?:with |using |--)", "", part)
            if mine := re.fullmatch(r"(?i)as (.+)", part):
                part = f"{mine[1]}: me"
            elif against := re.fullmatch(r"(?i)against (?:the )?(.+)", part):
                part = f"others: {against[1]}"
            self.read(Line(line.number, part), must=True)

    def read(self, line: Line, must: bool = False) -> None:
        with gathering(self.problems, line):
            self._read(line, must)

    def _read(self, line: Line, must: bool) -> None:
        text = without_bullet(line.text)
        if heading := _HEADING.fullmatch(text):
            self.under, text = heading[1].lower().rstrip("s").replace(" ", ""), heading[2]
        pair = _PAIR.fullmatch(text)
        option = opens_with_option(text) and "@" not in text
        if not text:
            self.under = self.under if heading else ""
        elif self.under == "scenario":
            self.plan.scenario, self.under = text.rstrip("."), ""
        elif self.under in ("gm", "gamemaster"):
            self.plan.gm, self.under = self._holder(text), ""
        elif option or (self.under == "option" and (heading or not (pair or "@" in text))):
            self.plan.options |= read_options(text)
        elif pair:
            for part in (
                re.split(r"[,;]\s*(?=[^:=@,;]+[:=])", text) if "@" in text or text.count("=") > 1 else [text]
            ):
                each = _PAIR.fullmatch(part) or pair
                self.named.append((each[1], self._holder(each[2]), line))
        elif must or "@" in text:
            raise unreadable("unreadable", "I could not read this.", "Write it like: Japan: bob@example.org")

    def _holder(self, typed: str) -> str:
        word = re.sub(r"^(?:an?|the) ", "", typed.lower().strip(" .,;*_"))
        words = {"me": self.sender, "myself": self.sender, "bot": BOT, "bots": BOT, "computer": BOT}
        if word in ("", "open", "anyone", "anybody", "?"):
            return ""
        return words.get(word) or address_in(self.tx, typed.strip(" ,;"))

    def seat(self, game: Game[Any]) -> None:
        seats: dict[str, str] = {}
        others = ""
        for name, holder, line in self.named:
            meant = seats_called(game, name)
            if _OTHERS.fullmatch(name):
                others = holder
            elif not meant:
                self.problems += no_such_seat(game, name).on(line).problems
            else:
                for seat in meant:
                    # A power named by itself stands against its side's line.
                    if seat in seats and len(meant) == 1 == self._width[seat] and seats[seat] != holder:
                        self.problems.append(
                            Problem("two-players", f"{seat} is given two players.", "Name one.", line=line)
                        )
                    if len(meant) <= self._width.get(seat, len(meant)):
                        seats[seat], self._width[seat] = holder, len(meant)
        seats = filled_in(game, seats)
        self.plan.seats = {seat: seats.get(seat, others) for seat in game.seats}


def _unwrapped(lines: Sequence[Line]) -> list[Line]:
    """Joins a list of options that a mail program has broken, perhaps in the middle of a name."""
    joined: list[Line] = []
    for above, line in pairwise([Line(0, ""), *lines]):
        heading = _HEADING.fullmatch(without_bullet(joined[-1].text)) if joined else None
        is_new = _HEADING.fullmatch(line.text) or re.search("[:@]", line.text) or is_courtesy(line.text)
        if (
            heading
            and heading[1].lower().startswith("option")
            and is_wrapped(above.text, line.text)
            and not is_new
        ):
            joined[-1] = Line(joined[-1].number, f"{joined[-1].text} {line.text}")
        else:
            joined.append(line)
    return joined


def read_plan(tx: Transaction, body: Sequence[Line], sender: str) -> GamePlan:
    """Reads the lines of a new game. Raises Refused with every problem."""
    reader = _PlanReader(tx, sender)
    reader.first_line(body[0])
    for line in takewhile(lambda line: not _SIGN_OFF.fullmatch(line.text), _unwrapped(body[1:])):
        reader.read(line)
    plan = reader.plan
    try:
        check_name(tx.session, plan.name)
        scenario = open_scenario(tx.settings, plan.scenario)
        names = [name for name, _, _ in reader.named if not _OTHERS.fullmatch(name)]
        game = registry.create(scenario, plan.options, names)
        reader.seat(game)
        check_players(game, plan.seats, scenario)
    except BadSetup as error:
        reader.problems.append(Problem("bad-setup", str(error), ""))
    if "@" not in plan.gm:
        fix = "Leave that line out to be the GM yourself."
        reader.problems.append(Problem("no-gm", "The GM must be a person.", fix))
    if reader.problems:
        raise Refused(reader.problems)
    return plan
