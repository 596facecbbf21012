"""Whole games played through the protocol, with an audit after every step."""

import json
import re
import time
from collections import Counter
from functools import cache, lru_cache
from itertools import combinations
from random import Random

from pbem.games import registry
from pbem.games.axis_allies.options import OPTIONS
from pbem.games.protocol import Submission
from pbem.games.stepping import numbered, take_step
from pbem.record.dice.source import Roll
from pbem.scenario_loader import load_scenario
from pbem.text.problems import Refused

LAST_ROUND = 30
SCENARIOS = ("classic", "darkest-hour", "1962")
LATER_SCENARIOS = ("revised", "anniversary-1941", "anniversary-1942", "1942-second-edition")
CONFLICTS = {frozenset((rule.name, other)) for rule in OPTIONS for other in rule.conflicts}
RIVALS = ("scorched-earth", "buy-at-end")


def compatible(options):
    return not any(conflict <= set(options) for conflict in CONFLICTS)


@cache
def allowed(scenario):
    facts = load_scenario(scenario)
    edition, refused = facts.get("edition", "classic"), facts.get("refuses", ())
    suited = (rule.name for rule in OPTIONS if not rule.editions or edition in rule.editions)
    return [name for name in suited if name not in refused]


def scenario_for(*options):
    """The first scenario that has all these options."""
    return next(name for name in (*SCENARIOS, *LATER_SCENARIOS) if set(options) <= set(allowed(name)))


def pairs(scenario):
    """Every two options that go together, shuffled so that the first few are a fair sample."""
    found = list(filter(compatible, combinations(sorted(allowed(scenario)), 2)))
    Random(0).shuffle(found)
    return found


def everything(scenario, first):
    """One option, and all the others that can go with it."""
    chosen = [first]
    for name in allowed(scenario):
        if name != first and compatible([*chosen, name]):
            chosen.append(name)
    return chosen


@lru_cache(maxsize=8)
def make_game(scenario, *options):
    return registry.create(load_scenario(scenario), registry.read_options(options))


class SeededDice:
    def __init__(self, seed):
        self.random, self.count = Random(seed), 0

    def roll(self, purpose, count, sides=6):
        self.count += 1
        return Roll(self.count, purpose, sides, tuple(self.random.randint(1, sides) for _ in range(count)))


def pieces(tally):
    return Counter({(owner, kind): n for owner, kinds in tally.items() for kind, n in kinds.items()})


def on_board(summary):
    return sum(map(pieces, summary["units"].values()), Counter())


class Ledger:
    """Every unit and IPC as the events tell it. It sees the position only to compare."""

    def __init__(self, summary, price):
        self.cash, self.units = dict(summary["cash"]), on_board(summary)
        self.price = price  # of a kind, to a power, now
        self.unplaced, self.bill = Counter(), 0
        self.waiting = Counter()  # for a later turn

    def enter(self, event):
        data = event.data
        match event.kind:
            case "cash":
                self._pay(**data)
            case "order" if data["heading"] == "Buy":
                self._buy(data["seat"], data["text"])
            case "placed":
                self.units.update(pieces(data["units"]))
                self.unplaced.subtract(pieces(data["units"]))
            case "bid-placed":
                self.units.update(pieces({data["power"]: data["units"]}))
            case "undone":
                self.units.subtract(pieces(data["units"]))
                self.unplaced.update(pieces(data["units"]))
            case "forfeited":
                self.unplaced.subtract(pieces(data["units"]))
            case "units-wait" | "units-refunded":
                self._set_aside(**data)
            case "lost":
                self.units.subtract(pieces(data["units"]))
            case "captured" | "joined":
                for (owner, kind), count in pieces(data["units"]).items():
                    self.units[owner, kind] -= count
                    self.units[data["owner"], kind] += count
            case "turn-ended":
                assert not any(self.unplaced.values()), f"purchases unaccounted for: {self.unplaced}"
                assert not self.bill, f"purchases unaccounted for: {self.bill} IPCs not paid"

    def begin_turn(self, power, recruits):
        """Counts the units that have waited, and the infantry that a power with no capital is given."""
        for piece in [piece for piece in self.waiting if piece[0] == power]:
            self.unplaced[piece] += self.waiting.pop(piece)
        self.unplaced[power, "infantry"] += recruits

    def _buy(self, power, text):
        for count, kind in re.findall(r"(\d+) (\w+?)s?\b", text):
            self.unplaced[power, kind] += int(count)
            self.bill += int(count) * self.price(power, kind)

    def _set_aside(self, power, units, price=None):
        """Takes note of unplaced units that are refunded or, with no price, wait."""
        self.unplaced.subtract(pieces({power: units}))
        if price is None:
            self.waiting.update(pieces({power: units}))
        else:
            due = sum(count * self.price(power, kind) for kind, count in units.items())
            assert price == due, f"purchases unaccounted for: {price} IPCs back for {units}"

    def _pay(self, power, change, reason, cash):
        self.cash[power] += change
        assert self.cash[power] == cash, f"IPCs unaccounted for: {power} has {cash} after {reason}"
        if reason == "purchase":
            self.bill += change
        elif reason in ("refund", "undo"):
            returned = sum(count * self.price(*piece) for piece, count in self.unplaced.items())
            assert change == returned, f"purchases unaccounted for: {change} IPCs back for {self.unplaced}"
            self.unplaced.clear()

    def check(self, summary):
        assert self.cash == summary["cash"], f"IPCs unaccounted for: {self.cash} != {summary['cash']}"
        difference = on_board(summary)
        difference.subtract(self.units)
        assert not any(difference.values()), f"units unaccounted for: {+difference} more, {-difference} fewer"


