"""A whole scenario is made out of a sound one and a file of changes to it."""

from copy import deepcopy
from typing import Literal

from pydantic import BaseModel

from pbem.games.protocol import Data
from pbem.scenario_files import schema
from pbem.scenario_files.errors import Key, ScenarioError, unknown
from pbem.scenario_files.schema import Extension, merged
from pbem.text.names import Names

_BY_SPACE = {"forces": "units", "owners": "owner", "original_owners": "original", "values": "value"}
SHORTHANDS = ("extends", "clear", "turn_order", "borders", *_BY_SPACE)
"""These keys of a file are no keys of the scenario that is made from it."""


class _Changes(BaseModel):
    """These are the keys that a plain merge does not serve."""

    clear: list[Literal["forces", "owners", "options", "notes", "refuses"]] = []
    powers: dict[str, Data] | list[Data] = {}
    options: list[str] = []
    notes: list[str] = []
    refuses: list[str] = []
    land: dict[str, Data] = {}
    sea: dict[str, Data] = {}
    units: dict[str, Data] = {}
    turn_order: list[str] = []
    forces: dict[str, str] = {}
    owners: dict[str, str] = {}
    original_owners: dict[str, str] = {}
    values: Data = {}
    borders: dict[Literal["add", "remove"], list[tuple[str, str]]] = {}


def extend(base: Data, changes: Data) -> Extension:
    draft = _Draft(base, schema.shape_faults(_Changes, changes))
    changes = schema.set_aside(draft.faults, changes, {})
    plain = {key: value for key, value in changes.items() if key not in SHORTHANDS}
    for part in changes.get("clear", []):
        draft.clear(part)
    if isinstance(plain.get("powers"), dict):
        draft.change_powers(plain.pop("powers"))
    for key in ("options", "notes", "refuses"):
        if key in plain:
            draft.append(key, plain.pop(key))
    for key in ("land", "sea", "units"):
        draft.change_entries(key, plain.pop(key, {}))
    draft.whole = merged(draft.whole, plain)
    if "turn_order" in changes:
        draft.reorder(changes["turn_order"])
    for table in _BY_SPACE:
        draft.set_by_space(table, changes.get(table, {}))
    for action, pairs in changes.get("borders", {}).items():
        for n, pair in enumerate(pairs):
            draft.change_border(("borders", action, n), pair, adding=action == "add")
    return Extension(draft.whole, draft.written_at, draft.faults)


def _texts(value: object) -> list[str]:
    return [each for each in value if isinstance(each, str)] if isinstance(value, list) else []


def _meanings(text: str, entries: dict[str, Data]) -> tuple[str, ...]:
    return Names({name: _texts(entry.get("aliases")) for name, entry in entries.items()}).meanings(text)


