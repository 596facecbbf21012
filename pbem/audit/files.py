"""The files that a player gives to `pbem verify`, as mail clients and editors save them."""

import gzip
import re
import zlib
from email import message_from_bytes, policy
from pathlib import Path

from pbem.scenario_files import decode

MAX_BYTES = 500_000_000
_HEAD = re.compile(r"Journal[\s>]+head:[\s>]*([0-9a-f]{64})")


class Unreadable(Exception):
    """One line that names the file and the cause."""


def _contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            packed = file.read(2) == b"\x1f\x8b"
        with gzip.open(path) if packed else path.open("rb") as source:
            raw: bytes = source.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise Unreadable(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None
    if len(raw) > MAX_BYTES:
        raise Unreadable(f"{path} is larger than the limit of {MAX_BYTES // 1_000_000} MB.")
    return raw


def record_lines(path: Path) -> list[str]:
    return re.split(r"[\r\n]+", decode(_contents(path)))


def heads_in(report: Path) -> list[str]:
    """From a saved mail, or from its text alone."""
    raw = _contents(report)
    parts = message_from_bytes(raw, policy=policy.default).walk()
    payloads = (part.get_payload(decode=True) for part in parts if part.get_content_maintype() == "text")
    texts = [decode(each) for each in (*payloads, raw) if isinstance(each, bytes)]
    if not (heads := list(dict.fromkeys(head for text in texts for head in _HEAD.findall(text)))):
        raise Unreadable(f"{report} has no journal head. Save a whole mail from the judge, or use --head.")
    return heads
