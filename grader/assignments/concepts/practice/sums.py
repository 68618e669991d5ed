"""Practice questions that draw fresh numbers and compute their answer, by topic.

Every answer is below 1000, since 1,024 would be read with a decimal comma.
"""

from math import log2, sqrt
from random import Random
from statistics import pvariance

from ....trees import criteria
from ..question import SHARE, QuizQuestion
from .card import Card


def _card(text: str, answer: float, explanation: str) -> Card:
    return Card(QuizQuestion(text), answer, explanation)


def _counts(rng: Random) -> tuple[int, int]:
    return rng.randint(1, 9), rng.randint(1, 9)


def _entropy(*counts: int) -> float:
    return float(criteria.entropy(counts))


def inner_nodes(rng: Random) -> Card:
    leaves = rng.randint(5, 60)
    return _card(
        f"A tree of two-way splits has {leaves} leaves. How many tests does it hold?",
        leaves - 1,
        "A tree with no test has one leaf, and each test adds one more.",
    )


def first_residual(rng: Random) -> Card:
    targets = rng.sample(range(1, 20), 4)
    mean = sum(targets) / 4
    return _card(
        f"Gradient boosting with squared loss starts from the mean of the targets {targets}. "
        "To what value is its first tree fitted, for the first of these rows?",
        targets[0] - mean,
        f"Each tree is fitted to the residuals, target less prediction: {targets[0]} - {mean:g}.",
    )


def most_levels(rng: Random) -> Card:
    d = rng.randint(3, 30)
    return _card(
        f"With {d} binary features, none repeated on a path, how many levels can a tree have at most, "
        "counting the root's and the leaves'?",
        d + 1,
        f"A path has at most {d} tests and then a leaf: depth d, and d + 1 levels.",
    )


def most_leaves(rng: Random) -> Card:
    d = rng.randint(3, 9)
    return _card(
        f"With {d} binary features, none repeated on a path, how many leaves can a tree have at most?",
        2**d,
        f"Each level at most doubles the nodes: 2^{d}.",
    )


def functions(rng: Random) -> Card:
    d = rng.randint(2, 9)
    return _card(
        f"There are 2^k Boolean functions of {d} binary features. What is k?",
        2**d,
        f"The truth table has 2^{d} = {2**d} rows, and each gets one of two labels: 2^{2**d}.",
    )


def chain_leaves(rng: Random) -> Card:
    d = rng.randint(3, 20)
    return _card(
        f"How many leaves has the smallest tree for the {rng.choice(['AND', 'OR'])} of {d} features?",
        d + 1,
        "One outcome of each test settles the answer, so the tree is a chain with d + 1 leaves.",
    )


def parity_leaves(rng: Random) -> Card:
    d = rng.randint(3, 9)
    return _card(
        f"How many leaves has the smallest tree for the parity of {d} features?",
        2**d,
        f"Any untested feature could flip the answer, so every path tests them all: 2^{d}.",
    )


def minority(rng: Random) -> Card:
    a, b = _counts(rng)
    return _card(
        f"What is the minority-class impurity of a node with class counts ({a}, {b})?",
        min(a, b) / (a + b),
        f"It is the error of predicting the majority: {min(a, b)}/{a + b}.",
    )


def entropy(rng: Random) -> Card:
    a, b = _counts(rng)
    return _card(
        f"What is the entropy, in bits, of a node with class counts ({a}, {b})?",
        _entropy(a, b),
        f"It is -p log2(p) - (1 - p) log2(1 - p), with p = {a}/{a + b}.",
    )


def gini(rng: Random) -> Card:
    a, b = _counts(rng)
    return _card(
        f"What is the Gini impurity of a node with class counts ({a}, {b})?",
        2 * a * b / (a + b) ** 2,
        f"It is 2p(1 - p), with p = {a}/{a + b}: the error of labelling at random in these proportions.",
    )


def root_gini(rng: Random) -> Card:
    a, b = _counts(rng)
    return _card(
        f"What is the square root of the Gini impurity of a node with class counts ({a}, {b})?",
        sqrt(2 * a * b) / (a + b),
        f"It is sqrt(2p(1 - p)), with p = {a}/{a + b}.",
    )


def boolean_variance(rng: Random) -> Card:
    a, b = _counts(rng)
    return _card(
        f"Of a node's labels, {a} are 1 and {b} are 0. What is their variance (dividing by n)?",
        a * b / (a + b) ** 2,
        f"It is p(1 - p), with p = {a}/{a + b}: half the Gini impurity.",
    )


def purity_gain(rng: Random) -> Card:
    (a, b), (c, d) = _counts(rng), _counts(rng)
    parent, left, right, n = _entropy(a + c, b + d), _entropy(a, b), _entropy(c, d), a + b + c + d
    return _card(
        f"A split gives children with class counts ({a}, {b}) and ({c}, {d}). What is its gain, in bits?",
        max(0.0, parent - ((a + b) * left + (c + d) * right) / n),
        "From the parent's entropy, take each child's, weighted by its size: "
        f"{parent:.4f} - {a + b}/{n} * {left:.4f} - {c + d}/{n} * {right:.4f}.",
    )


