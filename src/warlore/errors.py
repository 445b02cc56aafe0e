"""What the user did wrong, and where."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class BadInput(ValueError):
    """Something a user typed or saved cannot be used. The message is written for them."""


class Illegal(BadInput):
    """The rules forbid it. The message names the rule."""

    def __init__(self, reason: str, rule: str = "") -> None:
        super().__init__(f"{reason} ({rule})" if rule else reason)


class TooBig(BadInput):
    """The question is past a stated limit."""


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that a misspelt one most resembles."""
    from rapidfuzz import fuzz, utils

    def likeness(other: str) -> float:
        """By the whole; or, counting for less, by the ends of dotted keys or by first words."""
        parts = [
            (name, other, 1),
            (name.rpartition(".")[2], other.rpartition(".")[2], 0.85),
            (re.split(r"[\W_]", name)[0], re.split(r"[\W_]", other)[0], 0.65),
        ]
        return max(fuzz.ratio(a, b, processor=utils.default_process) * by for a, b, by in parts)

    return max(known, key=likeness, default=None)


def unknown(what: str, name: object, known: Iterable[str]) -> BadInput:
    """The error for a name that is not one of `known`, suggesting the nearest."""
    names = list(known)
    message = f"unknown {what} {str(name)[:80]!r}."
    if names:
        message += f" Did you mean {nearest(str(name), names)!r}?"
    if 1 < len(names) <= 8:
        message += f" Choose from: {', '.join(names)}."
    return BadInput(message)


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put a place (a file, a key, a line) in front of any `BadInput` raised inside."""
    try:
        yield
    except BadInput as error:
        error.args = (f"{place}: {error}",)
        raise
