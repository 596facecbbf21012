"""A mail means more than its lines do, one by one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from pbem.games.aeto.building import AddUnits, Build, FreeUnit
from pbem.games.aeto.orders import ORDERS
from pbem.games.aeto.play import AetoPlay
from pbem.games.aeto.seasons import EndMonth, WaitForNextMonth
from pbem.games.aeto.standing_orders import OPENINGS
from pbem.games.aeto.view import open_decisions
from pbem.games.protocol import Order, Reading
from pbem.games.tabletop.forms import Cancel
from pbem.text.problems import Guess, Line

_VALUES = re.compile(r"(?:Note|New unit|New nation) (?P<name>.+) for [^:]+(?::.*)?")
_BALANCE = re.compile(r"(?P<nation>.+) has \d+ EPs?")
_PAYS = ("Build ", "Refit ", "Replenish ", "Spend ", "Transfer ", "Activate Greece", "Improve ")
_TIME = re.compile(
    r"\b(?:(?P<Day>by day|day ?(?:light|time)|day raid)|(?P<Night>(?:by|at) night|night raid))\b",
    re.IGNORECASE,
)
_NOT_NOW = re.compile(r"\b(?:no|not|never|\w+n't|if|or|next|last|maybe|your?)\b|\?", re.IGNORECASE)
_BARE_ENDS = (EndMonth.example, "End season")


def completed(reading: Reading, play: AetoPlay, seats: Sequence[str]) -> Reading:
    """Returns the reading with the orders that its lines imply, each in its place."""
    mail = _Mail(play, list(reading.orders), list(reading.guesses))
    mail.take_support_for_defence()
    mail.take_pass_for_answer()
    mail.time_the_raid(reading.chat)
    mail.give_values_first()
    mail.fill_the_pools()
    mail.end_for_all(seats)
    values = [_VALUES.fullmatch(order.text) or _BALANCE.fullmatch(order.text) for order in mail.orders]
    only_values = bool(values) and all(values) and not reading.problems
    orders = tuple(_with_waits(mail.orders))
    return replace(reading, orders=orders, guesses=tuple(mail.guesses), only_values=only_values)


def _is_an_end(order: Order) -> bool:
    return order.text.startswith(("End ", WaitForNextMonth.example))


@dataclass
class _Mail:
    play: AetoPlay
    orders: list[Order]
    guesses: list[Guess]

    def _this_month(self) -> list[Order]:
        return list(takewhile(lambda order: not _is_an_end(order), self.orders))

    def take_support_for_defence(self) -> None:
        attack = self.play.state.attack
        if not attack or any(order.text.startswith(("Defend ", "No support")) for order in self.orders):
            return
        for at, order in enumerate(self.orders):
            units = order.text.partition(" with ")[2]
            if order.text.startswith("Support ") and self.play.side(order.seat) == attack.side:
                self.orders[at] = replace(order, text=f"Defend with {units}")
                self.guesses.append(Guess(order.line, "I took this for your answer to the attack."))
                return

    def take_pass_for_answer(self) -> None:
        """Offers the usual answer to a seat that is asked something and writes only "Pass"."""
        if not self.play.asked or {order.text for order in self.orders} != {EndMonth.example}:
            return
        question = open_decisions(self.play)[0]
        for order in self.orders:
            if order.seat in question.seats and re.search(r"(?i)\b(?:pass|done)\W*$", order.line.text):
                self.orders = [replace(order, text=question.default)]
                self.guesses.append(Guess(order.line, "I took this for your answer, and not for End month."))
                return

    def time_the_raid(self, chat: Sequence[Line]) -> None:
        """Takes the time of a raid that gives none from the line below it."""
        for guess in [each for each in self.guesses if "I took it to be by " in each.note]:
            below = next((line.text for line in chat if 0 < line.number - guess.line.number <= 2), "")
            said = None if _NOT_NOW.search(below.partition(",")[0]) else _TIME.search(below)
            for at, order in enumerate(self.orders):
                if said and order.line == guess.line and " raid " in order.text:
                    self.orders[at] = replace(order, text=f"{said.lastgroup} {order.text.partition(' ')[2]}")
                    note = re.sub(r"(?<=to be by )\w+", str(said.lastgroup).lower(), guess.note)
                    self.guesses = [Guess(guess.line, note) if it == guess else it for it in self.guesses]

    def give_values_first(self) -> None:
        """Moves a value above the first order that needs it, since an answer to a refusal adds it below."""
        for order in self._this_month():
            above = self.orders[: self.orders.index(order)]
            needing = []
            if values := _VALUES.fullmatch(order.text):
                is_new = order.text.startswith("New ")
                # A Note stays below the line that brings its type in.
                made = [
                    at for at, it in enumerate(above) if it.text.startswith(f"New unit {values['name']} ")
                ]
                needing = [it for it in above[max(made, default=0) :] if _needs(it, values["name"], is_new)]
            elif (balance := _BALANCE.fullmatch(order.text)) and self._is_untold(balance["nation"], above):
                needing = [it for it in above if it.text.startswith(_PAYS) and balance["nation"] in it.text]
                if needing:
                    self.guesses.append(Guess(order.line, "I took this for the EPs before any were spent."))
            if needing:
                self.orders.remove(order)
                self.orders.insert(self.orders.index(needing[0]), order)

    def _is_untold(self, nation: str, above: Sequence[Order]) -> bool:
        told = any(it.text.startswith(("Collect ", f"{nation} has ")) and nation in it.text for it in above)
        return nation in self.play.state.nations and self.play.accounts(nation).eps is None and not told

    def fill_the_pools(self) -> None:
        """Adds to a pool what is built from it, where only the base game says what that pool holds (R-15)."""
        spare = Counter[tuple[str, str]]()
        for order in self._this_month():
            if not order.text.startswith(("Add ", "Build ", "Free unit")):
                continue
            form = ORDERS.read(order.text, self.play, [order.seat])
            assert isinstance(form, AddUnits | Build | FreeUnit)
            for group in form.groups:
                key = (form.nation, group.name)
                if isinstance(form, AddUnits):
                    spare[key] += group.count if form.pool else 0
                    continue
                spare[key] -= group.count
                short = -spare[key] - self.play.known(*key).pool
                if short > 0 and self._has_no_schedule(*key):
                    spare[key] += short
                    self._add_to_pool(order, form.nation, group.name, short)

    def _has_no_schedule(self, nation: str, name: str) -> bool:
        unit, stock = self.play.scenario.unit(nation, name), self.play.known(nation, name)
        is_waiting = stock.eliminated or any(stock.returning.values())
        is_final = unit.whole or unit.from_gm or str(self.play.season // 4) in unit.pool
        return not (is_waiting or is_final)

    def _add_to_pool(self, build: Order, nation: str, name: str, count: int) -> None:
        added = replace(build, text=f"Add {count} {name} to the pool for {nation}")
        self.orders.insert(self.orders.index(build), added)
        if self.play.is_in_scenario(name):
            self.guesses.append(
                Guess(build.line, f"I took it that the base game has put the {name} in your pool.")
            )

    def end_for_all(self, seats: Sequence[str]) -> None:
        """Ends the month for the sender's other seats too, where it is ended under one's heading (R-9)."""
        ends = [order for order in self.orders if order.text in _BARE_ENDS]
        ended = {order.seat for order in self.orders if order.text.startswith("End ")}
        for seat in (seat for seat in seats if seat not in ended):
            self.orders += [replace(order, seat=seat) for order in ends if order.seat == ends[0].seat]


def _needs(order: Order, name: str, is_new: bool) -> bool:
    """Says whether an order may need a value. A price or a rating bears on building other types too."""
    if order.text.startswith("New "):
        return False
    is_named = re.search(rf"(?<!\S){re.escape(name)}(?![\w-])", order.text)
    return bool(is_named) or (not is_new and order.text.startswith(("Build ", "Free unit")))


def _with_waits(orders: Sequence[Order]) -> Iterator[Order]:
    """Puts a wait before what a mail says after a seat's End month, since that is for its next month."""
    ended: set[str] = set()
    for order in orders:
        if order.text != Cancel.example and not order.text.startswith(OPENINGS):
            if order.seat in ended and order.text != WaitForNextMonth.example:
                yield replace(order, text=WaitForNextMonth.example)
            ended = ended | {order.seat} if order.text.startswith("End ") else ended - {order.seat}
        yield order
