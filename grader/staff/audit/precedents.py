"""Spares an audit the runs that its wrong solutions have in common.

Each is a small edit to one base, so the exercises around its mistake mostly run code that has passed before,
with the same stand-ins and on the same cases. Right solutions, and the exercise at fault, are always run.
"""

import ast
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from ...engine.checks import Exercise
from ...engine.grading.exercise_run import ExerciseRun, Verdicts
from ...engine.grading.grader import Grader
from ...engine.grading.reach import Reach
from ...engine.grading.reuse import names_in, sources_of
from ...engine.grading.submission_run import SubmissionRun
from ...engine.process.python import PythonStudent
from ...engine.results import Outcome
from ...engine.student import ANYTHING
from ...engine.submission import is_source
from ...worker.readings import Reading
from ..execution.scheduler import Job

# For each way to run an exercise: the names that passing runs asked for, and the code that each reached.
Precedents = defaultdict[Hashable, dict[frozenset[str], list[object]]]


@dataclass(frozen=True)
class AuditJob(Job):
    at_fault: Mapping[str, str] = field(default_factory=dict, hash=False)  # By each wrong solution's name.

    def grader(self) -> Grader:
        grader = super().grader()
        grader.new_run = partial(_Run, self.at_fault, defaultdict(dict))
        return grader


class _Run(SubmissionRun):
    def __init__(self, at_fault: Mapping[str, str], precedents: Precedents, *args: Any) -> None:
        super().__init__(*args)
        self.at_fault, self.precedents = at_fault.get(self.student.submission.name), precedents

    def _try(self, exercise: Exercise, stand_ins: tuple[str, ...], settled: Verdicts) -> ExerciseRun:
        if self.at_fault in (None, exercise.name) or not self._has_stand_ins(stand_ins):
            return super()._try(exercise, stand_ins, settled)
        checks = tuple(each.name for each in exercise.checks)
        passed = self.precedents[exercise.name, checks, stand_ins, frozenset(settled)]
        if any(self._code(names, stand_ins) in codes for names, codes in passed.items()):
            # It is still loaded, since the mistake might hinder that.
            return super()._try(exercise, stand_ins, dict.fromkeys(checks, (Outcome.PASSED, None)) | settled)
        before, self.student.asked = self.student.asked, {*exercise.names}
        run = super()._try(exercise, stand_ins, settled)
        names = frozenset(name for each in self.student.asked for name in names_in(each))
        self.student.asked |= before
        if run.outcome is Outcome.PASSED and not run.declined and (code := self._code(names, stand_ins)):
            passed.setdefault(names, []).append(code)
        return run

    def _code(self, names: Collection[str], stand_ins: Collection[str]) -> list[object] | None:
        """All that calls of these names depend on. None if there is no telling."""
        student, reach = self.student, self._reach
        asked = {name for each in student.asked for name in names_in(each)} | {*names}
        is_plain = (
            isinstance(student, PythonStudent) and student.reading is Reading.QUICK and not student.skip
        )
        if not (reach and is_plain) or ANYTHING in asked or not reach.is_stateless(asked):
            return None
        replaced = {
            each: ast.dump(each.node.args)  # Its callers may name its parameters.
            for each in map(reach.program.chosen.get, stand_ins)
            if each and isinstance(each.node, ast.FunctionDef)
        }
        rest = copy(reach)
        rest.statements = [each for each in reach.statements if each not in replaced]
        others = {path: data for path, data in student.submission.files.items() if not is_source(path)}
        return [rest.text(names, with_lines=False), list(replaced.values()), others]

    @cached_property
    def _reach(self) -> Reach | None:
        try:
            return (
                Reach(sources, self.assignment) if (sources := sources_of(self.student.submission)) else None
            )
        except ValueError, RecursionError:
            return None
