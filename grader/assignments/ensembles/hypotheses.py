"""Misconceptions that are tested by working out what each would return, and comparing."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from string import Formatter
from typing import Any

from ...engine.feedback.rules import DiagnosisRules
from ...engine.results import Fault


class Hypothesis:
    """A misconception, with the wrong procedures that it leads to. The exercise says how to run them."""

    def __init__(self, label: str, hint: str, *variants: Any) -> None:
        self.label, self.hint, self.variants = label, hint, variants


def add_hypotheses[Evidence](
    rules: DiagnosisRules[Evidence],
    hypotheses: Iterable[Hypothesis],
    fitting: Callable[[Evidence], Collection[Hypothesis]],
) -> None:
    """Unlike other rules, these have no order: if two fit, neither is named."""
    table = ((each.label, each.hint, each) for each in hypotheses)
    rules.add_each(table, lambda hypothesis, evidence: set(fitting(evidence)) == {hypothesis})


def filled_in(fault: Fault, evidence: object) -> Fault:
    """For hints that quote what a probe found: each field in braces names an attribute of the evidence."""
    if not (diagnosis := fault.diagnosis):
        return fault
    found = {name: getattr(evidence, name) for _, name, _, _ in Formatter().parse(diagnosis.hint) if name}
    diagnosis = replace(diagnosis, hint=diagnosis.hint.format(**found))
    return replace(fault, diagnosis=diagnosis, params=fault.params | found)
