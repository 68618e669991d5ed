"""How large trees get."""

from collections.abc import Iterator
from itertools import product

from ..slips import LEVELS
from ..version import Question, Version, choice


def features_for_leaves() -> Iterator[Version]:
    for leaves in (20, 25, 40, 50, 70, 100, 150, 200, 300, 600, 900, 1500, 3000):
        features = leaves.bit_length()
        yield Version(
            f"A binary tree on d binary features repeats none on a path. It has {leaves} leaves. "
            "What is the least that d can be?",
            features,
            f"There are at most 2^d leaves, and 2^{features - 1} = {2 ** (features - 1)} is too few.",
        )


def features_for_levels() -> Iterator[Version]:
    for levels in range(6, 25):
        yield Version(
            f"A tree on d binary features repeats none on a path, and has nodes on {levels} levels, counting "
            "the root's. What is the least that d can be?",
            levels - 1,
            f"The longest path has {levels} nodes. The last is a leaf, and the other {levels - 1} test "
            "different features.",
            slips=[(levels, LEVELS)],
        )


growth = choice(
    ("N^2", "2N", "2^N", "N + 2"),
    (
        "There are N Boolean functions of d binary features. How many are there of d + 1, for every d?",
        "N^2",
        "The truth table doubles in length, and each half can be filled in N ways.",
    ),
    (
        "The largest tree that repeats none of d binary features on a path has N leaves. How many has that "
        "for d + 1, for every d?",
        "2N",
        "Each leaf can be split once more, on the new feature.",
    ),
    (
        "The truth table of d binary features has N rows. How many Boolean functions of them are there, for "
        "every d?",
        "2^N",
        "Each of the N rows gets one of two labels, whatever the others get.",
    ),
    (
        "The smallest tree for the AND of d binary features has N nodes, counting its leaves. How many has "
        "that for d + 1, for every d?",
        "N + 2",
        "The tree is a chain, and the new feature adds a test and a leaf.",
    ),
)

function = choice(
    (
        "all ten of them are true",
        "at least one of the ten is true",
        "an odd number of them are true",
        "the first two of them are equal",
    ),
    *(
        (
            f"Each test asks for one feature. Which function of 10 binary features needs the {most} leaves?",
            answer,
            "Parity needs all 1024 leaves. AND and OR need 11, and the equality needs 4.",
        )
        for most, answer in (
            ("most", "an odd number of them are true"),
            ("fewest", "the first two of them are equal"),
        )
    ),
)


def parity_and_more() -> Iterator[Version]:
    for paired, more, (joint, settling) in product((2, 3, 4), (1, 2, 3), (("and", "false"), ("or", "true"))):
        names = [f"x{number + 1}" for number in range(paired + more)]
        formula = f" {joint} ".join([f"({' xor '.join(names[:paired])})", *names[paired:]])
        yield Version(
            f"How many leaves has the smallest tree for {formula}, if each test asks for one feature?",
            more + 2**paired,
            f"Test {', '.join(names[paired:])} first: each such test has a leaf where it is {settling}. "
            f"Then the parity of {paired} features takes {2**paired} leaves.",
        )


def _joining(who: str) -> str:
    return f"{who} of many features. What happens to the leaves of its smallest tree?"


CHAIN = "The tree is a chain, with a leaf for each feature and one at the end."
one_more = choice(
    ("there are two more", "their number doubles", "there is one more", "their number is squared"),
    (_joining("One more feature joins an OR"), "there is one more", CHAIN),
    (_joining("A pair of new features joins an AND"), "there are two more", CHAIN),
    (
        _joining("One more feature joins an XOR"),
        "their number doubles",
        "The new feature can flip every answer, so each leaf must be split on it.",
    ),
)

QUESTIONS: tuple[Question, ...] = (
    features_for_leaves,
    features_for_levels,
    growth,
    function,
    parity_and_more,
    one_more,
)
