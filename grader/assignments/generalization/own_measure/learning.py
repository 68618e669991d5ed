"""The student's measure must learn. Reports then compare it with information gain."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

import numpy as np

from ....engine.checks import Wrong
from ....engine.limits import Stopped
from ....engine.results import Fault, Note
from ....engine.student import Student
from ..distribution import Distribution, distribution
from ..fit.examples import Examples, examples
from ..fit.result import FUNCTION as FIT
from ..fit.result import Fitted, usable_fit
from ..gap_curve.checks import chart
from .nodes import FUNCTION, own_faults, own_tree

MAX_ERROR = 0.18  # Choosing by the count of errors gives about 0.08, and always the first feature 0.28.
# On the homework's distribution even a constant score does well, so here most features are noise.
_X = distribution(10).X
TASK = Distribution(_X, (_X[:, 2] + 1 - _X[:, 5] + _X[:, 7]) // 2, np.full(len(_X), 1 / len(_X)))
TASKS, TASK_SIZE = 6, 80
SIZES, REPEATS = [10, 20, 40, 80, 160], 4


def judge_learns(student: Student, _: None) -> Iterator[Fault | Note]:
    faults = list(learning_faults(student, own_tree))
    if faults:  # The measure is to blame only if the trees follow it.
        case = next(_training_sets())
        strays = any(each.rule == "nodes" for each in own_faults(student, case, own_tree(student, case)))
        yield from (replace(fault, unless=("nodes",) * strays) for fault in faults)
    else:
        with suppress(Wrong, Stopped):  # A picture costs no points.
            yield _comparison(student)


def _training_sets() -> Iterator[Examples]:
    rng = np.random.default_rng(0)
    return (Examples(*TASK.sample(rng, TASK_SIZE)) for _ in range(TASKS))


def learning_faults(student: Student, grow: Callable[[Student, Examples], Fitted]) -> Iterator[Fault]:
    errors = []
    for case in _training_sets():
        tree = grow(student, case).tree
        for node, here in zip(tree.nodes, tree.reach(case.X), strict=True):  # Only the splits are judged.
            node.prediction = float(2 * case.y[here].sum() > here.sum())
        errors.append(TASK.error(tree))
    if np.mean(errors) >= MAX_ERROR:
        message = "Its trees do not find the three features of ten that decide the label."
        got = f"a mean true error of {np.mean(errors):.3f}"
        yield Fault(message, None, got, f"below {MAX_ERROR}", code="poor-trees")


def _comparison(student: Student) -> Note:
    rng, truth = np.random.default_rng(0), distribution(10)
    cases = [examples(rng, 10, m) for m in SIZES for _ in range(REPEATS)]
    results = {"own measure": [own_tree(student, case) for case in cases]}
    by_gain = list(takewhile(bool, (usable_fit(student, case) for case in cases)))
    if len(by_gain) == len(cases):
        results = {"information gain": list(filter(None, by_gain))} | results
    series = {}
    for name, trees in results.items():
        pairs = zip(cases, trees, strict=True)
        gaps = [abs(each.training_error(case.X, case.y) - truth.error(each.tree)) for case, each in pairs]
        series[name] = np.reshape(gaps, (-1, REPEATS)).mean(1).tolist()
    message = "The trees of your {functions:and}, on the same data at k = 10."
    figure = chart(f"The exact gap, over {REPEATS} trees for each m", SIZES, series)
    functions = [FIT, FUNCTION] if len(series) > 1 else [FUNCTION]
    return Note(message, figures=(figure,), code="measures-compared", params={"functions": functions})
