"""Typed fields, and what they mean. Help, forms, the API and the audit derive from these."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec

REQUIRED: Any = msgspec.NODEFAULT


@dataclass(frozen=True, eq=False)
class About:
    """What a field is, written as `Annotated[int, About("dice thrown", least=1)]`."""

    text: str = ""
    least: float | None = None
    most: float | None = None
    usual: Sequence[Any] = ()
    """Values met in play. Audits and conformance checks try them; forms open on the middle one."""
    rows: str = ""
    """The rulebook table whose row this names."""
    formula: Mapping[str, str | int] | None = None
    """This is dice notation. It may use these names, given here with sample meanings."""
    option: bool = False
    """The acting player picks this."""
    cost: bool = False
    """The acting player picks this, and more of it costs more."""
    good: bool | tuple[Any, ...] = False
    """Of an outcome: true or more is good for the acting player; or, these values are."""
    bad: bool | tuple[Any, ...] = False
    winner: bool = False
    """Of an outcome: names the winning side. A field and a parameter of each side's name say
    what that side has afterwards and had before."""


@dataclass(frozen=True)
class Field:
    name: str
    type: Any
    about: About
    default: Any = REQUIRED

    @property
    def required(self) -> bool:
        return self.default is REQUIRED

    @property
    def choices(self) -> tuple[Any, ...]:
        """Every value, in the order declared, where there is a fixed list."""
        kind = plain(self.type)
        return (
            get_args(kind) if get_origin(kind) is Literal else (False, True) if kind is bool else ()
        )

    @property
    def usual(self) -> Sequence[Any]:
        return self.about.usual or self.choices or (() if self.required else (self.default,))

    @property
    def example(self) -> Any:
        if not self.required:
            return self.default
        return self.usual[(len(self.usual) - 1) // 2] if self.usual else None

    def expects(self) -> str:
        """What to type, in words."""
        return expects(self.type, self.about)


def split(kind: Any) -> tuple[Any, About]:
    """A type without its annotation, and the annotation."""
    if get_origin(kind) is not Annotated:
        return kind, About()
    inner, *notes = get_args(kind)
    return inner, next((note for note in reversed(notes) if isinstance(note, About)), About())


def members(kind: Any) -> tuple[Any, ...]:
    """The types of a union, or the one type."""
    return get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)


def plain(kind: Any) -> Any:
    """A type with `| None` taken off."""
    others = [member for member in members(kind) if member is not NoneType]
    return split(others[0])[0] if len(others) == 1 else kind


def is_list(kind: Any) -> bool:
    return get_origin(plain(kind)) is tuple


@cache
def fields(struct: type[msgspec.Struct]) -> tuple[Field, ...]:
    return tuple(
        Field(
            info.encode_name,
            *split(info.type),
            info.default if info.default_factory is REQUIRED else info.default_factory(),
        )
        for info in msgspec.structs.fields(struct)
    )


def expects(kind: Any, about: About) -> str:
    kind = plain(kind)
    if get_origin(kind) is Literal:
        return " or ".join(map(str, get_args(kind)))
    if get_origin(kind) is tuple:
        return f"a list, each {expects(get_args(kind)[0], about)}"
    if kind in (int, float):
        noun = "a whole number" if kind is int else "a number"
        if about.least is not None and about.most is not None:
            return f"{noun} from {about.least:.10g} to {about.most:.10g}"
        if about.least is not None:
            return f"{noun}, {about.least:.10g} or more"
        return noun if about.most is None else f"{noun}, at most {about.most:.10g}"
    if kind is str:
        return "dice notation" if about.formula is not None else "a name" if about.rows else "text"
    return "true or false" if kind is bool else "a table of keys and values"


def slug(name: str) -> str:
    """A name with its case and spacing taken out: `Tomb Kings` and `tomb-kings` are one."""
    return re.sub(r"[\s_-]+", "_", re.sub("['’]", "", name).strip().casefold())


def shown(value: Any) -> str:
    """A value as a player would type it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, msgspec.Struct):
        value = msgspec.to_builtins(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key} = {shown(item)}" for key, item in value.items()) + "}"
    if isinstance(value, tuple | list):
        return ",".join(map(shown, value))
    return "none" if value is None else str(value)


def those(phrases: Mapping[str, object], between: str = ", ") -> str:
    """The phrases that apply, joined."""
    return between.join(phrase for phrase, applies in phrases.items() if applies)


def any_of(names: Sequence[str]) -> str:
    """`a, b or c`."""
    *others, last = names or [""]
    return f"{', '.join(others)} or {last}" if others else last
