"""Gain ratio and repeated attributes."""

from collections.abc import Iterator
from itertools import product
from math import log2

from ..slips import PLAIN_GAIN
from ..version import Question, Version, choice


def serial_number() -> Iterator[Version]:
    for rows in (8, 10, 12, 16, 20, 24, 32, 40, 50, 64, 100, 128, 200, 256):
        yield Version(
            f"{rows} rows, half of them positive, each have a different serial number. What is the gain "
            "ratio of a split on that number?",
            1 / log2(rows),
            f"The gain is the whole 1 bit, and the split information is log2({rows}) = "
            f"{log2(rows):.4g} bits.",
            slips=[(1, PLAIN_GAIN)],
        )


def values() -> Iterator[Version]:
    for bits, ratio in product(range(2, 8), (0.05, 0.1, 0.12)):
        yield Version(
            f"An attribute has a gain of {bits * ratio:g} bits and a gain ratio of {ratio}, and its values "
            "are equally common. How many values does it have?",
            2**bits,
            f"The split information is {bits * ratio:g} / {ratio} = {bits} bits, the entropy of {2**bits} "
            "equal branches.",
        )


PURE = "An attribute parts a node with two classes into three pure children. Which quantity of it is sure to"
quantity = choice(
    ("its split information", "its information gain", "its gain ratio", "its weighted Gini"),
    (
        "The labels are shuffled among the rows of a node. Which quantity of an attribute is sure "
        "not to change?",
        "its split information",
        "Split information depends only on how many rows go down each branch.",
    ),
    (
        f"{PURE} equal the node's entropy?",
        "its information gain",
        "Pure children have no entropy, so all of the node's is gained.",
    ),
    (
        f"{PURE} be zero?",
        "its weighted Gini",
        "A pure child has no impurity. The gain and the split information are both above zero.",
    ),
    (
        "Which quantity of an attribute is computed with logarithms, yet does not depend on their base?",
        "its gain ratio",
        "A change of base scales the gain and the split information alike. Gini has no logarithm.",
    ),
)

COLOUR = "Colour has been split with one branch for each colour. One branch still holds both classes"
inside = choice(
    ("the same as before", "exactly zero", "the branch's entropy", "one bit"),
    (
        f"{COLOUR}. What is the information gain of colour inside it?",
        "exactly zero",
        "All rows there have one colour, so a second split would keep them together.",
    ),
    (
        f"{COLOUR}, in unequal numbers, and shape tells them apart perfectly. What is the information gain "
        "of shape inside it sure to be?",
        "the branch's entropy",
        "Pure children leave no entropy, so all of it is gained. With uneven classes, that is below one bit.",
    ),
)


def _ages(condition: str) -> str:
    return (
        f"Ages run from 0 to 99, and the label is yes exactly when {condition}. Every test compares one "
        "attribute with one threshold. What does the smallest perfect tree do, if no other attribute bears "
        "on the label?"
    )


BOUNDS = "The middle range needs a lower and an upper bound, and one test gives only one."
ages = choice(
    (
        "tests age once on each path",
        "tests age three times in all",
        "ends in four leaves or more",
        "tests age twice on one path",
    ),
    (_ages("18 <= age < 65"), "tests age twice on one path", BOUNDS),
    (
        _ages("age >= 18"),
        "tests age once on each path",
        "One threshold parts the classes. Only a range with two ends needs a second test.",
    ),
)

divisor = choice(
    (
        "the divisor is close to zero",
        "the divisor is very large",
        "the gain must be negative",
        "the gain is close to one bit",
    ),
    (
        "One value of an attribute covers 999 rows of 1000. Why can its gain ratio mislead?",
        "the divisor is close to zero",
        "The split information is tiny, so a tiny gain can give a large ratio. C4.5 therefore also asks "
        "for at least average gain.",
    ),
    (
        "An attribute has a different value in each of a million rows, of two classes. Why is its "
        "gain ratio low?",
        "the divisor is very large",
        "The gain is at most 1 bit, and the split information is about 20 bits.",
    ),
)

QUESTIONS: tuple[Question, ...] = (serial_number, values, quantity, inside, ages, divisor)
