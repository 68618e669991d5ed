"""The written questions of answers.py, and checks that each answer can be read.

Whether an answer is right is for `staff.keys` to say: a public verdict would give the key away.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ....algebra.notation import Notation, Tree
from ....algebra.printing import printed
from ....engine.checks import Check, Exercise, Judge, Wrong
from ....engine.results import Diagnosis, Fault, Note
from ....engine.student import Student
from ....typed.choices import Choice
from ....typed.formulas import formula
from ....typed.numbers import number
from ....typed.text import UnreadableAnswer
from .forms import (
    DIVERGENCE,
    ENTROPIES,
    GAIN,
    GOAL,
    GROWTH,
    NUMBER,
    PACE,
    STATIONARY,
    about_a_cut,
    about_a_leaf,
)

UNANSWERED = Diagnosis("unanswered", "Replace None in answers.py with your answer.")
UNREADABLE = Diagnosis("unreadable-answer", "The top of answers.py says how to write an answer.")
UNQUOTED = Diagnosis("unquoted-answer", 'A formula or a word goes in quotes, as in "O(a^2)".')
NOT_PYTHON = Diagnosis(
    "answer-not-python", 'All but a plain number goes in a pair of quotes, as in "2.5 bits".'
)
SLIPS = {"NameError": UNQUOTED, "SyntaxError": NOT_PYTHON}  # By the error that an answer's line raises.


@dataclass(frozen=True)
class WrittenQuestion:
    name: str  # Its variable in answers.py.
    points: float
    form: Notation | Choice

    def read(self, text: str) -> list[Tree]:
        """The answer, after any steps of working that are still to be compared with the key."""
        if isinstance(self.form, Choice):
            return [self.form.read(text)]
        return formula(text, self.form) if self.form.symbols else [number(text).tree]

    def fault(
        self, code: str, complaint: str, got: str | None, diagnosis: Diagnosis | None = None, **params: Any
    ) -> Fault:
        """The message starts with the question's name."""
        return Fault(
            "{name} " + complaint,
            got=got,
            diagnosis=diagnosis,
            code=code,
            params={"name": self.name} | params,
        )


@dataclass(frozen=True)
class WrittenAnswer:
    typed: str
    tree: Tree
    working: tuple[Tree, ...] = ()


def answer_to(question: WrittenQuestion, student: Student) -> WrittenAnswer:
    """The student's answer. Raises `Wrong` if there is none, or it cannot be read."""
    try:
        value = student.value(question.name)
    except Wrong as wrong:
        is_loaded = wrong.fault.code != "not-loaded"
        slip = None if is_loaded else SLIPS.get(wrong.fault.params.get("type", ""))
        raise Wrong(replace(wrong.fault, diagnosis=slip)) from None
    value = _as_meant(value)
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or (isinstance(value, str) and not value.strip()):
        raise Wrong(question.fault("unanswered", "is not answered.", None, UNANSWERED))
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        complaint = "must be a string or a number."
        slip = UNREADABLE if isinstance(value, bool | Collection) else UNQUOTED  # Such as Python's own min.
        raise Wrong(question.fault("wrong-answer-type", complaint, f"{value!r:.200}", slip))
    typed = str(value)
    try:
        *working, tree = question.read(typed)
    except UnreadableAnswer as error:
        complaint, got = "cannot be read: {reason}.", f"{typed!r:.320}"
        why = {"cause": error.cause, "reason": str(error)}
        raise Wrong(question.fault("unreadable-answer", complaint, got, UNREADABLE, **why)) from error
    return WrittenAnswer(typed, tree, tuple(working))


def _as_meant(value: Any) -> Any:
    """Python makes a pair of 0,939, and a tuple of whatever has a comma after it."""
    match value:
        case [only]:
            return only
        case tuple([0, int(decimals)]) if 0 < decimals < 10**18:
            return f"0.{decimals}"
    return value


# Each exercise's title and questions.
PARTS: dict[str, tuple[str, tuple[WrittenQuestion, ...]]] = {
    "kl_divergence": (
        "1a. Divergence from the uniform distribution",
        (
            WrittenQuestion("kl_from_uniform", 3, DIVERGENCE),
            WrittenQuestion("kl_example", 1.5, NUMBER),
            WrittenQuestion("kl_entropy_goal", 0.5, GOAL),
        ),
    ),
    "information_gain": (
        "1b. Information gain",
        (
            WrittenQuestion("information_gain", 3, GAIN),
            WrittenQuestion("gain_example", 1.5, NUMBER),
            WrittenQuestion("gain_fixed_term", 0.5, ENTROPIES),
        ),
    ),
    "split_cost": (
        "1c. The cost of an entropy split",
        (
            WrittenQuestion("cost_binary_features", 1.5, GROWTH),
            WrittenQuestion("cost_rescoring", 1.75, GROWTH),
            WrittenQuestion("cost_sweeping", 1.75, GROWTH),
        ),
    ),
    "mean_minimises": (
        "2a. A leaf's best prediction",
        (
            WrittenQuestion("loss_derivative", 2.5, about_a_leaf("p")),
            WrittenQuestion("best_prediction", 1.25, about_a_leaf()),
            WrittenQuestion("loss_second_derivative", 1, about_a_leaf("p")),
            WrittenQuestion("stationary_point", 0.25, STATIONARY),
        ),
    ),
    "split_definitions": (
        "2b i, ii. Means and losses after a cut",
        (
            WrittenQuestion("mean_left", 1, about_a_cut()),
            WrittenQuestion("mean_right", 1, about_a_cut()),
            WrittenQuestion("loss_left", 1.5, about_a_cut("mean_left", "mean_right")),
            WrittenQuestion("loss_right", 1.5, about_a_cut("mean_left", "mean_right")),
            WrittenQuestion("cost_one_cut", 1, GROWTH),
        ),
    ),
    "cart_cost": (
        "2b vi. The cost of a regression tree",
        (
            WrittenQuestion("cost_sorted_feature", 0.75, GROWTH),
            WrittenQuestion("cost_all_features", 1, GROWTH),
            WrittenQuestion("cost_whole_tree", 2, GROWTH),
            WrittenQuestion("cost_versus_entropy", 0.25, PACE),
        ),
    ),
}
QUESTIONS = {question.name: question for _, questions in PARTS.values() for question in questions}


def exercises(
    judge_of: Callable[[WrittenQuestion], Judge], claim: str, preload: tuple[str, ...] = ()
) -> tuple[Exercise, ...]:
    """The written exercises, with one check for each question."""
    return tuple(
        Exercise(
            name,
            title,
            points=sum(question.points for question in questions),
            file="answers.py",
            names=tuple(question.name for question in questions),
            checks=tuple(
                Check(question.name, f"{question.name} {claim}", judge_of(question), weight=question.points)
                for question in questions
            ),
            preload=preload,
        )
        for name, (title, questions) in PARTS.items()
    )


def _form_only(question: WrittenQuestion) -> Judge:
    def judge(student: Student, case: Any) -> Iterator[Note]:
        answer = answer_to(question, student)
        if isinstance(question.form, Notation):
            reading = " = ".join(map(printed, (*answer.working, answer.tree)))
            params = {"name": question.name, "reading": reading}
            yield Note("{name} is read as {reading}", code="read-as", params=params)

    return judge


EXERCISES = exercises(_form_only, "must be readable (whether it is right is not checked here)")
