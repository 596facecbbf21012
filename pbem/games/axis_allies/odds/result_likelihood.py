"""A report says how likely each battle's result was, worked out from the public events."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile

from pbem import work
from pbem.games.axis_allies.combat import battle_orders
from pbem.games.axis_allies.combat.battle import plan_for
from pbem.games.axis_allies.combat.forces import opposing
from pbem.games.axis_allies.model import forms
from pbem.games.axis_allies.model.play import ParsedOrder, Play
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.state import Battle, Loss, Side
from pbem.games.axis_allies.model.units import Tally
from pbem.games.axis_allies.odds.forecast import millionths, reckon
from pbem.games.axis_allies.odds.hypothetical import Pieces, put
from pbem.games.axis_allies.odds.limits import TooBig
from pbem.games.axis_allies.odds.matchup import DEPARTURES, Matchup, trapped, with_subs
from pbem.games.axis_allies.parser.reader import read_kept
from pbem.games.axis_allies.turn.phases import begin_turn
from pbem.games.protocol import Data, Event
from pbem.record.dice.source import NoDice


@work.one_mail()
def hindsight(position: Position, events: Sequence[Event], first: int = 0) -> dict[int, Data]:
    """Says how likely each `result` was, by its index, from the event `first` on.

    The events run from the start of a turn, and lead to the position. A battle has no entry if its opening
    is missing, it is too big for what the earlier ones left of the budget, or a ruling changed it on the way.
    """
    found: dict[int, Data] = {}
    opened: dict[str, int] = {}
    turn_began = 0
    for n, event in enumerate(events):
        if event.kind == "turn-ended":
            opened, turn_began = {}, n
        elif event.kind == "battle":
            opened[event.data["space"]] = n
        elif event.kind == "result" and event.data["space"] in opened:
            start = opened.pop(event.data["space"])
            fought = _Fought(position, events[turn_began:start], events[start : n + 1], events[n + 1 :])
            if n >= first and fought.adds_up():
                with suppress(TooBig):
                    if verdict := _verdict(fought):
                        found[n] = verdict
    return found


def _pieces(tally: Tally) -> Pieces:
    return Counter({(owner, kind): count for owner, kinds in tally.items() for kind, count in kinds.items()})


class _Fought:
    """These are the events of one battle, with those before it in its turn and those after it."""

    def __init__(
        self, position: Position, before: Sequence[Event], during: Sequence[Event], after: Sequence[Event]
    ) -> None:
        self.position, self.before, self.during, self.after = position, before, during, after
        self.opening, self.result = during[0].data, during[-1].data
        self.sides = _pieces(self.opening["attackers"]) + _pieces(self.opening["defenders"])

    def of_kind(self, kind: str) -> list[Data]:
        return [event.data for event in self.during if event.kind == kind]

    def until_a_retreat(self) -> Sequence[Event]:
        """Returns the events up to a retreat from a landing, which left some attackers to fight on."""
        ashore = self.opening["space"] in self.position.book.land
        attackers = self.opening["attackers"].keys()

        def goes_on(event: Event) -> bool:
            return not (ashore and event.kind == "withdrew" and attackers & event.data["units"].keys())

        return list(takewhile(goes_on, self.during))

    def lost(self, events: Sequence[Event]) -> Pieces:
        """Returns those events' losses without ships' cargo, as none says what the survivors carried."""
        ashore = self.opening["space"] in self.position.book.land
        uncounted = "overrun" if ashore else "aboard"
        losses = (e.data for e in events if e.kind == "lost" and e.data["cause"] != uncounted)
        return sum((_pieces(it["units"]) for it in losses), Counter())

    def adds_up(self) -> bool:
        gone = sum((_pieces(it["units"]) for it in self.of_kind("withdrew")), self.lost(self.during))
        retreated = self.of_kind("retreated")
        attackers = retreated[-1]["units"] if retreated else self.result["attackers"]
        left = _pieces(attackers) + _pieces(self.result["defenders"])
        overrun = _pieces(self.result.get("overrun", {}))
        return bool(self.opening["attackers"]) and gone + left + overrun == self.sides

    def firing(self, purpose: str) -> Pieces:
        """Returns the guns or the supporting ships that fired for this purpose."""
        volleys = (it for it in self.of_kind("volley") if it["purpose"] == purpose)
        firing = [each for volley in volleys for each in volley["firing"]]
        return Counter({(each["power"], each["kind"]): each["count"] for each in reversed(firing)})

    def clauses(self) -> Iterator[ParsedOrder]:
        """Yields the battle's secret orders, which are revealed straight after its result."""
        for event in takewhile(lambda event: event.kind == "clause", self.after):
            yield ParsedOrder.made_up(event.data["seat"], read_kept(self.position.book, event.data["text"]))

    def subs_were_trapped(self) -> bool:
        """Says whether a round began with only aircraft against submarines that had not left (SE-20.4)."""
        kinds, power, standing = self.position.book.kinds, next(iter(self.opening["attackers"])), self.sides
        for event in self.during:
            if event.kind == "withdrew" or (event.kind == "lost" and event.data["cause"] != "aboard"):
                standing = standing - _pieces(event.data["units"])
            elif event.kind == "retreated" or (event.kind == "round" and event.data["number"] > 1):
                only_aircraft = all(kinds[kind].domain == "air" for owner, kind in standing if owner == power)
                if only_aircraft and any(kinds[kind].withdraws for _, kind in standing):
                    return True
        return False


