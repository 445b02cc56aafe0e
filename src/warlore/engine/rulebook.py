"""Rulebooks: a game's values and rows, each with its origin, and a view that notes what is read."""

from __future__ import annotations

import tomllib
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar

from msgspec import Struct

from warlore.engine.convert import build, convert, pick
from warlore.engine.effects import Vocabulary
from warlore.engine.fields import About, Field, slug
from warlore.errors import at

P = ParamSpec("P")
T = TypeVar("T")

Origin = Literal["printed", "base", "assumed", "house"]
MAX_REMEMBERED = 100_000


class Row(Struct, frozen=True, kw_only=True):
    """One row of a rulebook table: a spell, a troop type, a points band."""

    name: str = ""

    def check(self, rules: Rules) -> None:
        """Raise `BadInput` if the row names something that these rules lack."""

    @classmethod
    def vocabulary(cls, rules: Rules) -> Vocabulary | None:
        """For a row with a field `effects`, the names that they may use."""
        return None


@dataclass(frozen=True)
class Entry:
    """A value or a row, and where it came from."""

    key: str
    value: Any
    origin: Origin
    cite: str
    note: str = ""
    assumed: Mapping[str, str] = field(default_factory=dict)
    """The fields of a row that are our own reading, each with the reason."""
    takes: Field | None = None
    """What a house rule may put here. None for a row."""
    changed_by: str = ""


@dataclass(frozen=True)
class RowTable:
    row: type[Row]
    note: str


class Assumption(Struct, frozen=True, order=True):
    key: str
    value: Any
    note: str


@dataclass(frozen=True, eq=False)
class Rulebook:
    """The rules in force. `house.amended` makes a new one from it."""

    game: str = ""
    entries: Mapping[str, Entry] = field(default_factory=dict)
    tables: Mapping[str, RowTable] = field(default_factory=dict)
    houses: tuple[str, ...] = ()
    check: Callable[[Rules], None] | None = None
    """Refuses values that are each allowed but make no sense together."""

    @cached_property
    def sections(self) -> frozenset[str]:
        keys = [key for key, entry in self.entries.items() if entry.takes] + list(self.tables)
        return frozenset(key[:i] for key in keys for i, letter in enumerate(key) if letter == ".")

    @cached_property
    def rows(self) -> Mapping[str, Mapping[str, Entry]]:
        """Each table's entries, by row name."""
        return {
            table: {
                key.removeprefix(f"{table}."): entry
                for key, entry in self.entries.items()
                if not entry.takes and key.startswith(f"{table}.")
            }
            for table in self.tables
        }

    @cached_property
    def memory(self) -> dict[Hashable, tuple[Any, frozenset[str]]]:
        return {}

    def assumptions(self, keys: Iterable[str]) -> tuple[Assumption, ...]:
        """What is assumed among these values and rows."""
        found = []
        for key in sorted(keys):
            entry = self.entries[key]
            if entry.origin == "assumed":
                found.append(Assumption(key, entry.value, entry.note))
            for name, reason in entry.assumed.items():
                found.append(Assumption(f"{key}.{name}", getattr(entry.value, name), reason))
        return tuple(found)

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


class _Section:
    """Values are fetched, noted and then kept as plain attributes, so a second read is free."""

    def __init__(self, book: Rulebook, read: set[str], prefix: str) -> None:
        self._book, self._read, self._prefix = book, read, prefix

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        key, book = self._prefix + name, self._book
        value: Any
        if key in book.tables:
            value = Rows(key, book.rows[key], self._read)
        elif key in book.sections:
            value = _Section(book, self._read, f"{key}.")
        elif key in book.entries:
            self._read.add(key)
            value = book.entries[key].value
        else:
            raise AttributeError(f"the rulebook has no {key}")
        setattr(self, name, value)
        return value


class Rows(Mapping[str, Any]):
    """A table's rows by name. A name that is not there is `BadInput`, with the nearest one."""

    def __init__(self, table: str, entries: Mapping[str, Entry], read: set[str]) -> None:
        self._table, self._entries, self._read = table, entries, read

    def __getitem__(self, name: str) -> Any:
        entry = self._entries.get(name)
        entry = entry or self._entries[pick(f"name in {self._table}", name, self._entries)]
        self._read.add(entry.key)
        return entry.value

    def __contains__(self, name: object) -> bool:
        return name in self._entries or slug(str(name)) in map(slug, self._entries)

    def get(self, name: str, default: Any = None) -> Any:
        if name not in self:
            return default
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


