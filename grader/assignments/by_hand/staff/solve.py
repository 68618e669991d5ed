"""The keys of any instance, with every tie."""

from collections.abc import Callable, Collection, Iterator, Mapping
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise
from statistics import fmean

from ....trees import criteria
from ..instance import FEATURES, CountNode, Counts, CountTable, Pruning, Regression

TIE = 1e-9


def least[T](costs: Mapping[T, float]) -> list[T]:
    lowest = min(costs.values(), default=0)
    return [each for each, cost in costs.items() if cost <= lowest + TIE]


def greatest[T](scores: Mapping[T, float]) -> list[T]:
    return least({each: -score for each, score in scores.items()})


@cache  # Drawing a variant asks for the same few counts many times.
def entropy(counts: tuple[int, ...]) -> float:
    return float(criteria.entropy(counts))


def branches(table: CountTable, feature: str) -> dict[int, CountTable]:
    return {value: table.where(feature, value) for value in table.values(feature)}


def remainder(table: CountTable, feature: str, impurity: Callable[[Counts], float] = entropy) -> float:
    """The children's impurity, weighted by their sizes."""
    children = [child.counts for child in branches(table, feature).values()]
    return sum(sum(counts) * impurity(counts) for counts in children) / sum(table.counts)


def gains(table: CountTable, used: Collection[str] = ()) -> dict[str, float]:
    """Of each feature that may still be split on. A pure node has none."""
    if not min(table.counts):
        return {}
    parent = entropy(table.counts)
    return {each: max(parent - remainder(table, each), 0) for each in FEATURES if each not in used}


def training_errors(table: CountTable, used: tuple[str, ...] = ()) -> set[int]:
    """How many examples ID3's tree gets wrong, for each way of breaking its ties."""
    best = greatest(gains(table, used)) if len(used) < 2 else []
    found = set() if best else {min(table.counts)}
    for feature in best:
        totals = {0}
        for child in branches(table, feature).values():
            totals = {total + more for total in totals for more in training_errors(child, (*used, feature))}
        found |= totals
    return found


def standing(pruning: Pruning, pruned: Collection[str] = ()) -> dict[str, CountNode]:
    """The splits that are left once these have become leaves."""
    named = pruning.named
    gone = {id(node) for name in pruned for node in named[name].splits()}
    return {name: node for name, node in named.items() if id(node) not in gone}


def mistakes(pruning: Pruning, pruned: Collection[str] = ()) -> int:
    splits = {id(node) for node in standing(pruning, pruned).values()}

    def below(node: CountNode) -> int:
        return sum(map(below, node.children)) if id(node) in splits else min(node.counts)

    return below(pruning.root)


def candidates(pruning: Pruning, pruned: Collection[str] = ()) -> dict[str, int]:
    """Each split whose children are all leaves, with the tree's mistakes if it goes next."""
    left = standing(pruning, pruned)
    splits = {id(node) for node in left.values()}
    return {
        name: mistakes(pruning, [*pruned, name])
        for name, node in left.items()
        if splits.isdisjoint(map(id, node.children))
    }


def sides(case: Regression, cut: float) -> tuple[list[float], list[float]]:
    """The targets where x <= cut, and the others."""
    return [y for x, y in case.points if x <= cut], [y for x, y in case.points if x > cut]


def squared_error(case: Regression, cut: float) -> float:
    return sum((y - fmean(side)) ** 2 for side in sides(case, cut) for y in side)


def cut_errors(case: Regression) -> dict[float, float]:
    """The squared error of each cut midway between two neighbouring points."""
    cuts = ((low + high) / 2 for low, high in pairwise(sorted({x for x, _ in case.points})))
    return {cut: squared_error(case, cut) for cut in cuts}


def neighbourhoods(case: Regression) -> Iterator[tuple[tuple[float, float], ...]]:
    """Each set of k points that no other point is nearer than."""
    query = Fraction(str(case.query))
    groups = combinations(case.points, case.k)
    yield from least({group: float(sum(abs(Fraction(x) - query) for x, _ in group)) for group in groups})
