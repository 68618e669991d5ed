from functools import partial

import pytest

from treegrade.homework.learner import Learner
from treegrade.staff.adopt.inference import Inference, Unexplained
from treegrade.trees.rules import Rules

pytestmark = pytest.mark.slow

GINI = "1 - sum((y.count(c) / len(y)) ** 2 for c in set(y))"
ENTROPY = GINI, "-sum(y.count(c) / len(y) * math.log2(y.count(c) / len(y)) for c in set(y))"
VARIANCE = GINI, "sum((v - sum(y) / len(y)) ** 2 for v in y) / len(y)"
MEAN = "max(y, key=y.count)", "sum(y) / len(y)"
NEEDS_GAIN = "None, math.inf", "None, len(rows) * _impurity([y[i] for i in rows]) - 1e-9"
CUTS = "sorted({X[i][j] for i in rows})[:-1]"


def train(code, X, y, max_depth, min_split):
    return code._grow(X.tolist(), y.tolist(), max_depth, min_split)


def predict(code, model, X):
    return [code._walk(model, x) for x in X.tolist()]


@pytest.fixture
def infer(solution, bench):
    def infer(*edits):
        on = bench(solution(*edits))
        student = partial(on.student, [on.work.named("_grow"), on.work.named("_walk")])
        inference = Inference(student, Learner(train, predict, Rules()), [])
        return inference.rules(), [each.topic for each in inference.concessions]

    return infer


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([], Rules("gini", labels=(0, 1, 2), zero_gain="split")),
        (
            [ENTROPY, NEEDS_GAIN, ("depth=0", "depth=1"), (">= least", "> least")],
            Rules("entropy", labels=(0, 1, 2), zero_gain="stop", depth_from=1, small_nodes="up to"),
        ),
        ([VARIANCE, MEAN], Rules("squared error", zero_gain="split")),
        (
            [ENTROPY, ("x[j] <= cut", "x[j]")],
            Rules("entropy", labels=(0, 1, 2), features="categorical", zero_gain="split"),
        ),
    ],
)
def test_the_rules_are_found(edits, expected, infer):
    assert infer(*edits) == (expected, [])


def test_inputs_on_which_the_solution_fails_are_left_out(infer):
    rules, left_out = infer(
        ("max(y, key=y.count)", "int(2 * sum(y) > len(y))"),
        (
            "    if best is None:",
            "    assert len({str(X[i]) for i in rows}) >= len(set(labels))\n    if best is None:",
        ),
    )
    assert (rules.labels, rules.conflicts, left_out) == ((0, 1), False, ["classes", "conflicts"])


def test_a_free_threshold_is_not_taken_in_silence(infer):
    rules, conceded = infer((CUTS, f"{CUTS}[::2]"))
    assert (rules.criterion, rules.threshold, conceded) == ("gini", None, ["threshold"])


@pytest.mark.parametrize("edit", [("len(side) * _impurity", "_impurity"), ("max(y, key", "min(y, key")])
def test_no_rules_explain_a_wrong_solution(edit, infer):
    with pytest.raises(Unexplained):
        infer(edit)
