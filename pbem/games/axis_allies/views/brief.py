"""Events are gathered into the lines of a brief: one for each battle, raid, capture or other result."""

from collections import Counter
from collections.abc import Callable, Sequence

from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.units import Tally
from pbem.games.protocol import Data, Event

_GUNFIRE = ("volley", "lost")
_USUAL_CASH = ("research", "purchase", "neutrality", "movement", "income", "capital taken", "ruling")
_TOLD_CASH = (
    "raid",
    "rocket",
    "the bid",
    "the sale",
    "the refit",
    "repair",
    "unplaced units",
)  # another line has these


def brief(position: Position, earlier: Sequence[Event], latest: Sequence[Event]) -> list[Data]:
    """Returns the lines for the latest events. The earlier ones complete a battle that they began.

    Each line has a `kind`, the `power` that acted, and the `losers`, who lost units, land or cash by it.
    Captures of which there is no more to say have the number of their turn as `unopposed_in`, and others 0.
    """
    lines = _Lines(position)
    for event in earlier:
        lines.read(event)
    lines.forget_all_but_the_battle()
    for event in latest:
        lines.read(event)
    return lines.finished()


def ending(result: str, attacker: str, withdrawals: Sequence[Data]) -> str:
    """Tells a battle that units escaped from one in which they were all destroyed."""
    defenders = [each for each in withdrawals if attacker not in each["units"]]
    if result == "cleared" and defenders:
        return "submerged" if "submerged" in defenders[-1] else "withdrawn"
    return "parted" if result == "draw" and withdrawals else result


def _added(one: Tally, other: Tally) -> Tally:
    return {owner: dict(Counter(one.get(owner)) + Counter(other.get(owner))) for owner in one | other}


def _is_plain_capture(line: Data) -> bool:
    """Says whether a power took empty enemy land for itself, and has kept it."""
    if line["kind"] != "captured" or line.get("retaken"):
        return False
    taken = line["captured"]
    is_conquest = taken["previous"] and taken["owner"] == taken["by"] and taken["how"] != "returned"
    return bool(is_conquest) and not taken["units"]


