"""The checks as pytest tests. Verdicts come from a worker; for a debugger, the case is run again in here."""

import ast
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import TracebackType
from typing import Any

import numpy as np
import pytest

from ..engine.checks import Check, Exercise, Wrong
from ..engine.grading.grader import Grader
from ..engine.limits import Stopped
from ..engine.results import CheckResult, ExerciseResult, Fault, Outcome
from ..text import decode
from ..views.text import describe
from .choices import Choices
from .inside import Crash, Inside
from .work import read_work


def checks(folder: Path) -> list[Any]:
    """The parameters of the test: an exercise's name and a check's."""
    return [(each.name, check.name) for each in Choices.of(folder).select() for check in each.checks]


class Homework:
    """Grades each exercise once, when the first of its tests runs."""

    def __init__(self, folder: Path, grader: Grader, post_mortem: bool) -> None:
        self.folder, self.grader, self.post_mortem = folder, grader, post_mortem
        self.work = read_work(folder)
        self.results: dict[str, ExerciseResult] = {}
        self.has_breakpoint = any(map(_has_breakpoint, self.work.sources.values()))

    @cached_property
    def inside(self) -> Inside:
        return Inside(self.folder, self.work, self.grader.assignment, self.grader.settings)

    def require(self, exercise_name: str, check_name: str) -> None:
        if exercise_name not in self.results:
            self.results[exercise_name] = self.grader.grade(self.work, [exercise_name])[exercise_name]
        results = self.results[exercise_name]
        result = next(each for each in results.checks if each.name == check_name)
        place = None
        is_live = self.has_breakpoint or _is_debugging()
        can_rerun = result.outcome is not Outcome.UNSTARTED and results.file.endswith(".py")
        if can_rerun and (is_live or (self.post_mortem and result.fault)):
            place = self._rerun(exercise_name, result)
        if result.outcome is Outcome.PASSED:
            return
        message = _message(results, result)
        if place and self.post_mortem:
            __tracebackhide__ = True
            raise AssertionError(message).with_traceback(place)
        if not result.fault and (results.faults or self.post_mortem):
            pytest.skip(message)  # Another test shows the cause, or there is nothing to debug.
        pytest.fail(message, pytrace=False)

    def _rerun(self, exercise_name: str, result: CheckResult) -> TracebackType | None:
        """Says where the student's code ended."""
        exercise = next(each for each in self.grader.exercises if each.name == exercise_name)
        check = next(each for each in exercise.checks if each.name == result.name)
        self.inside.place = None
        with suppress(Crash, Wrong):
            if call := _reported_call(result.fault):
                self.inside.call(*call)
            else:
                # A rule can be broken by another check's case.
                others = [each for each in exercise.checks if each is not check and result.fault]
                any(self._breaks(exercise, each, check) for each in (check, *others))
        return self.inside.place

    def _breaks(self, exercise: Exercise, check: Check, rule: Check) -> bool:
        for seed, case in self.grader.cases(exercise, check):
            self.inside.seed = seed
            with suppress(Stopped):
                for finding in check.judge(self.inside, case):
                    if isinstance(finding, Fault) and (finding.rule or check.name) == rule.name:
                        return True
        return False


def _reported_call(fault: Fault | None) -> tuple[Any, ...] | None:
    """The name and arguments of the call that the message shows, unless they were too large to print."""
    if fault is None or fault.call is None:
        return None
    name, _, arguments = fault.call.partition("(")
    try:
        return (name, *eval(f"pack({arguments}", {"np": np, "pack": lambda *args: args}))  # The judge's text.
    except SyntaxError, NameError, TypeError:
        return None


def _message(results: ExerciseResult, result: CheckResult) -> str:
    if result.fault:
        return describe(result)
    if result.outcome is Outcome.UNSTARTED:
        return f"{results.name} is not written yet. It goes in {results.file}."
    notes = " ".join(note.text for note in results.notes)
    return notes or f"It waits until the failing checks of {results.name} pass."


def _is_debugging() -> bool:
    """Editors use pydevd, which needs no trace function. Coverage sets one, and is no debugger."""
    if sys.monitoring.get_tool(sys.monitoring.DEBUGGER_ID):  # As pdb does.
        return True
    return "pydevd" in sys.modules or (sys.gettrace() is not None and "coverage" not in sys.modules)


def _has_breakpoint(source: bytes) -> bool:
    with suppress(SyntaxError, ValueError):
        called = (
            ast.unparse(node.func)
            for node in ast.walk(ast.parse(decode(source)))
            if isinstance(node, ast.Call)
        )
        return any(name == "breakpoint" or name.endswith("set_trace") for name in called)
    return False
