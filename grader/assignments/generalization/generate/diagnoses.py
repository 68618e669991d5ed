"""Why generated examples are wrong."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....engine.feedback.rules import DiagnosisRules
from ....engine.results import Fault
from ....trees.values import Array
from ..distribution import DECAY, REPEAT
from ..repairs import IN_LOOP


class Draw(NamedTuple):
    fault: Fault
    X: Array
    y: Array
    labels: Array | None  # The right ones, if the fault is in the labels.


TRANSPOSED = "transposed", "X has a column for each example. It needs a row for each."
NOT_BITS = "not-zero-or-one", "Use 0 and 1, for features and labels alike."
RULES = DiagnosisRules[Draw]()
rule = RULES.add


def explain(fault: Fault, X: Array, y: Array, labels: Array | None = None) -> Fault:
    return RULES.explain(Draw(fault, X, y, labels), fault, ())


@rule(*TRANSPOSED)
def transposed(e: Draw) -> bool:
    size = e.fault.params
    return e.fault.code == "wrong-shapes" and e.X.shape == (size["k"], size["m"]) != (size["m"], size["k"])


@rule(*NOT_BITS)
def not_zero_or_one(e: Draw) -> bool:
    return e.fault.code == "not-binary"


@rule("seeds-every-call", "Every call must draw anew. If you set a seed, do so outside the function.")
def seeds_every_call(e: Draw) -> bool:
    return e.fault.code == "same-examples"


@rule("returns-inside-loop", f"The features after X2 are never drawn, {IN_LOOP}")
def return_in_loop(e: Draw) -> bool:
    return e.fault.rule == "chain" and bool(e.X[:, 1].any()) and not e.X[:, 2:].any()


@rule("label-is-the-vote", "That is the vote itself. It decides between X1 and 1 - X1.")
def label_is_the_vote(e: Draw) -> bool:
    return e.fault.code == "wrong-labels" and np.array_equal(e.y, e.X[:, 0] == e.labels)


@rule("opposite-labels", "Every label is the wrong way round. Y is X1 when the vote is high.")
def opposite_labels(e: Draw) -> bool:
    return e.fault.code == "wrong-labels" and bool((e.y != e.labels).all())


def votes_by(votes: Callable[[Array, Array], list[Array]], e: Draw) -> bool:
    """Given X and a weight w for each column, `votes` lists the ways in which the vote may be called high."""
    if e.fault.code != "wrong-labels":
        return False
    weights = DECAY ** np.arange(1, e.X.shape[1] + 1)
    return any(np.array_equal(e.y, e.X[:, 0] == is_high) for is_high in votes(e.X, weights))


def repeats_by(hypothesis: tuple[slice, float], e: Draw) -> bool:
    """The hypothesis gives the columns that the features after X1 repeat, and the chance that they do."""
    sources, chance = hypothesis
    return e.fault.code == "unlikely-repeats" and np.allclose(
        (e.X[:, 1:] == e.X[:, sources]).mean(0), chance, atol=0.04
    )


PREVIOUS, FIRST = slice(-1), slice(1)
VOTES: list[tuple[str, str, Callable[[Array, Array], list[Array]]]] = [
    (
        "first-feature-votes",
        "X1 has no weight: the vote runs from X2, in column 1, to Xk.",
        lambda X, w: [X @ w >= w.sum() / 2, X[:, :-1] @ w[1:] >= w[1:].sum() / 2],
    ),
    (
        "wrong-divisor",
        "Divide by 0.9^2 + ... + 0.9^k, so that the weights sum to 1.",
        lambda X, w: [X[:, 1:] @ w[1:] >= total / 2 for total in (w.sum(), 1)],
    ),
    (
        "equal-weights",
        "That is a plain majority. Each weight is 0.9 of the one before.",
        lambda X, w: [X[:, 1:].mean(1) >= 1 / 2],
    ),
]
CHAINS = [
    ("independent-features", "Each feature is a new coin. It should follow the last one.", (PREVIOUS, 1 / 2)),
    ("flips-too-often", "The chances are swapped: 3/4 to repeat, and 1/4 to change.", (PREVIOUS, 1 - REPEAT)),
    (
        "redraws",
        "A new coin repeats half the time too. When it does not repeat, it flips.",
        (PREVIOUS, (1 + REPEAT) / 2),
    ),
    ("copies-first-feature", "Each feature follows X1. It should follow the one before.", (FIRST, REPEAT)),
]
RULES.add_each(VOTES, votes_by)
RULES.add_each(CHAINS, repeats_by)
