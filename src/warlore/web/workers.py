"""Worker processes, so that no question runs on the event loop or without limits."""

import asyncio
import multiprocessing
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from warlore.engine.game import Progress, quietly
from warlore.errors import BadInput, TooBig
from warlore.lab.batches import end_with_parent

T = TypeVar("T")
WarmUp = Callable[[], Iterable[object]]
"""Loads things a piece at a time, whenever a new worker has nothing else to do."""

MAX_MEMORY = 2_000_000_000
PROMPT = 0.3
"""Seconds after which a job stops holding up the queue, and goes on beside it."""

_pipe: Any = None


def progress(doing: str, done: int, total: int) -> None:
    """Called by a job, inside its worker."""
    if _pipe:
        _pipe.send(("progress", (doing, done, total)))


def _work(pipe: Any, niceness: int, warm_up: WarmUp) -> None:
    global _pipe
    _pipe = pipe
    end_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which stops us.
    if sys.platform != "win32":
        os.nice(niceness)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    pieces = iter(warm_up())
    pipe.send("ready")
    while True:
        try:
            while not pipe.poll() and next(pieces, None):
                pass
            job = pipe.recv()
        except EOFError:
            return
        try:
            pipe.send(("done", job()))
        except BadInput as problem:
            pipe.send(("failed", BadInput(str(problem))))
        except MemoryError:
            pipe.send(("failed", TooBig(f"that needs over {MAX_MEMORY // 10**9} GB of memory")))
        except Exception:
            pipe.send(("failed", RuntimeError(traceback.format_exc())))


class _Worker:
    def __init__(self, niceness: int, warm_up: WarmUp) -> None:
        spawn = multiprocessing.get_context("spawn")
        self.pipe, theirs = spawn.Pipe()
        self.process = spawn.Process(target=_work, args=(theirs, niceness, warm_up), daemon=True)
        self.process.start()
        theirs.close()
        self.ready = False

    def wait(self) -> None:
        with suppress(EOFError, OSError):
            self.ready = self.ready or bool(self.pipe.recv())

    def do(self, job: Callable[[], Any], tell: Progress) -> tuple[str, Any]:
        """Blocks, in a thread, until the job ends or the process does."""
        try:
            self.pipe.send(job)
            while (message := self.pipe.recv())[0] == "progress":
                tell(*message[1])
        except (EOFError, OSError):
            self.process.join()
            return "lost", TooBig("that question was stopped, most likely for want of memory")
        return message  # type: ignore[no-any-return]


class Workers:
    """`at_once` prompt jobs run together. Slow ones step aside, up to `most` processes in all."""

    def __init__(self, at_once: int, most: int, seconds: float, niceness: int = 0) -> None:
        self.seconds, self._at_once, self._most = seconds, at_once, most
        self._niceness = niceness
        self._threads = ThreadPoolExecutor(2 * most)
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()

    def start(self, warm_up: WarmUp, ready: int) -> None:
        self._new = partial(_Worker, self._niceness, warm_up)
        self._turns, self._places = asyncio.Semaphore(self._at_once), asyncio.Semaphore(self._most)
        self._idle = [self._new() for _ in range(ready)]

    def stop(self) -> None:
        for worker in (*self._idle, *self._busy):
            worker.process.kill()

    async def run(self, job: Callable[[], T], tell: Progress = quietly) -> T:
        """Cancelling this, or running out of time, ends the job's process."""
        loop = asyncio.get_running_loop()

        def told(*news: Any) -> None:
            loop.call_soon_threadsafe(tell, *news)

        kind = "lost"
        async with self._places:
            worker = None
            try:
                async with self._turns:
                    worker = self._idle.pop() if self._idle else self._new()
                    self._busy.add(worker)
                    if not worker.ready:
                        await loop.run_in_executor(self._threads, worker.wait)
                    started = time.monotonic()
                    doing = loop.run_in_executor(self._threads, worker.do, job, told)
                    await asyncio.wait([doing], timeout=PROMPT)
                if not doing.done() and not self._idle and len(self._busy) < self._most:
                    self._idle.append(self._new())  # For whoever comes next.
                await asyncio.wait([doing], timeout=started + self.seconds - time.monotonic())
                if not doing.done():
                    raise TooBig(
                        f"that takes over {self.seconds:g} seconds. Ask it in the terminal"
                    )
                kind, result = doing.result()
            finally:
                if worker:
                    self._busy.remove(worker)
                    if kind == "lost":
                        worker.process.kill()
                    else:
                        self._idle.append(worker)
        if kind != "done":
            raise result
        return result  # type: ignore[no-any-return]


QUICK = Workers(at_once=2, most=8, seconds=60)
"""For odds and moves."""
PATIENT = Workers(at_once=4, most=4, seconds=900, niceness=10)
"""For duels, audits and playtests, which give way to the others."""