class _Draft:
    def __init__(self, base: Data, faults: list[ScenarioError]) -> None:
        self.whole = deepcopy(base)
        self.written_at: dict[Key, Key] = {}
        self.faults = faults

    @property
    def spaces(self) -> dict[str, Data]:
        return {**self.whole["land"], **self.whole["sea"]}

    @property
    def powers(self) -> dict[str, Data]:
        return {power["name"]: power for power in self.whole["powers"] if isinstance(power.get("name"), str)}

    def clear(self, part: str) -> None:
        if part not in _BY_SPACE:
            self.whole[part] = []
            return
        for space in self.spaces.values():
            for field in ("units",) if part == "forces" else ("owner", "original"):
                space.pop(field, None)

    def append(self, key: str, added: list[str]) -> None:
        kept = self.whole.setdefault(key, [])
        for n, entry in enumerate(added):
            self.written_at[key, len(kept)] = (key, n)
            kept.append(entry)

    def change_entries(self, key: str, tables: dict[str, Data]) -> None:
        entries = self.whole[key]
        what = {"land": "a territory", "sea": "a sea zone", "units": "a kind of unit"}[key]
        needed = "domain" if key == "units" else "borders"
        names = list(entries)
        for written, table in tables.items():
            if name := self._entry((key, written), table, what, names, needed):
                entries[name] = merged(entries.get(name, {}), table)
                self.written_at[key, name] = (key, written)

    def change_powers(self, tables: dict[str, Data]) -> None:
        changed = []
        for written, table in tables.items():
            known = self.powers
            name = self._entry(("powers", written), table, "a power", list(known), "side")
            if name and table.get("drop") is True:
                self.whole["powers"] = [power for power in known.values() if power["name"] != name]
                self._hand_over(name, "")
            elif name:
                power = known.get(name, {"name": name})
                if name not in known:
                    self.whole["powers"].append(power)
                power |= {key: value for key, value in table.items() if (key, value) != ("drop", False)}
                if isinstance(power["name"], str) and power["name"] != name:
                    self._hand_over(name, power["name"])
                changed.append((power, written))
        for n, power in enumerate(self.whole["powers"]):
            for written in (name for it, name in changed if it is power):
                self.written_at["powers", n] = ("powers", written)

    def _hand_over(self, power: str, heir: str) -> None:
        """Gives a power's land and units to the heir. With none, its units go and its land is neutral."""
        for other in self.powers.values():
            if other.get("plays_with") == power:
                other["plays_with"] = heir
        for space in self.spaces.values():
            space |= {field: heir for field in ("owner", "original") if space.get(field) == power}
            if "units" in space:
                parts = [part.strip().partition(":") for part in space["units"].split(";")]
                owned = [(heir if name.lower() == power.lower() else name, units) for name, _, units in parts]
                space["units"] = "; ".join(f"{owner}:{units}" for owner, units in owned if owner)

    def reorder(self, names: list[str]) -> None:
        powers = self.powers
        order = [self._named(("turn_order", n), name, "a power", powers) for n, name in enumerate(names)]
        if not all(order) or list(powers.values()) != self.whole["powers"]:
            return
        seated = [name for name, power in powers.items() if power.get("seat", True)]
        if sorted(order) != sorted(seated):
            problem = "This is not a list of all the powers that have a seat."
            fix = f"Name each of these once: {', '.join(seated)}."
            self.faults.append(ScenarioError(("turn_order",), problem, fix))
            return
        order += [name for name in powers if name not in order]
        old = {name: self.written_at.pop(("powers", n), ("powers", n)) for n, name in enumerate(powers)}
        self.written_at |= {("powers", n): old[name] for n, name in enumerate(order)}
        self.whole["powers"] = [powers[name] for name in order]

    def set_by_space(self, table: str, entries: Data) -> None:
        field = _BY_SPACE[table]
        what, spaces = ("a space", self.spaces) if table == "forces" else ("a territory", self.whole["land"])
        for written, value in entries.items():
            name = self._named((table, written), written, what, spaces)
            if not name:
                continue
            if field in ("owner", "original"):
                value = next(iter(_meanings(value, self.powers)), value)
            spaces[name][field] = value
            self.written_at["land" if name in self.whole["land"] else "sea", name, field] = (table, written)

    def change_border(self, key: Key, pair: list[str], adding: bool) -> None:
        spaces = self.spaces
        one, other = (self._named(key, name, "a space", spaces) for name in pair)
        if not one or not other:
            return
        if one == other or not (adding or other in _texts(spaces[one].get("borders"))):
            problem = f"{one} has no border with {other}."
            self.faults.append(ScenarioError(key, problem, "Name two other spaces."))
            return
        for here, there in ((one, other), (other, one)):
            borders = spaces[here].get("borders")
            if isinstance(borders, list):
                others = [name for name in borders if name != there]
                spaces[here]["borders"] = [*others, there] if adding else others

    def _entry(self, key: Key, table: Data, what: str, known: list[str], needed: str) -> str:
        """Returns the name of the entry that a table changes or adds, or "" if it does neither."""
        if not table:
            return ""
        written = str(key[-1])
        name = next(iter(Names(dict.fromkeys(known, ())).meanings(written)), written)
        if name in known or needed in table:
            return name
        fault = unknown(key, written, what, known)
        self.faults.append(fault._replace(fix=f"{fault.fix} A new one needs `{needed}`."))
        return ""

    def _named(self, key: Key, text: str, what: str, entries: dict[str, Data]) -> str:
        """Returns the one entry that the text names, or notes a fault and returns nothing."""
        found = (text,) if text in entries else _meanings(text, entries)
        if len(found) != 1:
            self.faults.append(unknown(key, text, what, entries))
            return ""
        return found[0]
