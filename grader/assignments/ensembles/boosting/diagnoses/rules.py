"""Misconceptions in `boosttree`. Each must fit the failing case, and probes of its own must agree."""

import math

import numpy as np

from .....engine.checks import Wrong
from .....engine.feedback.rules import DiagnosisRules
from .....engine.results import Fault
from .....engine.student import Student
from .....trees.boosting import Model
from .....trees.tree import Tree
from ...hypotheses import add_hypotheses, filled_in
from ..cases import DEFAULT_DEPTH, DEFAULT_ROUNDS, Boost, balanced_cases, boost, on_line
from .evidence import BoostingEvidence, missed
from .rounds import HYPOTHESES, SAMME_HYPOTHESES

SHAPE_RULES: DiagnosisRules[BoostingEvidence] = DiagnosisRules()  # For a result that is not a model.
CRASH_RULES: DiagnosisRules[BoostingEvidence] = DiagnosisRules()
RULES: DiagnosisRules[BoostingEvidence] = DiagnosisRules()
rule = RULES.add

ALPHA_FAULTS = "wrong-alpha", "perfect-tree-alpha"
DEPTH_FAULTS = "too-deep", "must-split-before-maxdepth"
ZERO_ERROR = (
    "zero-error-unhandled",
    "A tree makes no error here, and alpha's formula divides by it. Treat that apart.",
)


def explain(student: Student, case: Boost | None, fault: Fault) -> Fault:
    """The check of the central idea has no case."""
    if fault.diagnosis:
        return fault
    e = BoostingEvidence(student, case or student.fit(balanced_cases(4)[0]), fault)
    rules = RULES if e.has_model else CRASH_RULES if fault.place else SHAPE_RULES
    return filled_in(rules.explain(e, fault, fault.figures), e)


@SHAPE_RULES.add("returns-argument", "It returns X as it came. A list of (alpha, tree) pairs is due.")
def returns_argument(e: BoostingEvidence) -> bool:
    is_numbers = isinstance(e.value, np.ndarray) and e.value.dtype.kind in "iuf"
    return is_numbers and np.array_equal(e.value, e.case.sample.X)


@CRASH_RULES.add(*ZERO_ERROR)
def crashes_at_zero_error(e: BoostingEvidence) -> bool:
    try:
        e.run(e.line("".join(place * 9 for place in "012"[: e.k]), 3, 2))
    except Wrong as wrong:
        is_same = (wrong.fault.identity, wrong.fault.place) == (e.fault.identity, e.fault.place)
        return is_same and all(model for _, model in e.probes)
    return False


@rule("constant-result", "It returns the same trees whatever the data are.")
def constant_result(e: BoostingEvidence) -> bool:
    models = (e.model, *(model for _, model in e.probes))
    outlines = {tuple((alpha, _outline(tree)) for alpha, tree in model) for model in models}
    return bool(e.model) and len(outlines) == 1


@rule("tree-count-off-by-one", "The list is always one tree off. Check your loop's range.")
def tree_count_off_by_one(e: BoostingEvidence) -> bool:
    if "tree" in e.fault.params:  # The fault is in one tree, and not in their number.
        return False
    off = len(e.model) - e.case.rounds
    return abs(off) == 1 and all(len(e.run(e.line(e.patterns[0], nt, 1))) == nt + off for nt in (1, 2, 3))


@rule(
    "wrong-default",
    f"It is right when all is passed. The defaults are nt={DEFAULT_ROUNDS}, maxdepth={DEFAULT_DEPTH}.",
)
def wrong_default(e: BoostingEvidence) -> bool:
    return len(e.case.options) != 2 and e.solves(e.with_options(e.case.rounds, int(e.case.maxdepth)))


@rule(*ZERO_ERROR)
def infinite_alpha(e: BoostingEvidence) -> bool:
    """Its alpha spoils the alphas that are scaled with it, and the trees that come after it."""
    for number, (alpha, tree) in enumerate(e.model, 1):
        if not missed(tree, e.case).any():
            is_spoilt = e.fault.code in ALPHA_FAULTS or e.fault.params.get("tree", 0) > number
            return is_spoilt and not math.isfinite(alpha)
    return False


@rule("maxdepth-ignored", "The first tree is as deep whatever maxdepth is. Is id3tree given it?")
def maxdepth_ignored(e: BoostingEvidence) -> bool:
    return e.fault.code in DEPTH_FAULTS and e.fixed_depth is not None


@rule("resamples", "The first tree changes from run to run. Weight the rows; do not draw them.")
def resamples(e: BoostingEvidence) -> bool:
    """Only one stump is right here, so a random choice among ties does not vary it."""
    case, seed, outlines = e.line("000000111" + "210"[3 - e.k :], 1, 1), e.student.seed, set()
    try:
        for e.student.seed in range(6):
            outlines |= {tuple(missed(tree, case)) for _, tree in e.run(case)}
    finally:
        e.student.seed = seed
    return len(outlines) > 1


