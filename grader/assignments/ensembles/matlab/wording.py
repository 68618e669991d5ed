"""Restates what the checks found in MATLAB's conventions: indices from 1, points as columns, and levels."""

import re
from dataclasses import replace

from ....engine.results import CheckResult, ExerciseResult, Fault, Figure
from ....engine.wording import Wording
from ....octave.slips import RULES as SLIPS
from ....octave.values import show
from .hints import HINTS

WORDING = Wording(
    first=1,
    vocabulary={
        "point": "point",
        "Point": "Point",
        "points": "points",
        "level": "level",
        "axis": "column",
        "queries": "xTe",
        "list": "cell array",
        "pairs": "trees and alphas",
    },
)
TOO_SHALLOW = (
    "Tree {tree} misclassifies points that any fair sample holds. Fitting them takes {depth:depth} levels."
)
LINK_TO_ROOT = "The result is not a tree: column {node:index} links to column 1, but column 1 is the root."
CAPTION = "{name}, with the leaf that point {row:index} reaches"
TITLES = {
    ("id3tree", "leaves"): "Equal labels or equal points make a leaf",
    ("evaltree", "shape"): "The result is 1 x n, even for one point or one leaf",
    ("evaltree", "values"): "A prediction may be any label",
    ("forest", "trees"): "There are nt trees, grown on points of the data",
    ("forest", "repeats"): "A point drawn twice counts twice",
    ("evalforest", "shape"): "The result is 1 x n, even for one tree",
    ("boosttree", "labels"): "The labels are 1 and 2",
    ("boosttree", "defaults"): "By default nt is 100 and maxdepth is 3",
    ("evalboost", "shape"): "The result is 1 x n, even for one point or one leaf",
    ("evalboost", "labels"): "The labels may be any two of 1 to K",
}
PYTHON_NOTATION = re.compile(r"\bx\[(\d+)\]|\bnan\b|\binf\b")


def reworded(result: ExerciseResult) -> ExerciseResult:
    checks = tuple(_check(check, result.name) for check in result.checks)
    return replace(result, file=result.file.replace(".py", ".m"), checks=checks)


def _check(check: CheckResult, exercise: str) -> CheckResult:
    title = TITLES.get((exercise, check.name), check.title)
    return replace(check, title=title, fault=check.fault and _fault(check.fault, exercise))


def _fault(fault: Fault, exercise: str) -> Fault:
    diagnosis = fault.diagnosis
    if diagnosis and (hint := HINTS.get(f"{exercise}/{diagnosis.label}") or HINTS.get(diagnosis.label)):
        diagnosis = replace(diagnosis, hint=WORDING.render(hint, fault.params))
    diagnosis = diagnosis or SLIPS.explain(fault, fault, ()).diagnosis
    label = {"label": _notation(fault.params["label"])} if fault.code == "stray-label" else {}
    message = WORDING.render(_template(fault), fault.params | label)
    if fault.params:  # They stay, so the message is still read as a template.
        message = message.replace("{", "{{").replace("}", "}}")
    got, expected = _values(fault)
    figures = tuple(map(_figure, fault.figures))
    return replace(fault, message=message, got=got, expected=expected, diagnosis=diagnosis, figures=figures)


def _template(fault: Fault) -> str:
    if fault.code == "no-such-column" and fault.params["link"] == -1:  # See `from_matlab`.
        return LINK_TO_ROOT
    return TOO_SHALLOW if fault.code == "tree-too-shallow" else fault.message


def _values(fault: Fault) -> tuple[str | None, str | None]:
    """What it got, and what was expected."""
    if fault.got and fault.code == "wrong-parent":
        return show(float(fault.got) + 1), show(fault.params["parent"] + 1.0)
    if fault.got and fault.code == "wrong-shape":
        return fault.got.strip("()").replace(",", " x"), f"1 x {fault.params['n']}"
    return _notation(fault.got), _notation(fault.expected)


def _notation(value: str | None) -> str | None:
    def translated(found: re.Match[str]) -> str:
        return f"x({int(found[1]) + 1})" if found[1] else show(float(found[0]))

    return value and PYTHON_NOTATION.sub(translated, value)


def _figure(figure: Figure) -> Figure:
    nodes = [node | {"column": node["column"] + 1} for node in figure.data["nodes"]]
    caption = WORDING.render(CAPTION, figure.data) if "row" in figure.data else figure.caption
    return Figure(figure.kind, caption, figure.data | {"nodes": nodes, "from_one": True})