def weighted_variance(rng: Random) -> Card:
    left, right = rng.sample(range(10), 2), rng.sample(range(10), 3)
    return _card(
        f"A split has the targets {left} on one side and {right} on the other. "
        "What is its weighted variance (each variance dividing by n)?",
        (2 * pvariance(left) + 3 * pvariance(right)) / 5,
        f"Weight each side by its size: 2/5 * {pvariance(left):.4f} + 3/5 * {pvariance(right):.4f}.",
    )


def split_information(rng: Random) -> Card:
    a, b, c = (rng.randint(1, 9) for _ in range(3))
    return _card(
        f"A split sends {a}, {b} and {c} rows down its branches. What is its split information, in bits?",
        _entropy(a, b, c),
        f"Add up -s log2(s) over the branches' shares s of the {a + b + c} rows.",
    )


def gain_ratio(rng: Random) -> Card:
    gain, branches = rng.randint(2, 18) / 20, rng.randint(3, 8)
    return _card(
        f"A split into {branches} branches of equal size gains {gain} bits. What is its gain ratio?",
        gain / log2(branches),
        f"Divide the gain by the split information, log2({branches}).",
    )


def greedy_gain(rng: Random) -> Card:
    parent, left = rng.randint(85, 100) / 100, [each / 100 for each in rng.sample(range(20, 80), 3)]
    return _card(
        f"A node has entropy {parent:g}. Its three attributes would leave weighted entropies of {left}. "
        "What does the split that ID3 chooses gain?",
        parent - min(left),
        f"ID3 takes the greatest gain, so the least entropy left: {parent:g} - {min(left):g}.",
    )


def pruned_errors(rng: Random) -> Card:
    total, (subtree, leaf) = rng.randint(20, 60), rng.sample(range(1, 12), 2)
    return _card(
        f"A tree errs on {total} validation rows, {subtree} of them under one node. A leaf there would err "
        f"on {leaf}. On how many does the tree err once reduced-error pruning has judged that node alone?",
        total - subtree + min(subtree, leaf),
        f"The leaf does better, so the node is pruned: {total} - {subtree} + {leaf}."
        if leaf < subtree
        else "The leaf does worse, so the subtree stays.",
    )


def fold_size(rng: Random) -> Card:
    folds, each = rng.randint(3, 10), 10 * rng.randint(2, 10)
    return _card(
        f"In {folds}-fold cross-validation on {folds * each} rows, on how many is each tree grown?",
        (folds - 1) * each,
        f"Each fold of {each} rows is held out once, and the errors on the folds are averaged.",
    )


def majority_accuracy(rng: Random) -> Card:
    rare, n = rng.randint(2, 15), 100 * rng.randint(2, 5)
    return _card(
        f"Of {n} rows, {rare} are positive. How accurate is a leaf that says 'negative'? {SHARE}",
        1 - rare / n,
        f"{n - rare}/{n}, without finding one positive. With imbalanced classes, accuracy flatters.",
    )


def cost_threshold(rng: Random) -> Card:
    alarm, miss = rng.randint(1, 4), rng.randint(5, 20)
    return _card(
        f"A false positive costs {alarm}, and a false negative {miss}. "
        f"Above what share of positive rows should a leaf say 'positive'? {SHARE}",
        alarm / (alarm + miss),
        f"It should when {alarm}(1 - p) < {miss}p, that is, above {alarm}/{alarm + miss}.",
    )


def longest_query(rng: Random) -> Card:
    leaves = rng.randint(8, 99)
    return _card(
        f"A tree of two-way splits has {leaves} leaves. How many tests can one query need, at worst?",
        leaves - 1,
        "A query makes one test per level, and in a chain all the tests lie on one path.",
    )


def balanced_query(rng: Random) -> Card:
    depth = rng.randint(3, 12)
    return _card(
        f"A tree of two-way splits has {2**depth} leaves, all at one depth. How many tests has each path?",
        depth,
        f"Each test halves the leaves that remain, so it needs log2({2**depth}).",
    )


def candidate_cuts(rng: Random) -> Card:
    n, d = rng.randint(10, 50), rng.randint(2, 9)
    return _card(
        f"A node has {n} rows and {d} numeric features, with no equal values. "
        "How many cuts between neighbouring values are there to score?",
        d * (n - 1),
        f"Each of the {d} features has {n - 1} gaps. That is why building costs far more than a query.",
    )


SUMS = {
    "parts": (inner_nodes, first_residual),
    "sizes": (most_levels, most_leaves, functions, chain_leaves, parity_leaves),
    "impurity": (minority, entropy, gini, root_gini, boolean_variance, purity_gain, weighted_variance),
    "attributes": (split_information, gain_ratio),
    "search": (greedy_gain,),
    "overfitting": (pruned_errors, fold_size, majority_accuracy, cost_threshold),
    "costs": (longest_query, balanced_query, candidate_cuts),
}
