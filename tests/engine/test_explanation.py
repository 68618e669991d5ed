"""Shrinking, the diagnoses that any exercise can get, and waiting where there are no stand-ins."""

from dataclasses import dataclass, replace

import pytest
from support import BASE, evaltree_that

from treegrade.engine.checks import Assignment, Check, Exercise
from treegrade.engine.grading.grader import Grader
from treegrade.engine.results import Fault, Outcome
from treegrade.engine.settings import Settings
from treegrade.engine.submission import Submission


@dataclass(frozen=True)
class Numbers:
    items: tuple

    def smaller(self):
        return (Numbers(self.items[:i] + self.items[i + 1 :]) for i in range(len(self.items)))


def judge(student, case):
    if student.call("total", case.items) != sum(case.items):
        yield Fault("The total is wrong.")


def fault_of(source, explain=None):
    check = Check("total", "It adds", judge, lambda rng: [Numbers((3, 1, -4, 1, 5))])
    exercise = Exercise("total", "Add", 1, "total.py", ("total",), (check,), explain=explain)
    with Grader(Assignment("sums", "Sums", (exercise,)), [exercise], Settings(trusted=True)) as grader:
        report = grader.grade(Submission("test", {"total.py": source.encode()}))
    assert report.score == 0
    return report["total"].faults[0]


def test_a_case_shrinks_to_the_same_failure_and_no_other():
    fault = fault_of("def total(x):\n    print(x)\n    return x[1] * 0 + sum(map(abs, x))")
    assert (fault.call, fault.printed) == ("total((-4, 5))", "(-4, 5)\n")


def test_a_failing_explanation_costs_only_itself():
    with pytest.warns(UserWarning, match="ZeroDivisionError"):
        assert fault_of("def total(x): return -1", lambda *args: 1 / 0).text == "The total is wrong."


@pytest.mark.parametrize(
    ("statement", "label"),
    [("np.zeros(1)", "undefined-name"), ("if True print()", "syntax-error"), ("input()", "asks-for-input")],
)
def test_errors_of_python_are_named(grade, statement, label):
    assert grade({"evaltree.py": evaltree_that(statement)}, ["evaltree"])["evaltree"].diagnoses == [label]


def test_without_stand_ins_right_functions_are_made_to_fit(grader):
    assignment = replace(grader.assignment, stand_ins={})
    vote = "from evaltree import evaltree\nimport statistics\ndef evalforest(F, X):\n"
    vote += "    return [statistics.mode(v) for v in zip(*[evaltree(T, X).tolist() for T in F])]"
    files = {"evaltree.py": evaltree_that("pass").encode(), "evalforest.py": vote.encode()}
    with Grader(assignment, assignment.exercises, Settings(trusted=True)) as local:
        result = local.grade(Submission("test", files), ["evalforest"])["evalforest"]
    assert result.outcome is Outcome.PASSED
    assert result.notes[0].code == "functions-do-not-fit"


def test_without_stand_ins_a_caller_waits(grader):
    assignment = replace(grader.assignment, stand_ins={})
    files = BASE | {"evaltree.py": b"def evaltree(T, X):\n    raise NotImplementedError"}
    with Grader(assignment, assignment.exercises, Settings(trusted=True)) as local:
        result = local.grade(Submission("test", files), ["evalforest"])["evalforest"]
    assert result.outcome is Outcome.BLOCKED
    assert "evaltree" in result.faults[0].text


@pytest.mark.filterwarnings("error")
def test_a_fixed_stump_is_not_taken_for_a_subtler_mistake(grade):
    stump = "[[1, 1, 2], [0, 0, 0], [-np.inf, 0, 0], [1, 0, 0], [2, 0, 0], [0, 0, 0]]"
    source = f"import numpy as np\ndef id3tree(X, y, maxdepth=np.inf, weights=None): return np.array({stump})"
    assert set(grade({"id3tree.py": source}, ["id3tree"])["id3tree"].diagnoses) == {"constant-result"}


@pytest.mark.filterwarnings("error")
def test_a_stump_that_parts_nothing_is_not_said_to_use_features_once(grade):
    stump = "[[vote(y)] * 3, [0, 0, 0], [-np.inf, 0, 0], [1, 0, 0], [2, 0, 0], [0, 0, 0]]"
    source = "import numpy as np\nfrom statistics import mode as vote\n"
    source += f"def id3tree(X, y, maxdepth=np.inf, weights=None): return np.array({stump})"
    result = grade({"id3tree.py": source}, ["id3tree"])["id3tree"]
    assert result.faults and "feature-used-once" not in result.diagnoses
