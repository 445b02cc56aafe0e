"""Edits a house-rule file through forms, with each value's origin beside it."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from functools import partial
from typing import Any

import msgspec
import tomli_w
from nicegui import ui

from warlore.engine.effects import Vocabulary
from warlore.engine.fields import fields, shown, slug
from warlore.engine.files import File
from warlore.engine.house import nested
from warlore.engine.rulebook import Entry, Rulebook, Rules
from warlore.errors import BadInput
from warlore.lab.reference import grouped
from warlore.web.forms import Form, tidy, words
from warlore.web.frame import box, drop_zone, plain_button
from warlore.web.jobs import HOUSE_FILE

MOST_OPENED = 40
"""A search that finds more leaves its sections folded."""


def _plain(value: Any) -> Any:
    return tidy(msgspec.to_builtins(value))


def _names(vocabulary: Vocabulary | None, struct: Any, field: str) -> Iterable[str]:
    """The game's own names, for an effect's fields."""
    if not vocabulary or field in ("text", "amount"):
        return ()
    verb_names = (
        vocabulary.verbs.get(struct, ()) if field in ("what", "result", "into", "status") else ()
    )
    return vocabulary.whom if field == "on" else verb_names


class Editor:
    """The text is what counts: the forms rewrite it, and follow it when it is typed in."""

    def __init__(self, book: Rulebook, text: str, changed: Callable[[], Awaitable[None]]) -> None:
        self.book, self.text, self.changed = book, text, changed
        self.changes: dict[str, Any] = {}
        with ui.expansion("Your house-rule file", value=bool(text)):
            self.area = ui.textarea("TOML", value=text, on_change=self._typed).classes("code")
            self.area.props("debounce=300 spellcheck=false autogrow")
            drop_zone("Open a house-rule file", lambda found: self.area.set_value(found[0].text()))
        self.search = ui.input("Find a value or a row", on_change=self._read)
        self.search.props("debounce=250 type=search")
        self.sections = box("sections")
        self._read()

    async def _typed(self) -> None:
        if self.area.value != self.text:
            self.text = self.area.value
            self._read()
            await self.changed()

    def _read(self) -> None:
        self.sections.clear()
        try:
            self.changes = nested(File(HOUSE_FILE, self.text.encode()).toml())
        except BadInput:
            return  # The page shows why. A form would overwrite what was typed.
        sought = slug(self.search.value).split("_")

        def is_found(text: str) -> bool:
            return all(word in slug(text) for word in sought)

        found = [e for e in self.book.entries.values() if is_found(f"{e.key} {e.note}")]
        groups = grouped(self.book, found)
        names = sorted({*groups, *filter(is_found, self.book.tables)})
        with self.sections:
            for name in names:
                section = ui.expansion(words(name.replace(".", ": ")))
                section.on_value_change(partial(self._open, section, name, groups.get(name, [])))
                section.value = any(sought) and len(found) <= MOST_OPENED
            if not names:
                ui.label("No value or row has those words in it.").classes("quiet")

    def _place(self, key: str) -> tuple[dict[str, Any], str]:
        """The table in the file that holds a key, and the key's name there, in whatever case."""
        branch, parts = self.changes, key.split(".")
        while True:
            part = parts.pop(0)
            name = next((name for name in branch if slug(name) == slug(part)), part)
            if not parts:
                return branch, name
            if not isinstance(branch.get(name), dict):
                branch[name] = {}
            branch = branch[name]

    async def _write(self, place: tuple[dict[str, Any], str], value: Any) -> None:
        place[0][place[1]] = value
        self.area.value = self.text = tomli_w.dumps(tidy(self.changes))
        await self.changed()

    def _open(self, section: ui.expansion, name: str, entries: list[Entry]) -> None:
        if section.value and not section.default_slot.children:
            with section:
                if name in self.book.tables:
                    self._table(name)
                else:
                    for entry in entries:
                        self._value(entry)

    def _origin(self, entry: Entry) -> None:
        doubts = "".join(f" Assumed {field}: {why}" for field, why in entry.assumed.items())
        with box("origin"):
            ui.label(entry.origin).classes(f"badge {entry.origin}")
            ui.label(f"{entry.note}{doubts} [{entry.cite}]").classes("quiet")

    def _value(self, entry: Entry) -> None:
        assert entry.takes
        branch, name = place = self._place(entry.key)
        printed, mine = _plain(entry.value), branch.get(name)
        data = {entry.key: _plain(entry.value) if mine is None else mine}
        if isinstance(printed, dict):
            data[entry.key] = _plain(printed) | (mine if isinstance(mine, dict) else {})

        async def changed() -> None:
            value = tidy(data).get(entry.key)
            tell()
            await self._write(place, None if value == printed else value)

        def tell() -> None:
            was.visible = tidy(data).get(entry.key) not in (printed, None)

        with box("entry"):
            with box("stack"):
                Form(self.book, changed).field(entry.takes, data, label=entry.key, hint=False)
                was: ui.label = ui.label(f"Changed from {shown(printed)}").classes("was")
            self._origin(entry)
        tell()

    def _table(self, table: str) -> None:
        rows, kind = self.book.rows[table], self.book.tables[table].row
        branch, name = self._place(table)
        if not isinstance(branch.get(name), dict):
            branch[name] = {}
        mine: dict[str, Any] = branch[name]
        cells = [field for field in fields(kind) if field.name != "name"]
        suggest = partial(_names, kind.vocabulary(Rules(self.book)))

        def edit(row: str) -> None:
            defaults = {f.name: _plain(f.default) for f in fields(kind) if not f.required}
            printed = defaults | _plain(rows[row].value) if row in rows else {}
            changes = mine.get(row)
            data = _plain(printed) | (changes if isinstance(changes, Mapping) else {})

            async def changed() -> None:
                own = {key: value for key, value in tidy(data).items() if value != printed.get(key)}
                await self._write((mine, row), own)

            with cells_box.clear():
                if row in rows:
                    self._origin(rows[row])
                Form(self.book, changed, suggest).fill(cells, data, kind)
                with box("buttons"):
                    plain_button("Take it out", partial(drop, row, False if row in rows else None))
                    if row in rows:
                        plain_button("As in the book", partial(drop, row, None))

        async def drop(row: str, value: bool | None) -> None:
            await self._write((mine, row), value)
            pick.value = None

        async def add() -> None:
            if not (typed := new.value.strip()):
                return
            row = next((known for known in pick.options if slug(known) == slug(typed)), typed)
            is_new, new.value = row not in rows and not mine.get(row), ""
            if is_new:  # As its form shows it, since a row with nothing in it is not written.
                shown_first = (f for f in cells if not f.required and f.default)
                mine[row] = {field.name: _plain(field.default) for field in shown_first}
            pick.set_options(list(dict.fromkeys([*pick.options, row])), value=row)
            if is_new:
                await self._write((mine, row), mine[row])

        ui.label(self.book.tables[table].note).classes("quiet")
        pick: ui.select = ui.select(
            list(dict.fromkeys([*rows, *mine])), label="Change a row", with_input=True
        )
        pick.on_value_change(lambda event: edit(event.value) if event.value else cells_box.clear())
        with box("buttons"):
            new: ui.input = ui.input("Or name a new one").on("keydown.enter", add)
            plain_button("Add it", add)
        cells_box: ui.element = box("stack")
