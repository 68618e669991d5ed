"""Mistakes in ties, weights, what leaves predict, and the way to them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ...engine.results import Diagnosis
from ...trees.rules import CLASSIFICATION, Rules, usual_leaf
from ...trees.values import Array
from ..judge.grid import Grid, Split, bits
from ..subject import Mistake

UNSEEN = Diagnosis(
    "unseen-category", "A category that a node did not see in training must get that node's own prediction."
)


def of_ties(rules: Rules) -> Iterator[Mistake]:
    what = {"tied_features": "features", "tied_cuts": "cuts", "tied_labels": "labels"}
    opposite = {
        "first": "last",
        "last": "first",
        "most values": "first",
        "lowest": "highest",
        "highest": "lowest",
    }
    for name, things in what.items():
        if isinstance(rule := getattr(rules, name), str):
            wanted = "the one with the most values" if rule == "most values" else f"the {rule}"
            hint = f"Of {things} that tie, you must take {wanted}."
            yield Mistake("ties", f"tied-{things}", hint, {name: opposite[rule]}, tries=200)
            yield Mistake("ties", f"tied-{things}", hint, {name: None}, tries=0)


def of_weights() -> Iterator[Mistake]:
    mistake = partial(Mistake, "weights", tries=300)
    hint = "Your leaves count points. They must go by total weight."
    yield mistake("leaves-unweighted", hint, {}, {"weighs_leaves": False})
    hint = "You choose splits as if all points weighed the same."
    yield mistake("splits-unweighted", hint, {}, {"weighs_splits": False})
    hint = "Your trees are those of equal weights. Splits and leaves must both go by weight."
    yield mistake("weights-ignored", hint, {}, {"weighs_splits": False, "weighs_leaves": False})
    hint = (
        "Your trees are right for equal weights only. Each child needs its own points' weights, and counts "
        "by their sum."
    )
    quirks = {"any_answer": True, "stops_anywhere": True}
    yield mistake(
        "weights-misapplied", hint, {"criterion": None}, quirks, True, lambda case: case.weights is not None
    )


def _rarest(y: Array, weights: Array) -> Array:
    counts = np.bincount(y, weights)
    return np.flatnonzero(np.isclose(counts, counts[counts > 0].min()))


def _commonest(y: Array, weights: Array) -> Array:
    values, counts = np.unique(y, return_counts=True)
    return np.asarray(values[counts == counts.max()])


def of_leaves(rules: Rules) -> Iterator[Mistake]:
    given: dict[str, tuple[str, Any]] = {
        "first": ("the label of its first point", lambda y, w: y[:1]),
        "last": ("the label of its last point", lambda y, w: y[-1:]),
    }
    if rules.task == CLASSIFICATION:
        right, order = "its most common label", partial(sorted, key=rules.labels.__getitem__)
        given |= {
            "rarest": ("its rarest label", _rarest),
            "lowest": ("its lowest label", lambda y, w: order(y)[:1]),
            "highest": ("its highest label", lambda y, w: order(y)[-1:]),
        }
        if len(rules.labels) > 2:
            given["mean"] = (
                "the rounded mean of its labels",
                lambda y, w: {round(y.mean()), int(y.mean() + 0.5)},
            )
    else:
        is_median = (rules.leaf or usual_leaf(rules.criterion)) == "median"
        right = "their median" if is_median else "their mean"
        if not isinstance(rules.leaf, tuple):
            other = "mean" if is_median else "median"
            given[other] = f"the {other} of its labels", other
        given |= {
            "truncated": ("a mean that is cut to a whole number", lambda y, w: [int(y.mean())]),
            "rounded": ("a mean that is rounded to a whole number", lambda y, w: [round(y.mean())]),
            "sum": ("the sum of its labels", lambda y, w: [y.sum()]),
            "mode": ("its most common label", _commonest),
        }
    for name, (what, leaf) in given.items():
        yield Mistake(
            "leaves", f"leaf-{name}", f"Each of your leaves predicts {what}, not {right}.", {"leaf": leaf}
        )
    hint = (
        "Your splits are right, but not what the leaves predict. Each must look at its own points' labels, "
        f"and give {right}."
    )
    yield Mistake("leaves", "wrong-leaves", hint, {}, {"any_answer": True}, True)


def _swapped(grid: Grid, split: Split) -> tuple[int, ...]:
    return split.ways[::-1]


def _at_edge(side: int, grid: Grid, split: Split) -> tuple[int, ...]:
    """The threshold is an observed value, and prediction sends it to the other side."""
    if split.gap is None:
        return split.ways
    column = grid.probes[:, split.feature]
    left = column <= split.gap[1] if side else column < split.gap[0]
    return bits(left), bits(~left)


def of_prediction(rules: Rules) -> Iterator[Mistake]:
    mistake = partial(Mistake, "prediction")
    hint = "Your tree is grown right, but prediction takes the other branch at each split."
    yield mistake("sides-swapped", hint, {}, {"route": _swapped})
    if rules.features in ("numeric", "mixed"):
        hint = (
            "A point on a threshold goes one way in training and the other in prediction. Compare < and <=."
        )
        for side in (0, 1):
            yield mistake("threshold-both-ways", hint, {}, {"route": partial(_at_edge, side)})
    if rules.unseen:
        yield Mistake("unseen", UNSEEN.label, UNSEEN.hint, {"unseen": None}, tries=0)
