"""Mistakes in the choice of a split."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ...trees.rules import TASKS, Rules, usual_leaf
from ...trees.values import Array
from ..judge.growing import Gaps
from ..judge.measures import MEASURES, Candidates, measure_of, signed_correlation
from ..subject import Mistake

GAINS: dict[str, tuple[str, Callable[[Candidates], Array]]] = {
    "children-unweighted": (
        "You average the children's impurities as equals. Weigh each by its share of the points.",
        lambda each: each.impurity - each.children.sum(1) / (each.shares > 0).sum(1),
    ),
    "children-summed": (
        "You add the children's impurities as they are. Weigh each by its share of the points.",
        lambda each: each.impurity - each.children.sum(1),
    ),
    "shares-swapped": (
        "You weigh each child's impurity by the other child's share of the points.",
        lambda each: each.impurity - ((1 - each.shares) * each.children).sum(1),
    ),
    "shares-squared": (
        "You weigh each child by its size twice. A sum over its points holds the size already.",
        lambda each: each.impurity - (each.shares**2 * each.children).sum(1),
    ),
    "first-child-only": (
        "Only the first child's impurity counts in your choice of split. All children must.",
        lambda each: each.impurity - each.shares[:, 0] * each.children[:, 0],
    ),
    "last-child-only": (
        "Only the last child's impurity counts in your choice of split. All children must.",
        lambda each: (
            each.impurity
            - (each.shares * each.children)[range(len(each.shares)), (each.shares > 0).sum(1) - 1]
        ),
    ),
}


def _measured(rules: Rules, **changes: Any) -> dict[str, Any]:
    measures = (measure_of(replace(rules, criterion=each)) for each in rules.values("criterion"))
    return {"criterion": tuple(each and replace(each, **changes) for each in measures)}


def _by(criterion: str, rules: Rules) -> dict[str, Any]:
    """The leaves stay as they are."""
    return {"criterion": criterion, "leaf": rules.leaf or usual_leaf(rules.criterion)}


def _gaps(start: int, stop: int | None, column: Array, gaps: Gaps) -> Gaps:
    return gaps[start:stop]


def of_splits(rules: Rules, settings: Sequence[str]) -> Iterator[Mistake]:
    criteria, mistake = rules.values("criterion"), partial(Mistake, "splits")
    if None in criteria:
        return
    names = [each.name for each in (measure_of(replace(rules, criterion=c)) for c in criteria) if each]
    wanted = "the criterion that is asked for" if "criterion" in settings else " or ".join(names)
    for other in (name for name, task in TASKS.items() if task == rules.task):
        is_possible = other not in criteria or ("criterion" in settings and len(criteria) > 1)
        if is_possible and (other != "correlation" or rules.threshold == "median"):
            hint = f"Your splits are the best by {MEASURES[other].name}, not by {wanted}."
            yield mistake(f"splits-by-{other.replace(' ', '-')}", hint, partial(_by, other), tries=400)
    if "correlation" in criteria:
        hint = "You take the highest correlation. A strong negative one is as good: use its absolute value."
        yield mistake("signed-correlation", hint, partial(_measured, gain=_with_sign))
    else:
        for label, (hint, gain) in GAINS.items():
            yield mistake(label, hint, partial(_measured, gain=gain))
    yield Mistake(
        "idea", "worst-split", "You take the worst split, not the best.", partial(_measured, sign=-1)
    )
    for columns, which in ((1, None), "first"), ((None, -1), "last"):
        hint = f"You never try the {which} feature. Check the range of the loop."
        yield mistake(f"{which}-feature-skipped", hint, {}, {"columns": columns})
    for columns, which in ((None, 1), "first"), ((-1, None), "last"):
        hint = f"You split on the {which} feature alone. Compare all, and keep the best so far."
        yield Mistake("idea", f"{which}-feature-only", hint, {}, {"columns": columns})
    if rules.features in ("numeric", "mixed") and None not in rules.values("threshold"):
        yield from of_thresholds(rules)
    if rules.features in ("categorical", "mixed") and isinstance(rules.branches, str):
        ways = {"each value": "a branch for each value", "one value": "one value against the rest"}
        for other in (each for each in ways if each != rules.branches):
            hint = f"You split a category with {ways[other]}. Read again how this tree must branch."
            yield mistake("wrong-branches", hint, {"branches": other})
    hint = (
        f"Your splits are not the best by {wanted}. Check how you score a split, and that you try every one."
    )
    yield mistake("not-best-split", hint, {"criterion": None, "threshold": None}, is_broad=True)


def _with_sign(splits: Candidates) -> Array:
    """Shifted, as a gain below 0 would stop the tree."""
    return 2 + signed_correlation(splits)


def of_thresholds(rules: Rules) -> Iterator[Mistake]:
    thresholds, mistake = rules.values("threshold"), partial(Mistake, "splits")
    is_best = not {"best", "midpoint"}.isdisjoint(thresholds)
    right = "Try every cut between two neighbouring values." if is_best else f"Cut at its {thresholds[0]}."
    for centre in ("median", "mean"):
        if centre not in thresholds:
            yield mistake(
                f"cuts-at-{centre}", f"You cut each feature at its {centre}. {right}", {"threshold": centre}
            )
    if not is_best:
        yield mistake("best-cut", f"You search each feature for its best cut. {right}", {"threshold": "best"})
        return
    for which, ends in {"lowest": (1, None), "highest": (0, -1)}.items():
        hint = f"You never try a feature's {which} cut. Check the range of the loop."
        yield mistake(f"{which}-cut-skipped", hint, {"threshold": partial(_gaps, *ends)})
    if thresholds == ("midpoint",):
        hint = "Your cuts part the points well, but must lie midway between the two neighbouring values."
        yield mistake("cut-not-midway", hint, {"threshold": "best"}, tries=0)
