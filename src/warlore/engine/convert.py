"""Turns what a user typed or saved into typed values, or says exactly what is wrong with it.

msgspec's own conversion is not used here because it knows neither letter case nor nearest names.
"""

import math
import re
from collections.abc import Iterable, Mapping
from contextlib import nullcontext, suppress
from types import NoneType
from typing import Any, Literal, TypeVar, get_args, get_origin

from msgspec import Struct

from warlore import dice
from warlore.engine.fields import About, expects, fields, members, shown, slug, split
from warlore.errors import BadInput, at, unknown

S = TypeVar("S", bound=Struct)

MAX_NUMBER = 1_000_000_000
MAX_TEXT = 2_000
MAX_ITEMS = 10_000
_TRUTHS = dict.fromkeys(("true", "yes", "on", "1"), True)
_TRUTHS |= dict.fromkeys(("false", "no", "off", "0"), False)


class _UnknownKey(BadInput):
    """The table around this one may know the key."""

    key = ""


def pairs(words: Iterable[str]) -> dict[str, str]:
    """Read `name=value` words."""
    found: dict[str, str] = {}
    for word in words:
        name, equals, value = word.partition("=")
        if not equals or not name.strip():
            raise BadInput(f"expected name=value with no spaces, as in points=2500, not {word!r}")
        if name.strip() in found:
            raise BadInput(f"{name} is given twice")
        found[name.strip()] = value.strip()
    return found


def typed_faces(text: str) -> tuple[int, ...]:
    """Read dice as they are typed: `6,4,2` or `6 4 2`."""
    with at("dice"):
        return convert(re.sub(r"\s+", ",", text), tuple[int, ...])  # type: ignore[no-any-return]


def pick(what: str, name: object, known: Iterable[str]) -> str:
    """The known name that this one is, whatever its case and spacing."""
    names = list(known)
    wanted = slug(str(name))
    for candidate in names:
        if slug(candidate) == wanted:
            return candidate
    raise unknown(what, name, names)


def build(struct: type[S], data: Any, what: str = "key", **given: Any) -> S:
    """Make a struct from a table of a user's keys and values. `given` are defaults for it."""
    if isinstance(data, struct):
        return data
    if not isinstance(data, Mapping):
        raise BadInput(f"expected a table of keys and values, not {shown(data)[:60]!r}")
    known = {field.name: field for field in fields(struct)}
    values: dict[str, Any] = {}
    for key, value in data.items():
        try:
            field = known.get(key) or known[pick(what, key, known)]
        except BadInput as error:
            stray = _UnknownKey(str(error))
            stray.key = slug(str(key))
            raise stray from None
        if field.name in values:
            raise BadInput(f"{field.name} is given twice")
        try:
            with at(field.name):
                values[field.name] = convert(value, field.type, field.about)
        except _UnknownKey as stray:
            # In TOML a key belongs to the heading above it, whatever blank lines lie between.
            if stray.key not in known or what != "key":
                raise
            place = str(stray).partition(" Did you mean")[0]
            raise BadInput(f"{place} It belongs outside {field.name}: move it above") from None
    values = given | values
    for field in known.values():
        if field.required and field.name not in values:
            meaning = f"{field.about.text}; " if field.about.text else ""
            raise BadInput(f"{field.name} is missing ({meaning}{field.expects()})")
    names = dict(zip(struct.__struct_encode_fields__, struct.__struct_fields__, strict=True))
    return struct(**{names[name]: value for name, value in values.items()})


def convert(value: Any, kind: Any, about: About | None = None) -> Any:
    """Check one value against a type, reading numbers, truths and lists from text as needed."""
    kind, own = split(kind)
    about = about or own
    options = members(kind)
    if NoneType in options and value in (None, "", "none", "None"):
        return None
    options = tuple(option for option in options if option is not NoneType)
    if all(isinstance(option, type) and issubclass(option, Struct) for option in options):
        return _struct(value, options)
    if len(options) > 1:
        return _first_that_fits(value, options, about)
    kind, inner = split(options[0])
    about = inner if kind is not options[0] else about
    if not (reader := _READERS.get(get_origin(kind) or kind)):
        raise TypeError(f"{kind} cannot be typed in: use int, float, bool, str, Literal or tuple")
    result = reader(value, kind, about)
    if result is None:
        raise BadInput(f"expected {expects(kind, about)}, not {shown(value)[:60]!r}")
    return result


