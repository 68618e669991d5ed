"""One function of a node's points. The parameters of the course's `call`, by name, say what it takes."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.random import Generator

from ...engine.checks import Check, Exercise
from ...engine.feedback.display import show, show_run
from ...engine.results import Fault
from ...engine.student import Student
from ...trees.rules import Rules
from ...trees.values import as_number
from ..blame import exercise_of
from ..case import Case
from ..drawing import Drawing
from ..judge.allowed import Predictions
from ..judge.measures import Measure, measure_of
from ..learner import Observation, parameters, readable
from ..mistakes.kinds import failing_on, kinds_of
from ..subject import Mistake, Subject

CLOSE = 1e-3  # Right code may round, or add a little inside a logarithm.
NODE = ("X", "y", "rows", "weights", "criterion", "categorical")


def mistake(label: str, hint: str, **quirks: Any) -> Mistake:
    return Mistake("values", label, hint, {}, quirks)


class Function(Subject):
    complaint = "The result is wrong."
    core = "values", "larger"
    known: tuple[str, ...] = NODE

    def __init__(self, call: Callable[..., Any], rules: Rules) -> None:
        if not isinstance(rules, Rules) or None in rules.values("criterion"):
            raise ValueError("After the function comes a Rules of treegrade.api, which names a criterion.")
        self.call, self.rules, self.settings = call, rules, parameters(call, 1, self.known)
        kinds = [*kinds_of(rules, "values", "X" in self.settings)]
        if "rows" in self.settings:
            kind, advice = (
                "the node has only some of the rows",
                "Use the node's rows alone, also where you count.",
            )
            kinds.append(
                failing_on("values", "other-rows-used", kind, advice, lambda case: case.settings["rows"])
            )
        if "weights" in self.settings:
            advice = "Go by total weight wherever you would count points."
            kinds.append(
                failing_on(
                    "weights",
                    "weights-misapplied",
                    "weights differ",
                    advice,
                    lambda case: case.weights is not None,
                )
            )
        super().__init__(rules, self.settings, [*self.known_mistakes(), *kinds])
        self.listed = lru_cache(4096)(self.expected)

    @abstractmethod
    def known_mistakes(self) -> Iterator[Mistake]: ...

    @abstractmethod
    def expected(self, case: Case, mistakes: Sequence[Mistake] = ()) -> list[Any]:
        """Each result that such work may give. There is none if the rules do not settle it."""

    def agrees(self, case: Case, value: Any, expected: Any) -> bool:
        number = as_number(value)
        return number is not None and abs(number - expected) <= CLOSE * max(1, abs(expected))

    def example(self, expected: Any) -> Any:
        return expected

    def draw(self, drawing: Drawing, n: int | None = None) -> Case:
        return drawing.free(n)

    def measure(self, rules: Rules) -> Measure:
        measure = measure_of(replace(rules, criterion=rules.values("criterion")[0]))
        assert measure
        return measure

    def exercise(
        self,
        heading: tuple[Any, ...],
        title: str,
        more: Sequence[Check],
        uses: tuple[str, ...],
        statement: Sequence[str],
    ) -> Exercise:
        """A mistake that has a name costs the check with this `title`. Any other also costs `larger`."""
        checks = [
            Check(
                "responds", "Its result follows its arguments", self._responds, self._several, essential=True
            ),
            self.check("values", title, 2, self.draw, 36),
            self.check("larger", "It is right on more points", 2, partial(self.draw, n=30), 4),
            *more,
        ]
        if "weights" in self.settings:
            checks.append(
                self.check("weights", "Weights count", 1, lambda each: each.weighted(self.draw(each)), 6)
            )
        return exercise_of(self, heading, checks, uses, statement)

    def _several(self, rng: Generator) -> list[list[Case]]:
        return [self.drawn(self.draw, 12, rng)]

    def _responds(self, student: Student, cases: list[Case]) -> Iterator[Fault]:
        seen = set()
        for case in cases:
            seen.add(value := show(self.observe(student, case).returned[0]))
            if len(seen) > 1:
                return
        yield Fault("It returns the same for all arguments.", got=value, code="constant")

    def arguments(self, case: Case) -> dict[str, Any]:
        n, step = len(case.y), 1 + bool(case.settings.get("rows"))
        weights = np.full(n, 1 / max(n, 1)) if case.weights is None else case.weights
        found: dict[str, Any] = {"X": case.X, "y": case.labelled(case.y), "weights": weights}
        if step > 1:  # The node's points are every second one. Between them lie others, with sorted labels.
            found = {
                name: np.stack([np.roll(each, shift, 0), each], 1).reshape(2 * n, *each.shape[1:])
                for shift, (name, each) in enumerate(found.items())
            }
            found["y"][2 * np.argsort(case.X[:, -1])] = np.sort(found["y"][1::2])
        rows = list(range(step - 1, step * n, step))
        return {**case.settings, **found, "rows": rows, "categorical": list(case.categorical)}

    def _given(self, case: Case) -> dict[str, Any]:
        arguments = self.arguments(case)
        return {name: arguments[name] for name in self.settings}

    def observe(self, student: Student, case: Case) -> Observation:
        return Observation(case, Predictions(np.empty(0)), [student.run(self.call, **self._given(case))])

    def explains(self, student: Student, seen: Observation, mistakes: Sequence[Mistake] = ()) -> bool | None:
        options = self.listed(seen.case, tuple(mistakes))
        return any(self.agrees(seen.case, seen.returned[0], each) for each in options) if options else None

    def tells_apart(self, mistake: Mistake, case: Case) -> bool:
        right, theirs = self.listed(case, ()), self.listed(case, (mistake,))
        return bool(right and theirs) and not any(
            self.agrees(case, self.example(one), other) for one in theirs for other in right
        )

    def suits(self, case: Case) -> bool:
        return bool(self.listed(case, ()))

    def illustrated(self, seen: Observation, fault: Fault) -> Fault:
        options = dict.fromkeys(_rounded(self.example(each)) for each in self.expected(seen.case))
        call = show_run(self.call, (), readable(self._given(seen.case)), None)
        return replace(
            fault, call=call, got=_rounded(seen.returned[0]), expected=" or ".join(list(options)[:4])
        )


def _rounded(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) else show(value)
