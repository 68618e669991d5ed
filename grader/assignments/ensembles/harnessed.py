"""Cases that several exercises share, each of which puts an ordinary case through a harness."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Protocol

from ...engine.checks import Wrong
from ...engine.feedback.display import show, show_call
from ...engine.limits import Stopped
from ...engine.results import Diagnosis, Fault
from ...engine.student import Student
from . import harnesses
from .harnesses import FAR
from .probing import caught

ARGUMENTS = "The arguments, and earlier results, are left as they were"
NARROW_LINKS = Diagnosis(
    "links-overflow",
    "It works when the same nodes are in the first columns. Is a link held in a small type, such as int16?",
)
REUSED = Diagnosis("result-overwritten", "Make a new array in each call, not one that all calls share.")
OVERWRITTEN = Fault("The next call writes over this result.", code="result-reused", diagnosis=REUSED)
NO_COPY = Diagnosis("result-is-no-copy", "Return a copy of T, even when nothing is pruned.")


class Case(Protocol):
    @property
    def function(self) -> str: ...

    @property
    def args(self) -> tuple[Any, ...]: ...

    def call(self, student: Student) -> Any: ...

    def faults(self, value: Any) -> Iterator[Fault]: ...


def faults_in(case: Case, value: Any) -> list[Fault]:
    """`value` may be the Wrong that the call ended in."""
    found = value if isinstance(value, Wrong) else caught(lambda: list(case.faults(value)))
    return [found.fault] if isinstance(found, Wrong) else found


@dataclass(frozen=True)
class Harnessed(ABC):
    """It names its own mistake. MATLAB has no harnesses, so there it finds none."""

    case: Case

    @abstractmethod
    def findings(self, student: Student) -> Iterator[Fault]: ...

    def _through(self, student: Student, harness: str) -> Any:
        via = f"{harnesses.__name__}:{harness}"
        return caught(lambda: student.call(self.case.function, *self.case.args, via=via))


class FarLinks(Harnessed):
    def findings(self, student: Student) -> Iterator[Fault]:
        case = self.case
        with suppress(Stopped):  # Right code may be slow on so many columns.
            faults = faults_in(case, self._through(student, "far_apart"))
            if faults and not faults_in(case, caught(case.call, student)):
                T, *others = case.args
                columns = [0, *range(FAR + 1, FAR + T.shape[1])]
                cells = show(harnesses.spread(T)[:, columns])
                call = f"T = np.zeros((6, {columns[-1] + 1}))\nT[:, {columns}] = {cells}\n"
                call += show_call(case.function, tuple(others)).replace("(", "(T, ", 1)
                yield replace(faults[0], rule=None, unless=(), call=call, diagnosis=NARROW_LINKS)


class Sharing(Harnessed):
    def findings(self, student: Student) -> Iterator[Fault]:
        shared = self._through(student, "sharing")
        if not isinstance(shared, str):
            return
        if shared == "next":
            yield OVERWRITTEN
        elif shared == "argument" and self.case.function == "prunetree":
            yield Fault("The result is T itself.", code="result-is-argument", diagnosis=NO_COPY)


def judge(student: Student, case: Case | Harnessed) -> Iterator[Fault]:
    return case.findings(student) if isinstance(case, Harnessed) else case.faults(case.call(student))
