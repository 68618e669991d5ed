"""Grades a submission's Python in its quickest reading, and charges nothing until the others agree."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ...worker.readings import Reading
from ..checks import Assignment, Check, Exercise
from ..limits import Doubt, GraderError, Stopped
from ..process.python import PythonStudent
from ..results import ExerciseResult, Outcome
from .slip_search import SlipSearch, deserves_search
from .submission_run import FINAL, SubmissionRun


class BestReading:
    def __init__(
        self,
        student_in: Callable[[Reading], PythonStudent],
        assignment: Assignment,
        cases: Callable[[Exercise, Check], list[tuple[int, Any]]],
        new_run: Callable[..., SubmissionRun],
    ) -> None:
        self.student_in, self.assignment, self.cases, self.new_run = student_in, assignment, cases, new_run
        self.students: dict[Reading, PythonStudent] = {}
        self.runs: dict[Reading, SubmissionRun] = {}
        self.first = Reading.QUICK  # The last to do better than the others, whose notes the report has.
        self.quick = self._run(self.first)
        self.has_switched = False

    @property
    def student(self) -> PythonStudent:
        return self.students[self.first]

    @property
    def is_undisturbed(self) -> bool:
        """Whether every exercise so far began in the quick reading, with all of it loaded."""
        return not (self.has_switched or self.student.skip)

    def loads(self) -> bool:
        try:
            self.student.load()
        except Stopped, GraderError:
            return False
        return self.is_undisturbed

    def grade(self, exercise: Exercise) -> ExerciseResult:
        best = self._best(exercise)
        stand_ins = self.runs[self.first].judged_with.get(exercise.name)
        if stand_ins is None or not deserves_search(best):
            return best
        return SlipSearch(self.student, exercise, partial(self.cases, exercise)).credited(best, stand_ins)

    def _best(self, exercise: Exercise) -> ExerciseResult:
        first, best = self.first, self._run(self.first).grade(exercise)
        for reading in Reading:
            if best.outcome in FINAL and not _is_doubted(best):
                break
            if reading is first or not self._could_differ(reading):
                continue
            other = self._run(reading).grade(exercise)
            if _is_doubted(best) and other.outcome is not Outcome.PASSED:
                continue  # Only full marks show that the sandbox cost nothing.
            if other.outcome is Outcome.ERROR or _standing(other) > _standing(best):
                best, self.first, self.has_switched = other, reading, True
            elif reading is Reading.WHOLE and self.first is Reading.QUICK and _is_as_good(other, best):
                best = other  # Its faults are those that Python would show.
        return best

    def close(self) -> None:
        for student in self.students.values():
            student.close()

    def _could_differ(self, reading: Reading) -> bool:
        return reading is Reading.QUICK or reading in self.students[Reading.QUICK].other_readings

    def _run(self, reading: Reading) -> SubmissionRun:
        if reading not in self.runs:
            student = self.students[reading] = self.student_in(reading)
            if reading is Reading.AS_RUN and Reading.WHOLE in self.students:
                student.skip |= self.students[Reading.WHOLE].skip  # No hang is waited out twice.
            self.runs[reading] = self.new_run(student, self.assignment, self.cases)
        return self.runs[reading]


def _is_doubted(result: ExerciseResult) -> bool:
    return any(note.code == Doubt.CODE for note in result.notes)


def _standing(result: ExerciseResult) -> tuple[float, bool]:
    """What staff have yet to mark comes before a plain zero."""
    return result.share, result.outcome is Outcome.REFERRED


def _is_as_good(one: ExerciseResult, other: ExerciseResult) -> bool:
    """Check by check, since a course may weigh or waive them."""
    return [each.outcome for each in one.checks] == [each.outcome for each in other.checks]
