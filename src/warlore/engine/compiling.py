"""Tells the user when numba has to compile, and cannot load from its cache."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event

from warlore.engine.game import Progress


class _Listener(event.Listener):
    def __init__(self, what: str, progress: Progress) -> None:
        self.what, self.progress = what, progress
        self.compiled: list[Any] = []

    def on_start(self, started: Any) -> None:
        if not self.compiled:
            told = f"Compiling {self.what}. This takes a few seconds, the first time only"
            self.progress(told, 0, 0)
        self.compiled.append(started.data["dispatcher"])

    def on_end(self, ended: Any) -> None:
        pass


@contextmanager
def compiling(what: str, progress: Progress) -> Iterator[list[Any]]:
    """Gives the functions compiled so far within it."""
    with event.install_listener("numba:compile", listener := _Listener(what, progress)):
        yield listener.compiled
