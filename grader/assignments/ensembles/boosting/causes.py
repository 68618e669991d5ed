"""Which check a fault in a later round counts against.

The weights and the alphas feed each other, so a mistake in either spoils both from the second round on.
First rounds have equal weights, and so show whether the formula of alpha is to blame.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

from ....engine.checks import Interruption, Wrong
from ....engine.results import Fault
from ....engine.student import Student
from ....trees.boosting import Model, follows_own_alphas, odds
from ..probing import caught
from .cases import BALANCED, Boost, balanced_cases, mixed, on_line, train


def judge(student: Student, case: Boost) -> Iterator[Fault]:
    """For the checks that come after those of the weights and the alphas."""
    try:
        model = train(student, case)
    except Wrong as wrong:
        is_late = case.rounds > 10 and _runs_out_of_range(student, case)
        yield _unless(wrong.fault, "reweighting", "alphas") if is_late else wrong.fault
        return
    for fault in case.faults(model):
        if fault.code == "stopped-early":
            yield _unless(fault, "first", "reweighting")
        else:
            yield _unless(fault, "first", "reweighting", "alphas") if _is_later(fault) else fault


def judge_first(student: Student, case: Boost) -> Iterator[Fault]:
    for fault in case.faults(model := train(student, case)):
        if fault.rule == "first" or not model:
            yield replace(fault, rule="first")


def judge_weights(student: Student, case: Boost) -> Iterator[Fault]:
    faults = list(case.faults(model := train(student, case)))
    rules = {fault.rule for fault in faults}
    for fault in faults:
        if fault.rule == "first":
            yield fault
        elif fault.code == "stopped-early" and len(model) == 1 and _is_balanced(case):
            yield replace(fault, rule=None, unless=("first",))  # No second tree shows any weights.
        elif fault.rule == "reweighting":
            if "first" in rules and "alphas" in rules and _is_balanced(case):
                yield replace(fault, unless=())  # Wrong trees, and no sign of the right weights either.
            elif follows_own_alphas(model, case.sample, case.maxdepth) and not has_sound_formula(student):
                yield replace(fault, rule="alphas")
            else:
                yield _unless(fault, "alphas")


def judge_alphas(student: Student, case: Boost) -> Iterator[Fault]:
    faults = list(case.faults(model := train(student, case)))
    wrong = [fault for fault in faults if fault.rule == "alphas" and "rounds" not in fault.unless]
    is_hidden = len(model) < 2 or any(fault.rule == "reweighting" for fault in faults)
    if not (wrong or is_hidden):
        return
    if has_sound_formula(student):
        yield from (_unless(fault, "first", "reweighting") for fault in wrong)
    elif wrong:
        yield from wrong
    elif _is_balanced(case):
        message = "The first tree's alpha does not change with its error as it should."
        yield Fault(message, code="alpha-ignores-error")


def judge_idea(student: Student, _: None) -> Iterator[Fault]:
    """Rounds that differ show new weights. A loop that a slip ends at once is given the benefit of doubt."""
    case = student.fit(balanced_cases(4)[0])
    model = train(student, case)
    if alphas_vary(model):
        return
    if len({tree.predict(case.sample.X).tobytes() for _, tree in model}) > 1:
        # Trees on random samples differ too, but then a full first tree misses some row.
        if not any(judge_first(student, student.fit(on_line([-1, 1] * 5, 2, 9)))):
            return
    elif len(model) == 1 and _has_loop(student) and has_sound_formula(student):
        return
    train(student, case)  # The last call is the one that is shown.
    yield Fault("No round learns from the mistakes of the one before.", code="no-boosting")


def alphas_vary(model: Model) -> bool:
    return any(not math.isclose(alpha, model[0][0]) for alpha, _ in model[1:])


def has_sound_formula(student: Student) -> bool:
    """Whether first alphas go with their errors. Where they are scaled to a sum of 1, that cannot be seen."""
    ratios = []
    for case in map(student.fit, balanced_cases(2)):
        if not (model := train(student, case)):
            return False
        if alphas_vary(model) and math.isclose(sum(alpha for alpha, _ in model), 1):
            return True
        alpha, tree = model[0]
        error = (tree.predict(case.sample.X) != case.sample.y).mean()
        ratios.append(alpha / math.log(odds(error, 2)) if 0 < error < 0.5 else math.nan)
    return ratios[0] > 0 and math.isclose(*ratios, rel_tol=1e-4)


def _runs_out_of_range(student: Student, case: Boost) -> bool:
    """Whether it takes many rounds to crash, as when wrong weights overflow."""
    depth = int(case.maxdepth)
    few, many = (caught(train, student, replace(case, options=(nt, depth))) for nt in (2, case.rounds))
    caught(train, student, case)  # The last call is the one that is shown.
    return isinstance(many, Wrong) and not isinstance(few, Wrong)


def _has_loop(student: Student) -> bool:
    try:
        return not train(student, student.fit(mixed(BALANCED[0], 0, 1)))
    except Interruption:
        return True


def _is_balanced(case: Boost) -> bool:
    counts = case.sample.membership.sum(1)
    return bool(counts.min() == counts.max() == 10)


def _is_later(fault: Fault) -> bool:
    return fault.rule in ("reweighting", "alphas") and fault.params["tree"] > 1


def _unless(fault: Fault, *checks: str) -> Fault:
    return replace(fault, unless=(*fault.unless, *checks))
