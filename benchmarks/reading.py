"""Scores the reading of mails that come with their meaning: python -m benchmarks.reading [FILE]

A mail is for `classic`, unless it names a `scenario`.
"""

import sys
from collections import Counter
from pathlib import Path

from tests.support.axis_allies.scoring import FRESH_MAILS, read_mails, verdict


def main(path):
    verdicts = {mail["name"]: verdict(mail) for mail in read_mails(path)}
    for name, found in verdicts.items():
        if found in ("misread", "missed"):
            print(f"{found}: {name}")
    counts = Counter(verdicts.values())
    print(", ".join(f"{count} {found}" for found, count in counts.most_common()))
    return counts["misread"]


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else FRESH_MAILS))
