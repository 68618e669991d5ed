"""Runs correct code in the real sandbox before any student's, so that a broken installation scores nobody."""

from collections.abc import Sequence
from contextlib import closing

import numpy as np

from ...errors import UserError
from ...worker.readings import Reading
from ..checks import Assignment, Exercise, Wrong
from ..limits import Stopped, WorkerError
from ..process.python import PythonStudent
from ..process.workers import WorkerFactory
from ..submission import Submission

# Pure Python and compiled modules that a worker has not imported before it is confined.
STANDARD_MODULES = "colorsys", "csv", "statistics", "unicodedata", "encodings.cp1252", "numpy.fft"
IMPORT_TIME_FACTOR = 30  # A library without cached bytecode is compiled first.
SOURCE = b"""
import numpy as np

def import_module(name):
    __import__(name)

def round_trip(values):
    print(values)
    np.save("values.npy", values)
    return np.load("values.npy") @ np.eye(len(values))
"""
EXERCISE = Exercise("self_test", "Self-test", 0, "self_test.py", ("import_module", "round_trip"), ())
ASSIGNMENT = Assignment("self-test", "Self-test", (EXERCISE,))

_imported: set[tuple[bool, str]] = set()  # The libraries that passed in this process, by sandbox.


class SelfTestError(UserError):
    def __init__(self, step: str, cause: object) -> None:
        super().__init__(
            f"Nobody was graded, because correct code fails in the sandbox as it {step}: {cause}\n"
            "Repair the installation of Python and treegrade, and run this again."
        )


class _SelfTestStudent(PythonStudent):
    def _load_request(self) -> dict[str, object]:
        return super()._load_request() | {"forbidden": []}


def run_self_test(workers: WorkerFactory, libraries: Sequence[str], retry_count: int = 1) -> None:
    """Raise SelfTestError unless a worker can compute, use a file, and import `libraries` inside a call."""
    is_native, values = workers.settings.sandbox is None, np.array([1.5, 2.5])
    pending = [name for name in libraries if (is_native, name) not in _imported]
    submission = Submission("self-test", {EXERCISE.file: SOURCE})
    step = "starts"
    try:
        with closing(_SelfTestStudent(workers, ASSIGNMENT, submission, Reading.WHOLE)) as student:
            student.load()
            for name in *STANDARD_MODULES, *pending:
                step = f"imports {name}"
                student.allow(IMPORT_TIME_FACTOR)
                student.call("import_module", name, time_factor=IMPORT_TIME_FACTOR)
            step = "saves and loads an array"
            if not np.array_equal(result := student.call("round_trip", values), values):
                raise SelfTestError(step, f"it returned {result!r}, expected {values!r}")
    except (Wrong, Stopped, WorkerError) as error:
        if not (isinstance(error, WorkerError) and retry_count):
            raise SelfTestError(step, error) from error
        run_self_test(workers, libraries, retry_count - 1)
    _imported.update((is_native, name) for name in pending)
