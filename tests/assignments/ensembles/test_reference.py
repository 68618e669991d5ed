"""The reference agrees with scikit-learn and with the definitions."""

import itertools
import math
import sys
import tracemalloc
from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
import pandas as pd
import pytest
import sympy
from plain_modules import REFERENCE, ROOT, load_modules
from sklearn.datasets import make_classification, make_friedman1
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

modules = load_modules(REFERENCE)
entropysplit, id3tree, evaltree, prunetree, forest, evalforest, boosttree, evalboost, cart = (
    getattr(modules[name], name)
    for name in (
        *("entropysplit", "id3tree", "evaltree", "prunetree"),
        *("forest", "evalforest", "boosttree", "evalboost", "cart"),
    )
)
update, bestsplit = modules["cart"].update, modules["cart"].bestsplit

XOR = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([3, 8, 8, 3])


@cache
def dataset(name):
    """Return read-only (X, y), so that changing an argument is an error."""
    if name == "friedman":
        X, y = make_friedman1(150, 5, noise=1, random_state=0)
    elif name.endswith("classes"):
        X, y = make_classification(200, 6, n_informative=4, n_classes=int(name[0]), random_state=0)
        y = 5 * y - 3
    else:
        table = pd.read_csv(ROOT / "data" / f"{name}.csv")
        X, y = table.iloc[:, :-1].to_numpy(), table.iloc[:, -1]
        y = y.to_numpy(float) if name == "cpu_performance" else pd.factorize(y)[0]
    X = X.astype(np.float32).astype(float)  # scikit-learn sees features in single precision.
    X.flags.writeable = y.flags.writeable = False
    return X, y


def line(n):
    return np.arange(n, dtype=float)[:, None]


def leaf(label):
    return np.array([[label], [0], [0], [0], [0], [0]], float)


def walk(T, X):
    """Yield (column, rows, depth) for each reachable node, checking the links on the way."""
    pending = [(0, 0, np.arange(len(X)), 0)]
    while pending:
        column, parent, rows, depth = pending.pop()
        _, feature, cut, left, right, stored_parent = T[:, column]
        assert stored_parent == parent and bool(left) == bool(right)
        yield column, rows, depth
        if left:
            goes_left = X[rows, int(feature)] <= cut
            pending.append((int(left), column, rows[goes_left], depth + 1))
            pending.append((int(right), column, rows[~goes_left], depth + 1))


def class_weights(y, weights):
    totals = Counter()
    for label, weight in zip(y.tolist(), weights.tolist(), strict=True):
        totals[label] += weight
    return totals


def entropy(y, weights):
    totals = class_weights(y, weights)
    return -sum(w * (math.log2(w) - math.log2(totals.total())) for w in totals.values() if w)


def squared_loss(y, weights):
    return len(y) * y.var()


def split_score(impurity, goes_left, y, weights):
    assert goes_left.any() and not goes_left.all()
    return sum(impurity(y[side], weights[side]) for side in (goes_left, ~goes_left)) / weights.sum()


def assert_splits_match(stump, impurity, T, X, y, weights, maxdepth):
    """Ties make whole trees differ, so ask scikit-learn afresh at each node and compare the scores."""
    for column, rows, depth in walk(T, X):
        Xn, yn, wn = X[rows], y[rows], weights[rows]
        is_leaf = depth == maxdepth or len(set(yn)) == 1 or (Xn == Xn[0]).all()
        assert (T[3, column] == 0) == is_leaf
        if not is_leaf:
            theirs = stump.fit(Xn, yn, sample_weight=wn).apply(Xn) == 1
            ours = Xn[:, int(T[1, column])] <= T[2, column]
            expected = split_score(impurity, theirs, yn, wn)
            assert split_score(impurity, ours, yn, wn) == pytest.approx(expected, rel=1e-9, abs=1e-9)


# ---- entropysplit ----


