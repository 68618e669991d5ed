"""The time and memory that the platform allows, and how to stay inside them."""

import math
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import psutil

from ...engine.limits import Limits

USUAL_TIMEOUT = 600
MAX_MARGIN = 45  # Seconds left for starting Python, ending the workers and writing the results.
STARVED = 0.25  # Cores: half of the least that Gradescope promises.
OWN_MB = 320  # For the judge, SymPy, the platform's driver, and a worker's growth between two looks.
LEAST_MB = 128


class OutOfTime(BaseException):
    """Not an Exception, which the engine would take for the failure of one check."""

    def __init__(self, cores: float) -> None:
        self.is_starved = cores < STARVED


def seconds_allowed() -> float:
    try:
        timeout = float(os.environ["TIMEOUT_SECONDS"])
    except KeyError, ValueError:
        timeout = USUAL_TIMEOUT
    if not 0 < timeout < math.inf:
        timeout = USUAL_TIMEOUT
    return timeout - min(timeout / 4, MAX_MARGIN)


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Raises OutOfTime inside the block, even while it waits for a worker."""
    if sys.platform == "win32":  # It has no such signal, and only rehearses.
        yield
        return
    began, used = time.monotonic(), _cpu_seconds()

    def interrupt(*_: object) -> None:
        raise OutOfTime((_cpu_seconds() - used) / (time.monotonic() - began))

    before = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds, 5)  # It repeats, in case the clearing up hangs too.
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def _cpu_seconds() -> float:
    """Of this process and all that it has started, living or not."""
    total, own = 0.0, psutil.Process()
    for process in (own, *own.children(recursive=True)):
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


def fitted(limits: Limits, system: Path = Path("/")) -> Limits:
    """Lowers a worker's memory, so that it meets its own limit before the container meets the kernel's."""
    room = [max(ceiling - OWN_MB, LEAST_MB) for ceiling in _ceilings_mb(system)]
    return replace(limits, memory_mb=min([limits.memory_mb, *room]))


def _ceilings_mb(system: Path) -> Iterator[int]:
    """Of our control group and those above it, in either version of the kernel's layout."""
    groups = [Path()]
    with suppress(OSError):
        for line in (system / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or "memory" in controllers.split(","):
                own = Path(path.lstrip("/"))
                groups += [own, *own.parents]
    for group in groups:
        for file in (group / "memory.max", "memory" / group / "memory.limit_in_bytes"):
            with suppress(OSError, ValueError):  # It is missing, or says "max".
                yield int((system / "sys/fs/cgroup" / file).read_text()) >> 20