def _first_that_fits(value: Any, options: tuple[Any, ...], about: About) -> Any:
    problems = []
    for option in options:
        try:
            return convert(value, option, about)
        except BadInput as problem:
            problems.append(problem)
    raise problems[-1 if isinstance(value, Mapping) else 0]


def _struct(value: Any, options: tuple[type[Struct], ...]) -> Struct:
    tag = options[0].__struct_config__.tag_field
    if isinstance(value, options):
        return value
    if not tag or not isinstance(value, Mapping):
        return build(options[0], value)
    kinds = {str(option.__struct_config__.tag): option for option in options}
    rest = {key: item for key, item in value.items() if slug(key) != tag}
    named = [item for key, item in value.items() if slug(key) == tag]
    if not named and len(options) > 1:
        raise BadInput(f"{tag} is missing (one of {', '.join(kinds)})")
    return build(kinds[pick(tag, named[0], kinds)] if named else options[0], rest)


def _truth(value: Any, kind: Any, about: About) -> bool | None:
    return _TRUTHS.get(str(value).strip().lower())


def _number(value: Any, kind: Any, about: About) -> int | float | None:
    if isinstance(value, str):
        text = re.sub("[−–]", "-", value.strip()).removesuffix("+")  # A casting value is "8+".
        if kind is int and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
            raise BadInput(f"{text} may mean thousands or a decimal: write {text.replace('.', '')}")
        if re.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3})+", text):
            text = text.replace(",", "")
        elif kind is float and re.fullmatch(r"[+-]?\d+,\d\d?", text):
            text = text.replace(",", ".")
        value = float(text) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)", text) else None
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    if abs(value) > MAX_NUMBER or math.isnan(value):
        raise BadInput(f"a number may be at most {MAX_NUMBER:,} in size")
    low = -math.inf if about.least is None else about.least
    high = math.inf if about.most is None else about.most
    return kind(value) if low <= value <= high and kind(value) == value else None


def _text(value: Any, kind: Any, about: About) -> str | None:
    if isinstance(value, bool) or not isinstance(value, str | int):
        return None
    text = str(value).strip()
    if len(text) > MAX_TEXT:
        raise BadInput(f"text may be at most {MAX_TEXT:,} characters")
    if about.formula is not None:
        roll, outcomes = dice.formula(text, **about.formula), []
        # Names have only sample meanings here, so what fails on those may yet be right.
        with suppress(BadInput) if about.formula else nullcontext():
            outcomes = dice.odds(roll).outcomes()
        if not all(isinstance(outcome, int) for outcome in outcomes):
            raise BadInput(f"{text!r} can give a fraction: round it with floor() or ceil()")
    return text


def _choice(value: Any, kind: Any, about: About) -> Any:
    choices = {shown(choice): choice for choice in get_args(kind)}
    return choices[pick("value", shown(value), choices)]


def _list(value: Any, kind: Any, about: About) -> tuple[Any, ...] | None:
    if isinstance(value, str):
        value = [item for item in re.split("[,;]", value) if item.strip() and value != "none"]
    elif not isinstance(value, list | tuple):
        value = [value]
    if len(value) > MAX_ITEMS:
        raise BadInput(f"a list may have at most {MAX_ITEMS:,} items")
    kinds = get_args(kind)
    if kinds[-1] is ...:
        kinds = kinds[:1] * len(value)
    elif len(kinds) != len(value):
        raise BadInput(f"expected {len(kinds)} values, not {len(value)}")
    items = []
    for number, (item, item_kind) in enumerate(zip(value, kinds, strict=True), 1):
        with at(f"number {number}"):
            items.append(
                convert(item, item_kind, None if split(item_kind)[0] is not item_kind else about)
            )
    return tuple(items)


def _table(value: Any, kind: Any, about: About) -> dict[Any, Any] | None:
    if not isinstance(value, Mapping):
        return None
    key_kind, item_kind = get_args(kind)
    table = {}
    for key, item in value.items():
        key = convert(key, key_kind)
        with at(str(key)):
            table[key] = convert(item, item_kind, about)
    return table


_READERS = {
    bool: _truth,
    int: _number,
    float: _number,
    str: _text,
    Literal: _choice,
    tuple: _list,
    dict: _table,
}
