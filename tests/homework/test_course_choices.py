"""What a course adds to the rules: its own data and criterion. And what it is told when it errs."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from plain_learner import HEADING, PlainTree, lost, marker

from treegrade.api import Data, Rules, adaboost, bagging, gradient_boosting, tree

pytestmark = pytest.mark.slow

RULES = Rules("gini", zero_gain="split")
X = np.random.default_rng(0).normal(size=(90, 3)).round(1)
Y = (X[:, 0] * X[:, 1] > 0.2).astype(int)


def train(code, X, y, max_depth):
    return code.work(X, y, max_depth=max_depth)


def predict(code, model, X):
    return model.predict(X)


def marked(rules=RULES, theirs=RULES, work=PlainTree, explained=False, **options):
    return marker(tree(*HEADING, train, predict, rules, **options))(explained, work=partial(work, theirs))


def test_a_course_s_own_criterion_decides():
    own = Rules(lambda y: 1 - np.mean(y) ** 2 - (1 - np.mean(y)) ** 2, task="classification")
    assert lost(marked(own)) == []
    assert marked(own, Rules("entropy")).diagnoses == ["splits-by-entropy"]


@pytest.mark.parametrize(("depth", "checks"), [(6, []), (1, ["accuracy"])])
def test_the_bar_holds_on_the_course_s_data(depth, checks):
    result = marked(data=Data(X, Y, bar=0.95, max_depth=depth))
    assert "data" in [check.name for check in result.checks]
    assert lost(result) == checks


def test_a_mistake_that_lowers_the_accuracy_costs_once():
    result = marked(theirs=replace(RULES, depth_from=1), data=Data(X, Y, bar=0.999, max_depth=3))
    assert lost(result) == ["depth"]


def test_a_failure_is_shown_on_a_small_case_beside_a_right_tree():
    (fault,) = marked(theirs=replace(RULES, depth_from=-1), explained=True).faults
    scope = {"np": np, "work": partial(PlainTree, replace(RULES, depth_from=-1))}
    *steps, last = fault.call.splitlines()
    exec("\n".join(steps), scope)
    assert len(scope["y"]) <= 7
    assert str(eval(last, scope)) == fault.got != fault.expected
    (figure,) = fault.figures
    assert "yours: " in figure.data["nodes"][figure.data["marked"]]["text"]


class Reordering(PlainTree):
    def predict(self, X):
        return sorted(super().predict(X))


class Rounding(PlainTree):
    def __init__(self, rules, X, y, **settings):
        super().__init__(rules, X.round(2), y, **settings)

    def predict(self, X):
        return super().predict(X.round(2))


class Memorising:
    def __init__(self, rules, X, y, **settings):
        self.X, self.y = X, y

    def predict(self, X):
        return self.y[abs(X[:, None] - self.X).sum(2).argmin(1)]


@pytest.mark.parametrize(
    ("work", "check", "diagnosis"),
    [(Reordering, "prediction", "rows-reordered"), (Rounding, "kinds", "close-values")],
)
def test_a_slip_outside_the_rules_costs_one_check(work, check, diagnosis):
    result = marked(work=work)
    assert (lost(result), result.diagnoses) == ([check], [diagnosis])


def test_a_learner_that_is_no_tree_earns_a_third_at_most():
    assert marked(work=Memorising).share <= 1 / 3


def test_the_handout_is_told_the_rules():
    said = " ".join(
        tree(*HEADING, train, predict, replace(RULES, tied_features="first", min_leaf=3)).statement
    )
    for words in (
        "fall in Gini impurity",
        "depth from 0",
        "even where no split gains",
        "take the first",
        "size is 3",
    ):
        assert words in said


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: Rules("Gini"), "criterion cannot be 'Gini'. Choose from"),
        (lambda: Rules(None), "also give task="),
        (lambda: Rules(("gini", "squared error")), "Every criterion must be one for classification"),
        (lambda: Rules(labels=(1,)), "two or more different classes"),
        (lambda: Rules(zero_gain=True), "zero_gain cannot be True"),
        (
            lambda: tree(*HEADING, lambda code, X, y, depth: 0, predict, RULES),
            "cannot take 'depth'. Choose from: max_depth",
        ),
        (lambda: tree(*HEADING, train, predict, RULES, Data(X, Y + 1)), "has the label 2"),
        (lambda: tree(*HEADING, train, predict, RULES, Data(X, Y, min_leaf=2)), "which train does not take"),
        (lambda: Data(X, Y, bar=80), "between 0 and 1"),
        (lambda: bagging(*HEADING, train, predict, RULES), "must take `trees`"),
        (lambda: adaboost(*HEADING, train, predict, Rules("squared error")), "rules for classification"),
        (lambda: gradient_boosting(*HEADING, train, predict, RULES), "rules for regression"),
    ],
)
def test_a_mistake_in_a_course_is_named(mistake, words):
    with pytest.raises(ValueError, match=words):
        mistake()


def test_state_that_outlives_a_model_costs_one_check():
    models = []

    def first_model(rules, X, y, **settings):
        models.append(PlainTree(rules, X, y, **settings))
        return models[0]

    exercise = tree(*HEADING, train, predict, RULES)
    result = marker(exercise)(work=partial(first_model, RULES), reload=models.clear)
    assert (lost(result), result.diagnoses) == (["again"], ["keeps-state"])


def test_a_learner_must_not_fail_beyond_the_range_of_its_data():
    class Bounded(PlainTree):
        def __init__(self, rules, X, y, **settings):
            super().__init__(rules, X, y, **settings)
            self.highest = X.max()

        def predict(self, X):
            assert X.max() <= self.highest
            return super().predict(X)

    assert marked(work=Bounded).share < 1
