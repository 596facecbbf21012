"""Seeded games of bot against bot, each to victory or its last round, audited after every step.

    python benchmarks/bot_games.py [GAMES] [--scenario NAME] [--option NAME ...] [--rounds N]
                                   [--pairs | --all-options] [--first-seed N]

A game fails on an exception, a refused order, an impossible position, or a unit or IPC that the events do
not account for. The run goes on, and ends with status 1.
"""

import argparse
import statistics
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from pbem.games.protocol import BadSetup
from tests.support.axis_allies.bot_games import LAST_ROUND, RIVALS, Table, compatible, everything, pairs


def result(table, last_round):
    for victory in table.reported("victory"):
        has_cities = any(land.city for land in table.game.book.land.values())
        means = "cities" if has_cities else "capitals" if victory["capitals"] else "income"
        return f"{victory['side']} by {means}"
    return f"unfinished after round {last_round}"


def read_arguments():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="?", type=int, help="default: 100, or one for each set of options")
    parser.add_argument("--scenario", default="classic", help="a name or a file")
    parser.add_argument("--option", action="append", default=[], help="on in every game")
    parser.add_argument("--rounds", type=int, default=LAST_ROUND)
    parser.add_argument("--first-seed", type=int, default=0)
    sets = parser.add_mutually_exclusive_group()
    sets.add_argument("--pairs", action="store_true", help="every compatible pair of options in turn")
    sets.add_argument("--all-options", action="store_true", help=f"with {' and then with '.join(RIVALS)}")
    args = parser.parse_args()
    if args.rounds < 1 or (args.games is not None and args.games < 1):
        parser.error("play at least one game of at least one round")
    try:
        Table(options=args.option, scenario=args.scenario)
    except BadSetup as fault:
        parser.error(str(fault))
    return args


def option_sets(args):
    """Returns the sets of options. A seed picks its set, so that --first-seed can repeat a game or go on."""
    sets = [()]
    if args.pairs:
        sets = pairs(args.scenario)
    elif args.all_options:
        sets = [everything(args.scenario, first) for first in RIVALS]
    return [[*each, *args.option] for each in sets if compatible([*each, *args.option])]


def main():
    args = read_arguments()
    sets = option_sets(args)
    games = args.games or (len(sets) if args.pairs or args.all_options else 100)
    results, rounds, seconds = Counter(), [], []
    started = time.perf_counter()
    for seed in range(args.first_seed, args.first_seed + games):
        options = sets[seed % len(sets)]
        label = f"{options[0]} and {len(options) - 1} more" if args.all_options else " + ".join(options)
        print(f"seed {seed} {label}".strip(), end=": ", file=sys.stderr, flush=True)
        try:
            table = Table(seed, options, scenario=args.scenario).play(args.rounds)
        except Exception:
            results["FAILED"] += 1
            print("FAILED", traceback.format_exc(), sep="\n", file=sys.stderr)
            continue
        outcome = result(table, args.rounds)
        results[outcome] += 1
        rounds.append(min(table.state.round, args.rounds))
        seconds += table.seconds
        print(f"{outcome} in round {rounds[-1]}" if table.state.winner else outcome, file=sys.stderr)

    print(f"{games} games of {args.scenario} in {time.perf_counter() - started:.0f} s")
    if args.pairs:
        print(f"{min(games, len(sets))} of {len(sets)} pairs")
    for outcome, count in results.most_common():
        print(f"{count:5} {outcome}")
    if times := sorted(1000 * each for each in seconds):
        print(f"median {statistics.median(rounds):g} rounds")
        print(
            f"{len(times)} mails, each written in: median {statistics.median(times):.0f} ms, "
            f"95th percentile {times[len(times) * 95 // 100]:.0f} ms, slowest {times[-1]:.0f} ms"
        )
    return bool(results["FAILED"])


if __name__ == "__main__":
    sys.exit(main())
