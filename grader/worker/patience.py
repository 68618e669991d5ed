"""Interrupts demo code that runs long, as its author would, so that the rest of the submission loads."""

import signal
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

LEAST_SECONDS = 0.02  # What a statement still gets once the time is spent.


class Interrupted(KeyboardInterrupt):
    pass


class Patience:
    """CPU time that several statements share. Windows lacks the timer, so there the judge stops them."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds

    @contextmanager
    def lasting(self) -> Iterator[None]:
        if sys.platform == "win32":
            yield
            return
        start = time.process_time()
        signal.signal(signal.SIGPROF, _interrupt)
        signal.setitimer(signal.ITIMER_PROF, max(self.seconds, LEAST_SECONDS), LEAST_SECONDS)
        try:
            yield
        finally:
            signal.signal(signal.SIGPROF, signal.SIG_IGN)
            signal.setitimer(signal.ITIMER_PROF, 0)
            self.seconds -= time.process_time() - start


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Not within an import, or a call of a stand-in: half of either would spoil what comes later."""
    modules = [str(each.f_globals.get("__name__")) for each, _ in traceback.walk_stack(frame)]
    if modules[0] == "contextlib":  # The statement is beginning or ending.
        return
    inside = modules[: modules.index("treegrade.worker.loader")]
    if not any(name.startswith(("importlib", "treegrade.worker.serve", __name__)) for name in inside):
        raise Interrupted("it took too long")
