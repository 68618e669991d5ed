"""Grades each exercise of one submission in whichever language it is written."""

from collections.abc import Callable
from dataclasses import replace

from ..checks import Exercise
from ..languages import Language, Runtime
from ..limits import GraderError, collect_worker_errors
from ..results import ExerciseResult, Note, Outcome, grader_failure, rival_copy
from .best_reading import BestReading
from .exercise_run import unjudged
from .submission_run import SubmissionRun


class LanguageDispatch:
    def __init__(self, python: BestReading, runtime_of: Callable[[Language], Runtime]) -> None:
        self.python, self.runtime_of = python, runtime_of
        self.others: dict[Language, SubmissionRun] = {}
        self.has_worker_failed = False
        submission = python.student.submission
        self.found = {language: language.found(submission) for language in python.assignment.languages}

    @property
    def notes(self) -> tuple[Note, ...]:
        students = self.python.student, *(run.student for run in self.others.values())
        return tuple(note for each in students for note in (*each.notes, *each.variant_notes))

    def grade(self, exercise: Exercise) -> ExerciseResult:
        """Return no score if a worker failed at any point, as a lost retry or repair would cost points."""
        with collect_worker_errors() as errors:
            result = self._grade_in_best_language(exercise)
        self.has_worker_failed |= bool(errors)
        return unjudged(exercise, Outcome.ERROR, grader_failure(errors[0].message)) if errors else result

    def _grade_in_best_language(self, exercise: Exercise) -> ExerciseResult:
        best = self.python.grade(exercise)
        for language, found in self.found.items():
            if best.outcome is not Outcome.PASSED and any(map(found.get, exercise.names)):
                best = _better(best, language.reworded(self._grade_in(language, exercise)))
            elif best.outcome is Outcome.UNSTARTED and found and {*exercise.names} & {*language.functions}:
                best = language.reworded(best)
        return best

    def _grade_in(self, language: Language, exercise: Exercise) -> ExerciseResult:
        if language not in self.others:
            try:
                runtime = self.runtime_of(language)
            except GraderError as error:
                fault = grader_failure(error.message)
                note = Note(fault.message, True, code=fault.code, params=fault.params)
                return unjudged(exercise, Outcome.ERROR, fault, notes=[note])
            student = runtime.student(self.python.student.submission, self.python.assignment.stand_ins)
            self.others[language] = SubmissionRun(student, self.python.assignment, self.python.cases)
        return self.others[language].grade(exercise)

    def close(self) -> None:
        self.python.close()
        for run in self.others.values():
            run.student.close()


def _better(usual: ExerciseResult, other: ExerciseResult) -> ExerciseResult:
    """Of an exercise's results in Python and in another language. One with no score may yet be the better."""
    if usual.outcome is Outcome.UNSTARTED:
        return other
    best, rest = (other, usual) if other.score is None or other.share > usual.share else (usual, other)
    return replace(best, notes=(*best.notes, rival_copy(best.name, best.file, [rest.file])))
