"""Trains a student's learner and reads its predictions, through the two functions that a course gives."""

import inspect
import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from ..engine.checks import Wrong
from ..engine.feedback.display import Run, Variable, show, show_runs
from ..engine.results import Diagnosis, Fault
from ..engine.student import Student
from ..trees.rules import CLASSIFICATION, Rules
from ..trees.values import Array, as_number
from .case import LIMITS, NO_LIMIT, Case, case_for
from .judge.allowed import Predictions

TREE_SETTINGS = (*LIMITS, "criterion", "weights", "categorical")
SCALARS = int, float, str, bytes
NO_MODEL = Diagnosis("no-model", "Training gave None, so there is no model to predict with. Return it.")


def parameters(function: Callable[..., Any], given: int, known: Collection[str]) -> tuple[str, ...]:
    """The names after the first `given` that a case fills in. Any other must have a default."""
    if not inspect.isfunction(function):
        raise ValueError(f"{function!r} must be a function, whose first parameter is `code`.")
    later = list(inspect.signature(function).parameters.values())[given:]
    for each in later:
        if each.name not in known and each.default is each.empty:
            raise ValueError(
                f"{function.__name__} cannot take {each.name!r}. Choose from: {', '.join(known)}."
            )
    return tuple(each.name for each in later if each.name in known)


@dataclass(frozen=True, eq=False)
class Observation:
    case: Case
    predictions: Predictions
    returned: list[Any]  # The same, as the student's code gave them.
    errors: dict[int, Fault] = field(default_factory=dict)  # By the probe on which prediction failed.


