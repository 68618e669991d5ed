"""A learner's failed call, and the probes that its rules share."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from .....engine.checks import Wrong
from .....engine.feedback.rules import count
from .....engine.results import Fault, Figure
from .....engine.student import Student
from .....trees.figures import drawn
from .....trees.generate import line
from .....trees.sample import Targets
from .....trees.tree import Node
from ...probing import caught, recurs, tree_in
from ..cases import DEEP, Training

EQUAL_ROWS = [[0]] * 3


class LearnerProbe:
    """One call of the learner, and what is wrong with its result."""

    def __init__(self, case: Training, value: Any) -> None:
        self.case, self.value, self.crashed = case, value, isinstance(value, Wrong)
        self.tree = tree_in(value, case.sample.X.shape[1])
        self.nodes = self.tree.nodes if self.tree else []
        self.inner = self.tree.inner if self.tree else []
        self.findings = list(case.growth(self.tree).findings()) if self.tree else []
        self.rules = {fault.rule for _, fault in self.findings}
        self.is_right = self.tree is not None and not self.findings
        self.is_leaf = len(self.nodes) == 1
        self.predictions = [node.prediction for node in self.nodes]
        self.prediction = self.predictions[0] if self.nodes else math.nan
        self.cut = self.inner[0].cut if self.inner else math.nan
        self.depths = {node.depth for node in self.nodes if not node.children}


class LearnerEvidence(LearnerProbe):
    """The failed call. `X`, `y` and `weights` are those of the points at the faulty node."""

    def __init__(self, student: Student, case: Training, fault: Fault) -> None:
        self.student, self.fault = student, fault
        self.is_regression = isinstance(case.sample, Targets)
        super().__init__(case, caught(case.call, student))
        found = [(node, each.rule) for node, each in self.findings if recurs(fault, each)]
        self.node, self.rule = found[0] if found else (Node(math.nan), None)
        X, y = case.sample.X, case.sample.y
        self.reach = self.tree.reach(X) if self.tree else np.ones((1, len(y)), bool)
        here = self.reach[self.node.index]
        self.X, self.y = X[here], y[here]
        self.weights = np.ones(len(self.y)) if case.weights is None else case.weights[here]
        self.is_weighted = case.weights is not None
        self.maxdepth = math.inf if case.maxdepth is None else case.maxdepth
        self.is_about_a_split = self.rule in ("growth", "splits")

    def run(self, case: Training) -> LearnerProbe:
        return LearnerProbe(case, caught(case.call, self.student))

    def probe(self, X: Any, y: Any, maxdepth: float = DEEP, weights: Any = None) -> LearnerProbe:
        weights = None if weights is None else np.array(weights, float)
        return self.run(Training(self.case.sample.of(X, y), maxdepth, weights))

    def retry(self, **changes: Any) -> LearnerProbe:
        return self.run(replace(self.case, **changes))

    @cached_property
    def plain(self) -> LearnerProbe:
        """A small case that needs both features and has no symmetry."""
        return self.probe([[0, 0], [0, 3], [3, 0], [3, 3], [3, 3]], [20, 30, 70, 70, 70])

    @cached_property
    def pair(self) -> LearnerProbe:
        return self.probe([[10.25], [10.25], [10.75], [10.75]], [2, 2, 9, 9])

    def balanced(self, maxdepth: int) -> LearnerProbe:
        """A case whose right tree has every leaf at `maxdepth`."""
        return self.probe(line(16), range(1, 17), maxdepth)

    def finds(self, others: list[int]) -> list[bool]:
        """For each of three features: is it chosen when it alone tells the labels apart?"""
        tables = (np.where(np.arange(3) == j, line(4), np.array(others)[:, None]) for j in range(3))
        return [self.probe(X, [1, 1, 9, 9]).cut == 1.5 for X in tables]

    @cached_property
    def finds_among_flat(self) -> list[bool]:
        return self.finds([-5] * 4)

    @cached_property
    def finds_among_noise(self) -> list[bool]:
        return self.finds([-5, -4, -5, -4])

    def figures(self) -> tuple[Figure, ...]:
        if self.tree is None:
            return ()
        labels = {node: count(int(self.reach[node.index].sum()), "point") for node in self.nodes}
        return drawn(self.tree, "The tree that it returned", self.node if self.rule else None, labels)
