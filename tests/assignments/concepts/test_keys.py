"""Every version's key that can be computed is computed here, from its words and by another route."""

import re
from fractions import Fraction
from functools import cache, partial
from itertools import count, permutations, product
from math import log2, prod, sqrt

import numpy as np
import pytest
from scipy.stats import binom, entropy
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

from treegrade.assignments.concepts.sheet import QUESTIONS
from treegrade.assignments.concepts.staff.questions import versions


def bits(counts):
    return entropy(counts, base=2)


def gini(counts):
    return 1 - sum((each / sum(counts)) ** 2 for each in counts)


def root_gini(counts):
    return sqrt(gini(counts))


def minority(counts):
    return min(counts) / sum(counts)


def left_over(impurity, *children):
    return np.average([impurity(child) for child in children], weights=[sum(child) for child in children])


def gain(impurity, *children):
    return impurity(np.sum(children, axis=0)) - left_over(impurity, *children)


def cube(d):
    return list(product((0, 1), repeat=d))


def fewest_leaves(function, d):
    """Of any tree for a Boolean function, by trying every order of tests."""

    @cache
    def leaves(table):
        if len(set(table)) == 1:
            return 1
        grid = np.reshape(table, (2,) * int(log2(len(table))))
        halves = ([tuple(grid.take(side, axis).flat) for side in (0, 1)] for axis in range(grid.ndim))
        return min(leaves(low) + leaves(high) for low, high in halves)

    return leaves(tuple(bool(function(row)) for row in cube(d)))


def grown(X, y):
    return DecisionTreeClassifier(criterion="entropy", random_state=0).fit(X, y)


def only(candidates):
    [one] = candidates
    return one


def variance(counts):
    return np.var([1] * counts[0] + [0] * counts[1])


def numbers(text):
    return [float(each) if "." in each else int(each) for each in re.findall(r"\b\d+(?:\.\d+)?", text)]


def pairs(text):
    return [tuple(numbers(each)) for each in re.findall(r"\(\d+(?:, \d+)+\)", text)]


def true(options):
    return only(option for option, is_true in options.items() if is_true)


def extreme(pick, options):
    return true({option: value == pick(options.values()) for option, value in options.items()})


def rule(text):
    first, label, _, second = re.findall(r"(?:[PQ] is|it says) (\w+)", text)

    def says_yes(p, q):
        return label == "yes" if p == (first == "true") else q == (second == "true")

    rules = "P or not Q", "Q or not P", "P and not Q", "Q and not P"
    return true(
        {
            each: all(bool(eval(each, {"P": p, "Q": q})) == says_yes(p, q) for p, q in cube(2))
            for each in rules
        }
    )


def leaf_depths(splits, branches):
    depths = [0]
    for _ in range(splits):
        depths += [depths.pop() + 1] * branches
    return depths


def leaves(text):
    children = ["zero", "one", "two", "three", "four", "five"].index(re.search(r"(\w+) children", text)[1])
    return len(leaf_depths(*numbers(text), children))


def rows_of_two_rules(text):
    """In a tree that tests x0, and then x1 where that is true."""
    parent = {row for row in cube(3) if row[0]}
    left, right = ({row for row in parent if row[1] == side} for side in (0, 1))
    rows = left & right if "both" in text else left | right
    return true({"rows of their common parent": rows == parent, "no rows, whatever the tree": not rows})


def growth(text):
    def functions(d):
        return len(cube(len(cube(d))))

    def leaves(d):
        return fewest_leaves(lambda row: sum(row) % 2, d)

    def nodes(d):
        return 2 * fewest_leaves(all, d) - 1

    if "truth table" in text:
        steps = [(len(cube(d)), functions(d)) for d in (1, 2, 3)]
    else:
        size = leaves if "largest" in text else nodes if "AND" in text else functions
        steps = [(size(d), size(d + 1)) for d in (1, 2)]
    rules = {"N^2": "n**2", "2N": "2*n", "2^N": "2**n", "N + 2": "n+2"}
    return true({each: all(eval(rules[each], {"n": n}) == then for n, then in steps) for each in rules})


def function_by_leaves(text):
    sizes = {
        "all ten of them are true": fewest_leaves(all, 7),
        "at least one of the ten is true": fewest_leaves(any, 7),
        "an odd number of them are true": fewest_leaves(lambda x: sum(x) % 2, 7),
        "the first two of them are equal": fewest_leaves(lambda x: x[0] == x[1], 7),
    }
    return extreme(max if "most" in text else min, sizes)


