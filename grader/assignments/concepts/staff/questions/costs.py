"""Strengths, weaknesses and costs."""

from collections.abc import Iterator
from itertools import product

from ..slips import BALANCE
from ..version import Question, Version, choice

logarithm = choice(
    ("it stays as it was", "it uses more leaves", "it uses fewer leaves", "it gets balanced"),
    (
        "A feature of positive numbers is replaced by its logarithm, and the tree is grown again, with ties "
        "broken as before. What happens to the way that it divides the training rows?",
        "it stays as it was",
        "A cut depends only on the order of the values, which the logarithm keeps.",
    ),
)

THRESHOLDS = "Each test compares one feature with a threshold. Which boundary"
boundary = choice(
    ("the line x1 = 3", "the line x2 = -1", "the line x1 = x2", "the box 0 < x1 < 1, 0 < x2 < 1"),
    (
        f"{THRESHOLDS} needs the most leaves to follow closely?",
        "the line x1 = x2",
        "Cuts run along the axes, so a diagonal becomes a staircase.",
    ),
    (
        f"{THRESHOLDS} can a tree follow exactly, but not with just two leaves?",
        "the box 0 < x1 < 1, 0 < x2 < 1",
        "A box takes a test for each side. A line along an axis takes one, and a diagonal is never exact.",
    ),
)


def query_time() -> Iterator[Version]:
    options = "O(1)", "O(log n)", "O(n)", "O(n log n)"
    text = "A binary tree has n leaves, {}. What is the tightest bound on the time of its {} query?".format
    cost = "A query costs the depth of its leaf, and"
    yield Version(
        text("and nothing else is known of it", "slowest"),
        "O(n)",
        f"{cost} a chain of n leaves has depth n - 1.",
        options,
        [("O(log n)", BALANCE)],
    )
    yield Version(text("all at one depth", "slowest"), "O(log n)", f"{cost} that is log2(n) here.", options)
    yield Version(
        text("and each of its tests has a leaf as a child", "fastest"),
        "O(1)",
        f"{cost} one leaf is a child of the root.",
        options,
        [("O(log n)", BALANCE)],
    )


def more_leaves() -> Iterator[Version]:
    for tests, doublings in product(range(6, 15), (2, 3, 4, 5)):
        yield Version(
            f"A tree of two-way splits answers every query in exactly {tests} tests. Another tree of two-way "
            f"splits has {2**doublings} times as many leaves, all at one depth. How many tests does a query "
            "need there?",
            tests + doublings,
            "Each doubling of the leaves adds one level.",
        )


def _growing(rows: str) -> str:
    return (
        "A tree of depth h is grown on n rows of d binary features. Scoring a feature at a node takes one "
        f"pass over {rows}. What is the tightest bound on the whole cost?"
    )


growth_time = choice(
    ("O(n d 2^h)", "O(n d h)", "O(n + d h)", "O(d log n)"),
    (
        _growing("that node's rows"),
        "O(n d h)",
        "The nodes of one level share the n rows, so each of the h levels costs O(n d).",
    ),
    (
        _growing("all n rows, even those that do not reach the node"),
        "O(n d 2^h)",
        "Each node then costs O(n d), and a full tree has 2^h - 1 nodes that split.",
    ),
)

instability = choice(
    ("high bias", "high variance", "underfitting", "class imbalance"),
    (
        "Five rows of 1000 are removed, and the tree that is grown makes quite different predictions. What "
        "is this weakness called?",
        "high variance",
        "A near tie at one node can change everything below it. Averaging many trees steadies the result.",
    ),
)

QUESTIONS: tuple[Question, ...] = (logarithm, boundary, query_time, more_leaves, growth_time, instability)
