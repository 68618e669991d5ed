"""The checks, proved on known solutions, and on mistakes that other exercises must not pay for."""

import pytest
from support import files_in, losses

from treegrade.assignments.generalization.staff.assignment import ASSIGNMENT
from treegrade.engine.limits import Limits
from treegrade.engine.submission import Submission
from treegrade.staff.audit.trials import trials
from treegrade.staff.course.definition import Course

pytestmark = pytest.mark.slow

TRIALS = {trial.name: trial for trial in trials(ASSIGNMENT, list(ASSIGNMENT.exercises))}
REFERENCE, TEMPLATE = files_in("reference/generalization"), files_in("student_template/generalization")


@pytest.mark.parametrize("name", TRIALS)
def test_a_known_solution_loses_points_only_at_its_mistake(mark, oracle, name):
    trial = TRIALS[name]
    report = mark(trial.files, trial.graded if trial.exercise else None)
    oracle.check_report("generalization", name, report)
    assert trial.problem(report) is None
    if name.endswith("-constant"):
        assert report[trial.exercise].score == 0


@pytest.mark.parametrize("name", ["generate", "predict", "fit", "estimate_error"])
def test_an_unwritten_function_costs_only_its_own_points(mark, name):
    assert losses(mark(REFERENCE | {f"{name}.py": TEMPLATE[f"{name}.py"]})) == {name}


def test_an_endless_loop_on_equal_rows_in_a_shared_helper_costs_once():
    stop = b"        if share in (0, 1) or"
    loop = b"        while 0 < share < 1 and not varying.size:\n            pass\n"
    files = REFERENCE | {"grow.py": REFERENCE["grow.py"].replace(stop, loop + stop)}
    with Course(limits=Limits(call_seconds=0.25)).grader("generalization") as grader:
        assert losses(grader.grade(Submission("test", files))) == {"fit"}


@pytest.mark.parametrize(
    "measure", [name for name in TRIALS if name.startswith("measure-") and not TRIALS[name].exercise]
)
@pytest.mark.parametrize("side", [0, 1])
def test_gain_on_one_side_of_the_root_is_caught_whatever_the_measure(mark, measure, side):
    files = TRIALS[measure].files | {"mixed.py": REFERENCE["grow.py"]}
    helper = files["mixed.py"].replace(b"parent: int)", b"parent: int, score=score)")
    call = b"labels[%sgoes_left], column" % (b"~" * side)
    files["mixed.py"] = b"from fit import information_gain\n" + helper.replace(
        call, call + b", information_gain"
    )
    files["own_measure.py"] = files["own_measure.py"].replace(b"from grow", b"from mixed")
    assert mark(files, ["own_measure"])["own_measure"].diagnoses == ["root-only"]


def test_a_regrade_with_a_random_stand_in_gives_the_same_report(mark):
    files = REFERENCE | {"generate.py": TEMPLATE["generate.py"]}
    report = mark(files, ["gap_curve"])
    assert report.score == 15
    assert report["gap_curve"].notes[0].figures
    assert report["gap_curve"].notes[0].params["functions"] == ["gap_curve", "fit"]
    assert mark(files, ["gap_curve"]) == report


def test_a_wrong_mean_costs_one_check(mark):
    assert len(mark(TRIALS["sum-of-gaps"].files, ["gap_curve"])["gap_curve"].faults) == 1


@pytest.mark.parametrize(
    ("shared", "own"),
    [
        ("unweighted-sides", "root-only"),
        ("helper-takes-lowest", "root-only"),
        ("nodes-in-rows", "measure-unused"),
        ("helper-tries-five-features", "does-not-learn"),
    ],
)
def test_a_faulty_fit_does_not_hide_a_mistake_in_own_measure(mark, shared, own):
    files = TRIALS[shared].files | {"own_measure.py": TRIALS[own].files["own_measure.py"]}
    assert mark(files, ["own_measure"]).score < 25


@pytest.mark.parametrize(
    "body", ["pass", "return label.mean()", "return [[0]] * 6, 0.5", "score(X[:, 0], y)\n    return X, 0"]
)
def test_a_shared_helper_that_shows_no_tree_earns_only_the_points_of_the_measure(mark, body):
    result = mark(REFERENCE | {"grow.py": f"def grow(X, y, score):\n    {body}\n".encode()}, ["own_measure"])
    assert result.score == 8
    assert set(result["own_measure"].diagnoses) <= {"missing-return", "undefined-name"}


def test_a_shared_helper_that_stops_below_the_root_has_not_shown_the_deeper_nodes(mark):
    stump = REFERENCE["grow.py"].replace(b"if share in (0, 1)", b"if column or share in (0, 1)")
    report = mark(REFERENCE | {"grow.py": stump}, ["fit", "own_measure"])
    assert report["fit"].lacks_idea
    assert [fault.code for fault in report["own_measure"].faults] == ["must-split"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"int(share > 0.5)", b"int(share < 0.5)"),  # Neither the largest label, nor swapped sides.
        (b"if share in (0, 1)", b"if column > parent + 1 or share in (0, 1)"),  # No limit on depth or size.
    ],
)
def test_a_mistake_that_only_looks_like_a_known_one_gets_no_diagnosis(mark, old, new):
    result = mark(REFERENCE | {"grow.py": REFERENCE["grow.py"].replace(old, new)}, ["fit"])["fit"]
    assert result.share < 1
    assert result.diagnoses == []
