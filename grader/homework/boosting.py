"""The exercises of AdaBoost and of gradient boosting."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any
from weakref import WeakSet

import numpy as np
from numpy.random import Generator

from ..engine.checks import Check, Exercise, Wrong
from ..engine.feedback.display import show
from ..engine.results import Diagnosis, Fault, Figure
from ..engine.student import Student
from ..trees.rules import CLASSIFICATION, REGRESSION, Rules
from ..trees.values import Array
from .blame import exercise_of
from .case import Case
from .data import Data
from .drawing import Drawing
from .judge.allowed import Allowed
from .judge.boosting import AdaBoost, GradientBoosting, Unsettled, Weak
from .judge.growing import Quirks
from .learner import TREE_SETTINGS, Learner, Observation
from .mistakes.boosting import STARTS, of_adaboost, of_gradient_boosting
from .pictures import picture
from .procedure import Procedure, limited, misses
from .statement import in_words
from .subject import Mistake, quirks_of
from .trees import built_on, learner_of

SETTINGS = (*(each for each in TREE_SETTINGS if each != "weights"), "trees", "rate")
MAX_DRAWN = 3
MAX_TREES = 16  # That may tie in one round.


def adaboost(
    name: str,
    title: str,
    points: float,
    file: str,
    names: tuple[str, ...],
    train: Callable[..., Any],
    predict: Callable[..., Any],
    rules: Rules,
    perfect: bool = False,
    base: Exercise | None = None,
    data: Data | None = None,
    uses: tuple[str, ...] = (),
) -> Exercise:
    """`rules` are those of its trees. `base` is the exercise in which students wrote them, if they did.

    With `perfect`, it must also cope with a tree that makes no error.
    """
    if rules.task != CLASSIFICATION:
        raise ValueError("AdaBoost needs rules for classification.")
    learner = Learner(train, predict, replace(rules, labels=rules.labels[:2]), SETTINGS)
    subject = Boosted(learner, list(of_adaboost(learner.settings)), [AdaBoost()], 1, base)
    later = [("weights", "Missed points gain weight", 3), ("votes", "Each tree votes by its alpha", 2)]
    statement = [
        "Start from equal weights. A tree's error is the weight that it misses, and its vote is "
        "alpha = log((1 - error) / error) / 2.",
        "Multiply the weights of missed points by exp(alpha), and the others by exp(-alpha). Do not "
        "resample.",
        "Predict the label whose trees have the greater sum of alphas.",
        *["If a tree makes no error, predict as it does."] * perfect,
    ]
    exercise = subject.exercise((name, title, points, file, names), later, data, uses, statement)
    check = Check("perfect", "It copes with a tree that makes no error", subject.fits_all, subject.separable)
    return replace(exercise, checks=(*exercise.checks, *[check] * perfect))


def gradient_boosting(
    name: str,
    title: str,
    points: float,
    file: str,
    names: tuple[str, ...],
    train: Callable[..., Any],
    predict: Callable[..., Any],
    rules: Rules,
    start: str | tuple[str, ...] | None = None,
    rate: float = 0.1,
    base: Exercise | None = None,
    data: Data | None = None,
    uses: tuple[str, ...] = (),
) -> Exercise:
    """`rate` is the fixed one of a learner that has no such setting."""
    starts = (start,) if isinstance(start, str) else start or tuple(STARTS)
    if rules.task != REGRESSION or not set(starts) <= set(STARTS):
        raise ValueError(
            f"Gradient boosting needs rules for regression, and a start among {', '.join(STARTS)}."
        )
    wanted = " or ".join(STARTS[each] for each in starts)
    learner, schemes = Learner(train, predict, rules, SETTINGS), [GradientBoosting(each) for each in starts]
    subject = Boosted(learner, list(of_gradient_boosting(learner.settings, starts)), schemes, rate, base)
    later = [
        ("residuals", "Each tree fits the residuals", 3),
        ("rate", "Each tree is shrunk by the rate", 1.5),
    ]
    step = "the learning rate" if "rate" in learner.settings else f"{rate:g}"
    statement = [
        f"Start from {wanted}. Fit each tree to the labels minus the prediction so far, and add it times "
        f"{step}."
    ]
    return subject.exercise((name, title, points, file, names), later, data, uses, statement)


class Boosted(Procedure):
    complaint = "Boosting by the course's rules does not predict this."
    has_pairs = False
    core = "first", "weights", "residuals"

    def __init__(
        self,
        learner: Learner,
        mistakes: Sequence[Mistake],
        schemes: Sequence[AdaBoost | GradientBoosting],
        rate: float,
        base: Exercise | None,
    ) -> None:
        if "trees" not in learner.settings:
            raise ValueError(f"{learner.train.__name__} must take `trees`, the number of rounds.")
        super().__init__(learner, mistakes, learner_of(base))
        self.schemes, self.rate, self.base = schemes, rate, base
        self.sound: WeakSet[Observation] = WeakSet()  # Those on which the student's own trees were right.
        if self.own_tree and self.rules.task == CLASSIFICATION and "weights" not in self.own_tree.settings:
            self.own_tree = self.base = (
                None  # A stand-in would hide how they use weights, which only this tests.
            )

    def exercise(
        self,
        heading: tuple[Any, ...],
        later: Iterable[tuple[str, str, float]],
        data: Data | None,
        uses: tuple[str, ...],
        statement: Sequence[str],
    ) -> Exercise:
        learns, boosts = (
            "It predicts no better than a constant.",
            "More trees predict nothing that the first did not.",
        )
        several = (3, 5, 7) if self.rules.task == CLASSIFICATION else (2, 3, 4)  # Few votes seldom differ.
        checks: list[Check] = [
            self.loose_check(
                "fits",
                "It learns from its data",
                partial(self._draw, deepest=True),
                self._learns,
                learns,
                essential=True,
            ),
            self.loose_check(
                "idea", "Later trees add to the first", self._growing, self._grows, boosts, central=True
            ),
            self.check("first", "The first round is right", 1.5, partial(self._draw, rounds=(1,)), 8),
            *(self.check(*row, partial(self._draw, rounds=several), 4) for row in later),
            self.check("rounds", "It grows as many trees as are asked for", 1, self._draw, 2),
            self.again(self._draw),
        ]
        checks += data.bar_checks(self.learner, checks) if data else ()
        trees = () if self.base else [f"In each tree: {' '.join(in_words(self.rules, self.settings))}"]
        return exercise_of(self, heading, checks, built_on(self.base, uses), [*statement, *trees])

    def _draw(self, drawing: Drawing, rounds: Sequence[int] = (2, 3, 5), deepest: bool = False) -> Case:
        is_vote = self.rules.task == CLASSIFICATION
        depths = [each for each in self.rules.depths if each > self.rules.values("depth_from")[0]]
        return drawing.free(
            int(drawing.rng.integers(10, 17) if is_vote else drawing.rng.integers(6, 10)),
            max_depth=drawing.pick((depths[1:2] if deepest else [*depths[:1], *depths[:2]]) or depths or [2]),
            trees=drawing.pick(rounds),
            rate=1.0 if is_vote else drawing.pick((0.1, 0.3, 0.5)),
        )

    def _growing(self, drawing: Drawing) -> Case:
        """One on which later trees change every right model, if it is soon found."""
        deepest = drawing.rng.random() < 0.6  # A tree that stops one level early then still splits.
        for _ in range(50):
            case = self._draw(drawing, (5,), deepest)
            pairs = list(product(self.listed(self._shortened(case), ()), self.listed(case, ())))
            if pairs and not any(_is_scaled(few[: len(case.y)], many[: len(case.y)]) for few, many in pairs):
                break
        return case

    def _shortened(self, case: Case) -> Case:
        """Two trees vote as the better one does, so this also suits code that grows one too few."""
        return replace(case, settings={**case.settings, "trees": 2})

    def separable(self, rng: Generator) -> list[list[Case]]:
        cases = (Drawing(self.rules, self.settings, rng).planted(1) for _ in range(3))
        return [[replace(case, settings={**case.settings, "trees": 3})] for case in cases]

    def fits_all(self, student: Student, cases: list[Case]) -> Iterator[Fault]:
        for case in cases:
            if (tree := self.own_tree) and (
                tree.observe(student, tree.suited(case)).predictions.values[: len(case.y)] != case.y
            ).any():
                continue
            seen = self.observe(student, case)
            if (seen.predictions.values[: len(case.y)] != case.y).any():
                hint = "An error of 0 makes alpha infinite. Keep that tree, with a large vote."
                got, expected = show(seen.returned[: len(case.y)]), show(case.labelled(case.y).tolist())
                fault = Fault(
                    "The first tree makes no error, but the model does.",
                    None,
                    got,
                    expected,
                    code="loses-perfect-tree",
                )
                yield replace(
                    fault,
                    diagnosis=Diagnosis("perfect-tree", hint),
                    call=self.learner.shown(case, case.X),
                    unless=(*self.core, "votes"),
                )

    def _learns(self, student: Student, case: Case) -> bool:
        """It need only go with the labels, or against them: the other checks say what is amiss."""
        got = self.observe(student, case).predictions.values[: len(case.y)]
        return bool(np.isfinite(got).all() and got.std() > 0 and abs(np.corrcoef(got, case.y)[0, 1]) > 0.2)

    def _grows(self, student: Student, case: Case) -> bool:
        few, many = (self.observe(student, each).predictions.values for each in (self._shortened(case), case))
        return not _is_scaled(few, many)

    def outcomes(self, case: Case, quirks: dict[str, Any], weak: Weak | None = None) -> Iterator[Array]:
        quirks = dict(quirks)
        tree, depth = quirks.pop("tree", None), quirks.pop("max_depth", None)
        case = replace(case, settings={**case.settings, "max_depth": depth}) if depth else case
        for scheme in dict.fromkeys(replace(each, **quirks) for each in self.schemes):
            rate = case.settings.get("rate", self.rate)
            found = scheme.outcomes(
                case.y, case.settings["trees"], rate, weak or partial(_right_trees, case, quirks=tree)
            )
            yield from (np.broadcast_to(each, len(case.grid.probes)) for each in found)

    def fault(self, student: Student, seen: Observation) -> Fault | None:
        """Where the rules settle nothing, the student's own trees need not be asked."""
        return super().fault(student, seen) if self.suits(seen.case) else None

    def explains(self, student: Student, seen: Observation, mistakes: Sequence[Mistake] = ()) -> bool | None:
        """Boosting the student's own trees is right too, so that a mistake in those costs once."""
        verdict, tree, case = super().explains(student, seen, mistakes), self.own_tree, seen.case
        if verdict or tree is None or seen in self.sound:
            return verdict

        is_faulty = False

        def own(y: Array, weights: Array | None) -> list[Array]:
            nonlocal is_faulty
            grown = tree.observe(student, tree.suited(replace(case, y=y, weights=weights)))
            is_faulty |= grown.case.allowed.explains(grown.predictions) is False
            values = grown.predictions.values
            return [values] if np.isfinite(values[: len(y)]).all() else []

        try:
            outcomes = list(
                self.outcomes(case, quirks_of(each for each in mistakes if each.shows(case)), own)
            )
        except Wrong:
            return verdict
        except Unsettled:
            return None if is_faulty else verdict
        if not (is_faulty or mistakes):
            self.sound.add(seen)
        for each in outcomes:  # On other probes, rounding may have broken its ties otherwise.
            if is_faulty and not misses(seen.predictions.values, each)[: len(case.y)].any():
                return True
        return verdict

    def figures(self, seen: Observation, probes: list[int]) -> tuple[Figure, ...]:
        """The first rounds of one right model."""
        rounds: list[Case] = []

        def noted(y: Array, weights: Array | None) -> list[Array]:
            rounds.append(replace(seen.case, y=y, weights=weights))
            return _right_trees(seen.case, y, weights)

        next(self.outcomes(seen.case, {}, noted))
        return tuple(
            figure for number, case in enumerate(rounds[:MAX_DRAWN], 1) for figure in _round(number, case)
        )


