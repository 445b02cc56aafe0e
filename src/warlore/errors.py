"""What the user did wrong, and where."""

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
    from rapidfuzz import fuzz, process, utils

    match = process.extractOne(
        name, list(known), scorer=fuzz.ratio, processor=utils.default_process
    )
    return match[0] if match else None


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
