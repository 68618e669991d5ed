"""Whether each round of a boosted model follows from the rounds before it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..engine.results import Fault
from .figures import drawn
from .growth import Growth
from .sample import Classes
from .tree import Tree
from .values import TOLERANCE, Array

Model = list[tuple[float, Tree]]

SMOOTHING = 1e-6  # How much a solution may add to an error, to avoid dividing by 0.
# Three histories are followed: the exact one, and those with the error smoothed as far as is accepted,
# up and down. Their spread shows how far a right solution's weights may have drifted.
NUDGES = np.array([0, SMOOTHING, -SMOOTHING])


def odds(error: Any, labels: int) -> Any:
    """How a tree's odds of being right compare with those of a guess."""
    return (1 - error) / error * (labels - 1)


def follows_own_alphas(model: Model, sample: Classes, maxdepth: float) -> bool:
    """Whether the trees were grown on the weights that these alphas give, be the alphas right or wrong."""

    def follows(factor: int) -> bool:
        weights = np.ones(len(sample.y))
        for alpha, tree in model:
            if not abs(alpha) < 20 or any(Growth(tree, sample, maxdepth, weights, SMOOTHING).faults()):
                return False
            weights = weights * np.exp(factor * alpha * (tree.predict(sample.X) != sample.y))
        return True

    return follows(1) or follows(2)


def alphas_of(trees: list[Tree], X: Array, y: Array) -> list[float]:
    """The alphas that these trees would get, were they the rounds of boosting."""
    weights, alphas = np.ones(len(y)), []
    for tree in trees:
        missed = tree.predict(X) != y
        error = np.clip(np.average(missed, weights=weights), 1e-12, 1 - 1e-12)
        factor = odds(error, max(len(set(y)), 2))
        weights = np.where(missed, factor, 1) * weights / weights.sum()
        alphas.append(math.log(factor) / 2)
    return alphas