@pytest.mark.parametrize("weighting", ["none", "even", "extreme", "zeros"])
def test_entropysplit_matches_brute_force(weighting):
    rng = np.random.default_rng(0)
    for _ in range(60):
        n, d = rng.integers(2, 41), rng.integers(1, 14)
        X = rng.integers(rng.integers(2, 9), size=(n, d)).astype(float)
        y = rng.integers(-1, rng.choice([1, 2, 40]), size=n)
        weights = {
            "none": np.ones(n),
            "even": rng.uniform(1, 9, n),
            "extreme": 10 ** (rng.uniform(-1, 1, n) * rng.choice([6, 15, 300])),
            "zeros": np.append(rng.integers(2, size=n - 1), 1.0),
        }[weighting]
        scores = {
            (feature, (low + high) / 2): split_score(entropy, f <= low, y, weights)
            for feature, f in enumerate(X.T)
            for low, high in itertools.pairwise(np.unique(f))
        }
        split = entropysplit(X, y, None if weighting == "none" else weights)
        assert (split is None) == (not scores)
        if split:
            assert [scores[split[:2]], split[2]] == pytest.approx([min(scores.values())] * 2, abs=1e-11)


def test_entropysplit_takes_lists_and_returns_plain_numbers():
    split = entropysplit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], [2, 2, 2, 2])
    assert split == (0, 0.5, 1.0)
    assert [type(value) for value in split] == [int, float, float]


@pytest.mark.parametrize("n", [0, 1, 3])
def test_equal_rows_have_no_split(n):
    assert entropysplit(np.ones((n, 2)), np.arange(n), np.ones(n)) is None


def test_a_node_without_weight_still_splits():
    assert entropysplit([[1], [2]], [0, 1], [0, 0]) == (0, 1.5, 0.0)


@pytest.mark.parametrize("low", [0.0, 5e-324, 1.0, 1 + 2**-52, -1.0, 1.7e308, -1.7e308])
def test_cuts_part_adjacent_floats(low):
    f, y = np.array([low, math.nextafter(low, math.inf)]), np.array([0, 1])
    assert f[0] <= entropysplit(f[:, None], y)[1] < f[1]
    assert f[0] <= bestsplit(f, y)[0] < f[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1], [2]], [0, 1, 1]), "2 rows but y has 3"),
        (([[1], [2]], [0, 1], [1, 1, 1]), "2 rows but weights"),
        (([[1]], [0], [1, 1]), "1 rows but weights"),
        (([1, 2], [0, 1]), "n x d"),
        (([[1], [2]], [[0], [1]]), "n labels"),
        (([[1], [2]], [0, 1], [1, math.nan]), "finite"),
        (([[1], [2]], [0, 1], [2, -1]), "negative"),
    ],
)
def test_entropysplit_explains_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        entropysplit(*arguments)


def test_entropysplit_needs_less_memory_than_a_large_input():
    X = np.random.default_rng(0).normal(size=(20_000, 50))
    y = (X[:, 37] > 0).astype(int)
    tracemalloc.start()
    feature, _, remaining = entropysplit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert feature == 37 and remaining < 1e-12
    assert peak < X.nbytes


# ---- id3tree, evaltree and prunetree ----


@pytest.mark.parametrize("name", ["iris", "heart", "digits", "2 classes", "4 classes"])
@pytest.mark.parametrize(("maxdepth", "weighted"), [(math.inf, False), (3, True), (0, True)])
def test_id3tree_matches_scikit_learn(name, maxdepth, weighted):
    X, y = dataset(name)
    weights = np.random.default_rng(0).uniform(0.1, 9, len(y)) if weighted else np.ones(len(y))
    T = id3tree(X, y, maxdepth, weights) if weighted else id3tree(X, y)
    stump = DecisionTreeClassifier(criterion="entropy", max_depth=1, random_state=0)
    assert_splits_match(stump, entropy, T, X, y, weights, maxdepth)
    for column, rows, _ in walk(T, X):
        totals = class_weights(y[rows], weights[rows])
        assert totals[T[0, column]] == max(totals.values())


