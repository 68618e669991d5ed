"""What each question's symbols mean: how they are related, and which values they can take."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from random import Random

from ....algebra.notation import SIDES, Notation, Tree
from ....algebra.numeric import Point
from ....algebra.parser import parse

POINTS = 40


@dataclass(frozen=True)
class Setting:
    free: tuple[str, ...]
    relations: dict[str, str]  # The other symbols, each in terms of those before it.
    draw: Callable[[Random, int], Point]  # Valid values for the free symbols, no larger than a size allows.

    def read(self, formula: str) -> Tree:
        return parse(formula, Notation((*self.free, *self.relations), sums=tuple(SIDES)))

    @cached_property
    def definitions(self) -> dict[str, Tree]:
        return {name: self.read(formula) for name, formula in self.relations.items()}

    @cached_property
    def points(self) -> list[Point]:
        """Places to look for a counterexample, those easiest to check by hand first."""
        rng = Random(0)
        return [self.draw(rng, 2 + index // 3) for index in range(POINTS)]


def _distribution(rng: Random, size: int) -> Point:
    classes = rng.randint(2, size * size)
    return {"K": classes, "H": rng.randint(0, int(4 * math.log2(classes))) / 4}


def _entropy(red: int, blue: int) -> float:
    return sum(count / (red + blue) * math.log2((red + blue) / count) for count in (red, blue) if count)


def _split(rng: Random, size: int) -> Point:
    """The entropies of a real split: not every three numbers can occur together."""
    left = rng.randint(1, size), rng.randint(0, size)
    right = rng.randint(0, size), rng.randint(1, size)
    return {
        "H": _entropy(left[0] + right[0], left[1] + right[1]),
        "H_left": _entropy(*left),
        "H_right": _entropy(*right),
        "n_left": sum(left),
        "n_right": sum(right),
    }


def _labels(rng: Random, size: int, fewest: int = 1) -> list[int]:
    return [rng.randint(2 - size, 2 * size) for _ in range(rng.randint(fewest, size))]


def _leaf(rng: Random, size: int) -> Point:
    return {"left": _labels(rng, size), "right": [], "p": rng.randint(2 - size, 2 * size)}


def _cut(rng: Random, size: int) -> Point:
    return {"left": _labels(rng, size), "right": _labels(rng, size)}


def _move(rng: Random, size: int) -> Point:
    right = _labels(rng, size, fewest=2)
    return {"left": _labels(rng, size), "right": right, "y_next": right[0]}


NO_SYMBOLS = Setting((), {}, lambda rng, size: {})
DISTRIBUTION = Setting(("K", "H"), {}, _distribution)
SPLIT = Setting(("H", "H_left", "H_right", "n_left", "n_right"), {"n": "n_left + n_right"}, _split)
LEAF = Setting(("p",), {"n": "sum(1)", "m": "sum(y) / n", "s": "sum(y^2)"}, _leaf)
CUT = Setting(
    (),
    {
        "n_left": "sum_left(1)",
        "n_right": "sum_right(1)",
        "i": "n_left",
        "n": "n_left + n_right",
        "mean_left": "sum_left(y) / n_left",
        "mean_right": "sum_right(y) / n_right",
        "s": "sum_left(y^2)",
        "r": "sum_right(y^2)",
    },
    _cut,
)
MOVE = Setting(("y_next",), CUT.relations, _move)