class Boosting:
    """AdaBoost is SAMME on two labels, with its alphas halved. Any common factor is accepted."""

    def __init__(self, sample: Classes, maxdepth: float) -> None:
        self.sample, self.maxdepth = sample, maxdepth
        self.chance = 1 - 1 / len(sample.labels)  # The error of guessing.
        self.weights = np.full((len(NUDGES), len(sample.y)), 1 / len(sample.y))
        self.growths: dict[Tree, Growth] = {}  # The same tree often comes again, under other weights.
        self.drift = 0.0  # The largest relative spread between the three histories so far.
        self.errors: list[float] = []
        self.margins: list[float] = []  # How far each round's alpha may be out.

    def faults(self, model: Model, rounds: int) -> Iterator[Fault]:
        if len(model) > rounds:
            got, expected = str(len(model)), str(rounds)
            yield Fault("There are more than nt trees.", "rounds", got, expected, code="too-many-trees")
        broken: set[str | None] = set()
        for number, (_, tree) in enumerate(model[:rounds], 1):
            growth = self.growths[tree] = self.growths.get(tree) or Growth(tree, self.sample, self.maxdepth)
            growth.weigh(self.weights[0], slack=20 * self.drift)
            if fault := next(growth.faults(), None):
                yield (fault := self._in_round(fault, number, tree))
                broken.add(fault.rule)
            missed = tree.predict(self.sample.X, growth.reach) != self.sample.y
            # Past a wrong first tree, the alphas still show whether the weights are right.
            if "reweighting" in broken or missed.all():
                break
            self._advance(missed)
        stops_early = not broken and len(model) < rounds and not self._may_stop()
        if stops_early:
            yield Fault(
                "It returned {count} of {nt} trees, though no stopping rule applies.",
                "rounds",
                code="stopped-early",
                params={"count": len(model), "nt": rounds},
            )
        for fault in self.alpha_faults(model):
            # A tree that was taken for the last may have been given the alpha of a perfect one.
            is_last = stops_early and fault.params["tree"] == len(model)
            yield replace(fault, unless=(*fault.unless, "rounds")) if is_last else fault

    def _in_round(self, fault: Fault, number: int, tree: Tree) -> Fault:
        """A fault in the growth of one tree, restated as a fault of its round."""
        caption = f"Your tree {number}"
        if len(self.sample.y) <= 12:
            caption += ". In its round the points should weigh " + ", ".join(
                f"{w:.3g}" for w in self.weights[0]
            )
        return replace(
            fault,
            message="Tree {tree} is not what id3tree grows on the weights of its round. " + fault.message,
            params=fault.params | {"tree": number},
            rule="first" if number == 1 else "reweighting",
            unless=() if number == 1 else ("first",),
            figures=tuple(replace(each, caption=caption) for each in fault.figures) or drawn(tree, caption),
        )

    def _advance(self, missed: Array) -> None:
        errors = self.weights @ missed
        error = float(errors[0])
        self.errors.append(error)
        self.margins.append(TOLERANCE + 4 * self.drift + 4 * SMOOTHING / max(error, 1e-300))
        if error > 0:
            smoothed = np.maximum(errors + NUDGES, errors / 2)
            factors = odds(smoothed, len(self.sample.labels))
            self.weights = self.weights * np.where(missed, factors[:, None], 1)
            self.weights /= self.weights.sum(1, keepdims=True)
            self.drift = max(self.drift, float(np.abs(self.weights / self.weights[0] - 1).max()))

    def alpha_faults(self, model: Model) -> Iterator[Fault]:
        """Of a model whose trees `faults` has followed."""
        alphas = [alpha for alpha, _ in model]
        halve = 2 if len(self.sample.labels) == 2 else 1
        expected = [self._log_odds(error) / halve if error else None for error in self.errors]
        # The first round fixes the common factor, unless its alpha is too near 0 to tell.
        anchor = next(
            (t for t, alpha in enumerate(expected) if alpha and alpha > 100 * self.margins[t]), None
        )
        scale, scale_error = 1.0, 0.0
        if anchor is not None and 0 < alphas[anchor] < math.inf:
            scale = alphas[anchor] / (expected[anchor] or 1) or 1.0  # A tiny alpha can underflow to 0 here.
            scale_error = self.margins[anchor] / (expected[anchor] or 1)
        for t, (got, alpha) in enumerate(zip(alphas, expected, strict=False)):
            if alpha is None:
                if not 0 < got < math.inf:
                    message = "Tree {tree} makes no error, so its alpha must be finite and above 0."
                    yield Fault(
                        message,
                        "perfect",
                        f"{got:g}",
                        unless=("alphas",) if -math.inf < got < 0 else (),
                        code="perfect-tree-alpha",
                        params={"tree": t + 1},
                    )
            elif not abs(got / scale - alpha) <= self.margins[t] + scale_error * abs(alpha):
                shown = round(alpha, 12) + 0.0  # Adding 0.0 turns -0.0 into 0.0.
                scaled = f" ({shown * scale + 0.0:.6g} on your scale)" if abs(scale - 1) > 1e-3 else ""
                yield Fault(
                    "Tree {tree}'s alpha does not fit its weighted error, {error:.6g}.",
                    "alphas",
                    f"{got:.6g}",
                    f"{shown:.6g}{scaled}",
                    code="wrong-alpha",
                    params={"tree": t + 1, "error": self.errors[t]},
                )

    def _log_odds(self, error: float) -> float:
        return math.log(odds(error, len(self.sample.labels)))

    def _may_stop(self) -> bool:
        if self.errors and self.errors[-1] <= SMOOTHING:
            return True
        if self.errors and self.errors[-1] >= self.chance - self._error_slack:
            return True
        return self._can_stall(np.ones(len(self.sample.y), bool), 0)

    @property
    def _error_slack(self) -> float:
        return 2 * (SMOOTHING + self.drift)

    def _can_stall(self, rows: Array, depth: int) -> bool:
        """Whether some right tree on these rows is no better than guessing. The student dropped it, if so."""
        sample = self.sample
        statistics = sample.statistics(self.weights[0])
        totals = statistics @ rows
        if totals.max() > totals.mean() + self._error_slack:
            return False
        if depth >= self.maxdepth or sample.uniformity(rows[None]).any():
            return True
        costs = sample.split_costs(rows[None], statistics)[0]
        best = np.flatnonzero(costs <= costs.min() + (sample.tie + 20 * self.drift) * totals.sum())
        lefts = (rows & (sample.sides[:, cut] > 0) for cut in best)
        halves = ((left, rows & ~left) for left in lefts if 0 < left.sum() < rows.sum())
        return any(all(self._can_stall(half, depth + 1) for half in pair) for pair in halves)
