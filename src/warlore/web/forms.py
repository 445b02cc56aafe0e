"""Forms made from typed fields. A form only fills in plain data; the library checks it."""

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args, get_origin

import msgspec
from nicegui import events, ui

from warlore.engine.fields import About, Field, fields, is_list, members, plain, shown
from warlore.engine.rulebook import Rulebook
from warlore.web.frame import box, plain_button

Data = dict[str, Any]
Structs = Sequence[type[msgspec.Struct]]

LONG_HINT = 60
"""A field whose hint is longer gets a row to itself."""


def _structs(kind: Any) -> Structs:
    return [m for m in members(kind) if isinstance(m, type) and issubclass(m, msgspec.Struct)]


def _tag(struct: type[msgspec.Struct]) -> str:
    return str(struct.__struct_config__.tag)


def words(name: str) -> str:
    return name.replace("_", " ").replace("-", " ").capitalize()


@dataclass(frozen=True)
class Form:
    book: Rulebook
    changed: Callable[[], Any] = int
    suggest: Callable[[type | None, str], Iterable[str]] = lambda struct, name: ()
    """Names to offer for a struct's text field."""
    rows: Mapping[str, Sequence[str]] | None = None
    """The names in each table, if house rules have changed them."""

    async def _tell(self) -> None:
        if asyncio.iscoroutine(result := self.changed()):
            await result

    def fill(self, wanted: Iterable[Field], data: Data, struct: type | None = None) -> None:
        with box("fields"):
            for field in wanted:
                self.field(field, data, struct)

    def field(
        self,
        field: Field,
        data: Data,
        struct: type | None = None,
        label: str = "",
        hint: bool = True,
    ) -> None:
        kind, label = plain(field.type), label or words(field.name)
        if is_list(kind) and (kinds := _structs(get_args(kind)[0])):
            self._list(field, kinds, data)
        elif kinds := _structs(kind):
            with box("part"):
                ui.label(label).classes("part-name")
                self.one_of(kinds, data.setdefault(field.name, {}))
        elif get_origin(kind) is dict or (is_list(kind) and is_list(get_args(kind)[0])):
            with box("part"):
                ui.label(label).classes("part-name")
                self._table(field.name, kind, data)
        else:
            widget = self._scalar(field, data, label, list(self.suggest(struct, field.name)))
            if hint and field.about.text:
                text = field.about.text + ("; with commas between" if is_list(kind) else "")
                if kind is bool:  # A switch has no hint of its own, and a finger cannot hover.
                    with box("") as both:
                        widget.move(both)
                        ui.label(text).classes("hint")
                else:
                    widget.props["hint"] = text
                    widget.classes("whole-row" if is_list(kind) or len(text) > LONG_HINT else "")

    def _table(self, name: str, kind: Any, data: Data) -> None:
        """A field for each key of a table, or for each row of a list of lists."""
        key_kind, item_kind = (int, get_args(kind)[0]) if is_list(kind) else get_args(kind)
        given = data.get(name) or {}
        table = (
            dict(given)
            if isinstance(given, Mapping)
            else {str(n): row for n, row in enumerate(given, 1)}
        )

        async def changed() -> None:
            data[name] = list(table.values()) if is_list(kind) else table
            await self._tell()

        def show(*keys: str) -> None:
            with cells:
                for key in filter(None, keys):
                    replace(self, changed=changed).field(
                        Field(key, item_kind, About()), table, label=key
                    )

        cells = box("fields")
        show(*dict.fromkeys([*get_args(key_kind), *table]))
        if key_kind is str:
            new: ui.input = ui.input("Add a name, and press Enter")
            new.on("keydown.enter", lambda: show(new.value.strip()))
            new.on("keydown.enter", lambda: new.set_value(""))

    def _scalar(self, field: Field, data: Data, label: str, names: list[str]) -> ui.element:
        kind, about = plain(field.type), field.about
        value = data.get(field.name, None if field.required else field.default)
        text = "" if value is None else shown(value)
        names = names or list((self.rows or self.book.rows).get(about.rows, ()))
        if kind is str and not names and about.formula is None:
            names = list(about.usual)

        async def keep(event: events.ValueChangeEventArguments[Any]) -> None:
            new = event.value
            if new in ("", None) and not (is_list(kind) or (kind is str and not field.required)):
                data.pop(field.name, None)
            elif is_list(kind) and isinstance(new, str):
                data[field.name] = [item.strip() for item in new.split(",") if item.strip()]
            elif isinstance(new, float) and new.is_integer():
                data[field.name] = int(new)
            else:
                data[field.name] = "" if new is None else new
            await self._tell()

        widget: ui.element
        if kind is bool:
            widget = ui.switch(label, value=text.lower() == "true", on_change=keep)
        elif field.choices or (names and not is_list(kind)):
            options = list(
                dict.fromkeys([*(names or map(shown, field.choices)), *filter(None, [text])])
            )
            widget = ui.select(
                options,
                label=label,
                value=text or None,
                on_change=keep,
                new_value_mode="add-unique" if names else None,
                clearable=value is None and not field.required,
            )
        elif kind in (int, float):
            number = float(text) if text.lstrip("-").replace(".", "", 1).isdecimal() else None
            number = int(number) if number is not None and number.is_integer() else number
            widget = ui.number(label, value=number, on_change=keep)
        else:
            widget = ui.input(label, value=text, on_change=keep).props("spellcheck=false")
            widget.classes("whole-row" if len(text) > 14 or about.formula is not None else "")
        return widget

    def one_of(self, kinds: Structs, data: Data) -> None:
        """The fields of a struct, or of whichever of several its tag picks."""
        tag = kinds[0].__struct_config__.tag_field

        def fill() -> None:
            struct = next((k for k in kinds if tag and _tag(k) == data.get(tag)), kinds[0])
            with inside.clear():
                self.fill(fields(struct), data, struct)

        async def retag(event: events.ValueChangeEventArguments[Any]) -> None:
            data.clear()
            data[str(tag)] = event.value
            fill()
            await self._tell()

        if tag:
            tags = {_tag(kind): words(_tag(kind)) for kind in kinds}
            data[tag] = data[tag] if data.get(tag) in tags else next(iter(tags))
            ui.select(tags, label=words(tag), value=data[tag], on_change=retag)
        inside = box("")
        fill()

    def _list(self, field: Field, kinds: Structs, data: Data) -> None:
        name = field.name
        first = fields(kinds[0])[0].name  # A bare name in a file stands for the first field.
        given = data.get(name) if isinstance(data.get(name), list | tuple) else ()
        items = [dict(item) if isinstance(item, Mapping) else {first: item} for item in given or ()]
        if items:
            data[name] = items
        one = name.replace("_", " ").removesuffix("s")

        def show(item: Data, is_new: bool = False) -> None:
            """Folded away under its name, as an army of wizards with spells is a long form."""

            def title() -> str:
                return ": ".join(
                    map(str, filter(None, [words(one), item.get("do"), item.get(first)]))
                )

            async def changed() -> None:
                part.text = title()
                await self._tell()

            async def remove() -> None:
                items[:] = [other for other in items if other is not item]
                part.delete()
                await self._tell()

            with parts:
                part: ui.expansion = ui.expansion(title(), value=is_new).classes("item")
            with part:
                replace(self, changed=changed).one_of(kinds, item)
                plain_button(f"Remove this {one}", remove).props("size=sm")

        def add() -> None:
            data[name] = items
            items.append({})
            show(items[-1], is_new=True)

        with box("list"):
            parts: ui.element = box("parts")
            with box("buttons"):
                plain_button(f"Add {one}", add).props("size=sm icon=add")
                ui.label(field.about.text).classes("quiet")
        for item in items:
            show(item)


def tidy(data: Any) -> Any:
    """A form's data without what was left empty."""
    if isinstance(data, Mapping):
        kept = {name: tidy(value) for name, value in data.items()}
        return {name: value for name, value in kept.items() if value is not None and value != {}}
    return [tidy(item) for item in data] if isinstance(data, list | tuple) else data
