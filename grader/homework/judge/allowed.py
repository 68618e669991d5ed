"""The trees that the rules allow on some points, and the search for one that makes given predictions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, product

import numpy as np

from ...trees.rules import Rules
from ...trees.values import Array
from .grid import Grid, Split, bits, flags_of, members
from .growing import CENTRES, Answers, Growing, Quirks

ROUNDING = 1e-5  # Leaves may be kept in single precision.
LUCKY = 16  # Points that no guessing gets all right.
MAX_NODES = 4000  # That one search may visit. Only very free rules come near it.
MAX_VERDICTS = 64  # That are kept for one case.


class TooManyTrees(Exception):
    """The search gave up."""


@dataclass(frozen=True, eq=False)
class Node:
    rows: int
    probes: int  # Those that reach it for certain.
    answers: Answers
    split: Split | None = None
    children: tuple[Node, ...] = ()
    strays: int = 0  # Probes of a category that no child has, if the rules give them the node's answer.

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def answered(self) -> int:
        return self.strays if self.children else self.probes

    @property
    def height(self) -> int:
        return max((child.height + 1 for child in self.children), default=0)

    def predictions(self, size: int, last: bool = False) -> Array:
        """With the first of tied answers, or the last. It is NaN where the tree says nothing."""
        values = np.full(size, np.nan)
        for node in self.walk():
            if node.answered:
                values[flags_of(node.answered, size)] = sum(node.answers[-last]) / 2
        return values


class Predictions:
    """What a learner gave for each probe. NaN is never right, but only the `heard` probes count."""

    def __init__(self, values: Array, heard: int = -1) -> None:
        self.values, self.heard = values, heard
        self.masks: dict[tuple[float, float], int] = {}

    @classmethod
    def of_model(cls, values: Array) -> Predictions:
        """From one of our own, which gives NaN where it may predict either way."""
        return cls(values, bits(~np.isnan(values)))

    def within(self, low: float, high: float) -> int:
        if (low, high) not in self.masks:
            slack = ROUNDING * max(1, abs(low))
            self.masks[low, high] = bits((self.values >= low - slack) & (self.values <= high + slack))
        return self.masks[low, high]

    def misses(self, probes: int, answers: Answers) -> int:
        for interval in answers:
            probes &= ~self.within(*interval)
        return probes & self.heard


class Allowed:
    def __init__(self, grid: Grid, rules: Rules, weights: Array | None = None, quirks: Quirks | None = None):
        self.grid, self.quirks = grid, quirks or Quirks()
        readings = (
            replace(reading, threshold=threshold) if threshold is not reading.threshold else reading
            for reading in rules.readings()
            for threshold in CENTRES.get(reading.threshold, (reading.threshold,))
        )
        self.readings = [Growing(grid, weights, reading, self.quirks) for reading in readings]
        # Where any cut will do, only training points are followed: other probes part too many trees.
        is_loose = None in (*rules.values("criterion"), *rules.values("threshold"))
        values = zip(grid.values(grid.rows), grid.categorical, strict=False)
        has_cuts = any(len(each) > 2 and not is_categorical for each, is_categorical in values)
        self.probes = grid.rows if is_loose and has_cuts else grid.everything
        self.verdicts: dict[tuple[bytes, int], bool | None] = {}

    def explaining(self, predictions: Predictions) -> Node | None:
        """A tree that predicts the same, if there is one. Raises TooManyTrees."""
        for growing in self.readings:
            if tree := _Search(growing, predictions).node(self.grid.rows, self.probes, 0, 0):
                return tree
        return None

    def explains(self, predictions: Predictions) -> bool | None:
        """None if the search gave up. Right work tends to predict the same, so verdicts are kept."""
        if (key := (predictions.values.tobytes(), predictions.heard)) in self.verdicts:
            return self.verdicts[key]
        try:
            verdict = self.explaining(predictions) is not None
        except TooManyTrees:
            verdict = None
        if len(self.verdicts) < MAX_VERDICTS:
            self.verdicts[key] = verdict
        return verdict

    def refutation(self, predictions: Predictions) -> tuple[list[int], Node]:
        """Of unexplained ones: a few probes that no tree predicts so, and one that misses only the last."""
        probes: list[int] = []
        tree: Node | None = self.explaining(Predictions(predictions.values, 0))
        assert tree
        while tree:
            missed = sum(predictions.misses(node.answered, node.answers) for node in tree.walk())
            # If none is missed, the fault is in getting all of a tied leaf's points right.
            probes += (
                [next(members(missed))]
                if missed
                else [each for each in members(self.grid.rows) if each not in probes]
            )
            nearest, heard = tree, sum(1 << probe for probe in probes)
            tree = self.explaining(Predictions(predictions.values, heard))
        return probes, nearest

    def one(self, last: bool = False) -> Node:
        """The tree that takes the first choice at every node, or the last."""
        return next(_trees(self.readings[-last], self.grid.rows, self.grid.everything, 0, 0, last))

    def every(self) -> Iterator[Node]:
        for growing in self.readings:
            yield from _trees(growing, self.grid.rows, self.grid.everything, 0, 0, False, MAX_NODES)

    def some(self) -> Iterator[Node]:
        """Enough to tell whether a case can show a mistake."""
        return islice(self.every(), 30)


def _children(
    growing: Growing, split: Split, rows: int, probes: int, depth: int, used: int
) -> list[tuple[int, int, int, int]]:
    quirks = growing.quirks
    routes = quirks.route(growing.grid, split) if quirks.route else split.ways
    used |= 0 if quirks.reuses else 1 << split.feature
    return [
        (rows & way, probes & route, depth + 1, used) for way, route in zip(split.ways, routes, strict=True)
    ]


def _strays(growing: Growing, split: Split, probes: int) -> int:
    return probes & ~sum(split.ways) if growing.rules.unseen and split.groups else 0


def _trees(
    growing: Growing, rows: int, probes: int, depth: int, used: int, last: bool, most: int = 1
) -> Iterator[Node]:
    moves, answers = growing.moves(rows, depth, used), growing.answers(rows)
    probes &= moves.probes
    for split in moves.splits[:: -1 if last else 1]:
        options = (
            [tree for _, tree in zip(range(most), _trees(growing, *child, last, most), strict=False)]
            for child in _children(growing, split, rows, probes, depth, used)
        )
        for children in product(*options):
            yield Node(rows, probes, answers, split, children, _strays(growing, split, probes))
    if moves.may_stop:
        yield Node(rows, probes, answers)


class _Search:
    def __init__(self, growing: Growing, predictions: Predictions) -> None:
        self.growing, self.predictions = growing, predictions
        self.found: dict[tuple[int, int, int, int], Node | None] = {}
        self.is_limited = growing.rules.max_depth <= len(growing.grid.y)

    def node(self, rows: int, probes: int, depth: int, used: int) -> Node | None:
        key = rows, probes, depth * self.is_limited, used
        if key not in self.found:
            if len(self.found) > MAX_NODES:
                raise TooManyTrees
            self.found[key] = self._node(rows, probes, depth, used)
        return self.found[key]

    def _node(self, rows: int, probes: int, depth: int, used: int) -> Node | None:
        growing = self.growing
        moves, answers = growing.moves(rows, depth, used), growing.answers(rows)
        probes &= moves.probes
        if moves.may_stop and self._fits(probes, answers) and not self._parts_labels(rows, answers):
            return Node(rows, probes, answers)
        for split in moves.splits:
            children, strays = [], _strays(growing, split, probes)
            if not self._fits(strays, answers):
                continue
            for child in _children(growing, split, rows, probes, depth, used):
                if not (tree := self.node(*child)):
                    break
                children.append(tree)
            else:
                return Node(rows, probes, answers, split, tuple(children), strays)
        return None

    def _parts_labels(self, rows: int, answers: Answers) -> bool:
        """A leaf may break a tie anew for each point, but not get many points right by that."""
        if len(answers) < 2 or rows.bit_count() < LUCKY or rows & ~self.predictions.heard:
            return False
        inside = self.growing.grid.flags(rows)
        return bool((self.predictions.values[: len(inside)] == self.growing.grid.y)[inside].all())

    def _fits(self, probes: int, answers: Answers) -> bool:
        if probes and self.growing.quirks.any_answer:
            first = float(self.predictions.values[next(members(probes))])
            if not self.predictions.misses(probes, [(first, first)]):
                return True
        return not self.predictions.misses(probes, answers)
