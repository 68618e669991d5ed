"""Training and test rows, with their classes numbered from 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import UserError
from ..tables import fold
from ..trees.tree import MAX_NODES
from ..trees.values import Array
from ..views.wording import one_line
from .sources import read_source

DEFAULT_CLASSES = ("versicolor", "virginica")  # The two iris species that overlap.
TEST_SHARE = 0.3
MIN_ROWS = 10
MAX_CLASSES = 30
MAX_TRAINING_ROWS = MAX_NODES // 2  # So that even a tree with a leaf per row can be read.


@dataclass(frozen=True)
class Rows:
    X: Array
    y: Array  # 1 to K.

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, chosen: Array) -> Rows:
        return Rows(self.X[chosen], self.y[chosen])

    def split(self, share: float, seed: int) -> tuple[Rows, Rows]:
        """Sets aside that share of each class. A class's last row is never set aside."""
        rng, aside = np.random.default_rng(seed), np.zeros(len(self), bool)
        for label in np.unique(self.y):
            members = rng.permutation(np.flatnonzero(self.y == label))
            aside[members[: min(round(share * len(members)), len(members) - 1)]] = True
        if not aside.any():
            raise UserError("No rows can be held out, as each class has only one. Add rows.")
        return self[~aside], self[aside]


@dataclass(frozen=True)
class Data:
    name: str
    features: tuple[str, ...]
    classes: tuple[str, ...]
    train: Rows
    test: Rows
    unused: int = 0  # Training rows past the limit.

    def __str__(self) -> str:
        classes = (
            "classes " + " and ".join(self.classes)
            if len(self.classes) == 2
            else f"{len(self.classes)} classes"
        )
        sample = f" (a sample of {len(self.train) + self.unused:,})" if self.unused else ""
        sizes = np.bincount(np.concatenate([self.train.y, self.test.y]))[1:]
        doubts = "".join(
            f"\nOnly one row has the class {name!r}. Is it misspelt?"
            for name, size in zip(self.classes, sizes, strict=True)
            if size == 1
        )
        return (
            f"{self.name}: {classes}; {len(self.features)} feature{'s' * (len(self.features) > 1)}; "
            f"{len(self.train):,} training rows{sample}, {len(self.test):,} test rows{doubts}"
        )

    def over(self, columns: Sequence[int]) -> Data:
        """With only these features."""
        train, test = (Rows(rows.X[:, list(columns)], rows.y) for rows in (self.train, self.test))
        return Data(self.name, tuple(self.features[each] for each in columns), self.classes, train, test)


def load_data(name: str | None, target: str | None, classes: Sequence[str], seed: int) -> Data:
    if name is None:
        name, classes = "iris", classes or (() if target else DEFAULT_CLASSES)
    source = read_source(name, target)
    name = Path(name).name
    labels = [each if isinstance(each, str) else f"{each:.15g}" for each in source.labels]
    present = [label for _, label in sorted(set(zip(source.labels, labels, strict=True)))]
    is_measured = any(isinstance(each, float) and not each.is_integer() for each in source.labels)
    if is_measured or len(classes or present) > min(MAX_CLASSES, max(len(labels), MIN_ROWS) / 2):
        raise UserError(
            f"{name}: the target {source.target!r} has {len(present)} different values, such as "
            f"{present[len(present) // 2]!r}. These learners predict classes, not quantities: up to "
            f"{MAX_CLASSES} words or whole numbers, which recur. Name the column of classes with --target."
        )
    kept = [present[index] for index in sorted(choose(classes, present, "class"))] or present
    numbers = {label: number for number, label in enumerate(kept, 1)}
    rows = Rows(source.X, np.array([numbers.get(label, 0) for label in labels]))
    is_kept = rows.y > 0
    if len(kept) < 2 or is_kept.sum() < MIN_ROWS:
        raise UserError(
            f"{name}: at least 2 classes and {MIN_ROWS} rows are needed, not {len(kept)} and {is_kept.sum()}."
        )
    if source.is_test is None:
        train, test = rows[is_kept].split(TEST_SHARE, seed)
    else:
        train, test = rows[is_kept & ~source.is_test], rows[is_kept & source.is_test]
        if len(set(train.y)) < 2 or not len(test):
            raise UserError(f"{name}: yTr must hold two of the classes, and yTe at least one.")
    sample = np.sort(np.random.default_rng(seed).permutation(len(train))[:MAX_TRAINING_ROWS])
    features, shown = (tuple(map(one_line, names)) for names in (source.features, kept))
    return Data(one_line(name), features, shown, train[sample], test, len(train) - len(sample))


def choose(wanted: Sequence[str], names: Sequence[str], kind: str) -> list[int]:
    """Where each wanted name is among `names`, without repeats."""
    folded = [fold(name) for name in names]
    for name in wanted:
        if fold(name) not in folded:
            raise UserError(f"There is no {kind} {name!r}. Choose from: {one_line(', '.join(names))}.")
    return list(dict.fromkeys(folded.index(fold(name)) for name in wanted))
