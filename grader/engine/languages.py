"""Another language in which some of an assignment's functions may be written."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from .results import ExerciseResult
from .settings import Settings
from .student import Student
from .submission import Submission

PYTHON = "python"
StandIns = Mapping[str, Callable[..., Any]]  # The course's right functions, by name.


class Runtime(Protocol):
    """Runs any number of submissions in one language."""

    def student(self, submission: Submission, stand_ins: StandIns) -> Student: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class Language:
    name: str  # As course.toml has it.
    suffix: str  # Of its files.
    page: str  # The file of its template that states its conventions.
    functions: tuple[str, ...]  # Each has a file of its name.
    given: tuple[Path, ...]  # The course's own files.
    found: Callable[[Submission], Mapping[str, bool]]  # Each function that has a file: is it written?
    runtime: Callable[[Settings], Runtime]  # Raises GraderError if the interpreter is missing.
    reworded: Callable[[ExerciseResult], ExerciseResult]
