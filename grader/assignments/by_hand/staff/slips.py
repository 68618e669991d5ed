"""The slips that have a name, and the numbers that they lead to."""

from collections.abc import Callable
from functools import partial
from math import log, log2, log10
from statistics import fmean

from ....engine.results import Diagnosis
from ..instance import Counts, CountTable
from . import solve

ROUNDING = Diagnosis("rounded-too-far", "It is rounded too far. Give more decimals, or the fraction.")
SWAPPED = Diagnosis("classes-swapped", "The counts are in the other order. Class + comes first.")
MISREAD = Diagnosis(
    "misread-cell", "Your answers fit the table with one cell misread. Add up the cells again."
)
NATURAL_LOG = Diagnosis("natural-logarithm", "That comes from the natural logarithm. For bits, use base 2.")
LOG_TEN = Diagnosis("base-10-logarithm", "That comes from a calculator's log key, base 10. Divide by log(2).")
UNWEIGHTED = Diagnosis(
    "unweighted-children", "Weight each child's entropy by its share of the node's examples before you add."
)
REMAINDER = Diagnosis(
    "entropy-for-gain", "That is the children's weighted entropy. The gain is the node's entropy less that."
)
NEGATED = Diagnosis("gain-negated", "The sign is wrong. Take the children's entropy from the node's.")
GINI = Diagnosis("gini-for-entropy", "That is the fall in Gini impurity. ID3 uses entropy.")
GAIN_RATIO = Diagnosis(
    "gain-ratio", "That is C4.5's gain ratio. ID3 does not divide by the split information."
)
ROOT_ENTROPY = Diagnosis("root-entropy-reused", "That starts from the root's entropy. Use this node's own.")
ROOT_WEIGHTS = Diagnosis(
    "weights-of-whole-table", "A child's weight is its share of this node's examples, not of the whole table."
)
ONE_BIT = Diagnosis(
    "entropy-taken-as-1",
    "That starts from an entropy of 1, which only equal classes have. Work out this node's.",
)
ONE_TERM = Diagnosis("one-class-only", "That counts one class. Entropy adds -p log2(p) for both.")
ROUNDED_EARLY = Diagnosis(
    "rounded-early", "The entropies were rounded to two decimals. Keep four while you work."
)
SHIFTED = Diagnosis(
    "node-entropy", "All the gains here are off by the same amount. Check this node's own entropy."
)
LOWEST_GAIN = Diagnosis("lowest-gain", "That feature has the lowest gain. ID3 takes the highest.")
STOPS_EARLY = Diagnosis("stops-early", "Above depth 2, only a pure node is a leaf, however small the gains.")
REUSED = Diagnosis("feature-reused", "All examples here agree on the root's feature, so it cannot part them.")
MINORITY = Diagnosis("minority-class", "A leaf predicts the class that has more of its examples.")
COUNT = Diagnosis(
    "count-for-share", "That is the number of mistakes. Divide it by the number of all examples."
)
ACCURACY = Diagnosis(
    "accuracy-for-error", "That is the share that the tree gets right. The error is the rest."
)
PERCENT = Diagnosis("percent-sign-missing", "That is the error in percent. It needs its % sign.")
LEAF_AVERAGE = Diagnosis(
    "leaf-errors-averaged", "Leaves differ in size. Add up their mistakes, then divide by all the examples."
)
SUBTREE = Diagnosis("prunes-a-subtree", "A node can be pruned only when all its children are leaves.")
OVERLOOKED = Diagnosis(
    "candidate-overlooked",
    "List every node whose children are all leaves, even one that would be a bad choice.",
)
GONE = Diagnosis("pruned-node-kept", "A node that was pruned is now a leaf. Work on the tree that is left.")
LOCAL_ERROR = Diagnosis(
    "error-of-node-alone", "That counts only the pruned node. Give the whole tree's error."
)
RISE = Diagnosis("rise-for-error", "That is how much the error rises. Give the whole tree's new error.")
DOUBLE = Diagnosis(
    "leaves-counted-twice",
    "The pruned node replaces its leaves. Take their mistakes away before you add its own.",
)
ORDER = Diagnosis("errors-out-of-order", "Give the errors in the same order as your candidates.")
MISLABELLED = Diagnosis("errors-mislabelled", "These are the right numbers, but not each at its own node.")
HIGHEST_ERROR = Diagnosis("highest-error", "Prune the node whose removal leaves the lowest error.")
NOT_MIDWAY = Diagnosis(
    "cut-not-midway", "That parts the points rightly, but a cut lies midway between the two points beside it."
)
MEDIAN = Diagnosis("median-for-mean", "That is the median. The mean is what minimises the squared error.")
MEAN_OF_X = Diagnosis("mean-of-x", "That averages x. A prediction averages y.")
AVERAGED = Diagnosis("mean-for-sum", "That is an average. Give the sum of the squared errors of all points.")
ABSOLUTE = Diagnosis("errors-not-squared", "That adds the distances from the means. Square each first.")
OTHER_SIDE = Diagnosis("wrong-side", "That is the other leaf. A point goes left when x <= cut.")
TARGETS = Diagnosis("y-for-x", "Those are the neighbours' y. Name them by their x.")


def gains(node: CountTable, feature: str, root: CountTable) -> list[tuple[Diagnosis, float]]:
    children = [child.counts for child in solve.branches(node, feature).values()]
    parent, remainder = solve.entropy(node.counts), solve.remainder(node, feature)
    gain = parent - remainder

    def by(impurity: Callable[[Counts], float]) -> float:
        return impurity(node.counts) - solve.remainder(node, feature, impurity)

    return [
        (NATURAL_LOG, gain * log(2)),
        (LOG_TEN, gain * log10(2)),
        (UNWEIGHTED, parent - sum(map(solve.entropy, children))),
        (UNWEIGHTED, parent - fmean([solve.entropy(each) for each in children])),
        (REMAINDER, remainder),
        (NEGATED, -gain),
        (GINI, by(_gini)),
        (GAIN_RATIO, gain / (solve.entropy(tuple(map(sum, children))) or 1)),
        (ROOT_ENTROPY, solve.entropy(root.counts) - remainder),
        (ROOT_WEIGHTS, parent - remainder * sum(node.counts) / sum(root.counts)),
        (ONE_BIT, 1 - remainder),
        (ONE_TERM, by(partial(_term, 0))),
        (ONE_TERM, by(partial(_term, 1))),
        (ROUNDED_EARLY, by(lambda counts: round(solve.entropy(counts), 2))),
    ]


def error(share: float, total: int) -> dict[Diagnosis, float]:
    """Other ways to state the same error."""
    return {COUNT: share * total, ACCURACY: 1 - share, PERCENT: 100 * share}


def _term(label: int, counts: Counts) -> float:
    share = counts[label] / (sum(counts) or 1)
    return -share * log2(share or 1)


def _gini(counts: Counts) -> float:
    return 2 * counts[0] * counts[1] / (sum(counts) ** 2 or 1)
