"""Each module here has `figures()`, which yields `Figure`s. `python -m benchmarks` runs them."""

import time
from collections.abc import Callable
from typing import NamedTuple


class Figure(NamedTuple):
    workload: str
    measured: str
    target: str = ""


def best_of(runs: int, work: Callable[[], object], before: Callable[[], object] = int) -> float:
    """The least wall-clock seconds that `work` takes. `before` is run untimed ahead of each."""
    times = []
    for _ in range(runs):
        before()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
