"""The central idea of `fit`: it splits again below the root, on features that it chooses by their labels."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations

from ....engine.checks import Wrong
from ....engine.feedback.display import show_call
from ....engine.results import Fault
from ....engine.student import Student
from .. import harness
from .cases import GROWING, PICTURED
from .examples import Examples
from .result import FUNCTION, fitted
from .splits import offering

# One feature of three tells much, and stands in each place twice.
TELLING = tuple(offering(*each) for each in permutations([(7, 1, 1, 7), (4, 4, 4, 4), (2, 2, 6, 6)]))
DEEP = (PICTURED, *GROWING[1:], TELLING[0])


def judge_idea(student: Student, _: None) -> Iterator[Fault]:
    """A crash is no sign that the idea is missing, and other checks charge for it."""
    with suppress(Wrong):
        if not any(node.depth for case in DEEP for node in fitted(student, FUNCTION, case).tree.inner):
            message = "It never splits a node below the root. Grow each side as you grew the root."
            yield Fault(message, call=show_call(FUNCTION, (DEEP[1].X, DEEP[1].y)), code="never-recurses")
        elif not (_minds_labels(student) or _takes_logarithms(student, PICTURED)):
            message = "It works out no entropy, and does not prefer a feature that tells the label."
            yield Fault(message, call=f"{FUNCTION}(X, y)", code="no-measure")
    student.changed = []


def _minds_labels(student: Student) -> bool:
    """Whether it always takes the telling feature or, by a slip of sign, never does."""
    roots = [(case, fitted(student, FUNCTION, case).tree.root) for case in TELLING * 5]
    return len({(case.X[:, root.feature] == case.y).mean() > 0.8 for case, root in roots}) == 1


def _takes_logarithms(student: Student, case: Examples) -> bool:
    return student.call(FUNCTION, case.X, case.y, via=f"{harness.__name__}:takes_logarithms") is True
