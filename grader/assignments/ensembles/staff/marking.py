"""How each kind of written answer is compared with its key. Only `Student.compute` evaluates an answer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ....algebra.notation import Tree
from ....algebra.numeric import evaluate
from ....engine.feedback.rules import DiagnosisRules
from ....engine.results import Diagnosis, Fault, Figure
from ....engine.student import Student
from ..written.checks import WrittenAnswer, WrittenQuestion
from .formula_symbols import NO_SYMBOLS, Setting

# Named, not imported: SymPy stays out of the judging process.
PROVE = "treegrade.algebra.identity:prove"
REFUTE = "treegrade.algebra.numeric:refute"
COMPARE_GROWTH = "treegrade.algebra.growth:compare"
PRELOAD = tuple(function.partition(":")[0] for function in (PROVE, REFUTE, COMPARE_GROWTH))

ROUNDING = 1e-9
NUMBER_TOLERANCE = 0.001  # As answers.py states.
TOO_COARSE = Diagnosis("rounded-too-far", "It is rounded too far. Give three decimals or more.")


@dataclass(frozen=True)
class WrittenKey(ABC):
    right: str
    mistakes: Mapping[str, Diagnosis] = field(default_factory=dict)  # By the answer that each leads to.
    follows: str | None = None  # An earlier question, whose mistake is not charged again here.

    @abstractmethod
    def mark(self, question: WrittenQuestion, answer: WrittenAnswer, student: Student) -> Fault | None:
        """What is wrong with the answer, if anything."""

    def explain(self, fault: Fault, equals: Callable[[str], bool], *figures: Figure) -> Fault:
        """The evidence is a test of whether the student's answer equals a given one."""
        rules: DiagnosisRules[Callable[[str], bool]] = DiagnosisRules()
        table = ((each.label, each.hint, wrong) for wrong, each in self.mistakes.items())
        rules.add_each(table, lambda wrong, equals: equals(wrong))
        return rules.explain(equals, fault, figures)


class Word(WrittenKey):
    def mark(self, question: WrittenQuestion, answer: WrittenAnswer, student: Student) -> Fault | None:
        if answer.tree == self.right:
            return None
        fault = question.fault("wrong-choice", "is not the right choice.", answer.typed)
        return self.explain(fault, lambda wrong: wrong == answer.tree)


class NumberKey(WrittenKey):
    def mark(self, question: WrittenQuestion, answer: WrittenAnswer, student: Student) -> Fault | None:
        def equals(formula: str) -> bool:
            return not student.compute(
                REFUTE, answer.tree, NO_SYMBOLS.read(formula), {}, [{}], NUMBER_TOLERANCE
            )

        if equals(self.right):
            return None
        complaint = f"is not within {NUMBER_TOLERANCE} of the true value."
        fault = self.explain(question.fault("wrong-number", complaint, answer.typed), equals)
        value = evaluate(NO_SYMBOLS.read(self.right), {})
        if answer.tree in (round(value, 1), round(value, 2)):
            return replace(fault, diagnosis=TOO_COARSE)
        return fault


class GrowthRate(WrittenKey):
    def mark(self, question: WrittenQuestion, answer: WrittenAnswer, student: Student) -> Fault | None:
        def compared(formula: str) -> Any:
            return student.compute(COMPARE_GROWTH, answer.tree, question.read(formula)[-1], ["n", "d"], ["K"])

        found = compared(self.right)
        if found["verdict"] == "same":
            return None
        if found["verdict"] == "unknown":
            complaint = "is not a positive growth rate that can be compared. Write it more simply."
            return question.fault("incomparable-growth", complaint, answer.typed)
        complaint = "grows {verdict} in {growing:and} than the true cost does."
        fault = question.fault(
            "wrong-growth", complaint, answer.typed, verdict=found["verdict"], growing=found["growing"]
        )
        return self.explain(fault, lambda wrong: compared(wrong)["verdict"] == "same")


@dataclass(frozen=True)
class Formula(WrittenKey):
    setting: Setting = NO_SYMBOLS

    def mark(self, question: WrittenQuestion, answer: WrittenAnswer, student: Student) -> Fault | None:
        def difference(formula: str) -> Any:
            setting = self.setting
            key = setting.read(formula)
            return student.compute(REFUTE, answer.tree, key, setting.definitions, setting.points, ROUNDING)

        (proved,) = student.compute(
            PROVE, [[answer.tree, self.setting.read(self.right)]], self.setting.definitions
        )
        found = None if proved else difference(self.right)
        if found is None:  # Only a counterexample costs points: SymPy cannot prove every true identity.
            return None
        values = _values_to_show(found["point"], answer.tree, self.setting)
        where = ", ".join(f"{name} = {_shown(value)}" for name, value in values.items())
        evidence = {
            "formula": answer.typed,
            "tree": answer.tree,
            "values": values,
            "got": found["got"],
            "expected": found["expected"],
        }
        if found["got"] is None:
            complaint = "has no value that can be worked out (it is undefined, or too large) when {where}."
            fault = question.fault("formula-undefined", complaint, answer.typed, where=where)
        else:
            complaint = "gives {value:.10g} instead of {expected:.10g} when {where}."
            numbers = {"value": found["got"], "expected": found["expected"]}
            fault = question.fault("formula-refuted", complaint, answer.typed, where=where, **numbers)
        figure = Figure("counterexample", "Numbers that refute the formula", evidence)
        return self.explain(fault, lambda wrong: difference(wrong) is None, figure)


def _values_to_show(point: dict[str, Any], tree: Tree, setting: Setting) -> dict[str, Any]:
    """The labels, the free symbols, and those other symbols that the answer uses."""
    lists = {"left labels": point.get("left"), "right labels": point.get("right")}
    if not lists["right labels"]:
        lists = {"labels": lists["left labels"]}
    names = [*setting.free, *(name for name in setting.relations if _mentions(tree, name))]
    return {name: labels for name, labels in lists.items() if labels} | {name: point[name] for name in names}


def _mentions(tree: Tree, name: str) -> bool:
    return any(_mentions(operand, name) for operand in tree[1:]) if isinstance(tree, list) else tree == name


def _shown(value: float | list[int]) -> str:
    return str(value) if isinstance(value, list) else f"{value + 0:.10g}"
