"""Stops a course's own code that never ends, such as a judge. It runs in this process, outside any worker."""

import ctypes
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

CPU_SECONDS = 30.0
WALL_SECONDS = 300.0  # For code that sleeps.
TICK = 0.1


class Endless(Exception):
    """Its traceback ends at the line that was running."""


class _Overdue(BaseException):
    """No `except Exception` of the course's can swallow it."""


class Allowance:
    """The time for one piece of a course's code. What is spent `waiting` for a student does not count."""

    def __init__(self) -> None:
        self.cpu = self.wall = 0.0

    def run[T](self, function: Callable[..., T], *args: Any) -> T:
        try:
            with _charging(self):
                return function(*args)
        except _Overdue as overdue:
            seconds = CPU_SECONDS if self.cpu > CPU_SECONDS else WALL_SECONDS
            error = Endless(
                f"The course's own code had not ended after {seconds:g} seconds, and was stopped."
            )
            raise error.with_traceback(overdue.__traceback__) from None

    def each[T](self, function: Callable[..., Iterable[T]], *args: Any) -> Iterator[T]:
        """What a generator function yields."""
        items, end = self.run(lambda: iter(function(*args))), object()
        while (item := self.run(next, items, end)) is not end:
            yield item


def bounded[T](function: Callable[..., T], *args: Any) -> T:
    return Allowance().run(function, *args)


def waiting() -> Any:
    return _charging(None)


_lock = threading.Lock()
_charged: dict[int, Allowance | None] = {}  # By thread.
_watcher: threading.Thread | None = None


@contextmanager
def _charging(allowance: Allowance | None) -> Iterator[None]:
    global _watcher
    thread = threading.get_ident()
    with _lock:
        is_nested, outer = thread in _charged, _charged.get(thread)
        _charged[thread] = allowance
        if allowance and not (_watcher and _watcher.is_alive()):
            _watcher = threading.Thread(target=_watch, daemon=True)
            _watcher.start()
    try:
        yield
    finally:
        if is_nested:
            _charged[thread] = outer
        else:
            del _charged[thread]


def _watch() -> None:
    """Charges each tick to the code that is running at its end. It ends when none is."""
    global _watcher
    while True:
        start = time.process_time()
        time.sleep(TICK)
        with _lock:
            if not (charged := _charged.copy()):
                _watcher = None
                return
            for thread, allowance in charged.items():
                if allowance:
                    allowance.cpu += (time.process_time() - start) / len(charged)
                    allowance.wall += TICK
                    if allowance.cpu > CPU_SECONDS or allowance.wall > WALL_SECONDS:
                        # Unlike a signal, this reaches any thread on any system.
                        raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
                        raise_in(ctypes.c_ulong(thread), ctypes.py_object(_Overdue))
