"""What a MATLAB student reads is in MATLAB's conventions, and true."""

import re

import numpy as np
import pytest
from octave_support import MATLAB, PYTHONIC, evaltree_that, require_octave, run_octave

from treegrade.assignments.ensembles.assignment import ASSIGNMENT
from treegrade.assignments.ensembles.boosting.diagnoses import rules as boosttree
from treegrade.assignments.ensembles.evaluators import diagnoses as evaluators
from treegrade.assignments.ensembles.forest import diagnoses as forest
from treegrade.assignments.ensembles.learners import diagnoses as learners
from treegrade.assignments.ensembles.matlab.hints import HINTS
from treegrade.assignments.ensembles.matlab.interface import FUNCTIONS
from treegrade.assignments.ensembles.matlab.wording import TITLES, WORDING, reworded
from treegrade.assignments.ensembles.pruning import diagnoses as prunetree
from treegrade.engine.feedback.rules import DiagnosisRules
from treegrade.engine.grading.exercise_run import unjudged
from treegrade.engine.results import Fault, Outcome
from treegrade.engine.wording import PYTHON
from treegrade.octave.values import cell, encoded, literal, show, show_call
from treegrade.trees.votes import prediction_faults

pytestmark = pytest.mark.slow

EXERCISES = {each.name: each for each in ASSIGNMENT.exercises if each.name in FUNCTIONS}
MODULES = {
    "id3tree": learners,
    "evaltree": evaluators,
    "prunetree": prunetree,
    "forest": forest,
    "boosttree": boosttree,
}
DIAGNOSES = [
    (exercise, diagnosis)
    for exercise, module in MODULES.items()
    for rules in vars(module).values()
    if isinstance(rules, DiagnosisRules)
    for diagnosis, _ in rules.tests
]
DIAGNOSES += [
    (name, repair.diagnosis)
    for name, each in EXERCISES.items()
    for repair in each.repairs
    if repair.diagnosis
]


def in_matlab(fault, exercise="evaltree"):
    return reworded(unjudged(EXERCISES[exercise], Outcome.FAILED, fault))


def test_every_hint_is_in_matlab():
    found = {"depth_cap": 2, "fixed_depth": 2, "missing_end": "last"}
    hints = [
        in_matlab(Fault("", params=found, diagnosis=diagnosis), exercise).faults[0].diagnosis.hint
        for exercise, diagnosis in DIAGNOSES
    ]
    assert len(hints) > 100
    assert not [hint for hint in hints if PYTHONIC.search(hint)]
    assert not [hint for hint in hints if re.search(r"\. (?!x |nt |maxdepth )[a-z]", hint)]


def test_a_hint_that_speaks_of_rows_has_a_matlab_form():
    keys = [
        (each.label, f"{name}/{each.label}")
        for name, each in DIAGNOSES
        if re.search(r"(?<!in a )\b[Rr]ows?\b", each.hint)
    ]
    assert keys
    assert not [each for each in keys if HINTS.keys().isdisjoint(each)]


def test_every_replaced_hint_is_of_a_diagnosis():
    assert HINTS.keys() <= {key for name, each in DIAGNOSES for key in (each.label, f"{name}/{each.label}")}


def test_every_title_is_in_matlab():
    checks = {(name, check.name): check for name in EXERCISES for check in in_matlab(Fault(""), name).checks}
    assert TITLES.keys() <= checks.keys()
    assert not [each.title for each in checks.values() if PYTHONIC.search(each.title) or " row" in each.title]


def test_both_languages_have_every_word():
    assert WORDING.vocabulary.keys() == PYTHON.vocabulary.keys()


def test_a_fault_is_restated_from_its_parameters():
    shape, value = prediction_faults([[np.nan], [2]], [[1], [2]], np.zeros((2, 1)))
    assert value.text == "The prediction for row 0 of X is wrong."
    [shape], [value] = in_matlab(shape).faults, in_matlab(value).faults
    assert (shape.got, shape.expected) == ("2 x 1", "1 x 2")
    assert (value.text, value.got) == ("The prediction for column 1 of xTe is wrong.", "NaN")


def test_quoted_text_stays_as_it_is():
    fault = Fault("It raised {detail}", code="raised", params={"detail": "F{row 0}: X"})
    assert in_matlab(fault).faults[0].text == "It raised F{row 0}: X"


def fault_of(grade, name, old, new):
    require_octave()
    assert old in MATLAB[f"{name}.m"]
    files = MATLAB | {f"{name}.m": MATLAB[f"{name}.m"].replace(old, new)}
    return files, grade(files, [name])[name].faults[0]


