"""An evaluator's failed call, and the probes that its rules share."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from .....engine.checks import Wrong
from .....engine.results import Figure
from .....engine.student import Student
from .....trees.figures import drawn
from .....trees.generate import chain, line, split
from .....trees.tree import Tree
from .....trees.values import Array, as_numbers
from .....trees.votes import wrong_rows
from ...probing import caught
from ..cases import PredictCase, changed

MAX_FIGURES = 3
BALLOT_ALPHAS = (  # Under one of these, each way of miscounting gives a result of its own.
    [0.875, 0.75, 1],
    [3, 2, 2],
    [0.25, 1.5, 0.625, 2],
    [1.25, 0.5, 2.125, 1, 0.375],
    [0.5, 1.75, 0.25, 1.125, 2.25, 0.75, 1.5],
)
Expected = list[list[float]]  # For each point, the predictions that may come back.


class EvaluatorProbe:
    def __init__(self, student: Student, case: PredictCase) -> None:
        self.case, self.value = case, caught(case.call, student)
        self.crashed, numbers = isinstance(self.value, Wrong), as_numbers(self.value)
        self.shape = None if numbers is None else numbers.shape
        self.predictions: list[float] = [] if numbers is None else numbers.ravel().tolist()
        self.has_right_values = self.gave(case.accepted)
        self.is_right = self.has_right_values and self.shape == (len(case.X),)

    def gave(self, expected: Expected) -> bool:
        return len(self.predictions) == len(expected) and not wrong_rows(self.predictions, expected)


class EvaluatorEvidence(EvaluatorProbe):
    def __init__(self, student: Student, case: PredictCase) -> None:
        super().__init__(student, case)
        self.student, self.is_walk = student, case.is_walk
        self.labels = sorted({leaf.prediction for tree in case.trees for leaf in tree.leaves})

    def retry(self, **changes: Any) -> EvaluatorProbe:
        return EvaluatorProbe(self.student, replace(self.case, **changes))

    def probe(self, matrices: list[Array], X: Any, alphas: Any = None) -> EvaluatorProbe:
        alphas = None if self.case.alphas is None else list(alphas or [1] * len(matrices))
        return self.retry(matrices=matrices, X=np.array(X, float), alphas=alphas)

    @cached_property
    def walks(self) -> list[EvaluatorProbe]:
        """A tree on which the misreadings differ, breadth first, scattered, and with its features swapped."""
        tree = Tree(split(1, 1.5, split(2, 0, 4.5, 5, 1), split(3, 2.5, 6, split(7, 3.5, 8, 9), 1)))
        X = [[a, b] for a in (1.75, 0, 1.5, 1.501, 3.5, 4) for b in (3, -1, 0, 0.001, 2.25, 2.5)]
        matrices = [tree.write(), tree.write([0, 5, 3, 9, 7, 12, 10, 14, 16], 40)]
        matrices[1][0, matrices[1][0] == 0] = 100 + np.arange(31)  # A wrong step finds a label of its own.
        turned = self.probe([changed(matrices[0], 1, 1 - matrices[0][1])], np.fliplr(X))
        return [*(self.probe([T], X) for T in matrices), turned]

    @cached_property
    def ballots(self) -> list[EvaluatorProbe]:
        """Many different votes. `evalboost` gets more than two labels only if the case has them."""
        labels = (2, 7) if self.case.alphas is not None and len(self.labels) <= 2 else (2, 3, 7, 12)
        return self.ballots_on(*labels)

    def ballots_on(self, *labels: int) -> list[EvaluatorProbe]:
        rng = np.random.default_rng(0)
        return [
            self.probe([chain(rng.choice(labels, 16).tolist()).write() for _ in alphas], line(16), alphas)
            for alphas in BALLOT_ALPHAS
        ]

    def figures(self) -> tuple[Figure, ...]:
        case, misses = self.case, wrong_rows(self.predictions, self.case.accepted)
        if self.has_right_values or len(case.trees) > MAX_FIGURES:
            return ()
        row, figures = misses[0] if misses else 0, list[Figure]()
        for index, tree in enumerate(case.trees):
            name = "T" if self.is_walk else f"Tree {index + 1}"
            name += "" if case.alphas is None else f" (alpha {case.alphas[index]:g})"
            leaf = tree.leaves[tree.arrivals(tree.reach(case.X))[row]]
            figures += drawn(tree, f"{name}, with the leaf that row {row} reaches", leaf, name=name, row=row)
        return tuple(figures)
