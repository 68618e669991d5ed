"""Draws variants that take the same work as the fixed instance, and whose every choice is clear."""

import json
from collections.abc import Callable, Collection
from itertools import product
from random import Random
from statistics import fmean

from ....engine.variants import Variants
from ..drawing import problem_markdown
from ..instance import (
    DEFAULT,
    FEATURES,
    VALUES,
    CountNode,
    CountRow,
    CountTable,
    Instance,
    Pruning,
    Regression,
    split,
)
from ..variants import read_variant
from . import solve
from .prose import model_answers
from .sheet import answers_for
from .worked import worked_markdown

GAIN_GAP = 0.01  # From the best gain to any that does not tie with it: far more than rounding can move them.
LEAST_GAIN = 0.04  # Of a winner, so that a slip such as the natural logarithm shows.
CUT_GAP = 2  # Between the squared errors of the best cut and the next.
CELLS = ((10, 0), (5, 5), (0, 10))
MIXES = ((5, 1, 2), (3, 1, 3), (2, 1, 5))  # The odds of those cells, in each of the root's branches.
DOUBLED = (2, 4, 6)  # How many of a branch's eight cells hold twice as much, so that weights matter.
UNIT, EXAMPLES = 5, 500  # The tree to prune counts in fives, so its errors are whole percentages.
TESTS = (
    *("odor = none", "bruises = false", "cap-color = yellow", "cap-shape = bell", "gill-size = broad"),
    *("habitat = woods", "ring-number = one", "stalk-shape = tapering", "gill-spacing = close"),
)


def draw_instance(rng: Random) -> Instance:
    return Instance(
        _until(_is_fair_table, lambda: _table(rng)),
        _until(_is_fair_pruning, lambda: _pruning(rng)),
        _until(_is_fair_regression, lambda: _regression(rng)),
    )


def _until[T](is_fair: Callable[[T], bool], draw: Callable[[], T]) -> T:
    return next(filter(is_fair, iter(draw, None)))


def _table(rng: Random) -> CountTable:
    """Branch by branch of the three-valued feature, since few whole tables are clear at every node."""
    place, tied = rng.randrange(len(FEATURES)), rng.choice(VALUES)

    def is_fair(value: int, table: CountTable) -> bool:
        """A tie makes a choice easier, so there is one, as in the fixed table."""
        gains = solve.gains(table, [FEATURES[place]])
        return _is_clear(gains.values()) and (len(solve.greatest(gains)) > 1) == (value == tied)

    def branch(value: int, mix: tuple[int, ...], doubled: int) -> CountTable:
        others = product(VALUES[:2], repeat=len(FEATURES) - 1)
        keys = [(*each[:place], value, *each[place:]) for each in others]

        def draw() -> CountTable:
            scales = rng.sample((1, 2), len(keys), counts=(len(keys) - doubled, doubled))
            cells = zip(rng.choices(CELLS, mix, k=len(keys)), scales, strict=True)
            return CountTable(
                tuple(map(CountRow, keys, ((a * scale, b * scale) for (a, b), scale in cells), strict=True))
            )

        return _until(lambda table: is_fair(value, table), draw)

    branches = map(
        branch, VALUES, rng.sample(MIXES, len(VALUES)), rng.sample(DOUBLED, len(VALUES)), strict=True
    )
    return CountTable(
        tuple(sorted((row for table in branches for row in table.rows), key=lambda row: row.values))
    )


def _is_fair_table(table: CountTable) -> bool:
    """Only the three-valued feature may win at the root, so everyone has three more nodes to split.

    Its gain must show whether the children were weighted.
    """
    gains = solve.gains(table)
    best, *tied = solve.greatest(gains) or [""]
    if tied or not _is_clear(gains.values()) or not table.values(best)[2:]:
        return False
    plain = fmean(solve.entropy(child.counts) for child in solve.branches(table, best).values())
    return abs(plain - solve.remainder(table, best)) >= GAIN_GAP / 2


def _is_clear(gains: Collection[float]) -> bool:
    best = max(gains, default=0)
    return best >= LEAST_GAIN and not any(solve.TIE < best - gain < GAIN_GAP for gain in gains)


def _pruning(rng: Random) -> Pruning:
    """The fixed tree's shape, with the branches of each split in either order."""
    tests, leaves = rng.sample(TESTS, len(TESTS)), len(DEFAULT.pruning.named) + 1
    sizes = [4] * leaves  # In units.
    for leaf in rng.choices(
        range(leaves), [rng.randint(1, 6) for _ in sizes], k=EXAMPLES // UNIT - sum(sizes)
    ):
        sizes[leaf] += 1

    def like(node: CountNode) -> CountNode:
        if node.children:
            return split(tests.pop(), *map(like, rng.sample(node.children, 2)))
        size, few = sizes.pop(), rng.choice((0, 0, 1))
        first = rng.choice((few, size - few))
        return CountNode((first * UNIT, (size - first) * UNIT))

    return Pruning(DEFAULT.pruning.classes, like(DEFAULT.pruning.root))


def _is_fair_pruning(pruning: Pruning) -> bool:
    """As in the fixed tree: three different errors, then two, and no node without a majority."""
    first = solve.candidates(pruning)
    return (
        len(set(first.values())) == len(first)
        and len(solve.candidates(pruning, solve.least(first))) == len(first) - 1
        and all(node.counts[0] != node.counts[1] for node in pruning.root.splits())
    )


def _regression(rng: Random) -> Regression:
    """A noisy step. The query is in fifths, so no two points are equally far from it."""
    size = len(DEFAULT.regression.points)
    xs, step, levels = sorted(rng.sample(range(1, 13), size)), rng.randint(2, size - 2), rng.sample((1, 8), 2)
    points = tuple((x, levels[index >= step] + rng.randrange(6)) for index, x in enumerate(xs))
    query = (5 * rng.randrange(xs[1], xs[-2]) + rng.randint(1, 4)) / 5
    return Regression(points, query, DEFAULT.regression.k)


def _is_fair_regression(case: Regression) -> bool:
    """The best cut is clear and has two points on each side, and the two predictions differ."""
    errors = solve.cut_errors(case)
    best, second, *_ = sorted(errors, key=errors.__getitem__)
    left, right = solve.sides(case, best)
    near = fmean([y for _, y in next(solve.neighbourhoods(case))])
    return (
        errors[second] - errors[best] >= CUT_GAP - solve.TIE  # Each Python rounds its sums its own way.
        and min(len(left), len(right)) > 1
        and abs(near - fmean(left if case.query <= best else right)) > 0.1
    )


def _solution(variant: str | None, login: str) -> dict[str, str]:
    instance = read_variant(variant)
    return {
        "answers.txt": answers_for(instance, login),
        "written.md": model_answers(instance),
        "worked.md": worked_markdown(instance),
    }


VARIANTS = Variants(
    draw=lambda rng: json.dumps(draw_instance(rng).to_json(), separators=(",", ":")),
    problem=lambda variant: problem_markdown(read_variant(variant)),
    solution=_solution,
)
