"""Seeded games of bot against bot, each to victory or round 30, audited after every step.

    python benchmarks/bot_games.py [GAMES] [--option NAME ...] [--first-seed N]

A refused order, an impossible position, or a unit or IPC that the events do not account for stops the run.
"""

import argparse
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.axis_allies.bot_games import LAST_ROUND, Table


def result(table):
    for victory in table.reported("victory"):
        return f"{victory['side']} by {'capitals' if victory['capitals'] else 'income'}"
    return f"unfinished after round {LAST_ROUND}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="?", type=int, default=100)
    parser.add_argument("--option", action="append", default=[])
    parser.add_argument("--first-seed", type=int, default=0)
    args = parser.parse_args()
    if args.games < 1:
        parser.error("play at least one game")

    results, rounds, seconds = Counter(), [], []
    started = time.perf_counter()
    for seed in range(args.first_seed, args.first_seed + args.games):
        print(f"seed {seed}: ", end="", file=sys.stderr, flush=True)
        table = Table(seed, args.option).play()
        results[result(table)] += 1
        rounds.append(min(table.state.round, LAST_ROUND))
        seconds += table.seconds
        print(f"{result(table)}, {rounds[-1]} rounds", file=sys.stderr)

    elapsed = time.perf_counter() - started
    print(f"{args.games} games in {elapsed:.0f} s, median {statistics.median(rounds):g} rounds")
    for outcome, count in results.most_common():
        print(f"{count:5} {outcome}")
    times = sorted(1000 * each for each in seconds)
    print(
        f"{len(times)} mails, each written in: median {statistics.median(times):.0f} ms, "
        f"95th percentile {times[len(times) * 95 // 100]:.0f} ms, slowest {times[-1]:.0f} ms"
    )


if __name__ == "__main__":
    main()
