"""`fit_own` must keep the other rules of `fit`, but does not pay again where `fit` breaks them too."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ....engine.checks import Wrong
from ....engine.feedback.display import show_call
from ....engine.feedback.explanation import way_of_failing
from ....engine.grading.exercise_run import CHANGED
from ....engine.limits import Stopped
from ....engine.results import Fault, Note
from ....engine.student import Student
from ....trees.growth import Growth
from ..fit.diagnoses import explain_fit
from ..fit.examples import Examples
from ..fit.result import FUNCTION as FIT
from ..fit.result import fitted
from .nodes import FUNCTION, own_faults

SHARED = Note(
    "{functions[0]} breaks a rule that {functions[1]} breaks too. That costs points only in {functions[1]}.",
    code="shared-fault",
    params={"functions": [FUNCTION, FIT]},
)


def breaches_of(student: Student, function: str, case: Examples) -> list[Fault]:
    try:
        result, changed = fitted(student, function, case), student.changed
    except Wrong as wrong:
        return [replace(wrong.fault, call=show_call(function, (case.X, case.y)))]
    finally:
        student.changed = []
    if function == FUNCTION:
        faults = list(own_faults(student, case, result))
    else:
        faults = [fault for _, fault in result.findings(Growth(result.tree, case, None))]
    return faults + [Fault("It changed its arguments.", diagnosis=CHANGED, code="changed-argument")] * bool(
        changed
    )


def kind(fault: Fault) -> str:
    """Equal for the same mistake in either learner, wherever in the code it is made."""
    return repr(way_of_failing(replace(fault, place=None)))


def judge_rules(student: Student, cases: Sequence[Examples]) -> Iterator[Fault | Note]:
    """The two learners may share their code, and then a mistake in it has been paid for in `fit`."""
    breaches: list[tuple[Examples, Fault]] = []
    for case in cases:
        try:
            faults = breaches_of(student, FUNCTION, case)
        except Stopped:
            if not _stops(student, case):
                raise
            yield SHARED
            break
        yield from (fault for fault in faults if fault.rule == "nodes")
        breaches += [(case, fault) for fault in faults if fault.rule != "nodes"]
    if not breaches:
        return
    paid: set[str] = set()
    with suppress(Stopped):
        paid.update(kind(fault) for case in cases for fault in breaches_of(student, FIT, case))
    for case, fault in breaches:
        if kind(fault) not in paid:
            with suppress(Stopped):
                fault = explain_fit(student, case, fault, FUNCTION)
            yield replace(fault, rule="rules")
            return
    yield SHARED


def _stops(student: Student, case: Examples) -> bool:
    try:
        breaches_of(student, FIT, case)
    except Stopped:
        return True
    return False