class Table:
    """One game. The bot plays every seat but the `passive`, which only end their turns."""

    def __init__(self, seed=0, options=(), passive=(), position=None, game=None, scenario="classic"):
        self.game = game or make_game(scenario, *options)
        self.bot = registry.rule_set(self.game.kind).bot(self.game)
        self.dice, self.passive = SeededDice(seed), passive
        self.state = self.game.arrange(position or {}, self.dice)
        self.held, self.mails, self.events, self.seconds = (), [], [], []
        self.ledger = Ledger(self.summary, self._price)
        self._begin_turn()

    def _begin_turn(self):
        book, power, owners = self.game.book, self.state.turn.power, self.state.owners
        home = [] if book.capital[power] else [name for name in book.land if book.original[name] == power]
        self.ledger.begin_turn(power, sum(book.allied(owners[name], power) for name in home) // 2)

    def _price(self, power, kind):
        return self.game.book.stats(kind, self.state.tech[power]).cost

    @property
    def summary(self):
        return self.game.summary(self.state)

    def send(self, seat, text):
        game, before = self.game, self.state
        where = f"round {before.round}, from {seat}:\n{text}\n"
        reading = game.read(text, before, [seat])
        assert reading.orders, f"no orders in {where}"
        assert not reading.chat, f"taken for chat in {where}{reading.chat}"
        answers = frozenset(decision.id for decision in game.decisions(before))
        submission = Submission(numbered(reading, len(self.mails) + 1), self.held, answers)
        try:
            outcome = take_step(game, before, reading, submission, self.dice)
        except Refused as refusal:
            raise AssertionError(f"refused in {where}{refusal.problems}") from refusal
        assert not outcome.handed_back, f"handed back in {where}{outcome.handed_back}"
        self.state, self.held = game.load(json.loads(json.dumps(game.dump(outcome.state)))), outcome.held
        self.mails.append((seat, text))
        self.events += outcome.events
        assert not game.faults(self.state), f"{game.faults(self.state)} after {where}"
        for event in outcome.events:
            self.ledger.enter(event)
        self.ledger.check(self.summary)
        if any(event.kind == "turn-ended" for event in outcome.events):
            self._begin_turn()

    def step(self):
        """One mail from the first seat awaited, which is returned."""
        decision = next(decision for decision in self.game.decisions(self.state) if decision.awaited)
        seat, before = decision.seats[0], self.game.dump(self.state)
        if seat in self.passive:
            text = decision.default
        else:
            started = time.perf_counter()
            text = self.bot(self.state, seat)
            self.seconds.append(time.perf_counter() - started)
            assert self.game.dump(self.state) == before, "the bot changed the position that it was shown"
        self.send(seat, text)
        assert self.game.dump(self.state) != before, f"no progress from {seat}:\n{text}"
        return text

    def finish_turn(self):
        turn = (self.state.round, self.state.turn.power)
        while not self.state.winner and (self.state.round, self.state.turn.power) == turn:
            self.step()
        return self

    def play(self, last_round=LAST_ROUND):
        while not self.state.winner and self.state.round <= last_round:
            self.step()
        return self

    def reported(self, kind):
        return [event.data for event in self.events if event.kind == kind]


def sketch(turn, units, cash=0, options=(), scenario="classic", **more):
    position = {"board": "empty", "turn": turn, "cash": {turn: cash}, "units": units, **more}
    return Table(options=options, position=position, scenario=scenario)


def units_in(table, space):
    return table.summary["units"].get(space, {})
