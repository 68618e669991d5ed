"""How ID3 searches."""

from collections.abc import Iterator
from itertools import permutations

from ...question import SHARE
from ..slips import BIASES, OUTER_MAJORITY, REMAINDER
from ..version import Question, Version, choice

greedy = choice(
    ("it starts again", "it swaps the two nodes", "it keeps the root", "it grows both trees and compares"),
    (
        "Deep in a tree, it turns out that another attribute at the root would have given a smaller tree. "
        "What does ID3 do?",
        "it keeps the root",
        "The search is greedy, and never goes back on a choice.",
    ),
)


def no_attribute() -> Iterator[Version]:
    for yes, no, own, outer in (7, 3, "yes", "no"), (4, 9, "no", "yes"):
        yield Version(
            f"ID3 reaches a node with counts ({yes} yes, {no} no), and no attribute is left. The whole data "
            f"set is mostly {outer}. What does it put there?",
            f"a leaf that says {own}",
            "With no attribute left, the node becomes a leaf with the majority of its own rows.",
            (
                "a leaf that says no",
                "a test of the root's attribute",
                "a leaf that says yes",
                "a leaf with a random label",
            ),
            [(f"a leaf that says {outer}", OUTER_MAJORITY)],
        )


def parity() -> Iterator[Version]:
    for copies in range(1, 10):
        repeated = f", but each positive row is there {copies} times" * (copies > 1)
        yield Version(
            f"The data are the 8 rows of the truth table of x1 xor x2 xor x3{repeated}. A learner stops "
            f"wherever no feature has positive gain. What is its training error? {SHARE}",
            1 / (1 + copies),
            "No single feature tells anything of the parity, so the root is a leaf, and 4 of the "
            f"{4 + 4 * copies} rows are wrong.",
        )


def biases() -> Iterator[Version]:
    restricted, ordered = "can output only trees of depth 2 or less", "can output any tree, but tries"
    learners = {
        "P restriction, Q preference": (restricted, f"{ordered} small ones first"),
        "P preference, Q restriction": (f"{ordered} small ones first", restricted),
        "both restriction": (restricted, "can output only trees that test one attribute"),
        "both preference": (
            f"{ordered} small ones first",
            f"{ordered} those with high gain at the root first",
        ),
    }
    names = tuple(learners)
    for answer, swapped in zip(names, (names[1], names[0], names[3], names[2]), strict=True):
        yield Version(
            "Learner P {}. Learner Q {}. Which biases are these?".format(*learners[answer]),
            answer,
            "To rule hypotheses out is a restriction. To put them in order, as ID3 does, is a preference.",
            names,
            [(swapped, BIASES)],
        )


task = choice(
    (
        "approving loans from a few fields of a form",
        "naming the animal in a photograph from its pixels",
        "extending a rising trend far beyond the data",
        "telling if the sum of 50 readings is positive",
    ),
    (
        "Which task suits a single small tree best?",
        "approving loans from a few fields of a form",
        "Trees suit rows of named attributes, of which a few decide, and their paths can be read as reasons.",
    ),
)


def gains_computed() -> Iterator[Version]:
    for attributes in range(4, 17):
        yield Version(
            f"ID3 grows a full tree of depth 2 on {attributes} binary attributes: the root and both its "
            "children split. It never scores an attribute already used on the path. How many gains does it "
            "compute?",
            attributes + 2 * (attributes - 1),
            f"There are {attributes} at the root, and {attributes - 1} in each child.",
        )


def best_attribute() -> Iterator[Version]:
    names = "wind", "heat", "sky", "weekday"
    for left in permutations((0.5, 0.6, 0.7, 0.9)):
        yield Version(
            "At a node, the children's weighted entropy would be {} for wind (2 values), {} for heat (2 "
            "values), {} for sky (3 values) and {} for weekday (7 values). On which does basic ID3 "
            "split?".format(*left),
            names[left.index(min(left))],
            "The least entropy left is the greatest gain. Basic ID3 takes no account of the number "
            "of values.",
            names,
            [(names[left.index(max(left))], REMAINDER)],
        )


QUESTIONS: tuple[Question, ...] = (greedy, no_attribute, parity, biases, task, gains_computed, best_attribute)
