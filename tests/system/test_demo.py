"""The demo, from a wheel that is installed outside the checkout."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from pbem.audit.export import export_lines
from pbem.audit.verify import verify
from pbem.judge.stored_game import StoredGame, find_game
from pbem.store.database import Store
from tests.support.paths import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    home = tmp_path_factory.mktemp("wheel")
    quiet = {"capture_output": True, "text": True, "timeout": 240}
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", home], cwd=ROOT, check=True, **quiet
    )
    install = ["install", "--no-deps", "--no-index", "--target", home / "site", *home.glob("*.whl")]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, **quiet)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PBEM_")}
    options = {
        "cwd": home,
        "env": environment | {"PYTHONPATH": str(home / "site"), "TMPDIR": str(home)},
        **quiet,
    }
    where = "from pbem.resources import shipped; print(shipped('templates'))"
    assert subprocess.run([sys.executable, "-c", where], check=True, **options).stdout.startswith(str(home))

    def run(*arguments, typed=""):
        result = subprocess.run(
            [sys.executable, "-m", "pbem", "demo", *arguments], input=typed, check=False, **options
        )
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout, Path(re.search(r"They are in (.*)", result.stdout)[1])

    return run


@pytest.mark.parametrize(
    ("scenario", "first"), [("darkest-hour", "Germany"), ("1962", "USSR"), ("anniversary-1941", "Germany")]
)
def test_bots_play_a_round_that_verifies_and_every_mail_is_left_as_a_file(demo, scenario, first):
    output, folder = demo("--scenario", scenario, "--rounds", "1")
    assert f"{first} to move, round 2" in output
    with Store(folder / "demo.db") as store, store.reading() as session:
        findings = verify(list(export_lines(StoredGame(session, find_game(session, "demo")))))
    assert findings.passed, findings.wrong
    steps = len(re.findall("^Step", output, re.MULTILINE))
    assert len(list(folder.glob("*-to-judge.eml"))) == steps - 1
    assert len(list(folder.glob("*-judge-to-gm.html"))) == steps
    last = sorted(folder.glob("*-judge-to-gm.html"))[-1].read_text()
    assert (folder / re.search('<img src="(.*?)"', last)[1]).read_bytes().startswith(b"\x89PNG")
    assert output.endswith(f"{folder / 'archive' / 'index.html'}\n")
    assert (folder / "archive" / "turn-004-world.png").exists()


def test_a_seat_can_be_played_from_the_terminal(demo):
    output, _ = demo(
        "--seat", "ussr", typed="Buy: 9 infantry\n\nBuy: 8 infantry\nPlace: 8 infantry in Russia\n"
    )
    assert re.search(r"IMAP: 127\.0\.0\.1 port \d+", output)
    assert "That costs 27 IPCs" in output
    assert "Russia (8): 12 infantry" in output


def test_the_convoy_war_has_a_demo_with_a_ruling(demo):
    output, _ = demo("--scenario", "wif-sub-warfare", "--rounds", "2")
    assert "The GM ruled" in output
    assert "demo.jsonl, verifies" in output


def test_the_open_table_has_a_demo_too(demo):
    _, folder = demo("--scenario", "open-table", "--rounds", "2")
    assert "South advances on front 2" in sorted(folder.glob("*-to-north.txt"))[-1].read_text()
