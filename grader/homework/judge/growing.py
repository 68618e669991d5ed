"""What the rules allow at one node: to stop, to take one of some splits, and which answers to give."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from ...trees.criteria import heaviest
from ...trees.rules import CLASSIFICATION, Rules, Stop, usual_leaf
from ...trees.values import Array
from .grid import Grid, Split, bits
from .measures import measure_of

# Gains within this part of the node's impurity tie: right code rounds, or adds a little inside a logarithm.
TIE = 1e-3
ZERO = 1e-9
Gaps = list[tuple[float, float]]
Answers = list[tuple[float, float]]  # Intervals, in any of which a prediction is right.


@dataclass(frozen=True)
class Quirks:
    """Ways to grow a tree that no course asks for. They serve to describe mistakes."""

    columns: tuple[int | None, int | None] = (None, None)  # The slice of the features that is searched.
    reuses: bool = True  # Whether a feature may be split on again further down.
    route: Callable[[Grid, Split], tuple[int, ...]] | None = None  # Where prediction sends the probes.
    weighs_splits: bool = True
    weighs_leaves: bool = True
    margins: tuple[float, float] = (0, 0)  # Added to `min_leaf`, for the first child and for the others.
    stops_anywhere: bool = False
    any_answer: bool = False


@dataclass(frozen=True)
class Moves:
    may_stop: bool
    splits: list[Split]
    probes: int = -1  # Those that say something here.


LEAF = Moves(True, [])


def gap_around(centre: Callable[[Array], float], goes_left: bool, column: Array, gaps: Gaps) -> Gaps:
    """`goes_left` tells of a value that equals the centre."""
    cut = centre(column) + (ZERO if goes_left else -ZERO)
    return [(low, high) for low, high in gaps if low < cut < high]


CENTRES = {
    name: tuple(partial(gap_around, getattr(np, name), goes_left) for goes_left in (True, False))
    for name in ("median", "mean")
}


class Growing:
    """One reading of the rules, on one set of points."""

    def __init__(self, grid: Grid, weights: Array | None, rules: Rules, quirks: Quirks) -> None:
        self.grid, self.rules, self.quirks, self.measure = grid, rules, quirks, measure_of(rules)
        equal = np.ones(len(grid.y))
        self.leaf_weights = weights if weights is not None and quirks.weighs_leaves else equal
        self.weights = tuple((weights if weights is not None and quirks.weighs_splits else equal).tolist())
        self.answers, self.choice = cache(self._answers), cache(self._choose)

    def moves(self, rows: int, depth: int, used: int) -> Moves:
        """`used` has a bit for each feature that may not be split on again."""
        is_pure, is_one_point = self.grid.uniformity(rows)
        stop = self.rules.stop(depth, is_pure, is_one_point, rows.bit_count())
        if stop and stop is not Stop.ONE_POINT:
            return LEAF
        moves = self.choice(rows, used)
        return Moves(True, moves.splits, moves.probes) if self.quirks.stops_anywhere else moves

    def _choose(self, rows: int, used: int) -> Moves:
        grid, rules = self.grid, self.rules
        splits = grid.splits(rows, rules.threshold, rules.branches)
        values = grid.values(rows)[:-1]
        if self._is_stuck(values, splits):
            return Moves(True, grid.splits(rows, None, rules.branches))
        if not splits:
            return Moves(True, [], self._alike(rows))
        searched = [each for each in range(len(values))[slice(*self.quirks.columns)] if not used >> each & 1]
        if self.measure is None:
            return self._any_of(rows, [split for split in splits if split.feature in searched])
        impurity, gains = grid.scores(rows, rules.threshold, rules.branches, self.measure, self.weights)
        gain_of = {
            split: gain for split, gain in zip(splits, gains, strict=True) if split.feature in searched
        }
        best = self._best(rows, gain_of, TIE * abs(impurity) if self.measure.name != "correlation" else TIE)
        return self._worthwhile(rows, impurity, {split: gain_of[split] for split in best})

    def _is_stuck(self, values: list[list[float]], splits: list[Split]) -> bool:
        """A median or mean may part nothing. Handouts seldom say what then, so anything goes."""
        parted = {split.feature for split in splits}
        is_centre = any(self.rules.threshold in each for each in CENTRES.values())
        return is_centre and any(len(each) > 1 and j not in parted for j, each in enumerate(values))

    def _any_of(self, rows: int, splits: list[Split]) -> Moves:
        large = [split for split in splits if self._is_large(rows, split)]
        is_idle = any(self._is_idle(rows, split) for split in splits) and self.rules.zero_gain != "split"
        return Moves(len(large) < len(splits) or not large or is_idle, large, self._alike(rows))

    def _is_idle(self, rows: int, split: Split) -> bool:
        """Whether it gains nothing by any criterion, as its first child is like the node."""
        node, child = (self.grid.y[self.grid.flags(each)] for each in (rows, rows & split.ways[0]))
        if self.rules.task != CLASSIFICATION:
            return bool(abs(node.mean() - child.mean()) < ZERO)
        return sorted(node.tolist() * len(child)) == sorted(child.tolist() * len(node))

    def _best(self, rows: int, gain_of: dict[Split, float], tie: float) -> list[Split]:
        """Where the threshold is free, a split need only beat the worst cut of each other feature."""
        assert self.measure
        sign, skips = (
            self.measure.sign,
            self.rules.small_leaves == "skip" and self.rules.threshold is not None,
        )
        merits = {
            split: sign * gain for split, gain in gain_of.items() if not skips or self._is_large(rows, split)
        }
        offers: dict[int, float] = {}
        for split, merit in merits.items():
            pick = min if self.rules.threshold is None and split.gap else max
            is_sure = self.rules.threshold is not None or self._is_large(rows, split)
            merit = merit if is_sure else -np.inf
            offers[split.feature] = pick(offers.get(split.feature, merit), merit)
        bar = max(offers.values(), default=0) - tie
        best = [split for split, merit in merits.items() if merit >= bar]
        if self.rules.tied_features or self.rules.tied_cuts:
            return [split for split in best if not any(self._precedes(rows, each, split) for each in best)]
        return best

    def _worthwhile(self, rows: int, impurity: float, best: dict[Split, float]) -> Moves:
        rules, splits = self.rules, []
        may_stop, probes = not best, -1
        for split, gain in best.items():
            stops, goes_on = gain < rules.min_gain + TIE * bool(rules.min_gain), gain > rules.min_gain - TIE
            if abs(gain) <= ZERO and not rules.min_gain:
                # Rounding decides whether right code sees a gain of zero, unless the sums are exact.
                rule = rules.zero_gain if self._is_exact(rows, impurity) else None
                stops, goes_on, probes = rule != "split", rule != "stop", self._alike(rows)
            elif not rules.min_gain:
                stops, goes_on = (
                    gain < 0 and rules.zero_gain != "split",
                    gain > 0 or rules.zero_gain != "stop",
                )
            is_large = self._is_large(rows, split)
            may_stop |= stops or not is_large
            splits += [split] * (goes_on and is_large)
        if probes != -1 and splits and (wasted := self._wasted(rows)):
            splits.append(wasted)
        return Moves(may_stop, splits, probes)

    def _is_large(self, rows: int, split: Split) -> bool:
        least, (first, others) = self.rules.min_leaf, self.quirks.margins
        if least + max(first, others) <= 1:
            return True
        return all(
            (rows & way).bit_count() >= least + (others if k else first) for k, way in enumerate(split.ways)
        )

    def _is_exact(self, rows: int, impurity: float) -> bool:
        """Whether every split halves the points, as in XOR, and the impurity is a round binary number."""
        splits = self.grid.splits(rows, None, "each value")
        return (
            abs(16 * impurity - round(16 * impurity)) < ZERO
            and set(self.weights) == {1}
            and len(splits) == self.grid.X.shape[1]
            and all(2 * (rows & way).bit_count() == rows.bit_count() for each in splits for way in each.ways)
        )

    def _constants(self, rows: int) -> list[tuple[int, float]]:
        values = self.grid.values(rows)[:-1]
        return [(j, each[0]) for j, each in enumerate(values) if len(each) == 1 and self.grid.categorical[j]]

    def _alike(self, rows: int) -> int:
        """Where nothing gains, ID3 may split on a category that all points share. Other probes are lost."""
        probes = self.grid.everything
        for feature, value in self._constants(rows):
            probes &= bits(self.grid.probes[:, feature] == value)
        return probes

    def _wasted(self, rows: int) -> Split | None:
        """Such a split parts nothing, but uses up a level."""
        constants = self._constants(rows) if self.rules.max_depth <= len(self.grid.y) else []
        return self.grid.grouping(constants[0][0], ((constants[0][1],),)) if constants else None

    def _precedes(self, rows: int, one: Split, other: Split) -> bool:
        """Whether a rule for ties prefers the one. It binds only where rounding cannot decide instead."""
        rules = self.rules
        if one.feature != other.feature:
            widths = [len(self.grid.values(self.grid.rows)[each.feature]) for each in (one, other)]
            is_preferred = {
                "first": one.feature < other.feature,
                "last": one.feature > other.feature,
                "most values": widths[0] > widths[1] and len(one.ways) > len(other.ways),
            }.get(rules.tied_features, False)
        else:
            low, high = one.gap or one.groups[0], other.gap or other.groups[0]
            is_preferred = {"lowest": low < high, "highest": low > high}.get(rules.tied_cuts, False)
        return is_preferred and self._ties_exactly(rows, one, other)

    def _ties_exactly(self, rows: int, one: Split, other: Split) -> bool:
        if [rows & way for way in one.ways] == [rows & way for way in other.ways]:
            return bool(self.rules.criterion != "correlation")
        impure = [
            [labels for way in split.ways if len(set(labels := self._labels(rows & way))) > 1]
            for split in (one, other)
        ]
        if impure[0] != impure[1] or len(impure[0]) > 1 or set(self.weights) != {1}:
            return False
        if self.rules.task == CLASSIFICATION:  # A sum of two terms is the same in either order.
            return self.rules.criterion != "gain ratio" and all(len(set(each)) == 2 for each in impure[0])
        is_whole = all(each % 1 == 0 for each in self._labels(rows))
        is_round = all(np.mean(each) % 1 == 0 for each in impure[0])
        return is_whole and is_round and self.rules.criterion == "squared error"

    def _labels(self, rows: int) -> list[float]:
        return sorted(self.grid.y[self.grid.flags(rows)].tolist())

    def _answers(self, rows: int) -> Answers:
        rules, inside = self.rules, self.grid.flags(rows)
        y, weights = self.grid.y[inside], self.leaf_weights[inside]
        if callable(rules.leaf):
            return [(value, value) for value in rules.leaf(y, weights)]
        if rules.task == CLASSIFICATION:
            tied = heaviest(np.bincount(y, weights).tolist(), ZERO)
            if rules.tied_labels and set(weights) == {1}:
                tied = [(min if rules.tied_labels == "lowest" else max)(tied, key=rules.labels.__getitem__)]
            return [(label, label) for label in tied]
        if (rules.leaf or usual_leaf(rules.criterion)) == "median":
            losses = abs(y[:, None] - y) @ weights
            medians = y[losses <= losses.min() + ZERO]
            return [(float(medians.min()), float(medians.max()))]
        return [(mean := float(y @ weights / weights.sum()), mean)]
