"""The public record as JSON Lines: each entry's body, with its hash."""

import json
from collections.abc import Iterator

from pbem.judge.table import Table
from pbem.store import journal


def export_lines(table: Table) -> Iterator[str]:
    for entry in journal.entries(table.session, table.row, table.step.step):
        # The step first, for whoever reads it by eye.
        yield json.dumps({"step": entry.step, "hash": entry.hash, **entry.body}, separators=(",", ":")) + "\n"
