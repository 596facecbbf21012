"""Scenario files, found by name or path."""

import codecs
import tomllib
from pathlib import Path

from pbem.games.protocol import BadSetup, Data
from pbem.resources import shipped

MAX_BYTES = 20_000_000


def read_toml(path: Path) -> Data:
    """Reads TOML as editors save it: with a byte order mark, as UTF-16 or as Windows ANSI too."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadSetup(f"Cannot read {path}: {error.strerror}.") from error
    if len(raw) > MAX_BYTES:
        raise BadSetup(f"{path} is larger than the limit of {MAX_BYTES // 1_000_000} MB.")
    try:
        return tomllib.loads(decode(raw).replace("\r\n", "\n").replace("\r", "\n"))
    except tomllib.TOMLDecodeError as error:
        raise BadSetup(f"{path} is not valid TOML: {error}.") from error


def decode(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", errors="replace")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        return raw.decode("cp1252", errors="replace")


def shipped_scenarios() -> list[str]:
    return sorted(path.stem for path in shipped("scenarios").glob("*.toml"))


def load_scenario(name_or_file: str) -> Data:
    """The scenario as plain data, of which a game keeps its own copy."""
    names = shipped_scenarios()
    if name_or_file.lower() in names:
        return read_toml(shipped("scenarios") / f"{name_or_file.lower()}.toml")
    path = Path(name_or_file)
    if not path.is_file():
        raise BadSetup(f"{name_or_file} is neither a scenario ({', '.join(names)}) nor a file.")
    return {"name": path.stem, **read_toml(path)}