def leaves_of_a_formula(text):
    formula, names = re.search(r"for (.*), if", text)[1].replace("xor", "^"), re.findall(r"x\d", text)
    return fewest_leaves(lambda row: eval(formula, dict(zip(names, row, strict=True))), len(names))


def leaves_of_more_features(text):
    function = {"OR": any, "AND": all, "XOR": lambda x: sum(x) % 2}[re.search(r"an ([A-Z]+)", text)[1]]
    before, after = fewest_leaves(function, 4), fewest_leaves(function, 6 if "pair" in text else 5)
    return true(
        {
            "there are two more": after == before + 2,
            "their number doubles": after == 2 * before,
            "there is one more": after == before + 1,
            "their number is squared": after == before**2,
        }
    )


def measure(text):
    def best(impurity, copies):
        splits = [[(8 * copies, 2), (2 * copies, 8)], [(10 * copies, 6), (0, 4)]]
        return np.argmin([left_over(impurity, *split) for split in splits])

    measures = {
        "the entropy of the labels": bits,
        "the square root of Gini": root_gini,
        "the minority class's share": minority,
        "the variance of the labels": variance,
    }
    if "copied" in text:
        return true({name: best(each, 1) == best(each, 10) for name, each in measures.items()})
    if "gain nothing" in text:
        children = [(percent, 100 - percent) for percent in numbers(text)]
        return true({name: np.isclose(gain(each, *children), 0) for name, each in measures.items()})
    return extreme(max if "largest" in text else min, {name: each((5, 5)) for name, each in measures.items()})


def error_at_a_gini(text):
    error = min(np.roots([-2, 2, -numbers(text)[-1]]))
    return true(
        {
            "more than 0.2": error > 0.2,
            "from 0.1 to 0.2": 0.1 <= error <= 0.2,
            "less than 0.05": error < 0.05,
            "from 0.05 to 0.09": 0.05 <= error <= 0.09,
        }
    )


def weighted_variance(text, ddof=0):
    targets = numbers(text)
    return np.average([np.var(side, ddof=ddof) for side in (targets[:2], targets[2:])], weights=[2, 4])


def quantity(text):
    def measures(*children, base=2):
        information = partial(entropy, base=base)
        split, gained = information([sum(child) for child in children]), gain(information, *children)
        return np.array([split, gained, gained / split, left_over(gini, *children)])

    if "shuffled" in text:
        labellings = set(permutations([0, 0, 1, 1, 1]))
        sides = ([np.bincount(side, minlength=2) for side in (each[:2], each[2:])] for each in labellings)
        truths = np.ptp([measures(*each) for each in sides], axis=0) < 1e-12
    elif "base" in text:
        truths = np.isclose(measures((3, 1), (1, 5)), measures((3, 1), (1, 5), base=10)) & [1, 1, 1, 0]
    else:
        truths = np.isclose(measures((2, 0), (1, 0), (0, 5)), 0 if "zero" in text else bits((3, 5)))
    names = "its split information", "its information gain", "its gain ratio", "its weighted Gini"
    return true(dict(zip(names, truths, strict=True)))


def gain_inside(text):
    gained = gain(bits, (3, 0), (0, 5)) if "shape" in text else gain(bits, (3, 5))
    values = {"exactly zero": 0, "the branch's entropy": bits((3, 5)), "one bit": 1}
    return true({option: np.isclose(gained, value) for option, value in values.items()})


def tree_for_ages(text):
    condition = re.search(r"exactly when (.*?)\. ", text)[1]
    tree = grown(np.arange(100)[:, None], [eval(condition, {"age": age}) for age in range(100)])
    return true(
        {
            "tests age once on each path": tree.get_depth() == 1,
            "tests age three times in all": tree.get_n_leaves() - 1 == 3,
            "ends in four leaves or more": tree.get_n_leaves() >= 4,
            "tests age twice on one path": tree.get_depth() == 2,
        }
    )


def divisor(text):
    split = bits((999, 1)) if "999" in text else bits(np.ones(10**6))
    return true({"the divisor is close to zero": split < 0.1, "the divisor is very large": split > 10})


def error_on_parity(text):
    copies = (numbers(text)[1:-2] or [1])[0]
    rows = np.array([row for row in cube(3) for _ in range(copies if sum(row) % 2 else 1)])
    labels = rows.sum(axis=1) % 2
    for feature in rows.T:
        assert gain(bits, *(np.bincount(labels[feature == side]) for side in (0, 1))) == pytest.approx(0)
    return minority(np.bincount(labels))


def biases(text):
    p, q = ("restriction" if each == "only" else "preference" for each in re.findall(r"output (\w+)", text))
    return f"both {p}" if p == q else f"P {p}, Q {q}"


