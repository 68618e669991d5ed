"""Grades any number of submissions on one set of workers and cases."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...worker.readings import Reading
from ..checks import Assignment, Check, Exercise
from ..languages import Language, Runtime
from ..process.python import PythonStudent
from ..process.workers import WorkerFactory
from ..results import ExerciseResult, Report
from ..settings import Settings
from ..submission import Submission
from .best_reading import BestReading
from .cases import CaseProvider, derive_seed
from .dispatch import LanguageDispatch
from .exercise_run import ExerciseRun
from .reference import Reference
from .reuse import Reuse
from .self_test import run_self_test
from .submission_run import SubmissionRun


class Grader:
    """Prepares workers and cases once, for any number of submissions. Use it in a `with` block."""

    def __init__(self, assignment: Assignment, exercises: Sequence[Exercise], settings: Settings) -> None:
        self.reference, self.exercises, self.settings = Reference(assignment, settings), exercises, settings
        self.assignment = replace(
            assignment, stand_ins={**self.reference.stand_ins(), **assignment.stand_ins}
        )
        preload = sorted({module for exercise in exercises for module in exercise.preload})
        self.workers = WorkerFactory(settings, assignment.harnesses, preload)
        self.factories = {Reading.QUICK: self.workers}  # Each runs one worker at a time.
        self.runtimes: dict[Language, Runtime] = {}  # Opened when first needed.
        self.new_run: Callable[..., SubmissionRun] = SubmissionRun  # An audit has its own kind.
        self.case_provider = CaseProvider(settings.seed)

    def __enter__(self) -> Grader:
        # Once it has freed a block this large, glibc keeps smaller ones, instead of mapping each afresh.
        np.empty(16 << 20, np.uint8)
        try:
            if self.settings.libraries is None:
                run_self_test(self.workers, self.settings.promised_modules)
            else:  # A pack gives no grade, and must start quickly.
                self.workers.warm_up()
        except BaseException:
            self.workers.close()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        for workers in self.factories.values():
            workers.close()
        self.reference.close()
        for runtime in self.runtimes.values():
            runtime.close()

    def grade(
        self, submission: Submission, only: Collection[str] | None = None, earlier: Report | None = None
    ) -> Report:
        """The results of an `earlier` report are kept wherever a run would give them again."""
        chosen = [each for each in self.exercises if only is None or each.name in only]
        return [self._blank(submission), *self.progress(submission, chosen, earlier)][-1]

    def progress(
        self, submission: Submission, exercises: Sequence[Exercise], earlier: Report | None = None
    ) -> Iterator[Report]:
        """Yield the report so far after each of `exercises`. If a worker fails, start again once."""
        for is_retry in False, True:
            with closing(self._dispatch(submission)) as dispatch:
                for report in self._grade_exercises(dispatch, exercises, earlier):
                    if dispatch.has_worker_failed and not is_retry:
                        break
                    yield report
                else:
                    return

    def _grade_exercises(
        self, dispatch: LanguageDispatch, exercises: Sequence[Exercise], earlier: Report | None
    ) -> Iterator[Report]:
        submission = dispatch.python.student.submission
        is_traced, report = bool(self.settings.exercise_versions), self._blank(submission)
        reuse = Reuse(dispatch.python, exercises, self.settings, earlier) if is_traced else None
        for exercise in exercises:
            result = reuse.result(exercise, dispatch.grade) if reuse else dispatch.grade(exercise)
            notes = *submission.notes, *dispatch.notes
            yield (report := replace(report, exercises=(*report.exercises, result), notes=notes))
        if reuse and self.reference.is_as_at_first and (trace := reuse.trace(report, dispatch.notes)):
            yield replace(report, trace=trace)
        elif reuse and reuse.kept:  # What was run invalidates what was kept.
            dispatch.close()
            yield from self.progress(submission, exercises)

    def _dispatch(self, submission: Submission) -> LanguageDispatch:
        self.reference.forget()
        python = BestReading(partial(self.student, submission), self.assignment, self.cases, self.new_run)
        return LanguageDispatch(python, self._runtime)

    def try_once(self, submission: Submission, exercise: Exercise) -> ExerciseResult:
        """The checks alone, without what only helps a student: retries, other readings and feedback."""
        with closing(self.student(submission, Reading.QUICK)) as student:
            run = ExerciseRun(student, exercise, partial(self.cases, exercise), ())
            run.run({})
            return run.result

    def student(self, submission: Submission, reading: Reading = Reading.WHOLE) -> PythonStudent:
        """Its Python. Close it after use."""
        if reading not in self.factories:
            self.factories[reading] = WorkerFactory(self.settings, self.assignment.harnesses, ())
            self.factories[reading].trusted = self.workers.trusted  # It holds no student code.
        return PythonStudent(self.factories[reading], self.assignment, submission, reading)

    def _blank(self, submission: Submission) -> Report:
        return Report(self.assignment.name, submission.name, (), submission.notes, self.settings.version)

    def _runtime(self, language: Language) -> Runtime:
        if language not in self.runtimes:
            self.runtimes[language] = language.runtime(self.settings)
        return self.runtimes[language]

    def cases(self, exercise: Exercise, check: Check) -> list[tuple[int, Any]]:
        return self.case_provider.get_cases(exercise, check)

    def random(self, *purpose: object) -> np.random.Generator:
        return np.random.default_rng(derive_seed(self.settings.seed, *purpose))
