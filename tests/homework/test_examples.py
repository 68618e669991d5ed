"""The example courses, graded in real workers."""

from dataclasses import replace

import pytest
from support import ROOT

from treegrade.engine.submission import Submission
from treegrade.staff.audit.trials import trials
from treegrade.staff.course import load_course

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", ["classifier", "id3", "regression"])
def test_each_known_solution_gets_its_verdict(name, oracle, request):
    course = load_course(ROOT / "examples" / name / "course.toml", None)
    course = replace(course, seed=request.config.getoption("--course-seed"))
    assignment = course.assignment(name)
    problems = {}
    with course.grader(name) as grader:
        for trial in trials(assignment, list(assignment.exercises), course):
            report = grader.grade(Submission(trial.name, trial.files), trial.graded)
            problems[trial.name] = trial.problem(report)
            oracle.check_report(f"example-{name}", trial.name, report)
    assert len(problems) > 10
    assert {name: problem for name, problem in problems.items() if problem} == {}


def test_a_forest_s_check_has_time_of_its_own():
    course = load_course(ROOT / "examples/regression/course.toml", None)
    with course.grader("regression") as grader:
        student = grader.student(Submission("slow", course.reference("regression")))
        student.budget.time_left = 0
        forest = course.assignment("regression").exercises[1]
        seed, case = grader.cases(forest, forest.checks[0])[0]
        student.seed = seed
        assert list(forest.checks[0].judge(student, case)) == []
        student.close()
