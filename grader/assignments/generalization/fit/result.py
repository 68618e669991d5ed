"""Calls a learner, which is `fit` or `fit_own`, and reads its result."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....engine.checks import Wrong
from ....engine.feedback.rules import count
from ....engine.limits import Stopped
from ....engine.results import Fault, Figure
from ....engine.student import Student
from ....trees.figures import drawn
from ....trees.growth import Growth
from ....trees.tree import TRIMMED, Node, Tree, read_tree
from ....trees.values import Array, as_number, is_close, misshapen
from .examples import Examples

FUNCTION = "fit"
PAIR = "a pair: the tree matrix, and its training error"


@dataclass(frozen=True)
class Fitted:
    tree: Tree
    error: float  # As the learner reports it.

    @classmethod
    def read(cls, value: Any, k: int) -> Fitted:
        error = as_number(value[1]) if isinstance(value, tuple | list) and len(value) == 2 else None
        if error is None:
            raise misshapen(value, PAIR)
        return cls(read_tree(value[0], k), error)

    def findings(self, growth: Growth) -> Iterator[tuple[Node | None, Fault]]:
        yield from growth.findings()
        if not is_close(self.error, expected := self.training_error(growth.sample.X, growth.sample.y)):
            message = "The training error is not the share of the points that its tree labels wrongly."
            yield (
                None,
                Fault(message, "error", f"{self.error:.6g}", f"{expected:.6g}", code="wrong-training-error"),
            )

    def training_error(self, X: Array, y: Array) -> float:
        return float(np.mean(self.tree.predict(X) != y))

    def figures(self, case: Examples, caption: str, marked: Node | None = None) -> tuple[Figure, ...]:
        reach, labels = self.tree.reach(case.X), {}
        for node in self.tree.nodes:
            labels[node] = count(int(reach[node.index].sum()), "point")
        return drawn(self.tree, caption, marked, labels)


def fitted(student: Student, function: str, case: Examples) -> Fitted:
    return Fitted.read(student.call(function, case.X, case.y, via=TRIMMED), case.X.shape[1])


def usable_fit(student: Student, case: Examples) -> Fitted | None:
    """What `fit` returns, or None if it fails: another exercise must not lose points for that."""
    with suppress(Wrong, Stopped):
        try:
            result = fitted(student, FUNCTION, case)
        finally:
            student.changed = []
        if np.isfinite(result.error) and all(leaf.prediction in (0, 1) for leaf in result.tree.leaves):
            return result
    return None
