"""What the diagnosis rules of `boosttree` read: the failing run, and probes made when first needed."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from .....engine.checks import Wrong
from .....engine.results import Fault
from .....engine.student import Student
from .....trees.boosting import Model
from .....trees.tree import Tree
from .....trees.values import Array
from ...hypotheses import Hypothesis
from ..cases import Boost, boost, call_boosttree, on_line, train
from .rounds import fitting_hypotheses

# Labels along a line, as places in the list of labels. No stump fits them, and the labels' counts differ.
TWO = ("0000111110000001", "0000000110111", "1110000000100", "00011100", "00100001111")
THREE = ("0000011112220", "0001111111220", "011222220", "00011220001")


class BoostingEvidence:
    def __init__(self, student: Student, case: Boost, fault: Fault) -> None:
        self.student, self.case, self.fault = student, case, fault
        self.k = min(len(case.sample.labels), 3)  # How many labels the probes have.
        self.patterns = TWO if self.k == 2 else THREE
        self.labels: tuple[int, ...] = (-1, 1) if self.k == 2 else (1, 2, 3)
        if self.k == 2 and not self.solves(self.line(TWO[0], 1, 1)):
            takes_one_two = self.solves(on_line([1 + int(place) for place in TWO[0]], 1, 1))
            self.labels = (1, 2) if takes_one_two else self.labels

    def line(self, pattern: str, *options: Any) -> Boost:
        return on_line([self.labels[int(place)] for place in pattern], *options)

    def nearly_separable(self, nt: int) -> Boost:
        counts = [*[200] * self.k, 1]
        X, y = np.repeat(range(self.k + 1), counts), np.repeat([*self.labels, self.labels[0]], counts)
        return boost(X[:, None], y, nt, self.k - 1)

    @property
    def separable(self) -> Boost:
        return self.line("012"[: self.k], 3, 2)

    def run(self, case: Boost) -> Model:
        return train(self.student, case)

    def solves(self, case: Boost) -> bool:
        try:
            return not any(case.faults(self.run(case)))
        except Wrong:
            return False

    @cached_property
    def value(self) -> Any:
        return call_boosttree(self.student, self.case)

    @cached_property
    def model(self) -> Model:
        return self.run(self.case)

    @property
    def has_model(self) -> bool:
        try:
            return self.model is not None
        except Wrong:
            return False

    @cached_property
    def probes(self) -> list[tuple[Boost, Model]]:
        cases = [self.line(pattern, 4, 1) for pattern in self.patterns]
        return [(case, self.run(case)) for case in cases]

    @cached_property
    def fixed_depth(self) -> int | None:
        """The depth of the first tree, if it is the same whatever maxdepth is."""
        models = [self.run(self.line("012"[: self.k] * 8, 1, maxdepth)) for maxdepth in (1, 2, 4)]
        depths = {model[0][1].nodes[-1].depth if model else None for model in models}
        return depths.pop() if len(depths) == 1 else None

    @cached_property
    def working_labels(self) -> list[int] | None:
        """Labels with which the case and a probe both pass, though both fail with those of the case."""
        sample = self.case.sample
        k, places = len(sample.labels), sample.membership.argmax(0)

        def solves_probe(labels: list[int]) -> bool:
            return self.solves(on_line([labels[int(place)] for place in self.patterns[0]], 4, 1))

        for labels in ([-1, 1], [1, 2], [0, 1]) if k == 2 else (list(range(1, k + 1)), list(range(k))):
            renamed = boost(sample.X, np.array(labels)[places], *self.case.options)
            if labels != sample.labels and self.solves(renamed) and solves_probe(labels):
                return None if solves_probe(sample.labels) else labels
        return None

    @cached_property
    def has_later_rounds(self) -> bool:
        return any(len(model) > 1 for _, model in self.probes)

    @cached_property
    def are_rounds_right(self) -> bool:
        """On the probes, leaving aside when the rounds end."""
        faults = (fault for case, model in self.probes for fault in case.faults(model) if model)
        return self.has_later_rounds and all(fault.rule == "rounds" for fault in faults)

    @cached_property
    def hypotheses(self) -> list[Hypothesis]:
        """They tell nothing of the number of trees, or of a tree with no error."""
        is_about_rounds = self.fault.code not in ("too-many-trees", "perfect-tree-alpha")
        if not is_about_rounds or self.are_rounds_right or not self.has_later_rounds:
            return []
        found = fitting_hypotheses(self.k, self.probes, self.case, self.model)
        if self.fault.params.get("tree") == 1 and self.fault.code != "wrong-alpha":
            return [
                each for each in found if each.variants[0].starts_balanced
            ]  # No other moves a first tree.
        return found

    @cached_property
    def ends_perfectly(self) -> bool:
        return bool(self.model) and not missed(self.model[-1][1], self.case).any()

    @property
    def stops_early(self) -> bool:
        """After right rounds, and not at a tree with no error."""
        return self.are_rounds_right and not self.ends_perfectly and len(self.model) < self.case.rounds

    @cached_property
    def stops_at_small_error(self) -> bool:
        return bool(self.model) and len(self.run(self.nearly_separable(2))) == 1

    @cached_property
    def gives_up_narrowly(self) -> bool:
        y = np.repeat(self.labels, [51, *[50] * (self.k - 1)])
        return not self.run(boost(np.zeros((len(y), 1)), y, 1, 1))

    def with_options(self, nt: int, maxdepth: float) -> Boost:
        return replace(self.case, options=(nt, maxdepth))


def missed(tree: Tree, case: Boost) -> Array:
    return np.asarray(tree.predict(case.sample.X) != case.sample.y)
