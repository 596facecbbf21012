"""A report says how likely each raid's result was, worked out from the public events."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product, takewhile
from math import comb

from pbem.games.axis_allies.combat.plan import SIDES, Volley, throw
from pbem.games.axis_allies.combat.raids import bomber_damage, raid_plan
from pbem.games.axis_allies.combat.targets import can_hit
from pbem.games.axis_allies.model.position import Position
from pbem.games.axis_allies.model.units import Stats
from pbem.games.axis_allies.odds.forecast import millionths
from pbem.games.axis_allies.odds.result_likelihood import empty_board_before
from pbem.games.protocol import Data, Event

MOST_DICE = 120  # of damage, in a raid that is to get its chances
MOST_DICE_EACH = 5


def raid_chances(position: Position, events: Sequence[Event]) -> dict[int, Data]:
    """Says how likely each raid's losses and damage were, by the index of its last event."""
    found = {}
    for start, event in enumerate(events):
        if event.kind == "raid":
            during = _of_the_raid(event.data["space"], events[start + 1 :])
            if any(it.kind == "intercepted" for it in events[start + 1 + len(during) :][:1]):
                continue  # the chances of an air battle are not worked out
            if verdict := _verdict(position, event.data, during, events[start:]):
                found[start + len(during)] = verdict
    return found


def _of_the_raid(space: str, later: Sequence[Event]) -> list[Event]:
    kinds = ("volley", "lost", "damage")
    return list(takewhile(lambda event: event.kind in kinds and event.data["space"] == space, later))


def _verdict(position: Position, raid: Data, during: Sequence[Event], later: Sequence[Event]) -> Data:
    ((power, kinds),) = raid["units"].items()
    play = empty_board_before(position, later, power)
    stats, *unlike = map(play.kind, kinds)
    bombers = sum(kinds.values())
    if unlike or stats.raid_dice > MOST_DICE_EACH or bombers * stats.raid_dice > MOST_DICE:
        return {}
    volleys = [event.data for event in during if event.kind == "volley"]
    for gun in volleys[0]["firing"] if volleys else ():
        play.state.add(gun["kind"], gun["power"], raid["space"])
    through = {bombers: 1.0}
    bomber = play.state.add(next(iter(kinds)), power, raid["space"])
    for volley in raid_plan(play, raid["space"], {}).guns(1):
        if can_hit(play, volley.targets, bomber):
            through = _after_volley(through, volley)
    lost = sum(sum(event.data["units"][power].values()) for event in during if event.kind == "lost")
    damage = sum(event.data["damage"] for event in during if event.kind == "damage")
    if not (volleys or damage):
        return {}
    as_few = sum(chance for left, chance in through.items() if bombers - left <= lost)
    as_many = sum(chance for left, chance in through.items() if bombers - left >= lost)
    enough = _at_least(damage, _one_bomber(play, raid["space"], stats), bombers)
    as_much = sum(chance * enough[left] for left, chance in through.items())
    return {
        "gun": bool(volleys),
        "lost": lost,
        "losses_chance": millionths(round(as_many if lost else as_few, 12)),
        "damage": damage,
        "damage_chance": millionths(round(as_much, 12)),
    }


def _after_volley(flying: dict[int, float], volley: Volley) -> dict[int, float]:
    """Returns the chance of each number of bombers being left."""
    left: dict[int, float] = defaultdict(float)
    for count, chance in flying.items():
        sure, dice, value, *_ = throw([(volley, volley.dice_at(count))])
        hit = min(value / SIDES, 1)
        for hits in range(dice + 1):
            ways = comb(dice, hits) * hit**hits * (1 - hit) ** (dice - hits)
            left[max(count - sure - hits, 0)] += chance * ways
    return left


def _one_bomber(position: Position, space: str, stats: Stats) -> dict[int, float]:
    """Returns the chance of each amount of damage that one bomber can do."""
    throws = product(range(1, SIDES + 1), repeat=stats.raid_dice)
    ways = Counter(bomber_damage(position, space, stats, faces) for faces in throws)
    return {damage: count / ways.total() for damage, count in ways.items()}


def _at_least(wanted: int, each: dict[int, float], bombers: int) -> list[float]:
    """Returns the chance of that much damage or more, for each number of bombers from none to all."""
    totals = {0: 1.0}
    chances = [float(wanted <= 0)]
    for _ in range(bombers):
        more: dict[int, float] = defaultdict(float)
        for (total, chance), (damage, share) in product(totals.items(), each.items()):
            more[total + damage] += chance * share
        totals = more
        chances.append(sum(chance for total, chance in totals.items() if total >= wanted))
    return chances
