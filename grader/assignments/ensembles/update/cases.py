"""Moves of one label across a cut, and what `update` must return for them, by the definitions."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from numpy.random import Generator

from ....engine.checks import Wrong
from ....engine.results import Fault
from ....engine.student import Student
from ....trees.values import TOLERANCE, as_numbers

FUNCTION = "update"
ARGUMENTS = ("i", "n", "mean_left", "mean_right", "s", "r", "y_next")
# The results in order, each with its share of the points and what must be true of it.
RESULTS = {
    "mean_left": (1.5, "the left mean takes in y_next"),
    "mean_right": (1.5, "the right mean gives up y_next"),
    "s": (1, "s is the new left sum of squares"),
    "r": (1, "r is the new right sum of squares"),
    "loss_left": (2, "the left loss is that side's mean squared deviation"),
    "loss_right": (2, "the right loss is that side's mean squared deviation"),
}


def close(got: float, expected: float) -> bool:
    return math.isclose(got, expected, rel_tol=TOLERANCE, abs_tol=TOLERANCE)


def squares(labels: Sequence[float]) -> float:
    return math.fsum(label * label for label in labels)


def deviation(labels: Sequence[float], centre: float) -> float:
    return squares([label - centre for label in labels]) / len(labels)


@dataclass(frozen=True)
class Side:
    """One side's labels before and after the move, and the names of its three results."""

    before: Sequence[float]
    after: Sequence[float]
    names: tuple[str, str, str]

    def truth(self) -> dict[str, float]:
        mean = fmean(self.after)
        return dict(zip(self.names, (mean, squares(self.after), deviation(self.after, mean)), strict=True))


@dataclass(frozen=True)
class Move:
    """Labels in order, of which the first `i` are on the left."""

    labels: tuple[float, ...]
    i: int

    @property
    def sides(self) -> tuple[Side, Side]:
        labels, i = self.labels, self.i
        return (
            Side(labels[:i], labels[: i + 1], ("mean_left", "s", "loss_left")),
            Side(labels[i:], labels[i + 1 :], ("mean_right", "r", "loss_right")),
        )

    @property
    def arguments(self) -> tuple[float, ...]:
        left, right = (side.before for side in self.sides)
        return self.i, len(self.labels), fmean(left), fmean(right), squares(left), squares(right), right[0]

    @property
    def truth(self) -> dict[str, float]:
        left, right = self.sides
        return left.truth() | right.truth()


@dataclass(frozen=True)
class MoveSet:
    """Moves that are judged as one case."""

    moves: Sequence[Move]

    def smaller(self) -> Iterator[MoveSet]:
        if len(self.moves) > 1:
            yield from (MoveSet([move]) for move in self.moves)
            return
        labels, i = self.moves[0].labels, self.moves[0].i
        for start, stop in (
            (0, i // 2),
            ((len(labels) + i + 2) // 2, len(labels)),
            *((k, k + 1) for k in range(len(labels))),
        ):
            move = Move(labels[:start] + labels[stop:], i - (stop - start) * (start < i))
            if start < stop and 1 <= move.i <= len(move.labels) - 2:
                yield MoveSet([move])


def results_of(student: Student, move: Move) -> dict[str, float]:
    returned = student.call(FUNCTION, *move.arguments)
    values = as_numbers(returned)
    if values is None or values.shape != (len(RESULTS),):
        message = f"update must return six numbers: {', '.join(RESULTS)}."
        raise Wrong(Fault(message, got=f"{returned!r:.200}", code="wrong-result-type"))
    return dict(zip(RESULTS, map(float, values), strict=True))


def is_misplaced(results: dict[str, float], truth: dict[str, float]) -> bool:
    return all(map(close, sorted(results.values()), sorted(truth.values()), strict=True))


# Easy to work by hand, and no common mistake is right on it by chance, so it comes first.
FIRST_MOVE = Move((2.0, 7.0, 12.0, 3.0, 5.0, 11.0, 4.0), 2)


def moves(rng: Generator) -> list[Move]:
    """Every position among a few labels, the ends and the middle among many, and labels of special kinds."""

    def eighths(n: int, low: int, high: int) -> tuple[float, ...]:
        return tuple((rng.integers(8 * low, 8 * high, n, endpoint=True) / 8).tolist())

    def distinct(n: int) -> tuple[float, ...]:
        """Whole numbers, easy to check by hand. With 0 and 1 left out, each differs from its square."""
        return tuple((2.0 + rng.permutation(12)[:n]).tolist())

    return [
        FIRST_MOVE,
        *(Move((3.0, -5.0, 8.0, -2.0, 6.0), i) for i in (1, 3)),  # At each end, a negative label moves.
        *(Move(distinct(7), i) for i in range(1, 6)),
        *(Move(eighths(n, -10, 10), i) for n in (3, 4, 5, 6) for i in range(1, n - 1)),
        *(Move(eighths(n, -1000, 1000), i) for n in (40, 300) for i in (1, n // 2, n - 2)),
        Move(eighths(8, -9, -1), 3),
        Move(eighths(9, 999, 1000), 4),
        Move(eighths(9, 0, 1), 5),
        Move(eighths(1, 2, 9) * 6, 2),
        Move((1.125, *[1.0] * 298, 1.125), 150),  # Both losses are small, but not 0.
        Move((*distinct(2), 0.0, *distinct(2)), 2),
        Move((*distinct(3), -1000.0, 1000.0), 3),
        Move((1.0, 3.0, 2.0, 5.0, 9.0), 2),  # y_next equals the left mean...
        Move((1.0, 2.0, 6.0, 4.0, 8.0), 2),  # ...and here the right one.
        Move((-2.0, 2.0, 3.0, -4.0, 1.0), 2),  # Both means are 0.
    ]
