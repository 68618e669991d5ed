"""`split_score`: any measure will do that is not information gain, and that favours a perfect split."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

import numpy as np

from ....engine.checks import Wrong
from ....engine.feedback.display import show_call
from ....engine.results import Fault
from ....engine.student import Student
from ....trees.values import Array, as_number, misshapen
from .. import harness
from ..fit import splits
from ..fit.examples import Examples
from ..fit.splits import Split, beats
from .diagnoses import SCORE_RULES, Scored

FUNCTION = "split_score"
ANY_CALL = f"{FUNCTION}(x, y)"
NODES = ((3, 6), (9, 7), (10, 20))  # The numbers of labels 0 and 1.
MARGIN = 1e-3  # Bits. Smoothing the logarithms moves a gain by less.


def score(student: Student, x: Array, y: Array) -> float:
    value = student.call(FUNCTION, x, y)
    if (number := as_number(value)) is None or math.isnan(number):
        raise misshapen(value, "one number, and not NaN")
    return number


def scores(student: Student, offered: Sequence[Split]) -> Array:
    """In one call. If that fails, a call for each split finds the one to show."""
    with suppress(Wrong):
        values = student.call(FUNCTION, offered, via=f"{harness.__name__}:on_each")
        found = np.array(list(map(as_number, values)) if isinstance(values, list) else [], float)
        if len(found) == len(offered) and not np.isnan(found).any():
            return found
    return np.array([score(student, *harness.column_and_labels(split)) for split in offered])


def contrast(student: Student, rival: Callable[[Sequence[Split]], Array]) -> tuple[Split, ...]:
    """Two splits of one node: the student's measure prefers the first, and the rival the second."""
    for node in NODES:
        offered = splits.every_split(*node)
        if pair := splits.disagreement(offered, scores(student, offered), rival(offered), MARGIN):
            return pair
    return ()


def judge_differs(student: Student, rival: str) -> Iterator[Fault]:
    measure = splits.gain_ratio if rival == "gain ratio" else splits.gain
    differs = contrast(student, measure)
    if not (differs and contrast(student, lambda offered: -measure(offered))):
        message = f"It never prefers a split that has {'more' if differs else 'less'} {{rival}} than another."
        fault = Fault(message, call=ANY_CALL, code="same-ranking", params={"rival": rival})
        yield SCORE_RULES.explain(Scored(fault, scores(student, splits.every_split(*NODES[0]))), fault, ())


def judge_counts(student: Student, cases: Sequence[Examples]) -> Iterator[Fault]:
    """No tree can be judged by a score that changes, so this is one case, on which the later checks wait."""
    for x, y in ((case.X[:, 0], case.y) for case in cases):
        if np.ptp(x) and np.ptp(y):
            _, ordered = scores(student, [splits.split_of(x, y)] * 2)  # The second sees other random numbers.
            got = score(student, x, y)
            if not math.isclose(got, ordered, rel_tol=1e-6, abs_tol=1e-6):
                message = "The same points, sorted by x and y, get another score."
                yield Fault(message, got=f"{got:.6g}", expected=f"{ordered:.6g}", code="unstable-score")
                return


def judge_perfect(student: Student, node: tuple[int, int]) -> Iterator[Fault]:
    zeros, ones = node
    perfect = [(zeros, 0, 0, ones), (0, ones, zeros, 0)]
    useless, *found = scores(student, [(zeros // 2, ones // 2) * 2, *perfect])
    wins = beats(np.array(found), useless)
    if not wins.all():
        worst = int(wins.argmin())
        fault = Fault(
            "This perfect split does not score above one whose two sides have the same mix of labels.",
            got=f"{found[worst]:.6g}",
            expected=f"more than {useless:.6g}",
            call=show_call(FUNCTION, harness.column_and_labels(perfect[worst])),
            code="perfect-split-loses",
        )
        yield SCORE_RULES.explain(Scored(fault, np.array(found), useless), fault, ())
