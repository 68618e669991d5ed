"""Hand-built reports, of fictional students."""

import numpy as np
import pytest

from treegrade.algebra.notation import Notation
from treegrade.algebra.parser import parse
from treegrade.engine.feedback.display import show_call
from treegrade.engine.results import (
    CheckResult,
    Diagnosis,
    ExerciseResult,
    Fault,
    Figure,
    Note,
    Outcome,
    Report,
)


def node(column, prediction, feature=None, cut=None, children=(), **more):
    return dict(column=column, prediction=prediction, feature=feature, cut=cut, children=[*children], **more)


def check(title, outcome=Outcome.FAILED, fault=None):
    return CheckResult(title.lower(), title, outcome, 1, fault)


def exercise(name, *checks, notes=()):
    return ExerciseResult(name, f"The {name} exercise", f"{name}.py", 6, False, checks, notes)


def drawn(title, *figures):
    return check(title, fault=Fault("It is wrong.", figures=figures))


def pruning():
    top = [node(0, 1.0, 0, 0.5, [1, 2], label="3 points"), node(1, None)]
    before = [*top, node(4, 2.0, 1, -1.25, [3, 4], label="2 points"), node(2, 2.0), node(3, -1.0)]
    T = [[1, np.nan, 2, -1, 2], [0, 0, 0, 0, 1], [0.5, 0, 0, 0, -1.25]]
    T += [[1, 0, 0, 0, 2], [4, 0, 0, 0, 3], [0, 0, 4, 4, 0]]
    fault = Fault(
        "The new leaf in column 4 errs more than its subtree did.",
        got="1 error",
        expected="0 errors",
        diagnosis=Diagnosis("prunes-too-much", "Count the errors on both sides before you cut."),
        figures=(
            Figure("tree", "Before", {"nodes": before, "marked": 2}),
            Figure("tree", "After", {"nodes": [*top, node(4, 2.0)], "marked": 2}),
            Figure("hologram", "Of an unknown kind", {}),
        ),
        call=show_call("prunetree", (np.array(T), np.array([[1.0, -2], [1, 0]]), np.array([2, -1]))),
        printed="".join(f"visiting\t{number}\r\n" for number in range(50)),
    )
    crash = Fault("It raised IndexError: too far", place="prunetree.py, line 7: T[3, node]")
    return exercise(
        "prunetree",
        check("It returns a tree", Outcome.PASSED),
        check("Error never rises", fault=fault),
        check("Any node order works", fault=crash),
        check("Ties prune", Outcome.BLOCKED),
        notes=(Note("Graded with the course's evaltree."),),
    )


def figures():
    typed = "-sum((y - p)^2)/n_left - 2*log(1 - p) + sqrt(p)"
    tree = parse(typed, Notation(("p", "n_left"), ("sum",)))
    values = {"labels": [1, 0, 1], "p": 0.25}
    refuted = {"formula": typed, "tree": tree, "values": values, "got": None, "expected": 0.5}
    leaves = [{"text": text, "children": []} for text in ("stay in", "play", "play\nwith a coat")]
    multiway = [{"text": "outlook?", "children": [1, 2, 3], "edges": ["sunny", "overcast", "rain"]}, *leaves]
    curve = {"unit": "CPU seconds", "n": [2000, 8000, 32000], "work": [0.01, 0.09, 1.2]}
    errors = {"training": [0.2, 0.1, 0], "test": [0.3, None, 0.15]}
    lines = {"x_label": "trees", "y_label": "error", "x": [1, 2, 3], "series": errors}
    return exercise(
        "figures",
        drawn("A formula", Figure("counterexample", "Numbers that refute it", refuted)),
        drawn("A multiway tree", Figure("tree", "Your tree", {"nodes": multiway, "marked": None})),
        drawn("Charts", Figure("curve", "Time against n", curve), Figure("lines", "Errors", lines)),
    )


@pytest.fixture
def report():
    waiting = Fault("It needs id3tree, which is not written yet.")
    exercises = (
        exercise("evaltree", check("It predicts", Outcome.PASSED)),
        pruning(),
        figures(),
        exercise("cart", check("It runs", Outcome.UNSTARTED), check("It splits", Outcome.UNSTARTED)),
        exercise("forest", *(check(title, Outcome.BLOCKED, waiting) for title in ("It runs", "It draws"))),
        exercise("boosttree", check("It runs", Outcome.TIMED_OUT, Fault("It used over 2 s of CPU time."))),
    )
    return Report("ensembles", "sample", exercises, (Note("notes.docx was not read.", True),), "1.0+test")


@pytest.fixture
def report_saying():
    """A report with one text in every place that a student's words can reach, and the largest tree."""

    def report_saying(text):
        full = [node(i, 1, 0, 0.5, [2 * i + 1, 2 * i + 2]) if i < 31 else node(i, 1) for i in range(63)]
        named = [{"text": text, "children": [1], "edges": [text]}, node(1, 0, label=text)]
        refuted = {"formula": text, "values": {text: 1}, "got": 1, "expected": 2}
        lines = {"x_label": text, "y_label": text, "x": [1], "series": {text: [0]}}
        pictures = (
            Figure("tree", text, {"nodes": full, "marked": 62}),
            Figure("tree", text, {"nodes": named, "marked": None}),
            Figure("lines", text, lines),
            Figure("counterexample", text, refuted),
            Figure("counterexample", text, refuted | {"tree": ["+", text, 1]}),
        )
        fault = Fault(text, None, text, text, Diagnosis("label", text), pictures, (), text, text, text)
        checks = check("It runs", fault=fault), check("It waits", Outcome.BLOCKED, Fault(text))
        return Report("ensembles", text, (exercise("evaltree", *checks, notes=(Note(text),)),), (Note(text),))

    return report_saying
