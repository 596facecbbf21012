"""The real `pbem serve`: its memory over many turns, and how soon it answers."""

import re
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from benchmarks.daemon.rig import rig
from pbem.store import outbox
from pbem.store.tables import LetterStatus
from tests.support.club import GERMANY, USSR

TWO_SIDES = {"USSR": USSR, "UK": USSR, "USA": USSR, "Germany": GERMANY, "Japan": GERMANY}
CLUB = {
    "classic": (4, TWO_SIDES, "never-ask"),
    "wif-sub-warfare": (4, {"Allies": USSR, "Axis": GERMANY}, "deadline=5d"),
    "aeto": (
        4,
        {**dict.fromkeys(("USSR", "UK", "USA"), USSR), "Germany": GERMANY, "Italy": GERMANY},
        "deadline=5d",
    ),
    "open-table": (8, {"Red": USSR, "Blue": GERMANY}, "turns"),
}
"""How many games of each scenario run at once, their players, and an option."""


@contextmanager
def serving(club, **more):
    variables = club.environment | {"PBEM_DB": str(club.settings.db)} | more
    (club.folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in variables.items()))
    with (club.folder / "log").open("w") as log:
        daemon = subprocess.Popen([sys.executable, "-m", "pbem", "serve"], cwd=club.folder, stderr=log)
    try:
        while "Judging the mail" not in (club.folder / "log").read_text():
            assert daemon.poll() is None, (club.folder / "log").read_text()
            time.sleep(0.05)
        yield daemon
    finally:
        daemon.terminate()
        daemon.wait()


def megabytes(process, field):
    return (
        int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) * 1024 / 1e6
    )


def wait_for_reports(club, steps):
    give_up = time.monotonic() + 300
    while unplayed := [name for name, step in steps.items() if club.step(name) <= step]:
        assert time.monotonic() < give_up, f"no mail was played in {', '.join(unplayed)}"
        time.sleep(0.1)
    while True:
        with club.club.store.reading() as session:
            if not outbox.count(session, LetterStatus.QUEUED):
                return
        time.sleep(0.1)


def memory(turns=5000):
    """Runs a mixed club with maps. A game that ends or passes round 10 makes way for another of its kind."""
    with rig(maps=True) as club, serving(club) as daemon:
        numbers = count()
        games = []
        readings = []
        played = 0
        while played < turns:
            games = [name for name in games if club.round(name) <= 10]
            for scenario, (wanted, players, option) in CLUB.items():
                while sum(name.startswith(scenario) for name in games) < wanted:
                    games.append(f"{scenario} {next(numbers)}")
                    club.found(games[-1], players, [option], USSR, scenario)
            mails = {name: mail for name in games if (mail := club.next_mail(name))}
            games = list(mails)
            steps = {name: club.step(name) for name in games}
            club.ask("deliver", list(mails.values()))
            wait_for_reports(club, steps)
            club.ask("sweep")
            played += len(mails)
            readings.append(megabytes(daemon, "VmRSS"))
        peak = megabytes(daemon, "VmHWM")
    size = len(readings) // 5
    fifths = [statistics.median(readings[n * size : (n + 1) * size]) for n in range(5)]
    text = (
        f"Memory over {played:,} turns: peak {peak:.0f} MB; by fifths of the run, "
        f"{', '.join(f'{each:.0f}' for each in fifths)}"
    )
    yield text, peak < 300 and fifths[4] < fifths[1] * 1.05


def latency(turns=10):
    with rig(maps=True) as club:
        club.found("g")
        with serving(club, PBEM_POLL_SECONDS="600"):
            times = []
            for _ in range(turns):
                time.sleep(1)
                mail = club.next_mail("g")
                reports = []
                club.ask("keep", True)
                start = time.perf_counter()
                club.ask("deliver", [mail])
                while len(reports) < 6:
                    reports += club.ask("keep", True)
                    time.sleep(0.01)
                times.append(time.perf_counter() - start)
    figures = (
        f"median {statistics.median(times):.2f} s, slowest {max(times):.2f}, first after the start "
        f"{times[0]:.2f}"
    )
    yield f"With IDLE, from an order's arrival to its last report: {figures}", statistics.median(times) < 2
