"""A folder of one's own code, called in a worker so that a crash or an endless loop costs only one result."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from ..engine.checks import Assignment, Wrong
from ..engine.limits import Limits, Stopped
from ..engine.process.python import PythonStudent
from ..engine.process.workers import WorkerFactory
from ..engine.settings import Settings
from ..engine.student import Student
from ..intake import read_submission
from ..views.wording import one_line
from . import stopwatch

FUNCTIONS = ("id3tree", "evaltree", "prunetree", "forest", "evalforest", "boosttree", "evalboost")
LIMITS = Limits(memory_mb=4096)


class Unavailable(Exception):
    """A result cannot be had. The message is the line to show in its place."""


class _Homework(Assignment):
    @property
    def homes(self) -> dict[str, str]:
        return {name: f"{name}.py" for name in FUNCTIONS}


class Code:
    def __init__(self, student: Student, seconds: float) -> None:
        self.student, self.seconds = student, seconds
        self.stopped: dict[str, str] = {}  # Functions that are not worth a second wait, and why.

    def call[T](self, name: str, *args: Any, read: Callable[[Any], T]) -> tuple[T, float]:
        """What `read` makes of the result, and the seconds that the call took."""
        if name in self.stopped:
            raise Unavailable(self.stopped[name])
        try:
            self.student.begin_exercise(())
            self.student.load()
            if name not in self.student.written:
                raise Unavailable(f"{name} is not written yet.")
            via, time_factor = f"{stopwatch.__name__}:timed", self.seconds / LIMITS.call_seconds
            value, seconds = self.student.call(name, *args, via=via, time_factor=time_factor)
            return read(value), seconds
        except Wrong as wrong:
            place = f" at {wrong.fault.place}" if wrong.fault.place else ""
            raise Unavailable(one_line(f"{name} failed{place}. {wrong.fault.text}")) from wrong
        except Stopped as stop:
            self.stopped[name] = one_line(f"{name} {stop}.")
            raise Unavailable(self.stopped[name]) from stop


@contextmanager
def open_code(folder: Path | str | None, seed: int, seconds: float) -> Iterator[Code]:
    """The code in `folder`, or else the reference. Both are the user's own, so they run unconfined."""
    submission = read_submission(Path(folder) if folder else _packaged("reference"))
    homework = _Homework("ensembles", "", (), given=(_packaged("student_template") / "entropysplit.py",))
    with (
        closing(WorkerFactory(Settings(limits=LIMITS, trusted=True), [stopwatch.__name__], ())) as workers,
        closing(PythonStudent(workers, homework, submission)) as student,
    ):
        student.seed = seed
        yield Code(student, seconds)


def _packaged(package: str) -> Path:
    return Path(str(files(f"treegrade.{package}"))) / "ensembles"
