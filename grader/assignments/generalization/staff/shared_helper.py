"""One helper may grow the trees of both `fit` and `fit_own`. A fault in it is paid for in `fit`.

Only what can be seen is forgiven: a `fit_own` that gives no tree has not shown that it uses the measure.
It takes the reference to tell whether the measure learns without that helper, so the pack cannot do this.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np

from ....engine.checks import Check, Exercise, Wrong
from ....engine.grading.repairs import RepairedStudent
from ....engine.limits import Stopped
from ....engine.results import Fault, Note
from ....engine.student import ANYTHING, Student
from ....staff.course.built_in import reference_function
from .. import harness
from ..fit.cases import FIXED_SPLITS, GROWING, PICTURED
from ..fit.examples import Examples
from ..fit.repairs import repairs_of
from ..fit.result import FUNCTION as FIT
from ..fit.result import Fitted
from ..own_measure.growth import breaches_of
from ..own_measure.learning import learning_faults
from ..own_measure.nodes import FUNCTION as FIT_OWN
from ..own_measure.scores import score
from ..predict import checks as predict
from ..predict.cases import plain_cases

PAID = Note(
    "{functions[0]} grows its trees with the same faulty code as {functions[1]}. "
    "That costs points only in {functions[1]}.",
    code="shared-helper",
    params={"functions": [FIT_OWN, FIT]},
)


def forgiving(exercise: Exercise) -> Exercise:
    checks = (
        replace(check, judge=partial(_judge, check)) if check.name in ("nodes", "learns", "rules") else check
        for check in exercise.checks
    )
    return replace(exercise, checks=tuple(checks))


def _judge(check: Check, student: Student, case: Any) -> Iterator[Fault | Note]:
    findings = _findings(check, student, case)
    mended = _as_fit_is_mended(student) if _count(findings) else None
    if mended and _count(again := _findings(check, mended, case)) < _count(findings):
        student, findings = mended, [PAID, *again]
    in_fit = _faults_of_fit(student) if _count(findings) else []
    for finding in findings:
        is_paid = isinstance(finding, Fault) and any(_accounts_for(each, finding, check) for each in in_fit)
        yield PAID if is_paid else finding
        if check.name == "learns" and isinstance(finding, Fault) and (is_paid or finding.unless):
            # Another check may answer for those trees, and the measure must still be seen to learn.
            yield from learning_faults(student, _grown_by_the_course)


def _findings(check: Check, student: Student, case: Any) -> list[Fault | Note]:
    findings: list[Fault | Note] = []
    try:
        findings.extend(check.judge(student, case))
    except Wrong as wrong:
        findings.append(wrong.fault)
    # Attach the last call now, because later probes replace it.
    return [student.with_evidence(each) if isinstance(each, Fault) else each for each in findings]


def _count(findings: list[Fault | Note]) -> int:
    return sum(isinstance(each, Fault) for each in findings)


def _as_fit_is_mended(student: Student) -> Student | None:
    """Both learners under the repair that `fit` needs, if any. It has paid for that slip."""
    with suppress(Wrong, Stopped):
        if breaches_of(student, FIT, GROWING[0]) and _can_predict(student):
            for of_fit, own in zip(repairs_of(FIT), repairs_of(FIT_OWN), strict=True):
                mended = cast(Student, RepairedStudent(student, of_fit))
                if of_fit.proof and not of_fit.proof(student) and of_fit.proof(mended):
                    return cast(Student, RepairedStudent(mended, own))
    return None


def _faults_of_fit(student: Student) -> list[Fault]:
    """Empty unless `fit_own` shares its code. Every course grades `fit` on these cases, so it has paid."""
    with suppress(Wrong, Stopped):
        is_shared = student.call(FIT_OWN, PICTURED.X, PICTURED.y, via=f"{harness.__name__}:shares_growth")
        if is_shared is True and _can_predict(student):
            cases = (*GROWING, *FIXED_SPLITS)
            return [fault for case in cases for fault in breaches_of(student, FIT, case)]
    return []


def _can_predict(student: Student) -> bool:
    """A faulty `predict` may be why `fit` fails, and a stand-in would then give `fit` its points back."""
    student.asked.add(ANYTHING)  # The answer rests on all that is written.
    if predict.FUNCTION in student.stand_ins or not any(
        predict.FUNCTION in uses for uses in student.written.values()
    ):
        return True
    return not any(any(predict.judge(student, case)) for case in plain_cases(np.random.default_rng(0)))


def _accounts_for(in_fit: Fault, own: Fault, check: Check) -> bool:
    if own.diagnosis and own.diagnosis.label in ("root-only", "measure-unused"):  # Only fit_own can do this.
        return False
    if own.code == "not-highest-score":
        return in_fit.rule == "splits"
    if own.code == "poor-trees":
        return in_fit.rule in ("splits", "growth")
    return check.name != "nodes" and not in_fit.rule and _cause(in_fit) == _cause(own)


def _cause(fault: Fault) -> tuple[object, ...]:
    """Without the details, since one faulty line can raise its error in other words for other data."""
    if "node" in fault.params and not fault.rule:  # Any of the ways in which a matrix is no tree.
        return ("not-a-tree",)
    return fault.code, fault.params.get("type"), fault.params.get("expected")


def _grown_by_the_course(student: Student, case: Examples) -> Fitted:
    grow = reference_function("generalization", "grow", "grow")
    return Fitted.read(grow(case.X, case.y, partial(score, student)), case.X.shape[1])
