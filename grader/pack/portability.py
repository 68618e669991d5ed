"""Explains failures due to a library that grading lacks, which `worker/portable.py` withholds."""

import re
from dataclasses import replace
from importlib.machinery import PathFinder

from ..engine.results import CheckResult, Diagnosis, ExerciseResult

MISSING_MODULE = re.compile(r"No module named '(\w+)'")
LABEL = "not-at-grading"


def add_library_advice(result: ExerciseResult) -> ExerciseResult:
    """Add a diagnosis to each check that failed to import a library which is installed but withheld."""
    return replace(result, checks=tuple(map(_diagnose_check, result.checks)))


def _diagnose_check(check: CheckResult) -> CheckResult:
    if not check.fault or check.fault.params.get("forbidden"):
        return check
    missing = MISSING_MODULE.search(str(check.fault.params.get("detail")))
    if not missing or not PathFinder.find_spec(missing[1]):
        return check
    advice = (
        f"You have {missing[1]}, but grading does not, so the checks do without it too. "
        "Use only the libraries that README.md names."
    )
    return replace(check, fault=replace(check.fault, diagnosis=Diagnosis(LABEL, advice)))