def attribute(text, pick=max):
    return extreme(pick, {name: 1 - float(left) for left, name in re.findall(r"([\d.]+) for (\w+)", text)})


def reduced_error(text):
    _, subtree, _, leaf = numbers(text)
    low, high = sorted((subtree, leaf))
    return f"it {'prunes' if leaf < subtree else 'keeps'} it, as {low} is below {high}"


def trees_of_a_search(limits, folds):
    fits = []

    class Counted(DecisionTreeClassifier):
        def fit(self, X, y):
            fits.append(len(y))
            return super().fit(X, y)

    GridSearchCV(Counted(), {"max_depth": range(1, limits + 1)}, cv=folds).fit(np.c_[:20], [0, 1] * 10)
    return len(fits)


def frauds_found(payments, frauds, percent):
    right = Fraction(str(percent)) / 100 * payments
    return min(found for found in range(frauds + 1) if found + payments - frauds - right >= 0)


def effect_of_a_logarithm(text):
    rng = np.random.default_rng(0)
    X, y = rng.uniform(1, 100, (60, 2)), rng.integers(2, size=60)
    logged = np.column_stack([np.log(X[:, 0]), X[:, 1]])
    return true({"it stays as it was": all(grown(X, y).apply(X) == grown(logged, y).apply(logged))})


def boundary(text):
    def leaves(step):
        X = np.array(list(product(np.arange(-4.1, 4, step), np.arange(-4.2, 4, step))))
        regions = X[:, 0] > 3, X[:, 1] > -1, X[:, 0] > X[:, 1], ((X > 0) & (X < 1)).all(axis=1)
        names = "the line x1 = 3", "the line x2 = -1", "the line x1 = x2", "the box 0 < x1 < 1, 0 < x2 < 1"
        return {name: grown(X, inside).get_n_leaves() for name, inside in zip(names, regions, strict=True)}

    coarse, fine = leaves(0.25), leaves(0.125)
    return (
        extreme(max, fine)
        if "most" in text
        else true({each: 2 < coarse[each] == fine[each] for each in fine})
    )


def query_time(text):
    """By how the tests of a query grow, from 16 leaves to 256. A chain is the deepest tree."""
    depths = [[log2(n)] if "one depth" in text else leaf_depths(n - 1, 2) for n in (16, 256)]
    small, large = map(max if "slowest" in text else min, depths)
    return {1: "O(1)", 2: "O(log n)", 17: "O(n)"}[large / small]


def growth_time(text):
    n, h = 1024, 10
    passed = sum(n if "all n rows" in text else n / 2**depth for depth in range(h) for _ in cube(depth))
    return true({"O(n d h)": passed == n * h, "O(n d 2^h)": passed == n * (2**h - 1)})


def of_numbers(function):
    return lambda text: function(*numbers(text))


def gain_by(impurity):
    def gained(text):
        parent, *children = pairs(text)
        assert tuple(np.sum(children, axis=0)) == parent
        return gain(impurity, *children)

    return gained


