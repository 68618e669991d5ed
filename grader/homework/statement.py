"""A course's rules as sentences, for its handout."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import Any

from ..trees.rules import CLASSIFICATION, Rules, usual_leaf
from .judge.measures import measure_of

CRITERIA = {
    "gain ratio": "the highest gain ratio",
    "correlation": "the feature whose correlation with the label is strongest, of either sign",
}
WORDS: dict[str, dict[Any, str]] = {
    "threshold": {
        "best": "try every cut of a numeric feature; the threshold may lie anywhere between the two values",
        "midpoint": "try every cut of a numeric feature, midway between two neighbouring values",
        "median": "cut a numeric feature at its median",
        "mean": "cut a numeric feature at its mean",
        None: "cut a numeric feature where you like",
    },
    "branches": {
        "each value": "split a category with a branch for each value",
        "one value": "split a category into one value and the rest",
        "subsets": "split a category into any two sets of values",
    },
    "depth_from": {
        0: "count depth from 0, so that a limit of 1 allows one split",
        1: "count depth from 1, so that a limit of 1 allows only a leaf",
        -1: "split nodes down to the limit itself, so that a limit of 0 allows one split",
    },
    "small_nodes": {
        "below": "make a leaf of a node with fewer points than the limit on its size",
        "up to": "make a leaf of a node with no more points than the limit on its size",
    },
    "small_leaves": {
        "skip": "pass over splits that would leave a child below the least leaf size",
        "stop": "make a leaf where the best split would leave a child below the least leaf size",
    },
    "zero_gain": {
        "stop": "make a leaf where no split gains anything",
        "split": "split even where no split gains anything",
        None: "stop or go on, as you like, where no split gains anything",
    },
    "unseen": {"node": "give a category that a node has not seen that node's own prediction"},
}
LIMITS = {
    "max_depth": "depth limit",
    "min_split": "limit on a node's size",
    "min_leaf": "least leaf size",
    "min_gain": "least gain",
}


def in_words(rules: Rules, settings: Collection[str] = ()) -> tuple[str, ...]:
    """`settings` are those that the learner takes."""
    fixed = [name for name in LIMITS if name not in settings and getattr(rules, name) != getattr(Rules, name)]
    has = {*settings, *fixed}
    applies = {
        "depth_from": "max_depth" in has,
        "small_nodes": "min_split" in has,
        "zero_gain": True,
        "unseen": rules.unseen,
    }
    return _sentences(
        _data(rules),
        *_choice(rules, has),
        *(f"the {LIMITS[name]} is {' or '.join(map(str, rules.values(name)))}" for name in fixed),
        *_worded(rules, applies),
        *["make a leaf where the best split gains less than the least gain"] * ("min_gain" in has),
        "make a leaf of a node whose labels are all equal"
        + ", and of one whose points are all equal" * rules.conflicts,
        f"a leaf predicts {_summary(rules)}",
        *_ties(rules, ("features", "cuts", "labels")),
    )


def split_in_words(rules: Rules, settings: Collection[str]) -> tuple[str, ...]:
    """Those that bear on the choice of one split."""
    return _sentences(*_choice(rules, settings), *_ties(rules, ("features", "cuts")))


def _sentences(*texts: str) -> tuple[str, ...]:
    return tuple(f"{text[0].upper()}{text[1:]}." for text in texts)


def _worded(rules: Rules, applies: dict[str, object]) -> Iterator[str]:
    for name in filter(applies.get, applies):
        yield ", or ".join(WORDS[name].get(value, "follow the course's rule") for value in rules.values(name))


def _data(rules: Rules) -> str:
    """The course's own functions may rename the labels, so only their number is told."""
    kinds = "numeric or categorical" if rules.features == "mixed" else rules.features
    count = "two" if len(rules.labels) == 2 else f"up to {len(rules.labels)}"
    return f"features are {kinds}, and " + (
        f"there are {count} classes" if rules.task == CLASSIFICATION else "labels are numbers"
    )


def _choice(rules: Rules, settings: Collection[str]) -> Iterator[str]:
    measures = [measure_of(replace(rules, criterion=each)) for each in rules.values("criterion")]
    if all(measures):
        options = (CRITERIA.get(each.name, f"the greatest fall in {each.name}") for each in measures if each)
        yield f"choose each split by {' or '.join(options)}" + ", as is asked for" * ("criterion" in settings)
    applies: dict[str, object] = {
        "threshold": rules.features in ("numeric", "mixed"),
        "branches": rules.features in ("categorical", "mixed"),
        "small_leaves": "min_leaf" in settings,
    }
    yield from _worded(rules, applies)
    yield from ["count each point by its weight"] * ("weights" in settings)


def _ties(rules: Rules, kinds: Iterable[str]) -> Iterator[str]:
    ruled = {kind: rule for kind in kinds if isinstance(rule := getattr(rules, f"tied_{kind}"), str)}
    for kind, rule in ruled.items():
        yield f"of {kind} that tie, take the {'one with the ' * (rule == 'most values')}{rule}"
    yield f"break {'other ' * bool(ruled)}ties as you like"


def _summary(rules: Rules) -> str:
    if rules.task == CLASSIFICATION:
        return "the most common label of its points"
    criteria = rules.values("criterion")
    by_default = dict.fromkeys(map(usual_leaf, criteria))
    return f"the {' or '.join(rules.values('leaf') if rules.leaf else by_default)} of its points' labels"
