"""Whether predictions are what some trees vote for. A single tree is a vote of one."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..engine.results import Fault
from .tree import Tree
from .values import TOLERANCE, Array, as_numbers, is_close, misshapen

Match = Callable[[float, float], bool]


def winners(trees: Sequence[Tree], alphas: Sequence[float], X: Array) -> list[list[float]]:
    """For each point, all the labels that tie for the most votes."""
    tallies: list[Counter[float]] = [Counter() for _ in X]
    votes = {tree: tree.predict(X).tolist() for tree in set(trees)}
    for tree, alpha in zip(trees, alphas, strict=True):
        for tally, label in zip(tallies, votes[tree], strict=True):
            tally[label] += alpha  # type: ignore[assignment]
    return [
        [label for label in tally if tally[label] >= max(tally.values()) - TOLERANCE] for tally in tallies
    ]


def wrong_rows(predictions: list[float], accepted: list[list[float]], matches: Match = is_close) -> list[int]:
    pairs = enumerate(zip(predictions, accepted, strict=False))
    return [row for row, (got, labels) in pairs if not any(matches(got, label) for label in labels)]


def prediction_faults(
    value: Any, accepted: list[list[float]], X: Array, matches: Match = is_close
) -> Iterator[Fault]:
    predictions, n = as_numbers(value), len(X)
    if predictions is None or predictions.size != n:
        raise misshapen(value, "one prediction for each {axis} of {queries}: {n} in all", n=n)
    if predictions.shape != (n,):
        message, shape = "The result has the wrong shape.", predictions.shape
        yield Fault(message, "shape", str(shape), str((n,)), code="wrong-shape", params={"n": n})
    for row in wrong_rows(predictions.ravel().tolist(), accepted, matches)[:1]:
        message = "The prediction for {axis} {row:index} of {queries} is wrong."
        got = f"{predictions.flat[row]:.9g}"
        expected = " or ".join(f"{label:.9g}" for label in accepted[row])
        yield Fault(message, got=got, expected=expected, code="wrong-prediction", params={"row": row})
