"""Adopts the functions that lead up to a tree: impurity, gain, partition and best split."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from ...engine.results import Outcome
from ...homework.subject import UNEXPLAINED
from ...trees.rules import TASKS, Rules
from .bench import Bench
from .forms import Form, brief, forms_for, literal
from .functions import Argument, Function, call, combinations, with_variables
from .offers import Offer, Remark
from .roles import DEMOS, criterion_named, fits, roles
from .shapes import criterion_options
from .work import Definition, Parameter, Routine

# The first pattern that a name fits gives the exercise that it may be.
KINDS = {
    r"(best|choose|select|find|optimal|^sq|^get).*(split|feat|attr|cut|question)"
    r"|split.*(best|search)": "best_split",
    r"gain|mutual|reduction|^ig$": "gain",
    r"entrop|gini|impurity|variance|mse|mae|misclass|deviation|majority_error|squared|^sse|^rss": "impurity",
    r"partition|divide|(?<!test_)split": "partition",
}
# Roles that only helpers have, or that they spell their own way.
ROLES = {
    r".*(left|true|yes|low).*|l|y_?[l1]": ("left",),
    r".*(right|false|high).*|r|y_?[r2]": ("right",),
    r"(current|child|split|sub).*(classes|labels|ys?|sets)|children|groups|parts|partitions"
    r"|branches|splits|subsets": ("parts",),
    r".*(thresh|cut).*|(split_)?(val|value|point)|t|theta": ("threshold",),
    r"(split_|best_)?(feat(ure)?|attr(ibute|ib)?|col(umn)?|axis|dim|index|idx|[afij])(_?(index|idx"
    r"|ind|id|name|num|i))?(_.*name)?": ("feature", "column"),
    r".*(count|freq).*|distribution": ("counts",),
    r"ps?|prob.*|proportions": ("shares",),
    r"(previous|parent|class|label).*|column|values|vector|arr(ay)?|target_col": ("y", "X", "key"),
    r"x": ("X", "column"),
}  # fmt: skip
NEEDS = {
    "impurity": ({"y"}, {"X"}, {"counts"}, {"shares"}),
    "gain": ({"X", "feature"}, {"column", "y"}, {"parts"}, {"left", "right"}),
    "partition": ({"X", "feature"}, {"column"}),
    "best_split": ({"X"},),
}
NUMBERED = "y = np.arange(len(X))"
MAX_OFFERS, MAX_STOPS = 150, 2


def kind_of(routine: Routine) -> str | None:
    if routine.is_called(DEMOS) or not routine.parameters:
        return None
    return next((kind for pattern, kind in KINDS.items() if routine.is_called(pattern)), None)


def adopted_helper(
    bench: Bench, definition: Definition, trees: Sequence[Rules], forms: Sequence[Form]
) -> Offer | Remark:
    """`trees` are the rules of the trees that call it, and `forms` their data's."""
    kind, stops, tried, has_run = kind_of(definition.routine), 0, 0, False
    assert kind
    for offers in _offers(bench, definition, kind, trees, forms):
        for offer in offers if tried < MAX_OFFERS and stops < MAX_STOPS else ():
            if not (failed := bench.failure(offer)):
                return offer
            tried, stops = tried + 1, stops + (failed.outcome is Outcome.TIMED_OUT)
            if not failed.fault or failed.fault.code != UNEXPLAINED:
                break
            has_run = True
    return Remark("no rule explains its results" if has_run else "no way was found to call it")


def _offers(
    bench: Bench, definition: Definition, kind: str, trees: Sequence[Rules], forms: Sequence[Form]
) -> Iterator[Iterator[Offer]]:
    """In groups that share a call and a kind of data, so that one error rules out a group."""
    work = bench.work
    keys = [each for each in work.constants(definition) if isinstance(each, str) and each.isidentifier()]
    named, seen = criterion_named(definition.name), set()
    for form in dict.fromkeys([*forms, *forms_for(work.reach(definition))]):
        for arguments in _arguments(bench, definition, kind, form):
            found = {each.role for each in arguments if each.value}
            made = call(f"code.{definition.name}", arguments)
            for ending, rules in product(_endings(kind, made, form, keys), _starts(kind, found, trees)):
                numbered = [each for each in ending if each == NUMBERED]
                lines = with_variables(ending[len(numbered) :], form.variables(form.data()))
                function = Function((), (*numbered, *lines))
                if (function, rules) not in seen:
                    seen.add((function, rules))
                    yield _variants(Offer(kind, (definition,), {"call": function}, rules), named, bool(trees))


