"""One sorted feature with its labels, and what `bestsplit` must return for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from .... import datasets
from ....engine.feedback.display import show
from ....engine.results import Fault
from ....trees import generate
from ....trees.values import TOLERANCE, Array, as_number, is_close, misshapen

FUNCTION = "bestsplit"


@dataclass(frozen=True)
class Feature:
    f: Array
    y: Array
    known_best: int | None = None  # The size of the best left side, where trying each would take too long.
    call: str | None = None  # A short way to write a large input.

    def loss(self, size: int) -> float:
        """By the definition, with `size` points on the left."""
        return float(sum(len(side) * side.var() for side in (self.y[:size], self.y[size:])) / len(self.y))

    @cached_property
    def best(self) -> int | None:
        return self.known_best or min(
            (np.flatnonzero(np.diff(self.f)) + 1).tolist(), key=self.loss, default=None
        )

    def smaller(self) -> Iterator[Feature]:
        rows = np.arange(len(self.y))
        if len(rows) > 1:
            for gone in (*np.array_split(rows, 2), *np.array_split(rows, min(len(rows), 16))):
                yield Feature(np.delete(self.f, gone), np.delete(self.y, gone))

    def faults(self, value: Any) -> Iterator[Fault]:
        if self.best is None:
            if value is not None:
                message = "All of f is equal, so there is no cut and it must return None."
                yield Fault(message, "equal", show(value), "None", code="cut-in-equal-values")
            return
        cut, loss = read_pair(value)
        size, lowest = int((self.f <= cut).sum()), self.loss(self.best)
        expected = f"a cut of {self.f[self.best - 1 : self.best + 1].mean():g}, with the loss {lowest:.9g}"
        if size in (0, len(self.f)):
            yield Fault("The cut leaves one side empty.", "cut", show(value), expected, code="empty-side")
        elif self.loss(size) > lowest + TOLERANCE:
            message, params = (
                "The cut gives the loss {loss:.9g}, which is not the lowest.",
                {"loss": self.loss(size)},
            )
            yield Fault(message, "cut", show(value), expected, code="cut-not-best", params=params)
        elif not is_close(loss, lowest):
            message = "The cut is right, but the loss returned with it is not."
            yield Fault(message, "loss", show(value), expected, unless=("cut",), code="wrong-loss")


def feature(f: Any, y: Any) -> Feature:
    return Feature(np.array(f, float), np.array(y, float))


def as_pair(value: Any) -> tuple[float, float] | None:
    is_sequence = isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0
    if not is_sequence or len(value) != 2:
        return None
    cut, loss = map(as_number, value)
    return None if cut is None or loss is None else (cut, loss)


def read_pair(value: Any) -> tuple[float, float]:
    if (pair := as_pair(value)) is None:
        raise misshapen(value, "a pair of numbers, (cut, loss)")
    return pair


def random_feature(rng: Generator, n: int) -> Feature:
    return feature(np.sort(generate.points(rng, n, 1)[:, 0]), generate.eighths(rng, n))


def step_cases(rng: Generator) -> Iterator[Feature]:
    for size in (3, 9):
        yield feature(range(20, 32), np.repeat([1, 21], [size, 12 - size]) + np.arange(12) % 2)


def cut_cases(rng: Generator) -> Iterator[Feature]:
    yield feature([10, 11, 12, 13], [1, 2, 8, 9])
    yield feature([20, 21, 22, 23, 24, 25], [0, 1, 0, 1, 7, 9])
    yield feature([30.001, 30.002, 30.003, 30.004], [1000, 1000, 999.875, 999.875])
    yield feature([999.001, 999.002, 999.003, 999.004], [1, 2, 8, 9])
    yield feature(range(50, 58), [0, 0, 4, 1, 2, 9, 8, 9])  # The loss rises before it falls again.
    yield feature(range(60, 68), [0, 1, 2, 3, 4, 5, 7, 12])  # The sides' sizes decide.
    yield feature(range(70, 75), [-900, -700, 300, 1000, 600])
    for y in (generate.NEAR_TIE, generate.NEAR_TIE[::-1]):
        yield feature(range(40, 52), y)
    for n in (8, 9, 10, 12, 16, 20, 30, 40):
        case = random_feature(rng, n)
        while case.best in (1, n - 1):  # The ends are a rule of their own.
            case = random_feature(rng, n)
        yield feature(case.f + 100, case.y)


def loss_cases(rng: Generator) -> Iterator[Feature]:
    yield feature([-3, -2, -1, 0, 1], [1, 2, 7, 9, 9.5])
    yield feature([0, 1, 2, 3, 4], [-1000, 0, 1000, 500, 1000])


def end_cases(rng: Generator) -> Iterator[Feature]:
    yield feature([0, 1], [1, 3])
    yield feature([0, 1, 2, 3], [9, 1, 2, 1])
    yield feature([0, 1, 2, 3], [1, 2, 1, 9])
    yield feature([0, 1, 2], [2, 2, 2])
    for n in (3, 4, 5, 6):
        yield random_feature(rng, n)


def equal_cases(rng: Generator) -> Iterator[Feature]:
    yield feature([0, 0, 1], [0, 8, 8])
    yield feature([0, 1, 1], [0, 0, 8])
    yield feature([0, 1, 1, 2, 2], [0, 0, 4, 4, 9])
    yield feature([0, 0, 1, 1, 2, 2], [0, 1, 1, 9, 9, 8.5])  # Each cut lies between equal labels.
    yield feature([2, 2, 2], [1, 2, 3])
    yield feature([2], [1])
    for levels in (2, 3, 4, 5, 6):
        yield feature(np.sort(rng.integers(levels, size=12)), generate.eighths(rng, 12))
    X, y = datasets.load("cpu_performance")
    order = X[:, 2].argsort()
    yield feature(X[order, 2], y[order])
    # Many large labels and a small step: sums of squares still show it, but larger terms round it away.
    yield feature([0] * 590 + list(range(1, 11)), [1000] * 597 + [999.875] * 3)


def step(rng: Generator, n: int) -> Feature:
    """Noisy labels with a step so tall that a cut one place off costs more than the noise could gain."""
    size = int(n * rng.uniform(0.25, 0.75))
    y = np.repeat([-8, 8], [size, n - size]) + np.arange(n) % 9 / 8
    call = f"bestsplit(np.arange({n}) / 8, np.repeat([-8, 8], [{size}, {n - size}]) + np.arange({n}) % 9 / 8)"
    return Feature(np.arange(n) / 8, y, size, call)
