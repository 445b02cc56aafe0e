"""House rules: small tables of changes laid over a rulebook. They are data, and never run."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from textwrap import shorten
from typing import Any

import msgspec

from warlore.engine.convert import build, convert, pairs, pick
from warlore.engine.fields import shown, slug
from warlore.engine.files import File
from warlore.engine.rulebook import Entry, Rulebook, Rules
from warlore.errors import BadInput, at, nearest, unknown

House = File | str | Path | Mapping[str, Any]
"""A house-rule file, the path of one, or its keys and values."""

_LABELS = ("game", "title")


def settings(words: Iterable[str]) -> dict[str, Any]:
    """Read `--set key=value` words. A value in brackets, braces or quotes is TOML."""
    changes: dict[str, Any] = {}
    with at("--set"):
        for word in words:
            changes |= pairs([word])
        for key, text in changes.items():
            if text.startswith(("[", "{", '"', "'")):
                try:
                    changes[key] = tomllib.loads(f"value = {text}")["value"]
                except (ValueError, RecursionError):
                    raise BadInput(f"{key}: {text[:60]!r} is not a valid TOML value") from None
    return changes


def amended(book: Rulebook, *houses: House) -> Rulebook:
    """The rulebook with house rules laid over it in order."""
    for house in houses:
        if isinstance(house, Mapping):
            book = _lay(book, house, "--set") if house else book
        else:
            file = house if isinstance(house, File) else File.open(house)
            book = _lay(book, file.toml(), file.name)
    return book


def refuse_house_rule(data: Mapping[str, Any], wanted: str) -> None:
    """For the readers of files that hold armies, which are TOML too."""
    keys = set(map(slug, data))
    if "army" not in keys and ("game" in keys or any(isinstance(v, dict) for v in data.values())):
        raise BadInput(f"this is a house rule, not {wanted}: give it after --house")


def nested(changes: Mapping[str, Any]) -> dict[str, Any]:
    """Spread dotted keys into tables."""
    tree: dict[str, Any] = {}
    for key, value in changes.items():
        *path, last = key.split(".")
        branch = tree
        for part in path:
            branch = branch.setdefault(part, {})
            if not isinstance(branch, dict):
                raise BadInput(f"{key}: {part} is given twice")
        if isinstance(value, dict) and isinstance(branch.get(last), dict):
            value = branch[last] | value
        branch[last] = dict(value) if isinstance(value, dict) else value
    return tree


def _dotted(key: str, value: Any) -> str:
    """The first whole key under this one, to name in a message."""
    while isinstance(value, Mapping) and value and key.count(".") < 5:
        name, value = next(iter(value.items()))
        key = f"{key}.{name}"
    return key


def _merged(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """Later keys replace earlier ones, whatever their case; tables inside merge too."""
    merged, names = dict(old), {slug(name): name for name in old}
    for name, value in new.items():
        name = names.get(slug(name), name)
        both_tables = isinstance(value, Mapping) and isinstance(merged.get(name), Mapping)
        merged[name] = _merged(merged[name], value) if both_tables else value
    return merged


def _lay(book: Rulebook, changes: Mapping[str, Any], source: str) -> Rulebook:
    entries, title = dict(book.entries), Path(source).name
    values = [key for key, entry in book.entries.items() if entry.takes]
    known = {slug(key): key for key in (*values, *book.tables, *book.sections)}
    spelt, seen = {slug(key): key for key in book.entries}, set[str]()

    def once(key: str) -> None:
        """TOML lets a key through twice if it is spelt in two ways."""
        if slug(key) in seen:
            raise BadInput("it is given twice")
        seen.add(slug(key))

    def set_value(key: str, value: Any) -> None:
        once(key)
        old = entries[key]
        assert old.takes
        if isinstance(old.value, Mapping) and isinstance(value, Mapping):
            value = _merged(old.value, value)
        value = convert(value, old.takes.type, old.takes.about)
        entries[key] = replace(old, value=value, origin="house", changed_by=title)

    def set_row(table: str, name: str, cells: Any) -> None:
        once(f"{table}.{name}")
        rows = book.rows[table]
        if shown(cells).lower() == "false":
            del entries[f"{table}.{pick('row', name, rows)}"]
            return
        if not isinstance(cells, Mapping):
            raise BadInput("a row is a table of keys and values, or false to take it out")
        row_type = book.tables[table].row
        key = spelt.get(slug(f"{table}.{name}"), f"{table}.{name}")
        if old := entries.get(key):
            row = build(row_type, _merged(msgspec.to_builtins(old.value), cells))
            # What the house rule did not touch is still as uncertain as it was.
            doubts = (
                dict.fromkeys(row_type.__struct_fields__, old.note)
                if old.origin == "assumed"
                else {}
            )
            doubts.pop("name", None)
            touched = set(map(slug, cells))
            assumed = {f: why for f, why in {**doubts, **old.assumed}.items() if f not in touched}
            entries[key] = replace(
                old, value=row, origin="house", assumed=assumed, changed_by=title
            )
            return
        try:
            entries[key] = Entry(
                key, build(row_type, cells, name=name), "house", "", changed_by=title
            )
        except BadInput as error:
            hint = (
                f" This is a new row; the nearest there is {nearest(name, rows)!r}." if rows else ""
            )
            raise BadInput(f"{str(error).rstrip('.')}.{hint}") from None

    def walk(prefix: str, section: Mapping[str, Any]) -> None:
        for name, value in section.items():
            key = known.get(slug(prefix + name))
            if key is None and prefix and slug(name) in (*known, *_LABELS):
                raise BadInput(
                    f"{name} is not a key of [{prefix[:-1]}]. Move it above the first [section]"
                )
            if key is None:
                raise unknown(
                    "key", _dotted(prefix + name, value), [*values, *book.entries, *book.tables]
                )
            if key in values:
                with at(key):
                    set_value(key, value)
            elif not isinstance(value, Mapping):
                inside = next((k for k in book.entries if k.startswith(f"{key}.")), f"{key}.NAME")
                raise BadInput(
                    f"{key} is a section, not a value. Set one of its keys, such as {inside}"
                )
            elif key in book.tables:
                for row, cells in value.items():
                    with at(f"{key}.{row}"):
                        set_row(key, row, cells)
            else:
                walk(f"{key}.", value)

    with at(source):
        tree = nested(changes)
        if isinstance(tree.get("army"), list):
            raise BadInput("this holds armies, and is no house rule: give it without --house")
        labels = {slug(key): tree.pop(key) for key in list(tree) if slug(key) in _LABELS}
        # Vis Bellica is a name for vis, as De Bellis Fantasiae is for fantasiae.
        if f"_{slug(book.game)}_" not in f"_{slug(str(labels.get('game', book.game)))}_":
            raise BadInput(f"this is a house rule for {labels['game']}, not for {book.game}")
        if source == "--set":
            title = shorten(
                ", ".join(f"{key}={shown(value)}" for key, value in changes.items()),
                90,
                placeholder=" …",
            )
        title = str(labels.get("title") or title)
        walk("", tree)
        result = replace(book, entries=entries, houses=(*book.houses, title))
        verify(result)
    return result


def verify(book: Rulebook) -> None:
    """Refuse a rulebook whose values and rows do not fit together."""
    rules = Rules(book)
    for name, table in book.tables.items():
        vocabulary = table.row.vocabulary(rules)
        for entry in book.rows[name].values():
            with at(entry.key):
                if vocabulary:
                    vocabulary.check(entry.value.effects)
                entry.value.check(rules)
    if book.check:
        book.check(rules)


def snapshot(book: Rulebook) -> dict[str, Any]:
    """The rules in force as plain data, for a saved game to keep."""
    entries = {
        key: {
            "value": msgspec.to_builtins(entry.value),
            **{
                name: getattr(entry, name)
                for name in ("origin", "cite", "note", "assumed", "changed_by")
            },
        }
        for key, entry in book.entries.items()
    }
    return {"houses": book.houses, "tables": list(book.tables), "entries": entries}


def restored(shipped: Rulebook, saved: Mapping[str, Any]) -> Rulebook:
    """The rules of a snapshot. Values and tables added to the game since take their defaults."""
    tables = tuple(f"{table}." for table in saved["tables"])
    entries = {k: e for k, e in shipped.entries.items() if e.takes or not k.startswith(tables)}
    for key, kept in saved["entries"].items():
        table = next((table for table in shipped.tables if key.startswith(f"{table}.")), None)
        takes = None if table else shipped.entries[key].takes
        if takes:
            value = convert(kept["value"], takes.type, takes.about)
        else:
            value = msgspec.convert(kept["value"], shipped.tables[str(table)].row)
        entries[key] = Entry(key, **{**kept, "value": value}, takes=takes)
    return replace(shipped, entries=entries, houses=tuple(saved["houses"]))
