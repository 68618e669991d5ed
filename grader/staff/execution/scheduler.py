"""Grades a stream of submissions on any executor, with one warm Grader for each of its places."""

import shutil
import tempfile
import traceback
from collections.abc import Generator, Iterable, Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from ...engine.grading.exercise_run import unjudged
from ...engine.grading.grader import Grader
from ...engine.limits import Doubt, GraderError
from ...engine.process import scratch
from ...engine.results import Outcome, Report, grader_failure
from ...engine.submission import Submission
from ...errors import UserError
from ..course.definition import Course
from ..course.policy import OUR_FAULT


@dataclass(frozen=True)
class Job:
    """How to make a Grader, in any process."""

    course: Course
    assignment: str
    only: list[str] | None = None
    trusted: bool = False
    private: tuple[Path, ...] = ()
    sandbox: str = "auto"  # Each machine of a cluster chooses for itself.
    exercise_versions: Mapping[str, str] = field(default_factory=dict, hash=False)  # As in `Settings`.

    def grader(self) -> Grader:
        return self.course.grader(
            self.assignment, self.only, self.trusted, self.private, self.sandbox, self.exercise_versions
        )


@dataclass(frozen=True)
class Task:
    key: str
    submission: Submission
    only: frozenset[str] | None = None  # Fewer exercises than the job's.
    is_retry: bool = False
    earlier: Report | None = None  # Those of its results that still hold are kept.


# A report; or why there is none, which may not happen again; or an error that ends the run.
Reply = Report | str | UserError


class Executor(Protocol):
    """It starts nothing before its first task."""

    @property
    def capacity(self) -> int:
        """How many tasks it may hold at once."""

    def submit(self, task: Task) -> None: ...

    def collect(self) -> tuple[Task, Reply]:
        """Waits for any task to end."""

    def close(self) -> None: ...


def grade_each(tasks: Iterable[Task], job: Job, executor: Executor) -> Generator[tuple[Task, Report]]:
    """In the order of finishing. A task is drawn only when there is room for it. Closes the executor."""
    waiting, held = iter(tasks), 0
    with closing(executor):
        while True:
            while held < executor.capacity and (task := next(waiting, None)):
                executor.submit(task)
                held += 1
            if not held:
                return
            task, answer = executor.collect()
            if isinstance(answer, UserError):
                raise answer
            if _is_settled(answer) or task.is_retry:
                held -= 1
                yield task, answer if isinstance(answer, Report) else _without_score(job, task, answer)
            else:
                executor.submit(replace(task, is_retry=True))


def _is_settled(answer: Reply) -> bool:
    """Whether another try, with new processes, would be of no use."""
    if not isinstance(answer, Report):
        return False
    lost = (each for each in answer.exercises if each.outcome is Outcome.ERROR)
    return all(any(note.code == Doubt.CODE for note in each.notes) for each in lost)


def _without_score(job: Job, task: Task, reason: str) -> Report:
    fault = grader_failure(f"{OUR_FAULT.text}\n{reason}")
    results = tuple(
        unjudged(exercise, Outcome.ERROR, fault)
        for exercise in job.course.exercises(job.course.assignment(job.assignment), job.only)
        if task.only is None or exercise.name in task.only
    )
    return Report(job.assignment, task.submission.name, results, task.submission.notes)


class Slot:
    """Keeps a Grader warm, and replaces it once it has failed."""

    def __init__(self, job: Job) -> None:
        self.job, self.stack = job, ExitStack()
        self.grader: Grader | None = None

    def answer(self, task: Task) -> Reply:
        answer: Reply
        try:
            self._require_room()
            self.grader = self.grader or self.stack.enter_context(self.job.grader())
            answer = self.grader.grade(task.submission, task.only, task.earlier)
        except GraderError as error:
            answer = error.message
        except UserError as error:
            answer = error
        except Exception:
            answer = traceback.format_exc()
        if not _is_settled(answer):
            self.close()
        return answer

    def _require_room(self) -> None:
        """Within its limits, a submission must not be able to fill the disk."""
        folder, needed = tempfile.gettempdir(), scratch.MAX_MB + 2 * self.job.course.limits.output_mb
        if shutil.disk_usage(folder).free < needed << 20:
            raise UserError(
                f"Grading needs {needed} MB free in {folder}. Make room or set TMPDIR, and run this again."
            )

    def close(self) -> None:
        self.grader = None
        with suppress(GraderError):  # Its processes may be gone already.
            self.stack.close()
