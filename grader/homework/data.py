"""A course's own data set, and the bar that a model must clear on it."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from ..engine.checks import Check
from ..engine.feedback.large_calls import shown_as
from ..engine.results import Fault
from ..engine.student import Student
from ..trees.rules import CLASSIFICATION
from ..trees.values import as_numbers
from .case import Case, case_for
from .drawing import groups_of
from .learner import Learner

SAMPLE = 30  # Rows on which the rules are judged.
TIME_FACTOR = 8


class Data:
    """`bar` is the least test accuracy, or in regression the least R². `settings` go to `train`."""

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        X_test: ArrayLike | None = None,
        y_test: ArrayLike | None = None,
        bar: float | None = None,
        **settings: Any,
    ) -> None:
        self.X, self.y, self.bar, self.settings = np.asarray(X), np.ravel(y), bar, settings
        self.X_test, self.y_test = (
            np.asarray(X if X_test is None else X_test),
            np.ravel(y if y_test is None else y_test),
        )
        for points, labels in (self.X, self.y), (self.X_test, self.y_test):
            if points.ndim != 2 or len(points) != len(labels) or points.shape[1] != self.X.shape[1]:
                raise ValueError(
                    "Data needs a table X with a label in y for each row, and a test set like them."
                )
        if bar is not None and not 0 < bar <= 1:
            raise ValueError(f"The bar is a share between 0 and 1, such as 0.8, not {bar}.")

    def case(self, learner: Learner) -> Case:
        if strangers := self.settings.keys() - {*learner.settings, "categorical"}:
            raise ValueError(f"Data sets {min(strangers)}, which {learner.train.__name__} does not take.")
        y, settings = learner.as_numbers(self.y.tolist()), dict(self.settings)
        if np.isnan(y).any():
            raise ValueError(
                f"The data has the label {self.y[np.isnan(y)][0]}, which the rules do not allow."
            )
        is_categorical = learner.rules.features in ("binary", "categorical")
        categorical = tuple(settings.pop("categorical", [is_categorical] * self.X.shape[1]))
        return case_for(
            learner.rules,
            learner.settings,
            self.X,
            y.astype(int) if learner.rules.task == CLASSIFICATION else y,
            categorical,
            **settings,
        )

    def samples(self, learner: Learner, rng: Generator) -> Iterator[Case]:
        """Parts that are small enough to search. Text and missing values are the course's own affair."""
        whole, X = self.case(learner), as_numbers(self.X)
        rows = np.flatnonzero(~np.isnan(X).any(1)) if X is not None else np.arange(0)
        if not learner.rules.conflicts:
            rows = rows[np.unique(groups_of(self.X[rows]), return_index=True)[1]]
        for depth in learner.rules.depths[:3] if len(rows) else ():
            part = whole.with_rows(rng.permutation(rows)[:SAMPLE])
            settings = {**whole.settings, "max_depth": depth}
            yield case_for(learner.rules, learner.settings, part.X, part.y, part.categorical, **settings)

    def bar_checks(self, learner: Learner, others: Sequence[Check]) -> tuple[Check, ...]:
        """A low score costs nothing more if one of the others fails."""
        self.case(learner)
        unless = tuple(each.name for each in others)
        if self.bar is None:
            return ()
        measure = "accuracy" if learner.rules.task == CLASSIFICATION else "R^2"
        title = f"On the course's data, its {measure} is at least {self.bar:g}"
        return (Check("accuracy", title, partial(self._judge, learner, measure, unless), weight=2),)

    def _judge(
        self, learner: Learner, measure: str, unless: tuple[str, ...], student: Student, _: None
    ) -> Iterator[Fault]:
        call = f"train on the course's {len(self.y)} rows, and predict its {len(self.y_test)} test rows"
        with shown_as(call):
            model = learner.trained(student, self.case(learner), TIME_FACTOR)
            got = learner.as_numbers(learner.predicted(student, model, self.X_test, TIME_FACTOR))
        truth = learner.as_numbers(self.y_test.tolist())
        score = (
            np.mean(got == truth) if measure == "accuracy" else 1 - np.mean((got - truth) ** 2) / truth.var()
        )
        assert self.bar is not None  # Without one, `bar_checks` makes no check.
        if not score >= self.bar:
            got_text, expected = f"{score:.3f}", f"at least {self.bar:g}"
            yield Fault(
                f"Its {measure} is too low.",
                None,
                got_text,
                expected,
                unless=unless,
                call=call,
                code="below-bar",
            )
