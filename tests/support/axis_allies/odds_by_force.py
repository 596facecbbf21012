"""The odds the slow way: the real engine fights each round under every way that its dice can fall."""

from collections import Counter
from dataclasses import replace
from itertools import combinations_with_replacement
from math import factorial, prod

from pbem.games.axis_allies.combat.battle import fight
from pbem.record.dice.source import Roll

LAST_ODD_ROUND = 3  # no rule in these tests names a later one
LONGEST_CHAIN = 6


class RoundOver(Exception):
    pass


class Branching:
    """Follows a list of choices, then takes the first of each, and notes the lists that it passed by."""

    def __init__(self, choices, number, repeating):
        self.choices, self.number, self.repeating = list(choices), number, repeating
        self.made, self.chance, self.others, self.rolls = 0, 1.0, [], Counter()

    def roll(self, purpose, count, sides=6):
        if purpose.round > self.number:
            raise RoundOver
        self.rolls[purpose] += 1
        # By the end of so long a chain of hits nobody is left, so a plain hit can stand for the rest.
        repeats = self.repeating.get(purpose.unit) if self.rolls[purpose] < LONGEST_CHAIN else None
        alike = {}
        for face in range(6, 0, -1):
            alike.setdefault((face <= purpose.hits_on, face == repeats), []).append(face)
        weights = {faces[0]: len(faces) / 6 for faces in alike.values()}
        ways = list(combinations_with_replacement(weights, count))
        if self.made == len(self.choices):
            self.others += [[*self.choices, n] for n in range(1, len(ways))]
            self.choices.append(0)
        faces = ways[self.choices[self.made]]
        self.made += 1
        self.chance *= factorial(count) * prod(
            weights[f] ** n / factorial(n) for f, n in Counter(faces).items()
        )
        return Roll(self.made, purpose, sides, faces)


def _key(play):
    battle = play.turn.battle
    units = tuple((unit.id, unit.space, unit.submerged) for unit in play.state.units())
    return units, battle and (min(battle.round, LAST_ODD_ROUND + 1), battle.damaged, battle.split)


def _after_a_round(play, space, repeating):
    found, waiting = {}, [[]]
    while waiting:
        trial = play.fork()
        trial.dice = dice = Branching(
            waiting.pop(), play.turn.battle.round if play.turn.battle else 1, repeating
        )
        try:
            fight(trial, space)
        except RoundOver:
            trial.turn.battle = replace(trial.turn.battle, stage="fire")
        trial.events = []
        waiting += dice.others
        found.setdefault(_key(trial), [trial, 0.0])[1] += dice.chance
    return found


def by_force(start, space, repeating=None):
    """The figures of `pbem odds --json`. `repeating` is the face that earns each kind another die."""
    known = {}

    def ending(play):
        attackers, defenders = play.attackers(space), play.defenders(space)
        fighters = [u for u in play.state.units() if play.stats(u).fights and not play.is_cargo(u)]
        ours = sum(unit.owner == play.power for unit in fighters)
        return Counter(
            attacker_wins=bool(attackers and not defenders),
            attacker_takes=not defenders and any(play.stats(u).domain == "land" for u in attackers),
            defender_wins=bool(defenders and not attackers),
            draw=not attackers and not defenders,
            stalemate=bool(attackers and defenders),
            attacker_left=ours,
            defender_left=len(fighters) - ours,
            ipc_swing=balance(play) - balance(start),
        )

    def balance(play):
        # A gun that is captured is no casualty.
        units = [unit for unit in play.state.units() if play.defends(unit)]
        return sum(play.stats(u).cost * (1 if u.owner == play.power else -1) for u in units)

    def figures(play):
        key = _key(play)
        if key not in known:
            following = _after_a_round(play, space, repeating or {})
            again = following.pop(key, [None, 0.0])[1] if play.turn.battle else 0.0
            total = Counter()
            for after, chance in following.values():
                for name, value in (figures(after) if after.turn.battle else ending(after)).items():
                    total[name] += value * chance / (1 - again)
            known[key] = total
        return known[key]

    return dict(figures(start))
