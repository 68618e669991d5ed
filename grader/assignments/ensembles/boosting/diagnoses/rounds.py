"""Misconceptions in the arithmetic of a boosting round, each tested by replaying the student's own trees."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .....trees.boosting import Model, odds
from .....trees.growth import Growth
from .....trees.values import Array
from ...hypotheses import Hypothesis
from ..cases import Boost

Formula = Callable[[float, int], float]  # Of the error and the number of labels.
CLOSE = 1e-4  # Wider than accepted smoothing, and narrower than any mistake below.


@dataclass(frozen=True)
class Round:
    """The arithmetic of a round. The defaults are right, and each mistake replaces one of them."""

    error: Callable[[Array, Array], float] = np.dot  # Of the weights and the points missed.
    odds: Formula = odds
    alpha: Callable[[float, int], float] = lambda ratio, k: math.log(ratio)  # Up to a common factor.
    gain: Callable[[float, int], float] = lambda ratio, k: (
        ratio
    )  # How the missed points' weights grow against the rest.
    starts_balanced: bool = False
    resets_weights: bool = False
    shrink_share: float | None = None  # If not normalised: the power of the gain that divides all weights.

    def fits(self, case: Boost, model: Model, is_probe: bool = True) -> bool:
        """A shrunk case may hold a useless tree, to which some formulas give a say. No probe does."""
        sample, k = case.sample, len(case.sample.labels)
        counts = sample.membership.sum(1) @ sample.membership
        weights = 1 / (k * counts) if self.starts_balanced else np.full(len(counts), 1 / len(counts))
        scale, rounds = None, []
        for alpha, tree in model[:8]:
            missed = tree.predict(sample.X) != sample.y
            error = float(self.error(weights, missed))
            if error > 1 - 1 / k - CLOSE and alpha > 0.01 and (is_probe or self.alpha(1, k) <= 0):
                return False
            if not CLOSE < error < 1 - 1 / k - CLOSE:  # The stopping rules are another matter.
                break
            ratio = self.odds(error, k)
            expected = self.alpha(ratio, k)
            if scale is None and expected:
                scale = alpha / expected
            if scale is not None and not (
                scale > 0 and math.isclose(alpha / scale, expected, rel_tol=CLOSE, abs_tol=1e-5)
            ):
                return False
            rounds.append(Growth(tree, sample, case.maxdepth, weights, slack=CLOSE))
            weights = self.gain(ratio, k) ** (missed - (self.shrink_share or 0.0)) * (
                1 if self.resets_weights else weights
            )
            if self.shrink_share is None:
                weights = weights / weights.sum()
        return not any(any(growth.faults()) for growth in rounds)


def _power(power: float) -> Round:
    return Round(gain=lambda ratio, k: ratio**power)


def _rounded(digits: int) -> Round:
    return Round(alpha=lambda ratio, k: round(math.log(ratio) / (2 if k == 2 else 1), digits))


def _smoothed(above: float, below: float) -> Round:
    return Round(odds=lambda error, k: odds(error, k) * (1 + above / (1 - error)) / (1 + below / error))


BALANCE = "After the update, the tree just added should be exactly as good as guessing."
HYPOTHESES = (
    Hypothesis(
        "error-unweighted",
        "The error counts the missed points. It should add up their weights.",
        Round(error=lambda weights, missed: missed.mean()),
    ),
    Hypothesis(
        "error-divided-by-n",
        "The error is n times too small. The weights already sum to 1.",
        Round(error=lambda weights, missed: (weights * missed).mean()),
    ),
    Hypothesis(
        "weights-unchanged", "The weights stay equal. Missed points must gain on the rest.", _power(0)
    ),
    Hypothesis("update-reversed", "The missed points lose weight. They should gain it.", _power(-1)),
    Hypothesis("update-too-strong", f"The exponent is twice too large. {BALANCE}", _power(2)),
    Hypothesis("update-too-weak", f"The exponent is half what it should be. {BALANCE}", _power(0.5)),
    Hypothesis(
        "log-base-mismatch",
        "The weights move as if the logarithm were not the natural one.",
        *(_power(1 / math.log(base)) for base in (2, 10)),
    ),
    Hypothesis(
        "weights-reset",
        "Each update starts from equal weights. It should build on the last.",
        Round(resets_weights=True),
    ),
    Hypothesis(
        "weights-not-normalised",
        "After a round the weights no longer sum to 1, yet the error assumes so.",
        *(Round(shrink_share=share) for share in (0, 0.5)),
    ),
    Hypothesis(
        "starts-balanced",
        "It starts with equal weight on each label, not on each point.",
        Round(starts_balanced=True),
    ),
    Hypothesis(
        "alpha-negated",
        "The alphas have the wrong sign. A good tree gets a positive one.",
        Round(alpha=lambda ratio, k: -math.log(ratio)),
    ),
    Hypothesis("alpha-without-log", "The alphas lack the logarithm.", Round(alpha=lambda ratio, k: ratio)),
    Hypothesis(
        "alphas-all-equal",
        "The trees are right, but all get the same alpha whatever their error.",
        Round(alpha=lambda ratio, k: 1),
    ),
    Hypothesis(
        "result-rounded", "The alphas are right, but rounded. Return them in full.", *map(_rounded, (1, 2, 3))
    ),
    Hypothesis(
        "smooths-too-much",
        "The error is smoothed by more than the 1e-6 that is accepted.",
        *(_smoothed(above, by) for by in (0.1, 0.01, 0.001) for above in (0, by)),
    ),
)
SAMME_HYPOTHESES = (
    Hypothesis(
        "label-term-missing",
        "That is AdaBoost for two labels. SAMME's alpha also depends on K.",
        Round(odds=lambda error, k: odds(error, 2)),
    ),
    Hypothesis(
        "label-term-off-by-one",
        "Alpha counts all K labels. How many of them are wrong guesses?",
        Round(odds=lambda error, k: odds(error, k + 1)),
    ),
    Hypothesis(
        "alpha-half-halved",
        "Only one of alpha's two terms is halved. SAMME halves neither.",
        Round(odds=lambda error, k: odds(error, k) / math.sqrt(odds(error, 2))),
    ),
    Hypothesis(
        "update-without-label-term",
        "Alpha has the term for K, but the weights' update lacks it.",
        Round(gain=lambda ratio, k: ratio / (k - 1)),
    ),
)


def fitting_hypotheses(
    k: int, probes: list[tuple[Boost, Model]], case: Boost, model: Model
) -> list[Hypothesis]:
    def fits(variant: Round) -> bool:
        return all(variant.fits(*probe) for probe in probes) and variant.fits(case, model, is_probe=False)

    return [each for each in HYPOTHESES + SAMME_HYPOTHESES * (k != 2) if any(map(fits, each.variants))]