def depends_on_label_values(e: BoostingEvidence) -> bool:
    return e.working_labels is not None


for rules in (CRASH_RULES, RULES):
    rules.add(
        "depends-on-label-values",
        "It is right once the labels are renamed {working_labels}. Ask only whether two labels are equal.",
    )(depends_on_label_values)

add_hypotheses(RULES, (*HYPOTHESES, *SAMME_HYPOTHESES), lambda e: e.hypotheses)


@rule("weights-not-normalised", "It gives up at a single missed point. Do the first weights sum to 1?")
def first_weights_not_normalised(e: BoostingEvidence) -> bool:
    gives_up = not any(model for _, model in e.probes)
    return gives_up and e.solves(e.separable) and not e.run(e.nearly_separable(1))


@rule(
    "trees-ignore-weights",
    "The second tree repeats the first, at no better than guessing. Is id3tree given the weights?",
)
def trees_ignore_weights(e: BoostingEvidence) -> bool:
    """A repeated tree errs exactly as guessing does, so only rounding lets it into the list."""
    return e.has_later_rounds and all(
        abs(alpha) < 1e-4 and _outline(tree) == _outline(model[0][1])
        for _, model in e.probes
        for alpha, tree in model[1:]
    )


@rule("perfect-tree-silenced", "A tree with no error is the best there is. Give it a say.")
def perfect_tree_silenced(e: BoostingEvidence) -> bool:
    return e.fault.code == "perfect-tree-alpha" and e.ends_perfectly and e.model[-1][0] == 0


@rule("perfect-tree-replaces-rest", "A tree with no error joins the earlier ones. Keep them too.")
def perfect_tree_replaces_rest(e: BoostingEvidence) -> bool:
    if not (e.are_rounds_right and e.ends_perfectly and len(e.model) == 1):
        return False
    first = e.run(e.with_options(1, e.case.maxdepth))
    return bool(first and missed(first[0][1], e.case).any())


@rule("useless-tree-kept", "That tree is no better than guessing. Drop it, or give it alpha 0.")
def useless_tree_kept(e: BoostingEvidence) -> bool:
    return (
        e.are_rounds_right
        and not e.ends_perfectly
        and any(fault.code == "wrong-alpha" for fault in e.case.faults(e.model))
        and any(alpha > 0.01 for alpha, _ in e.run(boost([[0]] * e.k, e.labels, 1, 1)))
    )


@rule("perfect-tree-dropped", "At an error of 0 it stops before it has kept that tree.")
def perfect_tree_dropped(e: BoostingEvidence) -> bool:
    return e.stops_early and not e.run(e.separable) and not e.gives_up_narrowly


@rule("small-error-as-zero", "It takes a small error for none. Only 0 ends the rounds.")
def small_error_as_zero(e: BoostingEvidence) -> bool:
    return e.stops_early and e.stops_at_small_error and missed(e.model[-1][1], e.case).mean() < 0.2


@rule("stops-when-vote-fits", "It stops once the vote fits the data. That is no stopping rule.")
def stops_when_vote_fits(e: BoostingEvidence) -> bool:
    if not e.stops_early or e.stops_at_small_error or not _vote_fits(e.model, e.case):
        return False
    probe = e.line("001100" + "22" * (e.k - 2), 15, 1)
    model = e.run(probe)
    return len(model) < probe.rounds and _vote_fits(model, probe) and not _vote_fits(model[:-1], probe)


@rule("stops-at-half", "It gives up at an error of 1/2. How often does a guess among K labels err?")
def stops_at_half(e: BoostingEvidence) -> bool:
    return (
        e.stops_early and not e.stops_at_small_error and e.k > 2 and not e.run(on_line([1, 2, 3, 4, 5], 1, 1))
    )


@rule("stops-before-chance", "It gives up on a tree that still beats guessing, if narrowly.")
def stops_before_chance(e: BoostingEvidence) -> bool:
    could_be = e.stops_early and not e.stops_at_small_error and bool(e.run(e.separable))
    return could_be and e.gives_up_narrowly


def _outline(tree: Tree) -> tuple[tuple[float, int, float], ...]:
    return tuple((node.prediction, node.feature, node.cut) for node in tree.nodes)


def _vote_fits(model: Model, case: Boost) -> bool:
    """Whether every point has most of the say on its side."""
    margins = sum(np.where(missed(tree, case), -alpha, alpha) for alpha, tree in model)
    return bool(np.all(margins > 0))
