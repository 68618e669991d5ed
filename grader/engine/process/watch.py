"""Holds a worker to its limits from outside, so that nothing it does can put them off."""

import math
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import psutil

from ..limits import GraderError, Limits, Stopped, TimedOut

TICK = 0.025
MAX_THREADS = 128
BUSY_MESSAGES = 10  # In one tick. A worker that sends as many is waiting for us, not sleeping.
STALL_SECONDS = 600
SUSPENDED = psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP  # By a signal from outside, or a debugger.


class Watch(threading.Thread):
    """Samples one process, and kills it at a limit. The judge, blocked on reading, wakes to `verdict`."""

    def __init__(
        self,
        pid: int,
        limits: Limits,
        excess: Callable[[], str | None],
        stack: Callable[[psutil.Process], str],
    ) -> None:
        super().__init__(daemon=True)
        self.process, self.limits, self.excess = psutil.Process(pid), limits, excess
        self.stack, self.judge = stack, threading.get_native_id()
        self.verdict: Exception | None = None
        self.finished = threading.Event()
        self.used = self.slept = 0.0
        self.waiting = False  # Whether the judge is waiting for the worker, rather than the other way round.
        self.messages = 0
        self.allow(math.inf, math.inf)

    def allow(self, seconds: float, sleep_seconds: float) -> None:
        self.seconds, self.began = seconds, time.monotonic()
        self.used = self.cpu_time()  # On a busy machine the last sample is old, and would charge old work.
        self.used_ceiling, self.slept_ceiling = self.used + seconds, self.slept + sleep_seconds

    def cpu_time(self) -> float:
        with suppress(psutil.Error, OSError):  # It has ended.
            if sys.platform == "linux":
                # The kernel's id for another process's CPU clock. psutil's figure moves in steps of 10 ms.
                return time.clock_gettime((~self.process.pid << 3) | 2)
            return float(sum(self.process.cpu_times()[:2]))
        return self.used

    def footprint(self) -> tuple[int, int]:
        """Its threads, and its bytes of memory."""
        with suppress(psutil.Error):
            return self.process.num_threads(), self.process.memory_info().rss
        return 0, 0

    def run(self) -> None:
        messages, used = 0, 0.0
        with suppress(psutil.Error, OSError):  # It has ended by itself.
            while not self.finished.wait(TICK):
                self.used = self.cpu_time()
                is_quiet = self.messages - messages < BUSY_MESSAGES and self.used - used < TICK / 5
                messages, used = self.messages, self.used
                with self.process.oneshot():
                    if is_quiet and self.waiting and self._is_asleep() and self.waiting:
                        self.slept += TICK
                    self.verdict = self._judge()
                if self.verdict:
                    if isinstance(self.verdict, TimedOut):
                        self.verdict.stack = self.stack(self.process)
                    self.process.kill()
                    return

    def _is_asleep(self) -> bool:
        """Not if it, or the judge, only waits for its turn on a busy machine. Only Linux can tell."""
        if sys.platform != "linux":
            return True
        threads = self.process.threads() if self.process.num_threads() > 1 else []
        with suppress(psutil.NoSuchProcess):
            tasks = [self.judge, self.process.pid, *(thread.id for thread in threads), self.judge]
            states = {psutil.Process(task).status() for task in tasks}
            return states.isdisjoint({psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP, *SUSPENDED})
        return False

    def _judge(self) -> Exception | None:
        if self.used > self.used_ceiling:
            return TimedOut(f"was still running after {self.seconds:.2g} seconds")
        if self.slept > self.slept_ceiling:
            return TimedOut("kept sleeping or waiting", "idle")
        if self.process.memory_info().rss > self.limits.memory_mb << 20:
            return Stopped(f"used more than {self.limits.memory_mb} MB of memory", "memory")
        if self.process.num_threads() > MAX_THREADS:
            return Stopped(f"started more than {MAX_THREADS} threads")
        if excess := self.excess():
            return Stopped(excess)
        if self.waiting and time.monotonic() - self.began > STALL_SECONDS + self.seconds:
            return GraderError("The machine gave the worker almost no time for ten minutes.")
        return None