def _round(number: int, case: Case) -> tuple[Figure, ...]:
    tree = case.allowed.one()
    values = ", ".join(f"{each:.3g}" for each in (case.y if case.weights is None else case.weights))
    if case.weights is None:
        return picture(case, tree, f"A right tree {number}, fitted to {values}")
    error = float(case.weights @ (tree.predictions(len(case.grid.probes))[: len(case.y)] != case.y))
    facts = f"Its error is {error:.3g}, and its alpha {AdaBoost().say(error):.3g}"
    return picture(case, tree, f"A right tree {number}, for the weights {values}. {facts}")


def _is_scaled(one: Array, other: Array) -> bool:
    """Whether the two differ by no more than a factor and a constant."""
    is_known = np.isfinite(one) & np.isfinite(other)
    centred = [each[is_known] - each[is_known].mean() for each in (one, other)] if is_known.any() else [[0]]
    return bool(np.linalg.matrix_rank(np.array(centred), 1e-4) < 2)


def _right_trees(case: Case, y: Array, weights: Array | None, quirks: Quirks | None = None) -> list[Array]:
    """One for each way to predict the training points. It is NaN on a probe where its trees differ."""
    size, merged = len(case.grid.probes), dict[bytes, Array]()
    grid = case.grid if y is case.y else replace(case, y=y).grid
    for tree in limited(Allowed(grid, case.rules, weights, quirks).every(), MAX_TREES):
        leaves = [node for node in tree.walk() if not node.children]
        is_constant = len({node.answers[0] for node in leaves}) == 1
        has_tie = any(len(node.answers) > 1 for node in leaves)
        # A stump that counts mistakes is often made to predict both labels, so a constant one is not settled.
        if not quirks and (has_tie or (is_constant and case.rules.criterion == "misclassification")):
            raise Unsettled
        for values in (tree.predictions(size, last) for last in {False, has_tie}):
            key = values[: len(y)].round(9).tobytes()
            is_agreed = np.isclose(merged[key], values) if key in merged else True
            merged[key] = np.where(is_agreed, values, np.nan)
    return list(merged.values())
