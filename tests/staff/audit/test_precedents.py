import pytest

from treegrade.engine.grading.exercise_run import ExerciseRun
from treegrade.staff.audit import known
from treegrade.staff.audit.precedents import AuditJob
from treegrade.staff.audit.trying import handed_in
from treegrade.staff.course.built_in import known_folder
from treegrade.staff.course.definition import Course

BASE = known.base(known_folder("ensembles"))


def constant(name, parameters, label):
    return {f"{name}.py": f"def {name}({parameters}):\n    return [{label}] * len(X)\n".encode()}


@pytest.fixture
def second(monkeypatch):
    """Grades one wrong evaltree and then other work. Says how its evalforest did, and if it was retried."""
    retried, run_check = [], ExerciseRun._run_check

    def spy(run, check):
        retried.append(run.exercise.name == "evalforest" and bool(run.stand_ins))
        return run_check(run, check)

    def grade(files, at_fault="evaltree"):
        wrong = {"first": "evaltree"} | ({"second": at_fault} if at_fault else {})
        with AuditJob(
            Course(), "ensembles", ["evaltree", "evalforest"], True, at_fault=wrong
        ).grader() as grader:
            first = grader.grade(handed_in("first", BASE | constant("evaltree", "T, X", 1)))
            assert first["evalforest"].share == 1
            monkeypatch.setattr(ExerciseRun, "_run_check", spy)
            report = grader.grade(handed_in("second", BASE | constant("evaltree", "T, X", 2) | files))
        assert report["evaltree"].share < 1
        return report["evalforest"].share, any(retried)

    return grade


def test_code_that_has_passed_with_the_same_stand_ins_is_not_run_again(second):
    assert second({}) == (1, False)


def test_a_second_mistake_is_still_found(second):
    wrong = BASE["evalforest.py"].replace(b" in F", b" in F[:1]")
    assert wrong != BASE["evalforest.py"]
    share, _ = second({"evalforest.py": wrong})
    assert share < 1


def test_code_that_may_keep_state_is_run(second):
    keeps = b"SEEN = []\ndef evaltree(T, X):\n    SEEN.append(T)\n    return [1] * len(X)\n"
    assert second({"evaltree.py": keeps}) == (1, True)


@pytest.mark.parametrize("at_fault", [None, "evalforest"])
def test_what_a_known_solution_is_about_is_always_run(second, at_fault):
    assert second({}, at_fault) == (1, True)