@pytest.mark.parametrize("learner", [id3tree, cart])
def test_learners_split_at_zero_gain_and_stop_at_equal_rows(learner):
    X, y = XOR
    assert evaltree(learner(X, y), X).tolist() == y.tolist()
    assert learner(np.ones((4, 2)), y).shape == (6, 1)


def test_trees_may_be_deeper_than_the_recursion_limit():
    n = sys.getrecursionlimit() + 100
    X, y = line(n), np.arange(n) % 2
    T = id3tree(X, y)
    assert max(depth for _, _, depth in walk(T, X)) > sys.getrecursionlimit()
    assert np.array_equal(evaltree(prunetree(T, X, y), X), y)


def test_evaltree_predicts_as_scikit_learn_does_from_its_own_tree():
    X, y = dataset("friedman")
    model = DecisionTreeRegressor(random_state=0).fit(X[:100], y[:100])
    tree = model.tree_
    links = np.maximum([tree.children_left, tree.children_right], 0)
    T = np.vstack([tree.value.ravel(), tree.feature, tree.threshold, links, np.zeros(tree.node_count)])
    assert np.array_equal(evaltree(T, X), model.predict(X))


def test_any_layout_is_read_and_a_point_on_the_cut_goes_left():
    nan = math.nan
    T = np.array([[4, 0, 1, 3, 1, 0], [9, nan, nan, 0, 0, 0], [nan] * 6, [4, nan, nan, 0, 0, 0]]).T
    assert evaltree(T, line(3)).tolist() == [4, 4, 9]
    assert np.array_equal(prunetree(T, line(3), np.array([4, 4, 9])), T, equal_nan=True)
    assert prunetree(T, line(3), np.array([4, 9, 7]))[3:5, 0].tolist() == [0, 0]


@pytest.mark.parametrize("name", ["iris", "heart", "4 classes"])
def test_pruning_is_complete_and_no_single_collapse_beats_it(name):
    X, y = dataset(name)
    T = id3tree(X[::2], y[::2])
    T.flags.writeable = False
    X, y = X[1::2], y[1::2]
    P = prunetree(T, X, y)
    assert np.array_equal(P[[0, 1, 2, 5]], T[[0, 1, 2, 5]]) and not np.array_equal(P, T)
    before, after = evaltree(T, X) != y, evaltree(P, X) != y
    for column, rows, _ in walk(P, X):
        assert after[rows].sum() <= before[rows].sum()
        if P[3, column]:
            assert after[rows].sum() < (y[rows] != P[0, column]).sum()


# ---- Forests and boosting ----


def test_each_tree_of_a_forest_has_its_own_n_draws(monkeypatch):
    rng = np.random.default_rng(0)
    monkeypatch.setattr(np.random, "default_rng", lambda: rng)
    n = 30
    samples = [frozenset(T[0]) for T in forest(line(n), np.arange(n), 50)]  # A label names its row.
    assert len(set(samples)) == 50
    assert frozenset.union(*samples) == set(range(n))
    assert np.mean([len(sample) for sample in samples]) == pytest.approx(n * (1 - (1 - 1 / n) ** n), abs=1)


def test_votes():
    assert evalforest([leaf(label) for label in (1, 7, -2, 7)], line(2)).tolist() == [7, 7]
    assert evalforest([leaf(3)], line(1)).tolist() == [3]
    assert evalboost([(0.3, leaf(1)), (0.7, leaf(3)), (0.3, leaf(1))], line(2)).tolist() == [3, 3]


@pytest.mark.parametrize(
    ("name", "maxdepth"), [("heart", 1), ("iris", 1), ("digits", 2), ("2 classes", 2), ("4 classes", 2)]
)
def test_boosting_matches_scikit_learn(name, maxdepth):
    """In these rounds, tied splits (if any) get the same points wrong, so the two runs stay together."""
    X, y = dataset(name)
    tree = DecisionTreeClassifier(criterion="entropy", max_depth=maxdepth)
    model = AdaBoostClassifier(tree, n_estimators=10, random_state=0).fit(X, y)
    BDT = boosttree(X, y, 10, maxdepth)
    scale = 0.5 if model.n_classes_ == 2 else 1  # scikit-learn uses SAMME's alpha for two classes too.
    assert [alpha for alpha, _ in BDT] == pytest.approx(scale * model.estimator_weights_)
    assert np.array_equal(evalboost(BDT, X), model.predict(X))


