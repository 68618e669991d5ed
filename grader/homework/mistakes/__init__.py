"""Misconceptions about growing a tree. Each is just other rules, which may explain predictions better."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...trees.rules import Rules
from ..case import NO_LIMIT, Case
from ..judge.allowed import Allowed
from ..judge.growing import Quirks
from ..subject import Mistake, quirks_of
from .answers import of_leaves, of_prediction, of_ties, of_weights
from .kinds import failing_on, kinds_of
from .splits import of_splits
from .stopping import has_limit, of_depth, of_growth, of_sizes


def allowed_with(case: Case, mistakes: Sequence[Mistake]) -> Allowed:
    rules, showing = case.rules, [each for each in mistakes if each.shows(case)]
    for mistake in showing:
        rules = replace(rules, **mistake.change(rules) if callable(mistake.change) else mistake.change)
    return case.under(rules, Quirks(**quirks_of(showing)))


def mistakes_of(rules: Rules, settings: Sequence[str]) -> list[Mistake]:
    """Those that this learner could make. Of two that explain the same, the earlier is named."""
    found = [
        *_of_corners(rules),
        *kinds_of(rules, "kinds"),
        *of_depth(rules, settings),
        *of_sizes(rules, settings),
        *of_growth(rules, settings),
        *of_ties(rules),
    ]
    found += of_weights() if "weights" in settings else []
    found += [*of_leaves(rules), *of_splits(rules, settings), *of_prediction(rules)]
    kind = "a limit or equal points leave a leaf with several labels"
    return [
        *found,
        failing_on("leaves", "impure-leaves", kind, "Check what such a node returns.", _has_impure_leaf),
    ]


def _of_corners(rules: Rules) -> Iterator[Mistake]:
    if rules.conflicts and rules.repeats:
        advice = "No split can part them, so their node must be a leaf."
        yield failing_on(
            "equal_points",
            "equal-points",
            "equal points have different labels",
            advice,
            lambda case: case.twins[0],
        )
    if rules.features in ("binary", "categorical"):
        advice = "Give each child its own list of what is left to split on."
        yield failing_on(
            "growth",
            "siblings-share-features",
            "two branches need the same split",
            advice,
            _repeats_a_split,
            100,
        )
        yield failing_on(
            "growth",
            "siblings-share-features",
            "two branches must each be split",
            advice,
            _splits_two_branches,
        )


def _splits_two_branches(case: Case) -> bool:
    nodes = (node for tree in case.allowed.some() for node in tree.walk())
    return case.twins[0] > 0 or any(sum(bool(child.split) for child in node.children) > 1 for node in nodes)


def _repeats_a_split(case: Case) -> bool:
    """In some right tree."""
    for tree in case.allowed.some():
        splits = [node.split for node in tree.walk() if node.split]
        if len({(each.feature, () if each.groups[-1] else each.groups) for each in splits}) < len(splits):
            return True
    return False


def _has_impure_leaf(case: Case) -> bool:
    return case.rules.max_depth < NO_LIMIT or has_limit(case) or case.twins[0] > 0
