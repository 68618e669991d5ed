"""Measures of impurity."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from math import log, sqrt
from statistics import fmean, pvariance, variance

from .....trees import criteria
from ..slips import NATURAL_LOG, REMAINDER, SAMPLE_VARIANCE, UNWEIGHTED, VARIANCE_FOR_GINI
from ..version import Question, Version, choice

Counts = tuple[int, ...]


def _entropy(counts: Counts) -> float:
    return float(criteria.entropy(counts))


def _gini(counts: Counts) -> Fraction:
    return Fraction(2 * counts[0] * counts[1], sum(counts) ** 2)


def _minority(counts: Counts) -> Fraction:
    return Fraction(min(counts), sum(counts))


def _gain(text: str, impurity: Callable[[Counts], Fraction | float], *children: Counts) -> Version:
    """`text` has a place for the parent's counts, and one for each child's."""
    parent = tuple(map(sum, zip(*children, strict=True)))
    before, each = impurity(parent), [impurity(child) for child in children]
    after = fmean(value for value, child in zip(each, children, strict=True) for _ in range(sum(child)))
    shown = [str(value) if isinstance(value, Fraction) else f"{value:.4g}" for value in (before, *each)]
    weights = ", ".join(f"{sum(child)}/{sum(parent)}" for child in children)
    slips = [(before - fmean(each), UNWEIGHTED), (after, REMAINDER)]
    return Version(
        text.format(parent, *children),
        before - after,
        f"The parent has {shown[0]}. The children have {', '.join(shown[1:])}, with weights {weights}.",
        slips=slips + [((before - after) * log(2), NATURAL_LOG)] * (impurity is _entropy),
    )


def entropy() -> Iterator[Version]:
    for counts in product((8, 9, 10, 12), (4, 5, 6), (1, 2, 4)):
        terms = " + ".join(f"{each}/{sum(counts)} log2({sum(counts)}/{each})" for each in counts)
        yield Version(
            f"A node holds three classes, with counts {counts}. What is its entropy, in bits?",
            _entropy(counts),
            f"A share p carries log2(1/p) bits, and the entropy is their weighted mean: {terms}.",
            slips=[(_entropy(counts) * log(2), NATURAL_LOG)],
        )


def gini_gain() -> Iterator[Version]:
    text = (
        "A node with class counts {} is split three ways, into {}, {} and {}. What is the purity gain under "
        "the Gini impurity, 2p(1 - p)?"
    )
    for pure, even, last in product((3, 4, 5, 6), (1, 2), ((1, 3), (1, 4), (1, 5), (2, 6))):
        yield _gain(text, _gini, (pure, 0), (even, even), last)


def root_gini() -> Iterator[Version]:
    for spread in (hundredths / 100 for hundredths in range(4, 25)):
        yield Version(
            f"The 0/1 labels in a node have variance {spread} (dividing by n). What is the square root of "
            "the node's Gini impurity, 2p(1 - p)?",
            sqrt(2 * spread),
            f"The variance p(1 - p) is half the Gini, so the Gini is {2 * spread:g}.",
            slips=[(sqrt(spread), VARIANCE_FOR_GINI)],
        )


EVEN = (
    "At p = 1/2, the entropy is 1 bit, the root of Gini 0.707, the minority's share 0.5, and the "
    "variance 0.25."
)
measure = choice(
    (
        "the entropy of the labels",
        "the square root of Gini",
        "the minority class's share",
        "the variance of the labels",
    ),
    (
        "Every positive row is copied ten times. Under which impurity is the best split sure to "
        "stay the best?",
        "the square root of Gini",
        "A child adds sqrt(2 * positives * negatives) to the total, so copying scales every split's score "
        "alike.",
    ),
    (
        "A split parts a node into one child that is 60% positive and one that is 90% positive. Under which "
        "impurity does it gain nothing?",
        "the minority class's share",
        "That share is linear while the majority stays the same. The others are strictly concave.",
    ),
    *(
        (
            "Half of a node's labels are 0 and half are 1. With logarithms to base 2, and 2p(1 - p) "
            "for Gini, "
            f"which of its impurities is the {most}?",
            answer,
            EVEN,
        )
        for most, answer in (
            ("largest", "the entropy of the labels"),
            ("smallest", "the variance of the labels"),
        )
    ),
)

negative_gain = choice(
    ("the gain was miscomputed", "the split overfits", "one child is far larger", "the classes are uneven"),
    (
        "A program reports that a split of a node's rows has an information gain of -0.2 bits. What follows?",
        "the gain was miscomputed",
        "Entropy is concave, so the children's weighted mean never exceeds the parent's entropy.",
    ),
)

RANGES = {0.42: "more than 0.2", 0.25: "from 0.1 to 0.2", 0.06: "less than 0.05", 0.1: "from 0.05 to 0.09"}
error = choice(
    tuple(RANGES.values()),
    *(
        (
            f"A leaf with two classes predicts its majority, and its Gini impurity, 2p(1 - p), is {gini}. "
            "What share of its rows does it get wrong?",
            answer,
            "The error is the smaller share p. It lies between half the Gini and the Gini: "
            f"here p = {(1 - sqrt(1 - 2 * gini)) / 2:.3f}.",
        )
        for gini, answer in RANGES.items()
    ),
)


def information_gain() -> Iterator[Version]:
    text = "A node with class counts {} is split into {} and {}. What is the information gain, in bits?"
    for pure, few, many in product((3, 4, 5, 6), (2, 3, 5), (8, 9, 10, 12)):
        yield _gain(text, _entropy, (pure, 0), (few, many))


def weighted_variance() -> Iterator[Version]:
    rights = (5, 5, 8, 10), (6, 7, 9, 14), (7, 8, 8, 13), (6, 9, 10, 11), (6, 6, 12, 12), (7, 7, 9, 13)
    for left, right in product(((2, 4), (1, 3), (1, 5), (0, 4), (3, 4)), rights):
        low, high = pvariance(left), pvariance(right)
        yield Version(
            "A split of a regression node puts the targets {} and {} on one side, and {}, {}, {} and {} on "
            "the other. What is its weighted variance (each variance dividing by n)?".format(*left, *right),
            (low + 2 * high) / 3,
            f"The sides have variances {low:g} and {high:g}, with weights 2/6 and 4/6.",
            slips=[
                ((low + high) / 2, UNWEIGHTED),
                ((variance(left) + 2 * variance(right)) / 3, SAMPLE_VARIANCE),
            ],
        )


def minority_gain() -> Iterator[Version]:
    text = (
        "A node with class counts {} is split into {} and {}. What is the purity gain under the "
        "minority-class impurity, min(p, 1 - p)?"
    )
    for left, right in product(product((7, 8, 10), (1, 2)), product((1, 2), (4, 5, 6))):
        yield _gain(text, _minority, left, right)


QUESTIONS: tuple[Question, ...] = (
    entropy,
    gini_gain,
    root_gini,
    measure,
    negative_gain,
    error,
    information_gain,
    weighted_variance,
    minority_gain,
)
