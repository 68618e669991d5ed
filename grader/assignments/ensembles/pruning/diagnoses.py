"""Why a pruning is wrong: each rule looks at the faulty node, then at probes that isolate one idea."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any

from ....engine.checks import Wrong
from ....engine.feedback.rules import DiagnosisRules, count
from ....engine.results import Fault, Figure
from ....engine.student import Student
from ....trees.figures import drawn
from ....trees.generate import split
from ....trees.pruning import leaf_errors, pruning_findings
from ....trees.shrinking import cleaned, tidied, widened
from ....trees.tree import Node, Tree, read_tree
from .. import misconceptions
from ..probing import caught, matrix_in, recurs, same, tree_in
from .cases import Validation, on_line

UNSEEN = 1000  # A prediction that no point has, so that its node is never worth making a leaf.


class PruningProbe:
    def __init__(self, student: Student, case: Validation) -> None:
        self.case, self.value = case, caught(case.call, student)
        self.crashed, self.tree = isinstance(self.value, Wrong), tree_in(self.value, case.X.shape[1])
        self.findings = list(pruning_findings(case.tree, self.tree, case.X, case.y)) if self.tree else []
        self.is_right = self.tree is not None and not self.findings
        self.removed = len(case.tree.inner) - len(self.tree.inner) if self.tree else math.nan
        self.is_kept, self.is_pruned = self.removed == 0, self.removed > 0
        self.is_narrower = 0 < matrix_in(self.value).shape[1] < case.T.shape[1]


class PruningEvidence(PruningProbe):
    """The failed call. `old` is the faulty node in T, and `new` is the same node in the result."""

    def __init__(self, student: Student, case: Validation, fault: Fault) -> None:
        super().__init__(student, case)
        self.student = student
        found = [(old, new, each.rule) for old, new, each in self.findings if recurs(fault, each)]
        self.old, self.new, self.rule = found[0] if found else (case.tree.root, case.tree.root, None)
        self.is_left_over = self.rule in ("pruning", "ties", "upwards")
        self.is_misjudged = self.is_left_over or self.rule == "error"
        self.points = case.tree.reach(case.X).sum(1).tolist()
        self.errors = leaf_errors(case.tree, case.X, case.y)
        self.is_tie = self.errors[self.old.index] == sum(
            self.errors[child.index] for child in self.old.children
        )

    def retry(self, **changes: Any) -> PruningProbe:
        return PruningProbe(self.student, replace(self.case, **changes))

    def probe(self, root: Node, y: list[int], first: int = 0) -> PruningProbe:
        """The points lie at `first`, `first + 1` and so on."""
        return PruningProbe(self.student, on_line(root, y, range(first, first + len(y))))

    def below(self, subtree: Node, y: list[int], others: int = 3) -> PruningProbe:
        """Hangs a subtree on the right of a root that must stay, and sends `others` points to the left."""
        return self.probe(split(UNSEEN, -0.5, 9, subtree), [9] * others + y, -others)

    @cached_property
    def harmful(self) -> PruningProbe:
        return self.below(_harmful(), [1, 1])

    @cached_property
    def harmful_root(self) -> PruningProbe:
        return self.probe(_harmful(), [1, 1])

    @cached_property
    def useful(self) -> PruningProbe:
        return self.below(split(1, 0.5, 1, 2), [1] + [2] * 5)

    @cached_property
    def tie(self) -> PruningProbe:
        return self.below(split(1, 0.5, 1, 1), [1, 1])

    @cached_property
    def sides(self) -> tuple[set[float], ...]:
        """How many splits go when a harmful one is on the left, and on the right, in any node order."""
        left = on_line(split(UNSEEN, 1.5, _harmful(), 9), [1, 1, 9, 9, 9])
        orders = [0, 1, 2, 3, 4], [0, 2, 1, 3, 4], [0, 4, 3, 2, 1], [0, 1, 4, 2, 3], [0, 1, 2, 5, 6]

        def removed(case: Validation, order: list[int]) -> float:
            T = read_tree(case.T, 1).write(order, 7)
            return PruningProbe(self.student, replace(case, T=T)).removed

        return tuple({removed(case, order) for order in orders} for case in (left, self.harmful.case))

    @cached_property
    def keeps_harmful(self) -> bool:
        return self.harmful_root.is_kept and self.sides == ({0}, {0})

    @cached_property
    def new_label(self) -> float | None:
        """What a new leaf predicts when it stored 1, its children 3 and 4, and most of its points are 2."""
        tree = self.probe(split(1, 0.5, 3, 4), [1, 2, 2]).tree
        return tree.root.prediction if tree and not tree.inner else None

    def figures(self) -> tuple[Figure, ...]:
        before = self.case.tree
        labels = {
            node: f"{count(self.errors[node.index], 'error')} in {count(self.points[node.index], 'point')}"
            for node in before.nodes
        }
        caption = "Before: T, with the errors that each node would make as a leaf"
        figures = drawn(before, caption, self.old if self.rule else None, labels)
        if self.tree:
            figures += drawn(self.tree, "After: the tree that it returned", self.new if self.rule else None)
        return figures


RULES = DiagnosisRules[PruningEvidence]()
rule = RULES.add


def explain(student: Student, case: object, fault: Fault) -> Fault:
    if not isinstance(case, Validation):
        return fault
    evidence = PruningEvidence(student, case, fault)
    return RULES.explain(evidence, fault, evidence.figures())


def _harmful(cut: float = 0.5) -> Node:
    """A split that only adds errors where the labels are 1."""
    return split(1, cut, 2, 2)


def _holds(subtree: Node, node: Node) -> bool:
    return subtree is node or any(_holds(child, node) for child in subtree.children)


# The matrix.


@rule(*misconceptions.CONSTANT)
def constant_result(e: PruningEvidence) -> object:
    return same(e.value, e.useful.value) and same(e.value, e.harmful_root.value)


@rule("parent-cleared", "A new leaf lost its parent entry. Pruning clears the child links only.")
def parent_cleared(e: PruningEvidence) -> object:
    return e.rule == "links" and e.old.children and not e.new.children and not e.new.parent_entry


@rule(
    "links-not-renumbered",
    "Columns were dropped, so later ones moved, but some links still name their old places. "
    "Renumber rows 3 to 5, or leave the removed columns where they are.",
)
def links_not_renumbered(e: PruningEvidence) -> object:
    if not e.is_narrower or e.is_left_over or (e.tree and not e.tree.inner):  # A lone leaf has no links.
        return False
    kept = split(UNSEEN, 3.5, split(UNSEEN, 2.5, 3, 4), 5)
    probe = e.probe(split(UNSEEN, 1.5, _harmful(), kept), [1, 1, 3, 4, 5])
    is_mislinked = probe.tree is None or any(probe.tree.wrong_parents())
    return probe.is_narrower and is_mislinked and e.harmful.is_right


@rule(
    "single-leaf-unhandled",
    "It fails when the tree is, or becomes, a single leaf. The root is then a leaf like any other.",
)
def single_leaf_unhandled(e: PruningEvidence) -> object:
    case = e.case
    if not e.crashed or any(pruning_findings(case.tree, Tree(Node(case.T[0, 0])), case.X, case.y)):
        return False
    return not e.harmful.crashed and (e.harmful_root.crashed or e.probe(Node(1), [1]).crashed)


# The new leaf.


@rule("leaf-relabelled", "A new leaf took its label from the validation points. It keeps its stored one.")
def leaf_relabelled(e: PruningEvidence) -> object:
    return e.rule == "copy" and e.new.prediction in e.case.y and e.new_label == 2


@rule("leaf-takes-child-label", "A new leaf takes a child's prediction. It keeps the one stored at itself.")
def leaf_takes_child_label(e: PruningEvidence) -> object:
    return (e.is_misjudged or e.rule == "copy") and e.new_label in (3, 4)


# The comparison.


@rule(
    "differences-summed",
    "A split goes whenever that lowers the predicted labels, right or wrong. Count the wrong predictions; "
    "do not add up their differences from the labels.",
)
def differences_summed(e: PruningEvidence) -> object:
    if not e.is_misjudged or e.old.prediction == max(child.prediction for child in e.old.children):
        return False
    lower, higher = ([e.probe(split(own, 0.5, 1, 2), y) for y in ([1, 2], [own] * 2)] for own in (1, 2))
    return all(probe.is_pruned for probe in lower) and all(probe.is_kept for probe in higher)


@rule(
    "trial-not-undone",
    "A split that was tried and found useful stays cut in the working copy, and sways the next trial. "
    "Start each trial from the tree as it stands.",
)
def trial_not_undone(e: PruningEvidence) -> object:
    if not e.is_misjudged or len(e.case.tree.inner) < 2:
        return False
    useful_first, harmful_first, both_harmful = (
        e.probe(split(UNSEEN, 5.5, split(1, 0.5, 1, 2), split(1, 6.5, 1, 2)), left + right)
        for left, right in (([1] + [2] * 5, [1] * 2), ([1] * 6, [1] + [2] * 9), ([1] * 6, [1] * 2))
    )
    return {useful_first.removed, harmful_first.removed} == {0, 1} and both_harmful.removed == 2


@rule("comparison-reversed", "Useful splits go and harmful ones stay. Which way round is the comparison?")
def comparison_reversed(e: PruningEvidence) -> object:
    return e.is_misjudged and e.harmful_root.is_kept and e.probe(split(1, 0.5, 1, 2), [1, 2, 2]).is_pruned


@rule("prunes-everything", "Even a very useful split goes. Compare the errors with it and without it.")
def prunes_everything(e: PruningEvidence) -> object:
    return e.rule == "error" and e.useful.is_pruned and e.harmful_root.is_pruned


@rule("prunes-nothing", "No split is ever removed. Is the pruned copy the tree that you return?")
def prunes_nothing(e: PruningEvidence) -> object:
    return e.is_left_over and e.is_kept and e.tie.is_kept and e.keeps_harmful


@rule(
    "prunes-equal-leaves-only", "Only splits that change no prediction go. Let the validation errors decide."
)
def prunes_equal_leaves_only(e: PruningEvidence) -> object:
    return e.is_left_over and e.tie.is_pruned and e.keeps_harmful


@rule("one-side-only", "A harmful split goes on one side of the root, but not on the other. Visit both.")
def one_side_only(e: PruningEvidence) -> object:
    if not e.is_left_over or not e.old.depth:
        return False
    is_on_left = _holds(e.case.tree.root.children[0], e.old)
    return e.sides == (({0}, {1}) if is_on_left else ({1}, {0}))


@rule("all-points-everywhere", "Points that never reach a node sway its fate. Judge it on its own points.")
def all_points_everywhere(e: PruningEvidence) -> object:
    has_others = e.is_misjudged and e.points[e.old.index] < len(e.case.y)
    return has_others and e.harmful.is_kept and e.below(_harmful(), [1, 1], others=0).is_right


@rule("squared-error", "Errors were measured by distance. Labels are names: a prediction is right or wrong.")
def squared_error(e: PruningEvidence) -> object:
    if not e.is_misjudged:
        return False
    return e.below(split(2, 0.5, 1, 9), [1, 3]).is_pruned and e.below(split(2, 0.5, 1, 9), [1, 8]).is_kept


@rule(
    "tolerates-more-errors", "A split goes when it helps only a little. One error saved is enough to keep it."
)
def tolerates_more_errors(e: PruningEvidence) -> object:
    if e.rule != "error" or not e.below(split(1, 0.5, 2, 1), [2] + [1, 3] * 150).is_pruned:
        return False
    return e.below(split(1, 4.5, 2, 1), [2] * 5).is_kept


@rule(
    "stale-baseline",
    "A gain in one place paid for a loss in another. Compare with the tree as it is now, not as it came.",
)
def stale_baseline(e: PruningEvidence) -> object:
    if e.rule != "error" or not e.tree or e.removed < 2:
        return False
    before, after = ((tree.predict(e.case.X) != e.case.y).sum() for tree in (e.case.tree, e.tree))
    if after > before:
        return False
    probes = (
        e.probe(split(UNSEEN, 1.5, _harmful(), split(3, 2.5, 3, 4)), [1, 1, 3, 4]),
        e.probe(split(UNSEEN, 1.5, split(3, 0.5, 3, 4), _harmful(2.5)), [3, 4, 1, 1]),
    )
    return any(probe.removed == 2 for probe in probes) and e.below(split(3, 0.5, 3, 4), [3, 4]).is_kept


@rule("keeps-ties", "A split that saves no error stayed. On a tie the smaller tree wins.")
def keeps_ties(e: PruningEvidence) -> object:
    return e.is_left_over and e.is_tie and e.tie.is_kept and e.harmful.is_pruned


@rule(
    "keeps-unreached",
    "No validation point reaches this split, so it saves no error and must go. An error rate there is 0/0.",
)
def keeps_unreached(e: PruningEvidence) -> object:
    return (
        e.is_left_over and not e.points[e.old.index] and e.below(_harmful(), []).is_kept and e.tie.is_pruned
    )


# The order of work.


@rule(
    "root-never-pruned", "A harmful split goes further down, but not at the root. It may become a leaf too."
)
def root_never_pruned(e: PruningEvidence) -> object:
    return e.is_left_over and not e.old.depth and e.harmful_root.is_kept and e.harmful.is_pruned


@rule("stops-after-one", "It stops after removing one split. Go on until none can be removed.")
def stops_after_one(e: PruningEvidence) -> object:
    if not e.is_left_over or e.removed != 1 or e.sides != ({1}, {1}):
        return False
    return e.probe(split(UNSEEN, 1.5, _harmful(), split(3, 2.5, 4, 4)), [1, 1, 3, 3]).removed == 1


@rule(
    "not-upwards", "Removing a split can leave its parent with two leaves. The parent then needs a look too."
)
def not_upwards(e: PruningEvidence) -> object:
    return (
        e.rule == "upwards"
        and e.below(split(1, 0.5, 2, _harmful(1.5)), [1, 1, 1]).removed == 1
        and e.harmful.is_pruned
    )


@rule(*misconceptions.EQUAL_GOES_RIGHT)
def equal_goes_right(e: PruningEvidence) -> object:
    T = e.case.T.copy()
    on_cuts = [node for node in e.case.tree.inner if node.cut in e.case.X[:, node.feature]]
    T[2, [node.column for node in on_cuts]] += 5e-4  # Less than any gap between points.
    return e.is_misjudged and on_cuts and e.retry(T=T).is_right


@rule(*misconceptions.LITTER)
def reads_unused_cells(e: PruningEvidence) -> object:
    clean = cleaned(e.case.T, e.case.X.shape[1])
    if same(clean, e.case.T) or not e.retry(T=clean).is_right:
        return False
    return not _depends_on_order(e) and not e.retry(T=widened(e.case.T)).is_right


@rule(*misconceptions.NODE_ORDER)
def assumes_node_order(e: PruningEvidence) -> object:
    tidy = tidied(e.case.T, e.case.X.shape[1])
    if same(tidy, e.case.T) or not e.retry(T=tidy).is_right:
        return False
    return not e.retry(T=cleaned(e.case.T, e.case.X.shape[1])).is_right and _depends_on_order(e)


def _depends_on_order(e: PruningEvidence) -> bool:
    probe = e.below(split(1, 0.5, 2, split(1, 1.5, 2, split(3, 2.5, 2, 2))), [1, 1, 1, 3])
    backwards = Tree(probe.case.tree.root).write([0, *range(8, 0, -1)])
    return probe.is_right and not e.retry(T=backwards, X=probe.case.X, y=probe.case.y).is_right
