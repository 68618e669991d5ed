"""Misconceptions, as tests of the evidence that a fault leaves."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from ..results import Diagnosis, Fault, Figure


class DiagnosisRules[Evidence]:
    """The first misconception that fits is named, so narrow ones are declared before broad ones."""

    def __init__(self, groups: Iterable[DiagnosisRules[Evidence]] = ()) -> None:
        self.tests: list[tuple[Diagnosis, Callable[[Evidence], object]]] = [
            each for group in groups for each in group.tests
        ]

    def add(self, label: str, hint: str) -> Callable[[Callable[[Evidence], object]], None]:
        return lambda test: self.tests.append((Diagnosis(label, hint), test))

    def add_each[Variant](
        self, table: Iterable[tuple[str, str, Variant]], test: Callable[[Variant, Evidence], object]
    ) -> None:
        """Misconceptions that share a test. Each row has a label, a hint and the test's first argument."""
        for label, hint, variant in table:
            self.add(label, hint)(partial(test, variant))

    def explain(self, evidence: Evidence, fault: Fault, figures: tuple[Figure, ...]) -> Fault:
        diagnosis = fault.diagnosis or next((each for each, test in self.tests if test(evidence)), None)
        return replace(fault, diagnosis=diagnosis, figures=figures)


def count(n: float, noun: str) -> str:
    return f"{n:.10g} {noun}{'s' * (n != 1)}"
