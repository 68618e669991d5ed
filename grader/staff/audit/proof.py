"""Tries a course's own checks before they meet a student, so that a mistake in them costs nobody points."""

import json
import traceback
from collections.abc import Iterator, Mapping
from dataclasses import replace
from textwrap import indent

from ...engine.checks import Assignment, Exercise
from ...engine.grading.grader import Grader
from ...engine.results import CheckResult, ExerciseResult, Outcome
from ...engine.settings import Settings
from ...pack.declared import PUBLIC
from ...text import decode
from ...views.text import describe
from ...worker import notebook
from ..course.config import CourseError
from ..course.definition import Course
from ..course.own.folder import REFERENCE, STAFF, TEMPLATE
from ..course.own.loading import last_place, load
from ..course.own.mistakes import definition
from .trying import cautious_grader, handed_in

ON_NONE = "on a function that returns None"
USE = "Write `yield from compare(got, expected)`, or read the result with `numbers` and `yield Fault(...)`."


def prove(course: Course, name: str, public_seed: str | None = None) -> None:
    """Raises CourseError at the first mistake. With `public_seed`, also tries a pack's checks."""
    if name not in course.own:
        return
    rounds = [(course.assignment(name), course.seed)]
    if public_seed:
        rounds.append((course.public(name), public_seed))
    for assignment, seed in rounds:
        if mistake := _Proof(course, assignment).first_mistake(seed):
            raise CourseError(mistake)


def _with_code(path: str, data: bytes, code: str) -> bytes:
    if not path.lower().endswith(".ipynb"):
        return data + code.encode()
    cells = [*notebook.cells(decode(data)), ("code", code)]
    return json.dumps({"cells": [{"cell_type": kind, "source": text} for kind, text in cells]}).encode()


class _Proof:
    def __init__(self, course: Course, assignment: Assignment) -> None:
        self.course, self.assignment, self.own = course, assignment, course.own[assignment.name]
        self.loaded = load(self.own)

    def first_mistake(self, seed: str) -> str | None:
        course, names = self.course, {each.name for each in self.loaded.graded.exercises}
        exercises = [each for each in course.exercises(self.assignment) if each.name in names]
        settings = Settings(seed, course.limits, course.forbidden)
        with cautious_grader(self.assignment, exercises, settings) as grader:
            return next((found for each in exercises for found in self._mistakes(grader, each)), None)

    def _mistakes(self, grader: Grader, exercise: Exercise) -> Iterator[str]:
        def tried(files: Mapping[str, bytes]) -> ExerciseResult:
            return grader.try_once(handed_in("proof", files), exercise)

        for check in exercise.checks:
            try:
                if not grader.cases(exercise, check):
                    yield f"{self._check(exercise, check.name)}: The check {check.name!r} has no cases."
            except Exception:
                yield self._crash(exercise, check.name, traceback.format_exc(), "as it draws its cases")

        reference = self.course.reference(self.assignment.name)
        result = grader.grade(handed_in("proof", reference), [exercise.name])[exercise.name]
        yield from self._crashes(exercise, result, "on the reference")
        if result.outcome is Outcome.UNSTARTED:
            yield f"{self._function(exercise, REFERENCE)}: The reference is still a stub. Write the solution."
        for failed in result.checks:
            if failed.fault:
                yield self._failure(exercise, failed)

        result = tried(self.course.template(self.assignment.name))
        yield from self._crashes(exercise, result, "on the stub")
        if result.share:
            passed = ", ".join(each.name for each in result.checks if each.outcome is Outcome.PASSED)
            yield (
                f"{self._function(exercise, TEMPLATE)}: The stub passes the checks {passed}, so it "
                "earns points. Leave only `raise NotImplementedError`, and no solution in its folder."
            )

        # A stub is never called, so it cannot show that a check is able to fail.
        empty = "".join(f"\ndef {name}(*args, **kwargs):\n    return None\n" for name in exercise.names)
        result = tried(
            {**reference, exercise.file: _with_code(exercise.file, reference[exercise.file], empty)}
        )
        yield from self._crashes(exercise, result, ON_NONE)
        if exercise.names and result.outcome is Outcome.PASSED:
            place = self.own.declaration("Exercise", exercise.name)
            yield f"{place}: A function that returns None passes every check of {exercise.name!r}.\n{USE}"

    def _failure(self, exercise: Exercise, failed: CheckResult) -> str:
        assert failed.fault
        place, raised_at = self._function(exercise, REFERENCE), (failed.fault.place or "").partition(":")[0]
        if raised_at.partition(", line")[0] in self.own.under(REFERENCE):
            place = self.own.place(f"{REFERENCE}/{raised_at}")
        evidence = describe(replace(failed, fault=replace(failed.fault, place=None)))
        return (
            f"{place}: The reference fails the check {failed.name!r} ({self._check(exercise, failed.name)}). "
            f"Mend one of them.\n{indent(evidence, '  ')}"
        )

    def _crashes(self, exercise: Exercise, result: ExerciseResult, when: str) -> Iterator[str]:
        for check in result.checks:
            if check.outcome is Outcome.ERROR and check.fault:
                trace = check.fault.params.get("limitation") or check.fault.params.get("detail", "")
                advice = f"\n{USE}" if when == ON_NONE or "TypeError" in trace else ""
                yield self._crash(exercise, check.name, trace, when) + advice

    def _crash(self, exercise: Exercise, check: str, trace: str, when: str) -> str:
        place = last_place(self.own, trace, self.loaded.copy) or self._check(exercise, check)
        return f"{place}: The check {check!r} crashes {when}: {trace.strip().splitlines()[-1]}"

    def _check(self, exercise: Exercise, name: str) -> str:
        public = next(each for each in self.loaded.public.exercises if each.name == exercise.name)
        is_public = any(each.name == name and each in public.checks for each in exercise.checks)
        return self.own.declaration("Check", name, PUBLIC if is_public else STAFF)

    def _function(self, exercise: Exercise, part: str) -> str:
        file = f"{part}/{exercise.file}"
        if file not in self.own.files:  # It is the built-in assignment's.
            return self.own.declaration("Exercise", exercise.name)
        lines = (definition(self.own, file, name) for name in exercise.names)
        return self.own.place(file, next(lines, None))
