"""Long work in batches: on local cores or a Dask cluster, and resumable.

A batch's result depends on its number alone, so it is the same wherever and whenever it is run.
"""

import hashlib
import multiprocessing
import os
import pickle
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Protocol, TypeVar

import msgspec

from warlore.engine.files import home
from warlore.engine.game import Progress, quietly
from warlore.errors import BadInput

T = TypeVar("T")

WORTH_SHARING = 3.0
"""Seconds of work left at which starting more processes pays."""
KEPT_FOR = 30 * 24 * 3600
"""Seconds for which interrupted work can be resumed."""


@dataclass(frozen=True)
class Runner:
    workers: int | None = 1
    """How many processes. None uses every core, once the work proves long enough."""
    cluster: str | None = None
    """A Dask scheduler's address."""
    progress: Progress = quietly
    resumable: bool = False
    """Keep finished batches on disk until the whole is done."""


class Work(Protocol):
    def batch(self, number: int) -> Sequence[Any]: ...

    def identity(self) -> Any:
        """Plain data that settles every batch's result."""


def code_stamp(package: str) -> list[Any]:
    """Changes whenever a game's code or ours does, so that stale batches are never reused."""
    folders = {Path(str(files(name))) for name in ("warlore", package)}
    return sorted((str(p), p.stat().st_mtime_ns) for f in folders for p in f.rglob("*.py"))


@lru_cache(maxsize=4)
def _unpacked(packed: bytes) -> Work:
    """Kept, so that a worker's rulebook remembers its tables from batch to batch."""
    return pickle.loads(packed)  # type: ignore[no-any-return]


def _run_batch(packed: bytes, number: int) -> bytes:
    return msgspec.json.encode(_unpacked(packed).batch(number))


def end_with_parent() -> None:
    """Stop this worker if the process that started it is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _executor(runner: Runner) -> Iterator[tuple[Executor, int]]:
    """An executor, and how many batches it can work on at once."""
    if not runner.cluster:
        workers = runner.workers or os.cpu_count() or 1
        spawn = multiprocessing.get_context("spawn")
        pool = ProcessPoolExecutor(workers, spawn, initializer=end_with_parent)
        try:
            yield pool, workers
        finally:
            pool.shutdown(cancel_futures=True)
        return
    try:
        from dask.distributed import Client
    except ImportError:
        raise BadInput('--cluster needs Dask: install warlore with its "cluster" extra') from None
    try:
        client: Any = Client(runner.cluster, timeout=10)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise BadInput(f"no Dask scheduler answers at {runner.cluster}: {error}") from None
    with client:
        yield client.get_executor(pure=False), max(2, sum(client.nthreads().values()))


@contextmanager
def _journal(work: Work, runner: Runner) -> Iterator[tuple[dict[int, bytes], Any]]:
    """The batches that an earlier run finished, and a function that keeps one more."""
    if not runner.resumable:
        yield {}, lambda number, result: None
        return
    job = hashlib.sha256(msgspec.json.encode(work.identity())).hexdigest()
    folder = home() / "unfinished"
    folder.mkdir(exist_ok=True)
    for old in folder.iterdir():
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > KEPT_FOR:
                old.unlink()
    path, done = folder / job, {}
    with path.open("a+b", buffering=0) as file:
        for line in path.read_bytes().splitlines():
            with suppress(msgspec.DecodeError):  # A line cut short is a batch to do again.
                number, result = msgspec.json.decode(line, type=tuple[int, msgspec.Raw])
                done[number] = bytes(result)
        yield done, lambda number, result: file.write(b"\n[%d,%b]" % (number, result))
    path.unlink(missing_ok=True)


def _finishing(work: Work, numbers: list[int], runner: Runner) -> Iterator[tuple[int, bytes]]:
    """Each batch as it finishes, in any order."""
    waiting = numbers[::-1]
    alone = not runner.cluster and (runner.workers or 1) == 1
    packed = b"" if runner.workers == 1 and alone else pickle.dumps(work)  # Before it has caches.
    spent: list[float] = []
    while waiting and alone:
        started, number = time.perf_counter(), waiting.pop()
        yield number, msgspec.json.encode(work.batch(number))
        spent.append(time.perf_counter() - started)
        # The first batch also pays for loading, so the lesser of two is the fair guess.
        long = len(spent) > 1 and min(spent[-2:]) * len(waiting) > WORTH_SHARING
        alone = runner.workers == 1 or not long
    if not waiting:
        return
    running: dict[Future[bytes], int] = {}
    with _executor(runner) as (executor, width):
        while waiting or running:
            while waiting and len(running) < 2 * width:
                number = waiting.pop()
                running[executor.submit(_run_batch, packed, number)] = number
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()


def run(
    work: Work,
    batches: int,
    result: type[T],
    runner: Runner,
    doing: str,
    enough: Callable[[list[T]], bool] = lambda _: False,
) -> list[T]:
    """The results of the batches in order, up to the first after which there are `enough`."""
    decode = msgspec.json.Decoder(list[result]).decode  # type: ignore[valid-type]
    results: list[T] = []
    with _journal(work, runner) as (done, keep):
        doing += " (resumed)" if done else ""
        finishing = _finishing(work, [n for n in range(batches) if n not in done], runner)
        with closing(finishing):  # type: ignore[type-var]
            for number in range(batches):
                runner.progress(doing, number, batches)
                while number not in done:
                    finished, encoded = next(finishing)
                    keep(finished, encoded)
                    done[finished] = encoded
                results += decode(done.pop(number))
                if enough(results):
                    break
    return results