def empty_board_before(position: Position, later: Sequence[Event], power: str) -> Play:
    """Returns that power's turn with no units, and with the technologies from before the later events."""
    play = Play(position.book, position.state, NoDice())
    state = play.state
    for event in reversed(later):
        it = event.data
        if it.get("new") and "name" in it:
            state.tech[it["power"]] = tuple(name for name in state.tech[it["power"]] if name != it["name"])
        elif event.kind == "sale" and it["what"] in play.book.technologies:
            state.tech[it["power"]] += (it["what"],)
    begin_turn(play, power)
    state.stacks = {}
    return play


def _staged(fought: _Fought) -> tuple[Play, Battle]:
    """Sets the battle up again on an empty board, with the technologies that the powers had then."""
    space, power = fought.opening["space"], next(iter(fought.opening["attackers"]))
    play = empty_board_before(fought.position, fought.after, power)
    put(play, fought.sides + Counter(set(fought.firing("anti-air")) - set(fought.sides)), space)
    _board(play, fought.opening)
    support = put(play, fought.firing("support"), next(iter(play.book.borders[space])))
    # Aircraft shot down on the way, and a barrage's victims, have used up part of the orders of loss.
    victims: dict[str, Side] = {"anti-air": "attacker", "bombardment": "defender"}
    earlier = [e.data for e in fought.before if e.kind == "lost" and e.data["cause"] in victims]
    play.turn.losses = tuple(
        Loss(space, victims[it["cause"]], *piece)
        for it in earlier
        if it["space"] == space
        for piece in _pieces(it["units"]).elements()
    )
    play.secrets = list(fought.clauses())
    return play, Battle(
        space, battle_orders.leaders(play, space), (), support=tuple(ship.id for ship in support)
    )


def _board(play: Play, opening: Data) -> None:
    """Disarms the planes that had carried troops, and puts those back aboard."""
    space, passengers = opening["space"], list(_pieces(opening.get("airborne", {})).elements())
    for piece in _pieces(opening.get("unarmed", {})).elements():
        plane = next(u for u in play.state.at(space) if (u.owner, u.kind) == piece and not u.unarmed)
        play.state.change(plane, unarmed=True)
        if passengers:
            kind = passengers.pop()[1]
            rider = next(unit for unit in play.mine(space) if unit.kind == kind and not unit.aboard)
            play.state.change(rider, aboard=plane.id)


