"""Seeded games of Classic between this checkout's bot and a baseline's, which change sides each game.

    python -m benchmarks.bot_match FOLDER_OR_REVISION [GAMES] [--first-seed N]

This checkout judges and audits every game. One that is unfinished after round 30 is no win. The run ends
with status 1 if this bot wins fewer than three games in four.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

from benchmarks.daemon.rate import checkout
from tests.support.axis_allies.bot_games import Table

SIDES = ("Axis", "Allies")
LEAST = 0.75


@contextmanager
def baseline_bot(folder):
    """Yields a function that asks the bot in that folder for its mail."""
    with subprocess.Popen(
        [folder / ".venv/bin/python", "-B", "-P", Path(__file__).with_name("baseline_bot.py")],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(folder)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:

        def ask(state, seat):
            print(json.dumps([state, seat]), file=process.stdin, flush=True)
            line = process.stdout.readline()
            if not line:
                sys.exit(f"The bot in {folder} stopped, with the error above.")
            return json.loads(line)

        yield ask


def table_for(seed, side, baseline):
    """Returns a game in which this checkout's bot has that side."""
    table = Table(seed)
    game, ours = table.game, table.bot

    def either(state, seat):
        return ours(state, seat) if game.book.side[seat] == side else baseline(game.dump(state), seat)

    table.bot = either
    return table


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("baseline", help="a checkout's folder, or a git revision")
    parser.add_argument("games", nargs="?", type=int, default=40)
    parser.add_argument("--first-seed", type=int, default=0)
    args = parser.parse_args()
    results = {side: Counter() for side in SIDES}
    with checkout(args.baseline) as folder, baseline_bot(folder) as baseline:
        for seed in range(args.first_seed, args.first_seed + args.games):
            side = SIDES[seed % 2]
            state = table_for(seed, side, baseline).play().state
            result = {side: "won", "": "unfinished"}.get(state.winner, "lost")
            results[side][result] += 1
            when = f" in round {state.round}" if state.winner else ""
            print(f"seed {seed} as the {side}: {result}{when}", file=sys.stderr, flush=True)
    results["either side"] = sum(results.values(), Counter())
    for side, counts in results.items():
        print(f"{side}: {counts['won']} won, {counts['lost']} lost, {counts['unfinished']} unfinished")
    return results["either side"]["won"] < LEAST * args.games


if __name__ == "__main__":
    sys.exit(main())