def test_boosting_keeps_a_perfect_tree_and_gives_a_useless_one_no_say():
    X, y = XOR
    [(alpha, T)] = boosttree(X, y)
    assert 0 < alpha < math.inf and np.array_equal(evaltree(T, X), y)
    assert [alpha for alpha, _ in boosttree(X, y, 5, 1)] == [0]


def test_boosted_stumps_fit_an_interval():
    X, y = line(6), np.array([1, 1, 2, 2, 1, 1])
    assert np.array_equal(evalboost(boosttree(X, y, 15, 1), X), y)


# ---- CART ----


@pytest.mark.parametrize("i", [1, 2, 3])
def test_update_equals_the_definitions_on_symbols(i):
    y = sympy.symbols("y:5")

    def definitions(i):
        sides = y[:i], y[i:]
        means = [sum(side) / len(side) for side in sides]
        squares = [sum(v**2 for v in side) for side in sides]
        losses = [sum((v - m) ** 2 for v in side) / len(side) for side, m in zip(sides, means, strict=True)]
        return means + squares + losses

    updated = update(i, 5, *definitions(i)[:4], y[i])
    assert [sympy.expand(a - b) for a, b in zip(updated, definitions(i + 1), strict=True)] == [0] * 6


@pytest.mark.parametrize("name", ["cpu_performance", "friedman"])
@pytest.mark.parametrize("maxdepth", [math.inf, 2])
def test_cart_matches_scikit_learn(name, maxdepth):
    X, y = dataset(name)
    T = cart(X, y, maxdepth)
    stump = DecisionTreeRegressor(max_depth=1, random_state=0)
    assert_splits_match(stump, squared_loss, T, X, y, np.ones(len(y)), maxdepth)
    for column, rows, _ in walk(T, X):
        assert T[0, column] == pytest.approx(y[rows].mean())


def exact_loss(y, weights):
    labels = [Fraction(label) for label in y]
    return sum(label**2 for label in labels) - sum(labels) ** 2 / len(labels)


def exact_losses(f, y):
    return [split_score(exact_loss, f <= low, y, np.ones(len(y))) for low in np.unique(f)[:-1]]


@pytest.mark.parametrize("offset", [0, 1e8, -1e8])
def test_bestsplit_matches_exact_arithmetic(offset):
    rng = np.random.default_rng(0)
    for n in range(1, 30):
        f, y = np.sort(rng.integers(8, size=n)).astype(float), offset + rng.normal(size=n)
        losses, best = exact_losses(f, y), bestsplit(f, y)
        assert (best is None) == (not losses)
        if best:
            cut, loss = best
            achieved = split_score(exact_loss, f <= cut, y, np.ones(n))
            assert [loss, achieved] == pytest.approx([min(losses)] * 2, abs=1e-9)


@pytest.mark.parametrize("share_near_1e8", [1, 0.5])
def test_cart_stays_right_near_1e8(share_near_1e8):
    rng = np.random.default_rng(0)
    X = rng.uniform(size=(30, 3))
    y = 1e8 * (X[:, 1] < share_near_1e8) + rng.normal(size=30)
    T = cart(X, y)
    assert np.array_equal(evaltree(T, X), y)
    for column, rows, _ in walk(T, X):
        if T[3, column]:
            goes_left = X[rows, int(T[1, column])] <= T[2, column]
            best = min(min(exact_losses(f, y[rows])) for f in X[rows].T)
            assert split_score(exact_loss, goes_left, y[rows], np.ones(len(rows))) == pytest.approx(best)