COMPUTED = {
    "parts 1": rule,
    "parts 2": leaves,
    "parts 5": of_numbers(lambda now, target, rate: np.interp(rate, [0, 1], [now, target])),
    "parts 6": rows_of_two_rules,
    "parts 7": of_numbers(lambda tests: sum(leaf_depths(tests, 2))),
    "sizes 1": of_numbers(lambda leaves: next(d for d in count() if len(cube(d)) >= leaves)),
    "sizes 2": of_numbers(lambda levels: next(d for d in count() if len({0, *leaf_depths(d, 2)}) == levels)),
    "sizes 3": growth,
    "sizes 4": function_by_leaves,
    "sizes 5": leaves_of_a_formula,
    "sizes 6": leaves_of_more_features,
    "impurity 1": lambda text: bits(numbers(text)),
    "impurity 2": gain_by(gini),
    "impurity 3": lambda text: root_gini(np.roots([-1, 1, -numbers(text)[2]])),
    "impurity 4": measure,
    "impurity 6": error_at_a_gini,
    "impurity 7": gain_by(bits),
    "impurity 8": weighted_variance,
    "impurity 9": gain_by(minority),
    "attributes 1": of_numbers(lambda rows: gain(bits, *[(1, 0), (0, 1)] * (rows // 2)) / bits([1] * rows)),
    "attributes 2": of_numbers(
        lambda gain, ratio: only(k for k in range(2, 200) if np.isclose(gain / log2(k), ratio))
    ),
    "attributes 3": quantity,
    "attributes 4": gain_inside,
    "attributes 5": tree_for_ages,
    "attributes 6": divisor,
    "search 2": of_numbers(lambda yes, no: f"a leaf that says {'yes' if yes > no else 'no'}"),
    "search 3": error_on_parity,
    "search 4": biases,
    "search 6": of_numbers(lambda h, d: sum(d - len(path) for depth in range(h) for path in cube(depth))),
    "search 7": attribute,
    "overfitting 1": of_numbers(lambda *each: min(zip(each[8:], each[:4], strict=True))[1]),
    "overfitting 2": reduced_error,
    "overfitting 3": of_numbers(trees_of_a_search),
    "overfitting 4": of_numbers(
        lambda sick, healthy, alarm: only(cost for cost in range(99) if sick * cost == healthy * alarm)
    ),
    "overfitting 5": of_numbers(frauds_found),
    "overfitting 6": of_numbers(lambda percent, *_: binom.sf(1, 3, percent / 100)),
    "overfitting 8": of_numbers(
        lambda negative, positive, minus, plus, *_: np.average(
            [1, 0], weights=[plus / positive, minus / negative]
        )
    ),
    "costs 1": effect_of_a_logarithm,
    "costs 2": boundary,
    "costs 3": query_time,
    "costs 4": of_numbers(lambda tests, times: next(d for d in count() if prod([2] * d) == times * 2**tests)),
    "costs 5": growth_time,
}
IMPURITIES = {"impurity 2": gini, "impurity 7": bits, "impurity 9": minority}


def slipped(name, text):
    """What each misconception makes of a question."""
    if impurity := IMPURITIES.get(name):
        parent, *children = pairs(text)
        return {
            "unweighted-children": impurity(parent) - np.mean([impurity(each) for each in children]),
            "impurity-for-gain": left_over(impurity, *children),
            "natural-log": gain(entropy, *children),
        }
    given = numbers(text)
    return {
        "parts 5": lambda: {"target-for-residual": given[0] + given[2] * given[1]},
        "sizes 2": lambda: {"levels-for-depth": given[0]},
        "impurity 1": lambda: {"natural-log": entropy(given)},
        "impurity 3": lambda: {"variance-for-gini": sqrt(given[2])},
        "impurity 8": lambda: {
            "unweighted-children": np.mean([np.var(given[:2]), np.var(given[2:])]),
            "sample-variance": weighted_variance(text, ddof=1),
        },
        "attributes 1": lambda: {"gain-for-ratio": bits((1, 1))},
        "search 2": lambda: {"outer-majority": "a leaf that says " + re.search(r"mostly (\w+)", text)[1]},
        "search 4": lambda: {
            "biases-swapped": biases(
                re.sub("only|any", lambda word: {"only": "any", "any": "only"}[word[0]], text)
            )
        },
        "search 7": lambda: {"impurity-for-gain": attribute(text, min)},
        "overfitting 1": lambda: {"training-error": min(zip(given[4:8], given[:4], strict=True))[1]},
        "overfitting 5": lambda: {"accuracy-for-recall": given[1]},
        "costs 3": lambda: {"assumes-balance": query_time("all at one depth")},
    }[name]()


@pytest.mark.parametrize("name", COMPUTED)
def test_every_key_is_what_is_computed(name):
    for text, version in versions(name).items():
        assert version.answer == pytest.approx(COMPUTED[name](text)), text
        assert not version.options or version.options.count(version.answer) == 1


@pytest.mark.parametrize("name", [name for name in QUESTIONS if name != "overfitting 2"])
def test_every_slip_is_what_its_misconception_gives(name):
    for text, version in versions(name).items():
        for wrong, slip in version.slips:
            assert wrong == pytest.approx(slipped(name, text)[slip.label]) and wrong != version.answer, text


def test_every_reason_for_pruning_is_true_and_those_that_count_the_training_row_are_named():
    for text, version in versions("overfitting 2").items():
        trained, held_out, *_ = numbers(text)
        reasons = {option: numbers(option) for option in version.options}
        assert len(reasons) == 4 and all(low < high for low, high in reasons.values())
        by_training = {option for option, (low, _) in reasons.items() if low in (trained, trained + held_out)}
        assert {wrong for wrong, _ in version.slips} == by_training


def test_every_number_is_computed():
    assert {name for name, question in QUESTIONS.items() if not question.options} <= COMPUTED.keys()


@pytest.mark.parametrize("d", range(1, 6))
def test_and_and_or_are_linear_and_parity_is_exponential(d):
    assert fewest_leaves(all, d) == fewest_leaves(any, d) == d + 1
    assert fewest_leaves(lambda row: sum(row) % 2, d) == 2**d