def _matchup(fought: _Fought, play: Play, battle: Battle) -> Matchup:
    space = battle.space
    havens = {
        (it["power"], it["kind"]): dict(zip(it["ways"], it["room"], strict=True))
        for it in fought.opening.get("havens", ())
    }
    plan, leaving = plan_for(play, battle), play.book.gather(DEPARTURES, play, space, havens)
    found = Matchup(play, plan, play.attackers(space), opposing(play, space), departures=leaving)
    withdrawn = (piece for it in fought.of_kind("withdrew") for piece in _pieces(it["units"]))
    left = {owner for owner, kind in withdrawn if play.book.kinds[kind].withdraws}
    orders: dict[Side, forms.Subs | None] = {
        "attacker": next(iter(battle_orders.attack_clauses(play, space, forms.Subs)), None),
        "defender": battle_orders.defence_clause(play, battle.defenders, space, forms.Subs),
    }
    to_the_end = battle_orders.stance(play, space) == "fight to the end"
    told_to_fight = to_the_end or battle_orders.attacker_asks(play, space)
    if found.subs("attacker") and (orders["attacker"] or not told_to_fight):
        found = with_subs(found, "attacker", orders["attacker"])
    if not found.subs("defender"):
        return found
    if found.submerges("defender"):
        return with_subs(found, "defender", orders["defender"])
    told_to_stay = orders["defender"] and (not orders["defender"].withdraw or orders["defender"].round > 1)
    if fought.subs_were_trapped() and not told_to_stay and not left - {play.power}:
        return trapped(found)
    return with_subs(found, "defender", orders["defender"])


def _verdict(fought: _Fought) -> Data | None:
    play, battle = _staged(fought)
    found = _matchup(fought, play, battle)
    judged = fought.until_a_retreat()
    in_part = len(judged) < len(fought.during)
    result = "retreat" if in_part else fought.result["result"]
    rounds = sum(event.kind == "round" for event in judged)
    with work.counting():
        endings = reckon(found, rounds if result == "retreat" else None, work.LIKELIHOODS)
    troops = any(play.kind(kind).domain == "land" for _, kind in _pieces(fought.result["attackers"]))
    victory = "taken" if troops else "only aircraft" if found.can_take else "won"
    kind = victory if result == "cleared" else result
    chance = {
        "taken": endings.attacker_takes,
        "only aircraft": endings.only_aircraft_win,
        "won": endings.attacker_wins,
        "held": endings.defender_wins,
        "draw": endings.draw,
        "retreat": endings.undecided,
        "stalemate": endings.undecided,
    }[kind]
    swing = sum(
        play.kind(unit, owner).cost * count * (-1 if owner == play.power else 1)
        for (owner, unit), count in fought.lost(judged).items()
    )
    as_well, as_badly = endings.chance(endings.swings() >= swing), endings.chance(endings.swings() <= swing)
    if not (chance and as_well and as_badly):
        return None  # orders that changed in mid-battle led where the last of them could not
    return {
        "attacker": play.power,
        "kind": kind,
        "chance": millionths(chance),
        "rounds": rounds,
        "swing": swing,
        "expected_swing": round(endings.swing * 10),
        "as_well": millionths(as_well),
        "as_badly": millionths(as_badly),
        **({"in_part": True} if in_part else {}),
        **(_if_fought_out(found) if result == "retreat" else {}),
    }


def _if_fought_out(battle: Matchup) -> Data:
    """Returns the chance that an attack had of winning, unless there is too little budget left for it."""
    try:
        with work.counting():
            endings = reckon(battle, None, work.LIKELIHOODS)
    except TooBig:
        return {}
    chance = endings.attacker_takes if battle.can_take else endings.attacker_wins
    return {"to_win": millionths(chance), "can_take": battle.can_take}