def _arguments(bench: Bench, definition: Definition, kind: str, form: Form) -> Iterator[tuple[Argument, ...]]:
    is_list, routine = form.kind in ("list", "dict"), definition.routine
    plain, labels = ".tolist()" * is_list, form.labels or "<y>" + ".tolist()" * is_list
    known = {
        "X": (brief(form.data()),),
        "y": (form.written(labels),) if form.labels or kind in ("impurity", "gain") else (),
        "key": (form.key,) if form.table else (),
        "left": (form.written(labels, y="left"),),
        "right": (form.written(labels, y="right"),),
        "parts": ("[part.tolist() for part in parts]" if is_list else "parts",),
        "threshold": ("threshold",),
        "feature": (form.feature,),
        "column": (f"X[:, feature]{plain}",),
        "counts": (f"np.unique(y, return_counts=True)[1]{plain}",),
        "shares": (f"(np.unique(y, return_counts=True)[1] / len(y)){plain}",),
        "rows": ("rows",),
        "columns": form.columns,
        "weights": ("weights",),
        "min_leaf": ("min_leaf",),
        "min_split": ("2",),
        "classes": ("np.unique(y).tolist()",),
        "max_features": ("X.shape[1]",),
        "criterion": tuple(criterion_options(bench.work, definition))[:3],
    }

    def options(parameter: Parameter) -> list[Argument]:
        own = next((each for pattern, each in ROLES.items() if fits(pattern, parameter)), ())
        found = tuple(dict.fromkeys([*own, *roles(parameter, routine)])) or ("y", "X")
        found += ("y",) * (kind == "impurity" and parameter == routine.parameters[0])
        given = [
            Argument(parameter, role, value) for role in dict.fromkeys(found) for value in known.get(role, ())
        ]
        if parameter.default is None:
            return given
        wanted = (
            "key",
            "threshold",
            *["min_leaf"] * (kind == "best_split"),
            *["weights"] * (kind != "partition"),
        )
        return [*(each for each in given if each.role in wanted), Argument(parameter, "", None)]

    def fit(found: list[str]) -> bool:
        has_labels = kind == "partition" or "X" not in found or ("y" in found) == bool(form.labels)
        is_of_split = not {"feature", "column", "threshold", "parts", "left", "right"}.isdisjoint(found)
        is_apt = is_of_split == (kind in ("gain", "partition")) and len(set(found)) == len(found)
        return has_labels and is_apt and any(each <= set(found) for each in NEEDS[kind])

    return combinations(list(map(options, routine.parameters)), fit, 4)


def _endings(kind: str, made: str, form: Form, keys: Sequence[str]) -> Iterator[list[str]]:
    """The ways to read its result as the judge takes it."""
    result = f"result = {made}"
    if kind == "best_split":
        number = "names.index({})".format if form.columns[0] == "names" else "{}".format
        features = [literal(each) for each in keys if re.search("feat|ind|col|attr", each)]
        cuts = [literal(each) for each in keys if re.search("thresh|val|cut", each)]
        pairs = [(0, 1), (1, 2), (1, 0), (2, 1), *product(features[:2], cuts[:2])]
        yield from ([result, f"return {number(f'result[{one}]')}, result[{other}]"] for one, other in pairs)
        yield from ([result, f"return {number(each)}"] for each in ("result", "result[0]", "result[1]"))
    elif kind == "partition":
        sides = "result", "result[::-1]", "[result[value] for value in sorted(result)]"
        yield [f"return {made}"]
        yield from ([result, f"return {each}"] for each in sides[1:])
        # Where it returns the data of each side, row numbers stand in for the labels.
        if form.table:
            key = "-1" if form.key.startswith("X") else form.key
            numbers = f"side[{key}]" if form.kind == "frame" else f"[row[{key}] for row in side]"
            yield from ([NUMBERED, result, f"return [{numbers} for side in {each}]"] for each in sides)
        else:
            pairs = [(1, 3), (2, 3), (3, 1), (3, 2)]
            yield from ([NUMBERED, result, f"return result[{one}], result[{other}]"] for one, other in pairs)
    else:
        yield [f"return {made}"]


def _starts(kind: str, found: set[str], trees: Sequence[Rules]) -> Iterator[Rules]:
    """The kinds of data. Those of a tree that calls it leave no doubt."""
    shared = (
        "task",
        "criterion",
        "labels",
        "features",
        "branches",
        "threshold",
        "small_leaves",
        "conflicts",
        "repeats",
    )
    for rules in trees:
        changes: dict[str, Any] = {name: getattr(rules, name) for name in shared}
        yield replace(Rules(**changes), criterion=rules.values("criterion")[0] or "entropy", task=None)
    shapes: list[dict[str, Any]] = [
        {},
        {"features": "categorical"},
        {"features": "categorical", "branches": "one value"},
        {"features": "binary"},
    ]
    if kind == "impurity" or found & {"parts", "left"}:
        shapes = shapes[:1]
    elif kind != "best_split":
        shapes = shapes[::2] if "threshold" in found else shapes[1::2]
    elif trees:
        return
    labels = [(0, 1, 2), (0, 1)]
    yield from (Rules(labels=each, **shape) for shape in shapes for each in labels)


def _variants(offer: Offer, named: str | None, has_tree: bool) -> Iterator[Offer]:
    """The criteria and the options, the strictest first."""
    rules, kind, settings = offer.rules, offer.kind, offer.settings
    criteria = [named] if named and kind == "impurity" else [rules.criterion, named, *TASKS]
    if kind == "partition" or (kind == "best_split" and has_tree):
        criteria = [rules.criterion]
    sides: list[dict[str, Any]] = (
        [{"equal_goes": each} for each in ("left", "right")]
        if "threshold" in settings and rules.features == "numeric"
        else []
    )
    for criterion in dict.fromkeys(filter(None, criteria)):
        bases: list[dict[str, Any]] = [{}, {"base": math.e}] if criterion == "entropy" else [{}]
        options: dict[str, list[dict[str, Any]]] = {
            "impurity": [each | total for each in bases for total in ({}, {"total": True})],
            "gain": [each | side for each in bases for side in (*sides, {})],
            "partition": [*sides, {}],
            "best_split": [{}],
        }
        is_apt = kind == "best_split" or criterion not in (
            "correlation",
            *["gain ratio"] * (kind == "impurity"),
        )
        # A numeric split is its threshold too.
        lacks_cut = (
            kind == "best_split"
            and rules.features == "numeric"
            and "," not in offer.functions["call"].source("").splitlines()[-1]
        )
        if is_apt and not lacks_cut:
            changed = replace(rules, criterion=criterion, task=None)
            yield from (replace(offer, rules=changed, options=each) for each in options[kind])
