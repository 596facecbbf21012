"""Writes the bot's mail for each position on standard input. bot_match.py runs it in a baseline checkout."""

import json
import sys
import tomllib
from pathlib import Path

import pbem
from pbem.games import registry


def main():
    assert Path(pbem.__file__).is_relative_to(Path.cwd()), f"{pbem.__file__} is another checkout's"
    game = registry.create(tomllib.loads(Path("scenarios/classic.toml").read_text(encoding="utf-8")), {})
    bot = registry.rule_set(game.kind).bot(game)
    for line in sys.stdin:
        state, seat = json.loads(line)
        print(json.dumps(bot(game.load(state), seat)), flush=True)


if __name__ == "__main__":
    main()