@pytest.mark.parametrize(
    ("name", "old", "new", "entry"),
    [
        ("evaltree", "<=", "<", "result(1)"),
        ("id3tree", "0; parent]", "0; 7 * (parent > 0)]", "result(6, 2)"),
        ("evalboost", "alphas * (votes == label)", "sum(votes == label, 1)", "result(1)"),
        ("boosttree", "max(err, 1e-12)", "err", "result{1, 1}"),
    ],
)
def test_the_call_that_is_shown_gives_what_is_shown(grade, tmp_path, name, old, new, entry):
    files, fault = fault_of(grade, name, old, new)
    for file, text in files.items():
        (tmp_path / file).write_text(text)
    assert run_octave(f"result = {fault.call};\ndisp({entry})", tmp_path).strip() == fault.got


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("id3tree", "cut; node + 1]", "cut; 1]", "column 1 links to column 1, but column 1 is the"),
        ("id3tree", "[feature; cut;", "[feature - 1; cut;", "cuts on feature 0, but they run from 1 to 1"),
        ("forest", "F = cell(1, nt);", "F = cell(1, nt); nt = nt + 1;", "a cell array of nt trees"),
    ],
)
def test_a_misshapen_result_is_described_as_it_is(grade, name, old, new, said):
    assert said in fault_of(grade, name, old, new)[1].text


def test_a_padded_tree_is_not_shown_as_the_grader_holds_it(grade):
    _, fault = fault_of(grade, "forest", "F{t} = id3tree(x(:, drawn), y(:, drawn))", "F = {zeros(6, 999)}")
    assert fault.got == "{<matrix of 6 rows>}"


def test_shown_values_paste_exactly(tmp_path):
    values = [
        np.array([[0.1, -1 / 3, np.nan], [-np.inf, 1e-5, 2]]),
        np.tile([[0.0, 0, 1, 1], [5, 7, 5, 7]], 60),
        np.repeat([[0.0, 1, 2], [1, -1, 1]], [300, 299, 1], 1),
        cell([np.array([[0.5]]), np.array([[-2.0]]), np.eye(6, 3), np.ones((6, 30))], (2, 2)),
    ]
    calls = [
        show_call("isequaln", [value, value]).replace("isequaln(", f"isequaln({literal(value)}, ", 1)
        for value in values
    ]
    assert max(len(show(value)) for value in values[:3]) < 70
    assert run_octave("\n".join(f"disp({call})" for call in calls), tmp_path).split() == ["1"] * len(values)


def test_values_reach_octave_exactly(tmp_path):
    matrix = np.array([[0.1, -1 / 3, np.nan], [-np.inf, 5e-324, 2]])
    values = [
        matrix,
        matrix.T,
        matrix[:, ::2],
        np.eye(2, dtype=int),
        np.dstack([matrix, -matrix]),
        matrix[:0],
    ]
    values.append({"args": (cell(values), "it's", 3)})
    script = "\n".join(f"disp(isequaln({encoded(value)}, {literal(value)}))" for value in values)
    assert run_octave(script, tmp_path).split() == ["1"] * len(values)


def test_unsuppressed_output_is_shown_by_name_and_a_flood_is_cut_short(grade):
    require_octave()
    flood = "q = 3\nfor k = 1:3000, wide = ones(300), end\nerror('stop');"
    [fault] = grade({"evaltree.m": evaltree_that(flood)}, ["evaltree"])["evaltree"].faults
    assert fault.text == "It raised an error: stop"
    assert fault.printed.startswith("q = 3\nwide = <300 x 300 double>")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (evaltree_that("top = max(xTe, [], 'all');"), "uses the option 'all'"),
        (evaltree_that("total = sum(xTe, 2, 'omitnan');"), "uses the option 'omitnan'"),
        (
            "function p = evaltree(T, xTe, node)\narguments\nT\nxTe\nnode = 1\nend\np = T(1, node);\nend",
            "has an `arguments` block",
        ),
    ],
)
def test_newer_matlab_is_not_called_a_mistake(grade, text, said):
    require_octave()
    result = grade({"evaltree.m": text}, ["evaltree"])["evaltree"]
    assert result.outcome is Outcome.REFERRED
    assert said in result.faults[0].text


def test_a_mistake_beside_a_newer_option_is_still_a_mistake(grade):
    require_octave()
    result = grade({"evaltree.m": evaltree_that("top = max(xTe(0), [], 'all');")}, ["evaltree"])["evaltree"]
    assert result.score == 0
