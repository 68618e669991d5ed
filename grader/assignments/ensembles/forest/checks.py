"""`forest`: bagging."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ....engine.checks import Check, Exercise
from ....engine.feedback.large_calls import shown_as
from ....engine.results import Fault
from ....engine.student import Student
from ....trees.bagging import (
    MANY_ROWS,
    chance_of_so_few,
    fits_some_draws,
    leaves_for,
    misfits,
    sampling_tests,
    stray_leaves,
)
from ....trees.depth_limits import FIRST_DEPTH, fair_depth
from ....trees.figures import drawn
from ....trees.generate import line
from ....trees.growth import Growth
from ....trees.sample import Classes
from ....trees.tree import Tree
from ..harnessed import ARGUMENTS
from ..slips import overwritten
from .cases import (
    FUNCTION,
    ForestCase,
    alternating,
    data_cases,
    draw_cases,
    feature_cases,
    outliers,
    own_labels,
    shuffled,
    train,
    tree_cases,
)
from .diagnoses import explain
from .repairs import REPAIRS

ForestJudge = Callable[[Student, ForestCase], Iterator[Fault]]

SUSPICIOUS = 0.01  # Below this p-value the test is repeated, on `SECOND_LOOK` times as many trees.
IMPOSSIBLE = 1e-9  # Only a p-value below this costs points, so right code fails less than once in a million.
SECOND_LOOK = 8


def judge_rows(student: Student, case: ForestCase) -> Iterator[Fault]:
    return stray_leaves(train(student, case), case.X, case.y)


def on_full_data(judge: ForestJudge) -> ForestJudge:
    """For a judge that needs all the rows. On fewer, only what holds for any sample is asked."""

    def judge_any(student: Student, case: ForestCase) -> Iterator[Fault]:
        with shown_as(case.call):
            for fault in (judge_rows if case.is_cut_down else judge)(student, case):
                yield replace(fault, call=fault.call or case.call)

    return judge_any


@on_full_data
def judge_fit(student: Student, case: ForestCase) -> Iterator[Fault]:
    trees = train(student, case)
    yield from misfits(trees, case.X, case.y)
    yield from stray_leaves(trees, case.X, case.y)


@on_full_data
def judge_features(student: Student, case: ForestCase) -> Iterator[Fault]:
    decisive = int(case.X.max(0).argmax())
    for number, tree in enumerate(train(student, case), 1):
        if len(tree.nodes) != 3 or tree.root.feature != decisive:
            yield Fault(
                "Feature {feature:index} alone separates the labels, but tree {tree} is not one cut on it.",
                unless=("trees",),
                figures=drawn(tree, f"Your tree {number}", tree.root),
                code="feature-unused",
                params={"feature": decisive, "tree": number},
            )
            return


def judge_grown(student: Student) -> Iterator[Fault]:
    """That each tree is grown on rows of the data, whatever became of their labels."""
    case = own_labels(8, 4)
    trees = train(student, case)
    labels = {node.prediction for tree in trees for node in tree.nodes}
    if len(labels) < 2 or not labels <= set(case.y.tolist()):
        yield Fault("The trees do not predict the different labels of the data.", code="labels-unused")


def judge_trees(student: Student, case: ForestCase | None) -> Iterator[Fault]:
    return judge_fit(student, case) if case else judge_grown(student)


def judge_idea(student: Student, _: None) -> Iterator[Fault]:
    """A tree of all the rows is the same whatever their order, ties aside. A tree of a sample is not."""
    X, y = line(MANY_ROWS), 1 + np.arange(MANY_ROWS) % (MANY_ROWS // 2)
    trees: list[Tree] = []
    for step in (-1, 1):
        trees += train(student, ForestCase(X[::step], y[::step], 3))
        if len({tree.predict(X).tobytes() for tree in trees}) > 1:
            return
    differ = len({tree.write().tobytes() for tree in trees}) > 1
    if not (differ and any(any(Growth(tree, Classes(X, y), None).faults()) for tree in trees)):
        yield Fault(
            "Every tree is what all {n} {points} give. None is grown on a sample.",
            code="no-bagging",
            params={"n": len(y)},
        )


def judge_growth(student: Student, _: None) -> Iterator[Fault]:
    yield from list(_depth_faults(student)) or _pruning_faults(student)


def _pruning_faults(student: Student) -> Iterator[Fault]:
    """An unpruned tree has a leaf for each outlier that was drawn."""
    for nt, threshold in ((8, SUSPICIOUS), (SECOND_LOOK * 8, IMPOSSIBLE)):
        case = outliers(nt)
        rows, n = np.flatnonzero(case.y > 1), len(case.y)
        with shown_as(case.call):
            found = leaves_for(train(student, case), case.y[rows].tolist())
        if chance_of_so_few(found, len(rows), n, nt) >= threshold:
            return
    # Wrong draws would miss those rows just as often if every row had a label of its own.
    plain = train(student, ForestCase(case.X, 1 + np.arange(n), nt))
    drawn_rows = leaves_for(plain, (1 + rows).tolist())
    if abs(drawn_rows - found) > 0.1 * nt * len(rows) or not any(tree.inner for tree in plain):
        train(student, case)  # The last call is the one that is shown.
        yield Fault(
            "{rows} {points} have labels of their own, but the {nt} trees have only {count} leaves for them.",
            expected=f"about {nt * len(rows) * (1 - (1 - 1 / n) ** n):.0f}, one for each that is drawn",
            unless=("trees",),
            call=case.call,
            code="outliers-lack-leaves",
            params={"rows": len(rows), "nt": nt, "count": found},
        )


def _depth_faults(student: Student) -> Iterator[Fault]:
    depth = FIRST_DEPTH
    for _round in range(2):
        case = alternating(depth, 1)
        with shown_as(case.call):
            trees = train(student, case)
        for fault in misfits(trees, case.X, case.y, depth):
            yield replace(fault, unless=("trees",), call=case.call)
            return
        depth = fair_depth(trees[0])


@on_full_data
def judge_draws(student: Student, case: ForestCase) -> Iterator[Fault]:
    for nt, threshold in ((case.nt, SUSPICIOUS), (SECOND_LOOK * case.nt, IMPOSSIBLE)):
        trees = train(student, replace(case, nt=nt))
        if stray := next(stray_leaves(trees, case.X, case.y), None):
            yield replace(stray, rule=None, unless=("trees",))
        tests = list(sampling_tests(trees, case.y.tolist()))
        if certain := [fault for chance, fault in tests if chance < IMPOSSIBLE]:
            # The order of the values does not bear on the draws, so the call that is shown leaves it out.
            call = f"forest(np.arange({len(case.y)}.0)[:, None], np.arange({len(case.y)}), {nt})"
            # Leaves show the sample only in a full tree. On three rows, most of those have a split.
            heights = [tree.nodes[-1].depth for tree in trees]
            is_full = len(case.y) <= 3 and max(heights) > 1 and heights.count(0) < nt / 2
            causes = () if is_full else ("depth",) if len(case.y) <= 3 or stray else ("depth", "trees")
            yield from (replace(fault, call=call, unless=(*fault.unless, *causes)) for fault in certain)
        if certain or all(chance >= threshold for chance, _ in tests):
            return


@on_full_data
def judge_repeats(student: Student, case: ForestCase) -> Iterator[Fault]:
    trees, n = train(student, case), len(case.y)
    if strays := list(stray_leaves(trees, case.X, case.y)):
        yield from strays
    elif tree := next((tree for tree in trees if not fits_some_draws(tree, n)), None):
        number = trees.index(tree) + 1
        yield Fault(
            "No {n} draws give tree {tree}, if a {point} counts as often as it is drawn.",
            unless=("trees", "depth", "fresh", "draws"),
            figures=drawn(tree, f"Your tree {number}"),
            code="tree-fits-no-sample",
            params={"n": n, "tree": number},
        )


def judge_memory(student: Student, case: ForestCase) -> Iterator[Fault]:
    yield from judge_rows(student, case)
    if len(case.y) == 1:
        yield from overwritten(student, FUNCTION, case.X, case.y, case.nt)


FOREST = Exercise(
    "forest",
    "Grow a forest by bagging",
    6,
    "forest.py",
    (FUNCTION,),
    (
        Check(
            "trees",
            "There are nt trees, grown on rows of the data",
            judge_trees,
            lambda rng: [*tree_cases(rng), None],
            essential=True,
        ),
        Check("bags", "The trees are grown on samples", judge_idea, weight=0, central=True),
        # It comes before the checks that read a sample from a tree, as that takes a full one.
        Check("depth", "The trees are unpruned, and as deep as they need be", judge_growth, weight=0.75),
        Check("features", "Every tree may use every feature", judge_features, feature_cases, 0.75),
        Check("fresh", "Each tree has its own sample", judge_draws, lambda rng: [shuffled(MANY_ROWS, 10)]),
        Check("draws", "A sample is n uniform draws with replacement", judge_draws, draw_cases, 1.75),
        Check(
            "repeats", "A row drawn twice counts twice", judge_repeats, lambda rng: [own_labels(14, 18)], 0.5
        ),
        Check("arguments", ARGUMENTS, judge_memory, data_cases, 0.25),
    ),
    uses=("id3tree", "evaltree", "prunetree", "evalforest"),
    explain=explain,
    repairs=REPAIRS,
)