class _Lines:
    def __init__(self, position: Position) -> None:
        self.position, self.power = position, position.power
        self.lines: list[Data] = []
        self.battle: Data = {}  # the line of the one that is being fought
        self.flight: Data = {}  # the line of the aircraft that a gun is firing at
        self.declared: dict[str, Data] = {}
        self.bought: list[str] = []
        self.cash: dict[str, int] = {}
        self.objectives = 0  # what they have paid in this turn
        self.moves = 0
        self.readers: dict[str, Callable[[Data], object]] = {
            "order": self._order,
            "cash": self._cash,
            "research": self._research,
            "technology": self._technology,
            "declared": lambda it: self.declared.update({it["space"]: it}),
            "battle": self._battle,
            "paused": lambda it: self._update_battle(it, paused=it["round"], sides=it),
            "withdrew": self._withdrew,
            "result": self._result,
            "captured": self._captured,
            "lost": self._lost,
            "overflight": self._overflight,
            "raid": lambda it: self._strike("raid", it),
            "rocket": lambda it: self._strike("rocket", it),
            "damage": self._damage,
            "forfeited": lambda it: self._add("forfeited", lost=it["units"]),
            "turn-ended": self._turn_ended,
        }

    def read(self, event: Event) -> None:
        if event.kind not in _GUNFIRE:
            self.flight = {}
        if event.kind in self.position.book.formatters:
            self._told(event)
        elif event.kind in self.readers:
            self.readers[event.kind](event.data)
        elif event.kind in ("no-income", "diverted", "undone", "victory"):
            self._add(event.kind, **event.data)

    def forget_all_but_the_battle(self) -> None:
        """Drops what an earlier report has told. A battle that goes on gets its line back."""
        self.lines, self.bought, self.moves = [], [], 0

    def finished(self) -> list[Data]:
        if self.bought:
            self._add("turn", bought=self.bought, cash=None)
        if self.moves and not self.lines:
            self._add("moves", count=self.moves)
        self._open_battles()
        turn = 1
        for line in self.lines:
            line["losers"] = [*line["losers"], *line["lost"]]
            line["unopposed_in"] = turn if _is_plain_capture(line) else 0
            if line["kind"] == "turn":
                turn += 1
        return [line for line in self.lines if line["lost"] or not line.get("only_with_losses")]

    def _open_battles(self) -> None:
        """Adds the battles that are still to be fought, and marks those that somebody is `deciding` on."""
        turn = self.position.turn
        if turn.battle and self.battle.get("paused"):
            sides = self.battle["sides"]
            self._update_battle(sides, deciding=[*sides["attackers"], *sides["defenders"]])
        ahead = {action.space for action in turn.agenda}
        for space, sides in self.declared.items():
            if space in ahead:
                deciding = [] if turn.battle else list(sides["defenders"])
                self._add("declared", space=space, sides=sides, deciding=deciding)

    def _add(self, kind: str, /, **facts: object) -> Data:
        self.lines.append({"kind": kind, "power": self.power, "losers": [], "lost": {}} | facts)
        return self.lines[-1]

    def _told(self, event: Event) -> None:
        """Adds an optional rule's own lines. One that sums up losses replaces the lines for those."""
        book, lost = self.position.book, event.data.get("lost", {})
        for tale in book.formatters[event.kind](book, event.data):
            if not tale.brief:
                continue
            while lost and self.lines and self.lines[-1]["kind"] == "lost":
                self.lines.pop()
            self._add("told", text=tale.text, power=tale.power, lost=lost)

    def _order(self, it: Data) -> None:
        self.power = it["seat"]
        if it["heading"] == "Buy":
            self.bought.append(it["text"])
        elif it["heading"] in ("Combat", "Noncombat"):
            self.moves += 1

    def _cash(self, it: Data) -> None:
        self.cash[it["power"]] = it["cash"]
        if it["reason"] in ("refund", "undo"):
            self.bought = []
        elif it["reason"] == "objectives":
            self.objectives = it["change"]
        elif it["reason"] not in (*_USUAL_CASH, *_TOLD_CASH):
            self._add("cash", **it, losers=[it["power"]] if it["change"] < 0 else [])

    def _research(self, it: Data) -> None:
        if not it["breakthroughs"]:
            self._add("research", **it)

    def _technology(self, it: Data) -> None:
        if it["new"] or "wasted" in it:
            self._add("technology", **it)

    def _battle(self, it: Data) -> None:
        self.declared.pop(it["space"], None)
        self.power = next(iter(it["attackers"]), self.power)
        facts = {"paused": 0, "result": "", "withdrew": [], "captured": None, "only_with_losses": True}
        self.battle = self._add("battle", space=it["space"], sides=it, **facts)

    def _update_battle(self, it: Data, **facts: object) -> None:
        if self.battle.get("space") != it["space"]:  # it began too long ago to be recalled
            self._battle({"space": it["space"], "attackers": {}})
        self.battle.update(facts, only_with_losses=False)
        self.lines = [*(line for line in self.lines if line is not self.battle), self.battle]

    def _withdrew(self, it: Data) -> None:
        self._update_battle(it)
        self.battle["withdrew"].append(it)

    def _result(self, it: Data) -> None:
        self._update_battle(it, paused=0, result=it["result"], sides=it)
        self.battle["ending"] = ending(it["result"], self.battle["power"], self.battle["withdrew"])

    def _captured(self, it: Data) -> None:
        for line in self.lines:
            if line.get("captured") and line["space"] == it["space"]:
                line["retaken"] = it["how"] != "returned"
        self.declared.pop(it["space"], None)
        losers = [it["previous"]] if it["previous"] and it["how"] != "returned" else []
        if self.battle.get("space") == it["space"] and it["how"] != "returned":
            self._update_battle(it, captured=it, losers=losers)
            self.battle = {}
        else:
            self._add("captured", space=it["space"], power=it["by"], captured=it, losers=losers)

    def _lost(self, it: Data) -> None:
        fighting = self.battle.get("space") == it["space"] and not self.battle["result"]
        if self.flight:
            self.flight["lost"] = _added(self.flight["lost"], it["units"])
        elif fighting and it["cause"] != "no landing":
            self.battle["lost"] = _added(self.battle["lost"], it["units"])
        elif it["cause"] != "sold":
            owner = next(iter(it["units"]))
            self._add("lost", power=owner, space=it["space"], cause=it["cause"], lost=it["units"])

    def _overflight(self, it: Data) -> None:
        self.flight = self._add("overflight", space=it["space"], to=it["to"], only_with_losses=True)

    def _strike(self, kind: str, it: Data) -> None:
        self.flight = self._add(kind, space=it["space"], damage=None)

    def _damage(self, it: Data) -> None:
        for line in reversed(self.lines):
            if line["kind"] in ("raid", "rocket"):
                line.update(damage=it, losers=[it["power"]] if it.get("paid") or it.get("added") else [])
                return

    def _turn_ended(self, it: Data) -> None:
        self.power = it["power"]
        cash = self.cash.get(self.power, self.position.state.cash[self.power])
        has_cash = bool(self.position.book.capital[self.power])
        self._add("turn", bought=self.bought, cash=cash, has_cash=has_cash, objectives=self.objectives)
        self.objectives = 0
        self.battle, self.declared, self.bought = {}, {}, []