@dataclass(frozen=True)
class Learner:
    train: Callable[..., Any]
    predict: Callable[..., Any]
    rules: Rules
    known: tuple[str, ...] = TREE_SETTINGS

    def __post_init__(self) -> None:
        if not isinstance(self.rules, Rules):
            raise ValueError("After train and predict comes a Rules of treegrade.api.")
        parameters(self.predict, 3, ())
        if "criterion" in self.settings and None in self.rules.values("criterion"):
            raise ValueError(f"{self.train.__name__} takes a criterion, so the rules must name some.")

    @cached_property
    def settings(self) -> tuple[str, ...]:
        return parameters(self.train, 3, self.known)

    def suited(self, case: Case) -> Case:
        """Another learner's case, with its limits as this one takes them."""
        limits = {
            name: getattr(case.rules, name)
            for name in LIMITS
            if getattr(case.rules, name) != getattr(Rules, name)
        }
        settings = {name: value for name, value in limits.items() if not isinstance(value, tuple)} | dict(
            case.settings
        )
        suited = case_for(self.rules, self.settings, case.X, case.y, case.categorical, **settings)
        return replace(suited, weights=case.weights)

    def arguments(self, case: Case) -> Mapping[str, Any]:
        weights = np.full(len(case.y), 1 / len(case.y)) if case.weights is None else case.weights
        others = {"weights": weights, "categorical": list(case.categorical)}
        others |= {"y_valid": case.labelled(case.settings["y_valid"])} if "y_valid" in case.settings else {}
        found = {**case.settings, **{name: others[name] for name in others if name in self.settings}}
        unset = {"weights": case.weights is None, "max_depth": found.get("max_depth") == NO_LIMIT}
        return {name: found[name] for name in found if not (unset.get(name) and name in self.optional)}

    @cached_property
    def optional(self) -> set[str]:
        """The settings whose default is None. They are left at that where they do not apply."""
        return {
            each.name for each in inspect.signature(self.train).parameters.values() if each.default is None
        }

    def shown(self, case: Case, X: Array | None = None, data: tuple[Variable, ...] = ()) -> str:
        """The training, and the prediction for these points, as code that a student can paste."""
        model = list(inspect.signature(self.predict).parameters)[1]
        runs = [
            Run(self.train, data or (case.X, case.labelled(case.y)), readable(self.arguments(case)), model)
        ]
        runs += [] if X is None else [Run(self.predict, (Variable(None, model), X), {}, None)]
        return show_runs(runs)

    def trained(self, student: Student, case: Case, time_factor: float = 1) -> Any:
        y = case.labelled(case.y)
        return student.keep(self.train, case.X, y, time_factor=time_factor, **self.arguments(case))

    def predicted(self, student: Student, model: Any, X: Array, time_factor: float = 1) -> list[Any]:
        value = student.run(self.predict, model, X, time_factor=time_factor)
        if isinstance(value, np.ndarray) and value.dtype != object and value.shape == (len(X),) != (1,):
            return list(value.tolist())
        items = _unwrapped(value)
        if not isinstance(items, list) or len(items) != len(X):
            message = "It must give one prediction for each of the {count} rows."
            raise Wrong(Fault(message, got=show(value), code="not-one-for-each", params={"count": len(X)}))
        return list(map(_unwrapped, items))

    def observe(self, student: Student, case: Case) -> Observation:
        """A probe with a combination of categories that a node has not seen may fail alone."""
        model, probes, errors = self.trained(student, case), case.grid.probes, {}
        try:
            returned = self.predicted(student, model, probes)
        except Wrong:
            returned = self._on_training_points(student, case, model)
            for number in range(len(case.y), len(probes)):
                try:
                    returned += self.predicted(student, model, probes[[0, number]])[1:]
                except Wrong as wrong:
                    if not _has_gaps(case):
                        raise self._with_call(wrong, case, probes[[0, number]]) from None
                    returned.append(None)
                    errors[number] = wrong.fault
        if all(each is None for each in returned):
            raise Wrong(
                Fault("It predicts nothing.", got="None", code="predicts-none", call=self.shown(case, case.X))
            )
        return Observation(case, Predictions(self.as_numbers(returned)), returned, errors)

    def lenient(self, student: Student, model: Any, case: Case, X: Array) -> Array:
        """Predictions as numbers. A category that its trees may not have seen gives NaN, and no error."""
        try:  # Some code takes a single row for a point, so one more goes with them.
            return self.as_numbers(self.predicted(student, model, np.vstack([X, X[:1]]))[:-1])
        except Wrong as wrong:
            if not _has_gaps(case) or wrong.fault.code != "raised":
                raise self._with_call(wrong, case, X) from None
            if len(X) == 1:
                self._on_training_points(student, case.with_rows(_commonest(case)), model)
                return np.array([np.nan])
            return np.concatenate([self.lenient(student, model, case, row[None]) for row in X])

    def observe_singly(self, student: Student, case: Case) -> Observation:
        model = self.trained(student, case)
        returned = [self.predicted(student, model, row[None].repeat(2, 0))[0] for row in case.grid.probes]
        return Observation(case, Predictions(self.as_numbers(returned)), returned)

    def _on_training_points(self, student: Student, case: Case, model: Any) -> list[Any]:
        try:
            return self.predicted(student, model, case.X)
        except Wrong as wrong:
            if getattr(model, "type_name", None) == "NoneType":
                wrong = Wrong(replace(wrong.fault, diagnosis=NO_MODEL))
            raise self._with_call(wrong, case, case.X) from None

    def _with_call(self, wrong: Wrong, case: Case, X: Array) -> Wrong:
        return Wrong(replace(wrong.fault, call=self.shown(case, X)))

    def as_numbers(self, returned: list[Any]) -> Array:
        """A class becomes its place among the labels. What is no label, or no number, becomes NaN."""
        if self.rules.task != CLASSIFICATION:
            return np.array([each if type(each) is float else as_number(each) for each in returned], float)
        places = {key: place for place, label in enumerate(self.rules.labels) for key in (str(label), label)}
        return np.array([places.get(each) if isinstance(each, SCALARS) else None for each in returned], float)


def readable(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """With weights as the fractions that they are."""
    if not len(weights := arguments.get("weights", ())):
        return dict(arguments)
    total = math.lcm(*(Fraction(each).limit_denominator(1000).denominator for each in weights.tolist()))
    text = f"{show(np.round(weights * total).astype(int))} / {total}"
    return {**arguments, "weights": Variable(None, text)}


def _has_gaps(case: Case) -> bool:
    """Whether a node may have no branch for a category."""
    return any(case.categorical) and case.course.branches != "one value"


def _commonest(case: Case) -> Array:
    """Two rows of the point that any sample holds."""
    return np.repeat((case.X[:, None] == case.X).all(2).sum(1).argmax(), 2)


def _unwrapped(value: Any) -> Any:
    """Plain Python, without the brackets of a single row or column."""
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if isinstance(value, list | tuple):
        return _unwrapped(value[0]) if len(value) == 1 else list(value)
    return value
