"""Stand-ins, seeding, and the difference between a student's failure and ours."""

from dataclasses import replace
from pathlib import Path

import pytest
from support import BASE, EVALTREE, evaltree_that, losses

from treegrade.engine.checks import Check
from treegrade.engine.grading.grader import Grader
from treegrade.engine.process import launch
from treegrade.engine.results import Outcome
from treegrade.engine.settings import Settings
from treegrade.engine.submission import Submission
from treegrade.staff.course.definition import Course


def test_a_missing_function_costs_nothing_in_its_callers(grade):
    files = {name: text for name, text in BASE.items() if name != "id3tree.py"}
    report = grade(files, ["id3tree", "forest"])
    assert report["id3tree"].outcome is Outcome.UNSTARTED
    assert losses(report) == {"id3tree"}
    assert "course's id3tree" in report["forest"].notes[0].text


def test_a_stand_in_takes_the_students_own_parameter_names(grade):
    files = {
        "evaltree.py": "def evaltree(tree, points, verbose=False):\n    return 0",
        "evalforest.py": "from statistics import mode\nfrom evaltree import evaltree\n"
        "def evalforest(F, X):\n    return [mode(v) for v in zip(*[evaltree(points=X, tree=T) for T in F])]",
    }
    assert not losses(grade(files, ["evalforest"]))


def test_no_stand_in_does_the_exercise_itself(grade):
    files = {
        "evaltree.py": "from evalforest import evalforest\ndef evaltree(T, X):\n    return evalforest([T], X)"
    }
    assert grade(files, ["evaltree"]).score == 0


def test_a_stand_in_refuses_a_tree_with_a_cycle(grade):
    cycle = "[[1, 1, 1], [0, 0, 0], [9, 9, 9], [1, 1, 0], [2, 2, 0], [0, 0, 0]]"
    source = f"from evaltree import evaltree\ndef evalforest(F, X):\n    return evaltree({cycle}, X)"
    assert (
        "already in the tree" in grade({"evalforest.py": source}, ["evalforest"]).exercises[0].faults[0].text
    )


def test_a_name_that_is_never_imported_is_an_error(grade):
    fault = grade({"evaltree.py": evaltree_that("np.zeros(1)")}, ["evaltree"])["evaltree"].faults[0]
    assert "NameError" in fault.text
    assert fault.place == "evaltree.py, line 3: np.zeros(1)"


def test_the_courses_entropysplit_replaces_the_students(grade):
    assert not losses(grade(BASE | {"entropysplit.py": "def entropysplit(*args): pass"}, ["id3tree"]))


@pytest.mark.parametrize(
    "draw",
    [
        "random.random()",
        "random.Random().random()",
        "random.seed() or random.random()",
        "random.SystemRandom().random()",
        "secrets.randbits(64)",
        "os.urandom(8)",
        "hash('text')",
        "np.random.rand()",
        "np.random.seed() or np.random.rand()",
        "np.random.default_rng().random()",
        "np.random.RandomState().rand()",
    ],
)
def test_randomness_is_the_same_at_every_grading(grade, draw):
    source = f"import os, random, secrets, numpy as np\ndef evaltree(T, X):\n    raise ValueError({draw})"
    first, second = (grade({"evaltree.py": source}, ["evaltree"]).exercises[0].faults[0] for _ in range(2))
    assert "ValueError" in first.text
    assert first == second


def test_a_fault_of_the_grader_is_no_zero(grader):
    exercise = next(each for each in grader.exercises if each.name == "evaltree")
    broken = replace(exercise, checks=(Check("broken", "It divides", lambda student, case: 1 / 0),))
    with Grader(grader.assignment, [broken], Settings()) as faulty:
        report = faulty.grade(Submission("test", {"evaltree.py": EVALTREE.encode()}))
    assert report["evaltree"].outcome is Outcome.ERROR
    assert report["evaltree"].score is None
    assert report.score is None


def test_every_report_names_the_courses_version_of_the_checks():
    assignment = Course().assignment()
    exercises = Course().exercises(assignment, ["evaltree"])
    with Grader(assignment, exercises, Settings(trusted=True, version="1.0+own")) as grader:
        reports = [grader.grade(Submission("test", {}), only) for only in (None, [])]
    assert [report.version for report in reports] == ["1.0+own"] * 2


def test_a_worker_is_given_only_the_folders_of_packages():
    assert {Path(each).name for each in launch.package_folders()} <= {"site-packages", "dist-packages"}
