"""Scenario files, found by name or path."""

import codecs
import tomllib
from pathlib import Path
from typing import cast

from pbem.games import registry
from pbem.games.faults import BadScenario, Customisable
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
    """The whole scenario as plain data, of which a game keeps its own copy."""
    return _load(_find(name_or_file, Path()), ())


def _find(name: str, folder: Path) -> Path:
    names = shipped_scenarios()
    if name.lower() in names:
        return shipped("scenarios") / f"{name.lower()}.toml"
    for path in (folder / name, folder / f"{name}.toml"):
        if path.is_file():
            return path
    raise BadSetup(f"{name} is neither a scenario ({', '.join(names)}) nor a file.")


def _load(path: Path, within: tuple[Path, ...]) -> Data:
    if path.resolve() in within:
        raise BadSetup(f"{path} extends itself.")
    data = {"name": path.stem, **read_toml(path)}
    if "extends" not in data:
        return data
    base = _load(_find(str(data["extends"]), path.parent), (*within, path.resolve()))
    whole, _, faults = cast(Customisable, registry.rule_set(base.get("game"))).extend(base, data)
    if faults:
        raise BadScenario(path, faults)
    return whole