class Rules(_Section):
    """A rulebook being read for one answer, as in `rules.challenge.strength_cap`."""

    def __init__(self, book: Rulebook) -> None:
        super().__init__(book, set(), "")

    @property
    def rulebook(self) -> Rulebook:
        return self._book

    @property
    def keys_read(self) -> frozenset[str]:
        return frozenset(self._read)

    def assumptions(self) -> tuple[Assumption, ...]:
        """The assumed values read so far."""
        return self._book.assumptions(self._read)


def remembered(function: Callable[Concatenate[Rules, P], T]) -> Callable[Concatenate[Rules, P], T]:
    """Keep a function's results with the rulebook, along with what was read to get them."""

    @wraps(function)
    def recall(rules: Rules, /, *args: P.args, **kwargs: P.kwargs) -> T:
        memory, key = rules._book.memory, (function, args, *kwargs.items())
        if (known := memory.get(key)) is None:
            if len(memory) >= MAX_REMEMBERED:
                memory.clear()
            fresh = Rules(rules._book)
            known = memory[key] = function(fresh, *args, **kwargs), frozenset(fresh._read)
        rules._read |= known[1]
        return known[0]

    return recall


class _Source(Struct, kw_only=True):
    origin: Literal["printed", "base", "assumed"]
    cite: str
    note: str = ""


class _Limits(Struct):
    choices: tuple[str, ...] = ()
    min: float | None = None
    max: float | None = None
    formula: dict[str, int | str] | None = None
    open: bool = False


def _kind(value: Any, limits: _Limits) -> Any:
    """The type that a house rule's value must have: that of the rulebook's own."""
    if isinstance(value, list):
        return tuple[_kind(value[0] if value else "", limits), ...]  # type: ignore[misc]
    if isinstance(value, dict):
        keys: Any = str if limits.open else Literal[tuple(value)]
        return dict[keys, _kind(next(iter(value.values()), ""), limits)]  # type: ignore[misc]
    return Literal[limits.choices] if limits.choices else type(value)


def _take(data: dict[str, Any], struct: type[Struct]) -> dict[str, Any]:
    return {name: data.pop(name) for name in struct.__struct_fields__ if name in data}


def _value(key: str, data: dict[str, Any]) -> Entry:
    value, limits = data.pop("value"), build(_Limits, _take(data, _Limits))
    source = build(_Source, data)
    least = 0 if limits.min is None and type(value) in (int, float) and value >= 0 else limits.min
    about = About(source.note, least, limits.max, formula=limits.formula)
    takes = Field(key, _kind(value, limits), about)
    value = convert(value, takes.type, about)
    return Entry(key, value, source.origin, source.cite, source.note, takes=takes)


def _rows(table: str, data: dict[str, Any], row: type[Row]) -> Iterator[Entry]:
    shared = _take(data, _Source)
    for name, cells in data.items():
        with at(name):
            source, assumed = (
                build(_Source, shared | _take(cells, _Source)),
                cells.pop("assumed", {}),
            )
            for cell in assumed:
                pick("assumed field", cell, row.__struct_fields__)
            value = build(row, cells, name=name)
        yield Entry(f"{table}.{name}", value, source.origin, source.cite, source.note, assumed)


def read_rulebook(
    game: str,
    texts: Iterable[str],
    rows: Mapping[str, type[Row]],
    check: Callable[[Rules], None] | None = None,
) -> Rulebook:
    """Read a game's own TOML. `rows` gives the row type of each table."""
    entries: dict[str, Entry] = {}
    tables: dict[str, RowTable] = {}

    def walk(prefix: str, section: dict[str, Any]) -> None:
        for name, data in section.items():
            key = prefix + name
            if key not in rows and "value" not in data:
                walk(f"{key}.", data)
                continue
            with at(f"{game} rulebook: {key}"):
                if key in rows:
                    tables[key] = RowTable(rows[key], data.get("note", ""))
                    entries.update((entry.key, entry) for entry in _rows(key, data, rows[key]))
                else:
                    entries[key] = _value(key, data)

    for text in texts:
        walk("", tomllib.loads(text))
    return Rulebook(game, entries, tables, check=check)
