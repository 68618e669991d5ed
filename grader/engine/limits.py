"""What a submission may use, and the ways in which a call can be ended for using more."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass

from ..errors import UserError
from .results import LIMITATION_CODE, Fault


@dataclass(frozen=True)
class Limits:
    """Time is CPU time, or time spent asleep, so that a busy machine changes no score."""

    call_seconds: float = 2  # A check multiplies this for a large input.
    memory_mb: int = 1024
    output_mb: int = 32

    @property
    def exercise_seconds(self) -> float:
        return 10 * self.call_seconds

    @property
    def sleep_seconds(self) -> float:
        """For all of an exercise's calls together."""
        return 1.5 * self.call_seconds

    @property
    def import_seconds(self) -> float:
        return 5 * self.call_seconds


class Stopped(Exception):
    """The worker is gone. The message completes a sentence that begins with what was running."""

    def __init__(self, what: str, event: str = "") -> None:
        """`event` names the kind of cause, where a sandbox may need to know it."""
        super().__init__(what)
        self.event = event


class TimedOut(Stopped):
    stack = ""  # Where the worker says that it was.


class TooCostly(TimedOut):
    """The course's own code passed a limit on what a student supplied. The student's worker lives on."""


class GraderError(UserError):
    """Grading failed through no fault of the student's."""


class Doubt(GraderError):
    """A failure may be the sandbox's. Another try in the same one would end alike."""

    CODE = "sandbox-doubt"


class LimitationError(Doubt):
    """The failing case met a missing library or a refused operation. Students may read its `fault`."""

    def __init__(self, limitation: str, fault: Fault) -> None:
        """`fault` is what the case would have been charged with."""
        super().__init__(
            f"{limitation}. This may not be the student's mistake, so the exercise has no score. "
            "Install a missing library and grade again, or give an override."
        )
        params = {"limitation": limitation, "detail": fault.text}
        message = "{limitation}\nThe failure was: {detail}"
        self.fault = Fault(message, code=LIMITATION_CODE, params=params, place=fault.place)


class WorkerError(GraderError):
    """A worker did not start, failed in our code or was killed from outside. A retry may succeed."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        _worker_errors.get([]).append(self)


_worker_errors = ContextVar[list[WorkerError]]("worker_errors")


@contextmanager
def collect_worker_errors() -> Iterator[list[WorkerError]]:
    """Yield a list of every WorkerError in the block, including those that a check or a repair catches."""
    errors: list[WorkerError] = []
    with _worker_errors.set(errors), suppress(WorkerError):
        yield errors
