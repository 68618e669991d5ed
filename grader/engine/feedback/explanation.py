"""Turns a fault into feedback, once the score is settled: its smallest case, and its likely cause."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ..checks import Explain, Interruption, Referred
from ..limits import Stopped
from ..results import Diagnosis, Fault
from ..student import Student
from .beginners import RULES as BEGINNERS_SLIPS

MAX_TRIES = 150
NUMBERS = re.compile(r"-?\d[\d.,e+-]*|\bnan\b|\binf\b", re.IGNORECASE)

# Errors whose cause does not depend on the exercise, by the fault's code and the error's type.
PYTHON_ERRORS = {
    ("raised", "NameError"): Diagnosis(
        "undefined-name", "Check its spelling, and that this file imports it."
    ),
    ("not-loaded", "SyntaxError"): Diagnosis(
        "syntax-error", "Python cannot read this function. Look at that line and the one above."
    ),
    ("not-loaded", "IndentationError"): Diagnosis(
        "syntax-error", "Python cannot read this function. Check the indentation."
    ),
    ("raised", "NotImplementedError"): Diagnosis(
        "unfinished", "Remove the stub's `raise` once the code is written."
    ),
    ("raised", "EOFError"): Diagnosis("asks-for-input", "Nobody is there to type. Use only the arguments."),
    ("raised", "SystemExit"): Diagnosis("exits", "Return the result instead of ending the program."),
}
FORBIDDEN_IMPORT = Diagnosis("ready-made-learner", "Write it yourself. You may use NumPy and the given code.")


def teach(
    student: Student,
    faults_of: Callable[[Any], Iterable[Fault]],
    case: Any,
    fault: Fault,
    explain: Explain | None,
) -> Fault:
    """`faults_of` judges a case afresh. The fault stays as it was wherever that goes wrong."""
    with suppress(Referred, Stopped), np.errstate(all="ignore"):
        for case, fault in _shrink(student, faults_of, case, fault):  # noqa: B007, B020
            pass
    if fault.params.get("forbidden"):
        return replace(fault, diagnosis=FORBIDDEN_IMPORT)
    cause = PYTHON_ERRORS.get((fault.code, str(fault.params.get("type"))))
    if cause and not fault.diagnosis:
        return replace(fault, diagnosis=cause)
    if explain:
        # NumPy must not warn, as a wrong result may hold any number.
        with suppress(Interruption, Stopped), np.errstate(all="ignore"):
            fault = explain(student, student.fit(case), fault)
    return fault if fault.diagnosis else BEGINNERS_SLIPS.explain(fault, fault, fault.figures)


def _shrink(
    student: Student, faults_of: Callable[[Any], Iterable[Fault]], case: Any, fault: Fault
) -> Iterable[tuple[Any, Fault]]:
    """Ever smaller cases that fail in the same way."""
    kind, candidates = way_of_failing(fault), _smaller(case)
    for _ in range(MAX_TRIES):
        if (candidate := next(candidates, None)) is None:
            return
        if same := next((each for each in faults_of(candidate) if way_of_failing(each) == kind), None):
            yield candidate, student.with_evidence(same)
            candidates = _smaller(candidate)


def _smaller(case: Any) -> Any:
    return iter(case.smaller() if hasattr(case, "smaller") else ())


def way_of_failing(fault: Fault) -> object:
    """Equal for two faults that differ only in their numbers."""
    return fault.rule, fault.place, fault.code, _words(fault.params if fault.code else fault.message)


def _words(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [(key, words) for key in sorted(value) if (words := _words(value[key]))]
    if isinstance(value, list | tuple):
        return [word for item in value for word in _words(item)]
    if isinstance(value, int | float) and not isinstance(value, bool):
        return []
    return NUMBERS.sub("", str(value)).split()
