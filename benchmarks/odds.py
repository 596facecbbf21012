"""Times the exact odds, in process, beside 2,000 runs of the same battle through the engine.

The times are processor time, which other work on the machine disturbs less than it does the clock.

python benchmarks/odds.py [--runs N]
"""

import argparse
import os
import random
import statistics
import time

from pbem.games.axis_allies.combat.battle import fight
from pbem.games.axis_allies.game import AxisAllies
from pbem.games.axis_allies.model.play import Play
from pbem.games.axis_allies.model.rulebook import Rulebook
from pbem.games.axis_allies.odds.hypothetical import stage
from pbem.games.axis_allies.parser.odds import read_question
from pbem.games.axis_allies.scenario.options import rulebook
from pbem.games.axis_allies.scenario.validate import read_scenario
from pbem.games.axis_allies.setup import empty_board
from pbem.games.protocol import Forces
from pbem.record.dice.source import Purpose, Roll
from pbem.scenario_loader import load_scenario

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the pbem command does

REPEATS = 25
CLASSIC = {
    "10 v 10": ("5 inf, 3 arm, 1 ftr, 1 bmb", "8 inf, 1 arm, 1 ftr", 5),
    "40 v 40": ("24 inf, 10 arm, 4 ftr, 2 bmb", "32 inf, 3 arm, 4 ftr, 1 bmb", 20),
    "100 v 100": ("55 inf, 30 arm, 10 ftr, 5 bmb", "80 inf, 10 arm, 8 ftr, 2 bmb", 60),
    "12 v 12 at sea": ("2 trn, 3 sub, 3 ftr, 1 bmb, 1 cv, 2 bb", "3 trn, 2 sub, 4 ftr, 2 cv, 1 bb", 10),
    "40 v 40, AA gun": ("24 inf, 10 arm, 4 ftr, 2 bmb", "32 inf, 3 arm, 4 ftr, 1 bmb, 1 aa", None),
    "100 v 100, AA gun": ("55 inf, 30 arm, 10 ftr, 5 bmb", "80 inf, 10 arm, 8 ftr, 2 bmb, 1 aa", None),
}
LAND = ("9 inf, 4 art, 4 arm, 2 ftr, 1 bmb", "12 inf, 3 art, 3 arm, 2 ftr")
EARLY_FLEET = ("3 sub, 2 dd, 3 ftr, 1 bmb, 1 cv, 2 bb", "2 trn, 3 sub, 2 dd, 2 ftr, 1 cv, 2 bb")
LATE_FLEET = ("3 sub, 2 dd, 2 ftr, 1 bmb, 1 ca, 1 cv, 2 bb", "1 trn, 3 sub, 2 dd, 2 ftr, 1 ca, 1 cv, 2 bb")
SCENARIOS = {
    "classic": CLASSIC,
    **{
        scenario: {
            "20 v 20": (*LAND, 50),
            "20 v 20, AA gun": (LAND[0], f"{LAND[1]}, 1 aa", 50),
            "12 v 12 at sea": (*fleets, 250),
        }
        for scenario, fleets in {
            "revised": EARLY_FLEET,
            "anniversary-1941": LATE_FLEET,
            "1942-second-edition": LATE_FLEET,
        }.items()
    },
}


class SeededDice:
    def __init__(self) -> None:
        self.random = random.Random(1)

    def roll(self, purpose: Purpose, count: int, sides: int = 6) -> Roll:
        return Roll(0, purpose, sides, tuple(self.random.choices(range(1, sides + 1), k=count)))


def exactly(game: AxisAllies, attackers: str, defenders: str) -> tuple[float, list[float]]:
    """Returns the chance to win, and the seconds each time from typed text to answer. No result is cached."""
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        figures, _ = game.odds(Forces(attackers), Forces(defenders))
        times.append(time.process_time() - start)
    return figures["attacker_wins"], times


def simulated(book: Rulebook, attackers: str, defenders: str, runs: int) -> tuple[float, float]:
    play = Play(book, empty_board(book).state, SeededDice())
    asked = read_question(book, f"Odds {attackers} vs {defenders}; fight to the end; defender subs stay")
    space = stage(play, asked, "", ()).space
    wins = 0
    start = time.process_time()
    for _ in range(runs):
        trial = play.fork()
        fight(trial, space)
        wins += bool(trial.attackers(space)) and not trial.defenders(space)
    return wins / runs, time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000, help="of each simulation; 0 leaves them out")
    runs = parser.parse_args().runs
    for scenario in SCENARIOS:
        measure(scenario, runs)


def measure(scenario: str, runs: int) -> None:
    game = AxisAllies(rulebook(read_scenario(load_scenario(scenario)), {}))
    print(f"{scenario:<20}{'best':>10}{'median':>10}{'target':>8}{'wins':>8}{f'{runs} runs':>12}{'wins':>8}")
    for name, (attackers, defenders, target) in SCENARIOS[scenario].items():
        chance, times = exactly(game, attackers, defenders)
        line = f"{name:<20}{min(times) * 1000:>7.1f} ms{statistics.median(times) * 1000:>7.1f} ms"
        line += f"{f'{target} ms' if target else '':>8}{chance:>8.1%}"
        if runs and target:
            share, seconds = simulated(game.book, attackers, defenders, runs)
            line += f"{seconds:>10.1f} s{share:>8.1%}"
        print(line, flush=True)


if __name__ == "__main__":
    main()
