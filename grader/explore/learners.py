"""The four learners, trained and tested with the functions of one folder."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ..trees.tree import read_tree
from ..trees.values import Array, as_number, as_numbers, misshapen
from .code import Code, Unavailable
from .data import Data, Rows

PRUNING_SHARE = 0.3  # Of the training rows.


@dataclass(frozen=True)
class Model:
    code: Code
    evaluator: str
    value: Any  # A tree, or a list of trees or of (alpha, tree) pairs.
    seconds: float  # To train.

    def predict(self, X: Array) -> Array:
        def read(value: Any) -> Array:
            predictions = as_numbers(value)
            if predictions is None or predictions.size != len(X):
                raise misshapen(value, "one prediction for each row of X")
            return predictions.ravel()

        return self.code.call(self.evaluator, self.value, X, read=read)[0]

    def error(self, rows: Rows) -> float:
        return float(np.mean(self.predict(rows.X) != rows.y))

    def first(self, count: int) -> Model:
        """An ensemble's first trees."""
        return replace(self, value=self.value[:count])


@dataclass(frozen=True)
class Learners:
    code: Code
    data: Data
    trees: int
    depth: int  # Of a boosted tree.
    multiclass: bool
    seed: int

    def by_name(self) -> dict[str, Callable[[], Model]]:
        return {
            "Tree": self.tree,
            "Pruned tree": self.pruned,
            "Forest": self.forest,
            "Boosting": self.boosted,
        }

    def tree(self) -> Model:
        return self._train("id3tree", "evaltree", self._matrix, self.data.train)

    def pruning_split(self) -> tuple[Rows, Rows]:
        """The training rows to grow on, and those to prune on."""
        return self.data.train.split(PRUNING_SHARE, self.seed)

    def pruned(self) -> Model:
        growing, held_out = self.pruning_split()
        grown = self._train("id3tree", "evaltree", self._matrix, growing)
        value, seconds = self.code.call("prunetree", grown.value, held_out.X, held_out.y, read=self._matrix)
        return replace(grown, value=value, seconds=grown.seconds + seconds)

    def forest(self) -> Model:
        return self._train("forest", "evalforest", partial(_each, self._matrix), self.data.train, self.trees)

    def boosted(self) -> Model:
        if len(self.data.classes) > 2 and not self.multiclass:
            raise Unavailable(
                "Boosting takes two classes. Pick two with --classes, or try SAMME with --multiclass."
            )
        read = partial(_each, self._pair)
        return self._train("boosttree", "evalboost", read, self.data.train, self.trees, self.depth)

    def _train(self, name: str, evaluator: str, read: Callable[[Any], Any], rows: Rows, *args: int) -> Model:
        return Model(self.code, evaluator, *self.code.call(name, rows.X, rows.y, *args, read=read))

    def _matrix(self, value: Any) -> Array:
        """Learners may return lists or padded matrices, while evaluators are promised arrays."""
        return read_tree(value, len(self.data.features)).write()

    def _pair(self, value: Any) -> tuple[float, Array]:
        alpha = as_number(value[0]) if isinstance(value, list | tuple) and len(value) == 2 else None
        if alpha is None:
            raise misshapen(value, "a list of (alpha, tree) pairs")
        return alpha, self._matrix(value[1])


def _each(read: Callable[[Any], Any], value: Any) -> list[Any]:
    if not (isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim == 3)):
        raise misshapen(value, "a list with an entry for each tree")
    if not len(value):
        raise Unavailable("The learner returned no trees, so there is nothing to predict with.")
    return [read(item) for item in value]
